"""The matching of two graphs' nodes, by the method that the two-graph pages share."""

from typing import Any

import streamlit as st

import mfd_core as mfd
from mfd_core import Study
from mfd_core.plots import matching as figures
from mfd_core.session import methods, specs
from mfd_core.session.answers import Assignment, NodeMatching, TransportPlan
from pages.components.state import asking, jobs
from pages.components.text import count
from pages.components.widgets import controls, method, show

#: Settings that have no bearing on which node goes with which.
UNUSED = ("normalize", "joint_grid", "attributes", "landmarks")
#: How many of the collection's nodes are drawn in the cloud.
POINTS = 2000


def pick() -> str:
    spec = specs.MATCHER
    return controls.choose(
        "matcher", spec.label, spec.values, spec.default, help=spec.help, show=method.title_of
    )


def panel(data: Study) -> Study:
    """The sidebar's matching method and its settings."""
    with st.sidebar:
        name = pick()
        st.caption(specs.lookup(name).summary)
    return method.panel(data, name, without=UNUSED)


def draw(study: Study, pair: tuple[int, int]) -> NodeMatching:
    """Find the matching, and show it with a line on how to read it."""
    two = study.graphs[list(pair)]
    method.allow_among(study, list(pair))
    found = asking.ask(mfd.match_nodes, study.graphs, *pair, study.method, **methods.given(study))
    show.chart(jobs.run(figures.matched_in, study.graphs, pair, found), "matching")
    if isinstance(found, Assignment):
        st.markdown(
            f"**Similarity {found.similarity:.3f}**, on a scale from 0 to 1. Matched: "
            f"{(found.scores > 0).sum():,} of {count(two.n_nodes.max(), 'node')}, which score "
            f"{found.total:.3f} in all. The deeper the level at which two nodes still share a "
            "group, the more alike they are and the warmer their line."
        )
        if study.method == "pyramid-match":
            st.caption("Nodes are paired on a joint grid, so this is the kernel with that setting.")
    elif isinstance(found, TransportPlan):
        st.markdown(
            f"**Distance {found.distance:.4f}**. Each line moves a node of the larger graph, or "
            "a part of one, onto a node of the other."
        )
    return found


def explain(study: Study, pair: tuple[int, int], found: Assignment) -> None:
    """The cloud, the tree and the histograms behind an assignment."""
    graphs, tree = study.graphs, found.hierarchy
    names = graphs.names[list(pair)]
    st.subheader("How nodes are grouped", anchor=False)
    depth = int(tree.levels.max())
    help = "Level 0 is one group of all nodes. Each level splits the groups of the one before."
    level = controls.number("level", "Level", 0, depth, min(2, depth), help=help)
    asked: dict[str, Any] = {"include": pair, "max_points": POINTS}
    cloud = asking.ask(mfd.node_cloud, graphs, study.method, **asked, **methods.given(study))
    marked = list(zip(pair, names, strict=True))
    for column, key in zip(st.columns(2), ("grid", "learned"), strict=True):
        with column:
            show.chart(figures.partition(cloud, level, key == "learned", marked), key)
    title = method.title_of(study.method)
    used = "grid" if study.method == "pyramid-match" else "learned partition"
    st.caption(
        "Each point is a node of the collection, coloured by its cell. A grid cuts blindly, while "
        f"the learned partition follows the points. {title} uses the {used}, in more "
        "dimensions than the two drawn, so its cells may overlap here."
    )
    st.subheader("The tree and its weights", anchor=False)
    show.chart(figures.hierarchy(tree, names), "tree")
    st.caption("Two nodes score the weight of the last vertex that they share. Hover for more.")
    st.subheader("The two histograms", anchor=False)
    show.chart(figures.vertex_histograms(tree, names), "histograms")
    st.caption(
        f"One graph points up and the other down. What they share adds up to {found.total:.3f}, "
        "which is also the sum of the matched pairs' scores: no search for partners is needed."
    )
