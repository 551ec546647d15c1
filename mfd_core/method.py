"""What a method of comparing graphs is made of. `registry` lists the methods themselves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.work import Work


@dataclass(frozen=True)
class Parameter:
    """One setting of a method: enough to check a value and to draw a control for it."""

    name: str
    label: str
    help: str
    default: Any
    kind: Literal["int", "float", "bool", "choice"]
    low: float = -math.inf
    high: float = math.inf
    #: The allowed values of a choice; for a number, the stops of its slider.
    values: tuple[Any, ...] = ()
    #: What None means ("full rank"), if None is allowed.
    none: str | None = None
    #: Whether a page shows it at once, or folds it away.
    prominent: bool = False

    def check(self, value: Any) -> Any:
        """`value` as a plain Python value, or an `InputError` that quotes it."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None and self.none:
            return None
        if self.kind == "choice":
            if isinstance(value, str) and value in self.values:
                return value
            wanted = "one of " + ", ".join(map(repr, self.values))
        elif self.kind == "bool":
            if isinstance(value, bool):
                return value
            wanted = "True or False"
        else:
            whole = self.kind == "int"
            number = isinstance(value, int | float) and not isinstance(value, bool)
            fits = number and math.isfinite(value) and self.low <= value <= self.high
            if fits and not (whole and value % 1):
                return int(value) if whole else float(value)
            wanted = "a whole number" if whole else "a number"
            bounded = math.isfinite(self.high)
            wanted += (
                f" from {self.low:.10g} to {self.high:.10g}" if bounded else f" ≥ {self.low:g}"
            )
        also = f", or None for {self.none}" if self.none else ""
        raise InputError(f"{self.name} must be {wanted}{also}, not {value!r}.")


class Model:
    """A method's frozen state after fitting, and how it compares graphs under that state.

    Subclasses are frozen dataclasses. A graph's values depend on the state alone, never on the
    other graphs in the same call. A distance overrides `embed` or `compare`; a kernel overrides
    `compare` and `self_similarity`.
    """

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

    def caveats(self, left: GraphSet, right: GraphSet | None, work: Work) -> tuple[str, ...]:
        """What a reader of `compare`'s values should be told, if anything."""
        return ()


@dataclass(frozen=True)
class Method:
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


def euclidean(points: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
    """Distances between rows, by differences: equal rows are at exactly 0."""
    if points.shape[1] == 1:
        gaps = points - (points if others is None else others).T
        return np.abs(gaps, out=gaps)
    from scipy.spatial import distance

    if others is None:
        return distance.squareform(distance.pdist(points))
    return distance.cdist(points, others)


RANK = Parameter(
    "rank",
    "Rank d",
    "How many of each graph's strongest patterns (eigenvalues) are kept.",
    30,
    "int",
    low=1,
    values=(*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 64),
    none="full rank",
    prominent=True,
)
BETA = Parameter(
    "beta",
    "Sharpness β",
    "Small values compare overall shape, large values single nodes. Its unit is 1 / edge weight.",
    0.1,
    "float",
    low=1e-30,
    values=tuple(float(f"{digit}e{power}") for power in range(-3, 1) for digit in (1, 2, 5)),
    prominent=True,
)
RANDOM_STATE = Parameter(
    "random_state",
    "Seed",
    "Fixes the random choices, so that a result can be repeated.",
    0,
    "int",
    low=0,
    high=2**32 - 1,
    values=tuple(range(10)),
    none="the default seed",
)
