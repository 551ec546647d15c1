"""Names every method, fits one on a collection, and turns distances into kernels and back."""

import difflib
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.distances import edgewise, edit, gromov, mfd, mmd, mmfd, probe, size, transport
from mfd_core.errors import InputError
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.attribute_graph import AttributeGraph
from mfd_core.graphs.graphset import GraphSet, digest_of
from mfd_core.kernels import assignment, graphlet, pyramid, shortest_path, weisfeiler_lehman
from mfd_core.learn.affinity import gaussian, typical_gamma
from mfd_core.method import BETA, RANDOM_STATE, RANK, Method, Model, Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work

_MODULES = (
    mmfd,
    probe,
    mfd,
    transport,
    mmd,
    assignment,
    pyramid,
    weisfeiler_lehman,
    shortest_path,
    graphlet,
    gromov,
    edit,
    edgewise,
    size,
)
METHODS: dict[str, Method] = {entry.name: entry for module in _MODULES for entry in module.METHODS}

#: Every method accepts these, and ignores the ones it has no use for.
SHARED = {p.name: p for p in (RANK, BETA, RANDOM_STATE, *attribute_graph.PARAMETERS)}
MAX_MATRIX_ENTRIES = 2**31
#: γ is taken from a sample of this many graphs when there are more.
GAMMA_SAMPLE = 5000
QUIET = Work()


def lookup(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"There is no method {name!r}. {_suggest(str(name), list(METHODS))}")
    return METHODS[name]


def parameters_of(method: Method) -> tuple[Parameter, ...]:
    return method.parameters + (attribute_graph.PARAMETERS if method.takes_attribute_graph else ())


def check_settings(method: Method, given: dict[str, Any]) -> dict[str, Any]:
    """A checked value for each of the method's parameters."""
    known = {parameter.name: parameter for parameter in parameters_of(method)}
    for name in given.keys() - known.keys():
        if name not in SHARED:
            raise InputError(f"{method.name} has no setting {name!r}. {_suggest(name, [*known])}")
        if SHARED[name].check(given[name]) and name == "attributes":
            takers = ", ".join(m.name for m in METHODS.values() if m.takes_attribute_graph)
            raise InputError(f"attributes='append' is for {takers}, not for {method.name}.")
    return {name: p.check(given.get(name, p.default)) for name, p in known.items()}


def seconds_for(name: str, graphs: GraphSet, pairs: float, **given: Any) -> float:
    """A rough forecast of the time that so many pairs of these graphs take, on all cores."""
    method = lookup(name)
    settings = check_settings(method, given)
    nodes = float(np.sqrt(np.mean(graphs.n_nodes**2.0))) * (2 if settings.get("attributes") else 1)
    return pairs * method.cost(nodes, _own(method, settings)) / QUIET.threads


def fit(name: str, graphs: GraphSet, work: Work = QUIET, **given: Any) -> "Fitted":
    method = lookup(name)
    settings = check_settings(method, given)
    appended = None
    if settings.get("attributes"):
        options = tuple(settings[p.name] for p in attribute_graph.PARAMETERS[1:])
        appended = cache.remember(
            ("attribute graph", graphs.digest, options),
            lambda: AttributeGraph.fit(graphs, *options),
        )
    key = name, tuple(settings.items()), graphs.digest
    model = cache.remember(
        ("model", key),
        lambda: method.fit(_seen(appended, graphs), work, **_own(method, settings)),
    )
    return Fitted(method, settings, model, appended, graphs, key)


@dataclass(frozen=True)
class Fitted:
    """A method with its frozen state. Arrays that it returns are shared through the cache."""

    method: Method
    settings: dict[str, Any]
    model: Model
    appended: AttributeGraph | None
    #: What it was fitted on.
    graphs: GraphSet
    key: Hashable

    def seen(self, graphs: GraphSet) -> GraphSet:
        """The graphs as the model sees them: with their attribute graphs, if those are in use."""
        return _seen(self.appended, graphs)

    def embedding(self, graphs: GraphSet, work: Work = QUIET) -> np.ndarray:
        if not self.method.has_embedding:
            raise InputError(f"{self.method.name} has no embedding of its own.")
        key = "embedding", self.key, graphs.digest
        return cache.remember(key, lambda: self.model.embed(self.seen(graphs), work))

    def distances(
        self, left: GraphSet, right: GraphSet | None = None, work: Work = QUIET
    ) -> np.ndarray:
        if self.method.kind == "distance":
            return self._compare(left, right, work)

        def induced() -> np.ndarray:
            values = self._compare(left, right, work)
            own = [self.model.self_similarity(side, work) for side in _sides(left, right)]
            sizes = own[0][:, None] + own[-1]
            squares = sizes - 2 * values
            squares[squares <= 1e-13 * sizes] = 0
            return np.sqrt(squares, out=squares)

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
        return self.model.caveats(self.seen(left), right and self.seen(right), work)

    def _compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        check_matrix_size(len(left), len(right or left))
        return cache.remember(
            self._key("compare", left, right),
            lambda: self.model.compare(self.seen(left), right and self.seen(right), work),
        )

    def _key(self, what: str, left: GraphSet, right: GraphSet | None) -> Hashable:
        return what, self.key, *(side.digest for side in _sides(left, right))


def check_matrix_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_MATRIX_ENTRIES:
        raise InputError(
            f"A {rows:,} × {columns:,} matrix needs {rows * columns / 2**27:,.0f} GiB. "
            "`cluster` and `embed` work without one; or compare with fewer graphs through `other`."
        )


def _sides(left: GraphSet, right: GraphSet | None) -> list[GraphSet]:
    return [left] if right is None else [left, right]


def _own(method: Method, settings: dict[str, Any]) -> dict[str, Any]:
    return {parameter.name: settings[parameter.name] for parameter in method.parameters}


def _seen(appended: AttributeGraph | None, graphs: GraphSet) -> GraphSet:
    if appended is None:
        return graphs
    state = digest_of(*vars(appended).values())
    return cache.remember(("appended", state, graphs.digest), lambda: appended.append(graphs))


def _suggest(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"It takes: {', '.join(known) or 'none'}."
