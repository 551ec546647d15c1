"""Rules that read a table as a whole. Each gives the readings that it proposes."""

import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.io import matrices, series, text
from mfd_core.io.columns import ROLE_NAMES, ROW_NAMES, SUBJECT, find, key
from mfd_core.io.options import Options
from mfd_core.io.refusals import Unsettled
from mfd_core.io.tables import header as headers
from mfd_core.io.tables import matrix, smiles, trim
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import counts_up, is_number, is_value, mostly_numbers, numbers
from mfd_core.io.tables.reading import Reading

#: A matrix may have this many rows or columns of headings.
MAX_FRAME = 4
#: Rows of so many numbers are not a triangle's by chance.
LONG_TRIANGLE = 100
#: With one of these, a name such as "roi_connectivity" is not that of time series.
_CONNECTIONS = re.compile(r"conn|corr|tri[aul]|edges|vector|feature|(?<![a-z])[fs]c(?![a-z])", re.I)


def adjacency_list(grid: Grid) -> bool:
    """Each node once, followed by its neighbours, in rows of uneven length."""
    if any(comment.startswith("# GMT ") for comment in grid.comments):
        return True
    if grid.width > 1 and all(cell.endswith(":") for cell in grid.head[:, 0]):
        return True
    filled = grid.filled.sum(axis=1)
    if filled.min() == filled.max() or filled.max() < 3 or (filled.min(), filled.max()) == (2, 3):
        return False
    if not grid.is_unique(0):
        return False
    nodes = {cell.rstrip(":") for cell in grid.cells(columns=0)}
    return "" not in nodes and set(grid.codes(slice(1, None))[1].to_pylist()) <= nodes


def framed_matrix(table: Reading, options: Options) -> list[Reading]:
    """A matrix with further rows or columns of headings, such as groups, beside its names."""
    grid = trim.without_totals(table.grid)
    frames = (
        (top, top + grid.width - len(grid)) for top in range(1, min(MAX_FRAME + 1, len(grid) - 2))
    )
    for top, left in (frame for frame in frames if 0 < frame[1] <= MAX_FRAME):
        if _are_values(grid.head[top, left:]) and _are_values(grid.head[top:, left]):
            return _unframed(grid, top, left) if max(top, left) > 1 else []
    return []


def _unframed(grid: Grid, top: int, left: int) -> list[Reading]:
    for row, column in np.ndindex(top, left):
        above, beside = grid.cells(row, slice(left, None)), grid.cells(slice(top, None), column)
        # Numbers after the names are the matrix's own first row, with some fault in it.
        after = grid.head[row + 1 : top, left:]
        if _are_names(above) and set(above) == set(beside) and not mostly_numbers(after):
            kept = grid.rows(np.r_[row, top : len(grid)])
            index = kept.index[:, np.r_[column, left : grid.width]]
            kept = kept.replace(
                index=index, lengths=kept.lengths - left + 1, margin=grid.margin + left - 1
            )
            note = "Of the matrix's headings, only the row and the column of names were used."
            return [Reading(kept.noting(note), "matrix", header=True, index=True)]
    return []


def two_mode(table: Reading, options: Options) -> list[Reading]:
    """Rows and columns that name different things, such as plants and their pollinators."""
    grid = trim.without_totals(trim.aligned(table.grid))
    if min(grid.index.shape) < 3 or options.header is False:
        return []
    above, beside, body = grid.cells(0, slice(1, None)), grid.head[1:, 0], grid.head[1:, 1:]
    if mostly_numbers(beside) or not nearly_values(body[:20]):
        return []
    if mostly_numbers(above) and not _are_codes(above, grid.head[0, 0], body):
        return []
    found = Reading(grid, "two-mode", header=True, index=True)
    if len(grid) == grid.width:
        return _square_two_mode(found)
    empty = np.isin(body, ("", "0", "0.0", "NA")).mean()
    if grid.head[0, 0] == "":
        fits = empty > 0 and (grid.width > 4 or headers.twins(list(above)) is None)
    else:
        fits = empty >= 0.3 and grid.width > 4 and grid.is_unique(0, 1)
    return [found] if fits and smiles.column_of(found) is None else []


