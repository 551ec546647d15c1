"""Prediction from each graph's coordinates, with no matrix of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.learn.predict import Split, Task, enough_of, loss_of
from mfd_core.runtime.work import Work

#: What inner folds choose from, the simplest first. On up to `FEW_AXES` axes it is the least number
#: of graphs in a tree's leaf, and on more it is C of a linear model.
LEAVES, PENALTIES, FEW_AXES = (100, 30, 10, 3, 1), (0.001, 0.03, 1.0), 2


@dataclass(frozen=True)
class Model:
    """A trained estimator of scikit-learn's, and what inner folds chose for it."""

    estimator: Any
    classes: np.ndarray | None
    settings: dict[str, Any]

    def predict(self, points: np.ndarray) -> np.ndarray:
        answers = self.estimator.predict(points)
        return answers if self.classes is None else self.classes[answers]

    def leads(self, points: np.ndarray) -> np.ndarray:
        """By how much the predicted class beats its closest rival. Amounts have no lead."""
        if self.classes is None or len(self.classes) < 2:
            return np.zeros(len(points))
        is_tree = "leaf" in self.settings
        votes = (self.estimator.predict_proba if is_tree else self.estimator.decision_function)(
            points
        )
        return abs(votes) if votes.ndim == 1 else np.ptp(np.sort(votes)[:, -2:], axis=1)


def train(points: np.ndarray, targets: np.ndarray, task: Task, settings: dict[str, Any]) -> Model:
    """On one or two counts, the classes overlap so much that an SVM takes minutes to settle."""
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    classes = None
    if task == "classification":
        classes, targets = np.unique(targets, return_inverse=True)
    if classes is not None and len(classes) < 2:
        settings = {"leaf": 1}
    if "leaf" in settings:
        tree = DecisionTreeRegressor if classes is None else DecisionTreeClassifier
        estimator = tree(min_samples_leaf=settings["leaf"], random_state=0)
    elif classes is None:
        estimator = make_pipeline(StandardScaler(), Ridge(1 / settings["C"]))
    else:
        logistic = LogisticRegression(C=settings["C"], tol=1e-3, max_iter=2000)
        estimator = make_pipeline(StandardScaler(), logistic)
    return Model(estimator.fit(points, targets), classes, settings)


def tune(
    points: np.ndarray,
    targets: np.ndarray,
    task: Task,
    splits: Sequence[Split],
    penalties: Sequence[float] | None,
    work: Work,
) -> dict[str, Any]:
    """The settings of least loss on `splits`; of equals, the simplest."""
    tried: list[dict[str, Any]] = [{"C": value} for value in sorted(penalties or PENALTIES)]
    if points.shape[1] <= FEW_AXES:
        tried = [{"leaf": leaf} for leaf in LEAVES]
    if not splits or len(tried) == 1:
        return tried[-1]
    splits = enough_of(splits)
    truth = targets[np.concatenate([test for _, test in splits])]

    def loss(settings: dict[str, Any]) -> float:
        answers = [
            train(points[a], targets[a], task, settings).predict(points[b]) for a, b in splits
        ]
        return loss_of(truth, np.concatenate(answers), task)

    return tried[int(np.argmin(work.here("Choosing the model", loss, tried)))]
