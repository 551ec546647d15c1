"""Triad significance profiles, over a drawing of each triad."""

from collections.abc import Mapping

import plotly.graph_objects as go

from mfd_core.analysis.triads import Triads
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.plots import thumbnails
from mfd_core.plots.style import axis, colour, figure, text


def profiles(graphs: GraphSet, named: Mapping[str, Triads]) -> go.Figure:
    table = next(iter(named.values())).table
    places = list(range(len(table)))
    traces = [
        {
            "type": "bar",
            "name": text(name, 40),
            "x": places,
            "y": triads.table["profile"].to_numpy(),
            "marker": {"color": colour(i)},
            "hovertext": [
                f"{row['name']}: {row['count']:,}, against {row['twins']:,.0f} in the twins"
                for _, row in triads.table.iterrows()
            ],
            "hoverinfo": "text",
            "showlegend": len(named) > 1,
        }
        for i, (name, triads) in enumerate(named.items())
    ]
    below = {"xref": "x", "yref": "paper", "y": 0.22, "sizex": 0.9, "sizey": 0.22}
    drawings = [
        {"source": thumbnails.of_pattern(Pattern.of_text(typed), graphs), "x": x}
        | {"xanchor": "center", **below}
        for x, typed in enumerate(table["pattern"])
    ]
    ticks = {"tickvals": places, "ticktext": list(table.index), "showgrid": False}
    return figure(
        traces,
        340,
        xaxis=axis("", anchor="free", position=0, **ticks),
        yaxis=axis("rarer ← → commoner", domain=[0.25, 1]),
        images=drawings,
    )
