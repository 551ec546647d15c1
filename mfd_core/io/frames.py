"""Graphs in memory. A DataFrame of edges goes through the rules for any table."""

import dataclasses
from typing import Any

import pandas as pd
import pyarrow as pa

from mfd_core.errors import InputError
from mfd_core.graphs import convert
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import timed
from mfd_core.io.columns import pointing
from mfd_core.io.options import Column, Options
from mfd_core.io.tables import choose, header
from mfd_core.io.tables.grid import from_table
from mfd_core.io.tables.reading import Reading


def as_graphs(
    graphs: Any,
    *,
    directed: bool | None = None,
    repeats: str | None = None,
    node_label: str | bool | None = None,
    weight: Column = None,
    source_column: Column = None,
    target_column: Column = None,
    graph: Column = None,
    sign: Column = None,
    window: float | str | None = None,
    time: Column = None,
    step: float | str | None = None,
    dayfirst: bool | None = None,
) -> GraphSet:
    """A collection from graphs in memory. A graph is one of these:

    - a NetworkX or igraph graph, with "label" and "attributes" on nodes, and "weight" and "label"
      on edges;
    - an adjacency matrix: an array, nested lists, a DataFrame or a SciPy sparse matrix;
    - PyTorch Geometric's `Data`, or a dict with "edge_index". Batches and datasets hold several;
    - an RDKit molecule.

    Parameters:
        graphs: One graph, a list, a 3-D stack, or a dict of named graphs. One DataFrame with a
            row for each edge is read as a file would be.
        node_label, weight: The node value and the edge value or column to use, or False for none.
        source_column, target_column, graph, sign: Columns of a DataFrame of edges.
        directed, repeats, window, time, step, dayfirst: As in `read_graphs`. With `window`, a
            NetworkX graph's edges must carry their times.

    Returns:
        A `GraphSet`, whose `notes` say what was assumed or changed.

    Example:
        >>> mfd.as_graphs({"pair": [[0, 1], [1, 0]]}).names.tolist()
        ['pair']
    """
    options = Options(
        directed=directed, repeats=repeats, window=window, time=time, step=step, dayfirst=dayfirst
    )
    columns = {"source": source_column, "target": target_column, "graph": graph, "sign": sign}
    roles: dict[str, Any] = {role: name for role, name in columns.items() if name is not None}
    options = dataclasses.replace(options, weight=weight, **roles)
    cutting = window is not None or time is not None
    if cutting and hasattr(graphs, "nodes") and hasattr(graphs, "edges"):
        import networkx as nx

        if directed is None:
            options = dataclasses.replace(options, directed=graphs.is_directed())
        graphs = nx.to_pandas_edgelist(graphs)
    if isinstance(graphs, pd.DataFrame) and (cutting or roles or _lists_edges(graphs)):
        if node_label:
            raise InputError("node_label= names a value of nodes, and a table of edges has none.")
        return timed.cut(_of_edges(graphs, options), options)
    if roles:
        raise InputError("source_column, target_column, graph and sign need a DataFrame of edges.")
    graphs = convert.to_graphset(graphs, node_label=node_label, weight=weight, **options.rules)
    return timed.cut(graphs, options)


def _lists_edges(frame: pd.DataFrame) -> bool:
    names = list(map(str, frame.columns))
    return len(frame) != len(names) and (header.names_roles(names) or bool(pointing(names)))


def _of_edges(frame: pd.DataFrame, options: Options) -> GraphSet:
    named = not isinstance(frame.columns, pd.RangeIndex)
    if isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.rename_axis(frame.index.name or "time").reset_index()
    if frame.empty:
        raise InputError("The table of edges is empty.")
    columns = [
        pa.array(values.astype("string") if values.dtype == object else values, from_pandas=True)
        for _, values in frame.items()
    ]
    grid = from_table(pa.table(columns, list(map(str, frame.columns))))
    table = Reading(grid, header=True, named=True) if named else Reading(grid.rows(slice(1, None)))
    return choose.build(choose.settle(table, options), "Edges", options)
