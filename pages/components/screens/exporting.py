"""The things to take away. Each file is made only when its button is clicked."""

import functools

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.session import methods
from mfd_core.session.files import safe_name, to_bytes
from pages.components.state import dataset, view
from pages.components.text import count
from pages.components.views import map_view
from pages.components.widgets import code, controls, show
from pages.components.widgets.method import Clustered


def scope(study: Study) -> np.ndarray:
    """The numbers of the graphs to export: all, or those selected."""
    everyone, chosen = np.arange(len(study.graphs)), dataset.selected(study)
    if not len(chosen):
        st.caption("To export only some, select them first on the Clusters page.")
        return everyone
    words = {"selection": f"The {len(chosen):,} selected", "all": f"All {count(len(everyone))}"}
    look = {"help": "Which graphs go into these files.", "style": "buttons"}
    which = controls.choose("export", "Export", words, "selection", show=words.__getitem__, **look)
    return everyone if which == "all" else chosen


def graph_files(graphs: GraphSet, chosen: np.ndarray) -> None:
    def write(format: str) -> bytes:
        return to_bytes(graphs if len(chosen) == len(graphs) else graphs[chosen], format)

    name = safe_name(graphs.title)
    help = "For PyTorch Geometric and other readers of TU datasets."
    tu, graphml = functools.partial(write, "tu"), functools.partial(write, "graphml")
    show.download("TU zip", tu, f"{name}.zip", "application/zip", help=help)
    help = "One file with all the graphs. Some tools read only the first."
    show.download("GraphML", graphml, f"{name}.graphml", "application/xml", help=help)


def table(state: Clustered, chosen: np.ndarray) -> None:
    frame, name = map_view.table_of(state), safe_name(state.graphs.title)
    show.download_table(lambda: frame.iloc[chosen], name, "Table (CSV)")


def workspace_file(study: Study, mapped: Study | None) -> None:
    choices = dataset.without_shelf(view.everything())
    show.download(
        "Workspace",
        lambda: methods.workspace_bytes(study, choices, mapped),
        code.workspace_name(study),
        "application/octet-stream",
        type="primary",
        help="One file, which later releases open too.",
    )
