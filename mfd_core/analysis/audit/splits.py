"""Whether a given split is a fair test: its parts alike, and none of it known in advance."""

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.copies import Copies
from mfd_core.analysis.audit.finding import (
    EXAMPLES,
    Bars,
    Examples,
    Finding,
    Severity,
    Spread,
)
from mfd_core.analysis.space import Space, space_of
from mfd_core.graphs.columns import has_classes, is_amount, known, parts_in, shown, split_column
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.shared_nodes import share_nodes
from mfd_core.learn.scores import categories
from mfd_core.method.fitted import fit
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

Parts = dict[str, np.ndarray]
#: Two parts differ if this share of one would have to move to match the other, beyond chance.
SHIFT, LEVEL = 0.15, 0.01
#: Near-duplicates have this Tanimoto similarity; on shared nodes, this share of the usual distance.
SIMILAR, NEAR = 0.9, 0.2
#: So many graphs of each part are searched for.
SEARCHED = 5000


def findings(space: Space, copies: Copies, units: np.ndarray | None, work: Work) -> list[Finding]:
    graphs = space.fitted.graphs
    if (column := split_column(graphs)) is None:
        return []
    tested = parts = parts_in(graphs.columns[column])
    if units is not None:  # One graph speaks for its unit.
        tested = {k: x[np.unique(units[x], return_index=True)[1]] for k, x in parts.items()}
    found = [_shifted("Size differs across the split", graphs.n_nodes, "nodes", tested)]
    if graphs.labels is not None and has_classes(graphs.labels):
        found.insert(0, _balance(graphs.labels, tested))
    elif graphs.labels is not None and is_amount(graphs.labels):
        found.insert(0, _shifted("Values differ across the split", graphs.labels, "value", tested))
    text = "Held-out graphs that have a true copy in the training set, and so test only memory."
    found.append(_seen_before("Duplicates across the split", copies.exact, parts, text))
    if units is not None:
        text = "Held-out graphs whose unit has other graphs in the training set."
        found.append(_seen_before("Subjects across the split", units, parts, text))
    if not graphs.weighted or share_nodes(graphs):
        found.append(_near_duplicates(graphs, copies.exact, parts, work))
    if len(parts["train"]) > 1:
        found.append(_remoteness(space, parts, work))
    return found


def _held_out(parts: Parts) -> np.ndarray:
    return np.concatenate(list(parts.values())[:0:-1])


def _balance(labels: np.ndarray, parts: Parts) -> Finding:
    from scipy.stats import chi2_contingency

    title, names, codes = "Classes differ across the split", *categories(labels)
    counts = np.array([np.bincount(codes[part], minlength=len(names)) for part in parts.values()])
    shares = counts / counts.sum(axis=1, keepdims=True)
    moved = abs(shares - shares[0]).sum(axis=1) / 2
    worst = int(moved.argmax())
    most = int(np.argmax(shares[0] - shares[worst]))
    listed = ", ".join(f"{s:.0%} of {part}" for part, s in zip(parts, shares[:, most], strict=True))
    text = f"Class {shown(names[most])} makes up {listed}."
    if moved[worst] < SHIFT or chi2_contingency(counts[:, counts.any(axis=0)])[1] > LEVEL:
        return Finding(title, Severity.CLEAN, f"{100 * moved[worst]:.0f} points", text)
    text += " A score on this split is not comparable with one from random folds."
    bars = Bars(pd.DataFrame(100 * shares, list(parts), list(map(shown, names))), "% of the part")
    figure = f"{shares[0, most]:.0%} against {shares[worst, most]:.0%}"
    return Finding(title, Severity.SERIOUS, figure, text, list(parts.values())[worst], bars)


def _shifted(title: str, values: np.ndarray, what: str, parts: Parts) -> Finding:
    groups = {name: values[part][known(values[part])] for name, part in parts.items()}
    groups = {name: group for name, group in groups.items() if len(group)}
    if "train" not in groups or len(groups) < 2:
        return Finding(title, Severity.CLEAN, "unknown", "Only one part has values.")
    medians = {name: shown(float(np.median(group))) for name, group in groups.items()}
    text = f"Median {what}: {', '.join(f'{x} in {name}' for name, x in medians.items())}."
    shifts = {name: _shift(groups["train"], groups[name]) for name in list(groups)[1:]}
    worst = max(shifts, key=shifts.__getitem__)
    figure = f"{medians['train']} against {medians[worst]}"
    if shifts[worst] < SHIFT:
        return Finding(title, Severity.CLEAN, figure, text)
    return Finding(title, Severity.WARNING, figure, text, parts[worst], Spread(groups, what))


