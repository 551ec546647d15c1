"""How much of the distances' variance each column explains."""

import numpy as np
import pandas as pd

from mfd_core.analysis.space import Space
from mfd_core.analysis.together.design import Design
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.graphs import columns
from mfd_core.learn import two_sample
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work

GRAPHS, SHUFFLES, LEVEL = 1500, 199, 0.05


def associations(space: Space, design: Design, work: Work) -> pd.DataFrame:
    """Strongest first: those that pass their test, by the share beyond chance of all the graphs'
    variance. An amount counts through a line on its ranks. The unit is no column here."""

    def compute() -> pd.DataFrame:
        some, own, rows = space.sample(GRAPHS), columns.everything(space.fitted.graphs), {}
        own.pop(design.unit or "", None)
        squares = space.between(some, some) ** 2 if own else np.zeros((0, 0))
        for done, (name, whole) in enumerate(own.items()):
            work.report("Weighing the columns", done, len(own))
            present, amount = some[columns.known(whole[some])], columns.is_amount(whole)
            values = pd.Series(whole[present])
            if (amount or columns.has_classes(whole)) and values.nunique() > 1:
                codes = values.rank().to_numpy() if amount else values.factorize()[0].astype(float)
                contrast = Contrast(present, codes, amount, {}, of_classes=not amount)
                contrast = design.applied_to(contrast, work)
                places = np.searchsorted(some, contrast.rows)
                share, chance, p = _weighed(squares[np.ix_(places, places)], contrast)
                beyond = (share - chance) / max(1 - chance, 1e-9) * len(present) / len(some)
                rows[name] = share, chance, p, (p > LEVEL, -beyond)
        order = sorted(rows, key=lambda name: rows[name][-1])
        table = pd.DataFrame(
            [rows[name][:3] for name in order], order, ["share", "chance", "p"], float
        )
        return table.rename_axis("column")

    return cache.remember(("associations", space.key, design.graphs.digest, design.asked), compute)


def _weighed(squares: np.ndarray, contrast: Contrast) -> tuple[float, float, float]:
    scheme = contrast.scheme
    directions = scheme.directions(contrast.table())
    products = two_sample.products_of(squares, scheme).astype(np.float32)
    share, chance = (
        two_sample.share_of(products, directions),
        directions.shape[1] / max(scheme.freedom, 1),
    )
    if contrast.untested:
        return share, chance, np.nan
    return share, chance, two_sample.permutation(products, directions, scheme, SHUFFLES, 0).p_value
