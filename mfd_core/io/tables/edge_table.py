"""Edge lists and adjacency lists, for one graph or, with a graph column, for many.

Node ids are names: only those that occur become nodes, and a row with one id is an isolated node.
A label column that is constant in each graph holds the classes; any other labels the edges.
Other columns become the graphs' if they are constant in each. One network keeps the rest as events.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges
from mfd_core.graphs.direction import NEIGHBOURS
from mfd_core.graphs.events import Events, Text
from mfd_core.graphs.graphset import GraphSet, take
from mfd_core.io import limits, signs, text
from mfd_core.io.columns import key
from mfd_core.io.options import Options
from mfd_core.io.refusals import Choice, Unsettled
from mfd_core.io.tables.declared import listing_of, type_column
from mfd_core.io.tables.grid import SAMPLE, Grid
from mfd_core.io.tables.numbers import classes, folded, measured, mostly_numbers, numbers, typed
from mfd_core.io.tables.reading import Reading

_WHO = ("user", "customer", "author", "actor", "person", "student")
_WHAT = ("item", "movie", "product", "book", "song", "paper", "event", "course")
_CODE = re.compile(r"\d+[eE]\d+")
_INTEGER = r"0|-?[1-9][0-9]{0,17}"


def to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    body, roles = found.body, found.roles
    if len(set(roles.values())) < len(roles):
        raise InputError(f"a column can have only one role, not {found.roles_in_words()}.")
    if found.header and body.delimiter and (long := body.lengths > found.grid.lengths[0]).any():
        place = body.place(int(long.argmax()))
        raise InputError(f"{place} has more values than the header has names.")
    notes = [*body.notes, f"Columns read: {found.roles_in_words()}.", *found.notes]
    ends, ids = _ends(found, notes)
    whole = (ends[:, 0] >= 0) & (ends[:, 1] >= 0)
    rows = slice(None) if whole.all() else whole
    _check_lone_nodes(found, ~whole)
    notes += counted("Rows with one node only, read as a node without an edge", int((~whole).sum()))
    weights = None
    if "weight" in roles and (body.index[whole, roles["weight"]] >= 0).any():
        weights = _weights(body, roles["weight"], whole, options.decimal, notes)
    if "sign" in roles:
        given = _signs(body, roles["sign"], whole, notes)
        weights = signs.applied(given, weights, sized=options.weight is not False)
    graph, names = graphs_of_rows(body, found.graph_columns, name)
    sizes, nodes, node_names = _number(ends, ids, graph)
    notes += _near_twins(ids)
    fields = about_graphs(found, graph, names, options, notes)
    fields |= _node_labels(found, nodes, len(node_names), notes)
    # A column of labels that holds no classes labels the edges.
    column = roles.get("edge_label", None if "labels" in fields else roles.get("label"))
    if column is not None and body.filled[:, column].any():
        notes.append(f"The column {found.names[column]!r} was read as edge labels.")
        codes, distinct = body.rows(whole).codes(column)
        texts = np.append(distinct.to_numpy(zero_copy_only=False), [""] * int((codes < 0).any()))
        fields["edge_labels"] = typed(texts, body.delimiter, options.decimal)[codes]
    weights, (listing, two_way) = take(weights, rows), listing_of(found)
    del ends, graph
    if len(nodes) > 100_000:
        pa.default_memory_pool().release_unused()
    return from_edges(
        sizes,
        nodes[rows, 0],
        nodes[rows, 1],
        weights,
        listing=listing,
        two_way=take(two_way, rows),
        **options.rules,
        notes=notes,
        events=_events(found, rows, nodes[rows], weights) if len(sizes) == 1 else None,
        names=names,
        node_names=node_names,
        **fields,
    )


def _events(found: Reading, rows: Any, ends: np.ndarray, weights: Any) -> Events | None:
    """Only times, and columns whose values recur, are worth keeping to cut by."""
    time, columns = found.roles.get("time"), {}
    for i in sorted(
        {
            *found.free,
            *(found.roles[x] for x in ("time", "label", "edge_label") if x in found.roles),
        }
    ):
        some = found.body.array(slice(10_000), i)
        if i == time or 1 < len(some.unique()) <= len(some) / 2:
            columns[found.names[i]] = Text.of(found.body.array(rows, i))
    return (
        Events(ends, weights, columns, None if time is None else found.names[time])
        if columns
        else None
    )


def adjacency_to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    """Rows of a node and its neighbours."""
    body = found.body
    if not len(body) or not body.filled[:, 0].all():
        raise InputError("every row of an adjacency list must start with a node.")
    codes, distinct = body.codes(slice(None))
    bare = pc.replace_substring_regex(distinct, "(.):+$", r"\1").dictionary_encode()
    codes = np.append(bare.indices.to_numpy(), -1)[codes]
    sizes, nodes, names = _number(
        *_typed_ids(codes, bare.dictionary), np.zeros(len(body), np.int32)
    )
    rows, columns = np.nonzero(codes[:, 1:] >= 0)
    ends = nodes[rows, 0], nodes[rows, columns + 1]
    return from_edges(
        sizes,
        *ends,
        listing=NEIGHBOURS,
        **options.rules,
        names=[name],
        node_names=names,
        notes=body.notes,
    )


def _ends(found: Reading, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = found.body.codes([found.roles["source"], found.roles["target"]])
    if not (sides := _sides(found, codes)):
        return _typed_ids(codes, distinct)
    notes.append("The network is bipartite, so the two columns number different nodes.")
    present = codes >= 0
    sided, order = pd.factorize((2 * codes + np.array([0, 1]))[present])
    codes = np.full(codes.shape, -1)
    codes[present] = sided
    names = distinct.to_numpy(zero_copy_only=False)
    return codes, np.array(sides, object)[order % 2] + " " + names[order // 2]


def _sides(found: Reading, codes: np.ndarray) -> list[str] | None:
    """A word for each end, where user 1 and item 1 are different nodes."""
    if any(re.match(r"%\s*bip\b", comment) for comment in found.body.comments):
        return ["left", "right"]
    names = [key(found.names[found.roles[end]]).removesuffix("id") for end in ("source", "target")]
    two_kinds = any(a in _WHO and b in _WHAT for a, b in (names, names[::-1]))
    if not two_kinds or not mostly_numbers(found.body.cells(slice(SAMPLE), found.roles["source"])):
        return None
    return names if np.isin(codes[:, 0], codes[:, 1]).any() else None


def _typed_ids(codes: np.ndarray, distinct: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Ids that are all whole numbers become numbers, in order. 1.0 and 1e+05 count as whole."""
    if _are_integers(distinct):
        ids = distinct.cast(pa.int64()).to_numpy()
    else:
        texts = distinct.to_numpy(zero_copy_only=False)
        # Programs write an exponent with its sign. "1E1" is a well or a protein.
        plain = mostly_numbers(texts) and not any(map(_CODE.fullmatch, texts))
        ids = text.typed(texts) if plain else texts
        if ids.dtype.kind != "f" or not (np.abs(ids) < 2**53).all() or (ids % 1).any():
            return codes, texts
    ids, rank = np.unique(ids.astype(np.int64), return_inverse=True)
    return np.append(rank.astype(np.int32), np.int32(-1))[codes], ids


