"""The collections that come with the library: the paper's toy graphs and seeded random ones."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mfd_core.datasets.logs import office_log
from mfd_core.datasets.synthesis import Family, synthesize
from mfd_core.errors import InputError
from mfd_core.graphs.build import from_pairs
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.cuts import split
from mfd_core.graphs.graphset import GraphSet, graph_of_node


@dataclass(frozen=True)
class BuiltIn:
    title: str
    description: str
    make: Callable[[], GraphSet]


def builtin_graphs(name: str = "families") -> GraphSet:
    """A collection that comes with the library. It is the same at every call.

    Parameters:
        name: "families", "toy-cycles", "toy-stars", "toy-attributes", "equal-density",
            "latent", "no-clusters", "coloured", "who-beats-whom", "les-miserables" or "office".

    Returns:
        The graphs.

    Example:
        >>> len(mfd.builtin_graphs("toy-cycles"))
        7
    """
    if not isinstance(name, str) or name not in BUILT_IN:
        raise InputError(f"name must be one of {', '.join(map(repr, BUILT_IN))}, not {name!r}.")
    return _made(name)


@functools.cache
def _made(name: str) -> GraphSet:
    return BUILT_IN[name].make().replace(title=BUILT_IN[name].title)


def _families() -> GraphSet:
    communities = {"blocks": 2, "inside": 0.95, "between": 0.06}
    return synthesize(
        [
            Family("tree", 30, (15, 40), label="Tree"),
            Family("geometric", 30, (15, 40), {"radius": 0.33}, "Geometric"),
            Family("blocks", 30, (15, 40), communities, "Two communities"),
            Family("erdos-renyi", 30, (15, 40), {"p": 0.8}, "Dense random"),
        ]
    )


def _ring(n: int) -> list[tuple[int, int]]:
    return [(i, (i + 1) % n) for i in range(n)]


def _toy_cycles() -> GraphSet:
    tailed = [*_ring(6), (0, 6)]
    edges = [_ring(4), _ring(5), _ring(6), tailed, *([*tailed, (at, 7)] for at in (1, 3, 2))]
    return from_pairs([4, 5, 6, 7, 8, 8, 8], edges)


def _toy_stars() -> GraphSet:
    star = [(0, leaf) for leaf in range(1, 7)]
    return from_pairs([7, 7, 6, 6], [star, [*star, (1, 2)], _ring(6), [*_ring(6), (0, 2)]])


def _toy_attributes() -> GraphSet:
    tied_path = [(0, 1), (1, 2), (0, 3), (1, 4), (2, 5)]
    return from_pairs([6, 6], [[*tied_path, (3, 4), (4, 5)], [*tied_path, (3, 4), (3, 5)]])


def _equal_density() -> GraphSet:
    # The first family sets the edge counts, and a ring of reach 2 has a mean degree of exactly 4.
    kinds = "watts-strogatz", "erdos-renyi", "barabasi-albert"
    return synthesize([Family(kind, 100, (40, 60)) for kind in kinds], match=True)


def _latent() -> GraphSet:
    kinds = "latent-gaussian", "latent-uniform"
    return synthesize([Family(kind, 50, (100, 100)) for kind in kinds])


def _no_clusters() -> GraphSet:
    radii = np.linspace(0.2, 0.7, 150)
    graphs = concatenate(
        [
            synthesize(Family("geometric", 1, (25, 35), {"radius": radius}), random_state=i)
            for i, radius in enumerate(radii)
        ]
    )
    names = [f"G{i + 1}" for i in range(len(radii))]
    return graphs.replace(names=names, labels=None, columns={"radius": radii})


def _coloured() -> GraphSet:
    colours = ["red", "green", "blue"]
    graphs = synthesize(
        [Family("geometric", 40, (20, 30), {"radius": 0.35}, f"Mostly {c}") for c in colours]
    )
    rng = np.random.default_rng(0)
    usual = graph_of_node(graphs) // 40
    colour = np.where(rng.random(len(usual)) < 0.6, usual, rng.integers(3, size=len(usual)))
    return graphs.replace(node_labels=np.array(colours)[colour])


def _who_beats_whom() -> GraphSet:
    return synthesize(
        [
            Family("hierarchy", 30, (20, 26), {"upsets": 0.03}, "Pecking order"),
            Family("hierarchy", 30, (20, 26), {"upsets": 0.5}, "Chance"),
            Family("nominations", 30, (20, 26), {"returned": 0.7}, "Rivalries"),
        ]
    )


def _les_miserables() -> GraphSet:
    import networkx as nx

    return split(nx.les_miserables_graph())


def _office() -> GraphSet:
    return split(office_log(21, 12, 900), "time", window="4h")


BUILT_IN: dict[str, BuiltIn] = {
    "families": BuiltIn(
        "Four random families",
        "120 graphs: trees, geometric graphs, pairs of communities and dense random graphs.",
        _families,
    ),
    "toy-cycles": BuiltIn(
        "Toy cycles", "The seven cycles, some with pendants, of the paper's Table 2.", _toy_cycles
    ),
    "toy-stars": BuiltIn(
        "Toy stars and cycles", "The two stars and two cycles of the paper's Table 11.", _toy_stars
    ),
    "toy-attributes": BuiltIn(
        "Toy attribute pair",
        "The paper's Figure 2: the same path twice, tied to two different attribute graphs.",
        _toy_attributes,
    ),
    "equal-density": BuiltIn(
        "Equal size and density",
        "300 graphs of three families, all of mean degree 4, so that only structure differs.",
        _equal_density,
    ),
    "latent": BuiltIn(
        "Gaussian and uniform",
        "The paper's appendix C.1: graphs on hidden points drawn from two distributions.",
        _latent,
    ),
    "no-clusters": BuiltIn(
        "No clusters",
        "150 geometric graphs whose radius grows smoothly: any clusters found are arbitrary.",
        _no_clusters,
    ),
    "coloured": BuiltIn(
        "Coloured nodes",
        "120 graphs of one family, whose classes differ only in their node labels.",
        _coloured,
    ),
    "who-beats-whom": BuiltIn(
        "Who beats whom",
        "90 directed graphs whose classes differ only in where their arrows point.",
        _who_beats_whom,
    ),
    "les-miserables": BuiltIn(
        "Les Misérables",
        "The ego networks of the novel's 77 characters (Knuth, 1993), whose clusters are roles.",
        _les_miserables,
    ),
    "office": BuiltIn(
        "An office's log",
        "Three made-up weeks of meetings in windows of four hours. The teams change on 13 January.",
        _office,
    ),
}
