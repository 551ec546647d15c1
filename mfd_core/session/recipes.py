"""The form of the Synthesize page as a value, and previews of what it would make."""

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.datasets.families import FAMILIES
from mfd_core.datasets.noise import NOISE
from mfd_core.datasets.synthesis import (
    ATTRIBUTES,
    COUNT,
    MATCH,
    MAX_FAMILIES,
    NODES,
    Family,
    from_recipe,
    synthesize,
    to_recipe,
)
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.parameters import RANDOM_STATE
from mfd_core.plots import drawings
from mfd_core.plots.style import Colouring
from mfd_core.runtime.display import count
from mfd_core.session import steps

__all__ = ["COUNT", "FAMILIES", "NODES", "NOISE", "from_recipe"]
FIRST = to_recipe([Family("watts-strogatz"), Family("barabasi-albert")])
PREVIEWED = 3


class Draft:
    """The form's contents, which may ask for more graphs than can be made.

    What is not a recipe gives the first form. The numbers of the families outlast a removal.
    """

    def __init__(self, text: str) -> None:
        try:
            rows, match, attributes, seed = json.loads(text)
            self.families = dict(enumerate(Family(*row) for row in rows[:MAX_FAMILIES]))
            self.options: dict[str, Any] = {
                "match": MATCH.check(match),
                "attributes": ATTRIBUTES.check(attributes),
                "random_state": RANDOM_STATE.check(seed),
            }
            self._last = max(self.families)
        except (TypeError, ValueError, KeyError, OverflowError, RecursionError):
            vars(self).update(vars(Draft(FIRST)))

    def text(self) -> str:
        return to_recipe(list(self.families.values()), **self.options)

    def add(self) -> None:
        used = {family.kind for family in self.families.values()}
        kind = next((kind for kind in FAMILIES if kind not in used), "erdos-renyi")
        last, self._last = [*self.families.values()][-1], self._last + 1
        self.families[self._last] = Family(kind, last.count, last.nodes)

    def remove(self, number: int) -> None:
        if len(self.families) > 1:
            self.families.pop(number, None)


def previews(families: Sequence[Family], options: dict[str, Any]) -> list[go.Figure]:
    """The first few graphs of each family."""
    few = [dataclasses.replace(family, count=min(family.count, PREVIEWED)) for family in families]
    graphs = synthesize(few, **options)
    codes, figures = Colouring.of(graphs.labels).numbered(), []
    named = graphs.replace(names=[count(n, "node") for n in graphs.n_nodes])
    for chosen in np.split(np.arange(len(graphs)), np.cumsum([f.count for f in few])[:-1]):
        captions = [count(edges, "edge") for edges in graphs.n_edges[chosen]]
        figures.append(drawings.gallery(named, chosen, captions, codes, PREVIEWED, 150))
    return figures


def noisy_preview(graphs: GraphSet, step: steps.Step) -> go.Figure:
    both = concatenate([graphs[step[1]].replace(columns={}), steps.apply(graphs, step)[:9]])
    captions = ["the original", *(count(edges, "edge") for edges in both.n_edges[1:])]
    return drawings.gallery(both, None, captions, None, 5, 170)
