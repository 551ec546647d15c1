"""A matching of nodes, and the hierarchy behind it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.layout import Layout, layout
from mfd_core.graphs.places import in_square
from mfd_core.method.kernels.matching import Assignment, Hierarchy, NodeCloud, NodeMatching
from mfd_core.plots import style
from mfd_core.plots.drawings import edge_traces, label_key, node_trace
from mfd_core.plots.style import FADED, GREY, HIDDEN_AXIS, axis, colour, figure, telling
from mfd_core.plots.thumbnails import is_dense

#: How far right of the first graph the second is drawn.
APART = 3.4
#: A hierarchy is drawn down to the last level that stays within this many vertices.
MAX_VERTICES = 1200
SIDES = ("first", "second")
SHARED = colour(2)
#: From the weakest matches to the strongest; each shows on a light and on a dark page.
LEVELS = [
    [0, "rgb(136,102,204)"],
    [0.25, "rgb(86,180,233)"],
    [0.5, "rgb(0,158,115)"],
    [0.75, "rgb(230,180,0)"],
    [1, "rgb(213,60,0)"],
]
_QUIET = {"hoverinfo": "skip", "showlegend": False}


def matched_nodes(pair: GraphSet, found: NodeMatching, height: int = 380) -> go.Figure:
    """Two graphs with their matched nodes joined; the stronger a match, the warmer its line.

    The second drawing is turned to resemble the first, so that the lines cross little. A pair
    that scores nothing has no line.

    Parameters:
        pair, found: The two graphs, and what `match_nodes` gave for them.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.matched_nodes(graphs[:2], mfd.match_nodes(graphs[:2]))
    """
    return matched_in(pair, (0, 1), found, height)


def matched_in(
    graphs: GraphSet, two: tuple[int, int], found: NodeMatching, height: int = 380
) -> go.Figure:
    """`matched_nodes`, with node labels in the colours that they have in the whole collection."""
    pair = graphs[list(two)]
    left, right = layout(pair[0]), layout(pair[1])
    ends = np.column_stack(
        [_drawn_at(side, found.pairs[:, i]) for i, side in enumerate((left, right))]
    )
    seen = (ends >= 0).all(axis=1)
    if in_square(pair[1].node_places) is None:
        right = _turned(right, left.places[ends[seen, 0]], ends[seen, 1], found.scores[seen])
    lines = []
    for name, strength, chosen in _grades(found, pair):
        if len(some := ends[chosen & seen]):
            x, y = _segments(left.places[some[:, 0]], right.places[some[:, 1]] + (APART, 0))
            width = (1 + 1.6 * strength) * (1 if len(ends) < 90 else 0.5)
            look = {"color": sample_colorscale(LEVELS, float(strength))[0], "width": width}
            line = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": look, "name": name}
            lines.append(line | {"hoverinfo": "skip", "showlegend": True})
    notes = [
        {"text": name, "x": i * APART, "y": -1.25, "showarrow": False}
        for i, name in enumerate(telling(pair.names, 36))
    ]
    words, traces = [], list(lines)
    if left.simplified or right.simplified:
        words.append(f"only a part is drawn, with {seen.sum():,} of {len(ends):,} matches")
    for i, side in enumerate((left, right)):
        if is_dense(pair, i):
            words.append(f"the {SIDES[i]} has too many edges to draw")
        else:
            traces += edge_traces(side, i * APART)
    key = label_key(graphs, two)
    if words:
        notes.append(style.note("; ".join(words)) | {"yanchor": "top", "yshift": -16 * len(key)})
    nodes = node_trace(graphs, two[0], left), node_trace(graphs, two[1], right, APART)
    return figure(
        [*traces, *nodes],
        height,
        annotations=notes + key,
        xaxis=HIDDEN_AXIS | {"range": [-1.15, APART + 1.15]},
        yaxis=HIDDEN_AXIS | {"range": [-1.4, 1.2], "scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 30, "b": 36 if key and words else 20},
    )


def _drawn_at(drawn: Layout, nodes: np.ndarray) -> np.ndarray:
    """Each node's position in the drawing, or −1 if it is left out."""
    at = np.searchsorted(drawn.nodes, nodes).clip(max=len(drawn.nodes) - 1)
    return np.where(drawn.nodes[at] == nodes, at, -1)


def _turned(drawn: Layout, goals: np.ndarray, own: np.ndarray, scores: np.ndarray) -> Layout:
    u, _, vt = np.linalg.svd(drawn.places[own].T * (scores + 1e-9) @ goals)
    places = drawn.places @ u @ vt
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    return replace(drawn, places=places / (abs(places).max() or 1))


