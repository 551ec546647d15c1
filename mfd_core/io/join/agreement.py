"""One decision on direction for files that were each read on their own."""

import numpy as np

from mfd_core.graphs.direction import BY_PAIRS, DROPPED, KEPT, STRAY, note_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.parts import Part


def overruled(parts: list[Part]) -> tuple[dict[str, bool], str]:
    """The files to read again, each with its `directed`; and the note for the whole collection.

    A list without a mutual pair is directed beside lists that are. A few pairs that are listed both
    ways are strays among many that are not. A file that declares itself undirected has no note,
    and one in another format says nothing about these.
    """
    formats = {part.report.format for part in parts if part.graphs and part.graphs.directed}
    files = {p.report.name: p.graphs for p in parts if p.graphs and p.report.format in formats}
    notes = {name: note_in(graphs.notes) for name, graphs in files.items()}
    directed = [name for name, graphs in files.items() if graphs.directed]
    guessed = [name for name, note in notes.items() if note.startswith(DROPPED)]
    if not directed or not guessed:
        return {}, ""
    pairs = sum(len(files[name].indices) // 2 for name in (*directed, *guessed))
    if all(notes[name].startswith(KEPT + BY_PAIRS) for name in directed) and (
        sum(_telling_pairs(files[name]) for name in directed) <= STRAY * pairs
    ):
        note = f"{DROPPED}only stray pairs are listed unlike the others."
        return dict.fromkeys(directed, False), note
    return dict.fromkeys(guessed, True), note_in(notes.values())


def _telling_pairs(graphs: GraphSet) -> int:
    """The fewest pairs that would have to be slips for the graphs to be undirected."""
    one_way = int(np.count_nonzero(graphs.arcs == 0))
    mutual = len(graphs.indices) // 2 - one_way
    return min(mutual, one_way) or mutual
