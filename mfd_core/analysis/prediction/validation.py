"""Cross-validating a problem, and training on all of it."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from mfd_core.analysis.prediction.problem import Problem, grid_of
from mfd_core.analysis.prediction.results import CrossValidation, Predictor
from mfd_core.errors import Cancelled, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import predict
from mfd_core.method import registry
from mfd_core.method.model import COUNTS
from mfd_core.runtime.work import Progress, Work

#: What one fold's machines cost for each pair of graphs. A distance tries several kernels.
SECONDS_A_PAIR = {"kernel": 2e-7, "distance": 8e-7}


def forecast(graphs: GraphSet, method: str, folds: int, search: bool, **settings: Any) -> float:
    """Roughly the seconds that `cross_validate` takes."""
    if registry.lookup(method).sees is COUNTS:
        return 0.0
    candidates = np.prod([len(values) for values in grid_of(method, search, settings).values()])
    pairs = len(graphs) ** 2 / 2
    machines = folds * pairs * SECONDS_A_PAIR[registry.lookup(method).kind]
    return float(candidates * (registry.seconds_for(method, graphs, pairs, **settings) + machines))


def cross_validate(problem: Problem, folds: Any, work: Work) -> CrossValidation:
    """Progress, and a cancellation, carry the result of the finished folds."""
    started = time.perf_counter()
    splits = problem.outer_splits(folds)
    finished: list[tuple[np.ndarray, np.ndarray, dict[str, Any]]] = []
    dealt = not isinstance(folds, str | list | tuple)
    result, together = None, problem.folding.words if dealt else ""

    def within_fold(step: Progress) -> Any:
        stage = f"Fold {len(finished) + 1} of {len(splits)}: {step.stage}"
        return work.progress and work.progress(Progress(stage, len(finished), len(splits), result))

    for train, test in splits:
        try:
            learnt, inputs = problem.learn(train, test, Work(within_fold, work.n_jobs))
        except Cancelled:
            raise Cancelled(result) from None
        finished.append((test, learnt.machine.predict(inputs), learnt.chosen))
        result = _summary(problem, finished, time.perf_counter() - started, together)
        work.report(f"Fold {len(finished)} of {len(splits)}", len(finished), len(splits), result)
    assert result is not None
    warn(learnt.fitted.caveats(problem.graphs, None, work))
    return result


def _summary(
    problem: Problem,
    finished: list[tuple[np.ndarray, np.ndarray, dict[str, Any]]],
    seconds: float,
    together: str,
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
        worth=problem.folding.worth(tested),
        together=together,
    )


def fit_predictor(
    problem: Problem, prepare: Callable[[GraphSet], GraphSet], work: Work
) -> Predictor:
    learnt, _ = problem.learn(np.arange(len(problem.graphs)), np.arange(0), work)
    warn(learnt.fitted.caveats(problem.graphs, None, work))
    return Predictor(problem.method.name, problem.task, learnt.chosen, learnt, prepare)
