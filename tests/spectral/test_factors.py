import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.graphs.canonical import canonical
from mfd_core.runtime.work import Work
from mfd_core.spectral.factors import factors
from tests.shapes import dense, matrices, plain_g, random_graphs, renumbered, symmetric_graphs


def test_factors_multiply_back_to_the_proxy():
    graphs = mfd.as_graphs([*symmetric_graphs(), *random_graphs(10, 1, weighted=True)])
    rows = factors(graphs, None, Work())
    for i, matrix in enumerate(matrices(graphs)):
        values, vectors = np.linalg.eigh(matrix + np.eye(len(matrix)))
        own = rows[graphs.nodes_of(i)]
        assert own @ own.T == pytest.approx(vectors * abs(values) @ vectors.T, abs=1e-9)


@pytest.mark.parametrize("rank", [1, 2, 4, 30])
def test_the_mean_factor_has_the_length_g(rank):
    large = [dense(nx.balanced_tree(2, 8)), dense(nx.barabasi_albert_graph(400, 1, seed=1))]
    graphs = mfd.as_graphs([*symmetric_graphs(), *large, dense(nx.star_graph(400))])
    means = np.add.reduceat(factors(graphs, rank, Work()), graphs.offsets[:-1])
    expected = [plain_g(matrix, rank) for matrix in matrices(graphs)]
    assert np.linalg.norm(means, axis=1) / graphs.n_nodes == pytest.approx(expected, rel=1e-6)


def test_renumbered_copies_share_a_canonical_form():
    originals = [*symmetric_graphs(), *random_graphs(30, 8), *random_graphs(10, 8, weighted=True)]
    copies = [renumbered(a, seed) for seed in range(4) for a in originals]
    graphs = mfd.as_graphs(copies)
    form = canonical(graphs, Work())
    assert len(form.graphs) == len(originals)
    for i, matrix in enumerate(copies):
        places = form.places[graphs.nodes_of(i)]
        assert (
            form.graphs.adjacency(form.index[i]).toarray()[np.ix_(places, places)] == matrix
        ).all()


def test_forms_agree_with_networkx_on_all_graphs_up_to_seven_nodes():
    atlas = [dense(graph) for graph in nx.graph_atlas_g()[1:]]
    form = canonical(mfd.as_graphs(atlas + [renumbered(a, 3) for a in atlas]), Work())
    assert len(form.graphs) == len(atlas)
    assert (form.index[: len(atlas)] == form.index[len(atlas) :]).all()


def test_node_keys_keep_labelled_graphs_apart():
    graphs = mfd.as_graphs([nx.path_graph(3)] * 3)
    index = canonical(graphs, Work(), np.array([1, 0, 0, 0, 0, 1, 0, 1, 0])).index
    assert index[0] == index[1] != index[2]
