"""What the sharpness β does to MFD."""

import functools

import numpy as np

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots.charts import curves
from mfd_core.plots.style import GREY
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

BETAS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
PAIRS = {"near twins, G6 and G7": (5, 6), "unlike, G1 and G6": (0, 5)}


@functools.cache
def _distances(first: int, second: int) -> list[float]:
    graphs = builtin_graphs("toy-cycles")
    return [Study(graphs, "mfd", beta=b).distances([first, second]).iloc[0, 1] for b in BETAS]


def scene(beta: float, work: Work) -> Scene:
    at, gaps = BETAS.index(beta), np.linspace(0, 2, 200)
    likeness = {"k": (gaps, np.exp(-beta * gaps**2))}
    kernel = curves(likeness, "gap between two points", "likeness k", mode="lines", height=HEIGHT)
    kernel.update_layout(yaxis={"range": [-0.02, 1.02]})
    series = {name: ([f"{b:g}" for b in BETAS], _distances(*two)) for name, two in PAIRS.items()}
    mark = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
    sweep = curves(series, "β", "MFD", height=HEIGHT)
    sweep.update_layout(shapes=[mark | {"line": {"color": GREY, "width": 3}}])
    sweep.update_layout(xaxis={"dtick": 2})
    twins, unlike = (values[at] for _, values in series.values())
    return Scene(
        r"k(x, y) = \exp(-\beta\, \lVert x - y \rVert^2)",
        {
            "MFD, near twins": f"{twins:.4f}",
            "MFD, unlike graphs": f"{unlike:.4f}",
            "Contrast": f"{unlike / twins:.1f}×",
        },
        [[kernel], [sweep]],
    )


LESSON = Lesson(
    "beta",
    "β: how closely MFD looks",
    "MFD compares whole clouds, not only their means: it sums the likeness $k$ of all pairs of "
    "points. A small β sees the overall shape, and a large β single nodes.",
    "Raise β to 100. Only points that coincide still count as alike, and near twins end up "
    "almost as far apart as unlike graphs.",
    Control("Sharpness β", "How fast likeness fades with the gap.", BETAS, 0.1),
    scene,
)
