"""A table of nodes, which gives names, labels and groups to the nodes of many graphs.

Its rows are matched by the nodes' ids, within each graph if a column names the graphs, or by
position where matrices name no nodes. A table of ranges, with a group's name, its first node and
the node after its last, gives groups alone.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.io import text
from mfd_core.io.columns import NODE, ROLE_NAMES, SUBJECT, find, position
from mfd_core.io.join.matching import Match
from mfd_core.io.tables import header as headers
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import is_number, mostly_numbers

_NAMES = r"(node|region|roi|parcel|area|full)?(name|label)|region|roi|parcel|area|structure|abbr\w*"
_LABELS = r"(node|cell)?(label|type|class|category|kind)|role|element"
_GROUPS = r"\w*(group|network|lobe|module|community|system|block|cluster)\w{0,6}|hemi(sphere)?"
NODE_WORDS = r"node|vertex|region|roi|atlas|parcel"
_ABOUT_NODES = NODE_WORDS + r"|vertices|parc|lut|dseg|label|name|coord|cell"
#: The fields of a `GraphSet` that a table can give.
FIELDS = ("node_names", "node_labels", "node_groups")
#: The share of a collection's nodes that a table must name.
COVERAGE = 0.9


@dataclass(frozen=True)
class _Rows:
    """The table's cells below any header, each node's row or −1, and the column of ids."""

    cells: np.ndarray
    names: list[str]
    header: bool
    of_node: np.ndarray
    id_column: int | None = None
    graph_column: int | None = None


def join(
    graphs: GraphSet, grid: Grid, title: str, node_label: str | None = None, meant: bool = False
) -> GraphSet | None:
    """`graphs` with what the table says of their nodes; None if it is not about them.

    If the user `meant` it for these graphs, a plain list of names needs no telling title.
    """
    table = grid.cells()
    ids = _ids(graphs)
    if (groups := _by_ranges(table, ids)) is not None:
        note = f"{title} gave the nodes their groups, by ranges of their numbers."
        return graphs.replace(node_groups=groups, notes=(*graphs.notes, note))
    rows = _by_graph_and_id(grid, table, graphs, ids)
    rows = rows or (_by_id(grid, table, ids) if graphs.node_names is not None else None)
    listed = meant and grid.width == 1 and grid.is_unique(0)
    hinted = listed or bool(re.search(_ABOUT_NODES, title, re.I))
    rows = rows or _by_position(grid, table, graphs, ids, hinted)
    if rows is None:
        return None
    roles = _roles(rows, node_label)
    cells = rows.cells
    if (rows.of_node < 0).any():
        cells = np.vstack([cells, np.full(grid.width, "", object)])
    fields = {field: text.typed(cells[:, i])[rows.of_node] for field, i in roles.items()}
    if "node_names" in fields:
        fields["node_names"] = np.where(rows.of_node < 0, ids, fields["node_names"])
    taken = [f"{rows.names[i]!r} as {field.removeprefix('node_')}" for field, i in roles.items()]
    notes = [f"{title} is a table of nodes. Read: {', '.join(taken) or 'none of its columns'}."]
    notes += counted(f"Nodes that {title} lacks", int((rows.of_node < 0).sum()))
    unused = len(rows.cells) - len(np.unique(rows.of_node[rows.of_node >= 0]))
    notes += counted(f"Rows of {title} whose node is in no graph, left out", unused)
    spare = [i for i in range(grid.width) if i not in (rows.id_column, *roles.values())]
    few = [i for i in spare if i != rows.graph_column and len(set(cells[:, i])) <= len(cells) / 2]
    if few and rows.header and "node_labels" not in roles:
        notes.append(f'Set node_label="{rows.names[few[0]]}" to label the nodes by that column.')
    own = {rows.names[i]: text.typed(cells[:, i])[rows.of_node] for i in spare if len(graphs) == 1}
    return graphs.replace(
        notes=(*graphs.notes, *notes), node_columns={**graphs.node_columns, **own}, **fields
    )


def is_rather_of_nodes(grid: Grid, found: Match, title: str, sizes: np.ndarray) -> bool:
    """Whether a column of numbers counts the nodes, though the graphs' names hold some of them.

    `sizes` has each graph's number of nodes.
    """
    ids = grid.cells(columns=found.column)
    if not (found.by_number or mostly_numbers(ids)) or find(SUBJECT, ids[:1].tolist()) == 0:
        return False
    if re.search(r"atlas|dseg|lut\b|(node|region|roi|parcel)s?(\.\w+)?$", title, re.I):
        return True
    if re.search(r"participant|subject|patient|phenotyp|demograph", title, re.I):
        return False
    rows = len(_without_background(grid.cells(), int(sizes[0]))) - (not is_number(ids[0]))
    titled = re.search(NODE_WORDS, ids[0], re.I)
    return bool(titled or (found.loose and rows != len(sizes) and (sizes == rows).all()))


def _ids(graphs: GraphSet) -> np.ndarray:
    if graphs.node_names is not None:
        return graphs.node_names
    return np.arange(graphs.offsets[-1]) - graphs.offsets[graph_of_node(graphs)]


def ranges_in(table: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The groups' names and their bounds, if each row's range starts where the last one stops."""
    body = table if any(map(is_number, table[0])) else table[1:]
    whole = [
        i for i, cells in enumerate(body.T) if all(c.isdecimal() and len(c) < 10 for c in cells)
    ]
    if len(whole) != 2 or len(body) < 2 or table.shape[1] < 3:
        return None
    starts, stops = body[:, whole].astype(int).T
    words = np.delete(body, whole, axis=1)
    if (
        (starts[1:] != stops[:-1]).any()
        or (stops <= starts).any()
        or (stops - starts).max() < 2
        or mostly_numbers(words)
    ):
        return None
    return np.array([" ".join(row) for row in words], object), np.r_[starts[0], stops]


