"""Predictions for new items, each with how sure it is."""

from typing import Any

import pandas as pd
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.plots.predictions import shortlist_drawings
from mfd_core.session import facts, steps
from mfd_core.session.answers import prediction as tables
from mfd_core.session.report.markup import name_of
from mfd_core.session.study import varied
from pages.components.screens.predicting.plan import Plan
from pages.components.state import asking, jobs
from pages.components.text import plain
from pages.components.widgets import method, show

#: So many rows are shown with their drawings.
DRAWN = 300


def label_new(asked: Plan, study: Study) -> None:
    st.subheader(f"Predict new {asked.noun}s", anchor=False)
    title = method.title_of(study.method)
    st.caption(f"{title} is trained once more, on all the {asked.noun}s above.")
    new = asked.ask_for_new()
    if new is None:
        return
    items = new.source.graphs
    prepared = jobs.run(steps.apply_to_new, study.opened, study.steps, items)
    if changes := facts.without_lacking(prepared, study.graphs, study.settings):
        missing = " and ".join(facts.lacking(prepared, study.graphs).values())
        st.warning(
            f"The new {asked.noun}s lack the collection's node {missing}, so {title} is trained "
            "without them here. The scores above do not hold for that.",
            icon=":material/warning:",
        )
        study = varied(study, **changes)
    model = asking.ask(study.fit_predictor, **asked.training)
    predicted = asking.ask(model.table, new.source)
    shortlist = model.shortlist(predicted)
    summary = tables.shortlist_in_words(shortlist, asked.noun)
    if new.targets is not None and model.score(new.targets, predicted) is not None:
        score = asking.read(model.score, new.targets, predicted)
        worded = f"RMSE {score:.4g}" if model.task == "regression" else f"{score:.1%} right"
        summary += f" Against the targets that came with them, on them all: {worded}."
    st.markdown(summary)
    table = tables.label_table(items, shortlist, study.graphs, new.targets)
    if asked.noun == "graph":
        _with_drawings(table, predicted.loc[shortlist.index], prepared, study.graphs)
    else:
        show.table(table, "new-labels", column_config=_formats(table))
    if prepared.notes:
        st.caption(plain(" ".join(prepared.notes)))


def _with_drawings(table: pd.DataFrame, rows: pd.DataFrame, new: GraphSet, old: GraphSet) -> None:
    nearest = rows["nearest position"].head(DRAWN)
    pictures = jobs.run(shortlist_drawings, new, nearest.index.to_numpy(), old, nearest.to_numpy())
    shown = table.head(DRAWN).copy()
    shown[["name", "nearest"]] = shown[["name", "nearest"]].map(name_of)
    shown.insert(0, "drawing", pictures["drawing"])
    shown.insert(list(shown).index("nearest"), "its nearest", pictures["its nearest"])
    formats = _formats(table) | dict.fromkeys(pictures, st.column_config.ImageColumn(width=125))
    formats |= dict.fromkeys(["name", "nearest"], st.column_config.TextColumn(width=115))
    look: dict[str, Any] = {"row_height": 92, "height": min(590, 38 + 92 * len(shown))}
    st.dataframe(shown, hide_index=True, column_config=formats, placeholder="–", **look)
    more = f" The first {DRAWN} are shown; the download has all." * (len(table) > DRAWN)
    st.caption(f"Click a column's name to sort by it.{more}")
    show.download_table(lambda: table, "new-labels")


def _formats(table: pd.DataFrame) -> dict[str, Any]:
    formats = dict.fromkeys(
        table.select_dtypes(float), st.column_config.NumberColumn(format="%.3g")
    )
    help = "Whether it is as near to a training graph as 95% of those are to one another."
    return formats | {"familiar": st.column_config.CheckboxColumn(help=help)}
