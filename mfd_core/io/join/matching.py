"""Which row of a table belongs to which graph."""

import dataclasses
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mfd_core.errors import InputError
from mfd_core.io.columns import ROW_NAMES, SESSION, SUBJECT, find, key
from mfd_core.io.files import stem
from mfd_core.io.tables.grid import Grid
from mfd_core.io.tables.numbers import counts_up, mostly_numbers

#: Only so many columns are searched for ids, and an id has at most so many parts.
MAX_COLUMNS, MAX_PARTS = 50, 6
#: A prefix that belongs to the id, such as a site's or a database's: NYU01 is not UCLA01.
_CODE = re.compile(r"(?!SUB|PAT|PID|ROI|F?MRI|D[TW]I|SCAN|CONN|MAT)[A-Z]{3,}")


@dataclass(frozen=True)
class Match:
    column: int
    #: Each graph's row, or −1.
    rows: np.ndarray
    #: Whether the ids were found inside the names, rather than being the names.
    loose: bool = False
    #: The column of sessions, where a subject has a row for each.
    session: int | None = None
    #: Whether only the ids' numbers were compared, and not their prefixes.
    by_number: bool = False
    #: An id and a name that were matched so, though their prefixes are different codes.
    unlike: tuple[str, str] | None = None

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.rows >= 0))

    def ids(self, grid: Grid) -> np.ndarray:
        """What tells the rows apart."""
        ids = grid.cells(columns=self.column)
        return ids if self.session is None else ids + " " + grid.cells(columns=self.session)


def match(
    grid: Grid, names: np.ndarray, paths: np.ndarray | None, column: int | None = None
) -> Match:
    """By the `column`, or the one that names most graphs. `paths` have their folders too."""
    texts = [str(name) for name in names]
    places = texts if paths is None else list(paths)
    tried = range(min(grid.width, MAX_COLUMNS)) if column is None else [column]
    columns = {i: grid.cells(columns=i) for i in tried}
    found = _best(columns, texts, places)
    found = found if column is None else dataclasses.replace(found, column=column)
    if not (rivals := _rivals(columns, found.column)):
        return found
    titled = _best(rivals, texts, places)
    serves = 2 * titled.count >= min(len(names), len(grid) - 1)
    # Subjects that fit no graph are another study's, whatever their rows' numbers are.
    of_subjects = find(SUBJECT, [cells[0] for cells in rivals.values()]) is not None
    return titled if serves or (found.loose and of_subjects) else found


def _rivals(columns: dict[int, np.ndarray], chosen: int) -> dict[int, np.ndarray]:
    """Plain numbers, such as those of the rows, fit names by chance. Columns of ids go first."""
    title, values = columns[chosen][0], columns[chosen][1:]
    if not len(values) or not mostly_numbers(values):
        return {}
    ids = {i: c for i, c in columns.items() if i != chosen and is_id_name(c[0]) and _holds_ids(c)}
    if key(title) == "id" and counts_up(values):
        return {i: cells for i, cells in ids.items() if re.fullmatch(SUBJECT, key(cells[0]))}
    return {} if is_id_name(title) else ids


def is_id_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{ROW_NAMES}|\w*id|sub\w*", key(name)))


def _holds_ids(cells: np.ndarray) -> bool:
    """A column that is named for ids may repeat more of them."""
    return len(set(cells)) >= (0.7 if is_id_name(cells[0]) else 0.9) * len(cells)


def _best(columns: dict[int, np.ndarray], names: list[str], places: list[str]) -> Match:
    """By whole names if that serves most graphs, else by ids inside them, else by numbers."""
    rows = len(next(iter(columns.values())))
    best = _most(_by_name(columns, names), len(names))
    if 2 * best.count > min(len(names), rows):
        return best
    if by_session := _by_session(columns, places):
        return by_session
    ids = {i: cells for i, cells in columns.items() if _holds_ids(cells)}
    best = _most([best, *(_inside(i, cells, places) for i, cells in ids.items())], len(names))
    if 2 * best.count > min(len(names), rows):
        return best
    likely = [i for i in ids if i == min(columns) or is_id_name(ids[i][0])]
    best = _most([best, *(_run_together(i, ids[i], places) for i in likely)], len(names))
    if best.count == len(names):
        return best
    found = _most([best, *(_by_number(i, ids[i], places) for i in likely)], len(names))
    return found if 2 * found.count >= min(len(names), rows - 1) else best


def _by_session(columns: dict[int, np.ndarray], places: list[str]) -> Match | None:
    """A row for each session of each subject, where the names hold both."""
    names = [columns[i][0] if i in columns else "" for i in range(max(columns) + 1)]
    subject, session = find(SUBJECT, names), find(SESSION, names)
    if subject is None or session is None or len(set(columns[subject])) == len(columns[subject]):
        return None
    pairs = zip(map(_bare, columns[subject]), map(_bare, columns[session]), strict=True)
    rows: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(pairs):
        # "HC1" and "PD1" have one number, so it names neither.
        same = pair not in rows or columns[subject][rows[pair]] == columns[subject][row]
        rows[pair] = row if same else -1
    found = []
    for place in places:
        bids = re.search(r"(?i)sub-([^\W_]+).*?ses-([^\W_]+)", place)
        parts = bids.groups() if bids else re.findall(r"(?i)(?:[a-z]+[-_]?)?\d+|[a-z]+", place)
        words = map(_bare, parts if bids else dict.fromkeys(parts))
        hits = {rows[pair] for pair in itertools.combinations(words, 2) if pair in rows}
        found.append(hits.pop() if len(hits) == 1 else -1)
    matched = Match(subject, np.array(found), loose=True, session=session)
    return matched if 2 * matched.count > len(places) else None


