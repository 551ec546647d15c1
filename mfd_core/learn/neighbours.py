"""Every point's nearest others: exactly where that is quick, and else with a measured recall."""

from dataclasses import dataclass

import numpy as np

from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work, checkpoint, spans

#: Up to this many points, or in this many dimensions, the search is exact.
EXACT_POINTS, TREE_DIMENSIONS = 8000, 6
#: The share of true neighbours that an approximate search must find, among so many points'.
RECALL, CHECKED = 0.97, 300
#: A point is compared with those in its nearest cells: at first so many, and at most so many.
FEWEST_CELLS, MOST_CELLS = 4, 64
STAGE = "Finding neighbours"


@dataclass(frozen=True)
class Neighbours:
    #: (N, k) positions and distances, nearest first. No point is its own neighbour.
    positions: np.ndarray
    distances: np.ndarray
    recall: float = 1.0


def nearest(distances: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its `count` smallest entries' columns and values; of equals, the first."""
    rows, count = len(distances), min(count, distances.shape[1])
    columns = np.tile(np.arange(count), (rows, 1))
    values = np.full((rows, count), np.inf)
    if count:
        every = np.arange(distances.shape[1])
        _keep(np.ascontiguousarray(distances, float), np.arange(rows), every, columns, values)
    return columns, values


@compiled
def _keep(
    scores: np.ndarray, rows: np.ndarray, ids: np.ndarray, kept: np.ndarray, least: np.ndarray
) -> None:
    """Merge each row of `scores` into the sorted row `rows[i]` of `least`, with its `ids`."""
    last = least.shape[1] - 1
    for i in range(len(scores)):
        row, values, columns = scores[i], least[rows[i]], kept[rows[i]]
        worst = values[last]
        for j in range(len(row)):
            if row[j] < worst:
                place = last
                while place and values[place - 1] > row[j]:
                    values[place], columns[place] = values[place - 1], columns[place - 1]
                    place -= 1
                values[place], columns[place] = row[j], ids[j]
                worst = values[last]


def among_distinct(points: np.ndarray, count: int, work: Work) -> Neighbours:
    """For points of which no two are equal. `count` is less than their number."""
    if points.shape[1] <= TREE_DIMENSIONS:
        from scipy.spatial import KDTree

        work.report(STAGE, 0, 1)
        distances, found = KDTree(points).query(points, range(2, count + 2), workers=work.threads)
        return Neighbours(found, distances)
    centred = points - np.median(points[sample(len(points), 1000)], axis=0)
    if len(points) <= EXACT_POINTS:
        cells, probed, recall = _Cells.of(centred, 1), 1, 1.0
    else:
        with work.heeding(STAGE):
            cells = _Cells.of(centred.astype(np.float32), int(np.sqrt(len(points))))
            probed, recall = _enough_cells(cells, centred, count)
    size = min(len(points) / work.threads, 2e6 * len(cells.members) / len(points) / probed, 20_000)
    blocks = spans(np.ones(len(points)), max(size, 200))
    rows = [cells.order[start:stop] for start, stop in blocks]
    parts = work.here(STAGE, _search, rows, cells, points, probed, count)
    back = np.argsort(cells.order)
    positions, distances = (np.concatenate(part)[back] for part in zip(*parts, strict=True))
    return Neighbours(positions, distances, recall)


@dataclass(frozen=True)
class _Cells:
    """The points, each with half its squared length appended, by their nearest centre."""

    points: np.ndarray
    centres: np.ndarray
    order: np.ndarray
    members: list[np.ndarray]
    contents: list[np.ndarray]

    @classmethod
    def of(cls, points: np.ndarray, count: int) -> "_Cells":
        some = points[sample(len(points), 30 * count)]
        centres = some[sample(len(some), count)]
        for _ in range(3):
            cell = _scores(some, _lifted(centres)).argmin(axis=1)
            centres = np.array([some[cell == c].mean(axis=0) for c in np.unique(cell)])
        centres = _lifted(centres)
        pieces = np.array_split(points, 1 + len(points) // 10_000)
        cell = np.concatenate([_scores(piece, centres).argmin(axis=1) for piece in pieces])
        order = np.argsort(cell, kind="stable")
        members = np.split(order, np.cumsum(np.bincount(cell, minlength=len(centres)))[:-1])
        return cls(points, centres, order, members, [_lifted(points[own]) for own in members])


def _lifted(points: np.ndarray) -> np.ndarray:
    return np.column_stack([-points, (points**2).sum(axis=1) / 2])


def _scores(points: np.ndarray, lifted: np.ndarray) -> np.ndarray:
    """Half the squared distances, less a constant for each row."""
    checkpoint()
    return np.column_stack([points, np.ones(len(points), points.dtype)]) @ lifted.T


def _search(
    cells: _Cells, exact: np.ndarray, probed: int, count: int, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    queries = cells.points[rows]
    wanted = nearest(_scores(queries, cells.centres), probed)[0]
    kept = np.tile(rows[:, None], count + 1)
    least = np.full(kept.shape, np.inf, queries.dtype)
    # Each point's own cell comes first, as that leaves the least to be merged in later.
    for part in wanted[:, :1], wanted[:, 1:]:
        order = np.argsort(part, axis=None, kind="stable")
        visited, first = np.unique(part.ravel()[order], return_index=True)
        for cell, asking in zip(visited, np.split(order, first[1:]), strict=False):
            asking = asking // part.shape[1]
            scores = _scores(queries[asking], cells.contents[cell])
            _keep(scores, asking, cells.members[cell], kept, least)
    distances = measured(exact, rows, kept)
    if (short := np.flatnonzero(np.isinf(least[:, -1]))).size and probed < len(cells.members):
        wider = _search(cells, exact, min(4 * probed, len(cells.members)), count, rows[short])
        kept[short, :-1], distances[short, :-1] = wider
        distances[short, -1] = np.inf
    columns, distances = nearest(distances, count)
    return np.take_along_axis(kept, columns, 1), distances


@compiled
def measured(points: np.ndarray, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Distances by differences, which products cannot give for near points. Infinite to itself."""
    distances = np.full(others.shape, np.inf)
    for i in range(len(rows)):
        for j in range(others.shape[1]):
            if others[i, j] != rows[i]:
                a, b, total = points[rows[i]], points[others[i, j]], 0.0
                for axis in range(len(a)):
                    total += (a[axis] - b[axis]) ** 2
                distances[i, j] = np.sqrt(total)
    return distances


def _enough_cells(cells: _Cells, points: np.ndarray, count: int) -> tuple[int, float]:
    """How many cells each point must look into, and the recall that this gives."""
    rows, probed = sample(len(points), CHECKED), FEWEST_CELLS
    reach = _search(cells, points, len(cells.members), count, rows)[1][:, -1:] * (1 + 1e-6)
    while True:
        recall = float((_search(cells, points, probed, count, rows)[1] <= reach).mean())
        if recall >= RECALL or probed >= MOST_CELLS:
            return probed, recall
        probed += (probed + 1) // 2


def with_twins(found: Neighbours, twin: np.ndarray, count: int) -> Neighbours:
    """From the neighbours among distinct items to those among all. `twin` gives each its item."""
    order = np.argsort(twin, kind="stable")
    first = np.r_[0, np.cumsum(np.bincount(twin))]
    positions, distances = _expand(found.positions, found.distances, twin, order, first, count)
    return Neighbours(positions, distances, found.recall)


@compiled
def _expand(
    near: np.ndarray,
    gaps: np.ndarray,
    twin: np.ndarray,
    order: np.ndarray,
    first: np.ndarray,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    positions, distances = np.zeros((len(twin), count), np.int64), np.zeros((len(twin), count))
    for i in range(len(twin)):
        filled, rank = 0, -1
        while filled < count:
            item = twin[i] if rank < 0 else near[twin[i], rank]
            for place in range(first[item], min(first[item + 1], first[item] + count + 1)):
                if order[place] != i and filled < count:
                    positions[i, filled] = order[place]
                    distances[i, filled] = 0.0 if rank < 0 else gaps[twin[i], rank]
                    filled += 1
            rank += 1
    return positions, distances
