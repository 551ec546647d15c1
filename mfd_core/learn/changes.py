"""Change points and cycles in a sequence of points, with no count to choose.

Changes are sought from the start onwards, in stretches that grow by a quarter, so points that are
added at the end affect only the last stretch. Each change must pass a permutation test. A cycle is
taken out first, of overlapping windows only those that share nothing are tested, and so is only
what is new in each point. Penalised searches, such as those of `ruptures`, do none of this.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mfd_core.runtime.work import Work

LEVEL, SHUFFLES, SHORTEST = 0.005, 399, 3
#: The length of the first stretch that is searched, and of each next one as a multiple.
FIRST, GROWTH = 24, 1.25
#: Points a period apart must be nearer than those half a period apart, by this share.
CYCLIC = 0.15
#: The share that lasts is taken to be so much more than was measured, or 1 / √points if more.
MARGIN = 0.1
#: As a divisor, the growth of steps from one lag to two counts as so many standard errors at least.
SURE = 3


@dataclass(frozen=True)
class Change:
    #: The place of the first point after it.
    at: int
    p: float


def changes(
    points_of: Callable[[slice], np.ndarray],
    ticks: np.ndarray,
    period: int | None,
    overlap: int,
    work: Work,
    of_one_number: bool = False,
) -> list[Change]:
    """`ticks` are the points' times, as whole numbers that never fall; no change parts equal ones.

    `points_of` gives those of a stretch, on its own scale. Points less than `overlap` apart
    share some of their data.
    """
    shortest = max(SHORTEST, overlap, (period or 0) // 2)
    lasting = _lasting_by_residuals if of_one_number else _lasting_by_steps

    def stretch(start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """Its points less the cycle, and the places in it at which a change may stand."""
        places = np.flatnonzero(np.diff(ticks[start:stop])) + 1
        places = places[(places >= shortest) & (places <= stop - start - shortest)]
        return _less_cycle(points_of(slice(start, stop)), ticks[start:stop], period), places

    def first_change(start: int, end: int) -> Change | None:
        for stop in _stops(start, end, FIRST * overlap):
            own, places = stretch(start, stop)
            if not len(places) or (period and ticks[stop - 1] - ticks[start] < 2 * period - 1):
                continue
            gains = _gains(own, places)
            if stop < end and gains.argmax() == len(places) - 1:
                continue  # The change may lie a little later still.
            if (p := _p_value(own, places, overlap, lasting)) <= LEVEL:
                return Change(start + int(places[gains.argmax()]), p)
        return None

    found: list[Change] = []
    waiting = [(0, len(ticks))]
    while waiting:
        work.report("Looking for changes", len(found), len(found) + len(waiting))
        start, end = waiting.pop(0)
        if change := first_change(start, end):
            found.append(change)
            waiting += [(start, change.at), (change.at, end)]
    return sorted(found, key=lambda change: change.at)


def strengths(
    points: np.ndarray, ticks: np.ndarray, period: int | None, places: np.ndarray
) -> np.ndarray:
    """The share of the variation that each change explains, beyond the stronger ones."""
    gains, waiting = np.zeros(len(places)), [(0, len(points))]
    while waiting:
        start, stop = waiting.pop()
        if len(within := np.flatnonzero((places > start) & (places < stop))):
            own = _less_cycle(points[start:stop], ticks[start:stop], period)
            each = _gains(own, places[within] - start)
            best = within[each.argmax()]
            gains[best] = each.max()
            waiting += [(start, places[best]), (places[best], stop)]
    return gains / ((points**2).sum() or 1)


def _stops(start: int, end: int, length: int) -> Iterator[int]:
    """The ends of stretches that grow in length. Only the last depends on `end`."""
    while start + length < end:
        yield start + length
        length = round(length * GROWTH)
    yield end


def _gains(points: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The sum of squares that a cut at each place would explain."""
    sums = np.cumsum(points - points.mean(axis=0), axis=0)[places - 1]
    return (sums**2).sum(axis=1) * len(points) / (places * (len(points) - places))


