"""A table with a row for each graph. One column may give the classes; the rest become columns."""

import dataclasses
import re
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import UNLABELLED, GraphSet
from mfd_core.io import text
from mfd_core.io.columns import LAYER, SESSION, is_label_name, key, position
from mfd_core.io.join import earlier
from mfd_core.io.join.matching import Match, is_id_name, match
from mfd_core.io.options import Options, is_given
from mfd_core.io.refusals import Choice, Unsettled
from mfd_core.io.tables.evidence import is_named
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import (
    classes,
    coded_among_words,
    is_number,
    measured,
    mostly_numbers,
    typed,
)
from mfd_core.io.tables.reading import Reading
from mfd_core.runtime import cache

#: The column that holds a graph's folders, where they say more than its name and class.
FOLDER = "folder"
_BIDS = re.compile(r"(?<![A-Za-z0-9])(sub-[A-Za-z0-9]+)")
#: How BIDS and Excel say that a value is missing. "NA" and "none" may well be classes.
_NO_CLASS = ("", ".", "?", "n/a", "N/A", "#N/A", "-999", "-9999")
_LIKE_A_CLASS = (
    r"dx\w*|\w*(diagnos|condition|genotype|strain|cohort|treatment|outcome|status|group)\w*"
)
_MEASURES = (
    rf"{SESSION}|\w*(age|year|date|time|score|iq|count|num|size|weight|height|dose)\w{{0,5}}"
)
_OF_CLASSES = re.compile("label|class|target|group", re.I)
_CODED = "Codes such as -9999 were read as missing values in: "
_LACKING = "Not in the table of labels: "


def match_of(graphs: GraphSet, grid: Grid, column: int | None = None) -> Match:
    folders = graphs.columns.get(FOLDER)
    paths = None if folders is None else folders + "/" + graphs.names.astype(str).astype(object)
    return match(grid, graphs.names, paths, column)


def join(
    graphs: GraphSet, grid: Grid, title: str, options: Options, asked: bool, within: Any = True
) -> tuple[GraphSet, Reading, str]:
    """The graphs with the table's columns, its reading, and how it matched.

    The user `asked` for it, or it lay beside the graphs. It is about those `within` a mask.
    """
    stated = options.kind == "graphs" and is_given(options.graph)
    column = (
        position(options.graph or 0, Reading(grid, header=True).names, "graph") if stated else None
    )
    matched = _with_offset(graphs, grid, match_of(graphs, grid, column), options.offset)
    _check_prefixes(matched, options, asked)
    matched = dataclasses.replace(matched, rows=np.where(within, matched.rows, -1))
    if not (known := matched.rows >= 0).any():
        raise InputError(f"no column holds the graphs' names ({text.some(list(graphs.names))}).")
    whole = grid.cells()
    _check_repeats(grid, whole, matched)
    header = _has_header(whole, matched) if options.header is None else options.header
    table = Reading(grid, "graphs", header, roles={"graph": matched.column})
    cells, names = np.where(known[:, None], whole[matched.rows], ""), table.names
    others = [i for i in table.free if whole[0, i] or not header]
    columns = {names[i]: measured(cells[:, i], grid.delimiter) for i in others}
    said = _how_matched(graphs, table, matched, title)
    outdated = (_LACKING, f"{title} is a table") if asked else _LACKING
    notes = [note for note in graphs.notes if not note.startswith(outdated)]
    notes += [*grid.notes, said]
    coded = [name for name, x in columns.items() if _has_codes(x, cells[:, names.index(name)])]
    notes += [f"{_CODED}{text.some(coded, 500)}."] * bool(coded)
    if header and len(pd.unique(matched.rows[known])) < known.sum():  # It tells whose each is.
        columns = {names[matched.column]: typed(cells[:, matched.column], grid.delimiter)} | columns
    if is_named(table, matched.column, LAYER) and len(others) == 1 and known.all():
        return graphs.replace(names=cells[:, others[0]], notes=notes), table, said
    # A stray file beside a dataset, such as one of image names, must not replace its classes.
    meant = graphs.labels is None or asked or _OF_CLASSES.search(title)
    chosen = _stated_class(table, others, options, bool(meant))
    if chosen is not None:
        columns.pop(names[chosen], None)
    elif options.label is None and graphs.labels is None:
        chosen = _guessed_class(table, others, cells[known])
    elif options.label is None and header:
        chosen = next((i for i in others if _is_the_class(graphs, names[i])), None)
    meeting = earlier.Meeting(title, graphs.names, known, asked, notes)
    graphs = graphs.replace(columns=meeting.columns(graphs.columns, columns))
    if chosen is not None:
        name, table = names[chosen] if header else None, table.giving({"label": chosen})
        is_plain = name is None or key(name) in ("label", "class") or _is_the_class(graphs, name)
        if options.label is None and not is_plain:
            notes.append(f"The column {name!r} was taken for the class label.")
        graphs = _with_classes(graphs, cells[:, chosen], name, grid.delimiter, meeting)
    if not meeting.covered.all():
        notes.append(f"{_LACKING}{text.some(list(graphs.names[~meeting.covered]))}.")
    return graphs.replace(notes=list(dict.fromkeys(notes))), table, said


