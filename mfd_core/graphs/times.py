"""Times as files hold them, and lengths of time as people write them."""

import contextlib
import datetime
import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mfd_core.errors import InputError

DAY = 86_400
#: More windows than this are neither offered nor made on a guess.
MANY_WINDOWS = 20_000
#: Day 0 of spreadsheets, in Unix seconds.
SERIAL_ZERO = -25_569 * DAY
_SECONDS = {
    r"s|secs?|seconds?": 1,
    r"(?-i:m)|t|mins?|minutes?": 60,
    r"h|hrs?|hours?|hourly": 3600,
    r"d|days?|daily": DAY,
    r"w|weeks?|weekly": 7 * DAY,
}
_MONTHS = {
    r"(?-i:M|MS|ME)|mo|months?|monthly": 1,
    r"q[se]?|quarters?": 3,
    r"y[se]?|years?|yearly": 12,
}
_ZONE = r"(:\d\d(?:\.\d+)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_TWO_SMALL = r"^(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]\d\d"


class NotTimes(InputError):
    """A column in which nothing is a time."""


class DayOrMonth(InputError):
    """Dates that could be day-first or month-first."""

    @property
    def cause(self) -> str:
        return str(self).rpartition(" Set ")[0]


class NoUnit(InputError):
    """A bare number as a length on a calendar, which is unlikely to mean the file's own unit."""

    def __init__(self, argument: str, given: Any, literal: str) -> None:
        super().__init__(argument, given, literal)
        self.argument = argument
        self.cause = f"The times are dates, and a {argument} of {given} has no unit."
        #: What it may mean: in words, and as the argument.
        self.meanings = {f"{given} days": f"{given}D", f"{given} hours": f"{given}h"}
        self.meanings[f"{literal[:-1]} seconds"] = literal

    def __str__(self) -> str:
        ways = ", or ".join(f"{length} for {words}" for words, length in self.meanings.items())
        return f"{self.cause} Write {ways}."


@dataclass(frozen=True)
class Clock:
    """A column of times, with NaN where one is missing."""

    #: On a calendar, seconds since 1970 on the file's own wall clock. Otherwise the file's numbers.
    values: np.ndarray
    calendar: bool
    #: The length of the file's own unit, in the unit of `values`.
    unit: float = 1.0
    note: str = ""

    @property
    def in_years(self) -> bool:
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        return bool(not self.calendar and 1000 <= low <= high <= 2200)

    def shown(self, values: np.ndarray) -> np.ndarray:
        """Dates as ISO text, no finer than they need be; numbers as integers where they are."""
        if not self.calendar:
            return values.round(9) if (values % 1).any() else values.astype(np.int64)
        fine = (("D", DAY), ("m", 60), ("s", 1))
        unit: Any = next((name for name, length in fine if not (values % length).any()), "ms")
        stamps = np.rint(values * 1000).astype("datetime64[ms]")
        return np.char.replace(np.datetime_as_string(stamps, unit), "T", " ").astype(object)


@dataclass(frozen=True)
class Length:
    """In the unit of a clock's values, or in months."""

    amount: float
    months: bool = False


def length_of(given: Any, clock: Clock, argument: str) -> Length:
    if isinstance(given, datetime.timedelta | np.timedelta64):
        given = f"{pd.Timedelta(given).total_seconds()}s"
    found = re.fullmatch(r"\s*(\d*\.?\d+(?:e[+-]?\d+)?)?\s*([A-Za-z]*)\s*", str(given))
    count, word = (float(found[1] or 1), found[2]) if found and str(given).strip() else (0, "")
    if count and not word:
        return Length(count * clock.unit)
    for pattern, seconds in _SECONDS.items():
        if count and re.fullmatch(pattern, word, re.I) and not clock.in_years:
            return Length(count * seconds)
    for pattern, months in _MONTHS.items():
        if count and re.fullmatch(pattern, word, re.I):
            if clock.calendar and count * months % 1 == 0:
                return Length(count * months, months=True)
            if clock.in_years:
                return Length(count * months / 12)
    examples = '"10min", "1h", "1D", "1W", "1M" or "1Y"' if clock.calendar else "in the file's unit"
    kind = "a length of time, such as" if clock.calendar else "a number above 0,"
    raise InputError(f"{argument} must be {kind} {examples}, not {given!r}.")


def in_seconds_if_doubtful(given: Any, clock: Clock) -> str | None:
    """What a bare number says, such as "7s", if on these dates that is too short to be meant."""
    if not clock.calendar or clock.unit == DAY or not re.fullmatch(r"[\d.]+", str(given).strip()):
        return None
    seconds = length_of(given, clock, "window").amount
    span = np.nanmax(clock.values) - np.nanmin(clock.values)
    return f"{seconds:.15g}s" if seconds < 60 or span / seconds > MANY_WINDOWS else None


def clock_of(
    cells: pa.Array, name: str, dayfirst: bool | None = None, timed: bool = False
) -> Clock:
    """`timed` says that the user speaks of hours or days, so that numbers may well be dates."""
    missing = pc.is_in(cells, pa.array(["", "NA", "NaN", "nan", "NaT"]))
    cells = pc.if_else(missing, None, cells) if missing.true_count else cells
    if cells.null_count == len(cells):
        raise NotTimes(f"The column {name!r} holds no times.")
    try:
        numbers = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return _of_text(cells, name, dayfirst)
    return _of_numbers(np.where(np.isfinite(numbers), numbers, np.nan), name, timed)


