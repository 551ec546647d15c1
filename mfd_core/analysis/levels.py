"""A few cuts of the tree, from coarse to fine, with a label for each group."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mfd_core.analysis.level_words import Namer
from mfd_core.analysis.space import MAX_AXES, Space
from mfd_core.analysis.tree import Tree, tree_of
from mfd_core.graphs.cores import core_of, have_structures
from mfd_core.learn.landmarks import Projection
from mfd_core.learn.separation import stand_apart
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work, checkpoint

#: The coarsest level has one of these numbers of groups, and the usual one if none shows a gap.
HANDFUL, USUAL = range(2, 8), 5
#: The finest has at most so many groups, of at least this mean size. Each level halves the next.
FINEST, MEAN_SIZE, LEVELS = 96, 4, 5
#: Groups are judged on about so many graphs in all.
JUDGED = 4000
STAGE = "Labelling the groups"


@dataclass(frozen=True, repr=False)
class Group(Result):
    size: int
    #: The position of the member with the least mean distance to the others.
    typical: int
    #: What sets it apart from its siblings. Empty if the core says it all, or if nothing does.
    words: str
    #: Whether a gap runs all around it. If not, `words` only say where on a continuum it lies.
    is_kind: bool
    #: For molecules, the SMILES of what most of them share, with `*` where they vary; or "".
    core: str = ""

    def _facts(self) -> dict[str, Any]:
        said = {"words": self.words or None, "core": self.core or None}
        return {"graphs": self.size, "gap around it": "yes" if self.is_kind else "no"} | said


@dataclass(frozen=True, repr=False)
class Level(Result):
    #: Each graph's group, from 0, and the groups in that order.
    labels: np.ndarray
    groups: tuple[Group, ...]

    def _facts(self) -> dict[str, Any]:
        kinds = sum(group.is_kind for group in self.groups)
        return {"groups": len(self.groups), "with a gap around them": kinds}


def levels_of(space: Space, work: Work) -> tuple[Level, ...]:
    """The result is shared through the cache."""

    def compute() -> tuple[Level, ...]:
        tree = tree_of(space, work)
        with work.heeding(STAGE):
            return _levels(space, tree, work)

    return cache.remember(("levels", space.key, space.fitted.graphs.digest), compute)


def _levels(space: Space, tree: Tree, work: Work) -> tuple[Level, ...]:
    finest = tree.cut(FINEST)
    if not finest.any():
        return ()
    # A random sample, with a few members of any small group that it would miss.
    by_group = np.split(np.argsort(finest, kind="stable"), np.cumsum(np.bincount(finest))[:-1])
    judged = np.unique(np.concatenate([space.sample(JUDGED), *(x[:3] for x in by_group)]))
    points = _points(space, judged)
    cuts = _cuts(tree, judged, points)
    kinds = [stand_apart(points, labels[judged]) for labels in cuts]
    graphs = space.fitted.graphs
    namer = Namer(graphs if len(judged) == len(graphs) else graphs[judged])
    has_gaps, levels = any(each.any() for each in kinds), list[Level]()
    for labels, is_kind in zip(cuts, kinds, strict=True):
        work.report(STAGE, len(levels), len(cuts))
        above = levels[-1] if levels else None
        groups = _groups(space, namer, judged, labels, is_kind, above)
        if not has_gaps:
            groups = [replace(group, words="") for group in groups]
        levels.append(Level(labels, tuple(groups)))
    return tuple(levels)


def _points(space: Space, judged: np.ndarray) -> np.ndarray:
    """A search has no coordinates at hand, and only those of `judged` are needed."""
    if space.search is None:
        return space.coordinates()[judged]
    some = space.sample(500)
    return Projection.fit(space.between(some, some))(space.between(judged, some))[:, :MAX_AXES]


def _cuts(tree: Tree, judged: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    def merit(count: int) -> tuple[int, int]:
        """The most kinds, and then the fewest groups that are none."""
        kinds = stand_apart(points, tree.cut(count)[judged])
        return (int(kinds.sum()), -count) if kinds.any() else (0, -abs(count - USUAL))

    size = len(tree.leaves)
    coarse = max(HANDFUL[: max(1, size // 3)], key=merit)
    finest = max(min(FINEST, size // MEAN_SIZE), 2 * coarse)
    finer = [finest // 2**k for k in reversed(range(LEVELS - 1))]
    cuts = map(tree.cut, [coarse, *(count for count in finer if count >= 1.5 * coarse)])
    return list({labels.max(): labels for labels in cuts}.values())


def _groups(
    space: Space,
    namer: Namer,
    judged: np.ndarray,
    labels: np.ndarray,
    kinds: np.ndarray,
    above: Level | None,
) -> list[Group]:
    own, sizes = labels[judged], np.bincount(labels)
    parents = np.zeros(len(own), int) if above is None else above.labels[judged]
    molecules, groups, sides = have_structures(namer.graphs), list[Group](), {}
    for k, is_kind in enumerate(kinds.tolist()):
        checkpoint()
        ours = np.flatnonzero(own == k)
        theirs = np.flatnonzero((parents == parents[ours[0]]) & (own != k))
        if above and not len(theirs):
            groups.append(above.groups[parents[ours[0]]])
            continue
        some = ours[sample(len(ours), 200)]
        remoteness = space.between(judged[some], judged[some]).mean(axis=1)
        central = some[np.argsort(remoteness, kind="stable")]
        core = core_of(namer.molecules, central) if molecules else ""
        groups.append(Group(int(sizes[k]), int(judged[central[0]]), "", is_kind, core))
        sides[k] = ours, theirs
    for k, (ours, theirs) in sides.items():
        checkpoint()
        group, words = groups[k], ""
        parent = above.groups[parents[ours[0]]] if above else None
        if parent and parent.is_kind and group.is_kind and len(theirs) == 1:
            words = parent.words  # One graph has split off, which says nothing of the rest.
        elif not molecules:
            words = (namer.of_kind if group.is_kind else namer.of_stretch)(ours, theirs)
        elif group.is_kind and group.core in {"", *(groups[j].core for j in set(own[theirs]))}:
            words = namer.of_molecules(ours, theirs)
        groups[k] = replace(group, words=words)
    return groups
