"""Drawings of graphs: one at a time, as small pictures, and as a gallery."""

import base64
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.layout import Layout, layout
from mfd_core.learn.scores import categories
from mfd_core.plots import style
from mfd_core.plots.style import GREY, HIDDEN_AXIS, colour, figure, text
from mfd_core.runtime import cache


def node_colours(graphs: GraphSet, i: int, plain: str = GREY) -> list[str]:
    """A colour for each node of graph `i`, by its label; the commonest labels come first."""
    labels = graphs.node_labels
    if labels is None:
        return [plain] * int(graphs.n_nodes[i])

    def ranks() -> np.ndarray:
        codes = categories(labels)[1]
        return np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes].astype(np.int32)

    own = cache.remember(("label ranks", graphs.digest), ranks)[graphs.nodes_of(i)]
    return [colour(rank) if rank < len(style.PALETTE) else GREY for rank in own]


def _strokes(drawn: Layout) -> list[tuple[float, bool, np.ndarray]]:
    """Edges in a few groups of one width each: the width, whether negative, and the edges."""
    sizes = abs(drawn.weights)
    widths = np.ones(len(sizes))
    if len(sizes) and np.ptp(sizes) > 0:
        widths = 0.4 * np.ceil(5 * sizes / sizes.max())
    signed = np.copysign(widths, drawn.weights)
    return [(abs(w), w < 0, drawn.edges[signed == w]) for w in np.unique(signed)]


def edge_traces(drawn: Layout, shift: float = 0.0) -> list[dict[str, Any]]:
    """Lines for a layout's edges, moved right by `shift`. Negative weights are dotted."""
    traces = []
    for width, negative, edges in _strokes(drawn):
        ends = np.full((len(edges), 3, 2), np.nan)
        ends[:, :2] = drawn.places[edges] + (shift, 0)
        width *= 1.5 if len(drawn.edges) < 150 else 0.6
        line = {"color": GREY, "width": width, "dash": "dot" if negative else "solid"}
        x, y = ends.reshape(-1, 2).T
        quiet = {"hoverinfo": "skip", "showlegend": False}
        traces.append({"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **quiet})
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
    """Graph `i`, with node labels as colours and weights as widths; a molecule as a molecule."""
    frame = {"visible": False, "range": [-1.12, 1.12]}
    axes = {"xaxis": frame, "yaxis": frame | {"scaleanchor": "x"}}
    if molecule := _molecule(graphs, i, 320):
        return figure(
            [{"type": "scatter"}], height, images=[style.image(molecule, 0, 0, 2.2)], **axes
        )
    drawn, notes = layout(graphs[i]), []
    if drawn.simplified:
        nodes, edges = graphs.n_nodes[i], graphs.n_edges[i]
        shown = f"{len(drawn.nodes):,} of {nodes:,} nodes, {len(drawn.edges):,} of {edges:,} edges"
        notes.append(style.note(shown))
    traces = [*edge_traces(drawn), node_trace(graphs, i, drawn)]
    return figure(traces, height, annotations=notes, **axes)


def thumbnail(graphs: GraphSet, i: int, plain: str = GREY) -> str:
    """Graph `i` as an SVG data URL. `plain` colours nodes that have no labels."""

    def draw() -> str:
        drawn, colours = layout(graphs[i]), node_colours(graphs, i, plain)
        places = np.rint(drawn.places * (88, -88)).astype(int)
        radius = np.clip(30 / np.sqrt(len(places)), 2.5, 10)
        parts = []
        for width, negative, edges in _strokes(drawn):
            path = "".join(
                f"M{a} {b}L{c} {d}" for a, b, c, d in places[edges].reshape(-1, 4).tolist()
            )
            dash = ' stroke-dasharray="3"' if negative else ""
            thick = width * radius / (3 if len(drawn.edges) < 4 * len(places) else 6)
            parts.append(f'<path d="{path}" stroke="{GREY}" stroke-width="{thick:.1f}"{dash}/>')
        for node, (x, y) in zip(drawn.nodes, places.tolist(), strict=True):
            parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{colours[node]}"/>')
        box = 'width="200" height="200" viewBox="-100 -100 200 200"'
        return _svg_url(f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(parts)}</svg>')

    key = "thumbnail", graphs.digest, int(i), plain
    return cache.remember(key, lambda: _molecule(graphs, i, 160) or draw())


def _svg_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _molecule(graphs: GraphSet, i: int, size: int) -> str | None:
    if "smiles" not in graphs.columns:
        return None
    try:
        from rdkit import Chem, rdBase
        from rdkit.Chem.Draw import rdMolDraw2D
    except ImportError:
        return None
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(str(graphs.columns["smiles"][i]))
    if molecule is None or not molecule.GetNumAtoms():
        return None
    canvas = rdMolDraw2D.MolDraw2DSVG(size, size)
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule)
    canvas.FinishDrawing()
    return _svg_url(canvas.GetDrawingText())


def gallery(
    graphs: GraphSet,
    chosen: Any = None,
    captions: list[str] | None = None,
    codes: np.ndarray | None = None,
    columns: int = 6,
    cell: int = 135,
) -> go.Figure:
    """Small drawings in a grid; a click reports the graph's number.

    `codes`, one a graph of the collection, picks the colour of nodes without labels.
    """
    chosen = np.arange(min(len(graphs), 24)) if chosen is None else np.asarray(chosen, int)
    rows, x, y = -(-len(chosen) // columns), *np.divmod(np.arange(len(chosen)), columns)[::-1]
    images, labels, hover = [], [], []
    for place, i in enumerate(chosen):
        picture = thumbnail(graphs, i, colour(0 if codes is None else codes[i]))
        images.append(style.image(picture, x[place], y[place] - 0.13, 0.9, sizey=0.68))
        sizes = f"{graphs.n_nodes[i]:,} nodes"
        below = sizes if captions is None else text(captions[place], 22)
        labels.append(f"{text(graphs.names[i], 18)}<br>{below}")
        hover.append(f"{text(graphs.names[i])}<br>{sizes}, {graphs.n_edges[i]:,} edges")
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
        max(1, rows) * cell,
        images=images,
        xaxis=HIDDEN_AXIS | {"range": [-0.5, columns - 0.5], "fixedrange": True},
        yaxis=HIDDEN_AXIS | {"range": [max(1, rows) - 0.48, -0.5], "fixedrange": True},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


def adjacency(graphs: GraphSet, i: int = 0, height: int = 300, most: int = 200) -> go.Figure:
    """Graph `i`'s adjacency matrix, averaged over blocks of nodes if it is large."""
    matrix = graphs.adjacency(i).tocoo()
    step = -(-matrix.shape[0] // most)
    size = -(-matrix.shape[0] // step)
    cells = np.bincount(matrix.row // step * size + matrix.col // step, matrix.data, size**2)
    trace = {"type": "heatmap", "z": cells.reshape(size, size) / step**2, "colorscale": style.SCALE}
    trace |= {"x0": 1, "dx": step, "y0": 1, "dy": step, "showscale": graphs.weighted or step > 1}
    trace["hovertemplate"] = "nodes %{y} and %{x}: %{z:.4g}<extra></extra>"
    return figure(
        [trace],
        height,
        xaxis=style.axis(
            "node" if step == 1 else f"node (means of {step} × {step})", constrain="domain"
        ),
        yaxis=style.axis("", autorange="reversed", scaleanchor="x", constrain="domain"),
    )
