"""Graphs whose nodes and edges carry named values, as in GraphML, GML, DOT and JSON.

The formats' parsers fill in `Network`s, and `assemble` gives the names one meaning for all:
- an edge's "weight", or else its "value", is its weight, and its "label" is its label;
- an edge's "sign" makes it positive or negative, and each value of its "layer" gets a graph;
- a node's "name", or a "label" that no other node of its graph has, is its name;
- a node's "node_label", repeated "label", "element", "type", "class" or "group" is its label;
- a node's "node_group" is its group, and its "x" and "y", its "pos" or the like are its place;
- a node's "attributes", or "attribute_1", "attribute_2" and so on, are its attributes;
- a graph's "name" is its name, its "label" or "class" its class, and the rest are columns.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from mfd_core.errors import InputError
from mfd_core.graphs import windows
from mfd_core.graphs.build import counted, from_edges, merge_notes, not_used
from mfd_core.graphs.direction import ARCS, EDGES, ROWS, Listing
from mfd_core.graphs.events import Events, Text
from mfd_core.graphs.features import ELEMENTS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.libraries import attributes_of, keys_of
from mfd_core.graphs.places import places_in
from mfd_core.graphs.values import as_column
from mfd_core.io import limits, signs, text
from mfd_core.io.columns import TIME
from mfd_core.io.options import Options
from mfd_core.io.refusals import Choice, Unsettled

Values = dict[str, Any]
#: Source, target, values, and the place in the file.
Edge = tuple[Any, Any, Values, str]

COLUMN = "column:"
#: A graph's value that says which column its label came from.
LABEL_NAME = "mfd:label_name"
_NODE_LABELS = ("node_label", "label", "element", "atom", "symbol", "type", "class", "group")
#: These say which node or edge it is.
_STRUCTURAL = ("id", "key", "index", "source", "target")


@dataclass
class Network:
    values: Values = field(default_factory=dict)
    nodes: dict[Any, Values] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    #: What the file says of its edges, unless one says otherwise. None if it does not say.
    directed: bool | None = None
    #: The same for each of `edges`.
    arrows: list[bool | None] = field(default_factory=list)
    #: Whether an edge that is listed again is another edge.
    adds_up: bool = True
    notes: list[str] = field(default_factory=list)
    #: The names of whatever else the file holds.
    unused: list[str] = field(default_factory=list)

    def add_node(self, node: Any, values: Values, place: str) -> None:
        if node is None:
            raise InputError(f"{place}: a node has no id.")
        if node in self.nodes:
            raise InputError(f"{place}: there are two nodes with the id {node!r:.40}.")
        self.nodes[node] = values

    def add_edge(
        self, source: Any, target: Any, values: Values, place: str, directed: bool | None = None
    ) -> None:
        if source is None or target is None:
            raise InputError(f"{place}: an edge lacks its source or its target.")
        self.edges.append((source, target, values, place))
        self.arrows.append(self.directed if directed is None else directed)

    def add_hyperedge(self, ends: Sequence[Any], values: Values, place: str) -> None:
        limits.check(len(self.edges) + len(ends) ** 2, limits.MAX_CELLS // 5, "edges")
        self.notes += counted("Hyperedges, each now edges between all its ends", 1)
        for source, target in itertools.combinations(ends, 2):
            self.add_edge(source, target, values, place, directed=False)


def assemble(
    networks: list[Network],
    name: str,
    options: Options,
    *,
    node_labels: tuple[str, ...] = (),
    edge_labels: tuple[str, ...] = (),
) -> GraphSet:
    """`node_labels` and `edge_labels` are further names that labels have in one format."""
    if not any(network.nodes or network.edges for network in networks):
        raise InputError("its graph has no nodes." if networks else "there is no graph in it.")
    notes = [note for network in networks for note in network.notes]
    ends = _numbered_ends(networks)
    edges = [edge for network in networks for edge in network.edges]
    edge_values = [values for _, _, values, _ in edges]
    edge_keys = keys_of(edge_values)
    weights, weighing = _weights(edges, edge_keys, options, notes)
    edge_label = _choose(None, ("label", "interaction", *edge_labels), edge_keys, "")
    titles = numbered_names(name, len(networks))
    per_node = _node_fields(networks, titles, (*_NODE_LABELS, *node_labels), options, notes)
    events = layer = None
    if len(networks) == 1:
        if options.window is None and options.graph is not False:
            layer = _choose(options.layer, ("layer",), edge_keys, "layer")
        spare = [key for key in edge_keys if key not in weighing]
        events = _events(ends, weights, edge_values, spare, layer, options)
    timing = (events.time, events.until) if events else ()
    unused = _others(edge_keys, *weighing, layer, edge_label, *timing)
    notes += not_used("Edge values", unused, "Set weight= to use one.")
    notes += not_used("Parts of the file", (part for n in networks for part in n.unused))
    notes += counted("Graphs without nodes, left out", sum(not n.nodes for n in networks))
    arrows = [arrow for network in networks for arrow in network.arrows]
    graphs = from_edges(
        [len(network.nodes) for network in networks if network.nodes],
        ends[0::2],
        ends[1::2],
        weights,
        edge_labels=_column(edge_values, edge_label),
        listing=_listing(networks, set(arrows)),
        two_way=[arrow is False for arrow in arrows],
        **options.rules,
        notes=notes,
        events=events,
        **per_node,
        **_graph_fields(networks, titles, options),
    )
    if layer is None or len({str(values.get(layer)) for values in edge_values}) < 2:
        return graphs
    layers = windows.by_layer(graphs, layer, options.repeats)
    return layers.replace(notes=merge_notes([*graphs.notes, *layers.notes]))


def _listing(networks: list[Network], arrows: set[bool | None]) -> Listing:
    said = arrows or {bool(network.directed) for network in networks}
    listing = ARCS if True in said else ROWS if None in said else EDGES
    return replace(listing, adds_up=all(network.adds_up for network in networks))


def _weights(
    edges: list[Edge], keys: list[str], options: Options, notes: list[str]
) -> tuple[Any, tuple[str | None, ...]]:
    """The signed weights, if any, and the keys of weight and sign. A label of + or − is no sign."""
    key, weights = _choose(options.weight, ("weight", "value"), keys, "weight"), None
    if key and options.weight is None and key.lower() == "value":
        numeric = all(text.number(values.get(key, 1)) is not None for _, _, values, _ in edges)
        notes += [f"The edges' {key!r} was taken for their weight."] * numeric
        key = key if numeric else None
    if key:
        weights = [text.weight(values.get(key, 1), place) for _, _, values, place in edges]
    sign = _choose(options.sign, ("sign", "polarity"), _others(keys, key), "sign")
    cells = ["" if v.get(sign) is None else str(v[sign]) for _, _, v, _ in edges] if sign else []
    if not sign or (options.sign is None and not signs.are_in(sign, set(cells))):
        return weights, (key,)
    given = np.array(list(map(signs.of, cells)))
    if not np.isfinite(given).all():
        i = int(np.argmin(np.isfinite(given)))
        cause = f"{edges[i][3]}: {cells[i]!r:.40} {signs.NO_SIGN}"
        raise Unsettled(cause, [Choice("edges without signs", {"sign": False})])
    notes.append(f"The edges' {sign!r} was taken for their sign.")
    notes += counted(signs.MISSING, cells.count(""))
    return signs.applied(given, weights, sized=options.weight is not False), (key, sign)


def _events(
    ends: list[int],
    weights: Any,
    edges: list[Values],
    keys: list[str],
    layer: str | None,
    options: Options,
) -> Events | None:
    """The edges' times and any values that recur, to cut one network by."""
    timely = (name for name in keys if name == "start" or re.fullmatch(TIME, name.lower()))
    time = _choose(options.time, tuple(timely), keys, "time")
    until = "end" if time == "start" and "end" in keys else None
    texts = {key: [str(values.get(key, "")) for values in edges] for key in keys}
    columns = {
        key: Text.of(pa.array(cells, pa.string()))
        for key, cells in texts.items()
        if key in (time, until, layer) or 1 < len(set(cells)) <= len(cells) / 2
    }
    weights = None if weights is None else np.array(weights, float)
    pairs = np.array(ends, np.int32).reshape(-1, 2)
    return Events(pairs, weights, columns, time, until) if columns else None


