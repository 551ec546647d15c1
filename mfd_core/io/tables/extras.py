"""What else a table says of an edge, once its ends are known: graph, layer, time, sign, weight."""

import itertools
import re

import numpy as np

from mfd_core.io import signs, text
from mfd_core.io.columns import (
    AMOUNTS,
    CODES,
    COORDINATES,
    IDS,
    LAYER,
    ROW_NAMES,
    STEPS,
    SUBJECT,
    key,
)
from mfd_core.io.options import Options
from mfd_core.io.tables import header as headers
from mfd_core.io.tables.evidence import (
    comes_in_runs,
    describes,
    is_named,
    is_numeric,
    is_time,
    overlap,
    sample,
    step_of,
    varies_in_graphs,
)
from mfd_core.io.tables.numbers import are_times, is_number, is_value
from mfd_core.io.tables.reading import Reading

_LIST = re.compile(r"\s*[,;]\s*")


def completed(found: Reading, options: Options) -> Reading:
    found = _without_mail_subject(found, options)
    for role, column_for in _ROLES.items():
        left_open = getattr(options, role) is None and role not in found.roles
        if left_open and (column := next(iter(column_for(found, options)), None)) is not None:
            found = found.giving({role: column})
        if role == "time":
            found = _with_end_labels(found)
    return _with_remarks(found, options)


def could_be_weights(found: Reading) -> list[int]:
    """The unused columns of numbers that vary within a graph, and are neither codes nor ids."""
    numeric = [i for i in found.free[:30] if is_numeric(found, i) and not is_time(found, i)]
    others = f"{CODES}|{IDS}|{SUBJECT}|{COORDINATES}|[xy]"
    amounts = [i for i in numeric if not is_named(found, i, others)]
    return [i for i in amounts if varies_in_graphs(found, i)]


def could_name_graphs(found: Reading) -> list[int]:
    """The unused columns whose values recur, and that describe neither the edge nor one end.
    Numbers, and any column of a log, must also be named like an id or stand in runs."""
    body, ends = found.body, [found.roles["source"], found.roles["target"]]
    twins = headers.twins_among(found.names, found.free) or () if found.header else ()

    def could(column: int) -> bool:
        if column in twins or is_named(found, column, CODES) or not body.filled[:, column].all():
            return False
        if not 1 < len(body.distinct(column)) <= body.count_distinct([*ends, column]) / 2:
            return False
        is_relation = not found.header and min(ends) < column < max(ends)
        fixed = [body.count_distinct([end, column]) == body.count_distinct([end]) for end in ends]
        plain = not is_numeric(found, column) and "time" not in found.roles and sum(fixed) != 1
        return not is_relation and (
            plain or is_named(found, column, IDS) or comes_in_runs(body, column)
        )

    return [*_parting_label(found), *filter(could, found.free[:30])]


def _parting_label(found: Reading) -> list[int]:
    """A "class" before the ends, no two values of which share a node, may be a school's."""
    column, ends = found.roles.get("label"), [found.roles["source"], found.roles["target"]]
    if column is None or column > min(ends) or len(found.body.distinct(column)) < 2:
        return []
    return [column] if describes(found, [column, column], ends) else []


def with_lists_split(found: Reading) -> Reading:
    """A target such as "Bo, Cy" is an edge to each, if most of the parts are nodes elsewhere."""
    body, column = found.body, found.roles["target"]
    if not any(map(_LIST.search, sample(found, column))):
        return found
    sources, targets = body.distinct(found.roles["source"]), body.distinct(column)
    parts = {part for cell in targets if _LIST.search(cell) for part in _LIST.split(cell)}
    if any(map(_LIST.search, sources)) or 2 * len(parts & (sources | targets)) <= len(parts):
        return found
    cells = found.grid.cells()
    lists = [list(filter(None, _LIST.split(cell))) or [""] for cell in cells[:, column]]
    lists[: found.header] = [[cells[0, column]]] * found.header
    rows = np.repeat(np.arange(len(cells)), list(map(len, lists)))
    cells = cells[rows]
    cells[:, column] = list(itertools.chain(*lists))
    grid = found.grid.rows(rows)
    grid = grid.rewritten(cells.tolist()).replace(lengths=grid.lengths)
    note = f"Cells of {found.title_of(column)} that list several nodes gave an edge to each."
    return found.replace(grid=grid).giving({}, note)


def _graph(found: Reading, options: Options) -> list[int]:
    """A column such as "patient" or "book_id" before the ends, whose values repeat."""
    before = [i for i in found.free if i < found.roles["source"] and options.window is None]
    named = [i for i in before if is_named(found, i, rf"{ROW_NAMES}|(?!layer)\w+id")]
    named = [i for i in named if is_named(found, i, ROW_NAMES) or comes_in_runs(found.body, i)]
    return [i for i in named if found.body.filled[:, i].all() and not found.body.is_unique(i)]


