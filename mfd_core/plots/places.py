"""Where two groups of graphs on shared nodes differ: as matrices, and as a drawing."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mfd_core.analysis.why.places import Places
from mfd_core.graphs.places import in_square
from mfd_core.plots import style
from mfd_core.plots.style import FAR, GREY, HIDDEN_AXIS, NEAR, figure, text

#: The most edges on the ring, and the most names along an axis or around the ring.
MAX_CHORDS, MAX_NAMES = 400, 32


def mean_matrices(places: Places, sides: tuple[str, str], by_group: bool) -> go.Figure:
    """Both sides' mean matrices on one scale, and their difference."""
    names, means = places.matrices(by_group, 200)
    if not by_group and np.count_nonzero(means) < 0.05 * means.size:  # It would look blank.
        names, means = places.matrices(by_group, 50)
    scaled, logged = places.shared.scaled(means), places.shared.unit is not None
    difference = scaled[0] - scaled[1]
    reach = float(abs(difference).max()) or 1.0
    words = [text(name, 20) for name in names]
    alike = {"colorscale": style.SCALE, "zmin": float(scaled.min()), "zmax": float(scaled.max())}
    apart = {"colorscale": style.DIVERGING, "zmin": -reach, "zmax": reach}
    if scaled.min() < 0:
        most = float(abs(scaled).max())
        alike = {"colorscale": style.DIVERGING, "zmin": -most, "zmax": most}
    less = " less ".join(places.contrast.named or ("the first", "the second"))
    titles = [text(title, 34) for title in (*sides, less)]
    ticks: dict[str, Any] = {"showticklabels": False}
    if len(names) <= MAX_NAMES:
        ticks = {"tickvals": list(range(len(names))), "ticktext": words, "tickfont": {"size": 10}}
    traces, axes, notes = [], {}, []
    for k, (values, scale) in enumerate(
        zip((*scaled, difference), (alike, alike, apart), strict=True)
    ):
        n, left = str(k + 1) if k else "", k * 0.34
        bar = {"orientation": "h", "thickness": 8, "len": 0.3, "x": left + 0.16, "y": 1.02}
        bar |= {"yanchor": "bottom", "ypad": 0, "title": {"text": titles[k], "side": "top"}}
        cells = {
            "type": "heatmap",
            "z": values.astype(np.float32),
            "xaxis": f"x{n}",
            "yaxis": f"y{n}",
        }
        hover = {"hovertemplate": "%{z:.3g}<extra></extra>", "colorbar": bar}
        traces.append(cells | scale | hover)
        frame = style.axis("", showgrid=False, constrain="domain")
        axes[f"xaxis{n}"] = (
            frame | ticks | {"domain": [left, left + 0.32], "anchor": f"y{n}", "tickangle": -90}
        )
        down = {
            "autorange": "reversed",
            "scaleanchor": f"x{n}",
            "anchor": f"x{n}",
            "constraintoward": "top",
        }
        axes[f"yaxis{n}"] = frame | ticks | down | ({"showticklabels": False} if k else {})
    what = "summed weight" if by_group else "weight"
    notes.append(f"log of the mean {what}" if logged else f"mean {what}")
    notes[0] += ", from row to column" * places.shared.directed + text(places.contrast.adjusted, 70)
    if not by_group and len(names) < len(places.shared.names):
        notes.append(f"the {len(names)} nodes that differ most")
    note = style.note("; ".join(notes)) | {"y": 1, "yanchor": "bottom", "yshift": 66}
    return figure(
        traces,
        470 if len(names) <= MAX_NAMES else 390,
        margin={"l": 10, "r": 10, "t": 88, "b": 10},
        annotations=[note],
        **axes,
    )


