"""A collection under a method, as a full matrix, as coordinates, or as an exact search.

Clustering, maps and neighbours all start here, so none of them needs an N × N matrix.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import Cancelled, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import landmarks as landmark_mds
from mfd_core.learn import neighbours
from mfd_core.learn.euclidean import euclidean
from mfd_core.learn.landmarks import Landmarks, Projection
from mfd_core.learn.neighbours import Neighbours, nearest
from mfd_core.method import registry
from mfd_core.method.distances.pairs import STAGE
from mfd_core.method.fitted import Fitted
from mfd_core.method.model import Search
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Progress, Work

LANDMARKS = Parameter(
    "landmarks",
    "Landmarks",
    "Compare every graph with only this many, and infer the other distances.",
    None,
    "int",
    low=2,
    high=2000,
    values=(8, 16, 24, 48, 96, 192),
    none="the exact distances",
)
#: Above this many graphs, no full matrix is made unless it is asked for.
FULL_MATRIX_GRAPHS = 3000
#: Where landmarks miss their goal, exact distances are worth this many seconds.
WORTH_WAITING = 30.0
#: The coordinates of a large collection keep this many axes.
MAX_AXES = 100
#: Distances below this share of the coordinates' size are rounding error.
NOISE = 1e-9


@dataclass(frozen=True)
class Space:
    """Exactly one of `points`, `matrix` and `search` is set."""

    fitted: Fitted
    key: Hashable
    points: np.ndarray | None = None
    matrix: np.ndarray | None = None
    landmarks: Landmarks | None = None
    search: Search | None = None

    def __len__(self) -> int:
        return len(self.fitted.graphs)

    def between(self, rows: Any, columns: Any = None) -> np.ndarray:
        """Distances from the graphs numbered `rows` to those numbered `columns`, or to all."""
        rows = np.asarray(rows)
        if self.matrix is not None:
            return self.matrix[rows] if columns is None else self.matrix[np.ix_(rows, columns)]
        if self.search is not None:
            whole = columns is None or 2 * len(columns) > len(self)
            if not whole:
                return self.search.between(rows, np.asarray(columns))
            distances = self.search.between(rows, None)
            return distances if columns is None else distances[:, columns]
        assert self.points is not None
        others = self.points if columns is None else self.points[columns]
        if others.shape[1] < 16 or len(rows) * len(others) < 100_000:
            return self._without_noise(euclidean(self.points[rows], others))
        return _by_products(self.points[rows], others)

    def nearest(
        self, rows: np.ndarray, among: np.ndarray, count: int, work: Work, others_only: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `rows`, its `count` nearest of `among`: their places in it, and distances."""

        def search(some: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            distances = self.between(some, among)
            if others_only:
                distances[some[:, None] == among] = np.inf
            return nearest(distances, min(count, len(among) - others_only))

        step = max(1, 2_000_000 // len(among))
        blocks = [rows[first : first + step] for first in range(0, len(rows), step)]
        parts = work.here(neighbours.STAGE, search, blocks)
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def twins(self) -> tuple[np.ndarray, np.ndarray]:
        """One graph of each set at distance 0, and for every graph its set's place among those."""

        def compute() -> tuple[np.ndarray, np.ndarray]:
            if self.search is not None:
                keys = self.search.keys()
            elif self.matrix is not None:
                keys = np.argmax(self.matrix <= NOISE * self.matrix.max(), axis=1)
            else:
                keys = _point_keys(self.coordinates())
            twin = pd.factorize(keys)[0]
            return np.unique(twin, return_index=True)[1], twin

        return cache.remember(("twins", self.key), compute)

    def distinct_neighbours(self, count: int, work: Work) -> Neighbours:
        """The nearest among the first part of `twins`, as places in it."""
        distinct = self.twins()[0]
        count = min(count, len(distinct) - 1)

        def compute() -> Neighbours:
            if self.points is None or not count:
                return Neighbours(*self.nearest(distinct, distinct, count, work))
            return neighbours.among_distinct(self.points[distinct], count, work)

        found = cache.remember(("neighbours", self.key, count), compute)
        if found.recall < neighbours.RECALL:
            warn([f"The search for neighbours finds only about {found.recall:.0%} of them."])
        return found

    def neighbours(self, count: int, work: Work) -> Neighbours:
        """Every graph's nearest others."""
        found = self.distinct_neighbours(count, work)
        return neighbours.with_twins(found, self.twins()[1], min(count, len(self) - 1))

    def coordinates(self) -> np.ndarray:
        """`points`, or classical MDS through up to 500 of the graphs."""
        if self.points is not None:
            return self.points

        def compute() -> np.ndarray:
            some, projection = self._projection()
            if self.matrix is not None:
                return projection(self.between(some).T)
            rows = np.array_split(np.arange(len(self)), 1 + len(self) // 10_000)
            return np.vstack([projection(self.between(part, some)) for part in rows])

        return cache.remember(("coordinates", self.key), compute)

    def _projection(self) -> tuple[np.ndarray, Projection]:
        """Some of the graphs, and the map from the distances to those onto `coordinates`."""
        if self.landmarks is not None:
            return self.landmarks.chosen, self.landmarks.projection
        some = self.sample(500)
        whole = cache.remember(
            ("projection", self.key), lambda: Projection.fit(self.between(some, some))
        )
        return some, whole if self.search is None else replace(whole, axes=whole.axes[:, :MAX_AXES])

    def sample(self, most: int) -> np.ndarray:
        return sample(len(self), most)

    def caveats(self, work: Work) -> tuple[str, ...]:
        graphs = self.fitted.graphs
        if self.landmarks is None:
            return self.fitted.caveats(graphs, None, work)
        found = self.fitted.caveats(graphs[self.landmarks.checked], None, work)
        if self.landmarks.error > landmark_mds.GOAL:
            found += (
                f"Distances inferred from landmarks are off by {self.landmarks.error:.0%} here, "
                "so near neighbours and outliers may be wrong. Use exact distances, on a sample "
                "if need be.",
            )
        return found

    def coordinate_caveats(self) -> tuple[str, ...]:
        """What to know where `coordinates` stand in for exact distances."""
        if self.points is not None:
            return ()
        some = np.random.default_rng(1).permutation(len(self))[:200]
        error = landmark_mds.error_of(self.coordinates()[some], self.between(some, some))
        if error <= landmark_mds.GOAL:
            return ()
        return (f"Distances between these coordinates are off the method's by {error:.0%}.",)

    def inference(self) -> str:
        """A sentence on how far to trust distances that came from landmarks; else nothing."""
        if self.landmarks is None:
            return ""
        return (
            f"{self.fitted.method.title} is inferred from {len(self.landmarks.chosen)} landmark "
            f"graphs. Measured on {len(self.landmarks.checked)} graphs, the distances are off by "
            f"{self.landmarks.error:.1%} (root mean square)."
        )

    def locate(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """Where new graphs lie among the `coordinates`."""
        if self.points is not None and self.landmarks is None:
            return self.fitted.embedding(graphs, work)
        some, projection = self._projection()
        return projection(self.fitted.distances(graphs, self.fitted.graphs[some], work))

    def reach(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """Distances from new graphs to all of the collection."""
        if self.points is None:
            return self.fitted.distances(graphs, self.fitted.graphs, work)
        return self._without_noise(euclidean(self.locate(graphs, work), self.points))

    def _without_noise(self, distances: np.ndarray) -> np.ndarray:
        """Copies of a graph get coordinates that differ in their last digits."""
        assert self.points is not None
        distances[distances <= NOISE * abs(self.points[:100]).max()] = 0
        return distances


def _point_keys(points: np.ndarray) -> np.ndarray:
    """Two projections on a fine grid: by one alone, some of a million points would meet."""
    lines = points @ np.random.default_rng(0).random((points.shape[1], 2))
    grid = np.rint(lines / (NOISE * abs(lines).max() + 1e-300)).astype(np.int64)
    return grid[:, 0] * 2**31 + grid[:, 1]


def check_landmarks(landmarks: Any) -> int | str | None:
    return landmarks if landmarks == "auto" else LANDMARKS.check(landmarks)


def space_of(fitted: Fitted, landmarks: int | str | None, work: Work) -> Space:
    """`landmarks` is a count, "auto" to use them where they save time at a small error, or None
    for exact distances as long as the collection allows."""
    graphs = fitted.graphs
    if fitted.has_embedding:
        return Space(fitted, fitted.key, points=fitted.embedding(graphs, work))
    count, small = (
        landmarks if isinstance(landmarks, int) else None,
        len(graphs) <= FULL_MATRIX_GRAPHS,
    )
    if count is None and (fitted.method.searches or (landmarks is None and small)):
        return _exact(fitted, work)
    key = fitted.key, "landmarks", count
    found = cache.remember(key, lambda: _choose(fitted, count, work))
    poor = count is None and found.error > landmark_mds.GOAL
    if poor and small and rough_seconds(graphs, fitted.name, None, fitted.settings) < WORTH_WAITING:
        return _exact(fitted, work)
    return Space(fitted, key, points=found.points, landmarks=found)


def _exact(fitted: Fitted, work: Work) -> Space:
    graphs = fitted.graphs
    if len(graphs) <= FULL_MATRIX_GRAPHS:
        return Space(fitted, fitted.key, matrix=fitted.distances(graphs, None, work))
    search = cache.remember(
        ("search", fitted.key), lambda: fitted.model.search(fitted.seen(graphs), work)
    )
    return Space(fitted, fitted.key, search=search)


def _choose(fitted: Fitted, count: int | None, work: Work) -> Landmarks:
    graphs, done = fitted.graphs, 0

    def relay(event: Progress) -> None:
        """Report the batches as one stage; their partial matrices mean nothing to the caller."""
        if event.stage != STAGE and not done:
            return work.report(event.stage, event.done, event.total)
        reached = done + landmark_mds.BATCH * (event.fraction if event.stage == STAGE else 0)
        # How many are needed shows only on the way, so the bar slows down rather than runs back.
        share = reached / count if count else 1 - 0.4 ** (reached / landmark_mds.FEWEST)
        return work.report("Comparing with landmarks", int(1000 * share), 1000)

    inner = Work(relay if work.progress else None, work.n_jobs)

    def to_some(chosen: np.ndarray) -> np.ndarray:
        nonlocal done
        distances = fitted.distances(graphs, graphs[chosen], inner)
        done += len(chosen)
        return distances

    def among(chosen: np.ndarray) -> np.ndarray:
        return fitted.distances(graphs[chosen], None, inner)

    try:
        seed = fitted.settings.get("random_state") or 0
        return landmark_mds.choose(len(graphs), to_some, among, count, seed)
    except Cancelled:
        raise Cancelled from None


def _by_products(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Many times faster than differences, with an error near 1e-8 of the points' spread."""
    centre = others.mean(axis=0)
    points, others = points - centre, others - centre
    sizes = np.einsum("ij,ij->i", points, points)[:, None] + np.einsum("ij,ij->i", others, others)
    # As `from_products`, but in place: its extra arrays slow a search for neighbours.
    squares = -2 * points @ others.T
    squares += sizes
    sizes *= 1e-14
    squares[squares <= sizes] = 0
    return np.sqrt(squares, out=squares)


def pairs_needed(
    count: int, method: str, landmarks: int | str | None, likely: int = landmark_mds.USUAL
) -> float:
    """About how many pairs `space_of` compares among `count` graphs, if "auto" takes `likely`."""
    entry = registry.lookup(method)
    if entry.has_embedding:
        return count
    searched = entry.searches and not isinstance(landmarks, int)
    if searched or (landmarks is None and count <= FULL_MATRIX_GRAPHS):
        return count * (count - 1) / 2
    chosen = landmarks if isinstance(landmarks, int) else likely
    return count * min(count, chosen) + min(count, landmark_mds.CHECKED) ** 2 / 2


def rough_seconds(
    graphs: GraphSet, method: str, landmarks: int | str | None, settings: dict[str, Any]
) -> float:
    """What `space_of` takes by a formula. Defaults rest on this, which never varies."""
    return registry.seconds_for(
        method, graphs, pairs_needed(len(graphs), method, landmarks), **settings
    )
