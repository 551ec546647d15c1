"""The box that takes the user's own embedding or distances for the graphs that are open."""

import streamlit as st

from mfd_core import InputError
from pages.components.state import view
from pages.components.text import plain
from pages.components.widgets import shell, uploads

ABOUT = (
    "An embedding with a row for each of the open graphs, or a square matrix of their distances, "
    "as a table or a `.npy` file. Rows go by name, or without names by order. Every page then "
    "offers it as the method *Your own model*."
)


def box() -> None:
    key = f"box model {st.session_state.get('boxes', 0)}"

    def take() -> None:
        if not (files := uploads.taken(key)):
            return
        st.session_state["boxes"] = st.session_state.get("boxes", 0) + 1
        try:
            st.toast(plain(view.session().open_with_model(files[0])), duration="long")
            st.session_state["go to"] = shell.HOME
        except InputError as error:
            st.session_state["model refused"] = str(error)

    st.caption(ABOUT)
    st.file_uploader("Points or distances", key=key, on_change=take, help=ABOUT)
    if cause := st.session_state.pop("model refused", ""):
        st.error(plain(cause), icon=":material/error:")
