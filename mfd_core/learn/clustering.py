"""k-means and spectral clustering. With too few distinct items, they return fewer clusters."""

import contextlib
import functools

import numpy as np
from threadpoolctl import ThreadpoolController

from mfd_core.learn.affinity import gaussian, typical_gamma
from mfd_core.learn.euclidean import euclidean
from mfd_core.runtime.work import checkpoint

#: Beyond this many points, k-means is fitted on a sample and the others join the nearest centre.
KMEANS_SAMPLE = 100_000
#: With more numbers than this in all, the sample is as small as still finds the centres.
MANY_NUMBERS, SMALL_SAMPLE = 8_000_000, 3000
#: With fewer points, k-means' threads spend longer waiting for each other than they save.
FOR_THREADS = 10_000
#: From so many dimensions on, Elkan's bounds reach Lloyd's result sooner.
WIDE = 200


def k_means(points: np.ndarray, n_clusters: int, seed: int) -> np.ndarray:
    """Exact in one dimension; otherwise the best of ten runs."""
    if points.shape[1] == 1 and n_clusters <= 255:
        from ckmeans import ckmeans

        values = np.rint(points[:, 0] / _step(points)) * _step(points)
        lowest = [group[0] for group in ckmeans(values, n_clusters)]
        return np.searchsorted(lowest, values, side="right") - 1
    from sklearn.cluster import KMeans

    random = np.random.default_rng(seed)
    some = points
    most = max(SMALL_SAMPLE, 200 * n_clusters) if points.size > MANY_NUMBERS else KMEANS_SAMPLE
    if len(points) > most:
        some = points[random.choice(len(points), most, replace=False)]
    distinct = len(np.unique(np.rint(some @ random.random(some.shape[1]) / _step(some))))
    count = min(n_clusters, distinct)
    way = "elkan" if count > 1 and some.shape[1] >= WIDE else "lloyd"
    with _openmp().limit(limits=1 if len(some) < FOR_THREADS else None):
        model = KMeans(count, init=_start, n_init=10, random_state=seed, algorithm=way).fit(some)
    if some is points:
        return model.labels_
    centres = model.cluster_centers_
    return np.argmax(points @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)


def _start(points: np.ndarray, count: int, random_state: np.random.RandomState) -> np.ndarray:
    """scikit-learn's own start, as a place to cancel between its runs."""
    from sklearn.cluster import kmeans_plusplus

    checkpoint()
    return kmeans_plusplus(points, count, random_state=random_state)[0]


@functools.cache
def _openmp() -> ThreadpoolController:
    """Finding the libraries takes milliseconds. Call this once scikit-learn has loaded its own."""
    return ThreadpoolController().select(user_api="openmp")


def _step(points: np.ndarray) -> float:
    """Rounding noise must not split graphs that are at distance 0."""
    return 1e-10 * abs(points).max() + 1e-300


def spectral(distances: np.ndarray, n_clusters: int, seed: int) -> np.ndarray:
    """Normalised spectral clustering on the Gaussian of a full matrix."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import ArpackError, eigsh

    n = len(distances)
    # Items at distance 0 stay together.
    twin = np.argmax(distances <= 1e-10 * distances.max() + 1e-14, axis=1)
    distinct, codes = np.unique(twin, return_inverse=True)
    if len(distinct) <= n_clusters:
        return codes
    affinity = gaussian(distances, typical_gamma(distances.mean()))
    np.fill_diagonal(affinity, 0)
    scale = 1 / np.sqrt(np.maximum(affinity.sum(axis=1), 1e-30))
    affinity *= scale
    affinity *= scale[:, None]
    vectors = None
    if n > max(300, 10 * n_clusters):
        start = np.random.default_rng(seed).standard_normal(n)
        with contextlib.suppress(ArpackError):
            vectors = eigsh(affinity, n_clusters, which="LA", v0=start, tol=1e-8, maxiter=30)[1]
    if vectors is None:
        vectors = eigh(affinity, subset_by_index=(n - n_clusters, n - 1))[1]
    return k_means((vectors * scale[:, None])[twin], n_clusters, seed)


def spectral_on_points(points: np.ndarray, n_clusters: int, seed: int) -> np.ndarray:
    """The same on Euclidean points, through a low-rank factor of the kernel and no N × N matrix."""
    random = np.random.default_rng(seed)
    some = points[random.choice(len(points), min(len(points), 2000), replace=False)]
    distances = euclidean(some)
    gamma = typical_gamma(distances.mean())
    pivots, whiten = _pivots(gaussian(distances, gamma), max(64, 4 * n_clusters))
    factor = np.empty((len(points), len(pivots)))
    for start in range(0, len(points), 50_000):
        checkpoint()
        rows = slice(start, start + 50_000)
        factor[rows] = gaussian(euclidean(points[rows], some[pivots]), gamma) @ whiten
    # Each point counts itself, so no degree is below 1.
    scale = 1 / np.sqrt(np.maximum(factor @ factor.sum(axis=0), 1))[:, None]
    factor *= scale
    values, axes = np.linalg.eigh(factor.T @ factor)
    vectors = factor @ (axes[:, -n_clusters:] / np.sqrt(np.maximum(values[-n_clusters:], 1e-14)))
    return k_means(vectors * scale, n_clusters, seed)


def _pivots(kernel: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Points that span the kernel, by pivoted Cholesky, and the map from them to its factor."""
    from scipy.linalg import lapack, solve_triangular

    upper, order, rank, _ = lapack.dpstrf(kernel, tol=1e-10)
    rank = min(rank, most)
    return order[:rank] - 1, solve_triangular(upper[:rank, :rank], np.eye(rank))
