"""The strength of graphs' patterns: the eigenvalues of their adjacency matrices with self-loops."""

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots.charts import curves
from mfd_core.runtime.work import Work
from mfd_core.spectral.factors import self_looped, solve

#: Up to this many nodes the whole spectrum is drawn; beyond, only its leading part.
WHOLE_SPECTRUM, LEADING = 1000, 32


def spectra(graphs: GraphSet, work: Work) -> go.Figure:
    series = {}
    for i, name in enumerate(graphs.names):
        if graphs.n_nodes[i] > WHOLE_SPECTRUM:
            sizes = solve(graphs[i], LEADING, work).values[0]
        else:
            sizes = np.sort(abs(np.linalg.eigvalsh(self_looped(graphs, i).toarray())))[::-1]
        series[f"{i + 1}: {name}"] = range(1, len(sizes) + 1), sizes
    return curves(series, "pattern, strongest first", "|λ|", height=380)