def _layer(found: Reading, options: Options) -> list[int]:
    wanted = options.window is None and options.graph is not False
    named = [i for i in found.free if wanted and is_named(found, i, LAYER)]
    return [i for i in named if found.body.filled[:, i].all() and len(found.body.codes(i)[1]) > 1]


def _time(found: Reading, options: Options) -> list[int]:
    """Where windows are asked for, any numbers will do: those so named, or else the last."""
    times = [i for i in found.free if is_time(found, i)]
    if options.window is not None:
        times += [i for i in found.free if is_named(found, i, STEPS)]
        return times + [i for i in found.free[::-1] if is_numeric(found, i)]
    if found.header or found.graph_columns or options.weight is not None or len(found.body) < 6:
        return times
    # Numbers that never fall are times if pairs recur, and else perhaps just sorted.
    rising = [i for i in found.free[:1] if step_of(found.body, i)]
    return times or (rising if rising and _pairs_recur(found) else [])


def _pairs_recur(found: Reading) -> bool:
    some = found.body.rows(slice(20_000))
    return some.count_distinct([found.roles["source"], found.roles["target"]]) < len(some)


def _sign(found: Reading, options: Options) -> list[int]:
    """Unless it is named "sign", one that is constant in each graph is about the graphs."""
    names = found.names
    fitting = [i for i in found.free if signs.are_in(names[i], {*sample(found, i), "+", "-"})]
    signed = [i for i in fitting if signs.are_in(names[i], found.body.codes(i)[1].to_pylist())]
    return [i for i in signed if "sign" in key(names[i]) or varies_in_graphs(found, i)]


def _weight(found: Reading, options: Options) -> list[int]:
    """By its name; only without a header by its place, after the ends."""
    if found.header:
        amounts = could_be_weights(found)
        return amounts if len(amounts) == 1 and is_named(found, amounts[0], AMOUNTS) else []
    after = [i for i in found.free if i > found.roles["target"] and found.body.filled[:, i].any()]
    return [
        i
        for i in after[:1]
        if any(map(is_value, sample(found, i))) and not are_times(sample(found, i))
    ]


_ROLES = {"graph": _graph, "layer": _layer, "time": _time, "sign": _sign, "weight": _weight}


def _without_mail_subject(found: Reading, options: Options) -> Reading:
    """After a sender and a recipient, a "subject" in phrases is what a message is about."""
    column = found.roles.get("graph")
    if column is None or options.graph is not None or not is_named(found, column, "subject"):
        return found
    cells = sample(found, column)
    replies = any(re.match(r"(?i)(re|fwd?|aw):", cell) for cell in cells)
    dated = any(is_time(found, i) for i in found.free)
    worded = np.mean([not re.search(r"\d", cell) for cell in cells]) > 0.5
    if column < found.roles["source"] or not (replies or (dated and worded)):
        return found
    roles = {role: i for role, i in found.roles.items() if role != "graph"}
    note = f"{found.title_of(column)} was taken for what messages are about."
    return found.replace(roles=roles).giving({}, f"{note} Set graph={column} for a graph of each.")


def _with_end_labels(found: Reading) -> Reading:
    """After a time and two ids, SocioPatterns gives each person's role."""
    spare = list(headers.twins_among(found.names, found.free) or ()) if found.header else found.free
    if [found.roles.get(role) for role in ("time", "source")] != [0, 1] or len(spare) != 2:
        return found
    kinds, people = (set().union(*map(found.body.distinct, pair)) for pair in (spare, (1, 2)))
    are_labels = len(kinds) < len(people) and overlap(found.body, *spare)
    return (
        found.giving({"source label": spare[0], "target label": spare[1]}) if are_labels else found
    )


def _with_remarks(found: Reading, options: Options) -> Reading:
    """Notes on what a table without a header leaves to chance."""
    if found.header or len(found.body) < 3:
        return found
    notes, weight, time = [], found.roles.get("weight"), found.roles.get("time", 0)
    if options.weight is None and options.window is None and len(found.body) > 5:
        if weight and not time and step_of(found.body, weight):
            notes.append(
                f"The numbers in {found.title_of(weight)} only rise. Set weight=False if they "
                "are a time."
            )
        elif time and not weight and options.time is None and not is_time(found, time):
            said = (
                f"The numbers in {found.title_of(time)} only rise, so they were taken for a time."
            )
            notes.append(f"{said} Set weight={time} if they are weights.")
    first = list(found.body.cells(0, [found.roles["source"], found.roles["target"]]))
    lonely = not any(map(is_number, first)) and not found.body.holds(first, slice(1, None))
    if options.header is None and lonely:
        said = f"The first row ({text.some(first)}) was read as an edge."
        notes.append(f"{said} Set header=True if it names the columns.")
    return found.giving({}, *notes)
