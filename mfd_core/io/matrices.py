"""Connectivity matrices as studies store them: with missing parcels, or as flattened triangles."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_matrices
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.refusals import Choice, Unsettled

TRIANGLES = (
    Choice("one upper triangle a row, as squareform flattens it", {"kind": "upper-triangles"}),
    Choice("one lower triangle a row, as Nilearn flattens it", {"kind": "lower-triangles"}),
)


def without_missing(
    matrix: np.ndarray, names: Sequence[Any] | None
) -> tuple[np.ndarray, list[str]]:
    """A node whose whole row and column are NaN stays, without edges, and is named in a note."""
    if matrix.dtype.kind != "f" or len(matrix) < 3 or not np.isnan(matrix).any():
        return matrix, []
    unknown = np.isnan(matrix)
    np.fill_diagonal(unknown, True)
    missing = np.flatnonzero(unknown.all(axis=0) & unknown.all(axis=1))
    if not 0 < len(missing) < len(matrix) - 1:
        return matrix, []
    matrix = matrix.copy()
    matrix[missing] = matrix[:, missing] = 0
    shown = [f"node {i + 1 if names is None else names[i]}" for i in missing.tolist()]
    return matrix, [f"Missing throughout a matrix, and kept without edges: {text.some(shown)}."]


def triangle_side(length: int) -> int | None:
    """The number of nodes that have so many pairs, if there is one."""
    side = (1 + math.isqrt(1 + 8 * length)) // 2
    return side if side > 2 and side * (side - 1) // 2 == length else None


def from_triangles(rows: np.ndarray, names: Sequence[Any], kind: str | None) -> GraphSet:
    """One graph a row. With no `kind`, the upper triangle is taken, and a note says so."""
    if (side := triangle_side(rows.shape[1])) is None:
        raise InputError(
            f"rows of {rows.shape[1]:,} values are not triangles, which have n(n − 1)/2, or "
            "n(n + 1)/2 with their diagonal."
        )
    limits.check_size(len(rows), len(rows) * side, 2 * rows.size)
    half, diagonal = _layout(rows, side, kind)
    side -= diagonal
    first, second = _places(side, half, diagonal)
    note = f"Each row was read as the {half} triangle of {side:,} nodes"
    if diagonal:
        note += ", with its diagonal."
    elif kind:
        note += f'. If it holds the diagonal too, set kind="{half}-with-diagonal".'
    else:
        note += f". Set {TRIANGLES[1]}."
    notes, matrices = [note], []
    for row in rows:
        matrix = np.zeros((side, side))
        matrix[first, second] = matrix[second, first] = row
        matrix, missing = without_missing(matrix, None)
        matrices.append(matrix)
        notes += missing
    return from_matrices(matrices, names=list(names), notes=notes)


def _layout(rows: np.ndarray, side: int, kind: str | None) -> tuple[str, bool]:
    """Which half the rows hold, and whether with the diagonal. Without it, `side` nodes fit."""
    half = (kind or "upper").partition("-")[0]
    seen = [each for each in ("upper", "lower") if _has_diagonal(rows, side - 1, each)]
    if kind is None and seen:
        return seen[0], True
    if seen and half not in seen:
        choice = Choice("that", {"kind": f"{seen[0]}-with-diagonal"})
        raise Unsettled(f"its rows plainly hold {seen[0]} triangles with their diagonal.", [choice])
    return half, bool(seen) or str(kind).endswith("diagonal")


def _places(side: int, half: str, diagonal: bool) -> tuple[np.ndarray, np.ndarray]:
    gap = 0 if diagonal else 1
    return np.tril_indices(side, -gap) if half == "lower" else np.triu_indices(side, gap)


def _has_diagonal(rows: np.ndarray, side: int, half: str) -> bool:
    """Whether the values stand out wherever a diagonal of so many nodes would be.

    Correlations have one value there and hardly elsewhere. Covariances are positive there, and
    often negative elsewhere.
    """
    on, some = np.equal(*_places(side, half, diagonal=True)), rows[:100].astype(float)
    same = np.isclose(some, some[0, 0], rtol=1e-6, atol=0, equal_nan=True)
    if side > 3 and same[:, on].all() and same[:, ~on].mean() < 0.1:
        return True
    # Few graphs, or graphs that are much alike, may be positive at these places by chance.
    by_chance = (some[:, ~on] > 0).all(axis=0).mean() ** side
    return bool(side > 5 and (some[:, on] > 0).all() and (some < 0).any() and by_chance < 1e-6)
