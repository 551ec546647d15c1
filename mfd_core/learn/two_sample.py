"""Tests of whether two groups come from one distribution, from their items' distances."""

from typing import NamedTuple

import numpy as np

from mfd_core.errors import InputError
from mfd_core.parameters import Parameter

TEST = Parameter(
    "test",
    "Test",
    "Which test to run.",
    "permutation",
    "choice",
    values=("permutation", "paired-t"),
)
PERMUTATIONS = Parameter(
    "n_permutations", "Shuffles", "How often the groups are shuffled.", 999, "int", low=1
)


class Outcome(NamedTuple):
    p_value: float
    statistic: float
    #: The statistic under each shuffle; or for the t-test, each triple's difference.
    draws: np.ndarray


def outcome(distances: np.ndarray, first: int, test: str, shuffles: int, seed: int) -> Outcome:
    """The first group is the first `first` rows of `distances`, and the second is the others."""
    random = np.random.default_rng(seed)
    if TEST.check(test) == "paired-t":
        return _paired(distances, first, random)
    return _permutation(distances, first, PERMUTATIONS.check(shuffles), random)


def _permutation(
    distances: np.ndarray, first: int, shuffles: int, random: np.random.Generator
) -> Outcome:
    """The energy statistic: twice the mean distance between the groups, less the means within."""
    n = len(distances)
    sides = np.where(np.arange(n) < first, 1 / first, -1 / (n - first))
    statistic, draws = float(-sides @ distances @ sides), []
    for done in range(0, shuffles, 1000):
        shuffled = random.permuted(np.tile(sides, (min(1000, shuffles - done), 1)), axis=1)
        draws.append(-(shuffled @ distances * shuffled).sum(axis=1))
    null = np.concatenate(draws)
    as_large = int((null >= statistic - 1e-12 * distances.max()).sum())
    return Outcome((1 + as_large) / (1 + shuffles), statistic, null)


def _paired(distances: np.ndarray, first: int, random: np.random.Generator) -> Outcome:
    """Is an item of the first group as near to one of the second as to another of its own?

    Both distances share that item, so the test is paired; no item is in two triples, so the
    triples are independent.
    """
    from scipy.stats import t

    count = min(first // 2, len(distances) - first)
    if count < 2:
        raise InputError("The paired t-test needs 4 graphs in the first group and 2 in the second.")
    anchors, same = random.permutation(first)[: 2 * count].reshape(2, -1)
    others = first + random.permutation(len(distances) - first)[:count]
    gaps = distances[anchors, others] - distances[anchors, same]
    error = gaps.std(ddof=1) / np.sqrt(count) + 1e-12 * distances.max() + 1e-300
    statistic = float(gaps.mean() / error)
    return Outcome(float(2 * t.sf(abs(statistic), count - 1)), statistic, gaps)
