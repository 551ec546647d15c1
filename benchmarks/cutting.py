"""One network into many graphs, at scale."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow
from pyarrow import csv

from benchmarks.document import in_new_process, multiple, seconds, section, table

_MEASURE = """
import json, re, sys, time, mfd_core as mfd
mfd.split(mfd.read_graphs(mfd.Upload("a.csv", b"1,2,5\\n2,3,6")))
start = time.perf_counter()
graphs = eval(sys.argv[2], {"mfd": mfd, "path": sys.argv[1]})
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 2**20
print(json.dumps([time.perf_counter() - start, peak, len(graphs)]))
"""


def _write_log(path: Path, events: int, nodes: int) -> Path:
    random = np.random.default_rng(0)
    source, target = random.integers(nodes, size=(2, events))
    times = np.sort(random.integers(1000 * 3600, size=events)) + 1_600_002_000
    csv.write_csv(pyarrow.table({"source": source, "target": target, "time": times}), path)
    return path


def report() -> str:
    by_hour, egos = "mfd.read_graphs(path, window='1h')", "mfd.split(mfd.read_graphs(path))"
    cases = {
        "A million events, by the hour": (1_000_000, 5000, by_hour),
        "Ten million events, by the hour": (10_000_000, 5000, by_hour),
        "Ego networks of 100,000 nodes and 500,000 edges": (500_000, 100_000, egos),
    }
    with tempfile.TemporaryDirectory() as scratch:
        found = [
            in_new_process(_MEASURE, _write_log(Path(scratch, "log.csv"), *size), call)
            for *size, call in cases.values()
        ]
    rows = [
        [name, f"{count:,}", seconds(time), f"{peak:.2f} GiB"]
        for name, (time, peak, count) in zip(cases, found, strict=True)
    ]
    return section(
        "Cutting one network",
        "From a CSV file to the graphs. Memory is the process's peak.",
        table(["Cut", "Graphs", "Time", "Memory"], rows),
        f"Ten times the events take {multiple(found[1][0] / found[0][0])} the time.",
    )
