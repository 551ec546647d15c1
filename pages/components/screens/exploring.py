"""The exploring screen: the line, the map or two columns as axes, and the columns' histograms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mfd_core as mfd
from mfd_core import Study
from mfd_core.plots import columns, points
from mfd_core.plots.style import GREY, Colouring, colour
from mfd_core.plots.thumbnails import of_pattern, thumbnail
from mfd_core.session import methods
from mfd_core.session.answers import Profile
from mfd_core.session.facts import binned_columns
from mfd_core.session.methods import title_of
from pages.components.state import asking, dataset, jobs
from pages.components.text import count, plain
from pages.components.views import map_view, selecting
from pages.components.widgets import controls, show
from pages.components.widgets.method import Clustered

MAP, LINE = "the map", "the MMFD line"
#: Signposts on more clusters than this would hide the points.
MAX_SIGNPOSTS = 6


@dataclass(frozen=True)
class Look:
    #: None stands for the map's reliability.
    colours: Colouring | None
    map_choice: tuple[str, int]
    #: Two columns, or None for the map.
    axes: tuple[str, str] | None
    #: Whether lines join one unit's graphs.
    joined: bool


def places() -> Sequence[Any]:
    """The screen's two columns: for the pictures, and for the answer."""
    st.html(Path(__file__).with_suffix(".css"))
    return st.container(key="exploring").columns([2, 1])


def toolbar_and_line(state: Clustered, chosen: np.ndarray) -> Look:
    """The line is sent as soon as its colours are known, since a slider's user waits for it."""
    graphs = state.graphs
    bar = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="toolbar")
    with bar:
        colours = map_view.pick_colours(state)
    _line(state, colours or Colouring.of_clusters(state.labels), chosen)
    jobs.pause_if_changed("line", state.study, state.labels)
    with bar:
        selecting.search(graphs)
        selecting.search_structure(graphs)
        with st.popover("Axes"):
            names = [LINE, *jobs.run(state.study.table).columns[1:]]
            help = "The map, or any column against another."
            x = controls.choose("x", "Across", [MAP, *names], MAP, help=help)
            y = controls.choose("y", "Up", names, "nodes", help=help, disabled=x == MAP)
            map_choice = map_view.pick_map()
            help, label = "On the map, by lines.", f"Join each “{plain(state.study.unit)}”"
            joined = bool(state.study.unit) and controls.switch("joined", label, True, help=help)
        selecting.filter_by(state.study.table)
    return Look(colours, map_choice, None if x == MAP else (x, y), joined)


def _line(state: Clustered, colours: Colouring, chosen: np.ndarray) -> None:
    values = state.line()
    height = 170 if mfd.methods()[state.study.method].one_dimensional else 105
    figure = points.line(
        values, colours, state.graphs.names, chosen, points.line_title(state.graphs), height
    )
    if colours.numbers is not None:
        figure.update_traces(marker_showscale=False)
    show.graph_points(figure, "line", points.on_line(values), selecting.pick)


def scatter(state: Clustered, look: Look, chosen: np.ndarray) -> None:
    table = jobs.run(state.study.table)
    values = [pd.Series(state.line()) if name == LINE else table[name] for name in look.axes or ()]
    x, y = (columns.as_axis(name, values[k], k) for k, name in enumerate(look.axes or ()))
    places, colours = (
        np.column_stack([x[0], y[0]]),
        look.colours or Colouring.of_clusters(state.labels),
    )
    figure = points.on_axes(places, [x[1], y[1]], colours, state.graphs.names, chosen)
    show.graph_points(
        figure.update_layout(showlegend=False), "map", places, selecting.pick, grows=True
    )


def the_map(
    state: Clustered,
    mapped: Study,
    look: Look,
    chosen: np.ndarray,
    profiles: Sequence[Profile],
    place: Any,
) -> None:
    """The partial maps and the finished one share a `place`, so that the page does not jump."""
    graphs, colours = state.graphs, look.colours
    found = map_view.compute_map(mapped, *look.map_choice, colours, place)
    if colours is None:
        trust = asking.ask(mapped.trust, found)
        colours = Colouring(map_view.TRUST, np.zeros(len(graphs), int), ("",), trust)
    signposts = []
    for k, profile in enumerate(profiles if 1 < len(profiles) <= MAX_SIGNPOSTS else ()):
        i, named = profile.typical[0], profile.named_after
        tint = colour(k) if colours.title == "cluster" else GREY
        picture = of_pattern(named.pattern, graphs) if named else thumbnail(graphs, i, tint)
        signposts.append((i, profile.title.removeprefix("Cluster "), picture))
    units = methods.units_of(state.study) if look.joined else None
    figure = points.scatter_map(found, colours, graphs.names, chosen, signposts, units=units)
    with place:
        figure.update_layout(showlegend=False)
        show.graph_points(figure, "map", found, selecting.pick, grows=True)

    share = np.nanmean(asking.ask(mapped.trust, found))
    whose = f"{found.kind} map of {title_of(mapped.method)}"
    if mapped.method != state.study.method:
        whose = f"**{whose}**, since {title_of(state.study.method)} is only the line"
    placed = "" if found.mapped is None else f" It was laid out on {count(len(found.mapped))}."
    st.caption(
        f"{whose}. **{share:.0%}** of each graph's neighbours here are true ones.{placed}",
        help=f"Colour by “{map_view.TRUST}” to see where. In t-SNE, gaps and sizes mean nothing.",
    )


def histograms(state: Clustered, chosen: np.ndarray) -> None:
    """Brushing one, or clicking a bar, filters by its column."""
    binned = jobs.run(binned_columns, state.graphs)

    def brushed(bars: np.ndarray) -> None:
        dataset.narrow(binned[bars[0, 0]].as_filter(bars[bars[:, 0] == bars[0, 0], 1]))

    if binned:
        show.chart(columns.histograms(binned, chosen), "columns", brushed)
        st.caption("Drag across a histogram, or click a bar, to filter by it.")
