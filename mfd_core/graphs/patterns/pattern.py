"""A small labelled graph to look for, and its forms as text and as a NetworkX graph."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.arrows import points_one_way
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.patterns.keys import keyed, tie_of_key
from mfd_core.graphs.patterns.ties import (
    ABSENT,
    ANY,
    NEGATIVE,
    PLAIN,
    POSITIVE,
    PRESENT,
    Tie,
    chains,
    is_arc,
    of_mark,
)
from mfd_core.graphs.values import as_column
from mfd_core.runtime import cache

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 60


@dataclass(frozen=True)
class Pattern:
    """A label of None matches any."""

    labels: tuple[Any, ...]
    #: The two nodes and the label of each edge.
    edges: tuple[tuple[int, int, Any], ...]
    #: Whether a match must lack the edges that the pattern lacks.
    induced: bool = False
    #: Whether a graph must have more matches for each of its nodes than the median graph.
    many: bool = False
    #: For each edge, its direction and sign. It is empty if none has any.
    ties: tuple[Tie, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(self.labels) <= MAX_NODES:
            raise InputError(f"A pattern has 1 to {MAX_NODES} nodes, not {len(self.labels):,}.")
        if any(u == v for u, v, _ in self.edges):
            raise InputError("A pattern cannot join a node to itself.")
        if self.ties and len(self.ties) != len(self.edges):
            raise InputError("This pattern cannot be read.")

    @classmethod
    def of_links(cls, labels: Iterable[Any], links: Iterable[tuple[int, int, Any, Tie]]) -> Self:
        """Links between the same two nodes make one edge, which asks what each of them asks."""
        merged: dict[tuple[int, int], tuple[Any, Tie]] = {}
        for u, v, label, tie in links:
            if (v, u) in merged:
                u, v, tie = v, u, (tie[1], tie[0])
            earlier, (forth, back) = merged.get((u, v), (None, PLAIN))
            merged[u, v] = label if earlier is None else earlier, (forth & tie[0], back & tie[1])
        edges = tuple((u, v, label) for (u, v), (label, _) in merged.items())
        every = tuple(tie for _, tie in merged.values())
        if not all((forth | back) & PRESENT and forth and back for forth, back in every):
            raise InputError("An edge of the pattern is both positive and negative.")
        return cls(tuple(labels), edges, ties=every if set(every) - {PLAIN} else ())

    def links(self) -> list[tuple[int, int, Any, Tie]]:
        """Each edge with its tie."""
        every = self.ties or [PLAIN] * len(self.edges)
        return [(*edge, tie) for edge, tie in zip(self.edges, every, strict=True)]

    @property
    def directed(self) -> bool:
        return any(is_arc(way) for tie in self.ties for way in tie)

    def arcs(self) -> list[tuple[int, int, Any, int]]:
        """Each arc, or each edge without direction: its nodes, its label, and a sign of 1 or −1,
        or 0 for any. Beside arcs, an edge counts both ways."""
        signs, listed = {POSITIVE: 1, NEGATIVE: -1}, []
        for u, v, label, tie in self.links():
            plain = not any(map(is_arc, tie))
            for ends, way, usual in ((u, v), tie[0], True), ((v, u), tie[1], self.directed):
                if is_arc(way) or (plain and usual):
                    listed.append((*ends, label, signs.get(way & PRESENT, 0)))
        return listed

    @classmethod
    def at(cls, graphs: GraphSet, nodes: np.ndarray) -> Self:
        """The subgraph on these nodes of a collection."""
        place, links = {node: i for i, node in enumerate(nodes.tolist())}, []
        edge_labels, keys = graphs.undirected.edge_labels, keyed(graphs).edge_keys
        directed, signed = cache.remember(
            ("ties", graphs.structure_digest), lambda: (points_one_way(graphs), graphs.signed)
        )
        for node, i in place.items():
            for entry in range(graphs.indptr[node], graphs.indptr[node + 1]):
                if place.get(graphs.indices[entry], -1) > i:
                    label = None if edge_labels is None else edge_labels.item(entry)
                    tie = _as_asked(tie_of_key(keys[entry]), directed, signed)
                    links.append((i, place[graphs.indices[entry]], label, tie))
        labels = graphs.node_labels
        pattern = cls.of_links(
            [None] * len(nodes) if labels is None else labels[nodes].tolist(), links
        )
        return replace(pattern, induced=True)

    @classmethod
    def of_networkx(cls, graph: "nx.Graph") -> Self:
        """An edge's "sign" must match, if it has one."""
        place, links = {node: i for i, node in enumerate(graph)}, []
        for u, v, data in graph.edges(data=True):
            letter = "-" if not data.get("sign") else "+" if data["sign"] > 0 else "~"
            links.append(
                (place[u], place[v], data.get("label"), of_mark(letter + ">" * graph.is_directed()))
            )
        pattern = cls.of_links((label for _, label in graph.nodes(data="label")), links)
        return replace(pattern, induced=bool(graph.graph.get("induced")))

    def to_networkx(self) -> "nx.Graph":
        import networkx as nx

        graph = (nx.DiGraph if self.directed else nx.Graph)(induced=self.induced)
        for node, label in enumerate(self.labels):
            graph.add_node(node, **{} if label is None else {"label": label})
        for u, v, label, sign in self.arcs():
            values = {"label": label, "sign": sign or None}
            graph.add_edge(u, v, **{name: x for name, x in values.items() if x is not None})
        return graph

    @classmethod
    def of_text(cls, text: str) -> Self:
        """What `to_text` wrote, or typed chains such as "1-2-3-1, 3-4:O", where O labels node 4."""
        if text.startswith("{"):
            return cls._of_json(text)
        labels: dict[str, str | None] = {}
        nodes, links = chains(text)
        for name, label in nodes:
            if label and labels.get(name) not in (None, label):
                raise InputError(f"Node {name} has two labels, {labels[name]} and {label}.")
            labels[name] = label or labels.get(name)
        place = {name: i for i, name in enumerate(labels)}
        joined = ((place[u], place[v], None, of_mark(mark.strip() or "-")) for u, v, mark in links)
        return cls.of_links(labels.values(), joined)

    @classmethod
    def _of_json(cls, text: str) -> Self:
        try:
            parts = json.loads(text)
            places = range(len(parts["nodes"]))
            edges = tuple((places[u], places[v], label) for u, v, label in parts["edges"])
            ways = range(ANY + 1)
            every = tuple((ways[forth], ways[back]) for forth, back in parts.get("ties", ()))
            found = cls(tuple(parts["nodes"]), edges, bool(parts["induced"]), ties=every)
            cls.of_links(found.labels, found.links())
            hash(found)
        except (ValueError, TypeError, LookupError, RecursionError):
            raise InputError("This pattern cannot be read.") from None
        return found

    def to_text(self) -> str:
        parts = {"nodes": self.labels, "edges": self.edges, "induced": self.induced}
        return json.dumps(parts | ({"ties": self.ties} if self.ties else {}), separators=(",", ":"))

    def as_graph(self) -> GraphSet:
        arcs = self.arcs()
        ends = np.array([arc[:2] for arc in arcs], int).reshape(-1, 2)
        labels = {"node_labels": self.labels, "edge_labels": [arc[2] for arc in arcs]}
        given: dict[str, Any] = {
            k: as_column(x) for k, x in labels.items() if any(y is not None for y in x)
        }
        signs = [sign or 1 for *_, sign in arcs]
        return from_edges(
            [len(self.labels)], ends[:, 0], ends[:, 1], signs, directed=self.directed, **given
        )

    def neighbours(self) -> list[dict[int, Any]]:
        """For each node, the label of the edge to each of its neighbours."""
        around: list[dict[int, Any]] = [{} for _ in self.labels]
        for u, v, label in self.edges:
            around[u][v] = around[v][u] = label
        return around


def _as_asked(tie: Tie, directed: bool, signed: bool) -> Tie:
    """What an edge of a collection is, less the direction or sign that the collection lacks."""
    forth, back = (ANY if way == ABSENT else way if signed else PRESENT for way in tie)
    return (forth, back) if directed else (forth | ABSENT, back | ABSENT)
