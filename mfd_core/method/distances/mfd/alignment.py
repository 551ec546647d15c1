"""Algorithm 2 of Fan 2025 as published, in float64, from several starts at once."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.method.distances.mfd import small_climb
from mfd_core.method.distances.mfd.clouds import frames
from mfd_core.parameters import Parameter
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.display import Result

RHO = Parameter(
    "rho",
    "Damping ρ",
    "How strongly each step is held to the one before. Larger values take smaller steps.",
    1e-4,
    "float",
    low=0,
    values=(1e-4, 1e-2, 0.1, 1.0, 10.0, 100.0),
)
STEP_TOL = Parameter(
    "tol", "Tolerance ε", "Stop when ‖ΔR‖ / √d falls below this.", 1e-6, "float", low=0
)
STARTS = Parameter(
    "n_starts",
    "Starts",
    "How many starting rotations are tried. The best result is kept.",
    8,
    "int",
    low=1,
    high=10_000,
    values=(1, 2, 4, 8, 16, 32),
)
#: Kernel values held at once.
MAX_ENTRIES = 20_000_000
#: Up to this many nodes, the compiled loop is the faster.
SMALL_NODES = 12
#: A run's rotations, and the mean of k − 1 at each.
Path = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, repr=False)
class Step(Result):
    """The rotation R after a step, the objective L = Σ k(φ_u, Rφ'_v) there, and ‖ΔR‖_F."""

    rotation: np.ndarray
    objective: float
    change: float


@dataclass(frozen=True, repr=False)
class Run(Result):
    """Algorithm 2 from one start. Each array has the start first, then one entry a step."""

    rotations: np.ndarray
    objectives: np.ndarray
    history: np.ndarray

    @functools.cached_property
    def changes(self) -> np.ndarray:
        """‖ΔR‖_F of each step."""
        return np.linalg.norm(np.diff(self.rotations, axis=0), axis=(1, 2))

    def table(self) -> pd.DataFrame:
        columns = {"objective": self.objectives, "distance": self.history}
        steps = np.arange(len(self.history))
        return pd.DataFrame({"step": steps, **columns, "change": np.r_[np.nan, self.changes]})


@dataclass(frozen=True, repr=False)
class Alignment(Result):
    """The result of `align`. `runs` holds every start; the other names describe `runs[best]`.

    That is the run which gives the pair its distance: the lowest, or else the compiled solver's.

    `factors` are both clouds with one node a row (Φᵀ), so that `factors[1] @ rotation.T` lies on
    `factors[0]`.
    """

    factors: tuple[np.ndarray, np.ndarray]
    runs: tuple[Run, ...]
    best: int
    #: Whether the last run is the compiled solver's.
    compiled: bool = False

    def ends(self) -> pd.Series:
        """The distance at which each run ends, under its start in words."""
        kinds = ["identity", "matched axes", *["random"] * len(self.runs)]
        kinds = kinds[: len(self.runs) - self.compiled] + ["compiled solver"] * self.compiled
        return pd.Series([run.history[-1] for run in self.runs], kinds)

    def _facts(self) -> dict[str, Any]:
        return {
            "distance": f"{self.distance:.4f}",
            "start": self.ends().index[self.best],
            "steps": len(self.history) - 1,
        }

    @property
    def history(self) -> np.ndarray:
        """The distance at the start and after each step."""
        return self.runs[self.best].history

    @property
    def distance(self) -> float:
        return float(self.history[-1])

    @property
    def rotation(self) -> np.ndarray:
        return self.runs[self.best].rotations[-1]

    @property
    def steps(self) -> tuple[Step, ...]:
        run = self.runs[self.best]
        objectives, changes = run.objectives[1:].tolist(), run.changes.tolist()
        return tuple(map(Step, run.rotations[1:], objectives, changes))


def same_width(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = max(first.shape[1], second.shape[1])
    x, y = np.zeros((len(first), width)), np.zeros((len(second), width))
    x[:, : first.shape[1]], y[:, : second.shape[1]] = first, second
    return x, y


def starting_rotations(x: np.ndarray, y: np.ndarray, count: int, seed: int | None) -> np.ndarray:
    """The identity, as in the paper; the turn that matches the clouds' own frames; and random turns
    that keep the means in line, which reach the best optimum more often than wholly random ones."""
    framed = _frame(x) @ _random_turns(x.shape[1], count, seed or 0) @ _frame(y).T
    return np.concatenate([[np.eye(x.shape[1])], framed])[:count]


def _frame(cloud: np.ndarray) -> np.ndarray:
    return cache.remember(("frame", digest_of(cloud)), lambda: frames(cloud[None])[0])


@functools.lru_cache(maxsize=16)
def _random_turns(rank: int, count: int, seed: int) -> np.ndarray:
    """The identity, then random orthogonal matrices that keep the first axis."""
    inner = np.tile(np.eye(rank), (max(1, count - 1), 1, 1))
    noise = np.random.default_rng(seed).standard_normal(inner[1:, 1:, 1:].shape)
    turns, triangles = np.linalg.qr(noise)
    inner[1:, 1:, 1:] = turns * np.sign(np.diagonal(triangles, axis1=1, axis2=2))[:, None, :]
    if rank == 1:
        inner[1:] = -1
    return inner


def align_clouds(
    x: np.ndarray,
    y: np.ndarray,
    starts: np.ndarray,
    beta: float,
    rho: float,
    max_iter: int,
    tol: float,
) -> Alignment:
    if max(len(x), len(y)) ** 2 > 10 * MAX_ENTRIES:
        raise InputError(
            f"Graphs of {len(x):,} and {len(y):,} nodes are too large to align step by step. "
            "Sample their nodes with max_nodes."
        )
    own = -_kernel_less_one(x, x, beta).mean() - _kernel_less_one(y, y, beta).mean()
    paths = _climb_small(x, y, starts, beta, rho, max_iter, tol)
    together = max(1, MAX_ENTRIES // (len(x) * len(y)))
    for first in range(len(paths), len(starts), together):
        paths += _climb(x, y, starts[first : first + together], beta, rho, max_iter, tol)
    runs = [
        Run(turns, (1 + means) * len(x) * len(y), np.sqrt(np.maximum(-2 * means - own, 0)))
        for turns, means in paths
    ]
    ends = np.array([run.history[-1] for run in runs])
    return Alignment((x, y), tuple(runs), int(np.argmax(ends <= ends.min() + 1e-7)))


def _kernel_less_one(x: np.ndarray, y: np.ndarray, beta: float) -> np.ndarray:
    """k − 1 between the rows of `x` and those of each cloud in `y`."""
    exponent = x @ y.swapaxes(-1, -2) * 2 - (x * x).sum(1)[:, None] - (y * y).sum(-1)[..., None, :]
    return np.expm1(beta * np.minimum(exponent, 0))


def _climb(
    x: np.ndarray,
    y: np.ndarray,
    rotation: np.ndarray,
    beta: float,
    rho: float,
    max_iter: int,
    tol: float,
) -> list[Path]:
    """All starts at once, in NumPy."""
    rotations, means = [rotation], []
    moving, lengths = np.ones(len(rotation), bool), np.ones(len(rotation), int)
    while True:
        kernel = _kernel_less_one(x, y @ rotation.swapaxes(1, 2), beta)
        means.append(kernel.mean(axis=(1, 2)))
        if len(rotations) > max_iter or not moving.any():
            break
        u, _, vt = _svd(2 * beta * x.T @ (kernel[moving] + 1) @ y + rho * rotation[moving])
        before, rotation = rotation, rotation.copy()
        rotation[moving] = u @ vt
        rotations.append(rotation)
        lengths += moving
        moving &= ((rotation - before) ** 2).sum(axis=(1, 2)) >= tol**2 * x.shape[1]
    turns, less_one = np.stack(rotations, axis=1), np.stack(means, axis=1)
    return [(turns[i, :n], less_one[i, :n]) for i, n in enumerate(lengths)]


def _climb_small(
    x: np.ndarray,
    y: np.ndarray,
    starts: np.ndarray,
    beta: float,
    rho: float,
    max_iter: int,
    tol: float,
) -> list[Path]:
    """The paths of as many of the first starts as the compiled loop is fit for."""
    paths: list[Path] = []
    if max(len(x), len(y)) > SMALL_NODES or max_iter > 10_000:
        return paths
    for start in starts:
        turns, means = np.empty((max_iter + 1, *start.shape)), np.empty(max_iter + 1)
        turns[0] = start
        if not (filled := small_climb.climb(x, y, turns, means, beta, rho, tol)):
            break
        paths.append((turns[:filled], means[:filled]))
    return paths


def _svd(stack: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    try:
        return np.linalg.svd(stack)
    except np.linalg.LinAlgError:  # the quick driver can fail on many equal singular values
        from scipy.linalg import svd

        u, sizes, vt = zip(*(svd(matrix, lapack_driver="gesvd") for matrix in stack), strict=True)
        return np.array(u), np.array(sizes), np.array(vt)