def _bare(id: str) -> str:
    """An id's number if it ends in one, and else its last word."""
    return _plain(re.sub(r".*?(\d+|[^\W\d_]+)$", r"\1", id))


def _most(matches: Iterator[Match] | list[Match], graphs: int) -> Match:
    best = Match(0, np.full(graphs, -1))
    for found in matches:
        best = found if found.count > best.count else best
        if best.count == graphs:
            break
    return best


def _by_name(columns: dict[int, np.ndarray], names: list[str]) -> Iterator[Match]:
    forms: list[Callable[[str], str]] = [str, _plain, lambda name: _plain(stem(name))]
    formed: dict[int, list[str]] = {}
    for column, cells in columns.items():
        for i, form in enumerate(forms):
            if i not in formed:
                formed[i] = list(map(form, names))
            rows = {form(cell): row for row, cell in enumerate(cells) if cell}
            yield Match(column, np.array([rows.get(name, -1) for name in formed[i]]))


def _plain(name: str) -> str:
    """Spreadsheets drop leading zeros, and people vary the case."""
    return name.lstrip("0") if name.isdecimal() else unicodedata.normalize("NFC", name).casefold()


def _inside(column: int, cells: np.ndarray, places: list[str]) -> Match:
    """An id such as "sub-01" among the parts of a name. A subject may have several graphs."""
    rows: dict[str, int] = {}
    for row, cell in enumerate(cells):
        parts = _parts(cell)
        for id in _joined(parts), _joined(parts[1:] if parts[:1] == ["sub"] else []):
            if len(id) > 1 and not id.isdecimal():
                same = id not in rows or cells[rows[id]] == cell
                rows[id] = row if same else -1
    found = np.array([_longest(_parts(place), rows) for place in places])
    shared = [row for row, count in Counter(found.tolist()).items() if count > 1 and row >= 0]
    if any(not re.search(r"\d|^sub\b", cells[row]) for row in shared):
        found[:] = -1  # A word that several names share is a class, not an id.
    return Match(column, found, loose=True)


def _longest(parts: list[str], rows: dict[str, int]) -> int:
    for length in range(min(MAX_PARTS, len(parts)), 0, -1):
        runs = {_joined(parts[i : i + length]) for i in range(len(parts) - length + 1)}
        if hits := {rows[run] for run in runs if run in rows}:
            return hits.pop() if len(hits) == 1 else -1
    return -1


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<!\d)0+(?=\d)", "", _plain(name) or "0"))


def _joined(parts: list[str]) -> str:
    """Only between two digits does a separator matter."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", "-".join(parts))


def _run_together(column: int, cells: np.ndarray, places: list[str]) -> Match:
    """BIDS allows no marks in an id, so that "002_S_0295" becomes "sub-ADNI002S0295"."""
    ids = {row: re.sub(r"[\W_]", "", cell).casefold() for row, cell in enumerate(cells)}
    rows = {id: row for row, id in ids.items() if id != cells[row].casefold() and len(id) > 5}
    lengths, found = set(map(len, rows)), []
    for place in places:
        endings = {w[-n:] for w in re.findall(r"[^\W_]+", place.casefold()) for n in lengths}
        hits = [rows[ending] for ending in endings if ending in rows]
        found.append(hits[0] if len(hits) == 1 else -1)
    return Match(column, np.array(found), loose=True)


def _by_number(column: int, cells: np.ndarray, places: list[str]) -> Match:
    """An id's number, whatever its prefix, at the one place in the names where it is one to one."""
    rows: dict[str, int] = {}
    for row, cell in enumerate(cells):
        if len(found := _numbers(re.sub(r"\.0$", "", cell))) == 1:
            same = found[0][1] not in rows or cells[rows[found[0][1]]] == cell
            rows[found[0][1]] = row if same else -1
    numbers = [_numbers(place) for place in places]
    options = []
    for slot in range(min(MAX_PARTS, max(map(len, numbers)))):
        picked = [each[slot] if slot < len(each) else ("", "") for each in numbers]
        hits = np.array([rows.get(number, -1) for _, number in picked])
        subjects = all(prefix in ("sub", "subj", "subject") for prefix, _ in picked)
        if subjects or len(set(hits[hits >= 0].tolist())) == np.count_nonzero(hits >= 0):
            unlike = _unlike(cells, places, hits, slot)
            matched = Match(column, hits, loose=True, by_number=True, unlike=unlike)
            options.append((subjects and matched.count > 0, matched))
    return _only_best(options, len(places))


def _unlike(
    cells: np.ndarray, places: list[str], hits: np.ndarray, slot: int
) -> tuple[str, str] | None:
    for i in np.flatnonzero(hits >= 0)[:200]:
        id, place = cells[hits[i]], places[i]
        theirs, ours = (re.findall(r"([A-Za-z]*)[-_ ]?\d+", each) for each in (id, place))
        one, other = theirs[0], ours[slot]
        if _CODE.fullmatch(one) and _CODE.fullmatch(other) and not (one in other or other in one):
            return id, place
    return None


def _only_best(options: list[tuple[bool, Match]], graphs: int) -> Match:
    """A number after "sub" outranks any other."""
    ranked = sorted(options, key=lambda option: (option[0], option[1].count), reverse=True)
    if len(ranked) > 1 and not ranked[0][0]:
        first, second = ranked[0][1], ranked[1][1]
        if first.count == second.count > 0 and (first.rows != second.rows).any():
            raise InputError(
                "its ids fit two different numbers in the graphs' names. Write the names out."
            )
    return ranked[0][1] if ranked else Match(0, np.full(graphs, -1))


def _numbers(name: str) -> list[tuple[str, str]]:
    """Each number in a name, without its padding, after the word that stands before it."""
    return re.findall(r"([a-z]*)[-_ ]?0*(\d+)", name.casefold())
