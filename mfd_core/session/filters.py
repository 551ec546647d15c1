"""A selection as filters that combine. docs/workspace.md defines their form."""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.groups import Group
from mfd_core.errors import InputError
from mfd_core.graphs.columns import everything, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.patterns import search
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.words import in_words
from mfd_core.graphs.statistics import graph_table
from mfd_core.runtime.work import Work
from mfd_core.session import selection

#: One of ["picked", packed graphs], ["name", text], ["pattern", text], ["range", column, low, high]
#: and ["values", column, texts].
Filter = list[Any]
MAX_FILTERS = 20


def parse(text: str) -> list[Filter]:
    """What is not a filter is left out."""
    try:
        return list(filter(_is_filter, json.loads(text or "[]")))[:MAX_FILTERS]
    except (ValueError, TypeError, RecursionError):
        return []


def _is_filter(given: Any) -> bool:
    match given:
        case ["picked" | "name" | "pattern", str(text)]:
            return bool(text.strip())
        case ["range", str(), int() | float(), int() | float()] | ["values", str(), list()]:
            return True
    return False


def to_text(filters: Sequence[Filter]) -> str:
    return json.dumps(filters, separators=(",", ":"))


def subject(one: Filter) -> tuple[str, ...]:
    """A filter replaces an earlier one with the same subject."""
    return ("column", one[1]) if one[0] in ("range", "values") else (one[0],)


def passing(graphs: GraphSet, one: Filter, work: Work | None = None) -> np.ndarray:
    """The positions of the graphs that pass one filter."""
    kind, what, *details = one
    if kind == "picked":
        return np.sort(selection.unpack(what, len(graphs)))
    if kind == "name":
        return selection.by_name(graphs.names, what)
    if kind == "pattern":
        return search.containing(graphs, search.wanted_in(graphs, what), work or Work())
    table = graph_table(graphs)
    if what not in table:
        raise InputError(f"There is no column {what!r} to filter on.")
    if kind == "values":
        return np.flatnonzero(table[what].astype(str).isin(map(str, details[0])))
    return np.flatnonzero(pd.to_numeric(table[what], errors="coerce").between(*details))


def tried(
    graphs: GraphSet, every: Sequence[Filter], work: Work | None = None
) -> tuple[list[np.ndarray], list[tuple[Filter, str]]]:
    """What passes each filter that fits these graphs; and the other filters, each with why not."""
    passed, refused = [], []
    for one in every:
        try:
            passed.append(passing(graphs, one, work))
        except InputError as error:
            refused.append((one, str(error)))
    return passed, refused


def lasting(graphs: GraphSet, every: Sequence[Filter]) -> list[Filter]:
    """For other graphs: a range that reaches a column's end stays open there."""

    def opened(one: Filter) -> Filter:
        if one[0] != "range" or one[1] not in (table := graph_table(graphs)):
            return one
        values, (low, high) = pd.to_numeric(table[one[1]], errors="coerce"), one[2:]
        ends = -np.inf if low <= values.min() else low, np.inf if high >= values.max() else high
        return [*one[:2], *ends]

    return list(map(opened, every))


def isolating(graphs: GraphSet, chosen: np.ndarray, every: Sequence[Filter]) -> list[Any]:
    """The step that keeps the `chosen`. It remembers the filters, unless one was picked by hand."""
    is_rule = every and all(one[0] != "picked" for one in every)
    return ["keep", selection.pack(chosen), *([to_text(lasting(graphs, every))] if is_rule else [])]


def for_explorer(graphs: GraphSet, every: Sequence[Filter], work: Work) -> list[dict[str, Any]]:
    """Each filter with its subject, and the graphs that pass it as bits."""
    return [
        {"subject": " ".join(subject(one)), "spec": one}
        | {"bits": selection.bits_of(passing(graphs, one, work), len(graphs))}
        for one in every
    ]


def of_explorer(specs: Any, count: int) -> list[Filter]:
    """The filters that it reports. Graphs that were picked come as bits."""

    def converted(spec: Any) -> Any:
        match spec:
            case ["bits", str(bits)]:
                mask = np.unpackbits(np.frombuffer(base64.b64decode(bits), np.uint8))
                return ["picked", selection.pack(np.flatnonzero(mask[:count]))]
        return spec

    try:
        return parse(to_text(list(map(converted, specs))))
    except (TypeError, ValueError):
        return []


def pattern_in(graphs: GraphSet, filters: Sequence[Filter]) -> search.Wanted | None:
    texts = [one[1] for one in filters if one[0] == "pattern"]
    return search.wanted_in(graphs, texts[0]) if texts else None


def describe(one: Filter) -> str:
    kind, what, *details = one
    if kind == "picked":
        return "picked by hand"
    if kind == "name":
        return f"name has {what}"
    if kind == "pattern":
        return f"contains {in_words(Pattern.of_text(what)) if what.startswith('{') else what}"
    if kind == "values":
        return f"{what}: {', '.join(map(str, details[0]))}"
    low, high = details
    if np.isinf(low) != np.isinf(high):
        return f"{what}: up to {shown(high)}" if np.isinf(low) else f"{what}: from {shown(low)}"
    return f"{what}: {shown(low)} to {shown(high)}"


def asked_with(
    graphs: GraphSet, view: Mapping[str, str], group: Group, other: Group | None, adjust: list[str]
) -> dict[str, Any]:
    """The keywords of `test` and `explain`. The selection counts as picked out by looking at the
    graphs, unless it was made by their names and the collection's own columns alone."""
    own = everything(graphs)
    every = parse(view.get("filters", "")) or [["picked", ""]]
    picked = any(
        kind != "name" and (kind in ("picked", "pattern") or what not in own)
        for kind, what, *_ in every
    )
    uses_selection = any(each is not None and each.column is None for each in (group, other))
    return ({"adjust": adjust} if adjust else {}) | (
        {"picked": True} if picked and uses_selection else {}
    )
