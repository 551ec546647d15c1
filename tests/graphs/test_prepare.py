import inspect

import networkx as nx
import numpy as np
import pytest

from mfd_core import InputError, Upload, as_graphs, prepare, read_graphs
from mfd_core.graphs.prepare import STEPS

PATH = np.diag([4.0, -3, 2, 2, 1], 1)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"threshold": 2}, [4, 0, 2, 2, 0]),
        ({"threshold": 3, "absolute": True}, [4, 3, 0, 0, 0]),
        ({"keep_strongest": 0.2}, [4, 0, 0, 0, 0]),
        ({"keep_strongest": 0.4, "binarize": True}, [1, 1, 0, 0, 0]),
        ({"keep_highest": 0.4, "binarize": True}, [1, 0, 1, 1, 0]),
        ({"keep_strongest": 0}, [0, 0, 0, 0, 0]),
        ({"log": True}, np.log([5, 1 / 4, 3, 3, 2])),
        ({"normalize": True}, [1, -0.75, 0.5, 0.5, 0.25]),
        ({"normalize": "mean"}, np.diag(PATH, 1) / 2.4),
        ({"normalize": "degree"}, np.diag(PATH, 1) / np.sqrt([28, 35, 20, 12, 3])),
        ({"threshold": 0, "largest_component": True}, [2, 2, 1]),
    ],
)
def test_each_step(settings, expected):
    graphs = as_graphs([np.zeros((1, 1)), PATH + PATH.T, 100 * np.ones((3, 3)), np.zeros((2, 2))])
    result = prepare(graphs, **settings)
    np.testing.assert_allclose(result.adjacency(1).diagonal(1), expected)
    assert len(result.notes) == len(graphs.notes) + len(settings)


def test_ties_do_not_depend_on_numbering():
    rng = np.random.default_rng(0)
    for _ in range(10):
        matrix = np.triu(rng.integers(4, size=(12, 12)) * (rng.random((12, 12)) < 0.3), 1)
        order = rng.permutation(12)
        graphs = as_graphs([matrix, matrix[order][:, order]]).replace(node_names=np.r_[:12, order])
        result = prepare(graphs, keep_strongest=0.2, largest_component=True)
        assert nx.utils.edges_equal(result.to_networkx(0).edges, result.to_networkx(1).edges)


def test_molecules():
    graphs = read_graphs(Upload("m.csv", b"smiles,label\nC=O,a\n[H][H],b\n"))
    full = prepare(graphs, hydrogens="add", bond_orders=True)
    assert full.n_nodes.tolist() == [4, 2] and full.labels.tolist() == ["a", "b"]
    assert sorted(full[0].weights) == [1, 1, 1, 1, 2, 2]
    assert prepare(full, hydrogens="remove", binarize=True).digest == graphs.digest
    with pytest.raises(InputError, match="molecules"):
        prepare(PATH, bond_orders=True)


def test_steps_declare_the_arguments_in_order():
    arguments = list(inspect.signature(prepare).parameters.values())[1:]
    assert [(a.name, a.default) for a in arguments] == [(s.name, s.default) for s in STEPS]
    with pytest.raises(InputError, match="keep_strongest"):
        prepare(PATH, keep_strongest=20)


def test_a_note_counts_the_graphs_whose_largest_components_tie():
    tied = nx.disjoint_union(nx.path_graph(3), nx.path_graph(3))
    untied = nx.disjoint_union(nx.path_graph(3), nx.cycle_graph(3))
    assert prepare([tied, untied, tied], largest_component=True).notes[-1].endswith("tie: 2.")
    assert "tie" not in " ".join(prepare([untied], largest_component=True).notes)
