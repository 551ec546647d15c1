"""The clustering methods: k-means on coordinates, MFD-KD, and spectral clustering."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, Space
from mfd_core.errors import InputError, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.clustering import k_means, spectral, spectral_on_points
from mfd_core.learn.separation import islands
from mfd_core.method import registry
from mfd_core.method.distances.mfd.centres import fit_centres
from mfd_core.method.distances.mfd.models import METHODS as MFD
from mfd_core.method.distances.mfd.models import Mfd
from mfd_core.method.fitted import Fitted
from mfd_core.method.model import Method
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work
from mfd_core.spectral.sums import mean_factor_norms

T = TypeVar("T")
N_CLUSTERS = Parameter("n_clusters", "Clusters K", "How many groups to form.", 2, "int", low=1)
MAX_PRINTED = 12


@dataclass(frozen=True, repr=False)
class Clustering(Result):
    """The result of `cluster`.

    `labels` count from 0, from large and sparse graphs to small and dense ones. There are fewer
    clusters than asked for when too few graphs differ.
    """

    labels: np.ndarray
    #: If landmarks were used: the relative error of the distances that they gave.
    landmark_error: float | None = None
    #: MFD-KD only: its objective at the start and after each round.
    objective: np.ndarray | None = None
    #: MFD-KD only: (N, K) MFD from each graph to each centre; sort a column for its nearest graphs.
    centre_distances: np.ndarray | None = None
    #: What was asked for.
    algorithm: str = ""
    n_clusters: int = 0
    #: For each cluster a number, which it shares with those that no gap parts from it.
    islands: np.ndarray = field(default_factory=lambda: np.zeros(1, int))

    @property
    def separated(self) -> bool:
        """Whether the distances show groups at all: some gap runs between these clusters."""
        return bool(self.islands.max() > 0)

    def in_words(self) -> str:
        """Whether there are clusters at all. It counts them from 1."""
        if len(self.islands) == 1:
            return "All the graphs are in one group."
        if not self.separated:
            return "No gap was found between these groups: they are slices of a continuum."
        joined = [np.flatnonzero(self.islands == k) + 1 for k in range(self.islands.max() + 1)]
        runs = [f"{', '.join(map(str, run[:-1]))} and {run[-1]}" for run in joined if len(run) > 1]
        if not runs:
            return "There are clusters: a gap parts each from the others."
        return (
            f"There are clusters: gaps part the graphs into {len(joined)} groups. No gap was found "
            f"between clusters {', nor between '.join(runs)}."
        )

    def _facts(self) -> dict[str, Any]:
        sizes = np.bincount(self.labels).tolist()
        rows: dict[str, Any] = {"algorithm": self.algorithm, "graphs": len(self.labels)}
        rows["separated"] = "yes" if self.separated else "no gap was found"
        rows |= {f"with label {k}": size for k, size in enumerate(sizes[:MAX_PRINTED])}
        if len(sizes) > MAX_PRINTED:
            rows[f"in {len(sizes) - MAX_PRINTED:,} more clusters"] = sum(sizes[MAX_PRINTED:])
        if self.landmark_error is not None:
            rows["landmark error"] = f"{self.landmark_error:.1%}"
        return rows


@dataclass(frozen=True)
class Algorithm:
    """One way of clustering. Its name is the method's name and the suffix."""

    suffix: str
    title: str
    suits: Callable[[Method], bool]
    #: One of the two is set: it needs the distances between all graphs, or only the fitted method.
    on_space: Callable[[Space, int, int], np.ndarray] | None = None
    on_fitted: Callable[[Fitted, int, int, Work], Clustering] | None = None
    #: Whether a new graph joins the nearest centre, rather than the nearest graph's cluster.
    has_centres: bool = False


def _k_means(space: Space, n_clusters: int, seed: int) -> np.ndarray:
    return k_means(space.coordinates(), n_clusters, seed)


