"""How sure a prediction is, learnt from predictions for graphs that were held out."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

#: The share of true values that a range holds.
COVERAGE = 0.9


def half_width(errors: np.ndarray) -> float:
    """The cross-conformal range (Vovk, 2015). Fewer than nine errors do not bound it."""
    rank = math.ceil(round(COVERAGE * (len(errors) + 1), 9))
    return float(np.sort(abs(errors))[rank - 1]) if rank <= len(errors) else math.inf


@dataclass(frozen=True)
class Odds:
    """The probability that a predicted class is the true one, from that class and its lead.

    It is a logistic curve, fitted to targets that are softened as in Platt (1999), so that a few
    lucky answers do not give certainty.
    """

    classes: np.ndarray
    scale: float
    curve: Any

    @classmethod
    def fit(cls, targets: np.ndarray, predictions: np.ndarray, leads: np.ndarray) -> "Odds":
        from sklearn.linear_model import LogisticRegression

        right = targets == predictions
        soft = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
        odds = cls(np.unique(predictions), float(leads.std()) or 1.0, LogisticRegression())
        twice = np.tile(odds._features(predictions, leads), (2, 1))
        odds.curve.fit(twice, np.repeat([1, 0], len(soft)), np.r_[soft, 1 - soft])
        return odds

    def __call__(self, predictions: np.ndarray, leads: np.ndarray) -> np.ndarray:
        return self.curve.predict_proba(self._features(predictions, leads))[:, 1]

    def _features(self, predictions: np.ndarray, leads: np.ndarray) -> np.ndarray:
        return np.column_stack([leads / self.scale, predictions[:, None] == self.classes])
