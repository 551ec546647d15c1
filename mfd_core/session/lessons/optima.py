"""Algorithm 2 always converges, but not always to the same place."""

import functools

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.method.distances.mfd.alignment import Run
from mfd_core.plots.convergence import convergence
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

STARTS = 8


@functools.cache
def _runs() -> tuple[Run, ...]:
    return Study(builtin_graphs("toy-stars"), "mfd", beta=0.5).align(0, 1).runs


def scene(starts: int, work: Work) -> Scene:
    runs = _runs()[:starts]
    figure = convergence({f"start {i}": run for i, run in enumerate(runs, 1)}, height=HEIGHT)
    low, high = min(r.history[-1] for r in _runs()), max(r.history[0] for r in _runs())
    figure.update_layout(yaxis={"range": [0.95 * low, 1.03 * high]}, showlegend=False)
    ends = [run.history[-1] for run in runs]
    numbers = {"First start": ends[0], "Latest start": ends[-1], "Best so far": min(ends)}
    return Scene(
        r"R \leftarrow U V^\top, \quad U S V^\top = \nabla L(R) + \rho R",
        {label: f"{value:.4f}" for label, value in numbers.items()},
        [[figure]],
    )


LESSON = Lesson(
    "optima",
    "Convergence and local optima",
    "MFD has no formula for its best rotation, so it improves one step by step. Each step raises "
    "the clouds' total likeness $L$, but may lead into a dead end. Here: two stars.",
    "Add starts. No curve ever rises, yet they level off at different heights, and the first "
    "is not the lowest.",
    Control("Starts", "How many starting rotations are tried.", range(1, STARTS + 1), 2),
    scene,
)
