"""Which columns hold the ends of edges. Names count most, then values, and position last."""

import itertools
import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.io.columns import (
    AMOUNTS,
    COORDINATES,
    ROLE_NAMES,
    ROW_NAMES,
    TITLES,
    find,
    key,
    pointing,
    position,
)
from mfd_core.io.options import ROLES, Options, is_given
from mfd_core.io.tables import header as headers
from mfd_core.io.tables import trim
from mfd_core.io.tables.evidence import (
    comes_in_runs,
    describes,
    is_named,
    is_numeric,
    is_time,
    numbers_layers,
    overlap,
    sample,
    step_of,
)
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import are_fractions, are_times, counts_up
from mfd_core.io.tables.reading import Reading

#: Two columns that share so much of their values hold the same kind of thing.
SHARED = 0.3


def with_named_roles(table: Reading, options: Options) -> Reading:
    """The roles that the user or the header gives."""
    if table.header:
        grid = trim.aligned(table.grid)
        table = table.replace(grid=grid, index=key(grid.head[0, 0]) in ("", "unnamed0"))
    if not len(table.body):
        raise InputError("the table has a header but no rows.")
    names, asked = table.names, {role: getattr(options, role) for role in ROLES}
    roles = {role: position(x, names, role) for role, x in asked.items() if is_given(x)}
    subject, thing = find("subject", names), find("object", names)
    if subject is not None and thing is not None and not roles:
        roles = {"source": subject, "target": thing}
    for role in ROLE_NAMES if table.header else ():
        free = ["" if i in roles.values() else name for i, name in enumerate(names)]
        exact = find(role, free)
        column = find(ROLE_NAMES[role], free) if exact is None else exact
        is_place = role == "label" and key(names[column or 0]) == "y" and "x" in map(key, names)
        if column is not None and asked[role] is None and role not in roles and not is_place:
            roles[role] = column
    return table.giving(roles)


def proposed(table: Reading, options: Options) -> list[Reading]:
    """`table` has its named roles. Each reading has both ends; several mean that it is unclear."""
    roles = {role: column for role, column in table.roles.items() if role != "smiles"}
    table = table.replace(kind="edges", roles=roles)
    if table.grid.width == 1 and options.kind == "edges":  # Nodes, and no edge yet.
        index = np.pad(table.grid.index, ((0, 0), (0, 1)), constant_values=-1)
        table = table.replace(grid=table.grid.replace(index=index))
    elif not table.header:
        table = table.replace(grid=trim.without_counts(table.grid))
    if table.has_ends:
        return [table.replace(named=True)]
    if (is_given(options.source) or is_given(options.target)) and table.free:
        return [_with_ends(table, table.free[0]).replace(named=True)]
    if table.header:
        return _by_names(table, options) or _by_values(table, options)
    return _by_position(table, options)


def is_konect(grid: Grid) -> bool:
    return any(re.match(r"%\s*(a?sym|bip)\b", comment) for comment in grid.comments)


def lists_names(table: Reading) -> bool:
    """One row for each name, as in a table of subjects."""
    first = int(table.index)
    if not table.header or first >= table.grid.width:
        return False
    labelled = "label" in table.roles and "graph" not in table.roles
    titled = table.roles.get("graph") == first
    if is_named(table, first, f"{TITLES}|{ROW_NAMES}") and not titled:
        titled = first + 1 == table.grid.width or not overlap(table.body, first, first + 1)
    return (labelled or titled) and table.body.is_unique(first)


def guesses(table: Reading) -> list[Reading]:
    """To offer where nothing is proposed: layers, graphs, or the two columns most alike."""
    table, body = table.replace(kind="edges", roles={}), table.body
    free = [i for i in table.free[:30] if not are_fractions(sample(table, i))]
    pairs = sorted(itertools.combinations(free, 2), key=lambda pair: -overlap(body, *pair))
    offered = [_with_ends(table, *pair) for pair in pairs[:1]]
    if len(free) > 2 and not is_numeric(table, first := free[0]):
        apart = not any(overlap(body, first, i) for i in free[1:])
        if apart and 1 < len(body.distinct(first)) <= len(body) / 2:
            pair = next(pair for pair in pairs if first not in pair)
            offered.insert(0, _with_ends(table, *pair).giving({"graph": first}))
    for layer, *two in [(2, 0, 1), (0, 1, 2)] * (not table.header and table.grid.width == 4):
        if numbers_layers(body, layer):
            offered.insert(0, _with_ends(table, *two).giving({"graph": layer, "weight": 3}))
    return offered


def _with_ends(table: Reading, *columns: int) -> Reading:
    """The columns fill those ends that have none."""
    missing = [end for end in ("source", "target") if end not in table.roles]
    return table.giving(dict(zip(missing, columns, strict=False)))


