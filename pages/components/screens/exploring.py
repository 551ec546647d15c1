"""The exploring screen: its toolbar, and the layers that the exploring component is fed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mfd_core import Study
from mfd_core.plots.explorer import layers
from mfd_core.session import first_look, frames, methods, specs
from mfd_core.session.answers import Map
from mfd_core.session.background import digest_of, key_of
from mfd_core.session.facts import column_names, label_word
from mfd_core.session.methods import title_of
from pages.components.state import asking, jobs
from pages.components.text import count, plain
from pages.components.views import map_view, selecting
from pages.components.widgets import controls, explorer, show, sliders
from pages.components.widgets.method import Clustered

MAP, LINE = "the map", "the MMFD line"


@dataclass(frozen=True)
class Look:
    map_choice: tuple[str, int]
    #: Two columns, or None for the map.
    axes: tuple[str, str] | None
    #: Whether lines join one unit's graphs.
    joined: bool

    def key(self, study: Study) -> str:
        """It tells this map from those that the browser may still hold."""
        return digest_of(repr(self.axes or (key_of(study), self.map_choice)))


def places() -> Sequence[Any]:
    """The screen's two columns: for the pictures, and for the answer."""
    st.html(Path(__file__).with_suffix(".css"))
    return st.container(key="exploring").columns([2, 1])


def toolbar(study: Study) -> Look:
    graphs = study.graphs
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="toolbar"):
        selecting.search(study.graphs)
        selecting.search_structure(study.graphs)
        with st.popover("Axes"):
            names = [
                LINE,
                *[label_word(graphs)] * (graphs.labels is not None),
                *column_names(graphs),
            ]
            help = "The map, or any column against another."
            x = controls.choose("x", "Across", [MAP, *names], MAP, help=help)
            y = controls.choose("y", "Up", names, "nodes", help=help, disabled=x == MAP)
            map_choice = map_view.pick_map()
            help, label = "On the map, by lines.", f"Join each “{plain(study.unit)}”"
            joined = bool(study.unit) and controls.switch("joined", label, True, help=help)
        selecting.filter_by(study.table)
    return Look(map_choice, None if x == MAP else (x, y), joined)


def mount(study: Study, look: Look) -> None:
    tall = specs.lookup(study.method).one_dimensional
    explorer.mount(study.graphs, look.key(study), 130 if tall else 76)


def feed_first_look(study: Study) -> None:
    """A new collection's line stands in grey until its clusters come, compiled or not."""
    graphs, sweep = study.graphs, frames.of_line(study)
    sliders.follow(study, [sweep])
    place = st.empty()
    if st.session_state.get("line shown") == graphs.digest:
        return
    if (values := jobs.run(first_look.line, study)) is not None:
        with place.container(gap=None):
            explorer.feed("clusters", layers.without_clusters(graphs), passing=True)
            explorer.feed("line", _line(study, values), passing=True)


def feed_line(state: Clustered) -> None:
    """The line is sent as soon as its colours are known, since a slider's user waits for it."""
    graphs = state.graphs
    explorer.feed("clusters", jobs.run(layers.of_clusters, graphs, state.labels))
    explorer.feed("line", jobs.run(_line, state.study, state.line()))
    st.session_state["line shown"] = graphs.digest
    jobs.pause_if_changed("line", state.study, state.labels)
    explorer.feed("graphs", jobs.run(layers.of_graphs, graphs, show.class_colours(graphs)))


def _line(study: Study, values: np.ndarray) -> bytes:
    """The line's layer, which says at which d it was drawn."""
    return layers.of_line(study.graphs, values, frames.of_line(study).tag(study))


def feed_axes(state: Clustered, look: Look) -> None:
    table = jobs.run(state.study.table)
    columns = [
        pd.Series(state.line(), name=LINE) if x == LINE else table[x] for x in look.axes or ()
    ]
    explorer.feed("map", layers.of_axes(state.graphs, look.key(state.study), *columns))


def feed_map(state: Clustered, mapped: Study, look: Look) -> None:
    """The map as it takes shape, and then how far to trust it."""
    graphs, key = state.graphs, look.key(state.study)

    def draw(partial: object) -> None:
        if isinstance(partial, Map):  # The distances may have to come first.
            explorer.feed("map", layers.of_map(graphs, key, partial.places, partial=True), True)

    places = asking.ask(mapped.map, *look.map_choice, draw=draw)
    units = methods.units_of(state.study) if look.joined else None
    explorer.feed("map", jobs.run(layers.of_map, graphs, key, places, units))
    trust = asking.ask(mapped.trust, places)
    explorer.feed("trust", jobs.run(layers.of_trust, graphs, trust))
    whose = f"{places.kind} map of {title_of(mapped.method)}"
    if mapped.method != state.study.method:
        whose = f"**{whose}**, since {title_of(state.study.method)} is only the line"
    placed = "" if places.mapped is None else f" It was laid out on {count(len(places.mapped))}."
    share = np.nanmean(trust)
    st.caption(
        f"{whose}. **{share:.0%}** of each graph's neighbours here are true ones.{placed}",
        help=f"Colour by “{layers.TRUST}” to see where. In t-SNE, gaps and sizes mean nothing.",
    )


def feed_labels(state: Clustered, mapped: Study, look: Look) -> None:
    levels = asking.ask(mapped.levels, shown=False)
    layer = jobs.run(layers.of_levels, state.graphs, look.key(state.study), levels)
    explorer.feed("levels", layer)


def feed_no_map(state: Clustered, look: Look) -> None:
    explorer.feed("map", layers.without_map(state.graphs, look.key(state.study)))
