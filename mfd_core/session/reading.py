"""How a view asks for its source to be read: some arguments of `read_graphs`, as JSON."""

import json
from collections.abc import Mapping
from typing import Any

from mfd_core.graphs.build import REPEATS
from mfd_core.graphs.direction import note_in
from mfd_core.graphs.graphset import GraphSet

#: The text comes from an address, so it may ask for nothing else.
_ALLOWED = {"directed": (True, False), "repeats": REPEATS, "sign": (False,), "layer": (False,)}


def parse(text: str) -> dict[str, Any]:
    try:
        given = dict(json.loads(text or "{}"))
    except (ValueError, TypeError, RecursionError):
        return {}
    return {
        name: allowed[allowed.index(given[name])]
        for name, allowed in _ALLOWED.items()
        if given.get(name) in allowed
    }


def to_text(arguments: Mapping[str, Any]) -> str:
    given = {name: value for name, value in arguments.items() if value is not None}
    return json.dumps(given, separators=(",", ":")) if given else ""


def direction_in_words(graphs: GraphSet) -> str:
    plain = (
        "Directed: edges point one way." if graphs.directed else "Undirected: edges go both ways."
    )
    return note_in(graphs.notes) or plain