def numbered_names(name: str, count: int) -> list[str]:
    """Names for the graphs of a file that gives them none."""
    return [name] if count == 1 else [f"{name} {i + 1}" for i in range(count)]


def _numbered_ends(networks: list[Network]) -> list[int]:
    """Each edge's source and target in turn. A graph that lists no nodes gets its edges' ends."""
    ends: list[int] = []
    before = 0
    for network in networks:
        declared = len(network.nodes)
        numbers = {node: i for i, node in enumerate(network.nodes, before)}
        for source, target, _, place in network.edges:
            for node in source, target:
                if node not in numbers:
                    if declared:
                        raise InputError(f"{place}: an edge names the unknown node {node!r:.40}.")
                    numbers[node], network.nodes[node] = before + len(numbers), {}
                ends.append(numbers[node])
        before += len(numbers)
    limits.check_size(len(networks), before, len(ends) // 2)
    return ends


def _node_fields(
    networks: list[Network],
    titles: list[str],
    usual: tuple[str, ...],
    options: Options,
    notes: list[str],
) -> dict[str, Any]:
    ids = [node for network in networks for node in network.nodes]
    nodes = [values for network in networks for values in network.nodes.values()]
    keys = keys_of(nodes)
    caption = _choose(None, ("label",), keys, "")
    if caption and not _are_names(networks, caption):
        caption = None
    usual = tuple(key for key in usual if not (caption and key == "label"))
    label = _choose(options.node_label, usual, keys, "node_label")
    if label and options.node_label is None and label.lower() not in _NODE_LABELS[:2]:
        notes.append(f"The nodes' {label!r} was taken for their label.")
    caption = _choose(None, ("name",), keys, "") or caption
    names = [values.get(caption or "", node) for node, values in zip(ids, nodes, strict=True)]
    unnamed = all(node == f"n{i}" for i, node in enumerate(names))
    numbered = [key for key in keys if re.fullmatch(r"attribute_\d+", key)]
    group = _choose(None, ("node_group",), keys, "")
    places, axes = places_in(nodes, _others(keys, label))
    spare = _others(keys, label, caption, group, "attributes", *numbered, *axes)
    notes += not_used("Node values", spare, "Set node_label= to use one.")
    rows = [[v.get(key) for key in numbered] if numbered else v.get("attributes") for v in nodes]
    return {
        "node_columns": {k: _column(nodes, k) for k in spare} if len(networks) == 1 else {},
        "node_names": None if unnamed else as_column(names),
        "node_labels": _column(nodes, label),
        "node_groups": _column(nodes, group),
        "node_places": places,
        "node_attributes": attributes_of(rows, [len(n.nodes) for n in networks], titles),
    }


def _graph_fields(networks: list[Network], untitled: list[str], options: Options) -> dict[str, Any]:
    keys = keys_of([network.values for network in networks])
    limits.check(len(keys) * len(networks), limits.MAX_CELLS, "cells")
    label = _choose(options.label, ("label", "class", "y"), keys, "label")
    title = _choose(None, ("name",), keys, "")
    kept = [i for i, network in enumerate(networks) if network.nodes]
    graphs = [networks[i].values for i in kept]
    others = [key for key in keys if key not in (label, title, LABEL_NAME)]
    own = str(graphs[0].get(LABEL_NAME, label))
    return {
        "names": [str(networks[i].values.get(title or "", "")) or untitled[i] for i in kept],
        "labels": _column(graphs, label),
        "label_name": None if label is None or own == "label" else own,
        "columns": {key.removeprefix(COLUMN): _column(graphs, key) for key in others},
    }


def _others(keys: list[str], *used: str | None) -> list[str]:
    return [key for key in keys if key not in used and key.lower() not in _STRUCTURAL]


def _choose(asked: Any, usual: tuple[str, ...], keys: list[str], option: str) -> str | None:
    if asked is False:
        return None
    for wanted in (asked,) if isinstance(asked, str) else usual:
        for key in sorted(keys, key=lambda key: key != wanted):
            if key.lower() == wanted.lower():
                return key
    if isinstance(asked, str) and keys:
        raise InputError(f"{option}={asked!r} is not among the names here: {text.some(keys, 12)}.")
    return None


def _are_names(networks: list[Network], key: str) -> bool:
    """Whether they are texts that differ within each graph, and not a molecule's elements."""
    graphs = [[values[key] for values in n.nodes.values() if key in values] for n in networks]
    labels = [label for own in graphs for label in own]
    if not all(isinstance(label, str) for label in labels) or set(labels) <= set(ELEMENTS.split()):
        return False
    return all(len(set(own)) == len(own) for own in graphs)


def _column(items: list[Values], key: str | None) -> np.ndarray | None:
    if key is None:
        return None
    values = [item.get(key) for item in items]
    if all(value is None or isinstance(value, float) for value in values):
        return np.array(values, float)
    return as_column(values)
