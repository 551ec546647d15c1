"""What each cluster is like, and how many clusters the distances support. Classes play no part."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.graphs.graphset import digest_of
from mfd_core.graphs.statistics import node_summaries, statistics
from mfd_core.learn.scores import adjusted_rand, silhouette
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work
from mfd_core.space import Space, sample

#: Words for a cluster that is low or high in a statistic.
WORDS = {
    "nodes": ("small", "large"),
    "density": ("sparse", "dense"),
    "mean degree": ("low degree", "high degree"),
    "degree spread": ("even degrees", "with hubs"),
    "share of leaves": ("few leaves", "many leaves"),
    "components": ("connected", "in pieces"),
    "transitivity": ("few triangles", "many triangles"),
    "mean weight": ("light edges", "heavy edges"),
}
#: A statistic sets a cluster apart if a member beats a non-member at least this often, or loses.
TELLING = 0.7
#: Members that stand for a cluster in averages.
SAMPLE = 300
#: In choosing K, no two graphs count as nearer than this share of the mean distance.
BLUR = 0.2


@dataclass(frozen=True)
class Profile:
    name: str
    members: np.ndarray
    #: The members with the least and the greatest mean distance to the others.
    typical: np.ndarray
    oddest: np.ndarray
    #: The mean distance from its members to those of each cluster.
    distances: np.ndarray
    #: The statistics that set it apart, as sentences.
    traits: tuple[str, ...]

    @property
    def reasons(self) -> tuple[str, ...]:
        return self.traits or ("No single statistic sets it apart.",)

    def distances_in_words(self, own: int) -> str:
        """`own` is this cluster's number, from 0."""
        apart = [
            f"{gap:.3g} to cluster {j + 1}" for j, gap in enumerate(self.distances) if j != own
        ]
        return "; ".join([f"Mean distance: {self.distances[own]:.3g} within", *apart]) + "."


def explain(space: Space, labels: np.ndarray, work: Work) -> tuple[Profile, ...]:
    def compute() -> tuple[Profile, ...]:
        some = space.sample(20_000)
        graphs = space.fitted.graphs if len(some) == len(space) else space.fitted.graphs[some]
        table = pd.concat([statistics(graphs), node_summaries(graphs)], axis=1)
        table = table.drop(columns=["edges", "largest degree"]).dropna(axis=1)
        groups = [np.flatnonzero(labels == k) for k in range(labels.max() + 1)]
        voices = [members[sample(len(members), SAMPLE)] for members in groups]
        ranks, profiles = table.rank().to_numpy(), []
        for k, members in enumerate(groups):
            work.report("Explaining clusters", k, len(groups))
            judged = members[sample(len(members), 20_000)]
            remoteness = space.between(judged, voices[k]).mean(axis=1)
            order = judged[np.argsort(remoteness, kind="stable")]
            words, traits = _traits(table, ranks, labels[some] == k)
            name = ", ".join(words[:2]) or ("all graphs" if len(groups) == 1 else "in between")
            apart = np.array([space.between(voices[k][:100], other).mean() for other in voices])
            profiles.append(Profile(name, members, order[:3], order[:-4:-1], apart, traits))
        return tuple(profiles)

    return cache.remember(("explain", space.key, digest_of(labels)), compute)


def _traits(
    table: pd.DataFrame, ranks: np.ndarray, inside: np.ndarray
) -> tuple[list[str], tuple[str, ...]]:
    ours, theirs = int(inside.sum()), int((~inside).sum())
    if not ours or not theirs:
        return [], ()
    wins = (ranks[inside].mean(axis=0) - (ours + 1) / 2) / theirs
    words, traits = [], []
    for column in np.argsort(-np.round(abs(wins - 0.5), 2), kind="stable")[:4]:
        name, high = str(table.columns[column]), bool(wins[column] > 0.5)
        if max(wins[column], 1 - wins[column]) < TELLING:
            break
        label = name.removeprefix("share of nodes labelled ")
        plain = (f"few “{label}” nodes", f"many “{label}” nodes")
        plain = plain if label != name else (f"low {name}", f"high {name}")
        words.append(WORDS.get(name, plain)[high])
        values = table[name].to_numpy()
        sides, word = (values[inside], values[~inside]), "typically"
        here, elsewhere = (float(np.median(side)) for side in sides)
        if here == elsewhere:
            (here, elsewhere), word = (float(side.mean()) for side in sides), "on average"
        lead = words[-1][0].upper() + words[-1][1:]
        traits.append(
            f"{lead}: {name} {word} {_short(here)}, against {_short(elsewhere)} elsewhere."
        )
    return words, tuple(traits)


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Suggestion:
    """Ward's clustering of up to 500 graphs' coordinates, for each K in `counts`."""

    counts: np.ndarray
    silhouette: np.ndarray
    #: The mean adjusted Rand index between the clusters and those of random 70% subsets.
    stability: np.ndarray

    @property
    def best(self) -> int:
        merit = np.maximum(self.silhouette, 0) * self.stability
        return int(self.counts[np.argmax(merit)]) if len(merit) else 2


def suggest_count(space: Space, most: int = 10) -> Suggestion:
    def compute() -> Suggestion:
        from scipy.cluster.hierarchy import fcluster, ward
        from scipy.spatial.distance import pdist

        some = space.sample(500)
        points, distances = space.coordinates()[some], space.between(some, some)
        # Without some blur, the many graphs that tie would make every small cluster look perfect.
        distances = np.hypot(distances, BLUR * distances.mean()) * (1 - np.eye(len(some)))
        random, rows, part = np.random.default_rng(0), [], int(0.7 * len(some))
        subsets = [random.permutation(len(some))[:part] for _ in range(4)]
        trees = [ward(pdist(points[s])) for s in [slice(None), *subsets]] if part > 2 else []
        for count in range(2, min(most, part - 1) + 1):
            if trees[0][1 - count, 2] <= 1e-9 * trees[0][-1, 2] + 1e-14:
                break
            labels, *again = (fcluster(tree, count, "maxclust") for tree in trees)
            agree = [adjusted_rand(labels[s], x) for s, x in zip(subsets, again, strict=True)]
            rows.append((count, silhouette(distances, labels), np.mean(agree)))
        counts, quality, stability = np.array(rows, float).reshape(-1, 3).T
        return Suggestion(counts.astype(int), quality, stability)

    return cache.remember(("suggest", space.key, most), compute)
