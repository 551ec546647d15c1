"""Points or distances that came from the user's own model, and travel with the graphs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.runtime.digest import digest_of

#: Distances may miss symmetry and zeros by this share of the largest, as float32 products do.
ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class Given:
    """Subsets of a collection share the `values`, and differ in their `rows`."""

    values: np.ndarray
    is_matrix: bool
    rows: np.ndarray
    #: A hash of the values.
    whole: str

    @classmethod
    def checked(cls, values: np.ndarray, is_matrix: bool, count: int) -> "Given":
        """`values` has a row for each of `count` graphs."""
        what, values = "distances" if is_matrix else "points", np.array(values, np.float64)
        wanted = (count, count) if is_matrix else (count, *values.shape[1:2])
        if values.ndim != 2 or values.shape != wanted or not values.size:
            raise InputError(f"the {what} have the shape {values.shape}, for {count:,} graphs.")
        if not (is_number := abs(values) < 1e100).all():
            row, column = np.argwhere(~is_number)[0] + 1
            raise InputError(f"row {row:,}, column {column:,} of the {what} is no finite number.")
        if is_matrix:
            if cause := why_no_distances(values):
                raise InputError(f"these are no distances: {cause}.")
            values = np.maximum((values + values.T) / 2, 0)
            np.fill_diagonal(values, 0)
        values.flags.writeable = False
        return cls(values, is_matrix, np.arange(count), digest_of(values, is_matrix))

    def __getitem__(self, chosen: Any) -> "Given":
        return replace(self, rows=self.rows[chosen])

    @property
    def own(self) -> np.ndarray:
        """The points of these graphs alone, or the distances among them."""
        return self.values[np.ix_(self.rows, self.rows) if self.is_matrix else self.rows]

    @property
    def fingerprint(self) -> str:
        return digest_of(self.whole, self.rows)


def why_no_distances(square: np.ndarray) -> str:
    slack = ROUNDING * abs(square).max()
    faults = {
        "is not 0, as if they were similarities": np.diag(abs(square.diagonal()) > slack),
        "is negative": square < -slack,
        "differs from its mirror image": abs(square - square.T) > slack,
    }
    for words, where in faults.items():
        if where.any():
            row, column = np.argwhere(where)[0] + 1
            return f"row {row:,}, column {column:,} {words}"
    return ""
