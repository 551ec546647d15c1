"""Compiled colour refinement with individualisation: an order of nodes that ignores numbering.

A partition is a (4, n) array: the nodes in order, each node's place, the start of each node's
cell, and at each cell's start its size. Cells only ever split in place, and every choice is made by
place or by hash, never by a node's number.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled

ORDER, PLACE, CELL, SIZE = range(4)
STACK, WAITING, HITS, TOUCHED, MEMBERS = range(5)
#: Steps that one graph may spend on trying each node of a cell that refinement cannot split.
LOOKAHEAD_BUDGET = 20_000_000


@compiled
def mix(value: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    x = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@compiled
def _sort(items: np.ndarray, start: int, stop: int, keys: np.ndarray) -> None:
    """Shell sort of `items[start:stop]` by `keys[item]`; the runs are mostly tiny."""
    gap = 1
    while gap * 9 < stop - start:
        gap = 3 * gap + 1
    while gap:
        for i in range(start + gap, stop):
            item, j = items[i], i
            while j >= start + gap and keys[items[j - gap]] > keys[item]:
                items[j] = items[j - gap]
                j -= gap
            items[j] = item
        gap //= 3


@compiled
def _move(part: np.ndarray, node: int, place: int) -> None:
    other, old = part[ORDER, place], part[PLACE, node]
    part[ORDER, old], part[PLACE, other] = other, old
    part[ORDER, place], part[PLACE, node] = node, place


@compiled
def _split(
    part: np.ndarray, scratch: np.ndarray, keys: np.ndarray, cell: int, hits: int, top: int
) -> int:
    """Split off the last `hits` nodes of a cell by key, and stack the pieces. Returns the top."""
    stop = cell + part[SIZE, cell]
    first = stop - hits
    _sort(part[ORDER], first, stop, keys)
    part[SIZE, cell] = first - cell
    piece = first
    for place in range(first, stop):
        node = part[ORDER, place]
        if place == first or keys[node] != keys[part[ORDER, place - 1]]:
            piece = place
            part[SIZE, piece] = 0
        part[PLACE, node], part[CELL, node] = place, piece
        part[SIZE, piece] += 1
    # The largest piece says nothing that the others and the old cell do not.
    largest = piece = cell
    while piece < stop and not scratch[WAITING, cell]:
        if part[SIZE, piece] > part[SIZE, largest]:
            largest = piece
        piece += part[SIZE, piece]
    piece = cell
    while piece < stop:
        if piece != largest:
            scratch[STACK, top], scratch[WAITING, piece] = piece, 1
            top += 1
        piece += part[SIZE, piece]
    return top


@compiled
def _refine(
    graph: tuple, part: np.ndarray, scratch: np.ndarray, keys: np.ndarray, top: int
) -> np.uint64:
    """Split cells until equal nodes have equal neighbourhoods. Returns a hash of what happened."""
    indptr, neighbours, edge_keys, places = graph
    trace = np.uint64(0)
    while top:
        top -= 1
        splitter = scratch[STACK, top]
        scratch[WAITING, splitter] = 0
        members, touched = part[SIZE, splitter], 0
        for i in range(members):
            scratch[MEMBERS, i] = part[ORDER, splitter + i]
        for i in range(members):
            member = scratch[MEMBERS, i]
            for entry in range(indptr[member], indptr[member + 1]):
                node = neighbours[entry]
                cell = part[CELL, node]
                trace += mix(edge_keys[entry] + np.uint64(cell))
                if part[SIZE, cell] == 1:
                    continue
                last_unhit = cell + part[SIZE, cell] - scratch[HITS, cell] - 1
                if part[PLACE, node] <= last_unhit:
                    if scratch[HITS, cell] == 0:
                        scratch[TOUCHED, touched] = cell
                        touched += 1
                    scratch[HITS, cell] += 1
                    _move(part, node, last_unhit)
                    keys[node] = 0
                keys[node] += edge_keys[entry]
        _sort(scratch[TOUCHED], np.int64(0), touched, places)
        for i in range(touched):
            cell = scratch[TOUCHED, i]
            hits, scratch[HITS, cell] = scratch[HITS, cell], 0
            top = _split(part, scratch, keys, cell, hits, top)
        trace = mix(trace)
    return trace


@compiled
def _single_out(
    graph: tuple, part: np.ndarray, scratch: np.ndarray, keys: np.ndarray, node: int
) -> np.uint64:
    cell = part[CELL, node]
    _move(part, node, cell + part[SIZE, cell] - 1)
    top = _split(part, scratch, keys, cell, np.int64(1), np.int64(0))
    return _refine(graph, part, scratch, keys, top)


@compiled
def _all_twins(graph: tuple, part: np.ndarray, cell: int) -> bool:
    """Whether a cell's nodes share all neighbours, so that their order cannot matter."""
    indptr, neighbours, edge_keys, _ = graph
    shared = np.uint64(0)
    for place in range(cell, cell + part[SIZE, cell]):
        node = part[ORDER, place]
        outside, inside, inner_key = np.uint64(0), 0, np.uint64(0)
        for entry in range(indptr[node], indptr[node + 1]):
            if part[CELL, neighbours[entry]] != cell:
                outside += mix(edge_keys[entry] + np.uint64(neighbours[entry]))
            elif inside and edge_keys[entry] != inner_key:
                return False
            else:
                inside, inner_key = inside + 1, edge_keys[entry]
        if 0 < inside < part[SIZE, cell] - 1 or (place > cell and outside != shared):
            return False
        shared = outside
    return True


@compiled
def order_nodes(
    indptr: np.ndarray, neighbours: np.ndarray, edge_keys: np.ndarray, node_keys: np.ndarray
) -> np.ndarray:
    """One graph's nodes in canonical order: by falling degree, then as refinement splits them."""
    n = len(node_keys)
    graph = (indptr, neighbours, edge_keys, np.arange(n).astype(np.uint64))
    part, scratch = np.zeros((4, n), np.int64), np.zeros((5, n), np.int64)
    keys = np.empty(n, np.uint64)
    for node in range(n):
        part[ORDER, node] = node
        missing = np.uint64(n - (indptr[node + 1] - indptr[node]))
        keys[node] = (missing << np.uint64(36)) | (mix(node_keys[node]) >> np.uint64(28))
    part[SIZE, 0], scratch[WAITING, 0] = n, 1
    _refine(graph, part, scratch, keys, _split(part, scratch, keys, np.int64(0), n, np.int64(1)))
    budget = LOOKAHEAD_BUDGET
    for cell in range(n):
        twins = False
        while part[SIZE, cell] > 1:
            chosen = part[ORDER, cell]
            cost = part[SIZE, cell] * (n + len(neighbours))
            twins = twins or cost > budget or _all_twins(graph, part, cell)
            if not twins:
                budget -= cost
                least = np.uint64(0)
                for place in range(cell, cell + part[SIZE, cell]):
                    trace = _single_out(graph, part.copy(), scratch, keys, part[ORDER, place])
                    if place == cell or trace < least:
                        chosen, least = part[ORDER, place], trace
            _single_out(graph, part, scratch, keys, chosen)
    return part[ORDER].copy()
