"""The views of the sensitivity page: sweeps over a setting, and the paper's two bounds."""

import functools
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mfd_core import registry
from mfd_core.analysis import bounds as theorems
from mfd_core.analysis.comparison import AGREEMENT, stops, sweep
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method import RANK
from mfd_core.plots import charts, drawings
from mfd_core.runtime.work import Work
from mfd_core.space import forecast
from pages.components import code, controls, dataset, jobs, method, show, view
from pages.components.text import plain


def _clustered_with(graphs: GraphSet, setting: str, fallback: str) -> method.Clustered:
    """The user's method if it has this setting, or else one that has."""
    current = registry.METHODS.get(view.get("method", method.default_method(graphs)))
    has_it = current and any(p.name == setting for p in registry.parameters_of(current))
    name = current.name if current and has_it else fallback
    st.sidebar.caption(f"Method: {method.title_of(name)}")
    return method.clustered(graphs, name)


def _curves(table: pd.DataFrame, title: str) -> go.Figure:
    series = {name: (table["setting"], table[name]) for name in table.columns[1:]}
    return charts.curves(series, title, "percent", height=340)


def _sweep(state: method.Clustered, title: str, changes: dict[str, dict[str, Any]]) -> pd.DataFrame:
    setup = state.setup
    each = (
        forecast(setup.graphs, setup.method, setup.landmarks, setup.settings | c)
        for c in changes.values()
    )
    method.ask_first(sum(each), setup.graphs, (setup.graphs.digest, title))
    given = setup.graphs, state.n_clusters, state.algorithm, setup.landmarks, setup.settings
    st.caption(
        f"{setup.title} with K = {state.n_clusters}, clustered again at each setting. "
        f"“{AGREEMENT}” compares those clusters with the sidebar's, and needs no classes."
    )
    return jobs.run(
        "sweep",
        (setup.key, state.n_clusters, state.algorithm, title),
        lambda work: sweep(*given, changes, work),
        lambda partial: show.passing_chart(_curves(partial, title)),
    )


def _show_sweep(state: method.Clustered, title: str, changes: dict[str, dict[str, Any]]) -> None:
    table = _sweep(state, title, changes)
    show.chart(_curves(table, title), "sweep")
    show.table(table, "sweep")
    _offer_code(state, changes)


def _offer_code(state: method.Clustered, changes: dict[str, dict[str, Any]]) -> None:
    lines = []
    for name, change in changes.items():
        setup = replace(state.setup, settings=state.setup.settings | change)
        call = code.call("cluster", setup, state.n_clusters, method=state.algorithm)
        lines.append(f"    {name!r}: {call}.labels,")
    code.offer("labels = {", *lines, "}")


def rank_sweep(graphs: GraphSet) -> None:
    state = _clustered_with(graphs, "rank", "mmfd")
    largest = graphs.n_nodes.max()
    ranks: list[int | None] = [d for d in (1, 2, 3, 5, 10, 20, 30, 40) if d < largest]
    ranks += [None] * bool(state.setup.method == "mmfd" or largest <= 150)
    _show_sweep(state, "rank d", stops("rank", ranks, RANK.none))


def beta_sweep(graphs: GraphSet) -> None:
    state = _clustered_with(graphs, "beta", "mfd")
    betas = [state.setup.settings["beta"] * factor for factor in (0.01, 0.1, 0.3, 1, 3, 10)]
    _show_sweep(state, "sharpness β", stops("beta", betas, None))


def attribute_sweep(graphs: GraphSet) -> None:
    if not method.carries_data(graphs):
        st.info("These nodes carry no labels or attributes.")
        st.button(
            "Open a collection whose nodes do", on_click=dataset.open_named, args=("coloured",)
        )
        return
    state = _clustered_with(graphs, "attributes", "mmfd")
    appended = state.setup.settings | {"attributes": "append"}
    changes: dict[str, dict[str, Any]] = {
        "structure only": {"attributes": None},
        "Gaussian attribute graph": {"attributes": "append", "neighbors": None},
        "nearest-neighbour attribute graph": {
            "attributes": "append",
            "neighbors": appended.get("neighbors") or 1,
        },
    }
    show.table(_sweep(state, "node data", changes), "node-data")
    i = controls.graph("a", "Graph", graphs)
    for column, (title, change) in zip(st.columns(3), changes.items(), strict=True):
        with column:
            seen = jobs.run(
                title,
                (state.setup.key, i),
                functools.partial(_seen, state.setup.method, graphs, i, appended | change),
            )
            st.caption(title.capitalize())
            show.chart(drawings.drawing(seen), title.split()[0])
    _offer_code(state, changes)


def _seen(name: str, graphs: GraphSet, i: int, settings: dict[str, Any], work: Work) -> GraphSet:
    return registry.fit(name, graphs, work, **settings).seen(graphs[i]).replace(columns={})


def bounds(graphs: GraphSet) -> None:
    two = graphs[list(controls.pair(graphs))]
    views = (
        ("Theorem 2.5: noise on the edges", theorems.under_noise, "noise σ₁(Δ) / σ₁(A)"),
        ("Theorem 2.6: keeping only rank d", theorems.over_rank, "rank d"),
    )
    for column, (title, measure, across) in zip(st.columns(2, border=True), views, strict=True):
        with column:
            st.markdown(f"**{title}**")
            found = jobs.run(title, two.digest, functools.partial(measure, two))
            values = {"measured change": found.measured, "bound": found.bound}
            known = {name: y for name, y in values.items() if y is not None}
            series = {name: (found.levels.tolist(), y) for name, y in known.items()}
            noise = measure is theorems.under_noise
            figure = charts.curves(series, across, "change in MMFD", log_x=noise, log_y=noise)
            show.chart(figure, key := "noise-bound" if noise else "rank-bound")
            for failure in found.failures:
                st.caption(f"No bound: {plain(failure)}")
            show.download_table(
                functools.partial(pd.DataFrame, {across: found.levels, **known}), key
            )
    st.button("Try the paper's G5 and G6", on_click=_open_example)


def _open_example() -> None:
    dataset.open_named("toy-cycles")
    view.put("a", 4)
    view.put("b", 5)
