"""Seeded collections of random graphs, and noisy copies of a graph."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.convert import as_graphs
from mfd_core.graphs.graphset import GraphSet, entry_rows, starts
from mfd_core.method import RANDOM_STATE, Parameter

Random = np.random.Generator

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
NOISE = (
    Parameter("add", "Add", "New edges, as a share of the edges.", 0.0, "float", 0, 1),
    Parameter("drop", "Drop", "The share of edges removed.", 0.0, "float", 0, 1),
    Parameter("rewire", "Rewire", "The share of edges moved elsewhere.", 0.0, "float", 0, 1),
)


@dataclass(frozen=True)
class Kind:
    """A model of random graphs."""

    title: str
    summary: str
    #: `make(rng, n, m, **settings)` gives (edges, 2) ends. With `m`, it aims at that many edges.
    make: Callable[..., np.ndarray]
    parameters: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Family:
    """`count` graphs of one kind, with `nodes[0]` to `nodes[1]` nodes, labelled `label`."""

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
    """A collection with one class a family.

    With `match`, the i-th graph of every family has the node and edge counts of the first
    family's i-th. Each model is tuned as near as it goes, then edges are added or dropped at
    random. `attributes` gives each node two Gaussian numbers.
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
                kept = pairs[rng.permutation(len(pairs))[:m]]
                pairs = np.concatenate([kept, _absent(rng, n, pairs, m - len(kept))])
            sizes.append(n)
            edges.append(pairs.astype(np.int32))
            names.append(f"{label} {taken + i + 1}")
            labels.append(label)
        if attributes != "none":
            angle = 2 * np.pi * index / len(families)
            centre = np.array([np.cos(angle), np.sin(angle)]) * (attributes == "informative")
            points.append(rng.normal(centre, 1, (sum(sizes) - before, 2)))
    return from_pairs(
        sizes,
        edges,
        names=names,
        labels=labels,
        node_attributes=np.concatenate(points) if points else None,
        title="Synthetic graphs",
    )


def noisy_copies(
    graph: Any,
    count: int,
    *,
    add: float = 0.0,
    drop: float = 0.0,
    rewire: float = 0.0,
    random_state: int | None = 0,
) -> GraphSet:
    """`count` copies of a graph, or of each of several, labelled with the original's name.

    Each edge is dropped with probability `drop`, else moved to an unjoined pair with probability
    `rewire`, and brings a new edge with probability `add`. A new edge takes the weight and label
    of the edge that brought it.
    """
    originals, count = as_graphs(graph), COUNT.check(count)
    add, drop, rewire = (p.check(v) for p, v in zip(NOISE, (add, drop, rewire), strict=True))
    rng = np.random.default_rng(RANDOM_STATE.check(random_state) or 0)
    _bound(count * len(originals), 4 * count * int(originals.offsets[-1] + len(originals.indices)))
    edges, entries = [], []
    for i, original in enumerate(originals):
        rows = entry_rows(original)
        upper = np.flatnonzero(rows < original.indices)
        pairs = np.column_stack([rows[upper], original.indices[upper]])
        upper += originals.indptr[originals.offsets[i]]
        for _ in range(count):
            dropped, moved, doubled = rng.random((3, len(pairs))) < [[drop], [rewire], [add]]
            movers = np.flatnonzero(moved & ~dropped)
            parents = np.concatenate([movers, np.flatnonzero(doubled)])
            new = _absent(rng, int(original.n_nodes[0]), pairs, len(parents))
            stay = ~dropped
            stay[movers[: len(new)]] = False
            edges.append(np.concatenate([pairs[stay], new]))
            entries.append(np.concatenate([upper[stay], upper[parents[: len(new)]]]))
    copies = originals[np.arange(len(originals)).repeat(count)]
    entry = np.concatenate(entries)
    return from_pairs(
        copies.n_nodes,
        edges,
        weights=originals.weights[entry],
        edge_labels=None if originals.edge_labels is None else originals.edge_labels[entry],
        names=[f"{name} copy {i % count + 1}" for i, name in enumerate(copies.names)],
        labels=copies.names,
        node_names=copies.node_names,
        node_labels=copies.node_labels,
        node_attributes=copies.node_attributes,
        title="Noisy copies",
    )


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
        raise InputError(f"This is not a recipe for graphs: {recipe!r:.80}") from None


