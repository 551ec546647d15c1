"""A plan for the current dataset."""

import functools

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.session import facts, specs, steps
from mfd_core.session.facts import label_word, outcomes, prediction_in_words, split_column
from mfd_core.session.texts import Newcomers
from pages.components.screens.predicting import plan
from pages.components.screens.predicting.plan import Plan
from pages.components.state import jobs
from pages.components.views import new_graphs
from pages.components.widgets import controls, method, shell, sidebar


def ask() -> Plan:
    data = sidebar.data()
    graphs = data.graphs
    options = [""] * (graphs.labels is not None) + list(graphs.columns)
    if not options:
        st.info("These graphs have no classes and no other column, so there is nothing to predict.")
        label = "Open graphs with labels, or add a table of labels"
        st.page_link(shell.path("data"), label=label, icon=":material/folder_open:")
        shell.stop()
    likely = [name for name in outcomes(graphs) if name != data.unit]
    default = options[0] if graphs.labels is not None else [*likely, *options][0]
    with st.sidebar:
        help = "Classes are predicted by a support vector machine, and amounts by its regression."
        target = controls.choose(
            "target",
            "Predict",
            options,
            default,
            help=help,
            show=lambda name: name or f"the {label_word(graphs)}",
        )
        help = "Each runs with the settings that you gave it on the other pages."
        usual = [specs.GIVEN.name, data.method] if graphs.given else [data.method, "wl-oa"]
        names = plan.pick_methods("predictors", specs.offered(data.graphs), usual, help)
        others = [name for name in jobs.run(facts.group_columns, graphs) if name != target]
        times = [name for name in jobs.run(facts.time_columns, graphs) if name != target]
        groups, time = None, None
        if others or times:
            groups, time = plan.pick_groups(others, "subjects and copies", times)
        split = split_column(graphs)
        help = "Train on its training part and test on its test part, beside cross-validation."
        if split and not controls.switch("use_split", "Test the given split too", True, help=help):
            split = None
        with st.expander("More settings"):
            help = "Inner folds always choose C and γ. This also tries a few depths or rounds."
            search = controls.switch("tune", "Search each method's settings", help=help)
            folds, task = plan.pick_validation()
    together = jobs.run(facts.groups_in, graphs, groups) if groups else None
    summary = prediction_in_words(_targets(graphs, target), together, task, folds, "graph")
    if time:
        summary = f"Predicts up to {folds} periods of “{time}”, each from the graphs before it."
    studies = functools.partial(_in_order, *[method.as_left(data, name) for name in names])
    given = plan.given(targets=target, groups=groups, time=time, task=task, search=search)
    ask_for_new = functools.partial(_ask_for_new, target or steps.class_column(data.steps))
    return Plan("graph", summary, studies, given, folds, ask_for_new, split)


def _in_order(*studies: Study) -> list[Study]:
    return list(studies)


def _targets(graphs: GraphSet, target: str) -> np.ndarray | None:
    return graphs.columns.get(target) if target else graphs.labels


def _ask_for_new(target: str) -> Newcomers | None:
    new = new_graphs.uploaded("labelled", "New graphs", "predict", "")
    return None if new is None else Newcomers(new, _targets(new.graphs, target))
