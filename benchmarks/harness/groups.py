"""Collections whose groups differ in nothing, under each design, and some with a planted effect."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import mfd_core as mfd

NODES, LEVEL = 20, 0.05
UPPER = np.triu_indices(NODES, 1)
PAIRS = len(UPPER[0])


def _graphs(weights: np.ndarray) -> mfd.GraphSet:
    """One row of weights a graph, on the same named nodes."""
    matrices = np.zeros((len(weights), NODES, NODES))
    matrices[:, *UPPER] = weights
    graphs = mfd.as_graphs(matrices + matrices.swapaxes(1, 2))
    return graphs.replace(node_names=[f"n{i}" for i in range(NODES)] * len(weights))


def _with_columns(graphs: mfd.GraphSet, owner: np.ndarray, group: Any, random: Any) -> mfd.GraphSet:
    """The group, and columns of noise that each `owner` has its own values of."""
    count = owner.max() + 1
    noise = {
        "age": random.normal(40, 9, count),
        "dose": random.exponential(1, count) * (random.random(count) < 0.4),
        "hand": random.choice(["left", "right", "both"], count, p=[0.15, 0.8, 0.05]),
        "room": random.choice(list("ABCDE"), count),
    }
    own = {name: values[owner] for name, values in noise.items()}
    return graphs.replace(columns={**graphs.columns, **own, "group": np.where(group, "a", "b")})


def subjects(seed: int, count: int, scans: int, inside: int | None = None) -> mfd.GraphSet:
    """Each subject has edges of its own, which its scans blur. Nothing names the column of
    units."""
    random, owner = np.random.default_rng(seed), np.repeat(np.arange(count), scans)
    pull = random.normal(size=PAIRS) + random.normal(size=(count, PAIRS))[owner]
    graphs = _graphs(pull + 0.7 * random.normal(size=pull.shape) > 1.7)
    group = random.permutation(count) < (inside or count // 2)
    graphs = graphs.replace(columns={"code": random.permutation(count)[owner]})
    return _with_columns(graphs, owner, group[owner], random)


def sessions(seed: int, effect: float = 0.0) -> mfd.GraphSet:
    """20 subjects, each scanned twice in each group. The `effect`, in standard deviations within a
    subject, falls on the 15 pairs among six nodes."""
    random, owner = np.random.default_rng(seed), np.repeat(np.arange(20), 4)
    group = np.concatenate([random.permutation(4) < 2 for _ in range(20)])
    weights = 20 + 3 * random.normal(size=PAIRS) + 2 * random.normal(size=(20, PAIRS))[owner]
    weights += random.normal(size=weights.shape) + effect * np.outer(group, UPPER[1] < 6)
    graphs = _graphs(weights).replace(columns={"code": owner})
    return _with_columns(graphs, np.arange(80), group, random)


def copies(seed: int) -> mfd.GraphSet:
    """30 shapes, some of which recur often. Each shape has its own group."""
    random = np.random.default_rng(seed)
    shapes = [nx.gnm_random_graph(12, 16, int(each)) for each in random.integers(2**30, size=30)]
    owner = np.repeat(np.arange(30), random.geometric(0.35, 30))
    graphs = mfd.as_graphs([shapes[k] for k in owner])
    return _with_columns(graphs, owner, (random.permutation(30) < 15)[owner], random)


def sliding(seed: int) -> mfd.GraphSet:
    """Windows of five steps, one every step, on events that never change. Early against late."""
    random, count = np.random.default_rng(seed), 800
    pairs = random.choice(PAIRS, count, p=random.dirichlet(np.ones(PAIRS)))
    ends = {"source": UPPER[0][pairs], "target": UPPER[1][pairs]}
    log = pd.DataFrame(ends | {"time": random.integers(100, size=count)})
    graphs = mfd.split(log, "time", window=5, step=1, time="time")
    return _in_halves(graphs, random)


def lasting(seed: int, kept: float) -> mfd.GraphSet:
    """80 windows, each of which keeps a share of the last one's ties. Early against late."""
    random = np.random.default_rng(seed)
    ties = random.random((80, PAIRS)) < 0.15
    for step in range(1, 80):
        ties[step] = np.where(random.random(PAIRS) < kept, ties[step - 1], ties[step])
    return _in_halves(_graphs(ties).replace(columns={"time": np.arange(80)}), random)


