"""The compiled MFD solver: Algorithm 2's steps in float32, with plane turns in place of each SVD.

A step builds Algorithm 2's matrix Q for the moving cloud as it now lies, and then turns that cloud
in one coordinate plane after another, each time by the best angle. Every turn raises ⟨Q, R⟩, so the
objective rises as in Theorem 2.9. Sums are of 1 − k, which keeps its precision when β is small.

`Clouds` describes the packed layout. It is the same on every processor, since workers may differ.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.lanes import SINGLES as LANES
from mfd_core.runtime.lanes import clip, load, nearest, power_of_two, splat, spread, store, total

#: Packed sizes are padded to a multiple of this, the most lanes there are.
PAD = 16
#: Points of the moving cloud handled at once, so that their kernel values stay in the cache.
STRIP = 64 if LANES == 8 else 96
#: Stop once a round of turns promises to lower MFD² by less than this share of it.
ENOUGH = 0.001
#: Skip a turn that gains less than this share of that, divided among the dimensions.
LEAST = 0.3
#: From this many pairs of points on, the last round's small promise is believed and not measured.
MANY = 10_000


@compiled
def multiply(
    a: np.ndarray,
    a_layout: tuple[int, int, int],
    b: np.ndarray,
    b_layout: tuple[int, int],
    c: np.ndarray,
    c_layout: tuple[int, int],
    shape: tuple[int, int, int],
) -> None:
    """C = A B in flat arrays. A layout is a start, a row step and, for A, a column step.

    `shape` is C's rows (done in fours), C's columns (in whole lanes) and the inner length.
    """
    a_start, down, across = a_layout
    b_start, b_down = b_layout
    c_start, c_down = c_layout
    rows, columns, inner = shape
    zero = splat(0.0)
    for row in range(0, rows, 4):
        column = 0
        while column < columns:
            i, j = a_start + row * down, b_start + column
            out = c_start + row * c_down + column
            p0 = p1 = p2 = p3 = q0 = q1 = q2 = q3 = r0 = r1 = r2 = r3 = zero
            left = columns - column
            if left == 3 * LANES or left > 4 * LANES:
                for _ in range(inner):
                    u, v, w = load(b, j), load(b, j + LANES), load(b, j + 2 * LANES)
                    x = spread(a, i)
                    p0, q0, r0 = p0 + x * u, q0 + x * v, r0 + x * w
                    x = spread(a, i + down)
                    p1, q1, r1 = p1 + x * u, q1 + x * v, r1 + x * w
                    x = spread(a, i + 2 * down)
                    p2, q2, r2 = p2 + x * u, q2 + x * v, r2 + x * w
                    x = spread(a, i + 3 * down)
                    p3, q3, r3 = p3 + x * u, q3 + x * v, r3 + x * w
                    i, j = i + across, j + b_down
                width = 3 * LANES
            elif left > LANES:
                for _ in range(inner):
                    u, v = load(b, j), load(b, j + LANES)
                    x, y = spread(a, i), spread(a, i + down)
                    p0, q0, p1, q1 = p0 + x * u, q0 + x * v, p1 + y * u, q1 + y * v
                    x, y = spread(a, i + 2 * down), spread(a, i + 3 * down)
                    p2, q2, p3, q3 = p2 + x * u, q2 + x * v, p3 + y * u, q3 + y * v
                    i, j = i + across, j + b_down
                width = 2 * LANES
            else:
                for _ in range(inner):
                    u = load(b, j)
                    p0, p1 = p0 + spread(a, i) * u, p1 + spread(a, i + down) * u
                    p2, p3 = p2 + spread(a, i + 2 * down) * u, p3 + spread(a, i + 3 * down) * u
                    i, j = i + across, j + b_down
                width = LANES
            for part in range(0, width, LANES):
                store(c, out + part, p0)
                store(c, out + part + c_down, p1)
                store(c, out + part + 2 * c_down, p2)
                store(c, out + part + 3 * c_down, p3)
                p0, p1, p2, p3, q0, q1, q2, q3 = q0, q1, q2, q3, r0, r1, r2, r3
            column += width


@compiled
def _padded(size: int) -> int:
    return (size + PAD - 1) // PAD * PAD


@compiled
def _in_lanes(size: int) -> int:
    return (size + LANES - 1) // LANES * LANES


@compiled
def _parts(cloud: tuple[int, int, int]) -> tuple[int, int, int]:
    """Where a packed cloud keeps its points by dimension, its half norms and its weights."""
    start, n, rank = cloud
    by_dimension = start + _padded(n) * _padded(rank)
    halves = by_dimension + _padded(n) * _padded(rank)
    return by_dimension, halves, halves + _padded(n)


@compiled
def _to_kernel(
    space: np.ndarray, width: int, x: np.ndarray, fixed: tuple, y: np.ndarray, halves: int, gap: int
) -> float:
    """Turn a strip of inner products into weighted kernel values. Returns Σ weight (1 − k)."""
    _, x_halves, x_weights = _parts(fixed)
    one, missing = splat(1.0), 0.0
    for column in range(0, width, LANES):
        half, weight = load(y, halves + column), load(y, halves + gap + column)
        lacking = splat(0.0)
        for u in range(fixed[1]):
            at = u * STRIP + column
            exponent = load(space, at) - half - spread(x, x_halves + u)
            exponent = clip(exponent * splat(1.4426950408889634), splat(-40.0), splat(0.0))
            whole = nearest(exponent)
            f = exponent - whole
            # 2^f − 1 on [−½, ½], by its Taylor series.
            low = splat(0.6931471805599453) + f * splat(0.2402265069591007)
            middle = splat(0.0555041086648216) + f * splat(0.0096181291076285)
            high = splat(0.0013333558146428) + f * splat(0.0001540353039338)
            square, scale = f * f, power_of_two(whole)
            excess = scale * f * (low + square * (middle + square * high))
            share = spread(x, x_weights + u) * weight
            store(space, at, share * (scale + excess))
            lacking = lacking + share * (one - scale - excess)
            if u & 63 == 63:
                missing, lacking = missing + total(lacking), splat(0.0)
        missing += total(lacking)
    return missing


@compiled
def _sweep(space: np.ndarray, start: int, step: int, rank: int, rows: int, least: float) -> float:
    """Turn pairs of rows of [Qᵀ | cloud] to raise Q's trace. Returns how much it rose."""
    gain, slack = np.float32(0), np.float32(least)
    for i in range(rank):
        upper = start + i * step
        for j in range(i + 1, rows):
            lower = start + j * step
            ii, ji = space[np.uint64(upper + i)], space[np.uint64(lower + i)]
            ij = space[np.uint64(upper + j)] if j < rank else np.float32(0)
            jj = space[np.uint64(lower + j)] if j < rank else np.float32(0)
            flip = np.float32(-1) if ii * jj < ij * ji else np.float32(1)
            along, across = ii + flip * jj, ji - flip * ij
            square, now = along * along + across * across, ii + jj + slack
            if now > 0 and square <= now * now:
                continue
            length = np.sqrt(square)
            gain += length - ii - jj
            c, s = along / length, across / length
            cosine, sine, c2, s2 = splat(c), splat(s), splat(flip * c), splat(flip * s)
            for k in range(0, step, LANES):
                first, second = load(space, upper + k), load(space, lower + k)
                store(space, upper + k, cosine * first + sine * second)
                store(space, lower + k, c2 * second - s2 * first)
        if space[upper + i] < 0:
            gain -= 2 * space[upper + i]
            for k in range(0, step, LANES):
                store(space, upper + k, splat(0.0) - load(space, upper + k))
    return float(gain)


