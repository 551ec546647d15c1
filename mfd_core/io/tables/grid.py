"""A table as cells of text. The text stays in Arrow, so a long table makes no object for a cell."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mfd_core.io import limits
from mfd_core.io.tables.coding import encoded

#: Rules look at this many rows and columns, unless they ask about a whole column.
SAMPLE = 200
#: Columns are compared with one another on this many rows.
COMPARED = 50_000
#: Up to so many cells, one Python string for each is quicker than asking Arrow again and again.
SMALL = 2000


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of stripped text, padded with empty cells to one width."""

    values: pa.Array
    #: (rows, columns): each cell's place in `values`, or −1 if it is empty.
    index: np.ndarray
    #: Each row's line in the file, and how many cells it had.
    lines: np.ndarray
    lengths: np.ndarray
    #: " " for any run of blanks, "" in a workbook.
    delimiter: str = ""
    #: The comment lines above the first row.
    comments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    sheet: str | None = None
    #: How many of the file's columns lie to the left of the first.
    margin: int = 0
    #: Whether each row was written with an arrow, as "a -> b".
    arrows: bool = False

    def __len__(self) -> int:
        return len(self.index)

    @property
    def width(self) -> int:
        return self.index.shape[1]

    @property
    def filled(self) -> np.ndarray:
        return self.index >= 0

    @cached_property
    def head(self) -> np.ndarray:
        """The top left corner."""
        return self.cells(slice(SAMPLE), slice(SAMPLE))

    @cached_property
    def _texts(self) -> np.ndarray:
        """`values` as Python strings, and an empty one for the place −1."""
        return np.append(self.values.to_numpy(zero_copy_only=False), "")

    @cached_property
    def _distinct(self) -> dict[int, set[str]]:
        return {}

    def array(self, rows: Any = slice(None), columns: Any = slice(None)) -> pa.Array:
        """Cells in reading order, with null for the empty ones."""
        places = self.index[rows, columns].ravel()
        empty = places < 0
        return self.values.take(pa.array(places, mask=empty if empty.any() else None))

    def column(self, column: int) -> pa.Array:
        return self.array(columns=column)

    def cells(self, rows: Any = slice(None), columns: Any = slice(None)) -> np.ndarray:
        """Cells as Python strings. Ask for few."""
        if len(self.values) <= SMALL:
            return self._texts[self.index[rows, columns]]
        texts = self.array(rows, columns).fill_null("").to_numpy(zero_copy_only=False)
        return texts.reshape(self.index[rows, columns].shape)

    def codes(self, columns: Any) -> tuple[np.ndarray, pa.Array]:
        """A number for each cell, −1 if it is empty, and the distinct texts as they first occur."""
        codes, distinct = encoded(self.array(columns=columns))
        return codes.reshape(self.index[:, columns].shape), distinct

    def holds(self, texts: Iterable[str], rows: Any, columns: Any = slice(None)) -> bool:
        """Whether any of these cells is one of `texts`."""
        if len(self.values) <= SMALL:
            return not (set(texts) - {""}).isdisjoint(self.cells(rows, columns).ravel())
        wanted = pa.array(list(texts), self.values.type)
        return bool(pc.any(pc.is_in(self.array(rows, columns), wanted)).as_py())

    def distinct(self, column: int) -> set[str]:
        """The texts in a column's first `COMPARED` rows."""
        if column not in self._distinct:
            cells = self.array(slice(COMPARED), column).drop_null().unique()
            self._distinct[column] = set(cells.to_numpy(zero_copy_only=False))
        return self._distinct[column]

    def count_distinct(self, columns: Sequence[int]) -> int:
        """How many different rows these columns make, in the first `COMPARED`."""
        keys = np.zeros(min(len(self), COMPARED), np.int64)
        for codes in self.rows(slice(COMPARED)).codes(list(columns))[0].T:
            keys = pd.factorize(keys * (codes.max() + 2) + codes + 1)[0]
        return int(keys.max()) + 1

    def is_unique(self, column: int, start: int = 0) -> bool:
        cells = self.array(slice(start, None), column)
        return len(cells.unique()) == len(cells)

    def rows(self, which: Any) -> "Grid":
        return self.replace(
            index=self.index[which], lines=self.lines[which], lengths=self.lengths[which]
        )

    def columns(self, start: int, stop: int) -> "Grid":
        lengths = np.minimum(self.lengths, stop) - start
        return self.replace(
            index=self.index[:, start:stop], lengths=lengths, margin=self.margin + start
        )

    def cropped(self) -> "Grid":
        """Without the empty columns at either side."""
        used = np.flatnonzero(self.filled.any(axis=0))
        return self.columns(int(used[0]), int(used[-1]) + 1) if len(used) else self.columns(0, 0)

    def noting(self, *notes: str) -> "Grid":
        return self.replace(notes=(*self.notes, *notes))

    def below(self, names: Sequence[str]) -> "Grid":
        """With one more row on top."""
        top = np.where([bool(name) for name in names], len(self.values) + np.arange(len(names)), -1)
        return self.replace(
            values=pa.concat_arrays([self.values, pa.array(names, self.values.type)]),
            index=np.vstack([top.astype(np.int32), self.index]),
            lines=np.r_[self.lines[0] - 1, self.lines],
            lengths=np.r_[len(names), self.lengths],
        )

    def rewritten(self, rows: Iterable[Sequence[str]]) -> "Grid":
        """With other cells in the same lines."""
        new = from_rows(zip(self.lines.tolist(), rows, strict=True))
        return self.replace(
            values=new.values, index=new.index, lines=new.lines, lengths=new.lengths
        )

    def replace(self, **changes: Any) -> "Grid":
        other = dataclasses.replace(self, **changes)
        if "values" not in changes and "_texts" in vars(self):
            vars(other)["_texts"] = self._texts
        return other

    def place(self, row: int, column: int | None = None) -> str:
        line = f"{'line' if self.delimiter else 'row'} {self.lines[row]:,}"
        return line if column is None else f"{line}, column {self.margin + column + 1}"


