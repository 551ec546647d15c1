"""Which node goes with which under an assignment kernel or transport, and what decides it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.distances.transport import Transport
from mfd_core.method.fitted import Fitted
from mfd_core.method.kernels import matching
from mfd_core.method.kernels.assignment import TreeAssignment
from mfd_core.method.kernels.pyramid import Pyramid
from mfd_core.parameters import Parameter
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

METHOD = Parameter(
    "method",
    "Match by",
    "The kernels pair nodes one to one. Transport may share a node among several partners.",
    "e-oa",
    "choice",
    values=("e-oa", "e-oa-sp", "pyramid-match", "mfd-emd"),
)
KERNEL = replace(METHOD, values=METHOD.values[:-1])
MAX_POINTS = Parameter("max_points", "Points", "The size of the sample.", 4000, "int", low=1)
#: The cloud's nodes are drawn from at most so many graphs.
MAX_GRAPHS = 5000


@dataclass(frozen=True, repr=False)
class TransportPlan(matching.NodeMatching):
    """The moves of an optimal transport, largest first. `scores` are their shares of the whole."""

    distance: float

    def _facts(self) -> dict[str, Any]:
        return {"distance": f"{self.distance:.4f}", "moves": len(self.pairs)}


def match(fitted: Fitted, pair: GraphSet, work: Work) -> matching.NodeMatching:
    if isinstance(fitted.model, TreeAssignment | Pyramid):
        return matching.match(fitted.model, fitted.seen(pair), work)
    assert isinstance(fitted.model, Transport)
    distance, plan = fitted.model.plan(fitted.seen(pair), work)
    moves = np.argwhere(plan[: pair.n_nodes[0], : pair.n_nodes[1]] > 1e-12)
    moves = moves[np.argsort(-plan[tuple(moves.T)].round(12), kind="stable")]
    return TransportPlan(moves, plan[tuple(moves.T)], distance)


def cloud(fitted: Fitted, include: np.ndarray, max_points: int, work: Work) -> matching.NodeCloud:
    graphs, numbers = fitted.graphs, np.union1d(sample(len(fitted.graphs), MAX_GRAPHS), include)
    if len(numbers) < len(graphs):
        graphs, include = graphs[numbers], np.searchsorted(numbers, include)
    most = MAX_POINTS.check(max_points)
    included = [graphs.offsets[i] + sample(int(graphs.n_nodes[i]), most) for i in include]
    nodes = np.unique(np.concatenate([sample(int(graphs.offsets[-1]), most), *included]))
    assert isinstance(fitted.model, TreeAssignment | Pyramid)
    found = matching.cloud(fitted.model, fitted.seen(graphs), nodes, work)
    return replace(found, graph=numbers[found.graph])
