"""From listed edges to a `GraphSet`. Every source of graphs passes through these rules.

- Direction is kept if the source or its pairs show one; `direction` decides.
- A pair that is listed more than once is one edge, with the first label. Its listings add up,
  unless the source is one of simple graphs, or only states each edge from both its ends.
- Self-loops and a matrix's diagonal are dropped, since the methods put their own on every node.
- A weight of zero is no edge. Negative weights are kept. NaN and infinity are refused.
"""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs import direction
from mfd_core.graphs.direction import MATRIX, SIMPLE, Decision, Listing
from mfd_core.graphs.graphset import GraphSet, starts, stronger, take
from mfd_core.graphs.pairs import BLOCK, Pairs, gathered

REPEATS = ("mean", "sum", "count")

_NOTES = {
    "repeats": "Repeated (parallel) edges merged",
    "unequal": "Edges listed with different weights, which now have the mean",
    "sum": "Pairs listed more than once, whose weights add up",
    "count": "Pairs listed more than once, which weigh their number of listings",
    "loops": "Self-loops and diagonal entries dropped, as the methods add their own",
    "zeros": "Edges of weight zero dropped",
    "negative": "Edges with a negative weight, kept as they are",
}
_COUNTED = re.compile(r"(.*): ([0-9][0-9,]*)\.", re.DOTALL)
_LOW_HALF = 2**32 - 1


def from_edges(
    sizes: Any,
    sources: Any,
    targets: Any,
    weights: Any = None,
    *,
    edge_labels: Any = None,
    listing: Listing = SIMPLE,
    directed: bool | None = None,
    repeats: str | None = None,
    two_way: Any = None,
    names: Any = None,
    notes: Sequence[str] = (),
    **fields: Any,
) -> GraphSet:
    """Graphs of `sizes` nodes, from edges whose ends are numbered through the whole collection.

    `directed` and `repeats` are the user's, and overrule what follows from the `listing`.
    `two_way` is a mask of the undirected edges among arcs. `fields` are the other fields of
    `GraphSet`. What the rules decided or changed is added to `notes`.
    """
    offsets = starts(sizes)
    names = default_names(len(sizes)) if names is None else names
    sources, targets = _integers(sources), _integers(targets)
    weights = None if weights is None else np.asarray(weights, np.float64)
    labels = None if edge_labels is None else np.asarray(edge_labels)
    if repeats == "count" and weights is not None:
        weights = np.abs(np.sign(weights))
    if two_way is not None and (listing.kind == "arcs" if directed is None else directed):
        again = np.flatnonzero(np.asarray(two_way, bool) & (sources != targets))
        rows = np.r_[np.arange(len(sources)), again]
        sources, targets = np.r_[sources, targets[again]], np.r_[targets, sources[again]]
        weights, labels = take(weights, rows), take(labels, rows)
        if fields.get("events") and len(again):
            fields["events"] = fields["events"].with_returns(again)

    seen: Counter[str] = Counter()
    owner = np.repeat(np.arange(len(sizes), dtype=np.int32), np.diff(offsets))
    blocks: Iterable[Pairs] = (
        pairs
        for at in _blocks(offsets, owner, sources, targets, weights, names)
        if (pairs := gathered(sources[at], targets[at], take(weights, at), take(labels, at), seen))
    )
    held = list(blocks) if direction.needs_pairs(listing, directed) else []
    decision = direction.decide(listing, directed, held, owner)
    if repeats:  # Then every listing counts, unless the format itself doubles them.
        decision = dataclasses.replace(decision, mirrored=listing.mirrors)
    elif listing.adds_up and (weights is not None or not held or _recur(held)):
        repeats = "count" if weights is None else "sum"
    matrix = _Rows(int(offsets[-1]), 2 * len(sources))
    for pairs in _handed_over(held) if held else blocks:
        weighed = _weighed(pairs, decision, repeats or "mean", seen)
        entries = pairs.keys, weighed, pairs.first_labels(decision.directed)
        del pairs  # One large graph is one block, and its listings would double its memory.
        matrix.add(*entries, seen)
    notes = merge_notes([*notes, *decision.notes, *_words(seen)])
    return GraphSet(offsets, names=names, notes=notes, **matrix.fields(decision.directed), **fields)


def _handed_over(held: list[Pairs]) -> Iterator[Pairs]:
    while held:
        yield held.pop(0)


def _recur(blocks: Sequence[Pairs]) -> bool:
    """Whether any pair is listed twice the same way. Otherwise there is nothing to count."""
    return any(not block.are_single and block.counts.max() > 1 for block in blocks)


def _weighed(pairs: Pairs, decision: Decision, repeats: str, seen: Counter[str]) -> Any:
    """(2, pairs) weights of arcs, or (pairs,) weights of edges, or None if all edges weigh 1."""
    if pairs.are_single and not decision.directed:
        return pairs.weights
    counts = pairs.counts
    apart = decision.directed or decision.mirrored
    again = int(np.count_nonzero(counts > 1 if apart else counts.sum(axis=0) > 1))
    seen["repeats" if repeats == "mean" else repeats] += again
    if decision.directed:
        return pairs.totals / (np.maximum(counts, 1) if repeats == "mean" else 1)
    if repeats == "mean":
        return None if pairs.weights is None else pairs.mean(seen)
    return (pairs.totals / (np.count_nonzero(counts, axis=0) if apart else 1)).sum(axis=0)


