"""Drawings of graphs: one at a time, and as a gallery."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.layout import Layout
from mfd_core.graphs.patterns.search import Wanted
from mfd_core.plots import style
from mfd_core.plots.node_colours import label_colours, node_colours
from mfd_core.plots.style import GREY, HIDDEN_AXIS, colour, figure, text
from mfd_core.plots.thumbnails import (
    are_drawn_as_molecules,
    is_dense,
    molecule,
    placed,
    shows_part,
    strokes,
    thumbnail,
)
from mfd_core.runtime.display import count


def edge_traces(drawn: Layout, shift: float = 0.0) -> list[dict[str, Any]]:
    """Lines for a layout's edges, moved right by `shift`. Negative ones are dotted and red."""
    traces = []
    for width, negative, edges in strokes(drawn):
        ends = np.full((len(edges), 3, 2), np.nan)
        ends[:, :2] = drawn.places[edges] + (shift, 0)
        width *= 1.5 if len(drawn.edges) < 150 else 0.6
        tint = style.HOSTILE if negative else GREY
        line = {"color": tint, "width": width, "dash": "dot" if negative else "solid"}
        x, y = ends.reshape(-1, 2).T.copy()
        quiet = {"hoverinfo": "skip", "showlegend": False}
        traces.append({"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **quiet})
        if drawn.directed:
            # The heads stand before the target, since its size on the screen is not known here.
            ends[:, 1] += 0.25 * (ends[:, 0] - ends[:, 1])
            sizes = np.tile([0, 13 if len(drawn.edges) < 60 else 7, 0], len(edges))
            head = {"symbol": "arrow", "angleref": "previous", "size": sizes, "color": tint}
            x, y = ends.reshape(-1, 2).T.copy()
            look = {"mode": "markers", "marker": head | {"opacity": 1, "line": {"width": 0}}}
            traces.append({"type": "scatter", "x": x, "y": y, **look, **quiet})
    return traces


def node_trace(graphs: GraphSet, i: int, drawn: Layout, shift: float = 0.0) -> dict[str, Any]:
    nodes = graphs.offsets[i] + drawn.nodes
    names = drawn.nodes + 1 if graphs.node_names is None else graphs.node_names[nodes]
    hover = [f"node {text(name)}" for name in names]
    if graphs.node_labels is not None:
        labels = graphs.node_labels[nodes]
        hover = [f"{a}, label {text(b)}" for a, b in zip(hover, labels, strict=True)]
    colours = node_colours(graphs, i, colour(0))
    size = float(np.clip(70 / np.sqrt(len(nodes)), 5, 16))
    return {
        "type": "scatter",
        "mode": "markers",
        "x": drawn.places[:, 0] + shift,
        "y": drawn.places[:, 1],
        "marker": {"color": [colours[node] for node in drawn.nodes], "size": size},
        "hovertext": hover,
        "hoverinfo": "text",
        "showlegend": False,
    }


def drawing(graphs: GraphSet, i: int = 0, height: int = 300) -> go.Figure:
    """Graph `i`, with node labels as colours and weights as widths; a molecule as a molecule.

    Parameters:
        graphs, i: A collection, and the graph's position in it.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.drawing(graphs, 40)
    """
    frame = {"visible": False, "range": [-1.12, 1.12]}
    axes = {"xaxis": frame, "yaxis": frame | {"scaleanchor": "x"}}
    if picture := molecule(graphs, i, 320):
        axes["xaxis"] = frame | {"range": [-1.5, 1.5]}
        return figure(
            [{"type": "scatter"}], height, images=[style.image(picture, 0, 0, 3, sizey=2.2)], **axes
        )
    drawn = placed(graphs, i)
    traces = [*edge_traces(drawn), node_trace(graphs, i, drawn)]
    notes = [*simplified(graphs, i, drawn), *_key(graphs, [i])]
    return figure(traces, height, annotations=notes, margin=_margin(graphs), **axes)


def simplified(graphs: GraphSet, i: int, drawn: Layout) -> list[dict[str, Any]]:
    """A note, if some of the graph is not drawn."""
    nodes, edges = graphs.n_nodes[i], graphs.n_edges[i]
    shown = f"{len(drawn.nodes):,} of {nodes:,} nodes, {len(drawn.edges):,} of {edges:,} edges"
    return [style.note(shown)] if drawn.simplified else []


def newcomer(new: GraphSet, i: int, graphs: GraphSet, height: int) -> go.Figure:
    """A new graph, with its labels in the colours that they have in `graphs`."""
    picture, known = drawing(new, i, height), label_colours(graphs)
    if new.node_labels is not None and known and not are_drawn_as_molecules(new):
        labels = new.node_labels[new.nodes_of(i)][placed(new, i).nodes].tolist()
        picture.data[-1].marker.color = [known.get(label, GREY) for label in labels]
        picture.layout.annotations = picture.layout.annotations[:-1]
    return picture


def portrait(graphs: GraphSet, i: int, height: int) -> go.Figure:
    """The drawing, or the matrix where that would be a hairball."""
    return (adjacency if is_dense(graphs, i) else drawing)(graphs, i, height)


def _key(graphs: GraphSet, chosen: Any) -> list[dict[str, Any]]:
    """Molecules spell their atoms out, and need none."""
    return [] if are_drawn_as_molecules(graphs) else label_key(graphs, chosen)


def label_key(graphs: GraphSet, chosen: Any) -> list[dict[str, Any]]:
    """A line under the drawings that says which colour is which label."""
    if graphs.node_labels is None:
        return []
    present = {label for i in chosen for label in graphs.node_labels[graphs.nodes_of(i)].tolist()}
    marks = [
        f'<span style="color:{tint}">●</span> {text(label, 10)}'
        for label, tint in label_colours(graphs).items()
        if label in present
    ]
    marks += ["● others"] if len(marks) < len(present) else []
    return [style.note(" ".join(marks)) | {"x": 0, "xanchor": "left", "yanchor": "top"}]


def _margin(graphs: GraphSet) -> dict[str, int]:
    return {"l": 0, "r": 0, "t": 0, "b": 18 if _key(graphs, []) else 0}


def gallery(
    graphs: GraphSet,
    chosen: Any = None,
    captions: list[str] | None = None,
    codes: np.ndarray | None = None,
    columns: int = 6,
    cell: int = 135,
    marked: Wanted | None = None,
) -> go.Figure:
    """Small drawings in a grid; a click reports the graph's number.

    Parameters:
        graphs, chosen: A collection, and the positions to draw; by default the first 24.
        captions: Text under each drawing; by default its number of nodes.
        codes: One number a graph of the collection, which colours nodes without labels.
        columns, cell: How many drawings stand in a row, and the height of one in pixels.
        marked: A pattern, of which a match is lit up.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.gallery(graphs, [0, 30, 60])
    """
    chosen = np.arange(min(len(graphs), 24)) if chosen is None else np.asarray(chosen, int)
    rows, x, y = -(-len(chosen) // columns), *np.divmod(np.arange(len(chosen)), columns)[::-1]
    images, labels, hover = [], [], []
    names = style.telling(graphs.names[chosen], min(18, 2 * cell // 15))
    for place, i in enumerate(chosen):
        picture = thumbnail(graphs, i, colour(0 if codes is None else codes[i]), marked)
        images.append(style.image(picture, x[place], y[place] - 0.13, 0.96, sizey=0.72))
        sizes = count(graphs.n_nodes[i], "node")
        below = sizes if captions is None else text(captions[place], 22)
        if shows_part(graphs, i, marked):
            below = f"part of {below}" if captions is None else f"{below}, in part"
        labels.append(f"{names[place]}<br>{below}")
        hover.append(f"{text(graphs.names[i])}<br>{sizes}, {count(graphs.n_edges[i], 'edge')}")
    words: dict[str, Any] = {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y + 0.35,
        "text": labels,
    }
    words |= {"textfont": {"size": 11}, "hoverinfo": "skip", "showlegend": False}
    # Pictures cannot be clicked, so an invisible point lies on each.
    targets: dict[str, Any] = {"type": "scatter", "mode": "markers", "x": x, "y": y - 0.1}
    targets |= {"marker": {"size": 0.7 * cell, "symbol": "square", "color": "rgba(0,0,0,0)"}}
    targets |= {"customdata": chosen[:, None].tolist(), "hovertext": hover, "hoverinfo": "text"}
    targets["showlegend"] = False
    return figure(
        [words, targets],
        max(1, rows) * cell + _margin(graphs)["b"],
        images=images,
        xaxis=HIDDEN_AXIS | {"range": [-0.5, columns - 0.5], "fixedrange": True},
        yaxis=HIDDEN_AXIS | {"range": [max(1, rows) - 0.48, -0.5], "fixedrange": True},
        annotations=_key(graphs, chosen),
        margin=_margin(graphs),
    )


def adjacency(graphs: GraphSet, i: int = 0, height: int = 300, most: int = 200) -> go.Figure:
    """Graph `i`'s adjacency matrix, averaged over blocks of nodes if it is large.

    Parameters:
        graphs, i: A collection, and the graph's position in it.
        height: In pixels.
        most: The most rows to show.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.adjacency(graphs, 40)
    """
    matrix = graphs.adjacency(i).tocoo()
    step = -(-matrix.shape[0] // most)
    size = -(-matrix.shape[0] // step)
    cells = np.bincount(matrix.row // step * size + matrix.col // step, matrix.data, size**2)
    trace = {"type": "heatmap", "z": cells.reshape(size, size) / step**2, "colorscale": style.SCALE}
    trace |= {"x0": 1, "dx": step, "y0": 1, "dy": step, "showscale": graphs.weighted or step > 1}
    if not trace["showscale"]:
        trace |= {"colorscale": [[0, style.FADED], [1, colour(0)]], "zmin": 0, "zmax": 1}
    if graphs.signed:
        trace |= {"colorscale": style.DIVERGING, "zmid": 0}
    pair = "from %{y} to %{x}" if graphs.directed else "nodes %{y} and %{x}"
    trace["hovertemplate"] = pair + ": %{z:.4g}<extra></extra>"
    across, down = ("to node", "from node") if graphs.directed else ("node", "")
    across += "" if step == 1 else f" (means of {step} × {step})"
    return figure(
        [trace],
        height,
        xaxis=style.axis(across, constrain="domain"),
        yaxis=style.axis(down, autorange="reversed", scaleanchor="x", constrain="domain"),
    )
