"""The drawing of the graph under the pointer. It is fetched on demand, and runs nothing else."""

from pathlib import Path

import streamlit as st

from mfd_core import GraphSet
from mfd_core.plots.style import colour
from mfd_core.plots.thumbnails import thumbnail
from mfd_core.session.background import digest_of
from mfd_core.session.facts import Wanted
from pages.components.state import view

_component = st.components.v2.component(
    "peek", js=Path(__file__).with_suffix(".js").read_text("utf-8")
)


@st.fragment
def serve(graphs: GraphSet, marked: Wanted | None) -> None:
    view.redraw_if_changed()
    data: dict[str, object] = {"of": digest_of(graphs.digest, marked)}
    asked = st.session_state.get("peek", {}).get("asked") or {}
    if isinstance(i := asked.get("graph"), int) and 0 <= i < len(graphs):
        data |= {"graph": i, "picture": thumbnail(graphs, i, colour(0), marked)}
    _component(key="peek", data=data, on_asked_change=lambda: None)
