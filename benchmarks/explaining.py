"""The time and memory of explanations."""

from benchmarks.document import data_dir, in_new_process, seconds, section, table

_EXPLAIN = """
import json, re, sys, time, mfd_core as mfd
from mfd_core.runtime import cache
graphs, times = mfd.read_graphs(sys.argv[1]), []
few = graphs[::len(graphs) // 100]
for group in "class", few.n_edges % 2 == 0:  # Loads the code that both need.
    mfd.explain(few, group)
for group in "class", graphs.n_edges % 2 == 0:
    start = time.perf_counter()
    why = mfd.explain(graphs, group, progress=lambda event: None)
    times.append(time.perf_counter() - start)
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 2**20
print(json.dumps([*times, peak, " ".join(why.notes)]))
"""
FILES = {
    "NCI1": "tu/NCI1.zip",
    "IMDB-BINARY": "tu/IMDB-BINARY.zip",
    "D&D": "mat/DD.mat",
    "TWITTER": "mat/TWITTER-Real-Graph-Partial.mat",
}


def report() -> str:
    found = {k: in_new_process(_EXPLAIN, data_dir() / file) for k, file in FILES.items()}
    rows = [
        [name, seconds(first), seconds(later), f"{peak:.2f} GiB", note or "none"]
        for name, (first, later, peak, note) in found.items()
    ]
    return section(
        "Explanations",
        "`explain` on the classes, and then on another group. Memory is the process's peak, "
        "reading included.",
        table(["Set", "First group", "Later group", "Memory", "Caveats"], rows),
    )
