"""Brendan McKay's graph6, sparse6 and digraph6: one graph a line, and nothing but its edges.

The incremental form of sparse6, whose lines start with ";", is refused.
"""

import contextlib
import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.direction import ARCS, SIMPLE
from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_LINE = re.compile(r"(?:>>(?:graph|sparse|digraph)6<<)?([:&]?)([?-~]*)")


def matches(start: str) -> bool:
    """Whether a text starts with whole graphs, or with one that is too long to see its end."""
    if re.match(r">>(graph|sparse|digraph)6|[:&]?~[?-~]{30000,}$", start):
        return True
    lines = start.split("\n")[:5]
    with contextlib.suppress(InputError):
        return all(_split(line, "") for line in lines)
    return all(line.startswith(":") and _LINE.fullmatch(line) for line in lines)


def parse(content: str, name: str, options: Options) -> GraphSet:
    limits.check_size(graphs=content.strip().count("\n") + 1)
    parts = [p for place, line in text.numbered_lines(content, "") if (p := _split(line, place))]
    if not parts:
        raise InputError("there is no graph in it.")
    sizes = [size for _, size, _ in parts]
    limits.check_size(nodes=sum(sizes))
    offsets = starts(sizes)
    alike: dict[tuple[str, int], list[int]] = {}
    for i, (mark, size, _) in enumerate(parts):
        alike.setdefault((mark, size), []).append(i)
    edges, count = [], 0
    for (mark, size), members in alike.items():
        if mark == ":":
            edges += [_sparse(size, parts[i][2]) + offsets[i] for i in members]
            continue
        bits = _bits(b"".join(parts[i][2] for i in members)).reshape(len(members), -1)
        count += int(np.count_nonzero(bits))
        limits.check_size(edges=count)
        graph, code = np.nonzero(bits[:, : size * size if mark else size * (size - 1) // 2])
        high = code // size if mark else ((1 + np.sqrt(1 + 8 * code)) // 2).astype(np.int64)
        low = code % size if mark else code - high * (high - 1) // 2
        edges.append(np.column_stack([high, low]) + offsets[members][graph, None])
    sources, targets = np.concatenate(edges).T
    names = numbered_names(name, len(parts))
    marked = np.array([mark == "&" for mark, _, _ in parts])
    return from_edges(
        sizes,
        sources,
        targets,
        listing=ARCS if marked.any() else SIMPLE,
        two_way=np.repeat(~marked, sizes)[sources],
        **options.rules,
        names=names,
    )


def _split(line: str, place: str) -> tuple[str, int, bytes] | None:
    """A line's leading mark, its number of nodes, and the bytes of its edges."""
    match = _LINE.fullmatch(line)
    if not match:
        raise InputError(f"{place}: {line!r:.40} is not graph6, sparse6 or digraph6.")
    mark, data = match[1], match[2].encode()
    if not mark and not data:
        return None
    start, stop = (2, 8) if data[:2] == b"~~" else (1, 4) if data[:1] == b"~" else (0, 1)
    size = 0
    for byte in data[start:stop]:
        size = size << 6 | byte - 63
    if len(data) < stop or not size:
        raise InputError(f"{place}: the graph has no nodes.")
    limits.check_size(nodes=size)
    needed = -(-(size * size if mark else size * (size - 1) // 2) // 6)
    if mark != ":" and len(data) - stop != needed:
        raise InputError(
            f"{place}: {size:,} nodes need {needed:,} characters, not {len(data) - stop:,}."
        )
    return mark, size, data[stop:]


def _bits(data: bytes) -> np.ndarray:
    return np.unpackbits(np.frombuffer(data, np.uint8) - 63).reshape(-1, 8)[:, 2:].ravel()


def _sparse(size: int, data: bytes) -> np.ndarray:
    """Each item is a bit that advances the current node, and a node to jump or link to."""
    width = (size - 1).bit_length()
    bits = _bits(data)
    items = bits[: len(bits) - len(bits) % (width + 1)].reshape(-1, width + 1)
    other = items[:, 1:] @ (1 << np.arange(width)[::-1])
    steps = np.cumsum(items[:, 0], dtype=np.int64)
    # current[i] = max(current[i - 1] + bit[i], other[i]), less the steps, is a running maximum.
    jumps = np.maximum.accumulate(np.concatenate([[0], other - steps]))
    current = jumps[:-1] + steps
    return np.column_stack([other, current])[(other <= current) & (current < size)]
