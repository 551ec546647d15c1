"""Whether a table's first row names its columns."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from mfd_core.io.columns import (
    COORDINATES,
    NODE,
    ROLE_NAMES,
    ROW_NAMES,
    SUBJECT,
    find,
    key,
    pointing,
)
from mfd_core.io.tables import trim
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import are_times, counts_up, is_number, mostly_numbers

_NOUNS = (
    r"(person|friend|user|follow(er|ee|ed|ing)|character|actor|movie|author|paper|gene|protein|"
    r"regulator|tf|drug|city|country|airport|region|roi|node|vertex|neighbou?r|employee|manager|"
    r"predator|prey|ego|alter|winner|loser|item|cit(ing|ed)|pre|post)(id|name)?"
)
#: How the names of two columns differ when they are the ends of edges.
_ENDINGS = (("1", "2"), ("a", "b"), ("u", "v"), ("i", "j"), ("x", "y"), ("0", "1"))
_PREFIXES = (
    ("source", "target"),
    ("src", "dst"),
    ("from", "to"),
    ("pre", "post"),
    ("ego", "alter"),
)
_ID_TITLES = rf"{SUBJECT}|{NODE}|index|(?!g$)({ROW_NAMES})"


def names(grid: Grid, header: bool) -> list[str]:
    """Distinct names: the header's, or "column 1" and so on."""
    found: dict[str, None] = {}
    for i, cell in enumerate(grid.cells(0), 1):
        name = cell if header and cell else f"column {i}"
        while name in found:
            name += f" ({i})"
        found[name] = None
    return list(found)


def body(grid: Grid, header: bool) -> Grid:
    """The rows that hold data. Files joined end to end repeat their header."""
    if not header:
        return grid
    first = grid.cells(0)
    if first[0] and not grid.holds(first[:1], slice(1, None), 0):
        return grid.rows(slice(1, None))
    alike = pc.equal(grid.column(0).fill_null(""), first[0]).to_numpy(zero_copy_only=False)
    if np.count_nonzero(alike) == 1:
        return grid.rows(slice(1, None))
    alike[alike.copy()] = (grid.cells(alike) == first).all(axis=1)
    return grid.rows(~alike)


def names_roles(row: Sequence[str] | np.ndarray) -> bool:
    """Whether a row names the ends of edges, or SMILES, beyond doubt."""
    cells = [cell for cell in row[:200] if len(cell) < 40 and cell[:1] not in "0123456789"]
    keys = set(map(key, cells))
    numbered = {"vertex1", "vertex2"} <= keys and "vertex3" not in keys
    ends = all(find(ROLE_NAMES[end], cells) is not None for end in ("source", "target"))
    spelled = any("smiles" in key(name) and len(name.split()) < 3 for name in cells)
    return ends or numbered or spelled


def twins(row: Sequence[str]) -> tuple[int, int] | None:
    """Two columns named as a pair: "gene1" and "gene2", "u" and "v", "pre_id" and "post_id"."""
    keys = [key(name) for name in row[:200]]
    for i, name in enumerate(keys):
        others = [name[:-1] + two for one, two in _ENDINGS if name.endswith(one)]
        others += [name.replace("1", "2", 1)]
        others += [two + name[len(one) :] for one, two in _PREFIXES if name.startswith(one)]
        twin = next((other for other in others if other != name and other in keys), None)
        # With a third of the kind, as in "c_R, c_G, c_B, c_A", they are a series and not a pair.
        series = [other for other in keys if other[:-1] == name[:-1] != ""]
        if twin and not is_number(name) and len(series) < 3:
            return i, keys.index(twin)
    return None


def twins_among(names: Sequence[str], columns: Sequence[int]) -> tuple[int, int] | None:
    return twins([name if i in columns else "" for i, name in enumerate(names)])


def from_comment(grid: Grid) -> Grid:
    """NumPy, SNAP and STRING write the column names as the last comment."""
    if not grid.comments:
        return grid
    line = grid.comments[-1].lstrip("#%/ \t")
    cells = line.split(grid.delimiter) if grid.delimiter in line.strip(" ") else line.split()
    row = [cell.strip() for cell in cells]
    if len(row) != grid.width or names_roles(grid.head[0]):
        return grid
    # "#a1,a2" may be an edge that someone took out.
    paired = twins(row) is not None and not grid.holds(row, slice(None), slice(2))
    return grid.below(row) if names_roles(row) or (paired and len(key(row[0])) > 3) else grid


def below_titles(grid: Grid) -> tuple[str, ...]:
    """Between blanks, a title splits like any row. This is a header that stands below such rows."""
    filled = (grid.index[:30] >= 0).sum(axis=1)
    top = int(np.argmax(filled == filled[-1]))
    if grid.delimiter != " " or not 0 < top < len(grid) - 3:
        return ()
    return tuple(grid.head[top]) if names_graph_table(grid.rows(slice(top, 300)).cropped()) else ()


def trimmed(grid: Grid) -> Grid:
    """A table of subjects or of nodes, with its header, if any, in the first row."""
    return _in_one_row(trim.aligned(trim.untitled(grid)))


