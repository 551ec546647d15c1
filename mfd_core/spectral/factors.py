"""Canonical eigenvectors, and the factors Φ = |Λ|^½ Vᵀ that are made from them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.canonical import canonical
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work, spans
from mfd_core.spectral.bases import canonical_bases, probes

#: Graphs above this size, and well above the rank, go to the sparse solver.
DENSE_NODES = 220
#: The most nodes for which a graph is ever held as a dense matrix.
MAX_DENSE_NODES = 10_000


@dataclass(frozen=True)
class Eigenpairs:
    """`values` (graphs, rank) holds falling |λ|; `vectors` (nodes, rank) the unit eigenvectors.

    A graph with fewer nodes than the rank is padded with zeros.
    """

    values: np.ndarray
    vectors: np.ndarray


def eigenpairs(
    graphs: GraphSet,
    rank: int | None,
    work: Work,
    *,
    self_loops: bool = True,
    node_keys: np.ndarray | None = None,
) -> Eigenpairs:
    """Eigenpairs in each graph's own node order; a renumbered graph gets the same rows."""
    form = canonical(graphs, work, node_keys)
    pairs = solve(form.graphs, rank, work, self_loops)
    missing = ((0, 0), (0, (rank or 0) - pairs.values.shape[1] if rank else 0))
    return Eigenpairs(
        np.pad(pairs.values[form.index], missing), np.pad(pairs.vectors[form.node_rows()], missing)
    )


def factors(graphs: GraphSet, rank: int | None, work: Work) -> np.ndarray:
    """(nodes, d) factors in each graph's own node order; d is at most the largest graph's size."""
    form = canonical(graphs, work)
    return canonical_factors(form.graphs, rank, work)[form.node_rows()]


def canonical_factors(graphs: GraphSet, rank: int | None, work: Work) -> np.ndarray:
    """`factors` of graphs that are canonical already."""
    pairs = solve(graphs, rank, work)
    return pairs.vectors * np.repeat(np.sqrt(pairs.values), graphs.n_nodes, axis=0)


def factor_clouds(graphs: GraphSet, rank: int | None, work: Work) -> list[np.ndarray]:
    """`canonical_factors` graph by graph, without the columns that a small graph leaves empty."""
    rows = canonical_factors(graphs, rank, work)
    return [rows[graphs.nodes_of(i), :n] for i, n in enumerate(graphs.n_nodes)]


def solve(graphs: GraphSet, rank: int | None, work: Work, self_loops: bool = True) -> Eigenpairs:
    """Eigenpairs of graphs as they are numbered. Nearby ranks share one solution."""
    largest = int(graphs.n_nodes.max())
    rank = min(rank or largest, largest)
    width = min(_rounded_up(rank, largest), largest)

    def compute() -> Eigenpairs:
        if graphs.offsets[-1] * width > 2**30:
            raise InputError(
                f"Rank {rank:,} needs {graphs.offsets[-1] * width / 2**27:,.0f} GiB for the "
                f"factors of {len(graphs):,} graphs. Use a lower rank or fewer graphs."
            )
        values, vectors = np.zeros((len(graphs), width)), np.zeros((graphs.offsets[-1], width))
        blocks = spans(graphs.n_nodes.astype(float) ** 2 + 500, 300_000)
        work.report("Finding factors", 0, len(blocks))
        shared = graphs, width, self_loops
        for done, (i, part) in enumerate(work.each(_solve_block, blocks, *shared), 1):
            start, stop = blocks[i]
            values[start:stop], vectors[graphs.offsets[start] : graphs.offsets[stop]] = part
            work.report("Finding factors", done, len(blocks))
        return Eigenpairs(values, vectors)

    pairs = cache.remember(("eigenpairs", graphs.structure_digest, width, self_loops), compute)
    return Eigenpairs(pairs.values[:, :rank], pairs.vectors[:, :rank])


def _rounded_up(rank: int, largest: int) -> int:
    return rank if largest > 20_000 else max(32, 1 << (rank - 1).bit_length())


def self_looped(graphs: GraphSet, i: int) -> sparse.csr_array:
    return graphs.undirected.adjacency(i) + sparse.eye_array(int(graphs.n_nodes[i]), format="csr")


def check_dense(graphs: GraphSet, i: int, advice: str) -> None:
    if graphs.n_nodes[i] > MAX_DENSE_NODES:
        raise InputError(
            f"Graph {graphs.names[i]!r} has {graphs.n_nodes[i]:,} nodes, and this needs its dense "
            f"matrix, which is limited to {MAX_DENSE_NODES:,}. {advice}"
        )


def _solve_block(
    graphs: GraphSet, width: int, self_loops: bool, block: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    start, stop = block
    offsets = graphs.offsets[start : stop + 1] - graphs.offsets[start]
    values, vectors = np.zeros((stop - start, width)), np.zeros((offsets[-1], width))
    first = start
    while first < stop:
        n, last = int(graphs.n_nodes[first]), first + 1
        if n > max(DENSE_NODES, 6 * width):
            from mfd_core.spectral.large import leading

            matrix = self_looped(graphs, first) if self_loops else graphs.adjacency(first)
            sizes, columns = leading(matrix, width)
            sizes, rows, hints = sizes[None], columns.T[None], probes(matrix)[None]
        else:
            check_dense(graphs, first, "Use a lower rank.")
            while last < stop and graphs.n_nodes[last] == n:
                last += 1
            stack = dense_stack(graphs, first, last) + np.eye(n) * self_loops
            signed, columns = np.linalg.eigh(stack)
            order = np.argsort(-abs(signed), axis=1, kind="stable")
            sizes = np.take_along_axis(abs(signed), order, 1)
            rows = columns.transpose(0, 2, 1)[np.arange(last - first)[:, None], order]
            hints = probes(stack)
        keep = min(n, width)
        sizes = np.where(sizes > 1e-12 * sizes[:, :1], sizes, 0.0)
        bases = canonical_bases(sizes, np.ascontiguousarray(rows), hints, keep)
        values[first - start : last - start, :keep] = sizes[:, :keep]
        vectors[offsets[first - start] : offsets[last - start], :keep] = bases.reshape(-1, keep)
        first = last
    return values, vectors


def dense_stack(graphs: GraphSet, first: int, last: int) -> np.ndarray:
    """The adjacency matrices of a run of graphs of one size."""
    n, base = int(graphs.n_nodes[first]), graphs.offsets[first]
    indptr = graphs.indptr[base : graphs.offsets[last] + 1]
    entries = slice(indptr[0], indptr[-1])
    stack = np.zeros((len(indptr) - 1, n))
    rows = np.repeat(np.arange(len(stack)), np.diff(indptr))
    stack[rows, (graphs.indices[entries] - base) % n] = graphs.weights[entries]
    return stack.reshape(-1, n, n)
