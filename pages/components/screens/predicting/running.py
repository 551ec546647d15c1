"""Cross-validating a plan's methods."""

import functools
from typing import Any, Literal

import streamlit as st

from mfd_core import Study
from mfd_core.plots.predictions import fold_scores
from mfd_core.session import methods
from mfd_core.session.answers import CrossValidation
from mfd_core.session.background import key_of
from pages.components.screens.predicting.plan import Plan
from pages.components.state import asking, jobs
from pages.components.text import plain
from pages.components.widgets import method, shell, show


def wait_for_run(asked: Plan) -> list[Study]:
    """End the page here until Run is pressed for these very choices."""
    key = key_of((asked.studies, asked.options, asked.folds, asked.split))
    running = st.session_state.get("plan run") == key
    with st.container(horizontal=True, vertical_alignment="center"):
        start = functools.partial(st.session_state.update, {"plan run": key})
        # It is never disabled: after a failure, such as a download's, it tries again.
        kind: Literal["primary", "secondary"] = "secondary" if running else "primary"
        st.button("Run", key="run plan", on_click=start, type=kind, icon=":material/play_arrow:")
        st.caption(f"{plain(asked.summary)} Size and density are the baseline.")
    if not running:
        shell.stop()
    studies = jobs.run(asked.studies.func, *asked.studies.args)
    if asked.noun == "graph":
        seconds = methods.seconds_to_predict(studies, asked.folds, "search" in asked.options)
        method.ask_first(studies[0], seconds, studies[0].graphs, "predict")
    return studies


def cross_validate(asked: Plan, studies: list[Study]) -> dict[str, CrossValidation]:
    """Each method's result by its title. Finished folds are drawn while the others run."""
    results: dict[str, CrossValidation] = {}

    def draw(partial: object) -> None:
        so_far = dict(results)
        if isinstance(partial, CrossValidation):
            so_far[method.title_of(partial.method)] = partial
        if so_far:
            show.passing_chart(fold_scores(so_far))

    for study in studies:
        found = asking.ask(study.cross_validate, folds=asked.folds, draw=draw, **asked.options)
        results[method.title_of(study.method)] = found
    return results


def ordinary(asked: Plan, study: Study) -> CrossValidation:
    """The same, with no graphs kept together."""
    options: dict[str, Any] = asked.training | {"groups": False}
    return asking.ask(study.cross_validate, folds=asked.folds, **options)


def on_split(asked: Plan, studies: list[Study]) -> dict[str, CrossValidation]:
    if asked.split is None:
        return {}
    options = {name: value for name, value in asked.training.items() if name != "groups"}
    return {
        method.title_of(s.method): asking.ask(s.cross_validate, folds=asked.split, **options)
        for s in studies
    }
