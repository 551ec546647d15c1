"""Node-link JSON, as NetworkX, D3, vis.js, Graphology, Cytoscape and JSON Graph write it.

A file holds one graph, a list or dict of graphs, or one graph a line. NetworkX's adjacency data and
a bare list of edges are read too. A hyperedge joins each pair of its ends. Nested values are lost.
See `networks` for what values mean.
"""

import itertools
import json
from typing import Any

from mfd_core.errors import InputError
from mfd_core.io import limits
from mfd_core.io.formats.networks import Network, Values

_PARTS = {"nodes", "links", "edges", "elements"}


def networks_in(top: Any) -> list[Network]:
    if isinstance(top, list) and top:
        first = top[0]
        if all(map(_is_element, top)):
            return [_network({"elements": top}, None)]
        pair = isinstance(first, list) and len(first) in (2, 3) and isinstance(first[0], int | str)
        if pair or is_edge(first):
            return [_network({"edges": top}, None)]
    return _networks(top, None, 0)


def is_edge(item: Any) -> bool:
    return isinstance(item, dict) and not is_graph(item) and None not in _ends(_flat(item))


def is_graph(item: dict[str, Any]) -> bool:
    return any(key.lower() in _PARTS and isinstance(v, list | dict) for key, v in item.items())


def _is_element(item: Any) -> bool:
    """Cytoscape's nodes and edges, which may stand in one list."""
    if not isinstance(item, dict) or not isinstance(data := item.get("data"), dict):
        return False
    return not is_graph(item) and not is_graph(data) and ("id" in data or "source" in data)


def _lower(item: dict[str, Any]) -> Values:
    return {key.lower(): value for key, value in item.items() if value is not None}


def _networks(value: Any, name: str | None, depth: int) -> list[Network]:
    limits.check(depth, limits.MAX_DEPTH, "levels of nesting")
    if isinstance(value, list):
        return [network for item in value for network in _networks(item, None, depth + 1)]
    if not isinstance(value, dict):
        return []
    if is_graph(value):
        return [_network(_lower(value), name)]
    found = []
    for key, item in value.items():
        if key in ("graph", "graphs"):
            found += _networks(_with_captions_as_names(item), None, depth + 1)
        else:
            found += _networks(item, key, depth + 1)
    return found


def _with_captions_as_names(item: Any) -> Any:
    """In JSON Graph, a graph's "label" is text to show. Elsewhere it is a class."""
    graphs = item if isinstance(item, list) else [item]
    if not all(isinstance(g, dict) and "links" not in g and "name" not in g for g in graphs):
        return item
    labels = [graph["label"] for graph in graphs if "label" in graph]
    if not all(isinstance(label, str) for label in labels):
        return item
    keyed = all(isinstance(graph.get("nodes"), dict) for graph in graphs)
    if not keyed and len(set(labels)) < len(labels):
        return item
    return [{"name" if key == "label" else key: v for key, v in g.items()} for g in graphs]


def _flat(item: dict[str, Any]) -> Values:
    """Some tools put the values one level down. A weight of null stays, to be refused."""
    values = _lower(item)
    levels = [item]
    for key in "data", "attributes", "metadata", "properties":
        if isinstance(values.get(key), dict):
            levels.append(values.pop(key))
            values = _lower(levels[-1]) | values
    if any("weight" in level or "Weight" in level for level in levels):
        values.setdefault("weight", None)
    return values


def _ends(values: Values) -> tuple[Any, Any]:
    return values.get("source", values.get("from")), values.get("target", values.get("to"))


def _id(value: Any) -> Any:
    if isinstance(value, dict):  # D3 swaps the ends of links for the nodes themselves.
        value = next((value[key] for key in ("id", "name", "index") if key in value), None)
    return json.dumps(value) if isinstance(value, list | dict) else value


def _list(data: Values, key: str) -> list[Any]:
    items = data.get(key, [])
    if isinstance(items, dict):
        return [{"id": k, **(v if isinstance(v, dict) else {})} for k, v in items.items()]
    if not isinstance(items, list):
        raise InputError(f'"{key}" must be a list, not {items!r:.40}.')
    return items


