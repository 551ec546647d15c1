import streamlit as st

from mfd_core.session import specs
from mfd_core.session.specs import FEW
from pages.components.state import jobs
from pages.components.views import matrix_view, selecting
from pages.components.widgets import code, controls, method, shell, sidebar, sliders

shell.begin("Distances", "How far apart every two graphs are. Click a cell to open that pair.")
data = sidebar.data()
with st.sidebar:
    help = "The two methods shown side by side. The settings below are the right one's."
    left = controls.choose(
        "left", "Left", specs.offered(data.graphs), "mmfd", help=help, show=method.title_of
    )
    usual = data.method if data.graphs.directed else "mfd"
    right = controls.choose(
        "right", "Right", specs.offered(data.graphs), usual, help=help, show=method.title_of
    )

toolbar = st.container(horizontal=True, vertical_alignment="bottom")
with toolbar:
    scope = selecting.scope(data, fewest=2)
few = len(scope) <= FEW
if few:
    study = method.panel(data, right, late=True)
    toolbar.caption(matrix_view.LEGEND)
else:
    with st.container():
        study, state = method.beside_clusters(data, right)
    with toolbar:
        order = matrix_view.pick_order(state)
        whose = method.title_of(state.study.method)
        st.caption(f"Both are in one order. The clusters are {whose}'s, as on Clusters.")
sides = [study] if left == right else [method.as_left(data, left), study]

if few:
    matrix_view.tables(sides, scope, study)
else:
    matrix_view.heatmaps(sides, scope, order)
    sliders.follow(study)
jobs.pause_if_changed("tables", sides)
code.offer()
