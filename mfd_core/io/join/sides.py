"""Joining a side table to the graphs or to their nodes, whichever it is about."""

import dataclasses
import re

import numpy as np

from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.columns import key
from mfd_core.io.join import nodes, subjects
from mfd_core.io.join.matching import Match
from mfd_core.io.options import is_given
from mfd_core.io.parts import Part
from mfd_core.io.tables import trim
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.header import trimmed
from mfd_core.io.tables.numbers import mostly_numbers

#: So many tables are tried against all the graphs.
MAX_TRIED = 20


def table_of(part: Part) -> Grid:
    assert part.grid is not None
    return trimmed(trim.below_line(part.grid, part.options.skip))


def is_about_graphs(part: Part, graphs: GraphSet, asked: bool) -> bool:
    """Whether it names the graphs, and not by chance. One that was `asked` for need only try."""
    if part.options.kind in ("graphs", "nodes"):
        return part.options.kind == "graphs"
    grid = table_of(part)
    match = subjects.match_of(graphs, grid)
    if (
        match.count
        and is_given(part.options.label)
        and (asked or part.options.label in grid.head[0])
    ):
        return True
    if not match.count or nodes.keys_by_values(graphs, grid):
        return False
    if nodes.is_rather_of_nodes(grid, match, part.title, graphs.n_nodes):
        return False
    return asked or _is_no_accident(grid, match, part.is_named_as_side)


def _is_no_accident(grid: Grid, match: Match, named: bool) -> bool:
    """Numbered files and numbered rows meet by chance, and so may a name and the first cell."""
    rows = len(set(match.rows[match.rows >= 0].tolist()))
    bare = grid.width < 2 or mostly_numbers(grid.head[0]) or (rows == 1 and 0 in match.rows)
    if bare and not named:
        return False
    enough = max(1 if named else 2, min(len(match.rows), len(grid)) / 2)
    return rows >= min(enough, 0.9 * (len(grid) - 1))


def join_nodes(table: Part, parts: list[Part], asked: bool = False) -> bool:
    """Give the graphs of `parts` what a table says of their nodes, if it is about them."""
    sets = [part.graphs for part in parts if part.graphs]
    whole = sets[0] if len(sets) == 1 else concatenate(sets).replace(notes=())
    listed = len(sets) == 1 and parts[0].report.kind in ("edges", "adjacency-list")
    stated = table.options.kind == "nodes"
    joined = nodes.join(whole, table_of(table), table.shown, table.options, asked or stated, listed)
    if joined is None:
        return False
    whole, reading, remark = joined
    table.report = dataclasses.replace(table.report.under(reading), remark=remark)
    if len(sets) == 1:
        parts[0].graphs = whole
        return True
    bounds, notes = np.cumsum([0, *(each.offsets[-1] for each in sets)]), whole.notes
    for part, graphs, start, stop in zip(parts, sets, bounds, bounds[1:], strict=False):
        given = {name: getattr(whole, name) for name in nodes.FIELDS}
        fields = {name: x[start:stop] for name, x in given.items() if x is not None}
        part.graphs, notes = graphs.replace(notes=(*graphs.notes, *notes), **fields), ()
    return True


def graphs_for(table: Part, tables: list[Part], parts: list[Part]) -> np.ndarray:
    """A mask of the graphs of `parts` that a table about graphs may be for. Where each site has a
    folder with a table of the same columns, they may well number their subjects alike."""

    def below(each: Part) -> np.ndarray:
        inside = [_lies_below(part, each) for part in parts]
        return np.repeat(inside, [len(part.graphs or ()) for part in parts])

    def is_alike(other: Part) -> bool:
        titles = [set(map(key, table_of(each).head[0])) for each in (table, other)]
        return other.title == table.title or len(titles[0] & titles[1]) > 1

    own = below(table)
    elsewhere = np.zeros_like(own)
    for other in tables if own.any() else ():
        if not ((theirs := below(other)) & own).any() and is_alike(other):
            elsewhere |= theirs
    return ~elsewhere


def _lies_below(part: Part, table: Part) -> bool:
    """Whether it is in the table's folder, or in one inside that."""
    return part.file.folders[: len(table.file.folders)] == table.file.folders


def partners(table: Part, parts: list[Part]) -> list[Part]:
    """The files that a table of nodes is for: that of its own name, or with "edges" in place of
    "nodes"; or else all that lie in its folder or below."""
    folders, name = table.file.folders, _bare(table)
    below = [part for part in parts if _lies_below(part, table)]
    return (
        [part for part in below if part.file.folders == folders and _bare(part) == name]
        or below
        or parts
    )


def _bare(part: Part) -> str:
    stem = re.sub(r"\.\w+$", "", part.shown.lower())
    return re.sub(r"edges?|links?|nodes?|vertices|elements|connections", "", stem)
