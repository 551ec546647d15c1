"""The columns and the plain statistics in which a group differs. Neither is adjusted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.finding import Bars, Spread
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.graphs import columns
from mfd_core.graphs.columns import known, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import node_summaries, statistics
from mfd_core.learn.scores import categories
from mfd_core.runtime.sampling import sample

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
}
#: The corrected p that a trait must reach, and the least strength of a statistic and of a column.
LEVEL, TELLING, WORTH_SAYING = 0.01, 0.4, 0.15
#: A statistic's typical values inside and outside must differ by this share of the larger.
GAP = 0.1
#: Statistics are taken of all the graphs up to this many, and else of those that are tested.
WHOLE = 150_000


@dataclass(frozen=True)
class Trait:
    column: str
    #: A word or two that could name the group, and a whole sentence.
    name: str
    sentence: str
    #: From −1 to 1: a class's share inside less that outside, or how much more often a member's
    #: amount beats another graph's than loses to it.
    effect: float
    p: float
    evidence: Bars | Spread


def table_of(traits: list[Trait]) -> pd.DataFrame:
    rows = [(trait.column, trait.sentence, trait.effect, trait.p) for trait in traits]
    return pd.DataFrame(rows, columns=["column", "finding", "effect", "p"])


def in_columns(graphs: GraphSet, contrast: Contrast) -> list[Trait]:
    """The strongest first. No column is given twice, or given for a group that was made from it."""
    seen = [columns.per_graph(graphs, "", name) for name in (*contrast.made_from, *contrast.adjust)]
    own = {}
    for name in dict.fromkeys([*columns.outcomes(graphs), *columns.everything(graphs)]):
        whole = columns.per_graph(graphs, "", name)
        if not any(_says_the_same(whole, other) for other in seen):
            own[name] = whole
            seen += [whole] if columns.is_amount(whole) else []
    found, group = [], contrast.inside
    for name, whole in own.items():
        present = known(whole[contrast.rows])
        values, inside = whole[contrast.rows][present], group[present]
        if inside.all() or not inside.any():
            continue
        if columns.is_amount(whole):
            if contrast.of_amounts and _in_other_units(values, contrast.values[present]):
                continue
            found.append(_amount(name, values, inside, contrast.sides, len(own)))
        elif columns.has_classes(whole):
            found.append(_class(name, values, inside, contrast.sides, len(own)))
    passed = [t for t in found if t.p <= LEVEL and abs(t.effect) >= WORTH_SAYING]
    return sorted(passed, key=lambda trait: -abs(trait.effect))


def _says_the_same(first: np.ndarray, second: np.ndarray) -> bool:
    some = sample(len(first), 2000)
    if not (columns.is_amount(first[some]) and columns.is_amount(second[some])):
        return columns.same(first, second)
    both = some[known(first[some]) & known(second[some])]
    return len(both) > 2 and _in_other_units(first[both], second[both])


def _in_other_units(first: np.ndarray, second: np.ndarray) -> bool:
    """Such as a potency in nM and its logarithm: neither explains the other."""
    return abs(pd.Series(first).rank().corr(pd.Series(second).rank())) > 0.999


def in_statistics(graphs: GraphSet, contrast: Contrast, tested: bool) -> list[Trait]:
    """Up to four. Unless they are `tested`, they describe even a group of one."""
    some = contrast.sampled(np.arange(len(contrast.rows)))
    rows, inside = contrast.rows[some], contrast.inside[some]
    if len(graphs) > WHOLE:
        graphs, rows = graphs[rows], np.arange(len(rows))
    table = pd.concat([statistics(graphs).iloc[rows], node_summaries(graphs).iloc[rows]], axis=1)
    table = table.drop(columns=["edges", "largest degree"]).dropna(axis=1)
    found = []
    for name, column in table.items():
        values = column.to_numpy()
        here, there, _ = _typical(values[inside], values[~inside])
        if abs(here - there) > GAP * max(abs(here), abs(there)):
            found.append(_amount(str(name), values, inside, contrast.sides, table.shape[1]))
    passed = [t for t in found if abs(t.effect) >= TELLING and (t.p <= LEVEL or not tested)]
    return sorted(passed, key=lambda trait: -round(abs(trait.effect) * 50))[:4]


def _typical(first: np.ndarray, second: np.ndarray) -> tuple[float, float, str]:
    if (here := float(np.median(first))) != (there := float(np.median(second))):
        return here, there, "typically"
    return float(first.mean()), float(second.mean()), "on average"


def _amount(
    name: str, values: np.ndarray, inside: np.ndarray, sides: tuple[str, str], tried: int
) -> Trait:
    """By Mann and Whitney's test."""
    from scipy.special import ndtr

    ranks, ours, theirs = pd.Series(values).rank().to_numpy(), inside.sum(), (~inside).sum()
    lead = ranks[inside].mean() - ranks.mean()
    z = lead / (ranks.std(ddof=1) * np.sqrt(theirs / ours / len(ranks)) or 1)
    label = name.removeprefix("share of nodes labelled ")
    low, high = WORDS.get(name, (f"low {name}", f"high {name}"))
    if label != name:
        low, high = f"few “{label}” nodes", f"many “{label}” nodes"
    word, (here, there, how) = high if lead > 0 else low, _typical(values[inside], values[~inside])
    lead_in = f"{word[0].upper()}{word[1:]}:" + ("" if word.endswith(f" {name}") else f" {name}")
    sentence = f"{lead_in} {how} {shown(here)} {sides[0]}, against {shown(there)} {sides[1]}."
    spread = Spread(dict(zip(sides, (values[inside], values[~inside]), strict=True)), name)
    return Trait(name, word, sentence, 2 * lead / theirs, min(1, 2 * ndtr(-abs(z)) * tried), spread)


def _class(
    name: str, values: np.ndarray, inside: np.ndarray, sides: tuple[str, str], tried: int
) -> Trait:
    """The class that is most in excess, by Fisher's test."""
    from scipy.stats import hypergeom

    classes, codes = categories(values)
    counts = np.array([np.bincount(codes[x], minlength=len(classes)) for x in (inside, ~inside)])
    ours, theirs = counts.sum(axis=1)
    shares = counts / [[ours], [theirs]]
    k = int(np.argmax(shares[0] - shares[1]))
    p = hypergeom.sf(counts[0, k] - 1, len(values), counts[:, k].sum(), ours) * len(classes) * tried
    sentence = (
        f"{name}: {counts[0, k]:,} of {ours:,} are {shown(classes[k])} {sides[0]}, against "
        f"{counts[1, k]:,} of {theirs:,} {sides[1]}."
    )
    bars = Bars(pd.DataFrame(100 * shares, list(sides), list(map(shown, classes))), f"{name}, %")
    effect = float(shares[0, k] - shares[1, k])
    return Trait(name, f"{name} {shown(classes[k])}", sentence, effect, min(1, p), bars)
