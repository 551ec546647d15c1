"""Reading graphs: gather the files, parse each by its content, and make one collection."""

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.direction import other_notes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.files import File, Gathering, Upload
from mfd_core.io.join import agreement, nodes, sides, subjects
from mfd_core.io.join.collect import collect
from mfd_core.io.options import Column, Options, is_given
from mfd_core.io.parts import Part, read_all
from mfd_core.io.refusals import Unsettled
from mfd_core.io.report import FileReport, Report
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.header import trimmed
from mfd_core.io.tables.load import load_any

#: The name under which `Options.labels` is reported, and by which `per_file` reaches it.
LABELS_TABLE = "The table of labels"


def read_graphs(
    source: Any,
    *,
    kind: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    source_column: Column = None,
    target_column: Column = None,
    weight: Column = None,
    sign: Column = None,
    layer: Column = None,
    graph: Column = None,
    label: Column = None,
    smiles: Column = None,
    node_label: str | None = None,
    labels: Any = None,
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
            "upper-triangles", "lower-triangles", "upper-with-diagonal" or
            "lower-with-diagonal".
        header, decimal: Whether a table's first row holds names; its decimal mark.
        source_column, target_column, weight: The columns of an edge's ends and weight.
        sign: The column that makes edges positive or negative: numbers, + and −, or words.
        layer: The column of layers, each of which becomes a graph on the same named nodes.
        graph, label, smiles: The columns of a row's graph, its class and its molecule.
        node_label: The node value that holds node labels, in GraphML, GEXF, GML and JSON.
        labels: A table (path, upload, DataFrame or dict) about the graphs, or about their
            nodes.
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
    options = Options(
        kind=kind,
        header=header,
        decimal=decimal,
        source=source_column,
        target=target_column,
        weight=weight,
        sign=sign,
        layer=layer,
        graph=graph,
        label=label,
        smiles=smiles,
        node_label=node_label,
        labels=labels,
        skip_invalid=skip_invalid,
        directed=directed,
        repeats=repeats,
        window=window,
        time=time,
        step=step,
        dayfirst=dayfirst,
    )
    report = read_report(source, options)
    if report.problems or report.graphs is None:
        more = [f"And {len(report.problems) - 5:,} more."] if len(report.problems) > 5 else []
        if report.graphs is not None and any(file.offers for file in report.files):
            more.append(
                "An argument holds for the other files too. If it does not suit them, read such a "
                "file on its own, or move it out of the folder."
            )
        raise InputError("\n".join([*report.problems[:5], *more]))
    return report.graphs


def read_report(
    sources: Any, options: Options | None = None, per_file: Mapping[str, Options] | None = None
) -> Report:
    """Read what can be read. `per_file` replaces `options` for the files that it names."""
    options, per_file = options or Options(), per_file or {}
    if isinstance(sources, GraphSet):
        given = to_graphset(sources, directed=options.directed)
        return _with_table(Report(given, (), ()), options, per_file)
    if options.directed is not None:
        per_file = _pointed(per_file, options, dict.fromkeys(per_file, options.directed))
    shared = options if options.labels is None else dataclasses.replace(options, label=None)
    several = isinstance(sources, list | tuple | Iterator) and not hasattr(sources, "read")
    with Gathering() as found:
        titles = [found.add(source) for source in (sources if several else [sources])]
        if saved := [title for title in titles if title.lower().endswith(".mfdw")]:
            problem = f"{saved[0]} is a workspace. Open it alone in the app, or with Study.open."
            return Report(None, (problem,), ())
        try:
            parts, tables, skipped = _sorted_out(found.files, shared, per_file)
            left_open = [p for p in parts if per_file.get(p.report.name, shared).directed is None]
            again, decided = agreement.overruled(left_open)
            if again:
                del parts, left_open
                agreed = _pointed(per_file, shared, again)
                parts, tables, skipped = _sorted_out(found.files, shared, agreed)
        except limits.LimitError as error:
            return Report(None, (str(error),), ())

    graphs = _collect(parts, titles, found.skipped, skipped)
    if graphs and decided:
        graphs = graphs.replace(notes=[decided, *other_notes(graphs.notes)])
    if graphs:
        graphs = _with_subjects(graphs, tables, shared, per_file)
    files = tuple(map(_final, parts))
    problems = [*found.problems, *(file.problem for file in files if file.problem)]
    if graphs is None and not problems:
        aside = f" (skipped: {text.some(found.skipped)})" if found.skipped else ""
        problems.append(f"{text.some(titles) or 'The list'}: there are no graphs in it{aside}.")
    return _with_table(Report(graphs, tuple(problems), files, tuple(skipped)), options, per_file)


def _pointed(
    per_file: Mapping[str, Options], shared: Options, directed: Mapping[str, bool]
) -> dict[str, Options]:
    """`per_file`, with a direction for some files."""
    return {**per_file} | {
        name: dataclasses.replace(per_file.get(name, shared), directed=value)
        for name, value in directed.items()
    }


def _sorted_out(
    files: list[File], shared: Options, per_file: Mapping[str, Options]
) -> tuple[list[Part], list[tuple[Part, Grid]], list[str]]:
    """Every file's part; those that are tables of subjects; and the files that were skipped."""
    parts = _within_limits(read_all(files, shared, per_file))
    tables = sides.take_subject_tables(parts, shared.label)
    sides.join_node_tables(parts, shared, per_file)
    return parts, tables, sides.skip_strays(parts)


def _with_table(report: Report, options: Options, per_file: Mapping[str, Options]) -> Report:
    """The report after joining `options.labels`. A table that is refused changes no graph."""
    if report.graphs is None or options.labels is None:
        return report
    graphs, file = report.graphs, FileReport(LABELS_TABLE, "labels")
    try:
        grid = trimmed(load_any(options.labels))
        first, *rows = map(tuple, grid.head[:9, :30])
        file = dataclasses.replace(file, header=True, columns=first, rows=tuple(rows))
        chosen = per_file.get(LABELS_TABLE, options)
        graphs, format = _joined(graphs, grid, _title_of(options.labels), chosen)
        file = dataclasses.replace(file, format=format)
    except InputError as error:
        file = dataclasses.replace(file, problem=f"{LABELS_TABLE}: {error}")
    problems = (*report.problems, *filter(None, [file.problem]))
    return Report(graphs, problems, (*report.files, file), report.skipped)


def _joined(graphs: GraphSet, grid: Grid, title: str, options: Options) -> tuple[GraphSet, str]:
    """The graphs with a table about them or about their nodes, and which of the two it is."""
    found = subjects.match_of(graphs, grid)
    about_nodes = re.search(nodes.NODE_WORDS, " ".join(grid.head[0]), re.I)
    doubtful = (
        not found.count
        or (found.loose and about_nodes)
        or nodes.keys_in(grid)
        or nodes.is_rather_of_nodes(grid, found, title, graphs.n_nodes)
    )
    if found.count and is_given(options.label):  # Only graphs have a class.
        doubtful = False
    node_label = options.node_label
    if doubtful and (joined := nodes.join(graphs, grid, title, node_label, meant=not found.count)):
        return joined, "table of nodes"
    return subjects.join(graphs, grid, found, options.label), "labels"


def _title_of(table: Any) -> str:
    if isinstance(table, str | os.PathLike):
        return os.path.basename(table)
    return table.name if isinstance(table, Upload) else "The table"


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


def _collect(
    parts: list[Part], titles: list[str], unread: list[str], skipped: list[str]
) -> GraphSet | None:
    """`unread` names files such as readmes, and `skipped` those that were looked into."""
    good = [part for part in parts if part.graphs]
    if not good:
        return None
    graphs, notes = collect(good, titles), sides.odd_ones(parts)
    if unread or skipped:
        notes.append(f"Files skipped, as they are not graphs: {text.some([*skipped, *unread], 8)}.")
    return graphs.replace(notes=(*graphs.notes, *notes)) if notes else graphs


def _with_subjects(
    graphs: GraphSet,
    tables: list[tuple[Part, Grid]],
    options: Options,
    per_file: Mapping[str, Options],
) -> GraphSet:
    for part, grid in tables:
        noted = graphs.replace(
            notes=(*graphs.notes, f"{part.file.basename} was joined to the graphs by name.")
        )
        label = per_file.get(part.report.name, options).label
        try:
            graphs = subjects.join(noted, grid, subjects.match_of(graphs, grid), label)
        except InputError as error:
            part.error = error
    return graphs


def _final(part: Part) -> FileReport:
    problem = f"{part.report.name}: {part.error}" if part.error else None
    cause = part.error.cause if isinstance(part.error, Unsettled) else None
    n_graphs = len(part.graphs or ())
    return dataclasses.replace(part.report, n_graphs=n_graphs, problem=problem, cause=cause)
