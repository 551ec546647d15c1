"""What is compared with what: a group against others, or high amounts against low ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.columns import has_classes, is_amount, known, per_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.sampling import sample

FEWEST = 8
#: Of more graphs than this, so many of each side are tested.
MANY, SIDE = 25_000, 3000


@dataclass(frozen=True)
class Contrast:
    #: The positions of the graphs that take part, and for each 1 or 0, or its amount.
    rows: np.ndarray
    values: np.ndarray
    of_amounts: bool
    #: The columns to adjust for, at `rows`.
    adjust: dict[str, np.ndarray]
    #: The columns that the group, and then what it is compared with, were made from.
    made_from: tuple[str, ...] = ()
    #: How many graphs were left out for lack of a value to adjust for.
    incomplete: int = 0
    #: Only the lesson on size turns this off.
    at_equal_size: bool = True

    @cached_property
    def inside(self) -> np.ndarray:
        """A mask over `rows`: the group, or the higher half of the amounts."""
        middle = np.median(self.values) if self.of_amounts else 0.5
        return self.values > middle if middle < self.values.max() else self.values >= middle

    @property
    def sides(self) -> tuple[str, str]:
        return ("in the higher half", "in the lower") if self.of_amounts else ("here", "elsewhere")

    @classmethod
    def of(cls, graphs: GraphSet, group: Any, against: Any, adjust: str | Sequence[str]) -> Self:
        values, column = _values(graphs, "group", group), group if isinstance(group, str) else None
        made_from = (*_columns_in(group), *_columns_in(against))
        of_amounts, used = len(np.unique(values[np.isfinite(values)])) > 2, np.isfinite(values)
        if not of_amounts and not np.isin(values[used], (0, 1)).all():
            values = np.where(used, values == values[used].max(), np.nan)
        if of_amounts and column and _names_classes(graphs, column):
            raise InputError(
                f"{column!r} has more than two classes. Give a mask of one of them, such as "
                f"`graphs.labels == {values[used][0]:g}`."
            )
        if against is not None:
            others = _values(graphs, "against", against)
            if of_amounts or not np.isin(np.nan_to_num(others), (0, 1)).all():
                raise InputError("With `against`, both it and the group must be masks.")
            used &= (values == 1) | (others == 1)
        names = [adjust] if isinstance(adjust, str) else list(adjust)
        columns = {name: per_graph(graphs, "adjust", str(name)) for name in names}
        asked = used.sum()
        for each in columns.values():
            used &= known(each)
        rows = np.flatnonzero(used)
        if len(np.unique(values[rows])) < 2:
            raise InputError("There must be some graphs in the group, and some to compare it with.")
        own = {name: each[rows] for name, each in columns.items()}
        return cls(rows, values[rows], of_amounts, own, made_from, int(asked) - len(rows))

    def sampled(self, among: np.ndarray) -> np.ndarray:
        """Some of these places in `rows`. Of very many, each side gives an equal number at most."""
        if len(among) <= MANY:
            return among
        sides = among[self.inside[among]], among[~self.inside[among]]
        return np.sort(np.concatenate([side[sample(len(side), SIDE)] for side in sides]))

    def notes(self) -> list[str]:
        lacking = f"{self.incomplete:,} graphs lack a value to adjust for, and were left out."
        found = [lacking] if self.incomplete else []
        if self.adjust:
            design, centred = self.design(), self.values - self.values.mean()
            if np.linalg.norm(design.T @ centred) > 0.9999 * np.linalg.norm(centred):
                found.append("What is adjusted for settles the group, so nothing is left to test.")
        if len(self.rows) < FEWEST:
            found.append("These are too few graphs for any test to pass.")
        return found

    def scores(self) -> np.ndarray:
        """The values to test. A few huge amounts would decide everything, so those are ranked."""
        centred = self.values - self.values.mean()
        if self.of_amounts and abs(np.mean(centred**3)) > 2 * np.mean(centred**2) ** 1.5:
            return pd.Series(self.values).rank().to_numpy()
        return self.values

    def design(self) -> np.ndarray:
        """Orthonormal columns that span a constant and all that is adjusted for."""
        parts = [np.ones((len(self.rows), 1))]
        for values in self.adjust.values():
            if is_amount(values):
                parts.append(((values - values.mean()) / (values.std() or 1))[:, None])
            else:
                parts.append(pd.get_dummies(pd.factorize(values)[0]).to_numpy(float))
        axes, sizes, _ = np.linalg.svd(np.hstack(parts), full_matrices=False)
        return axes[:, sizes > 1e-9 * sizes[0]]


def _names_classes(graphs: GraphSet, column: str) -> bool:
    return column not in graphs.columns and has_classes(graphs.labels)


def _columns_in(given: Any) -> list[str]:
    return [given] if isinstance(given, str) else list(given) if isinstance(given, Mapping) else []


def _members(graphs: GraphSet, argument: str, wanted: Mapping[str, Any]) -> np.ndarray:
    """1 where each column has its value, one of a list, or lies in a range `(low, high)`."""
    members = np.ones(len(graphs))
    for name, value in wanted.items():
        values = per_graph(graphs, argument, str(name))
        if isinstance(value, tuple) and len(value) == 2 and values.dtype.kind in "iuf":
            inside = pd.Series(values).between(*value)
        else:
            inside = pd.Series(values).isin(value if isinstance(value, list | tuple) else [value])
        if not inside.any():
            raise InputError(f"{argument}: no graph has {value!r:.60} in the column {name!r}.")
        members *= np.where(known(values), inside, np.nan)
    return members


def _values(graphs: GraphSet, argument: str, given: Any) -> np.ndarray:
    """Numbers, with NaN where one is missing. Of two classes, the later one is 1."""
    if isinstance(given, Mapping):
        return _members(graphs, argument, given)
    if not isinstance(given, str) and np.shape(given) != (len(graphs),):
        raise InputError(
            f"{argument} must be a column's name, or hold one value for each of the "
            f"{len(graphs):,} graphs. For positions, use np.isin(range({len(graphs)}), positions)."
        )
    values = per_graph(graphs, argument, given) if isinstance(given, str) else np.asarray(given)
    try:
        return np.where(pd.isna(values), np.nan, values).astype(float)
    except (ValueError, TypeError):
        present = known(values.astype(object))
        classes = np.unique(values[present].astype(str))
    if len(classes) != 2:
        raise InputError(
            f"{argument} has {len(classes):,} classes. Give a mask of one of them, such as "
            f"`values == {str(classes[0]) if len(classes) else ''!r}`."
        )
    return np.where(present, values.astype(str) == classes[1], np.nan)
