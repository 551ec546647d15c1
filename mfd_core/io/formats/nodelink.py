"""Node-link JSON, as NetworkX, D3, vis.js, Graphology, Cytoscape and JSON Graph write it.

A file holds one graph, a list or dict of graphs, or one graph a line. NetworkX's adjacency data and
a bare list of edges are read too. A hyperedge joins each pair of its ends. Edges may stand
under any key. See `networks` for what values mean.
"""

import itertools
import json
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.libraries import keys_of
from mfd_core.io import limits
from mfd_core.io.columns import ROLE_NAMES, find, pointing
from mfd_core.io.formats.networks import Network, Values

_PARTS = {"nodes", "vertices", "links", "edges", "elements"}
_ABOUT = ("graph", "data", "metadata", "attributes")
_OWN = ("name", "label", "class", "y")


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
    inside = {
        key: _networks(_with_captions_as_names(item), None, depth + 1)
        if key in ("graph", "graphs")
        else _networks(item, key, depth + 1)
        for key, item in value.items()
    }
    networks = list(itertools.chain(*inside.values()))
    if networks:
        networks[0].unused += [key for key in inside if not inside[key]]
    return networks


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
    """Take a list out of `data`. An object's keys are its items' ids."""
    items = data.pop(key, [])
    if isinstance(items, dict):
        return [{"id": k, **(v if isinstance(v, dict) else {})} for k, v in items.items()]
    if not isinstance(items, list):
        raise InputError(f'"{key}" must be a list, not {items!r:.40}.')
    return items


def _network(data: Values, name: str | None) -> Network:
    """What is read is taken out of `data`, so that the rest can be named."""
    values = {"name": name} if name else {}
    values |= {key: data.pop(key) for key in _OWN if key in data}
    for key in _ABOUT:
        values |= data.pop(key) if isinstance(data.get(key), dict) else {}
    scalars = {k: v for k, v in values.items() if isinstance(v, str | int | float)}
    network = Network(scalars, directed=_directed(data))
    data |= _out_of_elements(data.pop("elements", None))
    has_ids = _add_nodes(network, _list(data, "nodes" if "nodes" in data else "vertices"))
    for i, item in enumerate(_links(data, network), 1):
        _add_link(network, item, f"link {i:,}")
    for i, item in enumerate(_list(data, "hyperedges"), 1):
        own = _flat(item) if isinstance(item, dict) else {"nodes": item}
        ends = [_id(end) for key in ("nodes", "source", "target") for end in _list(own, key)]
        network.add_hyperedge(list(dict.fromkeys(ends)), own, f"hyperedge {i:,}")
    network.unused += [key for key in values if key not in scalars]
    network.unused += [
        key for key in data if data[key] != [] and key not in ("directed", "multigraph", "options")
    ]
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


def _out_of_elements(elements: Any) -> Values:
    """Cytoscape's "elements" as "nodes" and "edges". Its "group" only says which an element is."""
    parts: Values = _lower(elements) if isinstance(elements, dict) else {}
    for item in elements if isinstance(elements, list) else ():
        linked = isinstance(item, dict) and (item.get("group") == "edges" or is_edge(item))
        parts.setdefault("edges" if linked else "nodes", []).append(item)
    for key in parts.keys() & {"nodes", "edges"}:
        parts[key] = _list(parts, key)
        for item in parts[key]:
            if isinstance(item, dict) and item.get("group") == key:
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


def _links(data: Values, network: Network) -> list[Any]:
    if "adjacency" in data:
        return [
            {**end, "source": node, "target": end.get("id")}
            for node, row in zip(network.nodes, _list(data, "adjacency"), strict=False)
            for end in _list({"adjacency": row}, "adjacency")
            if isinstance(end, dict)
        ]
    if key := next((key for key in ("links", "edges") if data.get(key)), ""):
        items = _list(data, key)
        return items if any(map(is_edge, items[:1])) else _with_ends(items, key, network) or items
    links = []
    for key in [k for k, x in data.items() if isinstance(x, list) and k != "hyperedges"]:
        if items := _with_ends(data[key], key, network):
            network.notes.append(f"The list {key!r} was taken for edges.")
            links += items
            del data[key]
    return links


def _with_ends(items: list[Any], key: str, network: Network) -> list[Any]:
    """A list as links, if it is one: by the names of two of its fields, or else by their values."""
    ids = {
        str(x) for node, values in network.nodes.items() for x in (node, values.get("name", node))
    }
    if all(isinstance(item, list) and len(item) in (2, 3) for item in items):
        return items if all(str(end) in ids for item in items for end in item[:2]) else []
    rows = [_flat(item) for item in items if isinstance(item, dict)]
    fields = [name for name in keys_of(rows) if name not in ("id", "key", "weight")]
    ends = [
        fields[i]
        for end in ("source", "target")
        if (i := find(ROLE_NAMES[end], fields)) is not None
    ]
    if len(ends) < 2 or (ids and not any(str(_id(row.get(ends[0]))) in ids for row in rows)):
        ends = [name for name in fields if all(str(_id(row.get(name))) in ids for row in rows)]
        if len(ends) > 2:
            raise InputError(f'{key!r} may hold edges. Name their ends "source" and "target".')
        ends = [ends[i] for i in pointing(ends) or range(len(ends))]
    if len(ends) < 2 or len(rows) < len(items):
        return []
    return [
        {"source": row.pop(ends[0], None), "target": row.pop(ends[1], None)} | row for row in rows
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
