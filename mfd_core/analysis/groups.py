"""The groups of graphs that a collection's own labels and columns define."""

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import categories, has_classes


def named_groups(graphs: GraphSet, selected: np.ndarray) -> dict[str, np.ndarray]:
    """The selection and the rest, each class, and each value of any column with few values."""
    groups = {}
    if 0 < len(selected) < len(graphs):
        groups["the selection"] = np.sort(selected)
        groups["all but the selection"] = np.setdiff1d(np.arange(len(graphs)), selected)
    for title, values in (("class", graphs.labels), *graphs.columns.items()):
        if values is not None and has_classes(values):
            names, codes = categories(values)
            groups |= {
                f"{title}: {name}": np.flatnonzero(codes == k) for k, name in enumerate(names)
            }
    return groups
