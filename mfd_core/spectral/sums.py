"""g(G) = sqrt(1ᵀ|A|1) / n, at full rank and at rank d. Picks the solver for each graph."""

from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet, runs
from mfd_core.runtime import cache
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.uncompiled import stands_in_for
from mfd_core.runtime.work import Work, spans
from mfd_core.spectral.bases import TIE
from mfd_core.spectral.carried import dense
from mfd_core.spectral.factors import check_dense, self_looped
from mfd_core.spectral.quadrature import mean_magnitudes
from mfd_core.spectral.tridiagonal import gauss_rule, reduce

#: Up to this size a graph's whole spectrum is found and kept, so that any rank is a look-up.
WHOLE_SPECTRUM_NODES = 700


def mean_factor_norms(graphs: GraphSet, rank: int | None, tol: float, work: Work) -> np.ndarray:
    """g of each graph, within `tol` relative. `tol=0` uses dense solvers throughout."""

    def compute() -> np.ndarray:
        if rank is None and tol > 0:
            means = _by_quadrature(graphs, tol, work)
        else:
            means = np.full(len(graphs), np.nan)
        left = np.isnan(means)
        if left.any():
            rest = graphs if left.all() else graphs[left]
            means[left] = _by_spectrum(rest, rank, tol, work)
        return np.sqrt(means / graphs.n_nodes)

    return cache.remember(("g", graphs.structure_digest, rank, tol), compute)


def is_quick_at_any_rank(graphs: GraphSet) -> bool:
    """Whether all the graphs' whole spectra take no more than about a second."""
    sizes = graphs.n_nodes
    return bool(sizes.max() <= WHOLE_SPECTRUM_NODES and _costs(sizes).sum() <= 3e9)


def _costs(sizes: np.ndarray) -> np.ndarray:
    return sizes**2.0 * (sizes + 150) + 1


def _arrays(graphs: GraphSet) -> tuple[np.ndarray, ...]:
    return graphs.offsets, graphs.indptr, graphs.indices, graphs.weights


def _blocks(costs: np.ndarray, least: float, most: float) -> list[tuple[int, int]]:
    """Enough blocks to keep the threads even, few enough that handing them out costs nothing."""
    return spans(costs, min(most, max(least, costs.sum() / 8)))


def _by_quadrature(graphs: GraphSet, tol: float, work: Work) -> np.ndarray:
    blocks = _blocks(graphs.n_nodes + graphs.n_edges, 5_000, 1e6)
    # g is a square root, so it has half the sum's relative error.
    parts = work.map("Measuring graphs", mean_magnitudes, blocks, *_arrays(graphs), 1.9 * tol)
    return np.concatenate(parts)


def _by_spectrum(graphs: GraphSet, rank: int | None, tol: float, work: Work) -> np.ndarray:
    sizes = graphs.n_nodes

    def partial_sums() -> np.ndarray:
        small = np.where(sizes <= WHOLE_SPECTRUM_NODES, sizes, 0.0)
        blocks = _blocks(_costs(small), 2e7, 4e7)
        return np.concatenate(work.map("Finding spectra", _partial_sums, blocks, *_arrays(graphs)))

    sums = cache.remember(("partial sums", graphs.structure_digest), partial_sums)
    means = sums[graphs.offsets[:-1] + np.minimum(sizes, rank or sizes) - 1]
    large = np.flatnonzero(sizes > WHOLE_SPECTRUM_NODES)
    if len(large):
        stage = "Finding large graphs' spectra"
        means[large] = work.map(stage, _large_mean, large.tolist(), graphs, rank, tol)
    return means


@compiled
def _partial_sums(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    block: tuple[int, int],
) -> np.ndarray:
    """1ᵀ|A|1 / n at rank 1, 2, ..., n for each small graph, laid out like its nodes."""
    start, stop = block
    sums = np.zeros(offsets[stop] - offsets[start])
    for graph in range(start, stop):
        first, n = offsets[graph], offsets[graph + 1] - offsets[graph]
        if n > WHOLE_SPECTRUM_NODES:
            continue
        matrix = dense(indptr, indices, weights, first, n)
        values, beside, shares = np.empty(n), np.empty(n), np.empty(n)
        reduce(matrix, values, beside, shares, np.int64(0))
        gauss_rule(values, beside, shares, n)
        _accumulate(values, shares, sums[first - offsets[start] :])
    return sums


