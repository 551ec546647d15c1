"""A table of nodes, which gives names, labels, groups and places to the nodes of many graphs.

Its rows are matched by the nodes' ids, within each graph if a column names the graphs, or by
position where matrices name no nodes. A table of ranges, with a group's name, its first node and
the node after its last, gives groups alone.
"""

import re

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.graphs.subgraphs import with_nodes
from mfd_core.io import text
from mfd_core.io.columns import NODE, ROLE_NAMES, ROW_NAMES, SUBJECT, find, position
from mfd_core.io.join.matching import Match
from mfd_core.io.options import ROLES_IN, Options, is_given
from mfd_core.io.tables.evidence import is_named
from mfd_core.io.tables.grid import COMPARED, Grid
from mfd_core.io.tables.numbers import are_fractions, is_number, mostly_numbers, numbers
from mfd_core.io.tables.reading import Reading

_NAMES = r"(node|region|roi|parcel|area|full)?(name|label)|region|roi|parcel|area|structure|abbr\w*"
_LABELS = r"(node|cell)?(label|type|class|category|kind)|role|element|atom|symbol"
_GROUPS = r"\w*(group|network|lobe|module|community|system|block|cluster)\w{0,6}|hemi(sphere)?"
_AXES = {
    "x": r"(mni|pos|coord|centroid)?x(mni|pos|coord|mm)?|lon(gitude)?|lng|long|r",
    "y": r"(mni|pos|coord|centroid)?y(mni|pos|coord|mm)?|lat(itude)?|a",
    "z": r"(mni|pos|coord|centroid)?z(mni|pos|coord|mm)?|s",
}
OF_NODES = re.compile(r"(nodes?|vertices|elements)(?![a-z])[^/]*$", re.I)
NODE_WORDS = r"node|vertex|vertices|region|roi|atlas|parcel"
_ABOUT_NODES = NODE_WORDS + r"|parc|lut|dseg|label|name|coord|centroid|cell"
#: The fields of a `GraphSet` that a table can give.
FIELDS = ("node_names", "node_labels", "node_groups", "node_places", "node_attributes")
#: The share of a collection's nodes that a table must name, unless it is called a table of nodes.
COVERAGE = 0.9


def join(
    graphs: GraphSet, grid: Grid, title: str, options: Options, meant: bool, listed: bool
) -> tuple[GraphSet, Reading, str] | None:
    """`graphs` with what the table says of their nodes, its reading, and how it matched. None
    if it is not about them.

    If the user `meant` it for these graphs, a list of names needs no telling title. Graphs that
    were `listed` edge by edge gain the nodes that have no edge.
    """
    ids = node_ids(graphs)
    if (groups := _by_ranges(grid.cells(), ids)) is not None:
        said = f"{title} gave the nodes their groups, by ranges of their numbers."
        reading = Reading(grid, "nodes", not any(map(is_number, grid.head[0])))
        return graphs.replace(node_groups=groups, notes=(*graphs.notes, said)), reading, said
    own = options.kind == "nodes" or bool(OF_NODES.search(title))
    notes = list(grid.notes)
    if table := _by_id(graphs, grid, options, COVERAGE * (not own)):
        if listed and (own or "graph" in table.roles):
            before, graphs = graphs.offsets[-1], _with_listed_nodes(graphs, table)
            notes += counted(f"Nodes without an edge, from {title}", graphs.offsets[-1] - before)
        rows = _rows_of(graphs, table)
    elif placed := _by_position(
        graphs,
        grid,
        (meant and (own or grid.width == 1)) or bool(re.search(_ABOUT_NODES, title, re.I)),
    ):
        table, rows = placed
    else:
        return None
    table = _with_roles(table, options, own and listed)
    if (rows < 0).all():
        return None
    fields, used = _fields(graphs, table, rows), np.unique(rows[rows >= 0])
    by = f"the column {table.title_of(table.roles['node'])}" if "node" in table.roles else "order"
    example = fields.get("node_names", node_ids(graphs))[np.argmax(rows >= 0)]
    said = (
        f"{title} is a table of nodes. By {by}, {len(used):,} of its {len(table.body):,} rows "
        f"matched {(rows >= 0).sum():,} of {len(rows):,} nodes, such as "
        f"{table.body.place(rows[rows >= 0][0])} and node {str(example)!r:.40}. "
        f"Read: {table.roles_in_words().replace(' as node_', ' as ') or 'none of its columns'}."
    ) + "".join(table.notes)
    spare = [
        i
        for i in table.free
        if table.body.filled[:, i].any() and not is_named(table, i, r"attribute\d+")
    ]
    few = [i for i in spare if len(table.body.distinct(i)) <= len(table.body) / 2]
    few.sort(key=lambda i: mostly_numbers(table.body.head[:, i]))
    if spare:
        notes.append(
            f"Columns of {title} not used: {text.some([table.names[i] for i in spare], 500)}."
        )
    if few and table.header and "node_labels" not in fields:
        notes.append(f'Set node_label="{table.names[few[0]]}" to label the nodes by that column.')
    kept = {table.names[i]: _column(table, i, rows) for i in spare if len(graphs) == 1}
    columns = {**graphs.node_columns, **kept}
    return (
        graphs.replace(notes=(*graphs.notes, *notes, said), node_columns=columns, **fields),
        table,
        said,
    )


