"""A method fitted on a collection. It turns distances into kernels and back.

Everything here is cached on the graphs' content, so new names, classes or columns cost nothing.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.arrows import points_one_way
from mfd_core.graphs.attribute_graph import AttributeGraph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import unseen_labels
from mfd_core.graphs.scaling import SCALE, check_range, scaled
from mfd_core.learn.affinity import gaussian, typical_gamma
from mfd_core.learn.euclidean import from_products
from mfd_core.method.model import COUNTS, Method, Model
from mfd_core.method.registry import check_settings, lookup, own_settings
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.work import QUIET, Work

MAX_MATRIX_ENTRIES = 2**31
#: γ is taken from a sample of this many graphs when there are more.
GAMMA_SAMPLE = 5000
NEARLY_COMPLETE = 0.85


def fit(name: str, graphs: GraphSet, work: Work = QUIET, **given: Any) -> "Fitted":
    method = lookup(name)
    settings = check_settings(method, given)
    appended, plain = None, _as_given_to(method, settings, graphs)
    if settings.get("attributes"):
        options = tuple(settings[p.name] for p in attribute_graph.PARAMETERS[1:])
        appended = cache.remember(
            ("attribute graph", plain.content_digest, options),
            lambda: AttributeGraph.fit(plain, *options),
        )
    key = name, tuple(settings.items()), graphs.content_digest
    model = cache.remember(
        ("model", key),
        lambda: method.fit(_seen(appended, plain), work, **own_settings(method, settings)),
    )
    return Fitted(name, settings, model, appended, graphs, key)


@dataclass(frozen=True)
class Fitted:
    """A method with its frozen state. Arrays that it returns are shared through the cache."""

    name: str
    settings: dict[str, Any]
    model: Model
    appended: AttributeGraph | None
    #: What it was fitted on.
    graphs: GraphSet
    key: Hashable

    @property
    def method(self) -> Method:
        return lookup(self.name)

    @property
    def has_embedding(self) -> bool:
        return self.method.has_embedding or self.model.has_points

    @property
    def scales(self) -> bool:
        return self.settings.get(SCALE.name, SCALE.default) != SCALE.default

    def seen(self, graphs: GraphSet) -> GraphSet:
        """The graphs as the model sees them: scaled, undirected, or with attribute graphs."""
        return _seen(self.appended, _as_given_to(self.method, self.settings, graphs))

    def embedding(self, graphs: GraphSet, work: Work = QUIET) -> np.ndarray:
        if not self.has_embedding:
            raise InputError(f"{self.method.name} has no embedding of its own.")
        key = "embedding", self.key, graphs.content_digest
        return cache.remember(key, lambda: self.model.embed(self.seen(graphs), work))

    def distances(
        self, left: GraphSet, right: GraphSet | None = None, work: Work = QUIET
    ) -> np.ndarray:
        if self.method.kind == "distance":
            return self._compare(left, right, work)

        def induced() -> np.ndarray:
            values = self._compare(left, right, work)
            own = [
                self.model.self_similarity(self.seen(side), work) for side in _sides(left, right)
            ]
            return from_products(values, own[0], own[-1])

        return cache.remember(self._key("induced", left, right), induced)

    def kernel(
        self, left: GraphSet, right: GraphSet | None = None, work: Work = QUIET
    ) -> np.ndarray:
        values = self._compare(left, right, work)
        return values if self.method.kind == "kernel" else gaussian(values, self.gamma(work))

    def gamma(self, work: Work = QUIET) -> float:
        """1 / (5 · mean distance)², over the fitted graphs."""
        some = self.graphs
        if len(some) > GAMMA_SAMPLE:
            some = some[np.random.default_rng(0).choice(len(some), GAMMA_SAMPLE, replace=False)]
        key = "gamma", self.key
        return cache.remember(key, lambda: typical_gamma(self.distances(some, None, work).mean()))

    def caveats(
        self, left: GraphSet, right: GraphSet | None = None, work: Work = QUIET
    ) -> tuple[str, ...]:
        """What to know about `distances` or `kernel` of the same graphs."""
        own = self.model.caveats(self.seen(left), right and self.seen(right), work)
        own += self._unread_weights(left) + self._unread_direction(left)
        return own if right is None else own + self.unseen_labels(left)

    def _unread_weights(self, graphs: GraphSet) -> tuple[str, ...]:
        pairs = (graphs.n_nodes * (graphs.n_nodes - 1) / 2).sum()
        if self.method.sees.reads_weights or not graphs.weighted:
            return ()
        if len(graphs.indices) / 2 < NEARLY_COMPLETE * pairs:
            return ()
        return (
            f"{self.method.title} ignores edge weights, and in these graphs nearly every pair of "
            "nodes has an edge, so it sees little but their size. Keep only the strongest edges "
            "first, or use a method that reads weights.",
        )

    def _unread_direction(self, graphs: GraphSet) -> tuple[str, ...]:
        if self.method.sees_direction or self.method.sees is COUNTS or not points_one_way(graphs):
            return ()
        return (
            f"{self.method.title} is defined on undirected graphs, so here two nodes are joined by "
            "the stronger of their arcs. Probe MMFD, Tanimoto, the Weisfeiler-Lehman kernels and "
            "Edge by edge see direction.",
        )

    def unseen_labels(self, new: GraphSet) -> tuple[str, ...]:
        """A caveat if the method reads node labels, and `new` has some that it never saw."""
        reads_labels = self.settings.get("use_labels") or self.appended
        return unseen_labels(new, self.graphs) if reads_labels else ()

    def _compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        check_matrix_size(len(left), len(right or left))
        return cache.remember(
            self._key("compare", left, right),
            lambda: self.model.compare(self.seen(left), right and self.seen(right), work),
        )

    def _key(self, what: str, left: GraphSet, right: GraphSet | None) -> Hashable:
        return what, self.key, *(side.content_digest for side in _sides(left, right))


def check_matrix_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_MATRIX_ENTRIES:
        raise InputError(
            f"A {rows:,} × {columns:,} matrix needs {rows * columns / 2**27:,.0f} GiB. "
            "`cluster` and `embed` work without one; or compare with fewer graphs through `other`."
        )


def _sides(left: GraphSet, right: GraphSet | None) -> list[GraphSet]:
    return [left] if right is None else [left, right]


def _as_given_to(method: Method, settings: dict[str, Any], graphs: GraphSet) -> GraphSet:
    graphs = graphs if method.sees_direction else graphs.undirected
    graphs = scaled(graphs, settings.get(SCALE.name, SCALE.default))
    if method.reads_weights and graphs.weighted:
        check_range(graphs, method.title)
    return graphs


def _seen(appended: AttributeGraph | None, graphs: GraphSet) -> GraphSet:
    if appended is None:
        return graphs
    state = digest_of(*vars(appended).values())
    return cache.remember(
        ("appended", state, graphs.content_digest), lambda: appended.append(graphs)
    )
