"""Cliffs: pairs of graphs that are near each other, but far apart in a class or an amount."""

import numpy as np
import pandas as pd

from mfd_core.analysis.outliers import NEIGHBOURS
from mfd_core.analysis.space import Space
from mfd_core.graphs.columns import is_amount, known
from mfd_core.runtime.work import Work


def cliffs(space: Space, values: np.ndarray, work: Work) -> pd.DataFrame:
    """Near is no farther than a typical graph's nearest unequal one. Amounts must differ by their
    standard deviation, and the steepest pairs come first; of classes, the nearest do.

    Graphs that the method cannot tell apart count as far apart as the nearest pair that it can.
    """
    pairs, distances = _near_pairs(space, values, work)
    both = known(values)[pairs].all(axis=1)
    pairs, distances = pairs[both], distances[both]
    names, ends = space.fitted.graphs.names[pairs], values[pairs]
    table = pd.DataFrame({"first": pairs[:, 0], "second": pairs[:, 1], "distance": distances})
    table["first name"], table["second name"] = names.T
    table["first value"], table["second value"] = ends.T
    if not is_amount(values):
        differ = table[ends[:, 0] != ends[:, 1]]
        return differ.sort_values("distance", kind="stable", ignore_index=True)
    least = distances[distances > 0].min() if distances.any() else 1.0
    table["difference"] = abs(ends[:, 0] - ends[:, 1])
    table["steepness"] = table["difference"] / np.maximum(distances, least)
    steep = table[table["difference"] >= np.std(values[known(values)])]
    return steep.sort_values("steepness", ascending=False, kind="stable", ignore_index=True)


def _near_pairs(space: Space, values: np.ndarray, work: Work) -> tuple[np.ndarray, np.ndarray]:
    """Every near pair, except that of many twins only those with the extreme values are sure to be
    among them."""
    if len(space) < 2:
        return np.empty((0, 2), int), np.empty(0)
    among = space.distinct_neighbours(NEIGHBOURS, work).distances[:, :1]
    reach = float(np.median(among)) if among.size else 0.0
    closest = space.neighbours(NEIGHBOURS, work)
    rows, ranks = np.nonzero(closest.distances <= reach)
    first, second, gaps = _near_sets(space, reach, work)
    lowest, highest = _extremes(space.twins()[1], values)
    pairs = np.sort(
        np.column_stack(
            [
                np.r_[rows, lowest[first], highest[first]],
                np.r_[closest.positions[rows, ranks], highest[second], lowest[second]],
            ]
        )
    )
    once = np.unique(pairs[:, 0] * len(space) + pairs[:, 1], return_index=True)[1]
    once = once[pairs[once, 0] != pairs[once, 1]]
    return pairs[once], np.r_[closest.distances[rows, ranks], gaps, gaps][once]


def _near_sets(space: Space, reach: float, work: Work) -> list[np.ndarray]:
    """Two sets of twins and their distance, for all within `reach`, and for each with itself."""
    distinct, closest = space.twins()[0], space.distinct_neighbours(NEIGHBOURS, work)
    is_near, every = closest.distances <= reach, np.arange(len(distinct))
    rows, ranks = np.nonzero(is_near)
    parts = [(every, every, np.zeros(len(every)))]
    parts += [(rows, closest.positions[rows, ranks], closest.distances[rows, ranks])]
    # Only two graphs whose ten nearest are all near can be near each other and not be listed.
    crowded = np.flatnonzero(is_near.all(axis=1))

    def search(some: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        distances = space.between(distinct[some], distinct[crowded])
        rows, columns = np.nonzero((distances <= reach) & (some[:, None] < crowded))
        return some[rows], crowded[columns], distances[rows, columns]

    step = max(1, 2_000_000 // len(space))
    blocks = [crowded[start : start + step] for start in range(0, len(crowded), step)]
    parts += work.here("Looking for near pairs", search, blocks)
    return list(map(np.concatenate, zip(*parts, strict=True)))


def _extremes(twin: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each set of twins, a graph with its lowest value and one with its highest."""
    ranks = pd.factorize(values.astype(str) if values.dtype == object else values, sort=True)[0]
    orders = (np.lexsort((sign * ranks, ~known(values), twin)) for sign in (1, -1))
    lowest, highest = (order[np.unique(twin[order], return_index=True)[1]] for order in orders)
    return lowest, highest
