"""Our kernels' time beside GraKeL's, for the full matrix of PROTEINS.

Run with `python -m benchmarks.kernel_speed DATA_DIR`.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import grakel

import mfd_core as mfd
from mfd_core.runtime import cache

REPEATS = 3


def measure(data_dir: Path) -> list[dict[str, Any]]:
    """One row a comparison. `target` is the least wanted ratio of GraKeL's time to ours.

    Both sides use node labels and one thread, and start from graphs in their own format. Ours is
    the best of three runs with an empty cache, which leaves out compilation; GraKeL runs once.
    """
    graphs = mfd.read_graphs(Path(data_dir) / "tu" / "PROTEINS.zip")
    theirs = [
        [graphs.adjacency(i).toarray(), dict(enumerate(graphs.node_labels[graphs.nodes_of(i)]))]
        for i in range(len(graphs))
    ]
    pyramid = _seconds(partial(grakel.PyramidMatch(L=4, d=6, normalize=True).fit_transform, theirs))
    assignment = grakel.WeisfeilerLehmanOptimalAssignment(n_iter=3, normalize=True)
    subtrees = _seconds(partial(assignment.fit_transform, theirs))
    rows = []
    for what, method, reference, target in [
        ("pyramid-match against GraKeL's (d = 6, L = 4)", "pyramid-match", pyramid, 10),
        ("wl-oa against GraKeL's (3 rounds)", "wl-oa", subtrees, 10),
        ("e-oa at its defaults against GraKeL's pyramid match", "e-oa", pyramid, 5),
    ]:
        call = partial(mfd.kernel_matrix, graphs, method=method, n_jobs=1)
        rows.append(
            {
                "what": f"PROTEINS: {what}",
                "ours_seconds": min(_seconds(call) for _ in range(REPEATS)),
                "reference_seconds": reference,
                "target": target,
            }
        )
    return rows


def _seconds(call: Callable[[], Any]) -> float:
    cache.clear()
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


if __name__ == "__main__":
    for row in measure(Path(sys.argv[1])):
        ours, reference = row["ours_seconds"], row["reference_seconds"]
        print(
            f"{row['what']}: {ours:.3f} s and {reference:.2f} s, "
            f"{reference / ours:.1f}× (target {row['target']}×)"
        )
