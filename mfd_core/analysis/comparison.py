"""How results change with the method, and with one setting."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.graphs.columns import has_classes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import adjusted_rand, scores
from mfd_core.method.model import Method
from mfd_core.runtime.work import Callback, Progress, Work

AGREEMENT = "same as now (ARI)"
#: Changes of the settings, by name.
Changes = Mapping[str, dict[str, Any]]


def rank_agreement(matrices: Mapping[str, Any]) -> pd.DataFrame:
    """Spearman's correlation between methods, over all pairs of graphs. NaN if one is constant."""
    columns = {
        # Rounded, so that equal distances tie whatever their last digits.
        name: np.round(matrix[np.triu_indices(len(matrix), 1)] / (matrix.max() or 1), 9)
        for name, matrix in zip(matrices, map(np.asarray, matrices.values()), strict=True)
    }
    return pd.DataFrame(columns).corr("spearman")


def sweep(
    cluster: Callable[[dict[str, Any], Callback], np.ndarray],
    classes: np.ndarray | None,
    changes: Changes,
    work: Work,
) -> pd.DataFrame:
    """One row for each named change of the settings: scores in percent, where there are classes,
    and agreement with the clusters of the unchanged settings. Progress carries the rows so far."""
    rows: list[dict[str, Any]] = []

    def labels_for(change: dict[str, Any]) -> np.ndarray:
        so_far = pd.DataFrame(rows) if rows else None

        def relay(event: Progress) -> None:
            work.report("Trying each setting", len(rows), len(changes), so_far)

        return cluster(change, relay)

    now = labels_for({})
    for name, change in changes.items():
        labels = labels_for(change)
        found = vars(scores(classes, labels)) if has_classes(classes) else {}
        found = {score.upper(): value for score, value in found.items()}
        found[AGREEMENT] = adjusted_rand(now, labels)
        rows.append({"setting": name} | {k: round(100 * v, 2) for k, v in found.items()})
    return pd.DataFrame(rows)


def rank_changes(graphs: GraphSet, method: Method) -> Changes:
    """Full rank is tried where it is cheap."""
    largest = graphs.n_nodes.max()
    changes: dict[str, dict[str, Any]] = {
        str(rank): {"rank": rank} for rank in (1, 2, 3, 5, 10, 20, 30, 40) if rank < largest
    }
    if method.has_embedding or largest <= 150:
        changes["full rank"] = {"rank": None}
    return changes


def beta_changes(beta: float) -> Changes:
    betas = [beta * factor for factor in (0.01, 0.1, 0.3, 1, 3, 10)]
    return {f"{value:g}": {"beta": value} for value in betas}


def attribute_changes(neighbors: int | None) -> Changes:
    return {
        "structure only": {"attributes": None},
        "Gaussian attribute graph": {"attributes": "append", "neighbors": None},
        "nearest-neighbour attribute graph": {"attributes": "append", "neighbors": neighbors or 1},
    }
