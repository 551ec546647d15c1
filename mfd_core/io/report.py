"""What was understood of the files that were read."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field

from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.options import KINDS
from mfd_core.io.refusals import Choice
from mfd_core.io.tables.reading import Reading

#: So many of a table's first rows and columns are shown.
ROWS, COLUMNS = 8, 30


@dataclass(frozen=True)
class Offer:
    """A tried way to read an unsettled file: its first few graphs, and the counts of all."""

    choice: Choice
    first: GraphSet
    graphs: int
    nodes: int
    edges: int


@dataclass(frozen=True)
class FileReport:
    """What was understood of one file, sheet or TU dataset. If it is unsettled, the best guess."""

    name: str
    #: In words, such as "GraphML" or "edge list"; "table" or "unknown" if that is all there is.
    format: str = "unknown"
    n_graphs: int = 0
    problem: str | None = None
    #: Its role, a key of `KINDS`; and for a table, the column that has each role.
    kind: str | None = None
    header: bool = False
    #: As `Reading.named`.
    named: bool = False
    columns: tuple[str, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    #: The first rows below the header, as text, and the numbers of all its rows and columns.
    rows: tuple[tuple[str, ...], ...] = ()
    shape: tuple[int, ...] = ()
    #: For a table that was joined, how it matched. For a file that is not used, why.
    remark: str = ""
    #: For a file that needs the user's word: why, and the readings to choose from, best first.
    cause: str | None = None
    offers: tuple[Offer, ...] = ()

    def under(self, reading: Reading) -> "FileReport":
        grid, top = reading.grid, int(reading.header)
        return dataclasses.replace(
            self,
            format=KINDS.get(reading.kind or "", "table"),
            kind=reading.kind,
            header=reading.header,
            named=reading.named,
            columns=tuple(reading.names[:COLUMNS]),
            roles={role: reading.names[i] for role, i in reading.roles.items()},
            rows=tuple(map(tuple, grid.cells(slice(top, top + ROWS), slice(COLUMNS)))),
            shape=(len(grid) - top, grid.width - reading.index),
        )


@dataclass(frozen=True)
class Report:
    """The graphs of the files that could be read, and a message for each that could not."""

    graphs: GraphSet | None
    problems: tuple[str, ...]
    files: tuple[FileReport, ...]
    #: For each file or sheet that was looked into and not used, its name and why.
    skipped: tuple[str, ...] = ()
