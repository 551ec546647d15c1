"""“Pin”: a screen's results, kept for the report with a note."""

from typing import Any

import streamlit as st

from mfd_core import InputError
from mfd_core.session import pins
from mfd_core.session.questions import Transcript
from mfd_core.session.view import PINS
from pages.components.state import asking, view
from pages.components.text import count, plain
from pages.components.widgets import shell

BOX = "pin box"


def pinned() -> list[pins.Pin]:
    return pins.parse(view.get(PINS))


def put(every: list[pins.Pin]) -> None:
    view.everything().put_or_drop(PINS, pins.to_text(every))


def offer() -> None:
    """It stands beside the heading, once the page has results."""
    asked = asking.transcript()
    results = pins.results_in(asked)
    if not results or not pins.can_be_asked_again(asked, view.session().graphs):
        return
    look = {"icon": ":material/push_pin:", "help": "Keep this for the report, with a note."}
    box = st.session_state["heading"].popover("Pin", key=BOX, on_change="rerun", **look)
    if not box.open:
        return
    title = pins.title_for(asked)
    name = f"pin {title} {results}"
    with box:
        with st.form(name, clear_on_submit=True, border=False, width=420):
            st.text_input("Title", title, key=f"{name} title", help="Its heading in the report.")
            st.text_area("Note", key=f"{name} note", help="What you make of it.")
            if len(results) > 1:
                how: dict[str, Any] = {
                    "key": f"{name} results",
                    "help": "Click one to leave it out.",
                }
                st.pills("What to pin", results, selection_mode="multi", default=results, **how)
            given = asked, name, dict(view.everything())
            st.form_submit_button("Pin to the report", type="primary", on_click=_pin, args=given)
        label = f"Go to the report ({count(len(pinned()), 'pin')})"
        st.page_link(shell.path("export"), label=label, icon=":material/description:")


def _pin(asked: Transcript, name: str, shown: dict[str, str]) -> None:
    given = st.session_state
    try:
        body = pins.body_of(asked, given.get(f"{name} results", pins.results_in(asked)), shown)
        title = given[f"{name} title"].strip() or pins.title_for(asked)
        put(pins.added(pinned(), pins.Pin(title, given[f"{name} note"].strip(), body)))
    except InputError as error:
        st.toast(plain(error))
        return
    given[BOX] = False
    st.toast(
        f"Pinned. The report, under *Data → Save and export*, has {count(len(pinned()), 'pin')}."
    )
