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
CHOICES = {kind: Choice(words, {"kind": kind}) for kind, words in SERIES_KINDS.items()}
NAMED = re.compile(r"time[-_ ]?(series|courses?)|(?<![a-z])(ts|bold|rois?)(?![a-z])|\.1d$", re.I)
#: Time is the way along which successive values correlate by so much more than along the other.
SMOOTHER = 0.25


class Unoriented(Unsettled):
    """Numbers that may be time series. Other files of its kind may settle that by their `shape`."""

    shape: tuple[int, ...]
    #: Whether only its header and its length speak, and disagree.
    is_torn = False


def could_be(values: np.ndarray, file: str) -> bool:
    """Dense measurements that are neither a square matrix nor part of one."""
    side, known = min(values.shape), values[np.isfinite(values)]
    if side < (3 if NAMED.search(file) else 4) or max(values.shape) < 10 or not known.size:
        return False
    corner = np.nan_to_num(values[:side, :side])
    measured = NAMED.search(file) or np.count_nonzero(values[:, :2] % 1) > len(values)
    return bool(measured) and (known == 0).mean() < 0.3 and not np.allclose(corner, corner.T)


def kind_of(values: np.ndarray, file: str, named: str | None = None, headed: bool = False) -> str:
    """Which way round they are: as the regions are `named`, or by smoothness and length. Columns
    that are `headed` V1, V2 and so on are regions, where smoothness says nothing."""
    down, across = _smoothness(values), _smoothness(values.T)
    length = np.log(len(values) / values.shape[1])
    votes = {
        np.sign(x) for x, least in ((down - across, SMOOTHER), (length, 0.6)) if abs(x) > least
    }
    if is_hint := headed and abs(across - down) <= SMOOTHER:
        votes.add(1.0)
    if abs(length) > 3:  # No atlas has twenty times as many regions as a scan has times.
        named = named or (BY_COLUMN if length > 0 else BY_ROW)
    lead = sum(votes) or down - across + length / 4
    best = named or (BY_COLUMN if lead > 0 else BY_ROW)
    if (NAMED.search(file) or max(down, across) > 2 * SMOOTHER) and (named or len(votes) == 1):
        return best
    kinds = sorted(SERIES_KINDS, key=lambda kind: kind != best)
    choices = [CHOICES[kind] for kind in kinds]
    error = Unoriented(
        f"its {len(values):,} rows of {values.shape[1]:,} numbers may be time series.",
        [*choices, Choice("a two-mode matrix", {"kind": "two-mode"})],
    )
    error.shape, error.is_torn = values.shape, is_hint and len(votes) > 1 and not named
    raise error


def is_smoother_in_time(values: np.ndarray, kind: str) -> bool:
    lead = _smoothness(values) - _smoothness(values.T)
    return (lead if kind == BY_COLUMN else -lead) > SMOOTHER


def rivals_triangles(values: np.ndarray) -> bool:
    """Whether rows of a triangle's length, such as 300, may as well be time series. Subjects differ
    from their mean in no order, and connections are seldom both signed and large."""
    values = np.nan_to_num(values)
    is_signal = values.min() < -1 and values.max() > 1
    centred = values - values.mean(axis=0)
    down, across = _smoothness(values), _smoothness(centred.T)
    return len(values) > 9 and (max(down, across) > SMOOTHER if is_signal else down > 3 * SMOOTHER)


def kind_in(notes: Sequence[str]) -> str | None:
    """Which way round a file was read, if it was as time series."""
    said = (kind for kind, words in SERIES_KINDS.items() for note in notes if words in note)
    return next(said, None)


def _smoothness(values: np.ndarray) -> float:
    """How far each row correlates with the next."""
    values = np.nan_to_num(values, posinf=0, neginf=0) / (abs(np.nan_to_num(values)).max() or 1)
    values = values - values.mean(axis=0)
    return float((values[1:] * values[:-1]).sum() / ((values**2).sum() or 1))


def stack_choices(stack: np.ndarray, usual: int) -> list[Choice]:
    """The ways to read a 3-D array, the likeliest first: with subjects along the `usual` axis,
    and time along the one that is clearly smoothest, or else the longer one."""
    some = stack[:200, :200, :200].astype(float)
    smooth = [_smoothness(np.moveaxis(some, i, 0).reshape(some.shape[i], -1)) for i in range(3)]
    is_clear = max(smooth) - np.median(smooth) > SMOOTHER
    choices = []
    for axis in usual, 2 - usual, *[1] * int(is_clear):
        rest = [i for i in range(3) if i != axis]
        for time in sorted(rest, key=lambda i: -stack.shape[i]):
            if not is_clear or time == np.argmax(smooth):
                sizes = stack.shape[axis], stack.shape[sum(rest) - time], stack.shape[time]
                words = "time series of {:,} subjects, with {:,} regions at {:,} times"
                kind = BY_COLUMN if time == rest[0] else BY_ROW
                choices.append(Choice(words.format(*sizes), {"kind": kind, "graph": axis}))
    return choices


def to_graphs(
    tables: Sequence[np.ndarray], regions: Sequence[Any] | None, names: Any, options: Options
) -> GraphSet:
    """Each of `tables` has a row for each time, with NaN where a value is missing."""
    size = tables[0].shape[1]
    limits.check_size(len(tables), len(tables) * size, len(tables) * size * (size - 1) // 2)
    how = "partial correlation" if options.correlation == "partial" else "Pearson correlation"
    how = f"Fisher's z of the {how}" if options.fisher_z else f"the {how}"
    notes, networks = [f"Read as {SERIES_KINDS[str(options.kind)]}. An edge weighs {how}."], []
    for values, name in zip(tables, names, strict=True):
        try:
            networks.append(_network(values.astype(float), regions, options, notes))
        except InputError as error:
            raise InputError(f"in {name!r}, {error}" if len(tables) > 1 else error) from None
    every = None if regions is None else [*regions] * len(tables)
    return from_matrices(networks, names=names, node_names=every, notes=notes)


def _network(
    values: np.ndarray, regions: Sequence[Any] | None, options: Options, notes: list[str]
) -> np.ndarray:
    varying = np.fmax.reduce(values) > np.fmin.reduce(values)
    whole = np.isfinite(values[:, varying]).all(axis=1)
    if whole.sum() < 3 or varying.sum() < 2:
        raise InputError("a correlation needs two regions that vary, over three times or more.")
    weights = np.full((values.shape[1],) * 2, np.nan)
    weights[np.ix_(varying, varying)] = _correlations(values[np.ix_(whole, varying)], options)
    weights, missing = matrices.without_missing(weights, regions)
    notes += [*missing, *counted("Times with a missing value, left out", int((~whole).sum()))]
    return weights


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
