"""Matrices from NumPy (.npy, .npz) and SciPy's sparse .npz, and what named arrays mean.

Every square array is a graph, and a 3-D array is a stack of them, along its first or last axis.
A vector with one value for each graph becomes a column, or the labels if it is named so. A file
whose only array is not square may hold one edge a row; or, if `kind` says so, a flattened triangle
a row or a two-mode matrix. Pickled objects are refused.
"""

import contextlib
import dataclasses
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges, from_matrices, not_used
from mfd_core.graphs.direction import ROWS
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.values import are_whole
from mfd_core.io import limits, matrices, series, text
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import SERIES_KINDS, TRIANGLE_KINDS, Options, is_given
from mfd_core.io.refusals import Choice, SideFile, Unsettled

_LABELS = re.compile(r"(graph_?)?(labels?|class(es)?|groups?)|y", re.I)
_TWO_MODE = Choice(
    "a two-mode matrix, whose rows and columns are different nodes", {"kind": "two-mode"}
)


def parse_npy(data: bytes, name: str, options: Options) -> GraphSet:
    with reading("a NumPy array"):
        array = npy(data)
    return to_graphs({name: array}, name, options, stack_axis=0)


def parse_npz(data: bytes, name: str, options: Options) -> GraphSet:
    with reading("a NumPy archive"):
        arrays = npz(data)
        if {"format", "shape", "data"} <= set(arrays):
            limits.check_size(nodes=int(arrays["shape"].max()))
            arrays = {name: sparse.load_npz(io.BytesIO(data))}
    return to_graphs(arrays, name, options, stack_axis=0)


@contextlib.contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except InputError:
        raise
    except Exception as error:  # A faulty binary file raises any of a dozen kinds.
        raise InputError(f"this cannot be read as {what} ({str(error).rstrip('.')}).") from None


def npy(data: bytes) -> np.ndarray:
    """NumPy touches no more memory than the data fills, whatever shape the header claims."""
    if re.search(rb"'descr': *'\|O", data[:200]):
        raise InputError(
            "it holds pickled objects, which are never loaded. Save matrices of different sizes "
            "with numpy.savez(file, *matrices)."
        )
    return np.load(io.BytesIO(data), allow_pickle=False)


def npz(data: bytes) -> dict[str, Any]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(info.file_size for info in archive.infolist())
        limits.check(size, limits.MAX_FILE_BYTES, "bytes in one file")
        return {key.removesuffix(".npy"): npy(archive.read(key)) for key in archive.namelist()}


def is_real(array: Any) -> bool:
    return array.dtype.kind in "biuf"


def is_square(array: Any) -> bool:
    return array.ndim == 2 and array.shape[0] == array.shape[1] > 0 and is_real(array)


def to_graphs(arrays: dict[str, Any], name: str, options: Options, stack_axis: int) -> GraphSet:
    if options.kind in TRIANGLE_KINDS:
        return _triangles(arrays, name, options)
    if options.kind == "two-mode":
        return _two_mode(arrays, name, options)
    if options.kind in SERIES_KINDS:
        return _series(arrays, name, options, stack_axis)
    stacks = {} if options.kind == "edges" else arrays
    found = {key: s for key in stacks if (s := _squares(arrays[key], stack_axis)) is not None}
    if not found and (key := _stack(arrays)):
        cause = f"its array {arrays[key].shape} holds no square matrices, and may be time series."
        raise Unsettled(cause, series.stack_choices(arrays[key], stack_axis))
    if not found:
        return _without_squares(arrays, name, options)
    limits.check_size(
        sum(map(len, found.values())), sum(len(s) * s[0].shape[0] for s in found.values())
    )
    names = [
        title
        for key, stack in found.items()
        for title in numbered_names(name if len(found) == 1 else key, len(stack))
    ]
    about = about_graphs({k: v for k, v in arrays.items() if k not in found}, names, options)
    squares = [matrix for stack in found.values() for matrix in stack]
    return from_squares(squares, directed=options.directed, **about)


def from_squares(squares: list[Any], notes: list[str], **fields: Any) -> GraphSet:
    """Graphs from matrices, in which a node may be missing throughout."""
    limits.check_size(nodes=sum(matrix.shape[0] for matrix in squares))
    whole, notes = [], list(notes)
    for matrix in squares:
        if isinstance(matrix, np.ndarray):
            matrix, missing = matrices.without_missing(matrix, None)
            notes += missing
        whole.append(matrix)
    return from_matrices(whole, notes=notes, **fields)