def from_pairs(sizes: Any, edges: Sequence[Any], **fields: Any) -> GraphSet:
    """Graphs from one list of pairs each, in which nodes count from 0."""
    arrays = [np.asarray(pairs, np.int32).reshape(-1, 2) for pairs in edges]
    ends = np.concatenate(arrays)
    ends += starts(sizes)[:-1].astype(np.int32).repeat([len(a) for a in arrays])[:, None]
    return from_edges(sizes, ends[:, 0], ends[:, 1], **fields)


def _checked(families: Any, match: bool) -> list[Family]:
    families = list(families) if isinstance(families, list | tuple) else [families]
    if not 0 < len(families) <= MAX_FAMILIES or not all(isinstance(f, Family) for f in families):
        raise InputError(f"Expected 1 to {MAX_FAMILIES} Family objects, not {families!r:.80}.")
    work = sum(f.count * (families[0] if match else f).nodes[1] ** 2 for f in families)
    _bound(sum(f.count for f in families), work)
    return families


def _bound(graphs: int, work: int) -> None:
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


def _absent(rng: Random, n: int, pairs: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` distinct random pairs that are not among `pairs`, without listing them all."""
    low, high = np.sort(pairs.astype(np.int64), axis=1).T
    present = np.sort(high * (high - 1) // 2 + low)
    free = n * (n - 1) // 2 - len(present)
    codes = rng.choice(free, min(count, free), replace=False).astype(np.int64)
    codes += np.searchsorted(present - np.arange(len(present)), codes, side="right")
    high = ((1 + np.sqrt(1 + 8 * codes)) // 2).astype(np.int64)
    return np.column_stack([codes - high * (high - 1) // 2, high])


def _closest(n: int, m: int | None, scores: np.ndarray, limit: float) -> np.ndarray:
    """The pairs, in `triu_indices` order, that score below `limit`, or else the lowest `m`."""
    chosen = scores < limit if m is None else np.argsort(scores)[:m]
    return np.column_stack([ends[chosen] for ends in np.triu_indices(n, 1)])


def _gaps(points: np.ndarray) -> np.ndarray:
    """Squared distances between rows, in `triu_indices` order."""
    norms = (points**2).sum(axis=1)
    return (norms[:, None] + norms - 2 * points @ points.T)[np.triu_indices(len(points), 1)]


def _networkx(rng: Random, generator: str, *arguments: Any) -> np.ndarray:
    import networkx as nx

    graph = getattr(nx, generator)(*arguments, seed=int(rng.integers(2**32)))
    return np.array(list(graph.edges), int).reshape(-1, 2)


def _erdos_renyi(rng: Random, n: int, m: int | None, p: float) -> np.ndarray:
    count = int(rng.binomial(n * (n - 1) // 2, p)) if m is None else m
    return _absent(rng, n, np.empty((0, 2)), count)


def _barabasi_albert(rng: Random, n: int, m: int | None, links: int) -> np.ndarray:
    links = links if m is None else max(1, round(m / n))
    return _networkx(rng, "barabasi_albert_graph", n, min(links, n - 1))


def _watts_strogatz(rng: Random, n: int, m: int | None, reach: int, rewire: float) -> np.ndarray:
    reach = reach if m is None else max(1, round(m / n))
    return _networkx(rng, "watts_strogatz_graph", n, min(2 * reach, n), rewire)


def _blocks(
    rng: Random, n: int, m: int | None, blocks: int, inside: float, between: float
) -> np.ndarray:
    u, v = np.triu_indices(n, 1)
    chance = np.where(u * blocks // n == v * blocks // n, inside, between)
    return _closest(n, m, rng.random(len(u)) / np.maximum(chance, 1e-300), 1)


def _geometric(rng: Random, n: int, m: int | None, radius: float) -> np.ndarray:
    return _closest(n, m, _gaps(rng.random((n, 2))), radius**2)


def _regular(rng: Random, n: int, m: int | None, degree: int) -> np.ndarray:
    degree = min(degree if m is None else round(2 * m / n), n - 1)
    degree -= degree * n % 2
    if 2 * degree < n:
        return _networkx(rng, "random_regular_graph", degree, n)
    # Dense regular graphs are slow to sample, but their complements are not.
    return _absent(rng, n, _networkx(rng, "random_regular_graph", n - 1 - degree, n), n * n)


def _tree(rng: Random, n: int, m: int | None) -> np.ndarray:
    return np.column_stack([rng.integers(np.arange(1, n)), np.arange(1, n)])


def _grid(rng: Random, n: int, m: int | None) -> np.ndarray:
    width, nodes = int(np.sqrt(n)), np.arange(n)
    across, down = nodes[nodes % width > 0], nodes[width:]
    return np.column_stack([np.r_[across - 1, down - width], np.r_[across, down]])


def _cycle(rng: Random, n: int, m: int | None) -> np.ndarray:
    nodes = np.arange(n if n > 2 else 1)
    return np.column_stack([nodes, (nodes + 1) % n])


def _star(rng: Random, n: int, m: int | None) -> np.ndarray:
    return np.column_stack([np.zeros(n - 1, int), np.arange(1, n)])


def _complete(rng: Random, n: int, m: int | None) -> np.ndarray:
    return np.column_stack(np.triu_indices(n, 1))


def _gaussian(rng: Random, n: int, m: int | None, dimensions: int, scale: float) -> np.ndarray:
    return _closest(n, m, scale * _gaps(rng.normal(size=(n, dimensions))), np.log(2))


def _uniform(rng: Random, n: int, m: int | None, dimensions: int, scale: float) -> np.ndarray:
    points = rng.uniform(-np.sqrt(3), np.sqrt(3), (n, dimensions))
    return _closest(n, m, scale * _gaps(points), np.log(2))


def _share(name: str, label: str, help: str, default: float) -> Parameter:
    return Parameter(name, label, help, default, "float", 0, 1, prominent=True)


def _whole(name: str, label: str, help: str, default: int, high: int) -> Parameter:
    return Parameter(name, label, help, default, "int", 1, high, prominent=True)


_LATENT = (
    _whole("dimensions", "Dimensions", "The dimension of the hidden points.", 10, 50),
    _share("scale", "Scale", "Two points are joined if exp(−scale · distance²) > 0.5.", 0.1),
)

FAMILIES: dict[str, Kind] = {
    "erdos-renyi": Kind(
        "Erdős–Rényi",
        "Every pair of nodes is joined with the same probability.",
        _erdos_renyi,
        (_share("p", "Edge probability", "The chance that two nodes are joined.", 0.2),),
    ),
    "barabasi-albert": Kind(
        "Barabási–Albert",
        "New nodes attach to well-connected ones, so that hubs grow.",
        _barabasi_albert,
        (_whole("links", "Links per new node", "How many edges each new node brings.", 2, 20),),
    ),
    "watts-strogatz": Kind(
        "Watts–Strogatz",
        "A ring of near neighbours with a few shortcuts: a small world.",
        _watts_strogatz,
        (
            _whole("reach", "Neighbours each side", "How far round the ring links go.", 2, 20),
            _share("rewire", "Rewiring", "The chance that an edge becomes a shortcut.", 0.1),
        ),
    ),
    "blocks": Kind(
        "Block model",
        "Communities of equal size, dense inside and sparse between.",
        _blocks,
        (
            _whole("blocks", "Communities", "How many communities there are.", 2, 20),
            _share("inside", "Inside", "The chance of an edge within a community.", 0.7),
            _share("between", "Between", "The chance of an edge between communities.", 0.05),
        ),
    ),
    "geometric": Kind(
        "Geometric",
        "Random points in a square, joined when they are close.",
        _geometric,
        (_share("radius", "Radius", "The longest edge; the square's side is 1.", 0.3),),
    ),
    "regular": Kind(
        "Regular",
        "Random edges, but the same number at every node.",
        _regular,
        (_whole("degree", "Degree", "Edges at a node; one fewer if parity demands.", 4, 20),),
    ),
    "tree": Kind("Tree", "Each new node attaches to one earlier node, at random.", _tree),
    "grid": Kind("Grid", "A square lattice, whose last row may be short.", _grid),
    "cycle": Kind("Cycle", "One ring.", _cycle),
    "star": Kind("Star", "One hub, joined to all other nodes.", _star),
    "complete": Kind("Complete", "Every pair of nodes is joined.", _complete),
    "latent-gaussian": Kind(
        "Latent Gaussian", "Hidden Gaussian points, joined when close.", _gaussian, _LATENT
    ),
    "latent-uniform": Kind(
        "Latent uniform",
        "Hidden uniform points of variance 1, joined when close.",
        _uniform,
        _LATENT,
    ),
}
