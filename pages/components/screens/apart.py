"""“Why are these two apart?”: each node's share in a pair's distance."""

import streamlit as st

import mfd_core as mfd
from mfd_core import Study
from mfd_core.plots.shares import node_shares
from mfd_core.session.specs import MAX_SHARED
from pages.components.state import asking, jobs
from pages.components.text import plain
from pages.components.widgets import controls, method, show


def shares(data: Study, pair: tuple[int, int]) -> None:
    st.subheader("Why are these two apart?", anchor=False)
    if data.graphs.n_nodes[list(pair)].max() > MAX_SHARED:
        st.caption(f"Shares are found for graphs of up to {MAX_SHARED:,} nodes.")
        return
    words, picture = st.columns([2, 5], vertical_alignment="center")
    with words:
        names = [name for name, entry in mfd.methods().items() if entry.has_shares]
        help, usual = "The distance to share out among the nodes.", method.name_in_view(data)
        name = controls.choose("shares", "Under", names, usual, help=help, show=method.title_of)
        study = method.as_left(data, name)
        found = asking.ask(study.shares, *pair)
        st.caption(
            f"The nodes' shares add up to the distance, {found.distance:.4f}. Orange nodes set the "
            "graphs apart, and blue ones make them more alike."
        )
        st.caption("\n".join(f"- {plain(node)}" for node in found.leading(data.graphs[list(pair)])))
    with picture:
        show.chart(jobs.run(node_shares, data.graphs, pair, found), "shares")
