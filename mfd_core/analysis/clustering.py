"""The clustering methods: k-means on coordinates, MFD-KD, and spectral clustering."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, Space
from mfd_core.analysis.why.contrast import FromDistances
from mfd_core.errors import InputError, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.clustering import k_means, spectral, spectral_on_points
from mfd_core.learn.separation import islands, too_few
from mfd_core.method import registry
from mfd_core.method.distances.mfd.centres import fit_centres
from mfd_core.method.distances.mfd.models import METHODS as MFD
from mfd_core.method.distances.mfd.models import Mfd
from mfd_core.method.fitted import Fitted
from mfd_core.method.model import Method
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Callback, Work
from mfd_core.spectral.sums import mean_factor_norms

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
    method: str = ""
    algorithm: str = ""
    n_clusters: int = 0
    #: What the method cannot see, to say if it finds no gap.
    blind_to: str = ""
    #: For each cluster a number, which it shares with those that no gap parts from it.
    islands: np.ndarray = field(default_factory=lambda: np.zeros(1, int))

    @property
    def separated(self) -> bool:
        """Whether the distances show groups at all: some gap runs between these clusters."""
        return bool(self.islands.max() > 0)

    @property
    def sliced(self) -> bool:
        """Whether no gap was found, though there are graphs enough to show one."""
        return not self.separated and not too_few(self.labels)

    def in_words(self) -> str:
        """Whether there are clusters at all. It counts them from 1."""
        if len(self.islands) == 1:
            return "All the graphs are in one group."
        if not self.separated and not self.sliced:
            return "These groups have too few graphs to tell whether a gap parts them."
        if self.sliced:
            said = "No gap was found between these groups: they are slices of a continuum."
            return f"{said} {self.blind_to}".strip()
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
        rows: dict[str, Any] = {"method": self.method, "algorithm": self.algorithm}
        rows["graphs"] = len(self.labels)
        no = "too few to tell" if len(sizes) > 1 and not self.sliced else "no gap was found"
        rows["separated"] = "yes" if self.separated else no
        rows |= {f"with label {k}": size for k, size in enumerate(sizes[:MAX_PRINTED])}
        if len(sizes) > MAX_PRINTED:
            rows[f"in {len(sizes) - MAX_PRINTED:,} more clusters"] = sum(sizes[MAX_PRINTED:])
        if self.landmark_error is not None:
            rows["landmark error"] = f"{self.landmark_error:.1%}"
        return rows


@dataclass(frozen=True)
class Algorithm:
    """One way of clustering. The paper, and workspaces, add its suffix to the method's name."""

    name: str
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
    compiled = Mfd(**vars(fitted.model))  # Whichever solver the pairs have, centres need this one.
    graphs = fitted.seen(fitted.graphs)
    line = mean_factor_norms(graphs, None, 1e-4, work)
    first = k_means(line[:, None], n_clusters, seed)
    members = [np.flatnonzero(first == k) for k in range(first.max() + 1)]
    seeds = [part[np.argmin(abs(line[part] - line[part].mean()))] for part in members]
    # Graphs that MMFD cannot tell apart may still differ under MFD.
    seeds += [*np.random.default_rng(seed).permutation(len(graphs))[: n_clusters - len(seeds)]]
    centres = fit_centres(compiled, graphs, np.array(seeds), work)
    labels = _by_size(k_means(centres.distances, n_clusters, seed), graphs)
    from scipy.optimize import linear_sum_assignment

    means = [centres.distances[labels == k].mean(axis=0) for k in range(labels.max() + 1)]
    order = linear_sum_assignment(np.square(means))[1]
    found = islands(centres.distances, labels)
    return Clustering(labels, None, centres.objective, centres.distances[:, order], islands=found)


#: Best first.
ALGORITHMS = (
    Algorithm("k-means", "-km", "k-means", lambda method: True, _k_means, has_centres=True),
    Algorithm("spectral", "", "Spectral", lambda method: True, _spectral),
    Algorithm(
        "k-distributions", "-kd", "K-distributions", MFD.__contains__, None, _k_distributions
    ),
)


def nearest_to_centres(distances: np.ndarray) -> np.ndarray:
    """From a clustering's `centre_distances`: a row for each centre, of its six nearest graphs."""
    return np.argsort(distances, axis=0, kind="stable")[:6].T


def algorithms_for(method: str) -> dict[str, Algorithm]:
    """Those that suit a method, by the paper's names for them."""
    entry = registry.lookup(method)
    return {method + way.suffix: way for way in ALGORITHMS if way.suits(entry)}


def parts_of(name: Any) -> tuple[Any, str | None]:
    """The method and the algorithm in a name such as "mmfd-km". Most names hold no algorithm."""
    for way in ALGORITHMS:
        if way.suffix and isinstance(name, str) and name.endswith(way.suffix):
            method = name.removesuffix(way.suffix)
            return method, algorithm_named(way.name, method).name
    return name, None


def algorithm_named(name: Any, method: str) -> Algorithm:
    ways = algorithms_for(method)
    for in_paper, way in ways.items():
        if isinstance(name, str) and name in (way.name, in_paper):
            return way
    names = ", ".join(repr(way.name) for way in ways.values())
    raise InputError(f"{method} has no clustering algorithm {name!r}. Use: {names}.")


def under(lens: Lens, way: Algorithm, n_clusters: int, progress: Callback | None) -> Clustering:
    """The result is shared through the cache."""
    graphs, work, n_clusters = lens.graphs, lens.work(progress), N_CLUSTERS.check(n_clusters)
    if n_clusters > len(graphs):
        raise InputError(f"n_clusters is {n_clusters}, but there are only {len(graphs)} graphs.")
    on = lens.space(progress) if way.on_space else lens.fitted(progress)
    if isinstance(on, Fitted):
        warn(on.caveats(graphs, None, work))

    def compute() -> Clustering:
        if way.on_fitted:
            return way.on_fitted(lens.fitted(), n_clusters, lens.seed, work)
        assert way.on_space and isinstance(on, Space)
        error = on.landmarks.error if on.landmarks else None
        with work.heeding("Clustering"):
            labels = _by_size(way.on_space(on, n_clusters, lens.seed), graphs)
            return Clustering(labels, error, islands=islands(on.coordinates(), labels))

    clusters = cache.remember(("clusters", on.key, way.name, n_clusters, lens.seed), compute)
    if (formed := clusters.labels.max() + 1) < n_clusters:
        few = f"Too few graphs differ under {lens.entry.title} for {n_clusters} clusters"
        warn([f"{few}: there are {formed}."])
    asked: dict[str, Any] = {"method": lens.method, "algorithm": way.name, "n_clusters": n_clusters}
    labels = clusters.labels.view(FromDistances)
    return replace(clusters, labels=labels, blind_to=lens.blind_to, **asked)


def _by_size(labels: np.ndarray, graphs: GraphSet) -> np.ndarray:
    """Number the clusters in a way that changes little between nearby settings."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    sizes = np.bincount(
        codes, np.sqrt(2 * graphs.undirected.n_edges + graphs.n_nodes) / graphs.n_nodes
    )
    return np.argsort(np.lexsort((first, sizes / np.bincount(codes))))[codes]