def _p_value(
    points: np.ndarray, places: np.ndarray, overlap: int, lasting: Callable[[np.ndarray], float]
) -> float:
    """The test is on what is new in each point: itself, less what lasts of the one before."""
    if len(points := points[::overlap]) < 5:
        return 1.0
    points, places = points[1:] - lasting(points) * points[:-1], np.unique(places // overlap) - 1
    if not len(places := places[(places > 0) & (places < len(points))]):
        return 1.0
    random, seen = np.random.default_rng(0), _gains(points, places).max() * (1 - 1e-9) - 1e-12
    as_large = 0
    for _ in range(SHUFFLES):
        as_large += _gains(random.permutation(points), places).max() >= seen
        if 1 + as_large > LEVEL * (1 + SHUFFLES):
            return 1.0
    return (1 + as_large) / (1 + SHUFFLES)


def _lasting_by_steps(points: np.ndarray) -> float:
    """The share r of each point that lasts into the next.

    If x[t] = r x[t - 1] + noise, squared steps over two lags are 1 + r times those over one. Their
    medians are hardly moved by a few true changes. Fresh noise on top, such as a new count on each
    lasting tie, hides r from that ratio. But the steps then still grow r (1 + r) times as much from
    lag 2 to 4 as from lag 1 to 2. Too low an r gives false changes, so the larger one is used.
    """
    steps = [((points[lag:] - points[:-lag]) ** 2).sum(axis=1) for lag in (1, 2, 4)]
    one, two, four = map(np.median, steps)
    if one < 1e-12:
        return 0.0
    plain = two / one - 1 + max(MARGIN, 1 / np.sqrt(len(points)))
    error = 1.48 * np.median(abs(steps[0] - one)) / np.sqrt(len(points))
    growth = max(four - two, 0) / max(two - one, SURE * error, MARGIN * one)
    return float(np.clip(max(plain, np.sqrt(growth + 0.25) - 0.5), 0, 1))


def _lasting_by_residuals(points: np.ndarray) -> float:
    """The steps of a single number are too noisy for that. This is the autocorrelation that is left
    after the best cut, which runs low, and a margin."""
    cut = 1 + _gains(points, np.arange(1, len(points))).argmax()
    left = np.vstack([part - part.mean(axis=0) for part in np.split(points, [cut])])
    seen = (left[1:] * left[:-1]).sum() / ((left**2).sum() + 1e-12)
    return float(min(max(seen, 0) + 2.5 / np.sqrt(len(points)), 1))


def _less_cycle(points: np.ndarray, ticks: np.ndarray, period: int | None) -> np.ndarray:
    phases = ticks % (period or 1)
    sums = np.zeros((period or 1, points.shape[1]))
    np.add.at(sums, phases, points)
    return points - sums[phases] / np.bincount(phases)[phases, None]


def period_of(points: np.ndarray, ticks: np.ndarray) -> int | None:
    """In ticks, which must all differ. It must fit three times, and beat every shuffle."""
    span = int(ticks[-1]) + 1
    lags = np.arange(2, min(span // 3, 400) + 1)
    if not len(lags) or not np.diff(ticks).all() or span > 4 * len(ticks):
        return None

    def spectrum(values: np.ndarray) -> np.ndarray:
        grid = np.zeros((span, *values.shape[1:]))
        grid[ticks] = values
        return np.fft.rfft(grid, 2 * span, axis=0)

    present = spectrum(np.ones(len(ticks)))
    pairs = np.maximum(np.fft.irfft(abs(present) ** 2), 1)

    def gaps(values: np.ndarray) -> np.ndarray:
        """The mean squared distance at each lag."""
        squares = (spectrum((values**2).sum(axis=1)) * present.conj()).real
        return 2 * np.fft.irfft(squares - (abs(spectrum(values)) ** 2).sum(axis=1)) / pairs + 1e-12

    def dips(gap: np.ndarray) -> np.ndarray:
        return 1 - gap[lags] / gap[lags // 2]

    random, gap = np.random.default_rng(0), gaps(points)
    weights = np.sqrt(pairs[lags])
    chance = max((dips(gaps(random.permutation(points))) * weights).max() for _ in range(120))
    lowest = (gap[lags] <= gap[lags - 1]) & (gap[lags] <= gap[lags + 1])
    depth = np.where(lowest & (dips(gap) * weights > chance), dips(gap), 0)
    return int(lags[np.argmax(depth >= 0.85 * depth.max())]) if depth.max() > CYCLIC else None
