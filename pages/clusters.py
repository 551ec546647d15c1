import streamlit as st

from mfd_core.session.specs import BUILT_IN
from pages.components.screens import answer, arrival, cluster_details, exploring
from pages.components.state import asking, dataset
from pages.components.text import plain
from pages.components.views import cutting, map_view, selecting
from pages.components.widgets import code, method, peek, shell, sidebar

heading = shell.begin("")
data = sidebar.data()
with heading:
    if arriving := dataset.source_name() in BUILT_IN:
        shell.title(arrival.NAME, arrival.SENTENCE)
    else:
        shell.title("Clusters")
with st.container():
    if arriving:
        arrival.ways_in()
    if len(data.graphs) == 1:
        cutting.offer(data)
        shell.stop()
    state = method.clustered(data, late=True)
study, graphs, chosen = state.study, state.graphs, dataset.selected(data)

canvas, beside = exploring.places()
with canvas:
    look = exploring.toolbar_and_line(state, chosen)
    picture = st.container(gap=None)
    place = picture.empty()
    exploring.histograms(state, chosen)
with beside, st.container(key="answer"):
    if not len(chosen):
        st.markdown(plain(asking.read(state.clusters.in_words)))
    profiles = asking.ask(study.describe, state.clusters, shown=False)
    answer.panel(state, chosen, profiles)
    cluster_details.scores(state)
below = st.container()
peek.serve(graphs, selecting.marked(graphs))

mapped = None
if look.axes:
    with place:
        exploring.scatter(state, look, chosen)
else:
    with picture:
        mapped = map_view.mapped_study(study)
with below:
    cluster_details.details(state, chosen, profiles)
if mapped:
    with picture:
        exploring.the_map(state, mapped, look, chosen, profiles, place)
with below:
    code.offer()
