"""Tanimoto similarity of Weisfeiler-Lehman colours that count edge labels: Σ min / Σ max.

A node starts from its label, its edges' labels, and whether it lies on a cycle. Each round hashes
in its neighbours' colours, each with the label of the edge that leads to it. On molecules this is
close to a counted Morgan fingerprint (Rogers and Hahn, 2010). Direction and sign count
as part of an edge's label; the size of its weight plays no part.
"""

from dataclasses import dataclass, replace

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.local_structure import on_cycles
from mfd_core.graphs.node_data import USE_LABELS, label_keys, refined, value_keys
from mfd_core.method.kernels.bins import Histograms, count
from mfd_core.method.kernels.histograms import HistogramKernel
from mfd_core.method.kernels.weisfeiler_lehman import ROUNDS, tie_keys
from mfd_core.method.model import PATTERNS, Method
from mfd_core.runtime.work import Work


@dataclass(frozen=True)
class Tanimoto(HistogramKernel):
    rounds: int
    node_labels: bool
    edge_labels: bool

    def state(self) -> tuple[object, ...]:
        return self.rounds, self.node_labels, self.edge_labels

    def build(self, graphs: GraphSet, work: Work) -> Histograms:
        return count(graphs.offsets, self._colours(graphs, work))

    def shares(self, two: GraphSet, work: Work) -> np.ndarray:
        """d² = 2 Σ |a − b| / Σ max. A colour's surplus is shared among the nodes that have it."""
        colours = np.unique(self._colours(two, work), return_inverse=True)[1].reshape(
            two.offsets[-1], -1
        )
        sides = [colours[two.nodes_of(i)] for i in range(2)]
        a, b = (np.bincount(side.ravel(), minlength=colours.max() + 1) for side in sides)
        surplus = np.maximum(a - b, 0) / np.maximum(a, 1), np.maximum(b - a, 0) / np.maximum(b, 1)
        shares = [surplus[i][sides[i]].sum(axis=1) for i in range(2)]
        return 2 * np.concatenate(shares) / np.maximum(a, b).sum()

    def _colours(self, graphs: GraphSet, work: Work) -> np.ndarray:
        edges = np.zeros(len(graphs.indices), np.uint64)
        if self.edge_labels and graphs.edge_labels is not None:
            edges = value_keys(graphs.edge_labels)
        if graphs.directed or graphs.signed:
            edges = edges + tie_keys(graphs)
        own = on_cycles(graphs).astype(np.uint64)
        if self.node_labels:
            own += label_keys(graphs)
        colours = [refined(graphs, own, edges)]
        for done in range(self.rounds):
            work.report("Refining colours", done, self.rounds)
            colours.append(refined(graphs, colours[-1], colours[-1][graphs.indices] + edges))
        return np.column_stack(colours)

    def scale(self, kernel: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        for row, own in zip(kernel, rows, strict=True):
            row /= own + columns - row
        return kernel

    def caveats(self, left: GraphSet, right: GraphSet | None, work: Work) -> tuple[str, ...]:
        if self.edge_labels and left.edge_labels is None and len(left.indices):
            return ("The collection's edges have labels and these have none, so few will match.",)
        return ()


def _fit(graphs: GraphSet, work: Work, *, rounds: int, use_labels: bool) -> Tanimoto:
    labelled = (use_labels and x is not None for x in (graphs.node_labels, graphs.edge_labels))
    return Tanimoto(True, rounds, *labelled)


METHODS = (
    Method(
        "tanimoto",
        "Tanimoto",
        "The share of their small labelled neighbourhoods that two graphs have in common.",
        _fit,
        (
            replace(ROUNDS, default=2),
            replace(USE_LABELS, label="Labels", help="Whether node and edge labels count."),
        ),
        kind="kernel",
        cost=lambda nodes, settings: 3e-8,
        search={"rounds": (1, 2, 3)},
        sees=PATTERNS,
        sees_direction=True,
        searches=True,
        has_shares=True,
    ),
)
