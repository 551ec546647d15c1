"""The workspace: graphs, view and map in one file. docs/workspace.md defines the format.

Every later release must open every earlier version. Nothing in a file is trusted, since compiled
code follows a `GraphSet`'s indices without checking them.
"""

import dataclasses
import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from tokenize import TokenError
from typing import Any

import numpy as np

from mfd_core.analysis.mapping import KIND, Map, Origin, SavedMap
from mfd_core.errors import InputError
from mfd_core.graphs.events import Events, Text
from mfd_core.graphs.given import Given
from mfd_core.graphs.graphset import GraphSet, entry_rows, graph_of_node
from mfd_core.io import limits
from mfd_core.io.files import Upload
from mfd_core.session import steps
from mfd_core.session.upgrades import view_of_version_1

FORMAT, VERSION, EXTENSION = "mfd-explorer-workspace", 2, ".mfdw"
MANIFEST = "workspace.json"
MAX_VIEW_ENTRIES = 1000
_VALUES = ("names", "labels", "node_names", "node_labels", "node_groups", "edge_labels")
_SCALARS = (str, int, float, bool, type(None))
_DAMAGE = (
    *(ValueError, TypeError, KeyError, OverflowError, RecursionError, SyntaxError, TokenError),
    *(OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Workspace:
    #: The graphs as they were opened.
    graphs: GraphSet
    #: The app's choices, as in its URL. "steps" holds the changes made to the graphs.
    view: dict[str, str]
    #: The map of `shown`.
    map: SavedMap | None = None

    @cached_property
    def shown(self) -> GraphSet:
        """The graphs after the view's changes."""
        return steps.apply_all(self.graphs, steps.parse(self.view.get("steps", "")))


def to_bytes(workspace: Workspace) -> bytes:
    graphs, saved = workspace.graphs, workspace.map
    manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "title": graphs.title}
    manifest |= {"notes": graphs.notes, "columns": [*graphs.columns], "view": workspace.view}
    fields = "offsets", "indptr", "indices", "arcs", "node_attributes", "node_places", *_VALUES
    arrays = {name: getattr(graphs, name) for name in fields}
    arrays["weights"] = graphs.weights if graphs.undirected.weighted else None
    arrays |= {f"column_{i}": values for i, values in enumerate(graphs.columns.values())}
    if graphs.given:
        arrays["given_distances" if graphs.given.is_matrix else "given_points"] = graphs.given.own
    if graphs.label_name is not None:
        manifest["label_name"] = graphs.label_name
    if graphs.node_columns:
        manifest["node_columns"] = [*graphs.node_columns]
        arrays |= {f"node_column_{i}": x for i, x in enumerate(graphs.node_columns.values())}
    if events := graphs.events:
        manifest["events"] = {
            "columns": [*events.columns],
            "time": events.time,
            "until": events.until,
        }
        arrays |= {"event_ends": events.ends, "event_weights": events.weights}
        for i, text in enumerate(events.columns.values()):
            arrays |= {f"event_offsets_{i}": text.offsets, f"event_text_{i}": text.data}
    if saved:
        manifest["map"] = dataclasses.asdict(saved.origin) | {"drawn_by": saved.map.kind}
        arrays |= {"map_places": saved.map.places, "map_mapped": saved.map.mapped}
    members = {MANIFEST: json.dumps(manifest, indent=1).encode()}
    members |= dict(_member(name, array) for name, array in arrays.items() if array is not None)
    data = _zipped(members, zipfile.ZIP_DEFLATED)
    # Very regular graphs pack so well that `load` would take the file for a bomb.
    suspicious = sum(map(len, members.values())) > max(
        limits.RATIO_FROM, limits.MAX_RATIO * len(data)
    )
    return _zipped(members, zipfile.ZIP_STORED) if suspicious else data


def _member(name: str, array: np.ndarray) -> tuple[str, bytes]:
    if array.dtype.kind in "biuf":
        stream = io.BytesIO()
        np.lib.format.write_array(stream, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
        return f"{name}.npy", stream.getvalue()
    values = (value.item() if isinstance(value, np.generic) else value for value in array)
    listed = [value if isinstance(value, _SCALARS) else str(value) for value in values]
    return f"{name}.json", json.dumps(listed).encode()


def _zipped(members: dict[str, bytes], compression: int) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression, compresslevel=1)
    return stream.getvalue()


def is_workspace(file: Upload) -> bool:
    """By its name, or by its first member's, which a renamed or cut-off file still shows."""
    first = file.data.startswith(b"PK\x03\x04") and file.data.startswith(MANIFEST.encode(), 30)
    return first or file.name.lower().endswith(EXTENSION)


def load(data: bytes) -> Workspace:
    """The workspace in `data`, or an `InputError` that says why it cannot be opened."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            infos = archive.infolist()
            limits.check_unpacked(sum(info.file_size for info in infos), len(data))
            usual = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
            _require(all(info.compress_type in usual for info in infos), "unknown compression")
            manifest = _json(archive, MANIFEST, dict)
            version = manifest.get("version")
            _require(manifest.get("format") == FORMAT, "it is some other kind of file")
            _require(type(version) is int and version >= 1, "it has no version")
            if version <= VERSION:
                return _opened(archive, manifest)
    except limits.LimitError as error:
        raise InputError(f"This workspace is too large: {error}") from None
    except _DAMAGE as error:
        cause = error if isinstance(error, InputError) else "it is cut short or corrupt"
        raise InputError(f"This workspace is damaged: {str(cause).rstrip('.')}.") from None
    raise InputError(
        f"This workspace was saved by a newer MFD Explorer (format {version}; this one reads up to "
        f"{VERSION}). Update MFD Explorer to open it."
    )


def _opened(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Workspace:
    title, notes, columns, view = map(manifest.get, ("title", "notes", "columns", "view"))
    _require(isinstance(title, str), "it has no title")
    _require(isinstance(notes, list) and _all_text(notes), "its notes are not text")
    _require(isinstance(columns, list) and _all_text(columns), "its columns have no names")
    _require(isinstance(view, dict) and _all_text(view.values()), "its view is not text")
    limits.check(len(manifest["view"]), MAX_VIEW_ENTRIES, "settings")
    graphs, view = _graphs(archive, manifest), manifest["view"]
    workspace = Workspace(
        graphs, view_of_version_1(view, graphs) if manifest["version"] == 1 else view
    )
    count = len(workspace.shown)
    if manifest.get("map") is None:
        return workspace
    return dataclasses.replace(workspace, map=_map(archive, manifest["map"], count))


def _graphs(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> GraphSet:
    offsets, indptr, indices = (_array(archive, n, "i") for n in ("offsets", "indptr", "indices"))
    limits.check_size(len(offsets) - 1, len(indptr) - 1, len(indices))
    nodes = len(indptr) - 1
    _require(len(offsets) > 1 and _runs_up_to(offsets, nodes), "offsets do not span the nodes")
    _require(_runs_up_to(indptr, len(indices)), "indptr does not span the edges")
    _require(((indices >= 0) & (indices < nodes)).all(), "an edge names a node that is not there")
    weights = _optional(archive, "weights", "f")
    weights = np.ones(len(indices)) if weights is None else weights
    _require(len(weights) == len(indices), "there is not one weight for each edge")
    values = {name: _optional(archive, name, "biufO") for name in _VALUES if name != "names"}
    graphs = GraphSet(
        offsets,
        indptr,
        indices,
        weights,
        _array(archive, "names", "biufO"),
        columns={
            name: _array(archive, f"column_{i}", "biufO")
            for i, name in enumerate(manifest["columns"])
        },
        arcs=_optional(archive, "arcs", "f"),
        node_attributes=_optional(archive, "node_attributes", "f", 2),
        node_places=_optional(archive, "node_places", "f", 2),
        label_name=manifest.get("label_name"),
        notes=manifest["notes"],
        title=manifest["title"],
        **values,
    )
    _require(isinstance(graphs.label_name, str | None), "the name of its labels is not text")
    places = graphs.node_places
    _require(places is None or not (abs(places) >= 1e100).any(), "a node's place is out of range")
    _check_edges(graphs)
    named = enumerate(manifest.get("node_columns", []))
    own = {str(name): _array(archive, f"node_column_{i}", "biufO") for i, name in named}
    _require(all(len(x) == nodes for x in own.values()), "a column does not span the nodes")
    events = _events(archive, manifest["events"], nodes) if "events" in manifest else None
    _require(len(graphs) == 1 or not (own or events), "several graphs have one network's events")
    return graphs.replace(node_columns=own, events=events, given=_given(archive, len(graphs)))


def _given(archive: zipfile.ZipFile, count: int) -> Given | None:
    for name, is_matrix in ("given_points", False), ("given_distances", True):
        if (values := _optional(archive, name, "f", 2)) is not None:
            return Given.checked(values, is_matrix, count)
    return None


def _events(archive: zipfile.ZipFile, described: dict[str, Any], nodes: int) -> Events:
    ends, weights = _array(archive, "event_ends", "i", 2), _optional(archive, "event_weights", "f")
    _require(ends.shape[1] == 2 and ((ends >= 0) & (ends < nodes)).all(), "an event has no nodes")
    _require(weights is None or len(weights) == len(ends), "an event has no weight")
    columns = {}
    for i, name in enumerate(described["columns"]):
        offsets = _array(archive, f"event_offsets_{i}", "i").astype(np.int32)
        columns[str(name)] = text = Text(
            offsets, _array(archive, f"event_text_{i}", "u").astype(np.uint8)
        )
        _require(len(offsets) == len(ends) + 1, "a column does not span the events")
        text.cells().validate(full=True)
    times = described["time"], described["until"]
    _require({*times} <= {None, *columns}, "the events' times are missing")
    return Events(ends, weights, columns, *times)


def _check_edges(graphs: GraphSet) -> None:
    rows, columns, owner = entry_rows(graphs), graphs.indices, graph_of_node(graphs)
    _require(np.isfinite(graphs.weights).all() and graphs.weights.all(), "a weight is not valid")
    _require((owner[rows] == owner[columns]).all(), "an edge joins two graphs")
    _require((rows != columns).all(), "an edge is a loop")
    _require(((np.diff(rows) > 0) | (np.diff(columns) > 0)).all(), "edges are out of order")
    matrix = graphs.replace(arcs=None).adjacency()
    _require(not (matrix != matrix.T).nnz, "an edge runs one way only")
    if graphs.directed:
        joined = graphs.replace(arcs=graphs.arcs).weights
        _require(np.array_equal(joined, graphs.weights), "the arcs do not fit the edges")


def _map(archive: zipfile.ZipFile, described: dict[str, Any], count: int) -> SavedMap:
    origin = Origin(**{field.name: described[field.name] for field in dataclasses.fields(Origin)})
    _require(isinstance(origin.settings, dict), "the map has no settings")
    places = _array(archive, "map_places", "f", 2).astype(np.float64)
    _require(places.shape == (count, 2), "the map does not have one place for each graph")
    _require((abs(places) < 1e100).all(), "a place on the map is not a number")
    mapped = _optional(archive, "map_mapped", "i")
    inside = mapped is None or ((mapped >= 0) & (mapped < count)).all()
    _require(inside, "the map names a graph that is not there")
    return SavedMap(Map(places, KIND.check(described["drawn_by"]), mapped), origin)


def _optional(archive: zipfile.ZipFile, name: str, kinds: str, ndim: int = 1) -> Any:
    present = {f"{name}.npy", f"{name}.json"} & archive.NameToInfo.keys()
    return _array(archive, name, kinds, ndim) if present else None


def _array(archive: zipfile.ZipFile, name: str, kinds: str, ndim: int = 1) -> np.ndarray:
    """`kinds` are NumPy's letters; "O" allows a JSON list. No header decides an allocation."""
    if "O" in kinds and f"{name}.json" in archive.NameToInfo:
        values = _json(archive, f"{name}.json", list)
        _require(all(isinstance(v, _SCALARS) for v in values), f"{name} holds nested values")
        return np.array(values, object)
    data = _read(archive, f"{name}.npy")
    stream = io.BytesIO(data)
    _require(np.lib.format.read_magic(stream) == (1, 0), f"{name} is in an unknown format")
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    plain = dtype.kind in kinds and not dtype.hasobject and dtype.itemsize <= 8 and not fortran
    _require(plain, f"{name} holds the wrong type of values")
    whole = math.prod(shape) * dtype.itemsize == len(data) - stream.tell()
    _require(whole and len(shape) == ndim and all(shape[1:]), f"{name} has the wrong shape")
    array = np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape)
    return array.astype(dtype.newbyteorder("="))


def _json(archive: zipfile.ZipFile, name: str, kind: type) -> Any:
    value = json.loads(_read(archive, name, limits.MAX_FILE_BYTES))
    _require(isinstance(value, kind), f"{name} holds the wrong type of values")
    return value


def _read(archive: zipfile.ZipFile, name: str, most: int | None = None) -> bytes:
    _require(name in archive.NameToInfo, f"{name} is missing")
    size = archive.getinfo(name).file_size
    limits.check(size, most or limits.MAX_BYTES, f"bytes in {name}")
    with archive.open(name) as member:
        return member.read(size + 1)


def _runs_up_to(values: np.ndarray, last: int) -> bool:
    ends = len(values) > 0 and values[0] == 0 and values[-1] == last
    return bool(ends and (values[1:] >= values[:-1]).all())


def _all_text(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def _require(condition: Any, fault: str) -> None:
    if not condition:
        raise InputError(fault)
