"""How well clusters agree with known classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError


@dataclass(frozen=True)
class Scores:
    """As fractions: accuracy under the best one-to-one matching of clusters to classes, normalised
    mutual information (arithmetic mean), and the adjusted Rand index."""

    acc: float
    nmi: float
    ari: float


def categories(values: Any) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, sorted, and each item's place among them. Missing is one value."""
    values = np.asarray(values)
    if values.dtype != object:
        return np.unique(values, return_inverse=True)
    import pandas as pd

    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    order = sorted(range(len(distinct)), key=lambda i: _natural(distinct[i]))
    return distinct[order], np.argsort(order)[codes]


def _natural(value: Any) -> tuple[int, float, str]:
    if isinstance(value, int | float | np.number) and value == value:
        return 0, float(value), ""
    return (1 if isinstance(value, str) else 2), 0.0, str(value)


def contingency(true: Any, found: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The classes, the clusters, and how many items each pair of them shares."""
    if true is None or found is None:
        raise InputError("Scores need class labels, and there are none.")
    true, found = (x if isinstance(x, np.ndarray) else np.array(x, object) for x in (true, found))
    if true.ndim != 1 or true.shape != found.shape or not len(true):
        raise InputError(f"There are {true.size:,} class labels for {found.size:,} cluster labels.")
    (classes, rows), (clusters, columns) = categories(true), categories(found)
    counts = np.bincount(rows * len(clusters) + columns, minlength=len(classes) * len(clusters))
    return classes, clusters, counts.reshape(len(classes), -1)


def scores(true: Any, found: Any) -> Scores:
    from scipy.optimize import linear_sum_assignment
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    counts = contingency(true, found)[2]
    codes = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    return Scores(
        float(matched / counts.sum()),
        float(normalized_mutual_info_score(*codes)),
        float(adjusted_rand_score(*codes)),
    )