@stands_in_for(_partial_sums)
def _partial_sums_in_numpy(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    block: tuple[int, int],
) -> np.ndarray:
    """Graphs of one size go to LAPACK together."""
    edges = offsets[block[0] : block[1] + 1]
    sums, sizes = np.zeros(edges[-1] - edges[0]), np.diff(edges)
    for n in np.unique(sizes[sizes <= WHOLE_SPECTRUM_NODES]):
        nodes = (edges[:-1][sizes == n, None] + np.arange(n)).ravel()
        degrees = indptr[nodes + 1] - indptr[nodes]
        entries, rows = runs(indptr[nodes], degrees), np.repeat(np.arange(len(nodes)), degrees)
        stack = np.tile(np.eye(n), (len(nodes) // n, 1))
        stack[rows, indices[entries] - nodes[rows - rows % n]] = weights[entries]
        values, vectors = np.linalg.eigh(stack.reshape(-1, n, n))
        order = np.argsort(-abs(values))
        values = np.take_along_axis(abs(values), order, 1)
        totals = np.cumsum(values * np.take_along_axis(vectors.sum(1), order, 1) ** 2 / n, 1)
        totals[:, :-1][-np.diff(values) <= TIE * values[:, :1]] = np.inf
        sums[nodes - edges[0]] = np.minimum.accumulate(totals[:, ::-1], 1)[:, ::-1].ravel()
    return sums


@stands_in_for(mean_magnitudes)
def _left_to_the_spectrum(*arguments: Any) -> np.ndarray:
    start, stop = arguments[-1]
    return np.full(stop - start, np.nan)


@compiled
def _accumulate(values: np.ndarray, shares: np.ndarray, sums: np.ndarray) -> None:
    """Running sums of |λ| share². An eigenspace counts whole from its first vector on."""
    n = len(values)
    for i in range(n):
        size, share, j = abs(values[i]), shares[i], i
        while j and values[j - 1] < size:
            values[j], shares[j] = values[j - 1], shares[j - 1]
            j -= 1
        values[j], shares[j] = size, share
    total, start = 0.0, 0
    for i in range(n):
        total += values[i] * shares[i] ** 2
        if i == n - 1 or values[i] - values[i + 1] > TIE * values[0]:
            for j in range(start, i + 1):
                sums[j] = total
            start = i + 1


def _large_mean(graphs: GraphSet, rank: int | None, tol: float, i: int) -> float:
    n = int(graphs.n_nodes[i])
    if tol > 0 and (mean := _if_one_eigenvalue_rules(graphs, i, tol)) is not None:
        return mean
    if tol > 0 and rank is not None and 6 * rank < n:
        from mfd_core.spectral.large import leading

        values, vectors = leading(self_looped(graphs, i), rank)
    else:
        check_dense(graphs, i, "Use a larger tol, or a rank far below that size.")
        values, vectors = np.linalg.eigh(self_looped(graphs, i).toarray())
    sums = np.empty(len(values))
    _accumulate(values.copy(), vectors.sum(axis=0) / np.sqrt(n), sums)
    return float(sums[min(rank or n, len(sums)) - 1])


def _if_one_eigenvalue_rules(graphs: GraphSet, i: int, tol: float) -> float | None:
    """The answer at every rank, if the top eigenvalue carries all but `tol` of it; else None.

    That holds for large dense graphs, whose other eigenvalues are slow to find. The ratios
    (Ax)_u / x_u enclose the top eigenvalue of a non-negative matrix, and Cauchy–Schwarz bounds what
    the rest of the spectrum can add.
    """
    matrix = graphs.adjacency(i)
    if graphs.weighted and (matrix.data < 0).any():
        return None
    vector = np.full(matrix.shape[0], matrix.shape[0] ** -0.5)
    ones = vector
    for step in range(20):
        product = matrix @ vector + vector
        if step == 0:
            degrees = product
        ratios = product / vector
        vector = product / np.linalg.norm(product)
        if np.ptp(ratios) <= 1e-7 * ratios[0]:
            value, share = ratios.mean(), vector @ ones
            top = value * share**2
            rest = np.linalg.norm(ones - share * vector)
            rest *= np.linalg.norm(degrees - value * share * vector)
            return float(top + rest / 2) if rest <= 3.8 * tol * top else None
        if not vector.min() > 1e-200:
            break
    return None
