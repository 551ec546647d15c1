"""What is compared with what: a group against others, or high amounts against low ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from mfd_core.errors import InputError
from mfd_core.graphs.columns import has_classes, is_amount, known, per_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.shuffling import Scheme
from mfd_core.runtime.sampling import sample

FEWEST = 8
#: Of more graphs than this, so many of each side are tested.
MANY, SIDE = 25_000, 3000
MADE_FROM_THEM = (
    "A group that was picked out by looking at these same graphs is bound to differ, so it is "
    "described and not tested."
)


class FromDistances(np.ndarray):
    """Cluster labels, and any mask that is made from them. No test may take these for evidence."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if return_scalar or not array.ndim:
            return array[()]
        return array.view(type(self)) if array.dtype == bool else np.asarray(array)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        result = super().__array_function__(function, types, arguments, keywords)
        return result.view(type(self)) if function is np.isin else result

    def __repr__(self) -> str:
        return repr(np.asarray(self))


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
    #: Whether `values` number several classes. Only the overall test takes those.
    of_classes: bool = False
    #: Each row's unit, unless all are independent; its column, if any; and all that in words.
    units: np.ndarray | None = None
    unit: str | None = None
    paired: bool = False
    basis: str = ""
    #: Why no p-value is given, if none is.
    untested: str = ""
    #: Words for the two sides, in place of the usual.
    named: tuple[str, str] | None = None

    @cached_property
    def inside(self) -> np.ndarray:
        """A mask over `rows`: the group, or the higher half of the amounts."""
        middle = np.median(self.values) if self.of_amounts else 0.5
        return self.values > middle if middle < self.values.max() else self.values >= middle

    @property
    def sides(self) -> tuple[str, str]:
        halves = "in the higher half", "in the lower"
        return self.named or (halves if self.of_amounts else ("here", "elsewhere"))

    @classmethod
    def of(
        cls,
        graphs: GraphSet,
        group: Any,
        against: Any,
        adjust: str | Sequence[str],
        takes_classes: bool = False,
    ) -> Self:
        column = group if isinstance(group, str) else None
        codes = _several_classes(graphs, group) if takes_classes else None
        values = _values(graphs, "group", group) if codes is None else codes
        made_from = (*_columns_in(group), *_columns_in(against))
        of_amounts, used = len(np.unique(values[np.isfinite(values)])) > 2, np.isfinite(values)
        if not of_amounts and not np.isin(values[used], (0, 1)).all():
            values = np.where(used, values == values[used].max(), np.nan)
        if of_amounts and codes is None and column and _names_classes(graphs, column):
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
        several, lacking = codes is not None, int(asked) - len(rows)
        whole = cls(rows, values[rows], of_amounts and not several, own, made_from, lacking)
        picked = isinstance(group, FromDistances) or "cluster" in made_from
        return replace(whole, of_classes=several, untested=MADE_FROM_THEM if picked else "")

    def among(self, places: np.ndarray) -> Self:
        """Only these places in `rows`."""
        own = {name: values[places] for name, values in self.adjust.items()}
        units = None if self.units is None else self.units[places]
        return replace(
            self, rows=self.rows[places], values=self.values[places], adjust=own, units=units
        )

    @property
    def adjusted(self) -> str:
        """To end a sentence about a finding."""
        return f", adjusted for {_listed(self.adjust)}" if self.adjust else ""

    @property
    def once_adjusted(self) -> str:
        """To end a sentence that says that nothing was found."""
        verb = "is" if len(self.adjust) == 1 else "are"
        return f" once {_listed(self.adjust)} {verb} adjusted for" if self.adjust else ""

    def sampled(self, among: np.ndarray) -> np.ndarray:
        """Some of these places in `rows`. Of very many, each side gives an equal number at most."""
        if len(among) <= MANY:
            return among
        sides = among[self.inside[among]], among[~self.inside[among]]
        return np.sort(np.concatenate([side[sample(len(side), SIDE)] for side in sides]))

    def notes(self) -> list[str]:
        lacking = f"{self.incomplete:,} graphs lack a value to adjust for, and were left out."
        said = [self.untested, self.basis, lacking if self.incomplete else ""]
        if self.adjust and not self.scheme.directions(self.table()).size:
            said.append("What is adjusted for settles the group, so nothing is left to test.")
        elif not self.untested and len(self.scheme.basis) < FEWEST:
            said.append("These are too few for any test to pass.")
        return list(filter(None, said))

    def scores(self) -> np.ndarray:
        """The values to test. A few huge amounts would decide everything, so those are ranked."""
        centred = self.values - self.values.mean()
        if self.of_amounts and abs(np.mean(centred**3)) > 2 * np.mean(centred**2) ** 1.5:
            return pd.Series(self.values).rank().to_numpy()
        return self.values

    def table(self) -> np.ndarray:
        """(rows, k): the scores, or a column for each class."""
        return _dummies(self.values) if self.of_classes else self.scores()[:, None]

    @cached_property
    def scheme(self) -> Scheme:
        parts = [np.empty((len(self.rows), 0))]
        for values in self.adjust.values():
            if is_amount(values):
                parts.append(((values - values.mean()) / (values.std() or 1))[:, None])
            else:
                parts.append(_dummies(values))
        units = np.arange(len(self.rows)) if self.units is None else pd.factorize(self.units)[0]
        return Scheme(units, self.paired, np.hstack(parts))


def _dummies(values: np.ndarray) -> np.ndarray:
    return pd.get_dummies(pd.factorize(values)[0]).to_numpy(float)


def _listed(names: Any) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _several_classes(graphs: GraphSet, given: Any) -> np.ndarray | None:
    """A number for each of more than two classes, with NaN where one is missing."""
    if isinstance(given, Mapping) or not (
        isinstance(given, str) or np.shape(given) == (len(graphs),)
    ):
        return None
    values = per_graph(graphs, "group", given) if isinstance(given, str) else np.asarray(given)
    values = values.astype(object) if values.dtype.kind == "U" else values
    present = known(values)
    if not has_classes(values[present]) or len(pd.unique(values[present])) < 3:
        return None
    return np.where(present, pd.factorize(values)[0], np.nan)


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
