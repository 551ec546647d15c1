import streamlit as st

import mfd_core as mfd
from pages.components.screens import preparing
from pages.components.state import asking, history
from pages.components.widgets import code, controls, method, shell, sidebar

shell.begin("Prepare", "Thin out or rescale the graphs before they are compared.")
data = sidebar.data()
form, picture = st.columns([1, 2], gap="medium")
with form:
    arguments = preparing.arguments(data.graphs)
    help = "The steps run from top to bottom. The sidebar undoes them."
    if (
        controls.once(
            "Apply to all graphs", "apply", disabled=not arguments, type="primary", help=help
        )
        and arguments
    ):
        history.change(["prepare", arguments], data.steps)
        st.rerun()
with picture:
    preparing.preview(data.graphs, asking.ask(mfd.prepare, data.graphs, **arguments))
with st.sidebar:
    preparing.sharpness(method.as_left(data, "mfd"))
code.offer()
