"""Predicting a class or an amount for each graph, with any method of the registry."""

import dataclasses
import itertools
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core import registry
from mfd_core.api import checked
from mfd_core.errors import Cancelled, InputError
from mfd_core.graphs.graphset import GraphSet, digest_of
from mfd_core.kernels import text_baselines
from mfd_core.learn import predict
from mfd_core.learn.predict import Machine, Recipe, Split, Task, block
from mfd_core.method import RANDOM_STATE, Method, Parameter
from mfd_core.registry import Fitted
from mfd_core.runtime.work import Callback, Progress, Work

TEXT_BASELINES = {method.name: method for method in text_baselines.METHODS}
#: The grids that `search=True` stands for. Other methods then search C and γ only.
SEARCHES: dict[str, dict[str, tuple[Any, ...]]] = {
    "e-oa": {"branching": (3, 4), "depth": (5, 8)},
    "e-oa-sp": {"branching": (3, 4), "depth": (5, 8)},
    "pyramid-match": {"depth": (4, 6)},
    "wl": {"rounds": (1, 3, 5)},
    "wl-oa": {"rounds": (1, 3, 5)},
    "probe-mmfd": {"ignore_size": (False, True), "diffusion": (0, 2)},
}
#: Every pair of graphs is held at once, in several matrices of 1 GiB each at this number.
MAX_GRAPHS = 12_000
#: What one fold's machines cost for each pair of graphs. A distance tries several kernels.
SECONDS_A_PAIR = {"kernel": 2e-7, "distance": 8e-7}

FOLDS = Parameter("folds", "Folds", "Into how many parts the graphs are cut.", 10, "int", low=2)
PENALTY = Parameter("C", "C", "The cost of a training error.", 1.0, "float", low=1e-6, high=1e6)

Search = Mapping[str, Iterable[Any]] | bool | None


@dataclass(frozen=True)
class CrossValidation:
    """Nested cross-validation of one method.

    `scores` holds one value a fold: accuracy as a fraction, or RMSE. `chosen` holds what the inner
    folds chose for each. Graph `tested[k]` has target `targets[k]`, and was given `predictions[k]`
    by the model that was trained without fold `fold[k]`.
    """

    method: str
    task: Task
    scores: np.ndarray
    chosen: tuple[dict[str, Any], ...]
    tested: np.ndarray
    fold: np.ndarray
    targets: np.ndarray
    predictions: np.ndarray
    seconds: float

    @property
    def metric(self) -> str:
        return "accuracy" if self.task == "classification" else "RMSE"

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def spread(self) -> float:
        """The standard deviation over the folds."""
        return float(self.scores.std())

    @property
    def mistakes(self) -> np.ndarray:
        """Positions of the misclassified graphs; in regression, of all, largest error first."""
        if self.task == "classification":
            return self.tested[self.targets != self.predictions]
        return self.tested[np.argsort(-np.abs(self.targets - self.predictions), kind="stable")]

    def confusion(self) -> tuple[np.ndarray, np.ndarray]:
        """The classes, and the counts with true classes in rows and predicted ones in columns."""
        if self.task != "classification":
            raise InputError("Only classification has a confusion matrix.")
        both = np.concatenate([self.targets, self.predictions])
        classes, codes = np.unique(both, return_inverse=True)
        counts = np.zeros((len(classes), len(classes)), int)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return classes, counts


def _fit(method: Method, graphs: GraphSet, work: Work, given: dict[str, Any]) -> Fitted:
    if method.name not in TEXT_BASELINES:
        return registry.fit(method.name, graphs, work, **given)
    settings = registry.check_settings(method, given)
    key = method.name, tuple(settings.items()), graphs.digest
    return Fitted(method, settings, method.fit(graphs, work, **settings), None, graphs, key)