def differing_edges(places: Places, side: str, height: int = 560) -> go.Figure:
    """The edges that differ for certain, or else as a network. The nodes stand at their own
    places, seen from above, or else on a ring, by group."""
    shared, passed = places.shared, places.passed()
    if in_networks := passed.empty:
        passed = places.edges[places.edges["network"] > 0]
    shown = passed.head(MAX_CHORDS)
    ends, order = shared.pairs[shown.index], places.order()
    spots = in_square(shared.coordinates)
    on_ring = spots is None
    if on_ring and len(order) > MAX_CHORDS and len(shown):
        order = order[np.isin(order, ends)]
    angles = np.zeros(len(shared.names))
    angles[order] = 2 * np.pi * (np.arange(len(order)) + 0.5) / len(order)
    if spots is None:
        spots = np.column_stack([-np.sin(angles), np.cos(angles)])
    traces, where = [], places.contrast.sides[0] if places.contrast.named else f"in {side}"
    for word, tint, own in (
        (places.ways[0], FAR, shown["effect"] < 0),
        (places.ways[1], NEAR, shown["effect"] > 0),
    ):
        x, y = _arcs(spots[ends[own]], 0.4 if on_ring else 1).T
        line = {"color": tint, "width": 0.8 if len(shown) > 60 else 1.6}
        look = {"mode": "lines", "line": line, "opacity": 0.6, "hoverinfo": "skip"}
        if shared.directed:
            heads = np.tile([0] * 7 + [9, 0, 0], int(own.sum()))
            head = {"symbol": "arrow", "angleref": "previous", "size": heads, "color": tint}
            look |= {"mode": "lines+markers", "marker": head | {"line": {"width": 0}}}
        traces.append(
            {"type": "scatter", "x": x, "y": y, "name": f"{word} {text(where, 33)}", **look}
        )
    runs = shared.names[order] if shared.groups is None else shared.groups[order]
    codes, labels = pd.factorize(runs, use_na_sentinel=False)
    tints = [GREY if code % 2 and shared.groups is not None else "#5F6B7A" for code in codes]
    dots = {"mode": "markers", "marker": {"color": tints, "size": 6}, "showlegend": False}
    dots |= {"hovertext": [text(name) for name in shared.names[order]], "hoverinfo": "text"}
    traces.append({"type": "scatter", "x": spots[order, 0], "y": spots[order, 1], **dots})
    degrees, notes = np.bincount(ends.ravel(), minlength=len(angles)), []
    if height > 300 and on_ring:
        middles = np.bincount(codes, angles[order]) / np.bincount(codes)
        busy = np.bincount(codes, degrees[order])
        notes = _around(middles, labels, np.argsort(-busy, kind="stable"))
    elif height > 300:
        notes = _beside(spots, shared.names, degrees)
    what = f"{len(passed):,} pairs" + " that differ as a network" * in_networks
    what = f"the clearest {len(shown)} of {what}" if len(shown) < len(passed) else what
    notes.append(style.note(what + text(places.contrast.adjusted, 50)))
    frame = HIDDEN_AXIS | {"range": [-1.55, 1.55] if height > 300 and on_ring else [-1.15, 1.15]}
    return figure(
        traces, height, xaxis=frame, yaxis=frame | {"scaleanchor": "x"}, annotations=notes
    )


def _arcs(ends: np.ndarray, straight: float) -> np.ndarray:
    """Lines between (edges, 2, 2) ends, parted by NaN. Below 1, they bend towards the centre."""
    t = np.r_[np.linspace(0, 1, 9), np.nan][:, None]
    first, second = ends[:, :1], ends[:, 1:]
    curve = (1 - t) ** 2 * first + straight * t * (1 - t) * (first + second) + t**2 * second
    return curve.reshape(-1, 2).astype(np.float32)


def _beside(spots: np.ndarray, names: np.ndarray, degrees: np.ndarray) -> list[dict[str, Any]]:
    """The names of the nodes with most edges, where no better one is in the way."""
    taken: list[int] = []
    for k in np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)].tolist():
        clear = (abs(spots[taken] - spots[k]) > (0.42, 0.09)).any(axis=1).all()
        if clear and len(taken) < MAX_NAMES // 2:
            taken.append(k)
    look = {"showarrow": False, "yshift": 11, "font": {"size": 10}}
    return [{"text": text(names[k], 16), "x": spots[k, 0], "y": spots[k, 1], **look} for k in taken]


def _around(angles: np.ndarray, labels: np.ndarray, by_rank: np.ndarray) -> list[dict[str, Any]]:
    """Labels that point away from the centre, where no better one is in the way."""
    taken: list[int] = []
    for k in by_rank.tolist():
        if len(taken) < MAX_NAMES and (np.cos(angles[taken] - angles[k]) < np.cos(0.08)).all():
            taken.append(k)
    notes = []
    for k in taken:
        words = text(labels[k], 16)
        reach = 1.06 + 0.016 * len(words)
        place = {"x": -reach * np.sin(angles[k]), "y": reach * np.cos(angles[k])}
        turn = (-np.degrees(angles[k])) % 180 - 90
        notes.append(
            {"text": words, "showarrow": False, "textangle": turn, "font": {"size": 10}, **place}
        )
    return notes
