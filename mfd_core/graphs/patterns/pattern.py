"""A small labelled graph to look for, and its forms as text and as a NetworkX graph."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.values import as_column

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 60
HOW_TO_TYPE = "Type edges, as in 1-2-3-1 for a triangle; 1:C is a node with the label C."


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

    def __post_init__(self) -> None:
        if not 0 < len(self.labels) <= MAX_NODES:
            raise InputError(f"A pattern has 1 to {MAX_NODES} nodes, not {len(self.labels):,}.")
        if any(u == v for u, v, _ in self.edges):
            raise InputError("A pattern cannot join a node to itself.")

    @classmethod
    def at(cls, graphs: GraphSet, nodes: np.ndarray) -> Self:
        """The subgraph on these nodes of a collection."""
        place, edges = {node: i for i, node in enumerate(nodes.tolist())}, []
        for node, i in place.items():
            for entry in range(graphs.indptr[node], graphs.indptr[node + 1]):
                if place.get(graphs.indices[entry], -1) > i:
                    label = None if graphs.edge_labels is None else graphs.edge_labels.item(entry)
                    edges.append((i, place[graphs.indices[entry]], label))
        labels = (
            [None] * len(nodes)
            if graphs.node_labels is None
            else graphs.node_labels[nodes].tolist()
        )
        return cls(tuple(labels), tuple(edges), induced=True)

    @classmethod
    def of_networkx(cls, graph: "nx.Graph") -> Self:
        place = {node: i for i, node in enumerate(graph)}
        labels = tuple(label for _, label in graph.nodes(data="label"))
        edges = tuple((place[u], place[v], label) for u, v, label in graph.edges(data="label"))
        return cls(labels, edges, bool(graph.graph.get("induced")))

    def to_networkx(self) -> "nx.Graph":
        import networkx as nx

        graph = nx.Graph(induced=self.induced)
        for node, label in enumerate(self.labels):
            graph.add_node(node, **{} if label is None else {"label": label})
        for u, v, label in self.edges:
            graph.add_edge(u, v, **{} if label is None else {"label": label})
        return graph

    @classmethod
    def of_text(cls, text: str) -> Self:
        """What `to_text` wrote, or typed chains such as "1-2-3-1, 3-4:O", where O labels node 4."""
        if text.startswith("{"):
            return cls._of_json(text)
        labels: dict[str, str | None] = {}
        pairs: list[tuple[str, str]] = []
        for chain in filter(str.strip, re.split(r"[,;\n]", text)):
            nodes = _typed_nodes(chain.strip())
            for name, label in nodes:
                if label and labels.get(name) not in (None, label):
                    raise InputError(f"Node {name} has two labels, {labels[name]} and {label}.")
                labels[name] = label or labels.get(name)
            pairs += itertools.pairwise(name for name, _ in nodes)
        place = {name: i for i, name in enumerate(labels)}
        return cls(tuple(labels.values()), tuple((place[u], place[v], None) for u, v in pairs))

    @classmethod
    def _of_json(cls, text: str) -> Self:
        try:
            parts = json.loads(text)
            places = range(len(parts["nodes"]))
            edges = tuple((places[u], places[v], label) for u, v, label in parts["edges"])
            found = cls(tuple(parts["nodes"]), edges, bool(parts["induced"]))
            hash(found)
        except (ValueError, TypeError, LookupError, RecursionError):
            raise InputError("This pattern cannot be read.") from None
        return found

    def to_text(self) -> str:
        parts = {"nodes": self.labels, "edges": self.edges, "induced": self.induced}
        return json.dumps(parts, separators=(",", ":"))

    def as_graph(self) -> GraphSet:
        ends = np.array([edge[:2] for edge in self.edges], int).reshape(-1, 2)
        labels = {"node_labels": self.labels, "edge_labels": [edge[2] for edge in self.edges]}
        given: dict[str, Any] = {
            k: as_column(x) for k, x in labels.items() if any(y is not None for y in x)
        }
        return from_edges([len(self.labels)], *ends.T, **given)

    def neighbours(self) -> list[dict[int, Any]]:
        """For each node, the label of the edge to each of its neighbours."""
        around: list[dict[int, Any]] = [{} for _ in self.labels]
        for u, v, label in self.edges:
            around[u][v] = around[v][u] = label
        return around


def _typed_nodes(chain: str) -> list[tuple[str, str | None]]:
    """Each node's name and label. Blanks join only numbers, or any phrase would be a chain."""
    if "=" in chain:
        raise InputError(
            "Typed edges take only -, which is any edge. For a kind of bond, use SMARTS."
        )
    name = r"\d+" if re.search(r"[^-–\s]\s+[^-–\s]", chain) else r"\w+"
    nodes = []
    for word in re.split(r"[-–\s]+", chain):
        if not (node := re.fullmatch(rf"({name})(?::([^:]+))?", word)):
            cause = f"{word!r:.40} is not a node" if word else "a dash lacks its node"
            raise InputError(f"In {chain!r:.80}, {cause}. {HOW_TO_TYPE}")
        nodes.append((node[1], node[2]))
    return nodes
