"""gSpan's graph transactions: "t # id" starts a graph, "v id label" is a node, and
"e id id label" is an edge. "t # -1" ends the file.

A word after a graph's id is its class, which a name may follow if it is a number. "* 12" is the
support of a mined pattern. The lists of where a pattern occurs ("x: ...") are lost.
"""

import re
from dataclasses import dataclass, field

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.direction import BOTH_WAYS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.options import Options

#: Up to three lines of title may stand first.
SIGNATURE = re.compile(r"(.*\n){0,3}?(t[ \t]+(#|\d).*\n)+v[ \t]+\d+([ \t]|$)", re.I | re.M)
_REMARK = re.compile(r"[#%]|//|x\b|support\b|where\b|-+$", re.I)


@dataclass
class _Graph:
    name: str
    label: str = ""
    support: str = ""
    #: The number of each node in the whole collection.
    nodes: dict[str, int] = field(default_factory=dict)


@dataclass
class _Collection:
    graphs: list[_Graph] = field(default_factory=list)
    node_labels: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    edge_labels: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)

    def add_node(self, words: list[str]) -> None:
        nodes = self.graphs[-1].nodes
        if words[1] in nodes:
            raise InputError(f"there are two nodes with the id {words[1]!r:.40}.")
        nodes[words[1]] = len(self.node_labels)
        self.node_labels.append(words[2] if words[2:] else "")

    def add_edge(self, words: list[str]) -> None:
        nodes = self.graphs[-1].nodes
        for node in words[1:3]:
            if node not in nodes:
                raise InputError(f"an edge names the unknown node {node!r:.40}.")
            self.ends.append(nodes[node])
        self.edge_labels.append(words[3] if words[3:] else "")

    def add(self, line: str) -> None:
        words = line.split()
        kind = words[0].lower()
        if kind == "t":
            self.graphs.append(_graph(words))
        elif kind == "v" and self.graphs and len(words) > 1:
            self.add_node(words)
        elif kind in ("e", "u", "d") and self.graphs and len(words) > 2:
            self.add_edge(words)
        elif not self.graphs and not _REMARK.match(line):
            self.titles.append(repr(line))
        elif not _REMARK.match(line):
            raise InputError(
                f'expected "t # id", "v id label" or "e id id label", not {line!r:.40}.'
            )


def parse(content: str, name: str, options: Options) -> GraphSet:
    found = _Collection()
    for number, line in enumerate(map(str.strip, content.split("\n")), 1):
        try:
            if line:
                found.add(line)
        except InputError as error:
            raise InputError(f"line {number:,}: {error}") from None
    limits.check_size(len(found.graphs), len(found.node_labels), len(found.edge_labels))
    graphs = [graph for graph in found.graphs if graph.nodes]
    if not graphs:
        raise InputError("its graphs have no nodes.")
    empty = sum(not graph.nodes and graph.name != "-1" for graph in found.graphs)
    labels, supports = [graph.label for graph in graphs], [graph.support for graph in graphs]
    notes = counted("Graphs without nodes, left out", empty)
    if found.titles:
        notes.append(f"Lines taken for a title, and skipped: {text.some(found.titles)}.")
    return from_edges(
        [len(graph.nodes) for graph in graphs],
        found.ends[0::2],
        found.ends[1::2],
        edge_labels=text.typed(found.edge_labels) if any(found.edge_labels) else None,
        listing=BOTH_WAYS,
        **options.rules,
        names=[name] if len(graphs) == 1 else [graph.name or name for graph in graphs],
        labels=text.typed(labels) if any(labels) and options.label is not False else None,
        columns={"support": text.typed(supports)} if any(supports) else {},
        node_labels=text.typed(found.node_labels) if any(found.node_labels) else None,
        notes=notes,
    )


def _graph(words: list[str]) -> _Graph:
    if len(words) < 2 or not words[1].startswith("#"):
        # Without the mark, two numbers count the nodes and the edges.
        return _Graph(words[1] if len(words) == 2 else "")
    name, *rest = " ".join(words[1:])[1:].replace(",", " ").split() or [""]
    if rest[:1] == ["*"]:
        return _Graph(name, support="".join(rest[1:2]))
    if len(rest) > 1 and text.number(rest[0]) is not None:  # As gBoost writes it.
        return _Graph(" ".join(rest[1:]), label=rest[0])
    return _Graph(name, label=rest[0]) if len(rest) == 1 else _Graph(" ".join([name, *rest]))
