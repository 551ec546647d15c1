"""All that sets one group apart, as tables and as sentences."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.why import traits
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.analysis.why.places import Places, places
from mfd_core.analysis.why.substructures import Found, substructures
from mfd_core.analysis.why.traits import Trait
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime import cache
from mfd_core.runtime.digest import key_of
from mfd_core.runtime.display import Result, count
from mfd_core.runtime.work import Work

NOTHING = "Nothing that was tried sets these graphs apart."
TESTED = ["effect", "q", "p", "inside", "outside"]


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """The result of `explain`: `summary`, `patterns`, `edges`, `networks`, `nodes` and so on."""

    contrast: Contrast
    found: list[Found]
    places: Places | None
    in_columns: list[Trait]
    in_statistics: list[Trait]
    #: Any limits that the search met.
    notes: tuple[str, ...]
    #: Whether it is cut down to the best of each kind, and told without p-values.
    is_brief: bool = False

    @property
    def summary(self) -> str:
        return " ".join([*(self.sentences() or [self.nothing]), *self._no_pair(), *self.notes])

    @property
    def nothing(self) -> str:
        return f"{NOTHING[:-1]}{self.contrast.once_adjusted}."

    @property
    def leading(self) -> list[Trait]:
        """The statistics of direction and sign that come before any other finding."""
        return [trait for trait in self.in_statistics if trait.column in traits.LEADING]

    @property
    def other_statistics(self) -> list[Trait]:
        return self.in_statistics[len(self.leading) :]

    def _no_pair(self) -> list[str]:
        """Under adjusting, this is a result of its own."""
        where = self.places
        return [where.nothing] if where and self.contrast.adjust and not where.sentences("") else []

    def _as_given(self, table: pd.DataFrame) -> pd.DataFrame:
        """With its sides' names and what it was adjusted for, less p-values that would mean
        nothing."""
        if self.contrast.untested:
            table = table.assign(**{name: np.nan for name in ("p", "q") if name in table})
        if self.contrast.named:
            table = table.rename(columns=dict(zip(TESTED[-2:], self.contrast.named, strict=True)))
        adjusted = {"adjusted for": ", ".join(self.contrast.adjust)} if self.contrast.adjust else {}
        return table.assign(**adjusted)

    @property
    def patterns(self) -> pd.DataFrame:
        """Those that pass correction, best first. `members` are the positions of the graphs that
        hold `pattern` more than `per_node` times a node; `inside` and `outside` count them."""
        fields = "inside", "outside", "effect", "p", "members", "name", "per_node"
        table = pd.DataFrame([[getattr(f, x) for x in fields] for f in self.found], columns=fields)
        drawn = np.empty(len(table), object)
        for k, found in enumerate(self.found):
            drawn[k] = found.pattern.to_networkx()
        table.insert(0, "pattern", drawn)
        return self._as_given(table)

    @property
    def edges(self) -> pd.DataFrame:
        """On shared nodes, every tested pair, with its mean weight `inside` and `outside`."""
        if self.places is None:
            return pd.DataFrame(columns=["source", "target", *TESTED])
        return self._as_given(self.places.edges.reset_index(drop=True))

    @property
    def networks(self) -> pd.DataFrame:
        """The connected networks that pass the network-based statistic, by their number in
        `edges`."""
        if self.places is None:
            return pd.DataFrame(columns=["edges", "nodes", "direction", "p"])
        return self._as_given(self.places.network_table())

    @property
    def nodes(self) -> pd.DataFrame:
        """The same for each node's total weight; in directed graphs, apart for each `role`."""
        if self.places is None:
            return pd.DataFrame(columns=["node", *TESTED])
        return self._as_given(self.places.nodes.reset_index(drop=True))

    @property
    def columns(self) -> pd.DataFrame:
        return self._as_given(traits.table_of(self.in_columns))

    @property
    def statistics(self) -> pd.DataFrame:
        return self._as_given(traits.table_of(self.in_statistics))

    def counts(self, found: Found) -> tuple[str, str]:
        """Such as "56 of 56 here" and "0 of 1,415 elsewhere"."""
        ours, (here, there) = int(self.contrast.inside.sum()), self.contrast.sides
        theirs = len(self.contrast.rows) - ours
        return f"{found.inside:,} of {ours:,} {here}", f"{found.outside:,} of {theirs:,} {there}"

    def about(self, found: Found) -> str:
        if self.contrast.of_amounts:
            amount = next(iter(self.contrast.made_from), "the amount")
            way = "higher" if found.effect > 0 else "lower"
            return (
                f"With {found.name} ({count(len(found.members))}), "
                f"{amount} is {abs(found.effect):.3g} {way} than in "
                f"others of their size and density{found.threshold}{self.contrast.adjusted}."
            )
        counts = ", ".join(self.counts(found)) + found.threshold
        return f"{self.heading(found)}{self.contrast.adjusted}: it is in {counts}."

    def heading(self, found: Found) -> str:
        if self.contrast.of_amounts:
            return f"{'Higher' if found.effect > 0 else 'Lower'} with {found.name}"
        ours = self.contrast.inside
        if found.effect > 0:
            return f"{'Has' if found.outside < (~ours).sum() / 2 else 'More often'} {found.name}"
        return f"{'Lacks' if found.inside < ours.sum() / 10 else 'Less often'} {found.name}"

    def evidence(self, found: Found) -> str:
        if self.contrast.of_amounts:
            counted = (
                f"{found.effect:+.3g} at equal size and density, in {count(len(found.members))}"
            )
            return counted + found.threshold
        lead = "" if found.effect > 0 else "it is in "  # Not to be read as those that lack it.
        return lead + ", ".join(self.counts(found)) + found.threshold

    def brief(self) -> "Explanation":
        """The best of each kind."""
        best = {name: getattr(self, name)[:2] for name in ("in_columns", "in_statistics")}
        return replace(self, found=self.found[:3], is_brief=True, **best)

    def test_of(self, found: Found) -> str:
        """It is empty where no p-value is given."""
        if self.is_brief or self.contrast.untested:
            return ""
        return f"p = {found.p:.3f}, corrected{self.contrast.adjusted}"

    def in_words(self) -> str:
        """Every finding, one a line."""
        lines = [trait.sentence for trait in self.leading]
        lines += [
            "; ".join(filter(None, [f"{self.heading(x)}: {self.evidence(x)}", self.test_of(x)]))
            for x in self.found
        ]
        lines += self.places.sentences(self.contrast.sides[0]) if self.places else []
        lines += [trait.sentence for trait in (*self.in_columns, *self.other_statistics)]
        return "\n".join([*(lines or [self.nothing]), *self._no_pair(), *self.notes])

    def sentences(self, each: int = 2) -> list[str]:
        """The best of each kind."""
        return [
            *(trait.sentence for trait in self.leading[:2]),
            *map(self.about, self.found[:each]),
            *(self.places.sentences(self.contrast.sides[0]) if self.places else []),
            *(trait.sentence for trait in (*self.in_columns[:each], *self.other_statistics[:2])),
        ]

    def examples(self, found: Found, count: int) -> np.ndarray:
        """Some graphs that hold a pattern, from the side on which it is the commoner."""
        rows, values = self.contrast.rows, self.contrast.values * np.sign(found.effect)
        holding = np.flatnonzero(np.isin(rows, found.members))
        return rows[holding[np.argsort(-values[holding], kind="stable")[:count]]]

    def _facts(self) -> dict[str, Any]:
        differing = None if self.places is None else len(self.places.passed())
        return {
            "summary": self.summary,
            "patterns": len(self.found),
            "edges that differ": differing,
        }


def explanation(
    graphs: GraphSet,
    contrast: Contrast,
    work: Work,
    placed: bool,
    relative: bool,
    naming: bool = False,
) -> Explanation:
    """`placed` says that the graphs share their nodes, and `relative` that the study scales their
    weights. See `traits.in_statistics` for `naming`."""

    def compute() -> Explanation:
        with work.heeding("Explaining"):
            found, note = substructures(graphs, contrast, work)
        where = places(graphs, contrast, relative, work) if placed else None
        columns = traits.in_columns(graphs, contrast, work)
        statistics = traits.in_statistics(graphs, contrast, work, naming)
        notes = tuple(filter(None, [*contrast.notes(), note, where.note if where else ""]))
        return Explanation(contrast, found, where, columns, statistics, notes)

    return cache.remember(
        ("explanation", graphs.digest, key_of(contrast), placed, relative, naming), compute
    )
