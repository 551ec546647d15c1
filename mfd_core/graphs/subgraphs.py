"""Graphs made of other graphs' nodes: induced subgraphs, and means on shared nodes."""

from dataclasses import replace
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
    graph_of_node,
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


def with_nodes(graphs: GraphSet, owners: np.ndarray, ids: np.ndarray) -> GraphSet:
    """With these named nodes first in each graph, whether it had them or not.

    `owners` has the name of each one's graph, as text. A name that no graph has makes a new one.
    """
    old = pd.DataFrame(
        {"graph": graphs.names.astype(str)[graph_of_node(graphs)], "id": node_ids(graphs)}
    )
    both = pd.concat([pd.DataFrame({"graph": owners, "id": ids}), old], ignore_index=True)
    names = pd.Index(pd.unique(np.r_[graphs.names.astype(str), owners.astype(str)]))
    codes, distinct = pd.factorize(both["id"].astype(str))
    owner = names.get_indexer(pd.Index(both["graph"]))
    node, _ = pd.factorize(owner * len(distinct) + codes)
    firsts = np.unique(node, return_index=True)[1]
    order = np.argsort(owner[firsts], kind="stable")
    moved = np.argsort(order)[node[len(owners) :]]
    was = np.full(len(firsts), -1)
    was[moved] = np.arange(len(moved))
    once, added = listed_once(graphs), len(names) - len(graphs)

    def padded(values: np.ndarray | None, places: np.ndarray) -> Any:
        if values is None or (places >= 0).all():
            return take(values, places)
        blank = "" if values.dtype == object else np.nan
        return np.concatenate([values, np.full((1, *values.shape[1:]), blank)])[places]

    among = np.r_[np.arange(len(graphs)), np.full(added, -1)]
    events = (
        graphs.events
        and not added
        and replace(graphs.events, ends=moved[graphs.events.ends].astype(np.int32))
    )
    fields = {name: padded(getattr(graphs, name), was) for name in PER_NODE}
    listed = both["id"].to_numpy()[firsts[order]]
    fields["node_names"] = listed if ids.dtype == old["id"].dtype == int else listed.astype(str)
    return from_edges(
        np.bincount(owner[firsts]),
        moved[entry_rows(graphs)[once]],
        moved[graphs.indices[once]],
        amounts(graphs)[once] if graphs.weighted else None,
        edge_labels=take(graphs.edge_labels, once),
        directed=graphs.directed,
        names=names.to_numpy(object) if added else graphs.names,
        labels=padded(graphs.labels, among),
        label_name=graphs.label_name,
        columns={name: padded(values, among) for name, values in graphs.columns.items()},
        events=events or None,
        **fields,
    ).replace(notes=graphs.notes, title=graphs.title)
