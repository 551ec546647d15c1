"""A distance matrix in an order that shows its structure, averaged down to a drawable size."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.tree import linkage_of

#: The most rows drawn, and the most graphs that go into them.
MAX_ROWS, MAX_ORDERED = 120, 2000
#: Up to so many graphs, a dendrogram has a named leaf for each.
MAX_LEAVES = 200


@dataclass(frozen=True)
class OrderedMatrix:
    values: np.ndarray
    #: For each row: the graph in its middle, and that graph's group.
    graphs: np.ndarray
    groups: np.ndarray
    #: How many graphs the rows stand for.
    total: int
    #: SciPy's linkage matrix over the rows, if they are in the order of its dendrogram.
    tree: np.ndarray | None


def ordered_matrix(
    distances: np.ndarray, some: np.ndarray, groups: np.ndarray, by_groups: bool, like: Any = None
) -> OrderedMatrix:
    """The graphs `some`, in the order of their tree: within each of `groups`, or over all.

    The order is that of the distances `like`, so that two matrices can be compared cell by cell.
    """
    sorted_by = distances if like is None else like
    order, tree = _leaves(sorted_by)
    if by_groups:
        order = order[np.argsort(groups[some][order], kind="stable")]
    if not by_groups and len(some) <= MAX_LEAVES:
        shown = some[order]
        return OrderedMatrix(distances[np.ix_(order, order)], shown, groups[shown], len(some), tree)
    rows = np.array_split(order, min(MAX_ROWS, len(order)))
    shares = np.zeros((len(rows), len(some)))
    for i, row in enumerate(rows):
        shares[i, row] = 1 / len(row)
    values = shares @ distances @ shares.T
    middle, tree = some[[row[len(row) // 2] for row in rows]], None
    if not by_groups:
        order, tree = _leaves(shares @ sorted_by @ shares.T)
        values, middle = values[np.ix_(order, order)], middle[order]
    return OrderedMatrix(values, middle, groups[middle], len(some), tree)


def _leaves(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    from scipy.cluster import hierarchy

    if len(distances) < 2:
        return np.arange(len(distances)), None
    tree = linkage_of(distances)
    return hierarchy.leaves_list(tree), tree
