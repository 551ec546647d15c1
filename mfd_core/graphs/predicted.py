"""A column of some model's predictions gives one of its errors, which can then be explained."""

import re

import numpy as np
import pandas as pd

from mfd_core.graphs.columns import everything, has_classes, is_amount, known, same
from mfd_core.graphs.graphset import UNLABELLED, GraphSet
from mfd_core.runtime import cache

_NAMED = re.compile(r"predict|(?<![a-z])preds?(?![a-z])|y_?hat", re.I)
ERRORS = "error of "
#: Of amounts, this share with the largest errors counts as far off.
FAR = 0.1


def with_errors(graphs: GraphSet) -> GraphSet:
    """With "error of NAME" for each column that is named as a prediction, and fits a true value."""
    named = [x for x in graphs.columns if _NAMED.search(x) and not x.startswith(ERRORS)]
    if not (lacking := [name for name in named if ERRORS + name not in graphs.columns]):
        return graphs

    def compute() -> GraphSet:
        truths = [x for name, x in everything(graphs).items() if not _NAMED.search(name)]
        columns = dict(graphs.columns)
        for name in lacking:
            fits = [(x, fit) for x in truths if (fit := _errors(x, graphs.columns[name]))]
            if fits:  # The labels are the truth if they can be, and else what it comes closest to.
                best = min(fits, key=lambda each: (not same(each[0], graphs.labels), each[1][0]))
                columns[ERRORS + name] = best[1][1]
        return graphs.replace(columns=columns) if len(columns) > len(graphs.columns) else graphs

    return cache.remember(("with errors", graphs.fingerprint), compute)


def _errors(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, np.ndarray] | None:
    """How badly it does, and a word for each graph. None if it cannot be meant for this truth."""
    both = known(truth) & known(predicted) & (truth.astype(object) != UNLABELLED)
    truth, predicted, words = truth[both], predicted[both], np.full(len(both), "", object)
    is_number = predicted.dtype.kind in "iuf"
    if is_amount(truth) and is_number:
        gaps = predicted - truth.astype(float)
        is_far = abs(gaps) > np.quantile(abs(gaps), 1 - FAR)
        words[both] = np.select([~is_far, gaps > 0], ["small", "far too high"], "far too low")
        loss = float(np.sqrt(np.mean(gaps**2)) / truth.std())
        return (loss, words) if loss < 1.5 else None
    if not has_classes(truth):
        return None
    classes = pd.unique(truth)
    if is_number and (predicted % 1).any() and len(classes) == 2 and truth.dtype.kind in "biuf":
        if predicted.min() < 0 or predicted.max() > 1:
            return None
        predicted = np.sort(classes)[(predicted >= 0.5).astype(int)]  # Of the higher class.
    if not set(predicted.tolist()) <= set(classes.tolist()):
        return None
    words[both] = np.where(truth == predicted, "right", "wrong")
    return float(np.mean(truth != predicted)), words
