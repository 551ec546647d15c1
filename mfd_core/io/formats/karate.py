"""The JSON of graph2vec and of Karate Club's datasets.

graph2vec has one graph a file: {"edges": [[0, 1], ...], "features": {"0": "C", ...}}. A feature is
its node's label, or its attributes if it is a list, and "target" is the graph's class. Karate Club
has all graphs in one file, each a list of edges under its name.
"""

import re
from typing import Any

from mfd_core.errors import InputError
from mfd_core.io.formats.networks import Network, Values


def networks_in(top: Any) -> list[Network]:
    """The graphs, or an empty list if the JSON is of neither kind."""
    if not isinstance(top, dict) or "nodes" in map(str.lower, top):
        return []
    key = "features" if "features" in top else "labels"
    if isinstance(top.get("edges"), list) and isinstance(top.get(key), dict):
        nodes = {
            _id(node): {"attributes" if isinstance(feature, list) else "node_label": feature}
            for node, feature in top[key].items()
        }
        target = "target" if "target" in top else "label"
        values = {"label": top[target]} if isinstance(top.get(target), str | int | float) else {}
        unused = [other for other in top if other not in ("edges", key, target)]
        return [_with_edges(Network(values, nodes, unused=unused), top["edges"], "the graph")]
    lists = all(isinstance(edges, list) and all(map(_is_edge, edges[:1])) for edges in top.values())
    if not lists or not any(top.values()) or {"edges", "links"} & set(map(str.lower, top)):
        return []
    return [
        _with_edges(Network({"name": k}), edges, f"graph {k!r:.40}") for k, edges in top.items()
    ]


def _with_edges(network: Network, edges: list[Any], place: str) -> Network:
    empty: Values = {}
    for edge in edges:
        if not _is_edge(edge):
            raise InputError(f"{place}: expected two nodes, not {edge!r:.40}.")
        values = {"weight": edge[2]} if len(edge) == 3 else empty
        network.add_edge(_id(edge[0]), _id(edge[1]), values, place)
    ids = list(dict.fromkeys([*network.nodes, *(end for e in network.edges for end in e[:2])]))
    if all(isinstance(node, int) for node in ids):
        ids.sort()
    network.nodes = {node: network.nodes.get(node, empty) for node in ids}
    return network


def _is_edge(edge: Any) -> bool:
    if not isinstance(edge, list) or len(edge) not in (2, 3):
        return False
    return isinstance(edge[0], int | str) and isinstance(edge[1], int | str)


def _id(node: int | str) -> int | str:
    """JSON's keys are text, even where the edges give the same nodes as numbers."""
    numeric = isinstance(node, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", node)
    return int(node) if numeric else node