def _check_prefixes(matched: Match, options: Options, asked: bool) -> None:
    """A table that only lies beside the graphs is then passed over, and not asked about."""
    if matched.unlike and options.offset is None:
        cause = "its {!r:.40} has the number of {!r:.60}, but another prefix.".format(
            *matched.unlike
        )
        error = Unsettled(cause, [Choice("joining by the numbers", {"offset": 0})])
        raise error if asked else InputError(str(error))


def _is_the_class(graphs: GraphSet, name: str | None) -> bool:
    return bool(name and graphs.label_name) and key(name) == key(graphs.label_name)


def _with_classes(
    graphs: GraphSet, cells: np.ndarray, name: str | None, delimiter: str, meeting: earlier.Meeting
) -> GraphSet:
    labels, merged = _labels(cells, delimiter)
    meeting.notes += merged
    if graphs.labels is None or not _is_the_class(graphs, name):
        return _relabelled(graphs, labels, name)
    name = str(graphs.label_name)
    if (both := meeting.completed(name, graphs.labels, labels)) is not None:
        labels, merged = _labels(both, ",")
        meeting.notes += merged
        return graphs.replace(labels=labels, label_name=name)
    if meeting.prevails:
        return _relabelled(graphs, labels, name)
    return graphs.replace(columns={**graphs.columns, meeting.apart(name, "in"): labels})


def _has_codes(values: np.ndarray, cells: np.ndarray) -> bool:
    missing = cells[np.isnan(values)] if values.dtype.kind == "f" else ()
    return any(cell.lower() not in text.MISSING for cell in missing)


def _labels(cells: np.ndarray, delimiter: str) -> tuple[np.ndarray, list[str]]:
    amounts = measured(cells, delimiter)
    if amounts.dtype.kind == "f" and np.nansum(amounts % 1):
        return amounts, []
    missing = np.isin(cells, _NO_CLASS) | coded_among_words(cells)
    if amounts.dtype.kind == "f":
        missing |= np.isnan(amounts) & [is_number(cell) for cell in cells]
    return classes(np.where(missing, UNLABELLED, cells), delimiter)


def _with_offset(graphs: GraphSet, grid: Grid, matched: Match, offset: int | None) -> Match:
    """Numbers from 0 beside graphs from 1, or the other way round, nearly all fit, and wrongly."""
    ids = grid.cells(columns=matched.column)
    numbered = [int(id) if id.isdecimal() else None for id in ids]
    first = min((x for x in numbered if x is not None), default=None)
    shift = {0: 1, 1: -1}.get(first, 0) if offset is None and first is not None else offset
    if (
        not shift
        or None in numbered[1:]
        or (offset is None and first == 1 and matched.count == len(graphs))
    ):
        return matched
    cells = [
        [(id or ".") if x is None else str(x + shift)] for id, x in zip(ids, numbered, strict=True)
    ]
    moved = match_of(graphs, grid.rewritten(cells), 0)
    moved = dataclasses.replace(moved, column=matched.column)
    if offset is not None:
        return moved
    lowest = numbered.index(first)
    if (
        moved.count < matched.count
        or lowest not in moved.rows
        or (first == 0 and lowest in matched.rows)
    ):
        return matched
    column = ids[0] if numbered[0] is None else matched.column + 1
    name = graphs.names[np.argmax(moved.rows == lowest)]
    raise Unsettled(
        f"the numbers in its column {column!r} start at {first}, and the graphs' at "
        f"{(first or 0) + shift}, so it could be joined off by one.",
        [
            Choice(f"its {first} as graph {name}", {"offset": shift}),
            Choice("the numbers as they are", {"offset": 0}),
        ],
    )


