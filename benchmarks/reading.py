"""Reading TU files and long edge tables: beside pandas, and at ten times the size."""

import tempfile
import tracemalloc
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from benchmarks.document import data_dir, in_new_process, multiple, seconds, section, table, timed
from mfd_core.io.read import read_graphs

TABLES = ("_A.txt", "_indicator.txt", "_labels.txt", "_attributes.txt")


def report() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        paths = {
            name: data_dir() / "tu" / f"{name}.zip" for name in ("AIDS", "PROTEINS_full", "DBLP_v1")
        }
        paths["10,000 graphs of 20 nodes"] = write_folder(Path(scratch, "graphs"), 10_000)
        for name, path in paths.items():
            ours, theirs = (timed(partial(read, path), 4)[0] for read in (read_graphs, _pandas))
            memory = f"{_peak(path) / 2**20:,.0f} MiB"
            rows.append([name, seconds(ours), memory, seconds(theirs), multiple(ours / theirs)])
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


_MEASURE = """
import json, sys, time, mfd_core as mfd
def memory(name):
    return next(int(x.split()[1]) for x in open("/proc/self/status") if x.startswith(name)) / 1024
mfd.read_graphs(mfd.Upload("g.csv", b"graph,source,target,weight\\na,1,2,3\\nb,1,2,3"))
before, start = memory("VmRSS"), time.perf_counter()
graphs = mfd.read_graphs(sys.argv[1])
print(json.dumps([time.perf_counter() - start, memory("VmHWM") - before]))
"""


def tables() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for kind in "graph, two ids, weight", "two names, weight, time":
            path = _write_table(Path(scratch, "edges.csv"), 1_000_000, kind)
            time, memory = _best(path)
            longer, _ = _best(_write_table(path, 10_000_000, kind))
            rows.append([kind, seconds(time), f"{memory:,.0f} MiB", multiple(longer / time)])
    return section(
        "Long edge tables",
        "`read_graphs` on a CSV file of a million rows. Memory is the growth of the process's "
        "peak. Each figure is the best of three runs.",
        table(["Columns", "Time", "Memory", "Time for 10× the rows"], rows),
    )


def _best(path: Path) -> np.ndarray:
    return np.min([in_new_process(_MEASURE, path) for _ in range(3)], axis=0)


def _write_table(path: Path, count: int, kind: str) -> Path:
    rng = np.random.default_rng(0)
    weights = rng.integers(1, 1000, count) / 100
    if kind.startswith("graph"):
        source, target = rng.integers(40, size=(2, count))
        columns = {"graph": np.arange(count) // 100, "source": source, "target": target}
        columns["weight"] = weights
    else:
        names = np.char.add("user", np.arange(count // 20).astype(str))
        source, target = rng.choice(names, (2, count))
        columns = {"source": source, "target": target, "weight": weights}
        columns["time"] = 1_600_000_000 + np.arange(count)
    csv.write_csv(pyarrow.table(columns), path, csv.WriteOptions(quoting_style="none"))
    return path
