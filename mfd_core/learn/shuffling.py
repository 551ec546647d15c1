"""How the rows of a comparison may be shuffled, given their units and what is adjusted for.

Between units, each unit's mean is one item, and whole units are shuffled. Within units, each unit's
mean is taken out, and rows are shuffled inside it (Winkler and others, 2015). What is adjusted for
is taken out of both sides, and the group's residuals are shuffled (Winkler and others, 2014).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Scheme:
    #: Each row's unit, numbered from 0 in the order in which they first appear.
    units: np.ndarray
    paired: bool
    #: (rows, k) values to adjust for.
    covariates: np.ndarray

    @cached_property
    def _means(self) -> sparse.csr_array:
        shares = 1 / np.bincount(self.units)[self.units]
        return sparse.csr_array((shares, (self.units, np.arange(len(self.units)))))

    def pooled(self, table: Any) -> Any:
        """One row an item: the rows themselves if they are paired, and else the units' means."""
        if self.paired or self._means.shape[0] == len(self.units):
            return table
        return self._means.astype(table.dtype) @ table

    def items(self, table: np.ndarray) -> np.ndarray:
        if self.paired:
            return table - (self._means.astype(table.dtype) @ table)[self.units]
        return self.pooled(table)

    @cached_property
    def basis(self) -> np.ndarray:
        """Orthonormal columns that span all that is adjusted for, and a constant."""
        known = self.items(np.column_stack([np.ones(len(self.units)), self.covariates]))
        axes, sizes, _ = np.linalg.svd(known, full_matrices=False)
        return axes[:, sizes > 1e-7]

    @property
    def freedom(self) -> int:
        """The dimensions that are left for the group and for noise."""
        return len(self.basis) - self.basis.shape[1] - self.paired * self._means.shape[0]

    def residuals(self, table: np.ndarray) -> np.ndarray:
        items, basis = self.items(table), self.basis.astype(table.dtype)
        return items - basis @ (basis.T @ items)

    def directions(self, values: np.ndarray) -> np.ndarray:
        """Orthonormal columns that span what is left of (rows, k) values. There may be none."""
        centred = values - values.mean(axis=0)
        axes, sizes, _ = np.linalg.svd(self.residuals(centred), full_matrices=False)
        return axes[:, sizes > 1e-6 * np.linalg.norm(centred)]

    def shuffled(self, directions: np.ndarray, count: int, seed: int) -> np.ndarray:
        """(count, k, items): the directions after each shuffle, adjusted again, at length 1."""
        random, size = np.random.default_rng(seed), len(directions)
        if self.paired:
            orders = np.empty((count, size), int)
            drawn = np.argsort(self.units + random.random((count, size)), axis=1)
            orders[:, np.argsort(self.units, kind="stable")] = drawn
        else:
            orders = random.permuted(np.tile(np.arange(size), (count, 1)), axis=1)
        rows, basis = directions[orders].swapaxes(1, 2), self.basis.astype(directions.dtype)
        flat = rows.reshape(-1, size)
        flat -= flat @ basis @ basis.T
        flat /= np.linalg.norm(flat, axis=1, keepdims=True) + 1e-30
        return flat.reshape(rows.shape)
