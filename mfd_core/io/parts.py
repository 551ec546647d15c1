"""Each file, sheet or dataset on its own: its graphs, or why it has none."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from mfd_core.errors import InputError
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import detect, text, timed
from mfd_core.io.columns import SUBJECT, find
from mfd_core.io.files import File
from mfd_core.io.formats import edge_index
from mfd_core.io.join import gephi
from mfd_core.io.options import Options
from mfd_core.io.own_output import is_own_output
from mfd_core.io.refusals import SideFile, Unsettled
from mfd_core.io.report import FileReport, Offer
from mfd_core.io.tables import choose
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.load import load
from mfd_core.io.tables.numbers import is_value
from mfd_core.io.tables.reading import KINDS, Reading


@dataclass(eq=False)
class Part:
    file: File
    report: FileReport
    graphs: GraphSet | None = None
    error: InputError | None = None
    #: The table, while it may yet turn out to be about the other files' graphs.
    grid: Grid | None = None
    #: Whether its graphs rest on a guess at a plain table's columns.
    guessed: bool = False

    def becomes(self, format: str) -> None:
        """It holds no graphs after all."""
        self.graphs = self.error = self.grid = None
        self.report = dataclasses.replace(
            self.report, format=format, kind=None, roles={}, offers=()
        )


def read_all(files: list[File], shared: Options, per_file: Mapping[str, Options]) -> Iterator[Part]:
    bundles, others = detect.bundles(files)
    for bundle in bundles:
        part = Part(bundle.files[0], FileReport(bundle.name, bundle.format))
        yield _attempt(part, bundle.parse, per_file.get(bundle.name, shared))
        for stray in bundle.strays:
            yield Part(
                stray, FileReport(stray.name), error=SideFile("it is not part of the dataset.")
            )
    partners = gephi.partners(others)
    of_nodes = set(partners.values())
    for file in others:
        if file in partners:
            yield from _read_with_nodes(file, partners[file], shared, per_file)
        elif file not in of_nodes:
            yield from _read_file(file, shared, per_file, alone=len(files) == 1)


def _attempt(part: Part, parse: Callable[[Options], GraphSet], options: Options) -> Part:
    """A refusal offers only those of its choices that turn out to work."""
    try:
        part.graphs = timed.cut(to_graphset(parse(options), directed=options.directed), options)
    except Unsettled as error:
        offers = []
        for choice in error.choices:
            with contextlib.suppress(InputError):
                chosen = dataclasses.replace(options, **choice.options)
                graphs = timed.cut(parse(chosen), chosen)
                offers.append(Offer(choice, _in_words(graphs), graphs[0]))
        part.error = error.offering([offer.choice for offer in offers])
        part.report = dataclasses.replace(part.report, offers=tuple(offers))
    except InputError as error:
        part.error = error
    return part


def _in_words(graphs: GraphSet) -> str:
    link = "arc" if graphs.directed else "edge"
    counts = {"graph": len(graphs), "node": graphs.n_nodes.sum(), link: graphs.n_edges.sum()}
    return ", ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())


def _read_with_nodes(
    edges: File, nodes: File, shared: Options, per_file: Mapping[str, Options]
) -> list[Part]:
    parts = list(_read_file(edges, shared, per_file))
    if len(parts) > 1 or not _is_one_edge_list(parts[0]):
        return [*parts, *_read_file(nodes, shared, per_file)]
    table = Part(nodes, FileReport(nodes.name, "table of nodes"))
    try:
        _give_nodes(parts[0], load(nodes.read())[0][0], per_file.get(nodes.name, shared))
    except InputError as error:
        table.error = error
    return [parts[0], table]


def _is_one_edge_list(part: Part) -> bool:
    return part.report.kind == "edges" and len(part.graphs or ()) == 1


def _give_nodes(edges: Part, nodes: Grid, options: Options) -> None:
    assert edges.graphs is not None
    edges.graphs = gephi.join(edges.graphs, nodes, options.node_label)


def _read_tables(
    file: File, grids: list[Grid], options: Options, per_file: Mapping[str, Options]
) -> list[Part]:
    """A file's table, or its sheets. A sheet of nodes joins the sheet of edges."""
    several = sum(grid.width > 1 for grid in grids) > 1
    parts = []
    for grid in grids:
        name = file.name if len(grids) == 1 else f"{file.name} [{grid.sheet}]"
        title = str(grid.sheet) if several else file.stem
        parts.append(_read_table(file, name, title, grid, per_file.get(name, options)))
    for edges, nodes in gephi.partner_sheets(grids):
        # A sheet without a column of ids is left to the rules for any table of nodes.
        with contextlib.suppress(InputError):
            if _is_one_edge_list(parts[edges]):
                given = per_file.get(parts[nodes].report.name, options)
                _give_nodes(parts[edges], grids[nodes], given)
                parts[nodes].becomes("table of nodes")
    return parts


