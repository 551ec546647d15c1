"""A method that is fitted on some graphs, with the machine that was trained on them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.space import Space
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import from_coordinates
from mfd_core.learn.predict import Machine
from mfd_core.method.fitted import Fitted
from mfd_core.runtime.work import Work


def compare(fitted: Fitted, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
    """A kernel's values or a distance's. One matrix a fold would flood the registry's cache."""
    return fitted.model.compare(fitted.seen(left), right and fitted.seen(right), work)


@dataclass(frozen=True)
class Learnt:
    fitted: Fitted
    machine: Machine | from_coordinates.Model
    #: What the inner folds chose.
    chosen: dict[str, Any]
    #: For a machine on coordinates: their space, and the training graphs' positions in it.
    space: Space | None = None
    rows: np.ndarray | None = None

    def inputs(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """What the machine takes: coordinates, or values against the training graphs."""
        if self.space is not None:
            return self.space.locate(graphs, work)
        return compare(self.fitted, graphs, self.fitted.graphs, work)

    def reach(self, graphs: GraphSet, inputs: np.ndarray, work: Work) -> np.ndarray:
        """The distances to the training graphs, from graphs that have these `inputs`."""
        if self.space is not None:
            return self.space.reach(graphs, work)[:, self.rows]
        if self.fitted.method.kind == "distance":
            return inputs
        return self.fitted.distances(graphs, self.fitted.graphs, work)


@dataclass(frozen=True)
class Training:
    """What one round of training leaves. Its functions take positions among the training graphs,
    and hold on to the matrix of all pairs, if there is one."""

    learnt: Learnt
    #: The machine's inputs for the graphs to test.
    inputs: np.ndarray
    #: Trains the same machine on some, and gives its predictions and leads for others.
    again: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
    #: The distances from some to all.
    between: Callable[[np.ndarray], np.ndarray]
