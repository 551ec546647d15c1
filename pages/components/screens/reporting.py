"""The report's pins, to reword, reorder or remove, and its download."""

import dataclasses
from collections.abc import Callable
from typing import Any

import streamlit as st

from mfd_core import Study
from mfd_core.session import pins, replay
from mfd_core.session.background import digest_of
from mfd_core.session.files import safe_name
from mfd_core.session.pins import Pin
from mfd_core.session.report import page, usual, writing
from mfd_core.session.view import PINS
from pages.components.state import dataset, jobs, view
from pages.components.text import plain
from pages.components.widgets import pinning, show


def listing() -> None:
    if not (every := pinning.pinned()):
        st.write(
            "One page that opens offline and prints: the map, the audit, and what sets the classes "
            "or periods apart, with its Methods and its script. To choose your own results, use "
            "*Pin* at the top of any page that has some."
        )
        return
    st.write("Your pins in this order, under a summary. Its Methods and its script follow them.")
    for place, pin in enumerate(every):
        _row(pin, place, len(every))


def _row(pin: Pin, place: int, count: int) -> None:
    """Its keys follow the pin, so a click on a row that has since moved still reaches it."""
    key = f"pin {digest_of(pin.body)}"

    def change(edit: Callable[[list[Pin], int], object]) -> None:
        every = pinning.pinned()
        if pin.body in (bodies := [each.body for each in every]):
            edit(every, bodies.index(pin.body))
            pinning.put(every)

    def reword(every: list[Pin], at: int) -> None:
        title, note = (st.session_state[f"{key} {name}"].strip() for name in ("title", "note"))
        every[at] = dataclasses.replace(every[at], title=title, note=note)

    def remove(every: list[Pin], at: int) -> None:
        st.session_state["unpinned"] = view.get("kept"), at, every.pop(at)

    st.session_state[f"{key} title"], st.session_state[f"{key} note"] = pin.title, pin.note
    with st.container(horizontal=True, vertical_alignment="top", gap="xsmall"):
        look: dict[str, Any] = {
            "on_change": change,
            "args": (reword,),
            "label_visibility": "collapsed",
        }
        st.text_input("Title", key=f"{key} title", help="Its heading.", width=300, **look)
        more: dict[str, Any] = {
            "placeholder": "Your note",
            "height": 68,
            "help": "What you make of it.",
        }
        st.text_area("Note", key=f"{key} note", **more, **look)
        buttons = {
            "Up": (lambda every, at: every.insert(max(at - 1, 0), every.pop(at)), place == 0),
            "Down": (lambda every, at: every.insert(at + 1, every.pop(at)), place == count - 1),
            "Remove": (remove, False),
        }
        for label, (edit, is_off) in buttons.items():
            st.button(label, f"{key} {label}", on_click=change, args=(edit,), disabled=is_off)


def download(study: Study) -> None:
    """Pins are worked out here, where that shows its progress. Their wording is added last."""
    source, live, saved = dataset.opened(), view.everything(), pinning.pinned()
    asked = dict(live)
    is_shared, place = dataset.source_name() == "own", st.container(horizontal=True)
    with place:
        _undo()
    bodies = sorted(pin.body for pin in saved)
    answered = {body: jobs.run(replay.section_of, body, source) for body in bodies}
    sections = writing.titled([answered[pin.body] for pin in saved], saved)
    for section in sections:
        for remark in section.remarks:
            st.warning(plain(f"{section.title}: {remark}"), icon=":material/warning:")

    def write() -> bytes:
        # A note that was typed just before the click has reached the view, but not this run.
        now = [pin for pin in pins.parse(live[PINS]) if pin.body in answered]
        own = writing.titled([answered[pin.body] for pin in now], now)
        return page.to_bytes(source, own or usual.sections(study, asked, None), is_shared)

    name = f"{safe_name(page.title_of(source, sections))}-report.html"
    help = "Opens in any browser, offline."
    with place:
        show.download("Report (HTML)", write, name, "text/html", type="primary", help=help)


def _undo() -> None:
    def restore() -> None:
        if st.session_state.pop("unpinned", None):
            every = [each for each in pinning.pinned() if each.body != pin.body]
            pinning.put([*every[:at], pin, *every[at:]])

    kept, at, pin = st.session_state.get("unpinned", (None, 0, None))
    if kept == view.get("kept"):
        st.button(f"Bring back “{plain(pin.title[:40])}”", icon=":material/undo:", on_click=restore)
