"""Each file, sheet or dataset on its own: its graphs, or why it has none."""

import contextlib
import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from mfd_core.errors import InputError
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import detect, series, timed
from mfd_core.io.files import File
from mfd_core.io.formats import edge_index
from mfd_core.io.options import SIDE_KINDS, Options, options_for
from mfd_core.io.own_output import is_own_output
from mfd_core.io.refusals import SideFile, Unsettled
from mfd_core.io.report import FileReport, Offer
from mfd_core.io.tables import choose
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.load import load
from mfd_core.io.tables.reading import Reading

#: How the name of a file or a sheet says that it is about graphs or nodes.
_ABOUT = re.compile(
    r"(labels?|targets?|meta(data)?|attributes|classes|roles|membership|nodes?|vertices|elements"
    r"|participants|subjects|graphs|layers|properties|regions|coord(inate)?s|centroids|dseg)(?![a-z])"
    r"|phenotyp|demograph|^atlas",
    re.I,
)


@dataclass(eq=False)
class Part:
    file: File
    report: FileReport
    options: Options
    graphs: GraphSet | None = None
    error: InputError | None = None
    #: The table, while it may yet turn out to be about the other files' graphs.
    grid: Grid | None = None
    #: While it is unsettled, what reads it under other options.
    parse: Callable[[Options], tuple[GraphSet, Reading | None]] | None = None

    @property
    def title(self) -> str:
        """Its own name, without folders: the sheet's, in a workbook."""
        sheet = self.report.name.removeprefix(self.file.name)
        return sheet[2:-1] if sheet else self.file.basename

    @property
    def shown(self) -> str:
        return self.file.basename + self.report.name.removeprefix(self.file.name)

    @property
    def pattern(self) -> str:
        """What the names of files have in common that one program wrote for many subjects."""
        return re.sub(r"sub-[a-z\d]+|\d+", "#", self.shown.lower())

    @property
    def is_named_as_side(self) -> bool:
        return bool(_ABOUT.search(self.title))

    def shows(self, reading: Reading) -> None:
        self.report = self.report.under(reading)

    def attempt(self, parse: Callable[[Options], tuple[GraphSet, Reading | None]]) -> "Part":
        try:
            self.graphs = _cut(parse(self.options)[0], self.options)
            if kind := series.kind_in(self.graphs.notes):
                self.report = dataclasses.replace(self.report, kind=kind)
        except InputError as error:
            self.error, self.parse = error, parse if isinstance(error, Unsettled) else None
        return self

    def try_choices(self, file: str | None) -> None:
        """Keep those of an unsettled file's choices that work, and show the best. With a `file`,
        the advice is for that one alone."""
        assert isinstance(self.error, Unsettled) and self.parse
        offers: list[Offer] = []
        best = self.report
        for choice in self.error.choices:
            with contextlib.suppress(InputError):
                chosen = dataclasses.replace(self.options, **choice.options)
                graphs, reading = self.parse(chosen)
                graphs = _cut(graphs, chosen)
                if reading and not offers:
                    self.shows(reading)
                    best = self.report
                offers.append(
                    Offer(choice, graphs[:4], len(graphs), graphs.offsets[-1], graphs.n_edges.sum())
                )
        self.error = Unsettled(self.error.cause, [offer.choice for offer in offers], file)
        self.report = dataclasses.replace(best, offers=tuple(offers))


def _cut(graphs: GraphSet, options: Options) -> GraphSet:
    return timed.cut(to_graphset(graphs, directed=options.directed), options)


def read_all(files: list[File], shared: Options, per_file: Mapping[str, Options]) -> Iterator[Part]:
    bundles, others = detect.bundles(files)
    for bundle in bundles:
        options = options_for(bundle.name, per_file) or shared
        yield _read_format(
            Part(bundle.files[0], FileReport(bundle.name, bundle.format), options), bundle.parse
        )
        others += bundle.strays
    strays = {stray for bundle in bundles for stray in bundle.strays}
    for file in others:
        for part in read_file(file, shared, per_file, alone=len(files) == 1):
            if file in strays and not part.options.kind:
                part.graphs, part.error = None, SideFile("it is not part of the dataset.")
            yield part


def read_file(
    file: File, shared: Options, per_file: Mapping[str, Options], alone: bool = False
) -> Iterator[Part]:
    options = options_for(file.name, per_file) or shared
    whole = Part(file, FileReport(file.name), options)
    try:
        data = file.read()
        if not alone and is_own_output(data):
            raise SideFile("it is an earlier output of mfd-explorer.")
        if form := detect.detect(data, file.basename, options.kind):
            whole.report = FileReport(file.name, form.title)
            yield _read_format(whole, partial(form.read, data, file.stem))
            return
        grids, hidden = load(data, options.delimiter)
    except InputError as error:
        whole.error = error
        yield whole
        return
    del data
    several = sum(grid.width > 1 for grid in grids) > 1
    for grid in grids:
        name = file.name if len(grids) == 1 else f"{file.name} [{grid.sheet}]"
        own = options_for(name, per_file)
        part = Part(file, FileReport(name), own or options, grid=grid)
        yield _read_table(
            part, str(grid.sheet) if several else file.stem, shared=not own and not alone
        )
    for sheet in hidden:
        report = FileReport(f"{file.name} [{sheet}]")
        yield Part(file, report, options, error=SideFile("it is a hidden sheet."))


def _read_format(part: Part, read: Callable[[Options], GraphSet]) -> Part:
    return (
        part if part.options.kind == "unused" else part.attempt(lambda given: (read(given), None))
    )


def _read_table(part: Part, title: str, shared: bool) -> Part:
    """Options that are `shared` with other files are meant for those of graphs."""
    grid = part.grid
    assert grid is not None
    if edge_index.is_in_table(grid):
        part.grid, part.report = None, FileReport(part.report.name, "table with edge_index")
        return _read_format(part, partial(edge_index.parse_table, grid, title))

    def parse(options: Options) -> tuple[GraphSet, Reading]:
        reading = choose.tidy(grid, options, part.title)
        if options is part.options:
            part.shows(reading)
        reading = choose.settle(reading, options)
        if options is part.options:
            part.shows(reading)
            is_guess = reading.kind in ("edges", "adjacency-list", "two-mode") and not reading.named
            stated = options.kind and not shared
            part.grid = grid if part.is_named_as_side or (is_guess and not stated) else None
        return choose.build(reading, title, options), reading

    part.shows(Reading(grid))
    if part.options.kind not in SIDE_KINDS:
        part.attempt(parse)
    part.grid = grid if part.error else part.grid
    return part
