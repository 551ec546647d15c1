"""The whole audit, and the checks on single graphs, classes and size."""

import re

import numpy as np
import pandas as pd

from mfd_core.analysis import outliers
from mfd_core.analysis.associations import associations
from mfd_core.analysis.audit import copies, degrees, repeats, splits
from mfd_core.analysis.audit.finding import (
    EXAMPLES,
    Bars,
    Cloud,
    Finding,
    Severity,
    Spread,
    counted,
)
from mfd_core.analysis.space import Space
from mfd_core.analysis.together.design import Design
from mfd_core.graphs.columns import everything, has_classes, known, label_in_words, same, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import statistics
from mfd_core.learn.predict import deal
from mfd_core.learn.scores import categories
from mfd_core.runtime import cache
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

VOTERS = outliers.NEIGHBOURS
#: The ratios of the largest class to the smallest that earn a note and a warning.
IMBALANCE = (1.5, 4)
#: The shares of the distances' variance, or of a guess's errors, that size may account for.
SIZE = (0.25, 0.6)
NUISANCE = re.compile(
    r"(?<![a-z])(site|batch|scanner|cent(re|er)|lab|plate|run|cohort|study|session|operator|"
    r"instrument|manufacturer|protocol|source|hospital)s?(?![a-z])",
    re.IGNORECASE,
)


def audit(space: Space, design: Design, work: Work) -> tuple[Finding, ...]:
    """Worst first."""

    def compute() -> tuple[Finding, ...]:
        graphs = space.fitted.graphs
        twins = copies.copies_in(graphs, work)
        found = [
            *splits.findings(space, twins, design.units, work),
            *copies.findings(graphs, twins),
        ]
        if design.unit is not None and design.units is not None:
            found += repeats.findings(space, design.unit, design.units)
        if graphs.labels is not None and has_classes(graphs.labels):
            found += _about_classes(space, design, graphs.labels, work)
        if len(graphs) > 2:
            found += _leading_column(space, design, work)
            found += [_outliers(space, work), _size_in_distance(space)]
            found += degrees.findings(space, work)
        return tuple(sorted([*found, *_broken(graphs)], key=lambda finding: -finding.severity))

    return cache.remember(("audit", space.key, design.graphs.digest, design.asked), compute)


def _graded(value: float, limits: tuple[float, float]) -> Severity:
    return Severity(int(np.searchsorted(limits, value, side="right")))


