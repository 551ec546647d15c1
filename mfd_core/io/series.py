"""From the time series of regions to the network of their correlations."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_matrices
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, matrices
from mfd_core.io.options import SERIES_KINDS, Options
from mfd_core.io.refusals import Choice, Unsettled

BY_COLUMN, BY_ROW = SERIES_KINDS
NAMED = re.compile(r"time[-_ ]?(series|courses?)|(?<![a-z])(ts|bold|rois?)(?![a-z])|\.1d$", re.I)
#: Time is the way along which successive values correlate by so much more than along the other.
SMOOTHER = 0.25


class Unoriented(Unsettled):
    """Numbers that may be time series. Other files of its kind may settle that by their `shape`."""

    shape: tuple[int, ...]


def could_be(values: np.ndarray, file: str) -> bool:
    """Dense measurements that are neither a square matrix nor part of one."""
    side, known = min(values.shape), values[np.isfinite(values)]
    if side < (3 if NAMED.search(file) else 4) or max(values.shape) < 10 or not known.size:
        return False
    corner = np.nan_to_num(values[:side, :side])
    measured = NAMED.search(file) or np.count_nonzero(values[:, :2] % 1) > len(values)
    return bool(measured) and (known == 0).mean() < 0.3 and not np.allclose(corner, corner.T)


def kind_of(values: np.ndarray, file: str, named: str | None = None) -> str:
    """Which way round they are: as the regions are `named`, or by smoothness and length."""
    down, across = _smoothness(values), _smoothness(values.T)
    length = np.log(len(values) / values.shape[1])
    votes = {
        np.sign(x) for x, least in ((down - across, SMOOTHER), (length, 0.6)) if abs(x) > least
    }
    if abs(length) > 3:  # No atlas has twenty times as many regions as a scan has times.
        named = named or (BY_COLUMN if length > 0 else BY_ROW)
    best = named or (BY_COLUMN if down - across + length / 4 > 0 else BY_ROW)
    if (NAMED.search(file) or max(down, across) > 2 * SMOOTHER) and (named or len(votes) == 1):
        return best
    kinds = sorted(SERIES_KINDS, key=lambda kind: kind != best)
    choices = [Choice(SERIES_KINDS[kind], {"kind": kind}) for kind in kinds]
    error = Unoriented(
        f"its {len(values):,} rows of {values.shape[1]:,} numbers may be time series.",
        [*choices, Choice("a two-mode matrix", {"kind": "two-mode"})],
    )
    error.shape = values.shape
    raise error


def kind_in(notes: Sequence[str]) -> str | None:
    """Which way round a file was read, if it was as time series."""
    said = (kind for kind, words in SERIES_KINDS.items() for note in notes if words in note)
    return next(said, None)


def _smoothness(values: np.ndarray) -> float:
    """How far each row correlates with the next."""
    values = np.nan_to_num(values, posinf=0, neginf=0) / (abs(np.nan_to_num(values)).max() or 1)
    values = values - values.mean(axis=0)
    return float((values[1:] * values[:-1]).sum() / ((values**2).sum() or 1))


def to_graph(
    values: np.ndarray, regions: Sequence[Any] | None, name: str, options: Options
) -> GraphSet:
    """`values` has a row for each time, with NaN where one is missing."""
    limits.check_size(1, values.shape[1], values.shape[1] ** 2)
    varying = np.fmax.reduce(values) > np.fmin.reduce(values)
    whole = np.isfinite(values[:, varying]).all(axis=1)
    if whole.sum() < 3 or varying.sum() < 2:
        raise InputError("a correlation needs two regions that vary, over three times or more.")
    weights = np.full((values.shape[1],) * 2, np.nan)
    weights[np.ix_(varying, varying)] = _correlations(values[np.ix_(whole, varying)], options)
    weights, missing = matrices.without_missing(weights, regions)
    how = "partial correlation" if options.correlation == "partial" else "Pearson correlation"
    how = f"Fisher's z of the {how}" if options.fisher_z else f"the {how}"
    notes = [f"Read as {SERIES_KINDS[str(options.kind)]}. An edge weighs {how}.", *missing]
    notes += counted("Times with a missing value, left out", int((~whole).sum()))
    return from_matrices([weights], names=[name], node_names=regions, notes=notes)


def _correlations(values: np.ndarray, options: Options) -> np.ndarray:
    """Partial ones come from Ledoit and Wolf's shrunk covariance, as there are seldom many more
    times than regions."""
    values = values / abs(values).max(axis=0)
    weights = np.corrcoef(values.T)
    if options.correlation == "partial":
        from sklearn.covariance import ledoit_wolf

        precision = np.linalg.pinv(ledoit_wolf(values / values.std(axis=0))[0])
        weights = -precision / np.sqrt(np.outer(*[precision.diagonal()] * 2))
    weights = (weights + weights.T) / 2 * (1 - np.eye(len(weights)))
    return np.arctanh(weights.clip(-0.999_999, 0.999_999)) if options.fisher_z else weights