def _square_two_mode(found: Reading) -> list[Reading]:
    """A square is one set of nodes, unless names, symmetry and diagonal all speak against that."""
    grid = found.grid
    above, beside = grid.cells(0, slice(1, None)), grid.cells(slice(1, None), 0)
    columns, rows = ({key(name).removeprefix("x") for name in names} for names in (above, beside))
    if columns & rows:  # A name that stands at two places would be two nodes, if read by position.
        moved = any(key(a) != key(b) and key(a) in rows for a, b in zip(above, beside, strict=True))
        return [found] if moved and columns != rows else []
    values = np.nan_to_num(numbers(grid.array(slice(1, None), slice(1, None)), ";"))
    values = values.reshape(len(above), -1)
    one_sided = not np.tril(values, -1).any() or not np.triu(values, 1).any()
    if np.allclose(values, values.T) or (one_sided and not values.diagonal().any()):
        return []
    numbered = all(re.fullmatch(r"(V|X|col\w*?)[ _]?\d+", name, re.I) for name in above)
    if numbered or (mostly_numbers(above) and not np.ptp(values.diagonal())):
        return []
    return [found] if np.ptp(values.diagonal()) else [found, found.replace(kind="matrix")]


def square_matrix(table: Reading, options: Options) -> list[Reading]:
    """Numbers in a square, with or without names. Very small ones are `small_square`'s."""
    found = _square(table.grid, options)
    if found is None or not _is_believable(found, options):
        return []
    return [found] if not _is_small(found) or _small_verdict(found) else []


def small_square(table: Reading, options: Options) -> list[Reading]:
    """Three rows of three numbers may be a matrix as well as three edges."""
    found = _square(table.grid, options)
    if found is None or not _is_believable(found, options) or not _is_small(found):
        return []
    if any(has_words_in(cells) for cells in found.body.head.T[int(found.index) :]):
        return []
    plain = _has_words(found) or not (found.header or found.index)
    return [found] if plain and _small_verdict(found) is None else []


def triangles(table: Reading, options: Options) -> list[Reading]:
    """A long row for each subject, which holds a matrix's triangle."""
    found = stated_triangles(table, options)
    start, stop = matrix.triangle_span(found)
    length = stop - start
    if length < LONG_TRIANGLE or len(found.body) < 2 or not matrices.triangle_side(length):
        return []
    values = found.body.cells(slice(5), slice(start, stop))
    if not _are_values(values) or set(values.ravel()) <= {"0", "1"}:
        return []
    if series.NAMED.search(table.file) and not _CONNECTIONS.search(table.file):
        return []
    some = found.body.rows(slice(200))
    measured = numbers(some.array(columns=slice(start, stop)), ";").reshape(len(some), -1)
    if not series.rivals_triangles(measured):
        return [found]
    cause = f"its rows of {length:,} numbers may be time series, or flattened triangles."
    raise Unsettled(cause, [*series.CHOICES.values(), *matrices.TRIANGLES])


def lists_neighbours(table: Reading, options: Options) -> list[Reading]:
    """Each node once, then as many neighbours in every row. Unless the header says so, the same
    numbers may be edges."""
    body, first = table.body, table.body.head[:, 0]
    if (
        not 2 < body.width < 30
        or len(body) < 5
        or len(set(first)) < len(first)
        or not table.names[0]
    ):
        return []
    nodes, others = body.distinct(0), [body.distinct(i) for i in range(1, body.width)]
    if not all(len(nodes) <= 2 * len(each) and each <= nodes for each in others):
        return []
    if table.header and not all(
        re.search(r"(?i)neigh|friend|nom|choice", x) for x in table.names[1:]
    ):
        return []
    return [table.replace(kind="adjacency-list")] if body.is_unique(0) else []


