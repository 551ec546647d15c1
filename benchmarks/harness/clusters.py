"""Gaps between clusters, and whether degrees explain them, where there are some and where not."""

import functools
from collections.abc import Callable

import networkx as nx
import numpy as np

import mfd_core as mfd
from mfd_core import Family, GraphSet
from mfd_core.analysis.audit.degrees import TITLE

NODES = 30


def densities(
    seed: int, *groups: tuple[int, float], nodes: tuple[int, int] = (NODES, NODES)
) -> GraphSet:
    """Random graphs. Each group is a number of them, and their chance of an edge."""
    families = [Family("erdos-renyi", count, nodes, {"p": p}) for count, p in groups]
    return mfd.synthesize(families, random_state=seed)


def one_family(seed: int, count: int) -> GraphSet:
    return densities(seed, (count, 0.15), nodes=(20, 40))


def hubs(seed: int) -> GraphSet:
    return mfd.synthesize([Family("barabasi-albert", 24, (20, 40))], random_state=seed)


def same_degrees(seed: int) -> GraphSet:
    """Every node has four edges: in rings with few shortcuts, or at random."""
    seeds = np.random.default_rng(seed).integers(2**30, size=30).tolist()
    rings = [nx.circulant_graph(NODES, [1, 2]) for _ in range(15)]
    rings = [
        nx.double_edge_swap(ring, 3, seed=each)
        for ring, each in zip(rings, seeds[:15], strict=True)
    ]
    others = [nx.random_regular_graph(4, NODES, each) for each in seeds[15:]]
    return mfd.as_graphs(rings + others)


def _gap(make: Callable[[int], GraphSet]) -> Callable[[int], bool]:
    return lambda seed: mfd.Study(make(seed), "probe-mmfd").cluster().separated


def _degrees(make: Callable[[int], GraphSet]) -> Callable[[int], bool]:
    def run(seed: int) -> bool:
        table = mfd.Study(make(seed).replace(labels=None), "probe-mmfd").inspect()
        return bool(table.set_index("finding").loc[TITLE, "severity"] != "clean")

    return run


GAP, DEGREES = "gap between clusters", "clusters explained by degrees"
#: The design, the finding, whether it was planted, and whether a seed raises it.
CASES: list[tuple[str, str, bool, Callable[[int], bool]]] = [
    *(
        (
            f"{count} graphs of one family",
            GAP,
            False,
            _gap(functools.partial(one_family, count=count)),
        )
        for count in (8, 24, 100)
    ),
    ("24 graphs with hubs", GAP, False, _gap(hubs)),
    (
        "12 sparse and 12 dense graphs",
        GAP,
        True,
        _gap(lambda seed: densities(seed, (12, 0.15), (12, 0.5))),
    ),
    (
        "20 sparse and 4 dense graphs",
        GAP,
        True,
        _gap(lambda seed: densities(seed, (20, 0.15), (4, 0.6))),
    ),
    ("24 graphs of one family", DEGREES, False, _degrees(lambda seed: one_family(seed, 24))),
    ("two clusters with the same degrees", DEGREES, False, _degrees(same_degrees)),
    (
        "12 sparse and 12 dense graphs",
        DEGREES,
        True,
        _degrees(lambda seed: densities(seed, (12, 0.15), (12, 0.5))),
    ),
]
