"""The small patterns that go with a group, adjusted for size and density, without near-repeats."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, stats

from mfd_core.analysis.why.contrast import FEWEST, Contrast
from mfd_core.graphs.columns import is_amount, shown
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import scramble
from mfd_core.graphs.patterns import search
from mfd_core.graphs.patterns.census import Census, census, census_of_twins
from mfd_core.graphs.patterns.enumeration import LARGEST, edges_in, nodes_in
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.words import MANY, in_words
from mfd_core.learn.association import Associations, associate, centred, density_bands, size_strata
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work, checkpoint

#: The corrected p that a pattern must reach, and the most that are given in each direction.
LEVEL, MOST = 0.025, 5
#: The commonest so many are tested.
MAX_TESTED = 60_000
#: A pattern that this share of the graphs hold is also tested by its count for each node.
EVERYWHERE = 0.9
#: What a group has tells more than what it lacks or has more of, so those rank at this share.
LESSER = 0.5
#: A later pattern must reach this z beside the earlier ones, and this share of its own z.
ADDS, KEEPS = 3.5, 0.4
#: If size leaves less than this share of a contrast to test, the summary says so.
OVERLAP = 0.1
APART = "The two sides hardly overlap in size{}, so their substructures can hardly be compared."
BY_TWINS = (
    "The two sides hardly overlap in density, so a substructure counts only if it also sets the "
    "graphs apart from random twins with their degrees."
)
#: A smaller pattern stands for the best one if it reaches this share of its z.
AS_MUCH = 0.97


@dataclass(frozen=True)
class Found:
    pattern: Pattern
    #: The positions of the graphs that have it more than `per_node` times for each of their nodes.
    members: np.ndarray
    per_node: float
    #: How many of those are on each side of the contrast.
    inside: int
    outside: int
    #: Among like graphs: its share in the group less that outside, or the amount with less without.
    effect: float
    p: float

    @property
    def name(self) -> str:
        """`find` gives the members for it."""
        return (MANY if self.per_node else "") + in_words(self.pattern)

    @property
    def threshold(self) -> str:
        """What "many" means in the name, to follow a count."""
        return f" (many: over {shown(self.per_node)} per node)" if self.per_node else ""


@dataclass(frozen=True)
class Features:
    """Row k: the graphs that hold census pattern `rows[k]` over `per_node[k]` times a node."""

    census: Census
    rows: np.ndarray
    per_node: np.ndarray
    table: sparse.csr_array
    #: Rows with the same members share a number, and only the first of them is tested.
    kinds: np.ndarray
    tested: np.ndarray
    #: The tested rows of `table`, transposed.
    by_graph: sparse.csr_array


def substructures(graphs: GraphSet, contrast: Contrast, work: Work) -> tuple[list[Found], str]:
    """The findings, and a note on any limit of the search."""
    pairs = (graphs.n_nodes * (graphs.n_nodes - 1) / 2).sum()
    if _have_amounts(graphs) and len(graphs.indices) > pairs and graphs.n_nodes.mean() > 20:
        return [], "Substructures were not sought: most pairs of nodes have a weighted edge."
    features = cache.remember(("features", graphs.content_digest), lambda: _features(graphs, work))
    searched = features.census.searched
    column_of = np.full(len(graphs), -1)
    column_of[searched] = np.arange(len(searched))
    own = contrast.sampled(np.flatnonzero(column_of[contrast.rows] >= 0))
    note = _limits(features, len(own), len(contrast.rows))
    if (
        len(searched) < FEWEST
        or not len(features.tested)
        or len(np.unique(contrast.values[own])) < 2
    ):
        return [], note
    table = features.by_graph[column_of[contrast.rows[own]]].T.tocsr()
    checkpoint()
    held = np.flatnonzero(np.diff(table.indptr) > 1)
    tested_on = contrast.among(own)
    scheme, tested = tested_on.scheme, features.tested[held]
    table, values = scheme.pooled(table[held].T).T.tocsr(), scheme.pooled(tested_on.values)
    strata, scores = _strata(graphs, tested_on), scheme.pooled(contrast.scores()[own])
    by_twins = _lie_apart(scores, strata)
    if by_twins:
        strata = _strata(graphs, tested_on, by_density=False)
        apart = APART.format(" or in what is adjusted for" if contrast.adjust else "")
        note = f"{apart if _lie_apart(scores, strata) else BY_TWINS} {note}".strip()
    result = associate(table, scores, strata, work)
    if by_twins and (passed := np.flatnonzero(result.p <= LEVEL)).size:
        p = _against_twins(graphs, features, tested[passed], result.z[passed], tested_on, work)
        result.p[passed] = np.maximum(result.p[passed], p * len(tested))
    residuals, found = centred(values, strata), []
    weights = np.where(features.per_node[tested] > 0, LESSER, 1)
    merits: dict[int, float] = {}
    for sign in 1, -1:
        lacking = sign < 0 and not contrast.of_amounts
        ranked = weights * (LESSER if lacking else 1)
        merits |= _without_repeats(table, result, sign, ranked, scores, strata)
    for k in sorted(merits, key=lambda k: -merits[k]):
        checkpoint()
        row = _grown(graphs, features, tested[k])
        pattern = features.census.pattern(graphs, features.rows[row])
        members = _members(graphs, features, row, pattern, work)
        has = np.isin(contrast.rows, members)
        spread = result.spread[k] if contrast.of_amounts else residuals @ residuals
        effect = float((table[[k]] @ residuals)[0] / spread)
        counts = int(has[contrast.inside].sum()), int(has[~contrast.inside].sum())
        found.append(Found(pattern, members, features.per_node[row], *counts, effect, result.p[k]))
    return found, note


def _lie_apart(scores: np.ndarray, strata: np.ndarray) -> bool:
    return bool((centred(scores, strata) ** 2).sum() < OVERLAP * len(scores) * scores.var())


def _against_twins(
    graphs: GraphSet,
    features: Features,
    rows: np.ndarray,
    z: np.ndarray,
    contrast: Contrast,
    work: Work,
) -> np.ndarray:
    """For each row, the p of a sign test: do graphs hold more of it than their twins on the side
    where it is the commoner, or less on the other? Density alone does neither."""
    twins, patterns = census_of_twins(graphs, work), features.rows[rows]
    contrast = contrast.among(np.flatnonzero(np.isin(contrast.rows, twins.searched)))
    own, theirs = (
        each.counts[patterns][:, np.searchsorted(each.searched, contrast.rows)]
        for each in (features.census, twins)
    )
    lead, p = (own - theirs).T @ sparse.diags_array(np.sign(z)), []
    for sign, side in (1.0, contrast.inside), (-1.0, ~contrast.inside):
        pooled = contrast.scheme.pooled(sparse.diags_array(sign * side) @ lead)
        agree, disagree = (pooled > 0).sum(axis=0), (pooled < 0).sum(axis=0)
        p.append(stats.binom.sf(agree - 1, agree + disagree, 0.5))
    return 2 * np.minimum(*p)


def _have_amounts(graphs: GraphSet) -> bool:
    """Patterns see signs, but not the sizes of weights."""
    return graphs.weighted and bool((abs(graphs.weights) != 1).any())


def _features(graphs: GraphSet, work: Work) -> Features:
    found = census(graphs, work)
    checkpoint()
    support, sizes = np.diff(found.counts.indptr), nodes_in(found.keys)
    rows = np.flatnonzero(support < len(found.searched))
    tables, per_node = [found.counts[rows].astype(bool)], np.zeros(len(rows))
    plain = (sizes < 3) & (graphs.node_labels is None)  # Those only count nodes and edges.
    common = np.flatnonzero((support >= EVERYWHERE * len(found.searched)) & ~plain)
    if len(common):
        above, middle = found.above_median(graphs, common)
        tables.append(sparse.csr_array(above))
        rows, per_node = np.r_[rows, common], np.r_[per_node, middle]
    keys = found.keys[rows]
    order = np.lexsort((keys, edges_in(keys), nodes_in(keys), per_node > 0))
    table = sparse.vstack(tables, format="csr")[order].astype(np.float32)
    checkpoint()
    marks = np.r_[np.uint64(0), np.cumsum(scramble(table.indices.astype(np.uint64)))]
    kinds = pd.factorize(np.diff(marks[table.indptr]))[0]
    tested = np.unique(kinds, return_index=True)[1]
    tested = np.sort(tested[np.argsort(-np.diff(table.indptr)[tested], kind="stable")[:MAX_TESTED]])
    return Features(
        found, rows[order], per_node[order], table, kinds, tested, table[tested].T.tocsr()
    )


def _limits(features: Features, searched: int, total: int) -> str:
    largest, notes = features.census.largest, []
    if searched < min(total, FEWEST):
        return "These graphs are too large and dense to list their substructures."
    if largest < LARGEST:
        notes.append(f"These graphs allow a search for patterns of up to {largest} nodes only.")
    if searched < total:
        notes.append(f"Patterns were tested on a sample: {searched:,} of the {total:,} graphs.")
    if len(features.tested) == MAX_TESTED:
        notes.append(f"The {MAX_TESTED:,} commonest patterns were tested.")
    return " ".join(notes)


def _strata(graphs: GraphSet, contrast: Contrast, by_density: bool = True) -> np.ndarray:
    """Items of about one size and density, among those that agree in the adjusting columns, and
    for a paired group in their unit."""
    scheme = contrast.scheme
    sizes, edges = (scheme.pooled(1.0 * x[contrast.rows]) for x in (graphs.n_nodes, graphs.n_edges))
    strata = scheme.units if contrast.paired else np.zeros(len(sizes), int)

    def split(by: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        finer = np.zeros(len(strata), int)
        for members in pd.Series(strata).groupby(strata).indices.values():
            finer[members] = by(members)
        return pd.factorize(strata * len(strata) + finer)[0]

    for values in contrast.adjust.values():
        levels = scheme.pooled(1.0 * (values if is_amount(values) else pd.factorize(values)[0]))
        if is_amount(values):
            count = int(np.clip(np.sqrt(len(levels)) / 2, 2, 10))
            levels = pd.qcut(levels, count, False, duplicates="drop")
        strata = split(pd.factorize(levels, use_na_sentinel=False)[0].take)
    if contrast.at_equal_size:
        strata = split(lambda members: size_strata(sizes[members]))
    if contrast.at_equal_size and by_density:
        strata = split(lambda members: density_bands(edges[members], sizes[members]))
    return strata


def _without_repeats(
    table: sparse.csr_array,
    result: Associations,
    sign: int,
    weights: np.ndarray,
    values: np.ndarray,
    strata: np.ndarray,
) -> dict[int, float]:
    """Rows whose z has this sign, with their merits. Each must tell something that those before
    it do not (forward selection)."""
    passed = np.flatnonzero((result.p <= LEVEL) & (sign * result.z > 0))
    table, spread, weights = table[passed].astype(float), result.spread[passed], weights[passed]
    residuals, axes, chosen = centred(values, strata), list[np.ndarray](), list[int]()
    whole, first_spread, freedom = residuals @ residuals, spread.copy(), len(strata) - strata.max()
    plain = abs(table @ residuals) / np.sqrt(spread * whole / freedom + 1e-300)
    while len(chosen) < MOST and len(passed) and (left := residuals @ residuals) > 1e-9 * whole:
        now = sign * (table @ residuals) / np.sqrt(np.maximum(spread, 1e-9) * left / freedom)
        adds = (now >= np.maximum(ADDS, KEEPS * plain)) & (spread > 0.2 * first_spread)
        merit = now * weights * (adds if chosen else 1)
        if merit.max() <= 0:
            break
        best = int(np.argmax(merit))
        shared = table @ table[[best]].toarray()[0]
        alike = shared >= 0.8 * np.maximum(np.diff(table.indptr), shared[best])
        chosen.append(int(np.argmax(alike & (merit >= AS_MUCH * merit[best]))))  # Smallest first.
        axis = centred(table[[chosen[-1]]].toarray()[0], strata)
        axis -= sum((axis @ earlier) * earlier for earlier in axes)
        axes.append(axis / np.linalg.norm(axis))
        residuals = residuals - (residuals @ axes[-1]) * axes[-1]
        spread -= (table @ axes[-1]) ** 2
    merits = np.minimum.accumulate((plain * weights)[chosen])
    return dict(zip(passed[chosen].tolist(), merits, strict=True))


def _grown(graphs: GraphSet, features: Features, row: int) -> int:
    """Of the patterns around this one that have the same members, the smallest with most rings."""
    if features.per_node[row]:
        return row
    same = np.flatnonzero((features.kinds == features.kinds[row]) & (features.per_node == 0))
    keys = features.census.keys[features.rows[same]]
    rings = edges_in(keys) - nodes_in(keys)
    larger = same[np.argsort(-rings, kind="stable")[: min((rings > rings[0]).sum(), 20)]]
    core = features.census.pattern(graphs, features.rows[row])
    for other in larger:
        around = features.census.pattern(graphs, features.rows[other]).as_graph()
        if search.match(around, 0, core) is not None:
            return int(other)
    return row


def _members(
    graphs: GraphSet, features: Features, row: int, pattern: Pattern, work: Work
) -> np.ndarray:
    if len(features.census.searched) < len(graphs) and not features.per_node[row]:
        return search.containing(graphs, pattern, work)
    return features.census.searched[np.sort(features.table[[row]].indices)]
