"""The variables in a MAT-file up to version 7.2, as arrays, lists for cells, and `Struct`s.

Level 5 files are parsed here because `scipy.io.loadmat` can crash the process on a damaged one.
What is empty, an object or a function handle becomes None.
"""

import io
import itertools
import math
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.io import limits
from mfd_core.io.formats import arrays

_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8"}
_TYPES |= {13: "u8", 16: "u1", 17: "u2", 18: "u4"}
_MATRIX, _COMPRESSED, _UTF8 = 14, 15, 16
_CELL, _STRUCT, _CHAR, _SPARSE, _LAST = 1, 2, 4, 5, 15
_COMPLEX, _LOGICAL = 0x800, 0x200

#: An element's type and its bytes.
Element = tuple[int, memoryview]


@dataclass(frozen=True)
class Struct:
    """A struct array: the fields of each of its items."""

    records: list[dict[str, Any]]


def variables(data: bytes) -> dict[str, Any]:
    if data.startswith(b"MATLAB"):
        return _level_5(data)
    from scipy.io import loadmat

    return {k: v for k, v in loadmat(io.BytesIO(data)).items() if not k.startswith("__")}


def _level_5(data: bytes) -> dict[str, Any]:
    order = {b"IM": "<", b"MI": ">"}[data[126:128]]
    found: dict[str, Any] = {}
    unpacked = 0
    for kind, content in _elements(memoryview(data)[128:], order):
        if kind == _COMPRESSED:
            inflater, plain = zlib.decompressobj(), bytearray()
            for start in range(0, len(content), 2**14):
                plain += inflater.decompress(content[start : start + 2**14])
                limits.check(unpacked + len(plain), limits.MAX_FILE_BYTES, "bytes in one file")
                limits.check_unpacked(unpacked + len(plain), len(data))
            unpacked += len(plain)
            kind, content = next(_elements(memoryview(plain), order))
        if kind == _MATRIX:
            name, value = _variable(content, order, 0)
            if name:
                found[name] = value
    return found


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    at = 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        if kind >> 16:  # Up to four bytes share the tag's eight.
            yield kind & 0xFFFF, data[at + 4 : at + 4 + min(kind >> 16, 4)]
            at += 8
        elif not kind or at + 8 + size > len(data):
            raise InputError("the file is damaged or cut short.")
        else:
            yield kind, data[at + 8 : at + 8 + size]
            at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _numbers(element: Element, order: str) -> np.ndarray:
    kind, content = element
    return np.frombuffer(content, order + _TYPES[kind])


def _variable(data: memoryview, order: str, depth: int) -> tuple[str, Any]:
    """Its name, which is empty inside cells and structs, and its value."""
    limits.check(depth, limits.MAX_DEPTH, "levels of nesting")
    parts = _elements(data, order)
    flags = int(_numbers(next(parts), order)[0]) if len(data) else 0
    form = flags & 0xFF
    if form not in (_CELL, _STRUCT) and not _CHAR <= form <= _LAST:
        return "", None
    shape = tuple(_numbers(next(parts), order).tolist())
    name = bytes(next(parts)[1]).decode("latin-1")
    if min(shape) < 0:
        raise InputError(f"the file is damaged: {name!r:.40} has the shape {shape}.")
    if not math.prod(shape) or not (name or depth):
        return name, None
    if form == _CELL:
        return name, [_variable(content, order, depth + 1)[1] for _, content in parts]
    if form == _STRUCT:
        return name, _struct(parts, order, depth)
    if form == _CHAR:
        return name, _text(next(parts), shape[0], order)
    if flags & _COMPLEX:
        raise InputError(f"{name or 'a cell or struct'} holds complex numbers.")
    if form == _SPARSE:
        return name, _sparse(parts, shape, order, bool(flags & _LOGICAL))
    return name, _numbers(next(parts), order).reshape(shape, order="F")


def _struct(parts: Iterator[Element], order: str, depth: int) -> Struct:
    width, titles = int(_numbers(next(parts), order)[0]), bytes(next(parts)[1]).decode("latin-1")
    fields = [titles[i : i + width].split("\0")[0] for i in range(0, len(titles), width)]
    values = (_variable(content, order, depth + 1)[1] for _, content in parts)
    records = []
    while record := dict(zip(fields, itertools.islice(values, len(fields)), strict=False)):
        records.append(record)
    return Struct(records)


def _text(element: Element, rows: int, order: str) -> np.ndarray:
    """One string for each row of characters."""
    if element[0] == _UTF8:
        letters = bytes(element[1]).decode(errors="replace")
    else:
        letters = "".join(map(chr, _numbers(element, order)))
    rows = min(rows, len(letters))
    return np.array([letters[i::rows].rstrip() for i in range(rows)])


def _sparse(parts: Iterator[Element], shape: tuple[int, ...], order: str, logical: bool) -> Any:
    limits.check_size(nodes=max(shape))
    indices = _numbers(next(parts), order).astype(np.int64)
    indptr = _numbers(next(parts), order).astype(np.int64)
    indices = indices[: indptr[-1]]
    values = np.ones(len(indices)) if logical else _numbers(next(parts), order)[: len(indices)]
    matrix = sparse.csc_array((values.astype(float), indices, indptr), shape)
    arrays.check_sparse(matrix)
    return matrix
