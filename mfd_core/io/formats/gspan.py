"""gSpan's graph transactions: "t # id" starts a graph, "v id label" is a node, and
"e id id label" is an edge. "t # -1" ends the file.

A word after a graph's id is its class, which a name may follow if it is a number. "* 12" is the
support of a mined pattern. The lists of where a pattern occurs ("x: ...") are lost.
"""

import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges, not_used
from mfd_core.graphs.direction import BOTH_WAYS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.options import Options

#: Up to three lines of title may stand first.
SIGNATURE = re.compile(r"(.*\n){0,3}?(t[ \t]+(#|\d).*\n)+v[ \t]+\d+([ \t]|$)", re.I | re.M)
_REMARK = re.compile(r"//|x\b|support\b|where\b|-+$", re.I)


def parse(content: str, name: str, options: Options) -> GraphSet:
    heads, firsts, unused = [], [], []
    node_labels: list[str] = []
    edge_labels: list[str] = []
    ends: list[int] = []
    nodes: dict[str, int] = {}
    for place, line in text.numbered_lines(content):
        kind, *words = line.split()
        if kind in ("t", "T"):
            heads.append(_head(words))
            firsts.append(len(node_labels))
            nodes = {}
        elif kind in ("v", "V") and heads and words:
            if words[0] in nodes:
                raise InputError(f"{place}: there are two nodes with the id {words[0]!r:.40}.")
            nodes[words[0]] = len(node_labels)
            node_labels.append("".join(words[1:2]))
        elif kind.lower() in ("e", "u", "d") and heads and words[1:]:
            if unknown := [node for node in words[:2] if node not in nodes]:
                raise InputError(f"{place}: an edge names the unknown node {unknown[0]!r:.40}.")
            ends += nodes[words[0]], nodes[words[1]]
            edge_labels.append("".join(words[2:3]))
        elif not heads or _REMARK.match(line):
            unused.append(repr(kind if heads else line))
        else:
            raise InputError(
                f'{place}: expected "t # id", "v id label" or "e id id label", not {line!r:.40}.'
            )
    limits.check_size(len(heads), len(node_labels), len(edge_labels))
    if not node_labels:
        raise InputError("its graphs have no nodes.")
    sizes, table = np.diff([*firsts, len(node_labels)]), np.array(heads, object)
    names, labels, supports = table[sizes > 0].T
    empty = np.count_nonzero(table[sizes == 0, 0] != "-1")
    return from_edges(
        sizes[sizes > 0],
        ends[0::2],
        ends[1::2],
        edge_labels=text.typed(edge_labels) if any(edge_labels) else None,
        listing=BOTH_WAYS,
        **options.rules,
        names=[name] if len(names) == 1 else [own or name for own in names],
        labels=text.typed(labels) if any(labels) and options.label is not False else None,
        columns={"support": text.typed(supports)} if any(supports) else {},
        node_labels=text.typed(node_labels) if any(node_labels) else None,
        notes=counted("Graphs without nodes, left out", int(empty)) + not_used("Lines", unused),
    )


def _head(words: list[str]) -> tuple[str, str, str]:
    """A graph's name, class and support, from the words after "t"."""
    if not words or not words[0].startswith("#"):
        # Without the mark, two numbers count the nodes and the edges.
        return words[0] if len(words) == 1 else "", "", ""
    name, *rest = " ".join(words)[1:].replace(",", " ").split() or [""]
    if rest[:1] == ["*"]:
        return name, "", "".join(rest[1:2])
    if len(rest) > 1 and text.number(rest[0]) is not None:  # As gBoost writes it.
        return " ".join(rest[1:]), rest[0], ""
    return (name, rest[0], "") if len(rest) == 1 else (" ".join([name, *rest]), "", "")
