import streamlit as st

from mfd_core.graphs.prepare import prepare
from pages.components import code, dataset, jobs, preparing, shell

shell.begin("Prepare", "Thin out or rescale the graphs before they are compared.")
graphs = dataset.current()
steps, picture = st.columns([1, 2], gap="medium")
with steps:
    arguments = preparing.arguments(graphs)
    st.button(
        "Apply to all graphs",
        on_click=dataset.change,
        args=(["prepare", arguments],),
        disabled=not arguments,
        type="primary",
        help="The steps run from top to bottom. The sidebar undoes them.",
    )
with picture:
    key = graphs, tuple(arguments.items())
    preparing.preview(graphs, jobs.run("prepare", key, lambda work: prepare(graphs, **arguments)))
with st.sidebar:
    preparing.sharpness(graphs)
code.offer("beta = mfd.suggest_beta(graphs)")
