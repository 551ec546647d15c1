"""GXL, as the IAM and GREYC graph databases use it, and the CXL lists that come with them.

A node's "symbol" or "chem" is its label, and its "x", "y" and "z" are its attributes and place. An
edge's "valence" is its label. A relation joins each pair of its ends. A CXL list gives each file
its class, and the list's own name is the column "split". See `networks` for what other values mean.
"""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.places import as_places
from mfd_core.io import limits, text
from mfd_core.io.files import Bundle, File, stem
from mfd_core.io.formats import markup
from mfd_core.io.formats.networks import Network, Values, assemble
from mfd_core.io.options import Options

_ATOMIC = "int integer float double string bool enum"
_WORDS = f"{_ATOMIC} attr name type href from to isdirected edgemode edgeids rel relend target"


def parse(content: str, name: str, options: Options) -> GraphSet:
    return _assemble(_networks(markup.parse(content)), name, options)


def bundles(files: list[File]) -> Iterator[Bundle]:
    """The folders that hold both GXL files and CXL lists."""
    for folder in dict.fromkeys(f.folder for f in files if f.name.lower().endswith(".cxl")):
        graphs, lists = (
            [file for file in files if file.folder == folder and file.name.lower().endswith(end)]
            for end in (".gxl", ".cxl")
        )
        if graphs:
            name = folder or "GXL database"
            yield Bundle(name, "GXL", graphs + lists, partial(_database, name, graphs, lists))


def _database(name: str, graphs: list[File], lists: list[File], options: Options) -> GraphSet:
    listed: dict[str, Values] = {}
    networks = []
    try:
        # A list of all the graphs may lie beside the splits.
        for file in sorted(lists, key=lambda f: not re.search("train|val|test", f.stem, re.I)):
            for entry in markup.parse(text.decode(file.read())).iterfind(".//*[@file]"):
                values = {"split": file.stem}
                if label := entry.get("class"):
                    values["class"] = text.declared(label, "int")
                listed.setdefault(stem(entry.attrib["file"]), values)
        for file in graphs:
            for network in _networks(markup.parse(text.decode(file.read()))):
                network.values = {"name": file.stem, **network.values, **listed.get(file.stem, {})}
                network.notes += counted("Graphs that no CXL file lists", file.stem not in listed)
                networks.append(network)
            limits.check_size(graphs=len(networks))
    except InputError as error:
        raise type(error)(f"{file.basename}: {error}") from None
    return _assemble(networks, name, options).replace(title=stem(name))


def _assemble(networks: list[Network], name: str, options: Options) -> GraphSet:
    nodes = [values for network in networks for values in network.nodes.values()]
    axes = [a for a in "xyz" if all(isinstance(values.get(a), int | float) for values in nodes)]
    if axes and nodes and options.node_label not in axes:
        for values in nodes:
            values["attributes"] = [values.pop(axis) for axis in axes]
        networks[0].notes.append(f"The nodes' {', '.join(axes)} were taken for their attributes.")
    edge_labels = ("valence", "bond_type", "type", "type0")
    graphs = assemble(networks, name, options, node_labels=("chem",), edge_labels=edge_labels)
    if axes[:2] != ["x", "y"] or graphs.node_attributes is None:
        return graphs
    return graphs.replace(node_places=as_places(graphs.node_attributes.tolist()))


def _networks(root: Element) -> list[Network]:
    graphs, networks, unused = root.findall("graph"), [], markup.unread(root, _WORDS)
    for graph in graphs:
        own = {"name": graph.get("id", "")} if len(graphs) > 1 else {}
        network = Network(own | _values(graph), unused=unused)
        network.directed = markup.DIRECTED.get(graph.get("edgemode"))
        networks.append(markup.fill(network, graph, _values))
    return networks


def _values(element: Element) -> Values:
    link = element.find("type[@href]")
    values = {} if link is None else {"type": link.attrib["href"].rpartition("#")[2]}
    return values | {
        attribute.attrib["name"]: text.declared((value.text or "").strip(), value.tag)
        for attribute in element.findall("attr[@name]")
        for value in attribute
        if value.tag in _ATOMIC.split()
    }
