"""NetworkX's and igraph's graphs, whose nodes and edges carry named values.

A node's "label" and "attributes" and an edge's "weight" and "label" are what they say, and
coordinates are the nodes' places. A graph's "label" is its class, and its other single values are
columns. A note names the rest.
"""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges, not_used
from mfd_core.graphs.direction import ARCS, EDGES
from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.graphs.places import places_in
from mfd_core.graphs.values import as_column, with_gaps

Values = Mapping[Any, Any]


@dataclass
class Parts:
    """One graph of either library. Its `ends` count its own nodes from 0."""

    values: Values
    ids: list[Any]
    nodes: Sequence[Values]
    ends: list[tuple[int, int]]
    edges: Sequence[Values]
    directed: bool


def of_networkx(graph: Any) -> Parts:
    position = {node: i for i, node in enumerate(graph)}
    ends = [(position[u], position[v]) for u, v in graph.edges()]
    nodes = [values for _, values in graph.nodes(data=True)]
    edges = [values for _, _, values in graph.edges(data=True)]
    return Parts(graph.graph, list(graph), nodes, ends, edges, graph.is_directed())


def of_igraph(graph: Any) -> Parts:
    def given(item: Any) -> dict[str, Any]:
        return {key: value for key, value in item.attributes().items() if value is not None}

    nodes, edges = list(map(given, graph.vs)), list(map(given, graph.es))
    ids = [values.pop("name", i) for i, values in enumerate(nodes)]
    values = {key: graph[key] for key in graph.attributes()}
    return Parts(values, ids, nodes, graph.get_edgelist(), edges, graph.is_directed())


def from_parts(
    graphs: Sequence[Parts],
    names: Sequence[str],
    *,
    node_label: Any = None,
    weight: Any = None,
    **rules: Any,
) -> GraphSet:
    """`node_label` and `weight` name other values than the usual ones, or none if False."""
    sizes, counts = [len(g.nodes) for g in graphs], [len(g.ends) for g in graphs]
    nodes, edges = [v for g in graphs for v in g.nodes], [v for g in graphs for v in g.edges]
    node_keys, edge_keys = keys_of(nodes), keys_of(edges)
    node_label = _chosen(node_label, "label", node_keys, "node_label")
    weight = _chosen(weight, "weight", edge_keys, "weight")
    weights = None
    if weight in edge_keys:
        weights = [
            w for g, name in zip(graphs, names, strict=True) for w in _weights(g, name, weight)
        ]
    places, axes = places_in(nodes, [key for key in node_keys if key != node_label])
    spare = [key for key in node_keys if key not in (node_label, "attributes", *axes)]
    values = [graph.values for graph in graphs]
    others = [key for key in keys_of(values) if key not in ("name", "label")]
    columns = _columns(values, others)
    notes = not_used("Node values", spare, "Set node_label= to use one.")
    unused = [key for key in edge_keys if key not in (weight, "label")]
    notes += not_used("Edge values", unused, "Set weight= to use one.")
    notes += not_used("Graph values", [key for key in others if str(key) not in columns])
    ends = np.array([pair for graph in graphs for pair in graph.ends], np.int64).reshape(-1, 2)
    ends += starts(sizes)[:-1].repeat(counts)[:, None]
    directed = [graph.directed for graph in graphs]
    numbered = all(graph.ids == list(range(len(graph.ids))) for graph in graphs)
    return from_edges(
        sizes,
        ends[:, 0],
        ends[:, 1],
        weights if weights and set(weights) != {1} else None,
        edge_labels=_if_any(edges, "label"),
        listing=ARCS if any(directed) else EDGES,
        two_way=~np.repeat(directed, counts),
        **rules,
        names=names,
        notes=notes,
        labels=_if_any(values, "label"),
        columns=columns,
        node_names=None if numbered else as_column([node for g in graphs for node in g.ids]),
        node_labels=_if_any(nodes, node_label),
        node_attributes=attributes_of([node.get("attributes") for node in nodes], sizes, names),
        node_places=places,
        node_columns=_columns(nodes, spare) if len(graphs) == 1 else {},
    )


def keys_of(items: Sequence[Values]) -> list[Any]:
    return list(dict.fromkeys(key for values in items for key in values))


def _chosen(asked: Any, usual: str, keys: list[Any], argument: str) -> Any:
    if asked is None or asked is False:
        return usual if asked is None else None
    if asked not in keys:
        listed = ", ".join(map(repr, keys)) or "none"
        raise InputError(f"{argument}={asked!r} is not among the values here: {listed}.")
    return asked


def _columns(items: Sequence[Values], keys: list[Any]) -> dict[str, np.ndarray]:
    """Those of the values that are single numbers or texts."""
    listed = {str(key): [values.get(key) for values in items] for key in keys}
    return {
        name: with_gaps(values)
        for name, values in listed.items()
        if all(isinstance(value, str | numbers.Real | None) for value in values)
    }


def _weights(graph: Parts, name: str, key: Any) -> list[float]:
    weights = []
    for (u, v), values in zip(graph.ends, graph.edges, strict=True):
        try:
            weights.append(float(values.get(key, 1)))
        except (TypeError, ValueError):
            weights.append(math.nan)
        if not math.isfinite(weights[-1]):
            raise InputError(
                f"Graph {name!r}: the edge ({graph.ids[u]!r}, {graph.ids[v]!r}) has the weight "
                f"{values[key]!r}. Weights must be finite numbers."
            )
    return weights


def _if_any(items: Sequence[Values], key: Any) -> np.ndarray | None:
    values = [item.get(key) for item in items]
    return as_column(values) if any(value is not None for value in values) else None


def attributes_of(rows: list[Any], sizes: list[int], names: Sequence[str]) -> np.ndarray | None:
    if all(row is None for row in rows):
        return None
    table: list[np.ndarray] = []
    for row in rows:
        try:
            vector = np.asarray(row, float).ravel()
        except (TypeError, ValueError, OverflowError):
            vector = np.array([np.nan])
        if not np.isfinite(vector).all() or (table and len(vector) != len(table[0])):
            name = names[int(np.searchsorted(np.cumsum(sizes), len(table), side="right"))]
            raise InputError(
                f'Graph {name!r}: a node has the "attributes" {row!r:.80}. Every node needs the '
                "same number of finite values."
            )
        table.append(vector)
    return np.array(table)
