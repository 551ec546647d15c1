"""MMFD at low rank: the paper's Figure 1."""

import numpy as np
import plotly.graph_objects as go

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots.matrices import plain_heatmap
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

RANKS = range(1, 9)


def scene(rank: int, work: Work) -> Scene:
    graphs = builtin_graphs("toy-cycles")
    tables = {d: Study(graphs, "mmfd", rank=d).distances().to_numpy() for d in (*RANKS, None)}
    brightest = np.sqrt(max(table.max() for table in tables.values()))

    def picture(d: int | None, title: str) -> go.Figure:
        figure = plain_heatmap(np.sqrt(tables[d]), f"√MMFD at {title}", HEIGHT - 110)
        figure.update_traces(zmin=0, zmax=brightest)
        ticks = {"tickvals": list(range(1, len(graphs) + 1)), "ticktext": list(graphs.names)}
        return figure.update_layout(xaxis=ticks | {"tickangle": 0}, yaxis=ticks)

    numbers = {
        f"G6 to G7 at rank {rank}": tables[rank][5, 6],
        "G6 to G7 at full rank": tables[None][5, 6],
        "Largest difference": abs(tables[rank] - tables[None]).max(),
    }
    return Scene(
        r"|A|_d = \textstyle\sum_{i=1}^{d} |\lambda_i|\, v_i v_i^\top",
        {label: f"{value:.4f}" for label, value in numbers.items()},
        [[picture(rank, f"rank {rank}")], [picture(None, "full rank")]],
    )


LESSON = Lesson(
    "rank",
    "Rank: keep the strong patterns",
    "Rank $d$ keeps only a graph's $d$ strongest eigenvalues. Here are the distances between the "
    "same seven rings, as in the paper's Figure 1. Dark means alike.",
    "Lower the rank to 4. The picture hardly changes, yet the near twins G6 and G7 move many "
    "times farther apart.",
    Control("Rank d", "The largest of these graphs has eight nodes.", RANKS, 8),
    scene,
)
