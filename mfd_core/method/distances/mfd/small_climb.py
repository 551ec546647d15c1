"""Algorithm 2 for tiny clouds, compiled: there, calling NumPy and LAPACK costs more than the work.

The SVD is one-sided Jacobi, begun from the last step's vectors, so a round or two finishes it.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.uncompiled import stands_in_for


@compiled
def climb(
    x: np.ndarray,
    y: np.ndarray,
    rotations: np.ndarray,
    means: np.ndarray,
    beta: float,
    rho: float,
    tol: float,
) -> int:
    """Fill `rotations` after its first, and each one's mean of k − 1. Returns how many are filled.

    It returns 0 if Q is too near singular for this SVD.
    """
    rank = x.shape[1]
    turned, pulls = np.empty(rank), np.empty(rank)
    q, left, scaled = np.empty((rank, rank)), np.eye(rank), np.empty((rank, rank))
    settled = False
    for step in range(len(rotations)):
        rotation, total = rotations[step], 0.0
        for i in range(rank):
            for j in range(rank):
                q[i, j] = rho * rotation[i, j]
        for v in range(len(y)):
            for i in range(rank):
                turned[i], pulls[i] = _dot(rotation, i, y, v), 0.0
            for u in range(len(x)):
                gap = 0.0
                for i in range(rank):
                    gap += (x[u, i] - turned[i]) ** 2
                less_one = np.expm1(-beta * gap)
                total += less_one
                for i in range(rank):
                    pulls[i] += (1 + less_one) * x[u, i]
            for i in range(rank):
                for j in range(rank):
                    q[i, j] += 2 * beta * pulls[i] * y[v, j]
        means[step] = total / (len(x) * len(y))
        if settled or step == len(rotations) - 1:
            return step + 1
        if not _nearest_rotation(q, left, scaled, rotations[step + 1]):
            break
        change = 0.0
        for i in range(rank):
            for j in range(rank):
                change += (rotations[step + 1, i, j] - rotation[i, j]) ** 2
        settled = change < tol * tol * rank
    return 0


@stands_in_for(climb)
def _left_to_numpy(*arguments: object) -> int:
    return 0


@compiled
def _dot(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    total = 0.0
    for k in range(a.shape[1]):
        total += a[i, k] * b[j, k]
    return total


@compiled
def _nearest_rotation(q: np.ndarray, left: np.ndarray, scaled: np.ndarray, out: np.ndarray) -> bool:
    """`out` = U Vᵀ. `left` is turned into Uᵀ, so that `scaled` = Uᵀ Q has orthogonal rows."""
    rank = len(q)
    for i in range(rank):
        for j in range(rank):
            scaled[i, j], out[i, j] = 0.0, 0.0
            for k in range(rank):
                scaled[i, j] += left[i, k] * q[k, j]
    for _ in range(40):
        worst = 0.0
        for i in range(rank):
            for j in range(i + 1, rank):
                a, b = _dot(scaled, i, scaled, i), _dot(scaled, j, scaled, j)
                c = _dot(scaled, i, scaled, j)
                if c * c <= 1e-28 * a * b:
                    continue
                worst = max(worst, c * c / (a * b))
                tangent = 2 * c / (b - a + np.copysign(np.sqrt((b - a) ** 2 + 4 * c * c), b - a))
                cosine = 1 / np.sqrt(1 + tangent * tangent)
                sine = cosine * tangent
                for k in range(rank):
                    s, t, u, v = scaled[i, k], scaled[j, k], left[i, k], left[j, k]
                    scaled[i, k], scaled[j, k] = cosine * s - sine * t, sine * s + cosine * t
                    left[i, k], left[j, k] = cosine * u - sine * v, sine * u + cosine * v
        if worst < 1e-24:
            break
    size = 0.0
    for k in range(rank):
        size += _dot(scaled, k, scaled, k)
    for k in range(rank):
        square = _dot(scaled, k, scaled, k)
        if not square > 1e-20 * size:
            return False
        factor = 1 / np.sqrt(square)
        for i in range(rank):
            for j in range(rank):
                out[i, j] += left[k, i] * scaled[k, j] * factor
    return True
