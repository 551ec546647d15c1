"""scikit-learn estimators whose `X` is a collection of graphs.

Each takes a method's name and that method's settings as keywords, and `GridSearchCV` can search
all of them. Whatever is fitted comes from the graphs given to `fit`, so a graph's row never depends
on the graphs that are transformed with it.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from mfd_core.analysis import clustering
from mfd_core.analysis.lens import Lens
from mfd_core.errors import InputError, warn
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.euclidean import euclidean
from mfd_core.method import registry
from mfd_core.runtime.work import Work
from mfd_core.session.docstrings import documented
from mfd_core.session.study import Study


class _GraphEstimator(BaseEstimator):
    """The method's settings are attributes, like the named parameters. `fit` checks them."""

    def __init__(self, method: str | None, n_jobs: int | None, settings: dict[str, Any]) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.__dict__.update(settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._settings

    def set_params(self, **params: Any) -> Self:
        self.__dict__.update(params)
        return self

    @property
    def _settings(self) -> dict[str, Any]:
        named = self._get_param_names()
        return {k: v for k, v in vars(self).items() if k not in named and "_" not in (k[0], k[-1])}

    def _fit(self, X: Any) -> None:
        self.fitted_ = Lens(checked(X), self.method, self._settings, self.n_jobs).fitted()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    @property
    def _work(self) -> Work:
        return Work(n_jobs=self.n_jobs)


@documented
class GraphEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _GraphEstimator):
    """Graphs to coordinates.

    Parameters:
        method: the name of a method that has an embedding.
    Returns: a transformer whose `transform` gives (N, k) coordinates.
    Example:
        >>> points = mfd.GraphEmbedding().fit_transform(graphs)
    """

    def __init__(
        self, method: str = "probe-mmfd", *, n_jobs: int | None = None, **settings: Any
    ) -> None:
        super().__init__(method, n_jobs, settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        if not registry.lookup(str(self.method)).has_embedding:
            raise InputError(f"{self.method!r} has no embedding. Use GraphKernel.")
        self._fit(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        graphs = checked(X)
        points = np.array(self.fitted_.embedding(graphs, self._work))
        warn(self.fitted_.unseen_labels(graphs))
        return points

    @property
    def _n_features_out(self) -> int:
        return self.fitted_.embedding(self.fitted_.graphs[0]).shape[1]


@documented
class GraphKernel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _GraphEstimator):
    """Graphs to their kernel values with the training graphs, for `SVC(kernel="precomputed")`.

    Returns: a transformer. A distance gives its Gaussian, with γ from the training graphs.
    Example:
        >>> kernel = mfd.GraphKernel("wl").fit(graphs[::2]).transform(graphs[1::2])
    """

    def __init__(self, method: str = "e-oa", *, n_jobs: int | None = None, **settings: Any) -> None:
        super().__init__(method, n_jobs, settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X)
        self.graphs_ = self.fitted_.graphs
        self._n_features_out = len(self.graphs_)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._kernel(checked(X), self.graphs_)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X)._kernel(self.graphs_, None)

    def _kernel(self, left: GraphSet, right: GraphSet | None) -> np.ndarray:
        values = np.array(self.fitted_.kernel(left, right, self._work))
        warn(self.fitted_.caveats(left, right, self._work))
        return values


@documented
class GraphClustering(ClusterMixin, _GraphEstimator):
    """`cluster` as an estimator.

    Returns: an estimator that has `labels_` and `method_` after `fit`. `predict` gives a new graph
        the nearest centre after k-means on an embedding, and else its nearest graph's cluster.
    Example:
        >>> labels = mfd.GraphClustering(4).fit_predict(graphs)
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        method: str | None = None,
        algorithm: str | None = None,
        *,
        n_jobs: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(method, n_jobs, settings)
        self.n_clusters, self.algorithm = n_clusters, algorithm

    def fit(self, X: Any, y: Any = None) -> Self:
        study = Study(X, self.method, n_jobs=self.n_jobs, **self._settings)
        clusters = study.cluster(self.n_clusters, self.algorithm)
        self.labels_, self.method_ = clusters.labels, clusters.method
        self.graphs_, self.fitted_ = study.graphs, study._lens.fitted()
        way = clustering.algorithm_named(clusters.algorithm, study.method)
        self._by_centres = way.has_centres and self.fitted_.method.has_embedding
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        graphs, fitted, work = checked(X), self.fitted_, self._work
        warn(fitted.unseen_labels(graphs))
        if not self._by_centres:
            return self.labels_[fitted.distances(graphs, self.graphs_, work).argmin(axis=1)]
        points, clusters = fitted.embedding(self.graphs_, work), np.unique(self.labels_)
        centres = np.array([points[self.labels_ == c].mean(axis=0) for c in clusters])
        return clusters[euclidean(fitted.embedding(graphs, work), centres).argmin(axis=1)]
