"""A collection's design: its unit, copies and overlaps, and what follows for tests and folds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.analysis.audit.copies import copies_in
from mfd_core.analysis.together import units
from mfd_core.analysis.together.overlap import STRETCHES, Overlap, overlap_in
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work

#: A group is tested within units if this share of its variance lies within them.
PAIRED = 0.2


@dataclass(frozen=True)
class Folding:
    """Graphs of one group share a fold. Training leaves out what overlaps the graphs to test."""

    groups: np.ndarray | None = None
    overlap: Overlap | None = None
    words: str = ""

    def worth(self, rows: np.ndarray) -> float:
        """How many independent graphs these are worth (Kish, 1965)."""
        if self.overlap or self.groups is None:
            return len(rows) / (self.overlap.gap if self.overlap else 1)
        return len(rows) ** 2 / float((np.bincount(self.groups[rows]) ** 2).sum())


@dataclass(frozen=True)
class Design:
    graphs: GraphSet
    #: A column's name; None, to find one; or False, if all the graphs are independent.
    asked: Any
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        named = isinstance(self.asked, str) and self.asked in self.graphs.columns
        if not (named or self.asked is None or self.asked is False):
            listed = ", ".join(map(repr, self.graphs.columns)) or "none"
            raise InputError(
                f"unit must be a column's name, None or False, not {self.asked!r:.60}. The columns "
                f"are: {listed}."
            )

    @property
    def unit(self) -> str | None:
        if self.asked is not None or not self.graphs.columns:
            return self.asked or None
        key = "unit", self.graphs.digest
        return cache.remember(key, lambda: units.unit_in(self.graphs, self.n_jobs))

    @property
    def units(self) -> np.ndarray | None:
        return None if self.unit is None else units.codes_of(self.graphs.columns[self.unit])

    @property
    def overlap(self) -> Overlap | None:
        if self.asked is False or self.unit is not None:
            return None
        key = "overlap", self.graphs.digest
        return cache.remember(key, lambda: overlap_in(self.graphs, self.n_jobs))

    def in_words(self) -> str:
        """One line on which graphs belong together. It is empty if nothing was found or asked."""
        if (codes := self.units) is not None:
            return f"Graphs with the same “{self.unit}” belong together: {codes.max() + 1:,} units."
        if self.overlap:
            return f"{self.overlap.words}, so they are not independent."
        return "All the graphs count as independent." if self.asked is False else ""

    def copies(self, work: Work) -> np.ndarray | None:
        """A number that each graph shares with its true copies, if any has one."""
        if self.asked is False:
            return None
        key = "copies", self.graphs.digest
        kinds = cache.remember(key, lambda: copies_in(self.graphs, work).exact)
        return kinds if len(pd.unique(kinds)) < len(kinds) else None

    def applied_to(self, contrast: Contrast, work: Work) -> Contrast:
        """The contrast with its units, on graphs that share nothing; or else marked as untested."""
        if contrast.untested:
            return contrast
        if (codes := self.units) is not None:
            return self._by_units(contrast, codes[contrast.rows])
        if overlap := self.overlap:
            return _apart(contrast, overlap)
        if (kinds := self.copies(work)) is None:
            return contrast
        own = kinds[contrast.rows]
        if (count := len(pd.unique(own))) == len(own):
            return contrast
        words = f"Copies count once: there are {count:,} different graphs."
        return replace(contrast, units=own, basis=words)

    def _by_units(self, contrast: Contrast, own: np.ndarray) -> Contrast:
        within = replace(contrast, units=own, paired=True, adjust={})
        values = contrast.table()
        spread = ((values - values.mean(axis=0)) ** 2).sum()
        paired = bool((within.scheme.items(values) ** 2).sum() >= PAIRED * spread)
        how = "Paired within" if paired else "Tested on the means of"
        words = f"{how} {len(pd.unique(own)):,} units of “{self.unit}”."
        return replace(contrast, units=own, paired=paired, basis=words, unit=self.unit)

    def folding(self, targets: np.ndarray, rows: np.ndarray, work: Work) -> Folding:
        """For the `targets` of the graphs at `rows`."""
        overlap, codes, kinds = self.overlap, self.units, self.copies(work)
        if overlap and overlap.regions is None:
            return Folding(
                words=f"{overlap.words} too much to keep apart, so the score may flatter."
            )
        kept = {f"graphs with the same “{self.unit}”": codes, "copies": kinds}
        if overlap:
            kept["overlapping graphs"] = overlap.regions
        if codes is not None and np.array_equal(
            *(pd.factorize(x)[0] for x in (codes[rows], targets))
        ):
            kept = {
                "copies": kinds
            }  # The unit is what is to be told, so its other graphs must train.
        parts = {name: each[rows] for name, each in kept.items() if each is not None}
        groups = _joined(list(parts.values())) if parts else None
        if groups is not None and len(parts) > 1 and np.bincount(groups).max() > len(rows) / 3:
            del parts["copies"]  # A few common graphs would chain everything together.
            groups = _joined(list(parts.values()))
        if groups is None or groups.max() == 0:
            return Folding()
        words = f"{' and '.join(parts)} share a fold."
        if overlap and overlap.gap > len(rows) / STRETCHES:
            words += " Even far ones have much in common, so the score may flatter."
        return Folding(groups, overlap, words[0].upper() + words[1:])


def _apart(contrast: Contrast, overlap: Overlap) -> Contrast:
    own = np.full(len(contrast.rows), -1) if overlap.units is None else overlap.units[contrast.rows]
    kept = np.flatnonzero(own >= 0)
    if len(np.unique(contrast.values[kept])) < 2:
        return replace(contrast, untested=f"{overlap.words}, so there is no valid test.")
    apart = f"{len(pd.unique(own[kept])):,} {'sets' if len(kept) == len(own) else 'of them'}"
    words = f"{overlap.words}, so the tests use {apart} that share nothing."
    return replace(contrast.among(kept), units=own[kept], basis=words)


def _joined(codings: list[np.ndarray]) -> np.ndarray:
    """The finest groups that part nothing which any of the codings puts together."""
    from scipy.sparse.csgraph import connected_components

    count = len(codings[0])
    firsts = [np.unique(x, return_index=True, return_inverse=True)[1:] for x in codings]
    ends = np.tile(np.arange(count), len(codings)), np.concatenate([a[b] for a, b in firsts])
    links = sparse.coo_array((np.ones(len(ends[0])), ends), (count, count))
    return connected_components(links, directed=False)[1]
