"""A node that is missing throughout a matrix, which pandas writes as an empty row and column.

A `Grid` drops empty rows, and the empty columns at its sides. This puts such a node back.
"""

import numpy as np

from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import are_fractions, mostly_numbers


def with_missing_nodes(grid: Grid, content: str) -> Grid:
    """`grid` was split from `content`. The cells of missing nodes come back as "nan"."""
    if grid.delimiter not in (",", ";", "\t") or not 2 < len(grid) <= grid.width + 1:
        return grid
    lines = enumerate(content.split("\n"), 1)
    empty = {i: len(line) + 1 for i, line in lines if line and not line.strip(grid.delimiter)}
    size = max(empty.values(), default=0)
    top = len(grid) + len(empty) - size
    if not empty or top not in (0, 1) or (top and grid.width != size):
        return grid
    body = grid.rows(slice(top, None))
    all_lines = np.sort([*body.lines, *empty])
    kept = np.searchsorted(all_lines, body.lines)
    filled = np.flatnonzero(body.filled.any(axis=0))
    if not np.array_equal(grid.margin + filled, kept) or not mostly_numbers(body.head):
        return grid
    values = body.cells(columns=filled)
    # Round a matrix that was typed into a spreadsheet, empty cells are only its margin.
    if not top and np.ptp(kept) < len(kept) and not are_fractions(values[:50, :50]):
        return grid
    cells = np.full((size, size), "nan", object)
    cells[np.ix_(kept, kept)] = values
    whole = grid.replace(lines=np.r_[grid.lines[:top], all_lines], margin=0)
    return whole.rewritten([*grid.cells(slice(top)).tolist(), *cells.tolist()])
