"""A method that is fitted on some graphs, with the machine that was trained on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import from_coordinates
from mfd_core.learn.predict import Machine
from mfd_core.method.fitted import Fitted, check_matrix_size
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

    def inputs(self, graphs: GraphSet, work: Work) -> np.ndarray:
        """What the machine takes: coordinates, or values against the training graphs."""
        if isinstance(self.machine, from_coordinates.Model):
            return self.fitted.model.embed(self.fitted.seen(graphs), work)
        check_matrix_size(len(graphs), len(self.fitted.graphs))
        return compare(self.fitted, graphs, self.fitted.graphs, work)
