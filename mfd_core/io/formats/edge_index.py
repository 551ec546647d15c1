"""One record a graph with an `edge_index`, as JSON Lines or Parquet, as on Hugging Face.

pandas writes the same records as JSON by columns, or as a text table with lists in its cells.

Read: `edge_index`, `num_nodes`, `node_feat` or `x`, `edge_attr`, `edge_weight`, `y`, and single
values as columns. A file named for a split gives the column "split". Other arrays are lost. See
`graphs.features` for what the features mean.
"""

import io
import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mfd_core.errors import InputError
from mfd_core.graphs import tensors
from mfd_core.graphs.direction import MATRIX, Listing
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.columns import key, position
from mfd_core.io.formats.arrays import reading
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options, is_given
from mfd_core.io.tables import trim
from mfd_core.io.tables.grid import Grid

#: A table's header may spell these in any way.
_FIELDS = {
    key(field): field
    for field in ("edge_index", "num_nodes", "node_feat", "x", "edge_attr", "edge_weight", "y")
}
_SPLIT = re.compile(r"(train|val|valid|validation|test)(-\d+-of-\d+.*)?", re.I)


def is_in_parquet(data: bytes) -> bool:
    """Whether a Parquet file holds graphs in its rows. A damaged one is left to the tables."""
    from pyarrow import parquet

    try:
        schema = parquet.read_schema(io.BytesIO(data))
        return any(f.name == "edge_index" and pa.types.is_nested(f.type) for f in schema)
    except (pa.ArrowException, OSError, ValueError):
        return False


def parse_parquet(data: bytes, name: str, options: Options) -> GraphSet:
    from pyarrow import parquet

    records: list[dict[str, Any]] = []
    size = 0
    with reading("Parquet"):
        file = parquet.ParquetFile(io.BytesIO(data))
        limits.check_size(graphs=file.metadata.num_rows)
        # Sizes are counted while reading: damaged metadata of a column aborts the process.
        for batch in file.iter_batches(256):
            size += batch.nbytes
            limits.check(size, limits.MAX_BYTES, "bytes after unpacking")
            records += map(_packed, batch.to_pylist())
    return from_records(records, name, options)


def _packed(record: dict[str, Any]) -> dict[str, Any]:
    """The largest lists as arrays, which take a fraction of the memory."""
    for field in record.keys() & {"edge_index", "node_feat", "edge_attr"}:
        rows = record[field]
        if isinstance(rows, list) and all(isinstance(row, list) for row in rows):
            record[field] = np.array(rows) if len(set(map(len, rows))) == 1 else rows
    return record


def is_in_table(grid: Grid) -> bool:
    """Whether a header has the column, above a list."""
    head = grid.head[:20, :50]
    return any(
        key(title) == "edgeindex"
        for row, column in np.argwhere(head[1:].astype("U1") == "[")
        for title in head[: row + 1, column]
    )


def parse_table(grid: Grid, name: str, options: Options) -> GraphSet:
    grid = trim.untitled(grid, lambda row: "edgeindex" in map(key, row))
    columns = {}
    for i, spelled in enumerate(grid.cells(0)):
        title, cells = _FIELDS.get(key(spelled), spelled), grid.cells(slice(1, None), i)
        if title and any(cell.startswith("[") for cell in cells) and "smiles" not in title.lower():
            columns[title] = [
                _listed(cell, grid.place(row, i)) for row, cell in enumerate(cells, 1)
            ]
        elif title:
            columns[title] = text.typed(cells).tolist()
    graphs = from_records(by_rows(columns) or [], name, options)
    return graphs.replace(notes=(*grid.notes, *graphs.notes))


def _listed(cell: str, place: str) -> Any:
    try:
        return json.loads(cell or "null")
    except (ValueError, RecursionError):
        raise InputError(
            f"{place}: {cell!r:.40} is not a list with commas. Printed arrays may be cut short, so "
            "save the table as Parquet or JSON Lines."
        ) from None


def by_rows(columns: Any) -> list[dict[str, Any]] | None:
    """The records of a table whose columns are lists, or objects with a key for each row."""
    if not isinstance(columns, dict) or not isinstance(columns.get("edge_index"), list | dict):
        return None
    lists = {k: list(x.values()) if isinstance(x, dict) else x for k, x in columns.items()}
    graphs = lists["edge_index"]
    # One graph's rows hold numbers, and a column's graphs hold rows.
    if not any(isinstance(rows, list) and rows and isinstance(rows[0], list) for rows in graphs):
        return None
    whole = {k: x for k, x in lists.items() if isinstance(x, list) and len(x) == len(graphs)}
    return [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]


def from_records(records: Sequence[Any], name: str, options: Options) -> GraphSet:
    if not records:
        raise InputError("there is no graph in it.")
    limits.check_size(graphs=len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or "edge_index" not in record:
            raise InputError(f'record {number:,} has no "edge_index".')
    given = tensors.gather(records, numbered_names(name, len(records)))
    if split := _SPLIT.fullmatch(name):
        given.columns.setdefault("split", np.full(len(records), split[1].lower(), object))
    return to_graphs(given, options)


def to_graphs(given: tensors.Tensors, options: Options, listing: Listing = MATRIX) -> GraphSet:
    """`label=` picks one of the targets or columns, and `weight=` an edge feature by position."""
    limits.check_size(len(given.names), int(given.n_nodes.sum()), len(given.ends))
    if isinstance(options.weight, str):
        raise InputError(f"weight={options.weight!r}: give an edge feature's position, such as 0.")
    if options.label is not None:
        given.columns, given.targets = {**given.targets, **given.columns}, {}
    if options.label is not None and is_given(options.label):
        names = list(given.columns)
        label = names[position(options.label, names, "label")]
        given.targets = {label: given.columns.pop(label)}
    return tensors.from_tensors(given, weight=options.weight, listing=listing, **options.rules)
