"""Between `GraphSet` and what people have in memory.

Other libraries' objects are known by what they offer, so none of those libraries is imported.
"""

import inspect
import itertools
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs import libraries, tensors
from mfd_core.graphs.build import REPEATS, counted, from_matrices, merge_notes
from mfd_core.graphs.direction import KEPT, Decision, note_in, other_notes
from mfd_core.graphs.graphset import UNLABELLED, GraphSet, amounts, starts
from mfd_core.graphs.molecules import from_molecules, rdkit, without_bound_hydrogens
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.graphs.values import as_column, with_gaps
from mfd_core.parameters import Parameter

#: The user's `directed` and `repeats`, and any choice of `node_label` and `weight`.
Rules = dict[str, Any]


def to_graphset(
    graphs: Any,
    *,
    directed: bool | None = None,
    repeats: str | None = None,
    node_label: Any = None,
    weight: Any = None,
) -> GraphSet:
    """Graphs in memory as one collection. `as_graphs` adds tables of edges to this."""
    if repeats not in (None, *REPEATS):
        raise InputError(
            f"repeats must be one of {', '.join(map(repr, REPEATS))}, not {repeats!r}."
        )
    if directed not in (None, True, False):
        raise InputError(f"directed must be True, False or None, not {directed!r}.")
    chosen = {k: v for k, v in (("node_label", node_label), ("weight", weight)) if v is not None}
    if isinstance(graphs, GraphSet) and not chosen:
        return _as_asked(graphs, directed)
    named = isinstance(graphs, Mapping) and _converter(graphs) is _from_arrays
    named = named and not sparse.issparse(graphs)
    if named:
        items, names = list(graphs.values()), [str(key) for key in graphs]
    else:
        items = _items(graphs)
        names = [_own_name(item) or f"G{i}" for i, item in enumerate(items, 1)]
    if not items:
        raise InputError("There are no graphs: the list is empty.")
    parts: list[GraphSet] = []
    for convert, run in itertools.groupby(
        zip(items, names, strict=True), lambda pair: _converter(pair[0])
    ):
        members, titles = zip(*run, strict=True)
        _check_choices(convert, chosen, titles[0])
        parts.append(convert(members, titles, {"directed": directed, "repeats": repeats} | chosen))
    result = concatenate(parts)
    return result.replace(names=names) if named and len(result) == len(names) else result


def _check_choices(convert: Any, chosen: Rules, name: str) -> None:
    for argument, value in chosen.items():
        feature = convert is _from_records and argument == "weight" and isinstance(value, int)
        if convert not in (_from_networkx, _from_igraph) and not feature:
            raise InputError(f"{argument}={value!r}: graph {name!r} has no such values to choose.")


def _as_asked(graphs: GraphSet, directed: bool | None) -> GraphSet:
    if directed is None or directed == graphs.directed:
        return graphs
    how = "Each edge goes both ways" if directed else "A pair has the stronger of its arcs"
    notes = [*other_notes(graphs.notes), *Decision(directed, False, f"as asked. {how}").notes]
    graphs = graphs.replace(arcs=graphs.weights) if directed else graphs.undirected
    return graphs.replace(notes=notes)


def checked(graphs: Any) -> GraphSet:
    """`to_graphset`, with at least one graph."""
    graphs = to_graphset(graphs)
    if not len(graphs):
        raise InputError("There are no graphs.")
    return graphs


def one_graph(graph: Any, name: str) -> GraphSet:
    graph = to_graphset(graph)
    if len(graph) != 1:
        raise InputError(f"{name} must be one graph, not {len(graph):,}.")
    return graph


def positions_in(graphs: GraphSet, positions: Iterable[Any]) -> np.ndarray:
    position = Parameter("A graph's position", "", "", 0, "int", low=0, high=len(graphs) - 1)
    return np.array([position.check(value) for value in positions], int)


