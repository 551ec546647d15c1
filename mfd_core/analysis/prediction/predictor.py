"""A trained model, which says how sure it is of a new graph, and whether it knows its like."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.prediction.learnt import Learnt, Training
from mfd_core.analysis.prediction.problem import Problem
from mfd_core.errors import warn
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import calibration, predict
from mfd_core.learn.predict import Task, score
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Callback, Work

#: A familiar graph is as near to a training graph as this share of those are to one another.
#: So many of them are measured.
FAMILIAR, MEASURED = 0.95, 2000
#: So many pairs are compared at a time.
PAIRS = 4_000_000
_ANSWERS = ["prediction", "low", "high", "probability", "nearest value"]


@dataclass(frozen=True, repr=False)
class Predictor(Result):
    """A trained model. `chosen` holds what the inner folds chose."""

    method: str
    task: Task
    chosen: dict[str, Any]
    #: The greatest distance to the nearest training graph at which a graph is familiar.
    familiar_within: float
    _learnt: Learnt
    #: For amounts, half the width of a range.
    _sureness: float | calibration.Odds
    #: The training graphs: their `position` in the study, `name` and `value`.
    _trained: pd.DataFrame
    #: Takes new graphs through the steps that the training graphs took.
    _prepare: Callable[[GraphSet], GraphSet]

    @functools.cached_property
    def fingerprint(self) -> object:
        """A trained machine cannot be compared by content, so a predictor equals only itself."""
        return object()

    def predict(
        self, graphs: Any, *, progress: Callback | None = None, n_jobs: int | None = None
    ) -> np.ndarray:
        """One class or amount for each of `graphs`."""

        def answer(some: GraphSet, inputs: np.ndarray, work: Work) -> np.ndarray:
            return self._learnt.machine.predict(inputs)

        return np.concatenate(self._in_parts(answer, graphs, Work(progress, n_jobs)))

    def table(
        self, graphs: Any, *, progress: Callback | None = None, n_jobs: int | None = None
    ) -> pd.DataFrame:
        """What is predicted for each of `graphs`, and how far to trust it.

        Returns: one row a graph, with its `name` and `prediction`. An amount has a range from `low`
            to `high` that holds nine true values in ten, and a class the `probability` that it is
            the true one. Both hold only for graphs that are `familiar`, as judged by the `distance`
            to the `nearest` training graph, whose value and position follow.
        """
        parts = self._in_parts(self._answers, graphs, Work(progress, n_jobs))
        return pd.concat(parts, ignore_index=True)

    def shortlist(self, table: pd.DataFrame) -> pd.DataFrame:
        """A `table` with no answer for graphs that are not familiar. Those come last. The highest
        amounts come first, and in each class the surest."""
        table = table.drop(columns="nearest position")
        answers = table.columns.intersection(_ANSWERS)
        classes = table[answers].select_dtypes(exclude=float).columns
        table[classes] = table[classes].convert_dtypes()  # Whole numbers stay whole beside blanks.
        table.loc[~table["familiar"], answers] = None
        by = table.columns.intersection(["prediction", "probability"]).tolist()
        return table.sort_values(by, ascending=False, kind="stable")

    def score(self, true: Any, predicted: np.ndarray | pd.DataFrame) -> float | None:
        """The accuracy or RMSE of predictions, or of a `table`, where `true` values are known."""
        predicted = predicted["prediction"] if isinstance(predicted, pd.DataFrame) else predicted
        given = pd.Series(true, dtype=object).replace("", None)
        given = pd.to_numeric(given, errors="coerce") if self.task == "regression" else given
        known = given.notna().to_numpy()
        sides = given.to_numpy(object)[known], np.asarray(predicted, object)[known]
        return score(*sides, self.task) if known.any() else None

    def _in_parts(self, answer: Callable[..., Any], graphs: Any, work: Work) -> list[Any]:
        graphs, fitted = self._prepare(checked(graphs)), self._learnt.fitted
        step, parts = max(1, PAIRS // len(self._trained)), []
        for first in range(0, len(graphs), step):
            work.report("Predicting", first, len(graphs))
            some = graphs if step >= len(graphs) else graphs[first : first + step]
            parts.append(answer(some, self._learnt.inputs(some, work), work))
        # Some caveats need all the pairs, so one part stands for the rest. Labels are cheap.
        start = graphs[:step]
        caveats, partial = fitted.caveats(start, fitted.graphs, work), fitted.unseen_labels(start)
        warn([each for each in caveats if each not in partial])
        warn(fitted.unseen_labels(graphs))
        return parts

    def _answers(self, graphs: GraphSet, inputs: np.ndarray, work: Work) -> pd.DataFrame:
        machine, sureness = self._learnt.machine, self._sureness
        predictions = machine.predict(inputs)
        table = pd.DataFrame({"name": graphs.names, "prediction": predictions})
        if isinstance(sureness, float):
            table["low"], table["high"] = predictions - sureness, predictions + sureness
        else:
            table["probability"] = sureness(predictions, machine.leads(inputs))
        distances = self._learnt.reach(graphs, inputs, work)
        nearest = self._trained.iloc[distances.argmin(axis=1)].reset_index(drop=True)
        table["nearest"], table["distance"] = nearest["name"], distances.min(axis=1)
        table["familiar"] = table["distance"] <= self.familiar_within * (1 + 1e-6) + 1e-9
        table["nearest value"], table["nearest position"] = nearest["value"], nearest["position"]
        return table

    def _facts(self) -> dict[str, Any]:
        facts = {"method": self.method, "task": self.task, "trained on": len(self._trained)}
        return facts | self.chosen


def fit_predictor(
    problem: Problem, prepare: Callable[[GraphSet], GraphSet], work: Work
) -> Predictor:
    training = problem.learn(np.arange(len(problem.graphs)), np.arange(0), work)
    learnt = training.learnt
    warn(learnt.fitted.caveats(problem.graphs, None, work))
    trained = {"position": problem.known, "name": problem.graphs.names, "value": problem.targets}
    return Predictor(
        problem.method.name,
        problem.task,
        learnt.chosen,
        _familiar_within(problem, training, work),
        learnt,
        _sureness(problem, training, work),
        pd.DataFrame(trained),
        prepare,
    )


def _sureness(problem: Problem, training: Training, work: Work) -> float | calibration.Odds:
    """From every training graph's prediction by a machine that has not seen it."""
    targets, task = problem.targets, problem.task
    splits = problem.inner(np.arange(len(targets)))
    splits = splits or predict.deal(targets, task, None, predict.INNER_FOLDS, problem.lens.seed)
    answers = work.here("Measuring the errors", lambda split: training.again(*split), splits)
    predictions, leads = map(np.concatenate, zip(*answers, strict=True))
    truth = targets[np.concatenate([test for _, test in splits])]
    if task == "regression":
        return calibration.half_width(truth - predictions)
    return calibration.Odds.fit(truth, predictions, leads)


def _familiar_within(problem: Problem, training: Training, work: Work) -> float:
    """A graph's own copies and repeats are not its neighbours, as a new graph has none here."""
    count, groups = len(problem.targets), problem.folding.groups
    groups = groups if groups is not None and groups.any() else np.arange(count)

    def nearest(some: np.ndarray) -> np.ndarray:
        return np.where(groups[some, None] == groups, np.inf, training.between(some)).min(axis=1)

    some = sample(count, MEASURED)
    parts = np.array_split(some, min(len(some), 1 + len(some) * count // PAIRS))
    gaps = np.concatenate(work.here("Measuring the gaps", nearest, parts))
    return float(np.quantile(gaps, FAMILIAR, method="higher"))
