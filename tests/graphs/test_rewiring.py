"""Rewired twins keep the degrees, and nothing else of the wiring."""

from collections import Counter

import networkx as nx
import numpy as np

import mfd_core as mfd


def test_degrees_weights_and_node_data_stay():
    shapes = nx.karate_club_graph(), nx.star_graph(5), nx.complete_graph(5), nx.empty_graph(3)
    graphs = mfd.as_graphs([*shapes, nx.path_graph(2)]).replace(labels=list("abcde"))
    twins = mfd.rewired(graphs)
    assert np.array_equal(twins.indptr, graphs.indptr) and twins.labels.tolist() == list("abcde")
    assert np.array_equal(twins.node_names, graphs.node_names)
    matrix = twins.adjacency()
    assert not (matrix != matrix.T).nnz and not matrix.diagonal().any()
    assert matrix.has_canonical_format
    assert sorted(twins[0].weights) == sorted(graphs[0].weights)
    assert twins[1:].structure_digest == graphs[1:].structure_digest
    assert twins.digest == mfd.rewired(graphs, 0).digest != mfd.rewired(graphs, 1).digest
    assert not mfd.rewired(graphs[3]).n_edges.any()


def test_the_wiring_is_forgotten():
    twin = mfd.rewired(nx.circulant_graph(500, [1, 2, 3])).to_networkx(0)
    assert nx.transitivity(twin) < 0.03


def test_every_graph_with_those_degrees_is_as_likely():
    twins = mfd.rewired([nx.cycle_graph(6)] * 7000)
    counts = Counter(map(bytes, (twins.indices % 6).reshape(7000, -1)))
    assert len(counts) == 70 and 60 < min(counts.values()) <= max(counts.values()) < 145


def test_a_rewired_molecule_keeps_its_bonds_kinds_but_not_its_smiles():
    molecule = mfd.read_graphs(mfd.Upload("one.smi", b"CC(=O)Oc1ccccc1C(=O)O"))
    twin = mfd.rewired(molecule)
    assert "smiles" not in twin.columns
    assert Counter(twin.edge_labels) == Counter(molecule.edge_labels)
