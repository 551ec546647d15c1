"""A collection along an ordered column: its changes, its cycle and its odd graphs."""

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mfd_core.analysis.bursts import bursts_in
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.space import Space
from mfd_core.analysis.turnover import Turnover, turnover_between
from mfd_core.analysis.why.places import have_places
from mfd_core.errors import InputError
from mfd_core.graphs import columns
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import SCALE, total_weights
from mfd_core.graphs.times import DAY, Clock, clock_of
from mfd_core.learn import changes
from mfd_core.method.fitted import Fitted
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Callback, Work

SHAPE, WHO, AMOUNT = "shape", "who", "amount"
QUESTIONS = {SHAPE: "the shape", WHO: "who meets whom", AMOUNT: "the total weight"}
#: So many graphs are used, and so many of those span the kernel's space. A cycle is sought in so
#: many of its dimensions. Changes need them all: where ties last, the first few look like a trend.
GRAPHS, ANCHORS, DIMENSIONS = 4000, 500, 16
#: Fewer graphs cannot be shuffled in enough ways for a change to pass its test.
FEWEST = 11
#: A cycle must show in the distances themselves, by a `ratio` below this.
CYCLE_RATIO = 0.97
#: The total weight must rise or fall by this factor.
JUMP = 1.3
#: An odd graph is so many robust deviations out, and so many times as remote as is usual.
ODD_DEVIATIONS, ODD_TIMES = 7.0, 1.3


@dataclass(frozen=True)
class Cycle:
    #: In steps of the timeline and in words; and the mean distance between graphs that far apart,
    #: as a share of that between graphs half as far apart.
    steps: int
    words: str
    ratio: float


