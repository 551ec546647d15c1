"""Each column of a collection in a few bins, to draw as a small histogram and to filter by."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.graphs.columns import shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import NAMES, graph_table
from mfd_core.graphs.windows import WEEKDAYS
from mfd_core.runtime import cache

BINS, MAX_COLUMNS = 16, 40


@dataclass(frozen=True)
class Binned:
    name: str
    #: Each graph's bin, or −1.
    bins: np.ndarray
    #: For classes, each bin's value as text. For numbers, its least and its greatest.
    values: list[str] | None
    ranges: np.ndarray | None

    @property
    def labels(self) -> list[str]:
        if self.ranges is None:
            return self.values or []
        return [shown(a) if a == b else f"{shown(a)} to {shown(b)}" for a, b in self.ranges]

    def counts(self, chosen: Any = slice(None)) -> np.ndarray:
        return np.bincount(self.bins[chosen] + 1, minlength=len(self.labels) + 1)[1:]


def binned_columns(graphs: GraphSet) -> list[Binned]:
    """The collection's own columns, then the statistics. Constants and names are left out."""

    def compute() -> list[Binned]:
        table = graph_table(graphs)
        names = sorted(table.columns[1:], key=lambda name: name in NAMES)
        return list(filter(None, (_binned(name, table[name]) for name in names)))[:MAX_COLUMNS]

    return cache.remember(("binned columns", graphs.digest), compute)


def _binned(name: str, column: pd.Series) -> Binned | None:
    distinct = column.nunique()
    if distinct < 2:
        return None
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        texts = column.astype(str)
        common = sorted(texts.value_counts().index[:BINS])
        if set(common) <= set(WEEKDAYS):
            common = [day for day in WEEKDAYS if day in common]
        too_many = distinct > max(BINS, len(column) / 5)
        return None if too_many else Binned(name, pd.Index(common).get_indexer(texts), common, None)
    values = column.to_numpy(float)
    known = np.isfinite(values)
    if distinct <= BINS:
        levels = np.unique(values[known])
        return Binned(
            name, pd.Index(levels).get_indexer(values), None, np.column_stack([levels] * 2)
        )
    # The outer bins take the tails, so that a few extremes do not squeeze the rest into one.
    low, high = np.percentile(values[known], [1, 99])
    cuts = np.linspace(low, high, BINS + 1)[1:-1]
    if not (values[known] % 1).any():
        cuts = np.arange(np.floor(low) + 1, high + 1, max(1, np.ceil((high - low) / BINS)))
    bins = np.where(known, np.searchsorted(cuts, values, side="right"), -1)
    ends = (
        pd.Series(values[known])
        .groupby(bins[known])
        .agg(["min", "max"])
        .reindex(range(bins.max() + 1))
    )
    empty = np.r_[cuts[0], cuts][: len(ends), None]
    return Binned(name, bins, None, np.where(ends.isna(), empty, ends))
