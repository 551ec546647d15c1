"""GXL, as the IAM and GREYC graph databases use it, and the CXL lists that come with them.

A node's "symbol" or "chem" is its label and its "x", "y" and "z" are its attributes. An edge's
"valence" is its label. A relation joins each pair of its ends. A CXL list gives each file its
class, and the list's own name is the column "split". Composite values are lost. See `networks`
for what other values mean.
"""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.files import File, stem
from mfd_core.io.formats import markup
from mfd_core.io.formats.markup import Element
from mfd_core.io.formats.networks import DIRECTED, Network, Values, assemble
from mfd_core.io.options import Options

_ATOMIC = {"int", "integer", "float", "double", "string", "bool", "enum"}


@dataclass
class Database:
    """The GXL files of one folder, with its CXL lists."""

    name: str
    graphs: list[File] = field(default_factory=list)
    lists: list[File] = field(default_factory=list)


def parse(content: str, name: str, options: Options) -> GraphSet:
    return _assemble(_networks(markup.parse(content)), name, options)


def databases(files: list[File]) -> tuple[list[Database], list[File]]:
    """The folders that hold both kinds of file, and the files that belong to none."""
    folders: dict[str, Database] = {}
    for file in files:
        folder, extension = file.name.rpartition("/")[0], file.name[-4:].lower()
        if extension in (".gxl", ".cxl"):
            database = folders.setdefault(folder, Database(folder or "GXL database"))
            (database.graphs if extension == ".gxl" else database.lists).append(file)
    found = [database for database in folders.values() if database.graphs and database.lists]
    taken = {file for database in found for file in (*database.graphs, *database.lists)}
    return found, [file for file in files if file not in taken]


def parse_database(database: Database, options: Options) -> GraphSet:
    listed: dict[str, Values] = {}
    # A list of all the graphs may lie beside the splits.
    for file in sorted(database.lists, key=lambda f: not re.search("train|val|test", f.stem, re.I)):
        with _naming(file):
            entries = _root(file).walk()
        for entry in entries:
            if entry.get("file"):
                values = {"split": file.stem}
                if entry.get("class"):
                    values["class"] = markup.value(entry.get("class"), "int")
                listed.setdefault(stem(entry.get("file")), values)
    networks = []
    for file in database.graphs:
        with _naming(file):
            found = _networks(_root(file))
        for network in found:
            network.values = {"name": file.stem, **network.values, **listed.get(file.stem, {})}
            network.notes += counted("Graphs that no CXL file lists", file.stem not in listed)
        networks += found
        limits.check_size(graphs=len(networks))
    return _assemble(networks, database.name, options).replace(title=stem(database.name))


def _root(file: File) -> Element:
    return markup.parse(markup.decoded(file.read())[0])


@contextlib.contextmanager
def _naming(file: File) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{file.basename}: {error}") from None


def _assemble(networks: list[Network], name: str, options: Options) -> GraphSet:
    nodes = [values for network in networks for values in network.nodes.values()]
    axes = [a for a in "xyz" if all(isinstance(values.get(a), int | float) for values in nodes)]
    if axes and nodes and options.node_label not in axes:
        for values in nodes:
            values["attributes"] = [values.pop(axis) for axis in axes]
        networks[0].notes.append(f"The nodes' {', '.join(axes)} were taken for their attributes.")
    edge_labels = ("valence", "bond_type", "type", "type0")
    return assemble(networks, name, options, node_labels=("chem",), edge_labels=edge_labels)


def _networks(root: Element) -> list[Network]:
    graphs = root.all("graph")
    networks = [_network(graph) for graph in graphs]
    for network, graph in zip(networks, graphs, strict=True):
        if len(graphs) > 1 and graph.get("id"):
            network.values.setdefault("name", graph.get("id"))
    return networks


def _network(graph: Element) -> Network:
    network = Network(dict(_values(graph)), directed=DIRECTED.get(graph.get("edgemode")))
    for element in graph.walk():
        if element.tag == "node":
            network.add_node(element.get("id"), dict(_values(element)), element.place)
        elif element.tag == "edge":
            directed = DIRECTED.get(element.get("isdirected"))
            source, target = element.get("from"), element.get("to")
            network.add_edge(source, target, dict(_values(element)), element.place, directed)
        elif element.tag == "rel":
            ends = [end.get("target") for end in element.all("relend")]
            network.add_hyperedge(ends, dict(_values(element)), element.place)
    return network


def _values(element: Element) -> Iterator[tuple[str, object]]:
    for link in element.all("type"):
        if link.get("href"):
            yield "type", link.get("href").rpartition("#")[2]
    for attribute in element.all("attr"):
        for value in attribute.children:
            if attribute.get("name") and value.tag in _ATOMIC:
                kind = "boolean" if value.tag == "bool" else value.tag
                yield attribute.get("name"), markup.value(value.text.strip(), kind)
