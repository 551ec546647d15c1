"""What the exploring component is fed: places, columns and groups, as typed arrays.

A layer is 32 letters of an id, the length of a JSON header, the header, and the arrays that it
points to. Each says `of` which collection it is, since layers arrive one by one.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale, unlabel_rgb

from mfd_core.analysis.distributions import Binned, binned_columns
from mfd_core.analysis.levels import Group, Level
from mfd_core.graphs.columns import label_word, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import graph_table
from mfd_core.plots.points import hubs_of, line_title
from mfd_core.plots.style import GREY, SCALE, Colouring
from mfd_core.plots.thumbnails import of_group
from mfd_core.runtime.digest import digest_of

TRUST = "map reliability"
#: A scale has so many colours. The names of more graphs than this are not sent.
STEPS, NAMED = 32, 200_000
#: So many columns can colour the points.
MAX_COLOURINGS = 60
_KINDS = {"f": "f4", "i": "i4", "u": "u1"}


def pack(header: dict[str, Any]) -> bytes:
    arrays = bytearray()

    def pointer(array: np.ndarray) -> dict[str, Any]:
        kind, at = _KINDS[array.dtype.kind], len(arrays)
        arrays.extend(np.asarray(array, f"<{kind}").tobytes())
        arrays.extend(bytes(-len(arrays) % 4))
        return {"array": kind, "at": at, "length": len(array)}

    text = json.dumps(header, default=pointer).encode()
    text += b" " * (-len(text) % 4)
    body = len(text).to_bytes(4, "little") + text + arrays
    return digest_of(np.frombuffer(body, np.uint8)).ljust(32)[:32].encode() + body


def unpack(layer: bytes) -> dict[str, Any]:
    start = 36 + int.from_bytes(layer[32:36], "little")

    def array(value: dict[str, Any]) -> Any:
        if "array" not in value:
            return value
        return np.frombuffer(layer, f"<{value['array']}", value["length"], start + value["at"])

    return json.loads(layer[36:start], object_hook=array)


def of_graphs(graphs: GraphSet, classes: Colouring, columns: Sequence[str] | None = None) -> bytes:
    """Names, histograms and colours: of the class and all columns, or of just these."""
    table = graph_table(graphs)
    own = table.columns[1 + (graphs.labels is not None) :]
    names = [name for name in own if columns is None or name in columns][:MAX_COLOURINGS]
    colourings = [_colouring(x, Colouring.of(table[x].to_numpy(), x), table[x]) for x in names]
    if graphs.labels is not None:
        colourings.insert(0, _colouring("class", classes, table[label_word(graphs)]))
    binned = [x for x in binned_columns(graphs) if columns is None or x.name in columns]
    header: dict[str, Any] = {
        "of": graphs.digest,
        "colourings": colourings,
        "columns": list(map(_column, binned)),
    }
    if len(graphs) <= NAMED:
        listed = "\0".join(str(name).replace("\0", "")[:120] for name in graphs.names)
        header["names"] = np.frombuffer(listed.encode(errors="replace"), np.uint8)
    return pack(header)


def of_clusters(graphs: GraphSet, labels: np.ndarray) -> bytes:
    return pack({"of": graphs.digest, **_colouring("cluster", Colouring.of_clusters(labels))})


def of_trust(graphs: GraphSet, trust: np.ndarray) -> bytes:
    colours = Colouring(TRUST, np.zeros(len(graphs), int), ("",), trust)
    return pack({"of": graphs.digest, **_colouring(TRUST, colours)})


def without_clusters(graphs: GraphSet) -> bytes:
    grey = {"names": ["Clusters follow"], "colours": [GREY], "codes": np.zeros(len(graphs), "u1")}
    return pack({"of": graphs.digest, "name": "cluster", "title": "cluster"} | grey)


def of_line(graphs: GraphSet, values: np.ndarray, follows: Any = None) -> bytes:
    """`follows` says at which setting of a slider it was drawn."""
    axes = [{"title": line_title(graphs)}]
    return pack({"of": graphs.digest, "x": values, "axes": axes, "follows": follows})


def of_map(
    graphs: GraphSet, key: str, places: np.ndarray, units: Any = None, partial: bool = False
) -> bytes:
    """`key` tells which map it is. Graphs with equal `units` are joined by lines."""
    header = {"of": graphs.digest, "key": key, "x": places[:, 0], "y": places[:, 1]}
    return pack(
        header | {"partial": partial, "hubs": None if units is None else hubs_of(places, units)}
    )


def of_levels(graphs: GraphSet, key: str, levels: Sequence[Level]) -> bytes:
    """The labels of the map `key`."""

    def label(group: Group) -> dict[str, Any]:
        words = group.words or f"{'series' if group.core else 'typical'} of {group.size:,}"
        picture = of_group(graphs, group)
        said = {"words": words, "telling": bool(group.words), "kind": group.is_kind}
        return said | {"size": group.size, "picture": picture}

    each = [
        {"labels": x.labels.astype(np.uint8), "groups": [*map(label, x.groups)]} for x in levels
    ]
    return pack({"of": graphs.digest, "key": key, "levels": each})


def of_axes(graphs: GraphSet, key: str, across: pd.Series, up: pd.Series) -> bytes:
    """Two named columns in place of the map."""
    (x, x_axis), (y, y_axis) = _axis(across, 0), _axis(up, 1)
    return pack({"of": graphs.digest, "key": key, "x": x, "y": y, "axes": [x_axis, y_axis]})


def _axis(column: pd.Series, seed: int) -> tuple[np.ndarray, dict[str, Any]]:
    """Classes stand side by side, each spread out at random."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return column.to_numpy(float), {"title": column.name}
    codes, names = pd.factorize(column.astype(str), sort=True)
    marked = np.unique(np.linspace(0, len(names) - 1, (6, 12)[seed]).round().astype(int)).tolist()
    ticks = [[k, names[k] if len(names[k]) <= 13 else f"{names[k][:12]}…"] for k in marked]
    places = codes + np.random.default_rng(seed).uniform(-0.3, 0.3, len(codes))
    return places, {"title": column.name, "ticks": ticks}


