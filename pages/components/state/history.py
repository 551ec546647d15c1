"""Opening other data and adding steps, as functions for the pages."""

import streamlit as st

from mfd_core import GraphSet, InputError
from mfd_core.session import steps
from mfd_core.session.source import Source
from mfd_core.session.state import Session
from pages.components.state.view import bound, session

open_named = bound(Session.open_named)


def open_own(opening: GraphSet | Source) -> None:
    with st.spinner("Keeping these graphs…"):
        session().open_own(opening)


def change(step: steps.Step, on: list[steps.Step]) -> None:
    try:
        session().history.change(step, on)
    except InputError as error:
        st.toast(str(error))
