"""Other libraries' objects in `as_graphs`. PyTorch Geometric's are stood in for."""

import igraph
import networkx as nx
import numpy as np
import pytest
from rdkit import Chem

from mfd_core import InputError, as_graphs


class Tensor:
    def __init__(self, values):
        self.values = np.array(values)

    def detach(self):
        return self

    def cpu(self):
        return self

    def numpy(self):
        return self.values


class Data:
    edge_index = None

    def __init__(self, **values):
        self.values = {key: Tensor(value) for key, value in values.items()}

    def to_dict(self):
        return self.values


class Batch(Data):
    def to_data_list(self):
        return GRAPHS


class Dataset:
    """It passes on what its graphs have, and has no `__iter__`."""

    def __len__(self):
        return len(GRAPHS)

    def __getitem__(self, i):
        return GRAPHS[i]

    def __getattr__(self, name):
        return getattr(GRAPHS[0], name)


GRAPHS = [
    Data(edge_index=[[0, 1], [1, 0]], x=[[1.0, 0], [0, 1], [0, 1]], edge_weight=[2, 2], y=[1]),
    Data(edge_index=[[], []], x=[[1.0, 0]], edge_weight=[], y=[0]),
]


@pytest.mark.parametrize("given", [GRAPHS, Batch(), [Batch()], Dataset()], ids=type)
def test_pytorch_geometric(given):
    graphs = as_graphs(given)
    assert (graphs.n_nodes.tolist(), graphs.labels.tolist()) == ([3, 1], [1, 0])
    assert (graphs.node_labels.tolist(), graphs.weights.tolist()) == ([0, 1, 1, 0], [2, 2])


def test_targets_of_nodes_and_several_targets():
    graphs = as_graphs(Data(edge_index=[[0], [1]], y=[4, 5]))
    assert (graphs.labels, graphs.node_labels.tolist()) == (None, [4, 5])
    graphs = as_graphs(Data(edge_index=[[0], [1]], y=[[0.5, 1.5]]))
    assert (graphs.node_labels, graphs.columns["y 2"].tolist()) == (None, [1.5])


def test_a_node_outside_the_graph():
    with pytest.raises(InputError, match=r"'G2'.*outside 0 to 1"):
        as_graphs([{"edge_index": [[0], [n]], "num_nodes": 2} for n in (1, 2)])


def test_igraph(arcs):
    graph = igraph.Graph(4, [(0, 1), (1, 0), (1, 2)], directed=True)
    graph["name"], graph["label"], graph.es["weight"] = "first", "sick", [1, 2, 5]
    graph.vs["name"], graph.vs["label"] = list("abcd"), list("xxyy")
    graphs = as_graphs([graph, graph], repeats="sum")
    assert (graphs.names[0], graphs.labels[0], graphs.n_nodes.tolist()) == ("first", "sick", [4, 4])
    assert arcs(graphs[1]) == {"a>b": 1, "b>a": 2, "b>c": 5}
    assert graphs.node_labels.tolist() == list("xxyyxxyy")


def test_rdkit_molecules(read):
    molecules = [Chem.MolFromSmiles("CC=O acetaldehyde"), Chem.MolFromSmiles("c1ccccc1 benzene")]
    assert (
        as_graphs(molecules).digest == read("CC=O acetaldehyde\nc1ccccc1 benzene", "m.smi").digest
    )
    assert as_graphs(molecules[0]).n_nodes.tolist() == [3]
    with pytest.raises(InputError, match=r"'G3'.*None"):
        as_graphs([*molecules, None])


def test_repeats():
    graph = nx.MultiGraph([(0, 1, {"weight": 2}), (0, 1, {"weight": 4})])
    weights = [as_graphs(graph, repeats=way).weights[0] for way in (None, "mean", "sum", "count")]
    assert weights == [6, 3, 6, 2]
    with pytest.raises(InputError, match="repeats must be"):
        as_graphs(graph, repeats="max")
