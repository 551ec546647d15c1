"""Cross-validating a plan's methods, and labelling new items with one of them."""

import functools
from typing import Literal

import streamlit as st

from mfd_core import Study
from mfd_core.analysis.prediction import tables
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.analysis.prediction.validation import forecast
from mfd_core.plots.predictions import fold_scores
from mfd_core.runtime.digest import key_of
from mfd_core.session import scripts
from pages.components.screens.predicting.plan import Plan
from pages.components.state import jobs
from pages.components.text import count, plain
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
        st.caption(f"{asked.summary} Size alone is the baseline.")
    if not running:
        shell.stop()
    studies = jobs.run(asked.studies.func, *asked.studies.args)
    if asked.noun == "graph":
        search = "search" in asked.options
        seconds = sum(forecast(s.graphs, s.method, asked.folds, search, **s.given) for s in studies)
        method.ask_first(studies[0], seconds, studies[0].graphs, "predict")
    return studies


def cross_validate(asked: Plan, studies: list[Study]) -> dict[str, CrossValidation]:
    """Each method's result by its title. Finished folds are drawn while the others run."""
    results: dict[str, CrossValidation] = {}

    def draw(partial: object) -> None:
        if isinstance(partial, CrossValidation):
            show.passing_chart(fold_scores(results | {method.title_of(partial.method): partial}))

    for study in studies:
        found = jobs.run(study.cross_validate, folds=asked.folds, draw=draw, **asked.options)
        results[study.title] = found
    return results


def on_split(asked: Plan, studies: list[Study]) -> dict[str, CrossValidation]:
    if asked.split is None:
        return {}
    return {
        s.title: jobs.run(s.cross_validate, folds=asked.split, **asked.options) for s in studies
    }


def label_new(asked: Plan, study: Study) -> list[str]:
    """Returns the code that repeats it."""
    st.subheader(f"Label new {asked.noun}s", anchor=False)
    st.caption(f"{study.title} is trained once more, on all the {asked.noun}s above.")
    new = asked.ask_for_new()
    if new is None:
        return []
    items = new.source.graphs
    model = jobs.run(study.fit_predictor, **asked.options)
    table = tables.label_table(items, jobs.run(model.predict, items), new.targets)
    summary = f"Labelled {count(len(items), asked.noun)}."
    if (score := tables.given_score(table, model.task)) is not None:
        worded = f"RMSE {score:.4g}" if model.task == "regression" else f"{score:.1%} right"
        summary += f" Against the targets that came with them: {worded}."
    st.markdown(summary)
    show.table(table, "new-labels")
    if notes := jobs.run(study.prepared, items).notes:
        st.caption(plain(" ".join(notes)))
    return [*new.source.code, *scripts.new_labels(model.task, new.targets_code)]
