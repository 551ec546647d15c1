"""What a method of comparing graphs is made of. `registry` lists the methods themselves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.euclidean import euclidean
from mfd_core.parameters import Parameter
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work


class Model:
    """A method's frozen state after fitting, and how it compares graphs under that state.

    Subclasses are frozen dataclasses. A graph's values depend on the state alone, never on the
    other graphs in the same call. A distance overrides `embed` or `compare`; a kernel overrides
    `compare` and `self_similarity`.
    """

    @property
    def has_points(self) -> bool:
        """Whether it can `embed`, where that depends on the data and not on the method."""
        return False

    def embed(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """(N, k) coordinates, for a method that has an embedding."""
        raise NotImplementedError

    def compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        """(N, M) distances or kernel values. With no `right`, the symmetric matrix of `left`."""
        points = self.embed(left, work)
        return euclidean(points, None if right is None else self.embed(right, work))

    def self_similarity(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """(N,) values of a kernel between each graph and itself."""
        raise NotImplementedError

    def search(self, graphs: GraphSet, work: Work) -> "Search":
        raise NotImplementedError

    def shares(self, two: GraphSet, work: Work) -> np.ndarray:
        """For each node of two graphs, its share in their squared distance."""
        raise NotImplementedError

    def caveats(self, left: GraphSet, right: GraphSet | None, work: Work) -> tuple[str, ...]:
        """What a reader of `compare`'s values should be told, if anything."""
        return ()


def against_the_other(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Shares of `first.mean() - second.mean()`: each node's lead over the other graph's mean."""
    return np.r_[(first - second.mean()) / len(first), (first.mean() - second) / len(second)] / 2


class Search(Protocol):
    """Exact distances within one collection, a few rows at a time."""

    def between(self, rows: np.ndarray, columns: np.ndarray | None) -> np.ndarray: ...

    def keys(self) -> np.ndarray:
        """A hash for each graph, which graphs at distance 0 share."""


@dataclass(frozen=True)
class Sight:
    """What a group of methods sees, and what it cannot."""

    title: str
    blind_to: str
    reads_weights: bool = True


SHAPE = Sight("Shape", "node labels, or which node is which")
LABELS = Sight("Shape and labels", "edge labels, or which node is which")
PATTERNS = Sight("Patterns", "edge weights, or which node is which", reads_weights=False)
PLACES = Sight("Shared nodes", "labels, or the same shape on other nodes")
COUNTS = Sight("Baseline", "where the edges lie, or any label")
OWN = Sight("As given", "what it has not learnt")
SIGHTS = (OWN, SHAPE, LABELS, PATTERNS, PLACES, COUNTS)


@dataclass(frozen=True, repr=False)
class Method(Result):
    """One entry of the registry."""

    name: str
    title: str
    #: One line, for someone who has read neither paper.
    summary: str
    #: `fit(graphs, work, **settings)`, with a checked value for every parameter.
    fit: Callable[..., Model]
    parameters: tuple[Parameter, ...] = ()
    kind: Literal["distance", "kernel"] = "distance"
    has_embedding: bool = False
    #: Rough seconds on one core for one pair, from a typical node count and the settings.
    cost: Callable[[float, dict[str, Any]], float] = lambda nodes, settings: 1e-8
    #: Whether `attributes="append"` applies: the method then sees the augmented graphs.
    takes_attribute_graph: bool = False
    #: The values of its settings that prediction tries under `search=True`.
    search: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, compare=False)
    #: A baseline for documents is left out of the lists of methods for graphs.
    texts_only: bool = False
    sees: Sight = SHAPE
    #: Any other method is given the undirected graphs.
    sees_direction: bool = False
    #: Whether its model has a `search`, so that it needs neither a matrix nor landmarks.
    searches: bool = False
    one_dimensional: bool = False
    has_shares: bool = False

    @property
    def reads_weights(self) -> bool:
        return self.sees.reads_weights and self.sees not in (COUNTS, OWN)

    def blind_to(self, settings: Mapping[str, Any]) -> str:
        """A sentence to go with a negative result."""
        sight = LABELS if self.sees is SHAPE and settings.get("attributes") else self.sees
        lone = " It gives each graph a single number." if self.one_dimensional else ""
        return f"{self.title} cannot see {sight.blind_to}.{lone}"

    def _facts(self) -> dict[str, Any]:
        settings = ", ".join(f"{p.name}={p.default!r}" for p in self.parameters)
        return {"name": self.name, "summary": self.summary, "settings": settings or "none"}
