"""Tables that sum up a clustering, for pages, reports and the command line."""

import numpy as np
import pandas as pd

from mfd_core.analysis import clustering
from mfd_core.analysis.lens import Lens
from mfd_core.errors import collecting_caveats
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import contingency, scores
from mfd_core.method.distances.size import BASELINE


def scores_table(graphs: GraphSet, found: clustering.Clustering) -> pd.DataFrame:
    """The clusters against the classes, beside k-means on what can be counted, and guessing."""
    rows = {"clusters": found.labels}
    for name, method in ("size and density", BASELINE), ("size only", "size"):
        lens, k_means = Lens(graphs, method, {}, None), clustering.ALGORITHMS[0]
        with collecting_caveats():  # Graphs of one size make one cluster, as they should.
            rows[name] = clustering.under(lens, k_means, found.n_clusters, None).labels
    rows["largest class"] = np.zeros(len(graphs), int)
    table = {name: vars(scores(graphs.labels, labels)) for name, labels in rows.items()}
    return pd.DataFrame.from_dict(table, "index").rename_axis("grouping")


def confusion_table(true: np.ndarray | None, found: np.ndarray) -> pd.DataFrame:
    classes, clusters, counts = contingency(true, found)
    columns = {f"cluster {k}": column for k, column in zip(clusters, counts.T, strict=True)}
    return pd.DataFrame({"class": classes, **columns})


def assignments(graphs: GraphSet, labels: np.ndarray, heading: str = "class") -> pd.DataFrame:
    classes = {} if graphs.labels is None else {heading: graphs.labels}
    sizes = {"nodes": graphs.n_nodes, "edges": graphs.n_edges}
    return pd.DataFrame({"name": graphs.names, "cluster": labels, **classes, **sizes})


def with_columns(table: pd.DataFrame, graphs: GraphSet) -> pd.DataFrame:
    """A table with a row for each graph, followed by those of the graphs' columns that it lacks."""
    own = {name: values for name, values in graphs.columns.items() if name not in table}
    return pd.concat([table, pd.DataFrame(own)], axis=1)


def matrix_table(names: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(distances, pd.Index(names, name="graph"), list(names), copy=False)
