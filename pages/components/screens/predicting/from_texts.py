"""A plan for an uploaded table of labelled text."""

import functools
from typing import Any

import pandas as pd
import streamlit as st

from mfd_core import InputError, Study, Upload
from mfd_core.session import texts
from mfd_core.session.facts import label_column, prediction_in_words, text_column, texts_of
from mfd_core.session.specs import BASELINE, MAX_PREDICTED, MODEL, TEXT_BASELINES
from mfd_core.session.texts import Newcomers
from pages.components.screens.predicting import plan
from pages.components.screens.predicting.plan import Plan
from pages.components.state import jobs
from pages.components.text import count, plain
from pages.components.widgets import controls, shell, uploads

METHODS = ("e-oa", "e-oa-sp", "pyramid-match", *TEXT_BASELINES)
#: A vocabulary suits a wider and shallower tree than a graph's nodes do.
WIDE: dict[str, Any] = {"branching": 16, "depth": 4}
HEADERS = {None: "guess", True: "names the columns", False: "is data"}


def ask() -> Plan:
    help = "CSV, tab-separated or Excel: one text a row, with its label in another column."
    files = uploads.box("texts", "Table of labelled text", "predict", help=help)
    if files is None:
        st.info("Each text becomes a set of word vectors, which is matched like a graph's nodes.")
        shell.stop()
    with st.sidebar:
        main, more = st.container(), st.expander("More settings")
    with more:
        help = "Set this if the first text is missing, or the column names count as a text."
        header = controls.choose(
            "heading", "First row", HEADERS, None, help=help, show=HEADERS.__getitem__
        )
        help = "A larger table is sampled. The time grows with the square of this number."
        sizes = (500, 1000, 2000, 4000, 8000, MAX_PREDICTED)
        most = controls.choose(
            "texts", "Texts used, at most", sizes, 2000, help=help, style="slider"
        )
        folds, task = plan.pick_validation()
    file = files.uploads[0]
    whole = jobs.run(texts.read, file, header)
    if whole.shape[1] < 2:
        raise InputError(f"{file.name} has one column. It needs one of texts and one of labels.")
    with main:
        text, target, groups = _pick_columns(whole)
        help = "E-OA pairs off two texts' words. TF-IDF, centroid and random vectors are baselines."
        names = plan.pick_methods("text_predictors", METHODS, ["e-oa", "tf-idf", "centroid"], help)
        vectors, given = _pick_vectors()
    sampled = most if len(whole) > most else None
    origin = texts.Origin(files.paths[0], header, sampled, text, target, groups, **given)
    chosen = texts.Texts(whole, origin, vectors)
    table = chosen.table
    used = f" A random {most:,} are used; More settings changes that." if sampled else ""
    st.caption(
        f"{count(len(whole), 'text')}, such as “{plain(texts_of(table[text])[0][:90])}”.{used}"
    )
    summary = prediction_in_words(
        table[target], table[groups] if groups else None, task, folds, "text"
    )
    studies = functools.partial(_studies, chosen, names)
    given = plan.given(groups=origin.grouping, task=task)
    return Plan("text", summary, studies, given, folds, functools.partial(_ask_for_new, chosen))


def _studies(chosen: texts.Texts, names: list[str]) -> list[Study]:
    data = Study(chosen.source(), BASELINE)
    trees = [name for name in names if WIDE.keys() <= Study(data, name).settings.keys()]
    return [Study(data, name, **WIDE if name in trees else {}) for name in names]


def _pick_columns(table: pd.DataFrame) -> tuple[str, str, str | None]:
    help = "The column that holds the texts."
    text = controls.choose("text_column", "Texts", table.columns, text_column(table), help=help)
    rest = table.drop(columns=text)
    help = "The column to predict: classes or amounts."
    target = controls.choose("text_target", "Predict", rest.columns, label_column(rest), help=help)
    others = rest.columns.drop(target)
    return text, target, plan.pick_groups(others)[0] if len(others) else None


def _pick_vectors() -> tuple[Upload | None, dict[str, Any]]:
    """Any file of word vectors, and the fields of an `Origin` that say where they are from."""
    sources = {"random": "random", "file": "from a file", "model": "from a public model"}
    help = "With random vectors only equal words are alike. Learned ones also know related words."
    source = controls.choose(
        "vectors", "Word vectors", sources, "random", help=help, show=sources.__getitem__
    )
    if source == "model":
        st.caption(f"Run downloads {MODEL} (about 90 MB) from Hugging Face, once.")
        return None, {"model": True}
    if source == "random":
        return None, {}
    help = "GloVe or word2vec, as text or .bin, also gzipped."
    files = uploads.box("vectors", "File of word vectors", "predict", help=help)
    if files is None:
        shell.stop()
    return files.uploads[0], {"vectors": files.paths[0]}


def _ask_for_new(chosen: texts.Texts) -> Newcomers | None:
    left, right = st.columns(2)
    with left:
        help = "Click outside the box when you are done."
        typed = controls.text("typed_texts", "New texts, one a line", help=help)
    help = "Laid out like the first table, with or without labels. It takes the typed texts' place."
    with right:
        files = uploads.box("new_texts", "Or a table of them", "predict", help=help)
    if files:
        return jobs.run(chosen.uploaded, files.uploads[0], files.paths[0])
    lines = [line for line in typed.splitlines() if line.strip()]
    return jobs.run(chosen.typed, lines) if lines else None
