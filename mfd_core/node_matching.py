"""Which node goes with which under an assignment kernel, and the hierarchy that decides it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core import registry
from mfd_core.api import checked
from mfd_core.graphs.graphset import GraphSet, runs
from mfd_core.kernels import matching
from mfd_core.kernels.assignment import TreeAssignment
from mfd_core.kernels.pyramid import Pyramid
from mfd_core.method import Parameter
from mfd_core.runtime.work import Callback, Work

MATCHING_METHODS = ("e-oa", "e-oa-sp", "pyramid-match")
METHOD = Parameter("method", "Method", "The kernel.", "e-oa", "choice", values=MATCHING_METHODS)
MAX_POINTS = Parameter("max_points", "Points", "The size of the sample.", 4000, "int", low=1)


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
    value with `joint_grid=True`.
    """
    graphs, work = checked(graphs), Work(progress, n_jobs)
    pair = graphs[_positions(graphs, [first, second])]
    return matching.match(_model(graphs, method, work, settings), pair, work)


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
    size = min(total, MAX_POINTS.check(max_points))
    sample = np.random.default_rng(0).choice(total, size, replace=False)
    nodes = np.union1d(sample, runs(graphs.offsets[chosen], graphs.n_nodes[chosen]))
    return matching.cloud(_model(graphs, method, work, settings), graphs, nodes, work)


def _model(
    graphs: GraphSet, method: str, work: Work, settings: dict[str, Any]
) -> TreeAssignment | Pyramid:
    model = registry.fit(METHOD.check(method), graphs, work, **settings).model
    assert isinstance(model, TreeAssignment | Pyramid)
    return model


def _positions(graphs: GraphSet, positions: Sequence[int]) -> np.ndarray:
    position = Parameter("A graph's position", "", "", 0, "int", low=0, high=len(graphs) - 1)
    return np.array([position.check(value) for value in positions], int)
