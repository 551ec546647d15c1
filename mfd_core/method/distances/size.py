"""The baselines that only count: nodes, or nodes and edges."""

from dataclasses import dataclass

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.model import COUNTS, Method, Model
from mfd_core.runtime.work import Work

#: The method that stands beside every score.
BASELINE = "size-density"


@dataclass(frozen=True)
class Size(Model):
    """|1/√n1 − 1/√n2|, which is MMFD on edgeless graphs."""

    def embed(self, graphs: GraphSet, work: Work) -> np.ndarray:
        return 1 / np.sqrt(graphs.n_nodes)[:, None]


@dataclass(frozen=True)
class SizeAndDensity(Model):
    """The logarithms of the node count and of 1 + the mean degree, each in units of its spread.

    The mean degree stands for density, since in sparse graphs the share of pairs that are joined
    only repeats the node count.
    """

    spread: np.ndarray

    def embed(self, graphs: GraphSet, work: Work) -> np.ndarray:
        return _logarithms(graphs) / self.spread


def _logarithms(graphs: GraphSet) -> np.ndarray:
    degree = (1 if graphs.directed else 2) * graphs.n_edges / graphs.n_nodes
    return np.log(np.column_stack([graphs.n_nodes, 1 + degree]))


def _fit(graphs: GraphSet, work: Work) -> SizeAndDensity:
    spread = _logarithms(graphs).std(axis=0)
    return SizeAndDensity(np.where(spread > 1e-9, spread, 1.0))


METHODS = (
    Method(
        BASELINE,
        "Size and density",
        "Counts nodes and edges and nothing else: the baseline that any other method should beat.",
        _fit,
        has_embedding=True,
        sees=COUNTS,
        sees_direction=True,
    ),
    Method(
        "size",
        "Size only",
        "Counts nodes and nothing else.",
        lambda graphs, work: Size(),
        has_embedding=True,
        sees=COUNTS,
        one_dimensional=True,
    ),
)
