"""Why two graphs are apart: each node's share in their distance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.method.fitted import Fitted
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work

MAX_NODES = 2000


@dataclass(frozen=True, repr=False)
class Shares(Result):
    """One number for each node of both graphs. Together they add up to `distance`; a node with a
    negative share makes its graph more like the other."""

    distance: float
    first: np.ndarray
    second: np.ndarray

    def leading(self, graphs: GraphSet, count: int = 5) -> list[str]:
        """The nodes with the largest shares, in words. `graphs` are the two."""
        values, ids = np.r_[self.first, self.second], node_ids(graphs)
        ids = ids + 1 if graphs.node_names is None else ids
        kinds = graphs.node_labels if graphs.node_groups is None else graphs.node_groups
        return [
            f"{'first' if u < len(self.first) else 'second'}, node {ids[u]}"
            f"{'' if kinds is None else f' ({kinds[u]})'}: {values[u]:.3g}"
            for u in np.argsort(-values, kind="stable")[:count]
            if values[u] > 0
        ]

    def _facts(self) -> dict[str, Any]:
        sums = {"first graph's nodes": self.first.sum(), "second graph's nodes": self.second.sum()}
        return {"distance": f"{self.distance:.4f}"} | {k: f"{x:.4f}" for k, x in sums.items()}


def shares_of(fitted: Fitted, two: GraphSet, work: Work) -> Shares:
    if not fitted.method.has_shares:
        raise InputError(f"{fitted.method.title} cannot be shared out among the nodes.")
    if two.n_nodes.max() > MAX_NODES:
        raise InputError(f"Shares are found for graphs of up to {MAX_NODES:,} nodes.")
    seen = fitted.seen(two)
    squares = fitted.model.shares(seen, work)
    distance = float(np.sqrt(max(squares.sum(), 0)))
    squares = squares / distance if distance > 1e-7 else 0 * squares
    # In an attribute graph each node has a twin, whose share is the node's too.
    parts = (
        squares[seen.nodes_of(i)].reshape(-1, n).sum(axis=0) for i, n in enumerate(two.n_nodes)
    )
    return Shares(distance if distance > 1e-7 else 0.0, *parts)
