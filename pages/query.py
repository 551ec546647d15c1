import streamlit as st

from mfd_core.analysis.query import answer_table
from mfd_core.plots.style import Colouring
from pages.components import dataset, map_view, method, querying, selecting, shell, show

shell.begin(
    "Where does a new graph belong?", "Its neighbours, its cluster and its place on the map."
)
graphs = dataset.current()
with st.container():
    state = method.clustered(graphs)
with st.sidebar:
    layout = map_view.pick_map()

question, reply = st.columns([1, 2], gap="medium")
with question:
    new, i = querying.new_graphs()
    new = querying.prepared(new)
    querying.portrait(new, i)
with reply:
    querying.require_node_data(state.setup, new)
    found = querying.result(state, new, i, layout)

st.caption(f"Its nearest neighbours under {state.setup.title}")
captions = [f"at {gap:.3g}" for gap in found.distances[i]]
colours = Colouring.of_clusters(state.result.labels)
selecting.gallery(graphs, found.neighbours[i], "neighbours", colours, captions)
show.table(answer_table(found, new, graphs), "new-graphs")
