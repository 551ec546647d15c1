import streamlit as st

from mfd_core.analysis import snippet
from mfd_core.kernels.matching import Assignment
from mfd_core.node_matching import matching_table
from pages.components import code, controls, dataset, matcher, shell, show

shell.begin("Matching", "Which node of one graph plays the part of which node in the other.")
graphs = dataset.current()
setup = matcher.panel(graphs)
pair = controls.pair(graphs)
found, lines = matcher.draw(setup, pair), matcher.code(setup, pair)

if isinstance(found, Assignment):
    level = matcher.explain(setup, pair, found)
    given = snippet.arguments(setup.method, setup.settings)
    lines += [
        f"cloud = mfd.node_cloud(graphs, {setup.method!r}, include={list(pair)}, "
        f"max_points={matcher.POINTS}{given})",
        f"cells = mfd.plots.partition(cloud, level={level})",
        "tree = mfd.plots.hierarchy(found.hierarchy)",
        "histograms = mfd.plots.vertex_histograms(found.hierarchy)",
    ]

st.subheader("The matches", anchor=False)
show.table(matching_table(graphs[list(pair)], found), "matching")
code.offer(*lines)
