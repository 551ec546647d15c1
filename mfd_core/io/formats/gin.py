"""The text format of GIN and DGCNN. The first line counts the graphs.

A graph is a line "nodes class", then a line for each node: its label, its number of neighbours,
those neighbours counting from 0, and any attributes. Nothing is lost.
"""

import contextlib
import itertools
import math
import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.direction import NEIGHBOURS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_COUNT = re.compile(r"[0-9]{1,9}")


def matches(start: str) -> bool:
    """Whether a file's first lines are a count and a sound graph, and not a list of pairs."""
    lines = start.split("\n")
    if len(lines) < 4 or not _COUNT.fullmatch(lines[0]):
        return False
    try:
        size, _ = _head("", lines[1])
        for line in lines[2:-1][:size]:  # The last line may be cut short.
            _node("", line, size)
    except InputError:
        return False
    return size > 0 and any(len(line.split()) > 2 for line in lines)


def parse(content: str, name: str, options: Options) -> GraphSet:
    lines = text.numbered_lines(content)
    first, promised = next(lines, ("the end", ""))
    sizes, labels, degrees, targets = [], [], [], []
    node_labels: list[str] = []
    attributes: list[list[float]] = []
    for start, head in lines:
        (size, label), before = _head(start, head), len(node_labels)
        sizes.append(size)
        labels.append(label)
        for place, line in itertools.islice(lines, size):
            kind, neighbours, own = _node(place, line, size)
            node_labels.append(kind)
            degrees.append(len(neighbours))
            targets += [before + node for node in neighbours]
            attributes.append(own)
            if len(own) != (wanted := len(attributes[0])) or not all(map(math.isfinite, own)):
                raise InputError(f"{place}: expected {wanted} finite attributes at the line's end.")
        if (count := len(node_labels) - before) < size:
            raise InputError(f"{start}: the file ends after {count:,} of {size:,} nodes.")
        limits.check_size(len(sizes), len(node_labels), len(targets))
    if text.number(promised) != len(sizes):
        raise InputError(f"{first} promises {promised:.40} graphs, but {len(sizes):,} follow.")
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


def _head(place: str, line: str) -> tuple[int, str]:
    words = line.split()
    if len(words) != 2 or not _COUNT.fullmatch(words[0]):
        raise InputError(f"{place}: expected a graph's number of nodes and its class.")
    return int(words[0]), words[1]


def _node(place: str, line: str, size: int) -> tuple[str, list[int], list[float]]:
    """Its label, its neighbours and its attributes."""
    with contextlib.suppress(ValueError):
        label, degree, *rest = line.split()
        nodes = list(map(int, rest[: int(degree)]))
        if len(nodes) == int(degree) and (not nodes or 0 <= min(nodes) <= max(nodes) < size):
            return label, nodes, list(map(float, rest[len(nodes) :]))
    raise InputError(
        f"{place}: expected a node's label, its number of neighbours, so many nodes from 0 to "
        f"{size - 1:,}, and numbers for any attributes."
    )
