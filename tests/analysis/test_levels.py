"""The tree of clusters, its levels and their labels."""

import base64
import re
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import mfd_core as mfd
from mfd_core.graphs.cores import Molecules, core_of
from mfd_core.graphs.moieties import moieties
from mfd_core.plots import thumbnails

TIP = r"'((?:[^']|'')*)'"


def check_levels(study):
    levels = study.levels()
    assert 2 <= len(levels) <= 5 and len(levels[0].groups) <= 7 and len(levels[-1].groups) <= 100
    for level in levels:
        assert [group.size for group in level.groups] == np.bincount(level.labels).tolist()
        for k, group in enumerate(level.groups):
            assert level.labels[group.typical] == k and len(group.words) <= 40
    for coarse, fine in pairwise(levels):
        assert len({*zip(coarse.labels, fine.labels, strict=True)}) == len(fine.groups)
    return levels


def molecules(tmp_path, smiles):
    (tmp_path / "some.csv").write_text("\n".join(["smiles", *smiles]))
    return mfd.read_graphs(tmp_path / "some.csv")


def test_cuts_are_those_of_scipy():
    tree = mfd.Study(mfd.builtin_graphs("families")).tree()
    assert hierarchy.is_valid_linkage(tree.linkage) and not tree.cut(1).any()
    for count in 2, 4, 17:
        theirs = hierarchy.fcluster(tree.linkage, count, "maxclust")
        assert adjusted_rand_score(theirs, tree.cut(count)) == 1
    with pytest.raises(mfd.InputError):
        tree.cut(0)


def test_newick_quotes_names_and_keeps_heights():
    names = ["it's", "a (b):1,c;", "two\nlines"]
    graphs = mfd.as_graphs([nx.path_graph(n) for n in (3, 4, 20)]).replace(names=names)
    tree = mfd.Study(graphs).tree()
    text = tree.newick()
    assert sorted(re.findall(TIP, text)) == ["a (b):1,c;", "it''s", "two lines"]
    height = float(re.search("'two lines':([^,)]+)", text)[1])
    assert height == pytest.approx(tree.linkage[-1, 2], rel=1e-5)
    assert re.sub(r":[^,)]+", "", re.sub(TIP, "x", text)) in ("((x,x),x);", "(x,(x,x));")


@pytest.mark.parametrize("count", [1, 5])
def test_graphs_that_are_all_alike_have_one_group_and_no_levels(count):
    study = mfd.Study([nx.cycle_graph(5)] * count)
    assert study.tree().cut(3).tolist() == [0] * count and study.levels() == ()
    assert len(re.findall(TIP, study.tree().newick())) == count


@pytest.mark.parametrize("method", ["mmfd", "probe-mmfd", "tanimoto"])
def test_a_large_collection_has_cells_for_leaves(method):
    kinds = mfd.as_graphs([f(n) for f in (nx.path_graph, nx.complete_graph) for n in range(8, 14)])
    which = np.random.default_rng(0).integers(12, size=4500)
    study = mfd.Study(kinds[which], method)
    tree = study.tree()
    assert len(tree.linkage) == 1999 and len(re.findall(TIP, tree.newick())) == 4500
    assert len({*zip(which, tree.cut(100), strict=True)}) == 12
    check_levels(study)


def test_kinds_are_named_and_drawn():
    study = mfd.Study(mfd.builtin_graphs("families"))
    (trees,) = [group for group in check_levels(study)[0].groups if "trees" in group.words]
    assert trees.is_kind and trees.size == 30
    for group in study.levels()[0].groups:
        assert thumbnails.of_group(study.graphs, group, "#123456").startswith("data:image/svg")


def test_a_continuum_has_no_kinds_and_no_words():
    levels = check_levels(mfd.Study(mfd.builtin_graphs("no-clusters")))
    assert not any(group.is_kind or group.words for level in levels for group in level.groups)


def test_levels_can_be_cancelled_and_changing_one_harms_no_other():
    study = mfd.Study(mfd.synthesize(mfd.Family("tree", 41, (8, 30))))
    with pytest.raises(mfd.Cancelled):
        study.levels(progress=lambda event: event.stage == "Labelling the groups")
    study.levels()[0].labels[:] = study.tree().leaves[:] = 0
    assert study.levels()[0].labels.any() and study.tree().cut(2).any()


def test_a_core_is_what_the_series_shares(tmp_path):
    from rdkit import Chem

    series = [f"{x}C(=O)N1CCN(c2ncccn2)CC1" for x in ("C1CC1", "c1ccccc1", "CO", "CN", "c1ccoc1")]
    graphs = molecules(tmp_path, [*series, "CCO", "CCCCl"])
    core = core_of(Molecules(graphs), np.arange(5))
    assert core == Chem.CanonSmiles("*C(=O)N1CCN(c2ncccn2)CC1")
    assert core_of(Molecules(graphs), np.array([0, 5, 6])) == ""
    named = moieties(Chem.MolFromSmiles("c1ccc2ncccc2c1NC(=O)Nn1nccn1"))
    assert named == ["quinoline", "triazole", "urea"]


def test_a_level_of_ligands_agrees_with_butinas_series(data_dir):
    from rdkit import Chem, DataStructs
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
    from rdkit.ML.Cluster import Butina

    graphs = mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    ligands = [Chem.MolFromSmiles(text) for text in graphs.columns["smiles"]]
    prints = GetMorganGenerator(radius=2).GetFingerprints(ligands)
    apart = [
        1 - similarity
        for i in range(1, len(prints))
        for similarity in DataStructs.BulkTanimotoSimilarity(prints[i], prints[:i])
    ]
    series = np.zeros(len(graphs), int)
    for k, members in enumerate(Butina.ClusterData(apart, len(prints), 0.6, isDistData=True)):
        series[list(members)] = k
    study = mfd.Study(graphs)
    levels = check_levels(study)
    assert max(adjusted_mutual_info_score(series, level.labels) for level in levels) >= 0.65

    cored = [(k, group) for k, group in enumerate(levels[2].groups) if group.core]
    assert len(cored) > 0.8 * len(levels[2].groups)
    for k, group in cored:
        core = Chem.DeleteSubstructs(Chem.MolFromSmiles(group.core), Chem.MolFromSmarts("[#0]"))
        members = np.flatnonzero(levels[2].labels == k)
        assert np.mean([ligands[i].HasSubstructMatch(core) for i in members]) > 0.6
        assert b"<svg" in base64.b64decode(thumbnails.of_group(graphs, group).partition(",")[2])
    assert not any("–" in profile.name for profile in study.describe(study.cluster(4)))