@dataclass(frozen=True, repr=False)
class Timeline(Result):
    """The result of `Study.timeline`: `changes`, `odd`, `cycle`, `table`, `summary` and more."""

    by: str
    #: The positions of the graphs that have a time, earliest first, and their times as shown.
    order: np.ndarray
    times: np.ndarray
    #: The same in steps from the first.
    ticks: np.ndarray
    #: One row a change, in order: `position`, `time`, `asked`, `p` and `strength`, 1 at most.
    table: pd.DataFrame
    #: The graphs that are odd for their time, and those of them that are bursts of activity.
    odd: np.ndarray
    bursts: np.ndarray
    cycle: Cycle | None

    @property
    def changes(self) -> np.ndarray:
        """The position of each later regime's first graph."""
        return self.table["position"].to_numpy(int)

    @property
    def strongest(self) -> int:
        """Which of `changes` is the strongest, counting from 0. There must be one."""
        return int(self.table["strength"].argmax())

    def sides(self, change: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions in the regimes before and after one of `changes`, counting from 0."""
        regimes = np.split(self.order, np.flatnonzero(np.isin(self.order, self.changes)))
        return regimes[change], regimes[change + 1]

    def contrast(self, graphs: GraphSet, change: int) -> list[dict[str, list[Any]]]:
        """The `group` and `against` of `explain`: the regimes after and before a change."""
        values = columns.per_graph(graphs, "by", self.by)
        return [{self.by: pd.unique(values[side]).tolist()} for side in self.sides(change)[::-1]]

    def in_size(self, graphs: GraphSet, change: int) -> str:
        """How large the graphs are on both sides of a change."""
        sizes = {"nodes": graphs.n_nodes, "edges": graphs.n_edges}
        before, after = (
            " and ".join(f"{np.median(values[side]):,.0f} {name}" for name, values in sizes.items())
            for side in self.sides(change)
        )
        return f"A typical graph has {before} before the change; {after} after it."

    def turnover(self, graphs: GraphSet, change: int) -> Turnover:
        """Who came, who left and who changed most at a change. The graphs must share nodes."""
        return turnover_between(graphs, *self.sides(change))

    @property
    def summary(self) -> str:
        said = ["No change was found."]
        if len(self.order) < FEWEST:
            said = [f"No change can be tested for in fewer than {FEWEST} graphs."]
        if count := len(self.table):
            top = self.table.iloc[self.strongest]
            lead = "One change" if count == 1 else f"{count} changes. The strongest"
            said = [f"{lead} comes at {columns.shown(top['time'])}, in {top['asked']}."]
        if self.cycle:
            said.append(
                f"There is a cycle of {self.cycle.words}: graphs that far apart lie at "
                f"{self.cycle.ratio:.2f} of the distance of those half as far apart."
            )
        if len(self.odd):
            said.append(f"Odd for their time: {len(self.odd):,} of {len(self.order):,}.")
        if count := len(self.bursts):
            said.append(f"{count:,} of them {'is a burst' if count == 1 else 'are bursts'}.")
        if len(self.order) > GRAPHS:
            said.append(f"A sample of {GRAPHS:,} graphs was used.")
        return " ".join(said)

    def _facts(self) -> dict[str, Any]:
        times = ", ".join(map(columns.shown, self.table["time"]))
        return {"by": self.by, "summary": self.summary, "changes": times or None}


def ordered_columns(graphs: GraphSet) -> list[str]:
    """Those of numbers or dates that take several values. Times come first."""
    found = []
    for name, values in columns.everything(graphs).items():
        with contextlib.suppress(InputError):
            some = values[sample(len(values), 300)]
            if name != "until" and len(pd.unique(some)) > 2 and clock_in(some, name):
                found.append(name)
    words = "time", "date", "year", "age"
    return sorted(found, key=lambda name: not any(word in name.lower() for word in words))


def clock_in(values: np.ndarray, name: str) -> Clock:
    if values.dtype.kind in "iuf":
        return Clock(values.astype(float), False)
    return clock_of(pa.array(pd.Series(values).astype("string"), pa.string()), name)


def method_for(question: str, lens: Lens) -> str:
    """The method that answers one of `QUESTIONS`: the study's own, if that can."""
    if (question == WHO) == lens.matches_nodes:
        return lens.method
    return "edges" if question == WHO else "probe-mmfd"


def under(lens: Lens, by: str, ask: str | None, progress: Callback | None) -> Timeline:
    graphs, own = lens.graphs, WHO if lens.matches_nodes else SHAPE
    if ask is None:
        ask = "both" if lens.left_open and have_places(graphs) else own
    if ask not in ("both", SHAPE, WHO):
        raise InputError(f'ask must be "shape", "who" or "both", not {ask!r}.')
    spaces, scale = {}, {SCALE.name: lens.scale}
    for question in (SHAPE, WHO) if ask == "both" else [ask]:
        other = Lens(graphs, method_for(question, lens), scale, lens.n_jobs)
        spaces[question] = (lens if question == own else other).space(progress)
    if scaled := [space.fitted for space in spaces.values() if space.fitted.scales]:
        spaces[AMOUNT] = _totals(scaled[0])
    key = "timeline", graphs.digest, by, *((name, space.key) for name, space in spaces.items())
    return cache.remember(key, lambda: _timeline(graphs, spaces, by, lens.work(progress)))


def _totals(fitted: Fitted) -> Space:
    """What scaling hides from a method: the logarithm of each graph's total weight."""
    totals = total_weights(fitted.graphs)
    points = np.log(totals + np.mean(totals) / 1000)[:, None]
    return Space(fitted, (fitted.key, AMOUNT), points=points)


def _timeline(graphs: GraphSet, spaces: Mapping[str, Space], by: str, work: Work) -> Timeline:
    clock = clock_in(columns.per_graph(graphs, "by", by), by)
    order = np.argsort(clock.values, kind="stable")[: np.isfinite(clock.values).sum()]
    values = clock.values[order]
    if not len(order) or not np.ptp(values):
        raise InputError(f"A timeline needs at least two values of {by!r}.")
    gaps = np.diff(np.unique(values))
    step = float(np.median(gaps[gaps < 1.2 * gaps.min()]))
    ticks = np.r_[0, np.cumsum(np.minimum(np.rint(np.diff(values) / step), 1e6))].astype(np.int64)
    used, overlap = sample(len(order), GRAPHS), 1
    if by == "time" and "until" in graphs.columns:
        lengths = clock_in(graphs.columns["until"], "until").values[order] - values
        overlap = int(np.clip(np.ceil(np.nanmedian(lengths) / step - 0.1), 1, len(used)))

    rows, odd, cycles = list[tuple[int, str, float, float]](), [], []
    measures = []
    for question, space in spaces.items():
        points = _features(space, order[used], slice(None))
        period = changes.period_of(_leading(points), ticks[used] - ticks[used[0]])
        if period and (ratio := _ratio(space, order, ticks, period)) < CYCLE_RATIO:
            cycles.append(Cycle(period, _in_words(period, step, clock), ratio))
        else:
            period = None
        stretch = functools.partial(_features, space, order[used])
        found = changes.changes(stretch, ticks[used], period, overlap, work, question == AMOUNT)
        found = _large(found, space.coordinates()[order[used], 0]) if question == AMOUNT else found
        places = np.array([change.at for change in found], int)
        measures.append(functools.partial(changes.strengths, points, ticks[used], period))
        for change, strength in zip(found, measures[-1](places), strict=True):
            at = int(np.searchsorted(ticks, ticks[used[change.at]]))
            rows.append((at, QUESTIONS[question], change.p, strength))
        regimes = np.split(order[used], places)
        odd += [_odd(space, regime, work) for regime in regimes if question != AMOUNT]
    times, table = clock.shown(values), _merged(rows)
    table.insert(0, "position", order[at_places := table.pop("at").to_numpy(int)])
    table.insert(1, "time", times[at_places])
    # One question may miss a change that another finds, and would credit it to the next one.
    table["strength"] = np.mean([of(np.searchsorted(used, at_places)) for of in measures], axis=0)
    cycle = min(cycles, key=lambda cycle: cycle.ratio, default=None)
    regime = np.searchsorted(at_places, np.arange(len(order)), side="right")
    busy = np.sort(order[bursts_in(graphs, order, regime, ticks % (cycle.steps if cycle else 1))])
    return Timeline(
        by, order, times, ticks, table, np.unique(np.concatenate([*odd, busy])), busy, cycle
    )


def _large(found: list[changes.Change], logs: np.ndarray) -> list[changes.Change]:
    """Totals drift as ties come and go, which one number shows too dimly to test well."""
    levels = [np.median(part) for part in np.split(logs, [change.at for change in found])]
    jumps = abs(np.diff(levels))
    return [change for change, jump in zip(found, jumps, strict=True) if jump >= np.log(JUMP)]


def _features(space: Space, order: np.ndarray, stretch: slice) -> np.ndarray:
    """Some graphs in the space of a Gaussian kernel, in which no outlier is far out."""
    chosen = order[stretch]
    anchors = sample(len(chosen), ANCHORS)
    distances = space.between(chosen, chosen[anchors])
    apart = distances[distances > 0]
    kernel = np.exp(-((distances / (np.median(apart) if len(apart) else 1)) ** 2) / 2)
    values, vectors = np.linalg.eigh(kernel[anchors])
    kept = values > 1e-8 * values[-1]
    points = kernel @ (vectors[:, kept] / np.sqrt(values[kept]))
    return points - points.mean(axis=0)


def _leading(points: np.ndarray) -> np.ndarray:
    axes, sizes, _ = np.linalg.svd(points, full_matrices=False)
    return (axes * np.where(sizes > 1e-7, sizes, 0))[:, :DIMENSIONS]


def _merged(rows: list[tuple[int, str, float, float]]) -> pd.DataFrame:
    """Two questions may find one change a little apart. It stands where it is the stronger."""
    kept: list[list[Any]] = []
    for at, *rest in sorted(rows, key=lambda row: -row[3]):
        near = [
            row for row in kept if abs(row[0] - at) <= changes.SHORTEST and rest[0] not in row[1]
        ]
        if near:
            near[0][1] = " and in ".join(x for x in QUESTIONS.values() if x in near[0][1] + rest[0])
        else:
            kept.append([at, *rest])
    return pd.DataFrame(sorted(kept), columns=["at", "asked", "p", "strength"])


def _odd(space: Space, regime: np.ndarray, work: Work) -> np.ndarray:
    """The graphs that are far even from the nearest quarter of their regime."""
    if len(regime) < 8:
        return regime[:0]
    reach = space.nearest(regime, regime, min(len(regime) // 4, 50), work)[1][:, -1]
    if not (usual := np.median(reach)):
        return regime[:0]
    logs = np.log(np.maximum(reach / usual, 1e-3))
    return regime[logs > max(ODD_DEVIATIONS * 1.48 * np.median(abs(logs)), np.log(ODD_TIMES))]


def _ratio(space: Space, order: np.ndarray, ticks: np.ndarray, period: int) -> float:
    distances, lags = space.between(order[:1000], order[:1000]), ticks[:1000] - ticks[:1000, None]
    return float(distances[lags == period].mean() / distances[lags == period // 2].mean())


def _in_words(period: int, step: float, clock: Clock) -> str:
    span = _round_span(period * step)
    if clock.calendar or step == 1:
        return (clock.calendar and span) or f"{period} steps"
    guess = f" ({span}, if the times are seconds)" if span else ""
    return f"{period} steps of {step:,g}{guess}"


def _round_span(seconds: float) -> str | None:
    for unit, length in ("year", 365.25 * DAY), ("week", 7 * DAY), ("day", DAY), ("hour", 3600):
        if (count := round(seconds / length)) and abs(seconds / length - count) < 0.03:
            return f"one {unit}" if count == 1 else f"{count} {unit}s"
    return None
