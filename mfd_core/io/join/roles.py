"""Which files hold graphs, and which only lie beside them.

A file in a known format, a matrix or a table with named ends holds graphs. A table that was read by
its values or by position does too, unless it reads like a list of values and is unlike those files.
One that could not be read is a fault if it is like them, and else a side file, which is no fault.
"""

import re
from collections import Counter

import numpy as np

from mfd_core.io import series, text
from mfd_core.io.columns import NODE, ROLE_NAMES, find, pointing
from mfd_core.io.join import nodes
from mfd_core.io.options import SERIES_KINDS, SIDE_KINDS
from mfd_core.io.parts import Part
from mfd_core.io.refusals import NotGraphs, SideFile, Unplaced, Unsettled
from mfd_core.io.tables import header
from mfd_core.io.tables.evidence import overlap
from mfd_core.io.tables.grid import COMPARED, Grid
from mfd_core.io.tables.numbers import mostly_numbers

#: A file with one of these names is meant to hold graphs, so it is never passed over as unknown.
_MEANT = re.compile(
    r"\.(csv|tsv|xls|parquet|edges|edgelist|el|mtx|net|mat|smi|sdf|np[yz]|graphml|gexf|gml|[gs]6)$",
    re.I,
)
#: The name of a file or sheet that explains the others, and what imaging tools write beside graphs.
_LEGEND = re.compile(
    r"(legends?|notes?|read ?me|key|code ?book|(data )?dictionary|descriptions?|about)(\.\w+)?",
    re.I,
)
_IMAGING = re.compile(
    r"coord|centroid|confound|motion|movement|^rp_|bve[cl]s?\b|\.(par|node)$", re.I
)


def side_files(parts: list[Part], stated: set[Part]) -> list[Part]:
    """`stated` are the parts whose kind the user gave, which is never overruled."""
    others = [part for part in parts if part.options.kind not in SIDE_KINDS]
    main = set(_main(others)) | stated.intersection(others) if len(others) > 1 else set(others)
    patterns, looks = Counter(part.pattern for part in main), set(map(_look, main))
    # If one program wrote all the matrices, a file with another kind of name is something else.
    written = any(part.report.kind == "matrix" for part in main) and min(patterns.values()) > 1

    def is_side(part: Part) -> bool:
        if part in main or not main or (part.pattern in patterns and not _is_unknown(part)):
            return False
        if part.graphs:
            named = part.is_named_as_side or _is_legend(part) or _IMAGING.search(part.title)
            return bool(named) or _look(part) not in looks
        same_header = part.report.header and any(look[2] == part.report.columns for look in looks)
        return not same_header and (_is_passed_over(part, written) or _lists_nodes_of(main, part))

    return [part for part in parts if part.options.kind in SIDE_KINDS or is_side(part)]


def _lists_nodes_of(main: set[Part], part: Part) -> bool:
    if len(main) > 1 or part.grid is None or not (graphs := next(iter(main)).graphs):
        return False
    return not _names_ends(part) and bool(nodes.keys_by_values(graphs, part.grid))


def _main(parts: list[Part]) -> list[Part]:
    """The files that surely hold graphs. Each rank counts only where there is none better."""
    read = [part for part in parts if part.graphs]
    asking = [part for part in parts if isinstance(part.error, Unsettled) and not _is_wordy(part)]
    usual = {
        look
        for look, count in Counter((x.pattern, _look(x)) for x in read).items()
        if 2 * count > len(read) > 20
    }
    likely = [
        x
        for x in read
        if ((x.pattern, _look(x)) in usual or not _is_doubtful(x)) and not _is_series(x)
    ]
    counts = Counter(part.pattern for part in likely)
    if max(counts.values(), default=0) > 1:
        likely = [x for x in likely if counts[x.pattern] > 1 or not _has_unknown_header(x)]
    ranks = (
        likely,
        [part for part in (*read, *asking) if _is_series(part) and not _IMAGING.search(part.title)],
        [x for x in asking if _names_ends(x) or not (x.is_named_as_side or _is_keyed(x))],
        [part for part in read if not part.is_named_as_side],
        read,
    )
    return next(filter(None, ranks), [])


def _is_series(part: Part) -> bool:
    by_name = (
        part.grid is None and isinstance(part.error, Unsettled) and series.NAMED.search(part.title)
    )
    return (
        part.report.kind in SERIES_KINDS
        or isinstance(part.error, series.Unoriented)
        or bool(by_name)
    )


def _names_ends(part: Part) -> bool:
    return part.report.header and header.names_roles(part.report.columns)


def _is_wordy(part: Part) -> bool:
    return isinstance(part.error, Unplaced) and part.error.wordy


def _is_keyed(part: Part) -> bool:
    return part.grid is not None and part.grid.is_unique(0)


