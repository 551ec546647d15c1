"""MFD: the Gaussian MMD between two graphs' factor clouds, at the best rotation (Fan 2025, 2.8)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mfd_core.graphs.canonical import canonical
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.euclidean import euclidean
from mfd_core.method.distances.mfd import alignment
from mfd_core.method.distances.mfd.clouds import (
    MAX_NODES,
    Clouds,
    Points,
    clouds_of,
    framed_points,
    frames,
    path_of,
    sample_of,
)
from mfd_core.method.distances.pairs import PairModel
from mfd_core.method.model import Method, against_the_other
from mfd_core.parameters import BETA, RANDOM_STATE, RANK, Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work
from mfd_core.spectral.factors import canonical_factors, factor_clouds

MAX_ITER = Parameter(
    "max_iter",
    "Steps",
    "The most steps taken to turn one graph's cloud toward the other's.",
    20,
    "int",
    low=0,
    values=(0, 1, 2, 3, 5, 10, 20, 50, 100, 200),
)
SOLVER = Parameter(
    "solver",
    "Solver",
    "The compiled solver takes one good start. Algorithm 2 is the paper's, from eight starts.",
    "compiled",
    "choice",
    values=("compiled", "algorithm-2"),
)
#: The kernel counts as saturated when its mean between a graph's distinct nodes is below this.
SATURATED = 0.01
#: Beside the compiled solver's run, those of Algorithm 2 use at most so many nodes of a graph.
ALIGNED_NODES = 500
#: Algorithm 2's ρ, ε and number of starts.
Asked = tuple[float, float, int]
USUAL: Asked = alignment.RHO.default, alignment.STEP_TOL.default, alignment.STARTS.default


@dataclass(frozen=True)
class Mfd(PairModel):
    rank: int | None
    beta: float
    max_iter: int
    max_nodes: int | None
    random_state: int | None

    def points(self, graphs: GraphSet, work: Work) -> Points:
        return framed_points(graphs, self.rank, self.max_nodes, self.random_state, work)

    def describe(self, graphs: GraphSet, work: Work) -> Any:
        key = "clouds", graphs.structure_digest, self.rank, self.beta, self.max_nodes
        return cache.remember(
            (*key, self.random_state),
            lambda: clouds_of(self.points(graphs, work), np.sqrt(2 * self.beta), work),
        )

    def solve(self, smaller: Any, larger: Any, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.sqrt(Clouds.squared_distances(smaller, larger, first, second, self.max_iter))

    def seconds(self, nodes: Any) -> Any:
        nodes = np.minimum(nodes, self.max_nodes or nodes)
        rank = np.minimum(nodes, self.rank or nodes)
        return (4e-6 + 3e-10 * rank * nodes * (nodes + rank)) * (1 + 4 * min(self.beta, 1) ** 2)

    def align(
        self, pair: GraphSet, rho: float, tol: float, n_starts: int, work: Work
    ) -> alignment.Alignment:
        """Swapping the two graphs transposes the rotations and no more."""
        form = canonical(pair, work)
        clouds = factor_clouds(form.graphs, self.rank, work)
        x, y = alignment.same_width(clouds[0], clouds[-1])
        fit = self._runs(form.graphs, x, y, (rho, tol, n_starts), work)
        if form.index[0] > form.index[1]:
            x, y = y, x
            runs = (replace(run, rotations=run.rotations.swapaxes(1, 2)) for run in fit.runs)
            fit = replace(fit, runs=tuple(runs))
        first, second = (form.places[pair.nodes_of(i)] for i in range(2))
        return replace(fit, factors=(x[first], y[second]))

    def _algorithm_2(
        self, x: np.ndarray, y: np.ndarray, most: int | None, rho: float, tol: float, n_starts: int
    ) -> alignment.Alignment:
        x, y = (cloud[sample_of(len(cloud), most, self.random_state)] for cloud in (x, y))
        starts = alignment.starting_rotations(x, y, n_starts, self.random_state)
        return alignment.align_clouds(x, y, starts, self.beta, rho, self.max_iter, tol)

    def _runs(
        self, two: GraphSet, x: np.ndarray, y: np.ndarray, asked: Asked, work: Work
    ) -> alignment.Alignment:
        """Algorithm 2's runs, and after them the one by which `solve` finds the distance.

        That one takes the clouds as they are given, and first turns each onto its own axes.
        """
        others = self._algorithm_2(x, y, min(self.max_nodes or len(y), ALIGNED_NODES), *asked)
        clouds, points = self.describe(two, work), self.points(two, work)
        squares, turns = path_of(clouds, points, self.max_iter)
        fixed, rank = np.eye(x.shape[1]), points.ranks[0]
        fixed[:rank, :rank] = frames(x[None, :, :rank])[0]
        likeness = 1 - (squares + clouds.own[0] + clouds.own[-1]) / 2
        objectives = likeness * np.prod([len(cloud) for cloud in others.factors])
        given = others.runs[0]
        own = alignment.Run(
            np.r_[given.rotations[:1], fixed @ turns @ frames(y[None])[0].T],
            np.r_[given.objectives[0], objectives],
            np.r_[given.history[0], np.sqrt(squares)],
        )
        return replace(others, runs=(*others.runs, own), best=len(others.runs), compiled=True)

    def shares(self, two: GraphSet, work: Work) -> np.ndarray:
        """MMD's witness function at each node, at the rotation that gives the distance."""
        fit = self.align(two, *USUAL, work)
        x, y = fit.factors[0], fit.factors[1] @ fit.rotation.T
        kernel = np.exp(-self.beta * euclidean(np.vstack([x, y])) ** 2)
        witness = kernel[:, : len(x)].mean(axis=1) - kernel[:, len(x) :].mean(axis=1)
        shares = against_the_other(witness[: len(x)], witness[len(x) :])
        # The distance may have been found in single precision, or on a sample of the nodes.
        return shares * fit.distance**2 / max(shares.sum(), 1e-14)

    def caveats(self, left: GraphSet, right: GraphSet | None, work: Work) -> tuple[str, ...]:
        spread = typical_spread(left, self.rank, work)
        if self.beta * spread <= -np.log(SATURATED):
            return ()
        return (
            f"At β = {self.beta:g} the kernel is saturated: a node is similar only to itself, so "
            f"distances say little beyond size. For these weights try β = {beta_for(spread):g}, "
            "or normalise the weights.",
        )


