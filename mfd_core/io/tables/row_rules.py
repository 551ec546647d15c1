"""Rules that give the columns of a table their roles, where each row is an edge.

A rule in `ENDS` proposes which columns hold the ends, or nothing. One in `EXTRAS` finds what else
the table says about an edge.
"""

import itertools
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.io import signs, text
from mfd_core.io.columns import (
    LAYER,
    ROLE_NAMES,
    ROW_NAMES,
    STEPS,
    TIME,
    TITLES,
    find,
    key,
    pointing,
    position,
)
from mfd_core.io.options import ROLES, Options, is_given
from mfd_core.io.tables import header as headers
from mfd_core.io.tables import trim
from mfd_core.io.tables.grid import SAMPLE, Grid
from mfd_core.io.tables.numbers import (
    are_dates,
    are_fractions,
    are_times,
    counts_up,
    is_number,
    is_value,
    mostly_numbers,
    numbers,
)
from mfd_core.io.tables.reading import Reading

_NOT_WEIGHTS = rf"\w*(id|type|key|index|layer|frame|year)|{TIME}"
#: Columns are compared on this many rows.
COMPARED = 100_000


def with_named_roles(table: Reading, options: Options) -> Reading:
    """The roles that the user or the header gives."""
    if table.header:
        grid = trim.aligned(table.grid)
        table = table.replace(grid=grid, index=key(grid.head[0, 0]) in ("", "unnamed0"))
    if not len(table.body):
        raise InputError("the table has a header but no rows.")
    names, asked = table.names, {role: getattr(options, role) for role in ROLES}
    roles = {
        role: position(column, names, role) for role, column in asked.items() if is_given(column)
    }
    subject, thing = find("subject", names), find("object", names)
    if subject is not None and thing is not None and not roles:
        roles = {"source": subject, "target": thing}
    for role in (
        role
        for role in ROLES
        if table.header and asked[role] is None and role in ROLE_NAMES and role not in roles
    ):
        free = ["" if i in roles.values() else name for i, name in enumerate(names)]
        exact = find(role, free)
        if (found := find(ROLE_NAMES[role], free) if exact is None else exact) is not None:
            roles[role] = found
    return table.giving(roles)


def edges(table: Reading, options: Options) -> list[Reading]:
    """`table` has its named roles."""
    table = _for_edges(table, options)
    for rule in ENDS:
        if found := rule(table, options):
            for extra in EXTRAS:
                found = [extra(reading, options) for reading in found]
            return found
    return []


def is_konect(grid: Grid) -> bool:
    return any(re.match(r"%\s*(a?sym|bip)\b", comment) for comment in grid.comments)


def _for_edges(table: Reading, options: Options) -> Reading:
    roles = {role: column for role, column in table.roles.items() if role != "smiles"}
    beside_x = not table.has_ends and options.label is None and "x" in map(key, table.names)
    if beside_x and find("y", table.names) == roles.get("label", -1):
        del roles["label"]  # Beside "x", "y" is an end and not a class.
    table = table.replace(kind="edges", roles=roles)
    if table.grid.width == 1 and options.kind == "edges":  # Nodes, and no edge yet.
        index = np.pad(table.grid.index, ((0, 0), (0, 1)), constant_values=-1)
        return table.replace(grid=table.grid.replace(index=index))
    return table if table.header else _without_counts(table)


def _without_counts(table: Reading) -> Reading:
    """Some lists open with their numbers of nodes and edges."""
    grid = table.grid
    first = [cell for cell in grid.head[0] if cell]
    if len(grid) < 4 or not 1 < len(first) < 4 or first[-1] != str(len(grid) - 1):
        return table
    rest = grid.rows(slice(1, None))
    ids = set(rest.codes(slice(2))[1].to_pylist())
    if not (
        first[0].isdecimal() and len(first[0]) < 10 and len(ids) <= int(first[0]) < 2 * len(ids)
    ):
        return table
    shaped = len(first) != grid.lengths[1] or (len(first) == 2 and first[1] not in ids)
    if not shaped or (len(first) == 3 and first[0] != first[1]):
        return table
    note = f"The first row ({' '.join(first)}) was taken for the node and edge counts."
    return table.replace(grid=rest.cropped().noting(note))


def named_ends(table: Reading, options: Options) -> list[Reading]:
    """The header or the user names both."""
    return [table.replace(named=True)] if table.has_ends else []


