"""Matrices in tables, with or without row and column names.

Of a square one, a triangle is enough, and the diagonal may hold anything. An empty cell is no edge.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges, from_matrices
from mfd_core.graphs.direction import MATRIX, SIMPLE
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import matrices, text
from mfd_core.io.columns import is_label_name, position
from mfd_core.io.options import Options
from mfd_core.io.tables.grid import SAMPLE, Grid
from mfd_core.io.tables.numbers import folded, is_value, mostly_numbers, numbers, typed
from mfd_core.io.tables.reading import Reading


def to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    body = _body(found)
    size = len(body)
    triangular = any((body.lengths == np.arange(size) + k).all() for k in (0, 1))
    if not triangular:
        _check_lengths(body)
    order, nodes = _order_and_names(found)
    values = _values(body, options)[:, order]
    empty = ~body.filled[:, order]
    unknown = empty | np.eye(size, dtype=bool)
    gone = unknown.all(axis=0) & unknown.all(axis=1)
    if 0 < gone.sum() < size - 1 and size > 2 and not empty[np.ix_(~gone, ~gone)].any():
        values[empty], empty[:] = np.nan, False  # As pandas writes a node that is missing.
    kept, notes = matrices.without_missing(values, nodes)
    np.fill_diagonal(faulty := ~np.isfinite(kept), False)
    _check_finite(body, faulty[:, np.argsort(order)])
    notes += counted("Empty cells read as no edge", int(empty.sum()))
    notes += counted("Files with a single number, read as a graph of one node", int(size == 1))
    node_names = None if nodes is None else text.typed(nodes)
    notes = [*body.notes, *notes]
    return from_matrices(
        [kept], directed=options.directed, names=[name], node_names=node_names, notes=notes
    )


def two_mode_to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    """Rows and columns are two kinds of node, unless they share names."""
    body = _body(found)
    _check_lengths(body)
    values = _values(body, options)
    _check_finite(body, np.isinf(values))
    missing = counted("Cells without a value, read as no edge", int(np.isnan(values).sum()))
    values = np.nan_to_num(values)
    above, beside = _names(found)
    above = above or [f"column {i + 1}" for i in range(body.width)]
    beside = beside or [f"row {i + 1}" for i in range(len(body))]
    rows, columns = np.nonzero(values)
    nodes, names = np.arange(len(beside) + len(above)), np.array(beside + above, object)
    if found.index and {*map(folded, above)} & {*map(folded, beside)} and not mostly_numbers(names):
        nodes, sides = pd.factorize(np.array([*map(folded, names)]))[0], None
        names = names[np.unique(nodes, return_index=True)[1]]
        note = "The rows and columns of the matrix differ, and were matched by name."
    else:
        sides = np.array(["row", "column"], object).repeat(values.shape)
        note = "A two-mode matrix: its rows and its columns are nodes, labelled 'row' and 'column'."
    if found.index and mostly_numbers(np.array(beside, object)):
        note += " The numbers in its first column were taken for the rows' names."
    ends = nodes[rows], nodes[len(beside) + columns]
    fields: dict[str, Any] = {
        "listing": MATRIX if sides is None else SIMPLE,
        "directed": options.directed,
        "names": [name],
        "node_names": names,
        "node_labels": sides,
        "notes": [*body.notes, note, *missing],
    }
    return from_edges([len(names)], *ends, values[rows, columns], **fields)


def measurements(found: Reading, columns: list[int], options: Options) -> np.ndarray:
    """The numbers in these columns, with NaN where one is missing."""
    body = found.body
    if not len(body) or not columns:
        raise InputError("the table has names but no values.")
    _check_lengths(body)
    values = np.where(body.filled[:, columns], _values(body, options, columns), np.nan)
    faulty = np.zeros(body.index.shape, bool)
    faulty[:, columns] = np.isinf(values)
    _check_finite(body, faulty)
    return values


def triangle_span(found: Reading) -> tuple[int, int]:
    """The columns of a row's triangle. Those at either side, such as a group, are about the row.

    They hold words, or else are named unlike the columns in the middle, as "age" is unlike "V12".
    """
    width, top = found.grid.width, int(found.header)
    if not found.index:
        return 0, width
    shapes = [(bool(re.search(r"\d", n)), frozenset(re.findall(r"[\W_]", n))) for n in found.names]
    usual = set(shapes[width // 2 : 3 * width // 4 + 1])

    def has_words(column: int) -> bool:
        cells = found.grid.cells(slice(top, SAMPLE), column)
        return not any(map(is_value, cells)) and bool({*map(str.lower, cells)} - text.MISSING)

    def span(is_about: Callable[[int], bool]) -> tuple[int, int]:
        start = next((i for i in range(1, width) if not is_about(i)), width - 1)
        return start, next((i for i in range(width, start, -1) if not is_about(i - 1)), width)

    spans = [span(has_words), span(lambda i: has_words(i) or shapes[i] not in usual)]
    return next((s for s in spans if matrices.triangle_side(s[1] - s[0])), spans[0])


def triangles_to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    body, left = _body(found), int(found.index)
    _check_lengths(body)
    start, stop = triangle_span(found)
    about = [*range(left, start), *range(stop, found.grid.width)]
    columns = {
        found.names[i]: typed(body.cells(columns=i - left), body.delimiter, options.decimal)
        for i in about
    }
    label = next(filter(is_label_name, columns), None) if options.label is None else options.label
    labels = None
    if label is not None and label is not False:
        column = position(label, found.names, "label")
        if column not in about:
            raise InputError(f"label={label!r} is not a column beside the triangles.")
        labels = columns.pop(found.names[column])
    body = body.columns(start - left, stop - left)
    values = _values(body, options)
    _check_finite(body, np.isinf(values))
    names = _names(found)[1] or [f"{name} {i + 1}" for i in range(len(body))]
    graphs = matrices.from_triangles(
        values, [name] if len(names) == 1 and not found.index else names, options.kind
    )
    return graphs.replace(labels=labels, columns=columns, notes=(*body.notes, *graphs.notes))


def _body(found: Reading) -> Grid:
    body = found.grid.rows(slice(int(found.header), None)).columns(
        int(found.index), found.grid.width
    )
    if not body.index.size:
        raise InputError("the table has names but no values.")
    return body


def _names(found: Reading) -> tuple[list[str], list[str]]:
    """The names above the columns and beside the rows, where there are any."""
    grid, top, left = found.grid, int(found.header), int(found.index)
    above = list(grid.cells(0, slice(left, None))) if top else []
    return above, list(grid.cells(slice(top, None), 0)) if left else []


def _order_and_names(found: Reading) -> tuple[np.ndarray, list[str] | None]:
    """For each row, the column of the same node; and the nodes' names."""
    above, beside = _names(found)
    order = np.arange(len(found.grid) - found.header)
    if above and len(set(above)) == len(above) and set(above) == set(beside):
        where = {node: i for i, node in enumerate(above)}
        return np.array([where[node] for node in beside]), beside
    numbered = bool(above) and mostly_numbers(np.array(beside, object))
    return order, (above if numbered else beside or above) or None


def _values(body: Grid, options: Options, columns: Any = slice(None)) -> np.ndarray:
    """NaN where a cell says "n/a" or the like, and infinite where it holds any other word."""
    values = numbers(body.array(columns=columns).fill_null("0"), body.delimiter, options.decimal)
    values = values.reshape(len(body), -1)
    rows, places = np.nonzero(np.isnan(values))
    unread = body.cells(rows, np.arange(body.width)[columns][places])
    values[rows, places] = [np.nan if cell.lower() in text.MISSING else np.inf for cell in unread]
    return values


def _check_lengths(body: Grid) -> None:
    if body.delimiter and (short := body.lengths < body.width).any():
        row = int(short.argmax())
        raise InputError(f"{body.place(row)} has {body.lengths[row]} values, not {body.width}.")


def _check_finite(body: Grid, faulty: np.ndarray) -> None:
    if faulty.any():
        row, column = np.argwhere(faulty)[0].tolist()
        cell = body.cells([row], column)[0]
        raise InputError(f"{body.place(row, column)}: {cell!r:.40} is not a finite number.")