def _read_file(
    file: File, shared: Options, per_file: Mapping[str, Options], alone: bool = False
) -> Iterator[Part]:
    options = per_file.get(file.name, shared)
    try:
        data = file.read()
        if not alone and is_own_output(data):
            raise SideFile("it is an earlier output of mfd-explorer.")
        form = detect.detect(data, file.basename, options.kind)
        grids, hidden = ([], []) if form else load(data)
    except InputError as error:
        yield Part(file, FileReport(file.name), error=error)
        return
    if form:
        yield _attempt(
            Part(file, FileReport(file.name, form.title)),
            partial(form.read, data, file.stem),
            options,
        )
    del data
    yield from _read_tables(file, grids, options, per_file)
    for sheet in hidden:
        yield Part(
            file, FileReport(f"{file.name} [{sheet}]"), error=SideFile("it is a hidden sheet.")
        )


def _read_table(file: File, name: str, title: str, grid: Grid, options: Options) -> Part:
    if edge_index.is_in_table(grid):
        part = Part(file, FileReport(name, "table with edge_index"))
        return _attempt(part, partial(edge_index.parse_table, grid, title), options)
    extension = file.basename.lower().rpartition(".")[2]
    understood: list[Reading] = []

    def parse(given: Options) -> GraphSet:
        found = choose.tidy(grid, given, extension)
        understood.extend([found] if given is options else [])
        found = choose.settle(found, given)
        understood.extend([found] if given is options else [])
        return choose.build(found, title, given)

    part = _attempt(Part(file, FileReport(name)), parse, options)
    found = understood[-1] if understood else Reading(grid)
    names, top = found.names, int(found.header)
    part.report = dataclasses.replace(
        part.report,
        format=KINDS.get(found.kind or "", "table"),
        kind=found.kind,
        header=found.header,
        columns=tuple(names[:30]),
        roles={role: names[i] for role, i in found.roles.items()},
        rows=tuple(map(tuple, found.grid.head[top : top + 8, :30])),
    )
    part.guessed = found.kind in ("edges", "adjacency-list", "two-mode") and not (
        found.named or options.kind
    )
    if found.kind is None or _is_square_by_chance(part, found) or (part.guessed and _has_ids(grid)):
        part.grid = grid
    return part


def _is_square_by_chance(part: Part, found: Reading) -> bool:
    """A refused matrix with a whole column of words among its values."""
    values = found.grid.head[int(found.header) :, int(found.index) :]
    failed = found.kind == "matrix" and part.error is not None
    return failed and any(all(map(_is_word, cells)) for cells in values.T)


def _is_word(cell: str) -> bool:
    return not is_value(cell) and cell.lower() not in text.MISSING


def _has_ids(grid: Grid) -> bool:
    sample = grid.head[:, :50]
    named = find(SUBJECT, list(sample[0])) is not None
    return named or any(len(set(cells)) >= 0.9 * len(sample) for cells in sample.T)
