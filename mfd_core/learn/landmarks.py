"""Landmark MDS: coordinates for every item from its distances to a few."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mfd_core.learn.euclidean import euclidean

#: Landmarks are chosen this many at a time.
BATCH = 8
#: The error is measured on all pairs of this many other items.
CHECKED = 60
#: With no count given, landmarks are added until the error is below the goal, within these bounds.
FEWEST, MOST, GOAL = 24, 96, 0.05
#: How many to reckon with while nothing is known of the items.
USUAL = 48


@dataclass(frozen=True)
class Projection:
    """The map from distances to the landmarks onto coordinates."""

    mean_squares: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, between: np.ndarray) -> "Projection":
        """Classical MDS of the landmarks' own matrix."""
        squares = between**2
        means = squares.mean(axis=0)
        values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
        # Negative eigenvalues show how far from Euclidean the distance is; axes no stronger than
        # that would only amplify it.
        kept = np.flatnonzero(values > max(-values[0], 1e-10 * values[-1], 1e-28))[::-1]
        if not len(kept):
            return cls(means, np.zeros((len(means), 1)))
        axes = vectors[:, kept] / np.sqrt(values[kept])
        return cls(means, axes * np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(kept))]))

    def __call__(self, distances: np.ndarray) -> np.ndarray:
        return (self.mean_squares - distances**2) @ self.axes / 2


@dataclass(frozen=True)
class Landmarks:
    chosen: np.ndarray
    projection: Projection
    points: np.ndarray
    #: The root mean square error of the distances, relative to their root mean square.
    error: float
    #: The items on which the error was measured.
    checked: np.ndarray


def choose(
    n: int,
    to_some: Callable[[np.ndarray], np.ndarray],
    among: Callable[[np.ndarray], np.ndarray],
    count: int | None,
    seed: int,
) -> Landmarks:
    """`to_some(items)` gives all `n` items' distances to those; `among(items)` their own matrix.

    Each batch favours the items that lie far from the landmarks so far.
    """
    random = np.random.default_rng(seed)
    checked = np.sort(random.choice(n, min(n, CHECKED), replace=False))
    exact = among(checked)
    # The checked items are no landmarks unless nothing else is left, or they would flatter it.
    allowed = np.ones(n)
    allowed[checked] = 1e-12 if n > 3 * CHECKED else 1
    chosen, distances, gap = np.empty(0, int), np.empty((n, 0)), np.ones(n)
    most = min(n, count or MOST)
    while True:
        odds = gap * allowed
        size = min(BATCH, most - len(chosen), int(np.count_nonzero(odds)))
        if size:
            batch = random.choice(n, size, replace=False, p=odds / odds.sum())
            chosen, distances = np.r_[chosen, batch], np.hstack([distances, to_some(batch)])
            gap = distances.min(axis=1)
            gap[chosen] = 0
        finished = not size or len(chosen) == most
        if finished or (count is None and len(chosen) >= FEWEST):
            projection = Projection.fit(distances[chosen])
            error = error_of(projection(distances[checked]), exact)
            if finished or error <= GOAL:
                return Landmarks(chosen, projection, projection(distances), error, checked)


def likely_count(matrix: np.ndarray) -> int:
    """How many landmarks `choose` will take, judged from the distances within a small sample.

    Some of the sample stand in for them, and the error is taken to fall with their count's root.
    """
    if len(matrix) < 2 * BATCH:
        return USUAL
    chosen = np.linspace(0, len(matrix) - 1, min(FEWEST, len(matrix) // 2)).astype(int)
    others = np.delete(np.arange(len(matrix)), chosen)
    projection = Projection.fit(matrix[np.ix_(chosen, chosen)])
    error = error_of(projection(matrix[np.ix_(others, chosen)]), matrix[np.ix_(others, others)])
    return int(np.clip(len(chosen) * (error / GOAL) ** 2, FEWEST, MOST))


def error_of(points: np.ndarray, exact: np.ndarray) -> float:
    """The root mean square error of the points' distances, relative to the `exact` ones."""
    return float(np.linalg.norm(euclidean(points) - exact) / (np.linalg.norm(exact) or 1))
