"""What is to be predicted, checked once, and the best model for any part of it."""

import itertools
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.prediction import folds as folding
from mfd_core.analysis.prediction.folds import Outer
from mfd_core.analysis.prediction.learnt import Learnt, Training, compare
from mfd_core.analysis.together.design import Design
from mfd_core.errors import InputError
from mfd_core.graphs.columns import per_graph
from mfd_core.learn import from_coordinates, predict
from mfd_core.learn.euclidean import from_products
from mfd_core.learn.predict import Split, Tuning, block
from mfd_core.method import registry
from mfd_core.method.fitted import Fitted, fit
from mfd_core.method.model import COUNTS
from mfd_core.parameters import Parameter
from mfd_core.runtime.digest import key_of
from mfd_core.runtime.work import Work

#: Up to this many graphs, every pair is held at once, in several matrices of 1 GiB each at most.
#: Beyond, prediction is from coordinates.
MAX_GRAPHS = 12_000
PENALTY = Parameter("C", "C", "The cost of a training error.", 1.0, "float", low=1e-6, high=1e6)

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
        graphs, method = lens.graphs, lens.method
        settings = {name: lens.given[name] for name in lens.asked if name in lens.given}
        settings |= {} if C is None else {"C": C}
        if targets is None and graphs.labels is None:
            raise InputError("These graphs have no labels. Give targets, one for each graph.")
        values = graphs.labels if targets is None else per_graph(graphs, "targets", targets)
        self.lens, self.whole, self._by = lens, graphs, groups
        self.known, self.targets, self.task = predict.known_targets(values, task)
        self.graphs = graphs if len(self.known) == len(graphs) else graphs[self.known]
        self.folding = folding.folding_of(design, groups, self.targets, self.known)
        self.method = registry.lookup(method)
        self.by_pairs = len(self.known) <= MAX_GRAPHS and self.method.sees is not COUNTS
        grid = grid_of(method, search, settings)
        self.penalties = [PENALTY.check(value) for value in grid.pop("C", ())]
        if grid and len(self.known) > MAX_GRAPHS:
            raise InputError(f"A method's settings are searched on up to {MAX_GRAPHS:,} graphs.")
        self.candidates = [
            dict(zip(grid, c, strict=True)) for c in itertools.product(*grid.values())
        ]
        # For each candidate, its model's state and its matrix, for as long as the state is the
        # same in every fold. A method that learns nothing is thus computed once.
        self._kept: dict[int, tuple[Hashable, np.ndarray] | None] = {}

    def outer(self, folds: Any, time: str | None) -> Outer:
        if isinstance(folds, str):
            return folding.given(self.whole, self.known, folds)
        if isinstance(folds, list | tuple):
            return folding.listed(len(self.whole), self.known, folds)
        if time is not None:
            made = folding.forward(self.whole, self.known, time, folds)
        else:
            splits = folding.dealt(self.targets, self.task, self.folding, folds, self.lens.seed)
            is_asked = self._by is not None and self._by is not False
            groups = folding.groups_in(self.whole, self._by)[self.known] if is_asked else None
            made = Outer(splits, self.folding.words, groups)
        apart = [(self._apart(train, test), test) for train, test in made.splits]
        return Outer(apart, made.words, made.groups)

    def _apart(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Less the graphs that overlap those to test, as long as enough are left."""
        if self.folding.overlap is None:
            return train
        clear = train[~self.folding.overlap.touching(self.known[test])[self.known[train]]]
        return clear if len(clear) >= max(3, len(train) / 3) else train

    def inner(self, train: np.ndarray) -> list[Split]:
        """Folds of the graphs at `train`, as positions among those."""
        groups = None if self.folding.groups is None else self.folding.groups[train]
        targets, seed = self.targets[train], self.lens.seed
        return predict.deal(targets, self.task, groups, predict.INNER_FOLDS, seed)

    def learn(self, train: np.ndarray, test: np.ndarray, work: Work) -> Training:
        """The best model for the graphs at `train`."""
        return (self._by_pairs if self.by_pairs else self._by_coordinates)(train, test, work)

    def _by_coordinates(self, train: np.ndarray, test: np.ndarray, work: Work) -> Training:
        """These are the whole collection's, which no target has a part in."""
        space, rows, task = self.lens.space(work.progress), self.known[train], self.task
        every, targets = space.coordinates(), self.targets[train]
        points = every[rows].astype(np.float32, copy=False)
        chosen = from_coordinates.tune(
            points, targets, task, self.inner(train), self.penalties, work
        )

        def again(inside: np.ndarray, outside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            model = from_coordinates.train(points[inside], targets[inside], task, chosen)
            return model.predict(points[outside]), model.leads(points[outside])

        model = from_coordinates.train(points, targets, task, chosen)
        learnt = Learnt(space.fitted, model, chosen, space, rows)
        inputs = every[self.known[test]]
        return Training(learnt, inputs, again, lambda some: space.between(rows[some], rows))

    def _by_pairs(self, train: np.ndarray, test: np.ndarray, work: Work) -> Training:
        graphs = self.graphs if len(train) == len(self.graphs) else self.graphs[train]
        targets, splits, task = self.targets[train], self.inner(train), self.task
        is_distance, penalties = self.method.kind == "distance", self.penalties or predict.PENALTIES
        best: tuple[float, Tuning, Fitted, dict[str, Any], np.ndarray] | None = None
        for i, candidate in enumerate(self.candidates):
            fitted = fit(self.method.name, graphs, work, **self.lens.given | candidate)
            matrix = self._matrix(i, fitted, work)
            own = block(matrix, train, train)
            loss, tuning = predict.tune(own, is_distance, targets, task, splits, penalties, work)
            if best is None or loss < best[0]:
                best = loss, tuning, fitted, candidate, matrix
        assert best is not None
        _, tuning, fitted, candidate, matrix = best

        def trained(rows: np.ndarray) -> predict.Machine:
            return predict.train(block(matrix, rows, rows), self.targets[rows], task, tuning)

        def again(inside: np.ndarray, outside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            machine, values = trained(train[inside]), block(matrix, train[outside], train[inside])
            return machine.predict(values), machine.leads(values)

        def between(some: np.ndarray) -> np.ndarray:
            values, sizes = block(matrix, train[some], train), matrix.diagonal()[train]
            return values if is_distance else from_products(values, sizes[some], sizes)

        learnt = Learnt(fitted, trained(train), candidate | tuning.settings)
        return Training(learnt, block(matrix, test, train), again, between)

    def _matrix(self, candidate: int, fitted: Fitted, work: Work) -> np.ndarray:
        state, kept = key_of((fitted.model, fitted.appended)), self._kept.get(candidate)
        if kept is not None and kept[0] == state:
            return kept[1]
        matrix = compare(fitted, self.graphs, None, work)
        self._kept[candidate] = None if candidate in self._kept else (state, matrix)
        return matrix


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
