"""Writes docs/performance.md: `python -m benchmarks.performance [SECTION ...]`."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    browser,
    cutting,
    distances,
    explaining,
    finished_page,
    first_start,
    forecasts,
    gestures,
    kernels,
    maps,
    peers,
    reading,
    scale,
)
from benchmarks.document import rewrite


def machine() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    packages = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "Numba", "Streamlit"))
    processor = named[1] if named else platform.processor()
    return f"{os.cpu_count()} cores of {processor}, Python {platform.python_version()}, {packages}"


HEAD = f"""# Performance

`make performance` measures and rewrites this page; `ARGS=mfd` does one section. Sections may
come from different machines, so compare times within a section only. The last one measured ran on
{machine()}.

"Plain" is Algorithms 1 and 2 of the paper in NumPy and scikit-learn (`benchmarks/plain.py`: a
randomized SVD a graph, an SVD a step, ten steps), on ready dense matrices, with whichever BLAS
thread count is faster. Ours uses all cores, starts each run from a `GraphSet` and an empty cache,
and leaves out compilation. Short runs are repeated and the best is given.
How the speed comes about is in [architecture.md](architecture.md).
"""

if __name__ == "__main__":
    sections = {
        "mmfd": kernels.mmfd,
        "large": kernels.large_graphs,
        "mfd": kernels.mfd_matrix,
        "distances": distances.report,
        "maps": maps.report,
        "peers": peers.clustering,
        "kernels": peers.kernels,
        "explaining": explaining.report,
        "reading": reading.report,
        "tables": reading.tables,
        "cutting": cutting.report,
        "million": scale.million,
        "reddit": scale.reddit,
        "forecasts": forecasts.report,
        "app": browser.app,
        "gestures": gestures.report,
        "finished": finished_page.report,
        "first": first_start.report,
    }
    rewrite("performance.md", HEAD, sections)
