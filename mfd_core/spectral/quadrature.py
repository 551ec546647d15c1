"""1ᵀ|A|1 by Gauss quadrature: Lanczos from the all-ones vector, stopped by a bound on the error.

The bound. |x| = (2/π) ∫ x² / (x² + t²) dt, and for each t all spectra that share the moments seen
so far give values within one Weyl disc. Summing the discs' diameters, the error of the rule is at
most (2/π) ∫ dt / Σ_j |p_j(it)|², where p_j are the Lanczos polynomials. The integral is taken on a
geometric grid of t, and costs one complex division a grid point and step.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled
from mfd_core.spectral.tridiagonal import gauss_rule

#: Graphs up to this size run to the end with a fully orthogonal basis, which is exact.
EXACT_NODES = 16
GRID = 16


@compiled
def mean_magnitudes(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    tol: float,
    block: tuple[int, int],
) -> np.ndarray:
    """1ᵀ|A|1 / n for a run of graphs, within `tol` relative; NaN where the steps ran out."""
    start, stop = block
    largest = EXACT_NODES
    for graph in range(start, stop):
        largest = max(largest, offsets[graph + 1] - offsets[graph])
    vectors, basis = np.empty((3, largest)), np.empty((EXACT_NODES + 1, EXACT_NODES))
    rule, grid = np.empty((5, _most_steps(largest))), np.empty((4, GRID))
    result = np.empty(stop - start)
    for graph in range(start, stop):
        first, n = offsets[graph], offsets[graph + 1] - offsets[graph]
        matrix = (indptr[first : first + n + 1], indices, weights, first)
        if n <= EXACT_NODES:
            result[graph - start] = _exact(matrix, n, basis, rule)
        else:
            result[graph - start] = _bounded(matrix, n, tol, vectors, rule, grid)
    return result


@compiled
def _most_steps(n: int) -> int:
    return 2 * n + 20 if n < 2000 else 20_000


@compiled
def _multiply(matrix: tuple, vector: np.ndarray, product: np.ndarray, n: int) -> float:
    """`product = (A + I) vector`. Returns their inner product."""
    indptr, indices, weights, first = matrix
    inner = 0.0
    entry = np.uint64(indptr[0])
    for row in range(n):
        total, end = vector[row], np.uint64(indptr[row + 1])
        while entry < end:
            total += weights[entry] * vector[np.uint64(indices[entry] - first)]
            entry += np.uint64(1)
        product[row] = total
        inner += total * vector[row]
    return inner


@compiled
def _integrate(rule: np.ndarray, steps: int) -> float:
    for i in range(steps):
        rule[2, i], rule[3, i] = rule[0, i], rule[1, i]
    gauss_rule(rule[2], rule[3], rule[4], steps)
    total = 0.0
    for i in range(steps):
        total += abs(rule[2, i]) * rule[4, i] ** 2
    return total


@compiled
def _exact(matrix: tuple, n: int, basis: np.ndarray, rule: np.ndarray) -> float:
    for i in range(EXACT_NODES):
        basis[0, i] = 1 / np.sqrt(n) if i < n else 0.0
    scale, steps = 0.0, 0
    while steps < n:
        product = basis[steps + 1]
        for i in range(EXACT_NODES):
            product[i] = 0.0
        rule[0, steps] = _multiply(matrix, basis[steps], product, n)
        # The last two vectors first, as Lanczos does; then all, for what rounding left behind.
        for turn in range(-2, steps + 1):
            earlier = basis[turn if turn >= 0 else max(0, steps + 1 + turn)]
            overlap = 0.0
            for i in range(EXACT_NODES):
                overlap += product[i] * earlier[i]
            for i in range(EXACT_NODES):
                product[i] -= overlap * earlier[i]
        length = _normalise(product, np.int64(EXACT_NODES))
        rule[1, steps] = length
        scale = max(scale, abs(rule[0, steps]) + length)
        steps += 1
        if length <= 1e-13 * scale:
            break
    return _integrate(rule, steps)


@compiled
def _normalise(vector: np.ndarray, n: int) -> float:
    length = 0.0
    for i in range(n):
        length += vector[i] * vector[i]
    length = np.sqrt(length)
    factor = 1 / length if length > 0 else 0.0
    for i in range(n):
        vector[i] *= factor
    return length


@compiled
def _bounded(
    matrix: tuple, n: int, tol: float, vectors: np.ndarray, rule: np.ndarray, grid: np.ndarray
) -> float:
    previous, current, product = vectors[0], vectors[1], vectors[2]
    for i in range(n):
        previous[i], current[i] = 0.0, 1 / np.sqrt(n)
    length = allowed = log_ratio = 0.0
    for step in range(_most_steps(n)):
        centre = _multiply(matrix, current, product, n)
        for i in range(n):
            product[i] -= centre * current[i] + length * previous[i]
        coupling, length = length, _normalise(product, n)
        rule[0, step], rule[1, step] = centre, length
        previous, current, product = current, product, previous
        if step == 0:
            spread = np.sqrt(centre * centre + length * length)
            allowed = tol * max(abs(centre), 0.1 * spread)
            log_ratio = _lay_grid(grid, 0.1 * allowed, 4 * spread)
        if length <= 0.1 * allowed:
            return _integrate(rule, step + 1)
        bound = _advance_bound(grid, centre, coupling, log_ratio)
        if step >= 2 and bound <= allowed:
            value = _integrate(rule, step + 1)
            if bound <= tol * value:
                return value
            allowed = 0.8 * tol * value
    return np.nan


@compiled
def _lay_grid(grid: np.ndarray, low: float, high: float) -> float:
    """Rows: t; the real and imaginary parts of p_(j−1) / (β p_j); and 1 / |p_j|²."""
    log_ratio = np.log(high / low) / (GRID - 1) if low > 0 else 0.0
    ratio, t = np.exp(log_ratio), low
    for i in range(GRID):
        grid[0, i], grid[1, i], grid[2, i], grid[3, i] = t, 0.0, 0.0, 1.0
        t *= ratio
    return log_ratio


@compiled
def _advance_bound(grid: np.ndarray, centre: float, coupling: float, log_ratio: float) -> float:
    """Take in one Lanczos step. The sum over |p_j|² comes from the Christoffel–Darboux formula."""
    square, total = coupling * coupling, 0.0
    for i in range(GRID):
        t, real, imaginary = grid[0, i], grid[1, i], grid[2, i]
        shrink = square * (real * real + imaginary * imaginary) if square > 0 else 1.0
        inverse_size = grid[3, i] * shrink + 1e-100
        real, imaginary = -centre - square * real, t - square * imaginary
        norm = 1 / (real * real + imaginary * imaginary)
        grid[1, i], grid[2, i], grid[3, i] = real * norm, -imaginary * norm, inverse_size
        total += t * t * inverse_size / imaginary
    return 2 / np.pi * (log_ratio * total + grid[0, 0])
