"""Whether the clusters would still be there with only the degrees kept."""

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.finding import Bars, Finding, Severity
from mfd_core.analysis.cluster_count import suggest_count
from mfd_core.analysis.space import Space, rough_seconds, space_of
from mfd_core.graphs.rewiring import rewired
from mfd_core.learn.clustering import k_means
from mfd_core.learn.scores import adjusted_rand
from mfd_core.learn.separation import islands
from mfd_core.method.distances.given import GIVEN
from mfd_core.method.fitted import fit
from mfd_core.runtime.work import Work

TITLE = "Clusters explained by degrees"
#: The sample has at most so many graphs and edges, and its distances take about so many seconds.
GRAPHS, EDGES, SECONDS = 500, 1_500_000, 2.0
#: The check is not made on fewer graphs than this.
FEWEST = 10
#: From these adjusted Rand indices on, the twins keep the clusters in part, and as they are.
PARTLY, WHOLLY = 0.5, 0.8


def findings(space: Space, work: Work) -> list[Finding]:
    """The graphs and their rewired twins are clustered alike, and the clusters compared."""
    fitted, some = space.fitted, _affordable(space)
    if len(some) < FEWEST or fitted.method is GIVEN:  # The twins would need the user's model.
        return []
    among = f" in a sample of {len(some):,} graphs" if len(some) < len(space) else ""
    points, count = space.coordinates()[some], suggest_count(space).best
    labels = k_means(points, count, 0)
    if not islands(points, labels).any():
        text = f"No gap was found between clusters{among}, so there is nothing to explain."
        return [Finding(TITLE, Severity.CLEAN, "", text)]
    twins = fit(fitted.name, rewired(fitted.graphs[some]), work, **fitted.settings)
    again = k_means(space_of(twins, None, work).coordinates(), count, 0)
    agreement = adjusted_rand(labels, again)
    figure = f"ARI {max(agreement, 0):.2f}"
    text = (
        "Each graph was rewired at random, keeping its nodes' degrees and data and its set of "
        f"weights. The {labels.max() + 1} clusters{among} "
    )
    if agreement < PARTLY:
        text += "are then gone, so they rest on more than that."
        return [Finding(TITLE, Severity.CLEAN, figure, text)]
    text += "are still there" if agreement >= WHOLLY else "are partly still there"
    text += ", so they need not say anything about which node is joined to which."
    table = pd.crosstab(labels + 1, again + 1)
    table = table.rename(index="group {}".format, columns="twins' group {}".format)
    return [Finding(TITLE, Severity.NOTE, figure, text, evidence=Bars(table, "graphs"))]


def _affordable(space: Space) -> np.ndarray:
    fitted, count = space.fitted, min(len(space), GRAPHS)
    while count >= FEWEST:
        some = space.sample(count)
        if fitted.graphs.n_edges[some].sum() <= EDGES and (
            rough_seconds(fitted.graphs[some], fitted.name, None, fitted.settings) <= SECONDS
        ):
            return some
        count = count * 2 // 3
    return np.empty(0, int)
