"""Noisy copies of graphs."""

from typing import Any

import numpy as np

from mfd_core.datasets.families import absent_pairs
from mfd_core.datasets.synthesis import COUNT, check_size
from mfd_core.graphs.build import from_pairs
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, listed_once
from mfd_core.parameters import RANDOM_STATE, Parameter

NOISE = (
    Parameter("add", "Add", "New edges, as a share of the edges.", 0.0, "float", 0, 1),
    Parameter("drop", "Drop", "The share of edges removed.", 0.0, "float", 0, 1),
    Parameter("rewire", "Rewire", "The share of edges moved elsewhere.", 0.0, "float", 0, 1),
)


def noisy_copies(
    graph: Any,
    count: int,
    *,
    add: float = 0.0,
    drop: float = 0.0,
    rewire: float = 0.0,
    random_state: int | None = 0,
) -> GraphSet:
    """Copies of a graph, or of each of several, with edges changed at random.

    Parameters:
        graph: One graph, or several.
        count: How many copies to make of each.
        add: The probability that an edge brings a new one, with its own weight and label.
        drop: The probability that an edge is dropped.
        rewire: The probability that an edge which is not dropped moves to an unjoined pair.
        random_state: The seed.

    Returns:
        The copies, each labelled with its original's name.

    Example:
        >>> len(mfd.noisy_copies(graphs[0], 20, add=0.05, drop=0.05))
        20
    """
    originals, count = to_graphset(graph), COUNT.check(count)
    add, drop, rewire = (p.check(v) for p, v in zip(NOISE, (add, drop, rewire), strict=True))
    rng = np.random.default_rng(RANDOM_STATE.check(random_state) or 0)
    check_size(
        count * len(originals), 4 * count * int(originals.offsets[-1] + len(originals.indices))
    )
    edges, entries = [], []
    for i, original in enumerate(originals):
        rows = entry_rows(original)
        upper = np.flatnonzero(listed_once(original))
        pairs = np.column_stack([rows[upper], original.indices[upper]])
        joined = np.unique(np.sort(pairs), axis=0) if original.directed else pairs
        upper += originals.indptr[originals.offsets[i]]
        for _ in range(count):
            dropped, moved, doubled = rng.random((3, len(pairs))) < [[drop], [rewire], [add]]
            movers = np.flatnonzero(moved & ~dropped)
            parents = np.concatenate([movers, np.flatnonzero(doubled)])
            new = absent_pairs(rng, int(original.n_nodes[0]), joined, len(parents))
            if original.directed:
                new = rng.permuted(new, axis=1)
            stay = ~dropped
            stay[movers[: len(new)]] = False
            edges.append(np.concatenate([pairs[stay], new]))
            entries.append(np.concatenate([upper[stay], upper[parents[: len(new)]]]))
    copies = originals[np.arange(len(originals)).repeat(count)]
    entry = np.concatenate(entries)
    return from_pairs(
        copies.n_nodes,
        edges,
        weights=amounts(originals)[entry],
        directed=originals.directed,
        edge_labels=None if originals.edge_labels is None else originals.edge_labels[entry],
        names=[f"{name} copy {i % count + 1}" for i, name in enumerate(copies.names)],
        labels=copies.names,
        node_names=copies.node_names,
        node_labels=copies.node_labels,
        node_groups=copies.node_groups,
        node_places=copies.node_places,
        node_attributes=copies.node_attributes,
        title="Noisy copies",
    )
