"""Finding the graphs that version 1 of the kept work was done on, in files that now read better.

It knows launched files by a hash of their graphs' content, which any better reading changes: a
name for each region, a node without edges, a molecule without its hydrogens.
"""

import functools
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mfd_core.io.columns import ROLE_NAMES, find
from mfd_core.io.options import SERIES_KINDS, SIDE_KINDS
from mfd_core.session import kept, reading, source
from mfd_core.session.originals import Originals

_THEN = {"directed": False, "repeats": "mean", "sign": False, "layer": False}
_AS_EDGES = {"kind": "edges", "header": False, "source_column": 0, "target_column": 1}
#: Readings that leave out what version 1 did not see, the likeliest first.
READINGS = [
    reading.to_text(_THEN | dict.fromkeys(unseen, False))
    for unseen in ((), ("graph",), ("weight",), ("graph", "weight"))
]


@functools.cache
def outcome(paths: tuple[str, ...], asked: str) -> tuple[str, int]:
    """The view's "launched" under a reading, and the number of graphs."""
    graphs = source.report_of(Originals(paths), asked).graphs
    return (graphs.content_digest[:8], len(graphs)) if graphs else ("", 0)


def today(paths: tuple[str, ...], launched: str, entry: kept.Entry | None) -> list[str]:
    """The "reading" and "launched" that stand for version 1's `launched`, if any do.

    The graphs are the same if their hash is. They also are if the entry was made on these paths,
    no file there has changed since, and there are as many graphs as it says.
    """
    if entry and entry.former[:1] == [launched]:
        return entry.former[1:]
    if not entry or entry.version != 1 or entry.view.get("launched") != launched:
        return [READINGS[0], launched] if outcome(paths, READINGS[0])[0] == launched else []
    tried = []
    for asked in itertools.chain(READINGS, _with_false_graph(paths)):
        if outcome(paths, asked)[0] == launched:
            return [asked, launched]
        tried.append(asked)
    said = re.match(r"[\d,]+(?= graph)", entry.detail)
    if said and entry.paths == list(paths) and _last_change(paths) < entry.used:
        for asked in tried:
            digest, count = outcome(paths, asked)
            if count == int(said[0].replace(",", "")):
                return [asked, digest]
    return []


def _with_false_graph(paths: tuple[str, ...]) -> Iterator[str]:
    """Version 1 could take a side table for edges or molecules, and time series for triangles. Its
    selections count those graphs too."""
    files = source.report_of(Originals(paths), READINGS[0]).files
    sides = [file for file in files if file.kind in SIDE_KINDS and file.columns]
    for file, how in itertools.product(sides[:3], (_AS_EDGES, {"kind": "edges"})):
        asked = reading.to_text(_THEN | {"files": {file.name: how}})
        if not source.report_of(Originals(paths), asked).problems:
            yield asked
    if named := [x.name for x in sides if find(ROLE_NAMES["smiles"], x.columns) is not None]:
        yield reading.to_text(_THEN | {"files": {name: {"kind": "molecules"} for name in named}})
    if any(file.kind in SERIES_KINDS or file.offers for file in files):
        yield reading.to_text(_THEN | {"kind": "upper-triangles"})


def _last_change(paths: Sequence[str]) -> float:
    """A file that was moved into place keeps its time of writing, but not its `st_ctime`."""
    files = [Path(path) for path in paths if not os.path.isdir(path)]
    files += [x for path in paths for x in Path(path).rglob("[!.]*") if x.is_file()]
    try:
        return max(max(file.stat().st_mtime, file.stat().st_ctime) for file in files)
    except (OSError, ValueError):
        return float("inf")
