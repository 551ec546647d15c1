"""Direction, sign and amounts, from listed edges to a collection."""

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.graphs import arrows
from mfd_core.graphs.scaling import scale_for, scaled


def read(text, **options):
    return mfd.read_graphs(mfd.Upload("edges.csv", text.replace(" ", "\n").encode()), **options)


def listed(pairs):
    return "source,target " + " ".join(f"n{a},n{b}" for a, b in pairs)


def dense(graphs, i=0):
    return graphs.adjacency(i).toarray().tolist()


RING = [(i, (i + 1) % 30) for i in range(30)]


@pytest.mark.parametrize(
    ("pairs", "directed", "why"),
    [
        (RING, False, "no pair is listed both ways"),
        (RING + [(b, a) for a, b in RING], False, "both ways alike"),
        (RING + [(b, a) for a, b in RING[1:]], False, "both ways alike"),
        ([*RING, (1, 0)], False, "a stray pair"),
        (RING + [(b, a) for a, b in RING[:9]], True, "others one way only"),
    ],
)
def test_a_list_is_directed_only_if_no_undirected_list_would_look_so(pairs, directed, why):
    graphs = read(listed(pairs))
    assert graphs.directed == directed and not graphs.weighted
    assert graphs.n_edges[0] == (len(pairs) if directed else 30)
    assert sum(why in note for note in graphs.notes) == 1
    assert read(listed(pairs), directed=True).n_edges[0] == len(pairs)
    plain = read(listed(pairs), directed=False)
    assert plain.n_edges[0] == 30 and not plain.directed and not plain.weighted


def test_meetings_in_either_order_are_undirected_and_messages_are_not():
    random = np.random.default_rng(0)
    log = np.array(RING)[random.integers(30, size=600)]
    meetings = read(listed(random.permuted(log, axis=1)))
    assert not meetings.directed and meetings.weights.sum() == 2 * 600
    replies = np.where(random.random((600, 1)) < 0.2, log[:, ::-1], log)
    assert read(listed(replies)).arcs.sum() == 600


def test_repeats_add_up_and_the_two_ways_stay_apart():
    assert dense(read("source,target,weight " + "a,b,10 " * 50))[0][1] == 500
    assert dense(read("source,target " + "a,b " * 1059 + "b,c"))[0][1] == 1059
    assert dense(read("source,target,weight a,b,100 b,a,1")) == [[0, 100], [1, 0]]
    opposed = read("source,target,weight a,b,5 b,a,-5")
    assert dense(opposed) == [[0, 5], [-5, 0]] and opposed.undirected.n_edges[0] == 1
    assert dense(read("source,target,weight a,b,7 b,a,7")) == [[0, 7], [7, 0]]
    assert dense(read("source,target,weight a,b,100 b,a,2", directed=False))[0][1] == 102
    old = read("source,target,weight a,b,100 b,a,2", directed=False, repeats="mean")
    assert dense(old)[0][1] == 51


def test_a_matrix_is_directed_only_if_it_is_truly_asymmetric():
    random = np.random.default_rng(0)
    uneven = random.random((9, 9)) * (1 - np.eye(9))
    even = uneven + uneven.T
    assert np.array_equal(mfd.as_graphs(uneven).adjacency(0).toarray(), uneven)
    for matrix in even, np.triu(even), np.tril(even), even * (1 + 1e-4 * uneven):
        graphs = mfd.as_graphs(matrix)
        assert not graphs.directed and np.allclose(graphs.adjacency(0).toarray(), even, 1e-3)
    assert mfd.as_graphs([uneven, np.triu(even), even]).n_edges.tolist() == [72, 36, 72]


def test_networkx_keeps_arcs_and_their_labels_and_mixes_with_plain_graphs():
    graph = nx.DiGraph([(0, 1, {"label": "x"}), (1, 0, {"label": "a"}), (2, 1, {"label": "b"})])
    graphs = mfd.as_graphs([graph, nx.path_graph(3)])
    back = graphs.to_networkx(0)
    assert back.is_directed() and set(back.edges(data="label")) == set(graph.edges(data="label"))
    assert graphs.n_edges.tolist() == [3, 4] and graphs[[1, 0]].n_edges.tolist() == [4, 3]
    assert mfd.as_graphs(graphs, directed=False).n_edges.tolist() == [2, 2]
    assert graphs.undirected.edge_labels[:2].tolist() == ["a", "a"]


def test_preparing_goes_arc_by_arc_and_strength_ignores_sign():
    graphs = mfd.as_graphs(np.array([[0, 9, 0], [1, 0, -6], [2, 0, 0]]))
    assert dense(mfd.prepare(graphs, keep_strongest=0.5)) == [[0, 9, 0], [0, 0, -6], [0, 0, 0]]
    assert dense(mfd.prepare(graphs, keep_highest=0.5)) == [[0, 9, 0], [0, 0, 0], [2, 0, 0]]
    assert dense(mfd.prepare(graphs, threshold=2, binarize=True)) == [[0, 1, 0], [0] * 3, [1, 0, 0]]
    assert dense(mfd.prepare(graphs, normalize="mean"))[0][1] == 2


@pytest.mark.parametrize("seed", range(4))
def test_the_triad_census_is_networkxs(seed):
    graph = nx.gnp_random_graph(14, 0.15 + 0.15 * seed, seed, directed=True)
    census = nx.triadic_census(graph)
    names = (*arrows.OPEN_TRIADS, *arrows.TRIANGLES[:7])
    assert arrows.triad_census(mfd.as_graphs(graph))[0].tolist() == [census[x] for x in names]


def test_scaling_undoes_any_factor_and_leaves_correlations_and_signs_alone():
    random = np.random.default_rng(0)
    counts = np.triu(np.ceil(random.lognormal(1, 2, (20, 20))), 1)
    graphs = mfd.as_graphs([counts, 70 * counts])
    assert scale_for(graphs) == "log"
    for scale in "relative", "log":
        assert np.allclose(*(dense(scaled(graphs, scale), i) for i in range(2)))
    assert scale_for(mfd.as_graphs([np.corrcoef(random.normal(size=(9, 40)))])) == "none"
    assert scale_for(mfd.as_graphs(np.triu(random.choice([-1, 1], (9, 9)), 1))) == "none"