def one_stated_end(table: Reading, options: Options) -> list[Reading]:
    if not (is_given(options.source) or is_given(options.target)) or not table.free:
        return []
    other = "target" if "source" in table.roles else "source"
    return [table.giving({other: table.free[0]}).replace(named=True)]


def pointing_names(table: Reading, options: Options) -> list[Reading]:
    """Such as "winner" and "loser". Without direction, ends that have no role stay in order."""
    ends = [table.roles[end] for end in ("source", "target") if end in table.roles]
    names = [name if i in (*ends, *table.free) else "" for i, name in enumerate(table.names)]
    if not table.header or not (pair := pointing(names)):
        return []
    return [_ends(table, *(sorted(pair) if options.directed is False and not ends else pair))]


def twin_names(table: Reading, options: Options) -> list[Reading]:
    """The first such pair of columns, unless it only describes the nodes of the next."""
    if not (pair := _twins_among(table, table.free)):
        return []
    later = _twins_among(table, [i for i in table.free if i not in pair])
    return [_ends(table, *(later if later and _describes(table, pair, later) else pair))]


def _twins_among(table: Reading, columns: list[int]) -> tuple[int, int] | None:
    names = [name if i in columns else "" for i, name in enumerate(table.names)]
    return headers.twins(names) if table.header else None


def _describes(table: Reading, kinds: tuple[int, int], ends: tuple[int, int]) -> bool:
    """Whether nodes recur, always with the same one of far fewer values."""
    values, ids = (table.body.cells(slice(SAMPLE), list(pair)).ravel() for pair in (kinds, ends))
    count = len(set(ids))
    fixed = len(set(zip(ids, values, strict=True))) == count
    return fixed and 1.5 * len(set(values)) <= count < 0.8 * len(ids)


def numbered_rows(table: Reading, options: Options) -> list[Reading]:
    """1, 2, 3 and so on, before two columns of words."""
    if not _three_unnamed(table):
        return []
    first, second, third = (table.body.head[:, i] for i in table.free[:3])
    if counts_up(first) and not mostly_numbers(second) and not mostly_numbers(third):
        return first_columns(table.replace(index=True), options)
    return []


def triples(table: Reading, options: Options) -> list[Reading]:
    """Subject, relation, object: the first and third columns share names, and the second none."""
    if not _three_unnamed(table) or mostly_numbers(table.body.head[:, table.free[2]]):
        return []
    first, second, third = _distinct(table, table.free[:3])
    if first & third and not second & (first | third) and len(table.free) <= 4:
        return [_ends(table, table.free[0], table.free[2])]
    return []


def contacts(table: Reading, options: Options) -> list[Reading]:
    """As SocioPatterns writes them: a time in order, two numbered people, and each one's class."""
    if not _three_unnamed(table) or len(table.free) != 5 or options.graph is not None:
        return []
    head = table.body.cells(slice(SAMPLE), table.free)
    times, people, classes = head[:, 0], head[:, 1:3].ravel(), head[:, 3:].ravel()
    if not all(map(str.isdecimal, head[:, :3].ravel())) or not all(classes):
        return []
    fixed = len(set(zip(people, classes, strict=True))) == len(set(people))
    timely = are_times(times) or _is_clock(table.body, table.free[0])
    if not (fixed and timely) or mostly_numbers(classes) or are_times(people):
        return []
    roles = "time", "source", "target", "source label", "target label"
    return [table.giving(dict(zip(roles, table.free, strict=True)))]


def short_log(table: Reading, options: Options) -> list[Reading]:
    """A clock before two numbers of one length, in too few rows for people to be at both ends."""
    if not _three_unnamed(table) or len(table.free) != 3 or options.weight is not None:
        return []
    a, b, c = table.free
    first, second, third = _distinct(table, table.free)
    people = second | third
    alike = all(map(str.isdecimal, people)) and len(set(map(len, people))) == 1
    coded = bool(second & third) or min(map(len, people), default=0) > 2
    if not (alike and coded and first.isdisjoint(people) and _is_clock(table.body, a, least=10)):
        return []
    log = _ends(table, b, c).giving({"time": a})
    return [log] if options.window is not None else [log, _ends(table, a, b).giving({"weight": c})]


