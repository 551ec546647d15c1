"""The fields of a reading that the user sets. Whatever is left open, evidence proposes."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.build import REPEATS

TRIANGLE_KINDS = {
    "upper-triangles": "an upper triangle a row",
    "lower-triangles": "a lower triangle a row",
    "upper-with-diagonal": "an upper triangle with its diagonal a row",
    "lower-with-diagonal": "a lower triangle with its diagonal a row",
}
SERIES_KINDS = {
    "time-series": "time series, a region a column",
    "time-series-by-row": "time series, a region a row",
}
SIDE_KINDS = {"nodes": "table of nodes", "graphs": "table of graphs", "unused": "not used"}
#: The roles that a file or a sheet can have, each in words.
KINDS = {
    "edges": "edge list",
    "matrix": "matrix",
    "adjacency-list": "adjacency list",
    "molecules": "SMILES table",
    "two-mode": "two-mode matrix",
    **SERIES_KINDS,
    **TRIANGLE_KINDS,
    **SIDE_KINDS,
}
#: The roles that a column can have, in each kind of table.
ROLES_IN = {
    "edges": (
        "source",
        "target",
        "weight",
        "graph",
        "label",
        "time",
        "sign",
        "layer",
        "edge_label",
    ),
    "time-series": ("graph", "layer", "time", "label", "node", "weight"),
    "molecules": ("smiles", "graph", "label"),
    "nodes": ("node", "graph", "node_name", "node_label", "node_group", "x", "y", "z"),
    "graphs": ("graph", "label"),
}
ROLES = (*ROLES_IN["edges"], "smiles")
#: The fields that have another name as arguments of `read_graphs`.
ARGUMENTS = {"source": "source_column", "target": "target_column"}

Column = str | int | bool | None


def is_given(column: Column) -> bool:
    """Position 0 is a column, and False is none."""
    return column is not None and column is not False


@dataclass(frozen=True)
class Options:
    """None means "work it out". A column is a name or a position from 0; False means "none"."""

    #: What a table holds: one of `KINDS`.
    kind: str | None = None
    #: Whether a table's first row holds column names.
    header: bool | None = None
    #: The decimal mark, "." or ",".
    decimal: str | None = None
    #: What splits a line into cells; and the number of lines above the table.
    delimiter: str | None = None
    skip: int = 0
    source: Column = None
    target: Column = None
    #: In GraphML, GEXF, GML and JSON, the edge attribute; in TU, the edge attribute's position.
    weight: Column = None
    #: The column or edge attribute that makes edges positive or negative.
    sign: Column = None
    #: The column or edge attribute whose every value gets a graph.
    layer: Column = None
    #: The column that says which graph a row belongs to, or that names a molecule. In a 3-D array
    #: of time series, the axis of the subjects.
    graph: Column = None
    #: The column of class labels: in the table of graphs, or in `labels`.
    label: Column = None
    smiles: Column = None
    #: The column of a table of edges that says of which type each is, such as a bond's order.
    edge_label: Column = None
    #: The column of a table of nodes, or the node attribute, that holds node labels.
    node_label: Column = None
    #: In a table of nodes: their ids, names, groups and coordinates.
    node: Column = None
    node_name: Column = None
    node_group: Column = None
    x: Column = None
    y: Column = None
    z: Column = None
    #: What to add to a joined table's numbers, to get those of the graphs.
    offset: int | None = None
    #: How time series become weights: by "pearson" or "partial" correlation, or its Fisher's z.
    correlation: str | None = None
    fisher_z: bool = False
    #: The columns of time series to leave out besides known confounds. An empty list keeps those.
    not_regions: Any = None
    #: A table to join by graph name: a path, an upload, a DataFrame or a dict of name to label.
    labels: Any = None
    #: Whether to leave out molecules that cannot be parsed, with a note.
    skip_invalid: bool = False
    directed: bool | None = None
    #: What a pair that is listed several times weighs: one of `REPEATS`.
    repeats: str | None = None
    #: The column of times, and how to cut by it: see `read_graphs`.
    time: Column = None
    window: float | str | None = None
    step: float | str | None = None
    dayfirst: bool | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Options":
        """From arguments of `read_graphs`."""
        fields = {ARGUMENTS.get(f.name, f.name): f.name for f in dataclasses.fields(cls)}
        if unknown := [name for name in arguments if name not in fields]:
            raise InputError(f"{unknown[0]!r} is no argument of read_graphs.")
        return cls(**{fields[name]: value for name, value in arguments.items()})

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of `read_graphs` that ask for this."""
        given = ((f, getattr(self, f.name)) for f in dataclasses.fields(self))
        return {ARGUMENTS.get(f.name, f.name): x for f, x in given if x is not f.default}

    @property
    def states_roles(self) -> bool:
        return any(getattr(self, name) is not None for name in ("kind", "window", *ROLES))

    @property
    def rules(self) -> dict[str, Any]:
        """The arguments of `from_edges` that are the user's."""
        return {"directed": self.directed, "repeats": self.repeats}

    def __post_init__(self) -> None:
        limited = {
            "kind": KINDS,
            "header": (True, False),
            "decimal": (".", ","),
            "directed": (True, False),
            "repeats": REPEATS,
            "dayfirst": (True, False),
            "delimiter": ("\t", *",;|: "),
            "offset": (-1, 0, 1),
            "correlation": ("pearson", "partial"),
        }
        for name, allowed in limited.items():
            if getattr(self, name) not in (None, *allowed):
                choices = ", ".join(map(repr, allowed))
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}.")
        if self.not_regions is not None:
            if not isinstance(self.not_regions, list | tuple) or not all(
                isinstance(column, str | int) for column in self.not_regions
            ):
                raise InputError(f"not_regions must list columns, not {self.not_regions!r:.60}.")
            object.__setattr__(self, "not_regions", tuple(self.not_regions))
        if self.step is not None and self.window is None:
            raise InputError("step needs a window.")
        if not isinstance(self.skip, int) or self.skip < 0:
            raise InputError(f"skip must be a number of lines, not {self.skip!r}.")
        for name in (*ROLES, *ROLES_IN["nodes"]):
            value = getattr(self, name)
            if value is True or not isinstance(value, str | int | None):
                raise InputError(f"{name} must be a column's name or position, not {value!r}.")


def options_for(name: str, per_file: Mapping[str, Options]) -> Options | None:
    """A file's own. It goes by its whole name, by its end, or by a pattern such as "*.txt"."""
    if name in per_file:
        return per_file[name]
    patterns = (key for key in per_file if "*" in key and fnmatchcase(name, f"*{key}"))
    ends = (name.split("/", depth)[-1] for depth in range(1, name.count("/") + 1))
    return next((per_file[key] for key in (*ends, *patterns) if key in per_file), None)
