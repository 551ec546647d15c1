"""Finding the column that says which graphs are of one subject, team or visit."""

import re

import numpy as np
import pandas as pd
from natsort import index_natsorted

from mfd_core.analysis.lens import Lens
from mfd_core.graphs.columns import known
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.neighbourhoods import are_egos
from mfd_core.runtime.sampling import sample

_SAYS_SO = re.compile(
    r"(subj(ect)?|sub|participant|patient|person|animal|mouse|donor)[ _.-]?(id|no|code)?",
    re.IGNORECASE,
)
#: A column with fewer levels, such as a site or a strain, is a confounder and not a unit.
FEWEST_LEVELS = 8
#: A level holds a few graphs: at most so many, or as many as there are levels.
FEW = 12
#: Lying in one level must account for this share of two graphs' squared distance, at this p.
ALIKE, LEVEL = 0.08, 0.002
#: So many levels are looked at, and so many graphs of each.
LEVELS, EACH = 120, 4


def codes_of(values: np.ndarray) -> np.ndarray:
    """A number for each value. A graph without one is a unit of its own."""
    codes = pd.factorize(values)[0]
    return pd.factorize(np.where(known(values), codes, -1 - np.arange(len(codes))))[0]


def unit_in(graphs: GraphSet, n_jobs: int | None) -> str | None:
    """A column that is named for subjects, or else the one whose levels' graphs are most alike."""
    if are_egos(graphs) or "events" in graphs.columns:  # The cuts of one network have no subjects.
        return None
    sizes = {name: _sizes(values) for name, values in graphs.columns.items()}
    for name, counts in sizes.items():
        if _SAYS_SO.fullmatch(name) and len(counts) > 1 and counts.max() > 1:
            return name
    merits = {
        name: _likeness(Lens(graphs, None, {}, n_jobs), graphs.columns[name])
        for name, counts in sizes.items()
        if _has_small_levels(counts, len(graphs))
    }
    best = max(merits, key=merits.__getitem__, default=None)
    return best if best is not None and merits[best] >= ALIKE else None


def _sizes(values: np.ndarray) -> np.ndarray:
    """How many graphs each level holds. Fractions are measurements, and have no levels."""
    values = values[known(values)]
    if values.dtype.kind == "f" and (values % 1).any():
        return np.empty(0, int)
    return np.bincount(pd.factorize(values)[0])


def _has_small_levels(counts: np.ndarray, total: int) -> bool:
    repeated = counts[counts > 1]
    if len(repeated) < FEWEST_LEVELS or repeated.sum() < total / 3:
        return False
    return bool(np.average(counts, weights=counts) <= max(FEW, len(counts)))


def _likeness(lens: Lens, values: np.ndarray) -> float:
    """How much nearer the graphs of one level lie than those of the next level in order, as a share
    of the latter; 0 if chance could explain it. An amount, such as a count of atoms, changes little
    from one value to the next, and so scores low."""
    from scipy.stats import t

    present = np.flatnonzero(known(values))
    levels = pd.Series(present).groupby(values[present], sort=False).indices
    names = [name for name, own in levels.items() if len(own) > 1]
    groups = [present[levels[names[k]]] for k in index_natsorted(names)]
    first = (len(groups) - LEVELS) // 2 if len(groups) > LEVELS else 0
    groups = [group[sample(len(group), EACH)] for group in groups[first : first + LEVELS]]
    some = lens.graphs[np.concatenate(groups)]
    squares = Lens(some, lens.method, {}, lens.n_jobs).fitted().distances(some) ** 2
    counts = np.array([len(group) for group in groups])
    starts = np.cumsum(counts) - counts
    sums = np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1)
    within = sums.diagonal() / (counts * (counts - 1))
    between = sums.diagonal(1) / (counts[:-1] * counts[1:])
    gains = 1 - (within[:-1] + within[1:]) / (2 * between + 1e-300)
    gains = np.where(between > 0, gains, 0)
    error = gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-12
    return float(gains.mean()) if t.sf(gains.mean() / error, len(gains) - 1) <= LEVEL else 0.0
