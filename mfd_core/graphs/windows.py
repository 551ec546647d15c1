"""One network's events, cut into graphs by time or by layer."""

from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.events import Events
from mfd_core.graphs.graphset import PER_NODE, GraphSet, runs, starts, take
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.graphs.times import (
    DAY,
    MANY_WINDOWS,
    Clock,
    Length,
    NoUnit,
    clock_of,
    in_seconds_if_doubtful,
    length_of,
)
from mfd_core.runtime import cache
from mfd_core.runtime.work import QUIET, Work, spans

#: The most windows, and the most events in all of them together.
MAX_WINDOWS, MAX_EVENTS = 2_000_000, 60_000_000
#: A suggested window gives about so many graphs, of at least so many events on average.
GOOD_COUNT, FEWEST_EVENTS = 120, 20
WEEKDAYS = np.array(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], object)
#: 1970 began on a Thursday, and weeks begin on Mondays.
MONDAY = 4 * DAY
CALENDAR = ("1s", "10s", "1min", "10min", "1h", "6h", "1D", "1W", "1M", "1Y", "10Y")


def events_of(network: GraphSet, column: str | None) -> tuple[Events, str]:
    """Its events, and the name of that column, or by default of their times."""
    events = network.events
    if events is None:
        raise InputError("These edges have no times, nor any other column to cut by.")
    if (name := column or events.time or "") not in events.columns:
        asked = f"There is no column {column!r}" if column else "No column is known to hold times"
        raise InputError(f"{asked}. Set time= to one of: {', '.join(map(repr, events.columns))}.")
    return events, name


def clock_in(
    network: GraphSet, time: str | None, dayfirst: bool | None, timed: bool = False
) -> Clock:
    events, name = events_of(network, time)
    key = "clock", network.digest, name, dayfirst, timed
    return cache.remember(
        key, lambda: clock_of(events.columns[name].cells(), name, dayfirst, timed)
    )


