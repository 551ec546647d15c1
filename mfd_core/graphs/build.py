"""From listed edges to a `GraphSet`. Every source of graphs passes through these rules.

- Direction is dropped: two nodes are joined if either points at the other.
- A pair that is listed more than once, either way round, is one edge with the mean weight.
- Self-loops and a matrix's diagonal are dropped, since the methods put their own on every node.
- A weight of zero is no edge. Negative weights are kept. NaN and infinity are refused.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet, starts


def from_edges(
    sizes: Any,
    sources: Any,
    targets: Any,
    weights: Any = None,
    *,
    edge_labels: Any = None,
    directed: bool = False,
    names: Any = None,
    notes: Sequence[str] = (),
    **fields: Any,
) -> GraphSet:
    """Graphs of `sizes` nodes, from edges whose ends are numbered through the whole collection.

    `fields` are the other fields of `GraphSet`. What the rules changed is added to `notes`.
    """
    offsets = starts(sizes)
    total = int(offsets[-1])
    names = [f"G{i + 1}" for i in range(len(sizes))] if names is None else names
    sources, targets = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
    weights = np.ones(len(sources)) if weights is None else np.asarray(weights, np.float64)
    if not np.isfinite(weights).all():
        raise InputError("An edge has a weight that is not finite.")
    keep = np.flatnonzero((sources != targets) & (weights != 0))
    low, high = np.minimum(sources, targets)[keep], np.maximum(sources, targets)[keep]
    pairs, first, pair_of = np.unique(low * total + high, return_index=True, return_inverse=True)
    mean = np.bincount(pair_of, weights[keep]) / np.maximum(np.bincount(pair_of), 1)
    rows = np.concatenate([pairs // total, pairs % total])
    columns = np.concatenate([pairs % total, pairs // total])
    order = np.lexsort((columns, rows))
    if edge_labels is not None:
        edge_labels = np.tile(np.asarray(edge_labels)[keep][first], 2)[order]
    return GraphSet(
        offsets=offsets,
        indptr=starts(np.bincount(rows, minlength=total)),
        indices=columns[order],
        weights=np.tile(mean, 2)[order],
        names=names,
        edge_labels=edge_labels,
        notes=tuple(notes),
        **fields,
    )
