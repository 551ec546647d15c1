"""Random twins that keep every node's degree, by swapping the ends of edges.

Two edges a-b and c-d become a-d and c-b, unless that would make a loop or repeat an edge (Maslov
and Sneppen, 2002). Among arcs, only like is swapped with like, so a node keeps its numbers of
one-way and of returned arcs (Milo and others, 2004). If a-d and c-b are joined already, both in one
other way, the two kinds change places: otherwise nothing could move in a league's table of results.
"""

from typing import Any

import numpy as np

from mfd_core.graphs.arrows import IN, MUTUAL, OUT, ways
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import (
    GraphSet,
    amounts,
    entry_rows,
    graph_of_entry,
    listed_once,
    starts,
    take,
)
from mfd_core.parameters import RANDOM_STATE
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.work import checkpoint

#: So many swaps are tried for each edge.
SWAPS = 10


def rewired(graphs: Any, random_state: int | None = 0) -> GraphSet:
    """Each graph's twin: the same nodes with the same degrees, joined at random.

    A graph's weights and edge labels are dealt out anew among its edges. Nodes keep their names and
    data, and graphs their classes and columns, except a molecule's SMILES. Where the degrees allow
    only one graph, as in a star or a clique, the edges stay. In directed graphs each node keeps its
    numbers of arcs out, in and both ways.

    Parameters:
        graphs: One graph, or several.
        random_state: The seed.

    Returns:
        The twins, in the same order.

    Example:
        >>> bool((mfd.rewired(graphs).n_edges == graphs.n_edges).all())
        True
    """
    graphs, random = checked(graphs), np.random.default_rng(RANDOM_STATE.check(random_state) or 0)
    ends = _swapped(graphs, random)
    entries = np.flatnonzero(listed_once(graphs))
    if graphs.weighted or graphs.edge_labels is not None:
        entries = entries[
            np.lexsort((random.random(len(entries)), graph_of_entry(graphs)[entries]))
        ]
    joined = from_edges(
        graphs.n_nodes,
        ends[:, 0],
        ends[:, 1],
        amounts(graphs)[entries] if graphs.weighted else None,
        directed=graphs.directed,
        edge_labels=take(graphs.edge_labels, entries),
        names=graphs.names,
    )
    return graphs.replace(
        indices=joined.indices,
        arcs=joined.arcs,
        weights=joined.weights,
        edge_labels=joined.edge_labels,
        columns={name: values for name, values in graphs.columns.items() if name != "smiles"},
        title=f"{graphs.title}, rewired",
    )


def _swapped(graphs: GraphSet, random: np.random.Generator) -> np.ndarray:
    """(edges, 2) ends of the twins' edges or arcs, graph by graph."""
    rows, way = entry_rows(graphs), ways(graphs)
    once = (way == OUT) | ((way == MUTUAL) & (rows < graphs.indices))
    ends, mutual = np.column_stack([rows[once], graphs.indices[once]]), way[once] == MUTUAL
    bounds = starts(graphs.undirected.n_edges)
    for first in range(0, len(graphs), 256):
        checkpoint()
        _swap_in_each(ends, mutual, bounds[first : first + 257], SWAPS, random)
    if not graphs.directed:
        return ends
    arcs = np.vstack([ends, ends[mutual, ::-1]])
    return arcs[np.argsort(arcs[:, 0], kind="stable")]


@compiled
def _swap_in_each(
    ends: np.ndarray, mutual: np.ndarray, bounds: np.ndarray, swaps: int, random: Any
) -> None:
    for graph in range(len(bounds) - 1):
        first, stop = bounds[graph], bounds[graph + 1]
        _swap(ends[first:stop], mutual[first:stop], swaps, random)


@compiled
def _swap(ends: np.ndarray, mutual: np.ndarray, swaps: int, random: Any) -> None:
    """In place. The edges are in a hash table: `heads` starts a chain, and `links` continues it."""
    count, size = len(ends), 4
    while size < 4 * count:
        size *= 2
    heads, links = np.full(size, -1, np.int32), np.empty(count, np.int32)
    for edge in range(count):
        _enter(ends, heads, links, edge)
    for _ in range(swaps * count):
        ab, end = int(random.random() * count), int(random.random() * 2 * count)
        cd, side = end // 2, end % 2
        a, b, c, d = ends[ab, 0], ends[ab, 1], ends[cd, 1 - side], ends[cd, side]
        way = _way(ends, mutual, ab, a)
        if a == d or c == b or way != _way(ends, mutual, cd, c):
            continue
        ad, cb = _find(ends, heads, links, a, d), _find(ends, heads, links, c, b)
        across = _way(ends, mutual, ad, a)
        if across == way or across != _way(ends, mutual, cb, c):
            continue
        _move(ends, heads, links, ab, b, d)
        _move(ends, heads, links, cd, d, b)
        if across:
            _move(ends, heads, links, ad, d, b)
            _move(ends, heads, links, cb, b, d)


@compiled
def _move(
    ends: np.ndarray, heads: np.ndarray, links: np.ndarray, edge: int, old: int, new: int
) -> None:
    _remove(ends, heads, links, edge)
    ends[edge, int(ends[edge, 1] == old)] = new
    _enter(ends, heads, links, edge)


@compiled
def _way(ends: np.ndarray, mutual: np.ndarray, edge: int, node: int) -> int:
    """How an edge points as one of its nodes sees it; 0 if there is no edge."""
    if edge < 0:
        return 0
    if mutual[edge]:
        return MUTUAL
    return OUT if ends[edge, 0] == node else IN


@compiled
def _chain(u: int, v: int, size: int) -> int:
    return ((min(u, v) * 2654435761 + max(u, v) * 1640531527) >> 3) & (size - 1)


@compiled
def _find(ends: np.ndarray, heads: np.ndarray, links: np.ndarray, u: int, v: int) -> int:
    """The edge between two nodes, or -1."""
    edge = heads[_chain(u, v, len(heads))]
    while edge >= 0:
        a, b = ends[edge, 0], ends[edge, 1]
        if (a == u and b == v) or (a == v and b == u):
            break
        edge = links[edge]
    return edge


@compiled
def _enter(ends: np.ndarray, heads: np.ndarray, links: np.ndarray, edge: int) -> None:
    chain = _chain(ends[edge, 0], ends[edge, 1], len(heads))
    links[edge], heads[chain] = heads[chain], edge


@compiled
def _remove(ends: np.ndarray, heads: np.ndarray, links: np.ndarray, edge: int) -> None:
    chain = _chain(ends[edge, 0], ends[edge, 1], len(heads))
    earlier = heads[chain]
    if earlier == edge:
        heads[chain] = links[edge]
        return
    while links[earlier] != edge:
        earlier = links[earlier]
    links[earlier] = links[edge]
