"""The matrices Pᵀ|A|P, for probes P with one row a node. A has a self-loop on every node."""

import numpy as np
from scipy import sparse

from mfd_core.graphs.graphset import GraphSet, entry_rows, runs
from mfd_core.runtime.compiled import compiled

#: Graphs up to this size are decomposed. So are larger ones that are dense anyway.
DENSE_NODES = 200


def moments(graphs: GraphSet, probes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """(len(chosen), p, p) matrices of the `chosen` graphs, which are all of one size."""
    n = int(graphs.n_nodes[chosen[0]])
    columns = probes[runs(graphs.offsets[chosen], graphs.n_nodes[chosen])]
    columns = columns.reshape(len(chosen), n, -1)
    dense = (n <= DENSE_NODES) | (graphs.n_edges[chosen] * 40 > n * n)
    result = np.empty((len(chosen), probes.shape[1], probes.shape[1]))
    if dense.any():
        result[dense] = _by_decomposition(graphs[chosen[dense]], columns[dense])
    for i in np.flatnonzero(~dense):
        matrix = graphs.adjacency(chosen[i]) + sparse.eye_array(n, format="csr")
        result[i] = by_chebyshev(matrix, columns[i])
    return result


def _by_decomposition(graphs: GraphSet, probes: np.ndarray) -> np.ndarray:
    n = probes.shape[1]
    stack = np.zeros((len(graphs) * n, n))
    stack[entry_rows(graphs), graphs.indices % n] = graphs.weights
    values, vectors = np.linalg.eigh(stack.reshape(-1, n, n) + np.eye(n))
    factors = np.sqrt(np.abs(values))[:, :, None] * (vectors.transpose(0, 2, 1) @ probes)
    return factors.transpose(0, 2, 1) @ factors


def by_chebyshev(matrix: sparse.csr_array, probes: np.ndarray) -> np.ndarray:
    """Pᵀ f(A) P, where f is the Chebyshev series of |x| on an interval that holds the spectrum.

    Unlike Lanczos, the recurrence does not amplify rounding, so renumbering leaves no trace. With
    the spectrum in [−r, r] and degree m, f is off by at most 2r / (πm), and far less away from 0.
    """
    magnitudes, vector = abs(matrix), np.ones(matrix.shape[0])
    radius = np.inf
    for _ in range(8):
        # Collatz and Wielandt: for any positive vector, this ratio bounds every eigenvalue.
        image = magnitudes @ vector
        radius = min(radius, (image / vector).max())
        vector = image / image.max() + vector * 0.25
    terms = 1 << int(np.clip(np.log2(radius) + 4.25, 7, 10))
    k = np.arange(terms + 1)
    coefficients = 4 / np.pi * (-1.0) ** k / (1 - 4 * k**2)
    coefficients[0] /= 2
    parts = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data / radius
    product = probes.T @ _even_series(*parts, coefficients, np.ascontiguousarray(probes))
    return (product + product.T) * (radius / 2)


@compiled
def _even_series(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    coefficients: np.ndarray,
    probes: np.ndarray,
) -> np.ndarray:
    """Σ_k coefficients[k] T_2k(A) P."""
    total = coefficients[0] * probes
    current, other = probes.copy(), np.zeros(probes.shape)
    for degree in range(1, 2 * len(coefficients) - 1):
        twice = 2.0 if degree > 1 else 1.0
        share = 0.0 if degree % 2 else coefficients[degree // 2]
        for u in range(len(probes)):
            for column in range(probes.shape[1]):
                other[u, column] = -other[u, column]
            for entry in range(indptr[u], indptr[u + 1]):
                v, weight = indices[entry], twice * weights[entry]
                for column in range(probes.shape[1]):
                    other[u, column] += weight * current[v, column]
            for column in range(probes.shape[1]):
                total[u, column] += share * other[u, column]
        current, other = other, current
    return total
