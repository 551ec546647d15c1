"""Comparing and explaining graphs that have direction, sign or counts."""

import functools
import zipfile

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.graphs.convert import concatenate

SEEING = [name for name, entry in mfd.methods().items() if entry.sees_direction]
SEEING.remove("size-density")


@pytest.fixture(scope="module")
def edges_of(data_dir):
    @functools.cache
    def read(name, **options):
        folder = "networks" if name == "alliances" else "directed"
        data = zipfile.ZipFile(data_dir / folder / f"{name}.zip").read("edges.csv")
        graphs = mfd.read_graphs(mfd.Upload("edges.csv", data), **options)
        return graphs.replace(labels=[name] * len(graphs))

    return read


def random_arcs(count, seed=0):
    return [nx.gnp_random_graph(12, 0.25, seed + i, directed=True) for i in range(count)]


@pytest.mark.parametrize("method", SEEING)
def test_reversing_changes_the_distance_and_renumbering_does_not(method):
    graph = nx.relabel_nodes(random_arcs(1)[0], str)
    shuffled = nx.DiGraph()
    shuffled.add_nodes_from(np.random.default_rng(0).permutation(list(graph)).tolist())
    shuffled.add_edges_from(graph.edges)
    distances = mfd.pairwise_distances([graph, shuffled, graph.reverse()], method=method)
    assert distances[0, 1] < 1e-6 and distances[0, 2] > 0.01


@pytest.mark.parametrize("method", mfd.methods())
def test_arcs_that_all_go_both_ways_give_the_undirected_distances(method):
    plain = [nx.gnm_random_graph(7, 10, seed) for seed in range(4)]
    both = mfd.as_graphs([graph.to_directed() for graph in plain])
    assert both.directed
    expected = mfd.pairwise_distances(plain, method=method)
    assert np.allclose(mfd.pairwise_distances(both, method=method), expected)


def test_the_papers_methods_take_the_undirected_graph_and_say_so():
    graphs = mfd.as_graphs(random_arcs(4))
    with pytest.warns(match="MMFD is defined on undirected graphs"):
        distances = mfd.pairwise_distances(graphs, method="mmfd")
    assert np.array_equal(distances, mfd.pairwise_distances(graphs.undirected, method="mmfd"))


def test_stars_and_triangles_that_point_differently_are_no_duplicates():
    star = nx.DiGraph([(0, i) for i in range(1, 8)])
    cycle, forward = nx.cycle_graph(3, nx.DiGraph), nx.DiGraph([(0, 1), (1, 2), (0, 2)])
    again = nx.DiGraph([(2, 1), (1, 0), (2, 0)])
    study = mfd.Study([star, star.reverse(), cycle, forward, again])
    distances = study.distances().to_numpy()
    assert min(distances[0, 1], distances[2, 3]) > 0.05 > 1e-6 > distances[3, 4]
    duplicates = study.inspect().set_index("finding")["positions"]["Duplicates"]
    assert sorted(duplicates) == [3, 4]


@pytest.mark.parametrize("method", SEEING)
def test_an_enemy_is_no_friend(method):
    friends = nx.to_numpy_array(nx.complete_graph(5))
    enemies = friends * np.outer(*[[1, 1, -1, -1, -1]] * 2)
    assert mfd.pairwise_distances([friends, enemies], method=method)[0, 1] > 0.1


def test_families_cluster_whatever_effort_went_into_each_graph():
    random = np.random.default_rng(0)
    kinds = "erdos-renyi", "barabasi-albert", "watts-strogatz"
    shapes = mfd.synthesize([mfd.Family(kind, 20, nodes=(40, 40)) for kind in kinds], match=True)
    rates = [np.triu(shapes.adjacency(i).toarray()) for i in range(len(shapes))]
    counts = [rate * (1 + random.poisson(3 * 100 ** random.random(), rate.shape)) for rate in rates]
    study = mfd.Study(counts)
    assert "relative to each graph's own mean" in study.reason
    assert mfd.clustering_scores(shapes.labels, study.cluster(3).labels).ari > 0.9
    named = mfd.Study(counts, "probe-mmfd")
    assert mfd.clustering_scores(shapes.labels, named.cluster(3).labels).ari < 0.3
    assert study.table()["total weight"].tolist() == [each.sum() for each in counts]


@pytest.mark.parametrize("size", [1e30, 1e150, 1e300])
def test_huge_weights_are_scaled_or_refused_by_name(size):
    shapes = [nx.to_numpy_array(nx.gnm_random_graph(9, 14 + i, i)) for i in range(8)]
    study = mfd.Study([size * shape for shape in shapes])
    assert np.allclose(study.distances(), mfd.Study(shapes).distances())
    assert study.explain(np.arange(8) < 3).summary and len(study.inspect())
    with pytest.raises(mfd.InputError, match=r"MFD cannot compute with weights as large as 1e\+"):
        mfd.Study(study, "mfd").distances()


def test_sending_and_receiving_are_tested_apart():
    random = np.random.default_rng(0)
    flows = 5 + random.random((30, 8, 8)) + 3 * random.random((8, 8))
    flows[:15, 2] += 2
    why = mfd.explain(list(flows), np.arange(30) < 15)
    top = why.nodes.iloc[0]
    assert (top["node"], top["role"]) == (2, "sending") and top["p"] < 0.01
    assert why.nodes.query("node == 2 and role == 'receiving'")["p"].item() > 0.05
    assert set(why.edges.query("p < 0.05")["source"]) == {2} and "runs from 2 to" in why.summary


