"""A collection as the arrays that the compiled searches read."""

from typing import Any, NamedTuple

import numpy as np

from mfd_core.graphs.arrows import both_ways
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import label_keys, value_keys
from mfd_core.graphs.patterns.ties import ABSENT, ANY, NEGATIVE, POSITIVE, Tie
from mfd_core.runtime import cache

#: Every label's key is odd, which leaves 0 to stand for no edge or for any label.
ONE = np.uint64(1)
#: An edge's key has a half for each way, that from the entry's row first. A half holds 28 bits of
#: the label's hash, then the way's three bits of `ties`, and a 1.
HALF, LABEL_BITS = np.uint64(32), np.uint64(0xFFFFFFF0_FFFFFFF0)


class Keyed(NamedTuple):
    offsets: np.ndarray
    indptr: np.ndarray
    indices: np.ndarray
    node_keys: np.ndarray
    edge_keys: np.ndarray


def keyed(graphs: GraphSet) -> Keyed:
    def compute() -> tuple[np.ndarray, np.ndarray]:
        nodes = np.ones(graphs.offsets[-1], np.uint64)
        edges = np.full(len(graphs.indices), key_of_tie(POSITIVE, POSITIVE) | ONE << HALF | ONE)
        if graphs.directed or graphs.signed:
            states = np.array([NEGATIVE, ABSENT, POSITIVE], np.uint64)
            forth, back = (states[np.sign(way).astype(int) + 1] for way in both_ways(graphs))
            edges = key_of_tie(forth, back) | ONE << HALF | ONE
        if graphs.node_labels is not None:
            nodes |= label_keys(graphs)
        if graphs.undirected.edge_labels is not None:
            edges |= _in_both_halves(value_keys(graphs.undirected.edge_labels))
        return nodes, edges

    keys = cache.remember(("pattern keys", graphs.content_digest), compute)
    return Keyed(graphs.offsets, graphs.indptr, graphs.indices, *keys)


def key_of_label(label: Any) -> np.uint64:
    return np.uint64(0) if label is None else value_keys(np.array([label], object))[0] | ONE


def key_of_edge_label(label: Any) -> np.uint64:
    return _in_both_halves(key_of_label(label))


def key_of_tie(forth: Any, back: Any) -> Any:
    return (np.uint64(forth) << HALF | np.uint64(back)) << ONE


def tie_of_key(key: np.uint64) -> Tie:
    return int(key) >> 33 & ANY, int(key) >> 1 & ANY


def _in_both_halves(hashes: Any) -> Any:
    return (hashes >> HALF << HALF | hashes >> HALF) & LABEL_BITS
