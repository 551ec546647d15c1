"""Whether there are gaps between clusters, or they are slices of one continuum.

Two neighbouring clusters are projected on the line between their centres, and Hartigan's dip test
(Hartigan and Hartigan, 1985) asks whether the projection has two modes. Each point is left out of
its own centre: in many dimensions it would otherwise pull the line its way, and open a gap.

The dip test cannot see a small group, however far off it lies. So the width of the empty stretch
between the two is tested as well.
"""

import functools

import numpy as np

from mfd_core.learn.euclidean import euclidean
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import checkpoint

#: The level of the test, which is shared among the cuts between clusters.
LEVEL = 0.05
#: The dip's p-value is multiplied by this, since the cut was chosen where it looks best.
CHOSEN = 2.5
#: Points are blurred by this share of the typical distance, so that ties open no gap.
BLUR = 0.06
#: So many points stand for two clusters, and each cluster is tested against so many others.
POINTS, NEAREST = 1000, 4
#: Beside a small cluster, only the nearest part of a large one counts, of so many times its size.
IMBALANCE = 3
#: Clusters without a gap are tried again in at most so many groups.
COARSEST = 4
#: That no gap was found means little unless two sides of so many points can be formed.
FEWEST = 15


def too_few(labels: np.ndarray) -> bool:
    """Whether a gap between these clusters could well have been missed."""
    return bool(min(len(labels) // 2, len(labels) - np.bincount(labels).max()) < FEWEST)


def islands(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A number for each cluster, which it shares with those that no gap parts from it.

    Many small clusters leave each test little to go on, so they are also tried in fewer groups.
    """
    from scipy.cluster.hierarchy import cut_tree, ward

    count, some = int(labels.max()) + 1, sample(len(points), 6 * POINTS)
    points, labels = points[some], labels[some]
    gaps = euclidean(points[sample(len(points), 100)])
    if count == 1 or not gaps.any():
        return np.zeros(count, int)
    blur = BLUR * float(np.median(gaps[gaps > 0]))
    found, centres = _parted(points, labels, count, blur)
    for fewer in range(min(count - 1, COARSEST), 1, -1):
        if found.any():
            break
        group = cut_tree(ward(centres), fewer)[:, 0]
        found = _parted(points, group[labels], int(group.max()) + 1, blur)[0][group]
    return found


def stand_apart(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each cluster, whether a gap parts it from every one of its nearest."""
    count, gaps = int(labels.max()) + 1, euclidean(points[sample(len(points), 100)])
    if count == 1 or not gaps.any():
        return np.zeros(count, bool)
    blur = BLUR * float(np.median(gaps[gaps > 0]))
    groups = [points[labels == k] for k in range(count)]
    groups = [group[sample(len(group), POINTS)] for group in groups]
    centres = np.array([group.mean(axis=0) for group in groups])
    # A single point can show no gap, and closes none.
    tested = np.flatnonzero([len(group) > 1 for group in groups])
    nearest = tested[np.argsort(euclidean(centres, centres)[:, tested], axis=1, kind="stable")]

    @functools.cache
    def parted(a: int, b: int) -> bool:
        checkpoint()
        return _p_value(groups[a], groups[b], blur) <= LEVEL / min(count - 1, NEAREST + 1)

    others = [row[row != k][:NEAREST].tolist() for k, row in enumerate(nearest)]
    return np.array(
        [bool(row) and all(parted(*sorted((k, j))) for j in row) for k, row in enumerate(others)]
    )


def _parted(
    points: np.ndarray, labels: np.ndarray, count: int, blur: float
) -> tuple[np.ndarray, np.ndarray]:
    """The islands of these very clusters, and the clusters' centres."""
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

    groups = [points[labels == k] for k in range(count)]
    centres = np.array([(group if len(group) else points).mean(axis=0) for group in groups])
    apart = euclidean(centres)
    tested = minimum_spanning_tree(apart / (apart.max() or 1) + 1).toarray() > 0
    tested[np.arange(count)[:, None], np.argsort(apart)[:, : NEAREST + 1]] = True
    joined = np.zeros((count, count), bool)
    for a, b in np.argwhere(np.triu(tested | tested.T, 1)):
        checkpoint()
        joined[a, b] = _p_value(groups[a], groups[b], blur) > LEVEL / (count - 1)
    return connected_components(joined, directed=False)[1], centres


def _p_value(first: np.ndarray, second: np.ndarray, blur: float) -> float:
    import diptest

    small, large = sorted((first, second), key=len)
    if len(small) < 2:
        return 1.0
    nearest = np.sort(_left_out(large, small))[: IMBALANCE * len(small)]
    places = np.r_[-_left_out(small, large), nearest]
    places = places[sample(len(places), POINTS)]
    places += blur * np.random.default_rng(0).standard_normal(len(places))
    return min(CHOSEN * float(diptest.diptest(places)[1]), _p_of_gap(np.sort(places)))


def _p_of_gap(places: np.ndarray) -> float:
    """Under one mode, a stretch is at least as dense as the sparser of its two sides.

    If k more points lie within w of one of its ends, it is then empty over a width g with a chance
    of at most (w / (w + g)) ** k. That is corrected for the number of stretches.
    """
    ends = np.arange(1, len(places) - 2)
    if not len(ends):
        return 1.0
    gaps = places[ends + 1] - places[ends]
    below, above = places[ends] - places[0], places[-1] - places[ends + 1]
    left = (below / (below + gaps)) ** ends
    right = (above / (above + gaps)) ** (len(places) - 2 - ends)
    return float(np.maximum(left, right).min() * len(ends))


def _left_out(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each point's place on the line towards its own centre, from halfway between the two."""
    far, centres = other.mean(axis=0), (own.sum(axis=0) - own) / (len(own) - 1)
    lines = centres - far
    lengths = np.linalg.norm(lines, axis=1)
    return ((own - (centres + far) / 2) * lines).sum(axis=1) / np.where(lengths > 0, lengths, 1)
