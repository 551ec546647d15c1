"""What each cluster is like, and a name for it from the best of what sets it apart."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mfd_core.analysis.clustering import Clustering
from mfd_core.analysis.level_words import Namer
from mfd_core.analysis.space import Space
from mfd_core.analysis.why.contrast import MADE_FROM_THEM, Contrast
from mfd_core.analysis.why.explanation import NOTHING, Explanation, explanation
from mfd_core.analysis.why.substructures import Found
from mfd_core.graphs.cores import core_of, have_structures
from mfd_core.graphs.patterns.words import NOT_SMARTS, UNNAMED, in_words
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of
from mfd_core.runtime.display import Result
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work, checkpoint

#: Members that stand for a cluster in averages.
SAMPLE = 300
#: What names a cluster parts it from the rest at least this well, where 1 is perfectly.
NAMING = 0.35
#: Of equally good names, a substructure says the most, then a column, then a statistic.
LACKING, COLUMN, STATISTIC = 0.85, 0.9, 0.8
#: A shape without a name of its own, the lack of a bare shape, or a label's share says less.
OBSCURE = 0.7
#: The clusters that are listed when all are printed.
PRINTED = 12
IN_BETWEEN = "in between"


@dataclass(frozen=True, repr=False)
class Profile(Result):
    label: int
    name: str
    members: np.ndarray
    #: The members with the least and the greatest mean distance to the others.
    typical: np.ndarray
    oddest: np.ndarray
    #: The mean distance from its members to those of each cluster.
    distances: np.ndarray
    #: Without any gap between the clusters, each is a mere slice, and has no name but that.
    is_slice: bool
    #: What sets it apart from the other clusters, and the substructure that it is named after.
    why: Explanation | None
    named_after: Found | None

    @property
    def reasons(self) -> tuple[str, ...]:
        if self.why is None:
            return (NOTHING,)
        shown = replace(self.why, found=[self.pattern] if self.pattern else [])
        return tuple(shown.sentences(1)) or (NOTHING,)

    @property
    def pattern(self) -> Found | None:
        """The substructure to show for it."""
        return self.named_after or next(iter(self.why.found if self.why else ()), None)

    @property
    def title(self) -> str:
        """Clusters count from 1 wherever they are shown in words."""
        cluster = f"Cluster {self.label + 1}"
        return f"{cluster} (a slice)" if self.is_slice else f"{cluster} · {self.name}"

    @property
    def odd(self) -> list[int]:
        """Two of the oddest members, to show beside the typical ones."""
        return [i for i in self.oddest if i not in self.typical][:2]

    def distances_in_words(self) -> str:
        others = [j for j in range(len(self.distances)) if j != self.label]
        apart = [f"{self.distances[j]:.3g} to cluster {j + 1}" for j in others]
        return "; ".join([f"Mean distance: {self.distances[self.label]:.3g} within", *apart]) + "."

    def _facts(self) -> dict[str, Any]:
        return {
            "name": self.title,
            "graphs": len(self.members),
            "why": " ".join(self.reasons),
            "distances": self.distances_in_words(),
        }


class Profiles(Result, tuple[Profile, ...]):
    """A tuple that prints with one row a cluster."""

    def _facts(self) -> dict[str, Any]:
        sizes = {each.title: len(each.members) for each in self[:PRINTED]}
        rows = {title: f"{n:,} graph{'s' * (n != 1)}" for title, n in sizes.items()}
        return rows | {"…": f"{len(self):,} clusters in all" if len(self) > PRINTED else None}


def profiles_of(
    space: Space, clusters: Clustering, work: Work, placed: bool = False
) -> tuple[Profile, ...]:
    """`placed` says that the graphs share their nodes."""
    graphs, labels = space.fitted.graphs, np.asarray(clusters.labels)
    sliced = clusters.sliced

    def explained(k: int) -> Explanation:
        contrast = replace(Contrast.of(graphs, labels == k, None, ()), untested=MADE_FROM_THEM)
        return explanation(graphs, contrast, work, placed, space.fitted.scales, naming=True)

    def compute() -> tuple[Profile, ...]:
        groups = [np.flatnonzero(labels == k) for k in range(labels.max() + 1)]
        voices = [members[sample(len(members), SAMPLE)] for members in groups]
        whys = [explained(k) if len(groups) > 1 else None for k in range(len(groups))]
        choices = [_names(why, graphs.columns) for why in whys]
        if have_structures(graphs) and len(groups) > 1 and not sliced:
            choices = _as_chemists_say(space, voices, choices)
        names, profiles = _distinct(choices), []
        for k, members in enumerate(groups):
            work.report("Explaining clusters", k, len(groups))
            judged = members[sample(len(members), 2000)]
            remoteness = space.between(judged, voices[k]).mean(axis=1)
            order = judged[np.argsort(remoteness, kind="stable")]
            apart = np.array([space.between(voices[k][:100], other).mean() for other in voices])
            name, found = (f"slice {k + 1}", None) if sliced else names[k]
            ends = order[:3], order[:-4:-1]
            profiles.append(Profile(k, name, members, *ends, apart, sliced, whys[k], found))
        return tuple(profiles)

    key = "profiles", space.key, graphs.digest, digest_of(labels), sliced, placed
    return cache.remember(key, compute)


#: Some words, and the substructure that they stand for, if any.
Name = tuple[str, Found | None]


def _names(why: Explanation | None, columns: Container[str]) -> list[Name]:
    """The best first. A bare class names nothing: the scores tell how well those were found."""
    if why is None:
        return [("all graphs", None)]
    ours, theirs = why.contrast.inside.sum(), (~why.contrast.inside).sum()
    rated: list[tuple[float, Name]] = []
    for found in why.found:
        gap, words = found.inside / ours - found.outside / theirs, in_words(found.pattern)
        if words.startswith(UNNAMED) or (gap < 0 and not any(found.pattern.labels)):
            gap *= OBSCURE
        if found.per_node:
            rated.append((LACKING * abs(gap), (f"{'much' if gap > 0 else 'little'} {words}", None)))
        elif gap > 0:
            rated.append((gap, (words, found)))
        else:
            # A lack makes a good name only if nearly all the others have it.
            rated.append((LACKING * gap**2, (f"no {words}", None)))
    own = [trait for trait in why.in_columns if trait.column in columns]
    rated += [(COLUMN * abs(trait.effect), (trait.name, None)) for trait in own]
    traits = [trait.name for trait in why.in_statistics]
    for k, trait in enumerate(why.in_statistics):
        weight = STATISTIC * (OBSCURE if trait.column.startswith("share of nodes") else 1)
        rated.append((weight * abs(trait.effect), (", ".join(traits[k : k + 2]), None)))
    rated.sort(key=lambda item: -item[0])
    return [name for merit, name in rated if merit >= NAMING] or [(IN_BETWEEN, None)]


def _as_chemists_say(
    space: Space, groups: list[np.ndarray], choices: list[list[Name]]
) -> list[list[Name]]:
    """In place of a formula of a few atoms go the molecules' named parts, or else their core."""
    namer, better = Namer(space.fitted.graphs), []
    for k, (ours, names) in enumerate(zip(groups, choices, strict=True)):
        checkpoint()
        plain = [name for name in names if not re.search(f"{NOT_SMARTS}|{IN_BETWEEN}", name[0])]
        if plain[:1] == names[:1]:
            better.append(names)
            continue
        words = namer.of_molecules(ours, np.concatenate(groups[:k] + groups[k + 1 :]), 100)
        if not words:
            central = ours[np.argsort(space.between(ours, ours).mean(axis=1), kind="stable")]
            core = core_of(namer.molecules, central)
            words = f"core {core}" if core else "mixed series"
        better.append([(words, None), *plain])
    return better


def _distinct(choices: list[list[Name]]) -> list[Name]:
    """Each cluster's best name that no earlier one has taken, or else its best with a number."""
    taken: dict[str, Found | None] = {}
    for own in choices:
        numbered = [(f"{own[0][0]} ({k})", own[0][1]) for k in range(2, len(choices) + 2)]
        name, found = next(each for each in (*own, *numbered) if each[0] not in taken)
        taken[name] = found
    return list(taken.items())
