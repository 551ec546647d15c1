"""Each graph's factors as a cloud of points, set in its own frame and packed for the solver."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.method.distances.mfd import plane_turns
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.work import QUIET, Work, spans
from mfd_core.spectral.factors import canonical_factors

MAX_NODES = Parameter(
    "max_nodes",
    "Nodes sampled",
    "Larger graphs are represented by this many of their nodes, chosen at random. Faster, rougher.",
    None,
    "int",
    low=1,
    values=(10, 20, 50, 100, 200, 500, 1000),
    none="all nodes",
)
#: In larger clouds, coincident points (such as the leaves of one hub) become one heavier point.
MERGE_ABOVE = 64


@dataclass(frozen=True)
class Points:
    """Weighted clouds, one point a row. Cloud `i` uses only its first `ranks[i]` columns."""

    rows: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray
    ranks: np.ndarray

    def __getitem__(self, i: int) -> tuple[np.ndarray, np.ndarray]:
        run = slice(self.offsets[i], self.offsets[i + 1])
        return self.rows[run], self.weights[run]


@dataclass(frozen=True)
class Clouds:
    """Points scaled by sqrt(2β) in one float32 array.

    A row of `shapes` is a cloud's start, size and rank. From its start lie its points by point, its
    points by dimension, their half squared norms and their weights; padding weighs nothing.
    """

    packed: np.ndarray
    shapes: np.ndarray
    #: Each cloud's mean of 1 − k with itself.
    own: np.ndarray

    def squared_distances(
        self, moving: "Clouds", first: np.ndarray, second: np.ndarray, steps: int
    ) -> np.ndarray:
        return np.maximum(plane_turns.solve_pairs(*self.pairs(moving, first, second), steps), 0)

    def pairs(self, moving: "Clouds", first: np.ndarray, second: np.ndarray) -> tuple[Any, ...]:
        """The solver's arguments for turning clouds `second` of `moving` toward clouds `first`."""
        own = self.own[first] + moving.own[second]
        return self.packed, self.shapes, moving.packed, moving.shapes, first, second, own


