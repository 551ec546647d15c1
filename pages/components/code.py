"""“Show the code”: the current view as a script."""

import streamlit as st

from mfd_core.analysis import snippet
from pages.components import dataset
from pages.components.method import Clustered, Setup


def call(function: str, setup: Setup, *before: object, method: str | None = None) -> str:
    """`mfd.function(graphs, ..., method=..., settings)` for the sidebar's choices."""
    first = ", ".join(["graphs", *map(str, before)])
    rest = snippet.arguments(setup.method, setup.settings, setup.landmarks)
    return f"mfd.{function}({first}, method={method or setup.method!r}{rest})"


def clusters_and_map(state: Clustered, kind: str, perplexity: int) -> list[str]:
    setup = state.setup
    return [
        f"labels = {call('cluster', setup, state.n_clusters, method=state.algorithm)}.labels",
        f"places = {call('graph_map', setup)[:-1]}, kind={kind!r}, perplexity={perplexity})",
        "figure = mfd.plots.scatter_map(places, labels, graphs.names)",
    ]


def script(*lines: str) -> str:
    """`lines`, after those that load the current dataset as `graphs`."""
    loading = snippet.dataset_lines(dataset.source_name(), dataset.source(), dataset.steps())
    return snippet.script([*loading, *lines])


def offer(*lines: str, on_dataset: bool = True) -> None:
    box = st.expander("Show the code", icon=":material/code:", key="code", on_change="rerun")
    if box.open:
        with box:
            st.code(script(*lines) if on_dataset else snippet.script(lines))
