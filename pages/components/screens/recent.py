"""The list of kept work, each with a way to reopen or forget it."""

import time
from typing import Any

import streamlit as st

from mfd_core.session import keeper, kept
from mfd_core.session.view import WAITING
from pages.components.state import view
from pages.components.text import duration, plain
from pages.components.widgets import controls, shell

#: More rows than this are drawn only on request, as they slow the page down.
FIRST_ROWS = 20


def listing() -> None:
    session = view.session()
    entries = session.shelf.entries() if session.sees_all else session.keeper.entries()
    if not entries:
        return
    # It makes way for the summary of what has just been opened, unless room has to be made.
    is_new = st.session_state.get("uploads") or view.get("kept") or view.get(WAITING)
    wanted = not is_new or bool(session.shelf.failures)
    with st.expander("Recent", expanded=wanted, icon=":material/history:"):
        height: Any = 230 if len(entries) > 4 else "content"
        every = len(entries) <= FIRST_ROWS or st.toggle(
            f"Show all {len(entries):,}", key="all kept"
        )
        with st.container(height=height, border=False):
            for entry in entries if every else entries[:FIRST_ROWS]:
                _row(entry, keeper.copies(entry, entries))


def _row(entry: kept.Entry, copies: list[str]) -> None:
    session = view.session()
    is_open, can_open = entry.id == view.get("kept"), session.keeper.can_open(entry)
    seconds = time.time() - entry.used
    facts = [
        *session.keeper.facts(entry),
        "just now" if seconds < 90 else f"{duration(seconds)} ago",
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(entry.title[:60])}** · {plain(' · '.join(facts))}", width="stretch")
        label = "Is open" if is_open else "Reopen"
        if controls.once(label, f"reopen {entry.id}", disabled=is_open or not can_open):
            if entry.page:
                session.view.update(entry.view)
            else:
                session.reopen(entry.id)
            st.switch_page(shell.path(entry.page or "clusters"))
        with st.popover("Forget", key=f"forget {entry.id}", type="tertiary"):
            st.caption("Deletes the app's copy and your work on it, for good. Your own files stay.")
            forget = session.forget
            if copies:
                label = f"Delete all {len(copies) + 1} with these graphs"
                controls.once(label, f"all {entry.id}", on_click=forget, args=(entry.id, *copies))
            label = "Delete only this work" if copies else "Delete it"
            controls.once(label, f"forget {entry.id}", on_click=forget, args=(entry.id,))