def about_graphs(
    arrays: dict[str, Any], names: list[str], options: Options, kept: Any = slice(None)
) -> dict[str, Any]:
    """Fields of the `kept` graphs, from the vectors that have a value for each of `names`."""
    columns = {
        key: np.ravel(array).astype(
            str if array.dtype.kind in "SU" else array.dtype.newbyteorder("=")
        )[kept]
        for key, array in arrays.items()
        if isinstance(array, np.ndarray)
        and array.size == len(names) > 1
        and array.dtype.kind in "biufSU"
    }
    unused = [key for key in arrays if key not in columns]
    label = next(filter(_LABELS.fullmatch, columns), None)
    label = options.label if options.label in columns else label
    title = next((key for key in columns if key.lower() in ("name", "names")), None)
    return {
        "names": columns.pop(title).astype(str) if title else np.array(names, object)[kept],
        "labels": columns.pop(str(label), None),
        "label_name": label,
        "columns": columns,
        "notes": not_used("Arrays", unused),
    }


def _squares(array: Any, stack_axis: int) -> Any:
    """The square matrices in an array, or None."""
    shape = array.shape
    if array.dtype.kind not in "biufc" or 0 in shape:
        return None
    if len(shape) == 2 and shape[0] == shape[1]:
        check_sparse(array)
        return [array]
    if len(shape) != 3 or sparse.issparse(array):
        return None
    axes = [stack_axis, 2 - stack_axis]
    stacks = [s for s in (np.moveaxis(array, a, 0) for a in axes) if s.shape[1] == s.shape[2]]
    symmetric = [
        s for s in stacks if len(stacks) > 1 and np.allclose(s, s.swapaxes(1, 2), equal_nan=True)
    ]
    return (symmetric or stacks or [None])[0]


def check_sparse(array: Any) -> None:
    if hasattr(array, "check_format"):
        with reading("a sparse matrix"):
            if (np.diff(array.indptr) < 0).any():
                raise ValueError("its rows are out of order")
            array.check_format(full_check=True)


def _largest(arrays: dict[str, Any]) -> str | None:
    """The name of the largest vector or table of numbers."""
    keys = [k for k, a in arrays.items() if is_real(a) and a.ndim in (1, 2) and 0 not in a.shape]
    return max(keys, key=lambda key: math.prod(arrays[key].shape), default=None)


def _shapes(arrays: dict[str, Any]) -> str:
    return text.some([f"{key} {array.shape}" for key, array in arrays.items()]) or "nothing"


def _without_squares(arrays: dict[str, Any], name: str, options: Options) -> GraphSet:
    key = _largest(arrays)
    cause = f"there is no square matrix of numbers in it. It holds: {_shapes(arrays)}."
    if key is None:
        raise InputError(cause)
    table = arrays[key]
    fits = any(map(matrices.triangle_side, table.shape))
    if table.ndim == 1 or 1 in table.shape:
        advice = f" Set {'; or '.join(map(str, matrices.TRIANGLES))}." if fits else ""
        raise SideFile(cause + advice)
    if len(arrays) == 1 and (edges := _edges(table, name, options)):
        return edges
    may_be_series = isinstance(table, np.ndarray) and series.could_be(table, name)
    if may_be_series and (not fits or series.NAMED.search(name)):
        oriented = dataclasses.replace(options, kind=series.kind_of(table, name))
        return _series(arrays, name, oriented, stack_axis=0)
    choices = [*matrices.TRIANGLES] * fits
    if may_be_series:  # Triangles would lie in one array, and not in one for each subject.
        kind = series.BY_COLUMN if len(table) > table.shape[1] else series.BY_ROW
        is_many = sum(_is_like(x, table, kind == series.BY_ROW) for x in arrays.values()) > 1
        choices.insert(0 if is_many else len(choices), series.CHOICES[kind])
    raise Unsettled(cause, [*choices, _TWO_MODE])


