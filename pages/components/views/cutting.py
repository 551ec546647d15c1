"""One network is open: the cuts that fit it, each with a preview."""

from typing import Any

import numpy as np
import streamlit as st

from mfd_core import GraphSet, InputError, Study
from mfd_core.plots import drawings
from mfd_core.session import steps
from mfd_core.session.facts import DayOrMonth, cuts, windows
from pages.components.state import history, jobs, view
from pages.components.text import count, plain
from pages.components.widgets import controls, shell, show, window

ABOUT = {
    "time": ("By time", "A graph for each window of time, on a timeline."),
    "ego": ("By neighbourhood", "A graph around each node. Their clusters are the nodes' roles."),
    "communities": ("By community", "A graph for each closely knit group of nodes."),
    "components": ("By component", "A graph for each piece that hangs together."),
}


def offer(study: Study) -> None:
    network = study.graphs
    ways = jobs.run(cuts.fitting, network)
    st.markdown(
        f"**{plain(network.names[0])}** is one network, of {count(network.n_nodes[0], 'node')} and "
        f"{count(network.n_edges[0], 'edge')}. "
        + ("Cut it into many graphs, to compare those." if ways else "Open more graphs to compare.")
    )
    if study.opened.events and not network.events:
        st.caption("To cut it by time, undo the changes first. The windows can be prepared after.")
    for k, by in enumerate(ways):
        words, picture = st.container(border=True).columns([2, 3], vertical_alignment="center")
        with words:
            title, about = ABOUT.get(by, (f"By {by}", "A graph for each value of this column."))
            st.markdown(f"**{plain(title)}**  \n{about}")
            try:
                found = jobs.run(cuts.preview, network, _arguments(network, by))
            except InputError as error:
                st.error(plain(error), icon=":material/error:")
                continue
            st.caption(found.words)
            look: dict[str, Any] = {"type": "secondary" if k else "primary"}
            label = f"Cut into {count(found.count)}"
            controls.once(
                label, f"cut {k}", on_click=_cut, args=(found.arguments, study.steps), **look
            )
        with picture:
            figure = jobs.run(
                drawings.gallery, found.some, np.arange(len(found.some)), columns=cuts.SHOWN
            )
            show.chart(figure, f"preview-{k + 1}")


def _arguments(network: GraphSet, by: str) -> dict[str, Any]:
    if by == "ego":
        spec = cuts.RADIUS
        radius = controls.choose(
            "radius", spec.label, spec.values, 1, help=spec.help, style="buttons"
        )
        return {"by": by, "radius": radius}
    if by != "time":
        return {"by": by}
    given: dict[str, Any] = {"by": by}
    try:
        clock = jobs.run(windows.clock_in, network, None, None)
    except DayOrMonth as error:
        st.warning(plain(error.cause))
        orders = {"day first": True, "month first": False}
        order = st.segmented_control("The dates are", orders, help="Whether 03/04 is in April.")
        if order is None:
            raise InputError("Say which, to cut by time.") from None
        given["dayfirst"] = orders[order]
        clock = jobs.run(windows.clock_in, network, None, given["dayfirst"])
    key = f"window for {network.digest}"
    chosen = given | st.session_state.get(
        key, {"window": jobs.run(windows.window_choices, clock)[1]}
    )
    window.control(network, chosen, lambda new: st.session_state.update({key: new}))
    return chosen


def _cut(arguments: dict[str, Any], on: list[steps.Step]) -> None:
    history.change(["split", arguments], on)
    view.drop("radius")
    st.session_state["go to"] = "timeline" if arguments["by"] == "time" else shell.HOME
