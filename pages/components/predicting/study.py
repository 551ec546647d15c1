"""What is to be predicted, from what, and by which methods."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core import prediction, registry
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method import Method
from pages.components import controls

BASELINE = "size"


@dataclass(frozen=True)
class Newcomers:
    """Items to label. `load` runs in a job, and gives them with any targets that they carry."""

    key: Hashable
    load: Callable[[], tuple[GraphSet, np.ndarray | None]]


@dataclass(frozen=True)
class Study:
    #: "graph" or "text".
    noun: str
    #: Names the data. `load` runs in a job, and only once the user has pressed Run.
    key: Hashable
    load: Callable[[], GraphSet]
    #: One target an item.
    targets: np.ndarray
    #: For each method, its arguments to `cross_validate` and `fit_predictor`.
    methods: dict[str, dict[str, Any]]
    folds: int
    #: Draws the controls that take new items.
    ask_for_new: Callable[[], Newcomers | None]
    #: The code that makes `graphs`, if they are not the current dataset.
    preamble: tuple[str, ...] = ()


def entry(name: str) -> Method:
    return prediction.TEXT_BASELINES.get(name) or registry.lookup(name)


def pick_methods(name: str, among: Iterable[str], default: list[str], help: str) -> list[str]:
    """The chosen methods, and last the baseline."""
    among = [method for method in among if method != BASELINE]
    chosen = controls.several(
        name, "Methods", among, default, help=help, show=lambda method: entry(method).title
    )
    return [*chosen, BASELINE]


def pick_groups(columns: Iterable[str]) -> str | None:
    help = "Items with one value here, such as a patient's scans, always share a fold."
    options = ["", *columns]
    return (
        controls.choose(
            "together", "Keep together by", options, "", help=help, show=lambda c: c or "nothing"
        )
        or None
    )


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