def _are_integers(texts: pa.Array) -> bool:
    """Written as Python would, so that "007" is none."""
    if len(texts) <= SAMPLE:  # Arrow compiles a pattern anew for each call.
        return all(re.fullmatch(_INTEGER, cell) for cell in texts.to_pylist())
    return bool(pc.all(pc.match_substring_regex(texts, f"^({_INTEGER})$")).as_py())


def graphs_of_rows(body: Grid, columns: list[int], name: str) -> tuple[np.ndarray, np.ndarray]:
    """Each row's graph, and the graphs' names. Each layer of a graph is one, named after both."""
    if not columns:
        return np.zeros(len(body), np.int32), np.array([name], object)
    *outer, column = columns
    graph, distinct = body.codes(column)
    if (graph < 0).any():
        raise InputError(f"{body.place(int(graph.argmin()), column)}: the graph's name is missing.")
    names = distinct.to_numpy(zero_copy_only=False)
    if not outer:
        return graph, names
    owner, owners = graphs_of_rows(body, outer, name)
    graph, pairs = pd.factorize(owner.astype(np.int64) * len(names) + graph)
    return graph, owners[pairs // len(names)] + "/" + names[pairs % len(names)]


def _check_lone_nodes(found: Reading, lone: np.ndarray) -> None:
    """A row without both ends is a lone node, unless it looks like a faulty edge."""
    if not lone.any():
        return
    body, roles = found.body.rows(lone), found.roles
    for row, cells in enumerate(body.cells()):
        node = cells[roles["source"]] or cells[roles["target"]]
        weighted = "weight" in roles and cells[roles["weight"]]
        unsplit = body.lengths[row] == 1 and body.delimiter and re.search(r"[\s,;]", node)
        if not node or weighted or unsplit:
            has = text.some([repr(cell) for cell in cells if cell])
            raise InputError(f"{body.place(row)}: an edge needs two nodes, but the row has {has}.")


def _weights(
    body: Grid, column: int, whole: np.ndarray, decimal: str | None, notes: list[str]
) -> np.ndarray:
    absent = (body.lengths <= column) & bool(body.delimiter)
    notes += counted("Edges without a weight, given 1", int((absent & whole).sum()))
    weights = numbers(body.column(column), body.delimiter, decimal)
    weights[absent | ~whole] = 1
    if np.isnan(weights).any() and _are_signs(body, column):
        return _signs(body, column, whole, notes)
    if not np.isfinite(weights).all():
        row = int(np.argmin(np.isfinite(weights)))
        cell = body.cells([row], column)[0]
        cause = f"{body.place(row, column)}: the weight {cell!r:.40} is not a finite number."
        raise Unsettled(cause, [Choice("edges without weights", {"weight": False})])
    return weights


def _are_signs(body: Grid, column: int) -> bool:
    """A column of nothing but dashes is empty."""
    return set(map(signs.of_word, body.codes(column)[1].to_pylist())) in ({1}, {1, -1})


def _signs(body: Grid, column: int, whole: np.ndarray, notes: list[str]) -> np.ndarray:
    codes, distinct = body.codes(column)
    notes += counted(signs.MISSING, int((whole & (codes < 0)).sum()))
    values = np.array([*map(signs.of, distinct.to_pylist()), 1.0])[np.where(whole, codes, -1)]
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values)))
        cause = f"{body.place(row, column)}: {body.cells([row], column)[0]!r:.40} {signs.NO_SIGN}"
        raise Unsettled(cause, [Choice("edges without signs", {"sign": False})])
    return values


