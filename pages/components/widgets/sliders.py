"""Views that follow the sliders for d and β while they are dragged, from frames sent ahead.

The browser asks for the frames once the page is finished, so they delay nothing on it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from mfd_core import Study
from mfd_core.session import frames
from pages.components.state import jobs, view

_component = st.components.v2.component(
    "sliders", js=Path(__file__).with_suffix(".js").read_text("utf-8")
)


def follow(study: Study, sweeps: Sequence[frames.Sweep] = ()) -> None:
    """While the sliders are not at `study`'s values, all on the page but the `sweeps` is dimmed."""
    _serve(frames.position_of(study), [sweep for sweep in sweeps if sweep.picture and sweep.stops])


@st.fragment
def _serve(at: dict[str, str], sweeps: list[frames.Sweep]) -> None:
    view.redraw_if_changed()
    data: dict[str, Any] = {"at": at, "keys": [sweep.key for sweep in sweeps]}
    data["stops"] = [sweep.count for sweep in sweeps]
    if asked := st.session_state.get("sliders", {}).get("asked"):
        so_far, done = jobs.meanwhile(frames.compute, sweeps)
        is_new = so_far and (done or not asked.get("hasSome"))
        data |= {"frames": so_far if is_new else None, "done": done}
    _component(key="sliders", data=data, on_asked_change=lambda: None)