def _by_ranges(table: np.ndarray, ids: np.ndarray) -> np.ndarray | None:
    if ids.dtype.kind != "i" or (found := ranges_in(table)) is None:
        return None
    titles, bounds = found
    if (bounds[0], bounds[-1]) != (ids.min(), ids.max() + 1):
        return None
    return titles[np.searchsorted(bounds[1:], ids, side="right")]


def keys_in(grid: Grid) -> tuple[int, int] | None:
    """The columns of the graph and the node, where a header names both."""
    names = list(grid.head[0])
    graph, node = find(ROLE_NAMES["graph"], names), find(f"{NODE}|id", names)
    if graph is None or node is None or grid.is_unique(graph):
        return None
    return graph, node


def _by_graph_and_id(
    grid: Grid, table: np.ndarray, graphs: GraphSet, ids: np.ndarray
) -> _Rows | None:
    if (keys := keys_in(grid)) is None:
        return None
    listed = pd.MultiIndex.from_arrays(list(table[1:, keys].T.astype(str)))
    if not listed.is_unique:
        return None
    wanted = [graphs.names.astype(str)[graph_of_node(graphs)], ids.astype(str)]
    found = listed.get_indexer(pd.MultiIndex.from_arrays(wanted))
    # Numbers from 1 do not name nodes that count from 0, though nearly all of them fit.
    shifted = "0" in wanted[1] and "0" not in table[:, keys[1]]
    if (found >= 0).mean() < COVERAGE or shifted:
        return None
    return _Rows(table[1:], headers.names(grid, True), True, found, keys[1], keys[0])


def _by_id(grid: Grid, table: np.ndarray, ids: np.ndarray) -> _Rows | None:
    codes, distinct = pd.factorize(ids)
    wanted = [str(id) for id in distinct]
    for column in range(min(grid.width, 50)):
        header = table[0, column] not in set(wanted) and not any(map(is_number, table[0]))
        cells = table[int(header) :, column]
        where = {cell: row for row, cell in enumerate(cells)}
        # Numbers from 1 do not name nodes that count from 0, though nearly all of them fit.
        shifted = "0" in wanted and "0" not in where and len(cells) == len(wanted)
        found = np.array([where.get(id, -1) for id in wanted])
        if len(where) == len(cells) and (found >= 0).mean() >= COVERAGE and not shifted:
            return _Rows(
                table[int(header) :], headers.names(grid, header), header, found[codes], column
            )
    return None


def _by_position(
    grid: Grid, table: np.ndarray, graphs: GraphSet, ids: np.ndarray, hinted: bool
) -> _Rows | None:
    """For nodes that are only numbered, from 0 or from 1."""
    if ids.dtype.kind != "i" or ids.min() not in (0, 1):
        return None
    count = int(ids.max() - ids.min()) + 1
    table = _without_background(table, count)
    header = len(table) == count + 1 and not any(map(is_number, table[0]))
    hinted = hinted or (header and bool(re.search(_ABOUT_NODES, " ".join(table[0]), re.I)))
    if (
        len(table) - header != count
        or not hinted
        or (graphs.node_names is None and np.ptp(graphs.n_nodes))
    ):
        return None
    body = table[int(header) :]
    if all(map(mostly_numbers, body.T)) and not header:
        return None
    numbers = text.typed(body[:, 0])
    shuffled = numbers.dtype.kind == "i" and np.ptp(numbers) + 1 == len(set(numbers)) == count
    order = np.argsort(numbers) if shuffled else np.arange(count)
    return _Rows(
        body, headers.names(grid, header), header, order[ids - ids.min()], 0 if shuffled else None
    )


def _without_background(table: np.ndarray, count: int) -> np.ndarray:
    """An atlas may list a region 0 for what lies outside all the others."""
    top = int(not is_number(table[0, 0]))
    if len(table) != top + count + 1 or table[top, 0] != "0":
        return table
    outside = re.search(r"background|unknown|\?\?\?", " ".join(table[top]), re.I)
    return np.delete(table, top, axis=0) if outside else table


def _roles(rows: _Rows, node_label: str | None) -> dict[str, int]:
    """The column for each of `FIELDS`. Names are distinct; labels and groups are not."""
    others = [i for i in range(len(rows.names)) if i not in (rows.id_column, rows.graph_column)]
    words = [i for i in others if not mostly_numbers(rows.cells[:, i]) and any(rows.cells[:, i])]
    distinct = [i for i in words if len(set(rows.cells[:, i])) == len(rows.cells)]
    repeated = [i for i in others if len(set(rows.cells[:, i])) < len(rows.cells)]

    def named(pattern: str, among: list[int]) -> int | None:
        return find(
            pattern,
            [name if i in among and rows.header else "" for i, name in enumerate(rows.names)],
        )

    roles = {
        "node_names": named(_NAMES, distinct),
        "node_labels": named(_LABELS, repeated),
        "node_groups": named(_GROUPS, repeated),
    }
    if node_label is not None:
        roles["node_labels"] = position(node_label, rows.names, "node_label")
    numbered = rows.id_column is None or mostly_numbers(rows.cells[:, rows.id_column])
    if roles["node_names"] is None and numbered and distinct:
        roles["node_names"] = distinct[0]
    if not rows.header and len(others) == 1 and repeated:
        roles["node_labels"] = repeated[0]
    elif not rows.header:
        roles["node_groups"] = next((i for i in repeated if i in words), None)
    return {field: column for field, column in roles.items() if column is not None}