def is_rather_of_nodes(grid: Grid, found: Match, title: str, sizes: np.ndarray) -> bool:
    """Whether a column of numbers counts the nodes, though the graphs' names hold some of them.

    `sizes` has each graph's number of nodes.
    """
    ids = grid.cells(columns=found.column)
    about_nodes = re.search(NODE_WORDS, " ".join(grid.head[0]), re.I)
    rows = len(set(found.rows[found.rows >= 0].tolist()))
    if _keys_in(grid) or OF_NODES.search(title):
        return True
    if found.loose and about_nodes and len(grid) > 2 * rows + 1:
        return True
    if not (found.by_number or mostly_numbers(ids)) or find(SUBJECT, ids[:1].tolist()) == 0:
        return False
    if re.search(r"atlas|dseg|lut\b|(node|region|roi|parcel)s?(\.\w+)?$", title, re.I):
        return True
    if re.search(r"participant|subject|patient|phenotyp|demograph", title, re.I):
        return False
    rows = len(_without_background(grid, int(sizes[0]))) - (not is_number(ids[0]))
    titled = re.search(NODE_WORDS, ids[0], re.I)
    return bool(titled or (found.loose and rows != len(sizes) and (sizes == rows).all()))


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


def _keys_in(grid: Grid) -> dict[str, int]:
    """The columns of the graph and the node, where a header names both."""
    names = list(grid.head[0])
    node = find(NODE, names)
    node = find(r"id|name|label", names) if node is None else node
    graph = find(ROLE_NAMES["graph"], names)
    graph = find(rf"{ROW_NAMES}|\w+id", names[:node]) if graph is None and node else graph
    if graph is None or node is None or grid.is_unique(graph):
        return {}
    return {"graph": graph, "node": node}


def keys_by_values(graphs: GraphSet, grid: Grid) -> dict[str, int]:
    """The same, where one column repeats the graphs' names, another has the nodes', and no two
    rows have the same pair."""
    if len(graphs) < 2 or graphs.node_names is None:
        return {}

    def having(names: np.ndarray) -> list[int]:
        wanted = set(map(str, pd.unique(names)))
        fitting = [i for i in range(min(grid.width, 50)) if grid.distinct(i) >= wanted]
        return sorted(fitting, key=lambda i: len(grid.distinct(i)))  # Row numbers come last.

    if graphs.node_names.dtype != object and len(grid) < COVERAGE * graphs.offsets[-1]:
        return {}  # Numbers fit by chance, as codes 1 to 3 do the names of three layers.
    for graph in (i for i in having(graphs.names) if not grid.is_unique(i)):
        for node in having(graphs.node_names):
            if node != graph and grid.count_distinct([graph, node]) == min(len(grid), COMPARED):
                return {"graph": graph, "node": node}
    return {}


