"""The files beside the graphs: tables about subjects or nodes, and strays that only seem graphs."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.columns import SUBJECT, find, key
from mfd_core.io.join import nodes
from mfd_core.io.join.matching import Match, match
from mfd_core.io.options import Column, Options
from mfd_core.io.parts import Part
from mfd_core.io.refusals import NotGraphs, SideFile, Unplaced, Unsettled
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.header import trimmed
from mfd_core.io.tables.numbers import is_number, mostly_numbers

#: A file with one of these names is meant to hold graphs, so it is not skipped for being unknown.
_MEANT = re.compile(
    r"\.(csv|tsv|xls|parquet|edges|edgelist|el|mtx|net|mat|smi|sdf|np[yz]|graphml|gexf|gml|[gs]6)$",
    re.I,
)
_LABELS = re.compile(r"label|class|target|meta|participant|subjects|phenotype|group", re.I)
_OF_NODES = re.compile(
    r"(labels?|targets?|meta(data)?|attributes|classes|roles|membership)(?![a-z])", re.I
)
#: The end of the name of a file or sheet that explains the others.
_LEGEND = re.compile(
    r"[\[/](legends?|notes?|read ?me|key|code ?book|(data )?dictionary|descriptions?|about)"
    r"(\]|\.\w+)$",
    re.I,
)
#: What imaging tools write beside a matrix.
_IMAGING = re.compile(r"coord|centroid|time_?series|confound|motion|bvecs?\b|\.par$", re.I)
#: So many tables are tried as tables of subjects.
MAX_TRIED = 20


def take_subject_tables(parts: list[Part], label: Column) -> list[tuple[Part, Grid]]:
    """The tables that have one row for each of most of the other files' graphs."""
    tables = [part for part in parts if part.grid is not None and part.grid.width > 1]
    tables.sort(key=lambda part: (not _LABELS.search(part.file.basename), part.error is None))
    found = []
    for part in tables[:MAX_TRIED]:
        assert part.grid is not None
        grid = trimmed(part.grid)
        others = [p for p in parts if p.graphs and p is not part]
        has_class = isinstance(label, str) and key(label) in map(key, grid.head[0])
        if _is_about_subjects(part, grid, others, has_class):
            found.append((part, grid))
            part.becomes("labels")
    return found


def _is_about_subjects(part: Part, grid: Grid, others: list[Part], has_class: bool) -> bool:
    hinted = bool(_LABELS.search(part.file.basename))
    # Numbered files and numbered nodes meet by chance.
    numeric = mostly_numbers(grid.head[1:]) and mostly_numbers(grid.head[0])
    if not others or (numeric and not hinted and part.error is None):
        return False
    names = np.concatenate([other.graphs.names for other in others if other.graphs])
    # Where names clash, as those of MATLAB's variables do, their files will tell them apart.
    clash = len(set(names)) < len(names)
    places = ["/".join([*o.file.folders, o.file.stem if clash else ""]) for o in others]
    folders = np.repeat(places, [len(other.graphs or ()) for other in others])
    try:
        found = match(
            grid, names, np.array([f"{a}/{b}" for a, b in zip(folders, names, strict=True)])
        )
    except InputError:
        return hinted
    sizes = np.concatenate([other.graphs.n_nodes for other in others if other.graphs])
    if not has_class and nodes.is_rather_of_nodes(grid, found, part.file.basename, sizes):
        return False
    plain = _is_plainly_of_subjects(grid, found)
    if mostly_numbers(grid.head[1:]) and not (hinted or plain or part.error):
        return False
    return _is_no_accident(part, grid, found, hinted or plain)


def _is_plainly_of_subjects(grid: Grid, found: Match) -> bool:
    """Its ids are headed as subjects', or it has a header and then just a row for each graph."""
    if 0 in found.rows or mostly_numbers(grid.head[0]) or found.count < 2:
        return False
    if find(SUBJECT, [grid.cells(0)[found.column]]) == 0:
        return True
    # In an edge list, the ids of one end are those of the other.
    ids = set(grid.cells(columns=found.column))
    others = [i for i in range(grid.width) if i != found.column]
    linked = any(set(cells[1:]) <= ids for cells in grid.cells(columns=others).T)
    return len(grid) - 1 == len(set(found.rows)) == found.count > 2 and not linked


