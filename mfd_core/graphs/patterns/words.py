"""A pattern's name. That of a finding says all of it, so `from_words` can read it back."""

import json
import math
import re
from typing import Any

from mfd_core.graphs.node_data import label_text
from mfd_core.graphs.patterns.enumeration import LARGEST
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.ties import is_arc, marks_of

UNNAMED, MANY, NO_LABEL = "shape", "many copies of ", "•"
BONDS = {1: "–", 1.5: ":", 2: "=", 3: "≡"}
ELEMENT, PLAIN_LABEL = r"[A-Z][a-z]?", r"[A-Za-z0-9_.]+"
#: A formula with one of these marks cannot be mistaken for SMARTS.
NOT_SMARTS = r"[–:≡]"
#: The marks that close a ring. Labels other than elements may be digits themselves.
DIGITS, RAISED_DIGITS = "1234567890", "¹²³⁴⁵⁶⁷⁸⁹⁰"
#: The words that the name of a pattern with direction or sign begins with.
TIED = (
    *("cycle", "feed-forward triangle", "out-star", "in-star", "balanced triangle"),
    *("unbalanced triangle", "triangle", "edge", "chain", "star", "ring", "clique", UNNAMED),
)
#: Shapes with names of their own, as typed edges.
SHAPES = {
    "node": "1",
    "edge": "1-2",
    "triangle": "1-2-3-1",
    "square": "1-2-3-4-1",
    "triangle with a tail": "1-2-3-1-4",
    "square with a tail": "1-2-3-4-1-5",
    "diamond": "1-2-3-4-1-3",
    "house": "1-2-3-4-1-5-2",
    "bow tie": "1-2-3-1-4-5-1",
    "branch of 5": "1-2-3-4, 3-5",
}


def is_chemical(pattern: Pattern) -> bool:
    """Whether its labels look like elements and bond orders."""
    elements = all(isinstance(x, str) and re.fullmatch(ELEMENT, x) for x in pattern.labels)
    return (
        elements
        and not pattern.ties
        and all(x in BONDS and x is not True for *_, x in pattern.edges)
    )


def in_words(pattern: Pattern) -> str:
    """Such as "ring of 3 C", "C–N(C)–C", "house" or "chain 0–0–1 [edges 0 2]"."""
    labels, shape = pattern.labels, _shape(pattern)
    if not pattern.induced or not len(_walked(pattern)) == len(labels) <= LARGEST:
        return shape or f"{UNNAMED} of {len(labels)} nodes and {len(pattern.edges)} edges"
    if len(labels) == 1:
        return "node" if labels[0] is None else f"“{label_text(labels[0])}” node"
    if pattern.ties:
        return _with_ties(pattern)
    if is_chemical(pattern):
        return _chemical_name(pattern)
    formula, edge_labels = _formula(pattern, chemical=False)
    chain = shape.startswith(("chain", "edge"))
    alike = len(set(labels)) == len(set(edge_labels)) == 1
    if shape and alike and labels[0] is None:
        words = shape
    elif shape and alike and not chain:
        words = f"{shape} ({_word(labels[0])}×{len(labels)})"
    else:
        tree = len(pattern.edges) < len(labels)
        words = f"{shape.partition(' of ')[0] or ('branch' if tree else UNNAMED)} {formula}"
    return words + _listed(edge_labels)


def _listed(edge_labels: list[Any]) -> str:
    if set(edge_labels) == {None}:
        return ""
    listed = edge_labels[:1] if len(set(edge_labels)) == 1 else edge_labels
    return f" [edges {' '.join(map(_word, listed))}]"


def _with_ties(pattern: Pattern) -> str:
    """A word, and the chains that one would type, such as "cycle 1→2→3→1"."""
    left, numbers, text, edge_labels = pattern.links(), dict[int, int](), "", []

    def written(node: int) -> str:
        label, is_new = pattern.labels[node], node not in numbers
        number = numbers.setdefault(node, len(numbers) + 1)
        return f"{number}:{_word(label)}" if is_new and label is not None else str(number)

    at = None
    while left:
        ways = [way for u, v, x, tie in left for way in ((u, v, x, tie), (v, u, x, tie[::-1]))]
        ends = {way[1] for way in ways if is_arc(way[3][0])}
        # Go on from the last node, along an arrow if there is one, or else begin at a source.
        u, v, label, tie = max(ways, key=lambda w: (w[0] == at, is_arc(w[3][0]), w[0] not in ends))
        first, *other = marks_of(tie)
        text += ("" if u == at else ", " * bool(text) + written(u)) + first + written(v)
        text += "".join(f", {written(u)}{mark}{written(v)}" for mark in other)
        left, at = [link for link in left if {*link[:2]} != {u, v}], v
        edge_labels.append(label)
    return f"{_kind_of_ties(pattern)} {text}{_listed(edge_labels)}"


