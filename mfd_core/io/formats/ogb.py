"""A folder of the Open Graph Benchmark, with its tables packed or not.

Read: the edges, features and targets in raw/, the splits in split/ as the column "split", and the
SMILES, ids and names of targets in mapping/mol.csv. Other mappings, further node tables, and the
splits of a single graph's nodes are lost. See `graphs.features` for what the features mean.
"""

import io
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import default_names
from mfd_core.graphs.direction import NEIGHBOURS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.tensors import Tensors
from mfd_core.graphs.values import whole_if_possible
from mfd_core.io import limits, text
from mfd_core.io.files import File, stem
from mfd_core.io.formats import edge_index, number_files
from mfd_core.io.options import Options

_COUNTS = re.compile(r"(.*?)((?<![^/])raw/)?(?<![^/])num-(node|edge)-list\.csv", re.I)
_TABLE = re.compile(
    r"(?:raw/|mapping/)?(edge|num-(?:node|edge)-list|(?:node|edge)-feat|(?:graph|node)-label|mol)"
    r"\.csv"
)
_SPLIT = re.compile(r"(?:split/(?:([^/]+)/)?)?(train|valid|test)\.csv")
_OWN = re.compile(r"(raw|split|mapping|processed)/.*|release_v\d+\.txt")


@dataclass
class Folder:
    name: str
    tables: dict[str, File] = field(default_factory=dict)
    #: For each way of splitting, its files under "train", "valid" and "test".
    splits: dict[str, dict[str, File]] = field(default_factory=dict)
    #: All that belongs to the dataset, read or not.
    files: list[File] = field(default_factory=list)

    def take(self, file: File, path: str) -> None:
        if table := _TABLE.fullmatch(path):
            self.tables[table[1]] = file
        elif split := _SPLIT.fullmatch(path):
            self.splits.setdefault(split[1] or "", {})[split[2]] = file
        if table or split or _OWN.fullmatch(path):
            self.files.append(file)


def folders(files: list[File]) -> tuple[list[Folder], list[File]]:
    """The datasets among `files`, and the files that belong to none."""
    counts = (file for file in files if file.name.lower().endswith("-list.csv"))
    roots = dict.fromkeys(match[1] for file in counts if (match := _COUNTS.fullmatch(file.name)))
    found = []
    for root in roots:
        folder = Folder(root.rstrip("/") or "OGB dataset")
        for file in files:
            if file.name.startswith(root):
                folder.take(file, file.name[len(root) :].lower())
        # The first file's folders must be those of the dataset, not of one of its splits.
        folder.files.sort(key=lambda file: file not in folder.tables.values())
        found.append(folder)
        taken = set(folder.files)
        files = [file for file in files if file not in taken]
    return [folder for folder in found if folder.files], files


def parse(folder: Folder, options: Options) -> GraphSet:
    tables = folder.tables
    for part in "edge", "num-node-list", "num-edge-list":
        if part not in tables:
            raise InputError(f"this OGB dataset lacks raw/{part}.csv.gz.")
    n_nodes, n_edges = _counts(tables["num-node-list"]), _counts(tables["num-edge-list"])
    count, nodes, edges = len(n_nodes), int(n_nodes.sum()), int(n_edges.sum())
    limits.check_size(count, nodes, edges)
    _check_rows(tables["num-edge-list"], len(n_edges), count, "graphs")
    ends = number_files.read(tables["edge"], limits.MAX_EDGES, np.int32, width=2)
    _check_rows(tables["edge"], len(ends), edges, "edges")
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
        given.targets = {f"y {i}": text.typed(cells) for i, cells in enumerate(targets, 1)}
    if "node-label" in tables:
        columns = list(_cells(tables["node-label"], nodes, "nodes", header=False).values())
        given.node_targets = text.typed(columns[0]) if len(columns) == 1 else None
    if "mol" in tables:
        _add_molecules(given, tables["mol"])
    if count > 1:
        for i, (scheme, files) in enumerate(folder.splits.items()):
            given.columns[f"split {scheme}" if i else "split"] = _split(files, count)
    # OGB lists an undirected edge once, from either end.
    return edge_index.to_graphs(given, options, NEIGHBOURS).replace(title=stem(folder.name))


def _check_rows(file: File, rows: int, wanted: int, unit: str) -> None:
    if rows != wanted:
        raise InputError(f"{file.basename} has {rows:,} rows for {wanted:,} {unit}.")


def _counts(file: File) -> np.ndarray:
    counts = number_files.read(file, limits.MAX_GRAPHS, np.int32, width=1)[:, 0]
    if not len(counts) or counts.min() < 0:
        raise InputError(f"{file.basename} must hold a count for each graph.")
    return counts.astype(np.int64)


def _features(file: File | None, rows: int, unit: str) -> np.ndarray | None:
    if file is None or not rows:
        return None
    values = number_files.read(file, limits.MAX_EDGES, np.float64)
    _check_rows(file, len(values), rows, unit)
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
    _check_rows(file, len(frame), rows, unit)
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


def _split(files: dict[str, File], count: int) -> np.ndarray:
    parts = np.full(count, "", object)
    for part, file in files.items():
        members = number_files.read(file, limits.MAX_GRAPHS, np.int64, width=1)[:, 0]
        if ((members < 0) | (members >= count)).any():
            raise InputError(f"{file.basename} names a graph outside 0 to {count - 1:,}.")
        parts[members] = part
    return parts