def _of_numbers(numbers: np.ndarray, name: str, timed: bool) -> Clock:
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    for what, scale in (
        ("seconds", 1),
        ("milliseconds", 1e3),
        ("microseconds", 1e6),
        ("nanoseconds", 1e9),
    ):
        if 1e8 * scale <= low <= high < 4e9 * scale:
            return Clock(
                numbers / scale, True, 1 / scale, f"Times were read as Unix {what}, in UTC."
            )
    for form, scale in ("%Y%m%d", 1), ("%Y%m%d%H%M%S", 1e6):
        if 1.8e7 * scale < low <= high < 2.2e7 * scale:
            with contextlib.suppress(ValueError):
                seconds = _seconds(
                    pd.to_datetime(pd.array(numbers, "Int64").astype("string"), format=form)
                )
                return Clock(seconds, True, DAY if scale == 1 else 1)
    if 15_000 <= low <= high < 80_000 and (timed or "date" in name.lower()):
        note = "Times were read as a spreadsheet's days since 1899."
        return Clock(np.rint(numbers * DAY) + SERIAL_ZERO, True, DAY, note)
    return Clock(numbers, False)


def _of_text(cells: pa.Array, name: str, dayfirst: bool | None) -> Clock:
    try:
        seconds, note = _of_iso(cells), ""
    except pa.ArrowInvalid:
        encoded = cells.dictionary_encode()
        texts, codes = encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()
        if pc.all(pc.match_substring_regex(texts, r"^\d+:\d\d(:\d\d(\.\d+)?)?$")).as_py():
            whole = pc.replace_substring_regex(texts, r"^(\d+:\d\d)$", r"\1:00").to_pandas()
            return Clock(np.append(pd.to_timedelta(whole).dt.total_seconds(), np.nan)[codes], False)
        distinct, note = _written(texts, name, dayfirst)
        if (faulty := np.flatnonzero(np.isnan(distinct))).size:
            row, text = int(np.argmax(codes == faulty[0])) + 1, texts[int(faulty[0])].as_py()
            kind = NotTimes if len(faulty) > len(distinct) / 2 else InputError
            raise kind(f"{text!r:.40} is not a time: see row {row:,} of {name!r}.") from None
        seconds = np.append(distinct, np.nan)[codes]
    return Clock(seconds, True, 1 if np.nansum(seconds % DAY) else DAY, note)


def _of_iso(cells: pa.Array) -> np.ndarray:
    """Arrow reads the commonest forms without a Python object for each."""
    stamps = pc.replace_substring(cells, "Z", "").cast(pa.timestamp("ns")).cast(pa.int64())
    return stamps.to_numpy(zero_copy_only=False) // 1000 / 1e6


def _written(texts: pa.Array, name: str, dayfirst: bool | None) -> tuple[np.ndarray, str]:
    """One zone, with or without summer time, keeps its wall clock. Several become UTC."""
    zones = pc.extract_regex(texts, r":\d\d(?:\.\d+)? ?(?P<hours>[+-]\d\d)(?::?\d\d)?$").drop_null()
    hours = [int(text) for text in zones.field("hours").unique().to_pylist()]
    note = "Times from several zones were converted to UTC." if hours and np.ptp(hours) > 1 else ""
    if not note:
        texts = pc.replace_substring_regex(texts, _ZONE, r"\1")
    series = texts.to_pandas()
    series = series.where(series.str.contains(r"\d\d.*\d\d|\d\D+\d+\D+\d"))
    how: dict[str, Any] = {
        "dayfirst": _day_first(texts, name, dayfirst),
        "utc": True,
        "errors": "coerce",
    }
    with warnings.catch_warnings(action="ignore"):
        seconds = _seconds(pd.to_datetime(series, **how))
        left = np.isnan(seconds)
        seconds[left] = _seconds(pd.to_datetime(series[left], format="mixed", **how))
    return seconds, note


def _day_first(texts: pa.Array, name: str, given: bool | None) -> bool:
    parts = pc.extract_regex(texts, _TWO_SMALL)
    dates, parts = texts.filter(parts.is_valid()), parts.drop_null()
    first, second = (parts.field(x).cast(pa.int8()).to_numpy() for x in "ab")
    possible = {day for day, months in ((True, second), (False, first)) if (months <= 12).all()}
    if (first == second).all():
        return False
    if not possible or given not in (None, *possible):
        against = dates[int(np.argmax(second if given else first))].as_py()
        order = "day" if given else "month"
        raise InputError(f"The dates in {name!r} are not all {order}-first: see {against!r}.")
    if given is None and len(possible) == 2:
        example = dates[int(np.argmax(first != second))].as_py()
        raise DayOrMonth(
            f"The dates in {name!r}, such as {example!r}, could be day-first or month-first. Set "
            "dayfirst=True or dayfirst=False."
        )
    return possible.pop() if given is None else given


def _seconds(stamps: Any) -> np.ndarray:
    index = pd.DatetimeIndex(stamps).tz_localize(None).as_unit("us")
    return np.where(index.isna(), np.nan, index.asi8 / 1e6)
