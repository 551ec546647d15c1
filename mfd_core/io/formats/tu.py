"""The TUDataset format: NAME_A.txt and NAME_graph_indicator.txt, with optional tables beside them.

Read: graph labels, graph attributes (as columns), node labels, node attributes and edge labels.
Edge attributes are lost, unless `weight=` gives the position of one to use as the weight.
The format holds only numbers, so names and text go in NAME_extras.json, which other tools ignore.
An edge is listed both ways and an arc one way.
Classes are written as graph labels, and labels with fractions as the only graph attribute.
"""

import json
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, default_names, from_edges
from mfd_core.graphs.direction import ARCS, BOTH_WAYS, NEIGHBOURS, Listing
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, graph_of_node, take
from mfd_core.graphs.pairs import BLOCK
from mfd_core.graphs.places import as_places
from mfd_core.graphs.values import are_whole, as_column
from mfd_core.io import limits, text
from mfd_core.io.files import Bundle, File
from mfd_core.io.formats import number_files, uncut
from mfd_core.io.options import Options

_PART = re.compile(
    r"(?:(.+?)_)??(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes)|extras)(\.\w+)?",
    re.I,
)
_NODE_TEXT = ("node_names", "node_groups")
#: The extras that are not lists.
_SINGLE = ("title", "directed", "weight", "target", "columns", "label_name", uncut.KEY)


def bundles(files: list[File]) -> Iterator[Bundle]:
    """A dataset whose files lack the NAME_ goes by its folder."""
    groups: dict[tuple[str, str], dict[str, File]] = {}
    for file in files:
        if match := _PART.fullmatch(file.basename):
            groups.setdefault((file.folder, match[1] or ""), {})[match[2].lower()] = file
    for (folder, prefix), parts in groups.items():
        # "group_A.csv" on its own is some other kind of file.
        if "graph_indicator" in parts or (prefix and "a" in parts and len(parts) > 1):
            name, own = "/".join(filter(None, (folder, prefix))) or "TU dataset", [*parts.values()]
            # Datasets come with side tables of their own, such as MSRC_9_map_id2im.txt.
            beside = (f for f in files if re.fullmatch(rf"{re.escape(name)}_.*\.txt", f.name, re.I))
            strays = [file for file in beside if not _PART.fullmatch(file.basename)]
            read = partial(parse, name.rsplit("/", 1)[-1], parts)
            yield Bundle(name, "TU dataset", own, read, strays)


@dataclass
class _Dataset:
    title: str
    parts: dict[str, File]
    extras: dict[str, Any]
    notes: list[str] = field(default_factory=list)

    def table(self, part: str, rows: int, unit: str, read: Callable[[File], np.ndarray]) -> Any:
        """An optional table, which must have so many rows, with its codes turned into words."""
        if part not in self.parts:
            return None
        values, name = read(self.parts[part]), self.parts[part].basename
        number_files.check_rows(self.parts[part], len(values), rows, unit)
        if part not in self.extras:
            return values
        if values.dtype.kind != "i" or ((values < 0) | (values >= len(self.extras[part]))).any():
            raise InputError(f"{name} does not fit {self.title}_extras.json.")
        return as_column(self.extras[part])[values]

    def graph_table(self, part: str, ids: np.ndarray, read: Callable[[File], np.ndarray]) -> Any:
        """A table with a row for each graph. `ids` are the graphs that have nodes."""

        def present(file: File) -> np.ndarray:
            values, rows = read(file), len(ids)
            # Among words, a surplus row may be a title, which would shift every label.
            surplus = len(values) > rows and (values.dtype != object or len(values) == ids[-1])
            if surplus and ids[0] >= 1 and ids[-1] <= len(values):
                what = f"Rows of {file.basename} skipped, as their graphs have no nodes"
                self.notes += counted(what, len(values) - rows)
                return values[ids - 1]
            return values

        return self.table(part, len(ids), "graphs", present)


