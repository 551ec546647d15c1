"""Text as people save it: encodings, line ends and ways of writing a number."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from charset_normalizer import from_bytes

from mfd_core.errors import InputError

_WIDE = ["utf_32", "utf_16", "utf_16_le", "utf_16_be"]
_CODE_PAGES = {"cp1252": 1, "latin_1": 2}
_NARROW = ["utf_8", *_CODE_PAGES]
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"[+-]?((0|[1-9][0-9]{0,16})(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WIDE_SIGNS = str.maketrans("−－＋．", "--+.")
MISSING = frozenset({"", "na", "n/a", "nan", "#n/a", "null", "none", "-"})


def decode(data: bytes) -> str:
    return decoded(data)[0]


def decoded(data: bytes) -> tuple[str, list[str]]:
    """The text, with "\\n" for every line end, and a note if its encoding is only assumed."""
    # UTF-16 needs no mark, so it would fit nearly any bytes. But real text has a zero among them.
    encodings = [*_WIDE, *_NARROW] if b"\0" in data[:200] else _NARROW
    # Tables are no prose, so no text is too messy for an encoding.
    fits = from_bytes(data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
    # Unicode does not fit by chance, while a code page fits anything.
    match = min(fits, key=lambda fit: _CODE_PAGES.get(fit.encoding, 0), default=None)
    if match is None:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252.")
    text, notes = str(match), []
    if match.encoding in _CODE_PAGES:
        example = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
        notes.append(
            f"Text that is not UTF-8 was read as Windows-1252, such as {example and example[0]!r}. "
            "If that looks wrong, save the file as UTF-8."
        )
    text = text.lstrip("\ufeff").rstrip("\x1a")
    text = re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text
    # Text pasted from a chat or a README may still be in its code fence.
    if re.match(r"\s*```", text):
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    return text, notes


def is_text(content: str) -> bool:
    """Binary files decode too, into control characters and characters that have no meaning."""
    return not re.search(r"[\x00-\x08\ue000-\uefff\uffff]", content[:100_000])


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
    return ", ".join(f"{name}"[:200] for name in names[:most]) + more
