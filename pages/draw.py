import numpy as np
import streamlit as st

from mfd_core import Study
from mfd_core.plots import matrices
from mfd_core.session import pins, source
from mfd_core.session.files import sketch
from pages.components.state import dataset, history
from pages.components.views import editor, matrix_view
from pages.components.widgets import code, controls, method, pinning, shell, show, sidebar

shell.begin("Draw", "Change a graph by hand, and watch its distances to the others move.")
sidebar.data()
sketches = editor.drawings()
graphs = sketch.to_graphs(sketches)

with st.container(horizontal=True, vertical_alignment="center"):
    i = editor.toolbar(sketches)
    st.space("stretch")
    help = "Select the graphs of the open dataset that contain this drawing."
    if st.button("Find it in the dataset", icon=":material/search:", help=help):
        dataset.select([])
        dataset.narrow(["pattern", sketches[i].as_pattern().to_text()])
        st.switch_page(shell.path("clusters"))
    help = "The other pages then work on these drawings."
    if controls.once(
        "Use as the dataset", "drawings", type="primary", icon=":material/arrow_forward:", help=help
    ):
        own = list(filter(pins.is_on_drawings, pinning.pinned()))
        history.open_own(graphs)
        pinning.put(own)
        st.switch_page(shell.path("distances"))

sheet, tables = st.columns(2, gap="medium")
with sheet:
    editor.sheet(sketches, i)
    editor.edge_list(sketches, i)
data = Study(source.drawn("graphs", graphs))
right = method.panel(data, "probe-mmfd" if graphs.directed else "mfd")
with tables:
    found = {}
    for study in method.as_left(right, "mmfd"), right:
        found[study.method] = matrix_view.distances(study, np.arange(len(graphs)))
        figure = matrices.toy_table(graphs, found[study.method], method.title_of(study.method))
        show.chart(figure.update_layout(height=105 + 44 * len(graphs)), study.method)
    st.caption(matrix_view.LEGEND)
    with st.expander("Download the tables", icon=":material/download:"):
        for name, distances in found.items():
            st.caption(method.title_of(name))
            matrix_view.downloads(graphs, distances, name)
code.offer()