def multiplex(table: Reading, options: Options) -> list[Reading]:
    """Layer, node, node, weight: a few numbered layers in turn, in which a node recurs."""
    stated = options.graph, options.layer, options.weight, options.window
    if not _three_unnamed(table) or len(table.free) != 4 or set(stated) != {None}:
        return []
    a, b, c, d = table.free
    if not _numbers_layers(table, a) or _is_time(table, d) or _is_time(table, c):
        return []
    first, second, third = _distinct(table, [a, b, c])
    codes = table.body.rows(slice(COMPARED)).codes([a, b, c])[0]
    in_runs = np.count_nonzero(np.diff(codes[:, 0])) + 1 == len(first)
    few = 3 * len(first) <= len(second | third) and len(first) < min(len(second), len(third))
    recur = _count_rows(codes[:, :2]) < _count_rows(codes) == len(codes)
    if not (in_runs and few and recur and second & third and mostly_numbers(table.body.head[:, d])):
        return []
    return [_ends(table, b, c).giving({"layer": a, "weight": d})]


def _numbers_layers(table: Reading, column: int) -> bool:
    """Whether it holds 1, 2, 3 and so on, each several times."""
    (values,) = _distinct(table, [column])
    counted = [set(map(str, range(start, start + len(values)))) for start in (0, 1)]
    return 1 < len(values) <= len(table.body) / 3 and values in counted


def leading_column(table: Reading, options: Options) -> list[Reading]:
    """The second and third columns share their names, so the first is a time or names graphs."""
    if not _three_unnamed(table) or options.graph is not None or options.weight is not None:
        return []
    a, b, c = table.free[:3]
    first, second, third = _distinct(table, [a, b, c])
    if _overlap(second, third) < 0.3:
        return []
    rest, head = _ends(table, b, c), table.body.head
    if options.window is not None and "time" not in table.roles:
        return [rest.giving({"time": a})] if _counts_time(table, first, second, third) else []
    apart = not first & (second | third)
    if are_times(head[:, a]) and not are_times(head[:, b]):
        return [rest.giving({"time": a})]
    if apart and not mostly_numbers(head[:, c]):
        return [rest.giving({"graph": a})]
    codes = table.body.rows(slice(COMPARED)).codes([a, b, c])[0]
    if (codes[:, 1] == codes[:, 2]).any():
        return []
    if _overlap(first, second) < 0.3 and _is_clock(table.body, a):
        return [rest.giving({"time": a})]
    in_runs = np.count_nonzero(np.diff(codes[:, 0])) + 1 == len(first) <= len(codes) / 2
    if in_runs and (apart or _count_rows(codes[:, :2]) < _count_rows(codes)):
        return [_ends(table, a, b).giving({"weight": c}), rest.giving({"graph": a})]
    return []


def _counts_time(table: Reading, first: set[str], second: set[str], third: set[str]) -> bool:
    """Whether the first of three columns is the time, rather than the third."""
    if _rises(table.body, table.free[2]):
        return False
    before, after = _overlap(first, second), _overlap(second, third)
    return before < after or (before == after and _rises(table.body, table.free[0]))


def first_columns(table: Reading, options: Options) -> list[Reading]:
    """The first two columns, if little else is left: a weight, and times."""
    if table.header and lists_names(table):
        return []
    free = [i for i in table.free if not _is_time(table, i, leading=True)]
    missing = [role for role in ("source", "target") if role not in table.roles]
    others = [i for i in free[len(missing) :] if not _is_time(table, i)]
    if len(free) < len(missing) or (len(others) > 1 and not is_konect(table.grid)):
        return []
    return [table.giving(dict(zip(missing, free, strict=False)))]


ENDS: tuple[Callable[[Reading, Options], list[Reading]], ...] = (
    named_ends,
    one_stated_end,
    pointing_names,
    twin_names,
    numbered_rows,
    triples,
    multiplex,
    leading_column,
    contacts,
    short_log,
    first_columns,
)


def graph_column(found: Reading, options: Options) -> Reading:
    """A column such as "patient" before the ends, whose values repeat."""
    settled = options.graph is not None or options.window is not None
    if settled or "graph" in found.roles or not found.header:
        return found
    for i in found.free:
        fits = i < found.roles["source"] and re.fullmatch(ROW_NAMES, key(found.names[i]))
        if fits and found.body.filled[:, i].all() and not found.body.is_unique(i):
            return found.giving({"graph": i})
    return found


def layer_column(found: Reading, options: Options) -> Reading:
    settled = options.layer is not None or options.window is not None or options.graph is False
    column = find(LAYER, found.names)
    if settled or column not in found.free or not found.body.filled[:, column].all():
        return found
    return found.giving({"layer": column}) if len(found.body.codes(column)[1]) > 1 else found


