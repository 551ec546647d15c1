"""The pages on two graphs and on prediction: what they show is what their code gives."""

import io

import networkx as nx
import pandas as pd
import pytest

import mfd_core as mfd


def table(app, label="CSV", nth=0):
    return pd.read_csv(io.BytesIO(app.download(label, nth)))


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_pair_and_its_matching(app):
    app.open("pair", data="toy-cycles", a=0, b=3)
    distances = table(app, nth=1).set_index("method")["distance"]
    assert distances["MMFD"] == pytest.approx(0.2097, abs=1e-4)
    assert app.traces("spectra")[0]["y"] == pytest.approx([3, 1, 1, 1])
    ran = app.code()
    assert list(ran["distances"].values()) == pytest.approx(distances.tolist(), abs=1e-4)
    assert f"MFD of {ran['fit'].distance:.4f}" in app.text

    app.open("matching", data="toy-cycles", a=3, b=6)
    matches, cells = table(app), len(app.traces("learned"))
    assert len(app.slide("Level", "Home").traces("learned")) == 3 < cells
    found = app.code()["found"]
    assert (matches[["first node", "second node"]].to_numpy() == found.pairs + 1).all()
    assert f"Similarity {found.similarity:.3f}" in app.text
    assert sum(app.traces("histograms")[2]["y"]) == pytest.approx(2 * found.total)
    assert "uses the grid" in app.pick("Match by", "Pyramid").text
    app.pick("Match by", "transport")
    assert table(app)["share moved"].sum() == pytest.approx(1)


def test_classes_and_amounts_are_predicted(app):
    app.open("predict", data="coloured", folds=3).click("Run")
    scores = table(app).set_index("method")["accuracy, %"]
    assert scores["Probe MMFD"] > 90 > 60 > scores["Size only"]
    app.click("Size only")
    wrong = table(app, nth=1)
    assert len(wrong) > 40 and (wrong["true"] != wrong["predicted"]).all()
    results = app.code()["results"]
    assert [100 * r.mean for r in results.values()] == pytest.approx(scores.tolist(), abs=0.06)

    app.open("predict", data="no-clusters", folds=3, predictors='["mmfd"]').click("Run")
    assert "RMSE" in app.text and len(app.traces("amounts")[1]["x"]) == 150
    shapes = {"ring.g6": nx.cycle_graph(30), "full.g6": nx.complete_graph(30)}
    app.upload(*(file(k, nx.to_graph6_bytes(g, header=False).decode()) for k, g in shapes.items()))
    labels = table(app, nth=-1).sort_values("name")["predicted"].tolist()
    assert labels[0] > labels[1]


def test_texts_are_predicted(app, tmp_path, monkeypatch):
    rows = [f"PLACE\tWhere is town {i} ?\nPERSON\tWho was king {i} ?\n" for i in range(15)]
    texts = tmp_path / "questions.label"
    texts.write_text("".join(rows))
    vectors = tmp_path / "words.txt"
    vectors.write_text("where 1 0 0\ntown 1 .1 0\nwho 0 1 0\nking .1 1 0\nwas 0 1 1\nis 1 0 1\n")
    app.open("predict", learn="texts", folds=3, vectors="file").upload(texts)
    app.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(vectors)
    app.click("Run")
    assert "30 texts" in app.text and table(app)["accuracy, %"].max() == 100
    app.page.locator("textarea").fill("Who was queen ?\nWhere is Rome ?")
    app.page.locator("textarea").blur()
    app.page.get_by_text("Labelled 2 texts").wait_for()
    assert table(app.settle(), nth=-1)["predicted"].tolist() == ["PERSON", "PLACE"]
    monkeypatch.chdir(tmp_path)
    assert app.code()["results"]["TF-IDF"].mean == 1


def test_awkward_graphs(serve, visit, tmp_path):
    shapes = [nx.empty_graph(1), nx.empty_graph(1), nx.barabasi_albert_graph(3000, 2, seed=0)]
    graphs = mfd.as_graphs(shapes).replace(names=["<b>x</b>", "**x**", "large"])
    mfd.write_graphs(graphs, tmp_path / "odd.zip")
    with serve(tmp_path / "odd.zip") as url:
        app = visit(url)
        for page in ("pair", "matching"):
            for view in ({"b": 1}, {"b": 2}, {"steps": '[["keep","0"]]'}):
                assert "Similarity" in app.open(page, **view).text
                assert "<b>x</b>" in app.chart("matching").text_content()
        assert "nothing to predict" in app.open("predict").text
