"""The scores of all methods, and the mistakes of one."""

from collections.abc import Mapping

import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.plots import drawings, matrices
from mfd_core.plots.predictions import fold_scores, predicted_amounts
from mfd_core.session.answers import CrossValidation
from mfd_core.session.answers import prediction as tables
from mfd_core.session.methods import blind_to
from mfd_core.session.specs import BASELINE
from pages.components.screens.predicting import running
from pages.components.screens.predicting.plan import Plan
from pages.components.state import asking
from pages.components.text import count, plain
from pages.components.widgets import controls, method, show

#: How many of the mistaken graphs are drawn.
DRAWN = 12
Results = Mapping[str, CrossValidation]


def scores(asked: Plan, studies: list[Study], results: Results, on_split: Results) -> None:
    best, size = tables.best_of(results), results[method.title_of(BASELINE)]
    lead = f"**{best}** does best{tables.ties_in_words(results, best)}"
    st.markdown(tables.best_in_words(f"{lead}, with", results[best], size))
    if results[best].together:
        ordinary = running.ordinary(asked, studies[list(results).index(best)])
        st.markdown(plain(tables.together_in_words(results[best], ordinary)))
    if on_split:
        st.markdown(tables.split_in_words(results[best], on_split[best]))
    if len(studies) > 1 and not results[best].beats_guessing:
        blind = " ".join(blind_to(study) for study in studies[:-1])
        st.markdown(f"That is not clearly better than guessing. {blind}")
    table = tables.score_table(results, on_split)
    left, right = st.columns([2, 3]) if table.shape[1] < 6 else (st.container(), st.container())
    with left:
        show.chart(fold_scores(results), "scores")
    with right:
        spread = st.column_config.Column(help="The standard deviation over the folds.")
        show.table(table, "scores", column_config={"±": spread})


def details(graphs: GraphSet, results: Results, on_split: Results, noun: str) -> str:
    """Where one method goes wrong. Returns that method."""
    help = "The method whose mistakes are shown, and which labels new items."
    best = tables.best_of(results)
    with st.container(horizontal=True):
        title = controls.choose(
            "detail", "Look closer at", results, best, help=help, style="buttons"
        )
        if on_split:
            tests, help = {"the folds": results, "the given split": on_split}, "Whose mistakes."
            results = tests[
                controls.choose(
                    "tested", "Tested on", tests, "the folds", help=help, style="buttons"
                )
            ]
    result = results[title]
    if result.groups is not None:
        st.markdown("**The score in each group**")
        groups = asking.read(result.by_group)
        short = dict.fromkeys(groups.columns[3:], st.column_config.NumberColumn(format="%.3f"))
        show.table(groups, "groups", height=min(250, 38 + 35 * len(groups)), column_config=short)
    wrong, classes = result.mistakes, result.task == "classification"
    table = tables.prediction_table(graphs, result, wrong)
    left, right = st.columns(2)
    with left:
        if classes:
            show.chart(
                matrices.confusion(result.targets, result.predictions, "predicted"), "confusion"
            )
        else:
            show.chart(predicted_amounts(result), "amounts")
        show.download_table(
            lambda: tables.prediction_table(graphs, result, result.tested),
            "predictions",
            "All predictions",
        )
    with right:
        heading = f"Misclassified: {count(len(wrong), noun)}" if classes else "Largest errors first"
        st.markdown(f"**{heading}**")
        if len(wrong):
            look = dict.fromkeys(["name", "group"], st.column_config.Column(width=130))
            look |= dict.fromkeys(
                table.select_dtypes(float), st.column_config.NumberColumn(format="%.3g")
            )
            show.table(table, "mistakes", height=min(280, 38 + 35 * len(wrong)), column_config=look)
    if noun == "graph" and len(wrong):
        form = "taken for {1}" if classes else "{0:.3g} as {1:.3g}"
        captions = [form.format(*row) for row in table[["true", "predicted"]].to_numpy()[:DRAWN]]
        if not classes:
            st.caption("Under each is its true value, and what it was predicted as.")
        codes = show.class_colours(graphs).codes
        show.chart(drawings.gallery(graphs, wrong[:DRAWN], captions, codes), "mistaken")
    with st.expander("What each fold chose"):
        show.table(tables.fold_table(result), "folds")
    return result.method
