"""Each graph renumbered in a way that ignores its numbering, with isomorphic graphs kept once.

Whatever is computed from the canonical copy cannot depend on how the nodes were numbered. The
order is found without backtracking, so two copies of a highly regular graph whose nodes look alike
but are not (some strongly regular graphs) may get different forms. Equal forms are always
isomorphic.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mfd_core.graphs.arrows import both_ways
from mfd_core.graphs.graphset import GraphSet, amounts, at_entries, runs
from mfd_core.graphs.refinement import mix, order_nodes
from mfd_core.runtime import cache
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.work import Work, spans


@dataclass(frozen=True)
class Canonical:
    #: The distinct graphs, structure only, by size and then key.
    graphs: GraphSet
    #: A hash of each distinct graph.
    keys: np.ndarray
    #: For each original graph, its place in `graphs`.
    index: np.ndarray
    #: For each original node, its number within its graph's canonical copy.
    places: np.ndarray

    def node_rows(self) -> np.ndarray:
        """For each original node, its number in the whole of `graphs`."""
        sizes = self.graphs.n_nodes[self.index]
        return np.repeat(self.graphs.offsets[self.index], sizes) + self.places


def canonical(graphs: GraphSet, work: Work, node_keys: np.ndarray | None = None) -> Canonical:
    """`node_keys`, one integer a node, keeps apart nodes that carry different data."""
    key = "canonical", graphs.structure_digest, digest_of(node_keys)
    return cache.remember(key, lambda: _canonical(graphs, work, node_keys))


def _canonical(graphs: GraphSet, work: Work, node_keys: np.ndarray | None) -> Canonical:
    total = int(graphs.offsets[-1])
    node_keys = np.zeros(total, np.uint64) if node_keys is None else node_keys.astype(np.uint64)
    # The order goes by rounded weights, so that noise in their last digits does not change it.
    rounded = graphs.weights.astype(np.float32).view(np.uint32).astype(np.uint64)
    exact = graphs.weights.view(np.uint64)
    if graphs.directed:
        forth, back = (way.astype(np.float32).view(np.uint32) for way in both_ways(graphs))
        rounded = forth | (forth ^ back).astype(np.uint64) << np.uint64(32)
        exact = amounts(graphs).view(np.uint64)
    arrays = graphs.offsets, graphs.indptr, graphs.indices, exact, rounded, node_keys
    blocks = spans(graphs.n_nodes + graphs.n_edges, 50_000)
    parts = work.map("Ordering nodes", _order_block, blocks, *arrays)
    places, all_keys = (np.concatenate([part[i] for part in parts]) for i in range(2))
    _, first, index = np.unique(all_keys, return_index=True, return_inverse=True)
    by_size = np.argsort(graphs.n_nodes[first], kind="stable")
    first, index = first[by_size], np.argsort(by_size)[index]
    bare = GraphSet(
        graphs.offsets,
        graphs.indptr,
        graphs.indices,
        graphs.weights,
        graphs.names,
        arcs=graphs.arcs,
    )
    distinct = bare[first]
    moved = places[runs(graphs.offsets[first], distinct.n_nodes)]
    moved = moved + np.repeat(distinct.offsets[:-1], distinct.n_nodes)
    old = np.argsort(moved)
    entries = np.arange(len(distinct.indices)), distinct.indices, distinct.indptr
    matrix = sparse.csr_array(entries, shape=(len(old), len(old)))[old]
    matrix.indices = moved[matrix.indices].astype(matrix.indices.dtype)
    matrix.has_sorted_indices = False
    matrix.sort_indices()
    distinct = distinct.replace(
        indptr=matrix.indptr, indices=matrix.indices, **at_entries(distinct, matrix.data)
    )
    return Canonical(distinct, all_keys[first], index, places)


@compiled
def _order_block(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    exact: np.ndarray,
    rounded: np.ndarray,
    node_keys: np.ndarray,
    block: tuple[int, int],
) -> tuple[np.ndarray, np.ndarray]:
    start, stop = block
    places = np.empty(offsets[stop] - offsets[start], np.int32)
    keys = np.empty(stop - start, np.uint64)
    for graph in range(start, stop):
        first, n = offsets[graph], offsets[graph + 1] - offsets[graph]
        base, entries = indptr[first], indptr[first + n] - indptr[first]
        rows, neighbours = np.empty(n + 1, np.int64), np.empty(entries, np.int64)
        edge_keys = np.empty(entries, np.uint64)
        for node in range(n + 1):
            rows[node] = indptr[first + node] - base
        for entry in range(entries):
            neighbours[entry] = indices[base + entry] - first
            edge_keys[entry] = mix(np.uint64(rounded[base + entry]))
        order = order_nodes(rows, neighbours, edge_keys, node_keys[first : first + n])
        place = places[first - offsets[start] :]
        for i in range(n):
            place[order[i]] = i
        key = np.uint64(0)
        for node in range(n):
            row = mix(np.uint64(place[node]))
            key += mix(row + mix(node_keys[first + node]))
            for entry in range(rows[node], rows[node + 1]):
                key += mix(mix(row + np.uint64(place[neighbours[entry]])) ^ exact[base + entry])
        keys[graph - start] = key
    return places, keys
