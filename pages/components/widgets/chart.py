"""Plotly figures on a page.

Streamlit's own chart is torn down and rebuilt whenever its figure changes, which flickers and costs
more than the analysis; it also turns clicks off while the lasso is on. This one updates in place.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go
import plotly.io
import streamlit as st
from streamlit.components.v1 import declare_component

# The script sets the look, so no figure need carry a template.
plotly.io.templates.default = None

_SCRIPT = "".join(
    Path(__file__).with_name(name).read_text("utf-8") for name in ("chart.js", "chart_keys.js")
)
_component = st.components.v2.component("chart", js=_SCRIPT, isolate_styles=False)
# Declaring the folder as a component makes this server serve the Plotly package's own script.
_files = declare_component("plotly", path=Path(plotly.__file__).parent / "package_data")
_LIBRARY = f"component/{_files.name}/plotly.min.js?v={plotly.__version__}"


def preload() -> None:
    """Have the browser load Plotly while the first figure is still being computed."""
    _component(key="preload", data={"library": _LIBRARY})


def mount(
    figure: go.Figure,
    key: str,
    name: str,
    on_pick: Callable[[np.ndarray], None] | None,
    *,
    saving: bool = False,
    follows: dict[str, Any] | None = None,
) -> None:
    """`key` is unique on the page. A figure takes over from an earlier one of its `name`.

    `on_pick` gets the picked points' rows. `follows` is the tag of a sweep: see sliders.py.
    """

    def picked() -> None:
        if on_pick and (rows := st.session_state[key].get("picked")):
            on_pick(np.array(rows, int))

    height = figure.layout.height
    data = {"figure": plotly.io.to_json(figure, validate=False, remove_uids=False), "name": name}
    data |= {"library": _LIBRARY, "picks": bool(on_pick), "height": height, "follows": follows}
    _component(key=key, data=data | {"saving": saving}, height=height, on_picked_change=picked)
