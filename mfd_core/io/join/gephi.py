"""A table of nodes beside a table of edges, as Gephi exports them: nodes.csv and edges.csv.

The nodes' columns mean what they do in GraphML, and nodes without an edge are kept.
"""

import re

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, merge_notes
from mfd_core.graphs.direction import other_notes
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, listed_once
from mfd_core.io.columns import key
from mfd_core.io.files import File
from mfd_core.io.formats.networks import Network, assemble
from mfd_core.io.options import Options
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.header import trimmed
from mfd_core.io.tables.numbers import typed

_IDS = ("id", "nodeid", "node", "name")


def partners(files: list[File]) -> dict[File, File]:
    """For each file of edges, the file of the same path but for "nodes" in place of "edges"."""
    by_path = {file.name.lower(): file for file in files}
    found = {}
    for path, file in by_path.items():
        twin = re.sub(r"(edge|link)(?=s?[^/]*\.(csv|tsv|txt|xlsx)$)", "node", path)
        if twin != path and twin in by_path:
            found[file] = by_path[twin]
    return found


def partner_sheets(sheets: list[Grid]) -> list[tuple[int, int]]:
    """The same for a workbook: the position of each sheet of edges, and of its sheet of nodes."""
    names = [str(sheet.sheet).lower() for sheet in sheets]
    twins = [re.sub(r"edge|link", "node", name) for name in names]
    return [(i, names.index(twin)) for i, twin in enumerate(twins) if twin in {*names} - {names[i]}]


def join(graph: GraphSet, nodes: Grid, node_label: str | None) -> GraphSet:
    """`graph`, which was read from an edge list, with the nodes of the table in `nodes`."""
    grid = trimmed(nodes)
    heads, body = list(grid.cells(0)), grid.cells(slice(1, None))
    keys = [key(head) for head in heads]
    column = next((keys.index(name) for name in _IDS if name in keys), None)
    if column is None:
        raise InputError("a table of nodes needs a column named Id.")
    values = {
        head: typed(body[:, i], grid.delimiter).tolist()
        for i, head in enumerate(heads)
        if i != column and head and any(body[:, i])
    }
    network = Network(directed=graph.directed)
    for row, node in enumerate(body[:, column]):
        network.add_node(node or None, {k: v[row] for k, v in values.items()}, grid.place(row + 1))
    assert graph.node_names is not None
    ids = [str(name) for name in graph.node_names]
    absent = [node for node in ids if node not in network.nodes]
    if len(absent) == len(ids):
        raise InputError(f"none of the edges' nodes is in the column {heads[column]!r}.")
    network.nodes |= {node: {} for node in absent}
    rows, weights = entry_rows(graph), amounts(graph)
    for entry in listed_once(graph).nonzero()[0]:
        label = {} if graph.edge_labels is None else {"label": graph.edge_labels[entry]}
        source, target = ids[rows[entry]], ids[graph.indices[entry]]
        network.add_edge(source, target, {"weight": weights[entry], **label}, "")
    joined = assemble([network], str(graph.names[0]), Options(node_label=node_label))
    notes = ["A table of nodes was joined to its table of edges."]
    notes += counted("Nodes that only the table of edges names", len(absent))
    notes += [note for note in other_notes(joined.notes) if note not in graph.notes]
    return joined.replace(
        labels=graph.labels, columns=graph.columns, notes=merge_notes([*graph.notes, *notes])
    )
