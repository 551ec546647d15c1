"""The triads of a collection against rewired twins, with its reciprocity, cycles and balance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from mfd_core.graphs import arrows
from mfd_core.graphs.graphset import GraphSet, graph_of_entry
from mfd_core.graphs.rewiring import rewired
from mfd_core.runtime import cache
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Work

#: Holland and Leinhardt's code for each connected triad, in the order of `triad_census`; what it is
#: called; and its arcs.
TRIADS = {
    "021D": ("out-star", "2->1, 2->3"),
    "021U": ("in-star", "1->2, 3->2"),
    "021C": ("chain", "1->2->3"),
    "111D": ("arc into a mutual pair", "1<->2, 3->2"),
    "111U": ("arc out of a mutual pair", "1<->2->3"),
    "201": ("two mutual pairs", "1<->2<->3"),
    "030T": ("transitive triangle", "1->2->3, 1->3"),
    "030C": ("cycle", "1->2->3->1"),
    "120D": ("mutual pair with one source", "2->1<->3, 2->3"),
    "120U": ("mutual pair with one target", "1->2, 3->2, 1<->3"),
    "120C": ("cycle with a mutual pair", "1->2->3<->1"),
    "210": ("triangle with two mutual pairs", "1->2<->3<->1"),
    "300": ("mutual triangle", "1<->2<->3<->1"),
}
UNDIRECTED = {"201": ("open path", "1-2-3"), "300": ("triangle", "1-2-3-1")}
#: Twins are made so many times, of a sample of the graphs that has about so many edges at most.
TWINS, EDGES = 20, 100_000
LEVEL = 0.05


@dataclass(frozen=True, repr=False)
class Triads(Result):
    """The result of `Study.triads`."""

    #: One row a triad: its `name` and `pattern`; its `count`, the mean among the `twins`, and `p`,
    #: corrected for the number of triads; and the significance `profile`, a mean over the graphs.
    table: pd.DataFrame
    #: What was counted in all the graphs, as sentences.
    counted: tuple[str, ...]
    #: The number of graphs behind the table, if those are a sample.
    sample: int | None

    def in_words(self) -> str:
        passed = self.table[self.table["p"] <= LEVEL]
        passed = passed.sort_values("profile", key=abs, ascending=False)
        more = passed["count"] > passed["twins"]
        parts = [
            f"{word}: {', '.join(rows['name'].head(3))}"
            + (f" and {len(rows) - 3} more" if len(rows) > 3 else "")
            for word, rows in (("commoner", passed[more]), ("rarer", passed[~more]))
            if len(rows)
        ]
        among = f", in a sample of {self.sample:,} graphs" if self.sample else ""
        found = "; ".join(parts) or "no triad stands out"
        return " ".join([*self.counted, f"Against twins with the same degrees{among}, {found}."])

    def _facts(self) -> dict[str, Any]:
        return {"summary": self.in_words()}


def triads(graphs: GraphSet, work: Work) -> Triads:
    def compute() -> Triads:
        order = np.random.default_rng(0).permutation(len(graphs))
        some = np.sort(order[: max(1, int((graphs.n_edges[order].cumsum() <= EDGES).sum()))])
        counted = (*_of_direction(graphs), *_of_sign(graphs))
        sample = len(some) if len(some) < len(graphs) else None
        return Triads(_against_twins(graphs[some], work), counted, sample)

    return cache.remember(("triads", graphs.structure_digest), compute)


def _against_twins(graphs: GraphSet, work: Work) -> pd.DataFrame:
    """A graph's profile is its z-scores, scaled to length 1 (Milo and others, 2004)."""
    seen, made = arrows.triad_census(graphs), []
    for seed in range(TWINS):
        work.report("Rewiring", seed, TWINS)
        made.append(arrows.triad_census(rewired(graphs, seed)))
    twins = np.array(made)
    z = (seen - twins.mean(axis=0)) / np.maximum(twins.std(axis=0, ddof=1), 1)
    profile = z / np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1)
    totals = twins.sum(axis=1)
    spread = np.maximum(totals.std(axis=0, ddof=1), 1) * np.sqrt(1 + 1 / TWINS)
    p = 2 * stats.t.sf(abs(seen.sum(axis=0) - totals.mean(axis=0)) / spread, TWINS - 1)
    kinds = TRIADS if graphs.directed else UNDIRECTED
    measured = {
        "count": seen.sum(axis=0).round().astype(int),
        "twins": totals.mean(axis=0),
        "p": np.minimum(p * len(kinds), 1),
        "profile": profile.mean(axis=0),
    }
    named = pd.DataFrame.from_dict(kinds, orient="index", columns=["name", "pattern"])
    return named.join(pd.DataFrame(measured, index=list(TRIADS))).rename_axis("triad")


def _triangles(graphs: GraphSet) -> pd.DataFrame:
    counts = np.add.reduceat(arrows.triangles_by_kind(graphs), graphs.offsets[:-1]) // 3
    return pd.DataFrame(counts, columns=arrows.TRIANGLES)


def _of_direction(graphs: GraphSet) -> list[str]:
    if not graphs.directed or not graphs.n_edges.any():
        return []
    returned = (arrows.ways(graphs) == arrows.MUTUAL).sum() / graphs.n_edges.sum()
    cycles, transitive = _triangles(graphs)[["030C", "030T"]].sum()
    said = [f"{returned:.1%} of arcs are returned."]
    if one_way := cycles + transitive:
        said.append(
            f"{cycles:,} of {one_way:,} one-way triangles are cycles ({cycles / one_way:.1%}); a "
            "strict hierarchy has none, and random directions give a quarter."
        )
    return said


def _of_sign(graphs: GraphSet) -> list[str]:
    """With signs shuffled within a graph, a triangle's negative edges are hypergeometric."""
    if not graphs.signed:
        return []
    kinds = _triangles(graphs)
    unbalanced, each = kinds.pop("unbalanced").sum(), kinds.sum(axis=1).to_numpy()
    if not (total := each.sum()):
        return []
    negative = np.bincount(graph_of_entry(graphs), graphs.weights < 0, len(graphs)) // 2
    drawn = stats.hypergeom(graphs.undirected.n_edges[each > 0], negative[each > 0], 3)
    chance = (drawn.pmf(0) + drawn.pmf(2)) @ each[each > 0] / total
    return [
        f"{total - unbalanced:,} of {total:,} triangles are balanced "
        f"({1 - unbalanced / total:.1%}), against {chance:.1%} with each graph's signs shuffled."
    ]
