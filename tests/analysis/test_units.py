"""Graphs that belong together are found, and count once."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from benchmarks.harness import groups as made

FAMILIES = mfd.builtin_graphs("families")


@pytest.fixture(scope="module")
def retest(data_dir):
    return mfd.read_graphs(data_dir / "brains" / "retest.zip")


def test_scans_of_thirty_people(retest):
    study = mfd.Study(retest)
    assert study.graphs.columns[study.unit].tolist() == [name[:11] for name in retest.names]
    assert len(set(study.graphs.columns[study.unit])) == 30 and "30 units" in repr(study)
    kept_apart = mfd.cross_validate(retest, "sex")
    assert kept_apart.mean < 0.8 < 0.9 < study.cross_validate("sex", groups=False).mean
    assert pd.Series(kept_apart.fold).groupby(retest.columns[study.unit]).nunique().max() == 1
    passed = [(mfd.explain(retest, "sex", unit=u).edges["p"] <= 0.05).sum() for u in (None, False)]
    assert passed[0] < 3 and passed[1] > 30
    assert study.unit not in study.associations().index and not study.test("sex").paired


def test_names_alone_or_likeness_alone_give_the_unit(retest):
    people = pd.factorize(retest.columns["participant_id"])[0]
    by_names = mfd.Study(retest.replace(columns={}, labels=None))
    assert pd.factorize(by_names.graphs.columns[by_names.unit])[0].tolist() == people.tolist()
    columns = {"age": retest.columns["age"], "x": people * 7 % 30, "y": np.arange(222) % 37}
    assert mfd.Study(retest.replace(names=range(222), columns=columns)).unit == "x"
    assert mfd.Study(retest.replace(names=range(222), columns={}, labels=people)).unit is None


def test_other_collections_have_no_unit(data_dir, dataset):
    paths = "brains/mice.zip", "molecules/esol.csv", "molecules/CHEMBL4792_Ki.csv"
    msrc = dataset("MSRC_9")
    sized = msrc.replace(columns={"kind": msrc.labels, "n": msrc.n_nodes, "m": msrc.n_edges})
    for graphs in dataset("MUTAG"), sized, *(mfd.read_graphs(data_dir / x) for x in paths):
        assert mfd.Study(graphs).unit is None, graphs.title


def test_the_unit_can_be_set_and_is_saved(tmp_path):
    graphs = made.subjects(0, 20, 4)
    for asked, unit in (None, "code"), ("room", "room"), (False, None):
        study = mfd.Study(graphs, unit=asked)
        study.save(tmp_path / "s.mfdw")
        assert study.unit == mfd.Study(study, "size").unit == unit
        assert mfd.Study.open(tmp_path / "s.mfdw").unit == unit
    with pytest.raises(mfd.InputError, match="unit must be a column's name"):
        mfd.Study(graphs, unit="nobody")


def test_a_paired_effect_is_found_as_a_whole_and_as_a_network():
    study = mfd.Study(made.sessions(0, effect=1.0))
    verdict, why = study.test("group"), study.explain("group")
    assert verdict.paired and verdict.p_value == 0.001 and verdict.share > 2 * verdict.chance
    assert "Paired within 20 units" in verdict.in_words() and "Paired within" in why.summary
    network = why.edges[why.edges["network"] == 1]
    assert len(network) == why.networks["edges"][1] >= 12 and why.networks["p"][1] < 0.01
    assert network[["source", "target"]].isin([f"n{i}" for i in range(6)]).all(axis=1).mean() > 0.85
    assert mfd.Study(study, unit=False).test("group").p_value > 0.2


def test_the_unit_itself_can_be_predicted():
    result = mfd.cross_validate(made.subjects(0, 12, 5), "code", folds=5)
    assert result.mean > 0.9 and "code" not in result.together


def test_a_swapped_scan_is_named():
    graphs = made.sessions(1)
    table = mfd.Study(graphs).inspect().set_index("finding")
    assert table["figure"]["Repeats that agree"] == "80 of 80"
    assert table["severity"]["Nearer to another subject"] == "clean"
    code = graphs.columns["code"].copy()
    code[[3, 50]] = code[[50, 3]]
    split = np.where(np.arange(80) % 4, "train", "test")
    table = mfd.Study(graphs.replace(columns={"code": code, "split": split})).inspect()
    table = table.set_index("finding")
    assert sorted(table["positions"]["Nearer to another subject"]) == [3, 50]
    assert table["severity"]["Subjects across the split"] == "serious"


def test_copies_share_a_fold(dataset):
    graphs = dataset("IMDB-BINARY")
    shapes = np.unique(mfd.embed(graphs, "probe-mmfd").round(8), axis=0, return_inverse=True)[1]
    noise = np.random.default_rng(0).integers(2, size=len(graphs))[shapes]
    honest, ordinary = (mfd.cross_validate(graphs, noise, folds=5, unit=u) for u in (None, False))
    assert honest.mean < 0.6 < 0.7 < ordinary.mean
    assert (honest.together, ordinary.together) == ("Copies share a fold.", "")


def test_overlapping_graphs_get_a_valid_test_or_none():
    windows, egos = mfd.Study(made.sliding(0)), mfd.Study(made.egos(0))
    assert "20 of them that share nothing" in windows.test("group").in_words()
    folds = windows.cross_validate("group", folds=5).fold
    assert np.count_nonzero(np.diff(folds)) < 10
    verdict = egos.test("group")
    assert np.isnan(verdict.p_value) and verdict.share > 0 and "no valid test" in verdict.in_words()
    assert egos.associations()["p"].isna().all()
    apart = nx.disjoint_union_all([nx.star_graph(3)] * 10 + [nx.complete_graph(4)] * 10)
    assert mfd.Study(mfd.split(apart)).test(np.arange(80) < 40).p_value < 0.005


def test_a_group_made_from_the_distances_gets_no_verdict():
    study = mfd.Study(mfd.builtin_graphs("no-clusters"))
    labels = study.cluster(2).labels
    named = mfd.Study(study, steps=[["name", "mine", "0.1.2.3.4.5.6.7.8"]])
    verdicts = [study.test(group) for group in (labels, labels == 0, np.isin(labels, [1]))]
    verdicts += [study.test(np.array(labels) == 0, picked=True), named.test({"mine": "yes"})]
    for verdict in verdicts:
        assert np.isnan(verdict.p_value) and "no verdict" in verdict.in_words()
    why = study.explain(labels == 0)
    assert len(why.statistics) and why.statistics["p"].isna().all()
    assert type(labels + 1) is np.ndarray and repr(labels).startswith("array(")


def test_several_classes_and_amounts_are_tested():
    study = mfd.Study(FAMILIES.replace(columns={"noise": np.random.default_rng(0).random(120)}))
    verdict = study.test("class")
    assert verdict.p_value == 0.001 and verdict.chance == pytest.approx(3 / 119)
    assert verdict.share == pytest.approx(study.associations()["share"]["class"], rel=1e-4)
    assert study.test("noise").p_value > 0.05


def near_btbr(data_dir):
    mice = mfd.read_graphs(data_dir / "brains" / "mice.zip")
    diet = mice.columns["genotype"] == "BTBR"
    diet[[0, np.argmax(diet)]] ^= True
    return mice.replace(columns={**mice.columns, "diet": np.where(diet, "rich", "plain")})


def test_adjusting_holds_for_the_verdict_and_is_said_everywhere(data_dir, page, tmp_path):
    study = mfd.Study(near_btbr(data_dir))
    assert (
        study.test("diet").p_value <= 0.01 < 0.05 < study.test("diet", adjust=["genotype"]).p_value
    )
    study.save(tmp_path / "mice.mfdw")
    page.open("data").upload(tmp_path / "mice.mfdw").go("groups").set("One group", "diet: rich")
    assert "The groups differ." in page.text
    page.set("Adjust for", ["genotype"])
    assert "No difference was found once genotype is adjusted for." in page.text
    nothing = "No pair of nodes differs once genotype is adjusted for."
    assert nothing in page.text and nothing in page.code()["printed"]

    before = page.set("One group", "genotype: BTBR").set("Adjust for", []).charts["mean-matrices"]
    page.set("Adjust for", ["diet", "sex"])
    assert page.charts["mean-matrices"][2]["z"] != before[2]["z"]
    for name in "mean-matrices", "differing-edges":
        assert "adjusted for diet and sex" in str(page.figures[name]["layout"]["annotations"])
    assert set(page.table()["adjusted for"]) == {"diet, sex"}


def test_the_page_says_and_changes_the_unit(page, tmp_path):
    mfd.Study(made.subjects(0, 20, 4)).save(tmp_path / "s.mfdw")
    page.open("data").upload(tmp_path / "s.mfdw").go("clusters")
    assert "same “code” belong together: 20 units" in page.text
    assert len(set(page.layers["map"]["hubs"])) == 20
    page.go("groups").set("One group", "group: a")
    assert "means of 20 units" in page.text
    page.set("Graphs belong together by", "(none)")
    assert "means of" not in page.text and page.code()["study"].unit is None
    assert "count as independent" in page.reload("groups").text


def test_a_lasso_gets_no_verdict_but_a_filter_on_a_column_does(page):
    page.open("groups", data="no-clusters", selected=".".join(map(str, range(30))))
    assert "There is no verdict." in page.text and "p = " not in page.text + page.code()["printed"]
    assert "p = 0.001" in page.open("groups", filters='[["values","class",["Tree"]]]').text


def test_density_alone_names_no_substructure():
    graphs = [nx.gnm_random_graph(30, 45 if i < 40 else 75, seed=i) for i in range(80)]
    why = mfd.explain(graphs, np.arange(80) < 40)
    assert why.patterns.empty and "density" in why.statistics["column"].tolist()


def test_a_nearly_empty_column_is_not_blamed_before_the_site():
    from tests.analysis.test_explaining import connectomes

    graphs = connectomes(0)[0]
    north = np.flatnonzero(graphs.columns["site"] == "north")
    remarks = np.full(60, "", object)
    remarks[north[:3]] = "moved"
    remarks[np.flatnonzero(graphs.columns["site"] == "south")[:3]] = "slept"
    study = mfd.Study(graphs.replace(columns={"remarks": remarks, **graphs.columns}))
    assert study.associations().index[0] == study.inspect().iloc[0]["figure"] == "site"
