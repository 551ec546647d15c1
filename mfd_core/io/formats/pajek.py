"""Pajek networks (.net) and projects (.paj), one-mode or two-mode.

Read: *Vertices, *Edges, *Arcs, *Edgeslist, *Arcslist, *Matrix, and a project's first *Partition
after each network, as node labels. Several relations are merged into one graph, with a note.
Positions, times and styles are lost.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.direction import ARCS, EDGES, MATRIX
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_OTHER = ("partition", "vector", "permutation", "cluster", "hierarchy")

Rows = list[tuple[str, list[str]]]
Edge = tuple[int, int, float]


@dataclass
class _Network:
    name: str
    size: int
    #: How many nodes the first mode has, or 0.
    first_mode: int
    sections: list[tuple[str, Rows]] = field(default_factory=list)
    #: The number of each relation, and its name if it has one.
    relations: dict[str, str] = field(default_factory=dict)
    #: The nodes that have names, counting from 0.
    numbers: dict[str, int] = field(default_factory=dict)

    def node(self, word: str, place: str) -> int:
        if re.fullmatch(r"-?[0-9]{1,18}", word) and 1 <= abs(int(word)) <= self.size:
            return abs(int(word)) - 1
        if word in self.numbers:
            return self.numbers[word]
        raise InputError(f"{place}: {word!r:.40} is not a node from 1 to {self.size:,}.")


def parse(content: str, name: str, options: Options) -> GraphSet:
    networks: list[_Network] = []
    title, total = "", 0
    for keyword, rest, place, rows in _sections(content):
        if keyword == "network":
            title = " ".join(rest.split()).strip('"')
            continue
        if keyword == "vertices":
            networks.append(_start(title, rest, place))
            title, total = "", total + networks[-1].size
            limits.check_size(len(networks), total)
        elif keyword in _LINKS and not networks:
            raise InputError(f"{place}: *Vertices must come first.")
        if networks:
            networks[-1].sections.append((keyword, rows))
        if keyword in _LINKS and (relation := re.match(r'\s*:\s*(\d+)\s*"?([^"]*)', rest)):
            networks[-1].relations[relation[1]] = relation[2].strip() or relation[1]
    if not networks:
        raise InputError("there is no *Vertices line.")
    for network, untitled in zip(networks, numbered_names(name, len(networks)), strict=True):
        network.name = network.name or untitled
    return concatenate([_graph(network, options) for network in networks])


def _sections(content: str) -> list[tuple[str, str, str, Rows]]:
    """Each section's keyword, the rest of that line, its place, and its rows."""
    sections: list[tuple[str, str, str, Rows]] = []
    keyword = ""
    rows: Rows = []
    for number, line in enumerate(content.split("\n"), 1):
        line, place = line.strip(), f"line {number:,}"
        if not line or line.startswith(("%", "#")):
            continue
        heading = re.match(r"\*\s*([^\s:]*)(.*)", line)
        if not heading:
            rows.append((place, [quoted or bare for quoted, bare in _WORD.findall(line)]))
        elif heading[1].lower() != "vertices" or keyword not in _OTHER:
            keyword, rows = heading[1].lower(), []
            if keyword not in ("network", "vertices", *_LINKS, *_OTHER):
                raise InputError(f"{place}: {line!r:.40} is not a Pajek section.")
            sections.append((keyword, heading[2], place, rows))
    return sections


def _start(title: str, rest: str, place: str) -> _Network:
    counts = [int(word) for word in rest.split()[:2] if re.fullmatch(r"[0-9]{1,18}", word)]
    if not counts or not counts[0] or counts[-1] > counts[0]:
        raise InputError(f"{place}: *Vertices needs the number of nodes.")
    return _Network(title, counts[0], counts[1] if counts[1:] else 0)


def _graph(network: _Network, options: Options) -> GraphSet:
    size, names, labels = network.size, {}, None
    edges: list[Edge] = []
    two_way: list[bool] = []
    for section, rows in network.sections:
        if section == "vertices":
            names = {network.node(words[0], place): words[1] for place, words in rows if words[1:]}
            network.numbers = {name: number for number, name in names.items()}
        elif section == "matrix":
            edges += _matrix(network, rows)
        elif section in ("edgeslist", "arcslist"):
            for place, words in rows:
                source = network.node(words[0], place)
                edges += [(source, network.node(word, place), 1.0) for word in words[1:]]
        elif section in _LINKS:
            edges += [_edge(network, words, place) for place, words in rows]
        elif section == "partition" and labels is None and len(rows) == size:
            labels = text.typed([words[0] for _, words in rows])
        two_way += [section.startswith("edges")] * (len(edges) - len(two_way))
    sources, targets, weights = np.array(edges, float).reshape(-1, 3).T
    kinds = {section for section, rows in network.sections if rows}
    if names:
        limits.check(size, limits.MAX_CELLS // 5, "named nodes")
    relations = list(network.relations.values())
    merged = f"Several relations ({text.some(relations)}) were merged into one graph."
    return from_edges(
        [size],
        sources,
        targets,
        None if options.weight is False or (weights == 1).all() else weights,
        listing=ARCS if kinds & {"arcs", "arcslist"} else MATRIX if "matrix" in kinds else EDGES,
        two_way=two_way,
        **options.rules,
        names=[network.name],
        node_names=text.typed([names.get(i, str(i + 1)) for i in range(size)]) if names else None,
        node_labels=labels,
        notes=[merged] if len(relations) > 1 else [],
    )


def _matrix(network: _Network, rows: Rows) -> list[Edge]:
    first = network.first_mode
    height, width = first or network.size, network.size - first
    values = [text.weight(word, place) for place, words in rows for word in words]
    if len(values) != height * width:
        raise InputError(f"*Matrix has {len(values):,} values, not {height}×{width}.")
    return [(i // width, first + i % width, value) for i, value in enumerate(values) if value]


def _edge(network: _Network, words: list[str], place: str) -> Edge:
    if words[0].endswith(":"):
        network.relations.setdefault(words[0][:-1], words[0][:-1])
        words = words[1:]
    if len(words) < 2:
        raise InputError(f"{place}: an edge needs two nodes.")
    given = words[2] if words[2:] else "1"
    # Drawing options ("c Red") and times ("[1-3]") may follow without a weight.
    styled = text.number(given) is None and (given[:1] == "[" or len(words) > 3)
    weight = 1.0 if styled else text.weight(given.replace(",", "."), place)
    return network.node(words[0], place), network.node(words[1], place), weight
