"""Which node goes with which under an assignment kernel or transport, and what decides it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mfd_core import registry
from mfd_core.api import checked
from mfd_core.distances.transport import Transport
from mfd_core.graphs.graphset import GraphSet, runs
from mfd_core.kernels import matching
from mfd_core.kernels.assignment import TreeAssignment
from mfd_core.kernels.pyramid import Pyramid
from mfd_core.method import Parameter
from mfd_core.runtime.work import Callback, Work
from mfd_core.space import sample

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


@dataclass(frozen=True)
class TransportPlan(matching.NodeMatching):
    """The moves of an optimal transport, largest first. `scores` are their shares of the whole."""

    distance: float


def match_nodes(
    graphs: Any,
    first: int = 0,
    second: int = 1,
    method: str = "e-oa",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> matching.NodeMatching:
    """The optimal matching of two graphs of a collection, whose nodes all shape the hierarchy.

    Pyramid match pairs nodes only on a joint grid, so that is used: the total is the kernel's
    value with `joint_grid=True`. "mfd-emd" has no hierarchy, and splits nodes if the graphs differ
    in size; with `attributes="append"`, what it moves to or from attribute graphs is left out.
    """
    graphs, work = checked(graphs), Work(progress, n_jobs)
    pair = graphs[_positions(graphs, [first, second])]
    fitted = registry.fit(METHOD.check(method), graphs, work, **settings)
    if isinstance(fitted.model, TreeAssignment | Pyramid):
        return matching.match(fitted.model, pair, work)
    assert isinstance(fitted.model, Transport)
    distance, plan = fitted.model.plan(fitted.seen(pair), work)
    moves = np.argwhere(plan[: pair.n_nodes[0], : pair.n_nodes[1]] > 1e-12)
    moves = moves[np.argsort(-plan[tuple(moves.T)].round(12), kind="stable")]
    return TransportPlan(moves, plan[tuple(moves.T)], distance)


def matching_table(pair: GraphSet, found: matching.NodeMatching) -> pd.DataFrame:
    """One row a match. Nodes without names are numbered from 1, as in the drawings."""
    table = {}
    for i, side in enumerate(("first", "second")):
        own = found.pairs[:, i]
        nodes = pair.offsets[i] + own
        table[f"{side} node"] = own + 1 if pair.node_names is None else pair.node_names[nodes]
        if pair.node_labels is not None:
            table[f"{side} label"] = pair.node_labels[nodes]
    if isinstance(found, matching.Assignment):
        return pd.DataFrame(table | {"met at level": found.levels, "score": found.scores})
    return pd.DataFrame(table | {"share moved": found.scores})


def node_cloud(
    graphs: Any,
    method: str = "e-oa",
    *,
    include: Sequence[int] = (),
    max_points: int = 4000,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> matching.NodeCloud:
    """A fixed sample of `max_points` nodes, and all nodes of the graphs in `include`, to draw."""
    graphs, work = checked(graphs), Work(progress, n_jobs)
    chosen, total = _positions(graphs, include), int(graphs.offsets[-1])
    some = sample(total, MAX_POINTS.check(max_points))
    nodes = np.union1d(some, runs(graphs.offsets[chosen], graphs.n_nodes[chosen]))
    model = registry.fit(KERNEL.check(method), graphs, work, **settings).model
    assert isinstance(model, TreeAssignment | Pyramid)
    return matching.cloud(model, graphs, nodes, work)


def _positions(graphs: GraphSet, positions: Sequence[int]) -> np.ndarray:
    position = Parameter("A graph's position", "", "", 0, "int", low=0, high=len(graphs) - 1)
    return np.array([position.check(value) for value in positions], int)
