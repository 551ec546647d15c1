"""Preparing graphs for comparison: thinning and rescaling weights, components, molecules."""

from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import (
    GraphSet,
    amounts,
    at_entries,
    entry_rows,
    graph_of_entry,
    graph_of_node,
    listed_once,
    mirror_entries,
    starts,
    stronger,
)
from mfd_core.graphs.hydrogens import add_hydrogens, are_molecules
from mfd_core.graphs.subgraphs import keep_nodes
from mfd_core.parameters import Parameter

_SHARES: dict[str, Any] = {
    "low": 0,
    "high": 1,
    "values": (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75),
    "none": "all edges",
}
#: In the order in which they are applied.
STEPS = (
    Parameter(
        "hydrogens",
        "Hydrogens",
        "Molecules are read without them. Keep them as they are, remove any, or add them all.",
        "keep",
        "choice",
        values=("keep", "remove", "add"),
    ),
    Parameter(
        "bond_orders",
        "Bond orders as weights",
        "For molecules: weigh a bond 1, 2 or 3, or 1.5 if it is aromatic.",
        False,
        "bool",
    ),
    Parameter("absolute", "Absolute values", "Make negative weights positive.", False, "bool"),
    Parameter(
        "threshold",
        "Threshold",
        "Drop edges that weigh less than this. 0 drops the negative ones.",
        None,
        "float",
        none="no threshold",
    ),
    Parameter(
        "keep_strongest",
        "Keep the strongest",
        "The share of each graph's edges to keep, by the size of their weights, whatever the sign. "
        "Edges tied at the cut all stay.",
        None,
        "float",
        **_SHARES,
    ),
    Parameter(
        "keep_highest",
        "Keep the highest",
        "The share of each graph's edges to keep, from the most positive down.",
        None,
        "float",
        **_SHARES,
    ),
    Parameter(
        "largest_component",
        "Largest component",
        "Keep each graph's largest connected part. Parts tied in nodes and edges all stay.",
        False,
        "bool",
    ),
    Parameter("log", "Logarithm", "Replace w by log(1 + |w|), with its sign.", False, "bool"),
    Parameter("binarize", "Binarise", "Give every edge the weight 1.", False, "bool"),
    Parameter(
        "normalize",
        "Normalise",
        "Divide each graph's weights by their largest or mean size, or each by √(dᵤ dᵥ).",
        "none",
        "choice",
        values=("none", "max", "mean", "degree"),
    ),
)


def prepare(
    graphs: Any,
    *,
    hydrogens: str = "keep",
    bond_orders: bool = False,
    absolute: bool = False,
    threshold: float | None = None,
    keep_strongest: float | None = None,
    keep_highest: float | None = None,
    largest_component: bool = False,
    log: bool = False,
    binarize: bool = False,
    normalize: str | bool | None = "none",
) -> GraphSet:
    """Change the graphs before they are compared. The steps run in the order of the arguments.

    No result depends on how nodes are numbered: whatever ties at a cut is kept.

    Parameters:
        graphs: A collection, or what `as_graphs` takes.
        hydrogens: For molecules: "keep" them as they are, "remove" any, or "add" them all.
        bond_orders: For molecules: weigh a bond 1, 2 or 3, or 1.5 if it is aromatic.
        absolute: Make negative weights positive.
        threshold: Drop edges that weigh less.
        keep_strongest: The share of each graph's edges to keep, by the size of their weights.
        keep_highest: The same, from the most positive weight down.
        largest_component: Keep each graph's largest connected part.
        log: Replace w by log(1 + |w|), with its sign.
        binarize: Give every edge the weight 1.
        normalize: Divide by each graph's "max" (or True) or "mean", or by √(dᵤ dᵥ) for
            "degree".

    Returns:
        A changed copy, with a note for each step.

    Example:
        >>> mfd.prepare(graphs, binarize=True).notes[-1]
        'Every edge was given the weight 1.'
    """
    graphs = to_graphset(graphs)
    if normalize is None or isinstance(normalize, bool):
        normalize = "max" if normalize else "none"
    values = (hydrogens, bond_orders, absolute, threshold, keep_strongest, keep_highest)
    for step, value in zip(
        STEPS, (*values, largest_component, log, binarize, normalize), strict=True
    ):
        step.check(value)
    if not len(graphs):
        return graphs

    if hydrogens != "keep":
        graphs = add_hydrogens(graphs) if hydrogens == "add" else _remove_hydrogens(graphs)
    if bond_orders:
        orders = graphs.edge_labels
        if not are_molecules(graphs) or orders is None or orders.dtype.kind != "f":
            raise InputError("bond_orders needs molecules read from SMILES or an SD file.")
        graphs = _weigh(graphs, orders, "Bond orders became the weights.")
    if absolute:
        graphs = _weigh(graphs, np.abs(amounts(graphs)), "Weights became their absolute values.")
    if threshold is not None:
        what = f"Edges that weigh less than {threshold:g}, dropped"
        graphs = _keep_entries(graphs, amounts(graphs) >= threshold, what)
    if keep_strongest is not None:
        what = f"Edges outside each graph's strongest {100 * keep_strongest:g}%, dropped"
        graphs = _keep_entries(graphs, _top(graphs, abs(amounts(graphs)), keep_strongest), what)
    if keep_highest is not None:
        what = f"Edges outside each graph's highest {100 * keep_highest:g}%, dropped"
        graphs = _keep_entries(graphs, _top(graphs, amounts(graphs), keep_highest), what)
    if largest_component:
        graphs = _largest_components(graphs)
    if log:
        weights = np.sign(amounts(graphs)) * np.log1p(np.abs(amounts(graphs)))
        graphs = _weigh(graphs, weights, "Each weight w became log(1 + |w|), with its sign.")
    if binarize:
        graphs = _weigh(graphs, 1.0 * (amounts(graphs) != 0), "Every edge was given the weight 1.")
    if normalize != "none":
        weights = amounts(graphs) / _scale(graphs, normalize)
        graphs = _weigh(graphs, weights, f"Weights were normalised by {normalize}.")
    return graphs