def sign_column(found: Reading, options: Options) -> Reading:
    """Unless it is named "sign", one that is constant in each graph is about the graphs."""
    for i in found.free if options.sign is None else ():
        name, some = found.names[i], set(found.body.cells(slice(SAMPLE), i))
        if not signs.are_in(name, some | {"+", "-"}):
            continue
        if not signs.are_in(name, found.body.codes(i)[1].to_pylist()):
            continue
        graphs = [found.body.codes(column)[0] for column in found.graph_columns]
        rows = np.column_stack([np.zeros(len(found.body), int), *graphs, found.body.codes(i)[0]])
        if "sign" in key(name) or _count_rows(rows) > _count_rows(rows[:, :-1]):
            return found.giving({"sign": i})
    return found


def mail_subject(found: Reading, options: Options) -> Reading:
    """After a sender and a recipient, a "subject" in phrases is what a message is about."""
    column = found.roles.get("graph")
    if column is None or options.graph is not None or key(found.names[column]) != "subject":
        return found
    cells = found.body.cells(slice(SAMPLE), column)
    replies = any(re.match(r"(?i)(re|fwd?|aw):", cell) for cell in cells)
    dated = any(_is_time(found, i) for i in found.free)
    worded = np.mean([not re.search(r"\d", cell) for cell in cells]) > 0.5
    if column < found.roles["source"] or not (replies or (dated and worded)):
        return found
    roles = {role: i for role, i in found.roles.items() if role != "graph"}
    note = f"{found.title_of(column)} was taken for what messages are about."
    return found.replace(roles=roles).giving({}, f"{note} Set graph={column} for a graph of each.")


def time_column(found: Reading, options: Options) -> Reading:
    """Where windows are asked for, any numbers will do: those so named, or else the last."""
    if "time" in found.roles or options.time is False:
        return found
    times = [i for i in found.free if _is_time(found, i)]
    if options.window is not None:
        times += [i for i in found.free if re.fullmatch(STEPS, key(found.names[i]))]
        times += [i for i in found.free[::-1] if mostly_numbers(found.body.head[:, i])]
    return found.giving({"time": times[0]}) if times else found


def end_labels(found: Reading, options: Options) -> Reading:
    """After a time and two ids, SocioPatterns gives each person's role."""
    spare = list(_twins_among(found, found.free) or ()) if found.header else found.free
    if [found.roles.get(role) for role in ("time", "source")] != [0, 1] or len(spare) != 2:
        return found
    first, second = _distinct(found, spare)
    few = len(first | second) < len(set.union(*_distinct(found, [1, 2])))
    labels = {"source label": spare[0], "target label": spare[1]}
    return found.giving(labels) if few and first & second else found


def weight_column(found: Reading, options: Options) -> Reading:
    """The first further column without a header, or the only one that could be with a header."""
    if options.weight is not None or "weight" in found.roles:
        return found
    spare = [i for i in found.free if i > found.roles["target"] and found.body.filled[:, i].any()]
    if not spare or re.fullmatch(_NOT_WEIGHTS, key(found.names[spare[0]])):
        return found
    cells = found.body.cells(slice(200), spare[0])
    if found.header:
        alone = len(spare) == 1 and ("graph" not in found.roles or _measures_edges(found, spare[0]))
        return found.giving({"weight": spare[0]}) if alone and mostly_numbers(cells) else found
    if not any(map(is_value, cells)) or are_times(cells):
        return found
    return _weight_or_time(found, spare[0])


def _measures_edges(found: Reading, column: int) -> bool:
    """Fractions that vary within a graph, unlike a code for a bond or a subject's age."""
    graphs, cells = found.body.cells(slice(200), [found.roles["graph"], column]).T
    return are_fractions(cells) and len(set(zip(graphs, cells, strict=True))) > len(set(graphs))


def _weight_or_time(found: Reading, column: int) -> Reading:
    """Numbers that never fall are times if pairs recur, and else perhaps just sorted."""
    if "time" in found.roles or len(found.body) < 6 or not _rises(found.body, column):
        return found.giving({"weight": column})
    pairs = found.body.rows(slice(COMPARED)).codes([found.roles["source"], found.roles["target"]])[
        0
    ]
    said = f"The numbers in {found.title_of(column)} only rise"
    if _count_rows(pairs) < len(pairs) and "graph" not in found.roles:
        note = f"{said}, so they were taken for a time. Set weight={column} if they are weights."
        return found.giving({"time": column}, note)
    return found.giving({"weight": column}, f"{said}. Set weight=False if they are a time.")


