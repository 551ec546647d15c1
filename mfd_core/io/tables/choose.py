"""From a table to its one reading: evidence proposes, the checks object, and what is left open is
asked."""

from collections.abc import Sequence

import numpy as np

from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import matrices, series, text
from mfd_core.io.columns import key
from mfd_core.io.options import ROLES, SERIES_KINDS, TRIANGLE_KINDS, Options, is_given
from mfd_core.io.refusals import Choice, NotGraphs, SideFile, Unplaced, Unsettled
from mfd_core.io.tables import (
    checks,
    edge_table,
    ends,
    extras,
    header,
    matrix,
    matrix_rules,
    series_table,
    smiles,
    trim,
)
from mfd_core.io.tables.evidence import overlap
from mfd_core.io.tables.grid import Grid, from_rows
from mfd_core.io.tables.numbers import mostly_numbers
from mfd_core.io.tables.reading import Reading

#: Shapes that speak for themselves, the most particular first.
SHAPES = (
    matrix_rules.framed_matrix,
    matrix_rules.two_mode,
    matrix_rules.square_matrix,
    matrix_rules.triangles,
    series_table.proposed,
)
STATED = {
    "matrix": matrix_rules.stated_matrix,
    "two-mode": matrix_rules.stated_two_mode,
    **dict.fromkeys(SERIES_KINDS, series_table.stated),
    **dict.fromkeys(TRIANGLE_KINDS, matrix_rules.stated_triangles),
}
BUILDERS = {
    "edges": edge_table.to_graphs,
    "adjacency-list": edge_table.adjacency_to_graphs,
    "molecules": smiles.to_graphs,
    "matrix": matrix.to_graphs,
    "two-mode": matrix.two_mode_to_graphs,
    **dict.fromkeys(SERIES_KINDS, series_table.to_graphs),
    **dict.fromkeys(TRIANGLE_KINDS, matrix.triangles_to_graphs),
}
_NEIGHBOURS = Choice("an adjacency list", {"kind": "adjacency-list"})


def read_rows(rows: Sequence[Sequence[str]], name: str, options: Options) -> GraphSet:
    """The graphs in a table that another format holds. Its first row names the columns."""
    grid = from_rows(enumerate(rows))
    if not len(grid):
        raise NotGraphs("there is nothing in it.")
    return build(settle(Reading(grid, header=True, named=True), options), name, options)


def build(found: Reading, name: str, options: Options) -> GraphSet:
    found = extras.with_lists_split(found) if found.kind == "edges" else found
    graphs = BUILDERS[str(found.kind)](found, name, options)
    above = counted("Comment lines above the table", len(found.grid.comments))
    return graphs.replace(notes=(*graphs.notes, *above)) if above else graphs


def tidy(grid: Grid, options: Options, file: str = "") -> Reading:
    """The table without what stands around it, and whether it has a header."""
    grid = trim.below_line(grid, options.skip)
    kind = _stated_kind(options) or ("adjacency-list" if file.endswith(".adjlist") else None)
    if kind == "adjacency-list" or (kind is None and matrix_rules.adjacency_list(grid)):
        named = header.names_graph_table(grid) and not grid.holds(grid.head[0], slice(1, None))
        return Reading(grid, "adjacency-list", named if options.header is None else options.header)
    wanted = {key(value) for role in ROLES if isinstance(value := getattr(options, role), str)}

    def is_header(row: np.ndarray) -> bool:
        return header.names_roles(row) or bool(wanted and wanted <= set(map(key, row)))

    grid = grid if options.header is False else header.from_comment(grid)
    lower = header.below_titles(grid)
    grid = trim.untitled(grid, lambda row: is_header(row) or tuple(row) == lower)
    is_smiles = grid.width == 1 and smiles.column_of(Reading(grid)) is not None
    if not header.names_roles(grid.head[0]) and not is_smiles:
        grid = trim.in_plain_cells(grid)
    named = options.header is not False and is_header(grid.head[0])
    titled = (named or header.names_graph_table(grid)) if options.header is None else options.header
    return Reading(
        trim.without_units(grid) if titled else grid, None, titled, named=named, file=file
    )


def settle(table: Reading, options: Options) -> Reading:
    """`table` is tidy. Where no reading or several are left, the error offers the choices."""
    if table.kind:
        return table
    proposed = _proposals(table, options)
    objections = [checks.objection(found, options) for found in proposed]
    left = [found for found, objection in zip(proposed, objections, strict=True) if not objection]
    if len(left) > 1:
        raise Unsettled("this table can be read in two ways.", [found.choice() for found in left])
    if not left:
        raise _refusal(table, options, proposed, objections)
    if (found := left[0]).kind == "edges":
        if not (found.named or options.kind) and checks.is_prose(found):
            raise _unplaced("this looks like prose.", [Choice("edges", {"kind": "edges"})], True)
        checks.check_rows(found)
        checks.check_settled(found, options)
    return found


