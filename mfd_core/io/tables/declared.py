"""What a table of edges says about their direction, apart from how it lists its pairs."""

import re
from collections import Counter

import numpy as np

from mfd_core.graphs.direction import EDGES, ROWS, Listing
from mfd_core.io.columns import find, key, pointing
from mfd_core.io.tables.grid import SAMPLE
from mfd_core.io.tables.reading import Reading

#: The comment with which KONECT or SNAP opens a file.
_COMMENT = re.compile(r"%\s*(a?sym|bip)\b|[#%/]+\s*((?:un)?directed)\s*(?:graph|network|$)", re.I)
_TYPES = {"directed": False, "undirected": True, "mutual": True}


def type_column(found: Reading) -> int | None:
    """Gephi's, which says of each edge whether it is directed."""
    column = find("(edge)?type", found.names)
    return column if column in found.free and _usual_type(found, column) in _TYPES else None


def _usual_type(found: Reading, column: int) -> str:
    return Counter(map(key, found.body.cells(slice(SAMPLE), column))).most_common(1)[0][0]


def listing_of(found: Reading) -> tuple[Listing, np.ndarray | None]:
    """How it lists its edges, and a mask of any rows that are said to go both ways."""
    if (column := type_column(found)) is not None:
        (codes, words), usual = found.body.codes(column), _TYPES[_usual_type(found, column)]
        two_way = np.array([_TYPES.get(key(w), usual) for w in (*words.to_pylist(), "")])[codes]
        reason = f"the column {found.title_of(column)} says so"
        return EDGES if two_way.all() else Listing("arcs", reason=reason), two_way
    if said := next(filter(None, map(_COMMENT.match, found.grid.comments)), None):
        arcs = (said[1] or said[2]).lower() in ("asym", "directed")
        return Listing("arcs", reason="a comment in the file says so") if arcs else EDGES, None
    source, target = (found.names[found.roles[end]] for end in ("source", "target"))
    if pointing([source, target]):
        return Listing("arcs", reason=f"edges point from {source!r} to {target!r}"), None
    return Listing(
        "arcs", reason="edges are written as arrows"
    ) if found.grid.arrows else ROWS, None
