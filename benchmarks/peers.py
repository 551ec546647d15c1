"""Other libraries on PROTEINS: time and clustering score together, and the kernels' speed."""

from functools import partial
from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import dataset, multiple, seconds, section, table, timed
from benchmarks.kernels import fresh, matrices
from mfd_core.learn.clustering import spectral
from mfd_core.learn.euclidean import euclidean
from mfd_core.runtime.sampling import sample

GW_SAMPLE = 80


def _for_grakel() -> list[Any]:
    graphs = dataset("PROTEINS")
    labels = (dict(enumerate(graphs.node_labels[graphs.nodes_of(i)])) for i in range(len(graphs)))
    return [list(both) for both in zip(matrices("PROTEINS"), labels, strict=True)]


def clustering() -> str:
    import grakel
    import netlsd
    from ot.gromov import gromov_wasserstein2
    from scipy.sparse.csgraph import shortest_path

    graphs, dense, theirs = dataset("PROTEINS"), matrices("PROTEINS"), _for_grakel()
    some = sample(len(graphs), GW_SAMPLE)

    def subtrees() -> np.ndarray:
        kernel = grakel.WeisfeilerLehman(n_iter=3, normalize=True).fit_transform(theirs)
        return np.sqrt(np.maximum(2 - 2 * kernel, 0))

    def heat_traces() -> np.ndarray:
        return euclidean(np.array([netlsd.heat(matrix, eigenvalues="full") for matrix in dense]))

    def transport() -> np.ndarray:
        hops = [shortest_path(dense[i], unweighted=True) for i in some]
        hops = [np.where(np.isfinite(h), h, h[np.isfinite(h)].max() + 1) for h in hops]
        upper = np.zeros((len(some), len(some)))
        for i, j in zip(*np.triu_indices(len(some), 1), strict=True):
            upper[i, j] = gromov_wasserstein2(hops[i], hops[j])
        return upper + upper.T

    def ours(method: str, chosen: Any = slice(None), **settings: Any) -> Any:
        mfd.pairwise_distances(graphs[:30], method=method, **settings)
        return lambda: mfd.pairwise_distances(graphs[chosen], method=method, **settings)

    calls = {
        "GraKeL's WL, 3 rounds": subtrees,
        "NetLSD, heat trace": heat_traces,
        "`size`": ours("size"),
        "`mmfd`": ours("mmfd"),
        "`probe-mmfd`": ours("probe-mmfd"),
        "`mfd`, 24 landmarks": ours("mfd", landmarks=24),
        "POT's Gromov-Wasserstein, on hops": transport,
        "`mfd`, on the same sample": ours("mfd", some),
    }
    rows = []
    for name, call in calls.items():
        time, distances = timed(call)
        labels = graphs.labels if len(distances) == len(graphs) else graphs.labels[some]
        scores = vars(mfd.clustering_scores(labels, spectral(distances, 2, 0))).values()
        rows.append([name, f"{len(labels):,}", seconds(time), *(f"{100 * x:.1f}" for x in scores)])
    return section(
        "Beside other libraries",
        "The time for PROTEINS' distance matrix, and the scores of spectral clustering on it.",
        table(["Method", "Graphs", "Time", "ACC", "NMI", "ARI"], rows),
    )


def kernels() -> str:
    import grakel

    theirs = _for_grakel()
    pyramid = grakel.PyramidMatch(L=4, d=6, normalize=True)
    assignment = grakel.WeisfeilerLehmanOptimalAssignment(n_iter=3, normalize=True)
    grid, subtrees = (
        timed(partial(peer.fit_transform, theirs))[0] for peer in (pyramid, assignment)
    )
    rows = []
    for method, peer, reference in (
        ("pyramid-match", "pyramid match, d = 6, L = 4", grid),
        ("wl-oa", "WL-OA, 3 rounds", subtrees),
        ("e-oa", "none", None),
    ):
        ours, _ = timed(partial(fresh, mfd.kernel_matrix, "PROTEINS", method=method, n_jobs=1), 3)
        beside = [seconds(reference), multiple(reference / ours)] if reference else ["–", "–"]
        rows.append([f"`{method}`", seconds(ours), peer, *beside])
    return section(
        "Assignment kernels",
        "PROTEINS' kernel matrix, with node labels, on one thread, from each side's own format.",
        table(["Ours", "Time", "GraKeL's", "Time", "Faster"], rows),
    )
