"""Graphs as points: on the MMFD line and on a map. A point reports its graph's number."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots import density, style
from mfd_core.plots.style import FADED, HIDDEN_AXIS, Colouring, figure, text
from mfd_core.runtime.sampling import sample

#: With more points than this, a picture shows their density, under a sample that can be hovered.
MAX_POINTS, HOVERED = 15_000, 1000
#: A legend of more groups than this would take the room of the points. Hovering names them.
MAX_KEYED = 8
SYMBOLS = ("circle", "diamond", "square")


def on_line(values: np.ndarray) -> np.ndarray:
    """Places for values on a line. Height means nothing: it only spreads the points out."""
    return np.column_stack([values, np.arange(1, len(values) + 1) * 0.6180339887498949 % 1])


def line(
    values: np.ndarray,
    colours: Any = None,
    names: Any = None,
    selected: np.ndarray | None = None,
    title: str = "MMFD line: g(G)",
    height: int = 140,
) -> go.Figure:
    """One value a graph along a line. Height means nothing: it only spreads the points out.

    Parameters:
        values: One number a graph.
        colours, names: A class or an amount for each graph, and its name.
        selected: The positions of the graphs that stand out.
        title: The title of the axis.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.line(mfd.mmfd_embedding(graphs), graphs.labels)
    """
    traces, _, images = _traces(on_line(values), colours, names, selected, 6, (500, 30))
    across = style.axis(title, showgrid=True, automargin=False)
    across["title"] |= {"font": {"size": 12}, "standoff": 2}
    # Margins that adapt cost a second drawing, so they do only if the legend needs the room.
    scaled = any("colorbar" in trace["marker"] for trace in traces)
    keyed = sum(trace["showlegend"] for trace in traces) <= MAX_KEYED
    margin = {
        "l": 10,
        "r": 10,
        "t": 24,
        "b": 38,
        "autoexpand": scaled or (keyed and len(traces) > 4),
    }
    down = HIDDEN_AXIS | {"range": [-0.15, 1.15], "fixedrange": True}
    look = {"images": images, "margin": margin, "showlegend": keyed}
    return figure(traces, height, xaxis=across, yaxis=down, **look, **_SELECTING)


def scatter_map(
    places: np.ndarray,
    colours: Any = None,
    names: Any = None,
    selected: np.ndarray | None = None,
    newcomers: tuple[np.ndarray, Any] | None = None,
    height: int = 400,
    units: Any = None,
) -> go.Figure:
    """Graphs on a map. Coincident graphs are one larger point, which shows their count.

    Parameters:
        places: (graphs, 2), as `graph_map` gives them.
        colours, names: A class or an amount for each graph, and its name.
        selected: The positions of the graphs that stand out.
        newcomers: The places and names of new graphs.
        height: In pixels.
        units: A value for each graph, such as its subject. Equal ones are joined by lines.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.scatter_map(mfd.graph_map(graphs), graphs.labels, graphs.names)
    """
    traces, notes, images = _traces(places, colours, names, selected, 8, (330, 330))
    traces += [] if units is None else [_joining(places, units)]
    span = float(np.ptp(places, axis=0).max()) or 1.0
    low, high = places.min(axis=0) - 0.04 * span, places.max(axis=0) + 0.04 * span
    if newcomers is not None:
        x, y = newcomers[0].T
        star = {"symbol": "star", "size": 18, "color": style.NEAR, "line": {"width": 1}}
        called = [text(name, 24) for name in newcomers[1]]
        written = _where_room(called, newcomers[0] / span)
        captions = {"text": written, "hovertext": called, "textposition": "top center"}
        new = {"type": "scatter", "mode": "markers+text", "name": "new", "hoverinfo": "text"}
        traces.append({"x": x, "y": y, "marker": star, **new, **captions})
    return figure(
        traces,
        height,
        xaxis=HIDDEN_AXIS | {"range": [low[0], high[0]]},
        yaxis=HIDDEN_AXIS | {"range": [low[1], high[1]], "scaleanchor": "x"},
        annotations=notes,
        images=images,
        **_SELECTING,
    )


_SELECTING = {"dragmode": "lasso"}


def hubs_of(places: np.ndarray, units: Any) -> np.ndarray:
    """For each graph, the one in the middle of its unit."""
    by_unit = pd.DataFrame(np.asarray(places)).groupby(np.asarray(units))
    gaps = pd.Series(np.linalg.norm(places - by_unit.transform("median").to_numpy(), axis=1))
    return gaps.groupby(np.asarray(units)).transform("idxmin").to_numpy(int)


def _joining(places: np.ndarray, units: Any) -> dict[str, Any]:
    middles, some = hubs_of(places, units), sample(len(places), MAX_POINTS)
    ends = np.stack([places[some], places[middles[some]], np.full((len(some), 2), np.nan)], axis=1)
    x, y = ends.reshape(-1, 2).T
    look = {"mode": "lines", "line": {"color": "rgba(138,143,152,0.6)", "width": 1}, "zorder": -1}
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip", "showlegend": False, **look}


def _where_room(words: list[str], places: np.ndarray) -> list[str]:
    """Captions, blank where they would cover an earlier one. `places` are shares of the width."""
    taken: list[int] = []
    for i, place in enumerate(places):
        if (abs(places[taken] - place) > (0.25, 0.06)).any(axis=1).all():
            taken.append(i)
    return [caption if i in taken else "" for i, caption in enumerate(words)]


def coincident(places: np.ndarray) -> np.ndarray:
    """For each point, a number that it shares with the points at the same place."""
    grid = np.rint((places - places.min(axis=0)) / (1e-7 * np.ptp(places) + 1e-12)).astype(np.int64)
    return np.unique(grid[:, 0] * 2**25 + grid[:, 1], return_inverse=True)[1]


def _traces(
    places: np.ndarray,
    colours: Any,
    names: Any,
    selected: np.ndarray | None,
    size: float,
    pixels: tuple[int, int],
) -> tuple[list[dict[str, Any]], list[dict[str, Any]], list[dict[str, Any]]]:
    """Traces, annotations and images. A point without a place is left out."""
    n, placed = len(places), np.flatnonzero(np.isfinite(places).all(axis=1))
    if not isinstance(colours, Colouring):
        colours = Colouring.of(np.full(n, "") if colours is None else colours)
    codes, shown, notes, images = colours.codes, placed, [], []
    if selected is not None and len(selected):
        codes = np.full(n, -1)
        codes[selected] = colours.codes[selected]
    if len(placed) > MAX_POINTS:
        ends = *places[placed].argmin(axis=0), *places[placed].argmax(axis=0)  # Axes follow points.
        shown = placed[np.union1d(sample(len(placed), HOVERED), ends)]
        if selected is not None and len(selected) <= HOVERED:
            shown = np.union1d(shown, np.intersect1d(selected, placed))
        images.append(
            density.picture(places[placed], colours.of_some(placed), codes[placed] >= 0, pixels)
        )
        notes.append(style.note(f"the density of all {len(placed):,} graphs"))
    size *= 1.6 if n < 30 else 1 if n < 500 else 0.75 if n < 5000 else 0.45
    spot, traces, crowds = coincident(places[shown]) if len(shown) else shown, [], []
    for code in np.unique(codes[shown]):
        inside = codes[shown] == code
        _, first, counts = np.unique(spot[inside], return_index=True, return_counts=True)
        chosen = shown[inside][first]
        name = "" if code < 0 else colours.names[code]
        trace = {
            "type": "scattergl" if len(shown) > style.WEBGL_POINTS else "scatter",
            "mode": "markers",
            "name": text(name, 28),
            "x": places[chosen, 0].astype(np.float32),
            "y": places[chosen, 1].astype(np.float32),
            "customdata": chosen.astype(np.int32),
            "marker": _marker(colours, code, chosen, size, counts),
            "showlegend": bool(name),
            "hovertemplate": "graph %{customdata}<extra></extra>",
        }
        if names is not None:
            more = [f" and {count - 1:,} more here" if count > 1 else "" for count in counts]
            called = [text(a, 40) + b for a, b in zip(names[chosen], more, strict=True)]
            trace["hovertext"] = np.array(called)  # Plotly would copy a list item by item.
            trace["hovertemplate"] = "%{hovertext}<extra>%{fullData.name}</extra>"
        if code >= 0 and not images:
            crowds += [(counts[k], chosen[k]) for k in np.argsort(-counts)[:3] if counts[k] > 1]
        traces.append(trace)
    return traces, [*notes, *_counts(places, sorted(crowds, reverse=True), size)], images


def _marker(
    colours: Colouring, code: int, chosen: np.ndarray, size: float, counts: np.ndarray
) -> dict[str, Any]:
    marker: dict[str, Any] = {"size": size, "color": FADED if code < 0 else colours.colour(code)}
    marker |= {"opacity": 0.85, "symbol": SYMBOLS[max(code, 0) // len(style.PALETTE) % 3]}
    if counts.max() > 1:
        marker |= {"size": np.minimum(size * counts**0.25, 26, dtype="f4"), "line": {"width": 0}}
    if code >= 0 and colours.numbers is not None:
        low, high = colours.extent()
        marker |= {
            "color": colours.numbers[chosen],
            "colorscale": style.SCALE,
            "cmin": low,
            "cmax": high,
        }
        marker["colorbar"] = {"thickness": 10, "nticks": 4, "ypad": 4}
    return marker


def _counts(places: np.ndarray, crowds: list[tuple[int, int]], size: float) -> list[dict[str, Any]]:
    """Counts beside the most crowded points, where there is room. Hovering gives the others."""
    if not crowds:
        return []
    at = places[[i for _, i in crowds]]
    reach = np.nanmax(places, axis=0) - np.nanmin(places, axis=0)
    words = _where_room([f"×{count:,}" for count, _ in crowds], at / np.where(reach > 0, reach, 1))
    look = {"font": {"size": 10}, "xanchor": "left", "xshift": size, "showarrow": False}
    return [
        {"text": word, "x": x, "y": y, **look}
        for word, (x, y) in zip(words, at, strict=True)
        if word
    ]


def line_title(graphs: GraphSet) -> str:
    without = ", without direction" * graphs.directed
    return f"MMFD line{without}: from large and sparse graphs to small and dense ones"
