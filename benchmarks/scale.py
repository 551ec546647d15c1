"""A million small graphs, and a stand-in for REDDIT-MULTI-5K."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import in_new_process, multiple, seconds, section, table, timed
from benchmarks.reading import write_folder
from mfd_core.graphs.build import from_pairs

_IN_A_NEW_PROCESS = """
import json, sys, time
import mfd_core as mfd
mfd.cluster(mfd.read_graphs(sys.argv[2]), 2, "mmfd-km")
start = time.perf_counter()
graphs = mfd.read_graphs(sys.argv[1])
read = time.perf_counter()
mfd.cluster(graphs, 2, "mmfd-km")
# Linux only. The portable ru_maxrss would include the parent process's peak.
peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(json.dumps([read - start, time.perf_counter() - start, peak]))
"""


def million() -> str:
    rows, totals = [], []
    with tempfile.TemporaryDirectory() as scratch:
        warm_up = write_folder(Path(scratch, "warm"), 2000)
        for count in (100_000, 1_000_000):
            folder = write_folder(Path(scratch, f"graphs{count}"), count)
            runs = [in_new_process(_IN_A_NEW_PROCESS, folder, warm_up) for _ in range(3)]
            reading, total, peak = min(runs, key=lambda run: run[1])
            totals.append(total)
            rows.append([f"{count:,}", seconds(reading), seconds(total), f"{peak / 2**30:.2f} GiB"])
    return section(
        "A million graphs",
        "From TU files to MMFD-KM labels, for graphs of 20 nodes and 40 edges, in a process of its "
        "own whose imports are done.",
        table(["Graphs", "Reading", "In all", "Peak memory"], rows),
        f"Ten times the graphs take {multiple(totals[1] / totals[0])} the time.",
    )


def threads(count: int = 5000) -> Any:
    """Trees grown like discussion threads, with a few extra edges; five classes of attachment."""
    random = np.random.default_rng(0)
    sizes = np.clip(random.lognormal(np.log(385), 0.74, count), 22, 3700).astype(int)
    classes, edges = np.arange(count) % 5, []
    for n, kind in zip(sizes, classes, strict=True):
        nodes = np.arange(1, n)
        parents = (nodes * random.random(n - 1) ** (2 + 1.5 * kind)).astype(int)
        extra = (n * random.random((int(0.17 * n), 2)) ** [1, 3]).astype(int)
        edges.append(np.vstack([np.column_stack([nodes, parents]), extra]))
    return from_pairs(sizes, edges, labels=classes)


def reddit() -> str:
    graphs, rows = threads(), []
    factoring, _ = timed(partial(mfd.embed, graphs, "mmd", rank=30))
    ways: dict[str, dict[str, Any]] = {
        "MFD-KD": {"algorithm": "k-distributions", "landmarks": None},
        "Spectral MFD, 24 landmarks": {"algorithm": "spectral", "landmarks": 24},
    }
    for title, way in ways.items():
        time, found = timed(partial(mfd.cluster, graphs, 5, "mfd", beta=0.1, **way), clear=False)
        error = "–" if found.landmark_error is None else f"{found.landmark_error:.1%}"
        score = f"{100 * mfd.clustering_scores(graphs.labels, found.labels).acc:.1f}"
        rows.append([title, seconds(factoring + time), error, score])
    labels = mfd.cluster(graphs, 5, "mfd-km", beta=0.1, landmarks=24).labels
    by_centres = 100 * mfd.clustering_scores(graphs.labels, labels).acc
    return section(
        "A stand-in for REDDIT-MULTI-5K",
        f"{len(graphs):,} synthetic tree-like graphs of {graphs.n_nodes.mean():.0f} nodes and "
        f"{graphs.n_edges.mean():.0f} edges on average, {(graphs.n_nodes > 3000).sum()} over "
        f"3,000 nodes; d = 30, β = 0.1, K = 5, every node used. Each time includes the "
        f"{seconds(factoring)} for the factors. The paper reports 5.5 hours for the real set's "
        "full MFD matrix, at d = 5 with a fifth of the nodes, on a Core i9-12900K (appendix B).",
        table(["Method", "Time", "Landmark error", "ACC on the synthetic classes"], rows),
        "The gap in accuracy comes from the kind of clustering, not from the landmarks: k-means on "
        f"the same landmarks scores {by_centres:.1f}. Like MFD-KD it seeks centres, and here "
        "those part the graphs mostly by size.",
    )
