"""Matching nodes through a tree."""

from mfd_core.analysis.lens import Lens
from mfd_core.analysis.node_matching import match
from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.method.kernels.matching import Assignment
from mfd_core.plots import hierarchy, matched_nodes
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene

PAIR = [3, 6]


def scene(depth: int, work: Work) -> Scene:
    graphs = builtin_graphs("toy-cycles")
    two, tree = graphs[PAIR], {"dimensions": 2, "branching": 2, "depth": depth}
    found = match(Lens(graphs, "e-oa-sp", tree, None).fitted(), two, work)
    assert isinstance(found, Assignment)
    numbers = {
        "Pairs together at the bottom": f"{(found.levels == depth).sum()} of {len(found.pairs)}",
        "Total score": f"{found.total:.2f}",
        "Similarity": f"{found.similarity:.3f}",
    }
    branches = hierarchy(found.hierarchy, two.names, HEIGHT - 215, gains=True)
    figures = [branches, matched_nodes(two, found, 215)]
    return Scene(
        r"K = \textstyle\sum_{v} \omega(v)\, \min\big(n_1(v),\, n_2(v)\big)",
        numbers,
        [figures],
    )


LESSON = Lesson(
    "hierarchy",
    "Matching through a hierarchy",
    "Split all nodes into groups, again and again. Two nodes gain ω, the number in the tree, at "
    "each group $v$ that they share. "
    "The best matching then needs no search: count each graph's nodes $n(v)$.",
    "Deepen the tree. Finer groups part more of the pairs, and the similarity falls.",
    Control("Depth", "How many times the groups are split in two.", range(2, 7), 3),
    scene,
)
