"""What direction and sign add to each edge, node and triangle."""

import numpy as np

from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, mirror_entries
from mfd_core.runtime import cache
from mfd_core.runtime.compiled import compiled

#: The columns of `triangles_by_kind`. The first seven are the closed triads of Holland and
#: Leinhardt, and add up to all triangles. The last counts those with one or three negative edges.
TRIANGLES = ("030T", "030C", "120D", "120U", "120C", "210", "300", "unbalanced")
OPEN_TRIADS = ("021D", "021U", "021C", "111D", "111U", "201")
OUT, IN, MUTUAL = 1, 2, 3


def both_ways(graphs: GraphSet) -> tuple[np.ndarray, np.ndarray]:
    """For each entry, the weight from its row to its column, and the weight back."""
    forth = amounts(graphs)
    return forth, forth[mirror_entries(graphs)] if graphs.directed else forth


def points_one_way(graphs: GraphSet) -> bool:
    """Whether direction says anything: some arc is not returned as it was given."""
    return graphs.arcs is not None and bool((graphs.arcs != graphs.weights).any())


def ways(graphs: GraphSet) -> np.ndarray:
    """For each entry, `OUT`, `IN` or `MUTUAL`, as its row sees it."""
    forth, back = both_ways(graphs)
    return (OUT * (forth != 0) + IN * (back != 0)).astype(np.int8)


def tie_kinds(graphs: GraphSet) -> np.ndarray:
    """For each entry, a number for the signs of its two ways. It is 0 for a plain edge."""
    forth, back = both_ways(graphs)
    return (3 * (1 - np.sign(forth)) + (1 - np.sign(back))).astype(np.uint64)


def per_node(graphs: GraphSet, values: np.ndarray) -> np.ndarray:
    """The sum of a value over each node's entries."""
    return np.bincount(entry_rows(graphs), values, int(graphs.offsets[-1]))


def degrees_by_way(graphs: GraphSet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's numbers of neighbours that it only points at, that only point at it, and both."""
    kinds = ways(graphs)
    return (
        per_node(graphs, kinds == OUT),
        per_node(graphs, kinds == IN),
        per_node(graphs, kinds == MUTUAL),
    )


def triangles_by_kind(graphs: GraphSet) -> np.ndarray:
    """(nodes, 8): how many triangles of each of `TRIANGLES` a node lies in."""

    def compute() -> np.ndarray:
        return _triangles(graphs.indptr, graphs.indices, ways(graphs), graphs.weights < 0, _KINDS)

    return cache.remember(("triangles by kind", graphs.structure_digest), compute)


def triad_census(graphs: GraphSet) -> np.ndarray:
    """(graphs, 13): the connected triads, `OPEN_TRIADS` and then the closed ones."""
    first = graphs.offsets[:-1]
    closed = np.add.reduceat(triangles_by_kind(graphs)[:, :7], first) / 3
    out, into, mutual = degrees_by_way(graphs)
    wedges = [out * (out - 1) / 2, into * (into - 1) / 2, out * into, mutual * into, mutual * out]
    wedges.append(mutual * (mutual - 1) / 2)
    return np.hstack([np.add.reduceat(np.column_stack(wedges), first) - closed @ _WEDGES, closed])


def _kind_of(uv: int, vw: int, wu: int) -> int:
    """The closed triad of a triangle, from the ways of its sides as one walks round it."""
    sides = [uv, vw, wu]
    while MUTUAL in sides and sides[0] != MUTUAL:
        sides = [*sides[1:], sides[0]]
    if sides.count(MUTUAL) == 1:
        return TRIANGLES.index(
            {(IN, OUT): "120D", (OUT, IN): "120U"}.get((sides[1], sides[2]), "120C")
        )
    plain = "030C" if uv == vw == wu else "030T"
    return TRIANGLES.index({2: "210", 3: "300"}.get(sides.count(MUTUAL), plain))


_KINDS = np.array([_kind_of(*sides) for sides in np.ndindex(4, 4, 4)]).reshape(4, 4, 4)
#: For each closed triad, the open ones that its three corners look like.
_WEDGES = np.array(
    [
        [1, 1, 1, 0, 0, 0],
        [0, 0, 3, 0, 0, 0],
        [1, 0, 0, 2, 0, 0],
        [0, 1, 0, 0, 2, 0],
        [0, 0, 1, 1, 1, 0],
        [0, 0, 0, 1, 1, 1],
        [0, 0, 0, 0, 0, 3],
    ]
)


@compiled
def _triangles(
    indptr: np.ndarray,
    indices: np.ndarray,
    way: np.ndarray,
    negative: np.ndarray,
    kinds: np.ndarray,
) -> np.ndarray:
    """Each triangle is met once, from its node of highest degree, so a hub's row is read once."""
    nodes = len(indptr) - 1
    counts, entry_to = np.zeros((nodes, 8), np.int64), np.full(nodes, -1, np.int64)
    rank = (indptr[1:] - indptr[:-1]) * nodes + np.arange(nodes)
    for u in range(nodes):
        for uv in range(indptr[u], indptr[u + 1]):
            entry_to[indices[uv]] = uv
        for uv in range(indptr[u], indptr[u + 1]):
            v = indices[uv]
            if rank[v] > rank[u]:
                continue
            for vw in range(indptr[v], indptr[v + 1]):
                w = indices[vw]
                uw = entry_to[w]
                if uw < indptr[u] or rank[w] > rank[v]:
                    continue
                wu = MUTUAL if way[uw] == MUTUAL else MUTUAL - way[uw]
                kind, odd = kinds[way[uv], way[vw], wu], negative[uv] ^ negative[vw] ^ negative[uw]
                for node in (u, np.int64(v), np.int64(w)):
                    counts[node, kind] += 1
                    counts[node, 7] += odd
    return counts
