"""Cytoscape's simple interaction format: a node, a relation and one or more nodes on each line.

Fields are split by tabs if the file has any, and otherwise by blanks. The relation is the edge's
label, and a node alone on its line has no edges. Under a header that names the first three
columns, further columns are lost.
"""

import re

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted, from_edges, not_used
from mfd_core.graphs.direction import ROWS, Listing
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, signs, text
from mfd_core.io.columns import ROLE_NAMES, key
from mfd_core.io.options import Options

_COMMENT = re.compile(r"\s*(#+|%|//)( |$)")
_WORD = re.compile(r'"[^"]*"(?!\S)|\S+')
_SOURCE = ROLE_NAMES["source"] + r"|(node|gene|protein|participant|interactor)[a1]"
_RELATION = r"(interaction|relation(ship)?|edge)(type)?|type"
#: Cytoscape's protein to DNA, to reaction and so on; Pathway Commons' relations; and plain verbs.
_POINTING = re.compile(
    r"pd|pr|rc|cr|pm|mp|-+[>|]|controls-.+|catalysis-precedes|used-to-produce"
    r"|(activat|stimulat|regulat|phosphorylat)(es|ion)|inhibit(s|ion)|repress(es|ion)",
    re.I,
)


def parse(content: str, name: str, options: Options) -> GraphSet:
    rows, notes = _rows(content), []
    if rows and (_is_header(rows[0]) if options.header is None else options.header):
        notes.append("The first line was taken for a header.")
        notes += not_used("Columns", rows[0][3:])
        rows = [row[:3] for row in rows[1:]]
    if not rows:
        raise InputError("there is no graph in it.")
    _check_has_edges(rows)
    ids = list(dict.fromkeys(node for row in rows for node in (row[0], *row[2:])))
    numbered = text.typed(ids).dtype.kind == "i"
    if numbered:
        ids.sort(key=int)
    numbers = {node: i for i, node in enumerate(ids)}
    edges = [(numbers[row[0]], numbers[node], row[1]) for row in rows for node in row[2:]]
    limits.check_size(nodes=len(ids), edges=len(edges))
    notes += counted("Lines with a relation but no target", sum(len(row) == 2 for row in rows))
    relations = [relation for _, _, relation in edges]
    pointing = {word for word in set(relations) if _POINTING.fullmatch(word)}
    signed = options.sign is not False and signs.are_in("relation", set(relations))
    reason = f"relations such as {min(pointing, default='')!r} point one way"
    return from_edges(
        [len(ids)],
        [source for source, _, _ in edges],
        [target for _, target, _ in edges],
        list(map(signs.of, relations)) if signed else None,
        edge_labels=np.array(relations, object) if edges else None,
        listing=Listing("arcs", reason=reason) if pointing else ROWS,
        two_way=[relation not in pointing for relation in relations] if pointing else None,
        **options.rules,
        names=[name],
        node_names=text.typed(ids) if numbered else np.array(ids, object),
        notes=notes,
    )


def _rows(content: str) -> list[list[str]]:
    lines = [line.strip() for line in content.split("\n") if not _COMMENT.match(line)]
    tabbed = any("\t" in line for line in lines)
    rows = []
    for line in lines:
        fields = [_unquoted(f) for f in (line.split("\t") if tabbed else _WORD.findall(line))]
        if any(fields):
            # A relation may be empty, but a target may not.
            rows.append([*fields[:2], *filter(None, fields[2:])])
    return rows


def _unquoted(field: str) -> str:
    field = field.strip()
    return field[1:-1] if len(field) > 1 and field[0] == field[-1] == '"' else field


def _is_header(row: list[str]) -> bool:
    if len(row) < 3:
        return False
    return bool(re.fullmatch(_SOURCE, key(row[0])) and re.fullmatch(_RELATION, key(row[1])))


def _check_has_edges(rows: list[list[str]]) -> None:
    """A table under this extension must not pass for nodes without edges."""
    if any(len(row) > 2 for row in rows):
        return
    if any(len(row) == 2 for row in rows) or all(re.search("[,;|]", row[0]) for row in rows):
        raise InputError(
            "no line has a node, a relation and a node, split by tabs or blanks, as SIF asks. "
            "If this is a plain table, rename it to end in .csv."
        )
