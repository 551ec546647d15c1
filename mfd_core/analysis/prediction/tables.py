"""Cross-validation and new predictions as tables."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.display import count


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
        row |= {} if result.auc is None else {"ROC-AUC": round(result.auc, 3)}
        if on_split:
            row["on the given split"] = shown(on_split[name].mean, result)
            if (area := on_split[name].auc) is not None:
                row["its ROC-AUC"] = round(area, 3)
        rows.append(row | {"seconds": round(result.seconds, 1)})
    return pd.DataFrame(rows)


def best_in_words(name: str, best: CrossValidation, size: CrossValidation | None) -> str:
    """A method's score beside those of the baseline, if there is one, and of guessing."""
    classes = best.task == "classification"
    form, guess = (".1%", "the commonest class") if classes else (".4g", "the mean")
    score = f"{best.mean:.1%} right" if classes else f"a typical error (RMSE) of {best.mean:.4g}"
    others = "Always" if size is None else f"Size and density get {size.mean:{form}}, and always"
    verb = " gets" * (size is None)
    return f"{name} {score}{_area(best)}. {others} naming {guess}{verb} {best.blind:{form}}."


def _area(result: CrossValidation) -> str:
    return "" if result.auc is None else f" (ROC-AUC {result.auc:.3f})"


def split_in_words(across: CrossValidation, on_split: CrossValidation) -> str:
    """How a given split's score stands to that of cross-validation."""
    classes = across.task == "classification"
    form, guess = (".1%", "its commonest class") if classes else (".4g", "its mean")
    words = (
        f"On the given split it gets {on_split.mean:{form}}{_area(on_split)}, on "
        f"{len(on_split.tested):,} test graphs; always naming {guess} gets {on_split.blind:{form}}."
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


def ties_in_words(results: Mapping[str, CrossValidation], name: str) -> str:
    """The other names with the same score, in brackets after a blank; or nothing."""
    mean = results[name].mean
    equals = [x for x in results if x != name and math.isclose(results[x].mean, mean)]
    return f" (tied with {' and '.join(equals)})" if equals else ""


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
    found |= {"fold": result.fold[at] + 1}
    return _named(
        graphs, found | ({} if result.groups is None else {"group": result.groups[at]}), rows
    )


def label_table(
    graphs: GraphSet, shortlist: pd.DataFrame, trained: GraphSet, given: Any = None
) -> pd.DataFrame:
    """A predictor's shortlist, beside any targets that the new graphs came with. Texts have only
    numbers for names, so the nearest is written out, at the end."""
    columns = {name: x.array for name, x in shortlist.drop(columns="name").items()}
    columns |= {} if given is None else {"given": np.asarray(given)[shortlist.index]}
    table = _named(graphs, columns, shortlist.index)
    if "text" in table and "text" in trained.columns:
        texts = dict(zip(trained.names, trained.columns["text"], strict=True))
        table["nearest text"] = table.pop("nearest").map(texts)
    return table


def shortlist_in_words(shortlist: pd.DataFrame, noun: str = "graph") -> str:
    strangers = int((~shortlist["familiar"]).sum())
    sure = "The probability is that of the predicted class."
    if "low" in shortlist:
        sure = "Nine ranges in ten hold the true value."
    familiar = len(shortlist) - strangers
    words = f"Predicted {count(familiar, noun)}. {sure}" if familiar else ""
    if not strangers:
        return words
    verbs = ("is", "gets") if strangers == 1 else ("are", "get")
    return (
        f"{words} {count(strangers, noun)} {verbs[0]} unlike all that the model learnt from, and "
        f"{verbs[1]} no prediction."
    ).lstrip()
