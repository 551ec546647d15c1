"""Choosing graphs by name or by column, and looking at the chosen ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.plots import drawings
from mfd_core.plots.style import Colouring
from mfd_core.session import filters, selection
from mfd_core.session.facts import Wanted, are_molecules
from mfd_core.session.specs import FEW
from pages.components.state import dataset, history, jobs, view
from pages.components.text import count, plain
from pages.components.widgets import controls, shell, show

PER_PAGE = 18


def search(graphs: GraphSet) -> None:
    def find() -> None:
        wanted = st.session_state["search"].strip()
        found = selection.by_name(graphs.names, wanted)
        if len(found) == 1:
            dataset.select(found)
        elif len(found):
            dataset.narrow(["name", wanted])
        elif wanted:
            st.toast(f"No graph's name contains “{plain(wanted)}”.")
        st.session_state["search"] = ""

    help = "Selects the graph of that name, or keeps those whose names contain it."
    st.text_input("Search by name", key="search", on_change=find, help=help, width=170)


def search_structure(graphs: GraphSet) -> None:
    def find() -> None:
        if wanted := st.session_state["structure"].strip():
            dataset.narrow(["pattern", wanted])
        st.session_state["structure"] = ""

    help = (
        "Keeps the graphs that contain a pattern. Type edges, as in 1-2-3-1 for a triangle, where "
        "1:C is a node with the label C; a finding's name; or for molecules, SMARTS. To draw one, "
        "go to *Draw*."
    )
    example = "C1CC1" if are_molecules(graphs) else "1-2-3-1"
    look: dict[str, Any] = {"help": help, "width": 190, "placeholder": f"such as {example}"}
    st.text_input("Search by structure", key="structure", on_change=find, **look)


def filter_by(table: Callable[[], pd.DataFrame]) -> None:
    """A pop-over that keeps the graphs with some values of any column."""
    box = st.popover("Filter", key="filter", on_change="rerun")
    if not box.open:
        return
    with box:
        frame = table()
        column = st.selectbox("Column", frame.columns[1:], help="The value to filter on.")
        values = frame[column]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 12:
            ends = values.min().item(), values.max().item()
            new = [
                "range",
                column,
                *st.slider("Range", *ends, ends, help="Both ends are included."),
            ]
        else:
            options = sorted(values.dropna().astype(str).value_counts().index[:500])
            new = ["values", column, st.multiselect("Values", options, help="Any of these.")]
        st.button("Apply", on_click=dataset.narrow, args=(new,), disabled=new[2] == [])


def marked(graphs: GraphSet) -> Wanted | None:
    """The pattern that was searched for, to light up in drawings."""
    return filters.pattern_in(graphs, dataset.filters_in_force())


def actions(study: Study, chosen: np.ndarray) -> None:
    if not (every := dataset.filters_in_force()):
        return
    with st.container(horizontal=True, gap="xsmall", key="actions"):
        if 0 < len(chosen) < len(study.graphs):
            controls.once(
                f"Isolate {count(len(chosen))}",
                "isolate",
                on_click=history.change,
                args=(filters.isolating(study.graphs, chosen, every), study.steps),
                help="Go on with these graphs alone, and cluster them anew. The sidebar undoes it.",
                type="primary",
            )
            _naming(study, chosen)
        if 1 < len(chosen) <= FEW and st.button(
            "As a table", help="Their distances, as in the paper."
        ):
            view.drop("scope")
            st.switch_page(shell.path("distances"))
        st.button("Clear", on_click=dataset.select, args=([],), help="Select nothing.")


def _naming(study: Study, chosen: np.ndarray) -> None:
    def name() -> None:
        column, st.session_state["naming"] = st.session_state["naming"].strip(), ""
        if column in (*study.table().columns, *study.graphs.columns, "cluster"):
            st.toast(f"There is a column “{plain(column)}” already. Choose another name.")
        elif column:
            history.change(["name", column, selection.pack(chosen)], study.steps)
            st.session_state["name box"] = False

    with st.popover("Name", key="name box", on_change="rerun"):
        help = (
            "It becomes a column of yes and no, which is saved and exported. "
            "*Data → Open and browse* can make it the class."
        )
        st.text_input(
            "A name for the selection", key="naming", max_chars=60, on_change=name, help=help
        )


def pick(points: np.ndarray) -> None:
    """A click selects one graph. A lasso works within the other filters."""
    chosen = np.unique(points[:, 0])
    if len(chosen) == 1:
        dataset.select(chosen)
    else:
        dataset.narrow(["picked", selection.pack(chosen)])


def gallery(
    graphs: GraphSet,
    chosen: np.ndarray,
    key: str,
    colours: Colouring,
    captions: list[str] | None = None,
    columns: int = 6,
    cell: int = 135,
    on_pick: Callable[[np.ndarray], None] = pick,
    pattern: Wanted | None = None,
) -> None:
    """Drawings of some graphs; by default, a click selects one."""
    lit = pattern or marked(graphs)
    figure = jobs.run(
        drawings.gallery, graphs, chosen, captions, colours.numbered(), columns, cell, lit
    )
    show.chart(figure, key, on_pick)


def page_of(chosen: np.ndarray, per_page: int = PER_PAGE) -> np.ndarray:
    """One page of the graphs `chosen`, with a control to turn it."""
    pages = -(-len(chosen) // per_page)
    page = 1
    if pages > 1:
        label, help = f"Page, of {pages:,}", f"{per_page} graphs are drawn at a time."
        page = controls.number("page", label, 1, pages, 1, help=help, style="box", width=170)
    return chosen[(page - 1) * per_page : page * per_page]


def scope(study: Study, fewest: int) -> np.ndarray:
    """The selection if it has enough graphs, or all. The user sees which, and can switch."""
    everyone, chosen = np.arange(len(study.graphs)), dataset.selected(study)
    if not fewest <= len(chosen) < len(everyone):
        return everyone
    words = {"selection": f"The {len(chosen):,} selected", "all": f"All {count(len(everyone))}"}
    look: dict[str, Any] = {
        "help": "The selection stays as it is.",
        "style": "buttons",
        "show": words.__getitem__,
    }
    return (
        everyone
        if controls.choose("scope", "Show", words, "selection", **look) == "all"
        else chosen
    )


def look_closer(picked: np.ndarray) -> None:
    """What a click does where it must leave the selection alone."""
    view.put("a", picked[0, 0])
