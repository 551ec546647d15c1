"""Which files hold graphs, and which only lie beside them.

A file in a known format, a matrix or a table with named ends holds graphs. A table that was read by
its values or by position does too, unless it lists each name once and is unlike those files. One
that could not be read is a fault if it is like them, and else a side file, which is never a fault.
"""

import re
from collections import Counter

import numpy as np

from mfd_core.io import series, text
from mfd_core.io.columns import NODE, SUBJECT, find
from mfd_core.io.join import nodes
from mfd_core.io.options import SERIES_KINDS, SIDE_KINDS
from mfd_core.io.parts import Part
from mfd_core.io.refusals import NotGraphs, SideFile, Unplaced, Unsettled
from mfd_core.io.tables import header
from mfd_core.io.tables.numbers import mostly_numbers

#: A file with one of these names is meant to hold graphs, so it is not passed over for being unknown.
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


def side_files(parts: list[Part]) -> list[Part]:
    stated = [part for part in parts if part.options.kind in SIDE_KINDS]
    others = [part for part in parts if part.options.kind not in SIDE_KINDS]
    read = [part for part in others if part.graphs]
    asking = [part for part in others if isinstance(part.error, Unsettled) and not _is_wordy(part)]
    # Each rank of evidence counts only where there is none better.
    ranks = (
        [part for part in read if not _is_doubtful(part) and not _is_series(part)],
        [part for part in (*read, *asking) if _is_series(part) and not _IMAGING.search(part.title)],
        [part for part in asking if not part.is_named_as_side and not _is_keyed(part)],
        [part for part in read if not part.is_named_as_side],
        read,
    )
    main = next(filter(None, ranks), [])
    patterns, looks = Counter(part.pattern for part in main), set(map(_look, main))
    sizes = {part.report.shape[1] for part in main if part.report.kind == "matrix"}
    #: A program wrote them, so a file with another kind of name is something else.
    written = bool(sizes) and min(patterns.values()) > 1

    def is_side(part: Part) -> bool:
        if part.pattern in patterns and not _is_unknown(part):
            return False
        if part.graphs:
            return (
                part.is_named_as_side
                or _look(part) not in looks
                or bool(_LEGEND.fullmatch(part.title))
            )
        return _is_passed_over(part, looks, written)

    chosen = set(main)
    return stated + [part for part in others if main and part not in chosen and is_side(part)]


def _is_series(part: Part) -> bool:
    return part.report.kind in SERIES_KINDS or isinstance(part.error, series.Unoriented)


def _is_wordy(part: Part) -> bool:
    return isinstance(part.error, Unplaced) and part.error.wordy


def _is_keyed(part: Part) -> bool:
    return part.grid is not None and part.grid.is_unique(0)


def _is_doubtful(part: Part) -> bool:
    """Graphs that may be something else: a list of names, a line of prose, a flag, a transform."""
    assert part.graphs
    if part.report.kind == "matrix":
        return (
            part.graphs.offsets[-1] == 1
            or _is_affine(part)
            or (part.is_named_as_side and part.graphs.directed)
        )
    if part.grid is None or part.report.kind == "molecules":
        return False
    if header.names_roles(part.report.columns):
        return False
    about = (
        part.report.header
        and find(f"{NODE}|{SUBJECT}", list(part.report.roles.values())) is not None
    )
    listed = _is_keyed(part) and (part.is_named_as_side or not _is_chained(part))
    listed = listed or (part.is_named_as_side and (about or not _is_chained(part)))
    legend = _LEGEND.fullmatch(part.title) and part.report.header
    return bool(listed or legend or nodes.ranges_in(header.trimmed(part.grid).head) is not None)


def _is_chained(part: Part) -> bool:
    """Whether some edge joins two nodes that both have other edges."""
    assert part.graphs
    degrees = np.diff(part.graphs.indptr)
    return bool(((degrees.repeat(degrees) > 1) & (degrees[part.graphs.indices] > 1)).any())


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
    tiny = report.kind == "matrix" and bool(part.graphs) and _is_doubtful(part)
    header = report.columns if report.header and report.kind != "matrix" else ()
    return report.kind, tiny, header, names is not None and names.dtype == object


def _is_unknown(part: Part) -> bool:
    inside = part.file.found or part.report.name != part.file.name
    unknown = isinstance(part.error, NotGraphs) or _is_wordy(part)
    return isinstance(part.error, SideFile) or (
        unknown and inside and not _MEANT.search(part.file.name)
    )


def _is_passed_over(part: Part, looks: set[tuple[object, ...]], written: bool) -> bool:
    """For a file that could not be read."""
    named = part.is_named_as_side or _LEGEND.fullmatch(part.title) or _IMAGING.search(part.title)
    if _is_unknown(part) or _is_series(part):
        return True
    if part.grid is None:
        return bool(named) and part.report.format == "unknown"
    report, ended = part.report, {"source", "target"} <= part.report.roles.keys()
    if report.header and any(look[2] == report.columns for look in looks):
        return False
    if not isinstance(part.error, Unplaced | NotGraphs):
        return (bool(named) and not (ended and report.header)) or _has_column_of_words(part)
    # A matrix that was cut short is no side file, whatever its name.
    cut = len(part.grid) < part.grid.width + 3 and mostly_numbers(part.grid.head[1:])
    worded = not all(map(mostly_numbers, part.grid.head[1:].T))
    return (
        bool(named)
        or (worded and (report.header or _is_keyed(part)))
        or (not cut and (written or report.header))
    )


def _has_column_of_words(part: Part) -> bool:
    """A table that is square by chance."""
    assert part.grid is not None
    return part.report.kind == "matrix" and not all(map(mostly_numbers, part.grid.head[1:, 1:].T))
