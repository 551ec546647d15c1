"""The scores of cross-validation."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.learn.predict import Task, score
from mfd_core.runtime.display import Result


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
    #: By how much each predicted class led, and the group or period that each graph's fold went by.
    leads: np.ndarray | None = None
    groups: np.ndarray | None = None
    #: Whether it learnt from coordinates, and not from a matrix of pairs.
    from_coordinates: bool = False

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

    @functools.cached_property
    def auc(self) -> float | None:
        """For two classes: the area under the ROC curve, as a mean of the folds that hold both."""
        areas = [self._area(self.fold == fold) for fold in range(len(self.scores))]
        return None if np.isnan(areas).all() else float(np.nanmean(areas))

    def _area(self, rows: np.ndarray) -> float:
        from scipy.stats import rankdata

        if self.leads is None or self._second is None:
            return np.nan
        second = self.targets[rows] == self._second
        if not (ones := int(second.sum())) or second.all():
            return np.nan
        ranks = rankdata(np.where(self.predictions[rows] == self._second, 1, -1) * self.leads[rows])
        return float((ranks[second].mean() - (ones + 1) / 2) / (len(second) - ones))

    @functools.cached_property
    def _second(self) -> Any:
        """The second of just two classes."""
        classes = pd.unique(np.concatenate([self.targets, self.predictions]))
        return classes[1] if self.task == "classification" and len(classes) == 2 else None

    def by_group(self) -> pd.DataFrame:
        """The score in each group or period that the folds went by, or else in each fold.

        Periods stand in order, and groups by size.
        """
        names = self.fold + 1 if self.groups is None else self.groups.astype(str)
        rows = []
        for name, own in pd.Series(names).groupby(names).indices.items():
            row = {"group": name, "graphs": len(own), "fold": int(self.fold[own[0]]) + 1}
            row[self.metric] = score(self.targets[own], self.predictions[own], self.task)
            rows.append(row | ({} if self.auc is None else {"ROC-AUC": self._area(own)}))
        table = pd.DataFrame(rows)
        if len(table) == len(self.scores):
            return table.sort_values("fold", ignore_index=True)
        return table.sort_values("graphs", ascending=False, kind="stable", ignore_index=True)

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
            "ROC-AUC": None if self.auc is None else f"{self.auc:.3f}",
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