def _grades(found: NodeMatching, pair: GraphSet) -> list[tuple[str, float, np.ndarray]]:
    """The matches in a few groups: a name, a strength from 0 to 1, and a mask."""
    if isinstance(found, Assignment):
        # The levels that occur share the whole scale, so that no two look alike.
        scoring = found.scores > 0
        levels = np.unique(found.levels[scoring])[::-1]
        return [
            (f"level {k}", strength, scoring & (found.levels == k))
            for k, strength in zip(levels, np.linspace(1, 0, len(levels)), strict=True)
        ]
    share = found.scores * pair.n_nodes.max()
    whole, most = share > 0.999, share > 0.5
    return [("a whole node", 1, whole), ("over half", 0.7, most & ~whole), ("less", 0.3, ~most)]


def _segments(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """x and y of separate straight lines, for one trace."""
    return np.stack([starts, stops, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2).T


def partition(
    cloud: NodeCloud,
    level: int,
    learned: bool = True,
    marked: Sequence[tuple[int, Any]] = (),
    height: int = 360,
) -> go.Figure:
    """The nodes, coloured by their cell at one level of the learned tree or of the grid.

    Parameters:
        cloud: What `node_cloud` gave.
        level, learned: The depth of the cells, and whether they are the tree's or the grid's.
        marked: The number and name of up to two graphs, whose nodes stand out.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.partition(mfd.node_cloud(graphs[:10]), level=2)
    """
    cells = (cloud.learned if learned else cloud.grid)[:, level]
    shades = cells % len(style.PALETTE)

    def points(at: np.ndarray, marker: dict[str, Any], **more: Any) -> dict[str, Any]:
        x, y = cloud.points[at].astype(np.float32).T
        return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **more}

    size = 4 if len(cells) > 500 else 8
    traces = [
        points(shades == shade, {"color": colour(shade), "size": size, "opacity": 0.55}, **_QUIET)
        for shade in np.unique(shades)
    ]
    names = telling([name for _, name in marked], 20)
    for (graph, _), name, symbol in zip(
        marked, names, ("circle-open", "x-thin-open"), strict=False
    ):
        own = np.flatnonzero(cloud.graph == graph)
        own = own[:: -(-len(own) // 150) or 1]
        hover = [f"node {cloud.node[k] + 1}, cell {cells[k] + 1}" for k in own]
        marker = {"symbol": symbol, "size": size + 6, "color": GREY, "line": {"width": 2}}
        traces.append(points(own, marker, name=name, hovertext=hover, hoverinfo="text"))
    # Beyond 64 cells a side, the lines would hide the points.
    cuts = np.linspace(0, 1, 0 if learned or level > 6 else 2**level + 1)
    path = "".join(f"M{cut},0L{cut},1M0,{cut}L1,{cut}" for cut in cuts) or "M0,0L1,0L1,1L0,1Z"
    frame = HIDDEN_AXIS | {"range": [-0.04, 1.04]}
    kind, count = "Learned partition" if learned else "Grid", int(cells.max()) + 1
    return figure(
        traces,
        height,
        title=f"{kind}: {count:,} cell{'s' * (count != 1)} in use",
        shapes=[{"type": "path", "path": path, "line": {"color": GREY, "width": 0.6}}],
        xaxis=frame,
        yaxis=frame,
        legend={"orientation": "h", "y": 0, "yanchor": "top"},
        margin={"l": 10, "r": 10, "t": 40, "b": 56},  # Room for two rows of long names.
    )


def _across(tree: Hierarchy) -> np.ndarray:
    """Where each vertex stands: leaves evenly and in order, the others over their children."""
    paths = np.unique(np.vstack(tree.paths), axis=0)
    places = np.broadcast_to(np.arange(len(paths))[:, None], paths.shape)
    return np.bincount(paths.ravel(), places.ravel()) / np.bincount(paths.ravel())


def _top(tree: Hierarchy, deepest: int) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """A mask of the vertices to draw, and a note if it leaves some out."""
    levels = max(1, int((np.bincount(tree.levels).cumsum() <= MAX_VERTICES).sum()))
    levels = min(levels, deepest + 1)
    shown = tree.levels < levels
    words = f"levels 0 to {levels - 1} of {tree.levels.max()}"
    return shown, [] if shown.all() else [style.note(words) | {"y": 1}]


def _hover(tree: Hierarchy, vertices: np.ndarray) -> list[str]:
    return [
        f"level {tree.levels[v]}: weight {tree.weights[v]:.3f}, gain {tree.gains[v]:.3f}<br>"
        f"nodes here: {tree.counts[v, 0]:,} and {tree.counts[v, 1]:,}"
        for v in vertices
    ]


def hierarchy(
    tree: Hierarchy, names: Any = SIDES, height: int = 380, gains: bool = False
) -> go.Figure:
    """The branches that two graphs' nodes take. Where there is room, a vertex that both graphs
    reach shows its weight: the score of two nodes that part there.

    Parameters:
        tree: The `hierarchy` of a result of `match_nodes`.
        names: The two graphs' names.
        height: In pixels.
        gains: Show each vertex's own gain ω, in place of the sum of the gains down to it.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.hierarchy(mfd.match_nodes(graphs[:2]).hierarchy)
    """
    shown, notes = _top(tree, tree.levels.max())
    places = np.column_stack([_across(tree), tree.levels])
    children = np.flatnonzero(shown & (tree.parents >= 0))
    x, y = _segments(places[tree.parents[children]], places[children])
    line = {"color": GREY, "width": 0.8}
    traces = [{"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **_QUIET}]
    first, second = tree.counts.T > 0
    shared, names = first & second, telling(names, 20)
    numbers = tree.gains if gains else tree.weights
    roomy = np.bincount(tree.levels, shared)[tree.levels] <= 12
    for name, shade, mask in (
        ("both graphs", SHARED, shared),
        (f"only {names[0]}", colour(0), ~second),
        (f"only {names[1]}", colour(1), ~first),
    ):
        at = np.flatnonzero(mask & shown)
        sizes = 4 + 16 * np.sqrt(tree.counts[at].sum(axis=1) / tree.counts.sum(axis=1).max())
        trace: dict[str, Any] = {
            "type": "scatter",
            "mode": "markers+text",
            "name": name,
            "hoverinfo": "text",
        }
        trace |= {"x": places[at, 0], "y": places[at, 1], "hovertext": _hover(tree, at)}
        trace["text"] = [f"{numbers[v]:.2f}" if shared[v] and roomy[v] else "" for v in at]
        marker = {"color": shade, "size": sizes, "opacity": 1, "line": {"width": 0}}
        traces.append(trace | {"marker": marker, "textposition": "top center"})
    depth = int(tree.levels[shown].max())
    down = axis("level", range=[depth + 0.4, -0.6 - 0.15 * depth], tickvals=list(range(depth + 1)))
    return figure(traces, height, annotations=notes, xaxis=HIDDEN_AXIS, yaxis=down)


def vertex_histograms(tree: Hierarchy, names: Any = SIDES, height: int = 300) -> go.Figure:
    """Each graph's count at every vertex times its gain, one upwards and one downwards, and the
    part that they share. Left out are vertices that gain nothing, and levels far below the last
    one at which the graphs meet.

    Parameters:
        tree: The `hierarchy` of a result of `match_nodes`.
        names: The two graphs' names.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.vertex_histograms(mfd.match_nodes(graphs[:2]).hierarchy)
    """
    shown, notes = _top(tree, tree.levels[tree.counts.all(axis=1)].max(initial=1) + 1)
    order = np.lexsort((_across(tree), tree.levels))
    at = order[(shown & (tree.gains > 0))[order]]
    heights, x, hover = tree.histograms[at], np.arange(len(at)), _hover(tree, at)
    common, names = heights.min(axis=1), telling(names, 20)
    bar = {"type": "bar", "x": x, "hovertext": hover, "hoverinfo": "text"}
    traces = [
        bar | {"y": y, "base": base, "name": name, "marker": {"color": shade, "line": {"width": 0}}}
        for name, shade, y, base in (
            (names[0], colour(0), heights[:, 0], 0),
            (names[1], colour(1), -heights[:, 1], 0),
            ("shared", SHARED, 2 * common, -common),
        )
    ]
    levels, begins = np.unique(tree.levels[at], return_index=True)
    roomy = np.diff(begins, append=np.inf) > 0.02 * len(at)
    ticks = {
        "tickvals": begins - 0.5,
        "ticktext": np.where(roomy, levels.astype(str), " ").tolist(),
    }
    return figure(
        traces,
        height,
        barmode="overlay",
        bargap=0.15 if len(at) < 150 else 0,
        annotations=notes,
        xaxis=axis(
            "vertices, level by level", showgrid=True, gridcolor=FADED, tickangle=0, **ticks
        ),
        yaxis=axis("nodes × gain"),
    )
