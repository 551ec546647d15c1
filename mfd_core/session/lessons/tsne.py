"""How t-SNE draws clusters where there are none."""

import numpy as np

from mfd_core.analysis import mapping
from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots import line, scatter_map
from mfd_core.plots.style import Colouring
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study


def scene(perplexity: int, work: Work) -> Scene:
    graphs = builtin_graphs("no-clusters")
    study = Study(graphs, "mmfd")
    places = study.map("t-SNE", perplexity, progress=work.progress)
    values = study._lens.space().coordinates()[:, 0]
    colours = Colouring.of(values, "g")
    truth = line(values, colours, graphs.names, title="the truth: MMFD's line", height=120)
    truth.update_traces(marker={"showscale": False})
    numbers = {
        "Widest gap on the map": _widest_gap(places),
        "Widest gap on the line": _widest_gap(values[:, None]),
        "Neighbours kept": study.trust(places).mean(),
    }
    return Scene(
        r"\min \textstyle\sum_{ij} p_{ij} \log \dfrac{p_{ij}}{q_{ij}}",
        {label: f"{value:.0%}" for label, value in numbers.items()},
        [[scatter_map(places, colours, graphs.names, height=HEIGHT - 120), truth]],
    )


def _widest_gap(places: np.ndarray) -> float:
    """The longest jump needed to reach every point, as a share of the largest distance."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    distances = pdist(places)
    return float(linkage(distances, "single")[-1, 2] / distances.max())


LESSON = Lesson(
    "tsne",
    "How t-SNE misleads",
    "These graphs grow denser smoothly: there are no clusters. The map's neighbours "
    "($q$) are made to match the true ones ($p$); other distances count for little.",
    "Lower the perplexity to 5. The band breaks into islands that are not in the data, as the "
    "line below shows.",
    Control(mapping.PERPLEXITY.label, mapping.PERPLEXITY.help, (2, 3, 5, 10, 20, 40), 40),
    scene,
)
