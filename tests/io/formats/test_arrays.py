"""NumPy's and MATLAB's files."""

import io

import numpy as np
import pytest
import scipy.io
from scipy import sparse

from mfd_core import InputError, Upload, as_graphs, read_graphs

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
STACK = np.random.default_rng(0).random((3, 6, 6))
STACK += STACK.swapaxes(1, 2)


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def mat(variables, **settings):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables, **settings)
    return stream.getvalue()


def structs(*graphs):
    return np.array([tuple(g.values()) for g in graphs], [(key, object) for key in graphs[0]])


def test_structs_with_labels_on_nodes_and_edges(read):
    listed = np.array([[1, 2, 7], [3, 2, 8]])
    graphs = structs(
        {"am": PATH, "nl": {"values": [[1], [2], [3]]}, "el": {"values": listed}},
        {"am": 0, "nl": {"values": 4}, "el": {"values": []}},
        {"am": sparse.csc_array(PATH * 1.0), "nl": [5, 6, 7], "el": PATH * 9},
    )
    found = read(mat({"MUTAG": graphs, "lmutag": [1, -1, 1]}), "set.mat")
    assert (found.n_nodes.tolist(), found.labels.tolist()) == ([3, 1, 3], [1, -1, 1])
    assert found.node_labels.tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert found.edge_labels.tolist() == [7, 7, 8, 8, 9, 9, 9, 9]


def test_structs_with_too_few_node_labels(read):
    with pytest.raises(InputError, match=r"G\(2\)\.nl"):
        read(mat({"G": structs({"am": PATH, "nl": [1, 2, 3]}, {"am": PATH, "nl": [1, 2]})}))


def test_single_numbers_are_graphs_only_among_a_cell_of_matrices(read):
    assert len(read(mat({"A": PATH, "n": 3}, format="4"), "old.mat")) == 1
    cell = np.array([PATH, np.zeros((1, 1)), PATH], object)
    graphs = read(mat({"G": cell, "labels": [1, 2, 1]}))
    assert (graphs.n_nodes.tolist(), graphs.labels.tolist()) == ([3, 1, 3], [1, 2, 1])


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("upper-triangles", np.triu_indices(6, 1)),
        ("lower-triangles", np.tril_indices(6, -1)),
        ("lower-triangles", np.tril_indices(6)),
    ],
)
def test_flattened_triangles(read, kind, cells):
    stack = STACK.copy()
    stack[:, range(6), range(6)] = 1
    rows = stack[:, cells[0], cells[1]]
    with pytest.raises(InputError, match=f'kind="{kind}"'):
        read(npy(rows))
    expected = as_graphs(stack).structure_digest
    assert read(npy(rows), kind=kind).structure_digest == expected
    graphs = read(mat({"X": rows.T, "y": [0, 1, 0]}), kind=kind)
    assert (graphs.structure_digest, graphs.labels.tolist()) == (expected, [0, 1, 0])


def test_a_two_mode_array(read):
    data = npy(STACK[0, :4, :5])
    with pytest.raises(InputError, match='kind="two-mode"'):
        read(data)
    graphs = read(data, kind="two-mode")
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([9], [20])


def test_a_parcel_that_is_missing_throughout(read):
    stack = STACK.copy()
    stack[1, 2] = stack[1, :, 2] = np.nan
    graphs = read(npy(stack))
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([6] * 3, [15, 10, 15])
    assert "node 3" in graphs.notes[0]


def test_a_vector_beside_matrices_is_skipped():
    graphs = read_graphs([Upload("a.npy", npy(PATH)), Upload("volumes.npy", npy(np.ones(3)))])
    assert len(graphs) == 1 and "volumes.npy" in graphs.notes[-1]


def test_npy_may_be_longer_than_its_array_but_not_shorter(read):
    assert read(npy(PATH) + b"more").n_edges.tolist() == [2]
    with pytest.raises(InputError, match="expected 72 bytes"):
        read(npy(PATH)[:-1])
