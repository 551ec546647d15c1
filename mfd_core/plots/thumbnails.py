"""Small pictures of graphs, molecules and patterns, as data URLs."""

import html
from dataclasses import replace
from typing import Any

import numpy as np

from mfd_core.analysis.levels import Group
from mfd_core.analysis.why.places import have_places
from mfd_core.graphs.columns import shown
from mfd_core.graphs.convert import from_molecules
from mfd_core.graphs.cores import Molecules, have_structures
from mfd_core.graphs.differences import differing_atoms, differing_nodes
from mfd_core.graphs.graphset import GraphSet, take
from mfd_core.graphs.layout import MAX_NODES, Layout, curled, layout
from mfd_core.graphs.patterns import search
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.search import Wanted
from mfd_core.graphs.patterns.words import is_chemical
from mfd_core.graphs.places import in_square
from mfd_core.graphs.subgraphs import induced, mean_graph
from mfd_core.plots.node_colours import label_colours, node_colours
from mfd_core.plots.style import GREY, HOSTILE, MARK, data_url, png_url
from mfd_core.runtime import cache

#: In a larger graph, a match is drawn with only the nodes around it.
AROUND = 60
#: Above this mean degree a drawing is a hairball, and the matrix is shown instead. Half of it is
#: enough where most pairs are linked.
DENSE = 16
#: A graph of up to so many nodes is drawn, however dense.
SMALL = 12


def thumbnail(graphs: GraphSet, i: int, plain: str = GREY, marked: Wanted | None = None) -> str:
    """Graph `i`, with a match of `marked` lit up. `plain` colours nodes that have no labels."""

    def draw() -> str:
        if picture := molecule(graphs, i, 160, marked):
            return picture
        nodes = search.match(graphs, i, marked) if isinstance(marked, Pattern) else None
        if nodes is not None and isinstance(marked, Pattern):
            return _with_match(graphs, i, node_colours(graphs, i, plain), marked, nodes)
        if is_dense(graphs, i):
            return _matrix(graphs, i, plain)
        return nodes_and_edges(graphs, i, plain)

    return cache.remember(("thumbnail", graphs.digest, int(i), plain, marked), draw)


def with_differences(graphs: GraphSet, pair: tuple[int, int], plain: str = GREY) -> list[str]:
    """Two graphs, each with the part lit up that the other lacks. Dense ones are not marked."""

    def draw() -> list[str]:
        if are_drawn_as_molecules(graphs) and len(both := Molecules(graphs).at(pair)) == 2:
            marks = zip(both, differing_atoms(*both), strict=True)
            return [_molecule(each, 160, atoms.tolist()) for each, atoms in marks]
        if any(is_dense(graphs, i) or graphs.n_nodes[i] > MAX_NODES for i in pair):
            return [thumbnail(graphs, i, plain) for i in pair]
        pictures = []
        for i, nodes in zip(pair, differing_nodes(graphs[list(pair)]), strict=True):
            drawn = placed(graphs, i)
            lit = np.flatnonzero(np.isin(drawn.nodes, nodes)).repeat(2).reshape(-1, 2)
            pictures.append(_picture(drawn, node_colours(graphs, i, plain), lit))
        return pictures

    return cache.remember(("differences", graphs.digest, pair, plain), draw)


def nodes_and_edges(graphs: GraphSet, i: int, plain: str = GREY) -> str:
    """Graph `i` as a drawing, however dense it is."""
    return _picture(placed(graphs, i), node_colours(graphs, i, plain))


def of_group(graphs: GraphSet, group: Group, tint: str = GREY) -> str:
    """The core that a group of molecules shares, or else the group's typical graph. Always SVG."""
    if group.core:
        return cache.remember(("core", group.core), lambda: _core(group.core))
    picture = thumbnail(graphs, group.typical, tint)
    if picture.startswith("data:image/svg"):
        return picture
    return _svg([f'<image href="{picture}" x="-100" y="-100" width="200" height="200"/>'])


