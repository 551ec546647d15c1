"""Where new graphs belong in a collection: their neighbours, clusters and places on the map."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.mapping import place_new
from mfd_core.analysis.space import Space
from mfd_core.graphs.columns import label_word
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.neighbours import nearest
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work

NEIGHBOURS = 6


@dataclass(frozen=True, repr=False)
class Answer(Result):
    """One row for each new graph."""

    #: The new graphs after the steps, and the collection.
    new: GraphSet
    graphs: GraphSet
    #: The nearest graphs of the collection, nearest first, and the distances to them.
    neighbours: np.ndarray
    distances: np.ndarray
    #: The neighbours' vote, each weighing 1 / distance², so that an exact match decides.
    clusters: np.ndarray
    #: How many of the neighbours are in that cluster.
    agreeing: np.ndarray
    places: np.ndarray
    #: Whether it is farther from its nearest than any of up to 500 graphs is from theirs.
    remote: np.ndarray

    def table(self) -> pd.DataFrame:
        """Clusters count from 1, as on the pages."""
        table = {"name": self.new.names, "cluster": self.clusters + 1}
        if self.graphs.labels is not None:
            heading = f"{label_word(self.graphs)} of the nearest"
            table[heading] = self.graphs.labels[self.neighbours[:, 0]]
        table |= {"map x": self.places[:, 0], "map y": self.places[:, 1]}
        for k, (chosen, gaps) in enumerate(
            zip(self.neighbours.T, self.distances.T, strict=True), 1
        ):
            table |= {f"neighbour {k}": self.graphs.names[chosen], f"distance {k}": gaps}
        return pd.DataFrame(table)

    def in_words(self, i: int) -> str:
        distances, names = self.distances[i], self.graphs.names[self.neighbours[i]]
        tied = [str(name) for name in names[distances <= distances[0] * (1 + 1e-9)]]
        nearest = f"The nearest is {tied[0]}, at"
        if len(tied) > 1:
            at_least = "At least " * (len(tied) == len(names) < len(self.graphs))
            such_as = "such as " * (len(tied) > 2)
            nearest = (
                f"{at_least}{len(tied)} graphs, {such_as}{tied[0]} and {tied[1]}, tie as nearest at"
            )
        return (
            f"{self.new.names[i]} belongs in cluster {self.clusters[i] + 1}, like "
            f"{self.agreeing[i]} of its {self.neighbours.shape[1]} nearest. "
            f"{nearest} {distances[0]:.3g}."
        )

    def _facts(self) -> dict[str, Any]:
        first = {f"graph {i}": self.in_words(i) for i in range(min(len(self.new), 5))}
        return {"new graphs": len(self.new)} | first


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
    joined = votes.argmax(axis=1)
    agreeing = (clusters[neighbours] == joined[:, None]).sum(axis=1)
    return Answer(new, space.fitted.graphs, neighbours, distances, joined, agreeing, spots, remote)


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


def without_lacking(new: GraphSet, graphs: GraphSet, settings: dict[str, Any]) -> dict[str, Any]:
    """The changes that keep a method with these settings from reading what `new` lacks."""
    missing = lacking(new, graphs)
    changes: dict[str, Any] = {name: False for name in missing if settings.get(name)}
    if missing and settings.get("attributes"):
        changes["attributes"] = None
    return changes