def doubtful_first_row(found: Reading, options: Options) -> Reading:
    if options.header is not None or found.header or len(found.body) < 3:
        return found
    first = list(found.body.cells(0, [found.roles["source"], found.roles["target"]]))
    if any(map(is_number, first)) or found.body.holds(first, slice(1, None)):
        return found
    note = f"The first row ({text.some(first)}) was read as an edge."
    return found.giving({}, f"{note} Set header=True if it names the columns.")


EXTRAS = (
    graph_column,
    mail_subject,
    layer_column,
    time_column,
    end_labels,
    sign_column,
    weight_column,
    doubtful_first_row,
)


def lists_names(table: Reading) -> bool:
    """One row for each name, as in a table of subjects."""
    first = int(table.index)
    if first >= table.grid.width:
        return False
    labelled = "label" in table.roles and "graph" not in table.roles
    titled = table.roles.get("graph") == first
    if find(f"{TITLES}|{ROW_NAMES}", table.names) == first and not titled:
        columns = _distinct(table, list(range(first, table.grid.width))[:2])
        titled = len(columns) < 2 or not columns[0] & columns[1]
    return (labelled or titled) and table.body.is_unique(first)


def likeliest_ends(table: Reading) -> list[Reading]:
    """For a table that no rule could place: the two columns that share most of their values.
    A first column of recurring words that no other shares may also name the graphs."""
    free = [i for i in table.free[:30] if not are_fractions(table.body.head[:, i])]
    sets = dict(zip(free, _distinct(table, free), strict=True))
    pairs = list(itertools.combinations(free, 2))
    if not pairs:
        return []
    pairs.sort(key=lambda pair: -len(sets[pair[0]] & sets[pair[1]]))
    table, first = table.replace(kind="edges", roles={}), free[0]
    found = [_ends(table, *pairs[0])]
    own = all(sets[first].isdisjoint(sets[i]) for i in free[1:]) and len(free) > 2
    recurs = 1 < len(sets[first]) <= min(len(table.body), COMPARED) / 2
    if own and recurs and not mostly_numbers(table.body.head[:, first]):
        many = _ends(table, *next(p for p in pairs if first not in p)).giving({"graph": first})
        amounts = [i for i in many.free if mostly_numbers(many.body.cells(slice(200), i))]
        weighs = len(amounts) == 1 and not re.fullmatch(_NOT_WEIGHTS, key(many.names[amounts[0]]))
        found.insert(0, many.giving({"weight": amounts[0]}) if weighs else many)
    orders = [(0, 1, 2), (2, 0, 1)] if not table.header and table.grid.width == 4 else []
    layered = [
        _ends(table, source, target).giving({"graph": layer, "weight": 3})
        for layer, source, target in orders
        if _numbers_layers(table, layer)
    ]
    return [*layered, *found]


def _ends(table: Reading, source: int, target: int) -> Reading:
    return table.giving({"source": source, "target": target})


def _three_unnamed(table: Reading) -> bool:
    return not table.header and len(table.free) > 2 and not is_konect(table.grid)


def _distinct(table: Reading, columns: list[int]) -> list[set[str]]:
    some = (table.body.array(slice(COMPARED), column).drop_null() for column in columns)
    return [set(cells.unique().to_numpy(zero_copy_only=False)) for cells in some]


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(1, len(first | second))


def _count_rows(codes: np.ndarray) -> int:
    return len(pd.DataFrame(codes).drop_duplicates())


def _is_time(table: Reading, column: int, leading: bool = False) -> bool:
    """Among the `leading` columns, numbers that look like Unix times may well be ids."""
    if table.header and re.fullmatch(TIME, key(table.names[column])):
        return not leading or len(table.free) > 2
    cells = table.body.cells(slice(200), column)
    return are_dates(cells) and len(table.free) > 2 if leading else are_times(cells)


def _rises(body: Grid, column: int) -> bool:
    """Whole numbers that never fall, and take more than a few values."""
    values = numbers(body.array(slice(COMPARED), column), ";")
    steps = np.diff(values)
    return bool((steps >= 0).all() and np.count_nonzero(steps) > 1 and not (values % 1).any())


def _is_clock(body: Grid, column: int, least: int = 2) -> bool:
    """It rises in multiples of one step, such as 20 seconds, which numbers of graphs do not."""
    if not _rises(body, column):
        return False
    steps = np.diff(numbers(body.array(slice(COMPARED), column), ";"))
    return bool(steps.max() < 2**53 and np.gcd.reduce(steps.astype(np.int64)) >= least)