def _is_legend(part: Part) -> bool:
    return bool(_LEGEND.fullmatch(part.title)) and part.report.header


def _has_unknown_header(part: Part) -> bool:
    """One that does not say that its rows are edges."""
    report = part.report
    return part.grid is not None and report.header and not header.names_roles(report.columns)


def _is_doubtful(part: Part) -> bool:
    """Graphs that may be something else: a list of values, a line of prose, a flag, a transform."""
    assert part.graphs
    if part.report.kind == "matrix":
        lone = part.graphs.offsets[-1] == 1
        return lone or _is_affine(part) or (part.is_named_as_side and part.graphs.directed)
    if part.grid is None or header.names_roles(part.report.columns):
        return False
    grid, degrees = header.trimmed(part.grid), np.diff(part.graphs.indptr)
    if _is_legend(part) or nodes.ranges_in(grid.head) is not None:
        return True
    ends = [part.report.roles.get(end, "") for end in ("source", "target")]
    if len(named := np.flatnonzero(np.isin(grid.head[0], ends))) == 2 and part.report.header:
        return part.is_named_as_side or not overlap(grid, *named) or _lists_members(part, grid)
    if part.report.header and find(ROLE_NAMES["graph"], part.report.columns[:1]) == 0:
        return _is_keyed(part)
    chained = ((degrees.repeat(degrees) > 1) & (degrees[part.graphs.indices] > 1)).any()
    return _is_keyed(part) + part.is_named_as_side + (not chained) > 1


def _lists_members(part: Part, grid: Grid) -> bool:
    """A row for each member of each group: once in its graph, or numbered within the group."""
    names, roles = list(grid.head[0]), part.report.roles
    if header.twins(names) or pointing(names):
        return False
    if roles.get("graph") in names:
        columns = [names.index(roles[role]) for role in ("graph", "source", "target")]
        graphs, *ends = grid.cells(slice(1, COMPARED), columns).T
        sides = sorted((set(zip(graphs, end, strict=True)) for end in ends), key=len)
        are_trees = len(sides[0] - sides[1]) == len(set(graphs))  # Each has one root.
        return mostly_numbers(ends[0]) and len(sides[1]) == len(graphs) and not are_trees
    groups, members = grid.head[1:, :2].T
    steps = np.diff(np.array([text.number(cell) for cell in members], float))
    same = groups[1:] == groups[:-1]
    return bool(same.mean() > 0.5 and (steps[same] == 1).all()) if len(same) else False


def _is_affine(part: Part) -> bool:
    """Its last row is 0, 0, 0, 1, and it either shifts and turns or is named as FSL does."""
    rows = [[text.number(cell) for cell in row] for row in part.report.rows]
    if rows[3:] != [[0, 0, 0, 1]]:
        return False
    moves = any(row[3] for row in rows[:3]) and any(x and x % 1 for x in rows[0])
    return moves or part.title.lower().endswith(".mat")


def _look(part: Part) -> tuple[object, ...]:
    """How a file was read: its kind, any header, and whether its nodes have words for names."""
    report, names = part.report, part.graphs.node_names if part.graphs else None
    false = report.kind == "matrix" and bool(part.graphs) and _is_doubtful(part)
    titles = report.columns if report.header and report.kind != "matrix" else ()
    return report.kind, false, titles, names is not None and names.dtype == object


def _is_unknown(part: Part) -> bool:
    inside = part.file.found or part.report.name != part.file.name
    unknown = (isinstance(part.error, NotGraphs) or _is_wordy(part)) and inside
    return isinstance(part.error, SideFile) or (unknown and not _MEANT.search(part.file.name))


def _is_passed_over(part: Part, written: bool) -> bool:
    """For a file that could not be read."""
    named = part.is_named_as_side or _LEGEND.fullmatch(part.title) or _IMAGING.search(part.title)
    if _is_unknown(part) or _is_series(part):
        return True
    if part.grid is None:
        return bool(named) and part.report.format == "unknown"
    report, below = part.report, part.grid.head[1:]
    if header.names_roles(report.columns):
        return False
    if report.kind == "matrix":  # A table of words may be square by chance.
        return bool(named) or not all(map(mostly_numbers, below[:, 1:].T))
    if not isinstance(part.error, Unplaced | NotGraphs):
        return (
            bool(named)
            or (report.header and (written or _is_keyed(part)))
            or nodes.ranges_in(part.grid.head) is not None
        )
    # A matrix that was cut short is no side file.
    cut = len(part.grid) < part.grid.width + 3 and mostly_numbers(below)
    cut &= find(NODE, report.columns[:1]) is None or bool({*below[:1, 0]} & {*report.columns})
    worded = not all(map(mostly_numbers, below.T)) and (report.header or _is_keyed(part))
    return bool(named) or worded or (not cut and (written or report.header))