class _Rows:
    """The matrix, as blocks of pairs are added in order.

    It has room for the most that can come; pages that are never written take no memory.
    """

    def __init__(self, nodes: int, room: int) -> None:
        self.indptr, self.room, self.filled = np.zeros(nodes + 1, np.int64), room, 0
        self.arrays: dict[str, np.ndarray] = {}

    def add(self, pairs: np.ndarray, weights: Any, labels: Any, seen: Counter[str]) -> None:
        """The arguments are as `Pairs` and `_weighed` give them."""
        arcs = None
        if weights is not None:
            seen["negative"] += int(np.count_nonzero(weights < 0))
            if weights.ndim == 2:
                arcs, weights = weights, stronger(*weights)
            if not (kept := weights != 0).all():
                seen["zeros"] += int(np.count_nonzero(~kept))
                pairs, weights = pairs[kept], weights[kept]
                arcs, labels = take(arcs, np.s_[:, kept]), take(labels, np.s_[:, kept])
        if not len(pairs):
            return
        keys, order = _entries_of(pairs, tracked=weights is not None or labels is not None)
        self._put("indices", keys & _LOW_HALF, np.int32)
        keys >>= 32
        self.indptr[keys[0] + 1 : keys[-1] + 2] = np.bincount(keys - keys[0])
        for name, ways in ("arcs", arcs), ("edge_labels", labels):
            if ways is not None:
                self._put(name, ways[::-1].ravel()[order], ways.dtype)
        if weights is not None:
            self._put("weights", weights.take(order, mode="wrap"), np.float64)
        self.filled += len(keys)

    def _put(self, name: str, values: np.ndarray, dtype: Any) -> None:
        if name not in self.arrays:
            self.arrays[name] = np.empty(self.room, dtype)
            self.arrays[name][: self.filled] = 1
        self.arrays[name][self.filled : self.filled + len(values)] = values
        if name == "indices" and "weights" in self.arrays:  # Unless this block has weights too.
            self.arrays["weights"][self.filled : self.filled + len(values)] = 1

    def fields(self, directed: bool) -> dict[str, Any]:
        for array in self.arrays.values():
            array.resize(self.filled, refcheck=False)
        fields = {"indices": np.empty(0), "arcs": np.empty(0) if directed else None} | self.arrays
        if "weights" not in fields:
            fields["weights"] = np.ones(self.filled)
        return fields | {"indptr": np.cumsum(self.indptr, out=self.indptr)}