def _leading_column(space: Space, design: Design, work: Work) -> list[Finding]:
    """A site or a batch is known by its name, or else suspected if it outweighs the classes."""
    graphs, title = space.fitted.graphs, "A site or batch leads"
    own, table = everything(graphs), associations(space, design, work)
    table = table[[known(own[name]).mean() >= 0.5 for name in table.index]]
    others = [k for k in table.index if has_classes(own[k]) and not same(own[k], graphs.labels)]
    if not others:
        return []
    name, (share, chance, p) = others[0], table.loc[others[0]]
    named = bool(NUISANCE.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    leads = name == table.index[0] and p <= 0.01 and share - chance > 0.02
    text = f"“{name}” explains {share:.1%} of the distances' variance; chance would, {chance:.1%}."
    if not leads or not (named or graphs.labels is not None):
        return [Finding(title, Severity.CLEAN, f"{share:.1%}", text)]
    text += " No other column explains as much, so clusters may show it rather than what you study."
    text += " Adjust for it when you compare groups."
    bars = Bars(pd.DataFrame({"": 100 * table["share"].head(8)}), "% of the variance explained")
    if named:
        return [Finding(title, Severity.SERIOUS, name, text, evidence=bars)]
    return [
        Finding("Another column outweighs the class", Severity.WARNING, name, text, evidence=bars)
    ]


def _broken(graphs: GraphSet) -> list[Finding]:
    pieces = np.flatnonzero((statistics(graphs)["components"] > 1) & (graphs.n_edges > 0))
    empty = np.flatnonzero(graphs.n_edges == 0)
    return [
        counted("Empty graphs", Severity.WARNING, empty, "Graphs without any edge."),
        counted("Disconnected graphs", Severity.NOTE, pieces, "Graphs in more than one piece."),
    ]


def _outliers(space: Space, work: Work) -> Finding:
    scores = outliers.scores(space, work)
    chosen = outliers.beyond_the_rest(scores)
    text = (
        f"Graphs with no near neighbours under {space.fitted.method.title}, oddest first. The mean "
        f"distance to a graph's {VOTERS} nearest is typically {np.median(scores):.3g}."
    )
    captions = [f"at {score:.3g}" for score in scores[chosen[:EXAMPLES]]]
    return counted("Outliers", Severity.NOTE, chosen, text, captions)


def _about_classes(space: Space, design: Design, labels: np.ndarray, work: Work) -> list[Finding]:
    classed = np.flatnonzero(known(labels))
    lacking = np.flatnonzero(~known(labels))
    found = [counted("Graphs without a class", Severity.NOTE, lacking, "Their class is blank.")]
    names, codes = categories(labels[classed])
    if len(names) > 1:
        found.append(_imbalance(names, codes, classed))
    if len(names) > 1 and len(classed) > 2 * VOTERS:
        everyone = np.full(len(labels), -1)
        everyone[classed] = codes
        sizes = space.fitted.graphs.n_nodes[classed]
        found.append(_mislabelled(space, everyone, design.units, work))
        units = None if design.units is None else design.units[classed]
        found.append(_size_in_classes(sizes, names, codes, units))
    return found


def _imbalance(names: np.ndarray, codes: np.ndarray, positions: np.ndarray) -> Finding:
    title, counts = "Class imbalance", np.bincount(codes)
    ratio = counts.max() / counts.min()
    if not (severity := _graded(ratio, IMBALANCE)):
        return Finding(title, severity, f"{ratio:.1f} : 1", "The classes are of about one size.")
    text = (
        f"The largest class, {shown(names[counts.argmax()])}, has {counts.max():,} graphs; the "
        f"smallest, {shown(names[counts.argmin()])}, has {counts.min():,}. Always guessing the "
        f"largest is right {counts.max() / len(codes):.1%} of the time."
    )
    bars = Bars(pd.DataFrame({"": counts}, list(map(shown, names))), "graphs")
    smallest = positions[codes == counts.argmin()]
    return Finding(title, severity, f"{ratio:.1f} : 1", text, smallest, bars)


def _mislabelled(space: Space, codes: np.ndarray, units: np.ndarray | None, work: Work) -> Finding:
    """`codes` is −1 where the class is unknown. Any other unit has one vote, however many
    graphs."""
    voters = space.neighbours(VOTERS, work).positions
    votes = codes[voters]
    if units is not None:
        again = np.tril(units[voters][:, :, None] == units[voters][:, None], -1).any(axis=2)
        votes[again] = -1
    winner = np.sort(votes, axis=1)[:, VOTERS // 2]
    agreed = ((votes == winner[:, None]).sum(axis=1) >= VOTERS - 1) & (winner >= 0)
    suspects = np.flatnonzero(agreed & (winner != codes) & (codes >= 0))
    text = (
        f"At least {VOTERS - 1} of the {VOTERS} nearest graphs agree on another class. They may be "
        "mislabelled, or the method may not see what decides the class."
    )
    captions = [label_in_words(space.fitted.graphs, i) for i in suspects[:EXAMPLES]]
    return counted("Possibly mislabelled", Severity.NOTE, suspects, text, captions)


def _size_in_distance(space: Space) -> Finding:
    title, some = "Distance explained by size", space.sample(1000)
    size = 1 / np.sqrt(space.fitted.graphs.n_nodes[some])
    upper = np.triu_indices(len(some), 1)
    true, gaps = space.between(some, some)[upper], abs(size - size[:, None])[upper]
    share = np.corrcoef(true, gaps)[0, 1] ** 2 if np.ptp(true) > 0 and np.ptp(gaps) > 0 else 0.0
    text = (
        f"The share of the variance in {space.fitted.method.title} distances that follows from the "
        "number of nodes alone. Where it is high, clusters are mostly groups of one size."
    )
    drawn = sample(len(true), 500)
    cloud = Cloud(gaps[drawn], true[drawn], "gap in 1 / √nodes", "distance")
    return Finding(title, _graded(share, SIZE), f"{share:.1%}", text, evidence=cloud)


def _size_in_classes(
    sizes: np.ndarray, names: np.ndarray, codes: np.ndarray, units: np.ndarray | None
) -> Finding:
    from sklearn.model_selection import cross_val_predict
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(names) + 2, random_state=0)
    count = len(codes if units is None else np.unique(units))
    folds = deal(codes, "classification", units if count > 1 else None, 5, 0)
    right = np.mean(cross_val_predict(tree, sizes[:, None], codes, cv=folds) == codes)
    guess = np.bincount(codes).max() / len(codes)
    text = (
        "How often the class is predicted from the node count alone (a small decision tree, "
        f"five-fold), against {guess:.1%} for always guessing the largest class."
    )
    by_chance = 2 * np.sqrt(guess * (1 - guess) / count)
    severity = _graded((right - guess - by_chance) / (1 - guess), SIZE)
    largest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[:8])
    spread = Spread({shown(names[k]): sizes[codes == k] for k in largest}, "nodes")
    return Finding("Classes explained by size", severity, f"{right:.1%}", text, evidence=spread)
