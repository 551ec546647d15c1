"""Matrices from NumPy (.npy, .npz), SciPy's sparse .npz, MATLAB (up to 7.2) and Matrix Market.

Every square array is a graph, and a 3-D array is a stack of them, along its first or last axis.
A vector with one value for each graph becomes a column, or the labels if it is named so. A file
whose only array is not square may hold one edge a row. Pickled objects are refused.
"""

import contextlib
import io
import math
import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges, from_matrices
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.options import Options


def parse_npy(data: bytes, name: str, options: Options) -> GraphSet:
    with _reading("a NumPy array"):
        array = _npy(data)
    return _graphs({name: array}, name, options, stack_axis=0)


def parse_npz(data: bytes, name: str, options: Options) -> GraphSet:
    with _reading("a NumPy archive"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(info.file_size for info in archive.infolist())
        limits.check(size, limits.MAX_FILE_BYTES, "bytes in one file")
        arrays = {key.removesuffix(".npy"): _npy(archive.read(key)) for key in archive.namelist()}
        if {"format", "shape", "data"} <= set(arrays):
            limits.check_size(nodes=int(arrays["shape"].max()))
            arrays = {name: sparse.load_npz(io.BytesIO(data))}
    return _graphs(arrays, name, options, stack_axis=0)


def parse_mat(data: bytes, name: str, options: Options) -> GraphSet:
    from scipy.io import loadmat

    if data.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise InputError("HDF5 files cannot be read. In MATLAB, use save(..., '-v7').")
    with _reading("a MATLAB file"):
        _check_mat(data)
        variables = loadmat(io.BytesIO(data), simplify_cells=True)
    arrays: dict[str, Any] = {}

    def collect(key: str, value: Any, depth: int) -> None:
        limits.check(depth, limits.MAX_DEPTH, "levels of nesting")
        if isinstance(value, np.ndarray) and value.dtype == object:
            value = list(value.ravel())
        if isinstance(value, dict):
            for field, item in value.items():
                collect(f"{key}.{field}", item, depth + 1)
        elif isinstance(value, list) and not all(map(np.isscalar, value)):
            for i, item in enumerate(value, 1):
                collect(f"{key} {i}", item, depth + 1)
        else:
            arrays[key] = value if sparse.issparse(value) else np.asarray(value)

    for key, value in variables.items():
        if not key.startswith("__"):
            collect(key, value, 0)
    return _graphs(arrays, name, options, stack_axis=2)


def parse_market(content: str, name: str, options: Options) -> GraphSet:
    banner, *lines = content.lstrip().lower().split("\n")
    skipped = content[: len(content) - len(content.lstrip())].count("\n")
    words = banner.split()[1:]
    if len(words) < 4 or words[0] != "matrix" or words[2] == "complex":
        raise InputError(f"line {skipped + 1}: only real matrices can be read, not {banner!r:.80}.")
    rows = (
        (f"line {i:,}", line.split())
        for i, line in enumerate(lines, skipped + 2)
        if line.strip() and not line.lstrip().startswith("%")
    )
    place, shape = next(rows, ("the end", []))
    listed = words[1] == "coordinate"
    if len(shape) != 2 + listed or not all(re.fullmatch(r"[0-9]{1,18}", n) for n in shape):
        raise InputError(f"{place}: expected the matrix's size, not {' '.join(shape)!r:.40}.")
    size = int(shape[0])
    if size != int(shape[1]):
        raise InputError(f"{place}: the matrix must be square, not {shape[0]}×{shape[1]}.")
    limits.check_size(nodes=size)
    general, skew = words[3] == "general", words[3] == "skew-symmetric"
    ends, values = [], []
    for place, cells in rows:
        if listed:
            pair = [text.number(cell) or 0 for cell in cells[:2]]
            if len(pair) < 2 or not all(1 <= end <= size and end % 1 == 0 for end in pair):
                raise InputError(f"{place}: expected a row and a column from 1 to {size:,}.")
            ends.append(pair)
            cells = ["1"] if words[2] == "pattern" else cells[2:3] or [""]
        values += [text.weight(cell, place) for cell in cells]
    count = (
        int(shape[2]) if listed else size * size if general else size * (size + 1 - 2 * skew) // 2
    )
    if len(values) != count:
        raise InputError(f"it should have {count:,} entries, but has {len(values):,}.")
    if listed:
        u, v = np.array(ends, np.int64).reshape(-1, 2).T - 1
        return from_edges([size], u, v, values, directed=general, mirrored=True, names=[name])
    if general:
        return from_matrices([np.reshape(values, (size, size)).T], names=[name])
    matrix = np.zeros((size, size))
    u, v = np.triu_indices(size, int(skew))
    matrix[u, v] = matrix[v, u] = values
    return from_matrices([matrix], names=[name])


@contextlib.contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except InputError:
        raise
    except Exception as error:  # NumPy and SciPy raise a dozen kinds for a faulty file.
        raise InputError(f"this cannot be read as {what} ({error}).") from None


def _npy(data: bytes) -> np.ndarray:
    stream = io.BytesIO(data)
    old = np.lib.format.read_magic(stream) == (1, 0)
    read_header = (
        np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
    )
    shape, fortran, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(
            "it holds pickled objects, which are never loaded. Save matrices of different sizes "
            "with numpy.savez(file, *matrices)."
        )
    if math.prod(shape) * dtype.itemsize > len(data) - stream.tell():
        raise InputError(f"the file is too short for its array of shape {shape}.")
    values = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    return values.reshape(shape, order="F" if fortran else "C")


def _check_mat(data: bytes) -> None:
    """Measure the compressed variables, and test their checksums, before SciPy unpacks them."""
    tag = "<II" if data[126:128] == b"IM" else ">II"
    at, total = 128, 0
    while data.startswith(b"MATLAB") and at + 8 <= len(data):
        kind, size = struct.unpack_from(tag, data, at)
        inflater = zlib.decompressobj()
        for start in range(at + 8, min(at + 8 + size, len(data)), 2**14) if kind == 15 else ():
            total += len(inflater.decompress(data[start : min(start + 2**14, at + 8 + size)]))
            limits.check(total, limits.MAX_FILE_BYTES, "bytes in one file")
            limits.check_unpacked(total, len(data))
        at += 8 + size


def _graphs(arrays: dict[str, Any], name: str, options: Options, stack_axis: int) -> GraphSet:
    found: dict[str, Any] = {}
    rest = {}
    for key, array in arrays.items():
        matrices = _matrices(array, stack_axis) if options.kind != "edges" else None
        if matrices is None:
            rest[key] = array
        else:
            found[key] = matrices
    if not found:
        return _edges(arrays, name, options)
    counts = {key: len(matrices) for key, matrices in found.items()}
    total = sum(counts.values())
    limits.check_size(total, sum(len(m) * m[0].shape[0] for m in found.values()))
    titles = {key: name if len(found) == 1 else key for key in found}
    names = [
        titles[key] if count == 1 else f"{titles[key]} {i + 1}"
        for key, count in counts.items()
        for i in range(count)
    ]
    columns = {
        key: np.ravel(array).astype(
            str if array.dtype.kind in "SU" else array.dtype.newbyteorder("=")
        )
        for key, array in rest.items()
        if isinstance(array, np.ndarray)
        and array.size == total > 1
        and array.dtype.kind in "biufSU"
    }
    unused = [key for key in rest if key not in columns]
    pattern = r"(graph_?)?(labels?|class(es)?|groups?)|y"
    label = next((key for key in columns if re.fullmatch(pattern, key, re.I)), None)
    label = options.label if options.label in columns else label
    title = next((key for key in columns if key.lower() in ("name", "names")), None)
    return from_matrices(
        [matrix for matrices in found.values() for matrix in matrices],
        names=columns.pop(title).astype(str) if title else names,
        labels=columns.pop(str(label), None),
        columns=columns,
        notes=[f"Arrays that are not graphs were skipped: {text.some(unused)}."] if unused else [],
    )


def _matrices(array: Any, stack_axis: int) -> Any:
    """The square matrices in an array, or None."""
    shape = array.shape
    if array.dtype.kind not in "biufc" or 0 in shape:
        return None
    if len(shape) == 2 and shape[0] == shape[1]:
        if hasattr(array, "check_format"):
            with _reading("a sparse matrix"):
                array.check_format(full_check=True)
        return [array]
    if len(shape) != 3 or sparse.issparse(array):
        return None
    axes = [stack_axis, 2 - stack_axis]
    stacks = [s for s in (np.moveaxis(array, a, 0) for a in axes) if s.shape[1] == s.shape[2]]
    symmetric = [s for s in stacks if len(stacks) > 1 and np.allclose(s, s.swapaxes(1, 2))]
    return (symmetric or stacks or [None])[0]


def _edges(arrays: dict[str, Any], name: str, options: Options) -> GraphSet:
    table = next(iter(arrays.values())) if len(arrays) == 1 else None
    if (
        isinstance(table, np.ndarray)
        and table.ndim == 2
        and table.dtype.kind in "iuf"
        and table.size
    ):
        table = table if table.shape[1] in (2, 3) else table.T
        ends = table[:, :2]
        if table.shape[1] in (2, 3) and (np.abs(ends) < 2**53).all() and not (ends % 1).any():
            ids, nodes = np.unique(ends.astype(np.int64), return_inverse=True)
            u, v = nodes.reshape(-1, 2).T
            weights = table[:, 2] if table.shape[1] == 3 and options.weight is not False else None
            notes = [f"The array of shape {table.shape} was read as a list of edges."]
            return from_edges([len(ids)], u, v, weights, names=[name], node_names=ids, notes=notes)
    shapes = text.some([f"{key} {array.shape}" for key, array in arrays.items()]) or "nothing"
    raise InputError(f"there is no square matrix of numbers in it. It holds: {shapes}.")
