"""Every call that the release's own page timed, there and here, in turn."""

import json
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import baseline
from benchmarks.document import against, data_dir, seconds, section, table
from benchmarks.reading import write_folder

ROUNDS = 3
_MEASURE = """
import json, sys, time, warnings, numpy as np, mfd_core as mfd
from scipy import sparse
from mfd_core.runtime import cache
warnings.simplefilter('ignore')
def random_graph(n, edges, seed):
    ends = np.random.default_rng(seed).integers(n, size=(2, edges), dtype=np.int32)
    one_way = sparse.csr_array((np.ones(edges), tuple(ends)), (n, n))
    return (one_way + one_way.T).sign()
def best(source, call):
    names, times = dict(globals(), source=eval(source)), []
    while len(times) < 2 or sum(times[1:]) < 0.5:
        if isinstance(names["source"], mfd.GraphSet):
            names["graphs"] = names["source"].replace()
        cache.clear()
        start = time.perf_counter()
        eval(call, names)
        times.append(time.perf_counter() - start)
    return min(times)
print(json.dumps([best(*case) for case in json.loads(sys.argv[1])]))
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


def report() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        cases, trees = _cases(Path(scratch)), (baseline.ROOT, baseline.checkout())
        asked = json.dumps(list(cases.values()))
        rounds = [[baseline.run(tree, _MEASURE, asked) for tree in trees] for _ in range(ROUNDS)]
    rows = [
        [title, seconds(ours), seconds(theirs), against(ours / theirs)]
        for title, ours, theirs in zip(cases, *np.min(rounds, axis=0), strict=True)
    ]
    return section(
        "Beside the release",
        "The baselines above vary from run to run, so this shows whether our side has become "
        f"slower than in release {baseline.COMMIT}. Each time is the best of {ROUNDS} rounds, "
        "taken in turn.",
        table(["", "Ours", "Release", "Multiple"], rows),
    )