def _in_halves(graphs: mfd.GraphSet, random: Any) -> mfd.GraphSet:
    """The times go with the halves by construction, so the group is asked for by its times."""
    order = np.arange(len(graphs))
    return _with_columns(graphs, order, order < len(graphs) / 2, random)


def egos(seed: int) -> mfd.GraphSet:
    """Around the nodes of a geometric graph. The group is one half of the plane."""
    random = np.random.default_rng(seed)
    network = nx.random_geometric_graph(120, 0.13, seed=seed)
    west = np.array([place[0] < 0.5 for _, place in network.nodes(data="pos")])
    graphs = mfd.split(nx.to_numpy_array(network)).replace(columns={})
    return _with_columns(graphs, np.arange(120), west, random)


def denser(seed: int) -> mfd.GraphSet:
    """One group has more edges, which is true and is all. No substructure should be named."""
    random = np.random.default_rng(seed)
    group = np.arange(80) < 40
    chance = np.where(group, 0.17, 0.12)[:, None]
    return _with_columns(_graphs(random.random((80, PAIRS)) < chance), np.arange(80), group, random)


def houses(seed: int) -> mfd.GraphSet:
    """Trees that carry a house, against trees that carry a ring of five."""
    random, graphs = np.random.default_rng(seed), []
    for i in range(80):
        tree = nx.random_labeled_tree(int(random.integers(10, 30)), seed=1000 * seed + i)
        graph = nx.disjoint_union(tree, nx.house_graph() if i < 40 else nx.cycle_graph(5))
        graph.add_edge(0, len(tree))
        graphs.append(graph)
    return _with_columns(mfd.as_graphs(graphs), np.arange(80), np.arange(80) < 40, random)


NOTHING: dict[str, Callable[[int], mfd.GraphSet]] = {
    "independent graphs": lambda seed: subjects(seed, 40, 1),
    "a group of three to five": lambda seed: subjects(seed, 40, 1, 3 + seed % 3),
    "repeated subjects": lambda seed: subjects(seed, 20, 4),
    "paired sessions": sessions,
    "copies": copies,
    "sliding windows": sliding,
    "ego networks": egos,
    **{f"ties kept at {kept}": functools.partial(lasting, kept=kept) for kept in (0.3, 0.6, 0.9)},
}


def _any(p_values: Any) -> bool:
    return bool((np.asarray(p_values, float) <= LEVEL).any())


#: Whether a study raises each kind of finding for its column "group".
FINDINGS: dict[str, Callable[[mfd.Study], bool]] = {
    "overall test": lambda study: _any(study.test("group").p_value),
    "adjusted test": lambda study: _any(study.test("group", adjust=["age", "hand"]).p_value),
    "substructures": lambda study: _any(study.explain("group").patterns["p"]),
    "edges": lambda study: _any(study.explain("group").edges["p"]),
    "edges, by q": lambda study: _any(study.explain("group").edges["q"]),
    "nodes": lambda study: _any(study.explain("group").nodes["p"]),
    "networks": lambda study: _any(study.explain("group").networks["p"]),
    "columns": lambda study: _any(
        study.explain("group").columns.query("column not in ('time', 'until')")["p"]
    ),
    "statistics": lambda study: _any(study.explain("group").statistics["p"]),
    "associations": lambda study: _any(study.associations()["p"]["group"]),
    "prediction": lambda study: study.cross_validate("group", folds=5, C=2).beats_guessing,
}


def _run(make: Callable[[int], mfd.GraphSet], finding: str, seed: int) -> bool:
    with warnings.catch_warnings(action="ignore"):
        return FINDINGS[finding](mfd.Study(make(seed)))


def _cases(design: str, make: Any, planted: bool, findings: Any) -> list[tuple[Any, ...]]:
    return [(design, name, planted, functools.partial(_run, make, name)) for name in findings]


CASES = [
    *(case for name, make in NOTHING.items() for case in _cases(name, make, False, FINDINGS)),
    *_cases("one group denser", denser, False, ["substructures"]),
    *_cases("one group denser", denser, True, ["overall test", "statistics"]),
    *_cases("a house in one group", houses, True, ["overall test", "substructures", "prediction"]),
    *_cases(
        "one deviation on 15 edges, paired",
        functools.partial(sessions, effect=1.0),
        True,
        ["overall test", "adjusted test", "edges", "networks"],
    ),
]
