"""MATLAB's struct array of graphs, as the graph kernels' datasets have it.

`am` is a graph's adjacency matrix. `nl`, or `nl.values`, holds node labels, and `nl.vecvalues` or
`na` node attributes. `el`, or `el.values`, holds edge labels, as rows (node, node, label) or as a
matrix. Fields with one value, and vectors beside the structs, are the classes and columns. The
adjacency lists `al`, which repeat `am`, are lost.
"""

from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet, entry_rows
from mfd_core.graphs.values import are_whole, whole_if_possible
from mfd_core.io import limits
from mfd_core.io.formats import arrays
from mfd_core.io.formats.mat_file import Struct
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

Record = dict[str, Any]


def records(value: Any) -> list[Record]:
    """The graphs in a struct array or a cell of structs; none for any other variable."""
    structs = value if isinstance(value, list) else [value]
    if not all(isinstance(item, Struct) for item in structs):
        return []
    found = [record for item in structs for record in item.records]
    return found if all("am" in record for record in found) else []


def to_graphs(
    found: list[Record], variable: str, title: str, others: dict[str, Any], options: Options
) -> GraphSet:
    """`others` are the file's other arrays."""
    limits.check_size(graphs=len(found))
    kept = np.array([record["am"] is not None for record in found])
    if not kept.any():
        raise InputError(f"the graphs in {variable} have no nodes.")
    places = [f"{variable}({i + 1})" for i in np.flatnonzero(kept).tolist()]
    vectors, names = _vectors(found, variable, others), numbered_names(title, len(found))
    about = arrays.about_graphs(vectors, names, options, kept)
    found = [record for record in found if record["am"] is not None]
    for record, place in zip(found, places, strict=True):
        if not hasattr(record["am"], "shape") or not arrays.is_square(record["am"]):
            raise InputError(f"{place}.am is not a square matrix of numbers.")
    graphs = arrays.from_squares(
        [record["am"] for record in found], directed=options.directed, **about
    )
    labels = _per_node(found, places, "nl", "values")
    attributes = _per_node(found, places, "nl", "vecvalues")
    if attributes is None:
        attributes = _per_node(found, places, "na", "values")
    if labels is not None and labels.shape[1] > 1:
        labels, attributes = None, labels
    if attributes is not None and not (
        arrays.is_real(attributes) and np.isfinite(attributes).all()
    ):
        raise InputError(f"the node attributes in {variable} are not all finite numbers.")
    edge_labels, notes = _edge_labels(graphs, found)
    notes += counted("Graphs without nodes, left out", int(np.count_nonzero(~kept)))
    return graphs.replace(
        node_labels=None if labels is None else whole_if_possible(labels[:, 0]),
        node_attributes=attributes,
        edge_labels=edge_labels,
        notes=(*graphs.notes, *notes),
    )


def _vectors(found: list[Record], variable: str, others: dict[str, Any]) -> dict[str, Any]:
    """What may be about whole graphs. The classes of MUTAG are called lmutag."""
    vectors = {"label" if k.lower() == f"l{variable.lower()}" else k: v for k, v in others.items()}
    for key in [key for key in found[0] if key not in ("am", "al", "nl", "el", "na")]:
        vectors[key] = _singles([record.get(key) for record in found])
    return vectors


def _singles(values: list[Any]) -> np.ndarray | None:
    """Single values as one vector."""
    single = values and all(isinstance(value, np.ndarray) and value.size == 1 for value in values)
    return np.concatenate([value.ravel() for value in values]) if single else None


def _field(record: Record, key: str, inner: str) -> Any:
    """The array in `key.inner`. A `key` that is no struct stands for its "values"."""
    value = record.get(key)
    if isinstance(value, Struct):
        value = value.records[0].get(inner) if value.records else None
    elif inner != "values":
        return None
    if isinstance(value, list):
        return _singles(value)
    return value if hasattr(value, "shape") else None


def _per_node(found: list[Record], places: list[str], key: str, inner: str) -> np.ndarray | None:
    """A row for each node of the collection, or None if no graph has the field."""
    values = [_field(record, key, inner) for record in found]
    if all(value is None for value in values):
        return None
    parts: list[np.ndarray] = []
    for record, value, place in zip(found, values, places, strict=True):
        size = record["am"].shape[0]
        if value is None or size not in value.shape[:2] or value.ndim > 2:
            raise InputError(f"{place}.{key} does not have a value for each of {size:,} nodes.")
        if sparse.issparse(value):
            limits.check(value.shape[0] * value.shape[1], limits.MAX_CELLS, "cells")
            value = value.toarray()
        parts.append((value if len(value) == size else value.T).reshape(size, -1))
        if parts[-1].shape[1] != parts[0].shape[1]:
            raise InputError(f"{place}.{key} has more or fewer columns than {places[0]}.{key}.")
    return np.concatenate(parts)


def _edge_labels(graphs: GraphSet, found: list[Record]) -> tuple[np.ndarray | None, list[str]]:
    """A label for each stored entry, and notes."""
    values = [_field(record, "el", "values") for record in found]
    if all(value is None for value in values) or not len(graphs.indices):
        return None, []
    total = int(graphs.offsets[-1])
    keys, labels = [], []
    for value, start, size in zip(values, graphs.offsets, graphs.n_nodes, strict=False):
        rows, columns, own = _listed(value, size)
        keys += [(rows + start) * total + columns + start, (columns + start) * total + rows + start]
        labels += [own, own]
    listed, first = np.unique(np.concatenate(keys), return_index=True)
    wanted = entry_rows(graphs).astype(np.int64) * total + graphs.indices
    known = np.isin(wanted, listed)
    if not known.any():
        return None, ["The field el is not used: it is neither (node, node, label) nor a matrix."]
    result = np.zeros(len(wanted))
    result[known] = np.concatenate(labels)[first[np.searchsorted(listed, wanted[known])]]
    unlabelled = int(np.count_nonzero(~known)) // 2
    return whole_if_possible(result), counted("Edges that el leaves out, labelled 0", unlabelled)


def _listed(value: Any, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ends, counting from 0, and the labels of one graph's edges."""
    if value is not None and value.ndim == 2 and arrays.is_real(value):
        if isinstance(value, np.ndarray) and value.shape[1] == 3:
            ends = value[:, :2]
            if are_whole(ends) and ends.min() >= 1 and ends.max() <= size:
                rows, columns = ends.astype(np.int64).T - 1
                return rows, columns, value[:, 2]
        if value.shape == (size, size):
            matrix = sparse.coo_array(value.astype(float))
            return matrix.row.astype(np.int64), matrix.col.astype(np.int64), matrix.data
    return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
