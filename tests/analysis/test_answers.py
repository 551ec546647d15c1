import networkx as nx
import numpy as np
import pytest
from scipy.spatial import procrustes

import mfd_core as mfd
from mfd_core.analysis import bounds, comparison, mapping, profiles
from mfd_core.analysis.cluster_count import suggest_count
from mfd_core.graphs.statistics import column_names, graph_table
from mfd_core.learn import maps
from mfd_core.learn.euclidean import euclidean
from mfd_core.plots.ordering import ordered_matrix
from mfd_core.runtime import cache
from mfd_core.runtime.work import QUIET
from tests.shapes import random_graphs, renumbered

FAMILIES = mfd.builtin_graphs("families")


def space_of(graphs, method="mmfd", **settings):
    return mfd.Study(graphs, method, **settings)._lens.space()


def test_statistics_agree_with_networkx():
    graphs = mfd.as_graphs(random_graphs(12, 1, 20)).replace(columns={"nodes": np.arange(12)})
    table = graph_table(graphs)
    assert list(table.columns[1:]) == column_names(graphs) and "nodes (data)" in table
    for i, row in table.iterrows():
        graph = graphs.to_networkx(i)
        assert row["components"] == nx.number_connected_components(graph)
        assert row["transitivity"] == pytest.approx(nx.transitivity(graph))
        assert row["density"] == pytest.approx(nx.density(graph))
        assert row["degree spread"] == pytest.approx(np.std([d for _, d in graph.degree]), abs=1e-7)


def test_k_is_suggested_and_clusters_explained_without_labels():
    graphs = mfd.as_graphs(
        [f(n) for f in (nx.path_graph, nx.complete_graph) for n in range(20, 30)]
    )
    space = space_of(graphs)
    assert suggest_count(space).best == 2
    assert suggest_count(space_of(FAMILIES)).best == 4
    paths, cliques = profiles.profiles_of(space, mfd.cluster(graphs, 2), QUIET)
    assert paths.name.startswith("sparse") and cliques.name.startswith("dense")
    assert paths.typical[0] in (4, 5) and paths.oddest[0] == 0
    assert paths.distances[1] == pytest.approx(mfd.pairwise_distances(graphs)[:10, 10:].mean())


def test_findings_name_the_graphs_that_were_planted():
    cycles = [nx.to_numpy_array(nx.cycle_graph(n)) for n in range(30, 60)]
    others = [nx.to_numpy_array(nx.gnm_random_graph(30, 60, seed=s)) for s in (0, 2)]
    planted = [renumbered(cycles[3]), np.zeros((40, 40)), nx.complete_graph(5)]
    graphs = mfd.as_graphs(cycles + others + planted).replace(labels=["a"] * 30 + ["b"] * 5)
    found = {f.title: f for f in mfd.Study(graphs, "mmfd").inspect().findings}
    assert found["Duplicates"].graphs.tolist() == [3, 32]
    assert found["Duplicates with conflicting classes"].graphs.tolist() == [3, 32]
    assert found["Empty graphs"].graphs.tolist() == [33]
    assert 33 not in found["Disconnected graphs"].graphs
    assert found["Outliers"].graphs[0] == np.argmax(mfd.outlier_scores(graphs)) == 34
    assert 32 in found["Possibly mislabelled"].graphs
    assert found["Class imbalance"].figure == "6.0 : 1"
    by_size = mfd.Study(cycles, "mmfd").inspect().findings[0]
    assert (by_size.title, by_size.figure) == ("Distance explained by size", "100.0%")


