"""What a lesson is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from mfd_core.runtime.work import Work

#: The height of figures that fit on a screen 720 pixels high.
HEIGHT = 460


@dataclass(frozen=True)
class Control:
    label: str
    help: str
    options: Sequence[Any]
    default: Any
    #: "slider" or "buttons".
    style: str = "slider"
    show: Callable[[Any], str] = str


@dataclass(frozen=True)
class Scene:
    """What a lesson shows at one value of its control. `figures` holds columns of figures."""

    formula: str
    numbers: dict[str, str]
    figures: list[list[go.Figure]]


@dataclass(frozen=True)
class Lesson:
    #: Its name in the URL.
    name: str
    title: str
    idea: str
    task: str
    control: Control
    #: Runs in a job, so it must not call Streamlit.
    scene: Callable[[Any, Work], Scene]
