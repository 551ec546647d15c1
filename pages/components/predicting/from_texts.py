"""A study of an uploaded table of labelled text."""

import functools
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mfd_core import prediction
from mfd_core.analysis.text_tables import label_column, text_column, texts_of
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import Upload
from mfd_core.io.tables import read_table
from mfd_core.kernels.vector_sets import documents
from mfd_core.space import sample
from pages.components import controls, jobs, shell
from pages.components.predicting import study
from pages.components.predicting.study import Newcomers, Study
from pages.components.text import count, plain

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
METHODS = ("e-oa", "e-oa-sp", "pyramid-match", *prediction.TEXT_BASELINES)
#: A vocabulary suits a wider and shallower tree than a graph's nodes do.
TREES, WIDE = ("e-oa", "e-oa-sp", "random-oa"), {"branching": 16, "depth": 4}
HEADERS = {None: "guess", True: "names the columns", False: "is data"}


def ask() -> Study:
    help = "CSV, tab-separated or Excel: one text a row, with its label in another column."
    file = st.file_uploader("Table of labelled text", key="text table", help=help)
    if file is None:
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
        sizes = (500, 1000, 2000, 4000, 8000, prediction.MAX_GRAPHS)
        most = controls.choose(
            "texts", "Texts used, at most", sizes, 2000, help=help, style="slider"
        )
        folds, task = study.pick_validation()
    whole = jobs.run("text table", (file.file_id, header), lambda work: _read(file, header))
    if whole.shape[1] < 2:
        raise InputError(f"{file.name} has one column. It needs one of texts and one of labels.")
    with main:
        text, target, groups = _pick_columns(whole)
        help = "E-OA pairs off two texts' words. TF-IDF, centroid and random vectors are baselines."
        names = study.pick_methods("text_predictors", METHODS, ["e-oa", "tf-idf", "centroid"], help)
        vectors_key, vectors = _pick_vectors()
    rows = sample(len(whole), most)
    table = whole.iloc[rows]
    used = f" A random {most:,} are used; More settings changes that." * (len(whole) > most)
    st.caption(
        f"{count(len(whole), 'text')}, such as “{plain(texts_of(table[text])[0][:90])}”.{used}"
    )
    targets = table[target].to_numpy()

    def load() -> GraphSet:
        made = documents(texts_of(table[text]), targets, **vectors)
        together = {"group": table[groups].to_numpy()} if groups else {}
        return made.replace(columns={**made.columns, **together})

    shared = study.given(groups=groups and "group", task=task)
    methods = {name: shared | (WIDE if name in TREES else {}) for name in names}
    source = "".join(f", {k}={getattr(v, 'name', v)!r}" for k, v in vectors.items())
    chosen = f"np.random.default_rng(0).choice(len(table), {most}, replace=False)"
    preamble = [
        "import numpy as np",
        f"table = mfd.read_table({file.name!r}, header={header})",
        *[f"table = table.iloc[np.sort({chosen})]"] * (len(whole) > most),
        f"graphs = mfd.documents(table[{text!r}].fillna('').map(str), table[{target!r}]{source})",
        *[f"graphs = graphs.replace(columns={{'group': table[{groups!r}]}})"] * bool(groups),
    ]
    key = file.file_id, header, most, text, target, groups, vectors_key
    new = functools.partial(_ask_for_new, text, target, header, vectors)
    return Study("text", key, load, targets, methods, folds, new, tuple(preamble))


def _read(file: Any, header: bool | None) -> pd.DataFrame:
    table = read_table(Upload(file.name, file.getvalue()), header=header)
    if table.empty:
        raise InputError(f"{file.name} has no rows.")
    return table


def _pick_columns(table: pd.DataFrame) -> tuple[str, str, str | None]:
    help = "The column that holds the texts."
    text = controls.choose("text_column", "Texts", table.columns, text_column(table), help=help)
    rest = table.drop(columns=text)
    help = "The column to predict: classes or amounts."
    target = controls.choose("text_target", "Predict", rest.columns, label_column(rest), help=help)
    others = rest.columns.drop(target)
    return text, target, study.pick_groups(others) if len(others) else None


def _pick_vectors() -> tuple[Hashable, dict[str, Any]]:
    """A name for the source of word vectors, and the arguments that give it to `documents`."""
    sources = {"random": "random", "file": "from a file", "model": "from a public model"}
    help = "With random vectors only equal words are alike. Learned ones also know related words."
    source = controls.choose(
        "vectors", "Word vectors", sources, "random", help=help, show=sources.__getitem__
    )
    if source == "model":
        st.caption(f"Run downloads {MODEL} (about 90 MB) from Hugging Face, once.")
        return source, {"model": MODEL}
    if source == "random":
        return source, {}
    help = "GloVe or word2vec, as text or .bin, also gzipped."
    file = st.file_uploader("File of word vectors", key="word vectors", help=help)
    if file is None:
        shell.stop()
    return file.file_id, {"vectors": Upload(file.name, file.getvalue())}


def _ask_for_new(
    text: str, target: str, header: bool | None, vectors: dict[str, Any]
) -> Newcomers | None:
    left, right = st.columns(2)
    typed = left.text_area("New texts, one a line", help="Click outside the box when you are done.")
    help = "Laid out like the first table, with or without labels. It takes the typed texts' place."
    file = right.file_uploader("Or a table of them", key="texts to label", help=help)
    lines = [line for line in typed.splitlines() if line.strip()]

    def load() -> tuple[GraphSet, np.ndarray | None]:
        if file is None:
            return documents(lines, **vectors), None
        table = _read(file, header)
        column = text if text in table and table.shape[1] > 1 else text_column(table)
        known = table[target].to_numpy() if target in table and target != column else None
        return documents(texts_of(table[column]), **vectors), known

    return Newcomers(file.file_id if file else typed, load) if file or lines else None
