"""Matrices of distances that are solved pair by pair.

Isomorphic graphs are solved once and are at exactly 0. Each pair is solved one way round, smaller
graph first, so a value does not depend on where the graphs stand or on what else is in the call.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from mfd_core.errors import Cancelled
from mfd_core.graphs.canonical import canonical
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.model import Model
from mfd_core.runtime.work import Work, spans

STAGE = "Comparing pairs"
BLOCK_SECONDS = 0.1
#: Progress carries the matrix so far, with NaN for what is to come, up to this many entries.
PARTIAL_ENTRIES = 25_000_000


class PairModel(Model):
    """A distance on structure alone. Subclasses see only distinct, canonical graphs."""

    def describe(self, graphs: GraphSet, work: Work) -> Any:
        """What `solve` needs of each graph."""
        return graphs

    def solve(self, smaller: Any, larger: Any, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The distance from each `smaller[first[i]]` to `larger[second[i]]`."""
        raise NotImplementedError

    def seconds(self, nodes: Any) -> Any:
        """Roughly what a pair of graphs of that size takes."""
        raise NotImplementedError

    def compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        rows = canonical(left, work)
        columns = rows if right is None else canonical(right, work)
        sides = [
            (self.describe(form.graphs, work), form.graphs.n_nodes, form.keys)
            for form in ((rows,) if right is None else (rows, columns))
        ]
        blocks = _tiles(self.seconds, rows.graphs.n_nodes, columns.graphs.n_nodes, right is None)
        matrix = np.full((len(rows.keys), len(columns.keys)), np.nan)

        def whole() -> np.ndarray:
            return matrix[np.ix_(rows.index, columns.index)]

        drawn = work.progress is not None and len(left) * len(columns.index) <= PARTIAL_ENTRIES
        partial, due = None, time.monotonic() + 0.5
        work.report(STAGE, 0, len(blocks))
        for done, (i, tile) in enumerate(work.each(_solve_tile, blocks, self, *sides), 1):
            down, across = slice(*blocks[i][0]), slice(*blocks[i][1])
            matrix[down, across] = tile
            if right is None:
                matrix[across, down] = np.fmax(tile.T, tile) if down == across else tile.T
            if drawn and (now := time.monotonic()) > due:
                partial = whole()
                due = now + max(0.5, 20 * (time.monotonic() - now))  # Copies take 5% at most.
            try:
                work.report(STAGE, done, len(blocks), partial)
            except Cancelled:
                raise Cancelled(whole()) from None
        return whole()


def _tiles(
    seconds: Callable[[Any], Any], rows: np.ndarray, columns: np.ndarray, symmetric: bool
) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    down, across = (np.sqrt(seconds(sizes.astype(float))) for sizes in (rows, columns))
    total = down.sum() * across.sum()
    budget = max(min(BLOCK_SECONDS, max(total / 8, 0.005)), total / 20_000)
    wide = spans(across, np.sqrt(budget))
    if symmetric:
        return [(a, b) for i, a in enumerate(wide) for b in wide[i:]]
    tall = spans(down, budget / min(np.sqrt(budget), across.sum()))
    return [(a, b) for a in tall for b in wide]


def _solve_tile(model: PairModel, *sides_and_block: Any) -> np.ndarray:
    *sides, (down, across) = sides_and_block
    (left, left_sizes, left_keys), (right, right_sizes, right_keys) = sides[0], sides[-1]
    i, j = np.ogrid[slice(*down), slice(*across)]
    same_size = left_sizes[i] == right_sizes[j]
    before = np.where(same_size, left_keys[i] < right_keys[j], left_sizes[i] < right_sizes[j])
    equal = left_keys[i] == right_keys[j]
    tile = np.where(equal, 0.0, np.nan)
    i, j = np.broadcast_arrays(i, j)
    tile[before] = model.solve(left, right, i[before], j[before])
    if len(sides) == 2:
        after = ~before & ~equal
        tile[after] = model.solve(right, left, j[after], i[after])
    return tile
