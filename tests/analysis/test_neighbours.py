"""Neighbours and outliers are the true ones."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

import mfd_core as mfd
from mfd_core.analysis import outliers
from mfd_core.graphs.layout import layout
from mfd_core.graphs.local_structure import on_cycles
from mfd_core.learn import neighbours
from mfd_core.runtime.work import QUIET
from tests.shapes import random_graphs


def ten_nearest(distances):
    return np.sort(distances + np.diag(np.full(len(distances), np.inf)), axis=1)[:, :10]


def test_the_nearest_of_each_row_are_those_of_a_stable_sort():
    values = np.random.default_rng(0).integers(0, 9, (30, 50)).astype(float)
    columns, least = neighbours.nearest(values, 7)
    assert (columns == np.argsort(values, axis=1, kind="stable")[:, :7]).all()
    assert (least == np.sort(values, axis=1)[:, :7]).all()


@pytest.mark.parametrize("dimensions", [2, 40])
def test_a_search_among_points_is_exact(dimensions):
    points = np.random.default_rng(0).standard_normal((700, dimensions))
    found = neighbours.among_distinct(points, 10, QUIET)
    assert found.distances == pytest.approx(ten_nearest(cdist(points, points)))


def test_an_approximate_search_reports_its_true_recall(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_POINTS", 100)
    points = np.random.default_rng(0).standard_normal((3000, 10))
    found = neighbours.among_distinct(points, 10, QUIET)
    reach = ten_nearest(cdist(points, points))[:, -1:]
    assert (found.distances <= reach + 1e-9).mean() == pytest.approx(found.recall, abs=0.02)
    assert found.recall >= neighbours.RECALL


@pytest.mark.parametrize("method", ["mmfd", "probe-mmfd", "tanimoto", "wl"])
def test_outlier_scores_are_mean_distances_to_the_ten_nearest(method):
    graphs = mfd.builtin_graphs("families")
    graphs = graphs[[*range(len(graphs)), 3, 3, 3, 50]]
    true = ten_nearest(mfd.pairwise_distances(graphs, method=method)).mean(axis=1)
    scores = mfd.outlier_scores(graphs, method)
    assert scores == pytest.approx(true, rel=1e-3, abs=1e-7)
    assert spearmanr(scores, true)[0] > 0.99


def test_only_a_lone_graph_is_an_outlier():
    even = np.linspace(1, 2, 200)
    assert outliers.beyond_the_rest(even).tolist() == []
    assert outliers.beyond_the_rest(np.r_[even, 9]).tolist() == [200]
    assert outliers.beyond_the_rest(np.zeros(50)).tolist() == []


def test_few_of_many_papers_are_outliers(dataset):
    scores = mfd.Study(dataset("DBLP_v1"), "mmfd").outlier_scores()
    assert len(outliers.beyond_the_rest(scores)) < 0.05 * len(scores)


def test_a_sparse_kernel_searches_a_large_collection_exactly(dataset):
    graphs = dataset("NCI1")
    study, true = mfd.Study(graphs, "wl-oa"), mfd.pairwise_distances(graphs, method="wl-oa")
    assert study._lens.space().matrix is None and study._lens.space().landmarks is None
    assert study.outlier_scores() == pytest.approx(ten_nearest(true).mean(axis=1), abs=1e-6)
    for i in 0, 2000, 4109:
        found = study.neighbours(i, 10)
        assert found["distance"].to_numpy() == pytest.approx(ten_nearest(true)[i], abs=1e-6)
        assert found["distance"].to_numpy() == pytest.approx(true[i, found["position"]], abs=1e-6)


def test_landmarks_that_miss_their_goal_warn(dataset):
    with pytest.warns(UserWarning, match="landmarks are off by"):
        mfd.cluster(dataset("MUTAG"), 2, "wl-oa", landmarks=8)


def test_tanimoto_finds_nearly_the_best_morgan_neighbour(data_dir):
    from rdkit import Chem, DataStructs
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    graphs = mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    morgan = GetMorganGenerator(radius=2)
    prints = [morgan.GetFingerprint(Chem.MolFromSmiles(s)) for s in graphs.columns["smiles"]]
    alike = np.array([DataStructs.BulkTanimotoSimilarity(one, prints) for one in prints])
    np.fill_diagonal(alike, 0)
    found = mfd.Study(graphs)._lens.space().neighbours(1, QUIET).positions[:, 0]
    assert np.mean(alike[np.arange(len(found)), found] / alike.max(axis=1)) >= 0.95


def test_tanimoto_counts_edge_labels():
    def chain(*labels):
        graph = nx.path_graph(len(labels) + 1)
        nx.set_edge_attributes(graph, dict(zip(graph.edges, labels, strict=True)), "label")
        return graph

    kernel = mfd.kernel_matrix(
        [chain(*"ab"), chain(*"ba"), chain(*"aa")], None, "tanimoto", rounds=1
    )
    # Of the six colours in each, they share one: an end node before it has seen its neighbour.
    assert kernel[0].tolist() == pytest.approx([1, 1, 1 / 11])


def test_nodes_on_cycles_are_those_of_a_cycle_basis():
    matrices = random_graphs(40, high=14)
    expected = []
    for graph in map(nx.from_numpy_array, matrices):
        circling = {node for cycle in nx.cycle_basis(graph) for node in cycle}
        expected += [node in circling for node in graph]
    assert on_cycles(mfd.as_graphs(matrices)).tolist() == expected


def test_an_exact_match_is_at_zero():
    graphs = mfd.builtin_graphs("families")
    renumbered = graphs.adjacency(7).toarray()[::-1, ::-1]
    assert mfd.Study(graphs).neighbours(renumbered, 1)["distance"].tolist() == [0]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_drawing_of_a_dense_graph_stays_connected(weighted):
    strength = np.geomspace(1, 100, 120) if weighted else np.ones(120)
    drawn = layout(mfd.as_graphs([np.outer(strength, strength) * (1 - np.eye(120))]))
    shown = nx.Graph(drawn.edges.tolist())
    assert drawn.simplified and len(shown) == 120 and nx.is_connected(shown)
