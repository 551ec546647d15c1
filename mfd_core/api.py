"""The public functions. Those that answer a question are short forms of a `Study`, and choose as it
does. The measurements each have a default method of their own, whose settings are a `Study`'s too.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis import mapping, node_matching, two_graphs
from mfd_core.analysis.clustering import Clustering
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.prediction.predictor import Predictor
from mfd_core.analysis.prediction.problem import Search
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.analysis.verdict import Verdict
from mfd_core.analysis.why.explanation import Explanation
from mfd_core.errors import InputError, warn
from mfd_core.graphs import cuts
from mfd_core.graphs.convert import checked, concatenate, one_graph, positions_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.frames import as_graphs
from mfd_core.learn.scores import Scores, scores
from mfd_core.method import registry
from mfd_core.method.distances.mfd import alignment, models
from mfd_core.method.kernels.matching import NodeCloud, NodeMatching
from mfd_core.method.model import Method
from mfd_core.parameters import RANK
from mfd_core.runtime.display import Values
from mfd_core.runtime.work import Callback, Work
from mfd_core.session.docstrings import documented
from mfd_core.session.study import Study, varied


def methods() -> dict[str, Method]:
    """Every method by name.

    Parameters: none.
    Returns: for each its `title`, `summary`, `kind` and `parameters`.
    Example:
        >>> names = [each.name for each in mfd.methods()["mfd"].parameters]
    """
    return dict(registry.METHODS)


@documented
def mmfd_embedding(
    graphs: Any,
    rank: int | None = None,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """g = sqrt(1ᵀ|A|1) / n, whose differences are MMFD (Fan 2025, Theorem 2.4).

    Returns: (N,) values, exact up to 16 nodes and within `tol=1e-4` relative beyond.
    Example:
        >>> exact = mfd.mmfd_embedding(graphs, tol=0)
    """
    return embed(graphs, "mmfd", rank=rank, progress=progress, n_jobs=n_jobs, **settings)[:, 0]


@documented
def embed(
    graphs: Any,
    method: str = "mmfd",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """Coordinates whose Euclidean distances are the method's, or close to them.

    Returns: (N, k) coordinates; by classical or landmark MDS if the method has none of its own.
    Example:
        >>> points = mfd.embed(graphs, "probe-mmfd")
    """
    space = Lens(checked(graphs), method, settings, n_jobs).space(progress)
    warn(space.coordinate_caveats())
    return space.coordinates().copy()


@documented
def pairwise_distances(
    graphs: Any,
    other: Any = None,
    method: str = "mmfd",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """The distances between graphs. They are exact, unless `landmarks` is a count or "auto".

    Returns: (N, N) distances, symmetric with a zero diagonal; or (N, M).
    Example:
        >>> distances = mfd.pairwise_distances(graphs, method="mfd", rank=5)
    """
    left, right = _sides(graphs, other)
    lens = Lens(right or left, method, settings, n_jobs)
    return lens.distances(None, progress) if right is None else lens.distances_from(left, progress)


@documented
def kernel_matrix(
    graphs: Any,
    other: Any = None,
    method: str = "e-oa",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> np.ndarray:
    """A kernel's values between graphs. For a distance D, those of exp(−D² / (5 · mean D)²).

    Returns: (N, N) or (N, M) values.
    Example:
        >>> kernel = mfd.kernel_matrix(graphs, method="wl", rounds=2)
    """
    left, right = _sides(graphs, other)
    return Lens(right or left, method, settings, n_jobs).kernel(left, right, progress)


@documented
def align(
    g1: Any,
    g2: Any,
    rank: int | None = 30,
    beta: float | None = None,
    rho: float = alignment.RHO.default,
    max_iter: int = models.MAX_ITER.default,
    tol: float = alignment.STEP_TOL.default,
    n_starts: int = alignment.STARTS.default,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> alignment.Alignment:
    """MFD between two graphs by Algorithm 2 of Fan 2025, with every step kept.

    Parameters:
        g1: the graph whose cloud stays fixed.
        g2: the graph whose cloud turns.
        beta: β, the kernel's sharpness. None is 0.1, or what suits the scale of the weights.
        rho: ρ, how strongly each step is held to the one before.
        max_iter: T, the most steps.
        tol: ε. A run stops when ‖ΔR‖ / √d falls below it.
        n_starts: how many. The first is the identity, the second matches the clouds' axes.
    Returns: the best run's `distance`, `rotation`, `history` and `steps`; `factors`; all `runs`.
    Example:
        >>> history = mfd.align(graphs[0], graphs[40]).history
    """
    pair = concatenate([one_graph(g1, "g1"), one_graph(g2, "g2")])
    settings |= {"rank": rank, "max_iter": max_iter, "solver": "algorithm-2"}
    lens = Lens(pair, "mfd", settings | ({} if beta is None else {"beta": beta}), n_jobs)
    return two_graphs.aligned(lens, pair, progress, rho, tol, n_starts)


@documented
def cluster(
    graphs: Any,
    n_clusters: int | None = None,
    method: str | None = None,
    algorithm: str | None = None,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Clustering:
    """Cluster graphs. The paper's names "mmfd-km" and "mfd-kd" give a method and an algorithm.

    Returns: (N,) `labels` from 0, and the `method` and `algorithm`. `separated` says whether a gap
        was found between the clusters, and `sliced` that enough graphs show none.
    Example:
        >>> labels = mfd.cluster(graphs, 4).labels
    """
    study = _study(graphs, method, n_jobs, settings)
    return study.cluster(n_clusters, algorithm, progress=progress)


def clustering_scores(true: Any, found: Any) -> Scores:
    """How well clusters agree with classes.

    Parameters:
        true: each graph's class.
        found: each graph's cluster.
    Returns: `acc`, `nmi` and `ari`, as fractions.
    Example:
        >>> ari = mfd.clustering_scores(graphs.labels, mfd.cluster(graphs, 4).labels).ari
    """
    return scores(true, found)


@documented
def graph_map(
    graphs: Any,
    method: str | None = None,
    *,
    kind: str | None = None,
    perplexity: int | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> mapping.Places:
    """A map on which close graphs are alike. Graphs at distance 0 share a place.

    Returns: (N, 2) places, with the `method` and `kind` that were used.
    Example:
        >>> figure = mfd.plots.scatter_map(mfd.graph_map(graphs), graphs.labels)
    """
    return _study(graphs, method, n_jobs, settings).map(kind, perplexity, progress=progress)


@documented
def outlier_scores(
    graphs: Any,
    method: str | None = None,
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Values:
    """Each graph's mean distance to its ten nearest.

    Returns: (N,) scores, with the `method`. High is odd.
    Example:
        >>> oddest = graphs.names[mfd.outlier_scores(graphs).argmax()]
    """
    return _study(graphs, method, n_jobs, settings).outlier_scores(progress=progress)


@documented
def two_sample_test(
    first: Any,
    second: Any,
    method: str | None = None,
    *,
    test: str = "permutation",
    n_permutations: int = 999,
    unit: str | bool | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Verdict:
    """Whether two groups of graphs come from one distribution: `Study.test` on both together.

    Parameters:
        first: one group of graphs.
        second: the other.
    Returns: the `p_value`, the `statistic` and the `method`.
    Example:
        >>> p = mfd.two_sample_test(graphs[:30], graphs[30:60]).p_value
    """
    groups = [checked(first), checked(second)]
    study = Study(concatenate(groups), method, unit=unit, n_jobs=n_jobs, **settings)
    is_first = np.arange(len(study.graphs)) < len(groups[0])
    return study.test(is_first, test=test, n_permutations=n_permutations, progress=progress)


@documented
def explain(
    graphs: Any,
    group: Any,
    against: Any = None,
    adjust: Sequence[str] = (),
    *,
    unit: str | bool | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
) -> Explanation:
    """What sets a group apart from the rest, or from another. docs/explaining.md has the tests.

    Returns: a `summary`, and the tables `patterns`, `edges`, `nodes`, `columns` and `statistics`.
    Example:
        >>> summary = mfd.explain(graphs, {"class": "Geometric"}).summary
    """
    study = _study(graphs, None, n_jobs, {}, unit)
    return study.explain(group, against, adjust, progress=progress)


@documented
def find(
    graphs: Any, pattern: Any, *, progress: Callback | None = None, n_jobs: int | None = None
) -> np.ndarray:
    """Search by structure. A search that reaches its limit warns.

    A "label" on a node or an edge must match; without one, any does. A match may have further
    edges, unless `pattern.graph["induced"]` is set, as it is in the patterns that `explain` gives.
    A finding's name gives exactly its members.

    Returns: the positions of the graphs that contain the pattern.
    Example:
        >>> with_triangles = graphs[mfd.find(graphs, "1-2-3-1")]
    """
    return _study(graphs, None, n_jobs, {}).find(pattern, progress=progress)


@documented
def split(
    network: Any,
    by: str = "ego",
    *,
    radius: int = 1,
    sample: int | None = None,
    window: float | str | None = None,
    step: float | str | None = None,
    time: str | None = None,
    dayfirst: bool | None = None,
    repeats: str | None = None,
    progress: Callback | None = None,
) -> GraphSet:
    """Cut one network into many graphs. docs/one-network.md has the details.

    Parameters:
        network: one graph, or a DataFrame with a row for each edge.
        by: "ego", "communities" or "components"; for a log also "time", or a column of layers.
        radius: an ego network's reach in steps.
        sample: how many centres to take at random.
        window, step, time, dayfirst, repeats: as for `read_graphs`. A window is suggested.
    Returns: the collection.
    Example:
        >>> egos = mfd.split(graphs[0], by="ego")
    """
    network = as_graphs(network) if isinstance(network, pd.DataFrame) else network
    cut: dict[str, Any] = {"window": window, "step": step, "time": time, "dayfirst": dayfirst}
    return cuts.split(
        network, by, radius=radius, sample=sample, repeats=repeats, progress=progress, **cut
    )


@documented
def attribute_graphs(graphs: Any, **settings: Any) -> GraphSet:
    """The augmented graphs that `attributes="append"` compares.

    Parameters:
        settings: `bandwidth`, `neighbors` and `tie_weight`.
    Returns: graphs in which node j's twin is node n + j.
    Example:
        >>> doubled = mfd.attribute_graphs(mfd.builtin_graphs("coloured"))
    """
    graphs = checked(graphs)
    seen = Lens(graphs, "mmfd", settings | {"attributes": "append"}, None).fitted().seen(graphs)
    return seen.replace(
        names=graphs.names, labels=graphs.labels, label_name=graphs.label_name, title=graphs.title
    )


@documented
def suggest_beta(graphs: Any, rank: int | None = 30) -> float:
    """A β that suits the scale of the edge weights, so that MFD's kernel is not saturated.

    Returns: one of 1, 2 and 5 times a power of ten.
    Example:
        >>> beta = mfd.suggest_beta(graphs)
    """
    return models.suggest_beta(checked(graphs).undirected, RANK.check(rank), Work())


@documented
def match_nodes(
    graphs: Any,
    first: int = 0,
    second: int = 1,
    method: str = "e-oa",
    *,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> NodeMatching:
    """The optimal matching of two graphs of a collection, whose nodes all shape the hierarchy.

    Pyramid match pairs nodes only on a joint grid, so that is used: the total is the kernel's
    value with `joint_grid=True`. "mfd-emd" has no hierarchy, and splits nodes if the graphs differ
    in size; with `attributes="append"`, what it moves to or from attribute graphs is left out.

    Parameters:
        method: "e-oa", "e-oa-sp", "pyramid-match" or "mfd-emd".
    Returns: the `pairs` of nodes and their `scores`; under a kernel also `levels` and `hierarchy`.
    Example:
        >>> pairs = mfd.match_nodes(graphs, 0, 1).pairs
    """
    lens = Lens(checked(graphs), node_matching.METHOD.check(method), settings, n_jobs)
    pair = lens.graphs[positions_in(lens.graphs, [first, second])]
    return node_matching.match(lens.fitted(progress), pair, lens.work(progress))


@documented
def node_cloud(
    graphs: Any,
    method: str = "e-oa",
    *,
    include: Sequence[int] = (),
    max_points: int = 4000,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> NodeCloud:
    """A fixed sample of the collection's nodes, to draw.

    Parameters:
        method: "e-oa", "e-oa-sp" or "pyramid-match".
        include: the positions of graphs whose nodes are added.
        max_points: the size of the sample, and the most nodes of each graph in `include`.
    Returns: the `points` in the plane, and their cells at each level: `grid` and `learned`.
    Example:
        >>> figure = mfd.plots.partition(mfd.node_cloud(graphs), level=2)
    """
    lens = Lens(checked(graphs), node_matching.KERNEL.check(method), settings, n_jobs)
    chosen = positions_in(lens.graphs, include)
    return node_matching.cloud(lens.fitted(progress), chosen, max_points, lens.work(progress))


@documented
def cross_validate(
    graphs: Any,
    targets: Any = None,
    method: str | None = None,
    *,
    groups: Any = None,
    folds: int | str | Sequence[Sequence[int]] = 10,
    time: str | None = None,
    search: Search = None,
    task: str | None = None,
    C: float | None = None,
    unit: str | bool | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> CrossValidation:
    """Nested cross-validation of an SVM, or for amounts an SVR.

    In each fold the method is fitted on the training graphs alone. Inner folds then choose C and a
    distance's kernel. Documents also take the methods "tf-idf", "centroid" and "random-oa". If
    `progress` cancels, the `Cancelled` exception carries the result of the finished folds. Past
    12,000 graphs, a linear model learns from the coordinates that `embed` gives.

    Returns: the `mean` and `spread` of the folds' `scores`, the `predictions` and the `method`; for
        two classes the `auc`; and `by_group()`, the score in each group or period.
    Example:
        >>> accuracy = mfd.cross_validate(graphs, folds=3).mean
    """
    return _study(graphs, method, n_jobs, settings, unit).cross_validate(
        targets,
        groups=groups,
        folds=folds,
        time=time,
        search=search,
        task=task,
        C=C,
        progress=progress,
    )


@documented
def fit_predictor(
    graphs: Any,
    targets: Any = None,
    method: str | None = None,
    *,
    groups: Any = None,
    search: Search = None,
    task: str | None = None,
    C: float | None = None,
    unit: str | bool | None = None,
    progress: Callback | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Predictor:
    """Train on all graphs that have a target, as `cross_validate` does within one fold.

    Returns: a model with `predict(graphs)`, the `method`, and what the inner folds have `chosen`.
        Its `table(graphs)` also says how sure each prediction is.
    Example:
        >>> classes = mfd.fit_predictor(graphs[::2]).predict(graphs[1::2])
    """
    return _study(graphs, method, n_jobs, settings, unit).fit_predictor(
        targets, groups=groups, search=search, task=task, C=C, progress=progress
    )


def _study(
    graphs: Any, method: str | None, n_jobs: int | None, settings: dict[str, Any], unit: Any = None
) -> Study:
    """A study that is given in place of graphs keeps its method, unless another is named."""
    settings = {"unit": unit, "n_jobs": n_jobs} | settings
    if isinstance(graphs, Study) and method is None:
        return varied(graphs, **settings)
    return Study(graphs, method, **settings)


def _sides(graphs: Any, other: Any) -> tuple[GraphSet, GraphSet | None]:
    if isinstance(other, str):
        raise InputError(f"The second argument is other graphs. Write method={other!r}.")
    return checked(graphs), None if other is None else checked(other)
