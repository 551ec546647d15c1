"""The models of random graphs. Links replay them from a seed, so their draws must not change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.parameters import Parameter

Random = np.random.Generator


@dataclass(frozen=True)
class Kind:
    """A model of random graphs."""

    title: str
    summary: str
    #: `make(rng, n, m, **settings)` gives (edges, 2) ends. With `m`, it aims at that many edges.
    make: Callable[..., np.ndarray]
    parameters: tuple[Parameter, ...] = ()
    #: Whether the ends are those of arcs.
    directed: bool = False


def absent_pairs(rng: Random, n: int, pairs: np.ndarray, count: int) -> np.ndarray:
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
    return absent_pairs(rng, n, np.empty((0, 2)), count)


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
    return absent_pairs(rng, n, _networkx(rng, "random_regular_graph", n - 1 - degree, n), n * n)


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


def _hierarchy(rng: Random, n: int, m: int | None, p: float, upsets: float) -> np.ndarray:
    pairs = _erdos_renyi(rng, n, m, p)
    return np.where(rng.random((len(pairs), 1)) < upsets, pairs[:, ::-1], pairs)


def _nominations(rng: Random, n: int, m: int | None, p: float, returned: float) -> np.ndarray:
    pairs = _hierarchy(rng, n, m and round(m / (1 + returned)), p, 0.5)
    return np.concatenate([pairs, pairs[rng.random(len(pairs)) < returned, ::-1]])


def _citations(rng: Random, n: int, m: int | None, links: int) -> np.ndarray:
    return np.sort(_barabasi_albert(rng, n, m, links))[:, ::-1]


def _share(name: str, label: str, help: str, default: float) -> Parameter:
    return Parameter(name, label, help, default, "float", 0, 1, prominent=True)


def _whole(name: str, label: str, help: str, default: int, high: int) -> Parameter:
    return Parameter(name, label, help, default, "int", 1, high, prominent=True)


_LATENT = (
    _whole("dimensions", "Dimensions", "The dimension of the hidden points.", 10, 50),
    _share("scale", "Scale", "Two points are joined if exp(−scale · distance²) > 0.5.", 0.1),
)

_MEET = _share("p", "Tie probability", "The chance that two nodes are joined, either way.", 0.4)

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
    "hierarchy": Kind(
        "Pecking order",
        "Directed: the nodes have ranks, and of two that meet, the higher mostly wins.",
        _hierarchy,
        (
            _MEET,
            _share(
                "upsets", "Upsets", "The chance that the lower wins. At 0.5, rank is gone.", 0.05
            ),
        ),
        directed=True,
    ),
    "nominations": Kind(
        "Nominations",
        "Directed: nodes name others at random, and some are named in return.",
        _nominations,
        (_MEET, _share("returned", "Returned", "The share of ties that go both ways.", 0.6)),
        directed=True,
    ),
    "citations": Kind(
        "Citations",
        "Directed: new nodes point at well-cited older ones, so that in-hubs grow.",
        _citations,
        (_whole("links", "Links per new node", "How many nodes each new one cites.", 2, 20),),
        directed=True,
    ),
}
