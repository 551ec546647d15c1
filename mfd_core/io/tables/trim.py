"""What stands around a table's rows: titles, remarks, totals, and brackets or arrows in them."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.io import columns, text
from mfd_core.io.tables.grid import SAMPLE, Grid
from mfd_core.io.tables.numbers import is_number, mostly_numbers

_FOOTER = re.compile(
    r"(grand |sub)?totals?\b|sum$|\(?\d+ (rows|records)|end of|\w+:\s|\S+\s+\S+\s", re.I
)
_TOTAL = re.compile(r"(grand |row |column )?(totals?|sums?):?", re.I)
_UNIT = re.compile(
    r"\(.*\)|\[[^\[\]]*\]|id|name|text|str(ing)?|int(eger)?|float|number|count|units?|[-%]|", re.I
)
_TICKS = {"x", "X", "✓", "✔", "+"}
_ARROWS = {"-", "--", "->", "<->", "–", "—", "→"}


def untitled(grid: Grid, is_header: Callable[[Any], bool] = lambda row: False) -> Grid:
    """The table without the title rows above it and the remarks or totals below it."""
    filled = (grid.index[:SAMPLE] >= 0).sum(axis=1)
    usual = int(np.median(filled[len(filled) // 2 :]))
    top = next((i for i, row in enumerate(grid.head[:20]) if is_header(row)), None)
    if top is None:
        top = _above_numbers(grid, usual)
        while usual > 1 and top < min(20, len(grid) - 1) and _is_title(grid, top, filled, usual):
            top += 1
    end = len(grid)
    while usual > 1 and end > max(top + 2, len(grid) - 5) and _is_footer(grid, end - 1):
        end -= 1
    if (top, end) == (0, len(grid)):
        return grid
    skipped = [
        repr(" ".join(filter(None, row))) for row in grid.cells(np.r_[:top, end : len(grid)])
    ]
    note = f"Rows taken for titles or footers, and skipped: {text.some(skipped, 25)}."
    return grid.rows(slice(top, end)).cropped().noting(note)


def _above_numbers(grid: Grid, usual: int) -> int:
    """How many lines of text open a list of numbered edges, not counting a header.

    Where there are two columns only, an id may be a word with a number, other than "node1".
    """

    def is_id(cell: str) -> bool:
        coded = usual == 2 and re.search(r"\d", cell) and columns.key(cell) != "node1"
        return bool(coded) or is_number(cell)

    rows = grid.head[:40]
    top = next((i for i, row in enumerate(rows[:20]) if is_id(row[0])), 0)
    if (
        not 1 < usual < 5
        or not 1 < top <= len(grid) - 3
        or not all(map(is_id, rows[top:, :2].ravel()))
    ):
        return 0
    top -= all(map(_UNIT.fullmatch, rows[top - 1])) and all(rows[top - 2, :usual])  # Units.
    last = [cell for cell in rows[top - 1] if cell]
    if len(last) == usual and grid.delimiter != " " and any(map(is_number, last)):
        return 0  # That is a row with a fault.
    return top - (len(last) == usual and not any(is_number(x) or x.endswith(":") for x in last))


def _is_title(grid: Grid, row: int, filled: np.ndarray, usual: int) -> bool:
    words = {cell for cell in grid.head[row] if cell and not is_number(cell)}
    below = grid.head[row + 1 :]
    if not words or words & set(below[:, :2].ravel()):
        return False
    gap = bool((np.diff(grid.lines[row : row + 5]) > 1).any()) and filled[row] != usual
    if filled[row] == 1:
        return gap or grid.delimiter != " " or mostly_numbers(below)
    if grid.delimiter == " " and filled[row] > filled[len(filled) // 2 :].max():
        return gap or len(words) > 3
    return filled[row] < usual - 1 or (gap and grid.head[row, 0] != "" and filled[row] < usual)


def _is_footer(grid: Grid, row: int) -> bool:
    first, *others = grid.cells(row)
    if grid.delimiter == " ":
        odd = grid.lengths[row] > grid.lengths[:row].max() + 1 and not is_number(first)
    else:
        total = bool(_TOTAL.fullmatch(first)) and "" in others
        odd = total or (
            not any(others) and bool(_FOOTER.match(first)) and not is_number(first[-1:])
        )
    return bool(odd) and not grid.holds([first], slice(row))


def without_counts(grid: Grid) -> Grid:
    """Some lists of edges open with their numbers of nodes and edges."""
    first = [cell for cell in grid.head[0] if cell]
    if len(grid) < 4 or not 1 < len(first) < 4 or first[-1] != str(len(grid) - 1):
        return grid
    rest = grid.rows(slice(1, None))
    ids = set(rest.codes(slice(2))[1].to_pylist())
    fits = first[0].isdecimal() and len(first[0]) < 10 and len(ids) <= int(first[0]) < 2 * len(ids)
    shaped = len(first) != grid.lengths[1] or (len(first) == 2 and first[1] not in ids)
    if not (fits and shaped) or (len(first) == 3 and first[0] != first[1]):
        return grid
    note = f"The first row ({' '.join(first)}) was taken for the node and edge counts."
    return rest.cropped().noting(note)


def without_units(grid: Grid) -> Grid:
    """A row of units or types right below the header, such as "(id), (id), mm"."""
    if len(grid) < 4 or grid.width < 2:
        return grid
    row, rest = grid.head[1], grid.head[2:]
    # Any word is a unit above numbers, if the columns that name things have none of their own.
    measured = [i > 0 and mostly_numbers(rest[:, i]) for i in range(len(row))]
    units = all(
        not is_number(cell) and (above_numbers or _UNIT.fullmatch(cell))
        for cell, above_numbers in zip(row, measured, strict=True)
    )
    said = [cell for cell in row if cell.lower() not in text.MISSING]
    if set(row) - {""} == {"-"}:
        return grid.rows(np.r_[0, 2 : len(grid)]).noting("The row of dashes was skipped.")
    lone_node = said == [row[0]]
    if not units or not said or lone_node or grid.holds(said, slice(2, None)):
        return grid
    note = f"The row below the header was taken for units, and skipped: {text.some(said)}."
    return grid.rows(np.r_[0, 2 : len(grid)]).noting(note)


def ticks_as_ones(grid: Grid) -> Grid:
    """A matrix with names on both sides, in which a cross or a tick marks each edge."""
    values = set(grid.head[1:, 1:].ravel())
    ticked = "" in values and values & _TICKS and values <= {"", *_TICKS}
    if min(grid.index.shape) < 3 or not ticked or not grid.is_unique(0, 1):
        return grid
    top, *rows = grid.cells().tolist()
    ones = ([name, *("1" if cell in _TICKS else cell for cell in cells)] for name, *cells in rows)
    return grid.rewritten([top, *ones]).noting("Each cross or tick was read as an edge.")


def without_totals(grid: Grid) -> Grid:
    """A matrix without a last row or column that is headed "Total", or both headed "All"."""
    if min(grid.index.shape) > 3 and grid.cells([-1], 0)[0] == grid.cells(0, [-1])[0] == "All":
        inner = grid.rows(slice(-1)).columns(0, grid.width - 1)
        if _ends_in_its_sum(grid.cells(-1)):
            return inner.noting("The last row and column hold totals, and were skipped.")
    if len(grid) > 3 and _TOTAL.fullmatch(grid.cells([-1], 0)[0]):
        grid = grid.rows(slice(-1)).noting("The last row holds totals, and was skipped.")
    if grid.width > 3 and _TOTAL.fullmatch(grid.cells(0, [-1])[0]):
        grid = grid.columns(0, grid.width - 1).noting(
            "The last column holds totals, and was skipped."
        )
    return grid


def _ends_in_its_sum(row: np.ndarray) -> bool:
    *values, last = (text.number(cell.replace(",", ".")) or 0 for cell in row[1:])
    return last != 0 and bool(np.isclose(sum(values), last, rtol=1e-3))


def aligned(grid: Grid) -> Grid:
    """R writes no name above its row names, so that its header is one cell short."""
    short = len(grid) > 1 and grid.lengths[0] == grid.width - 1 and grid.width > 2
    if not short or (grid.lengths[1:] < grid.width).any() or not grid.is_unique(0, 1):
        return grid
    index = grid.index.copy()
    index[0] = np.roll(index[0], 1)
    return grid.replace(index=index, lengths=np.full(len(grid), grid.width))


def below_line(grid: Grid, line: int) -> Grid:
    if not line:
        return grid
    if grid.lines[-1] <= line:
        raise InputError(f"there is nothing below line {line:,}.")
    return grid.rows(grid.lines > line).cropped().noting(f"Lines skipped, as asked: {line:,}.")


def in_plain_cells(grid: Grid) -> Grid:
    """Without the marks that people write edges with."""
    grid = split_at_dashes(without_arrows(without_brackets(grid)))
    return ticks_as_ones(split_interactions(grid))


def without_brackets(grid: Grid) -> Grid:
    """Edges that are written "(a, b)"."""

    def bracketed(rows: np.ndarray) -> bool:
        return all(a[:1] + b[-1:] in ("()", "[]") and a[-1] not in ")]" for a, b in rows)

    if grid.width < 2 or not bracketed(grid.cells(slice(SAMPLE), [0, -1])):
        return grid
    bare = grid.rewritten([cell.strip("()[]' ") for cell in row] for row in grid.cells())
    return bare if len(bare) else grid


def without_arrows(grid: Grid) -> Grid:
    """Edges that are written "a -> b"."""
    if grid.width < 3 or grid.head[0, 1] not in _ARROWS:
        return grid
    if not (marks := set(grid.codes(1)[1].to_pylist())) <= _ARROWS:
        return grid
    return grid.replace(
        index=np.delete(grid.index, 1, axis=1),
        lengths=np.maximum(grid.lengths - 1, 1),
        arrows=marks <= {"->", "→"},
    )


def split_at_dashes(grid: Grid) -> Grid:
    """Edges that are written "a-b", in a single column."""
    if grid.width > 1:
        return grid
    cells = grid.cells(columns=0)
    if all(
        re.fullmatch(r"(?i)sub(j|ject)?-\w+|[a-z]+-(0\d+|\d{3,})", cell) for cell in cells[:SAMPLE]
    ):
        return grid  # A list of ids, such as "sub-01".
    rows = [re.split(r"->|--?|–", cell) for cell in cells]
    if max(map(len, rows)) != 2 or not all(map(all, rows)):
        return grid
    arrows = all("->" in cell for cell, row in zip(cells, rows, strict=True) if row[1:])
    return grid.rewritten(rows).replace(arrows=arrows)


def split_interactions(grid: Grid) -> Grid:
    """Edges that are named "a (pp) b", as Cytoscape does."""
    column = columns.find("sharedname", list(grid.head[0]))
    if column is None or len(grid) < 2:
        return grid
    cells = grid.cells()
    found = [re.fullmatch(r"(.+?) \([^()]*\) (.+)", cell) for cell in cells[1:, column]]
    if not all(found):
        return grid
    ends = [("source", "target"), *(match.groups() for match in found if match)]
    return grid.rewritten([*pair, *row] for pair, row in zip(ends, cells, strict=True))
