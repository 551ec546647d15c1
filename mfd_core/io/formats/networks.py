"""Graphs whose nodes and edges carry named values, as in GraphML, GML, DOT and JSON.

The formats' parsers fill in `Network`s, and `assemble` gives the names one meaning for all:
- an edge's "weight", or else its "value", is its weight, and its "label" is its label;
- an edge's "sign" makes it positive or negative, and each value of its "layer" gets a graph;
- a node's "name", or a "label" that no other node of its graph has, is its name;
- a node's "node_label", repeated "label", "element", "type", "class" or "group" is its label;
- a node's "node_group" is its group;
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
from mfd_core.graphs.build import counted, from_edges, merge_notes
from mfd_core.graphs.direction import ARCS, EDGES, ROWS, Listing
from mfd_core.graphs.events import Events, Text
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.values import as_column
from mfd_core.io import limits, signs, text
from mfd_core.io.columns import TIME
from mfd_core.io.options import Options
from mfd_core.io.refusals import Choice, Unsettled

Values = dict[str, Any]

COLUMN = "column:"
#: How the XML formats say whether a graph or an edge is directed.
DIRECTED = dict.fromkeys(("directed", "defaultdirected", "true", "1"), True) | dict.fromkeys(
    ("undirected", "defaultundirected", "mutual", "false", "0"), False
)
_NODE_LABELS = ("node_label", "label", "element", "atom", "symbol", "type", "class", "group")
_UNREMARKED = {"id", "key", "index", "name", "label", "source", "target", "attributes", "graphics"}


@dataclass
class Network:
    values: Values = field(default_factory=dict)
    nodes: dict[Any, Values] = field(default_factory=dict)
    #: Source, target, values, and the place in the file.
    edges: list[tuple[Any, Any, Values, str]] = field(default_factory=list)
    #: What the file says of its edges, unless one says otherwise. None if it does not say.
    directed: bool | None = None
    #: The same for each of `edges`.
    arrows: list[bool | None] = field(default_factory=list)
    #: Whether an edge that is listed again is another edge.
    adds_up: bool = True
    notes: list[str] = field(default_factory=list)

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
    if not networks:
        raise InputError("there is no graph in it.")
    notes = [note for network in networks for note in network.notes]
    ends = _numbered_ends(networks)
    edges = [edge for network in networks for edge in network.edges]
    edge_values = [values for _, _, values, _ in edges]
    edge_keys = _keys(edge_values)
    weight = _weight_key(edge_values, edge_keys, options, notes)
    weights: Any = None
    if weight:
        weights = [text.weight(values.get(weight, 1), place) for _, _, values, place in edges]
    if sign := _sign_key(edge_values, [k for k in edge_keys if k != weight], options):
        weights = signs.applied(_signs(edges, sign), weights, sized=options.weight is not False)
        notes.append(f"The edges' {sign!r} was taken for their sign.")
        notes += counted(signs.MISSING, sum(v.get(sign) in (None, "") for v in edge_values))
    edge_label = _choose(None, ("label", "interaction", *edge_labels), edge_keys, "")
    per_node = _node_fields(networks, (*_NODE_LABELS, *node_labels), options, notes)
    events = layer = None
    if len(networks) == 1:
        if options.window is None and options.graph is not False:
            layer = _choose(options.layer, ("layer",), edge_keys, "layer")
        spare = [key for key in edge_keys if key not in (weight, sign)]
        events = _events(ends, weights, edge_values, spare, layer, options)
    timing = (events.time, events.until) if events else ()
    notes += _unused("Edge", edge_keys, (weight, sign, layer, edge_label, *timing), "weight")
    notes += counted("Graphs without nodes, left out", sum(not n.nodes for n in networks))
    if not any(network.nodes for network in networks):
        raise InputError("its graph has no nodes.")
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
        **_graph_fields(networks, name, options),
    )
    if layer is None or len({str(values.get(layer)) for values in edge_values}) < 2:
        return graphs
    layers = windows.by_layer(graphs, layer, options.repeats)
    return layers.replace(notes=merge_notes([*graphs.notes, *layers.notes]))


def _listing(networks: list[Network], arrows: set[bool | None]) -> Listing:
    said = arrows or {bool(network.directed) for network in networks}
    listing = ARCS if True in said else ROWS if None in said else EDGES
    return replace(listing, adds_up=all(network.adds_up for network in networks))


def _sign_key(edges: list[Values], keys: list[str], options: Options) -> str | None:
    """Only a name says that a value is a sign, since a label of + or − is a label."""
    sign = _choose(options.sign, ("sign", "polarity"), keys, "sign")
    if sign and options.sign is None:
        return sign if signs.are_in(sign, {str(v.get(sign, "")) for v in edges}) else None
    return sign


def _signs(edges: list[tuple[Any, Any, Values, str]], key: str) -> np.ndarray:
    given = np.array([signs.of("" if v.get(key) is None else v[key]) for _, _, v, _ in edges])
    if not np.isfinite(given).all():
        _, _, values, place = edges[int(np.argmin(np.isfinite(given)))]
        cause = f"{place}: {values[key]!r:.40} {signs.NO_SIGN}"
        raise Unsettled(cause, [Choice("edges without signs", {"sign": False})])
    return given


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


def _weight_key(
    edges: list[Values], keys: list[str], options: Options, notes: list[str]
) -> str | None:
    weight = _choose(options.weight, ("weight", "value"), keys, "weight")
    if weight and options.weight is None and weight.lower() == "value":
        if any(text.number(values.get(weight, 1)) is None for values in edges):
            return None
        notes.append(f"The edges' {weight!r} was taken for their weight.")
    return weight


def _node_fields(
    networks: list[Network], usual: tuple[str, ...], options: Options, notes: list[str]
) -> dict[str, Any]:
    ids = [node for network in networks for node in network.nodes]
    nodes = [values for network in networks for values in network.nodes.values()]
    keys = _keys(nodes)
    caption = _choose(None, ("label",), keys, "")
    if caption and not all(_are_names(network, caption) for network in networks):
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
    notes += _unused("Node", keys, used := (label, group, *numbered), "node_label")
    has_attributes = numbered or "attributes" in keys
    spare = [k for k in keys if k not in used and k.lower() not in _UNREMARKED]
    return {
        "node_columns": {k: _column(nodes, k) for k in spare} if len(networks) == 1 else {},
        "node_names": None if unnamed else as_column(names),
        "node_labels": _column(nodes, label),
        "node_groups": _column(nodes, group),
        "node_attributes": _attributes(nodes, numbered, ids) if has_attributes else None,
    }


def _graph_fields(networks: list[Network], name: str, options: Options) -> dict[str, Any]:
    keys = _keys([network.values for network in networks])
    limits.check(len(keys) * len(networks), limits.MAX_CELLS, "cells")
    label = _choose(options.label, ("label", "class", "y"), keys, "label")
    title = _choose(None, ("name",), keys, "")
    untitled = numbered_names(name, len(networks))
    kept = [i for i, network in enumerate(networks) if network.nodes]
    graphs = [networks[i].values for i in kept]
    others = [key for key in keys if key not in (label, title)]
    return {
        "names": [str(networks[i].values.get(title or "", "")) or untitled[i] for i in kept],
        "labels": _column(graphs, label),
        "columns": {key.removeprefix(COLUMN): _column(graphs, key) for key in others},
    }


def _unused(what: str, keys: list[str], used: tuple[str | None, ...], option: str) -> list[str]:
    unused = [key for key in keys if key not in used and key.lower() not in _UNREMARKED]
    note = f"{what} values not used: {text.some(unused)}. Set {option}= to use one."
    return [note] if unused else []


def _keys(items: list[Values]) -> list[str]:
    return list(dict.fromkeys(key for values in items for key in values))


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


def _are_names(network: Network, key: str) -> bool:
    labels = [values[key] for values in network.nodes.values() if key in values]
    return all(isinstance(label, str) for label in labels) and len(set(labels)) == len(labels)


def _column(items: list[Values], key: str | None) -> np.ndarray | None:
    if key is None:
        return None
    values = [item.get(key) for item in items]
    if all(value is None or isinstance(value, float) for value in values):
        return np.array(values, float)
    return as_column(values)


def _attributes(nodes: list[Values], keys: list[str], ids: list[Any]) -> np.ndarray:
    rows: list[list[Any]] = []
    for node, values in zip(ids, nodes, strict=True):
        row = [values.get(key) for key in keys] if keys else values.get("attributes")
        numbers = [text.number(value) for value in (row if isinstance(row, list) else [row])]
        if not np.isfinite(np.array(numbers, float)).all() or (
            rows and len(numbers) != len(rows[0])
        ):
            raise InputError(
                f"node {node!r:.40} has the attributes {row!r:.60}. Every node needs the same "
                "number of finite values."
            )
        rows.append(numbers)
    return np.array(rows, float)
