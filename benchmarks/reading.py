"""Reading TU files: against `pandas.read_csv` on the same files, and at ten times the size."""

import os
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from mfd_core.io.read import read_graphs

TABLES = ("_A.txt", "_indicator.txt", "_labels.txt", "_attributes.txt")


def measure(graphs: int = 10_000, repeats: int = 3) -> list[dict[str, Any]]:
    """One row a comparison. The real datasets are included if MFD_DATA_DIR is set."""
    rows = []

    def compare(what: str, ours: float, reference: float, target: str, **more: Any) -> None:
        row = {"what": what, "ours_seconds": ours, "reference_seconds": reference}
        rows.append({**row, "target": target, **more})

    def best(function: Callable[[Path], Any], path: Path) -> float:
        return min(_seconds(partial(function, path)) for _ in range(repeats))

    data = os.environ.get("MFD_DATA_DIR")
    for name in ("AIDS", "PROTEINS_full", "DBLP_v1") if data else ():
        path = Path(str(data), "tu", f"{name}.zip")
        times = best(read_graphs, path), best(_pandas, path)
        compare(f"Read {name}, against pandas", *times, "at most 3× the reference")
    with tempfile.TemporaryDirectory() as scratch:
        small = write_folder(Path(scratch, "small"), graphs)
        large = write_folder(Path(scratch, "large"), 10 * graphs)
        ours = best(read_graphs, large)
        what = f"Read {10 * graphs:,} graphs of 20 nodes"
        compare(f"{what}, against pandas", ours, best(_pandas, large), "at most 3× the reference")
        compare(
            f"{what}, against {graphs:,}",
            ours,
            best(read_graphs, small),
            "at most 12× the reference",
            ours_peak_bytes=_peak(large),
            reference_peak_bytes=_peak(small),
        )
    return rows


def write_folder(folder: Path, graphs: int) -> Path:
    """A TU dataset of labelled graphs with 20 nodes and 40 edges each, listed both ways."""
    folder.mkdir(parents=True)
    rng = np.random.default_rng(0)
    for start in range(0, graphs, 10_000):
        ids = np.arange(start, min(start + 10_000, graphs))
        steps = np.column_stack([np.ones(len(ids), int), rng.integers(2, 10, len(ids))])
        nodes, first = np.arange(20)[None, :, None], 20 * ids[:, None, None] + 1
        ends = (nodes + np.hstack([steps, -steps])[:, None, :]) % 20
        tables = {
            "A": [(first + nodes + 0 * ends).ravel(), (first + ends).ravel()],
            "graph_indicator": [ids.repeat(20) + 1],
            "graph_labels": [steps[:, 1] % 2],
            "node_labels": [rng.integers(5, size=20 * len(ids))],
        }
        for part, columns in tables.items():
            table = pyarrow.table(columns, names=["u", "v"][: len(columns)])
            with (folder / f"{folder.name}_{part}.txt").open("ab") as file:
                csv.write_csv(table, file, csv.WriteOptions(include_header=False))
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


def _seconds(function: Callable[[], Any]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def _peak(path: Path) -> int:
    """The most that Python and NumPy hold at once, counting room that is never touched."""
    tracemalloc.start()
    try:
        read_graphs(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False))