def stated_matrix(table: Reading, options: Options) -> Reading:
    found = _square(table.grid, options)
    if found is None:
        rows, columns = table.grid.index.shape
        raise InputError(
            f"a matrix must be square, but this has {rows} rows and {columns} columns."
        )
    return found


def stated_two_mode(table: Reading, options: Options) -> Reading:
    header = _names_columns(table.grid) if options.header is None else options.header
    grid = trim.without_totals(trim.aligned(table.grid) if header else table.grid)
    index = not mostly_numbers(grid.head[int(header) :, 0]) or (header and _numbers_rows(grid))
    return Reading(grid, "two-mode", header, index)


def _names_columns(grid: Grid) -> bool:
    """Whether the first row of a two-mode matrix holds names, which may be numbers."""
    corner, above, beside = grid.head[0, 0], grid.head[0, 1:], grid.head[1:, 0]
    if has_words_in(above) or (corner == "" and bool(grid.delimiter)):
        return True
    if len(above) < 2 or not has_words_in(grid.head[0, :1]):
        return False
    counted = len(above) > 2 and counts_up(above)
    return counted or mostly_numbers(beside) or _are_codes(above, corner, grid.head[1:, 1:])


def _numbers_rows(grid: Grid) -> bool:
    """Whether the numbers in the first column, below a header, are ids and not values."""
    corner, ids = grid.head[0, 0], grid.head[1:, 0]
    if corner == "" or (not is_number(corner) and mostly_numbers(grid.head[0, 1:])):
        return True
    if not all(map(str.isdecimal, ids)) or not grid.is_unique(0, 1):
        return False
    rising = len(ids) > 3 and list(ids) == sorted(ids, key=float)
    return rising or key(corner).endswith("id") or _are_codes(ids, corner, grid.head[1:, 1:])


def stated_triangles(table: Reading, options: Options) -> Reading:
    grid = trim.without_totals(table.grid)
    numbered = grid.width > 3 and (counts_up(grid.head[0]) or counts_up(grid.head[0, 1:]))
    header = (
        numbered or not mostly_numbers(grid.head[0]) if options.header is None else options.header
    )
    named = len(grid) > header and has_words_in(grid.head[int(header) :, 0])
    named = named or (header and find(f"{ROW_NAMES}|{SUBJECT}", [grid.head[0, 0]]) == 0)
    index = named or matrices.triangle_side(grid.width) is None
    return Reading(grid, options.kind or "upper-triangles", header, index)


def _square(grid: Grid, options: Options) -> Reading | None:
    """The table as a matrix, if some choice of a row and a column of names leaves a square."""
    if len(grid) == grid.width > 1 and options.header is not False:
        names = grid.cells(0, slice(-1))
        grid = trim.aligned(grid) if not mostly_numbers(names) or counts_up(names) else grid
    grid = trim.without_totals(grid)
    rows, columns = grid.index.shape
    if rows == columns:
        header = index = (
            _has_names_on_both_sides(grid) if options.header is None else options.header
        )
    else:
        header, index = rows == columns + 1, columns == rows + 1
    square = rows - header == columns - index > 0 and options.header in (None, header)
    return Reading(grid, "matrix", header, index) if square else None


def _has_names_on_both_sides(grid: Grid) -> bool:
    above, beside = has_words_in(grid.head[0, 1:]), has_words_in(grid.head[1:, 0])
    if _has_same_names(grid) or (above and beside):
        return True
    blank = grid.head[0, 0] == "" and len(grid) > 1 and grid.is_unique(0, 1)
    return bool(blank and (above or counts_up(grid.head[0, 1:])))


def _has_same_names(grid: Grid) -> bool:
    if len(grid) < 3 or is_number(grid.head[0, 0]):
        return False
    above = set(grid.cells(0, slice(1, None)))
    return len(above) == grid.width - 1 and above == set(grid.cells(slice(1, None), 0))


