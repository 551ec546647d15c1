"""Numbers and times as people write them in tables."""

import contextlib
import re
from collections import Counter

import numpy as np
import pyarrow as pa

from mfd_core.io import text
from mfd_core.io.refusals import Choice, Unsettled
from mfd_core.io.tables.grid import SAMPLE

COMMA_DECIMAL = re.compile(r"[+-]?(\d*|\d{1,3}(\.\d{3})+),\d+([eE][+-]?\d+)?")
_COMMA_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPING = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_NO_VALUE = re.compile(r"(?i)\.[a-z]?|\?+|[-–—]+|#[a-z/0]+[!?]?|n\.?[ad]\.?|missing|unknown|<na>")
_CODES = (-9, -99, -888, -999, -9999, -99999, 999, 9999, 99999)
_TRUTH = {"true": "1", "false": "0"}
_UNIX = re.compile(r"([89]\d{8}|1\d{9}(\d{3})?)(\.\d+)?")
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(T?\d{6})?")
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"
    r"|[A-Za-z]{3,9}\.? \d\d?,? \d{4})([T ,].*)?|\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[+-][\d:]+)?"
)


def is_number(cell: str) -> bool:
    return cell.isdecimal() or _is_written_number(cell)


def _is_written_number(cell: str) -> bool:
    return text.number(_GROUPING.sub("", cell).replace(",", "")) is not None or (
        cell.lower() in _TRUTH or bool(COMMA_DECIMAL.fullmatch(cell))
    )


def is_value(cell: str) -> bool:
    """A number, or what a program writes where it has none."""
    return is_number(cell) or cell.lower().lstrip("+-") in ("inf", "infinity", "nan")


def mostly_numbers(cells: np.ndarray) -> bool:
    sample = [c for c in cells[:SAMPLE].ravel()[: 5 * SAMPLE] if c.lower() not in text.MISSING]
    return bool(sample) and sum(map(is_number, sample)) > 0.6 * len(sample)


def are_dates(cells: np.ndarray) -> bool:
    return any(cells) and all(_DATE.fullmatch(cell) for cell in cells[:SAMPLE] if cell)


def are_times(cells: np.ndarray) -> bool:
    """Dates, also as 20101206; times of day; or Unix seconds or milliseconds since 1995."""
    return any(cells) and any(
        all(form.fullmatch(cell) for cell in cells[:SAMPLE] if cell)
        for form in (_UNIX, _COMPACT_DATE, _DATE)
    )


def are_fractions(cells: np.ndarray) -> bool:
    others = (cell.replace(",", ".") for cell in cells.ravel() if not cell.isdecimal())
    return sum(bool((text.number(cell) or 0) % 1) for cell in others) > cells.size / 2


def counts_up(cells: np.ndarray) -> bool:
    start = text.number(cells[0])
    return start in (0, 1) and all(text.number(c) == start + i for i, c in enumerate(cells))


def numbers(cells: pa.Array, delimiter: str, decimal: str | None = None) -> np.ndarray:
    """Floats, with NaN where a cell is no number. One decimal mark holds for all the cells."""
    if decimal != ",":
        with contextlib.suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    encoded = cells.fill_null("").dictionary_encode()
    written = (cell.replace("−", "-") for cell in encoded.dictionary.to_pylist())
    plain = [_TRUTH.get(cell.lower()) or _GROUPING.sub("", cell) for cell in written]
    mark = decimal or _decimal_mark(plain, delimiter)
    return np.array([_value(cell, mark) for cell in plain], float)[encoded.indices.to_numpy()]


def _decimal_mark(cells: list[str], delimiter: str) -> str:
    commas = [c for c in cells if COMMA_DECIMAL.fullmatch(c) or _COMMA_THOUSANDS.fullmatch(c)]
    if not all(map(_COMMA_THOUSANDS.fullmatch, commas)):
        return ","
    if not commas or any("." in c for c in cells) or not all(map(COMMA_DECIMAL.fullmatch, commas)):
        return "."
    if delimiter == ";":
        return ","
    choices = Choice("a decimal comma", {"decimal": ","}), Choice("thousands", {"decimal": "."})
    raise Unsettled(
        f"the comma in {commas[0]!r} may be a decimal mark or separate thousands.", choices
    )


def _value(cell: str, mark: str) -> float | None:
    grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+", cell)
    if mark == "," and (grouped or COMMA_DECIMAL.fullmatch(cell)):
        return text.number(cell.replace(".", "").replace(",", "."))
    return text.number(cell.replace(",", "") if _COMMA_THOUSANDS.fullmatch(cell) else cell)


def typed(cells: np.ndarray, delimiter: str, decimal: str | None = None) -> np.ndarray:
    """A column as numbers if it holds only numbers, else as text."""
    values = text.typed(cells)
    if values.dtype != object:
        return values
    present = [cell for cell in set(cells) if cell.lower() not in text.MISSING]
    if any(re.search(r"[,−.．\s]", cell) for cell in present) and all(map(is_number, present)):
        with contextlib.suppress(Unsettled):
            return numbers(pa.array(cells, pa.string()), delimiter, decimal)
    return values


def measured(cells: np.ndarray, delimiter: str, decimal: str | None = None) -> np.ndarray:
    """As `typed`, with NaN for the codes that stand for a missing number: marks such as ".", and
    numbers such as −9999 that lie far from all the others."""
    blanked = np.array(["" if _NO_VALUE.fullmatch(cell) else cell for cell in cells], object)
    values = typed(blanked, delimiter, decimal)
    if values.dtype == object:
        return typed(np.where(coded_among_words(cells), "", cells), delimiter, decimal)
    coded = np.isin(values, _CODES)
    others = values[~coded & np.isfinite(values)]
    if not others.size:
        return values
    far = abs(values) > 3 * abs(others).max()
    missing = coded & (far | ((values < 0) & (others.min() >= 0)))
    return np.where(missing, np.nan, values) if missing.any() else values


def coded_among_words(cells: np.ndarray) -> np.ndarray:
    """Where a code such as −9999 stands in a column that holds no other number."""
    numeric = {cell for cell in set(cells) if is_number(cell)}
    codes = {cell for cell in numeric if text.number(cell) in _CODES}
    return np.isin(cells, list(codes) if codes == numeric != set(cells) else [])


def folded(label: str) -> str:
    """A class without its letter case and a final full stop. Short ones, such as Co, keep both."""
    return label.casefold().removesuffix(".") if len(label) > 2 else label


def classes(
    cells: np.ndarray, delimiter: str, decimal: str | None = None
) -> tuple[np.ndarray, list[str]]:
    """Class labels, and a note if words that are the same when `folded` were taken for one."""
    usual: dict[str, str] = {}
    counts = Counter(cells)
    for cell in sorted(counts, key=lambda x: (-counts[x], x.isupper(), x.endswith("."))):
        usual.setdefault(folded(cell), cell)
    same = np.array([usual[folded(cell)] for cell in cells], object)
    changed = dict.fromkeys(f"{a!r} as {b!r}" for a, b in zip(cells, same, strict=True) if a != b)
    note = f"Classes that differ only in case or a full stop were merged: {text.some([*changed])}."
    return typed(same, delimiter, decimal), [note] if changed else []
