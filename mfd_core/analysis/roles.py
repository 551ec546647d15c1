"""Clusters of ego networks are roles of the nodes at their centres."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.analysis.profiles import Profile
from mfd_core.errors import InputError
from mfd_core.graphs.columns import everything
from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.graphs.neighbourhoods import CENTRE, are_egos
from mfd_core.graphs.subgraphs import mean_graph


@dataclass(frozen=True)
class Painted:
    #: The network that the ego networks cover, and for each of its nodes its own graph, or −1.
    network: GraphSet
    graph_of: np.ndarray


def table_of(graphs: GraphSet, profiles: Sequence[Profile]) -> pd.DataFrame:
    if not are_egos(graphs):
        raise InputError('Roles are clusters of ego networks: see split(network, by="ego").')
    table = pd.DataFrame({"node": graphs.names, "cluster": 0, "role": ""})
    for profile in profiles:
        table.loc[profile.members, ["cluster", "role"]] = profile.label + 1, profile.name
    return table.assign(
        **{f"{k} (data)" if k in table else k: x for k, x in everything(graphs).items()}
    )


def painted(graphs: GraphSet) -> Painted:
    network, codes = mean_graph(graphs)
    centres, graph_of = graphs.node_labels == CENTRE, np.full(network.n_nodes[0], -1)
    graph_of[codes[centres]] = graph_of_node(graphs)[centres]
    return Painted(
        network.undirected.replace(weights=np.ones(len(network.weights)), node_labels=None),
        graph_of,
    )
