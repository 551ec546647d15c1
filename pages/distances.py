import numpy as np
import streamlit as st

from mfd_core import registry
from pages.components import code, controls, dataset, matrix_view, method, shell

shell.begin("Distances", "How far apart every two graphs are. Click a cell to open that pair.")
graphs = dataset.current()
few = len(graphs) <= method.FEW
with st.sidebar:
    help = "The two methods shown side by side. The settings below are the right one's."
    left = controls.choose(
        "left", "Left", registry.METHODS, "mmfd", help=help, show=method.title_of
    )
    right = controls.choose(
        "right", "Right", registry.METHODS, "mfd", help=help, show=method.title_of
    )

if few:
    setup = method.panel(graphs, right)
    st.caption(matrix_view.LEGEND)
else:
    with st.container():
        state = method.clustered(graphs, right)
    setup, order = state.setup, matrix_view.pick_order(state)
    chosen = dataset.selection(graphs)
    scope = chosen if len(chosen) > 1 else np.arange(len(graphs))
    if len(chosen) > 1:
        st.button(
            f"Show all, not only the {len(chosen):,} selected", on_click=dataset.select, args=([],)
        )

shared = {name: value for name, value in setup.settings.items() if name in ("rank", "beta")}
sides = [method.setup_for(left, graphs, **shared), setup] if left != right else [setup]
with st.container():
    # Both are computed before either is drawn, so that they change together.
    spaces = [
        state.space if side is setup and not few else side.space(f"space {side is setup}")
        for side in sides
    ]
for column, side, space in zip(st.columns(len(sides)), sides, spaces, strict=True):
    with column:
        if few:
            distances = space.between(np.arange(len(graphs)))
            matrix_view.toy_table(graphs, distances, side.title, side.method)
        else:
            matrix_view.heatmap(side, space, scope, order)

lines = zip(("left", "right"), sides, strict=False)
code.offer(*(f"{name} = {code.call('pairwise_distances', side)}" for name, side in lines))
