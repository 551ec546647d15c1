"""A table meets the values that an earlier one gave: it completes them, or else replaces them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mfd_core.io import text

UNLABELLED = "unlabelled"
#: A table completes a column if it contradicts it for fewer than this share of its graphs.
CONTRADICTED = 0.25


def columns_after(
    earlier: Mapping[str, np.ndarray], later: Mapping[str, np.ndarray], listed: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray, list[str]]:
    """All the columns, the graphs that either table is about, and the names of those replaced."""
    columns, covered, replaced = {**earlier, **later}, listed.copy(), []
    for name in (name for name in later if name in earlier):
        if (both := completed(earlier[name], later[name], listed)) is None:
            replaced.append(name)
        else:
            columns[name] = text.typed(both)
            covered |= both != ""
    return columns, covered, replaced


def completed(earlier: np.ndarray, later: np.ndarray, listed: np.ndarray) -> np.ndarray | None:
    """Both as cells of text, with the `later` values for the graphs that are `listed`. None if
    those are rather a correction of the whole column, or mean something else."""
    if contradicts(earlier, later)[listed].mean() >= CONTRADICTED:
        return None
    return np.where(_cells(later) == "", _cells(earlier), _cells(later))


def contradicts(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """For each graph, whether it had a value and now has another, or none."""
    before = _cells(earlier)
    return (before != "") & (before != _cells(later))


def _cells(values: np.ndarray) -> np.ndarray:
    cells = pd.Series(values).astype(str).where(pd.notna(values), "").replace(UNLABELLED, "")
    whole = cells.str.removesuffix(".0") if values.dtype.kind == "f" else cells
    return whole.to_numpy(object)
