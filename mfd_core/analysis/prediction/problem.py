"""What is to be predicted, checked once, and the best model for any part of it."""

import itertools
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.prediction.learnt import Learnt, compare
from mfd_core.analysis.together.design import Design, Folding
from mfd_core.errors import InputError
from mfd_core.graphs.columns import parts_in, per_graph
from mfd_core.learn import from_coordinates, predict
from mfd_core.learn.predict import Split, Tuning, block
from mfd_core.method import registry
from mfd_core.method.fitted import Fitted, fit
from mfd_core.method.model import COUNTS
from mfd_core.parameters import Parameter
from mfd_core.runtime.digest import key_of
from mfd_core.runtime.work import Work

#: Every pair of graphs is held at once, in several matrices of 1 GiB each at this number.
MAX_GRAPHS = 12_000
FOLDS = Parameter("folds", "Folds", "Into how many parts the graphs are cut.", 10, "int", low=2)
PENALTY = Parameter("C", "C", "The cost of a training error.", 1.0, "float", low=1e-6, high=1e6)

TOO_FEW_GROUPS = "Grouped folds need at least two groups."

Search = Mapping[str, Iterable[Any]] | bool | None


class Problem:
    """The checked arguments of one call. It holds only the graphs that have a target."""

    def __init__(
        self,
        lens: Lens,
        design: Design,
        targets: Any,
        groups: Any,
        task: str | None,
        search: Search,
        C: Any,
    ) -> None:
        graphs, method, seed = lens.graphs, lens.method, lens.seed
        settings = {name: lens.given[name] for name in lens.asked if name in lens.given}
        settings |= {} if C is None else {"C": C}
        if targets is None and graphs.labels is None:
            raise InputError("These graphs have no labels. Give targets, one for each graph.")
        values = graphs.labels if targets is None else per_graph(graphs, "targets", targets)
        self.whole, self.total = graphs, len(graphs)
        self.known, self.targets, self.task = predict.known_targets(values, task)
        if len(self.known) > MAX_GRAPHS:
            raise InputError(
                f"Prediction holds every pair of graphs, so it takes at most {MAX_GRAPHS:,} "
                f"graphs, not {len(self.known):,}. Use a sample."
            )
        self.graphs = graphs if len(self.known) == len(graphs) else graphs[self.known]
        self.folding = _folding(design, groups, self.targets, self.known)
        self.groups = self.folding.groups
        self.method, self.seed = registry.lookup(method), seed
        grid = grid_of(method, search, settings)
        self.penalties = [PENALTY.check(value) for value in grid.pop("C", predict.PENALTIES)]
        self.candidates = [
            dict(zip(grid, c, strict=True)) for c in itertools.product(*grid.values())
        ]
        self.settings = lens.given
        # For each candidate, its model's state and its matrix, for as long as the state is the
        # same in every fold. A method that learns nothing is thus computed once.
        self._kept: dict[int, tuple[Hashable, np.ndarray] | None] = {}

    def outer_splits(self, folds: Any) -> list[Split]:
        if isinstance(folds, str) and folds in self.whole.columns:
            return [self._given_split(folds)]
        if not isinstance(folds, list | tuple):
            count = FOLDS.check(folds)
            splits = predict.deal(self.targets, self.task, self.groups, count, self.seed)
            if not splits:
                raise InputError(TOO_FEW_GROUPS)
            return [(self._apart(train, test), test) for train, test in splits]
        tests = [np.asarray(test) for test in folds]
        if not tests or any(test.ndim != 1 or test.dtype.kind not in "iu" for test in tests):
            raise InputError("folds must be a number, or a list of lists of positions to test.")
        listed = np.concatenate(tests)
        if len(np.intersect1d(listed, np.arange(self.total))) != len(listed):
            raise InputError(f"The folds must hold distinct positions from 0 to {self.total - 1}.")
        masks = [np.isin(self.known, test) for test in tests]
        if any(mask.all() or not mask.any() for mask in masks):
            raise InputError("Each fold needs graphs with targets both inside and outside it.")
        return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]

    def _apart(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Less the graphs that overlap those to test, as long as enough are left."""
        if self.folding.overlap is None:
            return train
        clear = train[~self.folding.overlap.touching(self.known[test])[self.known[train]]]
        return clear if len(clear) >= max(3, len(train) / 3) else train

    def _given_split(self, column: str) -> Split:
        """Train on "train" alone. Test on "test", or failing that on "valid"."""
        parts = list(parts_in(self.whole.columns[column]).values())
        if not parts:
            raise InputError(f"folds: the column {column!r} must hold 'train' and 'test'.")
        train, test = (np.flatnonzero(np.isin(self.known, part)) for part in (parts[0], parts[-1]))
        if len(train) < 2 or not len(test):
            raise InputError(f"Both parts of the column {column!r} need graphs with targets.")
        return train, test

    def learn(self, train: np.ndarray, test: np.ndarray, work: Work) -> tuple[Learnt, np.ndarray]:
        """The best model for the graphs at `train`, and its inputs for those at `test`."""
        graphs = self.graphs if len(train) == len(self.graphs) else self.graphs[train]
        targets = self.targets[train]
        groups = None if self.groups is None else self.groups[train]
        splits = predict.deal(targets, self.task, groups, predict.INNER_FOLDS, self.seed)
        if self.method.sees is COUNTS:
            fitted = fit(self.method.name, graphs, work, **self.settings)
            points = fitted.model.embed(fitted.seen(self.graphs), work)
            model = from_coordinates.train(points[train], targets, self.task, splits)
            return Learnt(fitted, model, model.settings), points[test]
        best: tuple[float, Tuning, Fitted, dict[str, Any], np.ndarray] | None = None
        for i, candidate in enumerate(self.candidates):
            fitted = fit(self.method.name, graphs, work, **self.settings | candidate)
            matrix = self._matrix(i, fitted, work)
            inside = block(matrix, train, train)
            loss, tuning = predict.tune(
                inside,
                self.method.kind == "distance",
                targets,
                self.task,
                splits,
                self.penalties,
                work,
            )
            if best is None or loss < best[0]:
                best = loss, tuning, fitted, candidate, matrix
        assert best is not None
        _, tuning, fitted, candidate, matrix = best
        machine = predict.train(block(matrix, train, train), targets, self.task, tuning)
        return Learnt(fitted, machine, candidate | tuning.settings), block(matrix, test, train)

    def _matrix(self, candidate: int, fitted: Fitted, work: Work) -> np.ndarray:
        state, kept = key_of((fitted.model, fitted.appended)), self._kept.get(candidate)
        if kept is not None and kept[0] == state:
            return kept[1]
        matrix = compare(fitted, self.graphs, None, work)
        self._kept[candidate] = None if candidate in self._kept else (state, matrix)
        return matrix


def _folding(design: Design, groups: Any, targets: np.ndarray, rows: np.ndarray) -> Folding:
    if groups is None:
        return design.folding(targets, rows, Work(n_jobs=design.n_jobs))
    if groups is False:
        return Folding()
    codes = _codes(per_graph(design.graphs, "groups", groups)[rows])
    which = f"with the same “{groups}”" if isinstance(groups, str) else "of one group"
    return Folding(codes, None, f"Graphs {which} share a fold.")


def in_words(targets: Any, groups: Any, task: str | None, folds: int, noun: str) -> str:
    """What cross-validation will do with these values. Few groups or items give fewer folds."""
    known, targets, task = predict.known_targets(targets, task)
    codes = None if groups is None else _codes(np.asarray(groups)[known])
    count = len(predict.deal(targets, task, codes, folds, 0))
    if not count:
        raise InputError(TOO_FEW_GROUPS)
    goal = "an amount" if task == "regression" else f"one of {len(set(targets)):,} classes"
    fewer = f"; there are too few {noun if groups is None else 'group'}s for {folds} folds"
    return (
        f"Predicts {goal} for each of {len(known):,} {noun}s, by a model that has not seen it "
        f"({count}-fold cross-validation{fewer if count < folds else ''})."
    )


def _codes(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups.astype(str), return_inverse=True)[1]


def grid_of(method: str, search: Search, settings: dict[str, Any]) -> dict[str, list[Any]]:
    if search is True:
        search = {k: v for k, v in registry.lookup(method).search.items() if k not in settings}
    if not isinstance(search or {}, Mapping):
        raise InputError(f"search must be True or a dict of lists of values, not {search!r}.")
    grid = {"C": [settings["C"]]} if "C" in settings else {}
    for name, values in (search or {}).items():
        if name in settings:
            raise InputError(f"{name} is both set and searched.")
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        grid[name] = list(values) if listed else []
        if not grid[name]:
            raise InputError(f"search[{name!r}] must be a list of values, not {values!r}.")
    return grid