def _is_believable(found: Reading, options: Options) -> bool:
    grid, top = found.grid, int(found.header)
    same_names = _has_same_names(grid)
    if not (mostly_numbers(grid.head[top:, int(found.index) :]) or same_names):
        return False
    if (has_words_in(grid.head[0, 1:]) and not found.header) or not _has_full_rows(found):
        return False
    size, first = len(grid) - top, grid.head[top:, int(found.index)]
    if size > 3 and not same_names and has_words_in(first) and not any(map(is_value, first)):
        return False  # That column holds names too, so the values are no square.
    numbered = size > 2 and counts_up(grid.head[0] if found.header else grid.head[:, 0])
    if (found.header or found.index) and not (_has_words(found) or numbered or options.header):
        return False
    weighted = found.header and size < 6 and find(ROLE_NAMES["weight"], list(grid.head[0]))
    listed = found.header and not found.index and key(grid.head[0, 0]) in ("graphid", "subjectid")
    return same_names or not (weighted or listed)


def _has_full_rows(found: Reading) -> bool:
    """Or those of a triangle. A workbook's rows end where their cells do."""
    grid = found.grid
    full = grid.lengths >= grid.width
    triangle = (np.abs(np.diff(grid.lengths[int(found.header) :])) == 1).all()
    return not grid.delimiter or bool(
        (full[0] or not found.header) and (triangle or full.mean() > 0.5)
    )


def _has_words(found: Reading) -> bool:
    head = found.grid.head
    above, beside = (
        found.header and has_words_in(head[0, 1:]),
        found.index and has_words_in(head[1:, 0]),
    )
    return above or beside or (found.header and found.index)


def _is_small(found: Reading) -> bool:
    named = _has_same_names(found.grid) and has_words_in(found.grid.head[0, 1:])
    return len(found.grid) - found.header < 4 and not named


def _small_verdict(found: Reading) -> bool | None:
    """Whether up to 3×3 numbers are a matrix rather than edges; None if they may be either."""
    size = len(found.grid) - found.header
    cells = found.grid.array(slice(int(found.header), None), slice(int(found.index), None))
    values = numbers(cells.fill_null("0"), ";").reshape(size, size)
    if size == 1:
        return values[0, 0] in (0, 1) and not found.index
    symmetric = np.array_equal(values, values.T)
    if np.isin(values, (0, 1)).all() or (symmetric and not values.diagonal().any()):
        return True
    ids = values[:, :2][np.isfinite(values[:, :2])]
    if ((ids % 1).any() or (ids < 0).any()) and (symmetric or not found.index):
        return True
    return None if size == 3 else False


def has_words_in(cells: np.ndarray) -> bool:
    return bool({*map(str.lower, cells)} - text.MISSING) and not mostly_numbers(cells)


def _are_values(cells: np.ndarray) -> bool:
    return all(is_number(cell) or cell.lower() in text.MISSING for cell in cells.ravel())


def nearly_values(cells: np.ndarray) -> bool:
    """A stray word among them is a fault to be named, and no reason for another reading."""
    return sum(not _are_values(column) for column in cells.T) <= 1 and all(
        mostly_numbers(column) or _are_values(column) for column in cells.T
    )


def _are_codes(cells: np.ndarray, corner: str, body: np.ndarray) -> bool:
    """Whether numbers such as years name the columns, and are not a row of values.

    They are distinct, and not just those that pandas gives to unnamed columns. Beside a word in
    the corner, each must be larger than every value.
    """
    if not all(map(str.isdecimal, cells)) or len(set(cells)) < len(cells) or counts_up(cells):
        return False
    return not corner or min(map(float, cells)) > max(text.number(x) or 0 for x in body.ravel())


def _are_names(cells: np.ndarray) -> bool:
    return all(cells) and len(set(cells)) == len(cells) and not mostly_numbers(cells)
