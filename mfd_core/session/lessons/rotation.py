"""Why clouds of factors cannot be compared as they stand."""

import numpy as np

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots.teaching import factor_clouds
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.spectral.factors import factors


def scene(degrees: int, work: Work) -> Scene:
    points = factors(builtin_graphs("toy-cycles")[4], 2, work)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = points @ np.array([[cos, sin], [-sin, cos]])
    first, second = points.mean(axis=0), turned.mean(axis=0)
    numbers = {
        "Gap between the arrows": np.linalg.norm(first - second),
        "After the best rotation": abs(np.linalg.norm(first) - np.linalg.norm(second)),
        "Change in the matrix ΦᵀΦ": np.linalg.norm(points @ points.T - turned @ turned.T),
    }
    return Scene(
        r"(R\Phi)^\top (R\Phi) = \Phi^\top \Phi",
        {label: f"{value:.3f}" for label, value in numbers.items()},
        [[factor_clouds({"a graph": points, "the same graph, turned": turned}, 1.2, HEIGHT)]],
    )


LESSON = Lesson(
    "rotation",
    "Why a rotation is needed",
    "Turn a cloud by any rotation $R$ and it still describes the same graph. So comparing two "
    "clouds' mean points (the arrows) as they stand measures an accident.",
    "Turn to 180°, as if a solver had flipped its signs. The graph seems far from itself, until "
    "the best rotation undoes the turn.",
    Control(
        "Turn", "Turns the copy's cloud about the origin.", range(0, 361, 15), 45, show="{}°".format
    ),
    scene,
)
