"""The paper's tables, figures and clustering scores."""

import itertools

import numpy as np
import pytest

import mfd_core as mfd

TABLE_2 = [
    *(0.0914, 0.1589, 0.2097, 0.2528, 0.2505, 0.2505, 0.0675, 0.1182, 0.1614, 0.1590, 0.1591),
    *(0.0507, 0.0939, 0.0915, 0.0916, 0.0432, 0.0408, 0.0409, 0.0024, 0.0023, 0.0001),
]


def upper(name, **settings):
    distances = mfd.pairwise_distances(mfd.builtin_graphs(name), **settings)
    return distances[np.triu_indices(len(distances), 1)].round(4).tolist()


def test_table_2():
    assert upper("toy-cycles") == TABLE_2


def test_table_11():
    assert upper("toy-stars") == [0.0205, 0.0364, 0.0753, 0.0159, 0.0548, 0.0389]
    assert upper("toy-stars", rank=1) == [0.0235, 0.0599, 0.0866, 0.0365, 0.0631, 0.0267]
    for solver in ("compiled", "algorithm-2"):
        found = upper("toy-stars", method="mfd", rank=1, beta=0.5, solver=solver)
        assert found == [0.0274, 0.0948, 0.1023, 0.0766, 0.0770, 0.0390]


def test_table_11_full_rank_mfd_is_no_larger():
    pairs = itertools.combinations(mfd.builtin_graphs("toy-stars"), 2)
    found = [mfd.align(a, b, rank=None, beta=0.5, max_iter=1000).distance for a, b in pairs]
    assert np.all(np.array(found) <= [0.1169, 0.2042, 0.1773, 0.1700, 0.1506, 0.1162])


def test_figure_2():
    assert upper("toy-attributes") == [0.0026]
    assert upper("toy-attributes", rank=3) == [0.0032]


def test_figure_2_from_attributes():
    path = np.diag([1, 1], 1) + np.diag([1, 1], -1)
    graphs = mfd.as_graphs([path, path]).replace(node_attributes=[0.0, 1, 2, 1, 0, 2])
    found = mfd.pairwise_distances(graphs, attributes="append", neighbors=1, tie_weight=1)
    assert round(found[0, 1], 4) == 0.0026


def test_table_10_edit_distances_are_exact():
    graphs = mfd.builtin_graphs("toy-cycles")
    assert mfd.pairwise_distances(
        graphs[[2]], graphs[[0, 1, 5]], "ged", time_limit=60
    ).tolist() == [[6, 4, 4]]


@pytest.mark.parametrize(
    ("name", "method", "settings", "least"),
    [
        ("PROTEINS", "mmfd", {}, 72.6),
        ("AIDS", "mmfd-km", {}, 98.8),
        ("PROTEINS", "mmfd-km", {}, 71.8),
        ("DBLP_v1", "mmfd-km", {}, 76.1),
        ("DBLP_v1", "mmfd", {}, 76.1),
        ("AIDS", "mmfd-km", {"rank": 20, "attributes": "append", "bandwidth": 0.01}, 98.1),
        ("PROTEINS_full", "mmfd-km", {"rank": 20, "attributes": "append"}, 74.19),
        ("AIDS", "mfd", {"landmarks": 24}, 98.45),
        ("PROTEINS", "mfd", {"landmarks": 24}, 71.6),
        ("AIDS", "mfd-kd", {"beta": 0.01}, 98.02),
        ("PROTEINS", "mfd-kd", {}, 71.39),
        ("DBLP_v1", "mfd-kd", {"beta": 1}, 77.95),
    ],
)
def test_clustering_accuracy(dataset, name, method, settings, least):
    graphs = dataset(name)
    algorithm = None if "-k" in method else "spectral"
    labels = mfd.cluster(graphs, 2, method, algorithm, **settings).labels
    assert round(100 * mfd.clustering_scores(graphs.labels, labels).acc, 2) >= least
