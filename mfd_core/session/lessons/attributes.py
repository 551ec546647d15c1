"""Two ways of letting node data count."""

from typing import Any

from mfd_core.graphs.build import from_pairs
from mfd_core.plots.teaching import twinned
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

PATH = [(i, i + 1) for i in range(5)]
COLOURS = {"same": "bbbboo", "moved": "bobbob", "swapped": "oooobb"}


def scene(colours: str, work: Work) -> Scene:
    labels = list(COLOURS["same"] + COLOURS[colours])
    pair = from_pairs([6, 6], [PATH, PATH], node_labels=labels, names=["first path", "second path"])
    plain: dict[str, Any] = {"beta": 1}
    appended = Study(pair, "mfd", attributes="append", bandwidth=0.3, **plain)
    methods = {
        "MFD alone": Study(pair, "mfd", **plain),
        "MFD with attribute graphs": appended,
        "Probe MMFD": Study(pair, "probe-mmfd"),
    }
    return Scene(
        r"A' = \begin{pmatrix} A & wI \\ wI & A_{\text{data}} \end{pmatrix}",
        {name: f"{study.distances().iloc[0, 1]:.4f}" for name, study in methods.items()},
        [[twinned(pair, appended._lens.fitted().seen(pair), i, HEIGHT)] for i in range(2)],
    )


LESSON = Lesson(
    "attributes",
    "When nodes carry data",
    "Each node gets a twin, and twins with like data are linked. That shows which nodes are "
    "alike, but not what they are. Probe MMFD, this app's extension, reads the data itself.",
    "Move the colours: the attribute graph notices. Swap them: only probe MMFD does.",
    Control(
        "The second path's colours",
        "The path itself stays the same.",
        tuple(COLOURS),
        "same",
        "buttons",
    ),
    scene,
)