def _core(smiles: str) -> str:
    from rdkit import Chem
    from rdkit.Chem.Draw import rdMolDraw2D

    canvas = rdMolDraw2D.MolDraw2DSVG(160, 120)
    options: Any = canvas.drawOptions()
    options.padding, options.minFontSize, options.bondLineWidth = 0.03, 10, 1.5
    options.fixedBondLength = 24
    core = Chem.MolFromSmiles(smiles)
    for atom in core.GetAtoms():
        if not atom.GetAtomicNum():
            atom.SetProp("atomLabel", "R")
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, core)
    canvas.FinishDrawing()
    return data_url("svg+xml", canvas.GetDrawingText().encode())


def is_dense(graphs: GraphSet, i: int) -> bool:
    n = graphs.n_nodes[i]
    degree = np.ptp(graphs.indptr[graphs.offsets[[i, i + 1]]]) / n
    return bool(n > SMALL and (degree > DENSE or degree > max(DENSE, n) / 2))


def shows_part(graphs: GraphSet, i: int, marked: Wanted | None) -> bool:
    """Whether `thumbnail` leaves some of the graph's nodes out."""
    if are_drawn_as_molecules(graphs):
        return False
    if isinstance(marked, Pattern) and search.match(graphs, i, marked) is not None:
        return bool(_room_around_match(graphs, i) < graphs.n_nodes[i])
    return bool(graphs.n_nodes[i] > MAX_NODES and not is_dense(graphs, i))


def _room_around_match(graphs: GraphSet, i: int) -> int:
    n = int(graphs.n_nodes[i])
    return 10 if is_dense(graphs, i) else AROUND // 2 if n > AROUND else n


def are_drawn_as_molecules(graphs: GraphSet) -> bool:
    return have_structures(graphs)


def placed(graphs: GraphSet, i: int) -> Layout:
    """Graph `i`'s layout. Where a few nodes are shared, each has one place in every graph,
    unless that would crowd all of this one's into a corner."""
    if in_square(take(graphs.node_places, graphs.nodes_of(i))) is not None:
        return layout(graphs[i])

    def fixed() -> np.ndarray | None:
        if graphs.n_nodes.max() > MAX_NODES or len(graphs.indices) > 5e6 or not have_places(graphs):
            return None
        whole, codes = mean_graph(graphs)
        whole = whole.replace(node_places=None)
        return layout(whole).places[codes] if whole.n_nodes[0] <= MAX_NODES else None

    places, drawn = (
        cache.remember(("fixed layout", graphs.content_digest), fixed),
        layout(graphs[i]),
    )
    if places is None:
        return drawn
    own = places[graphs.nodes_of(i)]
    is_crowded = len(own) > SMALL and own.var(axis=0).sum() < drawn.places.var(axis=0).sum() / 3
    return drawn if is_crowded else replace(drawn, places=own)


def strokes(drawn: Layout) -> list[tuple[float, bool, np.ndarray]]:
    """Edges in a few groups of one width each: the width, whether negative, and the edges."""
    sizes = abs(drawn.weights)
    widths = np.ones(len(sizes))
    if len(sizes) and np.ptp(sizes) > 0:
        widths = 0.4 * np.ceil(5 * sizes / sizes.max())
    signed = np.copysign(widths, drawn.weights)
    return [(abs(w), w < 0, drawn.edges[signed == w]) for w in np.unique(signed)]


def _picture(drawn: Layout, colours: list[str], lit: np.ndarray | None = None) -> str:
    """`lit` holds pairs of positions in `drawn.nodes`, which get a broad stroke behind them."""
    places = np.rint(drawn.places * (86, -86)).astype(int)
    radius = np.clip(30 / np.sqrt(len(places)), 2.5, 10)
    parts = []
    if lit is not None:
        look = f'stroke="{MARK}" stroke-width="{2 * radius + 7:.0f}" stroke-linecap="round"'
        parts.append(f'<path d="{_path(places[lit])}" {look}/>')
    for width, negative, edges in strokes(drawn):
        dash = ' stroke-dasharray="3"' if negative else ""
        thick = width * radius / (3 if len(drawn.edges) < 4 * len(places) else 6)
        tint = HOSTILE if negative else GREY
        thick *= 0.6 if drawn.directed else 1
        parts.append(
            f'<path d="{_path(places[edges])}" stroke="{tint}" stroke-width="{thick:.1f}"{dash}/>'
        )
        if drawn.directed:
            parts.append(
                _heads(places[edges], radius, 1.3 * radius if len(drawn.edges) < 30 else 6, tint)
            )
    for node, (x, y) in zip(drawn.nodes, places.tolist(), strict=True):
        parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{colours[node]}"/>')
    return _svg(parts)


