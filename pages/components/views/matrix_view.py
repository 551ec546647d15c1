"""A distance matrix on a page: the paper's table for a few graphs, a heatmap for many."""

from typing import Any

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.analysis.defaults import FEW
from mfd_core.analysis.space import FULL_MATRIX_GRAPHS
from mfd_core.analysis.summary import matrix_table
from mfd_core.graphs.columns import has_classes
from mfd_core.plots import matrices
from mfd_core.plots.latex import latex_table
from mfd_core.plots.style import Colouring
from pages.components.state import jobs
from pages.components.widgets import controls, show
from pages.components.widgets.method import Clustered

ABREAST = 7
LEGEND = "In each row, ▼ marks the nearest graph and ▲ the farthest."


def distances(study: Study) -> np.ndarray:
    return jobs.run(study.distances).to_numpy()


def places_for_tables(count: int, graphs: int) -> list[Any]:
    """Two abreast, unless the paper's tables of so many graphs would be too narrow to read."""
    if ABREAST < graphs <= FEW:
        return [st.container() for _ in range(count)]
    across = min(count, 2)
    return [column for _ in range(-(-count // 2)) for column in st.columns(across)][:count]


def downloads(graphs: GraphSet, distances: np.ndarray, key: str) -> None:
    with st.container(horizontal=True):
        show.download_table(lambda: matrix_table(graphs.names, distances), key, index=True)
        show.download(
            "LaTeX", lambda: latex_table(graphs.names, distances), f"{key}.tex", "text/x-tex"
        )


def tables(studies: list[Study], places: list[Any], scope: np.ndarray) -> None:
    """The paper's table for each study. They are sent in one go, so the browser draws once."""
    values = [distances(study) for study in studies]
    figures = [
        matrices.toy_table(s.graphs, d, s.title) for s, d in zip(studies, values, strict=True)
    ]
    for place, study, figure in zip(places, studies, figures, strict=True):
        with place:
            show.pair_chart(figure, study.method, scope)
    for place, study, matrix in zip(places, studies, values, strict=True):
        with place:
            downloads(study.graphs, matrix, study.method)


def pick_order(state: Clustered) -> tuple[Colouring, bool]:
    """The groups to mark along the side, and whether rows are sorted by them."""
    graphs = state.graphs
    options = ["dendrogram", "cluster", *["class"] * has_classes(graphs.labels)]
    help = "The dendrogram joins the nearest rows first (average linkage)."
    order = controls.choose("order", "Order by", options, "cluster", help=help, style="buttons")
    clusters = Colouring.of_clusters(state.labels)
    return show.class_colours(graphs) if order == "class" else clusters, order != "dendrogram"


def heatmap(
    study: Study, scope: np.ndarray, order: tuple[Colouring, bool], like: Study | None = None
) -> None:
    (groups, by_groups), names, key = order, study.graphs.names, study.method
    matrix = jobs.run(study.ordered, scope, groups.codes, by_groups, like)
    show.pair_chart(matrices.heatmap(matrix, names, groups, study.title), key)
    if len(scope) <= FULL_MATRIX_GRAPHS:
        show.download_table(lambda: study.distances(scope), key, index=True)
    else:
        drawn = names[matrix.graphs], matrix.values
        show.download_table(lambda: matrix_table(*drawn), key, "CSV, as drawn", index=True)