@compiled
def workspace(x_shapes: np.ndarray, y_shapes: np.ndarray) -> np.ndarray:
    """Room for any pair, starting on a cache line."""
    n = rank = 0
    for shapes in (x_shapes, y_shapes):
        for i in range(len(shapes)):
            n, rank = max(n, _padded(shapes[i, 1])), max(rank, _padded(shapes[i, 2]))
    space = np.zeros(n * STRIP + (n + rank) * rank + n * rank + 16, np.float32)
    return space[(-(space.ctypes.data // 4)) % 16 :]


@compiled
def turn(
    x: np.ndarray,
    fixed: tuple[int, int, int],
    y: np.ndarray,
    moving: tuple[int, int, int],
    own: float,
    steps: int,
    space: np.ndarray,
) -> tuple[float, int, int]:
    """Turn one cloud toward another. `own` is the sum of both clouds' mean 1 − k with themselves.

    Returns MFD², where the turned cloud lies in `space`, and the step between its dimensions.
    """
    x_start, n, rank = fixed
    _, m, y_rank = moving
    y_points, y_halves, _ = _parts(moving)
    wide, columns, rows = _in_lanes(rank), _in_lanes(m), max(rank, y_rank)
    x_step, y_step = _padded(rank), _padded(m)
    pulls = _padded(n) * STRIP
    table, step = pulls + columns * wide, wide + columns
    cloud = table + wide
    for row in range((rows + 3) // 4 * 4):
        for k in range(0, columns, LANES):
            value = load(y, y_points + row * y_step + k) if row < y_rank else splat(0.0)
            store(space, cloud + row * step + k, value)
    while True:
        missing = 0.0
        for first in range(0, columns, STRIP):
            width, zero, one = min(STRIP, columns - first), np.int64(0), np.int64(1)
            strip, points = (zero, np.int64(STRIP)), (x_start, x_step)
            source = (cloud + first, step)
            multiply(x, (x_start, x_step, one), space, source, space, strip, (n, width, rank))
            missing += _to_kernel(space, width, x, fixed, y, y_halves + first, y_step)
            if steps:
                flipped, out = (zero, one, np.int64(STRIP)), (pulls + first * wide, wide)
                multiply(space, flipped, x, points, space, out, (min(width, m - first), wide, n))
        square = 2 * missing - own
        if not steps:
            return square, cloud, step
        turned, shape = (cloud, step, np.int64(1)), (rows, wide, m)
        multiply(space, turned, space, (pulls, wide), space, (table, step), shape)
        worth = ENOUGH * max(square, 1e-6 * own) / 2 + 1e-30
        gain = _sweep(space, table, step, rank, rows, LEAST * worth / rows)
        if gain <= worth and n * m >= MANY:
            return square - 2 * gain, cloud, step
        steps = steps - 1 if gain > worth else 0


@compiled
def cloud_at(shapes: np.ndarray, i: int) -> tuple[int, int, int]:
    return shapes[i, 0], shapes[i, 1], shapes[i, 2]


@compiled
def solve_pairs(
    x: np.ndarray,
    x_shapes: np.ndarray,
    y: np.ndarray,
    y_shapes: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    own: np.ndarray,
    steps: int,
) -> np.ndarray:
    """MFD² of each listed pair. The second cloud is the one that turns."""
    space, squares = workspace(x_shapes, y_shapes), np.empty(len(first))
    for pair in range(len(first)):
        fixed, moving = cloud_at(x_shapes, first[pair]), cloud_at(y_shapes, second[pair])
        squares[pair] = turn(x, fixed, y, moving, own[pair], steps, space)[0]
    return squares


@compiled
def turned_points(
    x: np.ndarray,
    x_shapes: np.ndarray,
    y: np.ndarray,
    y_shapes: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    own: np.ndarray,
    steps: int,
) -> tuple[np.ndarray, np.ndarray]:
    """As `solve_pairs`, with all the turned points too, one a row, in the fixed clouds' axes."""
    space, squares = workspace(x_shapes, y_shapes), np.empty(len(first))
    count = done = 0
    for j in second:
        count += y_shapes[j, 1]
    points = np.zeros((count, x_shapes[0, 2]), np.float32)
    for pair in range(len(first)):
        fixed, moving = cloud_at(x_shapes, first[pair]), cloud_at(y_shapes, second[pair])
        squares[pair], cloud, step = turn(x, fixed, y, moving, own[pair], steps, space)
        for v in range(moving[1]):
            for axis in range(points.shape[1]):
                points[done + v, axis] = space[cloud + axis * step + v]
        done += moving[1]
    return squares, points


@compiled
def attraction(
    x: np.ndarray, x_shapes: np.ndarray, y: np.ndarray, moving: tuple[int, int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """For each point v of one cloud, Σ w k(x, v) x and Σ w k(x, v) over all points of all clouds.

    w is the product of both points' weights, and all clouds have the moving one's rank.
    """
    _, m, rank = moving
    y_points, y_halves, _ = _parts(moving)
    wide, columns = _padded(rank), _padded(m)
    space, part = workspace(x_shapes, x_shapes), np.zeros(STRIP * wide, np.float32)
    pulls, masses = np.zeros((m, rank)), np.zeros(m)
    zero, one = np.int64(0), np.int64(1)
    strip, flipped = (zero, np.int64(STRIP)), (zero, one, np.int64(STRIP))
    for i in range(len(x_shapes)):
        fixed = cloud_at(x_shapes, i)
        start, n, _ = fixed
        for first in range(0, columns, STRIP):
            width, count = min(STRIP, columns - first), min(STRIP, m - first)
            source = (y_points + first, columns)
            multiply(x, (start, wide, one), y, source, space, strip, (n, width, rank))
            _to_kernel(space, width, x, fixed, y, y_halves + first, columns)
            multiply(space, flipped, x, (start, wide), part, (zero, wide), (count, wide, n))
            for v in range(count):
                for axis in range(rank):
                    pulls[first + v, axis] += part[v * wide + axis]
                for u in range(n):
                    masses[first + v] += space[u * STRIP + v]
    return pulls, masses


@compiled
def pack(points: np.ndarray, weights: np.ndarray, shapes: np.ndarray, packed: np.ndarray) -> None:
    """Fill `packed`, which is all zeros, from the clouds' points, one a row."""
    row = 0
    for i in range(len(shapes)):
        start, n, rank = cloud_at(shapes, i)
        by_dimension, halves, shares = _parts((start, n, rank))
        for u in range(n):
            norm = 0.0
            for axis in range(rank):
                value = float(np.float32(points[row, axis]))
                packed[start + u * _padded(rank) + axis] = value
                packed[by_dimension + axis * _padded(n) + u] = value
                norm += value * value
            packed[halves + u], packed[shares + u] = norm / 2, weights[row]
            row += 1
