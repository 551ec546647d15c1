"""How well one unit's graphs agree, and which of them look like another unit's."""

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.finding import EXAMPLES, Finding, Severity, Spread, counted
from mfd_core.analysis.space import Space
from mfd_core.graphs.columns import shown
from mfd_core.runtime.sampling import sample

#: The graphs of whole units are looked at, about so many in all.
GRAPHS = 2000
#: A graph is named if its own unit lies so many times as far from it as another does.
CLEARLY = 1.1


def findings(space: Space, unit: str, codes: np.ndarray) -> list[Finding]:
    count = int(codes.max()) + 1
    some = np.flatnonzero(np.isin(codes, sample(count, max(2, count * GRAPHS // len(codes)))))
    some = some[sample(len(some), 2 * GRAPHS)]
    own, distances = pd.factorize(codes[some])[0], space.between(some, some).copy()
    repeated = np.flatnonzero(np.bincount(own)[own] > 1)
    if not len(repeated) or not own.max():
        return []
    np.fill_diagonal(distances, np.nan)
    distances, alike = distances[repeated], own[repeated, None] == own
    agrees = alike[np.arange(len(repeated)), np.nanargmin(distances, axis=1)]
    agreeing = int(agrees.sum())
    spreads = {"same unit": distances[alike & ~np.isnan(distances)], "others": distances[~alike]}
    within, between = map(np.median, spreads.values())
    text = (
        f"So many graphs have their nearest graph under {space.fitted.method.title} in the same "
        f"“{unit}”. Two graphs of one unit typically lie {shown(within)} apart, and others "
        f"{shown(between)}."
    )
    figure, spread = f"{agreeing:,} of {len(repeated):,}", Spread(spreads, "distance")
    agreement = Finding("Repeats that agree", Severity.NOTE, figure, text, evidence=spread)
    if agreeing < len(repeated) / 2:  # Most graphs would be named, and none would mean anything.
        return [agreement]

    # The median keeps one swapped graph from dragging its unit's others along.
    to_units = pd.DataFrame(distances.T).groupby(own).median().to_numpy().T
    rows = np.arange(len(repeated))
    nearest, at_home = np.argmin(to_units, axis=1), to_units[rows, own[repeated]]
    lead = np.where(agrees, 1, at_home / np.maximum(to_units[rows, nearest], 1e-12))
    strays = np.argsort(-lead, kind="stable")[: (lead > CLEARLY).sum()]
    names = space.fitted.graphs.columns[unit][some[np.unique(own, return_index=True)[1]]]
    text = (
        f"Graphs that lie nearer to those of another “{unit}” than to their own, the clearest "
        f"first. "
        "They may have been swapped or mislabelled, or be poor recordings."
    )
    captions = [f"like {shown(name)}" for name in names[nearest[strays[:EXAMPLES]]]]
    title = "Nearer to another subject"
    return [agreement, counted(title, Severity.WARNING, some[repeated[strays]], text, captions)]
