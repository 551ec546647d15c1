"""Time series in a table: one subject's, or those of many below one another.

A region has a column. Or, with the roles "node" and "weight", a row holds one value of one region.
"""

import dataclasses
import re
from typing import NoReturn

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, series, text
from mfd_core.io.columns import key
from mfd_core.io.options import Options
from mfd_core.io.refusals import Choice, Unsettled
from mfd_core.io.tables import edge_table, matrix, series_roles, trim
from mfd_core.io.tables.evidence import overlap
from mfd_core.io.tables.matrix_rules import has_words_in, nearly_values
from mfd_core.io.tables.numbers import counts_up, numbers
from mfd_core.io.tables.reading import Reading

_EDGES = Choice("edges", {"kind": "edges"})
_VARIABLE = re.compile(r"(?i)(v|x|var|col(umn)?)[ _.]?\d+")
_MOMENT = re.compile(r"(?i)(t|tr|time|vol(ume)?|frame)[ _.]?\d+")


def proposed(table: Reading, options: Options) -> list[Reading]:
    """Dense measurements, with names along one side at most."""
    if not series_roles.is_worth_a_look(table):
        return []
    found = _laid_out(table, options)
    if len(found.body) < 3 or ("node" in found.roles and options.states_roles):
        return []
    if (subjects := series_roles.subjects_in(found.replace(index=False), options)) is not None:
        found = found.replace(index=found.index and subjects > 0).giving({"graph": subjects})
    if "node" in found.roles:
        return _one_value_a_row(found, options)
    return _one_region_a_line(found.replace(file=table.file), options, subjects is not None)


def _one_region_a_line(found: Reading, options: Options, is_guess: bool) -> list[Reading]:
    """`is_guess` says that no name points to the column of subjects."""
    regions = _regions(found, options)[:2000]
    named_rows = found.index and _name_regions(found.body.head[:, 0]) and not found.graph_columns
    named_columns = found.header and _name_regions(found.grid.head[0, int(found.index) :])
    body = found.body.rows(series_roles.first_scan(found)[:2000])
    if len(regions) < 3 or (named_rows and named_columns):
        return []
    if not nearly_values(body.cells(slice(20), regions[:50])):
        return []
    values = numbers(body.array(columns=regions), ";").reshape(len(body), -1)
    if not series.could_be(values, found.file):
        return []
    is_named, loose = series.NAMED.search(found.file), series_roles.unexplained(found, options)
    if len(loose) > 1 and not is_named:  # They may be the ends of edges.
        return []
    if found.graph_columns:
        is_guess |= "graph" not in found.roles or bool({*loose} & {*found.graph_columns})
        if (is_named or "time" in found.roles) and not is_guess:
            return [found.replace(kind=series.BY_COLUMN)]
        return [] if options.states_roles else _ask(found)
    named = series.BY_ROW if named_rows else series.BY_COLUMN if named_columns else None
    kind = series.kind_of(values, found.file, named, _has_numbered_regions(found))
    return [found.replace(kind=kind, named=bool(named) or series.is_smoother_in_time(values, kind))]


def _has_numbered_regions(found: Reading) -> bool:
    """Its header is V1, V2 and so on, or has codes with gaps between them, as an atlas does."""
    top = found.grid.head[0, int(found.index) :]
    if found.header and all(map(str.isdecimal, top)):
        return len(set(np.diff(top.astype(float)))) > 1
    return found.header and all(map(_VARIABLE.fullmatch, top))


def _name_regions(cells: np.ndarray) -> bool:
    """Words that differ, but not those that a program numbers for want of names."""
    made_up = all(_VARIABLE.fullmatch(cell) or _MOMENT.fullmatch(cell) for cell in cells)
    return has_words_in(cells) and not made_up and len(set(cells)) > 1


def _ask(found: Reading) -> NoReturn:
    column = found.graph_columns[0]
    given = {"kind": series.BY_COLUMN, "graph": column}
    choice = Choice(f"time series, a graph for each {found.title_of(column)}", given)
    raise Unsettled(f"its {len(found.body):,} rows may be time series.", [choice, _EDGES])


def _one_value_a_row(found: Reading, options: Options) -> list[Reading]:
    """With a further column that changes within a subject, the rows may be edges."""
    if "time" not in found.roles:
        return []
    if not (loose := series_roles.unexplained(found, options)):
        return [found.replace(kind=series.BY_COLUMN)]
    choices = [Choice("time series, with one value a row", {"kind": series.BY_COLUMN}), _EDGES]
    are_ends = any(overlap(found.body, found.roles["node"], column) for column in loose)
    cause = "its rows may be edges, or values of time series."
    raise Unsettled(cause, choices[::-1] if are_ends else choices)


