"""The settings that settle what a file leaves open."""

from dataclasses import dataclass
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.build import REPEATS

TRIANGLE_KINDS = (
    "upper-triangles",
    "lower-triangles",
    "upper-with-diagonal",
    "lower-with-diagonal",
)
KINDS = ("edges", "matrix", "adjacency-list", "molecules", "two-mode", *TRIANGLE_KINDS)
ROLES = ("source", "target", "weight", "graph", "label", "smiles", "time", "sign", "layer")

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
    source: Column = None
    target: Column = None
    #: In GraphML, GEXF, GML and JSON, the edge attribute; in TU, the edge attribute's position.
    weight: Column = None
    #: The column or edge attribute that makes edges positive or negative.
    sign: Column = None
    #: The column or edge attribute whose every value gets a graph.
    layer: Column = None
    #: The column that says which graph a row belongs to, or that names a molecule.
    graph: Column = None
    #: The column of class labels: in the table of graphs, or in `labels`.
    label: Column = None
    smiles: Column = None
    #: The node attribute that holds node labels, in GraphML, GEXF, GML and JSON.
    node_label: str | None = None
    #: A table to join by graph name: a path, an upload, a DataFrame or a dict of name to label.
    labels: Any = None
    #: Whether to leave out molecules that cannot be parsed, with a note.
    skip_invalid: bool = False
    #: Whether molecules keep the hydrogens that a file lists, as they did in version 0.1.
    listed_hydrogens: bool = False
    directed: bool | None = None
    #: What a pair that is listed several times weighs: one of `REPEATS`.
    repeats: str | None = None
    #: The column of times, and how to cut by it: see `read_graphs`.
    time: Column = None
    window: float | str | None = None
    step: float | str | None = None
    dayfirst: bool | None = None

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
        }
        for name, allowed in limited.items():
            if getattr(self, name) not in (None, *allowed):
                choices = ", ".join(map(repr, allowed))
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}.")
        if self.step is not None and self.window is None:
            raise InputError("step needs a window.")
        for name in ROLES:
            value = getattr(self, name)
            if value is True or not isinstance(value, str | int | None):
                raise InputError(f"{name} must be a column's name or position, not {value!r}.")
