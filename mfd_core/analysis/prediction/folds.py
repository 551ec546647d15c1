"""Which graphs are tested together: at random, by a column or scaffold, in time, or as given."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis import timeline
from mfd_core.analysis.together.design import Design, Folding
from mfd_core.errors import InputError
from mfd_core.graphs.columns import is_amount, parts_in, per_graph, shown
from mfd_core.graphs.cores import have_structures
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaffolds import SCAFFOLD, scaffolds
from mfd_core.learn import predict
from mfd_core.learn.predict import Split, Task
from mfd_core.parameters import Parameter
from mfd_core.runtime.work import Work

FOLDS = Parameter("folds", "Folds", "Into how many parts the graphs are cut.", 10, "int", low=2)
TOO_FEW_GROUPS = "Grouped folds need at least two groups."
_TIME = re.compile(r"time|date|year|month|week|day|wave|season|period", re.I)


@dataclass(frozen=True)
class Outer:
    """Positions among the graphs that have a target."""

    splits: list[Split]
    #: How the folds were made, if not at random.
    words: str = ""
    #: The group or the period of each graph, where the folds go by those.
    groups: np.ndarray | None = None


def time_columns(graphs: GraphSet) -> list[str]:
    """Those of dates, and those of numbers that are named like a time."""
    ordered = [name for name in timeline.ordered_columns(graphs) if name in graphs.columns]
    return [x for x in ordered if _TIME.search(x) or graphs.columns[x].dtype == object]


def group_columns(graphs: GraphSet) -> list[str]:
    """Those worth offering as groups: no times, no measurements, and none without repeats."""
    names, times = [SCAFFOLD] * have_structures(graphs), time_columns(graphs)
    for name, values in graphs.columns.items():
        is_measured = values.dtype.kind == "f" and is_amount(values) and np.nansum(values % 1)
        if not is_measured and name not in (*times, "smiles") and pd.Index(values).has_duplicates:
            names.append(name)
    return list(dict.fromkeys(names))


def groups_in(graphs: GraphSet, groups: Any) -> np.ndarray:
    """A value for each graph. Molecules have a "scaffold", unless a column has that name."""
    if isinstance(groups, str) and groups == SCAFFOLD and groups not in graphs.columns:
        return scaffolds(graphs)
    return per_graph(graphs, "groups", groups)


def folding_of(design: Design, groups: Any, targets: np.ndarray, known: np.ndarray) -> Folding:
    if groups is None:
        return design.folding(targets, known, Work(n_jobs=design.n_jobs))
    if groups is False:
        return Folding()
    codes = _codes(groups_in(design.graphs, groups)[known])
    which = f"with the same “{groups}”" if isinstance(groups, str) else "of one group"
    return Folding(codes, None, f"Graphs {which} share a fold.")


def dealt(targets: np.ndarray, task: Task, folding: Folding, count: Any, seed: int) -> list[Split]:
    if not (splits := predict.deal(targets, task, folding.groups, FOLDS.check(count), seed)):
        raise InputError(TOO_FEW_GROUPS)
    return splits


def forward(graphs: GraphSet, known: np.ndarray, time: str, count: Any) -> Outer:
    """Each period but the first is tested, after training on all before it. Equal times are never
    parted, and graphs without a time are left out."""
    values = per_graph(graphs, "time", time)[known]
    times = timeline.clock_in(values, time).values
    timed = np.flatnonzero(np.isfinite(times))
    distinct, parts = np.unique(times[timed]), FOLDS.check(count) + 1
    starts = distinct[1:]
    if len(distinct) > parts:
        starts = np.unique(np.quantile(times[timed], np.arange(1, parts) / parts, method="higher"))
    period, names = np.searchsorted(starts, times[timed], "right"), np.full(len(known), "", object)
    splits = []
    for k in range(1, len(starts) + 1):
        train, test = timed[period < k], timed[period == k]
        ends = (shown_time(values[test[at(times[test])]]) for at in (np.argmin, np.argmax))
        names[test] = " to ".join(dict.fromkeys(ends))
        splits += [(train, test)] if len(train) >= 3 else []
    if not splits:
        raise InputError(f"The column {time!r} has too few different times to test later ones.")
    return Outer(splits, f"Each period of “{time}” is predicted from the earlier ones.", names)


def shown_time(value: Any) -> str:
    """A year has no comma."""
    return f"{value:.0f}" if isinstance(value, float) and value.is_integer() else shown(value)


def given(graphs: GraphSet, known: np.ndarray, column: str) -> Outer:
    """Train on "train" alone. Test on "test", or failing that on "valid"."""
    parts = list(parts_in(graphs.columns[column]).values())
    train, test = (np.flatnonzero(np.isin(known, part)) for part in (parts[0], parts[-1]))
    if len(train) < 2 or not len(test):
        raise InputError(f"Both parts of the column {column!r} need graphs with targets.")
    return Outer([(train, test)])


def listed(total: int, known: np.ndarray, folds: Any) -> Outer:
    tests = [np.asarray(test) for test in folds]
    if not tests or any(test.ndim != 1 or test.dtype.kind not in "iu" for test in tests):
        raise InputError("folds must be a number, or a list of lists of positions to test.")
    every = np.concatenate(tests)
    if len(np.intersect1d(every, np.arange(total))) != len(every):
        raise InputError(f"The folds must hold distinct positions from 0 to {total - 1}.")
    masks = [np.isin(known, test) for test in tests]
    if any(mask.all() or not mask.any() for mask in masks):
        raise InputError("Each fold needs graphs with targets both inside and outside it.")
    return Outer([(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks])


def spelled_out(graphs: GraphSet, folds: Any, groups: Any, time: str | None) -> tuple[Any, ...]:
    """A name in `folds` that is no given split stands for `time` or `groups`, with ten folds."""
    if isinstance(folds, str) and not parts_in(graphs.columns.get(folds, np.empty(0))):
        if folds != SCAFFOLD:
            per_graph(graphs, "folds", folds)
        is_time = folds in time_columns(graphs)
        return (FOLDS.default, groups, folds) if is_time else (FOLDS.default, folds, time)
    if time is not None and isinstance(folds, str | list | tuple):
        raise InputError("With time, folds must be a number.")
    return folds, groups, time


def in_words(targets: Any, groups: Any, task: str | None, folds: int, noun: str) -> str:
    """What cross-validation will do with these values. Few groups or items give fewer folds."""
    known, targets, task = predict.known_targets(targets, task)
    codes = None if groups is None else _codes(np.asarray(groups)[known])
    count = len(dealt(targets, task, Folding(codes), folds, 0))
    goal = "an amount" if task == "regression" else f"one of {len(set(targets)):,} classes"
    fewer = f"; there are too few {noun if groups is None else 'group'}s for {folds} folds"
    return (
        f"Predicts {goal} for each of {len(known):,} {noun}s, by a model that has not seen it "
        f"({count}-fold cross-validation{fewer if count < folds else ''})."
    )


def _codes(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups.astype(str), return_inverse=True)[1]
