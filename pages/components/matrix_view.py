"""A distance matrix on a page: the paper's table for a few graphs, a heatmap for many."""

import numpy as np
import streamlit as st

from mfd_core.analysis.ordering import ordered_matrix
from mfd_core.analysis.summary import matrix_table
from mfd_core.graphs.graphset import GraphSet, digest_of
from mfd_core.learn.scores import has_classes
from mfd_core.plots import matrices
from mfd_core.plots.latex import latex_table
from mfd_core.plots.style import Colouring
from mfd_core.space import FULL_MATRIX_GRAPHS, Space
from pages.components import controls, jobs, show
from pages.components.method import Clustered, Setup

LEGEND = "In each row, ▼ marks the nearest graph and ▲ the farthest."


def toy_table(graphs: GraphSet, distances: np.ndarray, title: str, key: str) -> None:
    """The table and its downloads. A click opens the pair, which must be of the current dataset."""
    show.pair_chart(matrices.toy_table(graphs, distances, title), key)
    downloads(graphs, distances, key)


def downloads(graphs: GraphSet, distances: np.ndarray, key: str) -> None:
    with st.container(horizontal=True):
        show.download_table(lambda: matrix_table(graphs.names, distances), key)
        show.download(
            "LaTeX", lambda: latex_table(graphs.names, distances), f"{key}.tex", "text/x-tex"
        )


def pick_order(state: Clustered) -> tuple[Colouring, bool]:
    """The groups to mark along the side, and whether rows are sorted by them."""
    graphs = state.setup.graphs
    options = ["dendrogram", "cluster", *["class"] * has_classes(graphs.labels)]
    help = "The dendrogram joins the nearest rows first (average linkage)."
    order = controls.choose("order", "Order by", options, "cluster", help=help, style="buttons")
    clusters = Colouring.of_clusters(state.result.labels)
    return show.class_colours(graphs) if order == "class" else clusters, order != "dendrogram"


def heatmap(setup: Setup, space: Space, scope: np.ndarray, order: tuple[Colouring, bool]) -> None:
    groups, by_groups = order
    matrix = jobs.run(
        f"heatmap {setup.method}",
        (setup.key, digest_of(scope, groups.codes), by_groups),
        lambda work: ordered_matrix(space, scope, groups.codes, by_groups),
    )
    names = setup.graphs.names
    show.pair_chart(matrices.heatmap(matrix, names, groups.names, setup.title), setup.method)
    if len(scope) <= FULL_MATRIX_GRAPHS:
        show.download_table(
            lambda: matrix_table(names[scope], space.between(scope, scope)), setup.method
        )
    else:
        show.download_table(
            lambda: matrix_table(names[matrix.graphs], matrix.values), setup.method, "CSV, as drawn"
        )
