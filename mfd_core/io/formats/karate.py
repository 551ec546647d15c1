"""The JSON of graph2vec and of Karate Club's datasets.

graph2vec has one graph a file: {"edges": [[0, 1], ...], "features": {"0": "C", ...}}. A feature is
its node's label, or its attributes if it is a list, and "target" is the graph's class. Karate Club
has all graphs in one file, each a list of edges under its name. Nothing is lost.
"""

import re
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.direction import ROWS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.values import as_column
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import Network, assemble
from mfd_core.io.options import Options


def is_graph2vec(top: Any) -> bool:
    if not isinstance(top, dict) or "nodes" in top or not isinstance(top.get("edges"), list):
        return False
    return isinstance(top.get("features", top.get("labels")), dict)


def is_collection(top: Any) -> bool:
    """Whether each value is a list of edges, as far as its first item shows."""
    if not isinstance(top, dict) or {"nodes", "edges", "links"} & set(map(str.lower, top)):
        return False
    lists = all(isinstance(edges, list) for edges in top.values())
    return lists and any(top.values()) and all(_is_edge(e[0]) for e in top.values() if e)


def parse_graph2vec(top: dict[str, Any], name: str, options: Options) -> GraphSet:
    target = top.get("target", top.get("label"))
    network = Network({"label": target} if isinstance(target, str | int | float) else {})
    for node, feature in top["features" if "features" in top else "labels"].items():
        key = "attributes" if isinstance(feature, list) else "node_label"
        network.nodes[_id(node)] = {key: feature}
    for number, edge in enumerate(top["edges"], 1):
        _check_edge(edge, f"edge {number:,}")
        source, target = _id(edge[0]), _id(edge[1])
        network.nodes.setdefault(source, {})
        network.nodes.setdefault(target, {})
        network.add_edge(
            source, target, {"weight": edge[2]} if edge[2:] else {}, f"edge {number:,}"
        )
    if all(isinstance(node, int) for node in network.nodes):
        network.nodes = {node: network.nodes[node] for node in sorted(network.nodes)}
    return assemble([network], name, options)


def parse_collection(top: dict[str, list[Any]], options: Options) -> GraphSet:
    graphs = {name: edges for name, edges in top.items() if edges}
    limits.check_size(len(graphs), edges=sum(map(len, graphs.values())))
    nodes: list[Any] = []
    ends: list[int] = []
    sizes, weights = [], []
    for name, edges in graphs.items():
        place = f"graph {name!r:.40}"
        for edge in edges:
            _check_edge(edge, place)
        ids = list(dict.fromkeys(node for edge in edges for node in edge[:2]))
        if all(isinstance(node, int) for node in ids):
            ids.sort()
        numbers = {node: i for i, node in enumerate(ids, len(nodes))}
        ends += [numbers[node] for edge in edges for node in edge[:2]]
        weights += [text.weight(edge[2], place) if edge[2:] else 1.0 for edge in edges]
        nodes += ids
        sizes.append(len(ids))
    pairs = np.array(ends).reshape(-1, 2)
    return from_edges(
        sizes,
        pairs[:, 0],
        pairs[:, 1],
        None if options.weight is False or set(weights) == {1} else weights,
        listing=ROWS,
        **options.rules,
        names=list(graphs),
        node_names=as_column(nodes),
        notes=counted("Graphs without nodes, left out", len(top) - len(graphs)),
    )


def _is_edge(edge: Any) -> bool:
    if not isinstance(edge, list) or len(edge) not in (2, 3):
        return False
    return isinstance(edge[0], int | str) and isinstance(edge[1], int | str)


def _check_edge(edge: Any, place: str) -> None:
    if not _is_edge(edge):
        raise InputError(f"{place}: expected two nodes, not {edge!r:.40}.")


def _id(node: int | str) -> int | str:
    """JSON's keys are text, even where the edges give the same nodes as numbers."""
    return int(node) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", str(node)) else node
