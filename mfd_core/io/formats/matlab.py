"""MATLAB's MAT-files up to version 7.2: numeric, logical and sparse arrays, cells and structs.

Structs with a field `am` are read by `mat_structs`. For any other file, see `arrays` for which
variables become graphs. Objects and function handles are lost.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.formats import arrays, mat_file, mat_structs
from mfd_core.io.formats.mat_file import Struct
from mfd_core.io.options import Options


def parse(data: bytes, name: str, options: Options) -> GraphSet:
    with arrays.reading("a MATLAB file"):
        variables = mat_file.variables(data)
    sets = {key: found for key, value in variables.items() if (found := mat_structs.records(value))}
    others = (item for item in variables.items() if item[0] not in sets)
    named = {path: array for key, value in others for path, array in _arrays(key, value)}
    if not sets:
        return arrays.to_graphs(named, name, options, stack_axis=2)
    titles = {key: name if len(sets) == 1 else key for key in sets}
    return concatenate(
        [mat_structs.to_graphs(sets[key], key, titles[key], named, options) for key in sets]
    )


def _arrays(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The arrays in a variable, named by their path. A single number is no matrix."""
    if isinstance(value, Struct):
        for i, record in enumerate(value.records, 1):
            item = f"{path} {i}" if len(value.records) > 1 else path
            for field, inner in record.items():
                yield from _arrays(f"{item}.{field}", inner)
    elif isinstance(value, list):
        yield from _cell(path, value)
    elif value is not None:
        yield path, value.ravel() if _is_single(value) else value


def _is_single(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size == 1


def _cell(path: str, items: list[Any]) -> list[tuple[str, Any]]:
    paths = [f"{path} {i + 1}" for i in range(len(items))] if len(items) > 1 else [path]
    if _has_lone_nodes(items):
        return list(zip(paths, items, strict=True))
    found = [
        pair for inner, item in zip(paths, items, strict=False) for pair in _arrays(inner, item)
    ]
    if found and all(value.shape == (1,) for _, value in found):
        return [(path, np.concatenate([value for _, value in found]))]
    return found


def _has_lone_nodes(items: list[Any]) -> bool:
    """Whether a cell is all square matrices, of which a few have one node."""
    if not all(hasattr(item, "shape") and arrays.is_square(item) for item in items):
        return False
    return 0 < sum(map(_is_single, items)) < len(items) / 2
