"""scikit-learn estimators whose `X` is a collection of graphs.

Each takes a method's name and that method's settings as keywords, and `GridSearchCV` can search
all of them. Whatever is fitted comes from the graphs given to `fit`, so a graph's row never depends
on the graphs that are transformed with it.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mfd_core import api, registry
from mfd_core.errors import InputError
from mfd_core.grouping import distance_behind
from mfd_core.method import euclidean
from mfd_core.runtime.work import Work


class _GraphEstimator(BaseEstimator):
    """Treats the method's settings as parameters like the named ones. `fit` checks them."""

    def __init__(self, method: str, n_jobs: int | None, settings: dict[str, Any]) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._settings

    def set_params(self, **params: Any) -> Self:
        named = super().get_params(deep=False)
        self._settings = self._settings | {k: v for k, v in params.items() if k not in named}
        return super().set_params(**{k: v for k, v in params.items() if k in named})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    @property
    def _work(self) -> Work:
        return Work(n_jobs=self.n_jobs)


class GraphEmbedding(TransformerMixin, _GraphEstimator):
    """Graphs to (N, k) coordinates, for a method that has an embedding."""

    def __init__(
        self, method: str = "probe-mmfd", *, n_jobs: int | None = None, **settings: Any
    ) -> None:
        super().__init__(method, n_jobs, settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        if not registry.lookup(self.method).has_embedding:
            raise InputError(f"{self.method!r} has no embedding. Use GraphKernel.")
        self.fitted_ = registry.fit(self.method, api.checked(X), self._work, **self._settings)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.fitted_.embedding(api.checked(X), self._work))


class GraphKernel(TransformerMixin, _GraphEstimator):
    """Graphs to their kernel values with the training graphs, for `SVC(kernel="precomputed")`.

    A distance gives its Gaussian, with γ from the training graphs.
    """

    def __init__(self, method: str = "e-oa", *, n_jobs: int | None = None, **settings: Any) -> None:
        super().__init__(method, n_jobs, settings)

    def fit(self, X: Any, y: Any = None) -> Self:
        self.graphs_ = api.checked(X)
        self.fitted_ = registry.fit(self.method, self.graphs_, self._work, **self._settings)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.fitted_.kernel(api.checked(X), self.graphs_, work=self._work))

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        self.fit(X)
        return np.array(self.fitted_.kernel(self.graphs_, work=self._work))


class GraphClustering(ClusterMixin, _GraphEstimator):
    """`cluster` as an estimator.

    `predict` gives a new graph the cluster of the nearest centre after k-means, and otherwise that
    of the nearest training graph.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        method: str = "mmfd-km",
        *,
        n_jobs: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(method, n_jobs, settings)
        self.n_clusters = n_clusters

    def fit(self, X: Any, y: Any = None) -> Self:
        self.graphs_ = api.checked(X)
        self.labels_ = api.cluster(
            self.graphs_, self.n_clusters, method=self.method, n_jobs=self.n_jobs, **self._settings
        ).labels
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        graphs, work = api.checked(X), self._work
        settings = {name: value for name, value in self._settings.items() if name != "landmarks"}
        fitted = registry.fit(distance_behind(self.method), self.graphs_, work, **settings)
        if not self.method.endswith("-km"):
            return self.labels_[fitted.distances(graphs, self.graphs_, work=work).argmin(axis=1)]
        points, clusters = fitted.embedding(self.graphs_, work), np.unique(self.labels_)
        centres = np.array([points[self.labels_ == c].mean(axis=0) for c in clusters])
        return clusters[euclidean(fitted.embedding(graphs, work), centres).argmin(axis=1)]