def from_columns(
    columns: Sequence[pa.ChunkedArray], lines: np.ndarray, lengths: np.ndarray, trim: bool = False
) -> Grid:
    """Empty rows, and empty columns at the sides, are dropped."""
    limits.check(len(columns) * len(lines), limits.MAX_CELLS, "cells")
    chunks = [chunk for column in columns for chunk in column.chunks]
    values = pa.concat_arrays([pa.array([], pa.string()), *chunks])
    values = pc.utf8_trim_whitespace(values) if trim else values
    empty = pc.equal(values, "").to_numpy(zero_copy_only=False)
    index = np.arange(len(values), dtype=np.int32)
    index[empty] = -1
    grid = Grid(values, index.reshape(len(columns), len(lines)).T, lines, lengths)
    return grid.rows(grid.filled.any(axis=1)).cropped() if empty.any() else grid


def from_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Grid:
    kept = [(line, row) for line, row in rows if any(row)]
    lengths = np.array([len(row) for _, row in kept], int)
    width = int(lengths.max(initial=0))
    limits.check(width * len(kept), limits.MAX_CELLS, "cells")
    values = pa.array([cell for _, row in kept for cell in row], pa.string())
    index = np.full((len(kept), width), -1, np.int32)
    empty = pc.equal(values, "").to_numpy(zero_copy_only=False)
    index[np.arange(width) < lengths[:, None]] = np.where(empty, -1, np.arange(len(values)))
    return Grid(values, index, np.array([line for line, _ in kept], int), lengths).cropped()


def from_table(table: pa.Table) -> Grid:
    """A typed table, under a row of its columns' names."""
    columns = [_as_text(name, table.column(i)) for i, name in enumerate(table.column_names)]
    rows = len(table) + 1
    return from_columns(columns, np.arange(rows), np.full(rows, len(columns)), trim=True)


def _as_text(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        texts = ["" if x is None else str(x) for x in column.to_pylist()]
        column = pa.chunked_array([texts], pa.string())
    return pa.chunked_array([[name], *column.cast(pa.string()).fill_null("").chunks], pa.string())


def composed(content: str) -> str:
    """An accent as a separate character, as macOS stores it, names the same node."""
    return unicodedata.normalize("NFC", content)
