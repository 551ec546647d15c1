"""Which graphs hold which small patterns, and how often.

Every count is exact, so none depends on how nodes are numbered. A budget is kept by looking for
smaller patterns, and at last by leaving graphs out.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.graphs.patterns import enumeration
from mfd_core.graphs.patterns.enumeration import KEY_BITS, LARGEST
from mfd_core.graphs.patterns.keys import Keyed, keyed
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.rewiring import rewired
from mfd_core.runtime import cache
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work, checkpoint, spans

#: The most subgraphs that are listed in all, and in one graph; and the most graphs.
BUDGET, PER_GRAPH, MAX_GRAPHS = 24_000_000, 3_000_000, 150_000
#: Smaller patterns are sought if more than this share of the graphs would be left out.
LEFT_OUT = 0.02
SMALLEST = 3
#: A pattern counts if so many graphs hold it.
SUPPORT = 3
STAGE = "Listing substructures"


@dataclass(frozen=True)
class Census:
    #: The positions of the graphs that were searched, and the most nodes that a pattern has.
    searched: np.ndarray
    largest: int
    keys: np.ndarray
    #: (patterns, searched graphs).
    counts: sparse.csr_array

    def pattern(self, graphs: GraphSet, row: int) -> Pattern:
        holders = self.searched[self.counts[[row]].indices]
        graph, arrays = holders[[np.argmin(graphs.n_edges[holders])]], keyed(graphs)
        size = int(enumeration.nodes_in(self.keys[row]))
        total = enumeration.totals(arrays, size, PER_GRAPH, graph)
        place = np.argmax(enumeration.keys_of(arrays, size, graph, total) == self.keys[row])
        return Pattern.at(graphs, enumeration.nodes_of(arrays, graph[0], size, place)[:size])

    def rows_of(self, pattern: Pattern) -> np.ndarray:
        """The pattern's row, or none if it was not counted."""
        size, first = len(pattern.labels), np.array([0])
        if size > self.largest:
            return first[:0]
        arrays = keyed(pattern.as_graph())
        total = enumeration.totals(arrays, size, PER_GRAPH, first)
        keys = enumeration.keys_of(arrays, size, first, total)
        return np.flatnonzero(np.isin(self.keys, keys[enumeration.nodes_in(keys) == size]))

    def above_median(self, graphs: GraphSet, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """For each row, which searched graphs pass its median count a node; and that median."""
        rates = self.counts[rows].toarray() / graphs.n_nodes[self.searched]
        medians = np.median(rates, axis=1)
        return rates > medians[:, None], medians


def census(graphs: GraphSet, work: Work) -> Census:
    return cache.remember(("census", graphs.content_digest), lambda: _census(graphs, work))


def census_of_twins(graphs: GraphSet, work: Work) -> Census:
    """The same patterns in the same rows, counted in the searched graphs' rewired twins."""

    def compute() -> Census:
        own = census(graphs, work)
        twins = _census(rewired(graphs[own.searched]), work, own.largest)
        none = sparse.csr_array((1, len(twins.searched)), dtype=np.int32)
        counts = sparse.vstack([twins.counts, none], format="csr")
        rows = pd.Index(twins.keys).get_indexer(own.keys)
        return Census(own.searched[twins.searched], own.largest, own.keys, counts[rows])

    return cache.remember(("census of twins", graphs.content_digest), compute)


def _census(graphs: GraphSet, work: Work, largest: int | None = None) -> Census:
    arrays, chosen = keyed(graphs), sample(len(graphs), MAX_GRAPHS)
    largest = largest or _affordable_size(arrays, chosen, work)
    totals = _totals(arrays, largest, chosen, work)
    turn = np.random.default_rng(0).permutation(np.flatnonzero(totals <= PER_GRAPH))
    kept = np.sort(turn[np.cumsum(totals[turn]) <= 1.25 * BUDGET])
    chosen, totals = chosen[kept], totals[kept]
    if not len(chosen):
        return Census(chosen, largest, np.empty(0, np.uint64), sparse.csr_array((0, 0)))
    # Each graph costs enough that the numbers within a block fit above a key.
    blocks = [slice(*span) for span in spans(totals + 500, 500_000)]
    parts = work.here(STAGE, _tally, [(chosen[b], totals[b]) for b in blocks], arrays, largest)
    keys, counts, lengths = (np.concatenate(part) for part in zip(*parts, strict=True))
    del parts
    checkpoint()
    rows, distinct = _common(keys)
    checkpoint()
    shape = len(chosen), len(distinct) + 1
    table = sparse.csr_array((counts, rows, starts(lengths)), shape)[:, :-1]
    return Census(chosen, largest, distinct, table.T.tocsr())


def _affordable_size(arrays: Keyed, chosen: np.ndarray, work: Work) -> int:
    some = chosen[sample(len(chosen), 200)]
    for size in range(SMALLEST + 1, LARGEST + 1):
        totals = _totals(arrays, size, some, work)
        fits = totals <= PER_GRAPH
        if fits.mean() < 1 - LEFT_OUT or np.mean(totals * fits) * len(chosen) > BUDGET:
            return size - 1
    return LARGEST


def _totals(arrays: Keyed, size: int, chosen: np.ndarray, work: Work) -> np.ndarray:
    blocks = np.array_split(chosen, min(len(chosen), 64))
    return np.concatenate(work.here(STAGE, enumeration.totals, blocks, arrays, size, PER_GRAPH))


def _tally(
    arrays: Keyed, largest: int, block: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each graph's distinct keys, their counts, and how many there are of them."""
    chosen, totals = block
    keys = enumeration.keys_of(arrays, largest, chosen, totals)
    keys |= np.repeat(np.arange(len(chosen), dtype=np.uint64) << np.uint64(KEY_BITS), totals)
    keys, counts = np.unique(keys, return_counts=True)
    lengths = np.bincount((keys >> np.uint64(KEY_BITS)).astype(int), minlength=len(chosen))
    return keys & np.uint64(2**KEY_BITS - 1), counts.astype(np.int32), lengths


def _common(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The keys that have enough support, and each key's place among them; for others, the end."""
    ordered = np.sort(keys)
    checkpoint()
    distinct = pd.unique(ordered[SUPPORT - 1 :][ordered[SUPPORT - 1 :] == ordered[: 1 - SUPPORT]])
    del ordered
    checkpoint()
    rows = pd.Index(distinct).get_indexer(keys).astype(np.int32)
    rows[rows < 0] = len(distinct)
    return rows, distinct
