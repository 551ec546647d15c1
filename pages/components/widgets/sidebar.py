"""The sidebar's head: which data, steps and selection are in force, and the ways back."""

from typing import Any

import streamlit as st

from mfd_core import Study
from mfd_core.session import filters, steps
from pages.components.state import dataset, view
from pages.components.text import advice, count, plain
from pages.components.widgets import controls, shell, window


def data() -> Study:
    """The graphs to work on, under the default method. Call it once a page."""
    session = view.session()
    study = session.study()
    place = st.empty()  # It is always there, so that what follows keeps its place.
    if session.refused:
        place.error(plain("\n".join(session.refused)), icon=":material/error:")
        session.refused.clear()
    st.session_state["class universe"] = steps.all_classes(study.opened, study.steps)
    _notices()
    with st.sidebar:
        label = f"**{_short(study.opened.title)}** · {count(len(study.graphs))}"
        st.page_link(shell.path("data"), label=label)
        if study.steps:
            label = f"Undo: {plain(session.history.describe(study.steps))}"
            look = {"icon": ":material/undo:", "width": "stretch"}
            controls.once(label, "undo", on_click=session.history.undo, args=(study.steps,), **look)
        elif previous := session.keeper.way_back():
            same = previous.title == study.opened.title
            label = f"Back to {'your earlier work' if same else _short(previous.title)}"
            look = {"icon": ":material/history:", "width": "stretch"}
            controls.once(label, "back", on_click=session.reopen, args=(previous.id,), **look)
        _cut(study)
        _selection(study)
    return study


def _cut(study: Study) -> None:
    at = steps.cut_in(study.steps)
    if at is None and len(study.graphs) == 1 and study.graphs.n_edges[0]:
        st.page_link(
            shell.path(shell.HOME), label="Cut it into many graphs", icon=":material/content_cut:"
        )
    elif at is not None and (given := study.steps[at][1]).get("by") == "time":
        network = steps.apply_all(study.opened, study.steps[:at])
        window.control(network, given, lambda new: _recut(study.steps, new))


def _recut(done: list[steps.Step], arguments: dict[str, Any]) -> None:
    if lost := view.session().history.recut(done, arguments):
        words = plain("; ".join(map(steps.describe, lost)))
        st.toast(
            f"These do not fit the new windows: {words}. Undo brings them back.", duration="long"
        )


def _selection(study: Study) -> None:
    """Each filter in force, as a button that takes it off."""
    if not (every := dataset.filters_in_force()):
        return
    with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center", key="filters"):
        st.caption(f"{len(dataset.selected(study)):,} selected:", width="content")
        for k, one in enumerate(every):
            look: dict[str, Any] = {"icon": ":material/close:", "help": "Take this filter off."}
            words = plain(filters.describe(one)[:40])
            st.button(words, f"filter {k}", on_click=dataset.widen, args=(one,), **look)


def _short(title: str) -> str:
    return plain(title if len(title) <= 22 else f"{title[:20]}…")


def _notices() -> None:
    place, session = st.empty(), view.session()
    if not (lost := session.failure()) and not session.notices:
        return
    look: dict[str, Any] = {"icon": ":material/warning:"}
    with place.container():
        if lost:
            words, ways = st.columns([7, 1], vertical_alignment="center")
            other_way = "You can also save a workspace, under *Data*."
            words.warning(
                f"This work is not kept, so a reload may lose it. {plain(lost)} {other_way}", **look
            )
            ways.page_link(shell.path("data"), label="Recent")
            ways.button("Try again", on_click=session.shelf.retry, type="tertiary")
        if session.notices:
            words, ways = st.columns([7, 1], vertical_alignment="center")
            words.warning(advice("\n".join(session.notices)), **look)
            ways.button("Dismiss", on_click=session.notices.clear, type="tertiary")
