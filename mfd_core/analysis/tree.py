"""A tree of clusters by Ward's linkage, for a collection of any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, NOISE, Space
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work

COUNT = Parameter("count", "Groups", "How many groups to cut the tree into.", 2, "int", low=1)
#: The leaves of the tree of a collection that has no full matrix.
CELLS = 2000
#: Up to so many leaves, branches are turned so that neighbouring leaves are alike.
TIDY = 200
STAGE = "Building the tree"


@dataclass(frozen=True, repr=False)
class Tree(Result):
    """The result of `Study.tree`.

    Up to 3,000 graphs, leaf `i` is graph `i`. Beyond, a leaf is a cell: one of 2,000 graphs drawn
    at random, with all those that are nearest to it.
    """

    #: SciPy's linkage matrix over the leaves.
    linkage: np.ndarray
    #: Each graph's leaf, and its name.
    leaves: np.ndarray
    names: np.ndarray
    method: str

    def cut(self, count: int) -> np.ndarray:
        """Each graph's group, from 0, in the order of the dendrogram.

        Graphs at distance 0 are never parted, so there may be fewer groups than `count`.
        """
        from scipy.cluster.hierarchy import leaves_list

        heights, size = self.linkage[:, 2], len(self.linkage) + 1
        count = min(COUNT.check(count), 1 + int((heights > NOISE * heights.max(initial=0)).sum()))
        if count == 1:
            return np.zeros(len(self.leaves), int)
        # SciPy's own cuts give too few groups where heights tie, or take seconds.
        top = np.arange(2 * size - 1)
        for merge in reversed(range(size - count)):
            top[self.linkage[merge, :2].astype(int)] = top[size + merge]
        order, groups = leaves_list(self.linkage), np.empty(size, int)
        groups[order] = pd.factorize(top[order])[0]
        return groups[self.leaves]

    def newick(self) -> str:
        """The tree with every graph as a tip. The graphs of one cell hang from one node."""
        cells: list[list[str]] = [[] for _ in range(len(self.linkage) + 1)]
        for leaf, name in zip(self.leaves.tolist(), self.names.tolist(), strict=True):
            cells[leaf].append(_quoted(name))
        texts = {leaf: _cell(tips) for leaf, tips in enumerate(cells)}
        heights = [0.0] * len(cells) + self.linkage[:, 2].tolist()
        for node, pair in enumerate(self.linkage[:, :2].astype(int).tolist(), len(cells)):
            branches = (f"{texts.pop(x)}:{heights[node] - heights[x]:.6g}" for x in pair)
            texts[node] = f"({','.join(branches)})"
        return f"{texts.popitem()[1]};"

    def _facts(self) -> dict[str, Any]:
        size = len(self.linkage) + 1
        leaves = "the graphs" if size == len(self.leaves) else f"{size:,} cells of near graphs"
        return {"method": self.method, "graphs": len(self.leaves), "leaves": leaves}


def _quoted(name: Any) -> str:
    """Newick doubles a quote within quotes, and allows no line break there."""
    printable = "".join(x if x.isprintable() else " " for x in str(name))
    return "'" + printable.replace("'", "''") + "'"


def _cell(tips: Sequence[str]) -> str:
    return tips[0] if len(tips) == 1 else f"({','.join(f'{tip}:0' for tip in tips)})"


def linkage_of(distances: np.ndarray) -> np.ndarray:
    """Ward's, since average linkage spends its first cuts on single odd graphs."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    if len(distances) < 2:
        return np.empty((0, 4))
    pairs = squareform(distances, checks=False)
    return linkage(pairs, "ward", optimal_ordering=len(distances) <= TIDY)


def tree_of(space: Space, work: Work) -> Tree:
    """Its arrays are shared through the cache."""

    def compute() -> tuple[np.ndarray, np.ndarray]:
        work.report(STAGE, 0, 1)
        if len(space) <= FULL_MATRIX_GRAPHS:
            every = np.arange(len(space))
            return linkage_of(space.between(every)), every
        # Cells around random graphs are equally full on average. So, unlike those of k-means,
        # they need no weights, which SciPy's linkage does not take.
        centres = space.sample(CELLS)
        distinct, twin = space.twins()
        leaves = _nearest(space, distinct, centres, work)[twin]
        leaves[centres] = np.arange(len(centres))
        return linkage_of(space.between(centres, centres)), leaves

    linkage, leaves = cache.remember(("tree", space.key), compute)
    return Tree(linkage, leaves, space.fitted.graphs.names, space.fitted.name)


def _nearest(space: Space, rows: np.ndarray, centres: np.ndarray, work: Work) -> np.ndarray:
    """For each of `rows`, the place of its nearest among `centres`."""
    from scipy.spatial import KDTree

    points, size = space.points, 1000
    blocks = [rows[first : first + size] for first in range(0, len(rows), size)]
    if points is not None and points.shape[1] <= 8:
        index = KDTree(points[centres])
        return np.concatenate(work.here(STAGE, lambda x: index.query(points[x])[1], blocks))
    return np.concatenate(work.here(STAGE, lambda x: space.between(x, centres).argmin(1), blocks))