def _spectral(space: Space, n_clusters: int, seed: int) -> np.ndarray:
    if len(space) <= FULL_MATRIX_GRAPHS:
        return spectral(space.between(np.arange(len(space))), n_clusters, seed)
    return spectral_on_points(space.coordinates(), n_clusters, seed)


def _k_distributions(fitted: Fitted, n_clusters: int, seed: int, work: Work) -> Clustering:
    """Centres start from k-means on the mean factors; labels are k-means on distances to them."""
    assert isinstance(fitted.model, Mfd)
    graphs = fitted.seen(fitted.graphs)
    line = mean_factor_norms(graphs, None, 1e-4, work)
    first = k_means(line[:, None], n_clusters, seed)
    members = [np.flatnonzero(first == k) for k in range(first.max() + 1)]
    seeds = [part[np.argmin(abs(line[part] - line[part].mean()))] for part in members]
    # Graphs that MMFD cannot tell apart may still differ under MFD.
    seeds += [*np.random.default_rng(seed).permutation(len(graphs))[: n_clusters - len(seeds)]]
    centres = fit_centres(fitted.model, graphs, np.array(seeds), work)
    labels = _by_size(k_means(centres.distances, n_clusters, seed), graphs)
    from scipy.optimize import linear_sum_assignment

    means = [centres.distances[labels == k].mean(axis=0) for k in range(labels.max() + 1)]
    order = linear_sum_assignment(np.square(means))[1]
    found = islands(centres.distances, labels)
    return Clustering(labels, None, centres.objective, centres.distances[:, order], islands=found)


#: Best first.
ALGORITHMS = (
    Algorithm("-km", "k-means", lambda method: True, _k_means, has_centres=True),
    Algorithm("", "Spectral", lambda method: True, _spectral),
    Algorithm("-kd", "K-distributions", lambda method: method in MFD, on_fitted=_k_distributions),
)


def algorithms_for(method: str) -> dict[str, Algorithm]:
    entry = registry.lookup(method)
    return {method + way.suffix: way for way in ALGORITHMS if way.suits(entry)}


def methods_behind() -> dict[str, str]:
    """For each algorithm's name, the method that it rests on."""
    return {name: method for method in registry.METHODS for name in algorithms_for(method)}


def look_up(algorithm: Any, known: Mapping[str, T]) -> T:
    if not isinstance(algorithm, str) or algorithm not in known:
        raise InputError(f"There is no clustering method {algorithm!r}. Use: {', '.join(known)}.")
    return known[algorithm]


def cluster(
    on: Space | Fitted, algorithm: str, n_clusters: int, seed: int, work: Work
) -> Clustering:
    """`on` is what the algorithm needs. The result is shared through the cache."""
    fitted = on.fitted if isinstance(on, Space) else on
    way = algorithms_for(fitted.name)[algorithm]

    def compute() -> Clustering:
        if way.on_fitted:
            return way.on_fitted(fitted, n_clusters, seed, work)
        assert way.on_space and isinstance(on, Space)
        error = on.landmarks.error if on.landmarks else None
        with work.heeding("Clustering"):
            labels = _by_size(way.on_space(on, n_clusters, seed), fitted.graphs)
            return Clustering(labels, error, islands=islands(on.coordinates(), labels))

    found = cache.remember(("clusters", on.key, algorithm, n_clusters, seed), compute)
    if (formed := found.labels.max() + 1) < n_clusters:
        title = fitted.method.title
        warn(
            [f"Too few graphs differ under {title} for {n_clusters} clusters: there are {formed}."]
        )
    return replace(found, algorithm=algorithm, n_clusters=n_clusters)


def _by_size(labels: np.ndarray, graphs: GraphSet) -> np.ndarray:
    """Number the clusters in a way that changes little between nearby settings."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    sizes = np.bincount(codes, np.sqrt(2 * graphs.n_edges + graphs.n_nodes) / graphs.n_nodes)
    return np.argsort(np.lexsort((first, sizes / np.bincount(codes))))[codes]