def _shift(first: np.ndarray, second: np.ndarray) -> float:
    """Kolmogorov and Smirnov's distance, or 0 if chance could explain it."""
    from scipy.stats import ks_2samp

    result = ks_2samp(first, second, method="asymp")
    return float(result.statistic) if result.pvalue < LEVEL else 0.0


def _seen_before(title: str, kind: np.ndarray, parts: Parts, text: str) -> Finding:
    held, original = _held_out(parts), np.full(kind.max() + 1, -1)
    original[kind[parts["train"]]] = parts["train"]
    leaked = held[original[kind[held]] >= 0]
    severity = Severity.SERIOUS if len(leaked) > len(held) / 20 else Severity.WARNING
    return _leak(title, severity, leaked, original[kind[leaked]], text)


def _near_duplicates(graphs: GraphSet, kind: np.ndarray, parts: Parts, work: Work) -> Finding:
    """By a method that sees every detail, whichever the study uses."""
    space = space_of(fit("edges" if share_nodes(graphs) else "tanimoto", graphs, work), None, work)
    if share_nodes(graphs):
        some = space.sample(200)
        reach = NEAR * float(np.median(space.between(some, some)))
        how = f"at under {NEAR:.0%} of the usual distance, edge by edge"
    else:
        reach, how = np.sqrt(2 - 2 * SIMILAR), f"with a Tanimoto similarity of {SIMILAR} or more"
    train, held = parts["train"], _held_out(parts)
    held = held[~np.isin(kind[held], kind[train])]
    text = f"Held-out graphs that have no copy in the training set, but a graph there {how}."
    if len(held) > SEARCHED:
        held, text = held[sample(len(held), SEARCHED)], f"{text} {SEARCHED:,} were checked."
    near = partners = held
    if len(held):
        places, distances = (x[:, 0] for x in space.nearest(held, train, 1, work))
        order = np.argsort(distances, kind="stable")[: (distances <= reach).sum()]
        near, partners = held[order], train[places[order]]
    severity = Severity.WARNING if len(near) > len(held) / 20 else Severity.NOTE
    return _leak("Near-duplicates across the split", severity, near, partners, text)


def _leak(
    title: str, severity: Severity, held: np.ndarray, partners: np.ndarray, text: str
) -> Finding:
    if not len(held):
        return Finding(title, Severity.CLEAN, "0", text)
    pairs = np.column_stack([held, partners])[: EXAMPLES // 2]
    examples = Examples(pairs.ravel(), ["held out", "in training"] * len(pairs))
    return Finding(title, severity, f"{len(held):,}", text, held, examples)


def _remoteness(space: Space, parts: Parts, work: Work) -> Finding:
    title, last = "Test graphs far from the training set", list(parts)[-1]
    asked = {name: part[sample(len(part), SEARCHED // 5)] for name, part in parts.items()}
    gaps = {k: space.nearest(rows, parts["train"], 1, work)[1][:, 0] for k, rows in asked.items()}
    usual, there = (float(np.median(gaps[name])) for name in ("train", last))
    text = (
        f"Under {space.fitted.method.title}, a {last} graph's nearest training graph is typically "
        f"at {there:.3g}; a training graph's is at {usual:.3g}."
    )
    figure = f"{there:.3g} against {usual:.3g}"
    if there <= usual or _shift(gaps["train"], gaps[last]) < SHIFT:
        return Finding(title, Severity.CLEAN, figure, text)
    text += " Expect a lower score on this split than from cross-validation."
    far = asked[last][gaps[last] > np.percentile(gaps["train"], 75)]
    evidence = Spread(gaps, "distance to the nearest training graph")
    return Finding(title, Severity.WARNING, figure, text, far, evidence)
