"""t-SNE (van der Maaten and Hinton, 2008), from each item's nearest neighbours."""

import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from mfd_core.learn import tsne_forces
from mfd_core.learn.neighbours import Neighbours
from mfd_core.runtime.work import checkpoint

#: Runs of steps, each with the factor on attraction: for a new layout, and for one that moves on.
AFRESH = ((100, 6.0), (400, 1.0))
ONWARD = ((20, 2.0), (180, 1.0))
#: Steps between new trees, and between looks at the layout.
REBUILD, LOOK = 10, 20
#: Each thread gets at least so many points, and at most so many at once.
POINTS_A_THREAD, POINTS_AT_ONCE = 500, 5000


def affinities(near: Neighbours, perplexity: float) -> sparse.csr_array:
    """Symmetric, with a sum of 1. Each item's Gaussian is as wide as gives that perplexity."""
    n, count = near.distances.shape
    squares = (near.distances / (near.distances.mean() or 1)).astype(np.float32) ** 2
    squares -= squares[:, :1]
    squares /= squares[:, min(int(perplexity), count - 1), None] + 1e-20
    sharpness = np.zeros((n, 1), np.float32)
    for halving in range(13):
        checkpoint()
        shares = np.exp(-np.minimum(squares * np.exp(sharpness), 50))
        sums = shares.sum(axis=1, keepdims=True)
        entropy = (
            np.log(sums)
            + np.exp(sharpness) * np.einsum("ij,ij->i", shares, squares)[:, None] / sums
        )
        sharpness += np.sign(entropy - np.float32(np.log(perplexity))) * np.float32(4 / 2**halving)
    rows = np.arange(n + 1, dtype=np.int32) * count
    one_way = sparse.csr_array(
        ((shares / sums).ravel(), near.positions.ravel().astype(np.int32), rows), (n, n)
    )
    return (one_way + one_way.T) / np.float32(2 * n)


def seed_from(places: np.ndarray) -> np.ndarray:
    """A start for a new layout: this picture, shrunk to a speck."""
    first = (places - places.mean(axis=0)) / (places[:, 0].std() or 1)
    if first[:, 1].std() < 1e-3:
        # Points that start on a line never leave it, so bend the line into an arch.
        angle = 4 * (np.argsort(np.argsort(first[:, 0])) / len(first) - 0.5)
        first = np.column_stack([1.5 * np.sin(angle), np.cos(angle) - np.cos(angle).mean()])
    return 1e-4 * first


def layouts(
    joined: sparse.csr_array, start: np.ndarray, schedule: Sequence[tuple[int, float]], threads: int
) -> Iterator[tuple[int, np.ndarray]]:
    """The steps done and the layout, now and then. The result is the same on any number of threads.

    Each layout is turned back onto `start`, so that similar inputs give similar pictures.
    """
    noise = 1e-3 * start.std() * np.random.default_rng(0).standard_normal(start.shape)
    places = np.ascontiguousarray(start + noise, np.float32)
    found, speeds, gains = np.zeros((len(places), 5), np.float32), 0 * places, 0 * places + 1
    graph = (
        joined.indptr.astype(np.int64),
        joined.indices.astype(np.int32),
        joined.data.astype(np.float32),
    )
    threads = int(np.clip(len(places) // POINTS_A_THREAD, 1, threads))
    pieces = max(threads, len(places) // POINTS_AT_ONCE)
    factors = [factor for steps, factor in schedule for _ in range(steps)]
    pool = ThreadPoolExecutor(threads)
    try:
        for step, factor in enumerate(factors):
            if step % REBUILD == 0:
                leaves = tsne_forces.leaves_of(places)
                cuts = np.linspace(0, len(leaves), pieces + 1).astype(int).tolist()
            shared = places, leaves, tsne_forces.cells_of(places, leaves), *graph, found
            own, *others = itertools.pairwise(cuts)
            running = [pool.submit(tsne_forces.forces, *shared, span) for span in others]
            tsne_forces.forces(*shared, own)
            checkpoint()
            for part in running:
                part.result()
                checkpoint()
            tsne_forces.move(places, found, speeds, gains, factor)
            if (step + 1) % LOOK == 0:
                centred = places - places.mean(axis=0, dtype=float)
                u, _, vt = np.linalg.svd(np.einsum("ij,ik->jk", centred, start))
                yield step + 1, np.einsum("ij,jk->ik", centred, u @ vt)
    finally:
        pool.shutdown(cancel_futures=True)
