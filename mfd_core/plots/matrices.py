"""Matrices as figures. A click on a distance reports the pair of graphs."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import contingency
from mfd_core.plots import style
from mfd_core.plots.ordering import OrderedMatrix
from mfd_core.plots.style import FAR, GREY, NEAR, Colouring, axis, colour, figure, text
from mfd_core.plots.thumbnails import thumbnail

MAX_NAMED = 32
#: The pixels of a row that has its own name, and the width of a dendrogram beside a matrix of 1.
ROW, BRANCHES = 13, 0.35
_CLEAR_TO_BLUE = [[0, "rgba(86,180,233,0.04)"], [1, "rgba(86,180,233,0.6)"]]


def extremes(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of each row's nearest and farthest other graphs; neither if all are equally far."""
    others = np.ma.masked_array(distances, np.eye(len(distances), dtype=bool))
    slack = 1e-9 * distances.max() + 1e-12
    near = (others <= others.min(axis=1, keepdims=True) + slack).filled(False)
    far = (others >= others.max(axis=1, keepdims=True) - slack).filled(False)
    return near & ~far, far & ~near


def number(value: float, largest: float) -> str:
    """Four decimals, as in the paper, unless the table's values are large."""
    return f"{value:.4f}" if largest < 2 else f"{value:.2f}" if largest < 100 else f"{value:.4g}"


def _pair_cells(names: np.ndarray, shown: np.ndarray, values: np.ndarray) -> dict[str, Any]:
    """Makes each cell of a heatmap report its pair of graphs, and name them."""
    pairs = np.stack(np.meshgrid(shown, shown, indexing="ij"), axis=2)
    cells = {
        "customdata": pairs.astype(np.int32),
        "hovertemplate": "%{y} and %{x}: %{z:.4g}<extra></extra>",
    }
    if len(shown) > MAX_NAMED:  # The axes' own labels then name them.
        return cells
    words = [text(name) for name in names[shown]]
    hover = [
        [f"{a} and {b}: {value:.4g}" for b, value in zip(words, row, strict=True)]
        for a, row in zip(words, values, strict=True)
    ]
    return cells | {"hovertext": hover, "hovertemplate": "%{hovertext}<extra></extra>"}


def toy_traces(names: np.ndarray, distances: np.ndarray) -> list[dict[str, Any]]:
    """All of `toy_table` that depends on the distances."""
    n = len(names)
    near, far = extremes(distances)
    rows, columns = np.divmod(np.arange(n * n), n)
    cells = np.array([number(value, distances.max()) for value in distances.ravel()], object)
    cells[rows == columns] = "–"
    size = 14 if n < 6 else 12 if n < 8 else 10
    traces: list[dict[str, Any]] = [
        {
            "type": "heatmap",
            "z": 1.0 * near + 2.0 * far,
            "zmin": 0,
            "zmax": 2,
            "colorscale": [[0, "rgba(138,143,152,0.1)"], [0.5, NEAR], [1, FAR]],
            "showscale": False,
            **_pair_cells(names, np.arange(n), distances),
        }
    ]
    for mask, mark in ((~near & ~far, ""), (near, "<br>▼"), (far, "<br>▲")):
        at = mask.ravel()
        font = {"size": size, "color": "#FFFFFF" if mark else None}
        words: dict[str, Any] = {"mode": "text", "text": list(cells[at] + mark), "textfont": font}
        quiet = {"hoverinfo": "skip", "showlegend": False}
        traces.append({"type": "scatter", "x": columns[at], "y": rows[at], **words, **quiet})
    return traces


def toy_table(graphs: GraphSet, distances: np.ndarray, title: str = "") -> go.Figure:
    """The paper's table: drawings on both axes, each row's nearest (▼) and farthest (▲) marked.

    Parameters:
        graphs, distances: A few graphs, and their square matrix of distances.
        title: It stands above the table.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.toy_table(graphs[:4], mfd.pairwise_distances(graphs[:4]))
    """
    n = len(graphs)
    longest = max(len(str(name)) for name in graphs.names)
    slanted = min(longest, 10) * n > 40
    pictures = [thumbnail(graphs, i, colour(0)) for i in range(n)]
    ticks: dict[str, Any] = {
        "tickvals": list(range(n)),
        "ticktext": style.telling(graphs.names, 10),
        "tickfont": {"size": 11},
        "ticklabeloverflow": "allow",  # The margins have room, so none need be measured.
    }
    # Grid lines part the cells: gaps in the heatmap would have it painted pixel by pixel.
    rules = {"showgrid": True, "tickvals": np.arange(n + 1) - 0.5, "gridcolor": style.FADED}
    ticks |= {"showgrid": False, "minor": rules, "fixedrange": True, "automargin": False}
    return figure(
        toy_traces(graphs.names, distances),
        min(620, 110 + 50 * (n + 1)) + 35 * slanted,
        title=title,
        images=[
            style.image(picture, x, y, 0.85)
            for i, picture in enumerate(pictures)
            for x, y in ((i, -1), (-1, i))
        ],
        xaxis=axis("", range=[-1.5, n - 0.5], side="top", tickangle=-45 if slanted else 0, **ticks),
        yaxis=axis("", range=[n - 0.5, -1.5], **ticks),
        margin={
            "l": 10 + 7 * min(10, longest),
            "r": 30 if slanted else 0,
            "t": 95 if slanted else 60,
            "b": 0,
            "autoexpand": False,
        },
    )


