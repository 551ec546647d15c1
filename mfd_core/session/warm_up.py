"""On a first start, compile in the background what later pages will need."""

import contextlib
import functools
import threading

import numpy as np

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.datasets.synthesis import Family, synthesize
from mfd_core.errors import collecting_caveats
from mfd_core.runtime.compiled import cache_folder, in_background
from mfd_core.session.study import Study

DONE = "warmed-up"


@functools.cache
def start() -> None:
    """Once a process, and not at all once the compiled code is on disk."""
    folder = cache_folder()
    if folder is None or not (folder / DONE).exists():
        threading.Thread(target=run, daemon=True).start()


def run() -> None:
    """The likeliest next steps come first."""
    graphs, large = builtin_graphs("coloured")[::6], synthesize(Family("tree", 2, (240, 250)))
    with collecting_caveats(), in_background():
        Study(builtin_graphs("toy-stars"), "mfd").distances()
        for method in "probe-mmfd", "tanimoto", "mfd", "edges", "wl-oa", "e-oa":
            study = Study(graphs, method, n_jobs=1)
            study.describe(study.cluster(2))
            study.trust(study.map())
            study.inspect()
        study.find("1-2-3-1")
        study.explain(np.arange(len(graphs)) < 10)
        for method in "probe-mmfd", "mfd":
            Study(large, method, n_jobs=1).distances()
    if folder := cache_folder():
        with contextlib.suppress(OSError):
            (folder / DONE).touch()
