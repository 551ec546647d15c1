"""Figures of a handful of small graphs, large enough to explain an idea with."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.layout import Layout
from mfd_core.plots import style
from mfd_core.plots.drawings import edge_traces
from mfd_core.plots.node_colours import node_colours
from mfd_core.plots.style import GREY, HIDDEN_AXIS, axis, colour, figure, text
from mfd_core.plots.thumbnails import nodes_and_edges


def factor_clouds(clouds: Mapping[str, np.ndarray], reach: float, height: int = 420) -> go.Figure:
    """Two clouds of factors in their first two dimensions, each with a line to its mean."""
    traces: list[dict[str, Any]] = []
    for i, (name, points) in enumerate(clouds.items()):
        x, y = points[:, :2].T
        marker = {"color": colour(i), "size": (22, 13)[i], "line": {"width": (3, 0)[i]}}
        marker["symbol"] = ("circle-open", "circle")[i]
        nodes = {"mode": "markers", "x": x, "y": y, "marker": marker, "name": text(name)}
        head = {"symbol": "arrow", "angleref": "previous", "size": [0, 16], "color": colour(i)}
        mean: dict[str, Any] = {
            "mode": "lines+markers",
            "x": [0, x.mean()],
            "y": [0, y.mean()],
            "marker": head,
        }
        mean |= {"line": {"color": colour(i), "width": 3}, "showlegend": False}
        traces += [{"type": "scatter", "hoverinfo": "x+y", **trace} for trace in (mean, nodes)]
    frame = {"range": [-reach, reach], "zeroline": True, "constrain": "domain", "dtick": 1}
    return figure(
        traces,
        height,
        xaxis=axis("dimension 1", **frame),
        yaxis=axis("dimension 2", scaleanchor="x", **frame),
    )


def pictured_line(graphs: GraphSet, values: np.ndarray, title: str, height: int = 420) -> go.Figure:
    """Each graph's drawing at its value from 0 to 1, with a thread down to the line."""
    rows = np.arange(len(graphs), 0, -1)
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": [value, value],
            "y": [row - 0.45, 0.3],
            "line": {"color": colour(i), "width": 1.5, "dash": "dot"},
            "marker": {"color": colour(i), "size": [0, 26 - 4 * i], "opacity": 1},
            "hoverinfo": "x",
        }
        for i, (value, row) in enumerate(zip(values, rows, strict=True))
    ]
    pictures = [
        style.image(nodes_and_edges(graphs, i, colour(i)), values[i], int(row), 0.3, sizey=0.95)
        for i, row in enumerate(rows)
    ]
    names = {"tickvals": rows, "ticktext": [text(name) for name in graphs.names]}
    return figure(
        traces,
        height,
        images=pictures,
        showlegend=False,
        xaxis=axis(title, range=[0, 1.12], showline=True),
        yaxis=axis("", range=[0.1, len(graphs) + 0.5], showgrid=False, **names),
    )


def twinned(graphs: GraphSet, appended: GraphSet, i: int, height: int = 380) -> go.Figure:
    """Graph `i` in a row, under the attribute graph that `appended` ties to it."""
    n = int(graphs.n_nodes[i])
    x = np.linspace(-1, 1, n)
    places = np.column_stack([np.tile(x, 2), np.r_[np.zeros(n), 1.9 - x**2]])
    upper = sparse.triu(appended.adjacency(i), format="coo")
    edges = np.column_stack([upper.row, upper.col])
    marker = {"color": node_colours(graphs, i) * 2, "size": 26}
    marker["symbol"] = ["circle"] * n + ["diamond"] * n
    nodes = {"type": "scatter", "mode": "markers", "x": places[:, 0], "y": places[:, 1]}
    words = {"showarrow": False, "x": 0, "font": {"color": GREY, "size": 16}}
    return figure(
        [
            *edge_traces(Layout(np.arange(2 * n), places, edges, upper.data, False)),
            nodes | {"marker": marker, "hoverinfo": "skip", "showlegend": False},
        ],
        height,
        annotations=[
            words | {"text": text(graphs.names[i]), "y": -0.27},
            words | {"text": "its attribute graph", "y": 2.17},
        ],
        xaxis=HIDDEN_AXIS | {"range": [-1.2, 1.2]},
        yaxis=HIDDEN_AXIS | {"range": [-0.4, 2.3]},
    )