@dataclass(frozen=True)
class PublishedMfd(Mfd):
    """Each pair through Algorithm 2, with the values that `align` gives."""

    def describe(self, graphs: GraphSet, work: Work) -> list[np.ndarray]:
        return factor_clouds(graphs, self.rank, work)

    def solve(self, smaller: Any, larger: Any, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        pairs = (alignment.same_width(smaller[i], larger[j]) for i, j in np.c_[first, second])
        fits = (self._algorithm_2(x, y, self.max_nodes, *USUAL) for x, y in pairs)
        return np.array([fit.distance for fit in fits])

    def seconds(self, nodes: Any) -> Any:
        return 1e-3 + 60 * self.max_iter * super().seconds(nodes)

    def _runs(
        self, two: GraphSet, x: np.ndarray, y: np.ndarray, asked: Asked, work: Work
    ) -> alignment.Alignment:
        return self._algorithm_2(x, y, self.max_nodes, *asked)


def typical_spread(graphs: GraphSet, rank: int | None, work: Work) -> float:
    """The median, over up to 50 graphs, of the mean squared distance between two nodes' factors."""

    def compute() -> float:
        some = graphs[np.unique(np.linspace(0, len(graphs) - 1, 50).astype(int))]
        some = canonical(some, work).graphs
        rows, first, sizes = canonical_factors(some, rank, work), some.offsets[:-1], some.n_nodes
        squares = np.add.reduceat((rows**2).sum(axis=1), first)
        variance = squares - (np.add.reduceat(rows, first) ** 2).sum(axis=1) / sizes
        return float(np.median(2 * variance / np.maximum(sizes - 1, 1)))

    return cache.remember(("spread", graphs.structure_digest, rank), compute)


def suggest_beta(graphs: GraphSet, rank: int | None, work: Work) -> float:
    return beta_for(typical_spread(graphs, rank, work))


def beta_for(spread: float) -> float:
    """The value among 1, 2, 5, 10, ... at which two typical nodes' similarity is nearest e^−¼."""
    if spread < 1e-12:
        return BETA.default
    power = int(np.floor(np.log10(0.25 / spread)))
    stops = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
    return min(stops, key=lambda stop: abs(np.log(stop * spread / 0.25)))


def _model(solver: str, **settings: Any) -> Mfd:
    return (Mfd if solver == "compiled" else PublishedMfd)(**settings)


METHODS = (
    Method(
        "mfd",
        "MFD",
        "Turns each graph into a cloud of points and compares the clouds' whole shapes.",
        lambda graphs, work, **settings: _model(**settings),
        (RANK, BETA, MAX_ITER, MAX_NODES, SOLVER, RANDOM_STATE),
        cost=lambda nodes, settings: float(_model(**settings).seconds(nodes)),
        takes_attribute_graph=True,
        has_shares=True,
    ),
)
