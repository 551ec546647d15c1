"""The page on prediction: what it shows is what its code gives."""

import sys

import networkx as nx
import pytest

from mfd_core import InputError
from mfd_core.datasets import word_vectors


def test_classes_and_amounts_are_predicted(page):
    page.open("predict", data="coloured", folds=3).click("Run")
    scores = page.table().set_index("method")["accuracy, %"]
    assert scores["Probe MMFD"] > 90 > 60 > scores["Size and density"]
    wrong = page.set("Look closer at", "Size and density").table(nth=1)
    assert len(wrong) > 40 and (wrong["true"] != wrong["predicted"]).all()
    results = [value for name, value in page.code().items() if name.startswith("result")]
    assert [100 * r.mean for r in results] == pytest.approx(scores.tolist(), abs=0.06)

    page.open("predict", data="no-clusters", folds=3, predictors='["mmfd"]').click("Run")
    assert "does best, with" in page.text
    assert "RMSE" in page.text and len(page.charts["amounts"][1]["x"]) == 150
    shapes = {"ring.g6": nx.cycle_graph(30), "full.g6": nx.complete_graph(30)}
    page.upload(*((name, nx.to_graph6_bytes(g, header=False)) for name, g in shapes.items()))
    assert page.table(nth=-1)["prediction"].isna().all() and "2 graphs are unlike" in page.text
    labels = page.code()["predicted"].sort_values("name")["prediction"].tolist()
    assert labels[0] > labels[1]


def test_texts_are_predicted(page):
    rows = [f"PLACE\tWhere is town {i} ?\nPERSON\tWho was king {i} ?\n" for i in range(15)]
    vectors = "where 1 0 0\ntown 1 .1 0\nwho 0 1 0\nking .1 1 0\nwas 0 1 1\nis 1 0 1\n"
    page.open("predict", learn="texts", folds=3, vectors="file")
    page.upload(("questions.label", "".join(rows))).upload(("words.txt", vectors), box=1)
    page.click("Run")
    assert "30 texts" in page.text and page.table()["accuracy, %"].max() == 100
    first, *equals = page.table().query("`accuracy, %` == 100")["method"]
    assert equals and f"{first} does best (tied with {' and '.join(equals)})" in page.text
    page.set("New texts, one a line", "Who was king 77 ?\nWhere is town 88 ?")
    assert "Predicted 2 texts" in page.text
    assert page.table(nth=-1).sort_values("text")["prediction"].tolist() == ["PLACE", "PERSON"]
    assert (page.code()["result_2"].method, page.code()["result_2"].mean) == ("tf-idf", 1)


def test_a_missing_extra_gives_a_command_to_copy_and_run_tries_again(page, monkeypatch):
    pytest.importorskip("tokenizers", reason='needs the text extra: pip install ".[text]"')
    rows = [f"PLACE\tWhere is town {i} ?\nPERSON\tWho was king {i} ?\n" for i in range(15)]
    page.open("predict", learn="texts", folds=3, vectors="model").upload(("q.label", "".join(rows)))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "tokenizers", None)
        patch.setattr(sys, "executable", "/opt/python@3.11/a--b/python")
        shown = page.click("Run").app.error[0].value
    assert shown.split("``")[1].split()[:2] == ["/opt/python@3.11/a--b/python", "-m"]

    def offline(model, name):
        raise InputError("The model was asked for.")

    monkeypatch.setattr(word_vectors, "_model_file", offline)
    assert not page.app.button(key="run plan").disabled
    assert "The model was asked for." in page.click("Run").text


def test_subjects_are_kept_together_and_ordinary_folds_are_said_to_flatter(page, data_dir):
    page.open("data").upload(data_dir / "brains" / "retest.zip").go("predict")
    page.set("Methods", ["edges"]).choose("Predict", "sex").click("Run")
    assert "share a fold. Ordinary folds would give" in page.text and "flatters" in page.text
    scores = page.table().set_index("method")["accuracy, %"]
    assert "Size and density" in scores and scores.max() < 80


def test_new_graphs_without_node_labels_are_labelled_without_them(page):
    page.open("predict", data="coloured", folds=3, predictors='["probe-mmfd"]').click("Run")
    page.upload(("ring.g6", nx.to_graph6_bytes(nx.cycle_graph(12), header=False)))
    assert not page.app.error and "is trained without them" in page.text
    assert page.table(nth=-1)["nearest"].tolist() == page.code()["predicted"]["nearest"].tolist()
