"""Where to draw a graph's nodes: at their own coordinates, or else by stress majorisation on hop
distances, the same every time."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mfd_core.graphs.canonical import canonical
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.places import in_square
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.work import Work

#: A larger graph is drawn as its best-connected part, with its strongest edges.
MAX_NODES, MAX_EDGES = 250, 900


@dataclass(frozen=True)
class Layout:
    #: The nodes that are drawn, and their places in the square from −1 to 1.
    nodes: np.ndarray
    places: np.ndarray
    #: (edges, 2) positions in `nodes`, and the edges' weights. If `directed`, they are arcs.
    edges: np.ndarray
    weights: np.ndarray
    simplified: bool
    directed: bool = False


def layout(graph: GraphSet, most: int = MAX_NODES) -> Layout:
    """The layout of a collection of one graph. Isomorphic graphs are drawn alike."""
    key = "layout", graph.structure_digest, digest_of(graph.node_places), most
    return cache.remember(key, lambda: _layout(graph, most))


def by_edges(count: int, edges: np.ndarray) -> np.ndarray:
    """Places for nodes that are given by their (edges, 2) pairs alone."""
    return _stress(_hops(count, edges))


def curled(count: int, edges: np.ndarray) -> np.ndarray:
    """Places for a few nodes, with chains bent so that they fill a square."""
    return _stress(_hops(count, edges) ** 0.72)


def _layout(graph: GraphSet, most: int) -> Layout:
    matrix, n = graph.undirected.adjacency(), int(graph.n_nodes[0])
    nodes = np.arange(n) if n <= most else _core(matrix, most)
    order = np.argsort(canonical(graph, Work()).places) if n <= most else nodes
    upper = sparse.triu(matrix[order][:, order], format="coo")
    kept = _backbone(upper, MAX_EDGES * max(1, len(nodes) // MAX_NODES))
    edges = np.column_stack([upper.row, upper.col])[kept]
    back = np.argsort(order)
    own = in_square(graph.node_places)
    places = _stress(_hops(len(nodes), edges))[back] if own is None else own[nodes]
    simplified = len(nodes) < n or len(kept) < upper.nnz
    edges, weights = np.argsort(back)[edges], upper.data[kept]
    if graph.directed and len(edges):
        edges = np.concatenate([edges, edges[:, ::-1]])
        weights = graph.adjacency()[tuple(nodes[edges].T)]
        edges, weights = edges[weights != 0], weights[weights != 0]
    return Layout(nodes, places, edges, weights, simplified, graph.directed)


def _backbone(upper: sparse.coo_array, most: int) -> np.ndarray:
    """Which edges to draw: the strongest, after those that it takes to keep each piece whole."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    if upper.nnz <= most:
        return np.argsort(-abs(upper.data), kind="stable")
    # Equal weights take turns at random, or the first few nodes would get all the edges.
    order = np.lexsort((np.random.default_rng(0).random(upper.nnz), -abs(upper.data)))
    ranks = sparse.coo_array((np.argsort(order) + 1.0, (upper.row, upper.col)), upper.shape)
    needed = np.zeros(upper.nnz, bool)
    needed[minimum_spanning_tree(ranks.tocsr()).data.astype(int) - 1] = True
    return order[np.argsort(~needed, kind="stable")[:most]]


def _core(matrix: sparse.csr_array, most: int) -> np.ndarray:
    """Nodes reached from the largest hub by always going on to the best-connected neighbours."""
    degrees = np.diff(matrix.indptr)
    taken, near = np.zeros(len(degrees), bool), np.zeros(len(degrees), bool)
    while taken.sum() < most:
        open_ = np.flatnonzero(near & ~taken)
        count = min(5, most - taken.sum()) if len(open_) else 1
        open_ = open_ if len(open_) else np.flatnonzero(~taken)
        chosen = open_[np.argsort(-degrees[open_], kind="stable")[:count]]
        taken[chosen], near[matrix[chosen].indices] = True, True
    return np.flatnonzero(taken)


def _hops(n: int, edges: np.ndarray) -> np.ndarray:
    from scipy.sparse.csgraph import shortest_path

    links = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (n, n))
    hops = shortest_path(links, directed=False, unweighted=True)
    return np.where(np.isfinite(hops), hops, 0.6 * hops[np.isfinite(hops)].max() + 1.5)


def _stress(hops: np.ndarray) -> np.ndarray:
    n = len(hops)
    if n < 3:
        return np.array([[-0.6, 0], [0.6, 0]])[:n] * (n - 1)
    squares = hops**2
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    places = vectors[:, :-3:-1] * np.sqrt(abs(values[:-3:-1]))
    places += 0.1 * np.random.default_rng(0).standard_normal((n, 2))
    pull = np.divide(1, squares, out=np.zeros((n, n)), where=squares > 0)
    solve = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / n)
    wanted = pull * hops
    for _ in range(60 if n < 100 else 30):
        gaps = np.sqrt(sum((axis - axis[:, None]) ** 2 for axis in places.T))
        push = wanted / (gaps + 1e-9)
        places = solve @ (push.sum(axis=1)[:, None] * places - push @ places)
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    return places / abs(places).max()
