"""GraphML, with any number of graphs, key defaults, mixed directions and yEd's captions.

Nested graphs are flattened, and a node that only groups others is dropped. A hyperedge joins
each pair of its ends. Ports and drawing styles are lost. See `networks` for what values mean.
"""

import re
from collections.abc import Callable
from typing import IO, Any
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet, amounts, listed_once
from mfd_core.io import text
from mfd_core.io.formats import markup, uncut
from mfd_core.io.formats.networks import COLUMN, LABEL_NAME, Network, Values, assemble
from mfd_core.io.options import Options

_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
#: Empty data is no value, unless its key's id ends in this, as those of written text do.
_TEXT = ".text"
_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}
_WORDS = (
    "desc key for attr.name attr.type default data edgedefault source target directed hyperedge "
    "endpoint"
)


def parse(content: str, name: str, options: Options) -> GraphSet:
    root = markup.parse(content)
    keys, graphs = {key.get("id", ""): key for key in root.findall("key")}, root.findall("graph")
    defaults = [(key, x) for key in keys.values() if (x := key.findtext("default", "")).strip()]

    def values(element: Element) -> Values:
        given = [(key, x) for key, x in defaults if key.get("for", "all") in (element.tag, "all")]
        drawn: Values = {}
        for data in element.findall("data"):
            key = keys.get(data.get("key", ""), Element("key", id=data.get("key", "")))
            if len(data):
                drawn |= markup.axes(data.find(".//geometry"))
                captions = (
                    e.text or "" for e in data.iter() if e.tag in ("nodelabel", "edgelabel")
                )
                if caption := next(filter(None, map(str.strip, captions)), None):
                    drawn["name" if element.tag == "node" else "label"] = caption
            elif data.text or _title(key).startswith(COLUMN) or key.get("id", "").endswith(_TEXT):
                given.append((key, data.text or ""))
        return drawn | {_title(key): text.declared(x, key.get("attr.type", "")) for key, x in given}

    networks, unused = [], markup.unread(root, _WORDS)
    for graph in graphs:
        own = {"name": graph.get("id", "")} if len(graphs) > 1 else {}
        networks.append(_filled(Network(own | values(graph), unused=unused), graph, values))
    kept = [network.values.pop(uncut.KEY, None) for network in networks]
    result = uncut.restore(assemble(networks, name, options), next(filter(None, kept), None))
    title = root.findtext("desc", "")
    return result.replace(title=title if 0 < len(title) <= 80 else name)


def _title(key: Element) -> str:
    return key.get("attr.name", key.get("id", ""))


def _filled(network: Network, graph: Element, values: Callable[[Element], Values]) -> Network:
    network.directed = markup.DIRECTED.get(graph.get("edgedefault"))
    for inner in graph.iterfind(".//graph[@edgedefault]"):
        for edge in inner.findall("edge"):
            edge.attrib.setdefault("directed", inner.attrib["edgedefault"])
    markup.fill(network, graph, values)
    groups = {node.get("id") for node in graph.iter("node") if node.findall("graph/node")}
    groups -= {end for edge in network.edges for end in edge[:2]}
    network.nodes = {node: own for node, own in network.nodes.items() if node not in groups}
    network.notes += counted("Nodes that only group others, dropped", len(groups))
    return network


def _fields(graphs: GraphSet) -> dict[str, dict[str, Any]]:
    """For each tag, the arrays to write under their names; None where there is none."""
    attributes: Any = [] if graphs.node_attributes is None else graphs.node_attributes.T
    places: Any = [] if graphs.node_places is None else graphs.node_places.T
    reserved, kept = ("name", "label", "class", "y"), uncut.to_text(graphs)
    return {
        "graph": {
            "name": graphs.names,
            "label": graphs.labels,
            LABEL_NAME: graphs.label_name and np.full(len(graphs), graphs.label_name, object),
            uncut.KEY: kept and np.array([kept], object),
            **{
                COLUMN + key if key.lower() in reserved or key.startswith(COLUMN) else key: values
                for key, values in graphs.columns.items()
            },
        },
        "node": {
            "name": graphs.node_names,
            "node_label": graphs.node_labels,
            "node_group": graphs.node_groups,
            **dict(zip("xyz", places, strict=False)),
            **{f"attribute_{i}": values for i, values in enumerate(attributes, 1)},
        },
        "edge": {
            "weight": amounts(graphs) if graphs.weighted else None,
            "label": graphs.edge_labels,
        },
    }


def write(graphs: GraphSet, stream: IO[bytes]) -> None:
    """One file with a `graph` element for each graph."""
    fields = _fields(graphs)

    def put(content: str) -> None:
        if illegal := _ILLEGAL.search(content):
            raise InputError(f'XML cannot hold the character {illegal[0]!r}. Write "tu" instead.')
        stream.write(content.encode() + b"\n")

    put('<?xml version="1.0" encoding="UTF-8"?>')
    put('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    put(f"<desc>{escape(graphs.title)}</desc>")
    keys: dict[str, dict[str, np.ndarray]] = {tag: {} for tag in fields}
    for tag, columns in fields.items():
        for i, (title, values) in enumerate(columns.items()):
            if values is not None:
                kind = _TYPES.get(values.dtype.kind, "string")
                key = f"{tag[0]}{i}{_TEXT if kind == 'string' else ''}"
                keys[tag][key] = values
                put(
                    f'<key id="{key}" for="{tag}" attr.name={quoteattr(title)} attr.type="{kind}"/>'
                )

    def data(tag: str, i: int) -> str:
        return "".join(f'<data key="{k}">{_text(v.item(i))}</data>' for k, v in keys[tag].items())

    kind, once = "directed" if graphs.directed else "undirected", listed_once(graphs)
    for i in range(len(graphs)):
        nodes = range(graphs.offsets[i], graphs.offsets[i + 1])
        lines = [f'<graph id="g{i}" edgedefault="{kind}">{data("graph", i)}']
        lines += (f'<node id="n{u}">{data("node", u)}</node>' for u in nodes)
        lines += (
            f'<edge source="n{u}" target="n{graphs.indices[entry]}">{data("edge", entry)}</edge>'
            for u in nodes
            for entry in range(graphs.indptr[u], graphs.indptr[u + 1])
            if once[entry]
        )
        put("\n".join([*lines, "</graph>"]))
    put("</graphml>")


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "NaN" if value != value else escape(str(value), {"\r": "&#13;"})
