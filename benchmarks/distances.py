"""Probe MMFD and landmark MFD on large or dense graphs."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import data_dir, in_new_process, seconds, section, table
from benchmarks.scale import threads
from mfd_core.method.distances import probe, probe_moments
from mfd_core.method.fitted import fit

_MEASURE = """
import sys, time, mfd_core as mfd
from mfd_core.runtime import cache
graphs, method, times = mfd.read_graphs(sys.argv[1]), sys.argv[2], []
options = {"landmarks": 24} if method == "mfd" else {}
mfd.embed(graphs[::len(graphs) // 40], method, **options)
while sum(times) < 2:
    cache.clear()
    start = time.perf_counter()
    mfd.embed(graphs, method, **options)
    times.append(time.perf_counter() - start)
print(min(times))
"""


def _series_error(graphs: Any) -> float:
    """The worst relative error of a point, among 100 graphs that take the Chebyshev series."""
    some = graphs[
        np.flatnonzero(~probe_moments.are_decomposed(graphs) & (graphs.n_nodes < 700))[:100]
    ]
    model = fit("probe-mmfd", some).model
    assert isinstance(model, probe.Probes)
    series, exact = (
        probe_moments.roots(
            some, model.probes(some), np.full(len(some), decomposed), (0, len(some))
        )
        for decomposed in (False, True)
    )
    return float((np.linalg.norm(series - exact, axis=1) / np.linalg.norm(exact, axis=1)).max())


def report() -> str:
    dd = mfd.read_graphs(data_dir() / "mat" / "DD.mat")
    dense = mfd.synthesize(mfd.Family("erdos-renyi", 1000, (70, 80), {"p": 0.9}))
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, graphs, method in (
            ("D&D", dd, "probe-mmfd"),
            ("1,000 graphs of about 75 nodes and 2,500 edges", dense, "probe-mmfd"),
            ("D&D", dd, "mfd"),
            ("1,000 of the REDDIT stand-in", threads(1000), "mfd"),
        ):
            mfd.write_graphs(graphs, path := Path(scratch, "graphs.zip"))
            rows.append([f"`{method}`", name, seconds(in_new_process(_MEASURE, path, method))])
    return section(
        "Probe MMFD and landmark MFD",
        "`embed` on large or dense graphs; MFD through 24 landmarks.",
        table(["Method", "Set", "Time"], rows),
        "Above 200 nodes, probe MMFD takes a Chebyshev series. On 100 such graphs of D&D, a "
        f"graph's point is off the exact one by at most {_series_error(dd):.3%} of its length.",
    )