def _by_id(graphs: GraphSet, grid: Grid, options: Options, coverage: float) -> Reading | None:
    """The table with the columns that name each node, and perhaps its graph."""
    headed = Reading(grid, "nodes", options.header is not False)
    asked = {role: getattr(options, role) for role in ("graph", "node")}
    stated = {
        role: position(x, headed.names, role)
        for role, x in asked.items()
        if is_given(x) and options.kind == "nodes"
    }
    keys, other = _keys_in(grid) | stated, keys_by_values(graphs, grid) | stated
    if "node" in keys | other:
        tables = [headed.giving(each) for each in (keys, other) if "node" in each]
    elif graphs.node_names is None:
        return None
    else:
        names, first = set(map(str, pd.unique(graphs.node_names))), grid.cells(0)
        worded = not any(map(is_number, first)) if options.header is None else options.header
        tables = [
            Reading(grid, "nodes", worded and first[i] not in names, roles={**keys, "node": i})
            for i in range(min(grid.width, 50))
        ]
        tables = [each for each in tables[:1] if not coverage] + [
            each for each in tables if each.body.is_unique(each.roles["node"])
        ]
    shares = [(_rows_of(graphs, each) >= 0).mean() if len(each.body) else 0 for each in tables]
    if not tables or max(shares) < max(coverage, 1e-9):
        return None
    table = tables[int(np.argmax(shares))]
    listed, ids = table.body.cells(columns=table.roles["node"]), node_ids(graphs).astype(str)
    if (
        ("0" in ids) != ("0" in listed)
        and max(shares) < 1
        and mostly_numbers(listed)
        and len(set(ids)) == len(set(listed))
    ):
        return None  # Numbers from 1 do not name nodes that count from 0, though nearly all fit.
    if (again := _index(table).duplicated()).any():
        row = int(again.argmax())
        raise InputError(
            f"{table.body.place(row)}: there are two nodes with the id {listed[row]!r:.40}."
        )
    return table


def _index(table: Reading) -> pd.MultiIndex:
    roles = [role for role in ("graph", "node") if role in table.roles]
    return pd.MultiIndex.from_arrays([table.body.cells(columns=table.roles[x]) for x in roles])


def _rows_of(graphs: GraphSet, table: Reading) -> np.ndarray:
    """Each node's row, or −1."""
    wanted, index = (
        [graphs.names.astype(str)[graph_of_node(graphs)], node_ids(graphs).astype(str)],
        _index(table),
    )
    first = np.flatnonzero(~index.duplicated())
    return np.append(first, -1)[
        index[first].get_indexer(pd.MultiIndex.from_arrays(wanted[-index.nlevels :]))
    ]


def _with_listed_nodes(graphs: GraphSet, table: Reading) -> GraphSet:
    """Without a column of graphs, each graph has every node."""
    ids = table.body.cells(columns=table.roles["node"])
    owners = np.repeat(graphs.names.astype(str), len(ids))
    if "graph" in table.roles:
        owners = table.body.cells(columns=table.roles["graph"])
    ids = np.resize(ids, len(owners))
    named = (ids != "") & (owners != "")
    whole = with_nodes(graphs, owners[named], text.typed(ids[named]))
    return graphs if "graph" in table.roles and whole.offsets[-1] == graphs.offsets[-1] else whole


def _by_position(graphs: GraphSet, grid: Grid, hinted: bool) -> tuple[Reading, np.ndarray] | None:
    """For nodes that are only numbered, from 0 or from 1. An atlas may list one hemisphere."""
    ids = node_ids(graphs)
    if (
        ids.dtype.kind != "i"
        or ids.min() not in (0, 1)
        or (graphs.node_names is None and np.ptp(graphs.n_nodes))
    ):
        return None
    count = int(np.ptp(ids)) + 1
    count //= 1 if _sides(graphs, ids) is None or len(grid) > count // 2 + 2 else 2
    grid = _without_background(grid, count)
    header = len(grid) == count + 1 and not any(map(is_number, grid.head[0]))
    hinted = hinted or (header and bool(re.search(_ABOUT_NODES, " ".join(grid.head[0]), re.I)))
    table, plain = Reading(grid, "nodes", header), all(map(mostly_numbers, grid.head.T))
    if (
        len(grid) - header != count
        or not hinted
        or (plain and not header and grid.width not in (2, 3))
    ):
        return None
    firsts = text.typed(table.body.cells(columns=0))
    numbered = firsts.dtype.kind == "i" and np.ptp(firsts) + 1 == len(set(firsts)) == count
    order = np.argsort(firsts) if numbered else np.arange(count)
    table = table.giving({"node": 0} if numbered else {})
    if numbered and graphs.node_names is not None and firsts.min() != ids.min():
        table = table.giving({}, f" Its {firsts.min()} was taken for the edges' {ids.min()}.")
    return table, order[(ids - ids.min()) % count]


