"""How a view asks for its source to be read: arguments of `read_graphs`, as JSON."""

import json
from collections.abc import Mapping
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.direction import note_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.options import ARGUMENTS, ROLES_IN, Options

#: The argument that gives each role to a column.
ROLE_ARGUMENTS = {role: ARGUMENTS.get(role, role) for roles in ROLES_IN.values() for role in roles}
#: The text comes from an address, so it may ask for nothing else, and above all name no path.
_ALLOWED = {
    *("kind", "header", "decimal", "delimiter", "skip", "offset", "correlation", "fisher_z"),
    *("skip_invalid", "directed", "repeats", "not_regions", *ROLE_ARGUMENTS.values()),
}


def parse(text: str) -> dict[str, Any]:
    """The valid arguments. Those for single files stand under "files"."""
    try:
        given = dict(json.loads(text or "{}"))
        files = {str(name): _valid(dict(own)) for name, own in dict(given.get("files", {})).items()}
    except (ValueError, TypeError, RecursionError):
        return {}
    return _valid(given) | ({"files": files} if files else {})


def _valid(given: Mapping[str, Any]) -> dict[str, Any]:
    def is_valid(name: str, value: Any) -> bool:
        try:
            fits = name in _ALLOWED and isinstance(value, list) == (name == "not_regions")
            return fits and bool(Options.of({name: value}).arguments)
        except (InputError, TypeError):
            return False

    return {k: x for k, x in given.items() if isinstance(x, str | int | list) and is_valid(k, x)}


def to_text(arguments: Mapping[str, Any]) -> str:
    given = {name: value for name, value in arguments.items() if value not in (None, {})}
    return json.dumps(given, separators=(",", ":")) if given else ""


def tidy(text: str) -> str:
    return to_text(parse(text))


def split(text: str) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The arguments for all files, and those for single ones."""
    shared = parse(text)
    return shared, shared.pop("files", {})


def direction_in_words(graphs: GraphSet) -> str:
    plain = (
        "Directed: edges point one way." if graphs.directed else "Undirected: edges go both ways."
    )
    return note_in(graphs.notes) or plain
