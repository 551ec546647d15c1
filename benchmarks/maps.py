"""The t-SNE map beside openTSNE at its defaults, on probe MMFD's coordinates."""

from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import (
    data_dir,
    dataset,
    multiple,
    seconds,
    section,
    table,
    timed,
)
from mfd_core.runtime import cache

THREADS = 2


def _ours(graphs: Any, repeats: int) -> tuple[float, float, Any]:
    times = []
    for _ in range(repeats):
        cache.clear()
        study = mfd.Study(graphs, "probe-mmfd", n_jobs=THREADS)
        study._lens.space()
        time, places = timed(study.map, clear=False)
        times.append(time)
    return min(times), np.nanmean(study.trust(places)), study


def report() -> str:
    from openTSNE import TSNE

    rows = []
    for name in "PROTEINS", "NCI1", "DBLP_v1":
        time, kept, study = _ours(dataset(name), 2)
        points = np.array(study._lens.space().coordinates())
        theirs, places = timed(lambda p=points: TSNE(n_jobs=THREADS).fit(p), clear=False)  # type: ignore[misc]
        other = np.nanmean(study.trust(np.asarray(places)))
        times = seconds(time), seconds(theirs), multiple(theirs / time)
        rows.append([name, *times, f"{kept:.1%}", f"{other:.1%}"])
    twitter = mfd.read_graphs(data_dir() / "mat" / "TWITTER-Real-Graph-Partial.mat")
    time, kept, _ = _ours(twitter, 1)
    return section(
        "Maps",
        f"From probe MMFD's coordinates to the map, on {THREADS} threads, the search for "
        "neighbours included. “Kept” is the share of each graph's ten nearest on the map that are "
        "true ones.",
        table(["Set", "Ours", "openTSNE", "Faster", "Kept", "Kept by openTSNE"], rows),
        f"All {len(twitter):,} TWITTER graphs are laid out in {seconds(time)}, keeping {kept:.0%}.",
    )
