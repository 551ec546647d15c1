import streamlit as st

from mfd_core.session.specs import BUILT_IN
from pages.components.screens import answer, arrival, cluster_details, exploring
from pages.components.state import asking, dataset
from pages.components.text import plain
from pages.components.views import cutting, map_view, selecting
from pages.components.widgets import code, explorer, method, peek, shell, sidebar

heading = shell.begin("")
data = sidebar.data()
with heading:
    if arriving := dataset.source_name() in BUILT_IN:
        shell.title(arrival.NAME, arrival.SENTENCE)
    else:
        shell.title("Clusters")
with (top := st.container()):
    if arriving:
        arrival.ways_in()
    if len(data.graphs) == 1:
        cutting.offer(data)
        shell.stop()
    study, find_clusters = method.before_clusters(data)
graphs, chosen = study.graphs, dataset.selected(data)

canvas, beside = exploring.places()
with canvas:
    look = exploring.toolbar(study)
    exploring.mount(study, look)
    picture = st.container(gap=None, key="layers")
    explorer.histograms()
with picture:
    exploring.feed_first_look(study)
with top:
    state = find_clusters()
with picture:
    exploring.feed_line(state)
with beside, st.container(key="answer"):
    if not len(chosen):
        st.markdown(plain(asking.read(state.clusters.in_words)))
    profiles = asking.ask(study.describe, state.clusters, shown=False)
    answer.panel(state, chosen, profiles)
    cluster_details.scores(state)
below = st.container()
peek.serve(graphs, selecting.marked(graphs))

with picture:
    mapped = None if look.axes else map_view.mapped_study(study)
    if look.axes:
        exploring.feed_axes(state, look)
    elif mapped:
        exploring.feed_map(state, mapped, look)
        exploring.feed_labels(state, mapped, look)
    else:
        exploring.feed_no_map(state, look)
with below:
    cluster_details.details(state, chosen, profiles)
    code.offer()
