"""Two graphs of a collection side by side: their statistics, spectra and distances."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mfd_core import registry
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import graph_table
from mfd_core.runtime.work import Work
from mfd_core.space import sample
from mfd_core.spectral.factors import self_looped, solve

#: Up to this many nodes the whole spectrum is found; beyond, only its leading part.
WHOLE_SPECTRUM, LEADING = 1000, 32
#: A distance is ranked among the pairs of this many graphs, if that takes under so many seconds.
RANKED_AMONG, RANKING_SECONDS = 24, 2.0


def statistics_table(two: GraphSet) -> pd.DataFrame:
    """One row a statistic or column, one column a graph."""
    table = graph_table(two).drop(columns="name")
    cells = table.astype(object).map(lambda x: f"{x:.4g}" if isinstance(x, float) else str(x))
    return cells.set_axis(["first", "second"]).T.rename_axis("statistic").reset_index()


def spectrum(graph: GraphSet, work: Work) -> np.ndarray:
    """The falling |λ| of one graph's adjacency matrix with self-loops."""
    if graph.n_nodes[0] > WHOLE_SPECTRUM:
        return solve(graph, LEADING, work).values[0]
    return np.sort(abs(np.linalg.eigvalsh(self_looped(graph, 0).toarray())))[::-1]


def distance_table(
    graphs: GraphSet, pair: tuple[int, int], methods: Mapping[str, dict[str, Any]], work: Work
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The pair's distance under each method fitted on the collection, and any caveats.

    Methods have different scales, so each row also says what share of pairs lie farther apart.
    """
    two, some = graphs[list(pair)], graphs[sample(len(graphs), RANKED_AMONG)]
    others, rows = np.triu_indices(len(some), 1), []
    caveats: list[str] = []
    for name, settings in methods.items():
        fitted = registry.fit(name, graphs, work, **settings)
        distance, farther = fitted.distances(two, None, work)[0, 1], np.nan
        caveats += fitted.caveats(two, None, work)
        seconds = registry.seconds_for(name, some, len(others[0]), **settings)
        if len(some) > 2 and seconds < RANKING_SECONDS:
            typical = fitted.distances(some, None, work)[others]
            farther = np.round(100 * np.mean(typical > distance * (1 + 1e-6)))
        rows.append((fitted.method.title, distance, farther))
    return pd.DataFrame(rows, columns=["method", "distance", "% of pairs farther"]), tuple(caveats)
