import streamlit as st

from mfd_core.analysis import defaults
from mfd_core.method import registry
from mfd_core.session import scripts
from pages.components.state import jobs
from pages.components.views import matrix_view, selecting
from pages.components.widgets import code, controls, method, shell, sidebar

shell.begin("Distances", "How far apart every two graphs are. Click a cell to open that pair.")
data = sidebar.data()
graphs = data.graphs
with st.sidebar:
    help = "The two methods shown side by side. The settings below are the right one's."
    left = controls.choose(
        "left", "Left", registry.METHODS, "mmfd", help=help, show=method.title_of
    )
    right = controls.choose(
        "right", "Right", registry.METHODS, "mfd", help=help, show=method.title_of
    )

toolbar = st.container(horizontal=True, vertical_alignment="bottom")
with toolbar:
    scope = selecting.scope(data, fewest=2)
few = len(scope) <= defaults.FEW
if few:
    study = method.panel(data, right, late=True)
    toolbar.caption(matrix_view.LEGEND)
else:
    with st.container():
        study, state = method.beside_clusters(data, right)
    with toolbar:
        order = matrix_view.pick_order(state)
        st.caption(
            f"Both are in one order. The clusters are {state.study.title}'s, as on Clusters."
        )
with st.container():
    # Both are computed before either is drawn, so that they change together.
    sides = {"left": method.as_left(data, left, study)} if left != right else {}
    sides["right"] = study
    if few and len(scope) < len(graphs):
        sides = {name: side.part(scope) for name, side in sides.items()}
    sides = {name: method.compared(side) for name, side in sides.items()}

places = matrix_view.places_for_tables(len(sides), len(scope))
if few:
    matrix_view.tables(list(sides.values()), places, scope)
else:
    for place, side in zip(places, sides.values(), strict=True):
        with place:
            matrix_view.heatmap(side, scope, order, sides["right"])
jobs.pause_if_changed("tables", sides)
code.offer(study, scripts.distances(study, sides, scope))
