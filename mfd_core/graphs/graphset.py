"""`GraphSet`: an immutable collection of graphs in one block-diagonal sparse matrix."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.events import Events
from mfd_core.graphs.given import Given
from mfd_core.runtime.digest import digest_of

if TYPE_CHECKING:
    import networkx as nx

PER_NODE = ("node_names", "node_labels", "node_attributes", "node_groups", "node_places")
PER_ENTRY = ("weights", "arcs", "edge_labels")
#: The class of a graph that has none, among graphs that do.
UNLABELLED = "unlabelled"


@dataclass(frozen=True, eq=False, repr=False)
class GraphSet:
    """Graphs without self-loops, each with at least one node.

    Get one from `read_graphs`, `as_graphs` or a generator. Nodes are numbered through the whole
    collection. Text is held in arrays of dtype object.

    Parameters:
        offsets: Graph `i` owns nodes `offsets[i]` to `offsets[i + 1]`.
        indptr, indices, weights: The symmetric CSR matrix, with sorted rows and no stored zero.
            In `directed` graphs, two nodes are joined by the stronger of the arcs between them.
        arcs: Beside each of `weights`, that of the arc from its row to its column, or 0. It is
            None unless the graphs are `directed`.
        names, labels: Each graph's name, and its class or amount.
        columns: Other values of the graphs, by name.
        node_names, node_labels, node_attributes: A name, a label and a row of numbers a node.
        edge_labels: A label beside each of `weights`: that of its arc, or else of the arc back.
        notes, title: What was assumed or changed; the collection's name.
        node_groups: Such as a brain region's lobe. No method reads them.
        node_places: Two or three coordinates a node, for drawings alone. NaN where one has none.
        label_name: The name of the column that the labels came from, if any.
        given: The points or distances that a `Study` was given, which the method "given" reads.
        events, node_columns: What else the file of a single network held, for `split`. A change
            to its edges drops the first, and one to its nodes both.

    Returns:
        An immutable collection. A position, a slice, a list or a mask gives a subset.

    Example:
        >>> len(graphs[graphs.labels == "Tree"])
        30
    """

    offsets: np.ndarray
    indptr: np.ndarray
    indices: np.ndarray
    weights: np.ndarray
    names: np.ndarray
    labels: np.ndarray | None = None
    columns: Mapping[str, np.ndarray] = field(default_factory=dict)
    node_names: np.ndarray | None = None
    node_labels: np.ndarray | None = None
    node_attributes: np.ndarray | None = None
    edge_labels: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    title: str = "Graphs"
    node_groups: np.ndarray | None = None
    events: Events | None = None
    node_columns: Mapping[str, np.ndarray] = field(default_factory=dict)
    arcs: np.ndarray | None = None
    node_places: np.ndarray | None = None
    label_name: str | None = None
    given: Given | None = None

    def __post_init__(self) -> None:
        def put(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        put("offsets", _frozen(self.offsets, np.int64))
        put("indptr", _frozen(self.indptr, np.int64))
        put("indices", _frozen(self.indices, np.int32))
        put("weights", _frozen(self.weights, np.float64))
        put("notes", tuple(self.notes))
        graphs, nodes = len(self), int(self.offsets[-1])
        put("given", self.given if self.given and len(self.given.rows) == graphs else None)
        put("names", _column("names", self.names, graphs, "graphs"))
        put("labels", _column("labels", self.labels, graphs, "graphs"))
        put("columns", {k: _column(k, v, graphs, "graphs") for k, v in self.columns.items()})
        put("arcs", None if self.arcs is None else _frozen(self.arcs, np.float64))
        for name in "edge_labels", "arcs":
            put(name, _column(name, getattr(self, name), len(self.weights), "entries"))
        if self.node_attributes is not None:
            table = _frozen(self.node_attributes, np.float64)
            put("node_attributes", table[:, None] if table.ndim == 1 else table)
        if self.node_places is not None:
            put("node_places", places := _frozen(self.node_places, np.float64))
            if places.shape[1:] not in ((2,), (3,)):
                raise InputError(f"node_places has shape {places.shape}, not (nodes, 2 or 3).")
        for name in PER_NODE:
            put(name, _column(name, getattr(self, name), nodes, "nodes"))
        if (self.n_nodes < 1).any():
            raise InputError(f"Graph {self.names[np.argmin(self.n_nodes)]!r} has no nodes.")

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator["GraphSet"]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        edges = f"{self.n_edges.sum():,} {'arcs' if self.directed else 'edges'}"
        return (
            f"<GraphSet {self.title!r}: {len(self):,} graphs, {self.offsets[-1]:,} nodes, {edges}>"
        )

    def __getitem__(self, which: Any) -> "GraphSet":
        """A subset, by position, slice, list of positions or mask."""
        if isinstance(which, int | np.integer):
            chosen = np.array([range(len(self))[which]])
        elif isinstance(which, slice):
            chosen = np.arange(*which.indices(len(self)))
        else:
            which = np.asarray(which)
            chosen = np.arange(len(self))[which if which.size else []]
        sizes = self.n_nodes[chosen]
        first, last = self.offsets[chosen], self.offsets[chosen + 1]
        offsets = starts(sizes)
        nodes = runs(first, sizes)
        counts = self.indptr[last] - self.indptr[first]
        entries = runs(self.indptr[first], counts)
        return self.replace(
            offsets=offsets,
            indptr=starts(self.indptr[nodes + 1] - self.indptr[nodes]),
            indices=self.indices[entries] + np.repeat(offsets[:-1] - first, counts),
            **at_entries(self, entries),
            names=self.names[chosen],
            labels=take(self.labels, chosen),
            label_name=self.label_name,
            given=self.given and self.given[chosen],
            columns={name: values[chosen] for name, values in self.columns.items()},
            **{name: take(getattr(self, name), nodes) for name in PER_NODE},
        )

    def replace(self, **changes: Any) -> "GraphSet":
        """A copy with some fields changed, such as `labels=` or `names=`."""
        if self.directed and "weights" in changes and "arcs" not in changes:
            raise InputError("These graphs are directed. Replace their `arcs`, not their weights.")
        if changes.get("arcs") is not None and "weights" not in changes:
            changes["weights"] = stronger(changes["arcs"], changes["arcs"][mirror_entries(self)])
        stale: dict[str, Any] = {"events": None} if "weights" in changes else {}
        stale |= {"events": None, "node_columns": {}} if "offsets" in changes else {}
        stale |= {"label_name": None} if "labels" in changes else {}
        return dataclasses.replace(self, **stale | changes)

    @cached_property
    def n_nodes(self) -> np.ndarray:
        return _frozen(np.diff(self.offsets))

    @cached_property
    def n_edges(self) -> np.ndarray:
        """Each graph's number of edges, or of arcs if the graphs are directed."""
        bounds = self.indptr[self.offsets]
        if self.arcs is None:
            return _frozen(np.diff(bounds) // 2)
        return _frozen(np.diff(starts(self.arcs != 0)[bounds]))

    @property
    def directed(self) -> bool:
        return self.arcs is not None

    @property
    def undirected(self) -> "GraphSet":
        """The same graphs, with each pair of nodes joined by the stronger of its arcs."""
        return self._without_arcs if self.directed else self

    @cached_property
    def _without_arcs(self) -> "GraphSet":
        labels = self.edge_labels
        if labels is not None:  # Of two labels, the same one must win in every numbering.
            back = labels[mirror_entries(self)]
            labels = np.where(labels.astype(str) <= back.astype(str), labels, back)
        return self.replace(arcs=None, edge_labels=labels)

    @cached_property
    def weighted(self) -> bool:
        if self.arcs is None:
            return bool((self.weights != 1).any())
        return bool(((self.arcs != 1) & (self.arcs != 0)).any())

    @cached_property
    def signed(self) -> bool:
        """Whether any weight is negative."""
        return self.weighted and bool(amounts(self).min() < 0)

    @cached_property
    def structure_digest(self) -> str:
        """A hash of the nodes, edges, directions and weights."""
        weights = self.weights if self.weighted else None
        digest = digest_of(self.offsets, self.indptr, self.indices, weights)
        return digest_of(digest, self.arcs) if self.directed else digest

    @cached_property
    def content_digest(self) -> str:
        """A hash of all that a method can read: not the graphs' names, classes or columns."""
        per_node = self.node_names, self.node_labels, self.node_attributes
        given = [self.given.fingerprint] if self.given else []
        return digest_of(self.structure_digest, self.edge_labels, *per_node, *given)

    @cached_property
    def digest(self) -> str:
        """A hash of everything but the title and the notes."""
        named = *self.columns.items(), *self.node_columns.items()
        columns = [part for item in named for part in item]
        columns += self.events.parts() if self.events else []
        columns += [part for part in (self.node_places, self.label_name) if part is not None]
        return digest_of(self.content_digest, self.names, self.labels, self.node_groups, *columns)

    @property
    def fingerprint(self) -> tuple[Any, ...]:
        return self.digest, self.title, self.notes

    def adjacency(self, i: int | None = None) -> sparse.csr_array:
        """Graph `i`'s adjacency matrix, or with no argument the whole block-diagonal one.

        In directed graphs, the entry `[a, b]` is the arc from a to b.
        """
        nodes = slice(0, int(self.offsets[-1])) if i is None else self.nodes_of(i)
        rows = self.indptr[nodes.start : nodes.stop + 1]
        entries = slice(rows[0], rows[-1])
        size = nodes.stop - nodes.start
        indptr = (rows - rows[0]).astype(np.int32 if rows[-1] - rows[0] < 2**31 else np.int64)
        parts = amounts(self)[entries].copy(), self.indices[entries] - nodes.start, indptr
        matrix = sparse.csr_array(parts, shape=(size, size))
        if self.directed:
            matrix.eliminate_zeros()
        return matrix

    def nodes_of(self, i: int) -> slice:
        """Where graph `i` lies in the per-node arrays."""
        i = range(len(self))[i]
        return slice(int(self.offsets[i]), int(self.offsets[i + 1]))

    def to_networkx(self, i: int) -> "nx.Graph":
        """Graph `i`, with "weight" and "label" on edges and "label" and "attributes" on nodes.

        Nodes go by their names, if these are distinct, else by number, and their places are "pos".
        Arcs give a DiGraph.
        """
        import networkx as nx

        graph = self[i]
        size = int(graph.n_nodes[0])
        nodes = [] if graph.node_names is None else graph.node_names.tolist()
        if len(set(nodes)) != size:
            nodes = list(range(size))
        result = (nx.DiGraph if self.directed else nx.Graph)(name=str(graph.names[0]))
        result.add_nodes_from(nodes)
        if graph.labels is not None:
            result.graph["label"] = graph.labels.tolist()[0]
        if graph.node_labels is not None:
            for node, label in zip(nodes, graph.node_labels.tolist(), strict=True):
                result.nodes[node]["label"] = label
        if graph.node_attributes is not None:
            for node, row in zip(nodes, graph.node_attributes, strict=True):
                result.nodes[node]["attributes"] = row.copy()
        if graph.node_places is not None:
            for node, place in zip(nodes, graph.node_places, strict=True):
                result.nodes[node]["pos"] = place.copy()
        rows, once = entry_rows(graph), listed_once(graph)
        data = [{"weight": weight} for weight in amounts(graph)[once].tolist()]
        if graph.edge_labels is not None:
            for entry, label in zip(data, graph.edge_labels[once].tolist(), strict=True):
                entry["label"] = label
        ends = zip(rows[once].tolist(), graph.indices[once].tolist(), data, strict=True)
        result.add_edges_from((nodes[u], nodes[v], entry) for u, v, entry in ends)
        return result


def starts(sizes: Any) -> np.ndarray:
    """Offsets of runs of the given sizes, laid end to end, with the total last."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=result[1:])
    return result


def runs(first: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`first[i], first[i] + 1, ...`, `sizes[i]` numbers for each `i`, in one array."""
    offsets = starts(sizes)
    return np.arange(offsets[-1]) + np.repeat(first - offsets[:-1], sizes)


def take(values: np.ndarray | None, positions: Any) -> np.ndarray | None:
    return None if values is None else values[positions]


def graph_of_node(graphs: GraphSet) -> np.ndarray:
    return np.repeat(np.arange(len(graphs)), graphs.n_nodes)


def graph_of_entry(graphs: GraphSet) -> np.ndarray:
    return np.repeat(np.arange(len(graphs)), np.diff(graphs.indptr[graphs.offsets]))


def entry_rows(graphs: GraphSet) -> np.ndarray:
    """The row of each stored entry; `graphs.indices` holds its column."""
    return np.repeat(np.arange(graphs.offsets[-1], dtype=np.int32), np.diff(graphs.indptr))


def mirror_entries(graphs: GraphSet) -> np.ndarray:
    """For each entry (a, b), the place of (b, a)."""
    nodes = int(graphs.offsets[-1])
    places = np.arange(len(graphs.indices)), graphs.indices, graphs.indptr
    return sparse.csr_array(places, shape=(nodes, nodes)).tocsc().data


def amounts(graphs: GraphSet) -> np.ndarray:
    """What each entry's row gives to its column: the weight of the arc, or of the edge."""
    return graphs.weights if graphs.arcs is None else graphs.arcs


def listed_once(graphs: GraphSet) -> np.ndarray:
    """A mask of the entries with one for each of `n_edges`: each arc, or each edge one way."""
    return entry_rows(graphs) < graphs.indices if graphs.arcs is None else graphs.arcs != 0


def at_entries(graphs: GraphSet, entries: Any) -> dict[str, Any]:
    """The fields that have a value for each entry, at some of the entries."""
    return {name: take(getattr(graphs, name), entries) for name in PER_ENTRY}


def stronger(forth: np.ndarray, back: np.ndarray) -> np.ndarray:
    """Of each two weights, the larger in size; of opposites, the negative one."""
    low, high = np.minimum(forth, back), np.maximum(forth, back)
    return np.where(high > -low, high, low)


def _frozen(values: Any, dtype: Any = None) -> np.ndarray:
    array = np.ascontiguousarray(values, dtype).view()
    array.flags.writeable = False
    return array


def _column(name: str, values: Any, length: int, unit: str) -> np.ndarray | None:
    if values is None:
        return None
    array = np.asarray(values)
    if array.ndim == 0 or len(array) != length:
        raise InputError(f"{name} has {array.size:,} values for {length:,} {unit}.")
    return _frozen(array.astype(object) if array.dtype.kind in "UT" else array)