@pytest.mark.parametrize("method", ["probe-mmfd", "mmfd", "size"])
@pytest.mark.parametrize("chosen", [[*range(120), *[7] * 60], [0, 0, 0, 0], [0, 50, 50, 100]])
def test_trust_from_the_neighbours_is_that_from_all_distances(method, chosen):
    space, own = space_of(FAMILIES[chosen], method), np.arange(len(chosen))
    places = mfd.graph_map(FAMILIES[chosen], "mfd")
    seen = maps.nearest_on(places, own, min(10, (len(own) - 1) // 2))
    expected = maps.preservation(euclidean(space.points).round(9), own, seen)
    assert mapping.trust(space, places, QUIET) == pytest.approx(expected)


def test_maps_keep_neighbours_twins_and_their_shape():
    graphs = FAMILIES[[*range(120), 7]]
    space = space_of(graphs, "mfd")
    places = mfd.graph_map(graphs, "mfd")
    assert (places[7] == places[120]).all()
    assert mapping.trust(space, places, QUIET).mean() > 0.7
    assert mapping.trust(space, np.random.default_rng(0).random((121, 2)), QUIET).mean() < 0.2
    assert mapping.place_new(space.reach(graphs[[50]], QUIET), places)[0] == pytest.approx(
        places[50]
    )
    nearby = mfd.graph_map(graphs, "mfd", rank=25)
    assert procrustes(places, nearby)[2] < 0.1
    assert np.corrcoef(places[:, 0], nearby[:, 0])[0, 1] > 0.9


def test_a_map_moves_on_from_the_usual_one_and_depends_on_the_settings_alone():
    graphs = mfd.builtin_graphs("no-clusters")
    usual, moved = (mfd.Study(graphs, **x).map() for x in ({}, {"structure_weight": 0.35}))
    assert 0 < np.linalg.norm(moved - usual) < 0.35 * np.linalg.norm(usual)
    cache.clear()
    assert (mfd.Study(graphs, structure_weight=0.35).map() == moved).all()


def test_a_large_heatmap_averages_blocks():
    """Two unlike graphs make each row, so no single graph's distances would pass."""
    graphs = mfd.as_graphs([nx.path_graph(n) for n in range(2, 242)])
    matrix = ordered_matrix(
        mfd.pairwise_distances(graphs), np.arange(240), np.arange(240) // 2, True
    )
    exact = mfd.pairwise_distances(graphs)
    assert matrix.values == pytest.approx(exact.reshape(120, 2, 120, 2).mean(axis=(1, 3)))
    assert matrix.values != pytest.approx(exact[np.ix_(matrix.graphs, matrix.graphs)])
    assert (matrix.graphs // 2).tolist() == list(range(120))


def test_a_heatmap_averages_blocks_of_unequal_sizes():
    """180 graphs in 120 rows: 60 pairs, then 60 single graphs."""
    graphs = mfd.as_graphs([nx.path_graph(n) for n in range(2, 182)])
    matrix = ordered_matrix(mfd.pairwise_distances(graphs), np.arange(180), np.arange(180), True)
    exact = mfd.pairwise_distances(graphs)
    assert matrix.values[60:, 60:] == pytest.approx(exact[120:, 120:])
    assert matrix.values[:60, 60:] == pytest.approx(exact[:120, 120:].reshape(60, 2, 60).mean(1))


def test_a_dendrogram_has_a_leaf_for_each_row():
    graphs = FAMILIES[np.arange(240) // 2]
    matrix = ordered_matrix(
        mfd.pairwise_distances(graphs), np.arange(240), np.zeros(240, int), False
    )
    assert matrix.values == pytest.approx(mfd.pairwise_distances(graphs[matrix.graphs]))
    assert matrix.tree.shape == (119, 4)


def test_the_bounds_hold_where_their_conditions_do():
    pair = mfd.as_graphs(random_graphs(2, 9, 9, weighted=True, seed=4))
    for found in (bounds.under_noise(pair, QUIET), bounds.over_rank(pair, QUIET)):
        assert not found.failures and found.measured.max() > 0
        assert (found.measured <= found.bound).all()
    toys = mfd.builtin_graphs("toy-cycles")
    assert "equal size" in bounds.over_rank(toys[:2], QUIET).failures[0]
    assert "infinite" in bounds.under_noise(toys[[2, 2]], QUIET).failures[0]


def test_sweeps_and_rank_agreement():
    study = mfd.Study(FAMILIES, "mmfd")
    table = study.sweep({"1": {"rank": 1}, "full": {"rank": None}}, study.cluster(4))
    expected = mfd.clustering_scores(
        FAMILIES.labels, mfd.cluster(FAMILIES, 4, "mmfd", rank=1).labels
    )
    assert table["ACC"][0] == round(100 * expected.acc, 2) and table[comparison.AGREEMENT][1] == 100
    d = mfd.pairwise_distances(FAMILIES[:9])
    agreement = comparison.rank_agreement({"a": d, "b": d**2, "c": 1 - d})
    assert agreement["a"].tolist() == pytest.approx([1, 1, -1])
