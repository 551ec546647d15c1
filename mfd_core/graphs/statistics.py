"""Plain statistics of each graph, for tables, filters and explanations."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.graphs import arrows
from mfd_core.graphs.columns import label_word, same
from mfd_core.graphs.graphset import GraphSet, amounts, graph_of_entry, graph_of_node
from mfd_core.graphs.local_structure import triangles
from mfd_core.runtime import cache

PLAIN = (
    *("nodes", "edges", "density", "mean degree", "largest degree", "degree spread"),
    *("share of leaves", "components", "transitivity"),
)
OF_WEIGHTS = ("mean weight", "total weight")
OF_DIRECTION = ("reciprocity", "share of cycles", "out-degree spread", "in-degree spread")
OF_SIGN = ("share of negative edges", "share of balanced triangles")
NAMES = (*PLAIN, *OF_WEIGHTS, *OF_DIRECTION, *OF_SIGN)
#: Beyond this many pairs of neighbours, triangles are too slow to count unasked.
MAX_WEDGES = 2e9


def statistics(graphs: GraphSet) -> pd.DataFrame:
    """One row a graph. Degrees count neighbours, whatever the weights and directions."""

    def compute() -> pd.DataFrame:
        columns = [column for _, measure in _kinds(graphs) for column in measure(graphs)]
        return pd.DataFrame(dict(zip(_names(graphs), columns, strict=True)))

    return cache.remember(("statistics", graphs.structure_digest), compute)


def _kinds(graphs: GraphSet) -> list[tuple[tuple[str, ...], Callable[[GraphSet], list[Any]]]]:
    """The statistics that apply: their names, and what measures them."""
    signs_only = graphs.signed and bool((abs(graphs.weights) == 1).all())
    return [
        (PLAIN, _plain),
        *[(OF_WEIGHTS, _of_weights)] * (graphs.weighted and not signs_only),
        *[(OF_DIRECTION, _of_direction)] * arrows.points_one_way(graphs),
        *[(OF_SIGN, _of_sign)] * graphs.signed,
    ]


def _names(graphs: GraphSet) -> list[str]:
    return [name for names, _ in _kinds(graphs) for name in names]


def _plain(graphs: GraphSet) -> list[Any]:
    from scipy.sparse.csgraph import connected_components

    nodes, first = graphs.n_nodes, graphs.offsets[:-1]
    degrees = np.diff(graphs.indptr).astype(float)
    ends, squares = np.add.reduceat(degrees, first), np.add.reduceat(degrees**2, first)
    # On a symmetric matrix the strong components are the components, and need no transpose.
    count, part = connected_components(graphs.undirected.adjacency(), connection="strong")
    owner = np.empty(count, int)
    owner[part] = graph_of_node(graphs)
    closed = np.full(len(graphs), np.nan)
    if squares.sum() <= MAX_WEDGES:
        closed = 2 * np.add.reduceat(triangles(graphs), first)
    return [
        nodes,
        graphs.n_edges,
        (graphs.n_edges if graphs.directed else ends) / np.maximum(nodes * (nodes - 1), 1),
        ends / nodes,
        np.maximum.reduceat(degrees, first).astype(int),
        _spread(graphs, degrees),
        np.add.reduceat(degrees == 1, first) / nodes,
        np.bincount(owner),
        closed / np.maximum(squares - ends, 1),
    ]


def _spread(graphs: GraphSet, values: np.ndarray) -> np.ndarray:
    """The standard deviation over each graph's nodes."""
    mean, square = (
        np.add.reduceat(x, graphs.offsets[:-1]) / graphs.n_nodes for x in (values, values**2)
    )
    return np.sqrt(np.maximum(square - mean**2, 0))


def _over_edges(graphs: GraphSet, values: np.ndarray) -> np.ndarray:
    """Each graph's sum over its edges, or its arcs."""
    return np.bincount(graph_of_entry(graphs), values, len(graphs)) / (1 if graphs.directed else 2)


def _of_weights(graphs: GraphSet) -> list[Any]:
    total = _over_edges(graphs, amounts(graphs))
    return [total / np.maximum(graphs.n_edges, 1), total]


def _of_direction(graphs: GraphSet) -> list[Any]:
    out, into, mutual = arrows.degrees_by_way(graphs)
    kinds = _triangles_by_kind(graphs)
    return [
        np.add.reduceat(mutual, graphs.offsets[:-1]) / np.maximum(graphs.n_edges, 1),
        kinds["030C"] / (kinds["030C"] + kinds["030T"]),
        _spread(graphs, out + mutual),
        _spread(graphs, into + mutual),
    ]


def _of_sign(graphs: GraphSet) -> list[Any]:
    kinds = _triangles_by_kind(graphs)
    negative = _over_edges(graphs, amounts(graphs) < 0) / np.maximum(graphs.n_edges, 1)
    return [negative, 1 - kinds.pop("unbalanced") / kinds.sum(axis=1)]


def _triangles_by_kind(graphs: GraphSet) -> pd.DataFrame:
    """A share of none is NaN."""
    counts = np.zeros((len(graphs), len(arrows.TRIANGLES)))
    if (np.diff(graphs.indptr).astype(float) ** 2).sum() <= MAX_WEDGES:
        counts = np.add.reduceat(arrows.triangles_by_kind(graphs), graphs.offsets[:-1]) / 3
    return pd.DataFrame(counts, columns=arrows.TRIANGLES)


def node_summaries(graphs: GraphSet, most: int = 12) -> pd.DataFrame:
    """Each graph's share of the commonest node labels, and its means of the first attributes."""

    def compute() -> pd.DataFrame:
        table, first = {}, graphs.offsets[:-1]
        if graphs.node_labels is not None:
            codes, labels = pd.factorize(graphs.node_labels, use_na_sentinel=False)
            for code in np.argsort(-np.bincount(codes), kind="stable")[:most]:
                share = np.add.reduceat(codes == code, first) / graphs.n_nodes
                table[f"share of nodes labelled {labels[code]}"] = share
        if graphs.node_attributes is not None:
            sums = np.add.reduceat(np.nan_to_num(graphs.node_attributes[:, :most]), first)
            table |= {f"node attribute {i}": s / graphs.n_nodes for i, s in enumerate(sums.T, 1)}
        return pd.DataFrame(table, index=range(len(graphs)))

    return cache.remember(("node summaries", graphs.content_digest, most), compute)


def graph_table(graphs: GraphSet) -> pd.DataFrame:
    """Name, class, the statistics and the collection's own columns."""

    def compute() -> pd.DataFrame:
        table = {"name": graphs.names}
        if graphs.labels is not None:
            word = label_word(graphs)
            table[f"{word} (data)" if word in _names(graphs) else word] = graphs.labels
        return pd.DataFrame(table | dict(statistics(graphs).items()) | _own_columns(graphs))

    return cache.remember(("table", graphs.digest), compute)


def column_names(graphs: GraphSet) -> list[str]:
    """The columns of `graph_table` after name and class, without computing them."""
    return [*_names(graphs), *_own_columns(graphs)]


def _own_columns(graphs: GraphSet) -> dict[str, np.ndarray]:
    word = label_word(graphs)
    taken = "name", "class", word, "cluster", *PLAIN, "mean weight", *_names(graphs)
    return {
        f"{name} (data)" if name in taken else name: values
        for name, values in graphs.columns.items()
        if not (name == word == graphs.label_name and same(values, graphs.labels))
    }
