import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from benchmarks import plain
from mfd_core.graphs.graphset import starts
from mfd_core.method.distances.mfd import alignment, centres, plane_turns
from mfd_core.method.distances.mfd.clouds import Points, clouds_of
from tests.shapes import gaussian, matrices, plain_mmd, random_graphs, renumbered


def packed(clouds, beta):
    sizes = [len(cloud) for cloud in clouds]
    weights, ranks = np.repeat(1 / np.array(sizes), sizes), np.full(len(sizes), clouds[0].shape[1])
    return clouds_of(Points(np.vstack(clouds), weights, starts(sizes), ranks), np.sqrt(2 * beta))


@pytest.mark.parametrize("vectors", [1, 2, 3, 4, 5, 9])
def test_compiled_product(vectors):
    random, columns = np.random.default_rng(0), vectors * plane_turns.LANES
    a, b = (random.random(shape, np.float32) for shape in ((12, 7), (7, columns)))
    c = np.zeros((12, columns), np.float32)
    plane_turns.multiply(
        a.ravel(), (0, 7, 1), b.ravel(), (0, columns), c.ravel(), (0, columns), (12, columns, 7)
    )
    assert c == pytest.approx(a @ b, rel=1e-5)


@pytest.mark.parametrize("beta", [1e-5, 0.1, 3])
@pytest.mark.parametrize(("n", "m", "rank"), [(1, 3, 1), (9, 70, 5), (130, 17, 30)])
def test_the_compiled_value_is_that_of_an_orthogonal_turn(beta, n, m, rank):
    random = np.random.default_rng(n)
    x, y = (random.normal(0.2, 0.4, (size, rank)) for size in (n, m))
    clouds, before = packed([x, y], beta), np.inf
    for steps in (0, 1, 2, 10):
        square, turned = plane_turns.turned_points(
            *clouds.pairs(clouds, np.array([0]), np.array([1])), steps
        )
        turned = turned.astype(float) / np.sqrt(2 * beta)
        assert turned @ turned.T == pytest.approx(y @ y.T, abs=2e-4)
        assert np.sqrt(square[0]) == pytest.approx(plain_mmd(x, turned, beta), rel=2e-3)
        assert square[0] <= before * (1 + 1e-4)
        before = square[0]


@pytest.mark.parametrize("beta", [0.1, 3])
def test_between_large_clouds_the_value_is_a_close_upper_bound(beta):
    random = np.random.default_rng(0)
    x, y = (random.normal(0.1, 0.2, (size, 12)) for size in (110, 150))
    assert len(x) * len(y) >= plane_turns.MANY
    clouds = packed([x, y], beta)
    square, turned = plane_turns.turned_points(
        *clouds.pairs(clouds, np.array([0]), np.array([1])), 500
    )
    exact = plain_mmd(x, turned.astype(float) / np.sqrt(2 * beta), beta)
    assert exact * (1 - 1e-4) < np.sqrt(square[0]) < exact * (1 + 1e-3)


