"""E-OA and E-OA-SP (Nikolentzos, Wu and Vazirgiannis, 2018): assignment through a learned tree.

All nodes of a collection are arranged in one tree. Two nodes score the sum of the gains ω on the
part of their paths that they share, and the kernel is the best total over one-to-one matchings.
That total is the intersection of the graphs' ω-weighted histograms over the tree's vertices.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import USE_ATTRIBUTES, USE_LABELS, NodeCode, diffuse
from mfd_core.method.kernels.bins import Histograms, count
from mfd_core.method.kernels.histograms import NORMALIZE, HistogramKernel
from mfd_core.method.kernels.points import DIMENSIONS, EMBEDDING, Embedder, snap
from mfd_core.method.kernels.tree import Tree, grow
from mfd_core.method.model import LABELS, Method
from mfd_core.parameters import RANDOM_STATE, Parameter
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

#: The most columns that the labels take, and the most that the attributes do.
DATA_WIDTH = 32


#: With more graphs than this, the tree is grown on a sample of about so many nodes.
MANY_GRAPHS, SAMPLED_NODES = 20_000, 40_000


@dataclass(frozen=True)
class NodePoints:
    """A node's point: its embedding over `scale`, then what it and its surroundings carry."""

    embedder: Embedder
    scale: float
    code: NodeCode | None
    data_weight: float
    diffusion: int
    spherical: bool

    def points(self, graphs: GraphSet, work: Work) -> np.ndarray:
        keys = self.code.keys(graphs) if self.code else None
        points = self.embedder.embed(graphs, keys, work) / self.scale
        if self.code:
            blocks = [self.code.encode(graphs) * self.data_weight]
            if self.diffusion:
                blocks.append(diffuse(graphs, blocks[0], self.diffusion))
            points = np.hstack([points, *blocks])
        points = snap(points)
        if not self.spherical:
            return points
        # A zero vector has no direction, so all of them share an axis of their own.
        points = np.column_stack([points, ~points.any(axis=1)])
        points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
        return points


@dataclass(frozen=True)
class TreeAssignment(HistogramKernel):
    node_points: NodePoints
    tree: Tree
    #: A hash of the training graphs and the settings.
    origin: str

    def state(self) -> tuple[object, ...]:
        return (self.origin,)

    def points(self, graphs: GraphSet, work: Work) -> np.ndarray:
        return self.node_points.points(graphs, work)

    def paths(self, graphs: GraphSet, work: Work) -> tuple[np.ndarray, np.ndarray]:
        """Each node's (depth + 1) vertices from the root down, and their gains."""
        return self.tree.descend(self.points(graphs, work), work)

    def build(self, graphs: GraphSet, work: Work) -> Histograms:
        return count(graphs.offsets, *self.paths(graphs, work))


def fit(
    spherical: bool,
    graphs: GraphSet,
    work: Work,
    *,
    dimensions: int,
    branching: int,
    depth: int,
    embedding: str,
    use_labels: bool,
    use_attributes: bool,
    data_weight: float,
    diffusion: int,
    normalize: bool,
    random_state: int | None,
) -> TreeAssignment:
    if len(graphs) > MANY_GRAPHS:
        graphs = graphs[sample(len(graphs), int(SAMPLED_NODES / graphs.n_nodes.mean()) + 100)]
    embedder = Embedder.fit(graphs, embedding, dimensions)
    use_attributes &= embedder.embedding != "vectors"
    code = NodeCode.fit(graphs, use_labels, use_attributes, DATA_WIDTH)
    bare = embedder.embed(graphs, code.keys(graphs) if code else None, work)
    # In single precision, so that the order of the sum leaves no trace.
    scale = float(np.float32(np.linalg.norm(bare) / np.sqrt(len(bare)))) or 1.0
    node_points = NodePoints(embedder, scale, code, data_weight, diffusion, spherical)
    seed = random_state or 0
    tree = grow(node_points.points(graphs, work), branching, depth, spherical, seed, work)
    settings = embedder, use_labels, use_attributes, data_weight, diffusion, branching, depth, seed
    return TreeAssignment(
        normalize, node_points, tree, digest_of(graphs.content_digest, spherical, settings)
    )


BRANCHING = Parameter(
    "branching",
    "Branching K",
    "Into how many parts each group of nodes is split.",
    4,
    "int",
    low=2,
    high=256,
    values=(2, 3, 4, 5, 6, 8, 12, 16),
    prominent=True,
)
DEPTH = Parameter(
    "depth",
    "Depth L",
    "How many times the groups are split. Deeper trees tell finer differences apart.",
    8,
    "int",
    low=2,
    high=24,
    values=tuple(range(2, 13)),
    prominent=True,
)
DATA_WEIGHT = Parameter(
    "data_weight",
    "Weight of node data",
    "How much labels and attributes count beside a node's place in its graph.",
    5.0,
    "float",
    low=0,
    high=1000,
    values=(0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0),
)
DIFFUSION = Parameter(
    "diffusion",
    "Diffusion steps",
    "A node is also described by the labels and attributes this many steps around it.",
    3,
    "int",
    low=0,
    high=20,
    values=tuple(range(7)),
)
PARAMETERS = (
    DIMENSIONS,
    BRANCHING,
    DEPTH,
    EMBEDDING,
    USE_LABELS,
    USE_ATTRIBUTES,
    DATA_WEIGHT,
    DIFFUSION,
    NORMALIZE,
    RANDOM_STATE,
)
SEARCH = {"branching": (3, 4), "depth": (5, 8)}

E_OA = Method(
    "e-oa",
    "E-OA",
    "Pairs off the nodes of two graphs through a tree that groups nodes by direction.",
    partial(fit, True),
    PARAMETERS,
    kind="kernel",
    cost=lambda nodes, settings: 5e-8,
    sees=LABELS,
    searches=True,
    search=SEARCH,
)
_SP = "Pairs off the nodes of two graphs through a tree that groups nodes by position."
METHODS = E_OA, replace(E_OA, name="e-oa-sp", title="E-OA-SP", summary=_SP, fit=partial(fit, False))
