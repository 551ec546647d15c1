import streamlit as st

from mfd_core.analysis.explain import explain
from mfd_core.analysis.summary import line_of
from mfd_core.plots import points
from mfd_core.plots.style import Colouring
from pages.components import (
    cluster_details,
    code,
    dataset,
    jobs,
    map_view,
    method,
    selecting,
    shell,
    show,
)

toolbar = shell.begin("Clusters")
graphs = dataset.current()
with st.container():
    state = method.clustered(graphs)
setup, space, labels = state.setup, state.space, state.result.labels
chosen = dataset.selection(graphs)

with toolbar:
    colours = map_view.pick_colours(state)
    layout = map_view.pick_map()
    selecting.search(graphs)
    selecting.filter_by(lambda: map_view.table_of(state), chosen)

line, scores = st.columns([2, 1], vertical_alignment="center")
with line:
    values = jobs.run("line", setup.key, lambda work: line_of(space.fitted, work))
    figure = points.line(values, colours or Colouring.of_clusters(labels), graphs.names, chosen)
    show.chart(figure, "line", selecting.pick)
with scores:
    cluster_details.scores(state)

canvas, beside = st.columns([2, 1])
with beside:
    selecting.actions(graphs, chosen)
    key = setup.key, state.algorithm, state.n_clusters
    profiles = jobs.run("explain", key, lambda work: explain(space, labels, work), later=True)
    map_view.side_panel(state, chosen, profiles)
with st.container():
    cluster_details.details(state, chosen, profiles)
code.offer(*code.clusters_and_map(state, *layout))
with canvas:
    map_view.draw_map(state, layout, colours, chosen, profiles)
