"""The clustering methods: k-means on an embedding, MFD-KD, and spectral clustering."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core import registry
from mfd_core.distances.centres import fit_centres
from mfd_core.distances.mfd import Mfd
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.clustering import k_means, spectral, spectral_on_points
from mfd_core.method import RANDOM_STATE, Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work
from mfd_core.space import FULL_MATRIX_GRAPHS, space_of
from mfd_core.spectral.sums import mean_factor_norms

N_CLUSTERS = Parameter("n_clusters", "Clusters K", "How many groups to form.", 2, "int", low=1)


@dataclass(frozen=True)
class Clustering:
    """The result of `cluster`.

    `labels` count from 0, from large and sparse graphs to small and dense ones. There are fewer
    clusters than asked for when too few graphs differ.
    """

    labels: np.ndarray
    #: If landmarks were used: the relative error of the distances that they gave.
    landmark_error: float | None = None
    #: MFD-KD only: its objective at the start and after each round.
    objective: np.ndarray | None = None
    #: MFD-KD only: (N, K) MFD from each graph to each centre; sort a column for its nearest graphs.
    centre_distances: np.ndarray | None = None


def algorithms_for(method: str) -> dict[str, str]:
    """The clustering methods that rest on a distance, best first, with their titles."""
    found = {f"{method}-km": "k-means"} if registry.lookup(method).has_embedding else {}
    return found | {method: "Spectral"} | ({"mfd-kd": "K-distributions"} if method == "mfd" else {})


def distance_behind(algorithm: str) -> str:
    known = {name: method for method in registry.METHODS for name in algorithms_for(method)}
    if not isinstance(algorithm, str) or algorithm not in known:
        raise InputError(f"There is no clustering method {algorithm!r}. Use: {', '.join(known)}.")
    return known[algorithm]


def group(
    graphs: GraphSet,
    n_clusters: int,
    algorithm: str,
    landmarks: int | str | None,
    work: Work,
    **settings: Any,
) -> Clustering:
    n_clusters = N_CLUSTERS.check(n_clusters)
    if n_clusters > len(graphs):
        raise InputError(f"n_clusters is {n_clusters}, but there are only {len(graphs)} graphs.")
    seed = RANDOM_STATE.check(settings.get("random_state")) or 0
    fitted = registry.fit(distance_behind(algorithm), graphs, work, **settings)

    def compute() -> Clustering:
        if algorithm == "mfd-kd":
            return _k_distributions(fitted, n_clusters, seed, work)
        space = space_of(fitted, landmarks, work)
        work.report("Clustering", 0, 1)
        if algorithm.endswith("-km"):
            labels = k_means(space.coordinates(), n_clusters, seed)
        elif len(graphs) <= FULL_MATRIX_GRAPHS:
            labels = spectral(space.between(np.arange(len(graphs))), n_clusters, seed)
        else:
            labels = spectral_on_points(space.coordinates(), n_clusters, seed)
        error = space.landmarks.error if space.landmarks else None
        return Clustering(_by_size(labels, graphs), error)

    return cache.remember(("clusters", fitted.key, algorithm, n_clusters, landmarks, seed), compute)


def _k_distributions(fitted: registry.Fitted, n_clusters: int, seed: int, work: Work) -> Clustering:
    """Centres start from k-means on the mean factors; labels are k-means on distances to them."""
    assert isinstance(fitted.model, Mfd)
    graphs = fitted.seen(fitted.graphs)
    line = mean_factor_norms(graphs, None, 1e-4, work)
    first = k_means(line[:, None], n_clusters, seed)
    members = [np.flatnonzero(first == k) for k in range(first.max() + 1)]
    seeds = [part[np.argmin(abs(line[part] - line[part].mean()))] for part in members]
    # Graphs that MMFD cannot tell apart may still differ under MFD.
    seeds += [*np.random.default_rng(seed).permutation(len(graphs))[: n_clusters - len(seeds)]]
    centres = fit_centres(fitted.model, graphs, np.array(seeds), work)
    labels = _by_size(k_means(centres.distances, n_clusters, seed), graphs)
    from scipy.optimize import linear_sum_assignment

    means = [centres.distances[labels == k].mean(axis=0) for k in range(labels.max() + 1)]
    order = linear_sum_assignment(np.square(means))[1]
    return Clustering(labels, None, centres.objective, centres.distances[:, order])


def _by_size(labels: np.ndarray, graphs: GraphSet) -> np.ndarray:
    """Number the clusters in a way that changes little between nearby settings."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    sizes = np.bincount(codes, np.sqrt(2 * graphs.n_edges + graphs.n_nodes) / graphs.n_nodes)
    return np.argsort(np.lexsort((first, sizes / np.bincount(codes))))[codes]
