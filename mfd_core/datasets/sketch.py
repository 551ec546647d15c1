"""Small graphs drawn by hand or typed, and their form as text for a URL."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.errors import InputError
from mfd_core.graphs.build import from_pairs
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.layout import layout
from mfd_core.graphs.patterns import ties
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.io.files import Upload
from mfd_core.io.options import Options
from mfd_core.io.read import read_report
from mfd_core.io.tables import typed_edges

MAX_SKETCHES, MAX_NODES = 8, 40
#: The size of the sheet on which nodes are placed.
WIDTH, HEIGHT = 440, 300


@dataclass(frozen=True)
class Sketch:
    #: A name, x and y for each node; two positions in `nodes` and a weight for each edge.
    nodes: tuple[tuple[str, int, int], ...]
    edges: tuple[tuple[int, int, float], ...]
    #: Whether each edge points from its first node to its second.
    directed: bool = False

    def as_pattern(self) -> Pattern:
        """A node named like "1:C" must have the label C. Signs count if any edge is negative."""
        labels = tuple(name.partition(":")[2] or None for name, _, _ in self.nodes)
        plus = "+" if any(weight < 0 for *_, weight in self.edges) else "-"
        marks = ((u, v, ("~" if w < 0 else plus) + ">" * self.directed) for u, v, w in self.edges)
        return Pattern.of_links(labels, ((u, v, None, ties.of_mark(mark)) for u, v, mark in marks))


def checked(nodes: Any, edges: Any, directed: Any = False) -> Sketch:
    """A sketch from lists that come from a browser or a URL."""
    try:
        points = tuple((str(name)[:40], int(x), int(y)) for name, x, y in nodes)
        ends = (((int(u), int(v)), float(w)) for u, v, w in edges)
        links = {pair if directed else (min(pair), max(pair)): w for pair, w in ends}
    except (TypeError, ValueError, OverflowError):
        raise InputError("This drawing cannot be read.") from None
    if not 0 < len(points) <= MAX_NODES:
        raise InputError(f"A drawing has 1 to {MAX_NODES} nodes, not {len(points):,}.")
    on_sheet = all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for _, x, y in points)
    joined = all(
        0 <= min(pair) < max(pair) < len(points) and math.isfinite(w) for pair, w in links.items()
    )
    if not (on_sheet and joined):
        raise InputError("This drawing cannot be read.")
    return Sketch(
        points, tuple((u, v, w if w % 1 else int(w)) for (u, v), w in links.items()), bool(directed)
    )


def pack(sketches: Sequence[Sketch]) -> str:
    return json.dumps(
        [astuple(sketch)[: 2 + sketch.directed] for sketch in sketches], separators=(",", ":")
    )


def unpack(text: str) -> list[Sketch]:
    """What `pack` wrote; a star, a star with one more edge and a ring if it is anything else."""
    try:
        sketches = [checked(*parts) for parts in json.loads(text)[:MAX_SKETCHES]]
    except (TypeError, ValueError, KeyError, RecursionError):
        sketches = []
    return sketches or [of_graph(graph) for graph in builtin_graphs("toy-stars")[:3]]


def name_of(i: int) -> str:
    return chr(ord("A") + i)


def to_graphs(sketches: Sequence[Sketch]) -> GraphSet:
    return from_pairs(
        [len(sketch.nodes) for sketch in sketches],
        [[edge[:2] for edge in sketch.edges] for sketch in sketches],
        weights=[edge[2] for sketch in sketches for edge in sketch.edges],
        directed=any(sketch.directed for sketch in sketches),
        two_way=[not sketch.directed for sketch in sketches for _ in sketch.edges],
        names=[name_of(i) for i in range(len(sketches))],
        node_names=[node[0] for sketch in sketches for node in sketch.nodes],
        title="Drawings",
    )


def of_graph(graph: GraphSet) -> Sketch:
    """A collection of one graph, laid out on the sheet."""
    if (size := int(graph.n_nodes[0])) > MAX_NODES:
        raise InputError(f"A drawing has at most {MAX_NODES} nodes, not {size:,}.")
    drawn = layout(graph)
    names = drawn.nodes + 1 if graph.node_names is None else graph.node_names
    places = np.rint(drawn.places * (0.4 * HEIGHT, -0.4 * HEIGHT) + (WIDTH / 2, HEIGHT / 2))
    return checked(
        zip(names, *places.T, strict=True),
        np.column_stack([drawn.edges, drawn.weights]),
        graph.directed,
    )


def typed_graph(text: str) -> GraphSet:
    """One graph from an edge list: "a b" or "a b 0.5" on each line, or chains such as "a->b-c"."""
    if not text.strip():
        raise InputError("Type one edge a line, such as “1 2”.")
    if (chained := _of_chains(text)) is not None:
        return chained
    if re.fullmatch(r"\w+( *[,;] *\w+){3,}[,;]?|\w+( +\w+){3,}", text.strip()):
        raise InputError("Join nodes with dashes, as in 1-2-3-4, or type one edge a line.")
    directed, text = "->" in text, re.sub(r"\s*->\s*", "," if "," in text else " ", text)
    # Commas between names with blanks in them, as in "New York,Le Havre", part an edge's ends.
    pairs = typed_edges.pairs_in(text)
    ends = [end for pair in pairs for end in pair[:2]]
    if pairs and (len(set(ends)) < len(ends) or not re.search(r"[^\W\d] \w+,\w", text)):
        text = "\n".join(map(" ".join, pairs))
    options = Options(kind="edges", header=False, graph=False, directed=directed)
    report = read_report(Upload("Typed edges", text.encode()), options)
    if report.graphs is None:
        raise InputError("\n".join(report.problems))
    skipped = any(note.startswith("Rows taken for") for note in report.graphs.notes)
    if skipped or re.search(r"(?m)^ *\w+[~+]\w+ *$", text):
        raise InputError("Type every edge in one way: as in “a-b” and “a~b”, or as in “a b 0.5”.")
    return report.graphs.replace(names=["Your graph"])


def _of_chains(text: str) -> GraphSet | None:
    """What the search box takes. None if the text is something else, such as rows of names."""
    try:
        nodes, links = ties.chains(text)
    except InputError:
        return None
    if not links or any(mark == " " for *_, mark in links):
        return None
    pattern = Pattern.of_text(text)
    named = zip(dict(nodes), pattern.labels, strict=True)
    names = [name if label is None else f"{name}:{label}" for name, label in named]
    return pattern.as_graph().replace(
        names=["Your graph"], node_names=names, node_labels=None, notes=()
    )


def edge_list(sketch: Sketch) -> str:
    """Text from which `typed_graph` gives the same graph."""
    names = [node[0] for node in sketch.nodes]
    weighted = any(edge[2] != 1 for edge in sketch.edges)
    rows = [[names[u], names[v], *[str(w)] * weighted] for u, v, w in sorted(sketch.edges)]
    joined = {end for edge in sketch.edges for end in edge[:2]}
    lone = [name for i, name in enumerate(names) if i not in joined]
    blank = "," if any(" " in name for name in names) else " "
    link = " -> " if sketch.directed else blank
    lines = [row[0] + link + blank.join(row[1:]) for row in rows]
    return "\n".join([*lines, *(name + blank.strip() for name in lone)])