def pack(points: Points, scale: float) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.diff(points.offsets)
    n, rank = (size + -size % plane_turns.PAD for size in (sizes, points.ranks))
    offsets = starts(2 * n * (rank + 1))
    shapes = np.column_stack([offsets[:-1], sizes, points.ranks])
    packed = np.zeros(offsets[-1] + 16, np.float32)
    packed = packed[-(packed.ctypes.data // 4) % 16 :]
    plane_turns.pack(
        np.multiply(points.rows, scale, dtype=np.float64), points.weights, shapes, packed
    )
    return packed, shapes


def clouds_of(points: Points, scale: float, work: Work = QUIET) -> Clouds:
    packed, shapes = pack(points, scale)
    blocks = spans(shapes[:, 1] ** 2.0, 2e7)
    parts = work.here("Weighing clouds", _own, blocks, packed, shapes)
    return Clouds(packed, shapes, np.concatenate(parts))


def _own(packed: np.ndarray, shapes: np.ndarray, block: tuple[int, int]) -> np.ndarray:
    each = np.arange(*block)
    pairs = packed, shapes, packed, shapes, each, each, np.zeros(len(each))
    return plane_turns.solve_pairs(*pairs, 0) / 2


def frames(stack: np.ndarray) -> np.ndarray:
    """For (s, n, d) clouds, (s, d, d) orthogonal matrices whose columns are each cloud's own axes.

    The first axis is the mean; the others are the principal axes across it, each pointing to where
    the cloud reaches farther. Two clouds in their own frames already agree in what matters most
    for small β, so the solver starts near its goal.
    """
    _, n, rank = stack.shape
    mean = stack.mean(axis=1)
    squares = (stack**2).sum(axis=2)
    size = squares.mean(axis=1) + 1e-300
    mean[:, 0] += 1e-12 * np.sqrt(size)
    lead = mean / np.linalg.norm(mean, axis=1, keepdims=True)
    along = (stack @ lead[:, :, None])[:, :, 0]
    onto = lead[:, :, None] * lead[:, None, :]
    across = np.eye(rank) - onto
    # A slight slope settles equal variances in the order of the canonical axes.
    slope = np.diag(np.linspace(1e-4, 0, rank))
    moments = stack.transpose(0, 2, 1) @ stack / (n * size[:, None, None]) + slope
    axes = np.linalg.eigh(across @ moments @ across + 2 * onto)[1][:, :, ::-1]
    reach = squares / size[:, None] + 3 * along / np.sqrt(size)[:, None]
    reach += 1e-4 * np.sin(np.arange(1, n + 1) ** 2)
    signs = np.where(reach[:, None, :] @ stack @ axes < 0, -1.0, 1.0)
    axes = axes * signs
    axes[:, :, 0] = lead
    return axes


def path_of(clouds: Clouds, points: Points, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The solver's run from the first cloud to the last: MFD² at the start and after each step,
    and the rotation of the last cloud, within both clouds' own frames."""
    last = len(clouds.shapes) - 1
    # The solver gives the turned points as many axes as the first of the listed clouds has.
    wide_first = Clouds(clouds.packed, clouds.shapes[[last, 0]], clouds.own[[last, 0]])
    pair = wide_first.pairs(clouds, np.array([1]), np.array([last]))
    moving, end = points[last][0][:, : points.ranks[last]], plane_turns.turned_points(*pair, steps)
    squares, turns = [], []
    for step in range(steps + 1):
        square, turned = plane_turns.turned_points(*pair, step)
        u, _, vt = np.linalg.svd(turned.T @ moving)
        squares.append(max(square[0], 0) if last else 0.0)
        turns.append(u @ vt)
        if square == end[0]:
            break
    return np.array(squares), np.array(turns)


def sample_of(n: int, max_nodes: int | None, seed: int | None) -> np.ndarray:
    """Which nodes of a canonical graph stand for it."""
    if max_nodes is None or n <= max_nodes:
        return np.arange(n)
    # One from each stretch of the canonical order, which runs from hubs to leaves.
    jitter = np.random.default_rng(seed or 0).random(max_nodes)
    return ((np.arange(max_nodes) + jitter) * n / max_nodes).astype(int)


def framed_points(
    graphs: GraphSet, rank: int | None, max_nodes: int | None, seed: int | None, work: Work
) -> Points:
    """The factors of canonical graphs, sorted by size, each in its own frame."""

    def compute() -> Points:
        rows = canonical_factors(graphs, rank, work)
        sizes = graphs.n_nodes
        cuts = {0, len(graphs), *(np.flatnonzero(np.diff(sizes)) + 1).tolist()}
        edges = sorted(cuts | {stop for _, stop in spans(sizes, 20_000)})
        blocks = list(itertools.pairwise(edges))
        parts = work.map("Framing clouds", _frame, blocks, rows, graphs.offsets, max_nodes, seed)
        rows, weights, counts = (np.concatenate([part[i] for part in parts]) for i in range(3))
        return Points(rows, weights, starts(counts), np.minimum(sizes, rows.shape[1]))

    return cache.remember(("points", graphs.structure_digest, rank, max_nodes, seed), compute)


def _frame(
    rows: np.ndarray,
    offsets: np.ndarray,
    max_nodes: int | None,
    seed: int | None,
    block: tuple[int, int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    start, stop = block
    n, width = int(offsets[start + 1] - offsets[start]), rows.shape[1]
    stack = rows[offsets[start] : offsets[stop], :n].reshape(stop - start, n, -1)
    stack = (stack @ frames(stack))[:, sample_of(n, max_nodes, seed)]
    # Symmetric clouds start on a saddle, where rounding noise would choose the way down.
    unit = 2.0 ** (np.frexp(abs(stack).max(axis=(1, 2), keepdims=True))[1] - 21)
    stack = np.rint(stack / unit) * unit + 0.0
    stack = np.pad(stack, ((0, 0), (0, 0), (0, width - stack.shape[2])))
    n = stack.shape[1]
    if n <= MERGE_ABOVE:
        return stack.reshape(-1, width), np.full(len(stack) * n, 1 / n), np.full(len(stack), n)
    kept, weights = [], []
    for cloud in stack:
        whole_rows = np.ascontiguousarray(cloud).view(f"V{8 * width}")[:, 0]
        _, first, counts = np.unique(whole_rows, return_index=True, return_counts=True)
        kept.append(cloud[first])
        weights.append(counts / n)
    return np.concatenate(kept), np.concatenate(weights), np.array([len(w) for w in weights])