def stated(table: Reading, options: Options) -> Reading:
    found = _laid_out(table, options)
    if options.kind == series.BY_ROW:
        return found
    if (subjects := series_roles.subjects_in(found.replace(index=False), options)) is None:
        return found
    return _laid_out(table, dataclasses.replace(options, graph=subjects))


def _laid_out(table: Reading, options: Options) -> Reading:
    """A first row or column that holds words, or numbers the times or the regions, is no data."""
    grid = trim.aligned(table.grid)
    top, side = grid.head[0], grid.head[1:, 0]
    header = has_words_in(top[1:]) or (len(top) > 2 and (counts_up(top) or counts_up(top[1:])))
    header = header or series_roles.is_scale(top[1:])
    found = Reading(grid, options.kind, header if options.header is None else options.header)
    if options.kind != series.BY_ROW:
        found = series_roles.with_roles(found, options)
    counts = len(side) > 2 and counts_up(grid.head[int(found.header) :, 0])
    counts = counts or series_roles.is_scale(grid.head[int(found.header) :, 0])
    unnamed = found.header and key(top[0]) in ("", "index")
    return found.replace(index=0 in found.free and (unnamed or counts or has_words_in(side)))


def _regions(found: Reading, options: Options) -> list[int]:
    others = set() if options.kind == series.BY_ROW else {*series_roles.others_in(found, options)}
    return [column for column in found.free if column not in others]


def to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    options = dataclasses.replace(options, kind=found.kind)
    if found.kind == series.BY_ROW:
        found = found.replace(roles={})
    body, is_long = found.body, bool({"node", "weight"} & found.roles.keys())
    if is_long and not {"node", "weight", "time"} <= found.roles.keys():
        raise InputError("with one value a row, three columns are needed: node, weight and time.")
    columns = [found.roles["weight"]] if is_long else _regions(found, options)
    values = matrix.measurements(found, columns, options)
    notes = [*body.notes, *[f"Columns read: {found.roles_in_words()}."] * bool(found.roles)]
    if found.kind == series.BY_ROW:
        regions = text.typed(body.cells(columns=0)).tolist() if found.index else None
        tables, names = [values.T], np.array([name], object)
    else:
        notes += ["The first column was taken for the times, and is no region."] * found.index
        graph, names = edge_table.graphs_of_rows(body, found.graph_columns, name)
        regions = text.typed(found.grid.cells(0, columns)).tolist() if found.header else None
        rows = list(pd.Series(graph).groupby(graph).indices.values())
        _check_times(found, graph)
        tables = [values[own] for own in rows]
        if is_long:
            tables, regions = _spread(found, values[:, 0], rows)
    graphs = series.to_graphs(tables, regions, names, options)
    fields = {}
    if found.roles or len(columns) < len(found.free):
        used = {f"region {i}": i for i in columns if not is_long}
        # The times are used up too, where those of edges would be named as left over.
        used |= {"times" if role == "time" else role: i for role, i in found.roles.items()}
        fields = edge_table.about_graphs(found.replace(roles=used), graph, names, options, notes)
    return graphs.replace(notes=(*notes, *graphs.notes), **fields)


def _check_times(found: Reading, graph: np.ndarray) -> None:
    if "time" not in found.roles:
        return
    moment = [found.roles[role] for role in ("time", "node") if role in found.roles]
    keys = pd.DataFrame(np.column_stack([graph, found.body.codes(moment)[0]]))
    # A column such as "TR" may hold one number throughout, and then counts nothing.
    if (len(moment) > 1 or keys[1].nunique() > 2) and (again := keys.duplicated().to_numpy()).any():
        raise InputError(
            f"{found.body.place(int(again.argmax()))} repeats a time of its graph. Set graph= and "
            "layer= to the columns of subjects and of scans."
        )


def _spread(
    found: Reading, values: np.ndarray, rows: list[np.ndarray]
) -> tuple[list[np.ndarray], list[object]]:
    """From one value a row to a table for each graph, with a column for each region."""
    region, regions = pd.factorize(found.body.cells(columns=found.roles["node"]))
    times, tables = found.body.cells(columns=found.roles["time"]), []
    for own in rows:
        time, distinct = pd.factorize(times[own])
        limits.check(len(distinct) * len(regions), limits.MAX_CELLS, "cells")
        if (rare := 2 * np.bincount(region[own])[region[own]] < len(distinct)).any():
            row = int(own[rare.argmax()])
            cause = f"the region {regions[region[row]]!r:.40} is there at few of the times."
            raise InputError(f"{found.body.place(row)}: {cause}")
        tables.append(np.full((len(distinct), len(regions)), np.nan))
        tables[-1][time, region[own]] = values[own]
    return tables, text.typed(regions).tolist()