def _kind_of_ties(pattern: Pattern) -> str:
    """One of `TIED`."""
    n, arcs, shape = len(pattern.labels), pattern.arcs(), _shape(pattern)
    if shape == "triangle" and not pattern.directed:
        return (
            "unbalanced triangle" if math.prod(arc[3] for arc in arcs) < 0 else "balanced triangle"
        )
    if pattern.directed and len(arcs) == len(pattern.edges) > 1:
        sources, targets = ({arc[end] for arc in arcs} for end in range(2))
        if len(sources) == len(targets) == len(arcs) == n:
            return "cycle"
        if shape == "triangle":
            return "feed-forward triangle"
        if 1 in (len(sources), len(targets)):
            return "out-star" if len(sources) == 1 else "in-star"
    return next((word for word in TIED if shape.partition(" of ")[0] == word), UNNAMED)


def _chemical_name(pattern: Pattern) -> str:
    labels = pattern.labels
    plain = len(set(labels)) == 1 and {label for *_, label in pattern.edges} == {1}
    if plain and all(len(around) == 2 for around in pattern.neighbours()):
        return f"ring of {len(labels)} {labels[0]}"
    formula, _ = _formula(pattern, chemical=True)
    # As SMARTS, C=O would leave out the aromatic carbons.
    return formula if re.search(NOT_SMARTS, formula) else f"{formula} group"


def _word(label: Any) -> str:
    if label is None:
        return NO_LABEL
    text = label_text(label)
    return text if re.fullmatch(PLAIN_LABEL, text) else json.dumps(text, ensure_ascii=False)


def _shape(pattern: Pattern) -> str:
    """A name that no other shape has, or else ""."""
    n, m, signature = len(pattern.labels), len(pattern.edges), _signature(pattern)
    if len(_walked(pattern)) < n:
        return ""
    for name, typed in SHAPES.items():
        if _signature(Pattern.of_text(typed)) == signature:
            return name
    degrees, _ = signature
    fitting = {
        "clique": degrees[0] == n - 1,
        "ring": degrees[0] == degrees[-1] == 2,
        "chain": m == n - 1 and degrees[-1] == 2,
        "star": m == n - 1 == degrees[-1],
    }
    return next((f"{name} of {n}" for name, fits in fitting.items() if fits), "")


def _signature(pattern: Pattern) -> tuple[list[int], int]:
    """The sorted degrees and the number of triangles, which tell `SHAPES` from all others."""
    around = pattern.neighbours()
    triangles = sum(len(around[u].keys() & around[v].keys()) for u, v, _ in pattern.edges) // 3
    return sorted(map(len, around)), triangles


def _walked(pattern: Pattern) -> list[int]:
    """The nodes in depth-first order from an end, side branches first."""
    around, order = pattern.neighbours(), list[int]()

    def rank(node: int) -> tuple[int, str]:
        return len(around[node]), str(pattern.labels[node])

    def visit(node: int) -> None:
        order.append(node)
        for other in sorted(around[node], key=rank):
            if other not in order:
                visit(other)

    visit(min(range(len(around)), key=rank))
    return order


def _formula(pattern: Pattern, chemical: bool) -> tuple[str, list[Any]]:
    """The formula, and its edges' labels as they occur in it.

    As in SMILES, brackets hold a branch and equal digits close a ring.
    """
    around, order = pattern.neighbours(), _walked(pattern)
    earlier = {
        u: sorted(around[u].keys() & order[:k], key=order.index) for k, u in enumerate(order)
    }
    closing = [(u, v) for u in order for v in earlier[u][:-1]]

    def bond(u: int, v: int, single: str = "") -> str:
        return BONDS[around[u][v]] if chemical and around[u][v] != 1 else single

    def written(node: int) -> str:
        digits = [
            f"{bond(u, v) if node == u else ''}{digit}"
            for digit, (u, v) in zip(DIGITS if chemical else RAISED_DIGITS, closing, strict=False)
            if node in (u, v)
        ]
        children = [u for u in order if earlier[u][-1:] == [node]]
        branches = [f"({bond(node, u)}{written(u)})" for u in children[:-1]]
        onward = [bond(node, u, "–") + written(u) for u in children[-1:]]
        return "".join([_word(pattern.labels[node]), *digits, *branches, *onward])

    edge_labels = [around[u][v] for u in order for v in earlier[u][-1:] + earlier[u][:-1]]
    return written(order[0]), edge_labels
