"""GraphML, with any number of graphs, key defaults, mixed directions and yEd's captions.

Nested graphs are flattened, and a node that only groups others is dropped. A hyperedge joins
each pair of its ends. Ports and drawing styles are lost. See `networks` for what values mean.
"""

import re
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet, amounts, listed_once
from mfd_core.io.formats import markup, uncut
from mfd_core.io.formats.markup import Element
from mfd_core.io.formats.networks import COLUMN, DIRECTED, Network, Values, assemble
from mfd_core.io.options import Options

_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
#: Empty data is no value, unless its key's id ends in this, as those of written text do.
_TEXT = ".text"
_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}


class _Keys:
    """The declarations that give names, types and defaults to the elements' data."""

    def __init__(self, root: Element) -> None:
        self.keys = {key.get("id"): key for key in root.all("key")}
        self.defaults = {
            tag: {
                _title(key): markup.value(default.text, key.get("attr.type", ""))
                for key in self.keys.values()
                for default in key.all("default")
                if key.get("for", "all") in (tag, "all") and default.text.strip()
            }
            for tag in ("graph", "node", "edge", "hyperedge")
        }

    def values(self, element: Element) -> Values:
        result = dict(self.defaults[element.tag])
        for data in element.all("data"):
            key = self.keys.get(data.get("key")) or Element("key", {"id": data.get("key", "")}, 0)
            if data.children:
                captions = (e for e in data.walk() if e.tag in ("nodelabel", "edgelabel"))
                if caption := next((e.text.strip() for e in captions if e.text.strip()), None):
                    result.setdefault("name" if element.tag == "node" else "label", caption)
            elif data.text or _title(key).startswith(COLUMN) or key.get("id", "").endswith(_TEXT):
                result[_title(key)] = markup.value(data.text, key.get("attr.type", ""))
        return result


def parse(content: str, name: str, options: Options) -> GraphSet:
    root = markup.parse(content)
    keys, graphs = _Keys(root), root.all("graph")
    networks = [
        Network(keys.values(g), directed=DIRECTED.get(g.get("edgedefault"))) for g in graphs
    ]
    for network, graph in zip(networks, graphs, strict=True):
        groups = _fill(network, graph, keys) - {end for edge in network.edges for end in edge[:2]}
        for group in groups:
            del network.nodes[group]
        network.notes += counted("Nodes that only group others, dropped", len(groups))
        if len(graphs) > 1 and graph.get("id"):
            network.values.setdefault("name", graph.get("id"))
    kept = [network.values.pop(uncut.KEY, None) for network in networks]
    result = uncut.restore(assemble(networks, name, options), next(filter(None, kept), None))
    titles = [desc.text for desc in root.all("desc") if 0 < len(desc.text) <= 80]
    return result.replace(title=titles[0] if titles else name)


def _title(key: Element) -> str:
    return key.get("attr.name", key.get("id", ""))


def _fill(network: Network, graph: Element, keys: _Keys) -> set[str]:
    """Add a graph and those inside it. Returns the nodes that hold other nodes."""
    default = DIRECTED.get(graph.get("edgedefault"), network.directed)
    groups = set()
    for child in graph.children:
        if child.tag == "node":
            network.add_node(child.get("id"), keys.values(child), child.place)
        elif child.tag == "edge":
            directed = DIRECTED.get(child.get("directed"), default)
            source, target = child.get("source"), child.get("target")
            network.add_edge(source, target, keys.values(child), child.place, directed)
        elif child.tag == "hyperedge":
            ends = [end.get("node") for end in child.all("endpoint")]
            network.add_hyperedge(ends, keys.values(child), child.place)
        for inner in child.all("graph"):
            if child.tag == "node" and inner.all("node"):
                groups.add(child.get("id"))
            groups |= _fill(network, inner, keys)
    return groups


def _fields(graphs: GraphSet) -> dict[str, dict[str, Any]]:
    """For each tag, the arrays to write under their names; None where there is none."""
    attributes: Any = [] if graphs.node_attributes is None else graphs.node_attributes.T
    reserved, kept = ("name", "label", "class", "y"), uncut.to_text(graphs)
    return {
        "graph": {
            "name": graphs.names,
            "label": graphs.labels,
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