def parse(title: str, parts: dict[str, File], options: Options) -> GraphSet:
    for part in "A", "graph_indicator":
        if part.lower() not in parts:
            raise InputError(f"this TU dataset lacks {title}_{part}.txt.")
    extras = _extras(parts.get("extras"))
    dataset = _Dataset(title, parts, extras)
    ids, sizes, order = _graphs(parts["graph_indicator"])
    total = int(sizes.sum())
    ends = _ends(dataset, sizes)
    if order is not None:
        ends = np.argsort(order).astype(np.int32)[ends]
    weights = _weights(dataset, len(ends), options)
    labels, columns = _labels_and_columns(dataset, ids)
    per_node: dict[str, Any] = {
        "node_labels": dataset.table("node_labels", total, "nodes", _labels),
        "node_attributes": dataset.table("node_attributes", total, "nodes", _finite),
        **{name: as_column(extras[name]) for name in _NODE_TEXT if name in extras},
        "node_places": as_places(extras["node_places"]) if "node_places" in extras else None,
    }
    if order is not None:
        if any(values is not None and len(values) != total for values in per_node.values()):
            raise InputError(f"{title}_extras.json does not fit the {total:,} nodes.")
        per_node = {name: take(values, order) for name, values in per_node.items()}
    graphs = from_edges(
        sizes,
        ends[:, 0],
        ends[:, 1],
        weights,
        edge_labels=dataset.table("edge_labels", len(ends), "edges", _labels),
        listing=_listing(extras, ends, weights),
        **options.rules,
        names=as_column(extras["names"]) if "names" in extras else [f"G{i}" for i in ids.tolist()],
        labels=labels,
        label_name=str(extras.get("label_name", "")) or None,
        columns=columns,
        notes=dataset.notes,
        title=str(extras.get("title", title)),
        **per_node,
    )
    return uncut.restore(graphs, extras.get(uncut.KEY))


def _listing(extras: dict[str, Any], ends: np.ndarray, weights: np.ndarray | None) -> Listing:
    """Nearly every dataset mirrors its edges. A checksum shows that without gathering the pairs."""
    if extras.get("directed") is True:
        return ARCS
    balance = 0
    for start in range(0, len(ends), BLOCK):
        u, v = ends[start : start + BLOCK].T.astype(np.uint64, order="C")
        forth, back = pd.util.hash_array(u << 32 | v), pd.util.hash_array(v << 32 | u)
        balance += int((forth - back).sum())
    return NEIGHBOURS if balance % 2**64 or weights is not None else BOTH_WAYS


def _graphs(file: File) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """The graphs' ids and sizes, and the order that groups the nodes, if they are not grouped."""
    indicator = number_files.read(file, limits.MAX_NODES, np.int64, width=1)[:, 0]
    if not len(indicator):
        raise InputError(f"{file.basename} lists no nodes.")
    order = None
    if (indicator[1:] < indicator[:-1]).any():
        order = np.argsort(indicator, kind="stable")
        indicator = indicator[order]
    heads = np.flatnonzero(np.concatenate([[True], indicator[1:] != indicator[:-1]]))
    limits.check_size(graphs=len(heads))
    return indicator[heads], np.diff(heads, append=len(indicator)), order


def _ends(dataset: _Dataset, sizes: np.ndarray) -> np.ndarray:
    """A row for each edge, with nodes counted from 0."""
    file, total = dataset.parts["a"], int(sizes.sum())
    ends = number_files.read(file, limits.MAX_EDGES, np.int32, width=2)
    if not len(ends):
        dataset.notes.append(f"{file.basename} lists no edges.")
        return ends
    least, most = ends.min(), ends.max()
    first = 0 if least == 0 and most < total else 1
    if least < first or most >= total + first:
        row = int(np.argmax(((ends < first) | (ends >= total + first)).any(axis=1)))
        raise InputError(
            f"{file.basename}, line {row + 1:,}: the edge {ends[row].tolist()} names a "
            f"node outside 1 to {total:,}."
        )
    low = most <= sizes.max() and np.count_nonzero(sizes > 1) > 1
    if low and len(np.unique(ends, axis=0)) < len(ends):
        raise InputError(
            f"{file.basename} repeats edges and names no node past {most:,} of {total:,}, so its "
            "numbers seem to start again in each graph. Number the nodes through all graphs."
        )
    if first == 0:
        dataset.notes.append("Node numbers were taken to start at 0, where TU files start at 1.")
    ends -= first
    return ends


def _weights(dataset: _Dataset, count: int, options: Options) -> np.ndarray | None:
    if "edge_attributes" not in dataset.parts:
        return None
    position = dataset.extras.get("weight") if options.weight is None else options.weight
    if type(position) is not int:
        note = "Edge attributes were ignored. Set weight=0 to use the first as the weight."
        dataset.notes.append(note)
        return None
    values = dataset.table("edge_attributes", count, "edges", _finite)
    if count and not 0 <= position < values.shape[1]:
        raise InputError(f"weight={position}, but edges have {values.shape[1]} attributes.")
    return values[:, position] if count else None


