"""Every call that the release's own page timed, there and here, in turn."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import baseline
from benchmarks.document import data_dir, seconds, section, table
from benchmarks.reading import write_folder

#: Each call runs at least so often on each side, and for so many seconds in all.
ROUNDS, SECONDS = 5, 6.0
_MEASURE = """
import functools, json, sys, time, warnings, numpy as np, mfd_core as mfd
from scipy import sparse
from mfd_core.runtime import cache
warnings.simplefilter('ignore')
def random_graph(n, edges, seed):
    ends = np.random.default_rng(seed).integers(n, size=(2, edges), dtype=np.int32)
    one_way = sparse.csr_array((np.ones(edges), tuple(ends)), (n, n))
    return (one_way + one_way.T).sign()
source_of = functools.lru_cache(1)(lambda source: eval(source))
for line in sys.stdin:
    source, call = json.loads(line)
    source = source_of(source)
    graphs = source.replace() if isinstance(source, mfd.GraphSet) else None
    cache.clear()
    start = time.perf_counter()
    eval(call)
    print(time.perf_counter() - start, flush=True)
"""


def _cases(folder: Path) -> dict[str, tuple[str, str]]:
    """For each title, the expressions for the data and for the call on it."""
    zips = {
        name: str(data_dir() / "tu" / f"{name}.zip") for name in ("AIDS", "PROTEINS", "DBLP_v1")
    }
    read = {name: f"mfd.read_graphs({path!r})" for name, path in zips.items()}
    cases = {}
    for name, source in read.items():
        cases[f"MMFD, {name}"] = source, "mfd.mmfd_embedding(graphs)"
        cases[f"MMFD at rank 20, {name}"] = source, "mfd.mmfd_embedding(graphs, 20)"
    for n in (100, 1000, 2000, 5000, 10_000):
        pair = f"mfd.as_graphs([random_graph({n}, {int(0.1116 * n * n)}, s) for s in range(2)])"
        cases[f"Table 8, n = {n:,}"] = pair, f"mfd.mmfd_embedding(graphs, {round(np.log(n))})"
    for name in ("AIDS", "PROTEINS"):
        cases[f"MFD matrix, {name}"] = read[name], "mfd.pairwise_distances(graphs, method='mfd')"
        cases[f"24 landmarks, {name}"] = read[name], "mfd.cluster(graphs, 2, 'mfd', landmarks=24)"
        cases[f"MFD-KD, {name}"] = read[name], "mfd.cluster(graphs, 2, 'mfd-kd')"
    for method in ("pyramid-match", "wl-oa", "e-oa"):
        call = f"mfd.kernel_matrix(graphs, method={method!r}, n_jobs=1)"
        cases[f"`{method}`, PROTEINS"] = read["PROTEINS"], call
    zips["PROTEINS_full"] = zips.pop("PROTEINS").replace(".zip", "_full.zip")
    for count in (10_000, 100_000):
        zips[f"{count:,} graphs"] = str(write_folder(folder / f"g{count}", count))
    for name, path in zips.items():
        cases[f"Reading {name}"] = repr(path), "mfd.read_graphs(source)"
    return cases


def _in_turn(workers: list[Any], case: tuple[str, str]) -> np.ndarray:
    """A row of times for each round. The sides go first by turns."""

    def once(worker: Any) -> float:
        print(json.dumps(case), file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    for worker in workers:
        once(worker)  # This reads the data, and may compile.
    rounds: list[list[float]] = []
    while len(rounds) < ROUNDS or np.sum(rounds) < SECONDS:
        step = -1 if len(rounds) % 2 else 1
        rounds.append([once(worker) for worker in workers[::step]][::step])
    return np.array(rounds)


def report() -> str:
    line, rows = [sys.executable, "-c", _MEASURE], []
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Idle BLAS threads would spin on, into the other side's turn.
    environment = os.environ | {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "passive"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(line, cwd=baseline.ROOT, env=environment, **pipes) as here,
        subprocess.Popen(line, cwd=baseline.checkout(), env=environment, **pipes) as there,
    ):
        for title, case in _cases(Path(scratch)).items():
            ours, theirs = _in_turn([here, there], case).T
            low, middle, high = np.percentile(ours / theirs, [25, 50, 75])
            times = seconds(np.median(ours)), seconds(np.median(theirs))
            rows.append([title, *times, f"**{middle:.2f}×**", f"{low:.2f} to {high:.2f}"])
    return section(
        "Beside the release",
        "The baselines above vary from run to run, so this shows whether our side has become "
        f"slower than in release {baseline.COMMIT}. The two take turns at each call, at least "
        f"{ROUNDS} times. Times and multiples are medians over those rounds.",
        table(["", "Ours", "Release", "Multiple", "Middle half of the rounds"], rows),
    )
