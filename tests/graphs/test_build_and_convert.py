import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mfd_core import InputError, as_graphs
from mfd_core.graphs import build
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.direction import BOTH_WAYS


@pytest.mark.parametrize("grouped", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_blocks_agree_with_a_plain_loop(monkeypatch, grouped, weighted):
    monkeypatch.setattr(build, "BLOCK", 16)
    rng = np.random.default_rng(0)
    graph = rng.integers(12, size=300)
    u, v = 5 * (np.sort(graph) if grouped else graph) + rng.integers(5, size=(2, 300))
    weights = rng.integers(-1, 3, 300) if weighted else np.ones(300)
    listed = {}
    for i in np.flatnonzero((u != v) & (weights != 0)):
        listed.setdefault((min(u[i], v[i]), max(u[i], v[i])), []).append(i)
    expected, labels = np.zeros((2, 65, 65))
    for (a, b), positions in listed.items():
        expected[a, b] = expected[b, a] = weights[positions].mean()
        labels[a, b] = labels[b, a] = positions[0]
    graphs = from_edges([5] * 13, u, v, weights if weighted else None, edge_labels=np.arange(300))
    np.testing.assert_allclose(graphs.adjacency().toarray(), expected, atol=1e-15)
    np.testing.assert_array_equal(graphs.edge_labels, labels[expected != 0])
    bare = from_edges([5] * 13, u, v, weights if weighted else None)
    assert bare.structure_digest == graphs.structure_digest


def test_notes_count_only_what_occurred():
    assert from_edges([2], [0], [1]).notes == ()
    assert from_edges([2], [0, 1], [1, 0], listing=BOTH_WAYS).notes == ()
    graphs = from_edges(
        [4], [0, 1, 1, 1, 2, 3], [1, 0, 2, 2, 2, 0], [1, 3, 1, 1, 1, -1], directed=True
    )
    counts = {note.split()[0]: note[-2] for note in graphs.notes}
    assert counts == {
        "Directed:": "d",
        "Repeated": "1",
        "Edges": "1",
        "Self-loops": "1",
    }
    assert len(graphs.notes) == 4
    assert as_graphs([np.eye(2), sparse.eye(3), nx.Graph([(0, 0)])]).notes[0].endswith(": 6.")


def test_every_kind_of_input_gives_the_same_graph():
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2)])
    matrix = nx.to_numpy_array(graph)
    inputs = [
        graph,
        nx.MultiDiGraph(graph),
        matrix.astype(np.uint8),
        np.asfortranarray(matrix.astype(np.float16)),
        np.triu(matrix),
        matrix + np.eye(3),
        matrix.tolist(),
        pd.DataFrame(matrix)[[2, 0, 1]],
        sparse.coo_matrix(matrix),
        sparse.dok_array(matrix),
        as_graphs(matrix[None]),
    ]
    for single in [*map(as_graphs, inputs), *as_graphs(inputs)]:
        np.testing.assert_array_equal(single.adjacency().toarray(), matrix)


def test_asymmetry_far_from_the_diagonal_is_seen():
    matrix = np.zeros((600, 600))
    matrix[599, 0] = 2
    assert as_graphs(matrix).adjacency()[0, 599] == 2


def test_networkx_round_trip():
    graph = nx.Graph(name="g", label=3)
    graph.add_node("a", label="C", attributes=[1, 2])
    graph.add_node("b", label="O", attributes=[3, 4])
    graph.add_edge("a", "b", weight=0.5, label=7)
    graphs = as_graphs(graph)
    back = graphs.to_networkx(0)
    assert back.edges["a", "b"] == {"weight": 0.5, "label": 7}
    assert back.nodes["b"]["attributes"].tolist() == [3, 4]
    assert as_graphs(back).digest == graphs.digest


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.ones((2, 3)), "square"),
        (np.ones((2, 2), complex), "real numbers"),
        ([[0, 1], [1]], "neither"),
        (np.array([[0, np.inf], [np.inf, 0]]), "nodes 0 and 1"),
        (nx.Graph(), "no nodes"),
        (nx.Graph([("a", "b", {"weight": "x"})]), "'a', 'b'"),
        (None, "neither"),
    ],
)
def test_errors_name_the_graph(bad, message):
    with pytest.raises(InputError, match=f"'G2'.*{message}"):
        as_graphs([np.zeros((1, 1)), bad])


def test_concatenate_fills_in_what_some_lack():
    one = as_graphs(nx.path_graph(2)).replace(labels=[1], columns={"x": [2]}, node_labels=[5, 6])
    both = concatenate([one, as_graphs(nx.path_graph(3))])
    assert both.labels.tolist() == ["1", "unlabelled"]
    np.testing.assert_array_equal(both.columns["x"], [2, np.nan])
    assert both.n_edges.tolist() == [1, 2] and len(both.notes) == 3
