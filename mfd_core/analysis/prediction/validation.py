"""Cross-validating a problem."""

import time
from typing import Any, NamedTuple

import numpy as np

from mfd_core.analysis.prediction.folds import Outer
from mfd_core.analysis.prediction.problem import MAX_GRAPHS, Problem, grid_of
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.errors import Cancelled, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import predict
from mfd_core.learn.landmarks import USUAL
from mfd_core.method import registry
from mfd_core.method.fitted import Fitted
from mfd_core.method.model import COUNTS
from mfd_core.runtime.work import Progress, Work

#: What one fold's machines cost for each pair of graphs. A distance tries several kernels.
SECONDS_A_PAIR = {"kernel": 2e-7, "distance": 8e-7}
#: The same for each graph, where they learn from coordinates.
SECONDS_A_GRAPH = 1e-4


def forecast(graphs: GraphSet, method: str, folds: int, search: bool, **settings: Any) -> float:
    """Roughly the seconds that `cross_validate` takes."""
    if registry.lookup(method).sees is COUNTS:
        return 0.0
    if len(graphs) > MAX_GRAPHS:
        machines = folds * len(graphs) * SECONDS_A_GRAPH
        return registry.seconds_for(method, graphs, len(graphs) * USUAL, **settings) + machines
    candidates = np.prod([len(values) for values in grid_of(method, search, settings).values()])
    pairs = len(graphs) ** 2 / 2
    machines = folds * pairs * SECONDS_A_PAIR[registry.lookup(method).kind]
    return float(candidates * (registry.seconds_for(method, graphs, pairs, **settings) + machines))


def cross_validate(problem: Problem, outer: Outer, work: Work) -> CrossValidation:
    """Progress, and a cancellation, carry the result of the finished folds."""
    started, count, result = time.perf_counter(), len(outer.splits), None
    finished: list[_Fold] = []

    def within_fold(step: Progress) -> Any:
        stage = f"Fold {len(finished) + 1} of {count}: {step.stage}"
        return work.progress and work.progress(Progress(stage, len(finished), count, result))

    for train, test in outer.splits:
        try:
            fold, fitted = _tested(problem, train, test, Work(within_fold, work.n_jobs))
        except Cancelled:
            raise Cancelled(result) from None
        finished.append(fold)
        result = _summary(problem, outer, finished, time.perf_counter() - started)
        work.report(f"Fold {len(finished)} of {count}", len(finished), count, result)
    assert result is not None
    if problem.by_pairs:  # Coordinates have brought their own caveats.
        warn(fitted.caveats(problem.graphs, None, work))
    return result


class _Fold(NamedTuple):
    test: np.ndarray
    predictions: np.ndarray
    leads: np.ndarray
    chosen: dict[str, Any]


def _tested(
    problem: Problem, train: np.ndarray, test: np.ndarray, work: Work
) -> tuple[_Fold, Fitted]:
    training = problem.learn(train, test, work)
    machine, inputs = training.learnt.machine, training.inputs
    fold = _Fold(test, machine.predict(inputs), machine.leads(inputs), training.learnt.chosen)
    return fold, training.learnt.fitted


def _summary(
    problem: Problem, outer: Outer, finished: list[_Fold], seconds: float
) -> CrossValidation:
    tests, answers, leads, chosen = zip(*finished, strict=True)
    scores = [predict.score(problem.targets[x.test], x.predictions, problem.task) for x in finished]
    order = np.argsort(np.concatenate(tests))
    tested = np.concatenate(tests)[order]
    # Where each fold is one group, the spread of the folds tells how far the groups differ.
    is_one_each = outer.groups is not None and len(set(outer.groups)) == len(outer.splits) > 2
    return CrossValidation(
        method=problem.method.name,
        task=problem.task,
        scores=np.array(scores),
        chosen=chosen,
        tested=problem.known[tested],
        fold=np.repeat(np.arange(len(tests)), list(map(len, tests)))[order],
        targets=problem.targets[tested],
        predictions=np.concatenate(answers)[order],
        seconds=seconds,
        worth=len(tested) if is_one_each else problem.folding.worth(tested),
        together=outer.words,
        leads=np.concatenate(leads)[order],
        groups=None if outer.groups is None else outer.groups[tested],
        from_coordinates=not problem.by_pairs,
    )