def _labels_and_columns(dataset: _Dataset, ids: np.ndarray) -> tuple[Any, dict[str, np.ndarray]]:
    extras = dataset.extras
    labels = dataset.graph_table("graph_labels", ids, _labels)
    columns = {name: as_column(values) for name, values in extras.get("columns", {}).items()}
    if "graph_attributes" not in dataset.parts:
        return labels, columns
    if extras.get("target") == "graph_attributes":
        labels = dataset.graph_table("graph_attributes", ids, _floats)[:, 0]
    elif "columns" not in extras:
        values = dataset.graph_table("graph_attributes", ids, _floats)
        columns = {f"attribute {i}": column for i, column in enumerate(values.T, 1)}
    return labels, columns


def write(graphs: GraphSet, stream: IO[bytes], name: str) -> None:
    """A zip with one folder, `name`, as on the TUDataset site."""
    extras: dict[str, Any] = {"title": graphs.title}
    if not np.array_equal(graphs.names, default_names(len(graphs))):
        extras["names"] = graphs.names.tolist()
    for key in *_NODE_TEXT, "node_places", "label_name":
        if (own := getattr(graphs, key)) is not None:
            extras[key] = np.asarray(own).tolist()
    if kept := uncut.to_text(graphs):
        extras[uncut.KEY] = kept
    listed: Any = slice(None)
    if graphs.directed:
        listed, extras["directed"] = graphs.arcs != 0, True
    tables = {
        "A": np.column_stack([entry_rows(graphs), graphs.indices])[listed] + 1,
        "graph_indicator": graph_of_node(graphs) + 1,
        "node_attributes": graphs.node_attributes,
        "node_labels": _codes(graphs.node_labels, "node_labels", extras),
        "edge_labels": _codes(take(graphs.edge_labels, listed), "edge_labels", extras),
        **_target(graphs, extras),
    }
    if graphs.weighted:
        tables["edge_attributes"], extras["weight"] = amounts(graphs)[listed], 0
    if graphs.columns:
        extras["columns"] = {key: values.tolist() for key, values in graphs.columns.items()}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part, values in tables.items():
            if values is not None:
                with archive.open(f"{name}/{name}_{part}.txt", "w", force_zip64=True) as member:
                    pd.DataFrame(values).to_csv(
                        member, header=False, index=False, na_rep="nan", lineterminator="\n"
                    )
        archive.writestr(f"{name}/{name}_extras.json", json.dumps(extras, default=str))


def _target(graphs: GraphSet, extras: dict[str, Any]) -> dict[str, np.ndarray | None]:
    """One table only, as PyTorch Geometric takes graph_attributes for `y` whenever it exists."""
    labels = graphs.labels
    if labels is None:
        numeric = [values for values in graphs.columns.values() if values.dtype.kind in "iuf"]
        return {"graph_attributes": np.column_stack(numeric) if numeric else None}
    if labels.dtype.kind == "f" and not are_whole(labels):
        extras["target"] = "graph_attributes"
        return {"graph_attributes": labels}
    return {"graph_labels": _codes(labels, "graph_labels", extras)}


def _codes(values: np.ndarray | None, part: str, extras: dict[str, Any]) -> np.ndarray | None:
    """Labels as integers. Others are numbered in sorted order, and listed in `extras`."""
    if values is None or values.dtype.kind in "iu":
        return values
    codes, vocabulary = pd.factorize(values, sort=True, use_na_sentinel=False)
    extras[part] = vocabulary.tolist()
    return codes


def _extras(file: File | None) -> dict[str, Any]:
    if file is None:
        return {}
    data = file.read()
    try:
        extras = dict(json.loads(data))
        lists = [v for key, v in extras.items() if key not in _SINGLE]
        if all(isinstance(v, list) for v in (*lists, *extras.get("columns", {}).values())):
            return extras
    except (AttributeError, TypeError, ValueError, RecursionError):
        pass
    raise InputError(f"{file.basename} is damaged. Without it, the graphs load unnamed.")


def _floats(file: File) -> np.ndarray:
    return number_files.read(file, limits.MAX_EDGES, np.float64)


def _finite(file: File) -> np.ndarray:
    values = _floats(file)
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values).all(axis=1)))
        raise InputError(f"{file.basename}, line {row + 1:,}: a value is NaN or infinite.")
    return values


def _labels(file: File) -> np.ndarray:
    """Integers as a rule; several to a row, fractions and words are taken as they stand."""
    # Tens of millions of edge labels are held at half the width, to save memory.
    dtype = np.int32 if file.size > 2**25 and "edge_labels" in file.basename else np.int64
    try:
        return number_files.read(file, limits.MAX_EDGES, dtype, width=1)[:, 0]
    except limits.LimitError:
        raise
    except InputError:
        lines = [line.strip() for line in text.decode(file.read()).split("\n")]
        return text.typed([line for line in lines if line])
