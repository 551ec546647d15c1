"""The line and the paper's tables at once, on a start at which their kernels are not compiled.

Each is None if the graphs are too large to do without compiled code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.errors import InputError, collecting_caveats
from mfd_core.plots.matrices import toy_table
from mfd_core.runtime import uncompiled
from mfd_core.session import methods
from mfd_core.session.study import Study
from mfd_core.spectral.sums import is_quick_at_any_rank

#: Plain Python orders and aligns graphs of up to this size in good time.
TABLE_NODES = 30


def line(study: Study) -> np.ndarray | None:
    if not is_quick_at_any_rank(study.graphs):
        return None
    return _attempt(lambda: methods.line(_apart(study)))


def table(study: Study, chosen: np.ndarray) -> go.Figure | None:
    """It is None too if its kernels are ready, since the table itself then comes as soon."""
    if study.graphs.n_nodes[chosen].max() > TABLE_NODES or not methods.is_quick(study):
        return None

    def draw() -> go.Figure | None:
        distances = _apart(study).distances(chosen).to_numpy()
        figure = toy_table(study.graphs[chosen], distances, methods.title_of(study.method))
        return figure if uncompiled.is_provisional() else None

    return _attempt(draw)


def _apart(study: Study) -> Study:
    """A study keeps what it has found, so this is another. It stays on the calling thread."""
    return Study(study, study.method, n_jobs=1, **study._lens.asked)


def _attempt(compute: Callable[[], Any]) -> Any:
    """Caveats and refusals are left to the answer that follows."""
    try:
        with collecting_caveats():
            return uncompiled.attempt(compute)
    except InputError:
        return None
