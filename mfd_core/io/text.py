"""Text as people save it: encodings, line ends and ways of writing a number."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from charset_normalizer import from_bytes

from mfd_core.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"[+-]?((0|[1-9][0-9]{0,16})(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WIDE_SIGNS = str.maketrans("−－＋．", "--+.")
MISSING = frozenset({"", "na", "n/a", "nan", "#n/a", "null", "none", "-"})


def decode(data: bytes) -> str:
    return decoded(data)[0]


def decoded(data: bytes) -> tuple[str, list[str]]:
    """The text, with "\\n" for every line end, and a note if its encoding is only assumed."""
    # Tables are not prose, so the look of the text is not judged: the first that decodes it wins.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=10,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
        language_threshold=2,
    ).best()
    if match is None:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252.")
    text, notes = str(match), []
    if not match.encoding.startswith("utf"):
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


def declared(content: str, kind: str) -> Any:
    """Text as its declared type. What does not fit stays text, for its user to refuse."""
    kind = kind.lower()
    if kind in ("int", "integer", "long", "short", "byte"):
        whole = re.fullmatch(r"\s*[+-]?[0-9]{1,19}\s*", content)
        return int(content) if whole else declared(content, "double")
    if kind in ("float", "double", "real"):
        real = number(content.replace(",", "."))
        return content if real is None else real
    return content.strip().lower() in ("true", "1") if kind.startswith("bool") else content


def typed(values: Sequence[str] | np.ndarray) -> np.ndarray:
    """Cells as integers, as floats with NaN for the missing, or else as text. "007" is text."""
    distinct = set(values)
    if all(_INTEGER.fullmatch(value) for value in distinct):
        return np.array([int(value) for value in values], np.int64)
    present = {value for value in distinct if value.lower() not in MISSING}
    if present and all(_DECIMAL.fullmatch(value) for value in present):
        return np.array([float(value) if value in present else np.nan for value in values])
    return np.array(values, object)


def numbered_lines(content: str, comments: str = "#%") -> Iterator[tuple[str, str]]:
    """The place and the text of each line that is neither empty nor a comment."""
    for number, line in enumerate(map(str.strip, content.split("\n")), 1):
        if line and line[0] not in comments:
            yield f"line {number:,}", line


def some(names: Sequence[Any], most: int = 5) -> str:
    """A few names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"{name}"[:200] for name in names[:most]) + more
