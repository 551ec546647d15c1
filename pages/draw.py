import numpy as np
import streamlit as st

from mfd_core import sketch
from mfd_core.plots import matrices
from pages.components import dataset, editor, matrix_view, method, shell, show

shell.begin("Draw", "Change a graph by hand, and watch its distances to the others move.")
dataset.current()
sketches = editor.drawings()
graphs = sketch.to_graphs(sketches)

with st.container(horizontal=True, vertical_alignment="center"):
    i = editor.toolbar(sketches)
    st.space("stretch")
    help = "The other pages then work on these drawings."
    if st.button("Use as the dataset", type="primary", icon=":material/arrow_forward:", help=help):
        dataset.open_own(graphs)
        st.switch_page(shell.path("distances"))

sheet, tables = st.columns(2, gap="medium")
with sheet:
    editor.sheet(sketches, i)
    editor.edge_list(sketches, i)
mfd = method.panel(graphs, "mfd")
with tables:
    found = {}
    for setup in method.setup_for("mmfd", graphs, rank=mfd.settings["rank"]), mfd:
        found[setup.method] = setup.space(f"drawn {setup.method}").between(np.arange(len(graphs)))
        figure = matrices.toy_table(graphs, found[setup.method], setup.title)
        show.chart(figure.update_layout(height=105 + 44 * len(graphs)), setup.method)
    st.caption(matrix_view.LEGEND)
    with st.expander("Download the tables", icon=":material/download:"):
        for name, distances in found.items():
            st.caption(method.title_of(name))
            matrix_view.downloads(graphs, distances, name)
