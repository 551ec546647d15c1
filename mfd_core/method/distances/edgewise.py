"""The Euclidean distance between edge weights, for graphs on the same named nodes.

Nodes are matched by name, or by position where they have none. Unlike every other method, this one
is meant to depend on which node is which.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.graphs.arrows import points_one_way
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, starts
from mfd_core.graphs.node_data import scramble, value_keys
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.learn.euclidean import from_products
from mfd_core.method.kernels.bins import Histograms
from mfd_core.method.kernels.histograms import HistogramKernel
from mfd_core.method.model import PLACES, Method
from mfd_core.runtime.work import Work


@dataclass(frozen=True)
class EdgeByEdge(HistogramKernel):
    """Each pair of names is a bin, which holds its edge's weight.

    `by_arc`, each way has a bin of its own and counts half, so that an edge counts as before.
    """

    by_arc: bool
    intersect = False

    def state(self) -> tuple[object, ...]:
        return (self.by_arc,)

    def build(self, graphs: GraphSet, work: Work) -> Histograms:
        entries, keys, weights = self._edges(graphs)
        columns, pairs = pd.factorize(keys)
        shape = len(graphs), len(pairs)
        table = sparse.csr_array(
            (weights, columns, starts(entries)[graphs.indptr[graphs.offsets]]), shape
        )
        table.sum_duplicates()  # Two nodes of a graph may have one name.
        return Histograms(table.indptr.astype(np.int64), pairs[table.indices], table.data)

    def compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        sizes = [self.self_similarity(side, work) for side in (left, right or left)]
        return from_products(super().compare(left, right, work), *sizes)

    def shares(self, two: GraphSet, work: Work) -> np.ndarray:
        """A pair's squared gap goes to its ends, in both graphs in proportion to its weight."""
        once, keys, weights = self._edges(two)
        pair, rows = pd.factorize(keys)[0], entry_rows(two)
        gaps = np.bincount(pair, np.where(rows[once] < two.offsets[1], weights, -weights))
        halves = (gaps**2 / np.bincount(pair, abs(weights)))[pair] * abs(weights) / 2
        ends = np.r_[rows[once], two.indices[once]]
        return np.bincount(ends, np.tile(halves, 2), two.offsets[-1])

    def caveats(self, left: GraphSet, right: GraphSet | None, work: Work) -> tuple[str, ...]:
        if left.node_names is not None or np.ptp(left.n_nodes) == 0:
            return ()
        return (
            "These graphs differ in size and name no nodes, so nodes were matched by position.",
        )

    def _edges(self, graphs: GraphSet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A mask of the entries that count; for each, a hash of its two names, and its weight."""
        keys, rows = scramble(value_keys(node_ids(graphs))), entry_rows(graphs)
        if self.by_arc:
            arcs = amounts(graphs) != 0
            hashes = scramble(keys[rows[arcs]]) + keys[graphs.indices[arcs]]
            return arcs, hashes, amounts(graphs)[arcs] / np.sqrt(2)
        once = rows < graphs.indices
        return once, keys[rows[once]] + keys[graphs.indices[once]], graphs.weights[once]


METHODS = (
    Method(
        "edges",
        "Edge by edge",
        "Compares the same edge across graphs that share named nodes, such as brain regions.",
        lambda graphs, work: EdgeByEdge(normalize=False, by_arc=points_one_way(graphs)),
        cost=lambda nodes, settings: 5e-9 * nodes,
        sees=PLACES,
        sees_direction=True,
        searches=True,
        has_shares=True,
    ),
)
