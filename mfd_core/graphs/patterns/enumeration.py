"""Every connected induced subgraph of a few nodes, once each: Wernicke's ESU (2006), compiled.

A subgraph's key hashes its shape and labels and ignores numbering. Its low bits hold its size.
"""

import numpy as np

from mfd_core.graphs.patterns.keys import HALF, Keyed
from mfd_core.graphs.refinement import mix
from mfd_core.runtime.compiled import compiled

LARGEST = 6
#: A key has this many bits, which leaves room above it for a graph's number within a block.
KEY_BITS = 54
#: Most subgraphs are met again in the same order, so so many of their keys are remembered.
REMEMBERED = 1 << 16


def nodes_in(keys: np.ndarray) -> np.ndarray:
    return (keys & np.uint64(7)).astype(int)


def edges_in(keys: np.ndarray) -> np.ndarray:
    return (keys >> np.uint64(3) & np.uint64(15)).astype(int)


@compiled
def totals(graphs: Keyed, largest: int, most: int, chosen: np.ndarray) -> np.ndarray:
    """How many subgraphs each chosen graph has. Counting stops once there are more than `most`."""
    found = np.zeros(len(chosen), np.int64)
    nothing, memory = np.empty(0, np.uint64), np.zeros((1, 2), np.uint64)
    for i in range(len(chosen)):
        found[i] = _walk(graphs, chosen[i], largest, most, nothing, memory)[0]
    return found


@compiled
def keys_of(graphs: Keyed, largest: int, chosen: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The keys of all subgraphs of the chosen graphs, whose `totals` are `counts`."""
    keys, at = np.empty(counts.sum(), np.uint64), 0
    memory = np.zeros((REMEMBERED, 2), np.uint64)
    for i in range(len(chosen)):
        _walk(graphs, chosen[i], largest, counts[i], keys[at : at + counts[i]], memory)
        at += counts[i]
    return keys


@compiled
def nodes_of(graphs: Keyed, graph: int, largest: int, place: int) -> np.ndarray:
    """The nodes of the subgraph at this place among one graph's `keys_of`, and then some others."""
    keys, memory = np.empty(place + 1, np.uint64), np.zeros((REMEMBERED, 2), np.uint64)
    return graphs.offsets[graph] + _walk(graphs, graph, largest, place, keys, memory)[1]


@compiled
def _walk(
    graphs: Keyed, graph: int, largest: int, most: int, keys: np.ndarray, memory: np.ndarray
) -> tuple[int, np.ndarray]:
    """Fill `keys`, or if it is empty only count. Returns the count and the last subgraph."""
    offsets, indptr, indices, node_keys, edge_keys = graphs
    first, n = offsets[graph], offsets[graph + 1] - offsets[graph]
    # At each depth, the nodes that may still be added are waiting[start[depth]:stop[depth]].
    waiting, seen = np.empty(n, np.int64), np.zeros(n, np.bool_)
    start, stop = np.zeros(LARGEST, np.int64), np.zeros(LARGEST, np.int64)
    # towards[node, depth] is the key of that node's edge to taken[depth].
    taken, towards = np.zeros(LARGEST, np.int64), np.zeros((n, LARGEST), np.uint64)
    small, history = np.zeros((LARGEST, LARGEST), np.uint64), np.zeros(LARGEST + 1, np.uint64)
    colours, count = np.empty((2, LARGEST), np.uint64), 0
    for root in range(n):
        waiting[0], seen[root], start[0], stop[0], depth = root, True, 0, 1, 0
        while depth >= 0:
            if not len(keys) and depth == largest - 1:
                count += stop[depth] - start[depth]
                start[depth] = stop[depth]
            if start[depth] == stop[depth]:
                depth -= 1
                if depth >= 0:
                    for entry in range(
                        indptr[first + taken[depth]], indptr[first + taken[depth] + 1]
                    ):
                        towards[indices[entry] - first, depth] = 0
                    for place in range(stop[depth], stop[depth + 1]):
                        seen[waiting[place]] = False
                continue
            node = taken[depth] = waiting[start[depth]]
            start[depth] += 1
            if len(keys):
                order = history[depth] + node_keys[first + node]
                small[depth, depth] = node_keys[first + node]
                for other in range(depth):
                    edge = towards[node, other]
                    small[other, depth], small[depth, other] = edge, edge << HALF | edge >> HALF
                    order = order * np.uint64(0x9E3779B97F4A7C15) + towards[node, other]
                order = history[depth + 1] = mix(order)
                slot = order & np.uint64(len(memory) - 1)
                if memory[slot, 0] != order:
                    memory[slot, 0], memory[slot, 1] = order, _key(small, depth + 1, colours)
                keys[count] = memory[slot, 1]
            count += 1
            if count > most:
                return count, taken
            if depth + 1 < largest:
                end = stop[depth]
                for entry in range(indptr[first + node], indptr[first + node + 1]):
                    other = indices[entry] - first
                    towards[other, depth] = edge_keys[entry]
                    if not seen[other]:
                        waiting[end], seen[other] = other, True
                        end += 1
                depth += 1
                start[depth], stop[depth] = start[depth - 1], end
    return count, taken


@compiled
def _key(small: np.ndarray, n: int, colours: np.ndarray) -> np.uint64:
    """Colour refinement of a matrix that has the nodes' keys on its diagonal.

    Refinement alone would confuse a few shapes of six nodes, so nodes also count their triangles.
    """
    now, after, edges = colours[0], colours[1], 0
    for u in range(n):
        now[u] = small[u, u]
        for v in range(n):
            if v != u and small[u, v]:
                edges += 1
                for w in range(n):
                    if w != u and w != v and small[u, w] and small[v, w]:
                        now[u] += mix(mix(mix(small[u, v]) + small[v, w]) + small[w, u])
    for _ in range(min(n - 1, 3)):
        for u in range(n):
            total = now[u]
            for v in range(n):
                if v != u and small[u, v]:
                    total += mix(mix(now[v]) + small[u, v])
            after[u] = mix(total)
        now, after = after, now
    total = np.uint64(0)
    for u in range(n):
        total += now[u]
    hashed = mix(total) >> np.uint64(64 - KEY_BITS + 7) << np.uint64(7)
    return hashed | np.uint64(edges // 2 * 8 + n)
