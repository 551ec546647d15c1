"""A reading against the data, whoever proposed it: what speaks against it, or leaves it open."""

import itertools
import re

import numpy as np
import pyarrow.compute as pc

from mfd_core.errors import InputError
from mfd_core.io import text
from mfd_core.io.columns import COORDINATES, NODE, find, key
from mfd_core.io.options import Options, is_given
from mfd_core.io.refusals import Choice, Unsettled
from mfd_core.io.tables import extras, smiles
from mfd_core.io.tables.evidence import is_named, sample
from mfd_core.io.tables.numbers import (
    are_dates,
    are_fractions,
    are_times,
    is_number,
    is_value,
    mostly_numbers,
)
from mfd_core.io.tables.reading import Reading


def objection(found: Reading, options: Options) -> str | None:
    """Why two columns are not the ends of edges. What the user has stated is believed."""
    stated = options.kind or is_given(options.source) or is_given(options.target)
    if found.kind != "edges" or stated:
        return None
    checks = [unused_smiles, mostly_loops, names_on_both_axes]
    if not found.named:
        checks += [coordinates, counts, fractions, times, names_and_values, listed_nodes]
    return next(filter(None, (check(found) for check in checks)), None)


def check_settled(found: Reading, options: Options) -> None:
    """Ask, if an unused column could have named the graphs or weighed the edges."""
    if options.states_roles or two_nodes(found):
        return
    graphs = [] if found.graph_columns else extras.could_name_graphs(found)[:2]
    weights = [] if "weight" in found.roles else extras.could_be_weights(found)[:2]
    if not (graphs or weights):
        return
    by_graph = [Choice(f"a graph for each {found.title_of(i)}", {"graph": i}) for i in graphs]
    by_weight = [Choice(f"weights from {found.title_of(i)}", {"weight": i}) for i in weights]
    by_graph += [Choice("one graph", {"graph": False})] * bool(graphs)
    by_weight += [Choice("no weights", {"weight": False})] * bool(weights)
    choices = [
        Choice(f"{one.words}, with {other.words}", {**one.options, **other.options})
        for one, other in itertools.product(by_graph, by_weight)
    ]
    doubts = [
        f"{' or '.join(map(found.title_of, columns))} {could}"
        for columns, could in ((graphs, "could name several graphs"), (weights, "could be weights"))
        if columns
    ]
    raise Unsettled(
        f"it is not clear how to read its edges: {', and '.join(doubts)}.",
        choices or by_graph or by_weight,
    )


def check_rows(found: Reading) -> None:
    """Refuse a line of text among the edges, such as a program's complaint."""
    body = found.body
    usual = int(np.median(body.lengths[:200]))
    longer = np.flatnonzero((body.lengths > usual) & bool(body.delimiter))
    odd = [row for row in longer[:20] if not any(map(is_value, body.cells(row)[usual:]))]
    odd = [row for row in odd if 4 * len(longer) <= len(body) and any(body.cells(row)[usual:])]
    odd = [] if found.header and body.delimiter != " " else odd
    if not odd and body.delimiter == " " and pc.ends_with(body.values, ":").true_count:
        marked = pc.ends_with(body.column(found.roles["source"]), ":").fill_null(False)
        odd = list(np.flatnonzero(marked)) if mostly_numbers(_ends(found)) else []
    if odd:
        line = " ".join(filter(None, body.cells(odd[0])))
        raise InputError(f"{body.place(odd[0])}: {text.some([repr(line)])} is unlike the edges.")


def coordinates(found: Reading) -> str | None:
    places = all(is_named(found, column, COORDINATES) for column in _columns(found))
    return "its columns hold coordinates, and not nodes" if places else None


def unused_smiles(found: Reading) -> str | None:
    """A network may carry SMILES, but then its ends recur, or each of one end has its own."""
    column = smiles.column_of(found)
    if column is None or column in _columns(found):
        return None
    first, second = _ends(found).T
    plain = {key(found.names[end]) for end in _columns(found)} == {"source", "target"}
    if (plain or not mostly_numbers(first)) and set(first) & set(second) - {""}:
        return None
    structures = found.body.cells(slice(200), column)
    if plain and any(_one_for_each(structures, end) for end in (first, second)):
        return None
    return f"the SMILES in {found.title_of(column)} would be left unused"


def _one_for_each(values: np.ndarray, nodes: np.ndarray) -> bool:
    return len(set(zip(nodes, values, strict=True))) == len(set(nodes))


