"""A first look at a collection: its summary, its distributions and its graphs."""

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.plots import charts, drawings
from mfd_core.plots.adjacencies import adjacency_gallery
from mfd_core.session import steps
from mfd_core.session.facts import label_in_words, other_notes, overview
from pages.components.state import history, jobs
from pages.components.text import advice, count, plain
from pages.components.views import selecting
from pages.components.widgets import controls, show

COLUMNS, ROWS = 5, 3
MAX_PILLS = 16


def summary(graphs: GraphSet) -> None:
    st.subheader(plain(graphs.title[:80]), anchor=False)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, value in jobs.run(overview, graphs).items():
            st.metric(plain(name), plain(value), width="content")


def notes(graphs: GraphSet) -> None:
    """The note on direction has a line of its own."""
    if said := other_notes(graphs.notes):
        label = f"{count(len(said), 'note')} on what was assumed or changed"
        with st.expander(label, expanded=len(said) <= 3, icon=":material/info:"):
            st.markdown("\n".join(f"- {advice(note)}" for note in said[:100]))


def class_choice(study: Study) -> None:
    """One click makes any column the class."""
    columns = list(study.graphs.columns)
    if not columns:
        return
    key, now = f"class {len(study.steps)}", steps.class_column(study.steps)
    st.session_state[key] = now if now in columns else None

    def choose() -> None:
        if column := st.session_state[key]:
            history.change(["class", column], study.steps)

    label, help = "Use a column as the class", "The classes that there are now stay, as a column."
    if len(columns) <= MAX_PILLS:
        st.pills(label, columns, format_func=plain, key=key, on_change=choose, help=help)
    else:
        st.selectbox(label, columns, None, key=key, on_change=choose, help=help)


def distributions(graphs: GraphSet) -> None:
    colours = show.class_colours(graphs)
    figures = {
        "nodes": charts.histogram(graphs.n_nodes, "nodes", colours, height=210),
        "edges": charts.histogram(graphs.n_edges, "edges", colours, height=210),
    }
    if colours.numbers is not None:
        figures["classes"] = charts.histogram(colours.numbers, colours.title, height=210)
    elif graphs.labels is not None:
        figures["classes"] = charts.class_counts(colours, 210)
        figures["classes"].update_xaxes(tickangle=-30 * (len("".join(colours.names)) > 24))
    for column, (key, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        with column:
            show.chart(figure.update_layout(showlegend=False), key)


def gallery(graphs: GraphSet) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        looks = "Drawings", "Adjacency", "Table"
        help = (
            "An adjacency heatmap has a row and a column for each node, and a mark for each edge."
        )
        look = controls.choose("look", "Show", looks, looks[0], help=help, style="buttons")
        if look != "Table":
            chosen = selecting.page_of(np.arange(len(graphs)), COLUMNS * ROWS)
    if look == "Table":
        show.table(jobs.run(Study(graphs, "size").table), "graphs")
        return
    codes = show.class_colours(graphs).numbered()
    if look == "Adjacency":
        figure = jobs.run(adjacency_gallery, graphs, chosen, COLUMNS)
    else:
        figure = jobs.run(drawings.gallery, graphs, chosen, None, codes, COLUMNS)
    many, one = st.columns([7, 3])
    with many:
        show.chart(figure, "gallery", selecting.look_closer)
        st.caption("Click a graph for a closer look.")
    with one:
        i = controls.graph("a", "A closer look", graphs)
        draw = drawings.adjacency if look == "Adjacency" else drawings.portrait
        show.chart(jobs.run(draw, graphs, i, 280), "graph")
        sizes = f"{count(graphs.n_nodes[i], 'node')}, {count(graphs.n_edges[i], 'edge')}"
        st.caption(plain(" · ".join(filter(None, [sizes, label_in_words(graphs, i)]))))