def with_subjects(graphs: GraphSet) -> GraphSet:
    """With a column "subject", where names or folders as in BIDS give several graphs to one."""
    is_named = _BIDS.search(str(graphs.names[0]))
    paths = graphs.names if is_named else graphs.columns.get(FOLDER, graphs.names)
    if "subject" in graphs.columns or not _BIDS.search(str(paths[0])):
        return graphs

    def compute() -> GraphSet:
        subjects = pd.Series(paths).astype(str).str.extract(_BIDS)[0].fillna("")
        codes = subjects.factorize()[0]
        stated = (x for name, x in graphs.columns.items() if is_id_name(name))
        if subjects.is_unique or any((pd.factorize(x)[0] == codes).all() for x in stated):
            return graphs
        return graphs.replace(columns={**graphs.columns, "subject": subjects.to_numpy(object)})

    return cache.remember(("with subjects", graphs.fingerprint), compute)


def with_class(graphs: GraphSet, column: str) -> GraphSet:
    """A column as the classes. Those that there were stay, as a column."""
    values = graphs.columns[column]
    if values.dtype == object:
        values = np.where(pd.isna(values) | (values == ""), UNLABELLED, values)
    return _relabelled(graphs, values, column)


def _relabelled(graphs: GraphSet, labels: np.ndarray, name: str | None) -> GraphSet:
    """Earlier labels stay as a column, under their own name, or as the collection's class."""
    columns, old = dict(graphs.columns), graphs.labels
    is_lost = old is not None and earlier.contradicts(old, labels).any()
    if old is not None and is_lost and all(old.tolist() != x.tolist() for x in columns.values()):
        own = graphs.label_name
        named = own and own != name and own not in (*columns, "class", "label")
        columns[str(own) if named else f"{own or 'class'} in {graphs.title}"] = old
    return graphs.replace(labels=labels, label_name=name, columns=columns)


def _check_repeats(grid: Grid, table: np.ndarray, found: Match) -> None:
    """A repeated id matters only if a graph has it."""
    ids = found.ids(grid)
    used = {ids[row]: row for row in found.rows[found.rows >= 0].tolist()}
    for row, id in enumerate(ids):
        if used.get(id, row) != row and (table[row] != table[used[id]]).any():
            raise InputError(
                f"{grid.place(used[id])}: {id!r} is listed twice, with different values."
            )


def _has_header(table: np.ndarray, found: Match) -> bool:
    first = table[0]
    if 0 in found.rows or any(is_number(cell) for cell in first):
        return False
    rest = table[1:][(table[1:] != first).any(axis=1)]
    return not any(cell and (rest[:, i] == cell).any() for i, cell in enumerate(first))


def _how_matched(graphs: GraphSet, table: Reading, matched: Match, title: str) -> str:
    known = np.flatnonzero(matched.rows >= 0)
    some = known[np.unique(np.linspace(0, len(known) - 1, 3).astype(int))]
    ids = matched.ids(table.grid)[matched.rows[some]]
    pairs = [
        f"{id!r:.40} with {str(name)!r:.90}"
        for id, name in zip(ids, graphs.names[some], strict=True)
    ]
    how = "an id inside the names" if matched.loose else "name"
    titled = table.header and table.grid.head[0, matched.column]
    column = repr(titled) if titled else matched.column + 1
    return (
        f"{title} is a table of graphs. By {how}, "
        f"in column {column}, "
        f"{len(set(matched.rows[known])):,} of its {len(table.body):,} rows matched {len(known):,} "
        f"of {len(graphs):,} graphs: {', '.join(pairs)}."
    )


def _stated_class(table: Reading, others: list[int], options: Options, meant: bool) -> int | None:
    """The column that the user names, that is named like a class, or that is alone and unnamed."""
    if options.label is not None:
        return position(options.label, table.names, "label") if is_given(options.label) else None
    if meant and not table.header and len(others) == 1:
        return others[0]
    named = (i for i in others if is_label_name(table.names[i]) or is_named(table, i, "target"))
    return next(named, None)


def _guessed_class(table: Reading, others: list[int], cells: np.ndarray) -> int | None:
    """A column of a few words, or of two codes; first one with a name such as "diagnosis"."""

    def fits(column: int) -> bool:
        count, likely = len(set(cells[:, column])), is_named(table, column, _LIKE_A_CLASS)
        most = 2 if mostly_numbers(cells[:, column]) and not likely else 20
        few = 1 < count <= max(2, len(cells) / 2) or (len(others) == 1 and count <= 4)
        fractions = any(
            "." in cell and is_number(cell) and not cell.endswith(".0")
            for cell in cells[:200, column]
        )
        return (
            few
            and count <= most
            and not fractions
            and (likely or not is_named(table, column, _MEASURES))
        )

    ranked = sorted(others, key=lambda column: not is_named(table, column, _LIKE_A_CLASS))
    return next(filter(fits, ranked), None)
