"""Predictions that say how sure they are, and folds that go by a column."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mfd_core as mfd
from mfd_core.analysis.prediction import problem

POTENCY = "y [pEC50/pKi]"
RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(900, 3))
TRUTH = 1 / (1 + np.exp(-2 * POINTS[:, 0]))
COLUMNS = {
    "coin": (RANDOM.random(900) < TRUTH).astype(int),
    "noise": RANDOM.integers(0, 2, 900),
    "amount": POINTS[:, 0] + RANDOM.normal(size=900) / 2,
    "year": 2000 + np.arange(900) // 150,
    "site": np.array(["a", "b", "c"], object)[np.arange(900) % 3],
}


@pytest.fixture(scope="module")
def graphs():
    paths = mfd.as_graphs([nx.path_graph(2 + i % 7) for i in range(900)]).replace(columns=COLUMNS)
    return mfd.Study(paths, "given", points=POINTS).graphs


@pytest.fixture(params=["pairs", "coordinates"])
def study(request, graphs, monkeypatch):
    monkeypatch.setattr(problem, "MAX_GRAPHS", 12_000 if request.param == "pairs" else 10)
    return mfd.Study(graphs, "given", unit=False)


def test_ranges_and_probabilities_hold(study):
    known, new = mfd.Study(study.graphs[:450], "given", unit=False), study.graphs[450:]
    table = known.fit_predictor("amount").table(new)
    assert (
        0.85
        < np.mean((table.low < new.columns["amount"]) & (new.columns["amount"] < table.high))
        < 0.95
    )
    assert 0.9 < table.familiar.mean() < 0.99
    gaps = np.linalg.norm(POINTS[450:, None] - POINTS[:450], axis=2)
    assert np.allclose(table.distance, gaps.min(axis=1))
    assert (table.nearest == known.graphs.names[gaps.argmin(axis=1)]).all()
    table = known.fit_predictor("coin").table(new)
    true = np.where(table.prediction == 1, TRUTH[450:], 1 - TRUTH[450:])
    assert abs(table.probability - true).mean() < 0.07
    assert known.fit_predictor("noise").table(new).probability.max() < 0.7


def test_auc_is_scikit_learns_and_a_half_for_noise(study):
    result = study.cross_validate("coin", folds=[list(range(300))])
    signed = np.where(result.predictions == 1, result.leads, -result.leads)
    assert result.auc == pytest.approx(roc_auc_score(result.targets, signed)) and result.auc > 0.78
    assert abs(study.cross_validate("noise", folds=3).auc - 0.5) < 0.06
    assert study.cross_validate("site", folds=2).auc is None


def test_folds_by_a_column_and_by_time(study):
    result = study.cross_validate("coin", folds="site")
    table = result.by_group().set_index("group")
    right = (result.targets == result.predictions)[COLUMNS["site"] == "b"].mean()
    assert table.loc["b", "accuracy"] == right and table["fold"].is_unique
    # Each year's target is new, so only a model that had seen it or later years could come near.
    result = study.cross_validate("year", time="year", task="regression")
    assert result.by_group()["group"].tolist() == ["2001", "2002", "2003", "2004", "2005"]
    assert result.tested.min() == 150 and (result.predictions[:150] == 2000).all()


def test_a_kernel_predicts_new_graphs_from_coordinates(monkeypatch):
    monkeypatch.setattr(problem, "MAX_GRAPHS", 10)
    graphs = mfd.builtin_graphs("families")
    table = mfd.fit_predictor(graphs[::2], method="wl-oa").table(graphs[1::2])
    assert (table.prediction == graphs.labels[1::2]).mean() > 0.7


def test_cliffs_are_the_steepest_of_all_near_pairs():
    random = np.random.default_rng(1)
    points = np.r_[random.normal(size=(60, 2)) / 300, random.normal(size=(140, 2))]
    values = random.normal(size=200)
    graphs = mfd.as_graphs([nx.path_graph(3)] * 200).replace(columns={"y": values})
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * 200)
    differences = abs(values[:, None] - values)
    wanted = np.triu((gaps <= np.median(gaps.min(axis=1))) & (differences >= values.std()))
    table = mfd.Study(graphs, "given", points=points).cliffs("y")
    assert np.allclose(table["steepness"], np.sort((differences / gaps)[wanted])[::-1])


def test_the_part_that_differs():
    from rdkit import Chem

    from mfd_core.graphs.differences import differing_atoms, differing_nodes

    two = map(Chem.MolFromSmiles, ("Clc1ccccc1CCO", "OCCc1ccccc1F"))
    assert [atoms.tolist() for atoms in differing_atoms(*two)] == [[0], [9]]
    forked = nx.path_graph(13)
    forked.add_edge(6, 13)
    _, nodes = differing_nodes(mfd.as_graphs([nx.path_graph(13), forked]))
    assert 6 in nodes and len(nodes) == 2


def test_ligands(data_dir):
    graphs = mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    test = graphs.columns["split"] == "test"
    model, truth = mfd.fit_predictor(graphs[~test], POTENCY), graphs.columns[POTENCY][test]
    table = model.table(graphs[test])
    assert 0.85 <= ((table.low <= truth) & (truth <= table.high)).mean() <= 0.95
    assert table.familiar.mean() >= 0.9 and model.score(truth, table) < 0.62
    ethanol = model.table(mfd.read_graphs(mfd.Upload("x.smi", b"CCO ethanol")))
    assert not ethanol.familiar[0] and model.shortlist(ethanol).prediction.isna().all()
    by_scaffold = mfd.cross_validate(graphs[::3], POTENCY, groups="scaffold", folds=3)
    folds = {
        group: {*by_scaffold.fold[by_scaffold.groups == group]} for group in by_scaffold.groups
    }
    assert 100 < len(folds) < 400 and {*map(len, folds.values())} == {1}


def test_all_of_dblp(data_dir):
    result = mfd.cross_validate(mfd.read_graphs(data_dir / "tu" / "DBLP_v1.zip"), folds=3)
    assert len(result.tested) == 19_456 and result.mean > 0.8


def test_a_few_large_groups_can_beat_guessing(study):
    assert study.cross_validate("amount", groups="site").beats_guessing
    assert not study.cross_validate("noise", groups="site").beats_guessing
