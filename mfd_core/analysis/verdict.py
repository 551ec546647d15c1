"""The overall test of whether groups of graphs differ, with its effect size."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.errors import InputError
from mfd_core.learn import two_sample
from mfd_core.learn.two_sample import Outcome
from mfd_core.parameters import Parameter
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Callback

TEST = Parameter("test", "Test", "", "permutation", "choice", values=("permutation", "paired-t"))
SHUFFLES = Parameter("n_permutations", "Shuffles", "", 999, "int", low=1)
MAX_GROUP, LEVEL = 1000, 0.05


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """The result of `Study.test`. `p_value` is NaN where there is no valid test."""

    method: str
    test: str
    #: The graphs that were used.
    contrast: Contrast
    #: The share of the distances' variance that goes with the group, and what chance would give.
    share: float
    chance: float
    p_value: float
    statistic: float
    #: The statistic under each shuffle; or for the t-test, each triple's difference.
    draws: np.ndarray
    blind_to: str

    @property
    def paired(self) -> bool:
        return self.contrast.paired

    @property
    def headline(self) -> str:
        contrast = self.contrast
        if contrast.untested:
            return "There is no verdict."
        if self.p_value > LEVEL:
            return f"No difference was found{contrast.once_adjusted}."
        amount = next(iter(contrast.made_from), "the amount")
        said = f"The graphs differ with {amount}" if contrast.of_amounts else "The groups differ"
        return f"{said}{contrast.adjusted}."

    @property
    def details(self) -> str:
        contrast, ours = self.contrast, int(self.contrast.inside.sum())
        used = f"{ours:,} graphs against {len(contrast.rows) - ours:,}"
        if contrast.of_amounts or contrast.of_classes:
            used = f"{len(contrast.rows):,} graphs"
        left = " within units" * contrast.paired + " that is left" * bool(contrast.adjust)
        effect = (
            f"{self.share:.1%} of the variance{left} goes with it; chance gives {self.chance:.1%}"
        )
        blind = self.blind_to if self.p_value > LEVEL else ""
        return " ".join(filter(None, [f"{used}: {effect}.", *contrast.notes(), blind]))

    def in_words(self) -> str:
        p = "" if self.contrast.untested else f" p = {self.p_value:.3f}."
        return f"{self.headline}{p} {self.details}"

    def _facts(self) -> dict[str, Any]:
        said = self.in_words()
        if self.test == "paired-t" and not self.contrast.untested:
            said = f"p = {self.p_value:.3g}, t = {self.statistic:.2f}, {len(self.draws):,} triples"
        return {"method": self.method, self.test: said}


def verdict(
    lens: Lens, contrast: Contrast, test: str, shuffles: int, progress: Callback | None
) -> Verdict:
    sides = [np.flatnonzero(side) for side in (contrast.inside, ~contrast.inside)]
    contrast = contrast.among(np.concatenate([x[sample(len(x), MAX_GROUP)] for x in sides]))
    distances = lens.exact(lens.graphs[contrast.rows], None, progress)
    scheme, values = contrast.scheme, contrast.table()
    directions, products = scheme.directions(values), two_sample.products_of(distances**2, scheme)
    effect = two_sample.share_of(products, directions), directions.shape[1] / max(scheme.freedom, 1)
    test, shuffles = TEST.check(test), SHUFFLES.check(shuffles)
    if contrast.untested:
        outcome = Outcome(np.nan, np.nan, np.empty(0))
    elif test == "paired-t":
        outcome = _triples(distances, contrast, lens.seed)
    else:
        # Unsquared distances give the energy statistic, which also sees a difference in spread. But
        # a unit's or a column's part in them does not add up, and so cannot be taken out.
        if not (contrast.paired or contrast.adjust):
            products = two_sample.products_of(distances, scheme) * 2 / (len(values) * values.var())
        with lens.work(progress).heeding("Shuffling the groups"):
            outcome = two_sample.permutation(products, directions, scheme, shuffles, lens.seed)
    return Verdict(
        lens.method,
        test,
        contrast,
        *effect,
        outcome.p_value,
        outcome.statistic,
        outcome.draws,
        lens.blind_to,
    )


def _triples(distances: np.ndarray, contrast: Contrast, seed: int) -> Outcome:
    """On one graph of each unit."""
    if contrast.paired or contrast.adjust or contrast.of_classes:
        raise InputError("The paper's t-test compares two groups, unpaired and unadjusted.")
    ones = np.unique(contrast.scheme.units, return_index=True)[1]
    return two_sample.triples(distances[np.ix_(ones, ones)], int(contrast.inside[ones].sum()), seed)
