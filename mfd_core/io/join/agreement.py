"""One decision for files that were each read on their own: on direction, time series, molecules."""

from collections import Counter, defaultdict

import numpy as np

from mfd_core.graphs.direction import BY_PAIRS, DROPPED, KEPT, STRAY, note_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import molecules, series
from mfd_core.io.options import SERIES_KINDS
from mfd_core.io.parts import Part

#: Among more tables than this, none is taken to repeat another's molecules.
MAX_COMPARED = 50


def on_direction(parts: list[Part]) -> tuple[dict[Part, bool], str]:
    """The files to read again, each with its `directed`; and the note for the whole collection.

    A list without a mutual pair is directed beside lists that are. A few pairs that are listed both
    ways are strays among many that are not. A file that declares itself undirected has no note,
    and one in another format says nothing about these.
    """
    formats = {part.report.format for part in parts if part.graphs and part.graphs.directed}
    files = {p: p.graphs for p in parts if p.graphs and p.report.format in formats}
    notes = {part: note_in(graphs.notes) for part, graphs in files.items()}
    directed = [part for part, graphs in files.items() if graphs.directed]
    guessed = [part for part, note in notes.items() if note.startswith(DROPPED)]
    if not directed or not guessed:
        return {}, ""
    pairs = sum(len(files[part].indices) // 2 for part in (*directed, *guessed))
    if all(notes[part].startswith(KEPT + BY_PAIRS) for part in directed) and (
        sum(_telling_pairs(files[part]) for part in directed) <= STRAY * pairs
    ):
        note = f"{DROPPED}only stray pairs are listed unlike the others."
        return dict.fromkeys(directed, False), note
    return dict.fromkeys(guessed, True), note_in(notes.values())


def _telling_pairs(graphs: GraphSet) -> int:
    """The fewest pairs that would have to be slips for the graphs to be undirected."""
    one_way = int(np.count_nonzero(graphs.arcs == 0))
    mutual = len(graphs.indices) // 2 - one_way
    return min(mutual, one_way) or mutual


def on_series(parts: list[Part]) -> dict[Part, str]:
    """The files to read again, each with its `kind`. Files of one name have as many regions each,
    and times that may differ. Failing that, most of them tell."""
    families, kinds = defaultdict(list), dict[Part, str]()
    for part in parts:
        if isinstance(part.error, series.Unoriented) or part.report.kind in (
            *SERIES_KINDS,
            "matrix",
        ):
            families[part.pattern].append(part)
    for family in families.values():
        unsure = [part.error for part in family if isinstance(part.error, series.Unoriented)]
        votes = Counter(part.report.kind for part in family if part.report.kind in SERIES_KINDS)
        if len(family) < 2 or 2 * (len(unsure) + votes.total()) <= len(family):
            continue
        rows, columns = _varying_sides(family)
        is_long = bool(unsure) and max(unsure[0].shape) >= 2 * min(unsure[0].shape)
        if not votes and is_long and not any(error.is_torn for error in unsure):
            votes = Counter(error.choices[0].options["kind"] for error in unsure)
        by_shape = [series.BY_COLUMN if rows else series.BY_ROW] * int(rows != columns)
        for kind in (by_shape or [kind for kind, _ in votes.most_common()])[:1]:
            kinds |= {
                part: str(kind)
                for part in family
                if part.report.kind != kind and not part.options.kind
            }
    return kinds


def _varying_sides(family: list[Part]) -> np.ndarray:
    """Whether the files differ in their numbers of rows, and of columns. That tells nothing where
    most of them show where their regions lie, as a subject may lack some."""
    varying, shown = np.zeros(2, bool), Counter(x.report.kind for x in family if x.report.named)
    if 2 * max(shown.values(), default=0) > len(family):
        return varying
    # An error's shape is that of the numbers alone, and a report's that of the table.
    unsure = [x.error.shape for x in family if isinstance(x.error, series.Unoriented)]
    read = [x.report.shape for x in family if not isinstance(x.error, series.Unoriented)]
    is_unanimous = not unsure and len({x.report.kind for x in family}) == 1
    if is_unanimous and len(read) > 2 and max(Counter(read).values()) == len(read) - 1:
        return varying  # One file that differs does not overrule them all.
    for shapes in unsure, read:
        varying |= np.ptp(shapes, axis=0) > 0 if shapes and all(shapes) else False
    return varying


def on_molecules(parts: list[Part]) -> dict[Part, str]:
    """The tables to read again as tables about graphs: each of their molecules is listed once, and
    is in another file of the same folder under the same name. Beside files of structures, such as
    an SD file, most will do."""
    smiles = {
        part: dict(zip(map(str, graphs.names), graphs.columns["smiles"], strict=True))
        for part in parts
        if (graphs := part.graphs) and "smiles" in graphs.columns and not part.options.kind
    }
    tables = [x for x in smiles if x.report.kind == "molecules"]
    kinds: dict[Part, str] = {}
    for table in reversed(tables if len(tables) <= MAX_COMPARED else []):
        beside = [x for x in smiles if x.file.folders == table.file.folders and x is not table]
        known = {name: each for x in beside if x not in kinds for name, each in smiles[x].items()}
        own = smiles[table]
        shared, has_structures = own.keys() & known.keys(), set(tables).isdisjoint(beside)
        enough = len(own) // 2 + 1 if has_structures else len(own)
        is_listed = len(own) == len(table.graphs or ()) and len(shared) >= enough
        if is_listed and all(molecules.are_one(own[name], known[name]) for name in shared):
            kinds[table] = "graphs"
    return kinds
