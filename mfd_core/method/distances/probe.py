"""Probe MMFD, this project's extension of MMFD to labels, attributes and local structure.

MMFD compares the means Φ1 / n of two graphs' factors. Here each column of a probe matrix P, with
one row a node, gives a weighted mean, and one rotation must align them all:

    min_R ‖Φ1 P1 / n1 − R Φ2 P2 / n2‖_F = Bures(M1, M2),    M = Pᵀ|A|P / n²

The embedding is the square root of M, flattened. Distances in it lie between the Bures distance
and √2 times that. With the all-ones probe alone, both are MMFD. See docs/probe-mmfd.md.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from mfd_core.graphs import arrows
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.local_structure import core_numbers, neighbours_degrees, triangles
from mfd_core.graphs.node_data import USE_ATTRIBUTES, USE_LABELS, NodeCode, Scaling, diffuse
from mfd_core.learn.euclidean import euclidean
from mfd_core.method.distances import probe_moments
from mfd_core.method.model import LABELS, Method, Model, against_the_other
from mfd_core.parameters import Parameter
from mfd_core.runtime.cache import remember
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.work import Work, spans
from mfd_core.spectral.factors import factors

#: The most probes that the labels take, and the most that the attributes do.
DATA_WIDTH = 20


def structure(graphs: GraphSet) -> np.ndarray:
    """(nodes, 4): log degree, log of the neighbours' mean degree, clustering, log core number."""

    def compute() -> np.ndarray:
        degree = np.diff(graphs.indptr)
        around = np.log1p(neighbours_degrees(graphs) / np.maximum(degree, 1))
        clustering = 2 * triangles(graphs) / np.maximum(degree * (degree - 1), 1)
        cores = np.log1p(core_numbers(graphs))
        return np.column_stack([np.log1p(degree), around, clustering, cores])

    return remember(("structural probes", graphs.structure_digest), compute)


#: The last two probes for direction vary less than the first, so they are stretched.
REACH = (1, 2, 3)


def direction(graphs: GraphSet) -> np.ndarray:
    """(nodes, 3): the share of neighbours that are not mutual, (out − in) / (out + in) by weight,
    and the share of triangles that are one-way cycles. All are 0 where direction says nothing."""
    forth, back = (abs(way) for way in arrows.both_ways(graphs))
    one_way = arrows.per_node(graphs, (forth == 0) | (back == 0))
    lead, flow = arrows.per_node(graphs, forth - back), arrows.per_node(graphs, forth + back)
    shares = _share(one_way, np.diff(graphs.indptr)), _share(lead, flow)
    return np.column_stack([*shares, _share_of_triangles(graphs, "030C")]) * REACH


def sign(graphs: GraphSet) -> np.ndarray:
    """(nodes, 3): the shares of a node's weight, given and received, that are negative, and that of
    its triangles that are unbalanced. All are 0 where no weight is negative."""
    shares = [
        _share(arrows.per_node(graphs, np.maximum(-way, 0)), arrows.per_node(graphs, abs(way)))
        for way in arrows.both_ways(graphs)
    ]
    return np.column_stack([*shares, _share_of_triangles(graphs, "unbalanced")])


def _share_of_triangles(graphs: GraphSet, kind: str) -> np.ndarray:
    counts = arrows.triangles_by_kind(graphs)
    return _share(counts[:, arrows.TRIANGLES.index(kind)], counts[:, :-1].sum(axis=1))


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)


