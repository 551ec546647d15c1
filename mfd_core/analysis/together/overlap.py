"""Graphs that are made of the same stuff: ego networks, sliding windows, and ties that last."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.why.places import have_places
from mfd_core.graphs.columns import known
from mfd_core.graphs.graphset import GraphSet, runs, starts
from mfd_core.graphs.neighbourhoods import are_egos

_TIME = re.compile(
    r"time|date|year|month|week|day|step|window|wave|period|start|^t$", re.IGNORECASE
)
#: No test runs on fewer graphs that share nothing.
FEWEST = 8
#: The stretches that a series or a network is cut into for folds.
STRETCHES = 10
#: Memory is measured on so many graphs, and shows at this z. The gap that is kept is the longer.
MEASURED, SHOWS, SAFETY = 400, 2.0, 1.5


@dataclass(frozen=True)
class Overlap:
    #: Such as "These windows overlap".
    words: str
    #: (graphs, parts): two graphs overlap if they hold one part.
    parts: sparse.csr_array
    #: A number for each graph, which it shares with those around it; None if it touches nearly all.
    regions: np.ndarray | None
    #: For tests: units that share nothing, with −1 for a graph to leave out; None if there are
    #: none.
    units: np.ndarray | None
    #: So many graphs in a row of a series are worth one.
    gap: int = 1

    def touching(self, rows: np.ndarray) -> np.ndarray:
        """A mask of the graphs that overlap any of these."""
        return self.parts @ (self.parts[rows].sum(axis=0) > 0) > 0


def overlap_in(graphs: GraphSet, n_jobs: int | None) -> Overlap | None:
    if are_egos(graphs):
        return _of_egos(graphs)
    for name, values in graphs.columns.items():
        is_order = _TIME.search(name) and name != "until" and known(values).all()
        if is_order and len(pd.unique(values)) == len(values) > 2:
            return _of_series(graphs, values, n_jobs)
    return None


def _of_egos(graphs: GraphSet) -> Overlap | None:
    from scipy.sparse.csgraph import connected_components, dijkstra

    nodes, count = pd.factorize(graphs.node_names)[0], len(graphs)
    parts = sparse.csr_array((np.ones(len(nodes)), nodes, graphs.offsets))
    links = sparse.block_array([[None, parts], [parts.T, None]], format="csr")
    pieces = pd.factorize(connected_components(links, directed=False)[1][:count])[0]
    if pieces.max() + 1 == count:
        return None
    words = "These ego networks overlap"
    if np.bincount(pieces).max() <= count / FEWEST:
        return Overlap(words, parts, pieces, pieces)
    # Each region grows from a graph that lies as far as can be from those before it.
    seeds = [int(np.argmax(pieces == np.bincount(pieces).argmax()))]
    for _ in range(STRETCHES):
        steps, _, source = dijkstra(links, False, seeds, True, True, min_only=True)
        seeds.append(int(np.argmax(np.nan_to_num(steps[:count], posinf=0))))
    regions = pd.factorize(np.where(source[:count] < 0, -1 - pieces, source[:count]))[0]
    return Overlap(words, parts, regions if np.bincount(regions).max() <= count / 2 else None, None)


def _of_series(graphs: GraphSet, times: np.ndarray, n_jobs: int | None) -> Overlap | None:
    count, order = len(graphs), np.argsort(times, kind="stable")
    length = 1
    if "until" in graphs.columns:
        ends = np.searchsorted(times[order], graphs.columns["until"][order].astype(times.dtype))
        length = max(1, int((ends - np.arange(count)).max()))
    gap = length * _memory(graphs, order[::length][:MEASURED], n_jobs)
    if gap == 1:
        return None
    place, units = np.argsort(order), np.full(count, -1)
    units[order[::gap]] = np.arange(len(order[::gap]))
    each = np.full(count, gap)
    parts = sparse.csr_array((np.ones(count * gap), runs(place, each), starts(each)))
    words = (
        "These windows overlap" if length > 1 else "Each of these graphs carries on from the last"
    )
    testable = units.max() + 1 >= FEWEST
    return Overlap(words, parts, place * STRETCHES // count, units if testable else None, gap)


def _memory(graphs: GraphSet, series: np.ndarray, n_jobs: int | None) -> int:
    """The steps after which a graph is forgotten: those at twice the lag lie no farther apart.

    A few true changes hardly move this, since large differences are clipped.
    """
    if len(series) < FEWEST:
        return 1
    some = graphs[series]
    lens = Lens(some, "edges" if have_places(graphs) else None, {}, n_jobs)
    squares = lens.fitted().distances(some) ** 2
    for lag in range(1, len(series) // 3):
        near = squares.diagonal(lag)
        gains = squares.diagonal(2 * lag) - (near[:-lag] + near[lag:]) / 2
        bound = 2 * np.median(abs(gains))
        gains = np.clip(gains, -bound, bound)
        if gains.mean() <= SHOWS * gains.std() / np.sqrt(len(gains)):
            return 1 if lag == 1 else int(np.ceil(SAFETY * lag))
    return len(series)
