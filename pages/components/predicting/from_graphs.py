"""A study of the current dataset."""

import functools
from typing import Any

import numpy as np
import streamlit as st

from mfd_core import registry
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import Upload
from mfd_core.io.read import read_graphs
from pages.components import controls, dataset, method, shell
from pages.components.predicting import study
from pages.components.predicting.study import Newcomers, Study


def ask() -> Study:
    graphs = dataset.current()
    options = [""] * (graphs.labels is not None) + list(graphs.columns)
    if not options:
        st.info("These graphs have no classes and no other column, so there is nothing to predict.")
        label = "Open graphs with labels, or add a table of labels"
        st.page_link(shell.path("data"), label=label, icon=":material/folder_open:")
        shell.stop()
    numeric = [name for name, values in graphs.columns.items() if values.dtype.kind in "iuf"]
    default = numeric[-1] if numeric and graphs.labels is None else options[0]
    with st.sidebar:
        help = "Classes are predicted by a support vector machine, and amounts by its regression."
        target = controls.choose(
            "target", "Predict", options, default, help=help, show=lambda name: name or "the class"
        )
        help = "Each runs with the settings that you gave it on the other pages."
        names = study.pick_methods("predictors", registry.METHODS, ["probe-mmfd", "wl-oa"], help)
        others = [name for name in graphs.columns if name != target]
        groups = study.pick_groups(others) if others else None
        with st.expander("More settings"):
            help = "Inner folds always choose C and γ. This also tries a few depths or rounds."
            search = controls.switch("tune", "Search each method's settings", help=help)
            folds, task = study.pick_validation()
    shared = study.given(targets=target, groups=groups, task=task, search=search)
    methods = {name: shared | _changed(name, graphs) for name in names}
    targets = _targets(graphs, target)
    assert targets is not None
    new = functools.partial(_ask_for_new, target)
    return Study("graph", graphs.digest, lambda: graphs, targets, methods, folds, new)


def _changed(name: str, graphs: GraphSet) -> dict[str, Any]:
    """The settings that differ from the defaults. The search leaves these alone."""
    defaults = registry.check_settings(registry.lookup(name), {})
    return {k: v for k, v in method.current_settings(name, graphs).items() if v != defaults[k]}


def _targets(graphs: GraphSet, target: str) -> np.ndarray | None:
    return graphs.columns.get(target) if target else graphs.labels


def _ask_for_new(target: str) -> Newcomers | None:
    help = "Any format that the Data page reads. Nodes should carry the same kind of data."
    files = st.file_uploader("New graphs", accept_multiple_files=True, key="to label", help=help)

    def load() -> tuple[GraphSet, np.ndarray | None]:
        graphs = read_graphs([Upload(file.name, file.getvalue()) for file in files])
        return graphs, _targets(graphs, target)

    return Newcomers(tuple(file.file_id for file in files), load) if files else None
