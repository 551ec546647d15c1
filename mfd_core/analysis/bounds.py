"""Theorems 2.5 and 2.6 of Fan 2025: how far noise or a low rank can move MMFD, and does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work
from mfd_core.spectral.bases import TIE
from mfd_core.spectral.factors import self_looped
from mfd_core.spectral.sums import mean_factor_norms

MAX_NODES = 700
#: σ1(Δ) / σ1(A) for each trial. The theorem allows up to a half.
NOISE = np.geomspace(1e-4, 0.5, 12)
#: The search for a pair with bounds ends when the cubes of the sizes tried add up to this.
SEARCH = 1e9
UNEQUAL = "The theorem needs graphs of equal size, and these have {} and {} nodes."


@dataclass(frozen=True)
class Bound:
    """The change and its bound at each of `levels`. If `bound` is None, `failures` say why."""

    levels: np.ndarray
    measured: np.ndarray
    bound: np.ndarray | None
    failures: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        bound = {} if self.bound is None else {"bound": self.bound}
        return pd.DataFrame({"level": self.levels, "measured change": self.measured, **bound})


@dataclass(frozen=True, repr=False)
class Bounds(Result):
    noise: Bound
    rank: Bound

    def _facts(self) -> dict[str, Any]:
        return {name: " ".join(each.failures) or "bounded" for name, each in vars(self).items()}


def bounded_pair(graphs: GraphSet) -> tuple[int, int] | None:
    """Two unlike graphs of one size, for which both theorems hold, or failing that the second."""
    small = np.flatnonzero((graphs.n_nodes > 2) & (graphs.n_nodes <= MAX_NODES))
    small = small[sample(len(small), 2000)]
    sizes, best, spent = graphs.n_nodes[small], None, 0.0
    # By size and by whether its singular values all differ, the first graph and those values.
    seen: dict[tuple[int, bool], tuple[int, np.ndarray]] = {}
    for i in small[np.bincount(sizes)[sizes] > 1].tolist():
        (values,) = _spectra(graphs[i].undirected)[1]
        simple = bool(abs(np.diff(values)).min() > TIE * values[0])
        for other in True, False:
            j, theirs = seen.get((len(values), other), (i, values))
            if not np.allclose(values, theirs):
                if simple and other:
                    return j, i
                best = best or (j, i)
        seen.setdefault((len(values), simple), (i, values))
        if (spent := spent + max(len(values), 100) ** 3) > SEARCH:
            break
    return best


def under_noise(pair: GraphSet, work: Work, trials: int = 5) -> Bound:
    """The largest change over a few symmetric Gaussian perturbations of each size."""
    matrices, sizes = _spectra(pair)
    random, changes = np.random.default_rng(0), np.zeros((trials, len(NOISE)))
    exact = abs(_g(matrices[0]) - _g(matrices[1]))
    for trial in range(trials):
        work.report("Adding noise", trial, trials)
        noise = [random.standard_normal(matrix.shape) for matrix in matrices]
        noise = [
            (x + x.T) * s[0] / np.linalg.norm(x + x.T, 2) for x, s in zip(noise, sizes, strict=True)
        ]
        for i, level in enumerate(NOISE):
            moved = [_g(a + level * x) for a, x in zip(matrices, noise, strict=True)]
            changes[trial, i] = abs(abs(moved[0] - moved[1]) - exact)
    failures = _unequal(pair)
    gaps = [abs(np.diff(s)).min(initial=s[0]) for s in sizes]
    for name, gap, s in zip(pair.names, gaps, sizes, strict=True):
        if gap <= TIE * s[0]:
            failures.append(f"Two singular values of {name} are equal, so the bound is infinite.")
    bound = None
    if not failures:
        scale = sum(s[0] ** 2 / gap for s, gap in zip(sizes, gaps, strict=True))
        bound = 5 * np.sqrt(scale * NOISE / len(sizes[0]))
    return Bound(NOISE, changes.max(axis=0), bound, tuple(failures))


def over_rank(pair: GraphSet, work: Work) -> Bound:
    _, sizes = _spectra(pair)
    ranks = np.arange(1, max(2, pair.n_nodes.max()))
    values = np.array([np.ptp(mean_factor_norms(pair, int(d), 0, work)) for d in ranks])
    measured = abs(values - np.ptp(mean_factor_norms(pair, None, 0, work)))
    if failures := _unequal(pair):
        return Bound(ranks, measured, None, tuple(failures))
    first, second = (np.r_[s, 0] for s in sizes)
    tails = np.cumsum((first + second)[::-1])[::-1][ranks]
    cross = np.sqrt(first[0] * second[ranks]) + np.sqrt(second[0] * first[ranks])
    return Bound(ranks, measured, np.sqrt((tails + 2 * cross) / len(sizes[0])), ())


def _spectra(pair: GraphSet) -> tuple[list[np.ndarray], list[np.ndarray]]:
    if pair.n_nodes.max() > MAX_NODES:
        raise InputError(
            f"The bounds need every singular value: pick graphs of up to {MAX_NODES} nodes."
        )
    matrices = [self_looped(pair, i).toarray() for i in range(len(pair))]
    return matrices, [np.sort(abs(np.linalg.eigvalsh(matrix)))[::-1] for matrix in matrices]


def _g(matrix: np.ndarray) -> float:
    """g of a matrix whose diagonal has noise too, and which is therefore no `GraphSet`."""
    values, vectors = np.linalg.eigh(matrix)
    return float(np.sqrt(abs(values) @ vectors.sum(axis=0) ** 2) / len(matrix))


def _unequal(pair: GraphSet) -> list[str]:
    return [UNEQUAL.format(*pair.n_nodes)] if np.ptp(pair.n_nodes) else []
