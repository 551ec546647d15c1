"""One network, cut into ego networks, communities or components."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet, starts
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.graphs.subgraphs import induced
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import QUIET, Work

#: The node labels of an ego network.
CENTRE, OTHER = "centre", "other"
#: The most nodes and edges in all ego networks together, and the most edges looked at for them.
MAX_SIZE, MAX_STEPS = 30_000_000, 3_000_000_000
#: Sizes are forecast from so many ego networks.
TRIED = 100


@dataclass(frozen=True)
class Forecast:
    """For a node's ego network on average."""

    nodes: float
    edges: float
    steps: float

    @property
    def most(self) -> int:
        """How many can be made, as a round number."""
        fitting = min(MAX_SIZE / (self.nodes + self.edges), MAX_STEPS / max(self.steps, 1))
        return max(1, int(float(f"{0.95 * fitting:.2g}")))


def forecast(network: GraphSet, radius: int) -> Forecast:
    links, degrees = _links(network), np.diff(network.indptr)
    counts = []
    for centre in sample(len(degrees), TRIED):
        members = _members(links, np.array([centre]), radius).indices
        inside = np.isin(links[members].indices, members).sum() - len(members)
        counts.append((len(members), inside / 2, degrees[members].sum()))
        if np.sum(counts, axis=0)[2] > 2e7 and len(counts) >= 10:
            break
    return Forecast(*np.mean(counts, axis=0).tolist())


def egos(network: GraphSet, radius: int, count: int | None, work: Work = QUIET) -> GraphSet:
    """The nodes' own labels would give each graph's class away, so they become node groups."""
    total = int(network.offsets[-1])
    centres, size = sample(total, count or total), forecast(network, radius)
    if len(centres) > size.most:
        raise InputError(
            f"{len(centres):,} ego networks of radius {radius} would hold about "
            f"{len(centres) * size.nodes:,.0f} nodes and {len(centres) * size.edges:,.0f} edges, "
            f"which is too many. Set sample={size.most} to take that many at random."
        )
    members = _members(_links(network), centres, radius)
    sizes = np.diff(members.indptr)
    graphs = induced(network, members.indices, sizes, work)
    own = {"degree": np.diff(network.indptr), "group": network.node_groups, **network.node_columns}
    if network.node_attributes is not None:
        own |= {f"attribute {k}": x for k, x in enumerate(network.node_attributes.T[:20], 1)}
    notes = [f"Cut into ego networks of radius {radius}, whose centres are labelled as such."]
    if len(centres) < total:
        notes.append(f"These are a sample: {len(centres):,} of the {total:,} nodes.")
    if network.node_labels is not None:
        notes.append("A centre's label is its graph's class, and no method reads it.")
    return graphs.replace(
        names=node_ids(network)[centres].astype(str),
        labels=None if network.node_labels is None else network.node_labels[centres],
        columns={name: values[centres] for name, values in own.items() if values is not None},
        node_labels=np.array([OTHER, CENTRE], object)[
            1 * (members.indices == np.repeat(centres, sizes))
        ],
        node_groups=graphs.node_labels if graphs.node_groups is None else graphs.node_groups,
        notes=notes,
    )


def are_egos(graphs: GraphSet) -> bool:
    labels = graphs.node_labels
    if labels is None or labels.dtype != object or labels[0] not in (CENTRE, OTHER):
        return False
    return graphs.node_names is not None and (labels[graphs.nodes_of(0)] == CENTRE).sum() == 1


def components(network: GraphSet, work: Work = QUIET) -> GraphSet:
    from scipy.sparse.csgraph import connected_components

    parts = connected_components(network.adjacency(), directed=False)[1]
    return _parts(network, parts, "component", work).replace(notes=["Cut into its components."])


def communities(network: GraphSet, work: Work = QUIET) -> GraphSet:
    import networkx as nx

    parts = np.arange(network.offsets[-1])
    graph = nx.from_scipy_sparse_array(abs(network.undirected.adjacency()))
    for level, found in enumerate(nx.community.louvain_partitions(graph, seed=0)):
        work.report("Finding communities", level + 1, level + 2)
        for k, members in enumerate(found):
            parts[list(members)] = k
    graphs = _parts(network, parts, "community", work)
    lost = network.n_edges.sum() - graphs.n_edges.sum()
    return graphs.replace(
        notes=[f"Cut into Louvain communities. Edges between them, left out: {lost:,}."]
    )


def _parts(network: GraphSet, parts: np.ndarray, word: str, work: Work) -> GraphSet:
    """The largest first, each with the name of its best-connected node."""
    parts = np.argsort(np.argsort(-np.bincount(parts), kind="stable"))[parts]
    sizes = np.bincount(parts)
    graphs = induced(network, np.argsort(parts, kind="stable"), sizes, work)
    hubs = np.lexsort((-np.diff(network.indptr), parts))[starts(sizes)[:-1]]
    names = np.char.add(f"{word} ", np.arange(1, len(sizes) + 1).astype(str))
    return graphs.replace(names=names, columns={"hub": node_ids(network)[hubs].astype(str)})


def _links(network: GraphSet) -> sparse.csr_array:
    return network.undirected.adjacency().astype(bool) + sparse.eye_array(
        network.offsets[-1], dtype=bool, format="csr"
    )


def _members(links: sparse.csr_array, centres: np.ndarray, radius: int) -> sparse.csr_array:
    reached = links[centres]
    for _ in range(radius - 1):
        reached = reached @ links
    return reached.sorted_indices()
