"""A table with a row for each graph. One column may give the classes; the rest become columns."""

import re

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.columns import SESSION, is_label_name, key, position
from mfd_core.io.join.matching import Match, is_id_name, match
from mfd_core.io.options import Column
from mfd_core.io.tables import header as headers
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import classes, is_number, typed
from mfd_core.runtime import cache

#: The column that holds a graph's folders, where they say more than its name and class.
FOLDER = "folder"
_BIDS = re.compile(r"(?<![A-Za-z0-9])(sub-[A-Za-z0-9]+)")
#: How BIDS and Excel say that a value is missing. "NA" and "none" may well be classes.
_NO_CLASS = ("", "n/a", "N/A", "#N/A")


def match_of(graphs: GraphSet, grid: Grid) -> Match:
    folders = graphs.columns.get(FOLDER)
    paths = (
        None
        if folders is None
        else np.array([f"{a}/{b}" for a, b in zip(folders, graphs.names, strict=True)])
    )
    return match(grid, graphs.names, paths)


def join(graphs: GraphSet, grid: Grid, found: Match, label: Column) -> GraphSet:
    known = found.rows >= 0
    if not known.any():
        raise InputError(f"no column holds the graphs' names ({text.some(list(graphs.names))}).")
    table = grid.cells()
    _check_repeats(grid, table, found)
    header = _has_header(table, found)
    names = headers.names(grid, header)
    cells = np.where(known[:, None], table[found.rows], "")
    others = [i for i in range(grid.width) if i != found.column and (table[0, i] or not header)]
    columns = {names[i]: typed(cells[:, i], grid.delimiter) for i in others}
    ids = cells[:, found.column]
    if header and len(pd.unique(found.rows[known])) < known.sum():  # It tells whose each graph is.
        columns = {names[found.column]: typed(ids, grid.delimiter)} | columns
    notes = [*grid.notes, *_how_matched(graphs, cells, found, table[0] if header else None)]
    chosen = _stated_class(names, others, label, header)
    if chosen is not None:
        columns.pop(names[chosen], None)
    elif label is None and graphs.labels is None:
        likely = [i for i in others if not re.fullmatch(SESSION, key(names[i]))]
        chosen = _guessed_class(cells[known], likely, [columns[names[i]] for i in likely])
    labels = graphs.labels
    plain = label is not None or (len(others) == 1 and not header)
    if chosen is not None and not plain and key(names[chosen]) not in ("label", "class"):
        notes.append(f"The column {names[chosen]!r} was taken for the class label.")
    if chosen is not None:
        labels, merged = classes(
            np.where(np.isin(cells[:, chosen], _NO_CLASS), "unlabelled", cells[:, chosen]),
            grid.delimiter,
        )
        notes += merged
        columns |= _earlier(graphs, labels)
    if not known.all():
        notes.append(f"Not in the table of labels: {text.some(list(graphs.names[~known]))}.")
    return graphs.replace(
        labels=labels, columns={**graphs.columns, **columns}, notes=(*graphs.notes, *notes)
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
        values = np.where(pd.isna(values) | (values == ""), "unlabelled", values)
    return graphs.replace(labels=values, columns={**graphs.columns, **_earlier(graphs, values)})


def _earlier(graphs: GraphSet, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The classes that `labels` replace, unless they would not be lost."""
    kept = (labels, *graphs.columns.values())
    if graphs.labels is None or any(graphs.labels.tolist() == each.tolist() for each in kept):
        return {}
    name = "earlier class"
    while name in graphs.columns:
        name = f"still {name}"
    return {name: graphs.labels}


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


def _how_matched(
    graphs: GraphSet, cells: np.ndarray, found: Match, titles: np.ndarray | None
) -> list[str]:
    """A note, unless the ids are plainly the names."""
    i = int(np.argmax(found.rows >= 0))
    id, title = cells[i, found.column], "" if titles is None else titles[found.column]
    by_chance = titles is not None and is_number(id) and not is_id_name(title)
    if not (found.loose or by_chance):
        return []
    how = "an id inside the names" if found.loose else "a number"
    column = repr(title) if title else found.column + 1
    return [
        f"Rows were matched by {how}, such as {id!r} for {graphs.names[i]!r}, in column {column}."
    ]


def _stated_class(names: list[str], others: list[int], label: Column, header: bool) -> int | None:
    """The column that the user names, that is named like a class, or that is alone and unnamed."""
    if label is not None:
        return None if label is False else position(label, names, "label")
    if not header and len(others) == 1:
        return others[0]
    named = (i for i in others if is_label_name(names[i]) or key(names[i]) == "target")
    return next(named, None)


def _guessed_class(cells: np.ndarray, others: list[int], values: list[np.ndarray]) -> int | None:
    """The first column with few values, none of them fractions."""
    for i, column in zip(others, values, strict=True):
        count = len(set(cells[:, i]))
        alone = len(others) == 1 and count <= max(4, 0.75 * len(cells))
        few = alone or 1 < count <= max(2, len(cells) / 2)
        if few and not (column.dtype.kind == "f" and np.nansum(column % 1)):
            return i
    return None
