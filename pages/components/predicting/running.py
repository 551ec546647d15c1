"""Cross-validating a study's methods, and labelling new items with one of them."""

import functools
from typing import Any

import pandas as pd
import streamlit as st

from mfd_core import prediction
from mfd_core.analysis import prediction_tables as tables
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.predict import known_targets
from mfd_core.plots.predictions import fold_scores
from mfd_core.prediction import CrossValidation
from mfd_core.runtime.work import Work
from pages.components import jobs, method, shell, show
from pages.components.predicting.study import BASELINE, Study, entry
from pages.components.text import count, plain


def wait_for_run(study: Study) -> GraphSet:
    """End the page here until Run is pressed for these very choices."""
    known, targets, task = known_targets(study.targets, study.methods[BASELINE].get("task"))
    key = study.key, repr(study.methods), study.folds
    goal = "an amount" if task == "regression" else f"one of {len(set(targets)):,} classes"
    asked = st.session_state.get("study run") == key
    with st.container(horizontal=True, vertical_alignment="center"):
        start = functools.partial(st.session_state.update, {"study run": key})
        st.button(
            "Run", on_click=start, type="primary", icon=":material/play_arrow:", disabled=asked
        )
        st.caption(
            f"Predicts {goal} for each of {count(len(known), study.noun)}, by a model that has not "
            f"seen it ({study.folds}-fold cross-validation). Size alone is the baseline."
        )
    if not asked:
        shell.stop()
    graphs = jobs.run("study data", study.key, lambda work: study.load())
    if study.noun == "graph":
        seconds = sum(_seconds(study, graphs, name) for name in study.methods)
        method.ask_first(seconds, graphs, (study.key, "predict"))
    return graphs


def _seconds(study: Study, graphs: GraphSet, name: str) -> float:
    given = study.methods[name]
    settings = {k: v for k, v in given.items() if k not in ("targets", "groups", "task", "search")}
    return prediction.forecast(graphs, name, study.folds, "search" in given, **settings)


def cross_validate(study: Study, graphs: GraphSet) -> dict[str, CrossValidation]:
    """Each method's result by its title. Finished folds are drawn while the others run."""
    results: dict[str, CrossValidation] = {}

    def validate(name: str, work: Work) -> CrossValidation:
        return prediction.cross_validate(
            graphs, method=name, folds=study.folds, progress=work.progress, **study.methods[name]
        )

    def draw(partial: CrossValidation) -> None:
        show.passing_chart(fold_scores(results | {entry(partial.method).title: partial}))

    for name, given in study.methods.items():
        key = study.key, repr(given), study.folds
        result = jobs.run(f"predict {name}", key, functools.partial(validate, name), draw)
        results[entry(name).title] = result
    return results


def label_new(study: Study, graphs: GraphSet, name: str) -> None:
    st.subheader(f"Label new {study.noun}s", anchor=False)
    st.caption(f"{entry(name).title} is trained once more, on all the {study.noun}s above.")
    new = study.ask_for_new()
    if new is None:
        return
    given = study.methods[name]
    key = study.key, name, repr(given)
    items, targets = jobs.run("newcomers", (key, new.key), lambda work: new.load())
    model = jobs.run(
        "predictor",
        key,
        lambda work: prediction.fit_predictor(graphs, method=name, progress=work.progress, **given),
    )

    def label(work: Work) -> pd.DataFrame:
        return tables.label_table(items, model.predict(items, progress=work.progress), targets)

    table = jobs.run("new labels", (key, new.key), label)
    summary = f"Labelled {count(len(items), study.noun)}."
    if (score := tables.given_score(table, model.task)) is not None:
        worded = f"RMSE {score:.4g}" if model.task == "regression" else f"{score:.1%} right"
        summary += f" Against the targets that came with them: {worded}."
    st.markdown(summary)
    show.table(table, "new-labels")
    if items.notes:
        st.caption(plain(" ".join(items.notes)))


def code(study: Study, name: str) -> list[str]:
    def arguments(name: str, **more: Any) -> str:
        given = {"method": name, **more, **study.methods[name]}
        return ", ".join(["graphs", *(f"{key}={value!r}" for key, value in given.items())])

    return [
        *study.preamble,
        "results = {",
        *(
            f"    {entry(each).title!r}: mfd.cross_validate({arguments(each, folds=study.folds)}),"
            for each in study.methods
        ),
        "}",
        "figure = mfd.plots.fold_scores(results)",
        f"model = mfd.fit_predictor({arguments(name)})  # then model.predict(new_graphs)",
    ]