def test_more_hostility_is_not_called_weaker():
    ties = np.triu(np.random.default_rng(0).normal(0, 0.1, (30, 8, 8)) - 0.4, 1)
    ties[:15, 0, 1] -= 0.5
    assert "1 are more negative here" in mfd.explain(list(ties), np.arange(30) < 15).summary


@pytest.mark.parametrize(
    ("name", "graphs", "arcs", "mutual", "cycles", "one_way"),
    [
        ("league_results", 112, 11_010, 2_298, 1_634, 13_779),
        ("friendship", 18, 5_258, 1_521, 26, 882),
        ("food_webs", 20, 12_632, 388, 702, 43_176),
        ("passing", 128, 10_834, 4_651, None, None),
    ],
)
def test_the_known_answers(edges_of, name, graphs, arcs, mutual, cycles, one_way):
    # A flow of 0 is no arc, and the known answers count the 27 such rows of the food webs.
    read = edges_of(name, weight=False)
    assert (len(read), read.n_edges.sum()) == (graphs, arcs)
    assert arcs - read.undirected.n_edges.sum() == mutual
    if cycles:
        words = mfd.Study(read).triads().in_words()
        assert f"{cycles:,} of {one_way:,} one-way triangles" in words
        assert f"{2 * mutual / arcs:.1%} of arcs are returned" in words


def test_alliances_are_more_balanced_than_shuffled_signs(edges_of):
    words = mfd.Study(edges_of("alliances")).triads().in_words()
    assert "226,710 of 245,063 triangles are balanced (92.5%), against 72.9%" in words


def test_leagues_and_friendships_differ_first_in_cycles_and_reciprocity(edges_of):
    graphs = concatenate([edges_of("league_results"), edges_of("friendship")])
    first = mfd.explain(graphs, {"class": "league_results"}).in_words().splitlines()[:2]
    assert "share of cycles" in " ".join(first) and "reciprocity" in " ".join(first)


@pytest.mark.parametrize("seed", range(3))
def test_four_kinds_cluster_better_than_by_size_and_density(edges_of, seed):
    random = np.random.default_rng(seed)
    kinds = [edges_of(x) for x in ("league_results", "passing", "friendship", "food_webs")]
    study = mfd.Study(concatenate([x[random.choice(len(x), 15, replace=False)] for x in kinds]))
    scores = study.scores(study.cluster(4))["ari"]
    assert scores["clusters"] > scores["size and density"]


def test_logarithms_bring_a_subjects_scans_together(data_dir):
    study = mfd.Study(mfd.read_graphs(data_dir / "brains" / "retest.zip"))
    subjects = study.graphs.columns[study.unit]
    nearest = (study.distances().to_numpy() + np.diag(np.full(222, np.inf))).argmin(axis=1)
    assert study.settings["scale"] == "log" and (subjects[nearest] == subjects).sum() > 200


def test_the_triads_are_those_that_networkx_counts():
    graphs = random_arcs(5)
    counts = mfd.Study(graphs).triads().table["count"]
    assert counts.to_dict() == {
        x: sum(nx.triadic_census(g)[x] for g in graphs) for x in counts.index
    }


def test_no_triad_stands_out_among_random_arcs_and_planted_ones_do():
    words = [mfd.Study(random_arcs(10, 10 * seed)).triads().in_words() for seed in range(20)]
    assert sum("no triad stands out" not in each for each in words) <= 2
    graphs = [nx.gnm_random_graph(40, 40, seed, directed=True) for seed in range(10)]
    for graph in graphs:
        for first in range(0, 30, 3):
            nx.add_cycle(graph, range(first, first + 3))
    assert "commoner: cycle" in mfd.Study(graphs).triads().in_words()


@pytest.mark.parametrize("density", [0.2, 0.7])
def test_twins_keep_each_nodes_arcs_out_in_and_both_ways(density):
    arcs = (np.random.default_rng(0).random((4, 14, 14)) < density) * (1 - np.eye(14))
    graphs = mfd.as_graphs(list(arcs * np.arange(1, 15)))
    twins = mfd.rewired(graphs)
    for i, old in enumerate(arcs > 0):
        new = twins.adjacency(i).toarray() > 0
        assert (new != old).sum() > 10
        for ours, theirs in (new, old), (new.T, old.T), (new & new.T, old & old.T):
            assert np.array_equal(ours.sum(axis=1), theirs.sum(axis=1))
        assert sorted(twins.adjacency(i).data) == sorted(graphs.adjacency(i).data)


def test_a_timeline_sees_the_total_weight_that_scaling_hides():
    random = np.random.default_rng(0)
    rates = 20 * random.random((12, 12))
    days = mfd.as_graphs([random.poisson(rates) * (1 if day < 30 else 3) for day in range(60)])
    study = mfd.Study(days.replace(columns={"time": np.arange(60)}))
    timeline = study.timeline()
    assert study.settings["scale"] != "none"
    assert timeline.changes.tolist() == [30] and "in the total weight" in timeline.summary
    nodes = timeline.turnover(study.graphs, 0).table.set_index("node")
    first = days.adjacency().toarray().reshape(60, 12, 60, 12).sum(axis=2)[:30].mean(axis=0)
    assert np.isclose(nodes["before"][0], first[0].sum() + first[:, 0].sum())
