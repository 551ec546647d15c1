import pandas as pd
import streamlit as st

from mfd_core.plots.convergence import convergence_panels, moving_clouds, runs_to_show
from mfd_core.session import frames
from mfd_core.session.specs import ALIGNED_NODES, RHO
from pages.components.state import asking, view
from pages.components.widgets import code, controls, method, shell, show, sidebar, sliders

shell.begin("Convergence", "MFD turns one graph's cloud of points until it best fits the other's.")
study = method.panel(sidebar.data(), "mfd", without=("landmarks",))
pair = controls.pair(study.graphs)
two = study.graphs[list(pair)]
with st.sidebar:
    rhos = controls.several(
        "rho", RHO.label, RHO.values, (1e-4, 1.0, 10.0), help=RHO.help, show="{:g}".format
    )
method.allow_among(study, list(pair))

# A start that was picked for one pair says nothing about the next.
if view.get("start_of", str(pair)) != str(pair):
    view.drop("start", "start_of")
if view.get("start"):
    view.put("start_of", pair)

animation, side = st.columns(2)
with animation:
    fit = asking.ask(study.align, *pair)
    others = {rho: asking.ask(study.align, *pair, rho, shown=False) for rho in rhos}
ends = asking.read(fit.ends)
with side, st.container(horizontal=True, vertical_alignment="center"):
    help = "The pair's distance on every page. Each start ends at a local optimum of its own."
    st.metric("MFD, as in the table", f"{fit.distance:.4f}", width="content", help=help)
    starts = {"table": f"The table's: {ends.index[fit.best]} → {fit.distance:.4f}"}
    for i, (kind, end) in enumerate(ends.items()):
        if not (fit.compiled and i == fit.best):
            starts[str(i)] = f"{i + 1}: {kind} → {end:.4f}"
    help = (
        "The numbered starts are those of the paper's Algorithm 2, which uses the identity alone."
    )
    chosen = controls.choose(
        "start", "Start shown", starts, "table", help=help, show=starts.__getitem__
    )
start = None if chosen == "table" else int(chosen)
with animation:
    show.chart(moving_clouds(fit, two.names, start), "clouds")
    words = [
        "Each point is a node, placed so that linked nodes lie close. The picture is the plane in "
        "which the points spread most; the distance uses every dimension."
    ]
    if fit.compiled:
        words.append("The table's run first turns both clouds onto their own axes.")
    if fit.compiled and two.n_nodes.max() > ALIGNED_NODES:
        words.append(f"The other runs use at most {ALIGNED_NODES} nodes of a graph.")
    st.caption(" ".join(words))

runs = runs_to_show(fit, others, start)
panels, sweep = convergence_panels(runs), frames.of_convergence(study, pair, rhos, start)
with side:
    for place, (name, panel) in zip(
        [side.container(), *st.columns(2)], panels.items(), strict=True
    ):
        with place:
            show.chart(panel, name, follows=sweep.tag(study))
sliders.follow(study, [sweep])
show.download_table(
    lambda: pd.concat(run.table().assign(run=name) for name, run in runs.items()), "convergence"
)
code.offer()
