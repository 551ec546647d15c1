"""Tables that sum up a clustering, for pages, reports and the command line."""

import numpy as np
import pandas as pd

from mfd_core import grouping, registry
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import Scores, contingency, scores
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work


def with_baseline(graphs: GraphSet, labels: np.ndarray, n_clusters: int) -> tuple[Scores, Scores]:
    """The scores of `labels`, and those of k-means on size alone."""

    def baseline() -> Scores:
        found = grouping.group(graphs, n_clusters, "size-km", None, registry.QUIET)
        return scores(graphs.labels, found.labels)

    key = "size baseline", graphs.digest, n_clusters
    return scores(graphs.labels, labels), cache.remember(key, baseline)


def scores_table(graphs: GraphSet, labels: np.ndarray, n_clusters: int) -> pd.DataFrame:
    rows = zip(("clusters", "size only"), with_baseline(graphs, labels, n_clusters), strict=True)
    return pd.DataFrame([{"grouping": name, **vars(found)} for name, found in rows])


def confusion_table(true: np.ndarray | None, found: np.ndarray) -> pd.DataFrame:
    classes, clusters, counts = contingency(true, found)
    columns = {f"cluster {k}": column for k, column in zip(clusters, counts.T, strict=True)}
    return pd.DataFrame({"class": classes, **columns})


def assignments(graphs: GraphSet, labels: np.ndarray) -> pd.DataFrame:
    classes = {} if graphs.labels is None else {"class": graphs.labels}
    sizes = {"nodes": graphs.n_nodes, "edges": graphs.n_edges}
    return pd.DataFrame({"name": graphs.names, "cluster": labels, **classes, **sizes})


def matrix_table(names: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(distances, columns=list(names))
    table.insert(0, "graph", names, allow_duplicates=True)
    return table


def line_of(fitted: registry.Fitted, work: Work) -> np.ndarray:
    """Each graph's MMFD value, under those of a method's settings that MMFD shares."""
    shared = {name: value for name, value in fitted.settings.items() if name in registry.SHARED}
    return registry.fit("mmfd", fitted.graphs, work, **shared).embedding(fitted.graphs, work)[:, 0]
