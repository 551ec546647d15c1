"""From a file's bytes to its tables, and from a table to a DataFrame."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from mfd_core.errors import InputError
from mfd_core.io import limits, text
from mfd_core.io.files import Gathering
from mfd_core.io.refusals import NotGraphs
from mfd_core.io.tables import delimited, trim, workbook
from mfd_core.io.tables import header as headers
from mfd_core.io.tables.grid import Grid, from_rows, from_table
from mfd_core.io.tables.numbers import typed


def read_table(source: Any, *, header: bool | None = None) -> pd.DataFrame:
    """Any other table, read with the same tolerance as one of graphs.

    Parameters:
        source: A path, an `Upload` or an open file: text, Parquet or a workbook's first sheet.
        header: Whether the first row holds names. By default it does, unless it looks like
            data.

    Returns:
        A DataFrame. Columns of numbers become numbers; "007" and "NA" stay text.

    Example:
        >>> mfd.read_table(mfd.Upload("ages.csv", b"id;age\\n007;31\\n008;45"))["age"].tolist()
        [31, 45]
    """
    name, data = one_file(source)
    try:
        return frame_of(data, header, prose=True)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def frame_of(data: bytes, header: bool | None, prose: bool) -> pd.DataFrame:
    grid = trim.untitled(load(data, prose=prose)[0][0])
    header = headers.names_any_table(grid) if header is None else header
    grid = trim.aligned(grid) if header else grid
    body, names = headers.body(grid, header).cells(), headers.names(grid, header)
    return pd.DataFrame({n: typed(body[:, i], grid.delimiter) for i, n in enumerate(names)})


def load(
    data: bytes, delimiter: str | None = None, *, prose: bool = False
) -> tuple[list[Grid], list[str]]:
    """A file's table, or one for each sheet in use; and the names of any hidden sheets."""
    hidden: list[str] = []
    if data.startswith(b"PK") and b"\0" in data[:30]:
        grids, hidden = workbook.sheets(data)
    elif data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        grids = [_parquet(data)]
    else:
        content, notes = text.decoded(data)
        grids = [delimited.from_text(content, delimiter, prose=prose).noting(*notes)]
    if not any(len(grid) for grid in grids):
        raise NotGraphs("there is nothing in it.")
    return [grid for grid in grids if len(grid)], hidden


def load_any(source: Any, delimiter: str | None = None) -> list[Grid]:
    """The tables of a path, an upload, a DataFrame, or a Series or dict of name to label."""
    if isinstance(source, Mapping | pd.Series):
        source = pd.DataFrame(list(source.items()), columns=["name", "label"])
    if not isinstance(source, pd.DataFrame):
        return load(one_file(source)[1], delimiter)[0]
    indexed = not isinstance(source.index, pd.RangeIndex)
    frame = source.reset_index(allow_duplicates=True) if indexed else source
    rows = [list(frame.columns), *frame.astype(object).fillna("").to_numpy()]
    grid = from_rows((i, [str(cell) for cell in row]) for i, row in enumerate(rows, 1))
    if not len(grid):
        raise InputError("it is empty.")
    return [grid]


def one_file(source: Any) -> tuple[str, bytes]:
    with Gathering() as found:
        name = found.add(source)
        if found.problems or len(found.files) != 1:
            raise InputError(
                found.problems[0] if found.problems else f"{name}: expected one table."
            )
        try:
            return name, found.files[0].read()
        except InputError as error:
            raise InputError(f"{name}: {error}") from None


def _parquet(data: bytes) -> Grid:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        limits.check(file.metadata.num_rows * file.metadata.num_columns, limits.MAX_CELLS, "cells")
        table = file.read()
        # pandas stores an index that has no name under this one.
        return from_table(
            table.rename_columns(
                ["" if n.startswith("__index_level_") else n for n in table.column_names]
            )
        )
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"this cannot be read as Parquet ({error}).") from None
