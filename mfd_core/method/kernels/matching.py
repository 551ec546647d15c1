"""The optimal assignment itself, and what it takes to draw the hierarchy behind it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.graphs.node_data import principal_axes
from mfd_core.method.kernels.assignment import TreeAssignment
from mfd_core.method.kernels.points import snap
from mfd_core.method.kernels.pyramid import Pyramid, grid_cells
from mfd_core.method.kernels.tree import grow
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work


@dataclass(frozen=True, repr=False)
class Hierarchy(Result):
    """The vertices that two graphs' nodes pass through, level by level, one entry each.

    `parents` is −1 at a root; a grid with labels has one root a label. `gains` is the slides' ω,
    and `weights` its sum from the root: what two nodes score if they part at that vertex. `counts`
    (vertices, 2) holds how many nodes of each graph pass. `paths` gives, for each graph, its
    nodes' vertices as (nodes, depth + 1).
    """

    parents: np.ndarray
    levels: np.ndarray
    gains: np.ndarray
    weights: np.ndarray
    counts: np.ndarray
    paths: tuple[np.ndarray, np.ndarray]

    @property
    def histograms(self) -> np.ndarray:
        """(vertices, 2). The sum of each row's smaller entry is the matching's total."""
        return self.counts * self.gains[:, None]


@dataclass(frozen=True, repr=False)
class NodeMatching(Result):
    """Row k of `pairs` holds a node of the first graph and one of the second, each numbered within
    its graph. `scores[k]` is the strength of that match."""

    pairs: np.ndarray
    scores: np.ndarray

    def matches(self, graphs: GraphSet, first: int, second: int) -> pd.DataFrame:
        """One row a match. Nodes without names are numbered from 1, as in the drawings."""
        table = {}
        for side, i, own in zip(("first", "second"), (first, second), self.pairs.T, strict=True):
            nodes, names = graphs.offsets[i] + own, graphs.node_names
            table[f"{side} node"] = own + 1 if names is None else names[nodes]
            if graphs.node_labels is not None:
                table[f"{side} label"] = graphs.node_labels[nodes]
        if isinstance(self, Assignment):
            return pd.DataFrame(table | {"met at level": self.levels, "score": self.scores})
        return pd.DataFrame(table | {"share moved": self.scores})


@dataclass(frozen=True, repr=False)
class Assignment(NodeMatching):
    """An optimal one-to-one matching, deepest pairs first.

    Pair k last shared `vertices[k]` of the hierarchy, at `levels[k]`, and scores that vertex's
    weight. Nodes that meet at one vertex are interchangeable; they pair off in their order.
    """

    vertices: np.ndarray
    levels: np.ndarray
    hierarchy: Hierarchy

    def _facts(self) -> dict[str, Any]:
        numbers = {"similarity": f"{self.similarity:.3f}", "total": f"{self.total:.3f}"}
        return numbers | {"matched nodes": int((self.scores > 0).sum())}

    @property
    def total(self) -> float:
        """The kernel's value before normalising."""
        return float(self.scores.sum())

    @property
    def similarity(self) -> float:
        """The normalised kernel's value, from 0 to 1."""
        first, second = self.hierarchy.histograms.sum(axis=0)
        return float(self.total / np.sqrt(first * second) if first and second else first == second)


@dataclass(frozen=True, repr=False)
class NodeCloud(Result):
    """Nodes in the unit square, and the cell of each under two partitions, one column a level.

    Point k is node `node[k]` of graph `graph[k]`. `grid` halves the square: at level l its lines
    lie at the multiples of 1 / 2^l. `learned` is a k-means tree in all dimensions, so its cells
    may overlap in the plane. Cells are numbered from 0 at each level.
    """

    points: np.ndarray
    graph: np.ndarray
    node: np.ndarray
    grid: np.ndarray
    learned: np.ndarray


def match(model: TreeAssignment | Pyramid, pair: GraphSet, work: Work) -> Assignment:
    """Match from the leaves up: whoever finds no partner at a vertex tries its parent."""
    hierarchy = _hierarchy(*model.paths(pair, work), int(pair.n_nodes[0]))
    first, second = hierarchy.paths
    free = np.ones(len(first), bool), np.ones(len(second), bool)
    found: list[tuple[int, int, int]] = []
    for level in reversed(range(first.shape[1])):
        waiting: dict[int, list[int]] = {}
        for v in np.flatnonzero(free[1])[::-1]:
            waiting.setdefault(second[v, level], []).append(int(v))
        for u in np.flatnonzero(free[0]):
            if partners := waiting.get(first[u, level]):
                found.append((int(u), partners.pop(), first[u, level]))
                free[0][u] = free[1][found[-1][1]] = False
    table = np.array(found, int).reshape(-1, 3)
    met = table[:, 2]
    return Assignment(table[:, :2], hierarchy.weights[met], met, hierarchy.levels[met], hierarchy)


def _hierarchy(keys: np.ndarray, gains: np.ndarray, split: int) -> Hierarchy:
    cells = _numbered(keys)
    paths = cells + np.concatenate([[0], np.cumsum(cells.max(axis=0) + 1)[:-1]])
    size = int(paths.max()) + 1
    parents, levels = np.full(size, -1), np.empty(size, int)
    own, weights = np.empty(size), np.empty(size)
    parents[paths[:, 1:]] = paths[:, :-1]
    levels[paths] = np.arange(paths.shape[1])
    own[paths], weights[paths] = gains, gains.cumsum(axis=1)
    sides = paths[:split], paths[split:]
    counts = np.column_stack([np.bincount(side.ravel(), minlength=size) for side in sides])
    return Hierarchy(parents, levels, own, weights, counts, sides)


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.column_stack([np.unique(column, return_inverse=True)[1] for column in keys.T])


def cloud(
    model: TreeAssignment | Pyramid, graphs: GraphSet, nodes: np.ndarray, work: Work
) -> NodeCloud:
    """The chosen `nodes` of the collection.

    Under a tree, the plane is that of the points' two principal axes and `learned` is the kernel's
    own tree. Under a grid, it is the first two axes, so that `grid` is the kernel's own, and
    `learned` is a tree of four branches grown for comparison.
    """
    points = model.points(graphs, work)[nodes]
    if isinstance(model, TreeAssignment):
        tree = model.tree
        centred = points - points.mean(axis=0)
        plane = snap(centred @ principal_axes(centred, 2))
        plane = (plane - plane.min(axis=0)) / np.maximum(np.ptp(plane, axis=0), 1e-12)
    else:
        tree = grow(points, 4, max(model.depth, 1), False, 0, work)
        tree = replace(tree, depth=model.depth)
        plane = points[:, :2].clip(0, 1)
    plane = np.pad(plane, ((0, 0), (0, 2 - plane.shape[1])))
    cells = grid_cells(plane, tree.depth)
    grid = _numbered(cells[:, 0] << np.uint64(32) | cells[:, 1])
    owner = graph_of_node(graphs)[nodes]
    learned = _numbered(tree.descend(points, work)[0])
    return NodeCloud(plane, owner, nodes - graphs.offsets[owner], grid, learned)
