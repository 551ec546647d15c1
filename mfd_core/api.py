"""The public functions on distances and clusters: each validates, looks up and calls.

Wherever `graphs` stands, a `GraphSet` or a list of NetworkX graphs, NumPy arrays or SciPy sparse
matrices will do. `**settings` are the method's parameters; `methods()` lists them. `progress` is
called with an object that has `stage`, `done`, `total`, `fraction` and `partial`, and cancels the
call by returning True. `n_jobs` is the number of threads, all cores by default.
"""

import copy
import warnings
from typing import Any

import numpy as np

from mfd_core import grouping, registry
from mfd_core.analysis import inspection, mapping
from mfd_core.distances import alignment
from mfd_core.distances.mfd import PublishedMfd, beta_for, typical_spread
from mfd_core.errors import InputError
from mfd_core.graphs.convert import as_graphs, concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import two_sample
from mfd_core.learn.scores import Scores, scores
from mfd_core.method import RANDOM_STATE, RANK, Method, euclidean
from mfd_core.runtime.work import Callback, Work
from mfd_core.space import Space, sample, space_of


def methods() -> dict[str, Method]:
    """Every method by name, with its `title`, `summary`, `kind` and `parameters`."""
    return dict(registry.METHODS)


def mmfd_embedding(
    graphs: Any,
    rank: int | None = None,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N,) values of g = sqrt(1ᵀ|A|1) / n, whose differences are MMFD (Fan 2025, Theorem 2.4).

    Exact up to 16 nodes and within `tol=1e-4` relative beyond; `tol=0` forces the dense solver.
    """
    return embed(graphs, "mmfd", rank=rank, progress=progress, n_jobs=n_jobs, **settings)[:, 0]


def embed(
    graphs: Any,
    method: str = "mmfd",
    *,
    landmarks: int | str | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N, k) coordinates whose Euclidean distances are the method's, or close to them.

    A method without an embedding of its own goes through classical or landmark MDS.
    """
    work = Work(progress, n_jobs)
    return space_for(graphs, method, landmarks, work, settings).coordinates().copy()


def pairwise_distances(
    graphs: Any,
    other: Any = None,
    method: str = "mmfd",
    *,
    landmarks: int | str | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N, N) distances, symmetric with a zero diagonal; or (N, M), fitted on `other`.

    With `landmarks`, a count or "auto", the distances are inferred from those to a few graphs.
    """
    work = Work(progress, n_jobs)
    fitted, left, right = _fit_on_sides(graphs, other, method, work, settings)
    if landmarks is None or fitted.method.has_embedding:
        distances = fitted.distances(left, right, work).copy()
        _warn(fitted.caveats(left, right, work))
        return distances
    registry.check_matrix_size(len(left), len(fitted.graphs))
    space = space_of(fitted, landmarks, work)
    _warn(space.caveats(work))
    return euclidean(space.coordinates()) if right is None else space.reach(left, work)


def kernel_matrix(
    graphs: Any,
    other: Any = None,
    method: str = "e-oa",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N, N) or (N, M) kernel values. For a distance D: exp(−D² / (5 · mean D)²)."""
    work = Work(progress, n_jobs)
    fitted, left, right = _fit_on_sides(graphs, other, method, work, settings)
    values = fitted.kernel(left, right, work).copy()
    _warn(fitted.caveats(left, right, work))
    return values


