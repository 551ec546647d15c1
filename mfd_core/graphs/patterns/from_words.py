"""The pattern that a finding's name stands for. `words` writes the names."""

import dataclasses
import itertools
import json
import re
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.patterns import words
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.ties import QUOTED

_LABEL = f"{words.NO_LABEL}|{words.PLAIN_LABEL}|{QUOTED}"
_KIND = "clique|ring|chain|star"
_SHAPE = rf"{'|'.join(words.SHAPES)}|(?:{_KIND}) of \d\d?"
_ORDERS = {"-": 1, **{mark: order for order, mark in words.BONDS.items()}}


def from_words(name: str, bonded: bool) -> Pattern | None:
    """None for text that is no name. A bare formula is one only if the graphs are `bonded`."""
    rest = name.removeprefix(words.MANY)
    pattern = _chemical(rest, bonded) or _general(rest)
    return pattern and dataclasses.replace(pattern, induced=True, many=rest != name)


def _chemical(name: str, bonded: bool) -> Pattern | None:
    if ring := re.fullmatch(rf"(ring of \d\d?) ({words.ELEMENT})", name):
        return _with_edge_labels(_shaped(ring[1], ring[2]), [1])
    formula = name.removesuffix(" group")
    marked = formula != name or (bonded and re.search(words.NOT_SMARTS, name))
    if marked and re.fullmatch(rf"{words.ELEMENT}({words.ELEMENT}|[-–:=≡()\d])*", formula):
        return _of_formula(formula, words.ELEMENT, words.DIGITS, single=1)
    return None


def _general(name: str) -> Pattern | None:
    if node := re.fullmatch(r'[“"](.*)[”"] node', name, re.S):
        return Pattern((node[1],), ())
    listed = re.search(rf" \[edges((?: (?:{_LABEL}))+)\]$", name)
    name = name[: listed.start()] if listed else name
    tied = re.fullmatch(rf"(?:{'|'.join(words.TIED)}) (1.+)", name)
    if tied and re.search("[→←↔~+]", re.sub(QUOTED, "", name)):
        pattern = Pattern.of_text(tied[1])
    elif shape := re.fullmatch(rf"({_SHAPE})(?: \(({_LABEL})×\d+\))?", name):
        pattern = _shaped(shape[1], shape[2] and _label(shape[2]))
    elif spelled := re.fullmatch(
        rf"(?:{_SHAPE}|{_KIND}|branch|{words.UNNAMED}) (?!with a tail)(.+)", name
    ):
        pattern = _of_formula(spelled[1], _LABEL, words.RAISED_DIGITS, single=None)
    else:
        return None
    labels = [_label(word) for word in re.findall(_LABEL, listed[1])] if listed else [None]
    return _with_edge_labels(pattern, labels)


def _label(word: str) -> str | None:
    return None if word == words.NO_LABEL else json.loads(word) if word[0] == '"' else word


def _shaped(shape: str, label: str | None) -> Pattern:
    if shape in words.SHAPES:
        bare = Pattern.of_text(words.SHAPES[shape])
        return Pattern((label,) * len(bare.labels), bare.edges)
    kind, _, size = shape.split()
    nodes = range(int(size))
    pairs: Any = {
        "clique": itertools.combinations(nodes, 2),
        "ring": itertools.pairwise([*nodes, 0]),
        "chain": itertools.pairwise(nodes),
        "star": ((0, leaf) for leaf in nodes[1:]),
    }[kind]
    return Pattern((label,) * len(nodes), tuple((u, v, None) for u, v in pairs))


def _with_edge_labels(pattern: Pattern, labels: list[Any]) -> Pattern:
    """One label holds for every edge."""
    labels = labels * len(pattern.edges) if len(labels) == 1 else labels
    if len(labels) != len(pattern.edges):
        raise InputError(f"The name has {len(labels)} edge labels for {len(pattern.edges)} edges.")
    edges = zip(pattern.edges, labels, strict=True)
    return dataclasses.replace(pattern, edges=tuple((u, v, label) for (u, v, _), label in edges))


def _of_formula(formula: str, node: str, digits: str, single: float | None) -> Pattern:
    """`node` matches a label, and `single` is the label of an edge that has a dash or no mark."""
    labels: list[str | None] = []
    edges: list[tuple[int, int, Any]] = []
    branches: list[int] = []
    rings: dict[str, tuple[int, Any]] = {}
    last, order, before = 0, single, "("
    for match in re.finditer(rf"({node})|.", formula, re.S):
        token, after_node = match[0], before not in ("(", *_ORDERS)
        if match[1]:
            edges += [(last, len(labels), order)] if labels else []
            labels.append(_label(token))
            last, order = len(labels) - 1, single
        elif labels and token in _ORDERS and before not in _ORDERS and (single or token in "-–"):
            order = single and _ORDERS[token]
        elif labels and token in digits and token not in rings:
            rings[token], order = (last, order), single
        elif labels and token in digits:
            start, first_order = rings.pop(token)
            edges.append((start, last, first_order if order == single else order))
            order = single
        elif token == "(" and after_node:
            branches.append(last)
        elif token == ")" and after_node and branches:
            last = branches.pop()
        else:
            raise InputError(f"{formula!r:.80} has an unexpected {token!r} at {match.start() + 1}.")
        before = token
    if branches or rings or before in _ORDERS:
        what = "a bracket" if branches else "a ring" if rings else "an edge"
        raise InputError(f"{formula!r:.80} leaves {what} open.")
    return Pattern(tuple(labels), tuple(edges))
