"""One value against many columns at once, adjusted for others, with the usual corrections."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.learn.shuffling import Scheme
from mfd_core.runtime.work import Work

SHUFFLES, BATCH, BINS = 999, 100, 4096
#: An edge joins a network if its own one-sided p is below this.
FORMING = 0.001


@dataclass(frozen=True)
class Regression:
    #: For each column its slope as `effect`, `t`, the false discovery rate `q` and family-wise `p`.
    table: pd.DataFrame
    #: Where columns are edges: the columns of each connected network, largest first, and its p.
    networks: list[tuple[np.ndarray, float]]


def regress(
    table: np.ndarray,
    values: np.ndarray,
    scheme: Scheme,
    work: Work,
    ends: np.ndarray | None = None,
    shuffles: int = SHUFFLES,
) -> Regression:
    """`p` is by the largest correlation of each shuffle. `q` is Benjamini and Hochberg's, from the
    larger of Student's p and that of the shuffles pooled over all columns: Student's alone is too
    small for columns that are mostly zero.

    Given each column's two `ends`, the same shuffles give the network-based statistic (Zalesky,
    Fornito and Bullmore, 2010): the most edges that pass `FORMING` in one direction and hang
    together.
    """
    from scipy.stats import false_discovery_control, t

    whole, freedom = np.linalg.norm(scheme.pooled(table), axis=0), scheme.freedom - 1
    table, direction = scheme.residuals(table), scheme.directions(values[:, None])
    lengths = np.linalg.norm(table, axis=0)
    lengths[lengths <= 1e-5 * whole] = 0
    table *= np.divide(1, lengths, np.zeros_like(lengths), where=lengths > 0)
    if freedom < 1 or not direction.size or not lengths.any():
        nothing = {"effect": 0.0, "t": 0.0, "q": 1.0, "p": 1.0}
        return Regression(pd.DataFrame(nothing, range(table.shape[1])), [])
    residuals = scheme.residuals(values - values.mean())
    length = np.linalg.norm(residuals)
    direction = (residuals / length).astype(table.dtype)
    forming = 1 / np.sqrt(1 + freedom / t.isf(FORMING, freedom) ** 2)

    def shuffle(first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        r = scheme.shuffled(direction[:, None], min(BATCH, shuffles - first), first)[:, 0] @ table
        sizes, extents = abs(r), np.zeros(len(r), int)
        if ends is not None:
            rows, _, parts = _networks(r, forming, ends)
            np.maximum.at(extents, rows, np.bincount(parts)[parts])
        if first:
            return sizes.max(axis=1), extents, None
        pooled = np.bincount(_bins(sizes[:, lengths > 0]).ravel(), minlength=BINS)
        return sizes.max(axis=1), extents, pooled

    batches = work.here("Shuffling the groups", shuffle, range(0, shuffles, BATCH))
    largest, extents = (np.sort(np.concatenate([batch[k] for batch in batches])) for k in (0, 1))
    r = np.clip((direction @ table).astype(float), -1, 1)
    effect, r = r * lengths / length, r / _unevenness(table, direction, r)
    statistic = r * np.sqrt(freedom / np.maximum(1 - r**2, 1e-12))
    tail = np.cumsum(batches[0][2][::-1])[::-1] / batches[0][2].sum()
    alone = np.minimum(np.maximum(2 * t.sf(abs(statistic), freedom), tail[_bins(abs(r))]), 1)
    columns = {"effect": effect, "t": statistic, "q": false_discovery_control(alone)}
    columns["p"] = _p_values(largest, abs(r) - 1e-5)
    networks = []
    if ends is not None:
        _, edges, parts = _networks(r[None], forming, ends)
        groups = sorted(pd.Series(edges).groupby(parts).indices.values(), key=len, reverse=True)
        networks = [(edges[own], float(_p_values(extents, len(own)))) for own in groups]
    return Regression(pd.DataFrame(columns), networks)


def _p_values(null: np.ndarray, seen: np.ndarray | int) -> np.ndarray:
    """`null` is sorted."""
    return (1 + len(null) - np.searchsorted(null, seen)) / (1 + len(null))


def _networks(r: np.ndarray, least: float, ends: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows and columns of `r` that reach `least`, and a number that those share which lie in
    one row, have one sign and hang together."""
    from scipy.sparse.csgraph import connected_components

    rows, columns = np.nonzero(abs(r) >= least)
    layers = 2 * rows + (r[rows, columns] > 0)
    codes, nodes = pd.factorize((layers[:, None] * (ends.max() + 1) + ends[columns]).ravel())
    first, second = codes.reshape(-1, 2).T
    links = sparse.coo_array((np.ones(len(rows), bool), (first, second)), (len(nodes) + 1,) * 2)
    return rows, columns, connected_components(links, directed=False)[1][first]


def _unevenness(table: np.ndarray, values: np.ndarray, r: np.ndarray) -> float:
    """Shuffling takes all rows to be equally noisy. This is how much more the correlations spread
    if the noisy rows are those that count most, such as a small group of patients."""
    left = table - np.outer(values, r.astype(table.dtype))
    noise = np.einsum("ij,ij->i", left, left) / np.maximum(1 - values**2, 0.1)
    return float(np.sqrt(max(1, values**2 @ noise / (noise.mean() or 1))))


def _bins(sizes: np.ndarray) -> np.ndarray:
    return np.minimum((sizes * BINS).astype(np.int32), BINS - 1)
