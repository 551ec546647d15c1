"""The results of cross-validation."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.distances.size import BASELINE
from mfd_core.plots.style import GREY, WEBGL_POINTS, axis, colour, figure, percent_range, text
from mfd_core.plots.thumbnails import thumbnail

if TYPE_CHECKING:
    from mfd_core.analysis.prediction.results import CrossValidation


def fold_scores(results: Mapping[str, "CrossValidation"]) -> go.Figure:
    """One row a name: each fold's score, and their mean with its standard deviation.

    Parameters:
        results: Results of `cross_validate`, by name.

    Returns:
        A Plotly figure.

    Example:
        >>> result = mfd.cross_validate(graphs, method="size-density", folds=3)
        >>> figure = mfd.plots.fold_scores({"Baseline": result})
    """
    traces, classes = [], all(result.task == "classification" for result in results.values())
    for row, (name, result) in enumerate(results.items()):
        scores = result.scores * (100 if classes else 1)
        shade = GREY if result.method == BASELINE else colour(0)
        point = {"type": "scatter", "mode": "markers", "showlegend": False, "name": text(name)}
        folds = {"x": scores, "y": row + np.linspace(0.15, 0.3, len(scores))}
        folds |= {"hovertemplate": "one fold: %{x:.4g}<extra></extra>"}
        mean: dict[str, Any] = {
            "x": [scores.mean()],
            "y": [row],
            "hovertemplate": "mean: %{x:.4g}<extra></extra>",
        }
        mean["error_x"] = {"array": [scores.std()], "color": shade}
        traces.append(point | folds | {"marker": {"color": shade, "size": 6, "opacity": 0.5}})
        traces.append(point | mean | {"marker": {"color": shade, "size": 13, "symbol": "diamond"}})
    rows = {"tickvals": list(range(len(results))), "ticktext": [text(name) for name in results]}
    across = axis("RMSE (lower is better)", showgrid=True)
    if classes:
        spans = [
            [*x.scores, x.mean - x.scores.std(), x.mean + x.scores.std()] for x in results.values()
        ]
        across = axis(
            "accuracy, %", showgrid=True, range=percent_range(100 * np.concatenate(spans))
        )
    return figure(
        traces,
        70 + 46 * len(results),
        xaxis=across,
        yaxis=axis("", range=[len(results) - 0.5, -0.5], showgrid=False, **rows),
    )


def shortlist_drawings(
    new: GraphSet, rows: np.ndarray, graphs: GraphSet, nearest: np.ndarray
) -> dict[str, list[str]]:
    """Pictures of some new graphs, and of the training graph that is nearest to each."""
    own = [thumbnail(new, i, colour(0)) for i in rows]
    return {"drawing": own, "its nearest": [thumbnail(graphs, i) for i in nearest]}


def predicted_amounts(result: "CrossValidation", height: int = 340) -> go.Figure:
    """A regression's predictions against the truth. On the diagonal they are right.

    Parameters:
        result: What `cross_validate` gave for an amount.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> result = mfd.cross_validate(graphs, graphs.n_edges, "size", folds=3)
        >>> figure = mfd.plots.predicted_amounts(result)
    """
    ends = [result.targets.min(), result.targets.max()]
    diagonal: dict[str, Any] = {
        "type": "scatter",
        "mode": "lines",
        "x": ends,
        "y": ends,
        "hoverinfo": "skip",
    }
    points: dict[str, Any] = {
        "type": "scattergl" if len(result.targets) > WEBGL_POINTS else "scatter",
        "mode": "markers",
        "x": result.targets,
        "y": result.predictions,
        "marker": {"color": colour(0), "size": 6, "opacity": 0.6},
        "hovertemplate": "true %{x:.4g}, predicted %{y:.4g}<extra></extra>",
    }
    traces = [diagonal | {"line": {"color": GREY, "dash": "dot"}}, points]
    return figure(traces, height, xaxis=axis("true"), yaxis=axis("predicted"), showlegend=False)
