"""The overall test of whether two groups of graphs differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.learn import two_sample
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Callback

MAX_GROUP = 1000


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    method: str
    test: str
    #: How many graphs of each group were used.
    sizes: tuple[int, int]
    p_value: float
    statistic: float
    #: The statistic under each shuffle; or for the t-test, each triple's difference.
    draws: np.ndarray

    def _facts(self) -> dict[str, Any]:
        said = f"p = {self.p_value:.3f}, of {len(self.draws):,} shuffles"
        if self.test == "paired-t":
            said = f"p = {self.p_value:.3g}, t = {self.statistic:.2f}, {len(self.draws):,} triples"
        return {"method": self.method, "graphs": self.sizes, self.test: said}


def verdict(
    lens: Lens, contrast: Contrast, test: str, shuffles: int, progress: Callback | None
) -> Verdict:
    sides = contrast.rows[contrast.inside], contrast.rows[~contrast.inside]
    first, second = (side[sample(len(side), MAX_GROUP)] for side in sides)
    distances = lens.exact(lens.graphs[np.r_[first, second]], None, progress)
    outcome = two_sample.outcome(distances, len(first), test, shuffles, lens.seed)
    return Verdict(lens.method, test, (len(first), len(second)), *outcome)
