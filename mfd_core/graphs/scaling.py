"""Weights on a scale that does not depend on how long each graph was observed."""

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet, amounts, graph_of_entry
from mfd_core.graphs.prepare import with_amounts
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.sampling import sample

SCALE = Parameter(
    "scale",
    "Scale of weights",
    "“relative” divides each graph's weights by their mean size. “log” first takes logarithms, so "
    "that a few heavy edges do not drown the rest. “none” leaves them as they are.",
    "none",
    "choice",
    values=("none", "relative", "log"),
)
IN_WORDS = {
    "relative": "Weights are relative to each graph's own mean, since counts and amounts grow with "
    "the time spent observing.",
    "log": "Weights are logarithms, since they are skewed, and relative to each graph's own mean, "
    "since counts and amounts grow with the time spent observing.",
}
#: Weights are skewed if their mean is this many times their geometric mean.
SKEWED = 1.6
#: MFD squares its coordinates in single precision.
LARGEST = 1e24
#: Fractions are on one scale if some are negative, or if the graphs' means lie within this factor.
ONE_SCALE = 3


def scaled(graphs: GraphSet, scale: str) -> GraphSet:
    """Multiplying a graph's weights by any factor leaves the result as it is."""
    if scale == "none" or not graphs.weighted:
        return graphs

    def compute() -> np.ndarray:
        sizes, owner = abs(amounts(graphs)), graph_of_entry(graphs)
        if scale == "log":
            sizes = np.log1p(sizes / _geometric_means(graphs)[owner])
        return np.sign(amounts(graphs)) * sizes / _means(graphs, sizes)[owner]

    key = "scaled", scale, graphs.content_digest
    return cache.remember(key, lambda: with_amounts(graphs, compute()))


def total_weights(graphs: GraphSet) -> np.ndarray:
    """Each graph's sum of weights, whatever their signs."""
    totals = np.bincount(graph_of_entry(graphs), abs(amounts(graphs)), len(graphs))
    return totals if graphs.directed else totals / 2


def scale_for(graphs: GraphSet) -> str:
    """Signs alone, and fractions such as correlations, are on one scale already."""
    if not graphs.weighted:
        return "none"
    return cache.remember(("scale", graphs.structure_digest), lambda: _scale_for(graphs))


def _scale_for(graphs: GraphSet) -> str:
    some = graphs[sample(len(graphs), 200)] if len(graphs) > 200 else graphs
    sizes = abs(amounts(some))
    means = _means(some, sizes)[some.n_edges > 0]
    if not len(means):
        return "none"
    if sizes.max() <= 1 and (graphs.signed or means.max() <= ONE_SCALE * means.min()):
        return "none"
    skew = np.median(means / _geometric_means(some)[some.n_edges > 0])
    return "log" if skew > SKEWED and not graphs.signed else "relative"


def needs_scaling(graphs: GraphSet, may_scale: bool) -> bool:
    """Whether single edges cannot be compared as given: the graphs' means lie far apart, or the
    weights are too large to square in single precision."""
    if not graphs.weighted or not (means := _means(graphs, abs(amounts(graphs)))).any():
        return False
    low, high = np.percentile(means[means > 0], [10, 90])
    return bool(means.max() > 1e12 or (may_scale and high > ONE_SCALE * low))


def check_range(graphs: GraphSet, method: str) -> None:
    largest = max(graphs.weights.max(initial=0), -graphs.weights.min(initial=0))
    if largest > LARGEST:
        raise InputError(
            f"{method} cannot compute with weights as large as {largest:.3g}; it takes up to "
            f"{LARGEST:g}. Set the scale of weights to “relative”, or normalise them."
        )


def _means(graphs: GraphSet, values: np.ndarray) -> np.ndarray:
    """Over each graph's edges or arcs."""
    owner, present = graph_of_entry(graphs), amounts(graphs) != 0
    counts = np.bincount(owner, present, len(graphs))
    return np.bincount(owner, values * present, len(graphs)) / np.maximum(counts, 1)


def _geometric_means(graphs: GraphSet) -> np.ndarray:
    sizes = abs(amounts(graphs))
    return np.exp(_means(graphs, np.log(np.where(sizes > 0, sizes, 1))))
