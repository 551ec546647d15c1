"""The text format of GIN and DGCNN. The first line counts the graphs.

A graph is a line "nodes class", then a line for each node: its label, its number of neighbours,
those neighbours counting from 0, and any attributes. Nothing is lost.
"""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.direction import NEIGHBOURS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_COUNT = re.compile(r"[0-9]{1,9}")
Row = tuple[str, list[str]]


def matches(lines: list[str]) -> bool:
    """Whether a file's first lines are a count and a sound graph, and not a list of pairs."""
    if len(lines) < 4 or not _COUNT.fullmatch(lines[0]):
        return False
    try:
        size = _size(("", lines[1].split()))
        # The last line may be cut short.
        for line in lines[2:-1][:size]:
            _neighbours(("", line.split()), size)
    except InputError:
        return False
    return size > 0 and any(len(line.split()) > 2 for line in lines)


def parse(content: str, name: str, options: Options) -> GraphSet:
    lines = enumerate(map(str.split, content.split("\n")), 1)
    rows = ((f"line {i:,}", words) for i, words in lines if words and words[0][0] not in "#%")
    sizes, labels, degrees = [], [], []
    node_labels: list[str] = []
    targets: list[int] = []
    attributes: list[list[float]] = []
    for label, nodes in _blocks(rows):
        before = len(node_labels)
        sizes.append(len(nodes))
        labels.append(label)
        for row in nodes:
            neighbours = _neighbours(row, len(nodes))
            node_labels.append(row[1][0])
            degrees.append(len(neighbours))
            targets += [before + node for node in neighbours]
            attributes.append(_attributes(row, len(neighbours), attributes))
        limits.check_size(len(sizes), len(node_labels), len(targets))
    kept = np.array(sizes) > 0
    if not kept.any():
        raise InputError("its graphs have no nodes.")
    return from_edges(
        np.array(sizes)[kept],
        np.repeat(np.arange(len(degrees)), degrees),
        targets,
        listing=NEIGHBOURS,
        **options.rules,
        names=np.array(numbered_names(name, len(sizes)), object)[kept],
        labels=None if options.label is False else text.typed(labels)[kept],
        # Sets without node labels give every node the same.
        node_labels=text.typed(node_labels) if len(set(node_labels)) > 1 else None,
        node_attributes=np.array(attributes) if attributes[0] else None,
        notes=counted("Graphs without nodes, left out", int(np.count_nonzero(~kept))),
    )


def _blocks(rows: Iterator[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Each graph's class, and the rows of its nodes."""
    place, words = next(rows, ("the end", [""]))
    if not _COUNT.fullmatch(words[0]):
        raise InputError(f"{place}: expected the number of graphs.")
    count = 0
    for head in rows:
        size = _size(head)
        nodes = list(itertools.islice(rows, size))
        if len(nodes) < size:
            raise InputError(f"{head[0]}: the file ends after {len(nodes):,} of {size:,} nodes.")
        count += 1
        yield head[1][1], nodes
    if count != int(words[0]):
        raise InputError(f"{place} promises {int(words[0]):,} graphs, but {count:,} follow.")


def _size(row: Row) -> int:
    place, words = row
    if len(words) != 2 or not _COUNT.fullmatch(words[0]):
        raise InputError(f"{place}: expected a graph's number of nodes and its class.")
    return int(words[0])


def _neighbours(row: Row, size: int) -> list[int]:
    place, words = row
    try:
        degree = int(words[1])
        nodes = list(map(int, words[2 : 2 + degree]))
    except (IndexError, ValueError):
        degree, nodes = -1, []
    if len(nodes) != degree or (nodes and not 0 <= min(nodes) <= max(nodes) < size):
        raise InputError(
            f"{place}: expected a node's label, its number of neighbours, and so many nodes "
            f"from 0 to {size - 1:,}."
        )
    return nodes


def _attributes(row: Row, degree: int, earlier: list[list[float]]) -> list[float]:
    place, words = row
    values = [text.number(word) for word in words[2 + degree :]]
    finite = [value for value in values if value is not None and np.isfinite(value)]
    wanted = len(earlier[0] if earlier else values)
    if not len(finite) == len(values) == wanted:
        raise InputError(f"{place}: expected {wanted} attributes after the node's neighbours.")
    return finite
