"""Time series in a table: one subject's, or those of many below one another.

A region has a column. Or, with the roles "node" and "weight", a row holds one value of one region.
"""

import dataclasses

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, series, text
from mfd_core.io.columns import ROLE_NAMES, SESSION, SUBJECT, find, key, position
from mfd_core.io.options import ROLES_IN, Options, is_given
from mfd_core.io.tables import edge_table, matrix, trim
from mfd_core.io.tables.matrix_rules import has_words_in, nearly_values
from mfd_core.io.tables.numbers import counts_up, numbers
from mfd_core.io.tables.reading import Reading

_NAMES = {
    "graph": f"{SUBJECT}|{ROLE_NAMES['graph']}|id",
    "layer": SESSION,
    "time": r"t|tr|time\w*|frame|vol(ume)?",
    "label": ROLE_NAMES["label"],
    "node": r"(region|roi|parcel|channel|electrode)(id|name)?",
    "weight": r"value|signal|bold|amplitude",
}


def proposed(table: Reading, options: Options) -> list[Reading]:
    """Dense measurements, with names along one side at most."""
    found = stated(table, options)
    if len(found.body) < 3 or ("node" in found.roles and options.states_roles):
        return []
    if "node" in found.roles:
        return [found.replace(kind=series.BY_COLUMN)] if "time" in found.roles else []
    regions = _regions(found.replace(grid=found.grid.rows(slice(2000))))[:2000]
    named_rows = found.index and has_words_in(found.body.head[:, 0]) and not found.graph_columns
    named_columns = found.header and has_words_in(found.grid.head[0, int(found.index) :])
    if len(regions) < 3 or (named_rows and named_columns):
        return []
    body = found.body.rows(slice(2000))
    if not nearly_values(body.cells(slice(20), regions[:50])):
        return []
    values = numbers(body.array(columns=regions), ";").reshape(len(body), -1)
    if found.graph_columns:
        values = values[: len(body) // body.count_distinct(found.graph_columns)]
    if not series.could_be(values, table.file):
        return []
    named = series.BY_ROW if named_rows else series.BY_COLUMN if named_columns else None
    return [found.replace(kind=series.kind_of(values, table.file, named))]


def stated(table: Reading, options: Options) -> Reading:
    """A first row or column that holds words, or counts the times or the regions, is no data."""
    grid = trim.aligned(table.grid)
    top, side = grid.head[0], grid.head[1:, 0]
    header = has_words_in(top[1:]) or (len(top) > 2 and (counts_up(top) or counts_up(top[1:])))
    found = Reading(grid, options.kind, header if options.header is None else options.header)
    roles = {} if options.kind == series.BY_ROW else _roles(found, options)
    counts = len(side) > 2 and counts_up(grid.head[int(found.header) :, 0])
    unnamed = found.header and key(top[0]) in ("", "index")
    index = 0 not in roles.values() and (unnamed or counts or has_words_in(side))
    return found.replace(index=index, roles=roles)


def _roles(found: Reading, options: Options) -> dict[str, int]:
    """Those that the user gives, and those that the header does. All but time must recur."""
    asked = {role: getattr(options, role) for role in ROLES_IN[series.BY_COLUMN]}
    roles = {role: position(x, found.names, role) for role, x in asked.items() if is_given(x)}
    for role, pattern in _NAMES.items() if found.header and len(found.body) else ():
        free = ["" if i in roles.values() else name for i, name in enumerate(found.names)]
        if asked[role] is None and (column := find(pattern, free)) is not None:
            recurs = 3 * len(found.body.distinct(column)) <= len(found.body)
            roles |= {role: column} if recurs or role in ("time", "weight") else {}
    if "node" not in roles or "weight" not in roles:
        unpaired = [role for role in ("node", "weight") if asked[role] is None]
        roles = {role: column for role, column in roles.items() if role not in unpaired}
    graphs = [roles[role] for role in ("graph", "layer") if role in roles]
    if "label" in roles and asked["label"] is None and not _is_about(found, roles["label"], graphs):
        del roles["label"]
    return roles


def _is_about(found: Reading, column: int, graphs: list[int]) -> bool:
    """Whether a column has one value in each graph, as an age does."""
    body = found.body
    return bool(graphs) and body.count_distinct([*graphs, column]) == body.count_distinct(graphs)


def _regions(found: Reading) -> list[int]:
    """In a table of many subjects, words and what is constant in each subject are no regions."""
    if not found.graph_columns:
        return found.free
    top = found.body.head[:3]
    still = [i for i in found.free if len(set(top[:, i])) == 1 or has_words_in(top[:, i])]
    others = {
        i for i in still if has_words_in(top[:, i]) or _is_about(found, i, found.graph_columns)
    }
    return [i for i in found.free if i not in others]


def to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    options = dataclasses.replace(options, kind=found.kind)
    if found.kind == series.BY_ROW:
        found = found.replace(roles={})
    body, is_long = found.body, bool({"node", "weight"} & found.roles.keys())
    if is_long and not {"node", "weight", "time"} <= found.roles.keys():
        raise InputError("with one value a row, three columns are needed: node, weight and time.")
    columns = [found.roles["weight"]] if is_long else _regions(found)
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
        tables = [values[own] for own in rows]
        if is_long:
            tables, regions = _spread(found, values[:, 0], rows)
    graphs = series.to_graphs(tables, regions, names, options)
    fields = {}
    if found.roles:
        used = {f"region {i}": i for i in columns if not is_long}
        # The times are used up too, where those of edges would be named as left over.
        used |= {"times" if role == "time" else role: i for role, i in found.roles.items()}
        fields = edge_table.about_graphs(found.replace(roles=used), graph, names, options, notes)
    return graphs.replace(notes=(*notes, *graphs.notes), **fields)


def _spread(
    found: Reading, values: np.ndarray, rows: list[np.ndarray]
) -> tuple[list[np.ndarray], list[object]]:
    """From one value a row to a table for each graph, with a column for each region."""
    region, regions = pd.factorize(found.body.cells(columns=found.roles["node"]))
    times, tables = found.body.cells(columns=found.roles["time"]), []
    for own in rows:
        time, distinct = pd.factorize(times[own])
        limits.check(len(distinct) * len(regions), limits.MAX_CELLS, "cells")
        if (again := pd.Index(time * len(regions) + region[own]).duplicated()).any():
            place = found.body.place(int(own[again.argmax()]))
            raise InputError(f"{place} repeats a region at a time. Name the column of subjects.")
        if (rare := 2 * np.bincount(region[own])[region[own]] < len(distinct)).any():
            row = int(own[rare.argmax()])
            cause = f"the region {regions[region[row]]!r:.40} is there at few of the times."
            raise InputError(f"{found.body.place(row)}: {cause}")
        tables.append(np.full((len(distinct), len(regions)), np.nan))
        tables[-1][time, region[own]] = values[own]
    return tables, text.typed(regions).tolist()
