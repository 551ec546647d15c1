"""Seeded collections of random graphs, and the recipes that make them again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mfd_core.datasets.families import FAMILIES, absent_pairs
from mfd_core.errors import InputError
from mfd_core.graphs.build import from_pairs
from mfd_core.graphs.graphset import GraphSet
from mfd_core.parameters import RANDOM_STATE, Parameter

MAX_FAMILIES = 20
MAX_GRAPHS = 100_000
#: The sum of n² over a recipe's graphs, which bounds both the time and the number of edges.
MAX_WORK = 100_000_000

COUNT = Parameter("count", "Graphs", "How many graphs to make.", 30, "int", 1, MAX_GRAPHS)
NODES = Parameter("nodes", "Nodes", "The number of nodes of a graph.", 20, "int", 1, 5_000)
MATCH = Parameter(
    "match",
    "Match size and density",
    "Every family takes the node and edge counts of the first, so that only structure differs.",
    False,
    "bool",
)
ATTRIBUTES = Parameter(
    "attributes",
    "Node attributes",
    "noise: the same for all families. informative: each family has its own mean.",
    "none",
    "choice",
    values=("none", "noise", "informative"),
)


@dataclass(frozen=True)
class Family:
    """Random graphs of one kind, for `synthesize`.

    Parameters:
        kind: Such as "erdos-renyi" or "tree". docs/formats.md lists the kinds.
        count: How many graphs to make.
        nodes: The fewest and the most nodes of a graph.
        parameters: The kind's own settings, by name.
        label: The graphs' class; by default the kind's title.

    Returns:
        A checked description, which makes no graphs yet.

    Example:
        >>> mfd.Family("erdos-renyi", 50, parameters={"p": 0.2}).nodes
        (15, 40)
    """

    kind: str
    count: int = 30
    nodes: tuple[int, int] = (15, 40)
    parameters: Mapping[str, Any] = field(default_factory=dict)
    label: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in FAMILIES:
            raise InputError(f"kind must be one of {', '.join(FAMILIES)}, not {self.kind!r}.")
        nodes = self.nodes if isinstance(self.nodes, list | tuple) else (self.nodes, self.nodes)
        if len(nodes) != 2 or NODES.check(nodes[0]) > NODES.check(nodes[1]):
            raise InputError(f"nodes must be (fewest, most), not {self.nodes!r}.")
        known = {parameter.name: parameter for parameter in FAMILIES[self.kind].parameters}
        if not isinstance(self.parameters, Mapping) or not set(self.parameters) <= set(known):
            takes = ", ".join(known) or "no parameters"
            raise InputError(f"{self.kind} takes {takes}, not {self.parameters!r:.80}.")
        if self.label is not None and not (isinstance(self.label, str) and len(self.label) <= 80):
            raise InputError(f"label must be text of up to 80 characters, not {self.label!r:.80}.")
        settings = {
            name: p.check(self.parameters.get(name, p.default)) for name, p in known.items()
        }
        object.__setattr__(self, "count", COUNT.check(self.count))
        object.__setattr__(self, "nodes", (int(nodes[0]), int(nodes[1])))
        object.__setattr__(self, "parameters", settings)

    def __hash__(self) -> int:
        return hash((self.kind, self.count, self.nodes, *self.parameters.items(), self.label))


def synthesize(
    families: Family | Sequence[Family],
    *,
    match: bool = False,
    attributes: str = "none",
    random_state: int | None = 0,
) -> GraphSet:
    """Random graphs, with one class a family.

    Parameters:
        families: One `Family`, or several.
        match: Give the i-th graph of every family the node and edge counts of the first
            family's i-th. Each model is tuned as near as it goes, then edges are added or
            dropped at random. Beside directed families, an undirected edge is then two arcs.
        attributes: "none", or two Gaussian numbers a node: "noise" or "informative".
        random_state: The seed.

    Returns:
        The graphs, family by family.

    Example:
        >>> len(mfd.synthesize([mfd.Family("tree", 10), mfd.Family("cycle", 5)]))
        15
    """
    families = _checked(families, MATCH.check(match))
    attributes, seed = ATTRIBUTES.check(attributes), RANDOM_STATE.check(random_state) or 0
    sizes: list[int] = []
    edges: list[np.ndarray] = []
    names: list[str] = []
    labels: list[str] = []
    points = []
    for index, (family, label) in enumerate(zip(families, _labels(families), strict=True)):
        rng = np.random.default_rng([seed, index])
        before, taken = sum(sizes), labels.count(label)
        for i in range(family.count):
            n, m = int(rng.integers(family.nodes[0], family.nodes[1] + 1)), None
            if match and index:
                n, m = sizes[i % families[0].count], len(edges[i % families[0].count])
            pairs = np.empty((0, 2), int)
            if n > 1:
                pairs = FAMILIES[family.kind].make(rng, n, m, **family.parameters)
            if m is not None:
                joined = np.unique(np.sort(pairs), axis=0)
                kept = pairs[rng.permutation(len(pairs))[:m]]
                pairs = np.concatenate([kept, absent_pairs(rng, n, joined, m - len(kept))])
            sizes.append(n)
            edges.append(pairs.astype(np.int32))
            names.append(f"{label} {taken + i + 1}")
            labels.append(label)
        if attributes != "none":
            angle = 2 * np.pi * index / len(families)
            centre = np.array([np.cos(angle), np.sin(angle)]) * (attributes == "informative")
            points.append(rng.normal(centre, 1, (sum(sizes) - before, 2)))
    directed = np.repeat([FAMILIES[f.kind].directed for f in families], [f.count for f in families])
    return from_pairs(
        sizes,
        edges,
        directed=bool(directed.any()),
        two_way=~directed.repeat(list(map(len, edges))),
        names=names,
        labels=labels,
        node_attributes=np.concatenate(points) if points else None,
        title="Synthetic graphs",
    ).replace(notes=())


def to_recipe(
    families: Sequence[Family],
    *,
    match: bool = False,
    attributes: str = "none",
    random_state: int = 0,
) -> str:
    """The arguments of `synthesize` as JSON that is short enough for a URL."""
    rows = [[f.kind, f.count, f.nodes, f.parameters, f.label] for f in families]
    return json.dumps([rows, match, attributes, random_state], separators=(",", ":"))


def from_recipe(recipe: str) -> dict[str, Any]:
    """The checked keyword arguments of `synthesize`, from the text that `to_recipe` made."""
    try:
        rows, match, attributes, seed = json.loads(recipe[:20_000])
        families = [Family(*row) for row in rows]
        return {
            "families": _checked(families, MATCH.check(match)),
            "match": match,
            "attributes": ATTRIBUTES.check(attributes),
            "random_state": RANDOM_STATE.check(seed),
        }
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise InputError(f"This is not a recipe for graphs: {recipe!r:.80}.") from None


def _checked(families: Any, match: bool) -> list[Family]:
    families = list(families) if isinstance(families, list | tuple) else [families]
    if not 0 < len(families) <= MAX_FAMILIES or not all(isinstance(f, Family) for f in families):
        raise InputError(f"Expected 1 to {MAX_FAMILIES} Family objects, not {families!r:.80}.")
    work = sum(f.count * (families[0] if match else f).nodes[1] ** 2 for f in families)
    check_size(sum(f.count for f in families), work)
    return families


def check_size(graphs: int, work: int) -> None:
    if graphs > MAX_GRAPHS or work > MAX_WORK:
        raise InputError(
            f"That is too much to make at once. The limits are {MAX_GRAPHS:,} graphs and "
            f"{MAX_WORK:,} for graphs × nodes². Ask for fewer or smaller graphs."
        )


def _labels(families: list[Family]) -> list[str]:
    """Unlabelled families go by their kind's title, numbered if the kind occurs again."""
    kinds = [None if family.label else family.kind for family in families]
    return [
        family.label
        or FAMILIES[family.kind].title + (f" ({i + 1})" if kinds.count(family.kind) > 1 else "")
        for i, family in enumerate(families)
    ]
