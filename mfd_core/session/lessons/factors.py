"""From an adjacency matrix to a cloud of factors."""

import itertools

import numpy as np

from mfd_core.graphs.build import from_pairs
from mfd_core.plots import drawing
from mfd_core.plots.matrices import plain_heatmap
from mfd_core.plots.style import colour
from mfd_core.plots.teaching import factor_clouds
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.spectral.factors import factors, self_looped

SIZE = 4
INSIDE = [(a + s, b + s) for s in (0, SIZE) for a, b in itertools.combinations(range(SIZE), 2)]
BETWEEN = [(a, SIZE + (a + b) % SIZE) for b in range(SIZE) for a in range(SIZE)]


def scene(links: int, work: Work) -> Scene:
    graph = from_pairs([2 * SIZE], [INSIDE + BETWEEN[:links]])
    points = factors(graph, None, work)
    blue, orange = points[:SIZE], points[SIZE:]
    gap = blue.mean(axis=0) - orange.mean(axis=0)
    # An axis's sign means nothing, so it is fixed to keep the picture from flipping.
    points *= np.where(gap < -1e-9, -1, 1)
    points[:, 0] = abs(points[:, 0])
    cloud = factor_clouds({"blue nodes": blue, "orange nodes": orange}, 1.2, HEIGHT)
    cloud.update_layout(xaxis={"range": [-0.1, 1.4]})
    matrix = plain_heatmap(self_looped(graph, 0).toarray(), "A: bright means linked", HEIGHT // 2)
    matrix.update_traces(zmin=0, zmax=1, showscale=False)
    picture = drawing(graph, height=HEIGHT // 2)
    picture.data[-1].marker.color = [colour(node // SIZE) for node in range(2 * SIZE)]
    return Scene(
        r"A = V \Lambda V^\top \qquad \Phi = |\Lambda|^{1/2}\, V^\top",
        {
            "Edges": f"{graph.n_edges[0]}",
            "Gap between the groups' mean points": f"{np.linalg.norm(gap):.3f}",
        },
        [[picture, matrix], [cloud]],
    )


LESSON = Lesson(
    "factors",
    "A graph is a cloud of points",
    "Write who is linked to whom in a matrix $A$, each node also to itself. Its eigenvectors "
    "give every node a point, its **factor**. Nodes with the same neighbours share a point.",
    "Add links. The two groups of points draw together, and merge once all nodes are linked.",
    Control(
        "Links between the groups",
        "Each group is four nodes, all linked.",
        range(len(BETWEEN) + 1),
        1,
    ),
    scene,
)