def concatenate(sets: Sequence[GraphSet]) -> GraphSet:
    """One collection from several. What only some of them carry is filled in, with a note."""
    if not sets:
        raise InputError("There are no graphs: the list is empty.")
    if len(sets) == 1:
        return sets[0]
    # Subsets of one collection share its notes, which must not be counted twice.
    notes = [note for shared in {id(s.notes): s.notes for s in sets}.values() for note in shared]
    graphs = [len(s) for s in sets]
    nodes = [int(s.offsets[-1]) for s in sets]
    entries = [len(s.indices) for s in sets]

    def join(what: str, parts: list[Any], lengths: list[int], blank: Any) -> Any:
        if all(part is None for part in parts):
            return None
        if any(part is None and length for part, length in zip(parts, lengths, strict=True)):
            notes.append(f"Only some graphs have {what}; the others were given {blank!r}.")
        filled = zip(parts, lengths, strict=True)
        return _stack([np.full(n, blank) if part is None else part for part, n in filled])

    columns = {}
    for name in dict.fromkeys(name for s in sets for name in s.columns):
        parts = [s.columns.get(name) for s in sets]
        numeric = all(part is None or part.dtype.kind in "iuf" for part in parts)
        columns[name] = join(f"the column {name!r}", parts, graphs, np.nan if numeric else "")
    node_names = None
    if any(s.node_names is not None for s in sets):
        node_names = _stack([node_ids(s) for s in sets])
    widths = {0 if s.node_attributes is None else s.node_attributes.shape[1] for s in sets}
    attributes = None
    if len(widths) > 1:
        notes.append("Node attributes were dropped: the graphs do not all have the same number.")
    elif widths != {0}:
        attributes = _stack([s.node_attributes for s in sets])
    labels = join("a class label", [s.labels for s in sets], graphs, UNLABELLED)
    label_names = {s.label_name for s in sets if s.labels is not None}
    node_labels = join("node labels", [s.node_labels for s in sets], nodes, "")
    edge_labels = join("edge labels", [s.edge_labels for s in sets], entries, "")
    shifts = starts(nodes).tolist()
    directed, decided, notes = any(s.directed for s in sets), note_in(notes), other_notes(notes)
    if decided and decided.startswith(KEPT) == directed:
        notes.append(decided)
    if directed:
        plain = sum(len(s) for s in sets if not s.directed)
        notes += counted("Undirected graphs among the directed, whose edges go both ways", plain)
    return GraphSet(
        offsets=starts(np.concatenate([s.n_nodes for s in sets])),
        indptr=starts(np.concatenate([np.diff(s.indptr) for s in sets])),
        indices=np.concatenate([s.indices + shifts[i] for i, s in enumerate(sets)]),
        weights=np.concatenate([s.weights for s in sets]),
        arcs=np.concatenate([amounts(s) for s in sets]) if directed else None,
        names=_stack([s.names for s in sets]),
        labels=labels,
        label_name=label_names.pop() if len(label_names) == 1 else None,
        columns=columns,
        node_names=node_names,
        node_labels=node_labels,
        node_attributes=attributes,
        edge_labels=edge_labels,
        node_groups=join("node groups", [s.node_groups for s in sets], nodes, ""),
        node_places=_joined_places(sets),
        notes=merge_notes(notes),
        title=sets[0].title if len({s.title for s in sets}) == 1 else "Graphs",
    )


def _joined_places(sets: Sequence[GraphSet]) -> np.ndarray | None:
    widths = [s.node_places.shape[1] for s in sets if s.node_places is not None]
    if not widths:
        return None
    bounds = starts([s.offsets[-1] for s in sets])
    places = np.full((bounds[-1], max(widths)), np.nan)
    for s, start, stop in zip(sets, bounds, bounds[1:], strict=False):
        if s.node_places is not None:
            places[start:stop, : s.node_places.shape[1]] = s.node_places
    return places


def _stack(arrays: Sequence[Any]) -> np.ndarray:
    """Arrays end to end; numbers become text if they meet text."""
    arrays = [array for array in arrays if len(array)] or arrays[:1]
    if all(array.dtype.kind in "biuf" for array in arrays):
        return np.concatenate(arrays)
    return np.concatenate(
        [a if a.dtype == object else a.astype(str).astype(object) for a in arrays]
    )


