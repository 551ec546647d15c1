"""The timeline's curves, and under them a change, the matrix and the path, or the film."""

import numpy as np
import streamlit as st

from mfd_core.plots import networks, timelines
from mfd_core.session import choices, methods
from mfd_core.session.answers import CAME, LEFT, STAYED, Timeline, Turnover
from mfd_core.session.facts import have_places, shown
from mfd_core.session.study import varied
from pages.components.state import asking, dataset, jobs, view
from pages.components.text import count, plain
from pages.components.views import map_view, selecting, why
from pages.components.widgets import controls, show
from pages.components.widgets.method import Clustered

CHANGE, MATRIX, ODD, PLAY = "Before and after", "Matrix and path", "Odd ones", "Play"
SIDES = "after", "before"


def curves(state: Clustered, found: Timeline) -> None:
    def pick(points: np.ndarray) -> None:
        graphs = points[points[:, 0] >= 0]
        if len(graphs):
            selecting.pick(graphs)
        else:
            view.put("change", -1 - points[0, 0])
            view.put("along", CHANGE)

    line, chosen = state.line(shown=False), dataset.selected(state.study)
    show.chart(
        timelines.over_time(state.graphs, found, line, state.labels, chosen), "timeline", pick
    )


def details(state: Clustered, found: Timeline, ask: str | None) -> None:
    graphs = state.graphs
    offered = {
        CHANGE: len(found.changes),
        MATRIX: True,
        ODD: len(found.odd),
        PLAY: have_places(graphs),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        name = controls.tabs("along", [name for name, wanted in offered.items() if wanted])
        show.download_table(lambda: found.table, "changes", "Changes")
        selecting.actions(state.study, dataset.selected(state.study))
    if name == CHANGE:
        _change(state, found)
    elif name == PLAY:
        show.chart(jobs.run(networks.film, graphs, found.order), "film")
    elif name == ODD:
        st.caption(
            "These lie far from the other graphs between the same two changes, or are bursts: far "
            "more active than those around them."
        )
        selecting.gallery(graphs, selecting.page_of(found.odd), "odd", show.class_colours(graphs))
    else:
        _matrix_and_path(state, found, ask)


def _change(state: Clustered, found: Timeline) -> None:
    graphs, times = state.graphs, [shown(time) for time in found.table["time"]]
    k = controls.choose(
        "change",
        "Change",
        range(len(times)),
        found.strongest,
        help="Or click its mark above the curves.",
        show=lambda k: plain(times[k]),
        style="buttons",
    )
    before, after = found.sides(k)
    st.markdown(plain(asking.read(found.in_size, graphs, k)))
    st.caption(
        f"“After” is the {count(len(after))} from {plain(times[k])} on, and “before” the "
        f"{len(before):,} up to then. The change is in {found.table['asked'][k]}."
    )
    if have_places(graphs):
        _turnover(asking.ask(found.turnover, graphs, k))
    sides = asking.ask(found.contrast, graphs, k, shown=False)
    answer = asking.ask(state.study.explain, *sides, picked=True, sides=SIDES)
    if answer.places:
        show.figure(
            jobs.run(networks.before_and_after, graphs, before, after, answer.places), "change"
        )
    why.in_full(graphs, answer, SIDES)


def _turnover(nodes: Turnover) -> None:
    st.subheader("Who came, left and changed", anchor=False)
    st.markdown(plain(nodes.summary))
    kinds = {"Everyone": None, "Left": LEFT, "Came": CAME, "Stayed": STAYED}
    offered = [name for name, status in kinds.items() if len(nodes.of(status))]
    if not offered:
        return
    name = controls.tabs("who", offered)
    short = dict.fromkeys([*SIDES, "change"], st.column_config.NumberColumn(format="%.3g"))
    show.table(nodes.of(kinds[name]), name.lower(), height=220, column_config=short)
    st.caption(
        "The columns before and after are a node's mean total weight in a graph. The change adds "
        "up how far each of its edges moved, so new partners count too."
    )


def _matrix_and_path(state: Clustered, found: Timeline, ask: str | None) -> None:
    study = methods.for_question(state.study, ask)
    left, right = st.columns(2)
    with left:
        rows, title = found.order[timelines.rows_of(found)], methods.title_of(study.method)
        distances = asking.ask(varied(study).distances, rows).to_numpy()
        show.pair_chart(timelines.matrix(found, distances, f"{title}, in order"), "in-order")
        st.caption("Dark is alike. A cycle shows as stripes, and a regime as a square.")
    with right:
        if mapped := map_view.mapped_study(study):
            places = asking.ask(mapped.map, *choices.map_in(view.everything()))
            title = f"The path across the map of {methods.title_of(mapped.method)}"
            show.chart(
                timelines.path(found, places, state.graphs.names, title), "path", selecting.pick
            )