def _first_rows(graph: np.ndarray, count: int) -> np.ndarray:
    """Each graph's first row, or −1."""
    first = np.full(count, -1)
    first[graph[::-1]] = np.arange(len(graph))[::-1]
    return first


def about_graphs(
    found: Reading, graph: np.ndarray, names: np.ndarray, options: Options, notes: list[str]
) -> dict[str, Any]:
    """The graphs' classes and columns. `graph` says to which of `names` each row belongs."""
    fields = _classes(found, graph, names, options, notes)
    return fields | {"columns": _graph_columns(found, graph, options, notes)}


def _classes(
    found: Reading, graph: np.ndarray, names: np.ndarray, options: Options, notes: list[str]
) -> dict[str, Any]:
    """A class may stand on one row of each graph only."""
    body, column = found.body, found.roles.get("label")
    if column is None or not body.filled[:, column].any():
        return {}
    codes, distinct = body.codes(column)
    texts = np.append(distinct.to_numpy(zero_copy_only=False), "")
    given = np.flatnonzero(codes >= 0)
    own = np.append(codes[given], -1)[_first_rows(graph[given], len(names))]
    kinds = pd.factorize(np.array(list(map(folded, texts)), object))[0]
    clash = given[kinds[codes[given]] != kinds[own[graph[given]]]]
    if not len(clash) and (found.graph_columns or options.label is not None):
        labels, merged = classes(texts[own], body.delimiter, options.decimal)
        if not merged and len(set(kinds)) < len(kinds):
            merged = ["Classes that differ only in case or a full stop were merged."]
        notes += merged
        return {"labels": labels, "label_name": found.names[column] if found.header else None}
    if options.label is not None or found.graph_columns:
        row = int(clash[0])
        name, second = names[graph[row]], texts[codes[row]]
        cause = f"{body.place(row, column)}: graph {name!r} has a second label, {second!r}."
        if options.label is not None:
            raise InputError(cause)
        notes.append(f"{found.title_of(column)} holds no classes, because of {cause}")
    return {}


