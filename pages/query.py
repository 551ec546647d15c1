import streamlit as st

from mfd_core.session import specs
from pages.components.screens import querying
from pages.components.views import map_view
from pages.components.widgets import code, method, shell, show, sidebar

shell.begin(
    "Where does a new graph belong?", "Its neighbours, its cluster and its place on the map."
)
data = sidebar.data()
status = st.container()
question, reply = st.columns([1, 2], gap="medium")
below = st.container()
with question:
    new, i = querying.ask(below)
    if new:
        querying.portrait(data, new.graphs, i)
with reply:
    changes = querying.without_lacking(data, new.graphs) if new else None
with status:
    state = method.clustered(data, **changes or {})
with st.sidebar.expander("Map settings"):
    map_choice = map_view.pick_map()
if specs.lookup(state.study.method).one_dimensional:  # MDS leaves the line straight.
    map_choice = "MDS", map_choice[1]
if new is None or changes is None:
    shell.stop()

with reply:
    found = querying.result(state, new, i, map_choice)
querying.neighbours(state, found, i)
show.table(found.table(), "new-graphs")
code.offer()
