"""Graphs made of other graphs' nodes: induced subgraphs, and means on shared nodes."""

from typing import Any

import numpy as np
import pandas as pd

from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import (
    PER_NODE,
    GraphSet,
    amounts,
    at_entries,
    entry_rows,
    listed_once,
    runs,
    starts,
    take,
)
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.runtime.work import QUIET, Work, spans


def induced(
    network: GraphSet, nodes: np.ndarray, sizes: np.ndarray, work: Work = QUIET
) -> GraphSet:
    """One graph for each run of `sizes` nodes, with all the edges between them.

    Within a run the nodes rise. They keep their names, or are named by their positions.
    """
    offsets, degrees, total = starts(sizes), np.diff(network.indptr), int(network.offsets[-1])
    owner = np.repeat(np.arange(len(sizes)), sizes)
    keys = owner * total + nodes

    def edges(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first, stop = offsets[span[0]], offsets[span[1]]
        own, counts = keys[first:stop], degrees[nodes[first:stop]]
        entries = runs(network.indptr[nodes[first:stop]], counts)
        rows = np.repeat(np.arange(len(own)), counts)
        wanted = owner[first + rows] * total + network.indices[entries]
        places = np.minimum(np.searchsorted(own, wanted), len(own) - 1)
        inside = own[places] == wanted
        return (
            np.bincount(rows[inside], minlength=len(own)),
            first + places[inside],
            entries[inside],
        )

    blocks = spans(np.add.reduceat(degrees[nodes], offsets[:-1]), 2_000_000)
    parts = work.here("Cutting the network", edges, blocks)
    counts, indices, entries = map(np.concatenate, zip(*parts, strict=True))
    fields: dict[str, Any] = {name: take(getattr(network, name), nodes) for name in PER_NODE}
    return GraphSet(
        offsets,
        starts(counts),
        indices,
        names=np.arange(len(sizes)),
        **at_entries(network, entries),
        **fields | {"node_names": node_ids(network)[nodes]},
    )


def keep_nodes(graphs: GraphSet, keep: np.ndarray, what: str) -> GraphSet:
    """The nodes of a mask, with a note that counts the others as `what`."""
    entries = keep[entry_rows(graphs)] & keep[graphs.indices]
    number = starts(keep)
    return graphs.replace(
        offsets=number[graphs.offsets],
        indptr=starts(entries)[graphs.indptr][np.append(keep, True)],
        indices=number[graphs.indices[entries]],
        **at_entries(graphs, entries),
        notes=(*graphs.notes, f"{what}: {np.count_nonzero(~keep):,}."),
        **{name: take(getattr(graphs, name), keep) for name in PER_NODE},
    )


def mean_graph(graphs: GraphSet) -> tuple[GraphSet, np.ndarray]:
    """One graph on all the nodes' names, with mean weights; and each node's position in it."""
    ids = node_ids(graphs)
    codes, names = pd.factorize(ids, sort=ids.dtype != object, use_na_sentinel=False)
    rows = entry_rows(graphs)
    once = listed_once(graphs)
    first = np.unique(codes, return_index=True)[1]
    whole = from_edges(
        [len(names)],
        codes[rows[once]],
        codes[graphs.indices[once]],
        amounts(graphs)[once] / len(graphs),
        directed=graphs.directed,
        repeats="sum",
        node_names=names,
        node_labels=take(graphs.node_labels, first),
        node_groups=take(graphs.node_groups, first),
        node_places=take(graphs.node_places, first),
    )
    return whole.replace(notes=()), codes