@dataclass(frozen=True)
class Probes(Model):
    code: NodeCode | None
    data_weight: float
    diffusion: int
    scaling: Scaling | None
    structure_weight: float
    #: The weights of the probes for direction and for sign; 0 if the graphs had none.
    direction_weight: float
    sign_weight: float
    ignore_size: bool
    exact: bool
    #: A hash of the training graphs and of the settings that the embedding depends on.
    origin: str

    def probes(self, graphs: GraphSet) -> np.ndarray:
        """P, for all nodes of the collection."""
        blocks = [np.ones((graphs.offsets[-1], 1))]
        if self.code:
            blocks.append(self.code.encode(graphs) * self.data_weight)
            if self.diffusion:
                blocks.append(diffuse(graphs.undirected, blocks[-1], self.diffusion))
        if self.scaling:
            blocks.append(self.scaling.encode(structure(graphs)) * self.structure_weight)
        if self.direction_weight:
            blocks.append(direction(graphs) * self.direction_weight)
        if self.sign_weight:
            blocks.append(sign(graphs) * self.sign_weight)
        return np.hstack(blocks)

    def embed(self, graphs: GraphSet, work: Work) -> np.ndarray:
        def compute() -> np.ndarray:
            probes, sizes = self.probes(graphs), graphs.n_nodes.astype(float)
            decomposed = probe_moments.are_decomposed(graphs.undirected)
            blocks = _blocks(
                np.where(decomposed, sizes**2 * (sizes + 200) + 30_000, 15_000 * sizes)
            )
            points = np.empty((len(graphs), probes.shape[1] * (probes.shape[1] + 1) // 2))
            shared = graphs.undirected, probes, decomposed
            for done, (i, part) in enumerate(work.each(probe_moments.roots, blocks, *shared), 1):
                own = slice(*blocks[i])
                points[own] = part / sizes[own, None] ** (0.5 if self.ignore_size else 1)
                work.report("Probing graphs", done, len(blocks))
            points.flags.writeable = False
            return points

        return remember(("probe embedding", self.origin, graphs.content_digest), compute)

    def compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        points = self.embed(left, work)
        others = points if right is None else self.embed(right, work)
        if right is None and len(left) <= 500:
            distances = euclidean(points)
        else:
            rows = spans(np.full(len(left), others.size), 2e8)
            parts = work.map("Comparing graphs", _euclidean_block, rows, points, others)
            distances = np.concatenate(parts)
        if not self.exact:
            return distances
        rows = spans(np.full(len(left), len(others) * (points.shape[1] + 20)), 5e5)
        shared = _unflatten(points), _unflatten(others), right is None
        bures = np.concatenate(work.map("Aligning graphs", _bures_block, rows, *shared))
        # The embedding's distance is an upper bound, and is exactly 0 between equal graphs.
        return np.minimum(bures + bures.T if right is None else bures, distances)

    def shares(self, two: GraphSet, work: Work) -> np.ndarray:
        """With S the root of M and R the best rotation (or none, for the embedding's distance),
        d² = ⟨S₁ − R S₂, S₁⟩ − ⟨Rᵀ S₁ − S₂, S₂⟩, and S = M S⁺ is a sum over the nodes."""
        probes, rows = self.probes(two), factors(two.undirected, None, work)
        own = [probes[two.nodes_of(i)] for i in range(2)]
        spread, roots = [], []
        for i, n in enumerate(two.n_nodes):
            cloud = rows[two.nodes_of(i)]
            spread.append(cloud @ (cloud.T @ own[i]) / (1 if self.ignore_size else n))
            roots.append(_roots((own[i].T @ spread[i] / n)[None])[0])
        turn = np.eye(len(roots[0]))
        if self.exact:
            left, _, right = np.linalg.svd(roots[0] @ roots[1])
            turn = left @ right
        gaps = roots[0] - turn @ roots[1], turn.T @ roots[0] - roots[1]
        pulls = [
            np.linalg.pinv(root, 1e-7, True) @ gap for root, gap in zip(roots, gaps, strict=True)
        ]
        return against_the_other(*((spread[i] @ pulls[i] * own[i]).sum(axis=1) for i in range(2)))


def _blocks(costs: np.ndarray) -> list[tuple[int, int]]:
    """Runs of graphs. One that LAPACK might take stands alone."""
    alone = np.flatnonzero(costs > probe_moments.LAPACK_NODES**3)
    even = spans(costs, np.clip(costs.sum() / 16, 2e6, 2e8))
    return list(itertools.pairwise(sorted({*np.ravel(even), *alone, *alone + 1})))


def _roots(matrices: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrices)
    # The root of an eigenvalue that is only rounding error would be visible.
    values = np.sqrt(np.where(values > 1e-13 * np.abs(values[:, -1:]), values, 0))
    return (vectors * values[:, None]) @ vectors.transpose(0, 2, 1)


def _unflatten(points: np.ndarray) -> np.ndarray:
    width = int(np.sqrt(2 * points.shape[1]))
    rows, columns = np.triu_indices(width)
    roots = np.empty((len(points), width, width))
    entries = points / np.where(rows == columns, 1, np.sqrt(2))
    roots[:, rows, columns] = roots[:, columns, rows] = entries
    return roots


def _euclidean_block(points: np.ndarray, others: np.ndarray, span: tuple[int, int]) -> np.ndarray:
    return euclidean(points[slice(*span)], others)


def _bures_block(
    left: np.ndarray, right: np.ndarray, upper: bool, span: tuple[int, int]
) -> np.ndarray:
    """Rows of Bures distances between square roots; if `upper`, only right of the diagonal."""
    squares = np.zeros((span[1] - span[0], len(right)))
    for row, i in zip(squares, range(*span), strict=True):
        first = i + 1 if upper else 0
        nuclear = np.linalg.svd(left[i] @ right[first:], compute_uv=False).sum(axis=1)
        row[first:] = (left[i] ** 2).sum() + (right[first:] ** 2).sum(axis=(1, 2)) - 2 * nuclear
    return np.sqrt(squares.clip(0))


def _fit(
    graphs: GraphSet,
    work: Work,
    *,
    data_weight: float,
    structure_weight: float,
    direction_weight: float,
    ignore_size: bool,
    diffusion: int,
    use_labels: bool,
    use_attributes: bool,
    exact: bool,
) -> Probes:
    code = None
    if data_weight:
        code = NodeCode.fit(graphs, use_labels, use_attributes, DATA_WIDTH, whiten=True)
    scaling = Scaling.fit(structure(graphs), DATA_WIDTH) if structure_weight else None
    settings = data_weight, structure_weight, ignore_size, diffusion, use_labels, use_attributes
    further = direction_weight * arrows.points_one_way(graphs), direction_weight * graphs.signed
    origin = digest_of(graphs.content_digest, settings, further)
    return Probes(
        code,
        data_weight,
        diffusion,
        scaling,
        structure_weight,
        *further,
        ignore_size,
        exact,
        origin,
    )


def _weight(name: str, label: str, explanation: str, default: float) -> Parameter:
    stops = (0.0, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0)
    return Parameter(
        name, label, explanation, default, "float", low=0, high=1000, values=stops, prominent=True
    )


DIRECTION_WEIGHT = _weight(
    "direction_weight",
    "Weight of direction and sign",
    "How much one-way and negative edges, and the triangles that they make, count.",
    1.0,
)
PARAMETERS = (
    _weight(
        "data_weight",
        "Weight of node data",
        "How much node labels and attributes count beside size and density.",
        0.5,
    ),
    _weight(
        "structure_weight",
        "Weight of local structure",
        "How much degrees, triangles and cores count beside size and density.",
        0.25,
    ),
    DIRECTION_WEIGHT,
    Parameter(
        "ignore_size",
        "Take size out",
        "Compares graphs node for node: two disjoint copies of a graph then equal one.",
        False,
        "bool",
        prominent=True,
    ),
    Parameter(
        "diffusion",
        "Diffusion steps",
        "Adds probes for the labels and attributes this many steps around each node.",
        0,
        "int",
        low=0,
        high=20,
        values=tuple(range(7)),
    ),
    USE_LABELS,
    USE_ATTRIBUTES,
    Parameter(
        "exact",
        "Exact distance",
        "Solves for the best rotation of each pair, which is much slower. The embedding's "
        "distance is never smaller, and at most 1.42 times as large.",
        False,
        "bool",
    ),
)

METHODS = (
    Method(
        "probe-mmfd",
        "Probe MMFD",
        "MMFD that also sees node labels, attributes and local structure.",
        _fit,
        PARAMETERS,
        has_embedding=True,
        cost=lambda nodes, settings: 4e-5 if settings.get("exact") else 2e-7,
        sees=LABELS,
        sees_direction=True,
        has_shares=True,
        search={"ignore_size": (False, True), "diffusion": (0, 2)},
    ),
)