def _unplaced(cause: str, choices: list[Choice], wordy: bool) -> Unplaced:
    error = Unplaced(cause, choices)
    error.wordy = wordy
    return error


def _stated_kind(options: Options) -> str | None:
    if options.kind is None and is_given(options.smiles):
        return "molecules"
    if options.kind is None and (is_given(options.source) or is_given(options.target)):
        return "edges"
    return options.kind


def _proposals(table: Reading, options: Options) -> list[Reading]:
    kind = _stated_kind(options)
    if kind in STATED:
        framed = matrix_rules.framed_matrix(table, options) if kind == "matrix" else []
        return framed or [STATED[kind](table, options)]
    if kind or table.named or ends.is_konect(table.grid):
        return _by_rows(table, kind, options)
    for rule in SHAPES:
        if found := rule(table, options):
            return found
    lists = [] if options.states_roles else matrix_rules.lists_neighbours(table, options)
    if lists and table.header:
        return lists
    return [*matrix_rules.small_square(table, options), *lists, *_by_rows(table, kind, options)]


def _by_rows(table: Reading, kind: str | None, options: Options) -> list[Reading]:
    table = ends.with_named_roles(table.replace(named=False), options)
    column = smiles.column_of(table)
    if kind == "molecules" or (kind is None and column is not None and not table.has_ends):
        return [smiles.molecules_in(table, column or 0, options)]
    found = [extras.completed(each, options) for each in ends.proposed(table, options)]
    if kind is None and column is not None and checks.unused_smiles(found[0]):
        found.append(smiles.molecules_in(table, column, options))
    return found


def _refusal(
    table: Reading, options: Options, proposed: list[Reading], objections: list[str | None]
) -> Exception:
    grid = table.grid
    rows, columns = grid.index.shape
    numeric = mostly_numbers(grid.head[int(table.header) :])
    if numeric and (columns == 1 or (rows == 1 and columns > 4)):
        fits = rows == 1 and matrices.triangle_side(columns)
        advice = f" Set {matrices.TRIANGLES[0]}." if fits else ""
        return SideFile(
            f"this is one {'row' if rows == 1 else 'column'} of numbers, not a graph.{advice}"
        )
    if columns == 1:
        return NotGraphs("this is in no known format: as a table, it has only one column.")
    table = ends.with_named_roles(table, options)
    likely = proposed or [extras.completed(each, options) for each in ends.guesses(table)]
    choices = [found.choice() for found in likely if not checks.two_nodes(found)]
    words = columns > 2 and not mostly_numbers(grid.head[1:, 1:]) and grid.is_unique(0)
    nominates = words and all(overlap(grid, 0, i) for i in (1, 2))
    choices = [_NEIGHBOURS, *choices] if nominates else choices + _other_choices(table)
    if proposed:
        cause = f"as a list of edges, {objections[0]}."
    elif ends.lists_names(table):
        names = text.some(table.names)
        cause = f"the columns ({names}) look like a table of names and labels, without its graphs."
    else:
        shape = "matrix of numbers" if rows == columns else "square matrix"
        cause = (
            f"with {len(table.body):,} rows and {columns:,} columns, this is not a {shape}, and "
            f"it is not clear which columns hold the ends of edges{_uneven(grid)}."
        )
    wordy = not proposed and (ends.lists_names(table) or not (table.header or numeric))
    return _unplaced(cause, choices, wordy)


def _other_choices(table: Reading) -> list[Choice]:
    """The reader drops those that turn out not to work."""
    grid = table.grid
    if np.ptp(grid.lengths):
        return [_NEIGHBOURS]
    if grid.width < 3 or not mostly_numbers(grid.head[1:, 1:]):
        return []
    found = [
        Choice(
            "a two-mode matrix, whose rows and columns are different nodes", {"kind": "two-mode"}
        )
    ]
    found += matrices.TRIANGLES if grid.width > 5 else ()
    return [*found, *series.CHOICES.values()] if max(grid.index.shape) > 20 else found


def _uneven(grid: Grid) -> str:
    usual = int(np.median(grid.lengths))
    odd = np.flatnonzero(grid.lengths != usual)
    if not len(odd):
        return ""
    return f" ({grid.place(odd[0])} has {grid.lengths[odd[0]]} values, most have {usual})"
