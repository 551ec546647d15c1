"""A canonical basis for each eigenspace, signs included.

Equal |λ| of either sign form one eigenspace of |A|. Its first basis vector is the projection of
ones; the next come from other vectors that ignore numbering; and when those run out, from the node
with the largest share of what is left.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled

#: Magnitudes this close, relative to the largest, count as equal.
TIE = 1e-9


def probes(matrices: np.ndarray) -> np.ndarray:
    """(..., 4, n) node vectors from one matrix, dense or sparse, or from a stack."""
    sizes = abs(matrices)
    degree = np.asarray(sizes.sum(axis=-1))
    degree = degree / np.maximum(degree.max(axis=-1, keepdims=True), 1e-300)
    second = (sizes @ (degree**2)[..., None])[..., 0]
    second = second / np.maximum(second.max(axis=-1, keepdims=True), 1e-300)
    return np.stack([np.ones_like(degree), degree**2, second**2, np.sqrt(degree)], axis=-2)


@compiled
def canonical_bases(
    sizes: np.ndarray, rows: np.ndarray, hints: np.ndarray, keep: int
) -> np.ndarray:
    """The first `keep` canonical eigenvectors of each matrix in a stack, as (stack, n, keep).

    `sizes` (stack, k) holds falling |λ|, `rows` (stack, k, n) their eigenvectors, and `hints` the
    `probes`. `rows` is overwritten.
    """
    stack, count, n = rows.shape
    result = np.zeros((stack, n, keep))
    for s in range(stack):
        start = 0
        while start < keep:
            stop = start + 1
            while stop < count and sizes[s, stop - 1] - sizes[s, stop] <= TIE * sizes[s, 0]:
                stop += 1
            hint = 0
            for column in range(start, min(stop, keep)):
                left = rows[s, column:stop]
                direction, hint = _next_direction(left, hints[s], hint)
                _turn_first_row(left, direction)
                for node in range(n):
                    result[s, node, column] = left[0, node]
            start = stop
    return result


@compiled
def _next_direction(rows: np.ndarray, hints: np.ndarray, hint: int) -> tuple[np.ndarray, int]:
    """Coefficients over `rows` of the next basis vector, and the next hint to try."""
    count, n = rows.shape
    direction = np.zeros(count)
    while hint < len(hints):
        length = 0.0
        for i in range(count):
            total = 0.0
            for node in range(n):
                total += rows[i, node] * hints[hint, node]
            direction[i] = total
            length += total * total
        hint += 1
        if length > 1e-14 * n:
            return direction, hint
    leverage = np.zeros(n)
    for i in range(count):
        for node in range(n):
            leverage[node] += rows[i, node] ** 2
    pivot = 0
    for node in range(n):
        if leverage[node] > leverage[pivot] * (1 + 1e-7):
            pivot = node
    for i in range(count):
        direction[i] = rows[i, pivot]
    return direction, hint


@compiled
def _turn_first_row(rows: np.ndarray, direction: np.ndarray) -> None:
    """Rotate orthonormal `rows` among themselves, so that the first points along `direction`."""
    count, n = rows.shape
    lead = direction[0]
    for i in range(1, count):
        length = np.sqrt(lead * lead + direction[i] ** 2)
        if length > 0:
            cosine, sine = lead / length, direction[i] / length
            for node in range(n):
                first, other = rows[0, node], rows[i, node]
                rows[0, node] = cosine * first + sine * other
                rows[i, node] = cosine * other - sine * first
            lead = length
    if lead < 0:
        for node in range(n):
            rows[0, node] = -rows[0, node]