def _sides(graphs: GraphSet, ids: np.ndarray) -> np.ndarray | None:
    """Each node's side, if the later half's groups repeat the earlier's but for a last word."""
    if graphs.node_groups is None or ids.dtype.kind != "i" or not np.ptp(ids) % 2:
        return None
    words = pd.Series(graphs.node_groups).astype(str).str.rpartition(" ")
    later, place = np.divmod(ids - ids.min(), (np.ptp(ids) + 1) // 2)
    mirrored = (
        words[0].groupby(place).nunique().max() == words[2].groupby(later).nunique().max() == 1
    )
    return words[2].to_numpy(object) if mirrored and words[2].nunique() == 2 else None


def _without_background(grid: Grid, count: int) -> Grid:
    """An atlas may list a region 0 for what lies outside all the others."""
    top = int(not is_number(grid.head[0, 0]))
    if len(grid) != top + count + 1 or grid.head[top, 0] != "0":
        return grid
    outside = re.search(r"background|unknown|\?\?\?", " ".join(grid.head[top]), re.I)
    return grid.rows(np.arange(len(grid)) != top) if outside else grid


def _with_roles(table: Reading, options: Options, as_in_graphml: bool) -> Reading:
    """Names are distinct within a graph; labels and groups are not."""
    body, free = table.body, table.free
    within = [table.roles["graph"]] if "graph" in table.roles else []
    filled = [i for i in free[:100] if body.filled[:, i].any()]
    numeric = [i for i in filled if mostly_numbers(body.head[:, i])]
    repeated = [i for i in filled if body.count_distinct([*within, i]) < min(len(body), 50_000)]
    distinct = [i for i in filled if i not in numeric and i not in repeated]
    nearly = [
        i
        for i in filled
        if i not in numeric and body.count_distinct([*within, i]) >= 0.95 * min(len(body), 50_000)
    ]

    def named(pattern: str, among: list[int]) -> list[int]:
        return [i for i in among if is_named(table, i, pattern)]

    numbered = "node" not in table.roles or mostly_numbers(body.head[:, table.roles["node"]])
    options_for = {"node_name": named(_NAMES, nearly) + distinct * numbered}
    options_for["node_label"] = named(_LABELS, repeated) + named("group", repeated) * as_in_graphml
    options_for["node_group"] = named(_GROUPS, repeated)
    options_for |= {axis: named(pattern, numeric) for axis, pattern in _AXES.items()}
    if not table.header:
        places = (
            numeric[:3]
            if len(numeric) > 2 or all(are_fractions(body.head[:, i]) for i in numeric)
            else []
        )
        options_for |= {axis: [i] for axis, i in zip("xyz", places, strict=False)}
        options_for["node_label"] = repeated * (len(free) == 1)
        options_for["node_group"] = [i for i in repeated if i not in numeric]
    if not (options_for["x"] and options_for["y"]):
        options_for |= {axis: [] for axis in "xyz"}
    asked = {role: getattr(options, role) for role in ROLES_IN["nodes"][2:]}
    roles = {role: position(x, table.names, role) for role, x in asked.items() if is_given(x)}
    for role, columns in options_for.items():
        left = [i for i in columns if i not in roles.values() and asked[role] is None]
        roles |= {role: left[0]} if left else {}
    return table.giving(roles)


def _column(table: Reading, column: int, rows: np.ndarray) -> np.ndarray:
    cells = table.body.cells(columns=column)
    return text.typed(np.append(cells, "") if (rows < 0).any() else cells)[rows]


def _numbers(table: Reading, columns: list[int], rows: np.ndarray) -> np.ndarray:
    values = [numbers(table.body.column(i), table.grid.delimiter) for i in columns]
    return np.vstack([np.column_stack(values), np.full(len(columns), np.nan)])[rows]


def _fields(graphs: GraphSet, table: Reading, rows: np.ndarray) -> dict[str, np.ndarray]:
    roles, ids = table.roles, node_ids(graphs)
    fields = {f"{role}s": _column(table, i, rows) for role, i in roles.items() if "_" in role}
    if (names := fields.get("node_names")) is not None:
        alike = pd.Series(table.body.cells(columns=roles["node_name"])).duplicated(keep=False)
        if "graph" not in roles and (alike := np.append(alike, False)[rows]).any():
            names = np.where(
                alike, [f"{x} {row + 1}" for x, row in zip(names, rows, strict=True)], names
            )
        halved = ids.dtype.kind == "i" and 2 * len(table.body) == np.ptp(ids) + 1
        if halved and (sides := _sides(graphs, ids)) is not None:
            names = names.astype(str).astype(object) + " " + sides
        fields["node_names"] = np.where((rows < 0) | (names == ""), ids, names)
    if len(axes := [roles[axis] for axis in "xyz" if axis in roles]) > 1:
        fields["node_places"] = _numbers(table, axes, rows)
    if numbered := [i for i in table.free if is_named(table, i, r"attribute\d+")]:
        fields["node_attributes"] = np.nan_to_num(_numbers(table, numbered, rows))
    return fields
