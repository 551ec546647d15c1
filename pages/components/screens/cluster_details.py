"""The views under the map: explanations, gallery, table, heatmap, classes and the choice of K."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mfd_core.plots import charts, matrices, networks
from mfd_core.plots.style import Colouring
from mfd_core.session.answers import (
    MADE_FROM_THEM,
    Profile,
    assignments,
    confusion_table,
    nearest_to_centres,
    with_columns,
)
from mfd_core.session.facts import are_egos, has_classes, label_word
from pages.components.state import asking, dataset, jobs, view
from pages.components.text import count, plain
from pages.components.views import map_view, matrix_view, selecting, why
from pages.components.widgets import controls, show
from pages.components.widgets.method import Clustered

SCORES = {
    "acc": "The share of graphs in the right cluster, matching clusters to classes one to one.",
    "nmi": "Normalised mutual information between clusters and classes: 0 is none, 100 is all.",
    "ari": "Adjusted Rand index: agreement on pairs of graphs, where 0 is chance.",
}


def scores(state: Clustered) -> None:
    if not has_classes(state.graphs.labels):
        return
    found = 100 * asking.ask(state.study.scores, state.clusters)
    names = "**Clusters**", *found.index[1:].str.capitalize()
    rows = [
        f"| {name} | " + " | ".join(f"{row[score]:z.1f}" for score in SCORES) + " |"
        for name, row in zip(names, found.to_dict("records"), strict=True)
    ]
    help = "\n\n".join(f"**{name.upper()}**: {words}" for name, words in SCORES.items())
    head = ["| Against classes | Right (ACC) | Shared (NMI) | Pairs (ARI) |", "|-|-:|-:|-:|"]
    st.markdown("\n".join(head + rows))
    st.caption("What ACC, NMI and ARI mean", help=help)


def details(state: Clustered, chosen: np.ndarray, profiles: Sequence[Profile]) -> None:
    graphs, labels = state.graphs, state.labels
    names = ["Why these clusters", "Gallery", "Table", "Heatmap", "Choosing K"]
    names[:0] = ["Roles"] if are_egos(graphs) else []
    names += ["Confusion"] * has_classes(graphs.labels)
    names += ["Centres"] * (state.clusters.objective is not None)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = controls.tabs("tab", names)
        show.download_table(
            lambda: with_columns(assignments(graphs, labels + 1, label_word(graphs)), graphs),
            "clusters",
            "Assignments",
        )
    scope = chosen if len(chosen) else np.arange(len(graphs))
    colours = Colouring.of_clusters(labels)
    if name == "Gallery":
        selecting.gallery(graphs, selecting.page_of(scope), "gallery", colours)
    elif name == "Table":
        show.table(map_view.table_of(state).iloc[scope], "graphs")
    elif name == "Heatmap":
        matrix_view.heatmap_with_tree(state, scope)
    elif name == "Choosing K":
        _choosing_k(state)
    elif name == "Confusion":
        _confusion(state)
    elif name == "Roles":
        _roles(state, profiles)
    elif name == "Centres":
        _centres(state, colours)
    else:
        for profile in asking.ask(state.study.describe, state.clusters):
            _explained(state, profile, colours)
        st.caption(MADE_FROM_THEM)


def _roles(state: Clustered, profiles: Sequence[Profile]) -> None:
    colours = Colouring.of_clusters(state.labels, [profile.title for profile in profiles])
    picture, table = st.columns([3, 2])
    with picture:
        figure = jobs.run(networks.with_roles, state.graphs, colours)
        show.chart(figure, "roles", selecting.pick)
    with table:
        st.caption("Each node has the colour of the cluster that its own ego network is in.")
        show.table(asking.ask(state.study.roles, state.clusters), "roles", height=440)


def _confusion(state: Clustered) -> None:
    graphs, labels = state.graphs, state.labels
    show.chart(matrices.confusion(graphs.labels, labels + 1), "confusion")
    with st.container(horizontal=True):
        show.download_table(lambda: confusion_table(graphs.labels, labels + 1), "confusion")
        show.download_table(
            lambda: state.study.scores(state.clusters), "scores", "Scores", index=True
        )


def _explained(state: Clustered, profile: Profile, colours: Colouring) -> None:
    words, pictures = st.container(border=True).columns([2, 3], vertical_alignment="center")
    with words:
        st.markdown(
            f"**{plain(profile.title)}**\n"
            + "".join(f"\n- {plain(trait)}" for trait in profile.reasons)
        )
        if profile.why and profile.pattern:
            why.pattern_card(state.graphs, profile.why, profile.pattern, f"of {profile.label}")
        st.caption(profile.distances_in_words())
        label = f"Select its {count(len(profile.members))}"
        st.button(
            label, key=f"cluster {profile.label}", on_click=dataset.select, args=(profile.members,)
        )
    captions = ["typical"] * len(profile.typical) + ["odd"] * len(profile.odd)
    with pictures:
        shown = np.r_[profile.typical, profile.odd].astype(int)
        key, lit = f"cluster-{profile.label + 1}", profile.pattern
        selecting.gallery(
            state.graphs,
            shown,
            key,
            colours,
            captions,
            5,
            115,
            pattern=lit.pattern if lit else None,
        )


def _choosing_k(state: Clustered) -> None:
    found = asking.ask(state.study.cluster_counts)
    if not len(found.counts):
        st.info("Too few graphs differ for one K to be better than another.")
        return
    st.caption(
        "Silhouette says how much nearer graphs are to their own cluster than to the next; "
        "stability, how well the clusters survive dropping 30% of the graphs. The suggestion has "
        "the best product of the two under Ward's clustering. Classes play no part."
    )
    st.button(f"Use the suggested K = {found.best}", on_click=view.put, args=("k", found.best))
    series = {"silhouette": found.silhouette, "stability": found.stability}
    lines = {name: (found.counts.tolist(), values) for name, values in series.items()}
    show.chart(charts.curves(lines, "K", "score"), "choosing-k")
    show.download_table(found.table, "choosing-k")


def _centres(state: Clustered, colours: Colouring) -> None:
    objective, distances = state.clusters.objective, state.clusters.centre_distances
    assert objective is not None and distances is not None
    show.chart(charts.objective(objective), "objective")
    st.caption("The graphs nearest to each centre, one centre a row.")
    nearest = nearest_to_centres(distances)
    captions = [
        f"{distances[i, k]:.3g} from centre {k + 1}" for k, row in enumerate(nearest) for i in row
    ]
    graphs = state.graphs
    selecting.gallery(graphs, nearest.ravel(), "centres", colours, captions, nearest.shape[1])
