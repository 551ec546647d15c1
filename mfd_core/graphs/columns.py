"""What a collection's labels and columns are: classes, amounts, or a split into parts."""

from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet

#: The words for each part of a split, in lower case.
PARTS = {
    "train": ("train", "training"),
    "valid": ("valid", "val", "validation", "dev"),
    "test": ("test", "testing"),
}
#: Names that say nothing of an amount, or that every table of graphs has for something else.
_RESERVED = ("label", "labels", "class", "name", "cluster", "nodes", "edges")


def is_amount(values: np.ndarray | None) -> bool:
    """Whether these are measurements. A few repeated levels are not, nor are codes 0, 1, 2, ..."""
    if values is None or values.dtype.kind not in "iuf":
        return False
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if (distinct % 1).any():
        return len(distinct) > min(10, len(values) / 3)
    if len(distinct) <= 6:
        return False
    codes = distinct[0] in (0, 1) and np.ptp(distinct) == len(distinct) - 1
    if len(distinct) <= 20:  # Ages in a small study, or counts with a thin tail.
        return not codes and ((counts == 1).sum() >= 3 or len(distinct) > len(values) / 3)
    return not (codes and len(distinct) <= min(200, len(values) / 5))


def has_classes(values: np.ndarray | None) -> bool:
    """Whether these are at least two classes, and not measurements or one name a graph."""
    if values is None or is_amount(values):
        return False
    return 1 < len(pd.unique(values)) <= max(20, min(200, len(values) // 5))


def known(values: np.ndarray) -> np.ndarray:
    """A mask of the values that are not missing."""
    return pd.notna(values) & (values != "") if values.dtype == object else np.isfinite(values)


def label_word(graphs: GraphSet) -> str:
    """What the labels are called: "class", or for amounts the name of their column."""
    if not is_amount(graphs.labels):
        return "class"
    name = graphs.label_name or "value"
    taken = name in graphs.columns and not same(graphs.columns[name], graphs.labels)
    return "value" if taken or name.lower() in _RESERVED else name


def label_in_words(graphs: GraphSet, i: int, column: str = "") -> str:
    """Such as "class 2" or "value 0.0132", or the same for a column. Without either it is empty."""
    if column in graphs.columns:
        return f"{column} {shown(graphs.columns[column][i])}"
    return "" if graphs.labels is None else f"{label_word(graphs)} {shown(graphs.labels[i])}"


def shown(value: Any) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    value = float(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def everything(graphs: GraphSet) -> dict[str, np.ndarray]:
    """The columns, after the labels unless one of the columns holds those too."""
    labels = graphs.labels
    if labels is None or any(same(values, labels) for values in graphs.columns.values()):
        return dict(graphs.columns)
    word = label_word(graphs)
    return {"label" if word in graphs.columns else word: labels, **graphs.columns}


def outcomes(graphs: GraphSet) -> list[str]:
    """The names of the classes and amounts. A split is not one.

    First comes the one that every page opens on: the labels, or else the last column of numbers,
    which is where tables put what was measured.
    """
    own = everything(graphs)
    names = [k for k, x in own.items() if (has_classes(x) or is_amount(x)) and not parts_in(x)]
    main = [name for name in names if same(own[name], graphs.labels)][:1]
    main = main or [name for name in names if own[name].dtype.kind in "iuf"][-1:]
    return list(dict.fromkeys([*main, *names]))


def same(values: np.ndarray, labels: np.ndarray | None) -> bool:
    return labels is not None and pd.Index(labels).equals(pd.Index(values))


def per_graph(graphs: GraphSet, argument: str, values: Any) -> np.ndarray:
    """`values` is one value a graph, a column's name, or for the labels their own name, "class"
    or "value"."""
    if not isinstance(values, str):
        array = np.asarray(values, object)
        if array.shape != (len(graphs),):
            raise InputError(f"{argument} has shape {array.shape}, for {len(graphs):,} graphs.")
        return array
    if values in graphs.columns:
        return graphs.columns[values]
    if values in ("class", "value", "label", graphs.label_name) and graphs.labels is not None:
        return graphs.labels
    listed = ", ".join(map(repr, everything(graphs))) or "none"
    raise InputError(f"{argument}: there is no column {values!r}. The columns are: {listed}.")


def parts_in(values: np.ndarray) -> dict[str, np.ndarray]:
    """The positions in "train", "valid" and "test", in that order. Empty if this is no split."""
    if values.dtype != object:
        return {}
    codes, words = pd.factorize(values)
    if len(words) > 8:
        return {}
    words = [str(word).strip().casefold() for word in words]
    parts = {
        part: np.flatnonzero(np.isin(codes, np.flatnonzero(np.isin(words, spellings))))
        for part, spellings in PARTS.items()
    }
    parts = {part: members for part, members in parts.items() if len(members)}
    return parts if "train" in parts and len(parts) > 1 else {}


def split_column(graphs: GraphSet) -> str | None:
    """The name of a column that parts the graphs into those to train on and those to test."""
    names = sorted(graphs.columns, key=lambda name: name.casefold() != "split")
    return next((name for name in names if parts_in(graphs.columns[name])), None)
