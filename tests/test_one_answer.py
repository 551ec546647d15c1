"""The functions, `Study`, the command line and the pages give equal answers."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.command.main import main
from mfd_core.graphs.columns import everything
from tests.driver import cells


def molecules(data_dir, folder):
    lines = (data_dir / "molecules" / "CHEMBL4792_Ki.csv").read_text().splitlines()
    (folder / "ligands.csv").write_text("\n".join(lines[:1] + lines[1::6]))
    return folder / "ligands.csv", "tanimoto", "cliff_mol", 0


def mice(data_dir, folder):
    return data_dir / "brains" / "mice.zip", "edges", "sex", 1.0


def msrc_9(data_dir, folder):
    return data_dir / "tu" / "MSRC_9.zip", "probe-mmfd", "class", 0.89


@pytest.mark.parametrize("case", [molecules, mice, msrc_9])
def test_every_way_of_asking(case, data_dir, tmp_path, page, capsys, monkeypatch):
    path, method, column, accuracy = case(data_dir, tmp_path)
    graphs = mfd.read_graphs(path)
    study, k = mfd.Study(graphs), 4 if case is not msrc_9 else 8
    page.open("data").upload(path)

    clusters, estimator = mfd.cluster(graphs, k), mfd.GraphClustering(k).fit(graphs)
    assert main(["cluster", str(path), "-k", str(k)]) == 0
    printed = capsys.readouterr()
    on_page = page.go("clusters").set("Clusters K", k).table("Assignments")["cluster"] - 1
    from_command = pd.read_csv(io.StringIO(printed.out))["cluster"]
    for labels in study.cluster(k).labels, estimator.labels_, from_command, on_page:
        assert labels.tolist() == clusters.labels.tolist()
    assert mfd.cluster(graphs).n_clusters == study.cluster().n_clusters
    if accuracy:
        assert mfd.clustering_scores(graphs.labels, clusters.labels).acc >= accuracy

    places = mfd.graph_map(graphs)
    drawn = np.column_stack([page.layers["map"][axis] for axis in "xy"])
    assert (places == study.map()).all()
    assert drawn == pytest.approx(np.asarray(places), abs=1e-3)

    oddness = mfd.outlier_scores(graphs)
    assert (oddness == study.outlier_scores()).all()
    listed = page.go("inspection").table(nth=-1)["outlier score"]
    assert listed.tolist() == pytest.approx(sorted(oddness, reverse=True))

    values = everything(graphs)[column]
    inside = values == values[0]
    verdict = mfd.two_sample_test(graphs[inside], graphs[~inside])
    assert verdict.p_value == study.test({column: values[0]}).p_value
    page.go("groups").set("One group", f"{column}: {values[0]}")
    assert page.fact("Permutation test") == f"p = {verdict.p_value:.3f}"

    result = mfd.cross_validate(graphs, column, folds=3)
    assert (result.scores == study.cross_validate(column, folds=3).scores).all()
    target = {} if column == "class" else {"target": column}
    page.open("predict", **page.view | target | {"folds": 3, "predictors": json.dumps([method])})
    assert page.click("Run").table().iloc[0, 1] == round(100 * result.mean, 1)
    model = mfd.fit_predictor(graphs, column)
    assert (model.predict(graphs[:9]) == study.fit_predictor(column).predict(graphs[:9])).all()

    said = [each.method for each in (study, clusters, places, oddness, verdict, result, model)]
    assert {*said, estimator.method_} == {method} and f"Method: {method}" in printed.err

    some = [0, 9, 17, 20, 30]
    table = study.distances().to_numpy()
    # A method that is named gets the weights as given.
    scaled = {name: value for name, value in study.settings.items() if name == "scale"}
    flags = ["--method", method, "-o", str(tmp_path / "d.npy")]
    flags += [f"--scale={value}" for value in scaled.values()]
    assert main(["distances", str(path), *flags]) == 0
    assert (np.load(tmp_path / "d.npy") == table).all()
    assert (mfd.pairwise_distances(graphs, method=method, **scaled) == table).all()
    page.open("distances", **page.view | {"selected": ".".join(map(str, some)), "right": method})
    assert page.table(nth=1).iloc[:, 1:].to_numpy() == pytest.approx(table[np.ix_(some, some)])


def test_a_selections_table_has_the_distance_of_the_pairs_page(page, data_dir):
    page.open("data").upload(data_dir / "tu" / "MUTAG.zip")
    chosen = {"selected": "3.10.20.50.90.150", "right": "e-oa", "distances": '["e-oa"]'}
    cell = cells(page.open("distances", **page.view | chosen).charts["e-oa"])[1, 2]
    assert f"{page.pick('e-oa', (1, 2)).table(nth=1)['distance'][0]:.4f}" == cell[:6]


@pytest.mark.parametrize(("data", "pair"), [("families", (3, 100)), ("toy-cycles", (5, 6))])
def test_one_pair_has_one_mfd_on_every_page(page, data, pair):
    view = {"data": data, "a": pair[0], "b": pair[1], "selected": f"0.{pair[0]}.{pair[1]}"}
    distance = page.open("distances", **view).table(nth=1).iloc[1, 3]
    assert page.go("convergence").fact("MFD, as in the table") == f"{distance:.4f}"
    assert page.charts["distance"][0]["y"][-1] == pytest.approx(distance)
    assert page.figures["clouds"]["frames"][-1]["name"].endswith(f"{distance:.4f}")
    page.go("pair").set("Under", "mfd")
    assert page.table(nth=1).set_index("method")["distance"]["MFD"] == pytest.approx(distance)
    assert re.findall(r"(?:MFD of|the distance,) (\d\.\d+)", page.text) == [f"{distance:.4f}"] * 2
    compared = page.open("compare", **view, methods='["mfd"]').table().set_index("graph")
    first, second = mfd.builtin_graphs(data).names[list(pair)]
    assert compared[first][second] == pytest.approx(distance)
    if data == "toy-cycles":
        assert page.open("lessons", lesson="beta").fact("MFD, near twins") == f"{distance:.4f}"


def test_a_start_stays_with_its_pair(page):
    page.open("convergence", data="toy-cycles", a=0, b=1).set("Start shown", "0")
    assert page.run().control("Start shown").value == "0"
    page.set("First graph", "4").set("Second graph", "6")
    assert page.control("Start shown").value == "table"
    assert page.figures["clouds"]["frames"][-1]["name"].endswith(page.fact("MFD, as in the table"))


def test_a_cliff_opens_the_pair_that_was_clicked_under_its_own_column(page, data_dir):
    page.open("data").upload(data_dir / "molecules" / "esol.csv")
    measured = "measured log solubility in mols per litre"
    assert page.go("groups").control("One group").value.startswith(measured)
    assert page.go("predict").control("Predict").value == measured
    assert page.go("inspection").control("Column").value == measured
    study = mfd.Study(mfd.read_graphs(data_dir / "molecules" / "esol.csv"))
    for column in study.graphs.columns:
        cliffs = study.cliffs(column)[:4] if column != "smiles" else pd.DataFrame()
        pairs = cliffs.get(["first", "second"], pd.DataFrame()).to_numpy()
        if again := [k for k in range(len(pairs)) if set(pairs[k]) & set(pairs[:k].ravel())]:
            break
    row = again[0]
    clicked = page.set("Column", column).charts["cliffs"][-1]["customdata"]
    shared = int(pairs[row, 1] in pairs[:row])
    page.pick("cliffs", clicked[2 * row + shared])
    assert [int(page.view[side]) for side in "ab"] == pairs[row].tolist()
    assert f" · {column} " in page.text
