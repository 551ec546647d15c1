"""Prediction from each graph's coordinates, with no matrix of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.learn.predict import Split, Task, loss_of

#: The least numbers of graphs in a leaf that inner folds choose from.
LEAVES = (100, 30, 10, 3, 1)


@dataclass(frozen=True)
class Model:
    """A trained estimator of scikit-learn's, and what inner folds chose for it."""

    estimator: Any
    classes: np.ndarray | None
    settings: dict[str, Any]

    def predict(self, points: np.ndarray) -> np.ndarray:
        answers = self.estimator.predict(points)
        return answers if self.classes is None else self.classes[answers]


def _tree(points: np.ndarray, targets: np.ndarray, task: Task, leaf: int) -> Model:
    """On one or two counts, the classes overlap so much that an SVM takes minutes to settle."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    if task == "regression":
        tree = DecisionTreeRegressor(min_samples_leaf=leaf, random_state=0)
        return Model(tree.fit(points, targets), None, {"leaf": leaf})
    classes, codes = np.unique(targets, return_inverse=True)
    tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0)
    return Model(tree.fit(points, codes), classes, {"leaf": leaf})


def train(points: np.ndarray, targets: np.ndarray, task: Task, splits: Sequence[Split]) -> Model:
    """The model of least loss on `splits`; of equals, the simplest."""

    def loss(leaf: int) -> float:
        answers = [_tree(points[a], targets[a], task, leaf).predict(points[b]) for a, b in splits]
        truth = targets[np.concatenate([test for _, test in splits])]
        return loss_of(truth, np.concatenate(answers), task)

    return _tree(points, targets, task, min(LEAVES, key=loss) if splits else LEAVES[-1])
