"""Many graphs on one network's nodes, drawn on one fixed layout."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy import sparse

from mfd_core.analysis import roles
from mfd_core.analysis.why.places import LEVEL, Places
from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.graphs.layout import Layout, by_edges, layout
from mfd_core.graphs.places import in_square
from mfd_core.graphs.subgraphs import mean_graph
from mfd_core.plots import style
from mfd_core.plots.drawings import edge_traces, simplified
from mfd_core.plots.style import FADED, FAR, GREY, HIDDEN_AXIS, NEAR, Colouring, figure, text

#: The most nodes and frames in a film, and the most nodes of a network with its roles.
BUSIEST, MAX_FRAMES, MAX_PAINTED = 120, 250, 1000
APART = 2.4


class Stage:
    """The busiest nodes of some graphs: at their own places, or else laid out by the strongest
    edges of the graphs in `laid_by`."""

    def __init__(self, graphs: GraphSet, laid_by: np.ndarray) -> None:
        whole, codes = mean_graph(graphs)
        assert whole.node_names is not None
        busiest = np.sort(
            np.argsort(-abs(whole.undirected.adjacency()).sum(axis=1), kind="stable")[:BUSIEST]
        )
        self.names, self.total = whole.node_names[busiest], len(whole.node_names)
        self.directed, self.signed = graphs.directed, graphs.signed
        matrix, place = graphs.adjacency(), pd.Index(busiest).get_indexer(codes)
        entries = matrix.tocoo() if self.directed else sparse.triu(matrix, format="coo")
        kept = (place[entries.row] >= 0) & (place[entries.col] >= 0)
        ends = place[np.column_stack([entries.row, entries.col])[kept]]
        self.ends = ends if self.directed else np.sort(ends, axis=1)
        self.weights, self.owner = entries.data[kept], graph_of_node(graphs)[entries.row[kept]]
        edges = self.strongest(laid_by)[0]
        if len(np.unique(edges)) < 0.9 * len(busiest):
            edges = self.strongest(np.arange(len(graphs)))[0]
        own = in_square(whole.node_places)
        self.places = by_edges(len(busiest), edges) if own is None else own[busiest]

    def strongest(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Up to four edges a node, of the mean of the chosen graphs; and their weights."""
        own, n = np.isin(self.owner, chosen), len(self.names)
        sums = np.bincount(self.ends[own] @ (n, 1), self.weights[own], n * n)
        top = np.argsort(-abs(sums), kind="stable")[: min(4 * n, np.count_nonzero(sums))]
        return np.column_stack(np.divmod(top, n)), sums[top] / len(chosen)

    def ties(self, chosen: np.ndarray, shift: float = 0) -> list[dict[str, Any]]:
        """The `strongest` as lines. Signed graphs always get a second trace, for the negative."""
        edges, weights = self.strongest(chosen)
        traces = [self.lines(edges[weights > 0], shift)]
        if self.signed:
            line = {"color": style.HOSTILE, "width": 1, "dash": "dot"}
            traces.append(self.lines(edges[weights < 0], shift, line=line))
        return traces

    def lines(self, edges: np.ndarray, shift: float = 0, **look: Any) -> dict[str, Any]:
        along = np.array([0, 0.75, 1, np.nan] if self.directed else [0, 1, np.nan])[:, None]
        ends = self.places[edges] + (shift, 0)
        points = (1 - along) * ends[:, :1] + along * ends[:, 1:]
        x, y = points.astype(np.float32).reshape(-1, 2).T
        trace = {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip"}
        trace |= {"line": {"color": GREY, "width": 1}, "opacity": 0.6, "showlegend": False} | look
        if self.directed:
            head: dict[str, Any] = {"symbol": "arrow", "angleref": "previous"}
            head |= {"size": [0, 8, 0, 0] * len(edges)}
            head |= {"color": trace["line"]["color"], "opacity": 1, "line": {"width": 0}}
            trace |= {"mode": "lines+markers", "marker": head}
        return trace

    def dots(self, tints: Any, shift: float = 0) -> dict[str, Any]:
        where = {"x": self.places[:, 0] + shift, "y": self.places[:, 1], "showlegend": False}
        hover = {"hovertext": [text(name) for name in self.names], "hoverinfo": "text"}
        return {
            "type": "scatter",
            "mode": "markers",
            "marker": {"color": tints, "size": 8},
            **where,
            **hover,
        }

    def active(self, edges: np.ndarray) -> list[str]:
        return ["#5F6B7A" if on else FADED for on in np.isin(np.arange(len(self.names)), edges)]

    def notes(self) -> list[dict[str, Any]]:
        cut = (
            f"the {len(self.names)} busiest of {self.total:,} nodes; "
            if self.total > BUSIEST
            else ""
        )
        return [style.note(f"{cut}the strongest edges")]


def before_and_after(
    graphs: GraphSet, before: np.ndarray, after: np.ndarray, places: Places | None
) -> go.Figure:
    """Both regimes' mean graphs, with the edges that `places` found weaker or stronger after."""
    sides = np.arange(len(before)), len(before) + np.arange(len(after))
    stage, traces = Stage(graphs[np.r_[before, after]], sides[0]), []
    notes = stage.notes()
    for k, (side, title, tint) in enumerate(
        zip(sides, ("Before", "After"), (FAR, NEAR), strict=True)
    ):
        edges = stage.strongest(side)[0]
        traces += stage.ties(side, k * APART)
        if places:
            found = places.edges.query(f"q <= {LEVEL} and {2 * k - 1} * effect > 0").head(300)
            ends = np.column_stack(
                [pd.Index(stage.names).get_indexer(found[x]) for x in ("source", "target")]
            )
            look = {
                "line": {"color": tint, "width": 1.6},
                "name": f"{places.ways[k]} after",
                "showlegend": True,
            }
            traces.append(stage.lines(ends[(ends >= 0).all(axis=1)], k * APART, **look))
        traces.append(stage.dots(stage.active(edges), k * APART))
        notes.append({"text": f"<b>{title}</b>", "x": k * APART, "y": 1.15, "showarrow": False})
    across = HIDDEN_AXIS | {"range": [-1.1, APART + 1.1]}
    down = HIDDEN_AXIS | {"range": [-1.2, 1.25], "scaleanchor": "x"}
    return figure(traces, 420, xaxis=across, yaxis=down, annotations=notes)


def film(graphs: GraphSet, order: np.ndarray) -> go.Figure:
    """The graphs one after another, with a play button. Of very many, every so many are shown."""
    some = graphs[order[:: -(-len(order) // MAX_FRAMES)]]
    stage, frames = Stage(some, np.arange(len(some) // 3 + 1)), []
    for k, name in enumerate(some.names):
        edges = stage.strongest(np.array([k]))[0]
        drawn = [
            trace | {axis: trace[axis].astype(float).round(3).tolist() for axis in "xy"}
            for trace in stage.ties(np.array([k]))
        ]
        drawn.append({"type": "scatter", "marker": {"color": stage.active(edges), "size": 8}})
        frames.append({"name": f"{k + 1}: {text(name, 30)}", "data": drawn})
    frame = HIDDEN_AXIS | {"range": [-1.1, 1.1]}
    first = stage.strongest(np.array([0]))[0]
    result = figure(
        [*stage.ties(np.array([0])), stage.dots(stage.active(first))],
        480,
        xaxis=frame,
        yaxis=frame | {"scaleanchor": "x"},
        annotations=stage.notes(),
        **style.player([str(frame["name"]) for frame in frames], "", glide=False),
    )
    result.frames = frames
    return result


def with_roles(egos: GraphSet, colours: Colouring) -> go.Figure:
    """The whole network, each node in its ego network's colour. A click reports that graph."""
    painted = roles.painted(egos)
    network = painted.network
    drawn: Layout = layout(network, MAX_PAINTED)
    assert network.node_names is not None
    own, names = painted.graph_of[drawn.nodes], network.node_names[drawn.nodes]
    codes, traces = np.where(own < 0, -1, colours.codes[own]), edge_traces(drawn)
    for code in np.unique(codes):
        at = codes == code
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": drawn.places[at, 0],
            "y": drawn.places[at, 1],
        }
        trace |= {"hovertext": [text(name) for name in names[at]], "hoverinfo": "text"}
        trace["marker"] = {
            "color": FADED if code < 0 else colours.colour(code),
            "size": 12 if len(own) < 200 else 7,
        }
        trace["name"] = "no ego network here" if code < 0 else text(colours.names[code], 44)
        traces.append(trace | ({} if code < 0 else {"customdata": own[at].astype(np.int32)}))
    down = HIDDEN_AXIS | {"scaleanchor": "x"}
    return figure(
        traces,
        560,
        xaxis=HIDDEN_AXIS,
        yaxis=down,
        annotations=simplified(network, 0, drawn),
        dragmode="lasso",
    )
