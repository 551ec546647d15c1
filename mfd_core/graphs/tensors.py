"""Graphs as graph learning holds them: `edge_index`, feature matrices and a target `y`.

One target a graph is its label, and several are columns. A target for each node is its label.
See `features` for what the matrices mean.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs import features
from mfd_core.graphs.build import counted, from_edges, not_used
from mfd_core.graphs.direction import MATRIX, Listing
from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.graphs.molecules import without_bound_hydrogens
from mfd_core.graphs.values import are_whole, whole_if_possible, with_gaps

Record = Mapping[str, Any]

_NODE_FEATURES = ("x", "node_feat", "node_features", "node_attr", "z")
_EDGE_FEATURES = ("edge_attr", "edge_feat", "edge_features", "edge_type")
_WEIGHTS = ("edge_weight", "edge_weights", "weight")
_TARGETS = ("y", "label", "labels", "target")
_READ = {"edge_index", "num_nodes", "num_edges", "name"}
_READ |= {*_NODE_FEATURES, *_EDGE_FEATURES, *_WEIGHTS, *_TARGETS}


@dataclass
class Tensors:
    """A whole collection, with the rows of its graphs end to end."""

    names: Sequence[str]
    n_nodes: np.ndarray
    n_edges: np.ndarray
    #: A row for each edge. Nodes count from 0 in each graph.
    ends: np.ndarray
    node_features: np.ndarray | None = None
    edge_features: np.ndarray | None = None
    weights: np.ndarray | None = None
    #: Each target under its name, with a value for each graph.
    targets: dict[str, np.ndarray] = field(default_factory=dict)
    node_targets: np.ndarray | None = None
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def from_tensors(
    given: Tensors,
    *,
    weight: int | bool | None = None,
    listing: Listing = MATRIX,
    directed: bool | None = None,
    repeats: str | None = None,
) -> GraphSet:
    """`weight` is the position of an edge feature, or False for no weights.

    An `edge_index` holds the entries of a matrix, unless its `listing` is known to be another.
    """
    _check_ends(given)
    kept = given.n_nodes > 0
    if not kept.any():
        raise InputError("its graphs have no nodes.")
    meaning = features.interpret(given.node_features, given.edge_features, weight)
    notes = [*given.notes, *meaning.notes]
    notes += counted("Graphs without nodes, left out", int(np.count_nonzero(~kept)))
    if given.node_targets is not None:
        meaning.node_labels = whole_if_possible(given.node_targets)
        notes.append("The nodes' own targets were taken for their labels.")
    targets = {name: whole_if_possible(values[kept]) for name, values in given.targets.items()}
    label_name, labels = targets.popitem() if len(targets) == 1 else (None, None)
    if targets:
        notes.append(f"Each graph has {len(targets):,} targets. They are columns, not its class.")
    columns = {**targets, **{name: values[kept] for name, values in given.columns.items()}}
    if "smiles" in columns and not meaning.are_molecules:
        # A column named "smiles" promises that the labels are elements and bond orders.
        columns["SMILES"] = columns.pop("smiles")
    ends = given.ends + starts(given.n_nodes)[:-1].repeat(given.n_edges)[:, None]
    graphs = from_edges(
        given.n_nodes[kept],
        ends[:, 0],
        ends[:, 1],
        given.weights if given.weights is not None and weight is None else meaning.weights,
        edge_labels=meaning.edge_labels,
        listing=listing,
        directed=directed,
        repeats=repeats,
        names=np.array(given.names, object)[kept],
        labels=labels,
        label_name=label_name,
        columns=columns,
        node_labels=meaning.node_labels,
        node_attributes=meaning.node_attributes,
        notes=notes,
    )
    elements = meaning.are_molecules and given.node_targets is None
    return without_bound_hydrogens(graphs) if elements else graphs


def _check_ends(given: Tensors) -> None:
    sizes = given.n_nodes.repeat(given.n_edges)
    outside = ((given.ends < 0) | (given.ends >= sizes[:, None])).any(axis=1)
    if outside.any():
        edge = int(outside.argmax())
        graph = int(np.searchsorted(np.cumsum(given.n_edges), edge, side="right"))
        raise InputError(
            f"Graph {given.names[graph]!r}: the edge {given.ends[edge].tolist()} names a node "
            f"outside 0 to {sizes[edge] - 1:,}."
        )


def gather(records: Sequence[Record], names: Sequence[str]) -> Tensors:
    """One record a graph, with the keys of PyTorch Geometric, OGB or Hugging Face."""
    keys = list(dict.fromkeys(k for r in records for k, value in r.items() if value is not None))

    def first(usual: tuple[str, ...]) -> str:
        return next((key for key in usual if key in keys), "")

    arrays = [_ends(record, name) for record, name in zip(records, names, strict=True)]
    # Two edges fit either way, so the other graphs say whether the file lists pairs.
    as_pairs = {len(a) != 2 for a in arrays if a.size and a.shape != (2, 2)} == {True}
    ends = [a.T if len(a) == 2 and not as_pairs else a for a in arrays]
    n_edges = np.array([len(pairs) for pairs in ends])
    node_key = first(_NODE_FEATURES)
    n_nodes = np.array(
        [_size(*graph, node_key) for graph in zip(records, names, ends, strict=True)]
    )
    weights = _rows(records, names, first(_WEIGHTS[:2]) or _per_edge(records, "weight"), n_edges)
    result = Tensors(
        names=[r["name"] if _is_name(r) else n for r, n in zip(records, names, strict=True)],
        n_nodes=n_nodes,
        n_edges=n_edges,
        ends=np.concatenate(ends),
        node_features=_rows(records, names, node_key, n_nodes),
        edge_features=_rows(records, names, first(_EDGE_FEATURES), n_edges),
        weights=None if weights is None else weights[:, 0],
    )
    for usual in _NODE_FEATURES, _EDGE_FEATURES, _TARGETS:
        result.notes += not_used(
            "Arrays", [key for key in keys if key in usual and key != first(usual)]
        )
    if target := first(_TARGETS):
        _add_targets(result, [record.get(target) for record in records], target)
    _add_columns(result, records, [key for key in keys if key not in _READ])
    return result


def _is_name(record: Record) -> bool:
    return isinstance(record.get("name"), str) and bool(record["name"])


def _per_edge(records: Sequence[Record], key: str) -> str:
    """`key`, unless it is absent or holds a single number, as a molecule's weight does."""
    return key if isinstance(records[0].get(key), list | np.ndarray) else ""


