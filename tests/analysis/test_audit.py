"""Inspect: splits, copies, cliffs, and amounts that are no classes."""

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from benchmarks.harness.clusters import densities, one_family, same_degrees
from mfd_core.analysis.audit.finding import clean_in_words
from mfd_core.analysis.groups import named_groups
from mfd_core.graphs.columns import has_classes, is_amount
from tests.shapes import random_graphs

ORDER = ["serious", "warning", "note", "clean"]


def audit(graphs):
    return mfd.Study(graphs).inspect().set_index("finding")


def molecules(*smiles):
    return mfd.read_graphs(mfd.Upload("some.smi", "\n".join(smiles).encode()))


@pytest.fixture(scope="module")
def fair():
    graphs = mfd.as_graphs(random_graphs(200, 15, 30))
    split = np.where(np.arange(200) % 8 < 6, "Train", "Test")
    return graphs.replace(labels=np.arange(200) % 2, columns={"part": split})


def test_a_fair_split_has_no_finding(fair):
    found = audit(fair).filter(regex="split|training", axis=0)
    assert found["severity"].tolist() == ["clean"] * 5


def test_each_fault_of_a_split_is_found(fair):
    test = np.flatnonzero(fair.columns["part"] == "Test")
    skewed = fair.replace(labels=(np.arange(200) % 8 > 4).astype(int))
    assert audit(skewed).index[0] == "Classes differ across the split"

    which = np.arange(200)
    which[test[:5]] = 0
    leaky = audit(fair[which].replace(columns=fair.columns))
    assert leaky.loc["Duplicates across the split", "positions"] == test[:5].tolist()
    assert leaky.loc["Near-duplicates across the split", "severity"] == "clean"

    by_size = audit(fair.replace(columns={"split": np.where(fair.n_nodes > 26, "test", "train")}))
    assert by_size.loc["Size differs across the split", "severity"] == "warning"
    assert by_size["severity"].tolist() == sorted(by_size["severity"], key=ORDER.index)


def test_a_near_copy_in_the_test_part_is_found():
    chains = [nx.path_graph(60), nx.star_graph(9), nx.path_graph(61), nx.complete_graph(5)]
    graphs = mfd.as_graphs(chains).replace(columns={"split": ["train", "train", "test", "test"]})
    assert audit(graphs).loc["Near-duplicates across the split", "positions"] == [2]


def test_a_scaffold_split_is_flagged_and_scores_far_lower(data_dir):
    graphs = mfd.read_graphs(data_dir / "ogb" / "ogbg_molbbbp")
    study = mfd.Study(graphs)
    first = study.inspect().iloc[0]
    assert first["severity"] == "serious"
    assert "84% of train, 41% of valid, 53% of test" in first["meaning"]
    given = study.cross_validate(folds="split")
    assert (graphs.columns["split"][given.tested] == "test").all() and len(given.tested) == 204
    assert given.mean < 0.7 and study.cross_validate(folds=3).mean > 0.85


def test_folds_must_name_a_column(fair):
    with pytest.raises(mfd.InputError, match="folds: there is no column 'x'"):
        mfd.cross_validate(fair, method="size", folds="x")


def test_copies_count_bonds_and_stereoisomers_stand_apart():
    found = audit(molecules("CCO", "OCC", "CC=O", "C[C@H](N)O", "C[C@@H](N)O", "CC[O-]"))
    assert found.loc["Duplicates", "positions"] == [0, 1]
    assert found.loc["Stereoisomers", "positions"] == [3, 4]


def test_different_ligands_are_no_duplicates(data_dir):
    found = audit(mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv"))
    assert found.loc["Duplicates", "severity"] == "clean"
    assert not found.index.str.contains("lass").any()


def test_even_classes_are_not_compared_with_themselves(fair):
    row = audit(fair).loc["Class imbalance"]
    assert row["severity"] == "clean" and "smallest" not in row["meaning"]


def test_cliffs_are_near_pairs_with_far_values():
    graphs = molecules("CCCCCCCCO", "CCCCCCCCCO", "c1ccccc1CCC", "c1ccccc1CCCC", "NC(=O)N", "ClCCl")
    columns = {"steep": [1.5, 9.5, 5.1, 5.2, 0.3, 9.9], "flat": [1.1, 1.2, 5.1, 5.2, 0.3, 9.9]}
    columns["kind"] = ["a", "a", "a", "b", "b", ""]
    study = mfd.Study(graphs.replace(columns=graphs.columns | columns))
    assert study.cliffs("steep")[["first", "second", "difference"]].to_numpy().tolist() == [
        [0, 1, 8]
    ]
    assert study.cliffs("kind")[["first", "second"]].to_numpy().tolist() == [[2, 3]]
    assert study.cliffs("flat").empty
    with pytest.raises(mfd.InputError, match="no column 'nope'"):
        study.cliffs("nope")


@pytest.mark.parametrize(
    ("values", "amount"),
    [
        (np.linspace(0.1, 0.9, 8), True),
        (np.tile([0.05, 0.1, 0.2], 10), False),
        (np.tile(np.arange(20, 80), 10), True),
        (np.tile(np.arange(100), 10), False),
        (np.array([0, 1, np.nan, 1]), False),
    ],
)
def test_amounts_are_told_from_classes(values, amount):
    assert is_amount(values) == amount != has_classes(values)


def test_the_first_two_groups_make_a_fair_comparison(data_dir):
    graphs = mfd.read_graphs(data_dir / "molecules" / "esol.csv")
    for each in graphs, graphs.replace(labels=None):
        first, second, *_ = (g.members for g in named_groups(each, np.empty(0, int), None).values())
        assert min(len(first), len(second)) > 50


def test_findings_print_with_their_results_in_a_narrow_terminal():
    found = mfd.Study(random_graphs(30, 6, 12)).inspect()
    lines = repr(found).splitlines()
    for row, line in zip(found.itertuples(), lines[1:-1], strict=True):
        assert row.finding in line and row.severity in line and line.endswith(row.figure)
    assert max(map(len, lines)) <= 80 and lines[-1] == "Also: meaning, positions"


def test_a_clean_check_keeps_its_figure():
    graphs = mfd.as_graphs(random_graphs(30, 6, 12)).replace(labels=[0, 1] * 15)
    words = clean_in_words(mfd.Study(graphs).inspect().findings)
    assert "class imbalance (1.0 : 1)" in words and "(0)" not in words


def test_clusters_that_survive_rewiring_are_put_down_to_degrees():
    title = "Clusters explained by degrees"
    row = audit(densities(0, (20, 0.15), (20, 0.5))).loc[title]
    assert (row["severity"], row["figure"]) == ("note", "ARI 1.00")
    row = audit(same_degrees(0)).loc[title]
    assert row["severity"] == "clean" and "are then gone" in row["meaning"]
    row = audit(one_family(0, 600)).loc[title]
    assert row["severity"] == "clean" and "No gap" in row["meaning"]
    assert "a sample of 500" in row["meaning"]
