"""Choosing graphs by name or by column, and looking at the chosen ones."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from mfd_core import recipe
from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots import drawings
from mfd_core.plots.style import Colouring
from pages.components import controls, dataset, jobs, show
from pages.components.text import count, plain

PER_PAGE = 18


def search(graphs: GraphSet) -> None:
    def find() -> None:
        wanted = st.session_state["search"].strip().casefold()
        names = pd.Series(graphs.names).astype(str).str.casefold()
        exact = names == wanted
        found = np.flatnonzero(exact if exact.any() else names.str.contains(wanted, regex=False))
        dataset.select(found if wanted else [])
        if wanted and not len(found):
            st.toast(f"No graph's name contains “{plain(wanted)}”.")

    help = "Selects the graph of that name, or all whose names contain it."
    st.text_input("Search by name", key="search", on_change=find, help=help, width=170)


def filter_by(table: Callable[[], pd.DataFrame], chosen: np.ndarray) -> None:
    """A pop-over that selects graphs by the value of any column."""
    box = st.popover("Filter", icon=":material/filter_alt:", key="filter", on_change="rerun")
    if not box.open:
        return
    with box:
        frame = table()
        column = st.selectbox("Column", frame.columns[1:], help="The value to filter on.")
        values = frame[column]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 12:
            ends = values.min().item(), values.max().item()
            low, high = st.slider("Range", *ends, ends, help="Both ends are included.")
            mask = values.between(low, high).to_numpy()
        else:
            texts = values.astype(str)
            options = sorted(texts.value_counts().index[:500])
            mask = texts.isin(st.multiselect("Values", options, help="Any of these.")).to_numpy()
        if len(chosen) and st.toggle(
            "Within the selection", help="Narrow it instead of replacing."
        ):
            mask = mask & np.isin(np.arange(len(mask)), chosen)
        found = np.flatnonzero(mask)
        st.button(f"Select {count(len(found))}", on_click=dataset.select, args=(found,))


def actions(graphs: GraphSet, chosen: np.ndarray) -> None:
    if not len(chosen):
        return
    row = st.container(horizontal=True)
    if len(chosen) < len(graphs):
        row.button(
            f"Isolate {count(len(chosen))}",
            on_click=dataset.change,
            args=(["keep", recipe.pack(chosen)],),
            help="Go on with these graphs alone, and cluster them again. The sidebar undoes it.",
            type="primary",
        )
    row.button("Clear", on_click=dataset.select, args=([],), help="Select nothing.")


def pick(points: np.ndarray) -> None:
    """What a click or a lasso on graphs does."""
    dataset.select(np.unique(points[:, 0]))


def gallery(
    graphs: GraphSet,
    chosen: np.ndarray,
    key: str,
    colours: Colouring,
    captions: list[str] | None = None,
    columns: int = 6,
    cell: int = 135,
) -> None:
    """Drawings of some graphs; a click selects one."""
    figure = jobs.run(
        f"gallery {key}",
        (graphs.digest, tuple(chosen), tuple(colours.codes[chosen]), tuple(captions or ())),
        lambda work: drawings.gallery(graphs, chosen, captions, colours.codes, columns, cell),
    )
    show.chart(figure, key, pick)


def page_of(chosen: np.ndarray, per_page: int = PER_PAGE) -> np.ndarray:
    """One page of the graphs `chosen`, with a control to turn it."""
    pages = -(-len(chosen) // per_page)
    page = 1
    if pages > 1:
        label, help = f"Page, of {pages:,}", f"{per_page} graphs are drawn at a time."
        page = controls.number("page", label, 1, pages, 1, help=help, style="box", width=170)
    return chosen[(page - 1) * per_page : page * per_page]
