"""The matching of two graphs' nodes, by the method that the two-graph pages share."""

import plotly.graph_objects as go
import streamlit as st

from mfd_core import node_matching, registry
from mfd_core.analysis import snippet
from mfd_core.graphs.graphset import GraphSet
from mfd_core.kernels.matching import Assignment, NodeCloud, NodeMatching
from mfd_core.plots import matching as figures
from mfd_core.runtime.work import Work
from pages.components import controls, jobs, method, show
from pages.components.method import Setup

#: Settings that have no bearing on which node goes with which.
UNUSED = ("normalize", "joint_grid", "attributes")
#: How many of the collection's nodes are drawn in the cloud.
POINTS = 2000


def pick() -> str:
    spec = node_matching.METHOD
    return controls.choose(
        "matcher", spec.label, spec.values, spec.default, help=spec.help, show=method.title_of
    )


def panel(graphs: GraphSet) -> Setup:
    """The sidebar's matching method and its settings."""
    with st.sidebar:
        name = pick()
        st.caption(registry.lookup(name).summary)
        settings = method.settings_of(name, graphs, prominent=True, without=UNUSED)
        with st.expander("More settings"):
            settings |= method.settings_of(name, graphs, prominent=False, without=UNUSED)
    return Setup(graphs, name, settings)


def as_left(name: str, graphs: GraphSet) -> Setup:
    """A matching method with the settings that the user last gave it."""
    settings = method.current_settings(name, graphs)
    return Setup(graphs, name, {k: v for k, v in settings.items() if k not in UNUSED})


def draw(setup: Setup, pair: tuple[int, int]) -> NodeMatching:
    """Find the matching, and show it with a line on how to read it."""
    two = setup.graphs[list(pair)]
    seconds = registry.seconds_for(setup.method, two, 1, **setup.settings)
    method.ask_first(seconds, two, (two.digest, setup.method))

    def compute(work: Work) -> tuple[NodeMatching, go.Figure]:
        found = node_matching.match_nodes(
            setup.graphs, *pair, setup.method, progress=work.progress, **setup.settings
        )
        return found, figures.matched_nodes(two, found)

    found, figure = jobs.run("matching", (setup.key, pair), compute)
    show.chart(figure, "matching")
    if isinstance(found, Assignment):
        st.markdown(
            f"**Similarity {found.similarity:.3f}**, on a scale from 0 to 1. Matched: "
            f"{len(found.pairs):,} of {two.n_nodes.max():,} nodes. The deeper the level at which "
            "two nodes still share a group, the more alike they are and the bolder their line."
        )
        if setup.method == "pyramid-match":
            st.caption("Nodes are paired on a joint grid, so this is the kernel with that setting.")
    elif isinstance(found, node_matching.TransportPlan):
        st.markdown(
            f"**Distance {found.distance:.4f}**. Each line moves a node of the larger graph, or "
            "a part of one, onto a node of the other."
        )
    return found


def explain(setup: Setup, pair: tuple[int, int], found: Assignment) -> int:
    """The cloud, the tree and the histograms behind an assignment. Returns the level shown."""
    graphs, tree = setup.graphs, found.hierarchy
    names = graphs.names[list(pair)]
    st.subheader("How nodes are grouped", anchor=False)
    depth = int(tree.levels.max())
    help = "Level 0 is one group of all nodes. Each level splits the groups of the one before."
    level = controls.number("level", "Level", 0, depth, min(2, depth), help=help)

    def sampled(work: Work) -> NodeCloud:
        return node_matching.node_cloud(
            graphs,
            setup.method,
            include=pair,
            max_points=POINTS,
            progress=work.progress,
            **setup.settings,
        )

    cloud = jobs.run("node cloud", (setup.key, pair), sampled)
    marked = list(zip(pair, names, strict=True))
    for column, key in zip(st.columns(2), ("grid", "learned"), strict=True):
        with column:
            show.chart(figures.partition(cloud, level, key == "learned", marked), key)
    used = "grid" if setup.method == "pyramid-match" else "learned partition"
    st.caption(
        "Each point is a node of the collection, coloured by its cell. A grid cuts blindly, while "
        f"the learned partition follows the points. {setup.title} uses the {used}, in more "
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
    return level


def code(setup: Setup, pair: tuple[int, int]) -> list[str]:
    given = f"method={setup.method!r}{snippet.arguments(setup.method, setup.settings)}"
    return [
        f"found = mfd.match_nodes(graphs, {pair[0]}, {pair[1]}, {given})",
        f"figure = mfd.plots.matched_nodes(graphs[{list(pair)}], found)",
    ]