def with_amounts(graphs: GraphSet, values: np.ndarray) -> GraphSet:
    """With other weights on the edges, or on the arcs. One of 0 is dropped."""
    fields = {"weights": values}
    if graphs.directed:
        fields = {"weights": stronger(values, values[mirror_entries(graphs)]), "arcs": values}
    graphs = graphs.replace(**fields)
    if (keep := graphs.weights != 0).all():
        return graphs
    return graphs.replace(
        indptr=starts(keep)[graphs.indptr], indices=graphs.indices[keep], **at_entries(graphs, keep)
    )


def _weigh(graphs: GraphSet, weights: np.ndarray, note: str) -> GraphSet:
    weighed = with_amounts(graphs, np.where(amounts(graphs) != 0, weights, 0))
    lost = counted("Edges rounded to 0", int(graphs.n_edges.sum() - weighed.n_edges.sum()))
    return weighed.replace(notes=(*graphs.notes, note, *lost))


def _keep_entries(graphs: GraphSet, keep: np.ndarray, what: str) -> GraphSet:
    kept = with_amounts(graphs, amounts(graphs) * keep)
    lost = graphs.n_edges.sum() - kept.n_edges.sum()
    return kept.replace(notes=(*graphs.notes, f"{what}: {lost:,}."))


def _top(graphs: GraphSet, values: np.ndarray, share: float) -> np.ndarray:
    owner, once = graph_of_entry(graphs), listed_once(graphs)
    ranked = values[once][np.lexsort((-values[once], owner[once]))]
    wanted = np.ceil(share * graphs.n_edges - 1e-9).astype(np.int64)
    cut = np.full(len(graphs), np.inf)
    cut[wanted > 0] = ranked[(starts(graphs.n_edges)[:-1] + wanted - 1)[wanted > 0]]
    return values >= cut[owner]


def _largest_components(graphs: GraphSet) -> GraphSet:
    from scipy.sparse.csgraph import connected_components

    _, part = connected_components(graphs.undirected.adjacency(), directed=False)
    keep = np.ones(len(part), bool)
    for size in np.bincount(part), np.bincount(part, np.diff(graphs.indptr)):
        score = np.where(keep, size[part], -1)
        keep = score == np.maximum.reduceat(score, graphs.offsets[:-1]).repeat(graphs.n_nodes)
    whole = np.maximum.reduceat(np.bincount(part)[part], graphs.offsets[:-1])
    kept = keep_nodes(graphs, keep, "Nodes outside their graph's largest component, dropped")
    if not (tied := np.count_nonzero(kept.n_nodes > whole)):
        return kept
    note = f"Graphs that stay in pieces, because their largest components tie: {tied:,}."
    return kept.replace(notes=(*graphs.notes, f"{kept.notes[-1]} {note}"))


def _scale(graphs: GraphSet, how: str) -> np.ndarray:
    sizes = np.abs(amounts(graphs))
    if how == "degree":
        rows = entry_rows(graphs)
        sent, received = (np.sqrt(np.bincount(ends, sizes)) for ends in (rows, graphs.indices))
        return np.where(sizes > 0, sent[rows] * received[graphs.indices], 1)
    owner = graph_of_entry(graphs)
    if how == "mean":
        return np.bincount(owner, sizes / np.bincount(owner, sizes > 0)[owner])[owner]
    largest = np.zeros(len(graphs))
    np.maximum.at(largest, owner, sizes)
    return largest[owner]


def _remove_hydrogens(graphs: GraphSet) -> GraphSet:
    if graphs.node_labels is None or graphs.node_labels.dtype != object:
        raise InputError('hydrogens="remove" needs element symbols as node labels.')
    heavy = graphs.node_labels != "H"
    # H₂ has nothing else, and a graph needs a node.
    bare = ~np.logical_or.reduceat(heavy, graphs.offsets[:-1])
    return keep_nodes(graphs, heavy | bare[graph_of_node(graphs)], "Hydrogens removed")
