"""A folder of the Open Graph Benchmark, with its tables packed or not.

Read: the edges, features and targets in raw/, the splits in split/ as the column "split", and the
SMILES, ids and names of targets in mapping/mol.csv. Other mappings, further node tables, and the
splits of a single graph's nodes are lost. See `graphs.features` for what the features mean.
"""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import default_names, not_used
from mfd_core.graphs.direction import NEIGHBOURS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.tensors import Tensors
from mfd_core.graphs.values import whole_if_possible
from mfd_core.io import limits, text
from mfd_core.io.files import Bundle, File, stem
from mfd_core.io.formats import edge_index, number_files
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

_COUNTS = re.compile(r"(.*?)((?<![^/])raw/)?(?<![^/])num-(node|edge)-list\.csv", re.I)
_TABLE = re.compile(
    r"(?:raw/|mapping/)?(edge|num-(?:node|edge)-list|(?:node|edge)-feat|(?:graph|node)-label|mol)"
    r"\.csv"
)
_SPLIT = re.compile(r"(?:split/(?:([^/]+)/)?)?(train|valid|test)\.csv")
_OWN = re.compile(r"(raw|split|mapping|processed)/.*|release_v\d+\.txt")


def bundles(files: list[File]) -> Iterator[Bundle]:
    counts = (file for file in files if file.name.lower().endswith("-list.csv"))
    for root in dict.fromkeys(match[1] for f in counts if (match := _COUNTS.fullmatch(f.name))):
        paths = {f.name[len(root) :].lower(): f for f in files if f.name.startswith(root)}
        tables = {match[1]: f for path, f in paths.items() if (match := _TABLE.fullmatch(path))}
        splits = {match: f for path, f in paths.items() if (match := _SPLIT.fullmatch(path))}
        name, read = root.rstrip("/") or "OGB dataset", [*tables.values(), *splits.values()]
        unread = {path: f for path, f in paths.items() if _OWN.fullmatch(path) and f not in read}
        parse = partial(_parse, name, tables, splits, list(unread))
        yield Bundle(name, "OGB dataset", [*read, *unread.values()], parse)


def _parse(
    name: str, tables: dict[str, File], splits: dict[Any, File], unread: list[str], options: Options
) -> GraphSet:
    for part in "edge", "num-node-list", "num-edge-list":
        if part not in tables:
            raise InputError(f"this OGB dataset lacks raw/{part}.csv.gz.")
    n_nodes, n_edges = _counts(tables["num-node-list"]), _counts(tables["num-edge-list"])
    count, nodes, edges = len(n_nodes), int(n_nodes.sum()), int(n_edges.sum())
    limits.check_size(count, nodes, edges)
    number_files.check_rows(tables["num-edge-list"], len(n_edges), count, "graphs")
    ends = number_files.read(tables["edge"], limits.MAX_EDGES, np.int32, width=2)
    number_files.check_rows(tables["edge"], len(ends), edges, "edges")
    given = Tensors(
        default_names(count).tolist(),
        n_nodes,
        n_edges,
        ends,
        _features(tables.get("node-feat"), nodes, "nodes"),
        _features(tables.get("edge-feat"), edges, "edges"),
    )
    if "graph-label" in tables:
        targets = _cells(tables["graph-label"], count, "graphs", header=False).values()
        typed = map(text.typed, targets)
        given.targets = dict(zip(numbered_names("y", len(targets)), typed, strict=True))
    if "node-label" in tables:
        columns = list(_cells(tables["node-label"], nodes, "nodes", header=False).values())
        given.node_targets = text.typed(columns[0]) if len(columns) == 1 else None
        unread = unread + [tables["node-label"].basename] * (len(columns) > 1)
    if "mol" in tables:
        _add_molecules(given, tables["mol"])
    schemes = list(dict.fromkeys(match[1] for match in splits))
    for match, file in splits.items() if count > 1 else ():
        members = number_files.read(file, limits.MAX_GRAPHS, np.int64, width=1)[:, 0]
        if ((members < 0) | (members >= count)).any():
            raise InputError(f"{file.basename} names a graph outside 0 to {count - 1:,}.")
        column = "split" if match[1] == schemes[0] else f"split {match[1]}"
        given.columns.setdefault(column, np.full(count, "", object))[members] = match[2]
    given.notes += not_used("Files", unread + [match[0] for match in splits if count == 1])
    # OGB lists an undirected edge once, from either end.
    return edge_index.to_graphs(given, options, NEIGHBOURS).replace(title=stem(name))


def _counts(file: File) -> np.ndarray:
    counts = number_files.read(file, limits.MAX_GRAPHS, np.int32, width=1)[:, 0]
    if not len(counts) or counts.min() < 0:
        raise InputError(f"{file.basename} must hold a count for each graph.")
    return counts.astype(np.int64)


def _features(file: File | None, rows: int, unit: str) -> np.ndarray | None:
    if file is None or not rows:
        return None
    values = number_files.read(file, limits.MAX_EDGES, np.float64)
    number_files.check_rows(file, len(values), rows, unit)
    # Codes are written without a decimal point, and measurements with one.
    return values if b"." in file.head() else whole_if_possible(values)


def _cells(file: File, rows: int, unit: str, header: bool) -> dict[str, np.ndarray]:
    """A table's columns as text. An empty cell or line is a value that is missing."""
    lines = text.decode(file.read()).split("\n")
    while len(lines) > rows + header and not lines[-1].strip():
        lines.pop()
    limits.check(len(lines) * (lines[0].count(",") + 1), 2 * limits.MAX_CELLS, "cells")
    content = io.StringIO("\n".join(line or '""' for line in lines))
    try:
        frame = pd.read_csv(content, header=0 if header else None, dtype=object, na_filter=False)
    except ValueError as error:
        raise InputError(f"{file.basename} cannot be read ({str(error).strip()}).") from None
    number_files.check_rows(file, len(frame), rows, unit)
    return {str(name): cells.fillna("").to_numpy(object) for name, cells in frame.items()}


def _add_molecules(given: Tensors, file: File) -> None:
    """The table lists the targets under their names, then "smiles" and "mol_id"."""
    try:
        columns = _cells(file, len(given.names), "graphs", header=True)
    except InputError as error:
        given.notes.append(f"The mapping is not used: {error}")
        return
    if "smiles" in columns:
        given.columns["smiles"] = columns.pop("smiles")
    if (ids := columns.pop("mol_id", None)) is not None:
        given.names = [own or name for own, name in zip(ids, given.names, strict=True)]
    if len(columns) == len(given.targets):
        given.targets = dict(zip(columns, given.targets.values(), strict=True))
    else:
        given.columns |= {name: text.typed(cells) for name, cells in columns.items()}