def _numbers(value: Any, name: str, key: str) -> np.ndarray:
    try:
        # Parquet's nested lists come out of pandas as arrays of arrays.
        nested = isinstance(value, np.ndarray) and value.dtype == object
        array = np.asarray(value.tolist() if nested else value)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise InputError(f"Graph {name!r}: {key} must be an array of numbers, not {value!r:.40}.")
    return array


def _ends(record: Record, name: str) -> np.ndarray:
    value = record.get("edge_index")
    array = _numbers([] if value is None else value, name, "edge_index")
    if not array.size:
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or 2 not in array.shape or not are_whole(array):
        raise InputError(f"Graph {name!r}: edge_index must be two rows of node numbers.")
    return array.astype(np.int64)


def _size(record: Record, name: str, ends: np.ndarray, node_key: str) -> int:
    if record.get("num_nodes") is not None:
        count = _numbers(record["num_nodes"], name, "num_nodes")
        if count.size != 1 or not are_whole(count) or not 0 <= count.item() < 2**31:
            raise InputError(f"Graph {name!r}: num_nodes is {record['num_nodes']!r:.40}.")
        return int(count.item())
    rows = record.get(node_key)
    if isinstance(rows, list | tuple) or (isinstance(rows, np.ndarray) and rows.ndim):
        return len(rows)
    return min(int(ends.max(initial=-1)) + 1, 2**31)


def _rows(
    records: Sequence[Record], names: Sequence[str], key: str, counts: np.ndarray
) -> np.ndarray | None:
    """The matrices under `key`, one below the other. Each has its graph's count of rows."""
    if not key:
        return None
    parts: list[np.ndarray] = []
    for record, name, count in zip(records, names, counts.tolist(), strict=True):
        if not count:
            continue
        array = np.atleast_1d(_numbers(record.get(key), name, key))
        if len(array) != count:
            raise InputError(f"Graph {name!r}: {key} has {len(array):,} rows, not {count:,}.")
        parts.append(array.reshape(count, array.size // count))
        if parts[-1].shape[1] != parts[0].shape[1]:
            raise InputError(
                f"Graph {name!r}: {key} has {parts[-1].shape[1]:,} columns, where the graphs "
                f"before it have {parts[0].shape[1]:,}."
            )
    return np.concatenate(parts) if parts and parts[0].size else None


def _flat(value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if not isinstance(value, list | tuple):
        return [value]
    nested = len(value) == 1 or (value and isinstance(value[0], list | np.ndarray))
    return [item for part in value for item in _flat(part)] if nested else list(value)


def _add_targets(result: Tensors, values: list[Any], key: str) -> None:
    rows = [_flat(value) for value in values]
    lengths = np.array([len(row) for row in rows])
    # Where all graphs are of one size, so many targets a graph are written as a single row.
    one_row = isinstance(values[0], np.ndarray) and values[0].shape[:-1] == (1,)
    if lengths.max() > 1 and np.array_equal(lengths, result.n_nodes) and not one_row:
        result.node_targets = with_gaps([item for row in rows for item in row])
        return
    width = int(lengths.max())
    rows = [[None] * width if row in ([], [None]) else row for row in rows]
    if any(len(row) != width for row in rows):
        result.notes.append(f"{key!r} is not used, as its length varies from graph to graph.")
        return
    for i, column in enumerate(zip(*rows, strict=True), 1):
        result.targets[f"{key} {i}" if width > 1 else key] = with_gaps(column)


def _add_columns(result: Tensors, records: Sequence[Record], keys: list[str]) -> None:
    unused = []
    for key in keys:
        if all(len(_flat(record.get(key))) == 1 for record in records):
            result.columns[key] = with_gaps([_flat(record.get(key))[0] for record in records])
        else:
            unused.append(key)
    result.notes += not_used("Arrays", unused)
