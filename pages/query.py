import streamlit as st

from mfd_core.analysis.query import answer_table
from pages.components import dataset, map_view, method, querying, shell, show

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

querying.neighbours(state, found, i)
show.table(answer_table(found, new, graphs), "new-graphs")
