"""The points or distances of the user's own model: from an array, a table or a file."""

import math
import os
import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import not_used
from mfd_core.graphs.given import ROUNDING, Given
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.columns import ROW_NAMES, find, is_label_name
from mfd_core.io.files import Upload
from mfd_core.io.formats import arrays
from mfd_core.io.tables.load import frame_of, one_file

_NOTE = "Your own model's"
#: The names of columns that are about the graphs.
_ABOUT = rf"{ROW_NAMES}|\w*(index|idx|true|truth|pred\w*)|targets?|fold|split|batch|cluster"


def with_given(graphs: GraphSet, source: Any, is_matrix: bool | None) -> GraphSet:
    """Rows go by the graphs' names if they have any, and else by position. Unless told, a square
    and symmetric table holds distances, and any other points."""
    name, values = "", source
    if isinstance(source, str | os.PathLike | Upload):
        name, data = one_file(source)
        values = Upload(name, data)
    try:
        numbers, notes = _numbers(values, graphs, is_matrix)
        is_matrix = _is_square(numbers) if is_matrix is None else is_matrix
        given = Given.checked(numbers, is_matrix, len(graphs))
    except InputError as error:
        cause = str(error).removeprefix(f"{name}: ")
        raise InputError(f"{name}: {cause}" if name else cause[0].upper() + cause[1:]) from None
    what = "distances" if is_matrix else f"points, of {numbers.shape[1]:,} coordinates"
    note = f"{_NOTE} {what}{f', from {name}' * bool(name)}. {' '.join(notes)}"
    earlier = [each for each in graphs.notes if not each.startswith(_NOTE)]
    return graphs.replace(given=given, notes=(*earlier, note))


def in_words(graphs: GraphSet) -> str:
    """Which of the user's models they have, if any."""
    notes = (note for note in graphs.notes if graphs.given and note.startswith(_NOTE))
    return next(notes, "").partition(". ")[0].replace("Your", "with your", 1)


def _is_square(values: np.ndarray) -> bool:
    is_square = values.ndim == 2 and values.shape[0] == values.shape[1] > 1
    return is_square and np.allclose(values, values.T, atol=ROUNDING * np.nanmax(abs(values)))


def _numbers(source: Any, graphs: GraphSet, is_matrix: bool | None) -> tuple[np.ndarray, list[str]]:
    source = _in_file(source, len(graphs)) if isinstance(source, Upload) else source
    if isinstance(source, pd.DataFrame):
        return _from_table(source, graphs)
    try:
        values = np.asarray(source, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"this is no array of numbers ({error}).") from None
    if values.ndim == 1 and is_matrix is not False and len(values) == math.comb(len(graphs), 2) > 3:
        from scipy.spatial.distance import squareform

        values = squareform(values, checks=False)
    return values[:, None] if values.ndim == 1 else values, ["They are in the graphs' order."]


def _in_file(file: Upload, count: int) -> np.ndarray | pd.DataFrame:
    if file.data.startswith(b"\x93NUMPY"):
        with arrays.reading("a NumPy array"):
            return arrays.npy(file.data)
    if file.name.lower().endswith(".npz"):
        with arrays.reading("a NumPy archive"):
            named = arrays.npz(file.data)
        if len(named) != 1:  # Another may hold the rows' names, or their order.
            raise InputError(f"it holds several arrays ({text.some([*named])}). Save only one.")
        return next(iter(named.values()))
    if file.name.lower().endswith((".pt", ".pth", ".pkl")):
        raise InputError("this kind of file is not read. Save one array with numpy.save.")
    table = frame_of(file.data, None, prose=False)
    # pandas numbers the columns that have no names.
    if len(table) > count and _counts_up(pd.to_numeric(table.iloc[0], errors="coerce").dropna()):
        return frame_of(file.data, True, prose=False)
    return table


