import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from mfd_core.spectral.large import leading

GRAPHS = {
    "geometric": lambda: nx.random_geometric_graph(500, 0.07, seed=0),
    "hubs": lambda: nx.barabasi_albert_graph(700, 1, seed=0),
    "dense": lambda: nx.gnp_random_graph(300, 0.8, seed=0),
    "grid": lambda: nx.grid_2d_graph(18, 18),
    "star": lambda: nx.star_graph(300),
    "path": lambda: nx.path_graph(260),
    "twins": lambda: nx.disjoint_union_all([nx.gnp_random_graph(80, 0.1, seed=0)] * 4),
}


@pytest.mark.parametrize("spread", [0, 6])
@pytest.mark.parametrize("kind", GRAPHS)
def test_eigenpairs_are_the_dense_solvers(kind, spread):
    """`spread` is the number of powers of ten that the weights cover."""
    upper = sparse.triu(nx.to_scipy_sparse_array(GRAPHS[kind](), dtype=float))
    upper.data *= 10 ** np.random.default_rng(0).uniform(0, spread, upper.nnz)
    matrix = sparse.csr_array(upper + upper.T + sparse.eye_array(upper.shape[0]))
    sizes, vectors = (part[..., :32] for part in leading(matrix, 32))
    exact = np.sort(abs(np.linalg.eigvalsh(matrix.toarray())))[::-1]
    assert abs(sizes - exact[:32]).max() < 1e-10 * exact[0]
    assert abs(vectors.T @ vectors - np.eye(32)).max() < 1e-9
    assert abs(matrix @ (matrix @ vectors) - vectors * sizes**2).max() < 1e-9 * exact[0] ** 2
