"""The direction and sign that a pattern asks of an edge, and the marks that they are typed as."""

import json
import re

from mfd_core.errors import InputError

#: What one way of an edge may be, as bits.
ABSENT, POSITIVE, NEGATIVE = 1, 2, 4
PRESENT, ANY = POSITIVE | NEGATIVE, ABSENT | POSITIVE | NEGATIVE
#: The way from the first node to the second, and the way back.
Tie = tuple[int, int]
PLAIN: Tie = (ANY, ANY)

HOW_TO_TYPE = (
    "Type edges, as in 1-2-3-1 for a triangle, 1->2 for an arc or 1~2 for a negative edge; 1:C is "
    "a node with the label C."
)
QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"'
MARK = r"<?[-–~+]+>?|[→←↔]"
_SIGNS = {"-": PRESENT, "+": POSITIVE, "~": NEGATIVE}
_ARROWS = {"→": "->", "←": "<-", "↔": "<->"}
_TOKEN = re.compile(
    rf"(\w+)(?::({QUOTED}|[^-–~+<>→←↔:,;\s]+))?|\s*({MARK})\s*|(\s*[,;\n]\s*)|\s+|."
)

#: A node's name and label.
Node = tuple[str, str | None]


def of_mark(mark: str) -> Tie:
    mark = _ARROWS.get(mark, mark).replace("–", "-")
    sign, forth, back = _SIGNS[mark.strip("<>")[0]], mark.endswith(">"), mark.startswith("<")
    if not (forth or back):
        return sign | ABSENT, sign | ABSENT
    return sign if forth else ANY, sign if back else ANY


def marks_of(tie: Tie) -> list[str]:
    """One mark, or two for opposite arcs of different signs."""
    forth, back = (way in _SIGNS.values() for way in tie)
    letters = {sign: letter for letter, sign in _SIGNS.items()}
    if forth and back and tie[0] != tie[1]:
        return [*marks_of((tie[0], ANY)), *marks_of((ANY, tie[1]))]
    letter = letters[(tie[1] if back else tie[0]) & PRESENT]
    mark = "<" * back + letter + ">" * forth
    return [{typed: arrow for arrow, typed in _ARROWS.items()}.get(mark, mark.replace("-", "–"))]


def is_arc(way: int) -> bool:
    return not way & ABSENT


def exactly(tie: Tie) -> Tie:
    """In an induced pattern, an arc that is not said to be returned is not."""
    if not any(map(is_arc, tie)):
        return tie
    forth, back = (way if is_arc(way) else ABSENT for way in tie)
    return forth, back


def chains(text: str) -> tuple[list[Node], list[tuple[str, str, str]]]:
    """The nodes of text such as "1->2-3:C, 3~4" as they occur, and each link's names and mark.

    A blank between two numbers is a link too, whose mark is " ".
    """
    nodes: list[Node] = []
    links: list[tuple[str, str, str]] = []
    last = mark = ""
    for token in _TOKEN.finditer(text.strip() + "\n"):
        name, label, joint, end = token.groups()
        if name and (not last or mark.strip() or (last + name).isdecimal()):
            nodes.append(
                (name, json.loads(label) if label and re.fullmatch(QUOTED, label) else label)
            )
            links += [(last, name, mark)] if last else []
            last, mark = name, ""
        elif end and not mark.strip():
            last = mark = ""
        elif last and not mark and (joint or token[0].isspace()):
            mark = joint or " "
        else:
            raise InputError(f"In {text.strip()!r:.80}, {_fault(token[0], joint or end)}")
    if mark.strip():
        raise InputError(f"In {text.strip()!r:.80}, {_fault(mark, mark)}")
    return nodes, links


def _fault(word: str, is_punctuation: str | None) -> str:
    if word == "=":
        return "typed edges take only -, which is any edge. For a kind of bond, use SMARTS."
    cause = "a dash lacks its node" if is_punctuation else f"{word!r:.40} is not a node"
    return f"{cause}. {HOW_TO_TYPE}"
