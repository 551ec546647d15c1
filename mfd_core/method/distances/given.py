"""The method that compares nothing itself: it hands on the user's own points or distances."""

from dataclasses import dataclass

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.given import Given
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.model import OWN, Method, Model
from mfd_core.runtime.work import Work


@dataclass(frozen=True)
class Lookup(Model):
    #: The hash of the matrix of distances, or else the points' number of coordinates.
    kind: str | int

    @property
    def has_points(self) -> bool:
        return isinstance(self.kind, int)

    def embed(self, graphs: GraphSet, work: Work) -> np.ndarray:
        return self._of(graphs).own

    def compare(self, left: GraphSet, right: GraphSet | None, work: Work) -> np.ndarray:
        if self.has_points:
            return super().compare(left, right, work)
        given = self._of(left)
        return given.values[np.ix_(given.rows, self._of(right or left).rows)]

    def search(self, graphs: GraphSet, work: Work) -> "_Rows":
        return _Rows(self._of(graphs))

    def _of(self, graphs: GraphSet) -> Given:
        if graphs.given is None or _kind(graphs.given) != self.kind:
            raise InputError(
                "Your own model has given no place to these graphs. Use another method for them."
            )
        return graphs.given


@dataclass(frozen=True)
class _Rows:
    given: Given

    def between(self, rows: np.ndarray, columns: np.ndarray | None) -> np.ndarray:
        every = self.given.rows
        return self.given.values[np.ix_(every[rows], every if columns is None else every[columns])]

    def keys(self) -> np.ndarray:
        return np.argmax(self.given.own == 0, axis=1)


def _kind(given: Given) -> str | int:
    return given.whole if given.is_matrix else given.values.shape[1]


def _fit(graphs: GraphSet, work: Work) -> Lookup:
    if graphs.given is None:
        raise InputError('The method "given" needs points=, or distances=.')
    return Lookup(_kind(graphs.given))


GIVEN = Method(
    "given",
    "Your own model",
    "The points or distances that you gave, such as a neural network's embedding.",
    _fit,
    sees=OWN,
    sees_direction=True,
    searches=True,
)