def _entries_of(pairs: np.ndarray, tracked: bool) -> tuple[np.ndarray, Any]:
    """The sorted entries `row << 32 | column`. If `tracked`, also each one's place in a list of
    all the pairs backwards and then all of them forwards."""
    low, high = pairs >> 31, pairs & (_LOW_HALF >> 1)
    keys = np.concatenate([high << 32 | low, low << 32 | high])
    del low, high
    if not tracked:
        keys.sort()
        return keys, None
    # Each row's entries already stand in order, so it is enough to sort by row and then by place.
    order = keys & ~_LOW_HALF
    order |= np.arange(len(keys), dtype=np.uint32)
    order[: len(keys) // 2].sort()
    order.sort(kind="stable")  # The second half was in order, so this only merges the two.
    order &= _LOW_HALF
    return keys[order], order


def from_matrices(
    matrices: Sequence[Any],
    *,
    directed: bool | None = None,
    names: Any = None,
    notes: Sequence[str] = (),
    **fields: Any,
) -> GraphSet:
    """Graphs from adjacency matrices: NumPy arrays or SciPy sparse matrices."""
    names = default_names(len(matrices)) if names is None else names
    parts = [_entries(matrix, name) for matrix, name in zip(matrices, names, strict=True)]
    degrees, columns, values, symmetric = zip(*parts, strict=True)
    sizes = [len(row) for row in degrees]
    offsets = starts(sizes)
    indptr = starts(_joined(degrees))
    indices, weights = _joined(columns), _joined(values).astype(np.float64, copy=False)
    if len(parts) > 1:
        indices += np.repeat(offsets[:-1].astype(np.int32), np.diff(indptr[offsets]))
    seen = Counter(loops=sum(int(np.count_nonzero(matrix.diagonal())) for matrix in matrices))
    if directed or not all(symmetric) or not np.isfinite(weights).all():
        rows = np.repeat(np.arange(offsets[-1], dtype=np.int32), np.diff(indptr))
        settings = {"names": names, "notes": [*notes, *_words(seen)], **fields}
        return from_edges(
            sizes, rows, indices, weights, listing=MATRIX, directed=directed, **settings
        )
    seen["negative"] = int(np.count_nonzero(weights < 0)) // 2
    notes = merge_notes([*notes, *_words(seen)])
    return GraphSet(offsets, indptr, indices, weights, names, notes=notes, **fields)


def default_names(count: int) -> np.ndarray:
    return np.array([f"G{i}" for i in range(1, count + 1)], object)


def counted(what: str, count: int) -> list[str]:
    """A note that ends in a count, or none if the count is 0. `merge_notes` adds such notes up."""
    return [f"{what}: {count:,}."] if count else []


def not_used(what: str, names: Iterable[Any], advice: str = "") -> list[str]:
    """A note that names every one of `names`, or none if there are none."""
    listed = ", ".join(str(name)[:80] for name in dict.fromkeys(names))
    return [f"{what} not used: {listed}. {advice}".rstrip()] if listed else []


def merge_notes(notes: Iterable[str]) -> tuple[str, ...]:
    """Each note once, with the counts of like notes summed."""
    totals: dict[str, int] = {}
    for note in notes:
        match = _COUNTED.fullmatch(note)
        count = int(match[2].replace(",", "")) if match else 0
        what = match[1] if match and count else note
        totals[what] = totals.get(what, 0) + count
    return tuple(counted(what, count)[0] if count else what for what, count in totals.items())


def _words(seen: Counter[str]) -> list[str]:
    return [note for key, what in _NOTES.items() for note in counted(what, seen[key])]


def from_pairs(sizes: Any, edges: Sequence[Any], **fields: Any) -> GraphSet:
    """Graphs from one list of pairs each, in which nodes count from 0."""
    arrays = [np.asarray(pairs, np.int32).reshape(-1, 2) for pairs in edges]
    ends = np.concatenate(arrays)
    ends += starts(sizes)[:-1].astype(np.int32).repeat([len(a) for a in arrays])[:, None]
    return from_edges(sizes, ends[:, 0], ends[:, 1], **fields)


def _integers(values: Any) -> np.ndarray:
    array = np.asarray(values)
    return array if array.dtype.kind == "i" else array.astype(np.int64)


def _joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _blocks(
    offsets: np.ndarray,
    owner: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    weights: Any,
    names: Any,
) -> Iterator[Any]:
    """Check the edges, then yield their positions in blocks of whole graphs, in graph order."""
    if not len(sources):
        return
    if min(sources.min(), targets.min()) < 0 or max(sources.max(), targets.max()) >= offsets[-1]:
        raise InputError(f"An edge names a node outside the collection's {offsets[-1]:,}.")
    if weights is not None and not np.isfinite(weights).all():
        edge = np.argmin(np.isfinite(weights))
        graph = owner[sources[edge]]
        u, v = sources[edge] - offsets[graph], targets[edge] - offsets[graph]
        raise InputError(
            f"Graph {str(names[graph])!r}: the weight between nodes {u} and {v} (counting from 0) "
            f"is {weights[edge]}. Weights must be finite."
        )
    cuts, grouped = [0], True
    for start in range(0, len(sources), BLOCK):
        span = slice(max(start - 1, 0), start + BLOCK)
        here, there = owner.take(sources[span]), owner.take(targets[span])
        if (here != there).any():
            edge = np.argmax(here != there)
            raise InputError(
                f"Edge {span.start + edge + 1:,} joins graph {str(names[here[edge]])!r} "
                f"to graph {str(names[there[edge]])!r}."
            )
        grouped = grouped and bool((here[1:] >= here[:-1]).all())
        if start and here[0] != here[-1]:
            cuts.append(span.start + int(np.argmax(here != here[0])))
    if grouped:
        yield from map(slice, cuts, [*cuts[1:], len(sources)])
        return
    graph = owner[sources]
    ends = np.cumsum(np.bincount(graph))
    order = np.argsort(graph, kind="stable")
    del graph
    yield from np.split(order, ends[:-1][np.diff(ends // BLOCK) > 0])


def _entries(matrix: Any, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """Row lengths, columns and values off the diagonal, and whether the matrix is symmetric."""
    shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"Graph {name!r}: an adjacency matrix must be square, not {shape}.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"Graph {name!r}: entries must be real numbers, not {matrix.dtype}.")
    size = shape[0]
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.data[matrix.indices == np.arange(size).repeat(np.diff(matrix.indptr))] = 0
        matrix.eliminate_zeros()
        mirror = matrix.tocsc()
        parts = "indptr", "indices", "data"
        symmetric = all(np.array_equal(getattr(matrix, p), getattr(mirror, p)) for p in parts)
        return np.diff(matrix.indptr), matrix.indices.astype(np.int32), matrix.data, symmetric
    present = matrix != 0
    np.fill_diagonal(present, False)
    flat = np.flatnonzero(present)
    values = matrix.ravel().take(flat)
    row_starts = np.arange(size + 1) * size
    degrees = np.diff(np.searchsorted(flat, row_starts))
    flat -= row_starts[:-1].repeat(degrees)
    tiles = [slice(i, i + 256) for i in range(0, size, 256)]
    symmetric = all(
        (matrix[a, b] == matrix[b, a].T).all() for i, a in enumerate(tiles) for b in tiles[i:]
    )
    return degrees, flat.astype(np.int32), values, symmetric
