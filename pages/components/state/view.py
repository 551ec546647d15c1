"""The tab's `Session`, and its view as mirrored in the URL."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar
from urllib.parse import parse_qsl

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mfd_core.session import environment, kept
from mfd_core.session.background import digest_of
from mfd_core.session.state import Session
from mfd_core.session.view import PINS, View

P = ParamSpec("P")
T = TypeVar("T")
#: Longer values, such as a large selection, stay out of the URL. The shelf keeps them.
MAX_URL_VALUE = 6000
#: In the URL, this stands for all of them, so that Back finds them again.
LONG = "long"


def session() -> Session:
    """It starts from the URL and the cookies."""
    if "session" not in st.session_state:
        entries, cookies = st.query_params.to_dict(), st.context.cookies
        admitted = environment.holds_secret([entries.pop(environment.TOKEN, ""), *cookies.values()])
        sent = cookies.get(environment.BROWSER_COOKIE, "")
        new = Session(entries, sent if kept.is_id(sent) else kept.new_id(), admitted)
        new.view.drop(LONG)
        new.keeper.start(MAX_URL_VALUE)
        st.session_state["session"] = new
    return st.session_state["session"]


def bound(method: Callable[Concatenate[Any, P], T], part: str = "") -> Callable[P, T]:
    """A method of the session, or of a part of it, as a function."""
    return lambda *a, **k: method(getattr(session(), part) if part else session(), *a, **k)


put, drop = bound(View.put, "view"), bound(View.drop, "view")


def everything() -> View:
    return session().view


def get(name: str, default: str = "") -> str:
    return everything().get(name, default)


def redraw_if_changed() -> None:
    """A fragment's first call. Streamlit sends the changes of one instant together, and if a
    fragment's is among them, it runs the others' callbacks but draws only the fragment."""
    run = get_script_run_ctx()
    if run and run.fragment_ids_this_run and everything() != st.session_state.get("published"):
        st.rerun()


def publish() -> None:
    st.session_state["published"] = dict(everything())
    entries = {name: value for name, value in everything().items() if name != PINS}
    shown = {name: value for name, value in entries.items() if len(value) <= MAX_URL_VALUE}
    if long := {name: value for name, value in entries.items() if name not in shown}:
        shown[LONG] = digest_of(long)[:8]
        st.session_state.setdefault("long values", LRUCache(50))[shown[LONG]] = long
    if st.session_state.pop("returned", False):  # The browser takes no notice of an empty address.
        st.query_params.from_dict(shown or {"data": session().keeper.source_name()})
    elif shown != st.query_params.to_dict():
        st.query_params.from_dict(shown)


def return_to(query: str) -> None:
    """Take the view of an address in the browser's history."""
    entries = dict(parse_qsl(query.removeprefix("?")))
    entries.pop(environment.TOKEN, None)
    long = st.session_state.get("long values", {}).get(entries.pop(LONG, ""), {})
    session().keeper.go_back(entries | long)
    # Streamlit's own run after Back has put the later view into the address, unknown to this run.
    st.session_state["returned"] = True
