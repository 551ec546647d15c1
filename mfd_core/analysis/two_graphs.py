"""Two graphs of a collection side by side: their distance and alignment."""

import numpy as np
import pandas as pd

from mfd_core.analysis.lens import Lens
from mfd_core.errors import InputError, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method import registry
from mfd_core.method.distances.mfd.alignment import RHO, STARTS, STEP_TOL, Alignment
from mfd_core.method.distances.mfd.models import Mfd
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Callback

#: A distance is ranked among the pairs of this many graphs, if that takes under so many seconds.
RANKED_AMONG, RANKING_SECONDS = 24, 2.0


def distance_row(lens: Lens, two: GraphSet, progress: Callback | None) -> pd.Series:
    """Methods have different scales, so this also says what share of pairs lie farther apart."""
    fitted, work = lens.fitted(progress), lens.work(progress)
    some = fitted.graphs[sample(len(fitted.graphs), RANKED_AMONG)]
    others = np.triu_indices(len(some), 1)
    distance, farther = lens.exact(two, None, progress)[0, 1], np.nan
    seconds = registry.seconds_for(fitted.name, some, len(others[0]), **fitted.settings)
    if len(some) > 2 and seconds < RANKING_SECONDS:
        typical = fitted.distances(some, None, work)[others]
        farther = np.round(100 * np.mean(typical > distance * (1 + 1e-6)))
    return pd.Series(
        [fitted.method.title, distance, farther], ["method", "distance", "% of pairs farther"]
    )


def aligned(
    lens: Lens,
    two: GraphSet,
    progress: Callback | None,
    rho: float,
    tol: float = STEP_TOL.default,
    n_starts: int = STARTS.default,
) -> Alignment:
    fitted, work = lens.fitted(progress), lens.work(progress)
    if not isinstance(fitted.model, Mfd):
        raise InputError(f"Only 'mfd' aligns two graphs, and this study is under {lens.method!r}.")
    warn(fitted.caveats(two, None, work))
    asked = RHO.check(rho), STEP_TOL.check(tol), STARTS.check(n_starts)
    return fitted.model.align(fitted.seen(two), *asked, work)
