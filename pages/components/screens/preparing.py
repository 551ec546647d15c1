"""The controls for `prepare`, what they would change, and the β that suits the weights."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import mfd_core as mfd
from mfd_core import GraphSet, Study
from mfd_core.plots import charts, drawings
from mfd_core.session import methods
from mfd_core.session.facts import concatenate, sample, totals, useful_steps
from mfd_core.session.specs import Parameter
from pages.components.state import asking, dataset, jobs, view
from pages.components.text import plain
from pages.components.widgets import controls, show

#: Weights that go into a histogram.
MAX_WEIGHTS = 500_000


def arguments(graphs: GraphSet) -> dict[str, Any]:
    """A control for each step that makes sense; the result has the steps that are switched on."""
    steps = jobs.run(useful_steps, graphs)
    if not graphs.weighted:
        st.caption("These graphs have no edge weights, so the steps for weights are not offered.")
    values = [(step, _control(step, graphs)) for step in steps]
    return {step.name: value for step, value in values if value != step.default}


def _control(step: Parameter, graphs: GraphSet) -> Any:
    name = dataset.PENDING + step.name
    if step.name == "normalize" and not graphs.weighted:
        return controls.parameter(replace(step, values=("none", "degree")), name)
    if step.name != "threshold":
        return controls.parameter(step, name)
    if not controls.switch("prepare_cut", step.label, help=step.help):
        return None
    middle = float(f"{np.median(_weights(graphs)):.2g}")
    look: dict[str, Any] = {"style": "box", "format": "%g", "step": abs(middle) / 10 or 0.1}
    return controls.number(name, "Least weight kept", -1e300, 1e300, middle, help=step.help, **look)


def _weights(graphs: GraphSet) -> np.ndarray:
    return graphs.weights[sample(len(graphs.weights), MAX_WEIGHTS)]


def preview(before: GraphSet, after: GraphSet) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        i = controls.graph("a", "Graph to preview", before)
        looks = "Drawing", "Adjacency", "Weights"
        help = "The chosen graph, its matrix, or the weights of all the graphs."
        default = "Adjacency" if before.weighted else "Drawing"
        look = controls.choose("preview", "Show", looks, default, help=help, style="buttons")
    figures = jobs.run(_figures, before, after, i, look)
    table = jobs.run(totals, before=before, after=after)
    for column, name, drawn in zip(st.columns(2), ("Before", "After"), figures, strict=True):
        with column:
            st.markdown(f"**{name}**")
            show.chart(drawn, name.lower())
    if notes := after.notes[len(before.notes) :]:
        st.caption(plain(" ".join(notes)))
    show.table(table, "before-and-after")


def _figures(before: GraphSet, after: GraphSet, i: int, look: str) -> list[go.Figure]:
    if look == "Weights":
        words: dict[str, Any] = {"counted": "matrix entries", "height": 250}
        return [charts.histogram(_weights(side), "weight", **words) for side in (before, after)]
    if look == "Adjacency":
        return [drawings.adjacency(side, i, 250) for side in (before, after)]
    # One collection gives both the same colours. From its SMILES, a molecule would not change.
    both = concatenate([before[i], after[i]]).replace(columns={})
    return [drawings.drawing(both, side, 250) for side in (0, 1)]


def sharpness(study: Study) -> None:
    """`study` is under MFD."""
    st.subheader("Sharpness β", anchor=False)
    jobs.run(methods.check, study)
    seen, how = study.graphs, methods.attribute_settings(study)
    seen = seen if how is None else asking.ask(mfd.attribute_graphs, seen, **how)
    beta, now = asking.ask(mfd.suggest_beta, seen, study.settings["rank"]), study.settings["beta"]
    verdict = "which suits these graphs" if beta == now else f"and these graphs suggest {beta:g}"
    st.caption(f"MFD's β must fit the scale of the weights. It is {now:g}, {verdict}.")
    if beta != now:
        help = "Sets β on every page."
        st.button(f"Use β = {beta:g}", on_click=view.put, args=("beta", beta), help=help)
