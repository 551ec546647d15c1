"""Compiled reduction to a tridiagonal matrix, and that matrix's eigenvalues.

Both carry along flat `rows` of some `width`, which is 1 or a multiple of eight.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.lanes import WIDTH, load, repeat, spread, store


@compiled
def gauss_rule(diagonal: np.ndarray, beside: np.ndarray, first: np.ndarray, n: int) -> None:
    """`diagonal[:n]` becomes the eigenvalues, and `first[:n]` their vectors' first row."""
    for i in range(n):
        first[i] = 0.0
    first[0] = 1.0
    diagonalise(diagonal, beside, first, np.int64(1), n)


@compiled
def diagonalise(
    diagonal: np.ndarray,
    beside: np.ndarray,
    rows: np.ndarray,
    width: int,
    n: int,
    log: np.ndarray | None = None,
) -> int:
    """Implicit QL. `diagonal[:n]` becomes the eigenvalues, and `rows` turn as their vectors do.

    `beside[i]` joins rows `i` and `i + 1`, and is overwritten. Returns the number of rotations.
    `log` gets the row, cosine and sine of each, as far as it has room.
    """
    scale, count = 0.0, 0
    beside[n - 1] = 0.0
    for i in range(n):
        scale = max(scale, abs(diagonal[i]) + abs(beside[i]))
    tiny = 1e-15 * scale
    for low in range(n):
        for _ in range(60):
            high = low
            while high < n - 1 and abs(beside[high]) > tiny:
                high += 1
            if high == low:
                break
            half = (diagonal[low + 1] - diagonal[low]) / (2 * beside[low])
            root = np.copysign(np.sqrt(half * half + 1), half)
            along = diagonal[high] - diagonal[low] + beside[low] / (half + root)
            sine, cosine, sine_squared, moved = 1.0, 1.0, 1.0, 0.0
            for i in range(high - 1, low - 1, -1):
                across, kept = sine * beside[i], cosine * beside[i]
                square = sine_squared * beside[i] ** 2 + along * along
                length, lowered = np.sqrt(square), diagonal[i + 1] - moved
                beside[i + 1] = length
                if square < 1e-290:  # The matrix has split here, and the sweep starts over.
                    diagonal[i + 1], beside[i] = lowered, kept
                    along, moved = beside[low], 0.0
                    break
                # The root takes long, so the next `square` is made without it.
                inverse = 1 / square
                reach = (diagonal[i] - lowered) * across + 2 * along * kept
                down, ahead = across * inverse, along * inverse
                sine, cosine, sine_squared = down * length, ahead * length, down * across
                moved, along = down * reach, ahead * reach - kept
                diagonal[i + 1] = lowered + moved
                if log is not None and count < len(log):
                    log[count, 0], log[count, 1], log[count, 2] = i, cosine, sine
                count += 1
                if width == 1:
                    upper, lower = rows[i], rows[i + 1]
                    rows[i], rows[i + 1] = (
                        cosine * upper - sine * lower,
                        sine * upper + cosine * lower,
                    )
                else:
                    c, s = repeat(cosine), repeat(sine)
                    for at in range(i * width, (i + 1) * width, WIDTH):
                        above, below = load(rows, at), load(rows, at + width)
                        store(rows, at, c * above - s * below)
                        store(rows, at + width, s * above + c * below)
            diagonal[low] -= moved
            beside[low], beside[high] = along, 0.0
    return count


@compiled
def turn_back(log: np.ndarray, rows: np.ndarray, width: int) -> None:
    """Undo logged rotations. A column with a single 1 becomes that place's eigenvector."""
    for entry in range(len(log) - 1, -1, -1):
        i, c, s = int(log[entry, 0]), repeat(log[entry, 1]), repeat(log[entry, 2])
        for at in range(i * width, (i + 1) * width, WIDTH):
            above, below = load(rows, at), load(rows, at + width)
            store(rows, at, c * above + s * below)
            store(rows, at + width, c * below - s * above)


@compiled
def reduce(
    matrix: np.ndarray, diagonal: np.ndarray, beside: np.ndarray, rows: np.ndarray, width: int
) -> None:
    """Householder reduction in a basis that begins with ones. Uses up the lower triangle.

    Each pass over the matrix applies the last reflection and multiplies by the next. `rows`, if
    `width` is not 0, end in the new basis, last row first.
    """
    n = len(matrix)
    mirror, image = np.zeros(n), np.zeros(n)
    old_mirror, old_image = np.zeros(n), np.zeros(n)
    for size in range(n, -1, -1):
        for j in range(size):
            mirror[j], image[j] = 1.0, 0.0
        if size < n:
            a, b = old_mirror[size], old_image[size]
            for j in range(size):
                mirror[j] = matrix[size, j] - a * old_image[j] - b * old_mirror[j]
            diagonal[n - 1 - size] = matrix[size, size] - 2 * a * b
        if size == 0:
            break
        length = 0.0
        for j in range(size):
            length += mirror[j] * mirror[j]
        length = np.copysign(np.sqrt(length), mirror[size - 1])
        if size < n:
            beside[n - 1 - size] = -length
        mirror[size - 1] += length
        half_square = length * mirror[size - 1]
        factor = 1 / half_square if half_square > 1e-280 else 0.0
        for at in range(0, width, WIDTH):
            along = repeat(0.0)
            for i in range(size):
                along = along + spread(mirror, i) * load(rows, i * width + at)
            along = along * repeat(factor)
            for i in range(size):
                store(rows, i * width + at, load(rows, i * width + at) - spread(mirror, i) * along)
        for i in range(size):
            row, a, b, weight, total = matrix[i], old_mirror[i], old_image[i], mirror[i], 0.0
            for j in range(i):
                value = row[j] - a * old_image[j] - b * old_mirror[j]
                row[j] = value
                total += value * mirror[j]
                image[j] += value * weight
            row[i] -= 2 * a * b
            image[i] += total + row[i] * weight
        overlap = 0.0
        for j in range(size):
            overlap += image[j] * mirror[j]
        for j in range(size):
            old_image[j] = factor * (image[j] - 0.5 * factor * overlap * mirror[j])
            old_mirror[j] = mirror[j]
