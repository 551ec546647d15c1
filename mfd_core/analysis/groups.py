"""The groups of graphs that a collection's own labels and columns define."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.graphs.columns import everything, has_classes, is_amount, known, outcomes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.scores import categories


@dataclass(frozen=True)
class Group:
    members: np.ndarray
    #: The column that defines it, if any does, and the other graphs that have a value there.
    column: str | None
    rest: np.ndarray
    #: What stands for it in a call of `explain`.
    argument: Any
    #: Whether it is the upper half of an amount, which against the rest counts as an amount.
    is_high: bool = False

    def against(self, other: "Group | None") -> tuple[Any, ...]:
        """The arguments of `explain`. None stands for all the rest."""
        if other is None:
            return (self.column if self.is_high else self.argument,)
        return self.argument, other.argument

    def sides(self, other: "Group | None") -> tuple[np.ndarray, np.ndarray]:
        """The positions of its members, and of the graphs that they are compared with."""
        return self.members, self.rest if other is None else np.setdiff1d(
            other.members, self.members
        )


def named_groups(graphs: GraphSet, selected: np.ndarray, unit: str | None) -> dict[str, Group]:
    """The selection and the rest, each class, each value of any column with few values, and the
    halves of each amount. The `unit` gives none."""
    groups = {}
    if 0 < len(selected) < len(graphs):
        mask = np.bincount(selected, minlength=len(graphs)) > 0
        inside, outside = np.flatnonzero(mask), np.flatnonzero(~mask)
        groups["the selection"] = Group(inside, None, outside, mask)
        groups["all but the selection"] = Group(outside, None, inside, ~mask)
    own = everything(graphs)
    for name in dict.fromkeys([*outcomes(graphs), *own]):
        groups |= {} if name == unit else _groups_in(name, own[name])
    return groups


def opponents(groups: dict[str, Group], first: str) -> dict[str, Group | None]:
    """What a group can be compared with. First come all the rest, as None."""
    ours = groups[first]
    others: dict[str, Group | None] = {k: g for k, g in groups.items() if k != first}
    whole = (
        k
        for k, g in groups.items()
        if g.column == ours.column and np.array_equal(g.members, ours.rest)
    )
    name = next(whole, "all the rest")
    return {name: None} | others | {name: None}


def _groups_in(title: str, values: np.ndarray) -> dict[str, Group]:
    present = np.flatnonzero(known(values))
    if is_amount(values):
        above = values[present] > np.median(values[present])
        high, low = present[above], present[~above]
        if not len(high):
            return {}
        upper, lower = (
            {title: (x.min().item(), x.max().item())} for x in (values[high], values[low])
        )
        return {
            f"{title}: upper half": Group(high, title, low, upper, True),
            f"{title}: lower half": Group(low, title, high, lower),
        }
    if not has_classes(values[present]):
        return {}
    names, codes = categories(values[present])
    parts = {}
    for k, name in enumerate(names):
        members = present[codes == k]
        argument = {title: values[members[:1]].tolist()[0]}
        parts[f"{title}: {name}"] = Group(members, title, present[codes != k], argument)
    sizes = np.bincount(codes)
    if sizes[:2].min() < max(2, sizes.mean() / 10):  # The first two would make a poor comparison.
        return dict(sorted(parts.items(), key=lambda item: -len(item[1].members)))
    return parts