def _by_names(table: Reading, options: Options) -> list[Reading]:
    """Such as "winner" and "loser", or "gene1" and "gene2"."""
    ends = [table.roles[end] for end in ("source", "target") if end in table.roles]
    others = {role: i for role, i in table.roles.items() if i not in ends}
    names = ["" if i in others.values() else name for i, name in enumerate(table.names)]
    if pair := pointing(names):
        kept_order = options.directed is False and not ends
        return [_with_ends(table.replace(roles=others), *(sorted(pair) if kept_order else pair))]
    if not (pair := headers.twins_among(table.names, table.free)):
        return []
    rest = [i for i in table.free if i not in pair]
    if key(table.names[pair[0]]) == "x" and len(rest) > 1:  # Those are rather a place.
        return []
    later = headers.twins_among(table.names, rest)
    first_are_kinds = later and describes(table, list(pair), list(later))
    return [
        _with_ends(table.replace(roles=others), *(later if later and first_are_kinds else pair))
    ]


def _by_values(table: Reading, options: Options) -> list[Reading]:
    """The only columns that could be nodes, or the two that share far the most of their values."""
    named = [table.roles[end] for end in ("source", "target") if end in table.roles]
    if lists_names(table) and not options.kind:
        return []
    free = [i for i in table.free[:30] if not is_time(table, i, as_an_end=True)]
    if len(named) + len(free) > 2:
        measures = [i for i in free if is_named(table, i, f"{AMOUNTS}|{COORDINATES}|[xy]")]
        free = [i for i in free if not (i in measures and is_numeric(table, i))]
        free = [i for i in free if not are_fractions(sample(table, i))]
    choices = list(itertools.combinations(free, 2 - len(named)))
    if len(choices) > 1 or (choices and len(table.free) > len(free) + 2):
        shared = {each: overlap(table.body, *named, *each) for each in choices}
        best, second = sorted([0, *shared.values()])[:-3:-1]
        clear = (best >= SHARED / 2 and second < best / 3) or options.kind
        choices = [max(shared, key=shared.__getitem__)] if clear else []
    return [_with_ends(table, *each) for each in choices]


def _by_position(table: Reading, options: Options) -> list[Reading]:
    """The first two columns, unless the values show that something stands before or between."""
    if (
        len(table.free) > 2
        and not is_konect(table.grid)
        and (readings := _after_one(table, options))
    ):
        return readings
    free = [i for i in table.free if not is_time(table, i, as_an_end=True)]
    others = [i for i in free[2:] if not is_time(table, i)]
    if len(free) < 2 or (len(others) > 1 and not is_konect(table.grid) and not options.kind):
        return []
    return [_with_ends(table, *free)]


def _after_one(table: Reading, options: Options) -> list[Reading]:
    """The first column may number the rows, or hold a time, a layer or a graph."""
    body, (a, b, c, *more) = table.body, table.free
    later, words = _with_ends(table, b, c), not is_numeric(table, c)
    before, after = overlap(body, a, b), overlap(body, b, c)
    apart = not (before or overlap(body, a, c))
    if words and not is_numeric(table, b) and counts_up(sample(table, a)):
        return [later.replace(index=True)] if len(more) < 2 else []
    if words and overlap(body, a, c) and not (before or after) and len(more) < 2:
        return [_with_ends(table, a, c)]  # Subject, relation, object.
    if options.graph is not None or options.weight is not None or "time" in table.roles:
        return []
    timed, step = later.giving({"time": a}), step_of(body, a)
    stamped = are_times(sample(table, a)) and not are_times(sample(table, b))
    classed = len(more) == 2 and not is_numeric(table, more[0]) and describes(table, more, [b, c])
    loops = np.equal(*body.cells(slice(len(body.head)), [b, c]).T).any()
    alike = after >= SHARED or classed
    if alike and (stamped or (step > 1 and before < SHARED and not loops)):
        return [timed]
    weighed = _with_ends(table, a, b).giving({"weight": c})
    lengths = {len(id) if id.isdecimal() else 0 for id in body.distinct(b) | body.distinct(c)}
    if step >= 10 and apart and not more and len(lengths) == 1 and min(lengths) > 2 * (not after):
        return [timed] if options.window is not None else [timed, weighed]  # A short log.
    if options.window is not None:
        first = not step_of(body, c) and (before < after or (before == after and step))
        return [timed] if alike and first else []
    if alike and apart and words:
        return [later.giving({"graph": a})]
    if not (after and comes_in_runs(body, a)):
        return []
    recur = body.count_distinct([a, b]) < body.count_distinct([a, b, c])
    few = 3 * len(body.distinct(a)) <= len(body.distinct(b) | body.distinct(c))
    weights_last = len(more) == 1 and is_numeric(table, more[0]) and not is_time(table, more[0])
    if recur and few and weights_last and numbers_layers(body, a):
        return [
            later.giving({"graph" if options.layer is False else "layer": a, "weight": more[0]})
        ]
    return [weighed, later.giving({"graph": a})] if alike and not loops and (apart or recur) else []
