"""The nodes' own coordinates: finding them among named values, and fitting them into a drawing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

#: Names of the values that hold a node's coordinates: one each, or one for all.
_NAMES = (
    ("x", "y", "z"),
    ("pos",),
    ("position",),
    ("coordinates",),
    ("coords",),
    ("longitude", "latitude"),
    ("lon", "lat"),
    ("lng", "lat"),
    ("long", "lat"),
)


def places_in(
    nodes: Sequence[Mapping[Any, Any]], keys: Sequence[Any]
) -> tuple[np.ndarray | None, list[Any]]:
    """The coordinates among the nodes' values, if any, and which of `keys` they came from."""
    spelled = {str(key).lower(): key for key in keys}
    for names in _NAMES:
        if all(name in spelled for name in names[:2]):
            used = [spelled[name] for name in names if name in spelled]
            if len(used) == 1:
                rows = [node.get(used[0]) for node in nodes]
            else:
                rows = [[node[key] for key in used if key in node] for node in nodes]
            if (places := as_places(rows)) is not None:
                return places, used
    return None, []


def as_places(rows: Sequence[Any]) -> np.ndarray | None:
    """(nodes, 2 or 3) with NaN for a row that is no point, or None if all lie on one spot."""
    places = np.full((len(rows), 3), np.nan)
    for place, row in zip(places, rows, strict=True):
        point = _point(row)
        place[: len(point)] = point
    if not are_apart(places):
        return None
    return places if np.nan_to_num(places[:, 2]).any() else places[:, :2]


def _point(value: Any) -> list[float]:
    """Two or three numbers, from a list, from "1.5,2" or from {"x": 1.5, "y": 2}; else none."""
    if isinstance(value, Mapping):
        value = [value[axis] for axis in "xyz" if axis in value]
    elif isinstance(value, str):
        value = value.strip("()[]! ").replace(",", " ").split()
    try:
        point = [float(number) for number in value]
    except (TypeError, ValueError, OverflowError):
        return []
    return point if len(point) in (2, 3) and all(abs(x) < 1e100 for x in point) else []


def are_apart(places: np.ndarray) -> bool:
    """Tools that have no layout write the same place for every node."""
    known = places[np.isfinite(places[:, :2]).all(axis=1), :2]
    return bool((known != known[:1]).any())


def in_square(places: np.ndarray | None) -> np.ndarray | None:
    """x and y, to scale, in the square from −1 to 1. None unless most nodes have a place.

    The nodes without one stand in a row below the others.
    """
    if places is None or not are_apart(places):
        return None
    flat = places[:, :2].copy()
    known = np.isfinite(flat).all(axis=1)
    if known.mean() <= 0.5:
        return None
    low, high = flat[known].min(axis=0), flat[known].max(axis=0)
    flat[~known, 0] = np.linspace(low[0], high[0], np.count_nonzero(~known) + 2)[1:-1]
    flat[~known, 1] = low[1] - 0.15 * (high - low).max()
    flat -= (flat.max(axis=0) + flat.min(axis=0)) / 2
    return flat / abs(flat).max()
