"""Reading graphs: gather the files, parse each by its content, and make one collection."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import not_used
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.direction import other_notes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.files import File, Gathering, Upload
from mfd_core.io.join import agreement, roles, sides, subjects
from mfd_core.io.join.collect import collect
from mfd_core.io.options import KINDS, Column, Options, options_for
from mfd_core.io.parts import Part, read_all, read_file
from mfd_core.io.refusals import Unsettled
from mfd_core.io.report import FileReport, Report
from mfd_core.io.tables.load import load_any
from mfd_core.io.tables.reading import Reading

#: The choices of so many unsettled files are tried.
MAX_OFFERED = 5
#: The name under which `Options.labels` is reported, and by which `per_file` reaches it.
LABELS_TABLE = "The table of labels"


def read_graphs(
    source: Any,
    *,
    kind: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    skip: int = 0,
    source_column: Column = None,
    target_column: Column = None,
    weight: Column = None,
    sign: Column = None,
    layer: Column = None,
    graph: Column = None,
    label: Column = None,
    smiles: Column = None,
    node: Column = None,
    node_label: Column = None,
    edge_label: Column = None,
    labels: Any = None,
    offset: int | None = None,
    correlation: str | None = None,
    fisher_z: bool = False,
    not_regions: Sequence[str | int] | None = None,
    files: Mapping[str, Mapping[str, Any]] | None = None,
    skip_invalid: bool = False,
    directed: bool | None = None,
    repeats: str | None = None,
    window: float | str | None = None,
    time: Column = None,
    step: float | str | None = None,
    dayfirst: bool | None = None,
) -> GraphSet:
    """Read graphs in any of the formats, which are told from the content.

    A file that is faulty or ambiguous raises `InputError`. The arguments settle what a file leaves
    open. A column is given by name or by position from 0, and False means that there is none.

    Parameters:
        source: A file, a folder, an archive, an `Upload`, an open file, or a list of them; or a
            `GraphSet`, to which `labels` is then joined.
        kind: What a table holds: "edges", "matrix", "adjacency-list", "molecules", "two-mode",
            "time-series", "time-series-by-row", "upper-triangles", "lower-triangles",
            "upper-with-diagonal" or "lower-with-diagonal".
        header, decimal: Whether a table's first row holds names; its decimal mark.
        delimiter, skip: What splits its lines; how many lines stand above it.
        source_column, target_column, weight: The columns of an edge's ends and weight.
        sign: The column that makes edges positive or negative: numbers, + and −, or words.
        layer: The column of layers, each of which becomes a graph on the same named nodes.
        graph, label, smiles: The columns of a row's graph, its class and its molecule. In a 3-D
            array of time series, `graph` is the axis of the subjects.
        node_label: The node value, or the column of a table of nodes, that holds node labels.
        edge_label: The column of a table of edges that holds their types.
        node: In time series with one value a row, the column of regions.
        labels: A table (path, upload, DataFrame or dict) about the graphs, or about their
            nodes.
        offset: What to add to the numbers of a table about graphs, to get the graphs' own.
        correlation, fisher_z: For time series, "pearson" or "partial"; whether to take its z.
        not_regions: Columns of time series to leave out besides known confounds; [] keeps those.
        files: Arguments for single files or sheets, by name or by a pattern such as "*.txt".
            There, `kind` may also be "nodes", "graphs" or "unused", and a table of nodes takes
            the columns `node`, `graph`, `node_name`, `node_group`, `x`, `y` and `z`.
        skip_invalid: Leave out molecules that cannot be parsed, with a note.
        directed: Whether edges point from source to target. None goes by the data.
        repeats: What a pair that is listed several times weighs: the "sum" of its weights, which
            is the default, their "mean", or the "count" of its listings.
        window, step: Cut a log into a graph for each window, such as "1D" or a number in the
            file's own unit. With a shorter `step`, windows overlap.
        time, dayfirst: The column of times, or of layers; whether 03/04/2020 is the third of
            April.

    Returns:
        A `GraphSet`, whose `notes` say what was assumed or changed.

    Example:
        >>> file = mfd.Upload("edges.csv", b"graph,source,target\\nx,1,2\\nx,2,3\\ny,1,2")
        >>> mfd.read_graphs(file).n_edges.tolist()
        [2, 1]
    """
    given = {name: value for name, value in locals().items() if name not in ("source", "files")}
    per_file = {name: Options.of({**given, **own}) for name, own in (files or {}).items()}
    report = read_report(source, Options.of(given), per_file)
    if report.problems or report.graphs is None:
        more = [f"And {len(report.problems) - 5:,} more."] if len(report.problems) > 5 else []
        raise InputError("\n".join([*report.problems[:5], *more]))
    if unknown := [
        key
        for key in per_file
        if not any(options_for(file.name, {key: per_file[key]}) for file in report.files)
    ]:
        raise InputError(f"files: there is no file {unknown[0]!r} among those that were read.")
    return report.graphs


def read_report(
    sources: Any, options: Options | None = None, per_file: Mapping[str, Options] | None = None
) -> Report:
    """Read what can be read. `per_file` replaces `options` for the files that it names."""
    options, per_file = options or Options(), per_file or {}
    if isinstance(sources, GraphSet):
        given = to_graphset(sources, directed=options.directed)
        return _with_labels(Report(given, (), ()), options, per_file)
    if options.directed is not None:
        per_file = {
            k: dataclasses.replace(x, directed=options.directed) for k, x in per_file.items()
        }
    shared = options if options.labels is None else dataclasses.replace(options, label=None)
    several = isinstance(sources, list | tuple | Iterator) and not hasattr(sources, "read")
    with Gathering() as gathered:
        titles = [gathered.add(source) for source in (sources if several else [sources])]
        if saved := [title for title in titles if title.lower().endswith(".mfdw")]:
            problem = f"{saved[0]} is a workspace. Open it alone in the app, or with Study.open."
            return Report(None, (problem,), ())
        try:
            parts = _within_limits(read_all(gathered.files, shared, per_file))
            stated = {part for part in parts if part.options.kind != shared.kind}
            _read_again(parts, "kind", agreement.on_series(parts))
            _read_again(parts, "kind", agreement.on_molecules(parts))
            beside = roles.side_files(parts, stated)
            aside = set(beside)
            main = [part for part in parts if part not in aside]
            again, decided = agreement.on_direction([x for x in main if x.options.directed is None])
            _read_again(main, "directed", again)
            graphs = _joined(main, beside, titles)
            _offer_choices(main)
        except limits.LimitError as error:
            return Report(None, (str(error),), ())
    unused = [part for part in beside if part.report.kind == "unused"]
    skipped = _by_pattern(unused)
    if graphs:
        notes = [decided, *other_notes(graphs.notes)] if decided else list(graphs.notes)
        if names := [*skipped, *dict.fromkeys(gathered.skipped)]:
            notes.append(f"Files skipped, as they are not graphs: {text.some(names, 500)}.")
        graphs = graphs.replace(notes=notes)
    files = tuple(map(_final, parts))
    problems = [*gathered.problems, *(file.problem for file in files if file.problem)]
    if graphs is None and not problems:
        passed = f" (skipped: {text.some(gathered.skipped)})" if gathered.skipped else ""
        problems.append(f"{text.some(titles) or 'The list'}: there are no graphs in it{passed}.")
    return _with_labels(Report(graphs, tuple(problems), files, tuple(skipped)), options, per_file)


def _within_limits(parts: Iterator[Part]) -> list[Part]:
    size, taken = np.zeros(3, np.int64), []
    for part in parts:
        if graphs := part.graphs:
            size += len(graphs), graphs.offsets[-1], len(graphs.indices) // 2
        try:
            limits.check_size(*size.tolist())
        except limits.LimitError as error:
            raise limits.LimitError(f"{part.file.name}: {error}") from None
        taken.append(part)
    return taken


def _read_again(parts: list[Part], option: str, values: Mapping[Part, Any]) -> None:
    for place, part in enumerate(parts):
        if part in values:
            own = {part.report.name: dataclasses.replace(part.options, **{option: values[part]})}
            read = read_file(part.file, part.options, own)
            vars(parts[place]).update(vars(next((x for x in read if x.report.name in own), part)))


def _joined(main: list[Part], beside: list[Part], titles: list[str]) -> GraphSet | None:
    """The collection, with what the side tables say. One that fits nothing is named, with why."""
    read = [part for part in main if part.graphs]
    graphs, about = collect(read, titles) if read else None, []
    tables = [part for part in beside if part.grid is not None and part.options.kind != "unused"]
    for part in beside:
        cause = (
            getattr(part.error, "cause", part.error)
            if part.grid is None or part.grid.width < 2
            else None
        )
        _set_aside(
            part,
            "as asked"
            if part.options.kind == "unused"
            else cause or "it fits neither the graphs nor their nodes",
        )
    # An atlas may need the groups that a table of ranges gives.
    tables.sort(key=lambda part: ("atlas" in part.title.lower(), not part.is_named_as_side))
    for count, part in enumerate(tables if graphs else ()):
        try:
            partners = sides.partners(part, read)
            if (
                count < sides.MAX_TRIED
                and graphs
                and sides.is_about_graphs(part, graphs, asked=False)
            ):
                about.append(part)
            elif count < sides.MAX_TRIED or len(partners) == 1:
                sides.join_nodes(part, partners)
        except InputError as error:
            _set_aside(part, error)
    if any(part.report.kind == "nodes" for part in tables):
        graphs = collect(read, titles)
    for part in about:
        assert graphs
        graphs = _with_table(graphs, part, within=sides.graphs_for(part, about, read))
        if part.error and not (isinstance(part.error, Unsettled) or part.options.kind == "graphs"):
            _set_aside(part, part.error)
    return graphs


def _set_aside(part: Part, cause: Any) -> None:
    remark, part.graphs, part.error = str(cause).rstrip("."), None, None
    part.report = dataclasses.replace(
        part.report, format=KINDS["unused"], kind="unused", roles={}, remark=remark
    )


def _with_table(graphs: GraphSet, part: Part, asked: bool = False, within: Any = True) -> GraphSet:
    """With a table about the graphs, as for `subjects.join`. One that is refused changes none."""
    grid = sides.table_of(part)

    def parse(options: Options) -> tuple[GraphSet, Reading]:
        joined, reading, remark = subjects.join(graphs, grid, part.shown, options, asked, within)
        part.report = dataclasses.replace(part.report.under(reading), remark=remark)
        return joined, reading

    part.report = part.report.under(Reading(grid, "graphs", header=True))
    try:
        return parse(part.options)[0]
    except InputError as error:
        part.error = error
    if isinstance(part.error, Unsettled):
        part.parse, part.options = (
            parse,
            dataclasses.replace(part.options, window=None, step=None, time=None),
        )
        part.try_choices(None)
    return graphs


def _with_labels(report: Report, options: Options, per_file: Mapping[str, Options]) -> Report:
    """The report after joining `options.labels`."""
    graphs, table = report.graphs, options.labels
    if graphs is None or table is None:
        return report
    title = table.name if isinstance(table, Upload) else "The table"
    title = os.path.basename(table if isinstance(table, str | os.PathLike) else title)
    own = per_file.get(LABELS_TABLE) or Options(
        label=options.label, node_label=options.node_label, offset=options.offset
    )
    part = Part(File(title, 0, bytes), FileReport(title), own)
    try:
        grids = load_any(table, own.delimiter)
        sheets = [dataclasses.replace(part, grid=grid) for grid in grids]
        fitting = [x for x in sheets[: sides.MAX_TRIED] if len(sheets) > 1 and _fits(x, graphs)]
        part.grid = [*fitting, *sheets][0].grid
        part.shows(Reading(sides.table_of(part), header=True))
        opened = Part(part.file, FileReport(title), options, graphs)
        if sides.is_about_graphs(part, graphs, asked=True) or not sides.join_nodes(
            part, [opened], asked=True
        ):
            opened.graphs = _with_table(graphs, part, asked=True)
        graphs = _with_sheets(opened.graphs, [x for x in sheets if x.grid is not part.grid])
    except InputError as error:
        part.error = error
    part.report = dataclasses.replace(part.report, name=LABELS_TABLE)
    file = _final(part)
    problems = (*report.problems, *filter(None, [file.problem]))
    return Report(graphs, problems, (*report.files, file), report.skipped)


def _fits(table: Part, graphs: GraphSet) -> bool:
    return sides.is_about_graphs(table, graphs, asked=False)


def _with_sheets(graphs: GraphSet | None, sheets: list[Part]) -> GraphSet:
    """The further sheets of a workbook are joined as if they lay beside the graphs, or named."""
    assert graphs
    unused = []
    for count, part in enumerate(sheets):
        assert part.grid is not None
        part.options, part.report = Options(), FileReport(f"{part.file.name} [{part.grid.sheet}]")
        if fits := count < sides.MAX_TRIED and _fits(part, graphs):
            graphs = _with_table(graphs, part)
        unused += [str(part.grid.sheet)] if part.error or not fits else []
    return graphs.replace(notes=(*graphs.notes, *not_used("Sheets", unused))) if unused else graphs


def _offer_choices(parts: list[Part]) -> None:
    """Beside files that were read, an argument must be given to the unsettled one alone."""
    unsettled, others = [part for part in parts if part.parse], any(part.graphs for part in parts)
    for part in unsettled[:MAX_OFFERED]:
        part.try_choices(part.shown if others else None)
    for part in unsettled[MAX_OFFERED:]:
        part.error = Unsettled(getattr(part.error, "cause", ""), [])


def _by_pattern(parts: list[Part]) -> list[str]:
    """Each one's name and why it is not used; of those named alike, the first and their number."""
    counts, firsts = Counter(x.pattern for x in parts), {x.pattern: x for x in reversed(parts)}
    more = {k: f" and {count - 1:,} like it" * (count > 1) for k, count in counts.items()}
    return [f"{firsts[k].shown}{more[k]} ({firsts[k].report.remark})" for k in counts]


def _final(part: Part) -> FileReport:
    problem = f"{part.report.name}: {part.error}" if part.error else None
    cause = part.error.cause if isinstance(part.error, Unsettled) else None
    n_graphs = len(part.graphs or ())
    return dataclasses.replace(part.report, n_graphs=n_graphs, problem=problem, cause=cause)
