"""What is to be predicted, from what, and by which methods."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mfd_core import Study
from mfd_core.session.specs import BASELINE
from mfd_core.session.texts import Newcomers
from pages.components.widgets import controls, method


@dataclass(frozen=True)
class Plan:
    #: "graph" or "text".
    noun: str
    #: What is predicted, and how it is tested, in words.
    summary: str
    #: Gives a study for each method, the baseline last. It is called only after Run is pressed.
    studies: functools.partial[list[Study]]
    #: The arguments of `cross_validate`.
    options: dict[str, Any]
    folds: int
    #: Draws the controls that take new items.
    ask_for_new: Callable[[], Newcomers | None]
    #: The column whose split is tested too.
    split: str | None = None

    @property
    def training(self) -> dict[str, Any]:
        """The options that hold whichever graphs are tested."""
        return {name: value for name, value in self.options.items() if name != "time"}


def pick_methods(name: str, among: Iterable[str], default: list[str], help: str) -> list[str]:
    """The chosen methods, and last the baseline."""
    among = [each for each in among if each != BASELINE]
    chosen = controls.several(name, "Methods", among, default, help=help, show=method.title_of)
    return [*chosen, BASELINE]


def pick_groups(
    columns: Iterable[str], otherwise: str = "nothing", times: Iterable[str] = ()
) -> tuple[str | None, str | None]:
    """The column whose groups stay whole, or the one in whose order the graphs are tested."""
    help = (
        "Items with one value here, such as a scaffold or a site, share a fold, so each is "
        "predicted from the others. By time, each period is predicted from the earlier ones."
    )
    in_order = {f"time: {name}": name for name in times}
    options = ["", *in_order, *columns]
    look: dict[str, Any] = {"help": help, "show": lambda name: name or otherwise}
    chosen = controls.choose("together", "Folds go by", options, "", **look)
    return (None, in_order[chosen]) if chosen in in_order else (chosen or None, None)


def pick_validation() -> tuple[int, str | None]:
    """The number of folds, and the task if the user overrides the guess."""
    help = "The data is cut into this many parts. Each is predicted by a model trained on the rest."
    folds = controls.choose("folds", "Folds", (2, 3, 5, 10), 10, help=help, style="slider")
    kinds = {"": "as they look", "classification": "classes", "regression": "amounts"}
    help = "Fractions, or more than 20 different whole numbers, look like amounts."
    task = controls.choose("task", "Treat targets as", kinds, "", help=help, show=kinds.__getitem__)
    return folds, task or None


def given(**arguments: Any) -> dict[str, Any]:
    """Those that are set."""
    return {name: value for name, value in arguments.items() if value}
