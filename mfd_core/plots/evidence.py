"""The evidence for a finding, drawn."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mfd_core.analysis.audit.finding import EXAMPLES, Bars, Cloud, Evidence, Examples, Spread
from mfd_core.graphs.columns import shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots.drawings import gallery
from mfd_core.plots.style import CLASSES, GREY, STILL, axis, colour, figure, text
from mfd_core.plots.thumbnails import with_differences

HEIGHT, LEGEND_LINE = 170, 19


def drawn(graphs: GraphSet, evidence: Evidence, height: int = HEIGHT) -> go.Figure:
    match evidence:
        case Examples(chosen, captions):
            return gallery(graphs, chosen, captions, columns=EXAMPLES, cell=150)
        case Bars():
            return bars(evidence, height)
        case Spread():
            return boxes(evidence, height)
        case Cloud():
            return cloud(evidence, height)


def bars(evidence: Bars, height: int = HEIGHT) -> go.Figure:
    table = evidence.table
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": text(name, 20),
            "x": values.to_numpy(),
            "y": list(range(len(table))),
            "marker": {"color": colour(CLASSES + k) if name else GREY},
            "showlegend": bool(name) and table.shape[1] <= 8,
            "hovertemplate": "%{x:.4~g}<extra>%{fullData.name}</extra>",
        }
        for k, (name, values) in enumerate(table.items())
    ]
    rows = _rows(list(table.index))
    height = max(height, min(50 + 16 * len(table), 400))
    # In a narrow column the legend takes a line for each entry.
    key = LEGEND_LINE * sum(trace["showlegend"] for trace in traces)
    look = {"barmode": "stack", "xaxis": _across(evidence.title), "yaxis": rows}
    return figure(traces, height + key, **look, **STILL)


def boxes(evidence: Spread, height: int = HEIGHT) -> go.Figure:
    """A box spans the middle half of a group, and its whiskers the middle nine tenths."""
    traces = []
    for k, values in enumerate(evidence.groups.values()):
        marks = np.percentile(values, [5, 25, 50, 75, 95]).tolist()
        parts = zip(("lowerfence", "q1", "median", "q3", "upperfence"), marks, strict=True)
        look = {
            "type": "box",
            "orientation": "h",
            "y": [k],
            "marker": {"color": GREY if k else colour(0)},
        }
        traces.append(look | {name: [x] for name, x in parts} | {"hoverinfo": "x"})
    axes = {"xaxis": _across(evidence.title, showgrid=True), "yaxis": _rows(list(evidence.groups))}
    height += LEGEND_LINE * axes["xaxis"]["title"]["text"].count("<br>")
    return figure(traces, height, showlegend=False, **axes, **STILL)


def _across(title: str, **more: Any) -> dict[str, Any]:
    """Its title is wrapped, since these figures may stand four abreast."""
    lines = textwrap.wrap(title, 22, max_lines=3, placeholder="…")
    shown = axis("<br>".join(map(text, lines)), **more)
    shown["title"]["font"] = {"size": 12}
    return shown


def cloud(evidence: Cloud, height: int = HEIGHT) -> go.Figure:
    trace = {"type": "scatter", "mode": "markers", "x": evidence.x, "y": evidence.y}
    trace |= {"marker": {"color": GREY, "size": 4, "opacity": 0.6}, "hoverinfo": "x+y"}
    titles = {"xaxis": axis(text(evidence.x_title)), "yaxis": axis(text(evidence.y_title, 24))}
    return figure([trace], height, **titles)


def cliff_pairs(graphs: GraphSet, cliffs: pd.DataFrame) -> go.Figure:
    """Rows of `Study.cliffs`, two pairs abreast, with each graph's value under it and the part lit
    up in which they differ. A click reports the row, since a graph may be in several."""
    values = cliffs[["first value", "second value"]].to_numpy().ravel()
    chosen = cliffs[["first", "second"]].to_numpy().ravel()
    picture = gallery(graphs, chosen, list(map(shown, values)), columns=4, cell=210)
    pairs = chosen.reshape(-1, 2).tolist()
    marked = [each for a, b in pairs for each in with_differences(graphs, (a, b), colour(0))]
    for image, source in zip(picture.layout.images, marked, strict=True):
        image.source = source
    picture.data[-1].customdata = [[place // 2] for place in range(len(chosen))]
    rule = {"type": "line", "x0": 1.5, "x1": 1.5, "y0": 0, "y1": 1, "yref": "paper"}
    return picture.update_layout(shapes=[rule | {"line": {"color": GREY, "width": 1}}])


def _rows(names: list[Any]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": [text(x, 20) for x in names]}
    return axis("", range=[len(names) - 0.5, -0.5], showgrid=False, **ticks)


def column_shares(associations: pd.DataFrame) -> go.Figure:
    """Rows of `Study.associations`: a bar for each share, and a tick for its share by chance."""
    rows = list(range(len(associations)))
    share, chance = (100 * associations[name].to_numpy() for name in ("share", "chance"))
    found = {"type": "bar", "orientation": "h", "name": "explained", "marker": {"color": colour(0)}}
    tick = {"symbol": "line-ns-open", "size": 16, "color": colour(1), "line": {"width": 3}}
    expected = {"type": "scatter", "mode": "markers", "name": "by chance", "marker": tick}
    traces = [found | {"x": share, "y": rows}, expected | {"x": chance, "y": rows}]
    across = axis("% of the distances' variance", showgrid=True, hoverformat=".1f")
    return figure(traces, 100 + 26 * len(rows), xaxis=across, yaxis=_rows(list(associations.index)))
