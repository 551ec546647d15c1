"""Ordinary charts: curves, bars and histograms."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.plots.style import Colouring, axis, colour, figure, percent_range, text

#: Margins that usually suffice. Plotly widens them if not, but then draws the figure again.
ROOM_FOR_AXES = {"l": 62, "r": 10, "t": 10, "b": 46}


def curves(
    series: Mapping[str, tuple[Any, Any]],
    x_title: str,
    y_title: str,
    *,
    log_x: bool = False,
    log_y: bool = False,
    percent: bool = False,
    mode: str = "lines+markers",
    height: int = 300,
) -> go.Figure:
    """One curve for each name's `(x, y)`. Text for x makes evenly spaced stops."""
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": mode,
            "name": text(name),
            "x": [text(value) if isinstance(value, str) else value for value in x],
            "y": np.asarray(y, float),
            "line": {"color": colour(i), "width": 2},
            "marker": {"color": colour(i), "size": 5},
            "showlegend": len(series) > 1,
        }
        for i, (name, (x, y)) in enumerate(series.items())
    ]
    worded = any(isinstance(x, str) for trace in traces for x in trace["x"][:1])
    across = "category" if worded else "log" if log_x else "linear"
    up = axis(y_title, type="log" if log_y else "linear", exponentformat="power")
    if percent:
        up["range"] = percent_range([y for trace in traces for y in trace["y"]])
    if log_y:  # Whole powers of ten alone, and no more of them than fit.
        powers = np.log10([y for trace in traces for y in trace["y"] if y > 0] or [1])
        if np.ptp(powers) > 1:
            up["dtick"] = int(np.ceil(np.ptp(powers) / (height // 50)))
    return figure(
        traces,
        height,
        xaxis=axis(x_title, type=across),
        yaxis=up,
    )


def class_counts(colours: Colouring, height: int = 260) -> go.Figure:
    counts = np.bincount(colours.codes, minlength=len(colours.names))
    at = np.flatnonzero(counts)
    trace = {"type": "bar", "x": list(range(len(at))), "y": counts[at], "hoverinfo": "y"}
    trace["marker"] = {"color": [colours.colour(code) for code in at.tolist()]}
    ticks = {"tickvals": trace["x"], "ticktext": [text(colours.names[code], 18) for code in at]}
    across = axis(text(colours.title), **ticks)
    return figure([trace], height, xaxis=across, yaxis=axis("graphs"), margin=ROOM_FOR_AXES)


def histogram(
    values: np.ndarray,
    title: str,
    colours: Colouring | None = None,
    *,
    counted: str = "graphs",
    mark: float | None = None,
    height: int = 260,
) -> go.Figure:
    """A distribution, stacked by group, with a line at `mark`. It is binned here."""
    known = np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0, 1)
    edges = np.histogram_bin_edges(values[known], 40)
    across = axis(text(title))
    if values.dtype.kind in "iu":
        step = max(1, -(-(high - low + 1) // 40))
        edges = np.arange(low - 0.5, high + step, step)
        across |= _whole_ticks(high - low)
    colours = colours or Colouring("", np.zeros(len(values), int), ("",), first=0)
    counts = {
        code: np.histogram(values[known & (colours.codes == code)], edges)[0]
        for code in np.unique(colours.codes)
    }
    tallest = np.sum(list(counts.values()), axis=0).max()
    traces = [
        {
            "type": "bar",
            "name": text(colours.names[code], 24),
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": heights,
            "marker": {"color": colours.colour(code)},
            "showlegend": bool(colours.names[code]),
        }
        for code, heights in counts.items()
    ]
    rule = {"type": "line", "x0": mark, "x1": mark, "y0": 0, "y1": 1, "yref": "paper"}
    return figure(
        traces,
        height,
        barmode="stack",
        bargap=0.08,
        shapes=[] if mark is None else [rule | {"line": {"color": colour(5), "width": 3}}],
        xaxis=across,
        yaxis=axis(counted) | _whole_ticks(tallest),
        margin=ROOM_FOR_AXES,
    )


def _whole_ticks(span: float) -> dict[str, int]:
    """Over a short span, Plotly would put ticks between whole numbers."""
    return {"dtick": 1} if span < 6 else {}


def objective(values: np.ndarray) -> go.Figure:
    """How k-distributions converges."""
    curve = {"objective": (range(len(values)), values)}
    return curves(curve, "round", "Σ MFD² to the nearest centre")