def _network(data: Values, name: str | None) -> Network:
    about = data.get("graph", data.get("data", data.get("metadata", data.get("attributes"))))
    values = {"name": name} if name else {}
    values |= {key: data[key] for key in ("name", "label", "class", "y") if key in data}
    values |= about if isinstance(about, dict) else {}
    scalars = {k: v for k, v in values.items() if isinstance(v, str | int | float)}
    network = Network(scalars, directed=_directed(data))
    data = _out_of_elements(data)
    has_ids = _add_nodes(network, _list(data, "nodes"))
    for i, item in enumerate(_links(data, list(network.nodes)), 1):
        _add_link(network, item, f"link {i:,}")
    for i, item in enumerate(_list(data, "hyperedges"), 1):
        _add_hyperedge(network, item, f"hyperedge {i:,}")
    if all(link.get("weight") is None for _, _, link, _ in network.edges):
        for _, _, link, _ in network.edges:
            link.pop("weight", None)
    _resolve_ends(network, has_ids)
    return network


def _directed(item: Values) -> bool | None:
    """What a graph or a link says of itself. Graphology has "undirected", and a type."""
    if isinstance(item.get("directed"), bool):
        return bool(item["directed"])
    if item.get("undirected") is True:
        return False
    kind = item["options"].get("type") if isinstance(item.get("options"), dict) else None
    return {"directed": True, "mixed": True, "undirected": False}.get(str(kind))


def _out_of_elements(data: Values) -> Values:
    """Cytoscape's "elements" as "nodes" and "edges". Its "group" only says which an element is."""
    elements = data.get("elements")
    if isinstance(elements, dict):
        parts = {key: _list(_lower(elements), key) for key in ("nodes", "edges")}
    elif isinstance(elements, list):
        items = [item for item in elements if isinstance(item, dict)]
        parts = {"nodes": [], "edges": []}
        for item in items:
            linked = item.get("group") == "edges" or is_edge(item)
            parts["edges" if linked else "nodes"].append(item)
    else:
        return data
    for item in itertools.chain(*parts.values()):
        if isinstance(item, dict) and item.get("group") in ("nodes", "edges"):
            del item["group"]
    return parts


def _add_nodes(network: Network, items: list[Any]) -> bool:
    """Returns whether the nodes have ids of their own."""
    has_ids = False
    for i, item in enumerate(items):
        item = item if isinstance(item, dict) else {"id": item}
        node = {key: value for key, value in _flat(item).items() if value is not None}
        # Graphology's "key" comes before an "id" that is only among the attributes.
        ids = [
            level[key] for level in (_lower(item), node) for key in ("id", "key") if key in level
        ]
        has_ids |= bool(ids)
        network.add_node(_id(ids[0] if ids else i), node, f"node {i + 1:,}")
    return has_ids


def _links(data: Values, ids: list[Any]) -> list[Any]:
    if "adjacency" not in data:
        return _list(data, "links" if data.get("links") or "edges" not in data else "edges")
    return [
        {**end, "source": node, "target": end.get("id")}
        for node, row in zip(ids, _list(data, "adjacency"), strict=False)
        for end in _list({"adjacency": row}, "adjacency")
        if isinstance(end, dict)
    ]


def _add_link(network: Network, item: Any, place: str) -> None:
    if isinstance(item, list) and len(item) in (2, 3):
        third = item[2] if item[2:] else {}
        extra = third if isinstance(third, dict) else {"weight": third}
        item = {**extra, "source": item[0], "target": item[1]}
    if not isinstance(item, dict):
        raise InputError(f"{place}: expected a source and a target, not {item!r:.40}.")
    link = _flat(item)
    source, target = map(_id, _ends(link))
    values = {k: x for k, x in link.items() if k not in ("from", "to", "directed", "undirected")}
    network.add_edge(source, target, values, place, _directed(link))


def _add_hyperedge(network: Network, item: Any, place: str) -> None:
    if not isinstance(item, dict):
        raise InputError(f"{place}: expected its nodes, not {item!r:.40}.")
    values = _flat(item)
    ends = [_id(end) for key in ("nodes", "source", "target") for end in _list(values, key)]
    values.pop("nodes", None)
    network.add_hyperedge(list(dict.fromkeys(ends)), values, place)


def _resolve_ends(network: Network, has_ids: bool) -> None:
    """Links name nodes by id, by the id as text, by name, or by position in the list."""
    ids = list(network.nodes)
    used = {end for edge in network.edges for end in edge[:2]}
    if not ids or used <= set(ids):
        return
    by_text = {str(node): node for node in ids}
    by_name = {str(v.get("name", v.get("label"))): node for node, v in network.nodes.items()}
    by_position = {str(i): node for i, node in enumerate(ids)}
    numeric_ids = has_ids and all(str(node).isdecimal() for node in ids)
    for lookup in by_text, by_name, {} if numeric_ids and 0 not in used else by_position:
        if all(str(end) in lookup for end in used):
            network.edges = [
                (lookup[str(u)], lookup[str(v)], link, place) for u, v, link, place in network.edges
            ]
            return