def _with_match(
    graphs: GraphSet, i: int, colours: list[str], pattern: Pattern, nodes: np.ndarray
) -> str:
    graph = graphs[i]
    near, room = np.arange(graph.n_nodes[0]), _room_around_match(graphs, i)
    if room < len(near):
        near = _around(graph, nodes, room)
    drawn = layout(induced(graph, near, np.array([len(near)])))
    ends = [edge[:2] for edge in pattern.edges] + [(u, u) for u in range(len(nodes))]
    return _picture(drawn, [colours[u] for u in near], np.searchsorted(near, nodes[ends]))


def _around(graph: GraphSet, nodes: np.ndarray, count: int) -> np.ndarray:
    from scipy.sparse.csgraph import dijkstra

    hops = dijkstra(
        abs(graph.undirected.adjacency()), indices=nodes, unweighted=True, min_only=True, limit=4
    )
    nearest = np.argsort(hops, kind="stable")[: max(count, len(nodes))]
    return np.sort(nearest[np.isfinite(hops[nearest])])


def _matrix(graphs: GraphSet, i: int, plain: str) -> str:
    """Shared nodes keep their order; others are sorted so that neighbours stand together."""
    from PIL import Image, ImageColor
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    matrix = graphs.adjacency(i)
    n, order = matrix.shape[0], np.arange(matrix.shape[0])
    if not have_places(graphs):
        order = np.argsort(reverse_cuthill_mckee(abs(matrix), symmetric_mode=not graphs.directed))
    side, entries = min(n, 100), matrix.tocoo()
    block = order * side // n
    values = np.log1p(abs(entries.data) / np.median(abs(entries.data)))
    cell = block[entries.row] * side + block[entries.col]
    cells, signs = (np.bincount(cell, x, side**2) for x in (values, entries.data))
    ink = 0.08 + 0.92 * cells / np.percentile(cells[cells > 0], 98)
    tints = np.array([ImageColor.getrgb(tint) for tint in (plain, HOSTILE)], np.uint8)
    picture = Image.fromarray(tints[(signs < 0).astype(int)].reshape(side, side, 3))
    picture.putalpha(Image.fromarray(np.uint8(255 * np.minimum(ink, 1)).reshape(side, side)))
    return png_url(picture.resize((side * -(-200 // side),) * 2, Image.Resampling.NEAREST))


def molecule(graphs: GraphSet, i: int, size: int, marked: Wanted | None = None) -> str | None:
    """None for a graph that RDKit cannot draw."""
    if not are_drawn_as_molecules(graphs):
        return None
    from rdkit import Chem, rdBase

    found = search.molecule_of(graphs, i)
    if found is None or not found.GetNumAtoms():
        return None
    atoms: list[int] = []
    if isinstance(marked, str):
        atoms = list(found.GetSubstructMatch(search.smarts_query(marked)))
    elif marked and (nodes := search.match(from_molecules([found]), 0, marked)) is not None:
        atoms = nodes.tolist()
    with rdBase.BlockLogs():
        return _molecule(found if atoms else Chem.RemoveHs(found), size, atoms)


def _molecule(drawn: Any, size: int, atoms: list[int]) -> str:
    from PIL import ImageColor
    from rdkit.Chem.Draw import rdMolDraw2D

    canvas = rdMolDraw2D.MolDraw2DSVG(size * 4 // 3, size)
    options: Any = canvas.drawOptions()
    options.setHighlightColour(tuple(part / 255 for part in ImageColor.getrgb(MARK)))
    options.padding = 0.02
    options.highlightRadius, options.highlightBondWidthMultiplier = 0.6, 5
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, drawn, highlightAtoms=atoms)
    canvas.FinishDrawing()
    return data_url("svg+xml", canvas.GetDrawingText().encode())


def of_pattern(pattern: Pattern, graphs: GraphSet) -> str:
    """Its nodes carry their labels, in the colours that those have in `graphs`."""
    from scipy.spatial.distance import pdist

    ends = np.array([edge[:2] for edge in pattern.edges], int).reshape(-1, 2)
    places, colours = curled(len(pattern.labels), ends) * (74, -74), label_colours(graphs)
    radius = float(np.clip(0.4 * pdist(places).min(initial=100), 8, 25).round())
    lines, words = [], []
    head = float(np.clip(0.3 * pdist(places).min(initial=200), 22, 36))
    plain = 0.4 if pattern.directed else 0.7  # A bare node leaves room for the arrowheads.
    for u, v, label, sign in pattern.arcs():
        tint = HOSTILE if sign < 0 else GREY
        ends = places[[u, v]]
        across = (ends[1] - ends[0])[::-1] * (1, -1) / np.linalg.norm(ends[1] - ends[0])
        count = int(np.ceil(label)) if is_chemical(pattern) else 1
        for k in range(count):
            dash = ' stroke-dasharray="6"' if sign < 0 or (k and label % 1) else ""
            path = _path(np.rint(ends + 11 * (k - (count - 1) / 2) * across))
            lines.append(f'<path d="{path}" stroke="{tint}" stroke-width="5"{dash}/>')
        if pattern.directed:
            gap = radius * (plain if pattern.labels[v] is None else 1)
            lines.append(_heads(ends[None], gap, head, tint))
        if label is not None and not is_chemical(pattern):
            words.append(_word(label, ends.mean(axis=0) + 14 * across, 22, GREY))
    for label, place in zip(pattern.labels, places, strict=True):
        size, fill = round(radius * (plain if label is None else 1)), colours.get(label, GREY)
        lines.append(f'<circle cx="{place[0]:.0f}" cy="{place[1]:.0f}" r="{size}" fill="{fill}"/>')
        if label is not None:
            words.append(_word(label, place, 1.3 * radius, "#FFFFFF"))
    return _svg([*lines, *words])


def _word(label: object, place: np.ndarray, size: float, colour: str) -> str:
    word = shown(label)[:4]
    font = f'font-family="sans-serif" font-size="{size * min(1, 2 / max(len(word), 1)):.0f}"'
    where = f'x="{place[0]:.0f}" y="{place[1]:.0f}" text-anchor="middle" dy="0.35em"'
    return f'<text {where} {font} font-weight="bold" fill="{colour}">{html.escape(word)}</text>'


def _path(ends: np.ndarray) -> str:
    return "".join(f"M{a:g} {b:g}L{c:g} {d:g}" for a, b, c, d in ends.reshape(-1, 4).tolist())


def _heads(ends: np.ndarray, gap: float, length: float, tint: str) -> str:
    """An arrowhead for each of the (arcs, 2, 2) `ends`, whose tip stops `gap` before the target."""
    along = ends[:, 1] - ends[:, 0]
    along = along / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1)
    tip, across = ends[:, 1] - gap * along, 0.4 * length * along[:, ::-1] * (1, -1)
    corners = np.rint(
        np.hstack([tip, tip - length * along + across, tip - length * along - across])
    )
    path = "".join("M{:g} {:g}L{:g} {:g}L{:g} {:g}Z".format(*row) for row in corners.tolist())
    return f'<path class="heads" d="{path}" fill="{tint}"/>'


def _svg(parts: list[str]) -> str:
    box = 'width="200" height="200" viewBox="-100 -100 200 200"'
    whole = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(parts)}</svg>'
    return data_url("svg+xml", whole.encode(errors="replace"))
