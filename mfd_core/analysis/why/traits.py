"""The columns and the plain statistics in which a group differs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.finding import Bars, Spread
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.graphs import columns
from mfd_core.graphs.columns import known, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import OF_SIGN, node_summaries, statistics
from mfd_core.learn.regression import regress
from mfd_core.learn.scores import categories
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

#: Words for a group that is low or high in a statistic.
WORDS = {
    "nodes": ("small", "large"),
    "density": ("sparse", "dense"),
    "mean degree": ("low degree", "high degree"),
    "degree spread": ("even degrees", "with hubs"),
    "share of leaves": ("few leaves", "many leaves"),
    "components": ("connected", "in pieces"),
    "transitivity": ("few triangles", "many triangles"),
    "mean weight": ("light edges", "heavy edges"),
    "total weight": ("little weight in all", "much weight in all"),
    "reciprocity": ("one-way ties", "returned ties"),
    "share of cycles": ("hierarchical, with few cyclic triangles", "many cyclic triangles"),
    "out-degree spread": ("even senders", "with out-hubs"),
    "in-degree spread": ("even receivers", "with in-hubs"),
    "share of negative edges": ("few negative edges", "many negative edges"),
    "share of balanced triangles": ("unbalanced triangles", "balanced triangles"),
}
#: What those who study directed or signed networks ask first. These are a family of tests of their
#: own, and with the other statistics make up a level of 5%.
LEADING_LEVEL = 0.04
LEADING = ("reciprocity", "share of cycles", *OF_SIGN)
#: The corrected p that a trait must reach, and the least strength of a statistic and of a column.
LEVEL, TELLING, WORTH_SAYING = 0.01, 0.4, 0.15
#: A statistic's typical values inside and outside must differ by this share of the larger.
GAP = 0.1
#: Statistics are taken of all the graphs up to this many, and else of those that are tested.
WHOLE = 150_000
SHUFFLES = 399


@dataclass(frozen=True)
class Trait:
    column: str
    #: A word or two that could name the group, and a whole sentence.
    name: str
    sentence: str
    #: From −1 to 1: a class's share inside less that outside, or how much more often a member's
    #: amount beats another graph's than loses to it.
    effect: float
    evidence: Bars | Spread
    p: float = np.nan


def table_of(traits: list[Trait]) -> pd.DataFrame:
    rows = [(trait.column, trait.sentence, trait.effect, trait.p) for trait in traits]
    return pd.DataFrame(rows, columns=["column", "finding", "effect", "p"])


def in_columns(graphs: GraphSet, contrast: Contrast, work: Work) -> list[Trait]:
    """The strongest first. No column is given twice, or given for a group that was made from it."""
    names = [*contrast.made_from, *contrast.adjust, *filter(None, [contrast.unit])]
    seen = [columns.per_graph(graphs, "", name) for name in names]
    some, candidates = contrast.among(contrast.sampled(np.arange(len(contrast.rows)))), []
    for name in dict.fromkeys([*columns.outcomes(graphs), *columns.everything(graphs)]):
        whole = columns.per_graph(graphs, "", name)
        present = known(whole[contrast.rows])
        values, inside = whole[contrast.rows][present], contrast.inside[present]
        if inside.all() or not inside.any() or any(_says_the_same(whole, x) for x in seen):
            continue
        tested = pd.Series(whole[some.rows]).where(known(whole[some.rows]))
        if columns.is_amount(whole):
            seen.append(whole)
            if not (contrast.of_amounts and _in_other_units(values, contrast.values[present])):
                trait = _amount(name, values, inside, contrast)
                candidates.append((trait, tested.rank().to_frame()))
        elif columns.has_classes(whole):
            trait, chosen = _class(name, values, inside, contrast)
            marks = pd.get_dummies(tested, dtype=float).where(tested.notna(), axis=0)
            first = marks.columns.astype(str) == str(chosen)
            candidates.append((trait, marks.iloc[:, np.argsort(~first, kind="stable")]))
    traits = _tested(candidates, some, work)
    passed = [t for t in traits if t.p <= LEVEL and abs(t.effect) >= WORTH_SAYING]
    return sorted(passed, key=lambda trait: -abs(trait.effect))


def _tested(
    candidates: list[tuple[Trait, pd.DataFrame]], contrast: Contrast, work: Work
) -> list[Trait]:
    """Each trait with the p of its table's first column, corrected for all the tables' columns.

    One whose direction turns round under adjusting gets a p of 1: its sentence would mislead.
    """
    if not candidates:
        return []
    table = pd.concat([own for _, own in candidates], axis=1, ignore_index=True)
    values = table.fillna(table.mean()).fillna(0).to_numpy(np.float32)
    fit = regress(values, contrast.scores(), contrast.scheme, work, shuffles=SHUFFLES).table
    firsts = np.cumsum([0, *(own.shape[1] for _, own in candidates)])[:-1]
    return [
        replace(trait, p=fit["p"][k] if fit["effect"][k] * trait.effect > 0 else 1.0)
        for (trait, _), k in zip(candidates, firsts, strict=True)
    ]


def _says_the_same(first: np.ndarray, second: np.ndarray) -> bool:
    some = sample(len(first), 2000)
    if not (columns.is_amount(first[some]) and columns.is_amount(second[some])):
        return columns.same(first, second)
    both = some[known(first[some]) & known(second[some])]
    return len(both) > 2 and _in_other_units(first[both], second[both])


def _in_other_units(first: np.ndarray, second: np.ndarray) -> bool:
    """Such as a potency in nM and its logarithm: neither explains the other."""
    return abs(pd.Series(first).rank().corr(pd.Series(second).rank())) > 0.999


def in_statistics(graphs: GraphSet, contrast: Contrast, work: Work, naming: bool) -> list[Trait]:
    """Up to four. For `naming` a cluster they need no test, and describe even a group of one."""
    contrast = contrast.among(contrast.sampled(np.arange(len(contrast.rows))))
    rows, inside = contrast.rows, contrast.inside
    if len(graphs) > WHOLE:
        graphs, rows = graphs[rows], np.arange(len(rows))
    table = pd.concat([statistics(graphs).iloc[rows], node_summaries(graphs).iloc[rows]], axis=1)
    table = table.drop(columns=["edges", "largest degree"]).reset_index(drop=True)
    # A share of triangles is unknown in a graph without any.
    table = table.loc[:, table[inside].notna().any() & table[~inside].notna().any()]
    sides = {name: (x.dropna().to_numpy(), inside[x.notna()]) for name, x in table.items()}
    traits = [_amount(str(name), *known, contrast) for name, known in sides.items()]
    if not naming:
        ranked = [(trait, table[[trait.column]].rank()) for trait in traits]
        first = [each for each in ranked if each[0].column in LEADING]
        others = [each for each in ranked if each[0].column not in LEADING]
        traits = [*_tested(first, contrast, work), *_tested(others, contrast, work)]
    passed = []
    for trait in traits:
        values, own = sides[trait.column]
        here, there, _ = _typical(values[own], values[~own])
        telling = abs(trait.effect) >= TELLING and abs(here - there) > GAP * max(
            abs(here), abs(there)
        )
        if telling and (naming or trait.p <= (LEADING_LEVEL if trait.column in LEADING else LEVEL)):
            passed.append(trait)
    return sorted(passed, key=lambda t: (t.column not in LEADING, -round(abs(t.effect) * 50)))[:4]


def _typical(first: np.ndarray, second: np.ndarray) -> tuple[float, float, str]:
    if (here := float(np.median(first))) != (there := float(np.median(second))):
        return here, there, "typically"
    return float(first.mean()), float(second.mean()), "on average"


def _ending(contrast: Contrast) -> str:
    """The figures in a trait's sentence are as they were seen. Its test is adjusted."""
    return f"; that holds{contrast.once_adjusted}." if contrast.adjust else "."