def window_choices(clock: Clock) -> tuple[list[str], str]:
    """Windows that give a useful number of graphs, and the one to suggest."""
    known = clock.values[np.isfinite(clock.values)]
    span, distinct = np.ptp(known), np.unique(known[:: 1 + len(known) // 200_000])
    names = list(CALENDAR)
    if not clock.calendar:
        decimal = [m * 10.0**k for k in range(-6, 13) for m in (1, 2, 5)]
        clockwise = [60, 600, 3600, 6 * 3600, DAY, 7 * DAY, 28 * DAY]
        names = [f"{x:.15g}" for x in (clockwise if 20_000 < span < 1e8 else decimal)]
    lengths = [length_of(name, clock, "") for name in names]
    sizes = np.array([x.amount * (30.4 * DAY if x.months else 1) for x in lengths])
    fitting = sizes >= 0.9 * np.diff(distinct).min(initial=span or 1)
    counts = np.minimum(span / sizes + 1, len(distinct))
    misses = abs(np.log(counts / np.clip(len(known) / FEWEST_EVENTS, 8, GOOD_COUNT)))
    best = len(sizes) - 1 - int(np.argmin(np.where(fitting, misses, np.inf)[::-1]))
    offered = fitting & (counts >= 3) & (span / sizes <= MANY_WINDOWS) | (sizes == sizes[best])
    return [name for name, ok in zip(names, offered, strict=True) if ok], names[best]


def by_time(
    network: GraphSet,
    window: Any = None,
    step: Any = None,
    time: str | None = None,
    dayfirst: bool | None = None,
    repeats: str | None = None,
    work: Work = QUIET,
) -> GraphSet:
    events, name = events_of(network, time)
    timed = str(window or "")[-1:].isalpha()
    clock = clock_in(network, name, dayfirst, timed)
    window = window_choices(clock)[1] if window is None else window
    width = length_of(window, clock, "window")
    hop = width if step is None else length_of(step, clock, "step")
    for argument, given in ("window", window), ("step", step):
        if literal := in_seconds_if_doubtful(given, clock):
            raise NoUnit(argument, given, literal)
    if hop.months != width.months or hop.amount > width.amount:
        raise InputError("step must be no longer than window, and both or neither in months.")
    lasting = name == events.time and events.until
    ends = clock_in(network, events.until, dayfirst, timed).values if lasting else None
    origin = MONDAY if clock.calendar and not hop.months and hop.amount % (7 * DAY) == 0 else 0
    graphs, used = _graphs(
        network, events, *_placed(clock.values, ends, width, hop, origin), repeats, work
    )

    begins = _moments(used * hop.amount + origin, hop)
    columns = {"time": clock.shown(begins)}
    if hop != width:
        columns["until"] = clock.shown(_moments(used * hop.amount + origin + width.amount, hop))
    if clock.calendar and not width.months and width.amount <= DAY:
        columns["weekday"] = WEEKDAYS[((begins - MONDAY) // DAY % 7).astype(int)]
        columns |= {"hour": (begins % DAY // 3600).astype(int)} if width.amount < DAY else {}
    every = "" if step is None else f", one every {step}"
    notes = [f"Cut by {name!r} into windows of {window}{every}.", clock.note]
    notes += (
        ["The times were taken for seconds."]
        if timed and not (clock.calendar or clock.in_years)
        else []
    )
    notes += counted("Windows without an event, left out", int(np.ptp(used)) + 1 - len(used))
    if not lasting:
        notes += counted("Events without a time, left out", int(np.isnan(clock.values).sum()))
    return graphs.replace(
        names=columns["time"].astype(str),
        columns={**columns, **graphs.columns},
        notes=(*filter(None, notes), *graphs.notes),
    )


def _moments(amounts: np.ndarray, like: Length) -> np.ndarray:
    if not like.months:
        return amounts
    return amounts.astype(int).astype("datetime64[M]").astype("datetime64[s]").astype(float)


def by_layer(
    network: GraphSet, column: str, repeats: str | None = None, work: Work = QUIET
) -> GraphSet:
    from natsort import index_natsorted

    events, _ = events_of(network, column)
    encoded = events.columns[column].cells().dictionary_encode()
    layers = np.array([name or "none" for name in encoded.dictionary.to_pylist()], object)
    order = np.array(index_natsorted(layers))
    numbers = np.argsort(order)[encoded.indices.to_numpy()]
    graphs, used = _graphs(network, events, np.arange(len(numbers)), numbers, repeats, work)
    return graphs.replace(names=layers[order[used]], notes=(f"Cut by {column!r}.", *graphs.notes))


def _placed(
    times: np.ndarray, ends: np.ndarray | None, width: Length, hop: Length, origin: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each event once for each window that it falls in: its row, and that window's number."""

    def number(values: np.ndarray, back: float = 0) -> np.ndarray:
        if hop.months:
            values = np.floor(values).astype("datetime64[s]").astype("datetime64[M]").astype(float)
        return np.floor((values - origin - back) / hop.amount + 1e-9)

    if ends is None:
        rows = np.arange(len(times), dtype=np.int32)[np.isfinite(times)]
        times = ends = times[rows]
    else:  # An edge without a start or an end lasts for as long as anything does.
        rows, both = np.arange(len(times)), np.r_[times, ends]
        times, ends = (
            np.nan_to_num(times, nan=np.nanmin(both)),
            np.nan_to_num(ends, nan=np.nanmax(both)),
        )
    last = number(ends)
    if (count := last.max() - number(times.min(keepdims=True))[0] + 1) > 1e15:
        raise InputError(f"That would be {count:.0g} windows. Use a longer window.")
    if width == hop and ends is times:
        return rows, last.astype(np.int64)
    # Overlapping windows that would stick out at either end are not made.
    lowest = number(times).min()
    highest = max(lowest, last.max() + 1 - np.ceil(width.amount / hop.amount - 1e-9))
    first = np.maximum(number(times, width.amount) + 1, lowest)
    counts = np.maximum(np.minimum(last, highest) - first + 1, 0).astype(np.int64)
    if counts.sum() > MAX_EVENTS:
        raise InputError(
            f"These windows would hold {counts.sum():,} events, and the limit is {MAX_EVENTS:,}. "
            "Use a longer step or window."
        )
    return np.repeat(rows, counts), runs(first.astype(np.int64), counts)


def _graphs(
    network: GraphSet,
    events: Events,
    rows: np.ndarray,
    numbers: np.ndarray,
    repeats: str | None,
    work: Work,
) -> tuple[GraphSet, np.ndarray]:
    """A graph for each number that occurs, on its active nodes; and those numbers."""
    if not len(rows):
        raise InputError("No event falls into any window.")
    if (numbers[1:] < numbers[:-1]).any():
        order = np.argsort(numbers, kind="stable")
        rows, numbers = rows[order], numbers[order]
    heads = np.flatnonzero(np.r_[True, numbers[1:] != numbers[:-1]])
    if len(heads) > MAX_WINDOWS:
        raise InputError(f"That would be {len(heads):,} graphs. Use a longer window.")
    used, bounds, total = numbers[heads], np.r_[heads, len(rows)], int(network.offsets[-1])
    del numbers
    counts, ends = np.diff(bounds), np.empty((len(rows), 2), np.int32)

    def active(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        own = slice(bounds[span[0]], bounds[span[1]])
        graph = np.repeat(np.arange(span[1] - span[0]), counts[slice(*span)])
        keys, places = np.unique(
            graph[:, None] * total + events.ends[rows[own]], return_inverse=True
        )
        ends[own] = places.reshape(-1, 2)
        return np.bincount(keys // total), (keys % total).astype(np.int32)

    blocks = spans(counts, 200_000)
    sizes, nodes = zip(*work.here("Cutting the events", active, blocks), strict=True)
    for (first, stop), before in zip(blocks, starts(list(map(len, nodes))), strict=False):
        ends[bounds[first] : bounds[stop]] += before
    chosen = np.concatenate(nodes)
    fields: dict[str, Any] = {name: take(getattr(network, name), chosen) for name in PER_NODE}
    fields |= {"node_names": node_ids(network)[chosen], "title": network.title}
    weights = take(events.weights, rows)
    del chosen, nodes  # A long log would hold its nodes three times over.
    fields |= {"directed": network.directed, "repeats": repeats or "sum"}
    graphs = from_edges(np.concatenate(sizes), ends[:, 0], ends[:, 1], weights, **fields)
    what = {"mean": "the mean of its events", "count": "its number of events"}
    usual = what["count"] if weights is None else "the sum of its events' weights"
    note = f"An edge weighs {what.get(repeats or '', usual)}."
    return graphs.replace(columns={"events": counts}, notes=(note,)), used