def _is(value: Any, module: str, name: str) -> bool:
    """`isinstance`, without importing a module that the caller has not imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _offers(value: Any, name: str) -> bool:
    """`hasattr`, without what a dataset only passes on from its graphs."""
    return inspect.getattr_static(value, name, _offers) is not _offers


def _items(graphs: Any) -> list[Any]:
    if isinstance(graphs, str | bytes | os.PathLike):
        raise InputError(f"Expected graphs, not {graphs!r:.80}. To read a file, use read_graphs.")
    if _is(graphs, "pandas", "DataFrame") and "edge_index" in graphs.columns:
        return graphs.to_dict("records")
    if _converter(graphs) is not _from_arrays or sparse.issparse(graphs):
        return _unbatched(graphs)
    if isinstance(graphs, np.ndarray) and graphs.ndim != 3:
        if graphs.dtype != object or graphs.ndim != 1:
            return [graphs]
    elif not isinstance(graphs, Iterable) and not (
        _offers(graphs, "__len__") and _offers(graphs, "__getitem__")
    ):
        raise InputError(f"Expected a graph or a list of graphs, not {graphs!r:.80}.")
    items = [graph for item in graphs for graph in _unbatched(item)]
    row = items[0] if items else None
    listed = isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim == 1)
    return [items] if listed and row is not None and len(row) and np.isscalar(row[0]) else items


def _unbatched(item: Any) -> list[Any]:
    if hasattr(type(item), "to_data_list"):
        try:
            return item.to_data_list()
        except RuntimeError as error:
            raise InputError(f"The batch cannot be split into graphs: {error}") from None
    return [item]


def _converter(item: Any) -> Any:
    """A function of the items, their names and the rules."""
    kind = type(item)
    if isinstance(item, np.ndarray | list) or sparse.issparse(item):
        return _from_arrays
    if isinstance(item, GraphSet):
        return _from_sets
    if _is(item, "networkx", "Graph"):
        return _from_networkx
    if _is(item, "pandas", "DataFrame"):
        return _from_frames
    if hasattr(kind, "get_edgelist"):
        return _from_igraph
    if hasattr(kind, "GetBondWithIdx"):
        return _from_rdkit
    if hasattr(kind, "to_homogeneous"):
        raise InputError("A graph has several types of nodes. Call its to_homogeneous() first.")
    if _offers(item, "edge_index") or (isinstance(item, Mapping) and "edge_index" in item):
        return _from_records
    return _from_arrays


def _own_name(item: Any) -> str:
    convert = _converter(item)
    if convert is _from_networkx:
        return str(item.name or "")
    if convert is _from_igraph and "name" in item.attributes():
        return str(item["name"] or "")
    if convert is _from_rdkit and item.HasProp("_Name"):
        return item.GetProp("_Name").strip()
    return ""


def _from_sets(items: Sequence[GraphSet], names: Sequence[str], rules: Rules) -> GraphSet:
    return _as_asked(concatenate(items), rules["directed"])


def _from_records(items: Sequence[Any], names: Sequence[str], rules: Rules) -> GraphSet:
    records = [_record(item) for item in items]
    for record, name in zip(records, names, strict=True):
        if record.get("edge_index") is None and {"adj", "adj_t", "face"} & record.keys():
            raise InputError(f"Graph {name!r} has no edge_index, which is where edges are read.")
        if np.any(record.pop("batch", 0)):
            raise InputError(
                f"Graph {name!r} holds several graphs. Give them as a Batch or a list."
            )
    return tensors.from_tensors(tensors.gather(records, names), **rules)


def _record(item: Any) -> dict[str, Any]:
    """The item's values, with arrays in place of PyTorch's tensors."""
    if not isinstance(item, Mapping):
        item = item.to_dict() if hasattr(item, "to_dict") else vars(item)
    record = dict(item)
    for key, value in record.items():
        if hasattr(value, "detach"):
            dense = value.to_dense() if hasattr(value, "to_dense") else value
            record[key] = dense.detach().cpu().numpy()
    return record


def _from_rdkit(items: Sequence[Any], names: Sequence[str], rules: Rules) -> GraphSet:
    for molecule, name in zip(items, names, strict=True):
        if not molecule.GetNumAtoms():
            raise InputError(f"Graph {name!r} is a molecule without atoms.")
    fields = [molecule.GetPropsAsDict() for molecule in items]
    keys = dict.fromkeys(key for values in fields for key in values)
    columns = {key: with_gaps([values.get(key) for values in fields]) for key in keys}
    chem, base = rdkit()
    items = [chem.Mol(molecule) for molecule in items]
    with base.BlockLogs():
        for molecule in items:  # This finds the aromatic bonds, as reading a file does.
            chem.SanitizeMol(molecule, catchErrors=True)
    smiles = [chem.MolToSmiles(chem.RemoveHs(molecule, sanitize=False)) for molecule in items]
    return without_bound_hydrogens(from_molecules(items)).replace(
        names=names, labels=columns.pop("label", None), columns={**columns, "smiles": smiles}
    )


def _from_networkx(items: Sequence[Any], names: Sequence[str], rules: Rules) -> GraphSet:
    return libraries.from_parts(list(map(libraries.of_networkx, items)), names, **rules)


def _from_igraph(items: Sequence[Any], names: Sequence[str], rules: Rules) -> GraphSet:
    return libraries.from_parts(list(map(libraries.of_igraph, items)), names, **rules)


def _from_arrays(
    items: Sequence[Any], names: Sequence[str], rules: Rules, **fields: Any
) -> GraphSet:
    matrices = []
    for item, name in zip(items, names, strict=True):
        if not sparse.issparse(item):
            try:
                array = np.asarray(item)
                array = array.astype(float) if array.dtype == object else array
            except (TypeError, ValueError):
                array = np.empty(())
            if array.ndim == 0:
                raise InputError(
                    f"Graph {name!r} is neither a graph, a molecule nor a square matrix of "
                    f"numbers: {item!r:.80}."
                )
            item = array
        matrices.append(item)
    return from_matrices(matrices, directed=rules["directed"], names=names, **fields)


def _from_frames(items: Sequence[Any], names: Sequence[str], rules: Rules) -> GraphSet:
    matrices, node_names = [], []
    for frame in items:
        if frame.columns.is_unique and set(frame.index) == set(frame.columns):
            frame = frame[list(frame.index)]
        matrices.append(frame.to_numpy())
        node_names += list(frame.columns)
    return _from_arrays(matrices, names, rules, node_names=as_column(node_names))