def _node_labels(found: Reading, nodes: np.ndarray, count: int, notes: list[str]) -> dict[str, Any]:
    if "source label" not in found.roles:
        return {}
    codes, distinct = found.body.codes([found.roles["source label"], found.roles["target label"]])
    present = (nodes >= 0) & (codes >= 0)
    own = np.append(codes[present], -1)[_first_rows(nodes[present], count)]
    changed = np.unique(nodes[present][codes[present] != own[nodes[present]]])
    notes += counted("Nodes with several labels, which keep their first", len(changed))
    return {"node_labels": text.typed(np.append(distinct.to_numpy(zero_copy_only=False), "")[own])}


def _graph_columns(
    found: Reading, graph: np.ndarray, options: Options, notes: list[str]
) -> dict[str, np.ndarray]:
    """The columns that are constant in each graph. A note names the others."""
    body, columns, unused = found.body, {}, []
    first = _first_rows(graph, graph.max() + 1) if found.graph_columns else None
    if len(found.graph_columns) > 1:
        columns = {found.names[i]: text.typed(body.cells(first, i)) for i in found.graph_columns}
    for i in sorted([*found.free, *(i for role, i in found.roles.items() if role == "time")]):
        if first is not None and body.column(i).equals(body.array(first[graph], i)):
            columns[found.names[i]] = measured(
                body.cells(first, i), body.delimiter, options.decimal
            )
        elif first is None and i == found.roles.get("time"):
            notes.append(
                f"All times are in one graph. Set window= to cut it by {found.title_of(i)}."
            )
        elif i == found.roles.get("time"):
            notes.append(f"Each graph holds all its times, so {found.title_of(i)} is not used.")
        elif body.filled[:, i].any() and i != type_column(found):
            unused.append(i)
    if unused:
        notes.append(f"Columns not used: {text.some([found.names[i] for i in unused], 500)}.")
    return columns


def _near_twins(ids: np.ndarray) -> list[str]:
    """A note on ids that may be one node, typed in two ways."""
    if ids.dtype != object:
        return []
    plain = pc.utf8_rtrim(pc.utf8_lower(pa.array(ids, pa.string())), ".").dictionary_encode()
    codes = plain.indices.to_numpy()
    shared = np.flatnonzero(np.bincount(codes) > 1)
    twins = [" and ".join(ids[codes == code]) for code in shared[:5]] + [""] * len(shared[5:])
    return [f"Kept as different nodes, though nearly alike: {text.some(twins)}."] if twins else []


def _number(
    codes: np.ndarray, ids: np.ndarray, graph: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Graph sizes, each cell's node or −1, and the nodes' names. `graph` gives each row's graph."""
    count = int(graph.max()) + 1
    if count == 1:
        limits.check_size(1, len(ids), len(codes))
        return np.array([len(ids)]), codes, ids
    keys = graph.astype(np.int64)[:, None] * len(ids) + codes
    keys[codes < 0] = -1
    encoded = pa.array(keys.ravel()).dictionary_encode()
    del keys
    pairs, rank = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    rank, pairs = (rank - 1, pairs[1:]) if pairs[0] < 0 else (rank, pairs)
    limits.check_size(count, len(pairs), len(codes))
    nodes = rank.astype(np.int32)[encoded.indices.to_numpy()].reshape(codes.shape)
    return np.bincount(pairs // len(ids)), nodes, ids[pairs % len(ids)]
