"""The things to take away. Each file is made only when its button is clicked."""

import functools

import numpy as np
import streamlit as st

from mfd_core import workspace
from mfd_core.analysis.mapping import Map, Origin, SavedMap
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.write import safe_name, to_bytes
from mfd_core.report import html_report
from mfd_core.runtime.work import Work
from pages.components import code, controls, dataset, map_view, show, view
from pages.components.method import Clustered
from pages.components.text import count


def scope(graphs: GraphSet) -> np.ndarray:
    """The numbers of the graphs to export: all, or those selected."""
    everyone, chosen = np.arange(len(graphs)), dataset.selection(graphs)
    if not len(chosen):
        st.caption("To export only some, select them first on the Clusters page.")
        return everyone
    words = {"selection": f"The {len(chosen):,} selected", "all": f"All {count(len(graphs))}"}
    look = {"help": "Which graphs go into these files.", "style": "buttons"}
    which = controls.choose("export", "Export", words, "selection", show=words.__getitem__, **look)
    return everyone if which == "all" else chosen


def graph_files(graphs: GraphSet, chosen: np.ndarray) -> None:
    def write(format: str) -> bytes:
        return to_bytes(graphs if len(chosen) == len(graphs) else graphs[chosen], format)

    name = safe_name(graphs.title)
    help = "For PyTorch Geometric, GraKeL and other readers of TU datasets."
    tu, graphml = functools.partial(write, "tu"), functools.partial(write, "graphml")
    show.download("TU zip", tu, f"{name}.zip", "application/zip", help=help)
    help = "One file with all the graphs. Some tools read only the first."
    show.download("GraphML", graphml, f"{name}.graphml", "application/xml", help=help)


def table(state: Clustered, chosen: np.ndarray) -> None:
    frame, name = map_view.table_of(state), safe_name(state.setup.graphs.title)
    show.download_table(lambda: frame.iloc[chosen], name, "Table (CSV)")


def report(state: Clustered, layout: tuple[str, int], found: Map) -> None:
    setup, script = state.setup, code.script(*code.clusters_and_map(state, *layout))

    def write() -> bytes:
        page = html_report(state.space, state.algorithm, state.result.labels, found, script, Work())
        return page.encode(errors="replace")

    name, help = f"{safe_name(setup.graphs.title)}-report.html", "Opens in any browser, offline."
    show.download("Report (HTML)", write, name, "text/html", type="primary", help=help)


def workspace_file(state: Clustered, layout: tuple[str, int], found: Map) -> None:
    # Left to their defaults, these could differ in another release or on a slower machine.
    fixed = {"method": state.setup.method}
    if not state.space.fitted.method.has_embedding:
        fixed["landmarks"] = str(state.setup.landmarks)
    choices = {name: value for name, value in view.everything().items() if name != "data"}
    saved = SavedMap(found, Origin.of(state.space, *layout))
    whole = workspace.Workspace(dataset.source(), choices | fixed, saved)
    name = safe_name(whole.graphs.title) + workspace.EXTENSION
    show.download(
        "Workspace",
        lambda: workspace.to_bytes(whole),
        name,
        "application/octet-stream",
        type="primary",
        help="One file, which later releases open too.",
    )
