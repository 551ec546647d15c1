import streamlit as st

from mfd_core.plots.style import Colouring
from pages.components import dataset, exporting, map_view, method, shell

shell.begin("Save and export", "Take the results, your work in progress or the graphs with you.")
graphs = dataset.current()
status = st.container()
report, workspace = st.columns(2, border=True)
report.subheader("A report to share", anchor=False)
report.write(
    "One page that opens offline: the data, settings, scores, map, clusters and findings, with "
    "the code that repeats them."
)
workspace.subheader("A workspace to come back to", anchor=False)
workspace.write(
    "The graphs, your changes, settings and selection, and the map. To go on where you left off, "
    "drop the file on *Open and browse*."
)
with st.container(border=True):
    st.subheader("The graphs, for other tools", anchor=False)
    st.write(
        "As they are now, with names, classes, weights and node data. The table has a row for each "
        "graph, with its cluster and statistics."
    )
    chosen = exporting.scope(graphs)
    files = st.container(horizontal=True)
with files:
    exporting.graph_files(graphs, chosen)

with status:
    state = method.clustered(graphs)
with files:
    exporting.table(state, chosen)
with st.sidebar:
    layout = map_view.pick_map()
found = map_view.compute_map(state.space, *layout, Colouring.of_clusters(state.result.labels))
with report:
    exporting.report(state, layout, found)
with workspace:
    exporting.workspace_file(state, layout, found)