def test_eight_lanes_give_the_same_distances(tmp_path):
    """Processors without AVX-512 run other code. Where this is one, both runs use eight."""
    clouds = np.random.default_rng(0).normal(0.1, 0.3, (2, 70, 21))
    np.save(tmp_path / "clouds.npy", clouds)
    script = (
        "import sys, numpy as np; from tests.method.distances.test_mfd import apart, plane_turns;"
        "print(plane_turns.LANES, apart(np.load(sys.argv[1])))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script, tmp_path / "clouds.npy"],
        env={**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
    )
    assert [*map(float, printed.split())] == pytest.approx([8, apart(clouds)], rel=1e-3)


def apart(two):
    clouds = packed([two[0][:37], two[1]], 0.5)
    return clouds.squared_distances(clouds, np.array([0]), np.array([1]), 5)[0]


def test_a_centre_moves_down_the_papers_gradient(monkeypatch):
    monkeypatch.setattr(centres, "MOVE_STEPS", 1)
    random = np.random.default_rng(0)
    centre, rows = random.normal(size=(70, 3)), random.normal(1, size=(150, 3))
    within, across = gaussian(centre, centre, 0.5) / 70**2, gaussian(rows, centre, 0.5) / 150 / 70
    curvature = within - np.diag(within.sum(0)) + np.diag(across.sum(0))
    expected = centre - 0.5 * (curvature @ centre - across.T @ rows) / np.linalg.norm(curvature, 2)
    moved = centres.move_centre((centre, rows, np.ones(150)))
    assert moved == pytest.approx(expected, abs=1e-4)
    assert plain_mmd(rows, moved, 0.5) < plain_mmd(rows, centre, 0.5)


@pytest.mark.parametrize("beta", [0.01, 0.1, 1])
def test_compiled_distances_are_no_higher_than_algorithm_2s(beta):
    graphs = [nx.to_numpy_array(nx.gnm_random_graph(n, n + 6, seed=n)) for n in range(12, 32)]
    pairs = np.column_stack(np.triu_indices(len(graphs), 1))
    reference = plain.mfd_of_pairs([plain.factors(a, 30) for a in graphs], pairs, beta)
    found = mfd.pairwise_distances(graphs, method="mfd", beta=beta)[tuple(pairs.T)]
    assert 0.9 * reference.mean() < found.mean() <= 1.01 * reference.mean()
    assert np.corrcoef(found, reference)[0, 1] > 0.95


@pytest.mark.parametrize("rho", [1e-4, 1, 100])
def test_theorem_2_9(rho):
    graphs = random_graphs(6, 4, 15)
    for a, b in zip(graphs[:3], graphs[3:], strict=True):
        for run in mfd.align(a, b, rank=6, beta=0.5, rho=rho, max_iter=15).runs:
            assert (np.diff(run.objectives) >= rho / 2 * run.changes**2 - 1e-9).all()


@pytest.mark.parametrize("rho", [0, 1e-4, 3])
def test_the_small_loop_takes_numpys_steps(monkeypatch, rho):
    a, b = random_graphs(2, 9, 11, seed=2, weighted=True)
    compiled = mfd.align(a, b, rank=5, beta=0.3, rho=rho, max_iter=40, tol=1e-3)
    monkeypatch.setattr(alignment, "SMALL_NODES", 0)
    plain_runs = mfd.align(a, b, rank=5, beta=0.3, rho=rho, max_iter=40, tol=1e-3).runs
    for ours, expected in zip(compiled.runs, plain_runs, strict=True):
        assert ours.rotations == pytest.approx(expected.rotations, abs=1e-7)
        assert ours.history == pytest.approx(expected.history)


def test_a_singular_step_still_gives_a_rotation():
    rotation = mfd.align(nx.path_graph(2), nx.cycle_graph(7), rank=None, rho=0).rotation
    assert rotation @ rotation.T == pytest.approx(np.eye(7))


def test_an_alignment_describes_itself():
    a, b = random_graphs(2, 8, 12, seed=3)
    fit = mfd.align(b, a, rank=None, beta=0.3, max_iter=7, tol=0)
    x, y = fit.factors
    values, vectors = np.linalg.eigh(b + np.eye(len(b)))
    assert x @ x.T == pytest.approx(vectors * abs(values) @ vectors.T, abs=1e-9)
    assert len(fit.history) == len(fit.steps) + 1 == 8
    assert fit.distance == pytest.approx(plain_mmd(x, y @ fit.rotation.T, 0.3))
    for step in fit.steps:
        assert step.objective == pytest.approx(gaussian(x, y @ step.rotation.T, 0.3).sum())
    assert mfd.align(a, b, rank=None, beta=0.3, max_iter=7, tol=0).distance == fit.distance


def test_the_published_solver_agrees_with_align():
    graphs = mfd.builtin_graphs("toy-cycles")
    table = mfd.pairwise_distances(graphs, method="mfd", solver="algorithm-2", rank=5)
    for i, j in ((0, 6), (5, 4), (3, 1)):
        assert table[i, j] == pytest.approx(
            mfd.align(graphs[i], graphs[j], 5, max_iter=20).distance
        )


@pytest.mark.parametrize("beta", [0.1, 1])
@pytest.mark.parametrize("name", ["PROTEINS", "AIDS"])
def test_real_graphs_are_at_zero_from_renumbered_copies(dataset, name, beta):
    originals = matrices(dataset(name))
    for first in range(0, len(originals), 10):
        some = originals[first : first + 10]
        found = mfd.pairwise_distances(
            some, [renumbered(a) for a in some], "mfd", beta=beta, max_iter=0
        )
        assert found.diagonal().max() <= 2e-3


def test_merged_leaves_and_sampled_nodes_stay_close_to_the_whole():
    trees = [nx.barabasi_albert_graph(n, 1, seed=n) for n in (90, 200)]
    exact = mfd.align(*trees, rank=5, max_iter=50).distance
    assert mfd.pairwise_distances(trees, method="mfd", rank=5)[0, 1] == pytest.approx(exact, 0.02)
    sampled = mfd.pairwise_distances(trees, method="mfd", rank=5, max_nodes=60)[0, 1]
    assert sampled != exact and sampled == pytest.approx(exact, 0.4)


def test_a_saturated_kernel_is_reported_and_a_better_beta_suggested(recwarn):
    counts = [5000 * abs(a) for a in random_graphs(5, 10, 20, weighted=True)]
    mfd.pairwise_distances(counts, method="mfd", beta=mfd.suggest_beta(counts))
    assert not recwarn and mfd.suggest_beta(counts) < 1e-4
    with pytest.warns(UserWarning, match="saturated"):
        mfd.pairwise_distances(counts, method="mfd", beta=0.1)


@pytest.mark.parametrize(
    "settings", [{}, {"rank": 4, "beta": 0.5}, {"max_iter": 2}, {"solver": "algorithm-2"}]
)
@pytest.mark.parametrize("pair", [(0, 40), (100, 3), (70, 71), (5, 5)])
def test_one_pair_has_one_distance_and_its_run_is_real(pair, settings):
    study = mfd.Study(mfd.builtin_graphs("families"), "mfd", **settings)
    fit, in_table = study.align(*pair), study.distances(pair).iloc[0, 1]
    assert fit.distance == pytest.approx(in_table, abs=1e-7) == study.pair(*pair)["distance"]
    assert study.shares(*pair).distance == pytest.approx(in_table, abs=1e-7)
    assert fit.compiled == ("solver" not in settings) and len(fit.runs) == 8 + fit.compiled
    x, y = fit.factors
    run, beta = fit.runs[fit.best], study.settings["beta"]

    def likeness(a, b):
        return np.exp(-beta * ((a[:, None] - b) ** 2).sum(axis=2)).mean()

    for rotation, distance in zip(run.rotations, run.history, strict=True):
        square = likeness(x, x) + likeness(y, y) - 2 * likeness(x, y @ rotation.T)
        assert square == pytest.approx(distance**2, rel=2e-3, abs=1e-6)


def test_mfd_kd_lowers_its_objective_and_finds_the_families():
    graphs = mfd.builtin_graphs("families")
    found = mfd.cluster(graphs, 4, "mfd-kd")
    assert len(found.objective) > 1 and (np.diff(found.objective) < 0).all()
    assert found.objective[-1] == pytest.approx((found.centre_distances.min(axis=1) ** 2).sum())
    assert (found.labels[found.centre_distances.argmin(axis=0)] == range(4)).all()
    assert mfd.clustering_scores(graphs.labels, found.labels).acc > 0.9
