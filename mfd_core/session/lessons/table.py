"""The paper's toy table under four distances."""

import numpy as np

from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots import toy_table
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

TITLES = {"mmfd": "MMFD", "ged": "Edits", "wl": "WL", "gw": "Gromov-W."}
FORMULAS = {
    "mmfd": r"\mathrm{MMFD} = |g_1 - g_2|",
    "ged": r"\text{fewest nodes and edges to add or remove}",
    "wl": r"\sqrt{2 - 2\cos(\text{neighbourhood counts})}",
    "gw": r"\min_T \textstyle\sum\, (h_{ik} - h'_{jl})^2\, T_{ij} T_{kl} \quad (h\text{: hops})",
}


def scene(method: str, work: Work) -> Scene:
    graphs = builtin_graphs("toy-cycles")
    # All four are computed at once, so that switching between them takes no time.
    tables = {
        name: Study(graphs, name).distances(progress=work.progress).to_numpy() for name in TITLES
    }
    pairs = tables[method][np.triu_indices(len(graphs), 1)].round(6)
    figure = toy_table(graphs, tables[method])
    figure.update_layout(height=HEIGHT, margin={"t": 24})
    figure.update_traces(textfont={"size": 15}, selector={"mode": "text"})
    numbers = {
        f"Different values in {len(pairs)} pairs": str(len(set(pairs))),
        "Pairs not told apart": str((pairs == 0).sum()),
        "Between G6 and G7": f"{tables[method][5, 6]:.4f}",
    }
    return Scene(FORMULAS[method], numbers, [[figure]])


LESSON = Lesson(
    "table",
    "Distances disagree",
    "Seven rings, some with tails, under four ideas of distance. In each row, ▼ marks the nearest "
    "graph and ▲ the farthest.",
    "Counting edits gives many ties. Weisfeiler-Lehman (WL) cannot tell the three plain rings "
    "apart. Gromov-Wasserstein separates G6 and G7 far more clearly than MMFD.",
    Control(
        "Distance",
        "How two graphs are compared.",
        tuple(TITLES),
        "mmfd",
        "buttons",
        TITLES.__getitem__,
    ),
    scene,
)