def _amount(name: str, values: np.ndarray, inside: np.ndarray, contrast: Contrast) -> Trait:
    ranks, sides = pd.Series(values).rank().to_numpy(), contrast.sides
    lead = ranks[inside].mean() - ranks.mean()
    label = name.removeprefix("share of nodes labelled ")
    low, high = WORDS.get(name, (f"low {name}", f"high {name}"))
    if label != name:
        low, high = f"few “{label}” nodes", f"many “{label}” nodes"
    word, (here, there, how) = high if lead > 0 else low, _typical(values[inside], values[~inside])
    lead_in = f"{word[0].upper()}{word[1:]}:" + ("" if word.endswith(f" {name}") else f" {name}")
    ours, theirs = (
        f"{x:.0f}" if "year" in name.lower() and x >= 1000 else shown(x) for x in (here, there)
    )
    sentence = f"{lead_in} {how} {ours} {sides[0]}, against {theirs} {sides[1]}"
    spread = Spread(dict(zip(sides, (values[inside], values[~inside]), strict=True)), name)
    return Trait(name, word, sentence + _ending(contrast), 2 * lead / (~inside).sum(), spread)


def _class(
    name: str, values: np.ndarray, inside: np.ndarray, contrast: Contrast
) -> tuple[Trait, Any]:
    """For the class that is most in excess, which is returned too."""
    sides = contrast.sides
    classes, codes = categories(values)
    counts = np.array([np.bincount(codes[x], minlength=len(classes)) for x in (inside, ~inside)])
    ours, theirs = counts.sum(axis=1)
    shares = counts / [[ours], [theirs]]
    k = int(np.argmax(shares[0] - shares[1]))
    sentence = (
        f"{name}: {counts[0, k]:,} of {ours:,} are {shown(classes[k])} {sides[0]}, against "
        f"{counts[1, k]:,} of {theirs:,} {sides[1]}{_ending(contrast)}"
    )
    bars = Bars(pd.DataFrame(100 * shares, list(sides), list(map(shown, classes))), f"{name}, %")
    effect = float(shares[0, k] - shares[1, k])
    return Trait(name, f"{name} {shown(classes[k])}", sentence, effect, bars), values[codes == k][0]
