"""Algorithms 1 and 2 of Fan 2025 as a NumPy and scikit-learn user would write them.

A randomized SVD a graph, an SVD a step. They are the yardstick for speed and for quality.
"""

import numpy as np
from sklearn.utils.extmath import randomized_svd


def factors(adjacency: np.ndarray, rank: int) -> np.ndarray:
    """Φ, rank × n."""
    n = len(adjacency)
    _, sizes, vt = randomized_svd(adjacency + np.eye(n), min(rank, n), random_state=0)
    phi = np.zeros((rank, n))
    phi[: len(sizes)] = np.sqrt(sizes)[:, None] * vt
    return phi


def mmfd_values(matrices: list[np.ndarray], rank: int = 20) -> np.ndarray:
    return np.array([np.linalg.norm(factors(a, rank).mean(axis=1)) for a in matrices])


def kernel(x: np.ndarray, y: np.ndarray, beta: float) -> np.ndarray:
    return np.exp(-beta * ((x * x).sum(0)[:, None] + (y * y).sum(0) - 2 * x.T @ y))


def mfd(x: np.ndarray, y: np.ndarray, own: float, beta: float, steps: int = 10) -> float:
    """`own` is the sum of both clouds' mean kernel with themselves, computed once a graph."""
    rotation = np.eye(len(x))
    for _ in range(steps):
        u, _, vt = np.linalg.svd(
            2 * beta * x @ kernel(x, rotation @ y, beta) @ y.T + 1e-4 * rotation
        )
        before, rotation = rotation, u @ vt
        if np.linalg.norm(rotation - before) / np.sqrt(len(x)) < 1e-4:
            break
    return float(np.sqrt(max(own - 2 * kernel(x, rotation @ y, beta).mean(), 0)))


def mfd_of_pairs(clouds: list[np.ndarray], pairs: np.ndarray, beta: float) -> np.ndarray:
    own = {i: kernel(clouds[i], clouds[i], beta).mean() for i in np.unique(pairs)}
    return np.array([mfd(clouds[i], clouds[j], own[i] + own[j], beta) for i, j in pairs])
