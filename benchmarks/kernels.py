"""The speed of MMFD and MFD, beside the plain versions of Algorithms 1 and 2."""

import functools
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import mfd_core as mfd
from benchmarks import peak, plain
from benchmarks.document import dataset, multiple, seconds, section, table, timed

#: The paper's β, and every pair solved.
PAPER: dict[str, Any] = {"beta": 0.1, "landmarks": None}
#: The plain MFD matrix takes up to an hour, so this many random pairs stand for it.
SAMPLED_PAIRS = 3000


@functools.cache
def matrices(name: str) -> list[np.ndarray]:
    graphs = dataset(name)
    return [graphs.adjacency(i).toarray() for i in range(len(graphs))]


def fresh(function: Any, name: str, *arguments: Any, **settings: Any) -> Any:
    """A call on a copy of the collection, so that not even its content hash is reused."""
    return function(dataset(name).replace(), *arguments, **settings)


def best_plain(call: Any) -> tuple[float, Any]:
    """The plain code's time with BLAS on one thread or on all, whichever suits it better."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        alone = timed(call)
    return min(alone, timed(call), key=lambda result: result[0])


def mmfd() -> str:
    rows = []
    for name in ("AIDS", "PROTEINS", "DBLP_v1"):
        reference, _ = best_plain(partial(plain.mmfd_values, matrices(name)))
        full, values = timed(partial(fresh, mfd.mmfd_embedding, name), 15)
        low, _ = timed(partial(fresh, mfd.mmfd_embedding, name, 20), 7)
        error = abs(values / mfd.mmfd_embedding(dataset(name), tol=0) - 1).max()
        at_rank = seconds(reference), seconds(low), multiple(reference / low)
        rows.append([name, *at_rank, seconds(full), f"{error:.1e}"])
    head = ["Set", "Plain, rank 20", "Ours, rank 20", "Faster", "Ours, full rank", "Worst error"]
    method = (
        "`g` for every graph. Full rank, the default, needs no eigenvectors and so is the quicker. "
        "Its error is relative to the dense solver; the tolerance is 1e-4."
    )
    return section("MMFD", method, table(head, rows))


def random_graph(n: int, edges: int, seed: int) -> sparse.csr_array:
    ends = np.random.default_rng(seed).integers(n, size=(2, edges), dtype=np.int32)
    one_way = sparse.csr_array((np.ones(edges), tuple(ends)), (n, n))
    return (one_way + one_way.T).sign()


def large_graphs() -> str:
    rows = []
    for n in (100, 1000, 2000, 5000, 10_000):
        # Drawn with repeats, so this many give a tenth of n² distinct edges.
        pair = mfd.as_graphs([random_graph(n, int(0.1116 * n * n), seed) for seed in range(2)])
        rank, dense = round(np.log(n)), [pair.adjacency(i).toarray() for i in range(2)]
        reference, expected = best_plain(partial(plain.mmfd_values, dense, rank))
        ours, found = timed(lambda p=pair, d=rank: mfd.mmfd_embedding(p.replace(), d), 5)  # type: ignore[misc]
        times = [seconds(reference), seconds(ours), multiple(reference / ours)]
        rows.append([f"{n:,}", rank, *times, f"{abs(found / expected - 1).max():.0e}"])
    million = mfd.as_graphs([random_graph(10**6, 4 * 10**6, 0)])
    full, low = (timed(partial(mfd.mmfd_embedding, million, rank), 2)[0] for rank in (None, 1))
    return section(
        "Large graphs",
        "The paper's Table 8: two random graphs of n nodes and 0.1 n² edges, at rank log n.",
        table(["n", "Rank", "Plain", "Ours", "Faster", "Relative difference"], rows),
        f"One random graph of a million nodes and {million.n_edges[0]:,} edges takes "
        f"{seconds(full)} at full rank and {seconds(low)} at rank 1.",
    )


def _plain_mfd(name: str, beta: float) -> tuple[float, np.ndarray, np.ndarray]:
    """The plain full matrix's time, scaled up from a sample; the sample's pairs and distances."""
    n = len(dataset(name))
    everyone = np.column_stack(np.triu_indices(n, 1))
    pairs = np.random.default_rng(0).choice(everyone, SAMPLED_PAIRS, replace=False)
    factoring, clouds = timed(lambda: [plain.factors(a, 30) for a in matrices(name)])
    own = np.array([plain.kernel(x, x, beta).mean() for x in clouds])
    pairing, distances = best_plain(
        lambda: np.array([plain.mfd(clouds[i], clouds[j], own[i] + own[j], beta) for i, j in pairs])
    )
    return factoring + pairing * len(everyone) / len(pairs), pairs, distances


def mfd_matrix() -> str:
    rows, clustered = [], []
    for name in ("AIDS", "PROTEINS"):
        graphs = dataset(name)
        spectral: dict[str, Any] = {"algorithm": "spectral", **PAPER}
        mfd.cluster(graphs[:80], 2, "mfd-kd"), mfd.cluster(graphs[:80], 2, "mfd", landmarks=8)

        def accuracy(found: Any, graphs: Any = graphs) -> str:
            return f"{100 * mfd.clustering_scores(graphs.labels, found.labels).acc:.2f}"

        reference, pairs, expected = _plain_mfd(name, 0.1)
        ours, matrix = timed(partial(fresh, mfd.pairwise_distances, name, method="mfd", **PAPER))
        higher = matrix[tuple(pairs.T)].mean() / expected.mean() - 1
        rows.append(
            [
                name,
                seconds(reference),
                seconds(ours),
                multiple(reference / ours),
                f"{higher:+.2%}",
            ]
        )
        exact = accuracy(mfd.cluster(graphs, 2, "mfd", **spectral))
        spectral["landmarks"] = 24
        quick, found = timed(partial(fresh, mfd.cluster, name, 2, "mfd", **spectral), 3)
        centred, by_centres = timed(partial(fresh, mfd.cluster, name, 2, "mfd-kd", **PAPER), 3)
        landmarks = [accuracy(found), f"{found.landmark_error:.1%}", seconds(quick)]
        clustered.append([name, exact, *landmarks, accuracy(by_centres), seconds(centred)])
    head = ["Set", "Full matrix: ACC", "24 landmarks: ACC", "Error", "Time", "MFD-KD: ACC", "Time"]
    return section(
        "MFD",
        f"The full matrix at d = 30, β = 0.1, factors included. The plain time is scaled up from "
        f"{SAMPLED_PAIRS:,} random pairs, and the mean distance is compared on those pairs. Ours "
        "solves isomorphic graphs once.",
        table(["Set", "Plain", "Ours", "Faster", "Mean distance"], rows),
        "Clustering without that matrix, from graphs to labels; spectral, except for MFD-KD:",
        table(head, clustered),
        peak.report(dataset("PROTEINS")),
    )
