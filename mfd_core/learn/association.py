"""Which of many features go with one value, within strata, corrected for their number.

The statistic is that of Cochran, Mantel and Haenszel. A rare feature's has a long tail, which would
set the bar for all the others, so each is first corrected for its skewness (Wilson and Hilferty).
The correction for their number is by the largest statistic of each shuffle within the strata.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mfd_core.runtime.work import Work

SHUFFLES, BATCH = 199, 50


@dataclass(frozen=True)
class Associations:
    """One entry a feature."""

    z: np.ndarray
    p: np.ndarray
    #: The sum of squares of the feature within the strata.
    spread: np.ndarray


def size_strata(sizes: np.ndarray) -> np.ndarray:
    """Runs of sizes that are as narrow as leaves each enough items to compare."""
    fewest = int(np.clip(len(sizes) // 10, 6, 12))
    _, which, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    strata, filled, stratum = np.zeros(len(counts), int), 0, 0
    for k, count in enumerate(counts):
        strata[k], filled = stratum, filled + count
        if filled >= fewest:
            stratum, filled = stratum + 1, 0
    return np.minimum(strata, max(stratum - 1, 0))[which]


def density_bands(edges: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Bands in the number of edges, for graphs of about one size. Each spans three edges or a
    seventh of them, so that a ring more or less stays within it."""
    counts = edges * sizes.mean() / sizes
    levels, starts = np.unique(counts), [counts.min()]
    while (beyond := starts[-1] + max(3.5, starts[-1] / 7)) <= levels[-1]:
        starts.append(levels[np.searchsorted(levels, beyond)])
    return np.searchsorted(starts, counts, side="right") - 1


def centred(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    return values - (np.bincount(strata, values) / np.bincount(strata))[strata]


def associate(
    features: sparse.csr_array, values: np.ndarray, strata: np.ndarray, work: Work
) -> Associations:
    """`features` is (features, items), from 0 to 1. `strata` count from 0 without a gap."""
    residuals, sizes = centred(values, strata), np.bincount(strata)
    residuals /= abs(residuals).max() or 1
    member = sparse.csr_array((np.ones(len(strata), np.float32), (np.arange(len(strata)), strata)))
    held, seconds, thirds = ((features.power(k) @ member).astype(float) for k in (1, 2, 3))
    means = held.copy()
    means.data /= sizes[held.indices]
    squares = seconds - held * means
    cubes = thirds - 3 * seconds * means + 2 * held * means * means
    variance = squares @ (np.bincount(strata, residuals**2) / np.maximum(sizes - 1, 1))
    third = np.bincount(strata, residuals**3) * sizes / np.maximum((sizes - 1) * (sizes - 2), 1)
    scale = np.where(variance > 1e-12, 1 / np.sqrt(np.maximum(variance, 1e-12)), 0)
    skewness = (cubes @ third * scale**3)[:, None].astype(np.float32)
    order = np.argsort(strata, kind="stable")
    runs = np.split(order, np.cumsum(sizes)[:-1])

    def statistics(columns: np.ndarray) -> np.ndarray:
        z = features @ columns
        z *= scale[:, None].astype(np.float32)
        return _unskewed(z, skewness)

    def largest(first: int) -> np.ndarray:
        random = np.random.default_rng(first)
        shuffled = np.empty((len(strata), min(BATCH, SHUFFLES - first)), np.float32)
        for run in runs:
            shuffled[run] = random.permuted(
                np.tile(residuals[run], (shuffled.shape[1], 1)), axis=1
            ).T
        return statistics(shuffled).max(axis=0, initial=0)

    null = np.concatenate(work.here("Testing substructures", largest, range(0, SHUFFLES, BATCH)))
    observed = statistics(residuals[:, None].astype(np.float32))[:, 0]
    as_large = SHUFFLES - np.searchsorted(np.sort(null), observed * (1 - 1e-4))
    return Associations(
        features @ residuals * scale, (1 + as_large) / (1 + SHUFFLES), squares.sum(1)
    )


def _unskewed(z: np.ndarray, skewness: np.ndarray) -> np.ndarray:
    """|z|, with its long tail drawn in. The short tail is left as it is."""
    root = np.cbrt(1 + np.maximum(z * skewness, 0) / 2)
    return 3 * abs(z) / (root * root + root + 1)
