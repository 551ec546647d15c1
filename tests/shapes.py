"""Graphs and plain references that several test modules use."""

import networkx as nx
import numpy as np


def dense(graph):
    return nx.to_numpy_array(graph)


def renumbered(matrix, seed=0):
    order = np.random.default_rng(seed).permutation(len(matrix))
    return matrix[np.ix_(order, order)]


def matrices(graphs):
    return [graphs.adjacency(i).toarray() for i in range(len(graphs))]


def random_graphs(count, low=3, high=40, seed=0, weighted=False):
    random = np.random.default_rng(seed)
    result = []
    for n in random.integers(low, high + 1, count):
        upper = np.triu(random.random((n, n)) < random.uniform(min(1.5 / n, 0.4), 0.5), 1).astype(
            float
        )
        upper *= (
            random.lognormal(size=(n, n)) * random.choice([1, 1, -1], (n, n)) if weighted else 1
        )
        result.append(upper + upper.T)
    return result


def symmetric_graphs():
    """Graphs full of equal eigenvalues and of nodes that look alike."""
    graphs = [
        *(nx.cycle_graph(n) for n in (4, 6, 9, 24)),
        nx.star_graph(7),
        nx.complete_graph(6),
        nx.complete_bipartite_graph(3, 5),
        nx.petersen_graph(),
        nx.hypercube_graph(4),
        nx.grid_2d_graph(5, 5),
        nx.balanced_tree(3, 3),
        nx.frucht_graph(),
        nx.random_regular_graph(3, 30, seed=1),
        nx.disjoint_union_all([nx.cycle_graph(3), nx.cycle_graph(3), nx.cycle_graph(6)]),
        nx.empty_graph(5),
    ]
    return [dense(graph) for graph in graphs]


def plain_g(matrix, rank=None):
    """g by a dense eigendecomposition; an eigenspace that the rank reaches counts whole."""
    values, vectors = np.linalg.eigh(matrix + np.eye(len(matrix)))
    sizes = abs(values)
    cut = np.sort(sizes)[::-1][min(rank or len(sizes), len(sizes)) - 1]
    return np.sqrt((sizes * vectors.sum(axis=0) ** 2)[sizes >= cut - 1e-9].sum()) / len(matrix)


def gaussian(x, y, beta):
    return np.exp(-beta * ((x[:, None] - y[None]) ** 2).sum(axis=2))


def plain_mmd(x, y, beta):
    own = gaussian(x, x, beta).mean() + gaussian(y, y, beta).mean()
    return np.sqrt(max(own - 2 * gaussian(x, y, beta).mean(), 0))
