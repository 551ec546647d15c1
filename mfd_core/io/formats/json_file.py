"""JSON and JSON Lines, and which of the formats that are written in them a file is in.

Matrices as nested lists, and lists of records that are rows of a table, are read here. For the
rest, see `edge_index`, `karate` and `nodelink`.
"""

import json
import re
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.build import not_used
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.formats import edge_index, karate, nodelink
from mfd_core.io.formats.networks import assemble
from mfd_core.io.options import Options, is_given
from mfd_core.io.refusals import NotGraphs, Unplaced
from mfd_core.io.tables.choose import read_rows

#: What may stand before a document: blanks, and lines of comment.
_START = re.compile(r"(?:\s++|(?://|#).*)*+(?=\S)")


def parse(content: str, name: str, options: Options) -> GraphSet:
    try:
        return _to_graphs(_load(content), name, options)
    except RecursionError:
        raise limits.LimitError("the JSON is nested too deeply.") from None


def _to_graphs(top: Any, name: str, options: Options) -> GraphSet:
    records = top if isinstance(top, list) else edge_index.by_rows(top) or [top]
    if records and isinstance(records[0], dict) and isinstance(records[0].get("edge_index"), list):
        return edge_index.from_records(records, name, options)
    if matrices := _matrices(top, name, options):
        return to_graphset(matrices, directed=options.directed)
    is_table = isinstance(top, list) and top and all(isinstance(row, dict) for row in top)
    networks = karate.networks_in(top) or nodelink.networks_in(top)
    asked = any(map(is_given, (options.source, options.target, options.graph)))
    if is_table and (not networks or (asked and nodelink.is_edge(top[0]))):
        return _from_table(top, name, options)
    if not networks:
        raise NotGraphs('the JSON holds no graph: expected "nodes" with "links" or "edges".')
    return assemble(networks, name, options)


def _load(content: str) -> Any:
    """The one document, or a list of them."""
    documents, at = [], 0
    decoder = json.JSONDecoder(strict=False)
    try:
        while start := _START.match(content, at):
            document, at = decoder.raw_decode(content, start.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno:,}, column {error.colno:,}"
        raise InputError(f"{place}: the JSON is faulty ({error.msg}).") from None
    except ValueError as error:
        raise InputError(f"the JSON is faulty ({error}).") from None
    return documents[0] if len(documents) == 1 else documents


def _is_square(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    rows = all(isinstance(row, list) and len(row) == len(value) for row in value)
    return rows and all(isinstance(cell, int | float) for row in value for cell in row)


def _is_binary(matrix: list[list[Any]]) -> bool:
    return all(cell in (0, 1) for row in matrix for cell in row)


def _matrices(top: Any, name: str, options: Options) -> dict[str, Any]:
    """One matrix, or several under their names. Up to 3×3, numbers may as well be edges."""
    named = top if isinstance(top, dict) and not nodelink.is_graph(top) else {name: top}
    if options.kind == "edges" or not named or not all(map(_is_square, named.values())):
        return {}
    size = max(map(len, named.values()))
    if size == 2 and named is top:
        return {}
    if size > 3 or options.kind == "matrix" or all(map(_is_binary, named.values())):
        return named
    if size == 3:
        raise InputError('3×3 numbers may be either. Set kind="matrix" or kind="edges".')
    return {}


def _from_table(records: list[dict[str, Any]], name: str, options: Options) -> GraphSet:
    nested = {key for row in records for key, v in row.items() if isinstance(v, list | dict)}
    keys = list(dict.fromkeys(key for row in records for key in row if key not in nested))
    limits.check(len(keys) * len(records), limits.MAX_CELLS, "cells")
    rows: list[list[Any]] = [keys, *([row.get(key) for key in keys] for row in records)]
    try:
        graphs = read_rows([[_cell(value) for value in row] for row in rows], name, options)
    except Unplaced as error:
        # Lists of records lie beside graphs for many purposes.
        error.wordy = True
        raise
    return graphs.replace(notes=(*graphs.notes, *not_used("Nested values", sorted(nested))))


def _cell(value: Any) -> str:
    return "" if value is None else str(value).encode(errors="replace").decode()
