"""What the values of a table's columns say of their roles."""

import re

import numpy as np

from mfd_core.io.columns import TIME, key
from mfd_core.io.tables.grid import COMPARED, SAMPLE, Grid
from mfd_core.io.tables.numbers import are_dates, are_times, mostly_numbers, numbers
from mfd_core.io.tables.reading import Reading


def is_named(table: Reading, column: int, pattern: str) -> bool:
    return table.header and bool(re.fullmatch(pattern, key(table.names[column])))


def sample(table: Reading, column: int) -> np.ndarray:
    body = table.body
    return body.head[:, column] if column < SAMPLE else body.cells(slice(SAMPLE), column)


def is_numeric(table: Reading, column: int) -> bool:
    return mostly_numbers(sample(table, column))


def overlap(body: Grid, one: int, other: int) -> float:
    """The share of two columns' values that are in both, as the two ends of edges have."""
    first, second = body.distinct(one), body.distinct(other)
    return len(first & second) / max(1, len(first | second))


def is_time(table: Reading, column: int, as_an_end: bool = False) -> bool:
    """Where it could be an end, numbers that look like Unix times may well be ids."""
    if is_named(table, column, TIME):
        return not as_an_end or len(table.free) > 2
    cells = sample(table, column)
    return are_dates(cells) and len(table.free) > 2 if as_an_end else are_times(cells)


def step_of(body: Grid, column: int) -> int:
    """For whole numbers that never fall and take several values, their common step; or else 0.

    A clock rises by a step such as 20 seconds, which the numbers of graphs do not.
    """
    values = numbers(body.array(slice(COMPARED), column), ";")
    steps = np.diff(values) if np.isfinite(values).all() else values[:0]
    if (
        np.count_nonzero(steps) < 2
        or (values % 1).any()
        or not 0 <= steps.min() <= steps.max() < 2**53
    ):
        return 0
    return int(np.gcd.reduce(steps.astype(np.int64)))


def comes_in_runs(body: Grid, column: int) -> bool:
    """Whether the rows of each value stand together, two or more on average."""
    codes, distinct = body.rows(slice(COMPARED)).codes(column)
    return np.count_nonzero(np.diff(codes)) + 1 == len(distinct) <= len(codes) / 2


def numbers_layers(body: Grid, column: int) -> bool:
    """Whether it holds 1, 2, 3 and so on, each several times."""
    values = body.distinct(column)
    counted = [set(map(str, range(start, start + len(values)))) for start in (0, 1)]
    return 1 < len(values) <= len(body) / 3 and values in counted


def describes(table: Reading, kinds: list[int], ends: list[int]) -> bool:
    """Whether each node always comes with the same one of fewer values."""
    values, ids = (table.body.cells(slice(SAMPLE), pair).ravel() for pair in (kinds, ends))
    return len(set(values)) < len(set(ids)) == len(set(zip(ids, values, strict=True)))


def varies_in_graphs(found: Reading, column: int) -> bool:
    graphs = found.graph_columns
    return not graphs or found.body.count_distinct([*graphs, column]) > found.body.count_distinct(
        graphs
    )
