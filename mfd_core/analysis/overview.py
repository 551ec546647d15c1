"""A collection at a glance, and which ways of preparing it would do anything."""

import numpy as np
import pandas as pd

from mfd_core.graphs.columns import is_amount, known, label_word
from mfd_core.graphs.graphset import GraphSet, amounts
from mfd_core.graphs.prepare import STEPS, are_molecules
from mfd_core.graphs.statistics import statistics
from mfd_core.parameters import Parameter


def overview(graphs: GraphSet) -> dict[str, str]:
    """A few facts, each as short text under its heading."""
    worded = graphs.node_names is not None and graphs.node_names.dtype.kind not in "iuf"
    has = {
        "names": worded,
        "labels": graphs.node_labels is not None,
        "groups": graphs.node_groups is not None,
    }
    carried = [name for name, there in has.items() if there]
    if graphs.node_attributes is not None:
        width = graphs.node_attributes.shape[1]
        carried.append(f"{width:,} attribute{'s' * (width != 1)}")
    return {
        "Graphs": f"{len(graphs):,}",
        **_labels(graphs),
        "Nodes": _span(graphs.n_nodes, ","),
        "Arcs" if graphs.directed else "Edges": _span(graphs.n_edges, ","),
        "Weights": _span(amounts(graphs)[amounts(graphs) != 0], ".3g")
        if graphs.weighted
        else "none",
        "Node data": ", ".join(carried) or "none",
    }


def _labels(graphs: GraphSet) -> dict[str, str]:
    if (labels := graphs.labels) is None:
        return {"Classes": "none"}
    if is_amount(labels):
        heading = "Values" if (word := label_word(graphs)) == "value" else f"Values of {word}"
        return {heading: _span(labels[known(labels)], ".3g")}
    return {"Classes": f"{len(pd.unique(labels)):,}"}


def _span(values: np.ndarray, form: str) -> str:
    return " to ".join(dict.fromkeys(format(end, form) for end in (values.min(), values.max())))


def totals(**versions: GraphSet) -> pd.DataFrame:
    """One row for each version of a collection, to show what a change does."""
    rows = [
        {
            "version": name,
            "nodes": int(graphs.n_nodes.sum()),
            "edges": int(graphs.n_edges.sum()),
            "weights": overview(graphs)["Weights"],
            "disconnected graphs": int((statistics(graphs)["components"] > 1).sum()),
            "graphs without edges": int((graphs.n_edges == 0).sum()),
        }
        for name, graphs in versions.items()
    ]
    return pd.DataFrame(rows)


def useful_steps(graphs: GraphSet) -> list[Parameter]:
    """Those of `prepare`'s steps that can change these graphs."""
    molecules, orders = are_molecules(graphs), graphs.edge_labels
    useful = {
        "hydrogens": molecules,
        "bond_orders": molecules and orders is not None and orders.dtype.kind == "f",
        "absolute": graphs.signed,
        "keep_highest": graphs.signed,
        "largest_component": graphs.weighted or (statistics(graphs)["components"] > 1).any(),
        "normalize": len(graphs.weights) > 0,
    }
    return [step for step in STEPS if useful.get(step.name, graphs.weighted)]
