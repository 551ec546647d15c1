import gzip

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core import Upload


def test_transport_undoes_a_renumbering():
    matrix = nx.to_numpy_array(nx.frucht_graph())  # It has no symmetry, so one matching is right.
    order = np.random.default_rng(0).permutation(len(matrix))
    found = mfd.match_nodes([matrix, matrix[np.ix_(order, order)]], method="mfd-emd")
    assert found.distance < 1e-6 and len(found.pairs) == len(matrix)
    assert (order[found.pairs[:, 1]] == found.pairs[:, 0]).all()


@pytest.mark.parametrize("pair", [(0, 3), (3, 0)])
def test_transport_moves_every_node_in_full(pair):
    graphs = mfd.builtin_graphs("toy-cycles")
    found = mfd.match_nodes(graphs, *pair, "mfd-emd")
    for side, i in enumerate(pair):
        assert np.allclose(np.bincount(found.pairs[:, side], found.scores), 1 / graphs.n_nodes[i])
    assert found.distance == pytest.approx(mfd.pairwise_distances(graphs, method="mfd-emd")[pair])


@pytest.mark.parametrize("method", ["e-oa", "e-oa-sp", "pyramid-match", "mfd-emd"])
def test_single_nodes_are_drawn_matched(method):
    two = mfd.as_graphs([nx.empty_graph(1), nx.empty_graph(1)])
    figure = mfd.plots.matched_nodes(two, mfd.match_nodes(two, method=method))
    assert list(figure.data[0].x[:2]) == [figure.data[-2].x[0], figure.data[-1].x[0]]


def test_word_vectors_come_from_an_upload():
    upload = Upload("words.txt.gz", gzip.compress(b"cat 1 2\ndog 3 4\n"))
    assert mfd.documents(["dog cat"], vectors=upload).node_attributes.tolist() == [[3, 4], [1, 2]]
