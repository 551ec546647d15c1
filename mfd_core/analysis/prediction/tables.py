"""Cross-validation and new predictions as tables."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.graphs.graphset import GraphSet


def score_table(
    results: Mapping[str, CrossValidation], on_split: Mapping[str, CrossValidation] | None = None
) -> pd.DataFrame:
    """One row a name: the mean over folds, its standard deviation, and the time taken."""

    def shown(score: float, result: CrossValidation) -> float:
        return round(100 * score, 1) if result.task == "classification" else float(f"{score:.4g}")

    rows = []
    for name, result in results.items():
        title = "accuracy, %" if result.task == "classification" else "RMSE"
        row = {"method": name, title: shown(result.mean, result), "±": shown(result.spread, result)}
        if on_split:
            row["on the given split"] = shown(on_split[name].mean, result)
        rows.append(row | {"seconds": round(result.seconds, 1)})
    return pd.DataFrame(rows)


def split_in_words(across: CrossValidation, on_split: CrossValidation) -> str:
    """How a given split's score stands to that of cross-validation."""
    classes = across.task == "classification"
    form, guess = (".1%", "its commonest class") if classes else (".4g", "its mean")
    words = (
        f"On the given split it gets {on_split.mean:{form}}, on {len(on_split.tested):,} test "
        f"graphs; always naming {guess} gets {on_split.blind:{form}}."
    )
    loss = across.mean - on_split.mean if classes else on_split.mean - across.mean
    if loss > 2 * across.spread:
        words += " That split is harder than random folds, so cross-validation flatters the method."
    return words


def together_in_words(kept: CrossValidation, ordinary: CrossValidation) -> str:
    """Which graphs shared a fold, and what ordinary folds would have claimed instead."""
    form = ".1%" if kept.task == "classification" else ".4g"
    gain = (ordinary.mean - kept.mean) * (1 if kept.task == "classification" else -1)
    flatter = gain > 2 * np.hypot(kept.spread, ordinary.spread) / np.sqrt(len(kept.scores))
    verdict = ", which flatters the method" if flatter else ""
    return f"{kept.together} Ordinary folds would give {ordinary.mean:{form}}{verdict}."


def best_of(results: Mapping[str, CrossValidation]) -> str:
    """The name with the highest accuracy or the lowest error; the first of equals."""
    signs = {"classification": -1, "regression": 1}
    return min(results, key=lambda name: signs[results[name].task] * results[name].mean)


def equals_of(results: Mapping[str, CrossValidation], name: str) -> list[str]:
    """The other names with the same score."""
    mean = results[name].mean
    return [x for x in results if x != name and math.isclose(results[x].mean, mean)]


def fold_table(result: CrossValidation) -> pd.DataFrame:
    """Each fold's score, and what its inner folds chose."""
    folds = pd.DataFrame({"fold": np.arange(len(result.scores)) + 1, result.metric: result.scores})
    return folds.join(pd.DataFrame(list(result.chosen)))


def _named(graphs: GraphSet, columns: dict[str, Any], rows: Any) -> pd.DataFrame:
    if "text" in graphs.columns:  # Last, so that long texts push nothing out of sight.
        return pd.DataFrame(columns | {"text": graphs.columns["text"][rows]})
    return pd.DataFrame({"name": graphs.names[rows]} | columns)


def prediction_table(graphs: GraphSet, result: CrossValidation, rows: np.ndarray) -> pd.DataFrame:
    """What was predicted for the graphs at `rows`, such as `result.mistakes`."""
    at = np.searchsorted(result.tested, rows)
    found = {"true": result.targets[at], "predicted": result.predictions[at]}
    return _named(graphs, found | {"fold": result.fold[at] + 1}, rows)


def label_table(graphs: GraphSet, predictions: np.ndarray, given: Any = None) -> pd.DataFrame:
    """New graphs with their predictions, beside any targets that they came with."""
    columns = {"predicted": predictions} | ({} if given is None else {"given": given})
    return _named(graphs, columns, slice(None))
