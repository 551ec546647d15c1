"""The audit of a collection: its findings, its cliffs and its oddest graphs."""

import numpy as np
import streamlit as st

from mfd_core import Study
from mfd_core.plots import evidence
from mfd_core.session.answers import Examples, Finding, Severity, clean_in_words, with_names
from mfd_core.session.facts import outcomes
from mfd_core.session.methods import blind_to, title_of
from pages.components.state import asking, dataset, jobs
from pages.components.text import count, plain
from pages.components.views import selecting
from pages.components.widgets import controls, shell, show

ODDEST, CLIFFS = 6, 4
BADGES = {
    Severity.SERIOUS: ":red-badge[:material/error: Serious]",
    Severity.WARNING: ":orange-badge[:material/warning: Warning]",
    Severity.NOTE: ":gray-badge[:material/info: Note]",
}


def findings(study: Study) -> None:
    table = asking.ask(study.inspect)
    for place, finding in enumerate(table.findings):
        if finding.severity:
            _card(study, finding, f"finding-{place + 1}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f":material/check_circle: {plain(clean_in_words(table.findings))}")
        names = study.graphs.names
        show.download_table(lambda: with_names(table, names), "findings", "Findings")


def _card(study: Study, finding: Finding, key: str) -> None:
    words, picture = st.container(border=True).columns([2, 3], vertical_alignment="center")
    with words:
        st.markdown(f"{BADGES[finding.severity]} **{plain(f'{finding.title}: {finding.figure}')}**")
        st.caption(plain(finding.text))
        label = f"Select {count(len(finding.graphs))}"
        if len(finding.graphs) and st.button(label, key=f"select {finding.title}"):
            dataset.select(finding.graphs)
            st.switch_page(shell.path("clusters"))
    if finding.evidence:
        with picture:
            figure = jobs.run(evidence.drawn, study.graphs, finding.evidence)
            if isinstance(finding.evidence, Examples):
                show.chart(figure, key, lambda picked: _beside_nearest(study, picked))
            else:
                show.chart(figure, key)


def _beside_nearest(study: Study, picked: np.ndarray) -> None:
    near = study.neighbours(picked[0, 0], 1)["position"]
    show.open_pair(picked[0, 0], next(iter(near), 0))


def associations(study: Study) -> None:
    table = asking.ask(study.associations)
    if table.empty:
        return
    st.subheader("Which columns go with the distances?", anchor=False)
    picture, numbers = st.columns([3, 2])
    with picture:
        show.chart(evidence.column_shares(table.head(12)), "associations")
    with numbers:
        show.table(table.round(3).reset_index(), "associations")


def cliffs(study: Study) -> None:
    options = outcomes(study.graphs)
    if not options:
        return
    st.subheader("Cliffs: alike, but far apart in value", anchor=False)
    help = "The class or amount in which near pairs are compared."
    column = controls.choose("cliffs", "Column", options, options[0], help=help, width=320)
    table, title = asking.ask(study.cliffs, column), title_of(study.method)
    if table.empty:
        st.caption(f"No near pair under {title} differs much in it.")
        return
    st.caption(
        f"{count(len(table), 'near pair')} under {title}, steepest first. The part that differs "
        f"is marked. Click a pair to see it side by side. {blind_to(study)}"
    )
    pairs = table[["first", "second"]].to_numpy()[:CLIFFS]

    def open_pair(picked: np.ndarray) -> None:
        first, second = pairs[picked[0, 0]]
        show.open_pair(first, second, column)

    figure = jobs.run(evidence.cliff_pairs, study.graphs, table.head(CLIFFS))
    show.chart(figure, "cliffs", open_pair)
    with st.expander("All the pairs"):
        show.table(table.drop(columns=["first", "second"]), "cliffs", height=280)


def oddest(study: Study) -> None:
    graphs = study.graphs
    st.subheader("The oddest graphs", anchor=False)
    st.caption(
        f"The score is the mean distance to the ten nearest graphs under "
        f"{title_of(study.method)}. Click one to see it beside its nearest neighbour."
    )
    oddness = asking.ask(study.outlier_scores)
    order = np.argsort(-oddness, kind="stable")
    captions = [f"score {score:.3g}" for score in oddness[order[:ODDEST]]]
    selecting.gallery(
        graphs,
        order[:ODDEST],
        "oddest",
        show.class_colours(graphs),
        captions,
        on_pick=lambda picked: _beside_nearest(study, picked),
    )
    table = jobs.run(study.table).copy(deep=False)
    table.insert(1, "outlier score", oddness, allow_duplicates=True)
    show.table(table.iloc[order], "outliers", height=280)
