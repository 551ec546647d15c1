"""The Weisfeiler-Lehman subtree kernel and its optimal assignment variant.

In each round a node's colour becomes a hash of its own colour and the multiset of its neighbours'.
`wl` is the inner product of the colour counts over all rounds (Shervashidze and others, 2011) and
`wl-oa` their intersection (Kriege, Giscard and Wilson, 2016). Colours are 64-bit hashes, so there
is no dictionary to fit. Out-, in- and mutual neighbours count apart, and so do those across a
negative edge. The size of a weight plays no part.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mfd_core.graphs.arrows import tie_kinds
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import USE_LABELS, label_keys, scramble
from mfd_core.method.kernels.bins import Histograms, count
from mfd_core.method.kernels.histograms import NORMALIZE, HistogramKernel
from mfd_core.method.model import PATTERNS, Method
from mfd_core.parameters import Parameter
from mfd_core.runtime.work import Work


def tie_keys(graphs: GraphSet) -> np.ndarray:
    """For each entry, a hash of its direction and sign. It is 0 for a plain edge."""
    kinds = tie_kinds(graphs)
    return scramble(kinds) * (kinds > 0)


@dataclass(frozen=True)
class Subtrees(HistogramKernel):
    rounds: int
    labelled: bool
    intersect = False

    def state(self) -> tuple[object, ...]:
        return self.rounds, self.labelled

    def colours(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """(nodes, rounds + 1) colours, the first column before any round."""
        colours = np.zeros((self.rounds + 1, graphs.offsets[-1]), np.uint64)
        if self.labelled:
            colours[0] = label_keys(graphs)
        totals = np.zeros(len(graphs.indices) + 1, np.uint64)
        ties = tie_keys(graphs) if graphs.directed or graphs.signed else None
        for done in range(self.rounds):
            work.report("Refining colours", done, self.rounds)
            if ties is None:
                np.cumsum(scramble(colours[done])[graphs.indices], out=totals[1:])
            else:
                np.cumsum(scramble(colours[done][graphs.indices] + ties), out=totals[1:])
            colours[done + 1] = scramble(scramble(~colours[done]) + np.diff(totals[graphs.indptr]))
        return colours.T

    def build(self, graphs: GraphSet, work: Work) -> Histograms:
        return count(graphs.offsets, self.colours(graphs, work))


@dataclass(frozen=True)
class SubtreeAssignment(Subtrees):
    intersect = True


def _fit(
    model: type[Subtrees],
    graphs: GraphSet,
    work: Work,
    *,
    rounds: int,
    use_labels: bool,
    normalize: bool,
) -> Subtrees:
    return model(normalize, rounds, use_labels and graphs.node_labels is not None)


ROUNDS = Parameter(
    "rounds",
    "Rounds",
    "How many steps away a node looks when it describes its neighbourhood.",
    3,
    "int",
    low=0,
    high=50,
    values=tuple(range(9)),
    prominent=True,
)

WL = Method(
    "wl",
    "Weisfeiler-Lehman",
    "Counts the neighbourhood patterns that two graphs have in common.",
    partial(_fit, Subtrees),
    (ROUNDS, USE_LABELS, NORMALIZE),
    kind="kernel",
    cost=lambda nodes, settings: 3e-8,
    sees=PATTERNS,
    sees_direction=True,
    searches=True,
    search={"rounds": (1, 3, 5)},
)
WL_OA = replace(
    WL,
    name="wl-oa",
    title="Weisfeiler-Lehman assignment",
    summary="Pairs off the nodes of two graphs by how far their neighbourhoods agree.",
    fit=partial(_fit, SubtreeAssignment),
)
METHODS = WL, WL_OA
