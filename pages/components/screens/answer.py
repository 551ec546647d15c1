"""The panel beside the map: what the selection has in common, or what one graph is like."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mfd_core.plots import drawings
from mfd_core.plots.style import Colouring
from mfd_core.session import methods
from mfd_core.session.answers import Profile
from mfd_core.session.facts import label_in_words
from mfd_core.session.selection import as_mask
from pages.components.state import asking, dataset, view
from pages.components.text import count
from pages.components.views import selecting, why
from pages.components.widgets import shell, show
from pages.components.widgets.method import Clustered


def panel(state: Clustered, chosen: np.ndarray, profiles: Sequence[Profile]) -> None:
    selecting.actions(state.study, chosen)
    if not len(chosen) and dataset.filters_in_force():
        st.info("No graph passes these filters. Take one off in the sidebar.")
    elif not len(chosen):
        _typical(state, profiles)
    elif len(chosen) > 1 and not methods.are_twins(state.study, chosen):
        _several(state, chosen)
    else:
        _one(state, int(chosen[0]), len(chosen) - 1)


def _typical(state: Clustered, profiles: Sequence[Profile]) -> None:
    st.caption("Each point is a graph, and close ones are alike. Click one, or drag around some.")
    typical = np.array([profile.typical[0] for profile in profiles[:12]])
    captions = [f"cluster {k + 1} ({len(p.members):,})" for k, p in enumerate(profiles[:12])]
    columns, cell = (2, 130) if len(typical) <= 4 else (3, 112)
    colours = Colouring.of_clusters(state.labels)
    selecting.gallery(state.graphs, typical, "typical", colours, captions, columns, cell)


def _several(state: Clustered, chosen: np.ndarray) -> None:
    graphs = state.graphs
    if len(chosen) < len(graphs):
        st.markdown(f"**What these {count(len(chosen))} have in common**")
        group = as_mask(chosen, len(graphs))
        whole = asking.ask(state.study.explain, group, picked=True, shown=False)
        why.brief(graphs, asking.read(whole.brief))
        if st.button("All the evidence", icon=":material/arrow_forward:", type="tertiary"):
            view.drop("first", "second")
            st.switch_page(shell.path("groups"))
    colours = Colouring.of_clusters(state.labels)
    selecting.gallery(graphs, chosen[:6], "selection", colours, columns=3, cell=112)


def _one(state: Clustered, i: int, twins: int) -> None:
    graphs, colours = state.graphs, Colouring.of_clusters(state.labels)
    known = f" · {label_in_words(graphs, i)}" if graphs.labels is not None else ""
    alike = f" · and {twins:,} more at distance 0" if twins else ""
    st.text(f"{graphs.names[i]}{known} · cluster {state.labels[i] + 1}{alike}")
    if selecting.marked(graphs):
        selecting.gallery(graphs, np.array([i]), "graph", colours, columns=1, cell=220)
    else:
        show.chart(drawings.portrait(graphs, i, 180), "graph")
    if len(graphs) > 1:
        near = asking.ask(state.study.neighbours, i)
        st.caption("Its nearest neighbours")
        captions = [f"at {gap:.3g}" for gap in near["distance"]]
        found = near["position"].to_numpy()
        selecting.gallery(graphs, found, "neighbours", colours, captions, columns=3, cell=105)