def _compare(fitted: Fitted, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
    """A kernel's values or a distance's. One matrix a fold would flood the registry's cache."""
    return fitted.model.compare(fitted.seen(left), right and fitted.seen(right), work)


def _fingerprint(value: Any) -> str | None:
    """A hash of a model's state, or None if it holds something that cannot be hashed."""
    if isinstance(value, np.ndarray | np.generic | str | int | float | None):
        return digest_of(value)
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if not isinstance(value, list | tuple):
        return None
    parts = [_fingerprint(part) for part in value]
    return None if None in parts else digest_of(*parts)


@dataclass(frozen=True)
class Predictor:
    """A trained model. `chosen` holds what the inner folds chose."""

    method: str
    task: Task
    chosen: dict[str, Any]
    _fitted: Fitted = dataclasses.field(repr=False)
    _machine: Machine = dataclasses.field(repr=False)

    def predict(
        self, graphs: Any, *, progress: Callback | None = None, n_jobs: int | None = None
    ) -> np.ndarray:
        """One class or amount for each of `graphs`."""
        graphs, work = checked(graphs), Work(progress, n_jobs)
        registry.check_matrix_size(len(graphs), len(self._fitted.graphs))
        return self._machine.predict(_compare(self._fitted, graphs, self._fitted.graphs, work))


class _Problem:
    """The checked arguments of one call. It holds only the graphs that have a target."""

    def __init__(
        self,
        graphs: Any,
        targets: Any,
        method: str,
        groups: Any,
        task: str | None,
        search: Search,
        random_state: int | None,
        settings: dict[str, Any],
    ) -> None:
        graphs = checked(graphs)
        if targets is None and graphs.labels is None:
            raise InputError("These graphs have no labels. Give targets, one for each graph.")
        values = graphs.labels if targets is None else _per_graph(graphs, "targets", targets)
        self.total = len(graphs)
        self.known, self.targets, self.task = predict.known_targets(values, task)
        if len(self.known) > MAX_GRAPHS:
            raise InputError(
                f"Prediction holds every pair of graphs, so it takes at most {MAX_GRAPHS:,} "
                f"graphs, not {len(self.known):,}. Use a sample."
            )
        self.graphs = graphs if len(self.known) == len(graphs) else graphs[self.known]
        self.groups = None
        if groups is not None:
            names = _per_graph(graphs, "groups", groups)[self.known].astype(str)
            self.groups = np.unique(names, return_inverse=True)[1]
        baseline = TEXT_BASELINES.get(method) if isinstance(method, str) else None
        self.method = baseline or registry.lookup(method)
        self.seed = RANDOM_STATE.check(random_state) or 0
        grid = _grid(self.method.name, search, settings)
        self.penalties = [PENALTY.check(value) for value in grid.pop("C", predict.PENALTIES)]
        self.candidates = [
            dict(zip(grid, c, strict=True)) for c in itertools.product(*grid.values())
        ]
        seeded = any(parameter.name == "random_state" for parameter in self.method.parameters)
        self.settings = ({"random_state": self.seed} if seeded else {}) | settings
        self.settings.pop("C", None)
        # For each candidate, its model's state and its matrix, for as long as the state is the
        # same in every fold. A method that learns nothing is thus computed once.
        self._kept: dict[int, tuple[str | None, np.ndarray] | None] = {}

    def outer_splits(self, folds: Any) -> list[Split]:
        if not isinstance(folds, list | tuple):
            count = FOLDS.check(folds)
            splits = predict.deal(self.targets, self.task, self.groups, count, self.seed)
            if not splits:
                raise InputError("Grouped folds need at least two groups.")
            return splits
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

    def learn(
        self, train: np.ndarray, work: Work
    ) -> tuple[Fitted, Machine, dict[str, Any], np.ndarray]:
        """The best model for the graphs at `train`, what it chose, and its matrix of all graphs."""
        graphs = self.graphs if len(train) == len(self.graphs) else self.graphs[train]
        targets = self.targets[train]
        groups = None if self.groups is None else self.groups[train]
        splits = predict.deal(targets, self.task, groups, predict.INNER_FOLDS, self.seed)
        best: tuple[float, Recipe, Fitted, dict[str, Any], np.ndarray] | None = None
        for i, candidate in enumerate(self.candidates):
            fitted = _fit(self.method, graphs, work, self.settings | candidate)
            matrix = self._matrix(i, fitted, work)
            inside = block(matrix, train, train)
            loss, recipe = predict.tune(
                inside,
                self.method.kind == "distance",
                targets,
                self.task,
                splits,
                self.penalties,
                work,
            )
            if best is None or loss < best[0]:
                best = loss, recipe, fitted, candidate, matrix
        assert best is not None
        _, recipe, fitted, candidate, matrix = best
        machine = predict.train(block(matrix, train, train), targets, self.task, recipe)
        return fitted, machine, candidate | recipe.settings, matrix

    def _matrix(self, candidate: int, fitted: Fitted, work: Work) -> np.ndarray:
        state, kept = _fingerprint((fitted.model, fitted.appended)), self._kept.get(candidate)
        if state is not None and kept is not None and kept[0] == state:
            return kept[1]
        matrix = _compare(fitted, self.graphs, None, work)
        self._kept[candidate] = None if candidate in self._kept else (state, matrix)
        return matrix


def _per_graph(graphs: GraphSet, name: str, values: Any) -> np.ndarray:
    if isinstance(values, str):
        if values not in graphs.columns:
            listed = ", ".join(map(repr, graphs.columns)) or "none"
            raise InputError(f"{name}: there is no column {values!r}. The columns are: {listed}.")
        return graphs.columns[values]
    array = np.asarray(values, object)
    if array.shape != (len(graphs),):
        raise InputError(f"{name} has shape {array.shape}, for {len(graphs):,} graphs.")
    return array


def _grid(method: str, search: Search, settings: dict[str, Any]) -> dict[str, list[Any]]:
    if search is True:
        search = {k: v for k, v in SEARCHES.get(method, {}).items() if k not in settings}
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


def forecast(graphs: GraphSet, method: str, folds: int, search: bool, **settings: Any) -> float:
    """Roughly the seconds that `cross_validate` takes with a method of the registry."""
    candidates = np.prod([len(values) for values in _grid(method, search, settings).values()])
    pairs = len(graphs) ** 2 / 2
    machines = folds * pairs * SECONDS_A_PAIR[registry.lookup(method).kind]
    return float(candidates * (registry.seconds_for(method, graphs, pairs, **settings) + machines))


def cross_validate(
    graphs: Any,
    targets: Any = None,
    method: str = "probe-mmfd",
    *,
    groups: Any = None,
    folds: int | Sequence[Sequence[int]] = 10,
    search: Search = None,
    task: str | None = None,
    random_state: int | None = 0,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> CrossValidation:
    """Nested cross-validation of an SVM, or for amounts an SVR, on `method`.

    `targets` and `groups` are one value a graph or the name of a column. Targets default to the
    labels, and graphs without one are left out. A group is never split between folds. `folds` is a
    number, or the positions to test in each fold. `task` overrides the guess from the targets.

    In each fold the method is fitted on the training graphs alone. Inner folds then choose C, the
    kernel of a distance, and the settings in `search`: a dict of lists, or True for a small grid
    that suits the method. Documents also take the methods "tf-idf", "centroid" and "random-oa".

    If `progress` cancels, the `Cancelled` exception carries the result of the finished folds.
    """
    started = time.perf_counter()
    work = Work(progress, n_jobs)
    problem = _Problem(graphs, targets, method, groups, task, search, random_state, settings)
    splits = problem.outer_splits(folds)
    finished: list[tuple[np.ndarray, np.ndarray, dict[str, Any]]] = []
    result = None

    def within_fold(step: Progress) -> Any:
        stage = f"Fold {len(finished) + 1} of {len(splits)}: {step.stage}"
        return progress and progress(Progress(stage, len(finished), len(splits), result))

    for train, test in splits:
        try:
            _, machine, chosen, matrix = problem.learn(train, Work(within_fold, n_jobs))
        except Cancelled:
            raise Cancelled(result) from None
        finished.append((test, machine.predict(block(matrix, test, train)), chosen))
        result = _summary(problem, finished, time.perf_counter() - started)
        work.report(f"Fold {len(finished)} of {len(splits)}", len(finished), len(splits), result)
    assert result is not None
    return result


def _summary(
    problem: _Problem, finished: list[tuple[np.ndarray, np.ndarray, dict[str, Any]]], seconds: float
) -> CrossValidation:
    tests, answers, chosen = zip(*finished, strict=True)
    scores = [predict.score(problem.targets[t], found, problem.task) for t, found, _ in finished]
    tested = np.concatenate(tests)
    order = np.argsort(tested)
    return CrossValidation(
        method=problem.method.name,
        task=problem.task,
        scores=np.array(scores),
        chosen=chosen,
        tested=problem.known[tested[order]],
        fold=np.repeat(np.arange(len(tests)), list(map(len, tests)))[order],
        targets=problem.targets[tested[order]],
        predictions=np.concatenate(answers)[order],
        seconds=seconds,
    )


def fit_predictor(
    graphs: Any,
    targets: Any = None,
    method: str = "probe-mmfd",
    *,
    groups: Any = None,
    search: Search = None,
    task: str | None = None,
    random_state: int | None = 0,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Predictor:
    """Train on all graphs that have a target, as `cross_validate` does within one fold."""
    problem = _Problem(graphs, targets, method, groups, task, search, random_state, settings)
    everything = np.arange(len(problem.graphs))
    fitted, machine, chosen, _ = problem.learn(everything, Work(progress, n_jobs))
    return Predictor(problem.method.name, problem.task, chosen, fitted, machine)
