"""The triad profile of all the graphs, or of two groups of them."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mfd_core import Study
from mfd_core.plots.triads import profiles
from pages.components.state import asking
from pages.components.text import plain
from pages.components.widgets import show


def profile(study: Study, groups: Mapping[str, Any], adjusting: bool = False) -> None:
    """`groups` gives the graphs of each name. Plain undirected graphs get nothing."""
    graphs = study.graphs
    if not (graphs.directed or graphs.signed):
        return
    help = (
        "Each graph is compared with twins whose nodes have as many arcs out, in and both ways. "
        "The bars are Milo's significance profile, averaged over the graphs."
    )
    st.subheader("Triads", anchor=False, help=help)
    if adjusting:
        st.caption("These describe each group as it is. They are not adjusted.")
    named = {name: asking.ask(study.triads, which) for name, which in groups.items()}
    for name, triads in named.items():
        st.markdown(f"**{plain(name)}.** " * bool(name) + plain(triads.in_words()))
    if graphs.directed:
        show.figure(profiles(graphs, named), "triads")