def _is_no_accident(part: Part, grid: Grid, found: Match, hinted: bool) -> bool:
    ids = found.ids(grid)
    if (
        mostly_numbers(ids)
        and mostly_numbers(grid.head[0])
        and "label" not in part.file.basename.lower()
    ):
        return False
    if found.loose and (0 in found.rows or part.error is None) and not hinted:
        return False
    rows = len(set(found.rows[found.rows >= 0].tolist()))
    if (
        found.loose
        and len(grid) > 2 * rows + 1
        and re.search(nodes.NODE_WORDS, " ".join(grid.head[0]), re.I)
    ):
        return False
    if rows == 1 and 0 in found.rows and not hinted:
        return False
    enough = max(1 if hinted else 2, min(len(found.rows), len(grid)) / 2)
    return (
        len(set(ids)) >= 0.8 * len(ids) and rows >= min(enough, 0.9 * (len(grid) - 1)) and rows > 0
    )


def join_node_tables(parts: list[Part], shared: Options, per_file: Mapping[str, Options]) -> None:
    """A table is for the file of its own name, or else for all that lie in its folder or below."""
    tables = [
        part
        for part in parts
        if part.grid is not None and (part.error or _is_flimsy(part) or _lists_labels(part))
    ]
    solid = [part for part in parts if part.graphs and part not in tables]
    twins: dict[tuple[tuple[str, ...], str], list[Part]] = {}
    for part in solid:
        twins.setdefault((part.file.folders, part.file.stem), []).append(part)
    tried = 0
    for table in tables if solid else ():
        own = twins.get((table.file.folders, table.file.stem))
        tried += own is None
        if own or tried <= MAX_TRIED:
            depth = len(table.file.folders)
            below = [part for part in solid if part.file.folders[:depth] == table.file.folders]
            _join_nodes(table, own or below or solid, per_file.get(table.report.name, shared))


def _lists_labels(part: Part) -> bool:
    """Each id once, with one of a few values, in a file that is named for such a thing."""
    grid = part.grid
    named = _OF_NODES.search(part.file.basename)
    return bool(named and grid and grid.is_unique(0) and not grid.is_unique(grid.width - 1))


def _join_nodes(table: Part, parts: list[Part], options: Options) -> None:
    assert table.grid is not None
    sets = [part.graphs for part in parts if part.graphs]
    try:
        joined = nodes.join(
            concatenate(sets).replace(notes=()),
            trimmed(table.grid),
            table.file.basename,
            options.node_label,
        )
    except InputError as error:
        table.graphs, table.error = None, error
        return
    if joined is None:
        return
    start, notes = 0, joined.notes
    for part, graphs in zip(parts, sets, strict=True):
        own = slice(start, start := start + int(graphs.offsets[-1]))
        fields = {
            name: values[own]
            for name in nodes.FIELDS
            if (values := getattr(joined, name)) is not None
        }
        part.graphs, notes = graphs.replace(notes=(*graphs.notes, *notes), **fields), ()
    table.becomes("table of nodes")


def skip_strays(parts: list[Part]) -> list[str]:
    """Pass over what is no graph among graphs. Returns each one's name and the reason."""
    flags = _false_matrices(parts)
    solid = [part for part in parts if part.graphs and not _is_flimsy(part) and part not in flags]
    good = solid or [part for part in parts if part.graphs]
    looks, headers = {_look(part) for part in solid}, {part.report.columns for part in good}
    series, skipped = _series(solid), []
    for part in parts if good else ():
        odd = bool(solid) and _is_flimsy(part) and _look(part) not in looks
        odd = odd or part in flags or (bool(solid) and _is_side_by_name(part, series))
        about = isinstance(part.error, Unplaced) and _is_table_about(part, len(good), headers)
        if odd or about or _is_unknown(part):
            cause = (
                "it is unlike the other files"
                if odd or about
                else str(getattr(part.error, "cause", part.error)).rstrip(".")
            )
            skipped.append(f"{part.report.name.rsplit('/', 1)[-1]} ({cause})")
            part.becomes("skipped")
    return list(dict.fromkeys(skipped))


def _false_matrices(parts: list[Part]) -> set[Part]:
    """Matrices that are something else, in files that are named unlike the graphs: a single
    number, such as a 0 or 1 for each subject, or the transform that registers an image."""
    sizes = {p: p.graphs.offsets[-1] for p in parts if p.report.kind == "matrix" and p.graphs}
    affine = {part for part, size in sizes.items() if size == 4 and _is_affine(part)}
    small = affine | {part for part, size in sizes.items() if size == 1}
    graphs = {_pattern(part) for part in parts if part.graphs and part not in small}
    counts = Counter(map(_pattern, small))
    return {
        part
        for part in small
        if graphs
        and _pattern(part) not in graphs
        and (part in affine or counts[_pattern(part)] > 1 or _LABELS.search(part.file.basename))
    }


def _is_affine(part: Part) -> bool:
    """Its last row is 0, 0, 0, 1, and it either shifts and turns or is named as FSL does."""
    rows = [[text.number(cell) for cell in row] for row in part.report.rows]
    if rows[3:] != [[0, 0, 0, 1]]:
        return False
    moves = any(row[3] for row in rows[:3]) and any(x and x % 1 for x in rows[0])
    return moves or part.file.basename.lower().endswith(".mat")


