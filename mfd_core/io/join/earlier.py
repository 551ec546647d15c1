"""A table meets the values that an earlier one gave under the same name.

It completes them, and may correct a few. If it differs in many, it may hold another measure, such
as the total of another questionnaire, so both columns stay and are never mixed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mfd_core.graphs.graphset import UNLABELLED
from mfd_core.io import text
from mfd_core.io.columns import key

#: A table may correct this share of a column's values, or one.
FEW = 0.1


@dataclass
class Meeting:
    title: str
    #: The graphs' names, and a mask of those that the table has a row for.
    names: np.ndarray
    listed: np.ndarray
    #: Whether the user joined it afterwards. Of tables that lie side by side, the first prevails.
    prevails: bool
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        #: The graphs that this table or the ones that it completes are about.
        self.covered = self.listed.copy()

    def columns(
        self, earlier: Mapping[str, np.ndarray], later: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        columns, spelled = dict(earlier), {key(name): name for name in earlier}
        for own, values in later.items():
            name = own if own in earlier else spelled.get(key(own), own)
            if name not in earlier or (name != own and name in later):
                columns[own] = values
            elif (both := self.completed(name, earlier[name], values)) is not None:
                columns[name] = text.typed(both)
            elif self.prevails:
                columns[name], columns[self.apart(name, "before")] = values, earlier[name]
            else:
                columns[self.apart(name, "in")] = values
        return columns

    def completed(self, name: str, earlier: np.ndarray, later: np.ndarray) -> np.ndarray | None:
        """The two as one column of text, or None if they differ too much for that."""
        before, after = _cells(earlier), _cells(later)
        few = max(1, FEW * np.count_nonzero(before != ""))
        changed = self.listed & _differ(before, after)
        if changed.sum() > few:  # So many blanks are no corrections: the table does not say.
            changed &= after != ""
        shared = np.count_nonzero((before != "") & (after != ""))
        added = np.count_nonzero(after != "") - shared
        # A list of corrections disagrees throughout too, but it is not mostly about other graphs.
        if changed.sum() > (min(few, max(1, shared / 2)) if added > shared else few):
            return None
        if changed.any():
            which = "Its own values hold" if self.prevails else "The earlier values hold"
            graphs = text.some(list(self.names[changed]))
            self.notes.append(f"{self.title} has another {name!r} for {graphs}. {which}.")
        self.covered |= before != ""
        return np.where((before == "") | (changed & self.prevails), after, before)

    def apart(self, name: str, word: str) -> str:
        """The name for one of two columns that both stay."""
        other = f"{name} {word} {self.title}"
        self.notes.append(f"{self.title} has other values of {name!r}, so there is also {other!r}.")
        return other


def contradicts(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """For each graph, whether it had a value and now has another, or none."""
    return _differ(_cells(earlier), _cells(later))


def _differ(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return (before != "") & (before != after)


def _cells(values: np.ndarray) -> np.ndarray:
    cells = pd.Series(values).astype(str).where(pd.notna(values), "").replace(UNLABELLED, "")
    whole = cells.str.removesuffix(".0") if values.dtype.kind == "f" else cells
    return whole.to_numpy(object)
