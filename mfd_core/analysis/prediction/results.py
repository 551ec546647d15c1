"""What prediction gives: the scores of cross-validation, and a trained model."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.prediction.learnt import Learnt
from mfd_core.errors import InputError, warn
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.predict import Task, score
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Callback, Work


@dataclass(frozen=True, repr=False)
class CrossValidation(Result):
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
    #: How many independent graphs those that were tested are worth.
    worth: float
    #: Which graphs were kept in one fold, in words. It is empty for ordinary folds.
    together: str = ""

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

    @property
    def blind(self) -> float:
        """The score of always answering the commonest class, or the mean."""
        if self.task == "regression":
            return float(self.targets.std())
        return float(np.unique(self.targets, return_counts=True)[1].max() / len(self.targets))

    @property
    def beats_guessing(self) -> bool:
        """By more than twice the standard error: over the folds, and for so many graphs. The
        folds share their training graphs, which adds about half to the latter's variance."""
        if self.task == "classification":
            gain, variance = self.mean - self.blind, self.blind * (1 - self.blind) / self.worth
        else:
            gain, variance = self.blind - self.mean, (self.blind / self.worth) ** 2
        return bool(gain > 2 * np.sqrt(max(self.spread**2 / len(self.scores), 1.5 * variance)))

    def _facts(self) -> dict[str, Any]:
        classes = self.task == "classification"
        form = ".1%" if classes else ".4g"
        spread = f" ± {self.spread:{form}}" if len(self.scores) > 1 else ""
        return {
            "method": self.method,
            self.metric: f"{self.mean:{form}}{spread}",
            "always the commonest class" if classes else "always the mean": f"{self.blind:{form}}",
            "folds": len(self.scores),
            "kept together": self.together or None,
            "tested": len(self.tested),
            "misclassified": len(self.mistakes) if classes else None,
        }

    def confusion(self) -> tuple[np.ndarray, np.ndarray]:
        """The classes, and the counts with true classes in rows and predicted ones in columns."""
        if self.task != "classification":
            raise InputError("Only classification has a confusion matrix.")
        both = np.concatenate([self.targets, self.predictions])
        classes, codes = np.unique(both, return_inverse=True)
        counts = np.zeros((len(classes), len(classes)), int)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return classes, counts


@dataclass(frozen=True, repr=False)
class Predictor(Result):
    """A trained model. `chosen` holds what the inner folds chose."""

    method: str
    task: Task
    chosen: dict[str, Any]
    _learnt: Learnt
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
        graphs, work = self._prepare(checked(graphs)), Work(progress, n_jobs)
        fitted = self._learnt.fitted
        predictions = self._learnt.machine.predict(self._learnt.inputs(graphs, work))
        warn(fitted.caveats(graphs, fitted.graphs, work))
        return predictions

    def score(self, true: Any, predicted: np.ndarray) -> float | None:
        """The accuracy or RMSE of predictions whose `true` value is known, if any is."""
        given = pd.Series(true, dtype=object).replace("", None)
        given = pd.to_numeric(given, errors="coerce") if self.task == "regression" else given
        known = given.notna().to_numpy()
        sides = given.to_numpy(object)[known], np.asarray(predicted, object)[known]
        return score(*sides, self.task) if known.any() else None

    def _facts(self) -> dict[str, Any]:
        count = len(self._learnt.fitted.graphs)
        return {"method": self.method, "task": self.task, "trained on": count} | self.chosen
