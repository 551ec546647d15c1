"""Two places that show one thing agree, and a choice made for one place stays there."""

import json
import re

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.io.write import to_bytes


def test_predict_prepares_new_molecules_like_the_collection(page, data_dir):
    lines = (data_dir / "molecules" / "esol.csv").read_text().splitlines(True)
    page.open("data").upload(("esol.csv", "".join(lines[:250])))
    page.go("prepare").set("Hydrogens", "add").click("Apply")
    target = next(name for name in lines[0].split(",") if name.startswith("measured"))
    page.open("predict", **page.view, target=target, folds=2, predictors='["probe-mmfd"]')
    page.click("Run").upload(("ten.csv", "".join(lines[:11])))
    assert float(re.search(r"came with them, on them all: RMSE ([\d.]+)\.", page.text)[1]) < 0.7
    assert "Hydrogens added" in page.text and "collection lacks" not in page.text
    page.upload(("xenon.csv", "smiles\nF[Xe]F\nCCO\n"))
    assert "labels that the collection lacks, such as 'Xe'" in page.text


@pytest.mark.parametrize(("first", "second"), [(4, 5), (0, 6), (2, 3), (5, 1)])
def test_convergence_ends_on_the_tables_number(page, first, second):
    cell = page.open("distances", data="toy-cycles").table(nth=1).iloc[first, second + 1]
    page.open("convergence", data="toy-cycles", a=first, b=second)
    assert page.charts["distance"][0]["y"][-1] == pytest.approx(cell, abs=1e-9)


def test_side_by_side_has_each_methods_own_rank_until_the_slider_moves(page):
    graphs = mfd.builtin_graphs("families")
    first, second = np.argsort(graphs.n_nodes)[-2:]
    page.open("pair", a=first, b=second)
    for rank in None, 25:
        shown = page.table(nth=1).set_index("method")["distance"]["MMFD"]
        expected = np.ptp(mfd.mmfd_embedding(graphs[[first, second]], rank))
        assert shown == pytest.approx(expected, abs=1e-12)
        page.slide("Rank d", -1)


@pytest.mark.parametrize(
    ("label", "value", "other", "name"),
    [
        ("Weight of node data", "0.0", "probe-mmfd", "data_weight"),
        ("Diffusion steps", "6", "probe-mmfd", "diffusion"),
        ("Depth L", "2", "pyramid-match", "depth"),
    ],
)
def test_a_setting_belongs_to_its_method(page, label, value, other, name):
    page.open("matching", data="coloured", steps='[["sample",20]]', method=other).set(label, value)
    assert page.code()["study"].settings[name] == float(value)
    study = page.go("inspection").code()["study"]
    assert study.settings == mfd.Study(study, other).settings


def test_comparing_without_node_data_holds_for_the_query_alone(page):
    page.open("query", data="coloured", map="MDS", folds=2, predictors='["probe-mmfd"]')
    assert "compares without" in page.click("Compare without that data").text
    assert not page.code()["study"].settings["use_labels"]
    assert page.go("predict").click("Run").table()["accuracy, %"][0] > 90


def test_a_comparison_says_that_it_runs_on_the_selection(page):
    page.open("compare", data="toy-cycles", selected="0.1.2.3", methods='["mmfd"]')
    assert "Only the selection is compared, not all 7" in page.text and len(page.table()) == 4
    page.set("Show", "all")
    assert "Only the selection" not in page.text and len(page.table()) == 7
    assert page.view["selected"] == "0.1.2.3"


def test_a_comparison_of_a_few_keeps_the_settings_of_all(page):
    page.open("distances", left="mfd", selected="0.31.62.93.100")
    shown = page.table().set_index("graph")
    compared = page.open("compare", **page.view, methods='["mfd"]').table().set_index("graph")
    assert abs(shown - compared).to_numpy().max() < 1e-5


def test_predict_names_the_folds_that_it_has(page):
    graphs = mfd.builtin_graphs("families")[::4].replace(columns={"site": ["x", "y"] * 15})
    page.open("data").upload(("sites.zip", to_bytes(graphs, "tu")))
    assert "10-fold" in page.open("predict", **page.view, predictors="[]").text
    page.set("Folds go by", "site")
    assert "(2-fold cross-validation; there are too few groups for 10 folds)" in page.text
    assert len(page.click("Run").table(nth=-1)) == 2


@pytest.mark.parametrize("path", ["clusters", "distances", "inspection", "groups", "pair"])
def test_a_saturated_kernel_is_said_once(page, path):
    heavy = mfd.builtin_graphs("families")[::10]
    heavy = heavy.replace(weights=1000 * heavy.weights)
    page.open("data").upload(("heavy.zip", to_bytes(heavy, "tu")))
    view = page.view | {"method": "mfd", "mfd.solver": "compiled", "map": "MDS"}
    assert "saturated" not in page.open(path, **view).text
    assert page.open(path, **view, beta=0.1).text.count("saturated") == 1


@pytest.mark.parametrize("huge", [10**30, 10**400, "1e999"])
def test_huge_numbers_in_an_address_do_no_harm(page, huge):
    keys = dict.fromkeys(("rank", "k", "a", "max_iter", "max_nodes", "perplexity", "page"), huge)
    for path in "clusters", "convergence":
        page.open(
            path, data="toy-stars", method="mfd", steps=json.dumps([["sample", 10**30]]), **keys
        )
        assert not page.app.error and page.control("Rank d").value == "30"