def _edges(table: Any, name: str, options: Options) -> GraphSet | None:
    if not isinstance(table, np.ndarray) or table.dtype.kind not in "iuf":
        return None
    table = table if table.shape[1] in (2, 3) else table.T
    if table.shape[1] not in (2, 3) or not are_whole(table[:, :2]):
        return None
    ids, nodes = np.unique(table[:, :2].astype(np.int64), return_inverse=True)
    if len(ids) <= 2 and len(table) > 4 and options.kind != "edges":
        return None
    sources, targets = nodes.reshape(-1, 2).T
    return from_edges(
        [len(ids)],
        sources,
        targets,
        table[:, 2] if table.shape[1] == 3 and options.weight is not False else None,
        listing=ROWS,
        **options.rules,
        names=[name],
        node_names=ids,
        notes=[f"The array of shape {table.shape} was read as a list of edges."],
    )


def _triangles(arrays: dict[str, Any], name: str, options: Options) -> GraphSet:
    key = _largest(arrays)
    if key is None or sparse.issparse(arrays[key]):
        raise InputError(f"there are no rows of numbers in it. It holds: {_shapes(arrays)}.")
    rows = np.atleast_2d(arrays[key])
    # MATLAB's users keep a graph in each column.
    across, down = (matrices.triangle_side(length) or 0 for length in rows.shape[::-1])
    if across <= 3 and down > across:
        rows = rows.T
    others = {other: array for other, array in arrays.items() if other != key}
    about = about_graphs(others, numbered_names(name, len(rows)), options)
    graphs = matrices.from_triangles(rows, about["names"].tolist(), options.kind)
    return graphs.replace(**about | {"notes": (*graphs.notes, *about["notes"])})


def _stack(arrays: dict[str, Any]) -> str | None:
    """The name of a 3-D array of numbers that is larger than all the others."""
    key = max(arrays, key=lambda key: math.prod(arrays[key].shape), default=None)
    array = arrays.get(key or "")
    is_stack = isinstance(array, np.ndarray) and array.ndim == 3 and array.size and is_real(array)
    return key if is_stack else None


def _series(arrays: dict[str, Any], name: str, options: Options, stack_axis: int) -> GraphSet:
    """A subject is a slice of a 3-D array, or else each table with the largest one's regions."""
    key, turned = _stack(arrays) or _largest(arrays), options.kind == series.BY_ROW
    if key is None or arrays[key].ndim < 2 or sparse.issparse(arrays[key]):
        raise InputError(f"there are no time series in it. It holds: {_shapes(arrays)}.")
    if arrays[key].ndim == 3:
        axis = options.graph if is_given(options.graph) else stack_axis
        if axis not in range(3):
            raise InputError(f"graph={axis!r} is no axis of the array {arrays[key].shape}.")
        keys, tables = [key], list(np.moveaxis(arrays[key], int(str(axis)), 0))
        names = numbered_names(name, len(tables))
    else:
        keys = [k for k, x in arrays.items() if k == key or _is_like(x, arrays[key], turned)]
        tables, names = [arrays[k] for k in keys], keys if len(keys) > 1 else [name]
    about = about_graphs({k: x for k, x in arrays.items() if k not in keys}, names, options)
    graphs = series.to_graphs([x.T if turned else x for x in tables], None, about["names"], options)
    return graphs.replace(**about | {"notes": (*graphs.notes, *about["notes"])})


def _is_like(array: Any, largest: np.ndarray, turned: bool) -> bool:
    """Whether it has as many regions, and enough times not to be their coordinates."""
    if not isinstance(array, np.ndarray) or array.ndim != 2 or not is_real(array):
        return False
    times, regions = array.T.shape if turned else array.shape
    return regions == largest.shape[0 if turned else 1] and times >= 10 and times != regions


def _two_mode(arrays: dict[str, Any], name: str, options: Options) -> GraphSet:
    key = _largest(arrays)
    if key is None or arrays[key].ndim != 2:
        raise InputError(f"there is no matrix of numbers in it. It holds: {_shapes(arrays)}.")
    check_sparse(arrays[key])
    height, width = arrays[key].shape
    limits.check_size(nodes=height + width)
    matrix = sparse.coo_array(arrays[key].astype(float))
    return from_edges(
        [height + width],
        matrix.row,
        matrix.col + height,
        matrix.data,
        directed=options.directed,
        names=[name],
        node_labels=np.array(["row", "column"], object).repeat([height, width]),
        notes=[
            "A two-mode matrix: its rows and its columns are nodes, labelled 'row' and 'column'.",
            *not_used("Arrays", [other for other in arrays if other != key]),
        ],
    )
