"""MMFD as a line, and what a line cannot show."""

import itertools

from mfd_core.analysis.lens import Lens
from mfd_core.graphs.build import from_pairs
from mfd_core.plots.teaching import pictured_line
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene


def scene(n: int, work: Work) -> Scene:
    half = n // 2
    edges = {
        "Complete": list(itertools.combinations(range(n), 2)),
        "Star": [(0, leaf) for leaf in range(1, n)],
        "One ring": [(i, (i + 1) % n) for i in range(n)],
        "Two rings": [(i, i // half * half + (i + 1) % half) for i in range(n)],
    }
    graphs = from_pairs([n] * len(edges), list(edges.values()), names=list(edges))
    values = Lens(graphs, "mmfd", {"tol": 0}, None).space(work.progress).coordinates()[:, 0]
    complete, star, ring, rings = values
    numbers = {
        "g of the complete graph": complete,
        "MMFD, star to ring": abs(star - ring),
        "MMFD, one ring to two": abs(ring - rings),
    }
    return Scene(
        r"g = \frac{\sqrt{\mathbf{1}^\top |A| \mathbf{1}}}{n} \qquad \mathrm{MMFD} = |g_1 - g_2|",
        {label: f"{value:.4f}" for label, value in numbers.items()},
        [[pictured_line(graphs, values, "g", HEIGHT)]],
    )


LESSON = Lesson(
    "line",
    "MMFD puts graphs on a line",
    "The best rotation lines up two arrows, so only their lengths $g$ differ. One number a graph "
    "makes MMFD very fast, and blind to much.",
    "Add nodes. Sparse graphs slide left. The complete graph never moves, and one ring never "
    "parts from two rings.",
    Control("Nodes", "The size of all four graphs.", range(6, 31, 2), 10),
    scene,
)
