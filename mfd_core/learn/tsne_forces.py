"""The forces of t-SNE in float32, with Barnes and Hut's tree for the repulsion.

The tree is a balanced k-d tree in an array: cell c has the children 2c and 2c + 1. All points of a
leaf share one list of cells and near points, so that the inner loop vectorises.
"""

import numpy as np

from mfd_core.runtime.compiled import compiled

#: The most points in a leaf, and how small a cell must look for its centre to stand for it.
LEAF, THETA = 32, 0.7
#: The columns of a cell.
LEFT, RIGHT, BOTTOM, TOP, X, Y, MASS = range(7)


def leaves_of(places: np.ndarray) -> np.ndarray:
    """(leaves, size) positions of points that lie together. Spare slots hold −1."""
    n = len(places)
    count = 1 << max(0, int(np.ceil(np.log2(n / LEAF))))
    slots = np.arange(count * -(-n // count))[None]
    while len(slots) < count:
        x, y = (axis[slots % n] for axis in places.T)
        along = np.where((np.ptp(x, axis=1) > np.ptp(y, axis=1))[:, None], x, y)
        order = np.argpartition(along, slots.shape[1] // 2, axis=1)
        slots = np.take_along_axis(slots, order, 1).reshape(2 * len(slots), -1)
    return np.where(slots < n, slots, -1).astype(np.int32)


@compiled
def cells_of(places: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    count = len(leaves)
    cells = np.zeros((2 * count, 7), np.float32)
    for c in range(2 * count - 1, 0, -1):
        left, right, bottom, top, x, y, mass = np.inf, -np.inf, np.inf, -np.inf, 0.0, 0.0, 0.0
        if c >= count:
            for i in leaves[c - count]:
                if i >= 0:
                    left, right = min(left, places[i, 0]), max(right, places[i, 0])
                    bottom, top = min(bottom, places[i, 1]), max(top, places[i, 1])
                    x, y, mass = x + places[i, 0], y + places[i, 1], mass + 1
        else:
            for k in range(2 * c, 2 * c + 2):
                left, right = min(left, cells[k, LEFT]), max(right, cells[k, RIGHT])
                bottom, top = min(bottom, cells[k, BOTTOM]), max(top, cells[k, TOP])
                x, y = x + cells[k, X] * cells[k, MASS], y + cells[k, Y] * cells[k, MASS]
                mass += cells[k, MASS]
        cells[c, LEFT], cells[c, RIGHT], cells[c, BOTTOM], cells[c, TOP] = left, right, bottom, top
        cells[c, X], cells[c, Y], cells[c, MASS] = x / max(mass, 1), y / max(mass, 1), mass
    return cells


@compiled
def forces(
    places: np.ndarray,
    leaves: np.ndarray,
    cells: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    affinities: np.ndarray,
    found: np.ndarray,
    span: tuple[int, int],
) -> None:
    """Attraction, repulsion and Σ q, in `found`. The spans of all the leaves fill it."""
    first, last = (span[0] * len(places)) // len(leaves), (span[1] * len(places)) // len(leaves)
    _attract(places.reshape(-1), indptr, indices, affinities, found, first, last)
    one, zero = np.float32(1), np.float32(0)
    sources = np.empty((3, leaves.size + 32), np.float32)
    xs, ys, masses = sources[0], sources[1], sources[2]
    for leaf in range(span[0], span[1]):
        count = _sources(places, leaves, cells, leaf, sources)
        for i in leaves[leaf]:
            if i < 0:
                continue
            x, y = places[i, 0], places[i, 1]
            push_x = push_y = total = zero
            for k in range(count):
                dx, dy = x - xs[k], y - ys[k]
                q = one / (one + dx * dx + dy * dy)
                weighed = q * masses[k]
                push_x, push_y, total = (
                    push_x + weighed * q * dx,
                    push_y + weighed * q * dy,
                    total + weighed,
                )
            found[i, 2], found[i, 3], found[i, 4] = push_x, push_y, total - one


@compiled
def _attract(
    flat: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    affinities: np.ndarray,
    found: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Rows in their stored order, and places as one `flat` row: together they halve the time."""
    one, zero = np.float32(1), np.float32(0)
    for i in range(first, last):
        x, y, pull_x, pull_y = flat[2 * i], flat[2 * i + 1], zero, zero
        for entry in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
            j = np.uint64(2) * np.uint64(indices[entry])
            dx, dy = x - flat[j], y - flat[j + np.uint64(1)]
            pull = affinities[entry] / (one + dx * dx + dy * dy)
            pull_x, pull_y = pull_x + pull * dx, pull_y + pull * dy
        found[i, 0], found[i, 1] = pull_x, pull_y


@compiled
def _sources(
    places: np.ndarray, leaves: np.ndarray, cells: np.ndarray, leaf: int, sources: np.ndarray
) -> int:
    """List what pushes a leaf, padded with nothing to whole vectors. Returns the length."""
    own, count, c = len(leaves) + leaf, 0, 1
    while c:
        dx = max(cells[own, LEFT] - cells[c, X], cells[c, X] - cells[own, RIGHT], 0)
        dy = max(cells[own, BOTTOM] - cells[c, Y], cells[c, Y] - cells[own, TOP], 0)
        size = max(cells[c, RIGHT] - cells[c, LEFT], cells[c, TOP] - cells[c, BOTTOM])
        if size * size < THETA**2 * (0.1 + dx * dx + dy * dy):
            sources[0, count], sources[1, count] = cells[c, X], cells[c, Y]
            sources[2, count] = cells[c, MASS]
            count += 1
        elif c < len(leaves):
            c *= 2
            continue
        else:
            for i in leaves[c - len(leaves)]:
                if i >= 0:
                    sources[0, count], sources[1, count], sources[2, count] = (
                        places[i, 0],
                        places[i, 1],
                        1,
                    )
                    count += 1
        while c & 1:
            c >>= 1
        c += c > 0
    while count % 32:
        sources[0, count] = sources[1, count] = sources[2, count] = 0
        count += 1
    return count


@compiled
def move(
    places: np.ndarray,
    found: np.ndarray,
    speeds: np.ndarray,
    gains: np.ndarray,
    exaggeration: float,
) -> None:
    """One step with momentum, and a gain for each coordinate that grows while it keeps its way."""
    total, rate = 1e-30, len(places) / exaggeration
    for i in range(len(places)):
        total += found[i, 4]
    for i in range(len(places)):
        for axis in range(2):
            slope = exaggeration * found[i, axis] - found[i, 2 + axis] / total
            onward = slope * speeds[i, axis] < 0
            gains[i, axis] = gains[i, axis] + 0.2 if onward else gains[i, axis] * 0.8 + 0.01
            speed = 0.8 * speeds[i, axis] - rate * gains[i, axis] * slope
            speeds[i, axis] = min(max(speed, -4.0), 4.0)
            places[i, axis] += speeds[i, axis]
