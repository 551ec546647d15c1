"""One way to read a table: its role, and those of its columns."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mfd_core.io.options import KINDS, ROLES
from mfd_core.io.refusals import Choice
from mfd_core.io.tables import header as headers
from mfd_core.io.tables.grid import Grid


@dataclass(frozen=True)
class Reading:
    grid: Grid
    #: A key of `KINDS`, or None for as long as no rule has spoken.
    kind: str | None = None
    header: bool = False
    #: Whether the first column names or numbers the rows.
    index: bool = False
    #: The columns of `ROLES_IN` its kind, of "source label" and "target label", and of any
    #: further layers, as "layer 2".
    roles: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    #: Whether the header or the user says which columns hold the ends of edges or the SMILES. For
    #: time series, whether names or smoothness say where the regions lie.
    named: bool = False
    #: The name of its file or sheet.
    file: str = ""

    @cached_property
    def names(self) -> list[str]:
        return headers.names(self.grid, self.header)

    @cached_property
    def body(self) -> Grid:
        return headers.body(self.grid, self.header)

    @property
    def free(self) -> list[int]:
        """The columns that have no role yet."""
        return [i for i in range(self.index, self.grid.width) if i not in self.roles.values()]

    @property
    def has_ends(self) -> bool:
        return "source" in self.roles and "target" in self.roles

    @property
    def graph_columns(self) -> list[int]:
        """Those that together say which graph a row belongs to."""
        roles = ["graph", *(role for role in self.roles if role.startswith("layer"))]
        return [self.roles[role] for role in roles if role in self.roles]

    def replace(self, **changes: Any) -> "Reading":
        other = dataclasses.replace(self, **changes)
        if not changes.keys() & {"grid", "header"}:
            other.__dict__.update({k: v for k, v in vars(self).items() if k in ("names", "body")})
        return other

    def giving(self, roles: Mapping[str, int], *notes: str) -> "Reading":
        return self.replace(roles={**self.roles, **roles}, notes=(*self.notes, *notes))

    def title_of(self, column: int) -> str:
        return repr(self.names[column]) if self.header else self.names[column]

    def roles_in_words(self) -> str:
        ordered = sorted(self.roles.items(), key=lambda item: item[1])
        return ", ".join(
            f"{self.title_of(column)} as {role.rstrip(' 0123456789')}" for role, column in ordered
        )

    def choice(self) -> Choice:
        """The options that ask for this reading."""
        if self.kind != "edges":
            words = KINDS[str(self.kind)]
            return Choice(words if " a " in words else f"a {words}", {"kind": self.kind})
        order = dict.fromkeys(["graph", "layer", *ROLES])
        options = {role: self.roles[role] for role in order if role in self.roles}
        return Choice(f"edges with {self.roles_in_words()}", {"kind": "edges", **options})
