"""Reading TU files: against `pandas.read_csv` on the same files, and at ten times the size."""

import tempfile
import tracemalloc
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from benchmarks.document import against, data_dir, seconds, section, table, timed
from mfd_core.io.read import read_graphs

TABLES = ("_A.txt", "_indicator.txt", "_labels.txt", "_attributes.txt")


def report() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        paths = {
            name: data_dir() / "tu" / f"{name}.zip" for name in ("AIDS", "PROTEINS_full", "DBLP_v1")
        }
        for count in (10_000, 100_000):
            paths[f"{count:,} graphs of 20 nodes"] = write_folder(Path(scratch, f"g{count}"), count)
        for name, path in paths.items():
            ours, theirs = (timed(partial(read, path), 4)[0] for read in (read_graphs, _pandas))
            memory = f"{_peak(path) / 2**20:,.0f} MiB"
            rows.append(
                [name, seconds(ours), memory, seconds(theirs), against(ours / theirs, most=3)]
            )
    return section(
        "Reading",
        "`read_graphs` on TU datasets, beside `pandas.read_csv` on the same files.",
        table(["Dataset", "Ours", "Peak allocation", "pandas", "Multiple"], rows),
    )


def write_folder(folder: Path, graphs: int) -> Path:
    """A TU dataset of labelled random graphs with 20 nodes and 40 edges each, listed both ways."""
    folder.mkdir(parents=True)
    rng, pairs = np.random.default_rng(0), np.column_stack(np.triu_indices(20, 1))
    for start in range(0, graphs, 10_000):
        ids = np.arange(start, min(start + 10_000, graphs))
        edges = np.argpartition(rng.random((len(ids), len(pairs))), 40)[:, :40]
        ends = (pairs[np.sort(edges)] + 20 * ids[:, None, None] + 1).reshape(-1, 2)
        tables = {
            "A": [ends.ravel(), ends[:, ::-1].ravel()],
            "graph_indicator": [ids.repeat(20) + 1],
            "graph_labels": [ids % 2],
            "node_labels": [rng.integers(5, size=20 * len(ids))],
        }
        for part, columns in tables.items():
            rows = pyarrow.table(columns, names=["u", "v"][: len(columns)])
            with (folder / f"{folder.name}_{part}.txt").open("ab") as file:
                csv.write_csv(rows, file, csv.WriteOptions(include_header=False))
    return folder


def _pandas(path: Path) -> None:
    if path.is_dir():
        for file in path.iterdir():
            pd.read_csv(file, header=None)
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(TABLES):
                pd.read_csv(archive.open(name), header=None)


def _peak(path: Path) -> int:
    """The most that Python and NumPy hold at once, counting room that is never touched."""
    tracemalloc.start()
    try:
        read_graphs(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
