"""Text as people save it: encodings, line ends and ways of writing a number."""

import codecs
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"[+-]?((0|[1-9][0-9]{0,16})(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WIDE_SIGNS = str.maketrans("−－＋．", "--+.")
MISSING = frozenset({"", "na", "n/a", "nan", "#n/a", "null", "none", "-"})


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if the first bytes say so."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:200:2], data[1:200:2]
    if len(odd) > 1 and odd.count(0) > 0.7 * len(odd) and 0 not in even:
        return "utf-16-le"
    if len(odd) > 1 and even.count(0) > 0.7 * len(even) and 0 not in odd:
        return "utf-16-be"
    return None


def decode(data: bytes) -> str:
    """The text, with "\\n" for every line end. What is not Unicode is read as Windows-1252."""
    if encoding := wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            try:
                text = data.decode("cp1252")
            except UnicodeDecodeError:
                text = data.decode("latin-1")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    text = re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text
    # Text pasted from a chat or a README may still be in its code fence.
    return re.sub(r"(?m)^```\w*[ \t]*$", "", text) if text.lstrip().startswith("```") else text


def number(value: Any) -> float | None:
    """The number in `value`, which may be NaN or infinite, or None."""
    try:
        if isinstance(value, str):
            if not value.isascii():
                value = value.translate(_WIDE_SIGNS)
            return None if "_" in value else float(value)
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def weight(value: Any, place: str) -> float:
    result = number(value)
    if result is None or not math.isfinite(result):
        raise InputError(f"{place}: the weight {value!r:.40} is not a finite number.")
    return result


def typed(values: Sequence[str] | np.ndarray) -> np.ndarray:
    """Cells as integers, as floats with NaN for the missing, or else as text. "007" is text."""
    distinct = set(values)
    if all(_INTEGER.fullmatch(value) for value in distinct):
        return np.array([int(value) for value in values], np.int64)
    present = {value for value in distinct if value.lower() not in MISSING}
    if present and all(_DECIMAL.fullmatch(value) for value in present):
        return np.array([float(value) if value in present else np.nan for value in values])
    return np.array(values, object)


def some(names: Sequence[Any], most: int = 5) -> str:
    """A few names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"{name}"[:80] for name in names[:most]) + more
