"""A distance matrix on a page: the paper's table for a few graphs, a heatmap for many."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.plots import matrices, ordering
from mfd_core.plots.latex import latex_table
from mfd_core.plots.style import Colouring
from mfd_core.session import first_look, frames
from mfd_core.session.answers import matrix_table
from mfd_core.session.facts import has_classes, sample
from mfd_core.session.methods import title_of
from mfd_core.session.specs import EXACT_GRAPHS, FEW
from mfd_core.session.study import varied
from pages.components.state import asking, jobs
from pages.components.widgets import controls, method, show, sliders
from pages.components.widgets.method import Clustered

ABREAST = 7
LEGEND = "In each row, ▼ marks the nearest graph and ▲ the farthest."


def distances(study: Study, chosen: np.ndarray) -> np.ndarray:
    """Among some of the graphs, under the method as it is fitted on them all."""
    if len(chosen) <= EXACT_GRAPHS:
        method.allow_among(study, chosen)
    else:
        study = varied(method.compared(study))  # This asks for its landmarks, if it has any.
    whole = np.array_equal(chosen, np.arange(len(study.graphs))) and not study.landmarks
    which = () if whole else (chosen,)
    return asking.ask(study.distances, *which, draw=method.draw_partial).to_numpy()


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


def _places(studies: list[Study], graphs: int) -> tuple[list[Any], list[Any]]:
    """Where each study shows its progress and caveats, and where its figure. A caveat on direction,
    or any on the paper's tables, stands above both figures, so that they stay level."""
    is_shared = studies[0].graphs.directed or graphs <= FEW
    above = [st.container()] * len(studies) if is_shared else []
    places = places_for_tables(len(studies), graphs)
    return above or places, places


def tables(studies: list[Study], scope: np.ndarray, panel: Study) -> None:
    """The paper's table for each study. They are sent in one go, so the browser draws once.

    They follow the sliders, which are those of the study `panel`.
    """
    graphs = studies[0].graphs[scope]
    notes, places = _places(studies, len(scope))
    early = [place.empty() for place in places]
    sweeps = [frames.of_table(study, panel, scope) for study in studies]
    sliders.follow(panel, sweeps)
    if st.session_state.get("tables shown") != graphs.digest:
        _first_look(studies, scope, early)
    with notes[0]:
        values = {study.method: distances(study, scope) for study in studies}
    figures = {name: matrices.toy_table(graphs, x, title_of(name)) for name, x in values.items()}
    for place, spot, sweep, name in zip(places, early, sweeps, figures, strict=True):
        with place:
            show.pair_chart(figures[name], name, scope, sweep.tag(panel))
        spot.empty()
    st.session_state["tables shown"] = graphs.digest
    for place, (name, matrix) in zip(places, values.items(), strict=True):
        with place:
            downloads(graphs, matrix, name)


def _first_look(studies: list[Study], scope: np.ndarray, spots: list[Any]) -> None:
    """On a first start, the tables stand here while their code is compiled."""
    for study, spot in zip(studies, spots, strict=True):
        if (figure := jobs.run(first_look.table, study, scope)) is not None:
            with spot:
                show.passing_chart(figure, study.method)


def pick_order(state: Clustered, default: str = "cluster") -> tuple[Colouring, bool]:
    """The groups to mark along the side, and whether rows are sorted by them."""
    graphs = state.graphs
    options = ["dendrogram", "cluster", *["class"] * has_classes(graphs.labels)]
    help = "The dendrogram joins the nearest rows first (Ward's linkage)."
    order = controls.choose("order", "Order by", options, default, help=help, style="buttons")
    clusters = Colouring.of_clusters(state.labels)
    return show.class_colours(graphs) if order == "class" else clusters, order != "dendrogram"


def heatmap_with_tree(state: Clustered, scope: np.ndarray) -> None:
    """One heatmap, which opens on its dendrogram if every graph can be named there."""
    study = state.study
    with st.container(horizontal=True, vertical_alignment="bottom"):
        order = pick_order(state, "dendrogram" if len(scope) <= ordering.MAX_LEAVES else "cluster")
        help = "The tree of all the graphs, for programs such as FigTree and iTOL."
        show.download("Newick", lambda: study.tree().newick(), "tree.nwk", "text/plain", help=help)
    if len(scope) < len(study.graphs):
        st.caption(f"Only the {len(scope):,} selected graphs are shown.")
    heatmaps([study], scope, order)


def heatmaps(studies: list[Study], scope: np.ndarray, order: tuple[Colouring, bool]) -> None:
    """All in the order of the last."""
    (groups, by_groups), names = order, studies[0].graphs.names
    some = scope[sample(len(scope), ordering.MAX_ORDERED)]
    (notes, places), values = _places(studies, len(scope)), []
    for place, study in zip(notes, studies, strict=True):
        with place:
            values.append(distances(study, some))
    for place, study, matrix in zip(places, studies, values, strict=True):
        drawn = ordering.ordered_matrix(matrix, some, groups.codes, by_groups, values[-1])
        with place:
            figure = matrices.heatmap(drawn, names, groups, title_of(study.method))
            show.pair_chart(figure, study.method)
            if len(some) < len(scope):
                st.caption(f"A random {len(some):,} of the {len(scope):,} graphs.")
            show.download_table(
                partial(matrix_table, names[some], matrix), study.method, index=True
            )
