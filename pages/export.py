import streamlit as st

from mfd_core.plots.style import Colouring
from pages.components.screens import exporting, reporting
from pages.components.views import map_view
from pages.components.widgets import method, shell, sidebar

shell.begin("Save and export", "Take the results, your work in progress or the graphs with you.")
data = sidebar.data()
status = st.container()
with (report := st.container(border=True)):
    st.subheader("A report to share", anchor=False)
    reporting.listing()
workspace, graphs = st.columns(2, border=True)
workspace.subheader("A workspace to come back to", anchor=False)
workspace.write(
    "The graphs, your changes, settings, selection and pins, and the map. To go on where you left "
    "off, drop the file on *Open and browse*. To repeat its pins on new files:"
)
workspace.code("mfd-explorer report NAME.mfdw --data NEW -o report.html", None, wrap_lines=True)
with graphs:
    st.subheader("The graphs, for other tools", anchor=False)
    st.write(
        "As they are now, with names, classes, weights and node data. The table has a row for each "
        "graph, with its cluster and statistics."
    )
    chosen = exporting.scope(data)
    files = st.container(horizontal=True)
with files:
    exporting.graph_files(data.graphs, chosen)

with status:
    state = method.clustered(data)
with files:
    exporting.table(state, chosen)
with st.sidebar.expander("Map settings"):
    map_choice = map_view.pick_map()
if mapped := map_view.mapped_study(state.study):
    map_view.compute_map(mapped, *map_choice, Colouring.of_clusters(state.labels))
with workspace:
    exporting.workspace_file(state.study, mapped)
with report:
    reporting.download(state.study)
