"""A collection's map, by t-SNE or MDS, and where new graphs fall on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.space import Space
from mfd_core.learn import maps, neighbours, tsne
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.display import Values
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

KIND = Parameter(
    "kind",
    "Map",
    "t-SNE keeps near neighbours together but distorts gaps and sizes. MDS keeps large distances.",
    "t-SNE",
    "choice",
    values=("t-SNE", "MDS"),
)
PERPLEXITY = Parameter(
    "perplexity",
    "Perplexity",
    "Roughly how many neighbours of each graph t-SNE tries to keep close.",
    15,
    "int",
    low=1,
    values=(2, 5, 10, 15, 30, 50, 100),
)
#: In a huge collection each graph pulls on fewer neighbours, to keep near so many links in all.
MAX_LINKS = 8_000_000
#: A map moves on from the usual one if that still shows this share of true neighbours.
KEPT = 0.6
STAGE = "Laying out the map"
#: With fewer distinct graphs than this, t-SNE has nothing to go on and MDS is used.
FEWEST_FOR_TSNE = 12
NEIGHBOURS = 10


@dataclass(frozen=True)
class Map:
    places: np.ndarray
    #: The kind that was used.
    kind: str
    #: The graphs that the layout was fitted on, if not all. Only saved maps have any.
    mapped: np.ndarray | None = None


class Places(Values):
    """A `Map` as users get it: an (N, 2) array."""

    kind: str
    mapped: np.ndarray | None


@dataclass(frozen=True)
class Origin:
    """The choices that a map was made under."""

    method: str
    settings: dict[str, Any]
    landmarks: int | None
    kind: str
    perplexity: int

    @classmethod
    def of(cls, space: Space, kind: str, perplexity: int) -> "Origin":
        landmarks = len(space.landmarks.chosen) if space.landmarks else None
        return cls(space.fitted.method.name, space.fitted.settings, landmarks, kind, perplexity)

    def agrees(self, other: "Origin") -> bool:
        """A setting that only one of them knows, being from another release, is not compared."""
        shared = self.settings.keys() & other.settings.keys()
        return all(self.settings[name] == other.settings[name] for name in shared) and all(
            getattr(self, name) == getattr(other, name) for name in ("method", "kind", "perplexity")
        )


@dataclass(frozen=True)
class SavedMap:
    map: Map
    origin: Origin


def first_map(space: Space) -> Map:
    """Classical MDS: instant, and the start of t-SNE."""

    def compute() -> Map:
        graphs = space.fitted.graphs
        guides = np.column_stack([np.log(graphs.n_nodes), graphs.n_edges / graphs.n_nodes])
        return Map(maps.flatten(space.coordinates(), guides), "MDS")

    return cache.remember(("mds", space.key), compute)


def map_of(space: Space, kind: str, perplexity: int, work: Work, usual: Space | None = None) -> Map:
    """Progress carries the layout so far as a `Map`.

    t-SNE moves on from the map of the `usual` space, that of the default settings. So the picture
    stays steady under a slider, and yet depends on nothing but the settings.
    """
    if KIND.check(kind) == "MDS":
        return first_map(space)
    usual = usual or space
    is_usual = usual.key == space.key and perplexity == PERPLEXITY.default

    def compute() -> Map:
        before = None if is_usual else map_of(usual, kind, PERPLEXITY.default, work)
        with work.heeding(STAGE):
            return _tsne(space, perplexity, before, work)

    return cache.remember(("t-sne", space.key, PERPLEXITY.check(perplexity), usual.key), compute)


def _tsne(space: Space, perplexity: int, before: Map | None, work: Work) -> Map:
    # Graphs at distance 0 are laid out once, so they stay one point.
    distinct, twin = space.twins()
    if len(distinct) < FEWEST_FOR_TSNE:
        return first_map(space)
    start = before or first_map(space)
    work.report(STAGE, 0, 1, start)
    steady = perplexity == PERPLEXITY.default and start.kind == "t-SNE"
    perplexity = min(perplexity, (len(distinct) - 1) // 3)
    count = int(np.clip(MAX_LINKS // len(distinct), perplexity + 5, None).clip(max=3 * perplexity))
    near = space.distinct_neighbours(count, work)
    work.report(STAGE, 0, 1, start)
    places = start.places[distinct]
    steady = steady and _kept(near.positions, places) >= KEPT
    schedule = tsne.ONWARD if steady else tsne.AFRESH
    total = sum(steps for steps, _ in schedule)
    joined, places = tsne.affinities(near, perplexity), places if steady else tsne.seed_from(places)
    for done, layout in tsne.layouts(joined, places, schedule, work.threads):
        found = Map(layout[twin], "t-SNE")
        work.report(STAGE, done, total, found)
    return found


def _kept(near: np.ndarray, places: np.ndarray) -> float:
    """The share of the graphs' neighbours on a map that are among those that they have now."""
    some = sample(len(places), 1000)
    seen = maps.nearest_on(places, some, min(NEIGHBOURS, near.shape[1]))
    return float((seen[:, :, None] == near[some, None]).any(axis=2).mean())


def trust(space: Space, places: np.ndarray, work: Work) -> np.ndarray:
    """For each graph, the share of its ten nearest on the map that truly are its nearest.

    In a large collection only a sample is measured, and the others get NaN.
    """

    def compute() -> np.ndarray:
        n = len(space)
        if n <= 2:
            return np.ones(n)
        count = min(NEIGHBOURS, (n - 1) // 2)
        if space.points is not None and n <= neighbours.EXACT_POINTS:
            return _trust_of_points(space, maps.nearest_on(places, np.arange(n), count), work)
        measured, step = space.sample(max(100, 25_000_000 // n)), max(1, 2_000_000 // n)
        seen = maps.nearest_on(places, measured, count)

        def check(first: int) -> np.ndarray:
            own = measured[first : first + step]
            return maps.preservation(space.between(own), own, seen[first : first + step])

        shares = np.full(n, np.nan)
        parts = work.here("Checking the map", check, range(0, len(measured), step))
        shares[measured] = np.concatenate(parts)
        return shares

    return cache.remember(("trust", space.key, digest_of(places)), compute)


def _trust_of_points(space: Space, seen: np.ndarray, work: Work) -> np.ndarray:
    """As `maps.preservation`, but from the neighbours that the usual map has already found."""
    distinct, twin = space.twins()
    near = space.distinct_neighbours(3 * PERPLEXITY.default, work)
    reach = neighbours.with_twins(near, twin, seen.shape[1]).distances[:, -1:] * (1 + 1e-9)
    points = space.coordinates()[distinct[twin]]
    return (neighbours.measured(points, np.arange(len(space)), seen) <= reach).mean(axis=1)


def place_new(distances: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Places on the map for new graphs, from their distances to the whole collection."""
    return maps.place(*neighbours.nearest(distances, 3), places)
