"""Why a search for substructures must adjust for size."""

from dataclasses import replace

import numpy as np

from mfd_core.analysis.why.contrast import Contrast
from mfd_core.analysis.why.substructures import substructures
from mfd_core.datasets.synthesis import Family, synthesize
from mfd_core.plots.charts import curves, histogram
from mfd_core.plots.style import Colouring
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene

WAYS, GROUPS = ("all graphs", "graphs of one size"), ("the rest", "the group")


def scene(way: str, work: Work) -> Scene:
    graphs = synthesize(Family("tree", 600, (6, 45)))
    sizes = graphs.n_nodes
    inside = sizes + np.random.default_rng(0).normal(0, 9, len(sizes)) > np.median(sizes)
    adjusted = Contrast.of(graphs, inside, None, ())
    naive = substructures(graphs, replace(adjusted, at_equal_size=False), work)[0]
    reported = naive if way == WAYS[0] else substructures(graphs, adjusted, work)[0]

    top = naive[0]
    has = np.isin(np.arange(len(graphs)), top.members)
    bands = np.full(len(sizes), 25) if way == WAYS[0] else sizes // 10 * 10 + 5
    series = {}
    for name, own in zip(GROUPS, (~inside, inside), strict=True):
        filled = [band for band in np.unique(bands) if (own & (bands == band)).sum() >= 10]
        middles = [sizes[own & (bands == band)].mean() for band in filled]
        series[name] = middles, [100 * has[own & (bands == band)].mean() for band in filled]
    shares = curves(series, "nodes", f"% with a {top.name}", height=HEIGHT - 110)
    shares.update_traces(marker={"size": 12}).update_layout(
        xaxis_range=[5, 46], yaxis_range=[0, 105]
    )
    means = f"{sizes[inside].mean():.0f} and {sizes[~inside].mean():.0f}"
    colours = Colouring("", inside.astype(int), GROUPS, first=0)
    return Scene(
        r"z \propto \textstyle\sum_{\text{sizes}} (\text{seen} - \text{expected at that size})",
        {
            "Patterns reported": str(len(reported)),
            "Mean nodes, group and rest": means,
        },
        [[histogram(sizes, "nodes", colours, height=HEIGHT - 110)], [shares]],
    )


LESSON = Lesson(
    "size",
    "Larger graphs have more of everything",
    "These 600 trees all come from one generator. The group is just the larger ones, roughly. Yet "
    "a search for what sets it apart finds substructures, and they pass every test.",
    "Compare only graphs of one size. The two curves fall onto each other, and nothing is left to "
    "report. The app always does this, and allows for density in the same way.",
    Control("Compare among", "Which graphs a graph is compared with.", WAYS, WAYS[0], "buttons"),
    scene,
)
