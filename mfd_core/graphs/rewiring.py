"""Random twins that keep every node's degree, by swapping the ends of edges.

Two edges a-b and c-d become a-d and c-b, unless that would make a loop or repeat an edge (Maslov
and Sneppen, 2002).
"""

from typing import Any

import numpy as np

from mfd_core.graphs.build import from_edges
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import GraphSet, entry_rows, starts, take
from mfd_core.parameters import RANDOM_STATE
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.work import checkpoint

#: So many swaps are tried for each edge.
SWAPS = 10


def rewired(graphs: Any, random_state: int | None = 0) -> GraphSet:
    """Each graph's twin: the same nodes with the same degrees, joined at random.

    A graph's weights and edge labels are dealt out anew among its edges. Nodes keep their names and
    data, and graphs their classes and columns, except a molecule's SMILES. Where the degrees allow
    only one graph, as in a star or a clique, the edges stay.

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
    rows = entry_rows(graphs)
    entries = np.flatnonzero(rows < graphs.indices)
    ends = np.column_stack([rows[entries], graphs.indices[entries]])
    bounds = starts(graphs.n_edges)
    for first in range(0, len(graphs), 256):
        checkpoint()
        _swap_in_each(ends, entries, bounds[first : first + 257], SWAPS, random)
    joined = from_edges(
        graphs.n_nodes,
        ends[:, 0],
        ends[:, 1],
        graphs.weights[entries] if graphs.weighted else None,
        edge_labels=take(graphs.edge_labels, entries),
        names=graphs.names,
    )
    return graphs.replace(
        indices=joined.indices,
        weights=joined.weights,
        edge_labels=joined.edge_labels,
        columns={name: values for name, values in graphs.columns.items() if name != "smiles"},
        title=f"{graphs.title}, rewired",
    )


@compiled
def _swap_in_each(
    ends: np.ndarray, entries: np.ndarray, bounds: np.ndarray, swaps: int, random: Any
) -> None:
    """In place, graph by graph: swap the (edges, 2) `ends`, and shuffle the `entries`."""
    for graph in range(len(bounds) - 1):
        first, stop = bounds[graph], bounds[graph + 1]
        _swap(ends[first:stop], swaps, random)
        for edge in range(first + 1, stop):
            other = first + int(random.random() * (edge - first + 1))
            entries[edge], entries[other] = entries[other], entries[edge]


@compiled
def _swap(ends: np.ndarray, swaps: int, random: Any) -> None:
    """The edges are kept in a hash table: `heads` starts a chain, and `links` continues it."""
    count, size = len(ends), 4
    while size < 4 * count:
        size *= 2
    heads, links = np.full(size, -1, np.int32), np.empty(count, np.int32)
    for edge in range(count):
        _enter(ends, heads, links, edge)
    for _ in range(swaps * count):
        one, end = int(random.random() * count), int(random.random() * 2 * count)
        other, side = end // 2, end % 2
        a, b, c, d = ends[one, 0], ends[one, 1], ends[other, 1 - side], ends[other, side]
        if a == d or c == b or _has(ends, heads, links, a, d) or _has(ends, heads, links, c, b):
            continue
        _remove(ends, heads, links, one)
        _remove(ends, heads, links, other)
        ends[one, 1], ends[other, side] = d, b
        _enter(ends, heads, links, one)
        _enter(ends, heads, links, other)


@compiled
def _chain(u: int, v: int, size: int) -> int:
    return ((min(u, v) * 2654435761 + max(u, v) * 1640531527) >> 3) & (size - 1)


@compiled
def _has(ends: np.ndarray, heads: np.ndarray, links: np.ndarray, u: int, v: int) -> bool:
    edge = heads[_chain(u, v, len(heads))]
    while edge >= 0:
        a, b = ends[edge, 0], ends[edge, 1]
        if (a == u and b == v) or (a == v and b == u):
            return True
        edge = links[edge]
    return False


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
