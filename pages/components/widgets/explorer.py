"""The exploring component on a page. It answers gestures itself, and reports the selection after.

Each layer is an element of its own. Streamlit does not send one again that the browser has.
"""

import itertools
from pathlib import Path
from typing import Any

import streamlit as st

from mfd_core import GraphSet
from mfd_core.plots.explorer import SCRIPT, STYLE, without_imports
from mfd_core.session import filters
from pages.components.state import dataset, jobs, view

_OWN = without_imports(Path(__file__).with_suffix(".js").read_text("utf-8"))
_PART = Path(__file__).with_name("explorer_part.js").read_text("utf-8")
_whole = st.components.v2.component("explorer", js=SCRIPT + _OWN, css=STYLE, isolate_styles=False)
_part = st.components.v2.component("explorer_part", js=_PART, isolate_styles=False)
_passing = itertools.count()


def mount(graphs: GraphSet, key: str, line_height: int) -> None:
    """The legend, the line and the map. `key` says which map is wanted; any other is dimmed."""
    of, count = graphs.digest, len(graphs)

    def changed() -> None:
        said = st.session_state["map"].get("changed") or {}
        if said.get("token") is not None and said["token"] == st.session_state.get("gesture heard"):
            return  # It was told twice.
        st.session_state["gesture heard"] = said.get("token")
        if said.get("of") == of:
            view.everything().take_gesture(said.get("filters"), said.get("colour"), count)

    data: dict[str, Any] = {"of": of, "count": count, "key": key}
    data["filters"] = jobs.run(filters.for_explorer, graphs, dataset.filters_in_force())
    data |= {"colour": view.get("colour", "cluster"), "line": line_height}
    data["heard"] = st.session_state.get("gesture heard")
    _whole(key="map", data=data, on_changed_change=changed)


def histograms() -> None:
    _part(key="columns", data={})


def feed(name: str, layer: bytes, passing: bool = False) -> None:
    """A `passing` layer is a job's result so far."""
    key = f"layer-{name}-{next(_passing)}" if passing else f"layer-{name}"
    _part(key=key, data=f"{name}{' passing' * passing}\n".encode() + layer, height=1)