def mostly_loops(found: Reading) -> str | None:
    """One loop on each node, beside about as many edges, is as it should be."""
    if len(found.body) < 3 or not np.equal(*_ends(found).T).any():
        return None
    some = found.body.rows(slice(None, None, 1 + len(found.body) // 100_000))
    codes = some.codes(_columns(found))[0]
    looped = codes[(codes[:, 0] == codes[:, 1]) & (codes[:, 0] >= 0), 0]
    others = len(codes) - len(looped)
    if len(looped) <= others or len(np.unique(looped)) == len(looped) <= 2 * others:
        return None
    return f"{len(looped) / len(codes):.0%} of the edges would join a node to itself"


def names_on_both_axes(found: Reading) -> str | None:
    """Rows that are named as the columns of numbers are: a matrix, though not a whole one."""
    ends = {found.names[column] for column in _columns(found)}
    if not found.header or not mostly_numbers(_ends(found)):
        return None
    for column in {0, found.grid.width - 1} - set(_columns(found)):
        if not ends <= set(found.body.head[:, column]) or not found.body.is_unique(column):
            continue
        rows, above = set(found.body.cells(columns=column)), set(found.names)
        odd = sorted(rows ^ (above - {found.names[column]}))
        fault = f"there is not both a row and a column for {odd[0]!r}" if odd else "they come last"
        return f"its rows have the names of its columns, as in a matrix, but {fault}"
    return None


def two_nodes(found: Reading) -> bool:
    many = found.kind == "edges" and len(found.body) > 4
    return many and set(_ends(found)[1:].ravel()) <= {"0", "1"}


def counts(found: Reading) -> str | None:
    """Zeros and ones, or many columns with many zeros in each, are rather a matrix."""
    head = found.body.head
    if two_nodes(found) and set(head.ravel()) <= {"0", "1"} and "graph" not in found.roles:
        return "the only nodes would be 0 and 1"
    sparse = [i for i, cells in enumerate(head.T) if "0" in cells and mostly_numbers(cells)]
    if min(len(sparse), len(head)) < 4 or not set(_columns(found)) <= set(sparse):
        return None
    zeros = (head[:, _columns(found)] == "0").mean(axis=0).min()
    return "its columns hold counts, many of them 0, and not nodes" if zeros > 0.3 else None


def fractions(found: Reading) -> str | None:
    for column, cells in zip(_columns(found), _ends(found).T, strict=True):
        if are_fractions(cells):
            return f"{found.title_of(column)} holds fractions, such as {cells[0]}, and not nodes"
    return None


def times(found: Reading) -> str | None:
    """Long numbers may be ids, unless they come in order and the other end's do not."""
    for column, cells, others in zip(
        _columns(found), _ends(found).T, _ends(found).T[::-1], strict=True
    ):
        ordered = len(cells) > 2 and found.grid.width > 2 and list(cells) == sorted(cells)
        ordered = ordered and set(cells).isdisjoint(others)
        if (are_dates(cells) or (are_times(cells) and ordered)) and not are_times(others):
            return f"{found.title_of(column)} holds times, such as {cells[0]}, and not nodes"
    return None


def names_and_values(found: Reading) -> str | None:
    """Each name once with a number, under a header: a list of volumes, say."""
    first, second = _ends(found).T
    if (
        not found.header
        or len(first) < 4
        or any(map(is_number, first))
        or not mostly_numbers(second)
    ):
        return None
    if all(found.body.is_unique(column) for column in _columns(found)):
        return f"each row has a name and a number of its own, such as {first[0]} and {second[0]}"
    return None


def listed_nodes(found: Reading) -> str | None:
    """A row for each node of each graph, with something about it that is no node."""
    if "graph" not in found.roles or find(NODE, found.names) != found.roles["source"]:
        return None
    rows = found.body.cells(slice(200), [found.roles["graph"], found.roles["source"]])
    other = key(found.names[found.roles["target"]])
    linked = re.search(r"node|vertex|atom|neighbo|parent|next|target|dst", other)
    if linked or len(set(map(tuple, rows))) < len(rows):
        return None
    return (
        f"it has one row for each {found.title_of(found.roles['source'])}, as a table of nodes has"
    )


def is_prose(found: Reading) -> bool:
    """Words, with no number among them and no name that recurs."""
    cells = found.body.head[:50]
    words = [cell for cell in cells.ravel() if cell]
    if found.header or any(map(is_value, words)) or len(set(words)) < len(words):
        return False
    return cells.shape[1] > 2 or any(len(cell.split()) > 3 for cell in words)


def _columns(found: Reading) -> list[int]:
    return [found.roles["source"], found.roles["target"]]


def _ends(found: Reading) -> np.ndarray:
    return np.column_stack([sample(found, column) for column in _columns(found)])