def _counts_up(values: pd.Series) -> bool:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float)
    return len(numbers) > 0 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _from_table(table: pd.DataFrame, graphs: GraphSet) -> tuple[np.ndarray, list[str]]:
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reset_index(allow_duplicates=True)
    titles = [str(title) for title in table.columns]
    columns = [table.iloc[:, i] for i in range(len(titles))]
    about = _about(titles, columns, graphs)
    rows, key = _matched(graphs, {i: columns[i] for i in about}, len(table))
    if not (used := [i for i in range(len(titles)) if i not in about]):
        raise InputError("it has no column of numbers. Give each coordinate a column of its own.")
    for i in used:
        if (faulty := pd.to_numeric(columns[i], errors="coerce").isna().to_numpy()[rows]).any():
            row = rows[faulty.argmax()]
            cell = f"{str(columns[i].iloc[row])!r:.40}"
            raise InputError(f"row {row + 1:,} of the column {titles[i]!r}: {cell} is no number.")
    if key is not None and len(used) == len(table):  # A matrix may name its columns too.
        places, names = {titles[i]: i for i in used}, columns[key].astype(str).tolist()
        if places.keys() == set(names):
            used = [places[names[row]] for row in rows]
        elif _is_square(table.iloc[:, used].to_numpy(float)):
            used = [used[row] for row in rows]
    said = "They are in the graphs' order." if key is None else f"Rows go by {titles[key]!r}."
    unused = not_used("Columns", [titles[i] for i in about if i != key])
    spare = [f"{len(table) - len(rows):,} rows are of other graphs."] * (len(table) > len(rows))
    return table.iloc[rows, used].to_numpy(float), [said, *spare, *unused]


def _about(titles: list[str], columns: list[pd.Series], graphs: GraphSet) -> list[int]:
    """The columns that hold ids, classes or other values of the graphs, and so no coordinates.

    If most are named alike, as e1, e2 and so on, then all the others are of that kind.
    """
    stems = [re.sub(r"\d+", "#", title) for title in titles]
    usual, times = Counter(stems).most_common(1)[0]
    is_series = times > max(1, len(titles) / 3) and len(titles) < len(columns[0])
    about = []
    for i, title in enumerate(titles):
        numbers = pd.to_numeric(columns[i], errors="coerce")
        is_named = title in (*graphs.columns, graphs.label_name) or find(_ABOUT, [title]) == 0
        is_class = is_label_name(title) and not (numbers % 1).any()
        is_index = i == 0 and len(titles) > 1 and _counts_up(numbers.sort_values())
        is_odd = is_series and stems[i] != usual
        if is_named or is_class or is_index or is_odd or numbers.isna().mean() > 0.5:
            about.append(i)
    return about


def _matched(
    graphs: GraphSet, about: dict[int, pd.Series], count: int
) -> tuple[np.ndarray, int | None]:
    """Each graph's row, and the column that says so."""
    ours = [pd.Index(x.astype(str)) for x in (graphs.names, *graphs.columns.values())]
    ids = {i: x for i, column in about.items() if (x := pd.Index(column.astype(str))).is_unique}
    for names in filter(lambda each: each.is_unique, ours):
        for i, theirs in ids.items():
            if (rows := theirs.get_indexer(names)).min() >= 0:
                return rows, i
    for i, theirs in ids.items():
        numbers = pd.to_numeric(about[i], errors="coerce")
        if count == len(graphs) and _counts_up(numbers.sort_values()):  # Positions, from 0 or 1.
            return np.argsort(numbers.to_numpy()), i
        if not (numbers % 1).any() and not _counts_up(numbers):
            lacking = ours[0].difference(theirs, sort=False).union(ours[0][ours[0].duplicated()])
            title, some = str(about[i].name), text.some([*lacking], 3)
            raise InputError(f"the column {title!r} has no row of its own for {some}.")
    if count != len(graphs):
        raise InputError(f"it has {count:,} rows without names, for {len(graphs):,} graphs.")
    return np.arange(count), None
