"""The views of the sensitivity page: sweeps over a setting, and the paper's two bounds."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import mfd_core as mfd
from mfd_core import Study
from mfd_core.plots import charts, drawings
from mfd_core.session import facts, methods, specs
from mfd_core.session.answers import AGREEMENT, Changes
from mfd_core.session.facts import bounded_pair
from mfd_core.session.study import varied
from pages.components.state import asking, history, jobs, view
from pages.components.text import plain
from pages.components.widgets import code, controls, method, show
from pages.components.widgets.method import Clustered


def _clustered_with(data: Study, setting: str, fallback: str) -> Clustered:
    """The user's method if it has this setting, or else one that has."""
    name = method.name_in_view(data)
    name = name if setting in method.as_left(data, name).settings else fallback
    st.sidebar.caption(f"Method: {method.title_of(name)}")
    return method.clustered(data, name)


def _curves(table: pd.DataFrame, title: str) -> go.Figure:
    series = {name: (table["setting"], table[name]) for name in table.columns[1:]}
    return charts.curves(series, title, "percent", percent=True, height=340)


def _sweep(state: Clustered, title: str, changes: Changes) -> pd.DataFrame:
    study = state.study
    seconds = sum(methods.seconds(varied(study, **change)) for change in changes.values())
    method.ask_first(study, seconds, study.graphs, title)
    st.caption(
        f"{method.title_of(study.method)} with K = {state.clusters.n_clusters}, clustered again at "
        f"each setting. “{AGREEMENT}” compares those clusters with the sidebar's, and needs no "
        "classes."
    )

    def draw(partial: pd.DataFrame) -> None:
        show.passing_chart(_curves(partial, title))

    return asking.ask(study.sweep, changes, state.clusters, draw=draw)


def _show_sweep(state: Clustered, title: str, changes: Changes) -> None:
    table = _sweep(state, title, changes)
    show.chart(_curves(table, title), "sweep")
    show.table(table, "sweep")
    code.offer()


def rank_sweep(data: Study) -> None:
    state = _clustered_with(data, "rank", "mmfd")
    changes = specs.rank_changes(data.graphs, specs.lookup(state.study.method))
    _show_sweep(state, "rank d", changes)


def beta_sweep(data: Study) -> None:
    state = _clustered_with(data, "beta", "mfd")
    _show_sweep(state, "sharpness β", specs.beta_changes(state.study.settings["beta"]))


def attribute_sweep(data: Study) -> None:
    if not facts.carries_data(data.graphs):
        st.info("These nodes carry no labels or attributes.")
        label = "Open a collection whose nodes do"
        controls.once(label, "coloured", on_click=history.open_named, args=("coloured",))
        return
    state = _clustered_with(data, "attributes", "mmfd")
    changes = specs.attribute_changes(state.study.settings["neighbors"])
    show.table(_sweep(state, "node data", changes), "node-data")
    i = controls.graph("a", "Graph", data.graphs)
    for column, (title, change) in zip(st.columns(3), changes.items(), strict=True):
        with column:
            how = methods.attribute_settings(varied(state.study, **change))
            seen = (
                data.graphs if how is None else jobs.run(mfd.attribute_graphs, data.graphs, **how)
            )
            st.caption(title.capitalize())
            show.chart(drawings.drawing(seen[i].replace(columns={})), title.split()[0])
    code.offer()


def bounds(data: Study) -> None:
    pair = controls.pair(data.graphs, jobs.run(bounded_pair, data.graphs))
    both = asking.ask(method.as_left(data, "mmfd").bounds, *pair)
    views = (
        ("Theorem 2.5: noise on the edges", both.noise, "noise σ₁(Δ) / σ₁(A)", "noise-bound"),
        ("Theorem 2.6: keeping only rank d", both.rank, "rank d", "rank-bound"),
    )
    for column, (title, bound, across, key) in zip(st.columns(2, border=True), views, strict=True):
        with column:
            st.markdown(f"**{title}**")
            series = {name: (bound.levels.tolist(), bound.table[name]) for name in bound.table}
            noise = bound is both.noise
            del series["level"]
            figure = charts.curves(series, across, "change in MMFD", log_x=noise, log_y=noise)
            show.chart(figure, key)
            for failure in bound.failures:
                st.caption(f"No bound: {plain(failure)}")
            show.download_table(bound.table.copy, key)
    controls.once("Try the paper's G5 and G6", "example", on_click=_open_example)
    code.offer()


def _open_example() -> None:
    history.open_named("toy-cycles")
    view.put("a", 4)
    view.put("b", 5)
