"""Graphs with far more activity than their neighbours in time, whatever their shape."""

import numpy as np
import pandas as pd

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import total_weights

#: A graph is compared with the median of so many around it, which must be at least so many.
AROUND, FEWEST = 15, 5
#: A burst is so many robust deviations above that, and so many times as active.
DEVIATIONS, TIMES = 4.0, 2.0


def bursts_in(
    graphs: GraphSet, order: np.ndarray, regimes: np.ndarray, phases: np.ndarray
) -> np.ndarray:
    """A mask over `order`. Graphs are compared within their regime, at their phase of any cycle."""
    active = _activity(graphs)[order]
    if not (usual := np.median(active)):
        return np.zeros(len(order), bool)
    logs = pd.Series(np.log(active + usual / 20))
    around = logs.groupby([regimes, phases]).rolling(AROUND, FEWEST, center=True).median()
    excess = logs - around.droplevel([0, 1]).sort_index()
    # A graph that is itself the median says nothing of the spread.
    spread = 1.48 * abs(excess).where(excess != 0).groupby(regimes).transform("median").fillna(0)
    bursts = (excess > np.maximum(DEVIATIONS * spread, np.log(TIMES))).to_numpy(copy=True)
    # At a change, a graph that is on its way from the busier regime is no burst.
    last = np.flatnonzero(np.diff(regimes))
    bursts[np.where(active[last] < active[last + 1], last, last + 1)] = False
    return bursts


def _activity(graphs: GraphSet) -> np.ndarray:
    """The number of events in a log's window, or else the total weight."""
    events = graphs.columns.get("events")
    if events is not None and events.dtype.kind in "iu" and events.min() >= 0:
        return events
    return total_weights(graphs)
