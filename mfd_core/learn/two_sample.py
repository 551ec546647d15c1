"""Tests of whether some values go with the distances between items: PERMANOVA (Anderson, 2001)."""

from typing import NamedTuple

import numpy as np

from mfd_core.errors import InputError
from mfd_core.learn.shuffling import Scheme
from mfd_core.runtime.work import checkpoint

#: Shuffled values that are held at once.
BATCH = 2_000_000


class Outcome(NamedTuple):
    p_value: float
    statistic: float
    #: The statistic under each shuffle; or for the t-test, each triple's difference.
    draws: np.ndarray


def products_of(squares: np.ndarray, scheme: Scheme) -> np.ndarray:
    """The items' inner products, from squared distances, less all that is adjusted for."""
    return scheme.residuals(scheme.residuals(-squares / 2).T)


def share_of(products: np.ndarray, directions: np.ndarray) -> float:
    """The share of the items' variance that lies along these directions."""
    total = np.trace(products)
    return float((products @ directions * directions).sum() / total) if total > 1e-30 else 0.0


def permutation(
    products: np.ndarray, directions: np.ndarray, scheme: Scheme, shuffles: int, seed: int
) -> Outcome:
    """The statistic is the items' sum of squares along the directions."""
    if not directions.size:
        return Outcome(1.0, 0.0, np.zeros(shuffles))
    directions, draws = directions.astype(products.dtype), []
    statistic, step = (
        float((products @ directions * directions).sum()),
        1 + BATCH // directions.size,
    )
    for done in range(0, shuffles, step):
        checkpoint()
        rows = scheme.shuffled(directions, min(step, shuffles - done), seed + done)
        flat = rows.reshape(-1, len(products))
        draws.append((flat @ products * flat).reshape(len(rows), -1).sum(axis=1))
    null, slack = np.concatenate(draws), 100 * np.finfo(products.dtype).eps * np.trace(products)
    as_large = int((null >= statistic - abs(slack)).sum())
    return Outcome((1 + as_large) / (1 + shuffles), statistic, null)


def triples(distances: np.ndarray, first: int, seed: int) -> Outcome:
    """Is one of the `first` items as near to one of the others as to another of its own?

    Both distances share that item, so the t-test is paired; no item is in two triples, so the
    triples are independent.
    """
    from scipy.stats import t

    count, random = min(first // 2, len(distances) - first), np.random.default_rng(seed)
    if count < 2:
        raise InputError("The paired t-test needs 4 graphs in the first group and 2 in the second.")
    anchors, same = random.permutation(first)[: 2 * count].reshape(2, -1)
    others = first + random.permutation(len(distances) - first)[:count]
    gaps = distances[anchors, others] - distances[anchors, same]
    error = gaps.std(ddof=1) / np.sqrt(count) + 1e-12 * distances.max() + 1e-300
    statistic = float(gaps.mean() / error)
    return Outcome(float(2 * t.sf(abs(statistic), count - 1)), statistic, gaps)
