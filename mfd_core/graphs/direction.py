"""Whether listed edges have a direction: by what their source says, or else by their pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mfd_core.graphs.pairs import Pairs

#: Up to this share of the pairs may stray from how all the others are listed.
STRAY = 0.01
#: Two ways that differ by less than this share of the weights differ by rounding.
ROUNDING = 0.011
#: How the note on direction begins.
KEPT, DROPPED = "Directed: ", "Undirected: "
#: How the reason begins where nothing but the pairs shows a direction.
BY_PAIRS = "some pairs are listed both ways"


@dataclass(frozen=True)
class Listing:
    """How a source lists its edges."""

    #: It says that they are "arcs" or "edges", or it is a "matrix" or "rows" that do not say.
    kind: Literal["arcs", "edges", "matrix", "rows"]
    #: Whether a pair that is listed again weighs more, unless `repeats` says otherwise.
    adds_up: bool = True
    #: Whether it lists each edge both ways as a matter of course.
    mirrors: bool = False
    #: What says so, as a clause.
    reason: str = ""


#: Our own edges, and those of formats for simple graphs.
SIMPLE = Listing("edges", adds_up=False)
BOTH_WAYS = Listing("edges", adds_up=False, mirrors=True)
EDGES = Listing("edges")
ARCS = Listing("arcs", reason="the source declares it")
MATRIX = Listing("matrix", adds_up=False, mirrors=True)
ROWS = Listing("rows")
#: Each node's neighbours, which as a rule name it in turn.
NEIGHBOURS = Listing("rows", adds_up=False, mirrors=True)


@dataclass(frozen=True)
class Decision:
    directed: bool
    #: Without direction: whether the two ways state one edge twice, so that they do not add up.
    mirrored: bool
    reason: str = ""

    @property
    def notes(self) -> list[str]:
        return [f"{KEPT if self.directed else DROPPED}{self.reason}."] if self.reason else []


def note_in(notes: Iterable[str]) -> str:
    """The one note on direction, or none. Those of several sources are joined."""
    said = [note for note in notes if note.startswith((KEPT, DROPPED))]
    start = KEPT if any(note.startswith(KEPT) for note in said) else DROPPED
    own = (note[len(start) : -1] for note in said if note.startswith(start))
    reasons = dict.fromkeys(reason for several in own for reason in several.split("; or "))
    return f"{start}{'; or '.join(reasons)}." if reasons else ""


def other_notes(notes: Iterable[str]) -> list[str]:
    return [note for note in notes if not note.startswith((KEPT, DROPPED))]


def needs_pairs(listing: Listing, asked: bool | None) -> bool:
    """Whether `decide` looks at the pairs."""
    return not (asked or listing in (SIMPLE, BOTH_WAYS))


def decide(
    listing: Listing, asked: bool | None, blocks: Sequence[Pairs], owner: np.ndarray
) -> Decision:
    """`asked` overrules everything. `owner` gives each node's graph."""
    if asked or (asked is None and listing.kind == "arcs"):
        return Decision(True, False, "as asked" if asked else listing.reason)
    if not blocks:
        return Decision(False, listing.mirrors)
    seen = _of_matrices(blocks, owner) if listing.kind == "matrix" else _of_rows(blocks)
    if listing.kind == "edges":
        return Decision(False, seen.mirrored, listing.reason)
    if asked is None or not (seen.directed or listing.kind == "arcs"):
        return seen
    return Decision(
        False, seen.mirrored, "as asked. Two nodes are joined if either points at the other"
    )


def _of_matrices(blocks: Sequence[Pairs], owner: np.ndarray) -> Decision:
    totals = np.concatenate([block.totals for block in blocks], axis=1).astype(float)
    graph = owner[np.concatenate([block.ends[0] for block in blocks])]
    firsts = np.flatnonzero(np.r_[True, graph[1:] != graph[:-1]])
    triangle = ~np.logical_or.reduceat(totals != 0, firsts, axis=1).all(axis=0)
    if not (triangle | _agree(totals, firsts)).all():
        return Decision(True, True, "the matrix is not symmetric")
    if triangle.any():
        return Decision(False, True, "one triangle of the matrix is filled")
    rounded = (totals[0] != totals[1]).any()
    return Decision(False, True, "the matrix is symmetric but for rounding" if rounded else "")


def _of_rows(blocks: Sequence[Pairs]) -> Decision:
    silent = Decision(False, False, "nothing names a direction, and no pair is listed both ways")
    if all(block.are_single for block in blocks):
        return silent
    counts = np.concatenate([block.counts for block in blocks], axis=1)
    both = counts.min(axis=0) > 0
    if not both.any():
        return silent
    totals = np.concatenate([block.totals for block in blocks], axis=1)[:, both].astype(float)
    pairs, twice, strays = len(both), int(both.sum()), max(1, STRAY * len(both))
    alike = bool(_agree(totals, np.zeros(1, int))[0])
    if alike and pairs - twice <= min(strays, twice - 1):
        return Decision(False, True, "the pairs are listed both ways alike")
    if twice <= strays and (alike or pairs > 20) and not _keep_their_order(counts):
        return Decision(False, alike, "only a stray pair is listed both ways")
    if _are_coin_flips(counts, blocks):
        return Decision(False, False, "pairs recur in either order, as if by chance")
    how = "with different weights" if twice == pairs else "and others one way only"
    return Decision(True, False, f"{BY_PAIRS}, {how}")


def _agree(totals: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """For each run of pairs, whether the two ways weigh the same but for rounding."""
    gaps, sizes = abs(totals[0] - totals[1]), abs(totals).max(axis=0)
    each = np.maximum.reduceat(gaps, firsts) <= ROUNDING * np.maximum.reduceat(sizes, firsts)
    return each & (np.add.reduceat(gaps, firsts) <= ROUNDING * np.add.reduceat(sizes, firsts))


def _keep_their_order(counts: np.ndarray) -> bool:
    """Whether the pairs that are listed both ways are so too often for a slip."""
    return bool((counts.min(axis=0) > 2).any())


def _are_coin_flips(counts: np.ndarray, blocks: Sequence[Pairs]) -> bool:
    """A log of meetings may name the two in any order. Then a pair's rows split between the ways
    as tosses of a coin would, and so do a node's. It takes many rows to tell."""
    listings, lead = counts.sum(axis=0), counts[0] - counts[1].astype(float)
    if np.count_nonzero(listings > 1) < 20:
        return False
    ends = np.concatenate([block.ends for block in blocks], axis=1).ravel()
    of_nodes = np.bincount(ends, np.r_[lead, -lead]), np.bincount(ends, np.tile(listings, 2))
    return _fit_a_coin(lead, listings) and _fit_a_coin(*of_nodes)


def _fit_a_coin(leads: np.ndarray, tosses: np.ndarray) -> bool:
    """After n fair tosses, lead² / n has mean 1 and variance 2 − 2 / n."""
    leads, tosses = leads[tosses > 1], tosses[tosses > 1]
    return bool(abs((leads**2 / tosses - 1).sum()) <= 4 * np.sqrt((2 - 2 / tosses).sum()))