def align(
    g1: Any,
    g2: Any,
    rank: int | None = 30,
    beta: float = 0.1,
    rho: float = alignment.RHO.default,
    max_iter: int = 10,
    tol: float = alignment.STEP_TOL.default,
    n_starts: int = alignment.STARTS.default,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> alignment.Alignment:
    """MFD between two graphs by Algorithm 2 of Fan 2025, with every step kept.

    `rank` is d, `rho` ρ, `max_iter` T and `tol` ε. The first start is the identity on the
    canonical factors, the second matches the clouds' principal axes, and the others are random.
    """
    pair, work = pair_of(g1, g2), Work(progress, n_jobs)
    settings |= {"rank": rank, "beta": beta, "max_iter": max_iter, "solver": "algorithm-2"}
    fitted = registry.fit("mfd", pair, work, **settings)
    assert isinstance(fitted.model, PublishedMfd)
    rho, tol = alignment.RHO.check(rho), alignment.STEP_TOL.check(tol)
    return fitted.model.align(fitted.seen(pair), rho, tol, alignment.STARTS.check(n_starts), work)


def cluster(
    graphs: Any,
    n_clusters: int,
    method: str = "mmfd-km",
    *,
    landmarks: int | str | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> grouping.Clustering:
    """Cluster graphs: "<distance>-km" by k-means on an embedding, "mfd-kd" by Algorithm 3, and a
    distance's own name by spectral clustering, which takes landmarks above 3,000 graphs."""
    graphs, work = checked(graphs), Work(progress, n_jobs)
    found = grouping.group(graphs, n_clusters, method, landmarks, work, **settings)
    fitted = registry.fit(grouping.distance_behind(method), graphs, work, **settings)
    if method == "mfd-kd":
        _warn(fitted.caveats(graphs, None, work))
    else:
        _warn(space_of(fitted, landmarks, work).caveats(work))
    return copy.deepcopy(found)


def clustering_scores(true: Any, found: Any) -> Scores:
    """ACC, NMI and ARI of the clusters `found` against the classes `true`, as fractions."""
    return scores(true, found)


def graph_map(
    graphs: Any,
    method: str = "mmfd",
    *,
    kind: str = mapping.KIND.default,
    perplexity: int = mapping.PERPLEXITY.default,
    landmarks: int | str | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N, 2) places on a "t-SNE" or "MDS" map. Graphs at distance 0 share a place."""
    work = Work(progress, n_jobs)
    space = space_for(graphs, method, landmarks, work, settings)
    return mapping.map_of(space, kind, perplexity, work).places.copy()


def outlier_scores(
    graphs: Any,
    method: str = "mmfd",
    *,
    landmarks: int | str | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """(N,) minus the log of each graph's kernel density among the others: high is odd."""
    work = Work(progress, n_jobs)
    space = space_for(graphs, method, landmarks, work, settings)
    return inspection.outlier_scores(space, work).copy()


def two_sample_test(
    first: Any,
    second: Any,
    method: str = "mmfd",
    *,
    test: str = "permutation",
    n_permutations: int = 999,
    random_state: int | None = 0,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> two_sample.Verdict:
    """Whether two groups of graphs come from one distribution: `.p_value` and `.statistic`.

    "permutation" shuffles the groups under the energy statistic, and "paired-t" is the test of Fan
    2025, appendix C.1. At most 1,000 graphs of each group are used.
    """
    groups, work = [checked(first), checked(second)], Work(progress, n_jobs)
    groups = [group[sample(len(group), two_sample.MAX_GROUP)] for group in groups]
    pooled, seed = concatenate(groups), RANDOM_STATE.check(random_state) or 0
    distances = registry.fit(method, pooled, work, **settings).distances(pooled, None, work)
    return two_sample.verdict(distances, len(groups[0]), test, n_permutations, seed)


def attribute_graphs(graphs: Any, **settings: Any) -> GraphSet:
    """The augmented graphs that `attributes="append"` compares; node j's twin is node n + j.

    It takes `bandwidth`, `neighbors` and `tie_weight`.
    """
    graphs = checked(graphs)
    return registry.fit("mmfd", graphs, Work(), **settings | {"attributes": "append"}).seen(graphs)


def suggest_beta(graphs: Any, rank: int | None = 30) -> float:
    """A β that suits the scale of the edge weights, so that MFD's kernel is not saturated."""
    return beta_for(typical_spread(checked(graphs), RANK.check(rank), Work()))


def checked(graphs: Any) -> GraphSet:
    graphs = as_graphs(graphs)
    if not len(graphs):
        raise InputError("There are no graphs.")
    return graphs


def space_for(
    graphs: Any, method: str, landmarks: int | str | None, work: Work, settings: dict[str, Any]
) -> Space:
    return space_of(registry.fit(method, checked(graphs), work, **settings), landmarks, work)


def pair_of(g1: Any, g2: Any) -> GraphSet:
    both = [as_graphs(g1), as_graphs(g2)]
    for name, graphs in zip(("g1", "g2"), both, strict=True):
        if len(graphs) != 1:
            raise InputError(f"{name} must be one graph, not {len(graphs):,}.")
    return concatenate(both)


def _fit_on_sides(
    graphs: Any, other: Any, method: str, work: Work, settings: dict[str, Any]
) -> tuple[registry.Fitted, GraphSet, GraphSet | None]:
    if isinstance(other, str):
        raise InputError(f"The second argument is other graphs. Write method={other!r}.")
    left, right = checked(graphs), None if other is None else checked(other)
    return registry.fit(method, right or left, work, **settings), left, right


def _warn(caveats: tuple[str, ...]) -> None:
    for caveat in caveats:
        warnings.warn(caveat, stacklevel=3)