def _in_one_row(grid: Grid) -> Grid:
    """A header that has group names above the columns' own.

    Each column takes its lowest name, after its group's where two would be alike.
    """
    depth = _header_depth(grid)
    if depth == 1:
        return grid
    top = grid.cells(slice(depth))
    own = [next(filter(None, column[::-1]), "") for column in top.T]
    groups: Iterator[str] = itertools.accumulate(top[0], lambda left, cell: cell or left)
    counts = Counter(own)
    row = [
        f"{group} {name}".strip() if name and counts[name] > 1 else name
        for group, name in zip(groups, own, strict=True)
    ]
    note = f"The first {depth} rows were read as one header."
    return grid.rows(slice(depth, None)).below(row).noting(note)


def _header_depth(grid: Grid) -> int:
    if len(grid) < 4 or grid.width < 2:
        return 1
    first, second, third = grid.head[:3]
    if any(map(is_number, (*first, *second))):
        return 1
    spanned = (first == "") | np.r_[False, first[1:] == first[:-1]]
    if _titles_ids(grid, 1):
        stacked = spanned.any() or not _titles_ids(grid, 0)
    else:
        # The ids' title is merged down, or else missing. A row of units fills no gap above it.
        stacked = not second[0] and (spanned[1:] & (second[1:] != "")).any()
    if not stacked:
        return 1
    # pandas writes the name of the index in a row of its own.
    return 3 if not (first[0] or second[0]) and third[0] and not any(third[1:]) else 2


def _titles_ids(grid: Grid, row: int) -> bool:
    """Whether a row has a title of ids, above values that mostly differ."""
    for i, cell in enumerate(grid.head[row]):
        below = set(grid.head[row + 1 :, i])
        is_class = cell in below or (i > 0 and key(cell) == "patient")
        varied = 2 * len(below) > len(grid.head) - row - 1
        if re.fullmatch(_ID_TITLES, key(cell)) and varied and not is_class:
            return True
    return False


def names_graph_table(grid: Grid) -> bool:
    """Whether the first row of a table of graphs is a header, though it names no role."""
    if len(grid) < 2:
        return False
    if _has_row_numbers(grid) or _has_column_numbers(grid):
        return True
    first = list(grid.head[0])
    if any(map(is_number, first)) or grid.holds(first[:2], slice(1, None), slice(2)):
        return False
    rest = grid.head[1:]
    if any(cell and _holds_values(rest[:, i], cell) for i, cell in enumerate(first)):
        # "a b" above "c d 2" is an edge without a weight.
        return bool(grid.lengths[0] == grid.width) or mostly_numbers(rest[:, 0])
    return _has_familiar_words(first) or _has_twins_of_its_own(first, rest)


def names_any_table(grid: Grid) -> bool:
    """The same for a table of anything, such as texts."""
    first = grid.cells(0)
    if first[0] == "" and grid.width > 1:
        return True
    if any(is_number(cell) for cell in first):
        rest = grid.head[1:]
        return any(
            not is_number(c) and mostly_numbers(rest[:, i]) for i, c in enumerate(grid.head[0])
        )
    recurs = (body(grid, True).cells() == first).any()
    return not recurs and all(len(cell) < 60 and cell[-1:] not in ("?", "!") for cell in first)


def _holds_values(cells: np.ndarray, name: str) -> bool:
    coded = len(cells) > 4 and all(re.search(r"\d", cell) for cell in cells)
    if coded and name.isalpha() and len(name) > 1:  # A word above ids such as "n12".
        return True
    return mostly_numbers(cells) or (are_times(cells) and not are_times(np.array([name])))


def _has_row_numbers(grid: Grid) -> bool:
    return grid.head[0, 0] == "" or (trim.aligned(grid) is not grid and counts_up(grid.head[1:, 0]))


def _has_column_numbers(grid: Grid) -> bool:
    """The names that pandas gives to unnamed columns."""
    return counts_up(grid.head[0]) and not any(map(is_number, grid.head[1:51, :2].ravel()))


def _has_familiar_words(first: list[str]) -> bool:
    familiar = f"{ROLE_NAMES['label']}|{ROW_NAMES}|{NODE}|{COORDINATES}"
    if find(familiar, [cell for cell in first if len(cell) > 1]) is not None:
        return True
    nouns = all(re.fullmatch(_NOUNS, key(cell)) for cell in first[:2])
    return nouns or bool(pointing(first)) or {"subject", "object"} <= set(map(key, first))


def _has_twins_of_its_own(first: list[str], rest: np.ndarray) -> bool:
    """Unlike "gene1 gene2" above "gene3 gene4"."""
    if (pair := twins(first)) is None:
        return False
    if first[pair[0]] == "V1":
        return not any(re.fullmatch(r"V\d+", cell) for cell in rest[:50, :2].ravel())
    prefix = first[pair[0]][:-1]
    alike = re.compile(re.escape(prefix) + r"\w+")
    return len(key(prefix)) > 1 and not any(map(alike.fullmatch, rest[:50].ravel()))
