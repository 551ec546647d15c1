"""Pajek networks (.net) and projects (.paj), one-mode or two-mode.

Read: *Vertices with names and places, *Edges, *Arcs, *Edgeslist, *Arcslist, *Matrix, and a
network's first *Partition, as node labels. Several relations are merged into one graph.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges, not_used
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.direction import ARCS, EDGES, MATRIX
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.places import as_places
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_OTHER = ("partition", "vector", "permutation", "cluster", "hierarchy")

#: Each row's place and words.
Rows = list[tuple[str, list[str]]]
#: A keyword, the rest of its line, its place, and its rows.
Section = tuple[str, str, str, Rows]
Edge = tuple[int, int, float]


@dataclass
class _Network:
    name: str
    size: int
    #: How many nodes the first mode has, or 0.
    first_mode: int
    vertices: Rows
    links: list[Section] = field(default_factory=list)
    labels: np.ndarray | None = None
    #: The number of each relation, and its name if it has one.
    relations: dict[str, str] = field(default_factory=dict)
    #: The nodes that have names, counting from 0.
    numbers: dict[str, int] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)

    def node(self, word: str, place: str) -> int:
        if re.fullmatch(r"-?[0-9]{1,18}", word) and 1 <= abs(int(word)) <= self.size:
            return abs(int(word)) - 1
        if word in self.numbers:
            return self.numbers[word]
        raise InputError(f"{place}: {word!r:.40} is not a node from 1 to {self.size:,}.")


def parse(content: str, name: str, options: Options) -> GraphSet:
    networks: list[_Network] = []
    title, others = "", []
    for keyword, rest, place, rows in _sections(content):
        if keyword == "network":
            title = " ".join(rest.split()).strip('"')
        elif keyword == "vertices":
            counts = [int(word) for word in rest.split()[:2] if re.fullmatch(r"[0-9]{1,18}", word)]
            if not counts or not counts[0] or counts[-1] > counts[0]:
                raise InputError(f"{place}: *Vertices needs the number of nodes.")
            networks.append(_Network(title, counts[0], sum(counts[1:]), rows))
            title = ""
        elif keyword in _OTHER:
            others.append((len(networks), keyword, rest, rows))
        elif networks:
            networks[-1].links.append((keyword, rest, place, rows))
        else:
            raise InputError(f"{place}: *Vertices must come first.")
    if not networks:
        raise InputError("there is no *Vertices line.")
    limits.check_size(len(networks), sum(network.size for network in networks))
    _share_out(others, networks)
    untitled = numbered_names(name, len(networks))
    return concatenate([_graph(*pair, options) for pair in zip(networks, untitled, strict=True)])


def _sections(content: str) -> list[Section]:
    sections: list[Section] = []
    keyword = ""
    rows: Rows = []
    for place, line in text.numbered_lines(content):
        heading = re.match(r"\*\s*([^\s:]*)(.*)", line)
        if not heading:
            rows.append((place, [quoted or bare for quoted, bare in _WORD.findall(line)]))
        elif heading[1].lower() != "vertices" or keyword not in _OTHER or rows:
            keyword, rows = heading[1].lower(), []
            if keyword not in ("network", "vertices", *_LINKS, *_OTHER):
                raise InputError(f"{place}: {line!r:.40} is not a Pajek section.")
            sections.append((keyword, heading[2], place, rows))
    return sections


def _share_out(others: list[tuple[int, str, str, Rows]], networks: list[_Network]) -> None:
    """A partition goes to the only network of its size, or else to the one before it; or to the
    one after it, in a file that starts with such a section."""
    sizes = Counter(network.size for network in networks)
    only = {network.size: network for network in networks if sizes[network.size] == 1}
    for seen, keyword, rest, rows in others:
        beside = networks[min(seen - bool(others[0][0]), len(networks) - 1)]
        network = only.get(len(rows), beside)
        if keyword == "partition" and network.labels is None and len(rows) == network.size:
            network.labels = text.typed([words[0] for _, words in rows])
        else:
            network.unused.append(f"*{keyword.title()}{rest}")


def _graph(network: _Network, untitled: str, options: Options) -> GraphSet:
    size, names, places = network.size, None, None
    if given := {network.node(w[0], place): w[1:] for place, w in network.vertices if w[1:]}:
        limits.check(size, limits.MAX_CELLS // 5, "named nodes")
        network.numbers = {words[0]: number for number, words in given.items()}
        listed = [given.get(i, [str(i + 1)]) for i in range(size)]
        names = text.typed([words[0] for words in listed])
        points = [list(takewhile(lambda x: text.number(x) is not None, w[1:4])) for w in listed]
        places = as_places(points)
        if any(words[1 + len(point) :] for words, point in zip(listed, points, strict=True)):
            network.unused.append("the styles or times of nodes")
    edges: list[Edge] = []
    two_way: list[bool] = []
    for section, rest, _, rows in network.links:
        if relation := re.match(r'\s*:\s*(\d+)\s*"?([^"]*)', rest):
            network.relations[relation[1]] = relation[2].strip() or relation[1]
        if section == "matrix":
            edges += _matrix(network, rows)
        elif section.endswith("list"):
            for place, words in rows:
                source = network.node(words[0], place)
                edges += [(source, network.node(word, place), 1.0) for word in words[1:]]
        else:
            edges += [_edge(network, words, place) for place, words in rows]
        two_way += [section.startswith("edges")] * (len(edges) - len(two_way))
    sources, targets, weights = np.array(edges, float).reshape(-1, 3).T
    kinds = {section for section, _, _, rows in network.links if rows}
    notes = not_used("Parts of the file", network.unused)
    if len(relations := list(network.relations.values())) > 1:
        notes.append(f"Several relations ({', '.join(relations)}) were merged into one graph.")
    return from_edges(
        [size],
        sources,
        targets,
        None if options.weight is False or (weights == 1).all() else weights,
        listing=ARCS if kinds & {"arcs", "arcslist"} else MATRIX if "matrix" in kinds else EDGES,
        two_way=two_way,
        **options.rules,
        names=[network.name or untitled],
        node_names=names,
        node_labels=network.labels,
        node_places=places,
        notes=notes,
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
    if styled or words[3:]:
        network.unused.append("the styles or times of edges")
    weight = 1.0 if styled else text.weight(given.replace(",", "."), place)
    return network.node(words[0], place), network.node(words[1], place), weight
