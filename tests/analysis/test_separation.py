"""Clusters are claimed only where there are some, and the default method suits the data."""

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from benchmarks.harness.clusters import densities
from mfd_core.learn.separation import islands

FAMILIES = {
    "Erdős–Rényi": lambda n, seed: nx.gnp_random_graph(n, 0.15, seed),
    "Barabási–Albert": lambda n, seed: nx.barabasi_albert_graph(n, 2, seed),
    "geometric": lambda n, seed: nx.random_geometric_graph(n, 0.3, seed=seed),
    "trees": lambda n, seed: nx.random_labeled_tree(n, seed=seed),
}


def family(name, seed, count=150, sizes=(20, 61)):
    random = np.random.default_rng(seed)
    made = [
        FAMILIES[name](int(n), int(random.integers(2**31))) for n in random.integers(*sizes, count)
    ]
    return mfd.as_graphs([nx.to_scipy_sparse_array(graph) for graph in made])


@pytest.mark.parametrize("name", FAMILIES)
def test_one_random_family_is_seldom_called_separated(name):
    claims = [mfd.Study(family(name, seed)).cluster().separated for seed in range(10)]
    assert sum(claims) <= 1


def test_slices_are_not_named_as_kinds():
    study = mfd.Study(family("Erdős–Rényi", 0))
    clusters = study.cluster(3)
    assert "slices of a continuum" in clusters.in_words()
    assert "cannot see" in clusters.in_words()
    assert [profile.title for profile in study.describe(clusters)] == [
        f"Cluster {k} (a slice)" for k in (1, 2, 3)
    ]


@pytest.mark.parametrize("sparse, dense", [(12, 12), (20, 4)])
def test_a_plain_gap_among_few_graphs_is_found(sparse, dense):
    found = [mfd.cluster(densities(seed, (sparse, 0.15), (dense, 0.6))) for seed in range(10)]
    assert sum(clusters.separated for clusters in found) >= 8
    assert not any(clusters.sliced for clusters in found)


@pytest.mark.parametrize("count", [2, 24])
def test_few_graphs_are_too_few_to_be_called_slices(count):
    study = mfd.Study(family("Erdős–Rényi", 0, count))
    clusters = study.cluster(2)
    assert "too few graphs to tell" in clusters.in_words() and "too few to tell" in repr(clusters)
    assert not any("slice" in profile.title for profile in study.describe(clusters))


def test_a_blob_in_many_dimensions_has_no_gap_and_two_blobs_have_one():
    random = np.random.default_rng(0)
    points = random.standard_normal((200, 300))
    labels = (points[:, 0] > 0).astype(int)
    assert islands(points, labels).tolist() == [0, 0]
    points[:, 0] += 20 * labels
    assert islands(points, labels).tolist() == [0, 1]


@pytest.mark.parametrize("method", [None, "mmfd", "mfd"])
def test_the_default_clustering_finds_the_built_in_families(method):
    graphs = mfd.builtin_graphs("families")
    study = mfd.Study(graphs, method)
    clusters = study.cluster(4)
    assert clusters.separated and study.cluster().separated
    scores = study.scores(clusters)["acc"]
    assert scores["clusters"] > 0.95 and scores["largest class"] == 0.25


def test_real_groups_are_separated(dataset):
    assert mfd.Study(dataset("MSRC_9")).cluster().separated


def test_mice_open_edge_by_edge_and_fall_into_their_strains(data_dir):
    mice = mfd.read_graphs(data_dir / "brains" / "mice.zip")
    study = mfd.Study(mice)
    assert study.method == "edges" and study.cluster().separated
    assert mfd.clustering_scores(mice.columns["genotype"], study.cluster(4).labels).acc == 1


@pytest.mark.parametrize("name", FAMILIES)
def test_nodes_that_are_merely_numbered_alike_are_not_shared(name):
    assert mfd.Study(family(name, 0, 40, (30, 31))).method == "probe-mmfd"


def test_the_default_method_of_real_collections(dataset, data_dir):
    assert mfd.Study(dataset("IMDB-BINARY")).method == "probe-mmfd"
    molecules = mfd.read_graphs(data_dir / "molecules" / "esol.csv")
    for graphs in molecules, molecules.replace(labels=None, title="other"):
        study = mfd.Study(graphs)
        assert study.method == "tanimoto" and "molecules" in study.reason


def test_cluster_names_differ_and_rest_on_real_gaps(dataset):
    study = mfd.Study(dataset("MSRC_9"))
    profiles = study.describe(study.cluster(12))
    assert len({profile.name for profile in profiles}) == 12
    for reason in (t.sentence for profile in profiles for t in profile.why.in_statistics):
        here, there = (float(reason.split()[k].strip(",").replace(",", "")) for k in (-5, -2))
        assert abs(here - there) >= 0.09 * max(abs(here), abs(there))


@pytest.mark.parametrize("method", ["wl", "wl-oa", "shortest-path", "graphlet", "tanimoto"])
def test_a_method_that_cannot_see_dense_weights_says_so(method):
    random = np.random.default_rng(0)
    graphs = [x + x.T for x in np.triu(random.random((6, 12, 12)), 1)]
    with pytest.warns(UserWarning) as caught:
        mfd.cluster(graphs, 2, method)
    said = " ".join(str(warning.message) for warning in caught)
    assert "ignores edge weights" in said and "Too few graphs differ" in said