def _pattern(part: Part) -> str:
    return re.sub(r"sub-[a-z\d]+|\d+", "0", part.report.name.rsplit("/", 1)[-1].lower())


def _series(solid: list[Part]) -> set[str]:
    """The patterns of the matrices' names, if each is shared by several, as tools write them."""
    counts = Counter(_pattern(part) for part in solid if not part.guessed)
    plain = all(part.guessed or part.report.kind != "edges" for part in solid)
    return set(counts) if plain and min(counts.values(), default=0) > 1 else set()


def _is_side_by_name(part: Part, series: set[str]) -> bool:
    """A table that its name sets apart. A faulty one of a series is still a fault."""
    name, grid = part.report.name, part.grid
    sheet = name != part.file.name
    if not (sheet or part.file.found or part.file.folders):
        return False
    outside = bool(series) and _pattern(part) not in series
    if part.graphs:
        legend = _LEGEND.search(name) and _is_flimsy(part)
        return bool(legend or (part.guessed and outside and _is_by_product(part, series)))
    if isinstance(part.error, Unsettled) and _IMAGING.search(part.file.basename):
        return True
    if grid is None or not isinstance(part.error, Unplaced | NotGraphs):
        return False
    # A matrix that was cut short is no side table, whatever its name.
    cut = len(grid) < grid.width + 3 and mostly_numbers(grid.head)
    return bool(_LEGEND.search(name) or _IMAGING.search(part.file.basename)) or (
        outside and not cut
    )


def _is_by_product(part: Part, series: set[str]) -> bool:
    """Columns of numbers that a subject has beside its matrix, and that are not named as edges."""
    name = part.file.basename.lower()
    if _IMAGING.search(name):
        return True
    by_folder = not any("0" in pattern for pattern in series)
    own = by_folder or name.startswith("sub-")
    return own and not re.search(r"edge|graph|net|link|adj|conn", name)


def odd_ones(parts: list[Part]) -> list[str]:
    """A note on a guessed table that was read in another way than all of its many neighbours."""
    looks = Counter(_look(part) for part in parts if part.graphs)
    if len(looks) != 2 or max(looks.values()) < 3:
        return []
    return [
        f"{part.report.name} is unlike the other files. It was read as: {part.report.format}."
        for part in parts
        if part.graphs and part.guessed and looks[_look(part)] == 1
    ]


def _is_unknown(part: Part) -> bool:
    inside = part.file.found or part.report.name != part.file.name
    unknown = isinstance(part.error, NotGraphs) or (
        isinstance(part.error, Unplaced) and part.error.wordy
    )
    return isinstance(part.error, SideFile) or (
        unknown and inside and not _MEANT.search(part.file.name)
    )


def _is_table_about(part: Part, graphs: int, headers: set[tuple[str, ...]]) -> bool:
    """A header of words that no file of graphs has, over rows that hold words too."""
    report = part.report
    words = any(cell and not is_number(cell) for row in report.rows for cell in row)
    sheet = report.name != part.file.name
    return report.header and words and report.columns not in headers and (graphs > 1 or sheet)


def _is_flimsy(part: Part) -> bool:
    """Guessed edges that may be something else: a line of prose, or one row for each name."""
    if not (part.guessed and part.graphs and part.grid is not None and len(part.graphs) == 1):
        return False
    one_line = len(part.grid) == 1
    degrees = np.diff(part.graphs.indptr)
    keyed = part.report.header and part.grid.is_unique(0)
    beside = part.report.columns[0] not in part.report.roles.values() and part.grid.width > 5
    listed = keyed and (beside or not _is_chained(part.graphs))
    return one_line or bool(degrees.max() <= 1) or listed or _is_ranges(part)


def _is_chained(graph: GraphSet) -> bool:
    """Whether some edge joins two nodes that both have other edges."""
    degrees = np.diff(graph.indptr)
    return bool(((degrees.repeat(degrees) > 1) & (degrees[graph.indices] > 1)).any())


def _is_ranges(part: Part) -> bool:
    """Each row ends where the next begins, and has words beside its numbers."""
    assert part.grid is not None
    return nodes.ranges_in(trimmed(part.grid).head) is not None


def _look(part: Part) -> tuple[str | None, bool, bool]:
    """How a file was read, whether it is wide, and whether its nodes have words for names."""
    names = part.graphs.node_names if part.graphs else None
    wide = part.report.kind == "edges" and len(part.report.columns) > 5
    return part.report.kind, wide, names is not None and names.dtype == object
