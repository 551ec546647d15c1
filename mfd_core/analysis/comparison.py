"""How results change with the method, and with one setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mfd_core import grouping
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import adjusted_rand, has_classes, scores
from mfd_core.runtime.work import Progress, Work

AGREEMENT = "same as now (ARI)"


def rank_agreement(matrices: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Spearman's correlation between methods, over all pairs of graphs. NaN if one is constant."""
    columns = {
        # Rounded, so that equal distances tie whatever their last digits.
        name: np.round(matrix[np.triu_indices(len(matrix), 1)] / (matrix.max() or 1), 9)
        for name, matrix in matrices.items()
    }
    return pd.DataFrame(columns).corr("spearman")


def sweep(
    graphs: GraphSet,
    n_clusters: int,
    algorithm: str,
    landmarks: int | str | None,
    settings: dict[str, Any],
    changes: Mapping[str, dict[str, Any]],
    work: Work,
) -> pd.DataFrame:
    """One row for each named change of the settings: scores in percent, where there are classes,
    and agreement with the clusters of the unchanged settings. Progress carries the rows so far."""
    rows: list[dict[str, Any]] = []

    def labels_for(change: dict[str, Any]) -> np.ndarray:
        so_far = pd.DataFrame(rows) if rows else None

        def relay(event: Progress) -> None:
            work.report("Trying each setting", len(rows), len(changes), so_far)

        inner = Work(relay, work.n_jobs)
        given = settings | change
        return grouping.group(graphs, n_clusters, algorithm, landmarks, inner, **given).labels

    now = labels_for({})
    for name, change in changes.items():
        labels = labels_for(change)
        found = vars(scores(graphs.labels, labels)) if has_classes(graphs.labels) else {}
        found = {score.upper(): value for score, value in found.items()}
        found[AGREEMENT] = adjusted_rand(now, labels)
        rows.append({"setting": name} | {k: round(100 * v, 2) for k, v in found.items()})
    return pd.DataFrame(rows)


def stops(name: str, values: Sequence[Any], none: str | None) -> dict[str, dict[str, Any]]:
    """`changes` that move one setting through `values`."""
    return {none or "" if value is None else f"{value:g}": {name: value} for value in values}
