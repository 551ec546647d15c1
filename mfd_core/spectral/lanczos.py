"""The largest |λ| of a sparse matrix by Lanczos, with partial reorthogonalisation (Simon 1984).

ARPACK does the same in less memory, but calls back into Python for every product, so it keeps one
core busy however many graphs there are.
"""

import numpy as np
from scipy import sparse

from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.work import checkpoint
from mfd_core.spectral.carried import padded
from mfd_core.spectral.tridiagonal import diagonalise, turn_back

ROUNDING = 2e-16
#: The basis is made orthogonal again when two of its vectors may overlap by this much.
MOST_OVERLAP = 1e-10


class Stalled(Exception):
    """The eigenvalues lie too close together for the steps allowed."""


def largest(
    matrix: sparse.csr_array,
    without: np.ndarray,
    start: np.ndarray,
    wanted: int,
    tol: float,
    most: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and their vectors as columns, in the space across the columns of `without`.

    There are fewer than `wanted` if `start` reaches no more.
    """
    n, known = without.shape
    most = min(most, n - known)
    basis, diagonal, beside = np.empty((known + most + 1, n)), np.empty(most), np.empty(most)
    basis[:known] = without.T
    start = start - without @ (start @ without)
    basis[known], steps = start / np.linalg.norm(start), 0
    # A step costs far less than a look at the eigenvalues, so the first look comes late.
    goal = 10 + max(3 * wanted, int(min(7 * wanted, np.sqrt(2.4 * wanted * n))))
    while True:
        checkpoint()
        arrays, goal = (matrix.indptr, matrix.indices, matrix.data), min(goal, most)
        steps = _extend(*arrays, basis, known, diagonal, beside, steps, goal)
        values, last = diagonal[:steps].copy(), np.zeros(steps)
        last[-1], log = 1, np.empty((3 * steps**2, 3))
        count = diagonalise(values, beside[:steps].copy(), last, 1, steps, log)
        top = np.argsort(-abs(values), kind="stable")[:wanted]
        ended = steps < goal or steps == n - known
        found = ended or (abs(last[top]) * beside[steps - 1] <= tol * abs(values[top])).all()
        if count > len(log) or (steps == most and not found):
            raise Stalled
        if found:
            break
        goal = steps + 12 + steps // 5
    turns = np.zeros((steps, padded(len(top))))
    turns[top, np.arange(len(top))] = 1
    turn_back(log[:count], turns.ravel(), turns.shape[1])
    return values[top], (turns[:, : len(top)].T @ basis[known : known + steps]).T


@compiled
def _extend(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    basis: np.ndarray,
    known: int,
    diagonal: np.ndarray,
    beside: np.ndarray,
    steps: int,
    goal: int,
) -> int:
    """Take steps up to `goal`, or until the space is used up. Returns how many there then are."""
    n, scale = basis.shape[1], 0.0
    for step in range(steps):
        scale = max(scale, abs(diagonal[step]) + beside[step])
    overlaps, before = np.full(goal + 1, ROUNDING), np.full(goal + 1, ROUNDING)
    for step in range(steps, goal):
        current, new, centre = basis[known + step], basis[known + step + 1], 0.0
        for row in range(n):
            total = 0.0
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                total += weights[entry] * current[np.uint64(indices[entry])]
            new[row] = total
            centre += total * current[row]
        previous, coupling = basis[max(known + step - 1, 0)], beside[step - 1] if step else 0.0
        for row in range(n):
            new[row] -= centre * current[row] + coupling * previous[row]
        length = _orthogonalise(new, basis, known)
        diagonal[step], beside[step] = centre, length
        scale = max(scale, abs(centre) + length)
        worst = _next_overlaps(overlaps, before, diagonal, beside, step, scale)
        overlaps, before = before, overlaps
        # The next call starts from clean vectors.
        if not worst < MOST_OVERLAP or step == goal - 1:
            _orthogonalise(current, basis, known + step)
            beside[step] *= _orthogonalise(new, basis, known + step + 1)
            for i in range(step + 1):
                overlaps[i] = before[i] = ROUNDING
        if beside[step] <= 1e-12 * scale:
            beside[step] = 0.0
            return step + 1
    return goal


@compiled
def _next_overlaps(
    now: np.ndarray,
    before: np.ndarray,
    diagonal: np.ndarray,
    beside: np.ndarray,
    step: int,
    scale: float,
) -> float:
    """Simon's estimates of the new vector's overlaps, written over `before`. Returns the largest.

    `now` and `before` are those of the last two vectors with each earlier one.
    """
    noise, inverse = ROUNDING * scale, 1 / beside[step]
    worst = before[step] = 8 * noise * inverse
    if step:
        now[step] = before[step - 1] = 0.0  # Each vector's overlap with itself: these two cancel.
    for i in range(step):
        value = beside[i] * now[i + 1] + (diagonal[i] - diagonal[step]) * now[i]
        value += (beside[i - 1] * now[i - 1] if i else 0.0) - beside[step - 1] * before[i]
        before[i] = (value + np.copysign(noise, value)) * inverse
        worst = max(worst, abs(before[i]))
    return worst


@compiled
def _orthogonalise(new: np.ndarray, basis: np.ndarray, count: int) -> float:
    """Make `new` a unit vector across the first `count` rows. Returns the length that was left."""
    length = 1.0
    for _ in range(3):
        removed = 0.0
        for i in range(0, count - 3, 4):  # Four at a time, to pass over `new` less often.
            a, b, c, d = basis[i], basis[i + 1], basis[i + 2], basis[i + 3]
            p = q = r = s = 0.0
            for row in range(len(new)):
                x = new[row]
                p, q, r, s = p + a[row] * x, q + b[row] * x, r + c[row] * x, s + d[row] * x
            for row in range(len(new)):
                new[row] -= p * a[row] + q * b[row] + r * c[row] + s * d[row]
            removed += p * p + q * q + r * r + s * s
        for i in range(count - count % 4, count):
            earlier, overlap = basis[i], 0.0
            for row in range(len(new)):
                overlap += earlier[row] * new[row]
            for row in range(len(new)):
                new[row] -= overlap * earlier[row]
            removed += overlap * overlap
        length = 0.0
        for row in range(len(new)):
            length += new[row] * new[row]
        if length > removed:  # Otherwise what is left is partly rounding error.
            break
    length = np.sqrt(length)
    factor = 1 / length if length > 0 else 0.0
    for row in range(len(new)):
        new[row] *= factor
    return length