def plain_heatmap(values: np.ndarray, title: str = "", height: int = 420) -> go.Figure:
    """A square matrix as it stands, thinned to at most 200 rows. NaN is left blank."""
    step = -(-len(values) // 200)
    trace: dict[str, Any] = {"type": "heatmap", "z": values[::step, ::step].astype(np.float32)}
    trace |= {"colorscale": style.SCALE, "colorbar": {"thickness": 10}, "x0": 1, "y0": 1}
    trace |= {"dx": step, "dy": step, "hovertemplate": "%{y}, %{x}: %{z:.4g}<extra></extra>"}
    frame = axis("", showgrid=False, constrain="domain")
    down = frame | {"autorange": "reversed", "scaleanchor": "x"}
    return figure([trace], height, title=title, xaxis=frame, yaxis=down)


def heatmap(
    matrix: OrderedMatrix, names: np.ndarray, groups: Colouring, title: str = ""
) -> go.Figure:
    """An ordered matrix, with its groups along the side and its dendrogram if it has one.

    A dendrogram whose leaves are single graphs has the name of each at the end of its row.
    """
    n = len(matrix.values)
    cells: dict[str, Any] = {"type": "heatmap", "z": matrix.values.astype(np.float32)}
    labelled = matrix.tree is not None and matrix.total == n
    height = max(500, 130 + ROW * n) if labelled else 500
    scale: dict[str, Any] = {"thickness": 10, "len": 0.8}
    if labelled:  # The names take the right side.
        scale |= {"lenmode": "pixels", "len": 200, "x": 0, "xanchor": "right"}
        scale |= {"y": 1, "yanchor": "top", "tickfont": {"size": 10}}
    cells |= {"colorscale": style.SCALE, "colorbar": scale}
    traces = [cells | _pair_cells(names, matrix.graphs, matrix.values)]
    for code in np.unique(matrix.groups):
        at = np.flatnonzero(matrix.groups == code)
        bar = {"type": "bar", "orientation": "h", "y": at, "x": [0.03 * n] * len(at), "width": 1}
        bar |= {
            "base": -0.5 - 0.04 * n,
            "marker": {"color": groups.colour(code), "line": {"width": 0}},
        }
        bar |= {"name": text(groups.names[code], 20), "showlegend": bool(groups.names[code])}
        traces.append(bar | {"hoverinfo": "name", "yaxis": "y2"})
    left = -0.5 - 0.04 * n
    if matrix.tree is not None:
        traces.append(_dendrogram(matrix.tree, left, BRANCHES * n))
        left -= 1.02 * BRANCHES * n
    if matrix.total > n:
        title += f" · {matrix.total:,} graphs in {n} rows"
        traces[0]["hovertemplate"] = "around %{y} and %{x}: %{z:.4g} on average<extra></extra>"
    # The first two axes name every row for the hover. The third prints as many names as fit.
    ordered, step = names[matrix.graphs], 1 if labelled else -(-n // MAX_NAMED)
    every = {"tickvals": list(range(n)), "ticktext": style.telling(ordered, 24)}
    hovered = axis("", showgrid=False, showticklabels=False, **every)
    some = {
        "tickvals": list(range(0, n, step)),
        "ticktext": style.telling(ordered, 24 if labelled else 14, step),
    }
    printed = axis("", showgrid=False, tickfont={"size": 10}, automargin=True, **some)
    printed["side"] = "right" if labelled else "left"
    return figure(
        traces,
        height,
        title=title,
        barmode="overlay",
        xaxis=hovered | {"range": [left, n - 0.5]},
        yaxis=hovered | {"range": [n - 0.5, -0.5]},
        yaxis2=printed | {"range": [n - 0.5, -0.5], "overlaying": "y", "matches": "y"},
        # Tied to the plot, the legend would slide over it when a wider window saves it a row.
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        margin={"l": 10, "r": 10, "t": 40, "b": 34},
    )


def _dendrogram(tree: np.ndarray, leaves_at: float, reach: float) -> dict[str, Any]:
    from scipy.cluster.hierarchy import dendrogram

    shape = dendrogram(tree, no_plot=True)
    y, x = (
        np.pad(shape[key], ((0, 0), (0, 1)), constant_values=np.nan) for key in ("icoord", "dcoord")
    )
    x = leaves_at - reach * x / (np.nanmax(x) or 1)
    line = {"mode": "lines", "line": {"color": GREY, "width": 1}, "name": "dendrogram"}
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "x": x.ravel(), "y": (y.ravel() - 5) / 10, **line, **quiet}


def confusion(true: Any, found: Any, found_title: str = "cluster") -> go.Figure:
    """How many graphs of each class went to each cluster or predicted class.

    Parameters:
        true, found: Each graph's class, and its cluster or predicted class.
        found_title: The title of the axis of `found`.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.confusion(graphs.labels, graphs.n_edges > 60)
    """
    classes, groups, counts = contingency(true, found)
    trace = {"type": "heatmap", "z": counts, "colorscale": _CLEAR_TO_BLUE, "showscale": False}
    trace |= {"xgap": 2, "ygap": 2, "hovertemplate": "%{z} graphs<extra></extra>"}
    rows, columns = np.divmod(np.arange(counts.size), len(groups))
    words: dict[str, Any] = {
        "type": "scatter",
        "mode": "text",
        "x": columns,
        "y": rows,
        "hoverinfo": "skip",
    }
    words |= {"text": [f"{count:,}" for count in counts.ravel()], "showlegend": False}

    def named(title: str, names: np.ndarray, **more: Any) -> dict[str, Any]:
        ticks = {"tickvals": list(range(len(names))), "ticktext": [text(x, 24) for x in names]}
        return axis(title, showgrid=False, **ticks, **more)

    return figure(
        [trace, words] if counts.size <= 900 else [trace],
        min(560, 110 + 44 * len(classes)),
        xaxis=named(found_title, groups, range=[-0.5, len(groups) - 0.5]),
        yaxis=named("class", classes, range=[len(classes) - 0.5, -0.5]),
    )
