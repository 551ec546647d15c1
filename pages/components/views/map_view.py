"""Which map to show, and computing it."""

import pandas as pd
import streamlit as st

from mfd_core import Study
from mfd_core.plots import points
from mfd_core.plots.style import Colouring
from mfd_core.session import choices, methods, specs
from mfd_core.session.answers import Map, Places
from mfd_core.session.methods import title_of
from pages.components.state import asking, jobs, view
from pages.components.text import duration
from pages.components.widgets import controls, show
from pages.components.widgets.method import Clustered

#: The seconds that another method's map may take without being asked for.
UNASKED = 15.0
#: The most graphs whose map is begun before its page is opened.
AHEAD_GRAPHS = 10_000


def table_of(state: Clustered) -> pd.DataFrame:
    table = jobs.run(state.study.table).copy(deep=False)
    table.insert(1, "cluster", state.labels + 1)
    return table


def pick_map() -> tuple[str, int]:
    spec = specs.KIND
    kind = controls.choose(
        "map", spec.label, spec.values, spec.default, help=spec.help, style="buttons"
    )
    return kind, controls.parameter(specs.PERPLEXITY)


def mapped_study(study: Study) -> Study | None:
    """The study whose map is shown. One that is not the user's own is not waited long for."""
    mapped = jobs.run(methods.for_map, study, dict(view.everything()))
    seconds, allowed = jobs.run(methods.seconds, mapped), st.session_state.setdefault("allowed", {})
    key = study.graphs.content_digest, "map"
    if mapped.method == study.method or seconds <= max(UNASKED, 2 * allowed.get(key, 0)):
        return mapped
    st.caption(f"{title_of(study.method)} is one number a graph, so the line shows all of it.")
    label = f"Draw the map of {title_of(mapped.method)} (about {duration(seconds)})"
    st.button(label, on_click=allowed.update, args=({key: seconds},))
    return None


def start_ahead(data: Study) -> None:
    """Lay out the map while the user is still looking at the data, if that is soon done."""
    if not 1 < len(data.graphs) <= AHEAD_GRAPHS:
        return
    asked = dict(view.everything())
    study = methods.in_view(data, asked)
    if methods.is_quick(study) and not specs.lookup(study.method).one_dimensional:
        jobs.ahead(study.map, *choices.map_in(asked))


def compute_map(study: Study, kind: str, perplexity: int, colours: Colouring | None) -> Places:
    """The map, drawn as it takes shape."""

    def draw(partial: object) -> None:
        if not isinstance(partial, Map):  # The distances may have to come first.
            return
        show.passing_chart(
            points.scatter_map(partial.places, colours).update_layout(showlegend=False)
        )

    return asking.ask(study.map, kind, perplexity, draw=draw)