def _colouring(name: str, colours: Colouring, column: pd.Series | None = None) -> dict[str, Any]:
    """A click on the legend filters by the `column`, if the legend has just its values."""
    header = {"name": name, "title": colours.title}
    if colours.numbers is None:
        tints = [colours.colour(code) for code in range(len(colours.names))]
        own = column is not None and set(map(str, column.unique())) <= set(colours.names)
        header |= {"column": str(column.name)} if own and column is not None else {}
        return header | {
            "codes": colours.codes.astype(np.uint8),
            "names": colours.names,
            "colours": tints,
        }
    (least, most), finite = colours.extent(), colours.numbers[np.isfinite(colours.numbers)]
    # A few extreme values would leave all the others one colour.
    low, high = np.percentile(finite, [2, 98], method="nearest") if len(finite) else (least, most)
    low, high = (low, high) if low < high else (least, most)
    ends = ["≤ " * bool(low > least) + shown(low), "≥ " * bool(high < most) + shown(high)]
    steps = np.rint((STEPS - 1) * np.clip((colours.numbers - low) / (high - low or 1), 0, 1))
    codes = np.where(np.isfinite(steps), steps, STEPS).astype(np.uint8)
    tints = [
        "#{:02x}{:02x}{:02x}".format(*map(int, unlabel_rgb(x)))
        for x in sample_colorscale(SCALE, STEPS, low=0.22)  # Its darkest is lost on a dark page.
    ]
    return header | {"codes": codes, "ends": ends, "colours": [*tints, GREY]}


def _column(binned: Binned) -> dict[str, Any]:
    """A graph without a value is in the bin 255."""
    header = {"name": binned.name, "labels": binned.labels, "counts": binned.counts().tolist()}
    if (ranges := binned.ranges) is not None:
        header |= {"ranges": ranges.tolist(), "ends": [shown(ranges.min()), shown(ranges.max())]}
    return header | {"bins": binned.bins.astype(np.uint8)}


def without_map(graphs: GraphSet, key: str) -> bytes:
    return pack({"of": graphs.digest, "key": key})
