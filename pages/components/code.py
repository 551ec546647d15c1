"""“Show the code”: the current view as a script."""

import streamlit as st

from mfd_core.analysis import snippet
from pages.components import dataset
from pages.components.method import Setup


def call(function: str, setup: Setup, *before: object, method: str | None = None) -> str:
    """`mfd.function(graphs, ..., method=..., settings)` for the sidebar's choices."""
    first = ", ".join(["graphs", *map(str, before)])
    rest = snippet.arguments(setup.method, setup.settings, setup.landmarks)
    return f"mfd.{function}({first}, method={method or setup.method!r}{rest})"


def offer(*lines: str) -> None:
    box = st.expander("Show the code", icon=":material/code:", key="code", on_change="rerun")
    if box.open:
        with box:
            opened = dataset.source()
            st.code(snippet.script(dataset.source_name(), opened, dataset.steps(), lines))
