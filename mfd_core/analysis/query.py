"""Where new graphs belong in a collection: their neighbours, clusters and places on the map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.analysis.mapping import place_new
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.maps import nearest
from mfd_core.runtime.work import Work
from mfd_core.space import Space

NEIGHBOURS = 6


@dataclass(frozen=True)
class Answer:
    """One row for each new graph."""

    #: The nearest graphs of the collection, nearest first, and the distances to them.
    neighbours: np.ndarray
    distances: np.ndarray
    #: The neighbours' vote, each weighing 1 / distance², so that an exact match decides.
    clusters: np.ndarray
    places: np.ndarray
    #: Whether it is farther from its nearest than any of up to 500 graphs is from theirs.
    remote: np.ndarray


def answer(
    space: Space, clusters: np.ndarray, places: np.ndarray, new: GraphSet, work: Work
) -> Answer:
    step, parts = max(1, 4_000_000 // len(space)), []
    for first in range(0, len(new), step):
        work.report("Placing new graphs", first, len(new))
        reach = space.reach(new[first : first + step], work)
        parts.append((*nearest(reach, NEIGHBOURS), place_new(reach, places)))
    neighbours, distances, spots = map(np.vstack, zip(*parts, strict=True))
    weights = ((distances[:, :1] + 1e-150) / (distances + 1e-150)) ** 2
    votes = np.zeros((len(new), clusters.max() + 1))
    np.add.at(votes, (np.arange(len(new))[:, None], clusters[neighbours]), weights)
    usual = np.inf
    if len(space) > 1:
        usual = space.nearest(space.sample(500), np.arange(len(space)), 1, work)[1].max()
    remote = distances[:, 0] > usual * (1 + 1e-6) + 1e-9
    return Answer(neighbours, distances, votes.argmax(axis=1), spots, remote)


def answer_table(found: Answer, new: GraphSet, graphs: GraphSet) -> pd.DataFrame:
    """One row for each new graph. Clusters count from 1, as on the pages."""
    table = {"name": new.names, "cluster": found.clusters + 1}
    if graphs.labels is not None:
        table["class of the nearest"] = graphs.labels[found.neighbours[:, 0]]
    table |= {"map x": found.places[:, 0], "map y": found.places[:, 1]}
    for k, (chosen, gaps) in enumerate(zip(found.neighbours.T, found.distances.T, strict=True), 1):
        table |= {f"neighbour {k}": graphs.names[chosen], f"distance {k}": gaps}
    return pd.DataFrame(table)


def lacking(new: GraphSet, graphs: GraphSet) -> dict[str, str]:
    """The node data of `graphs` that `new` lacks, in words, by the setting that leaves it out."""
    missing = {}
    if graphs.node_labels is not None and new.node_labels is None:
        missing["use_labels"] = "labels"
    if graphs.node_attributes is not None:
        width = graphs.node_attributes.shape[1]
        if new.node_attributes is None or new.node_attributes.shape[1] != width:
            missing["use_attributes"] = f"{width} attribute{'s' * (width != 1)}"
    return missing
