"""How many clusters the distances support. Classes play no part."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.space import Space
from mfd_core.learn.euclidean import euclidean
from mfd_core.learn.scores import adjusted_rand, silhouette
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result

#: No two graphs count as nearer than this share of the mean distance.
BLUR = 0.2


@dataclass(frozen=True, repr=False)
class Suggestion(Result):
    """Ward's clustering of up to 500 graphs' coordinates, for each K in `counts`."""

    counts: np.ndarray
    silhouette: np.ndarray
    #: The mean adjusted Rand index between the clusters and those of random 70% subsets.
    stability: np.ndarray

    @property
    def best(self) -> int:
        merit = np.maximum(self.silhouette, 0) * self.stability
        return int(self.counts[np.argmax(merit)]) if len(merit) else 2

    def table(self) -> pd.DataFrame:
        merits = {"silhouette": self.silhouette, "stability": self.stability}
        return pd.DataFrame({"K": self.counts, **merits})

    def _facts(self) -> dict[str, Any]:
        return {"best": self.best}


def suggest_count(space: Space, most: int = 10) -> Suggestion:
    def compute() -> Suggestion:
        from scipy.cluster.hierarchy import fcluster, ward
        from scipy.spatial.distance import squareform

        some = space.sample(500)
        points, distances = space.coordinates()[some], space.between(some, some)
        # Without some blur, the many graphs that tie would make every small cluster look perfect.
        distances = np.hypot(distances, BLUR * distances.mean()) * (1 - np.eye(len(some)))
        random, rows, part = np.random.default_rng(0), [], int(0.7 * len(some))
        subsets = [random.permutation(len(some))[:part] for _ in range(4)]
        apart, parts = euclidean(points), [np.arange(len(some)), *subsets] if part > 2 else []
        trees = [ward(squareform(apart[np.ix_(s, s)], checks=False)) for s in parts]
        for count in range(2, min(most, part - 1) + 1):
            if trees[0][1 - count, 2] <= 1e-9 * trees[0][-1, 2] + 1e-14:
                break
            labels, *again = (fcluster(tree, count, "maxclust") for tree in trees)
            agree = [adjusted_rand(labels[s], x) for s, x in zip(subsets, again, strict=True)]
            rows.append((count, silhouette(distances, labels), np.mean(agree)))
        counts, quality, stability = np.array(rows, float).reshape(-1, 3).T
        return Suggestion(counts.astype(int), quality, stability)

    return cache.remember(("suggest", space.key, most), compute)
