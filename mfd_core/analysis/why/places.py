"""Where a group differs, when the graphs share their nodes: edge by edge and node by node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.analysis.why.contrast import Contrast
from mfd_core.graphs.arrows import points_one_way
from mfd_core.graphs.columns import shown
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows, listed_once, starts, take
from mfd_core.graphs.neighbourhoods import are_egos
from mfd_core.graphs.scaling import needs_scaling, scaled
from mfd_core.graphs.shared_nodes import node_ids, share_nodes
from mfd_core.graphs.values import are_whole
from mfd_core.learn.regression import regress
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work

LEVEL = 0.05
#: The table of graphs by pairs holds at most so many cells; the rarest pairs give way.
MAX_CELLS = 60_000_000
#: A pair or a node is tested if so many graphs have it.
SUPPORT = 2


@dataclass(frozen=True)
class Shared:
    """A collection as one row a graph, and one column a pair of nodes."""

    names: np.ndarray
    groups: np.ndarray | None
    #: (pairs, 2) positions in `names`.
    pairs: np.ndarray
    weights: sparse.csr_array
    #: Skewed weights are tested as log(1 + weight / unit).
    unit: float | None
    #: Whether a pair is an arc, from its first node to its second.
    directed: bool
    #: Whether each graph's weights were divided by their mean.
    relative: bool
    #: The nodes' own coordinates, if they have any.
    coordinates: np.ndarray | None = None

    def in_words(self, node: int) -> str:
        return f"{self.names[node]}" + ("" if self.groups is None else f" ({self.groups[node]})")

    def scaled(self, weights: np.ndarray) -> np.ndarray:
        return weights if self.unit is None else np.log1p(weights / np.float32(self.unit))


@dataclass(frozen=True)
class Places:
    shared: Shared
    #: Strongest first. Their indexes point into `shared.pairs` and `shared.names`; in directed
    #: graphs, into the names as senders and then again as receivers.
    edges: pd.DataFrame
    nodes: pd.DataFrame
    #: The pairs of each connected network that passes, as indexes of `edges`, and its p.
    networks: list[tuple[np.ndarray, float]]
    contrast: Contrast
    note: str

    @cached_property
    def ways(self) -> tuple[str, str]:
        """Words for a lower and a higher weight. A tie that grows more hostile is no weaker."""
        signed = self.shared.weights.data.min(initial=0) < 0
        return ("more negative", "more positive") if signed else ("weaker", "stronger")

    def passed(self) -> pd.DataFrame:
        return self.edges[self.edges["p"] <= LEVEL]

    def order(self) -> np.ndarray:
        """The nodes, with those of one group together."""
        if self.shared.groups is None:
            return np.arange(len(self.shared.names))
        return np.argsort(pd.factorize(self.shared.groups, use_na_sentinel=False)[0], kind="stable")

    def matrices(self, by_group: bool, most: int = 400) -> tuple[np.ndarray, np.ndarray]:
        """Names, and the (2, k, k) mean matrices of both sides: summed by node group, or between
        the `most` nodes that differ most."""
        shared = self.shared
        if by_group and shared.groups is not None:
            place, names = pd.factorize(shared.groups, use_na_sentinel=False)
        else:
            order = self.order()
            order = order[np.isin(order, pd.unique(self.nodes.index % len(shared.names))[:most])]
            place, names = np.full(len(shared.names), -1), shared.names[order]
            place[order] = np.arange(len(order))
        ends = place[shared.pairs[self.edges.index]]
        kept = (ends >= 0).all(axis=1)
        means = np.zeros((2, len(names), len(names)))
        for mean, side in zip(means, ("inside", "outside"), strict=True):
            np.add.at(mean, tuple(ends[kept].T), self.edges[side].to_numpy()[kept])
            if not shared.directed:
                mean += mean.T - np.diag(mean.diagonal())
        return names, means

    def sentences(self, here: str) -> list[str]:
        """There are none if nothing differs."""
        passed, adjusted, said = self.passed(), self.contrast.adjusted, []
        likely = 0 if self.contrast.untested else int((self.edges["q"] <= LEVEL).sum())
        if len(passed):
            lower, top = int((passed["effect"] < 0).sum()), passed.head(1).to_dict("records")[0]
            link = "runs from {} to {}" if self.shared.directed else "joins {} and {}"
            source, target = map(self.shared.in_words, self.shared.pairs[passed.index[0]])
            verb = "stand out, without a test" if self.contrast.untested else "differ"
            said.append(
                f"{len(passed):,} of {len(self.edges):,} pairs of nodes {verb}{adjusted}: "
                f"{lower:,} are {self.ways[0]} {here} and {len(passed) - lower:,} {self.ways[1]}. "
                f"The clearest {link.format(source, target)}, with a mean weight of "
                f"{shown(top['inside'])} against {shown(top['outside'])}."
            )
        elif likely:
            rate = f"{likely:,} pairs of nodes differ at a false discovery rate of {LEVEL:.0%}"
            said.append(f"{rate}{adjusted}, but none for certain.")
        for row in self.network_table().head(2).itertuples():
            p = "" if self.contrast.untested else f" (network-based statistic, p = {row.p:.3f})"
            size = f"{row.edges:,} pairs among {row.nodes:,} nodes"
            said.append(f"A connected network of {size} is {row.direction} {here}{adjusted}{p}.")
        return said

    @property
    def nothing(self) -> str:
        return f"No pair of nodes differs{self.contrast.once_adjusted}."

    def network_table(self) -> pd.DataFrame:
        rows = []
        for pairs, p in self.networks:
            direction = self.ways[int(self.edges.loc[pairs[0], "effect"] > 0)]
            rows.append((len(pairs), len(np.unique(self.shared.pairs[pairs])), direction, p))
        table = pd.DataFrame(rows, columns=["edges", "nodes", "direction", "p"])
        return table.set_axis(pd.RangeIndex(1, len(rows) + 1, name="network"))


def have_places(graphs: GraphSet) -> bool:
    """Recurring edges show that nodes are shared. So do names in words, the cuts of one log, and
    weighted matrices of one size, which no generator of numbered nodes makes by chance."""
    if share_nodes(graphs):
        return True
    names = graphs.node_names
    if are_egos(graphs):
        return False
    if names is not None and (names.dtype == object or "events" in graphs.columns):
        key = "distinct node names", graphs.content_digest
        return cache.remember(key, lambda: len(pd.unique(names))) < len(names) / 3
    return graphs.weighted and not np.ptp(graphs.n_nodes)


def places(graphs: GraphSet, contrast: Contrast, may_scale: bool, work: Work) -> Places:
    key = "pairs of nodes", graphs.digest, may_scale
    shared = cache.remember(key, lambda: _shared(graphs, may_scale))
    weights, inside, scheme = shared.weights[contrast.rows], contrast.inside, contrast.scheme
    networks: list[tuple[np.ndarray, float]] = []

    def tested(table: sparse.csr_array, ends: np.ndarray | None = None) -> pd.DataFrame:
        support = np.bincount(table.indices, minlength=table.shape[1])
        most = min(MAX_CELLS // table.shape[0], int((support >= SUPPORT).sum()))
        columns = np.sort(np.argsort(-support, kind="stable")[:most])
        dense, own = table[:, columns].toarray(), None if ends is None else ends[columns]
        fit = regress(shared.scaled(dense), contrast.values, scheme, work, own)
        networks.extend(
            (columns[pairs], p) for pairs, p in fit.networks if p <= LEVEL and len(pairs) > 1
        )
        result = fit.table.set_axis(columns)
        result["inside"], result["outside"] = _means(dense, contrast)
        return result.iloc[np.argsort(-abs(result.pop("t").to_numpy()), kind="stable")]

    edges = tested(weights, shared.pairs)
    edges["network"] = 0
    for number, (pairs, _) in enumerate(networks, 1):
        edges.loc[pairs, "network"] = number
    edges.insert(0, "source", shared.names[shared.pairs[edges.index, 0]])
    edges.insert(1, "target", shared.names[shared.pairs[edges.index, 1]])
    if shared.groups is not None:
        edges[["source group", "target group"]] = shared.groups[shared.pairs[edges.index]]
    nodes = _with_names(tested(weights @ _touches(shared)), shared)
    notes = ["Edge weights are skewed, so their logarithms were tested."] if shared.unit else []
    if shared.relative:
        notes.append("The graphs' weights differ widely in scale, so each is relative to its mean.")
    if len(edges) == MAX_CELLS // len(inside):
        notes.append(f"The {len(edges):,} commonest pairs of nodes were tested.")
    present = np.count_nonzero(np.bincount(shared.pairs[np.unique(weights.indices)].ravel()))
    if present > (compared := len(np.unique(nodes.index % len(shared.names)))):
        notes.append(f"Too rare to compare: {present - compared:,} of {present:,} nodes.")
    return Places(shared, edges, nodes, networks, contrast, " ".join(notes))


def _touches(shared: Shared) -> sparse.csr_array:
    """(pairs, nodes), with a node twice in directed graphs: as a sender and as a receiver."""
    count = len(shared.names)
    ends = (shared.pairs + np.array([0, count * shared.directed])).ravel()
    table = np.ones(len(ends), np.float32), ends, 2 * np.arange(len(shared.pairs) + 1)
    return sparse.csr_array(table, (len(shared.pairs), count * (1 + shared.directed)))


def _with_names(nodes: pd.DataFrame, shared: Shared) -> pd.DataFrame:
    role, node = np.divmod(nodes.index, len(shared.names))
    if shared.directed:
        nodes.insert(0, "role", np.array(["sending", "receiving"])[role])
    if shared.groups is not None:
        nodes.insert(0, "group", shared.groups[node])
    nodes.insert(0, "node", shared.names[node])
    return nodes


def _means(table: np.ndarray, contrast: Contrast) -> list[np.ndarray]:
    """Each column's mean on both sides, as it would be if they agreed in what is adjusted for."""
    sides, scheme = (contrast.inside, ~contrast.inside), contrast.scheme
    if not contrast.adjust and contrast.units is None:
        return [table[side].mean(axis=0, dtype=float) for side in sides]
    centred = contrast.values - scheme.pooled(contrast.values).mean()
    left = scheme.residuals(centred)
    slope = left @ scheme.residuals(table) / max(left @ left, 1e-9 * (centred @ centred))
    middle = scheme.pooled(table).mean(axis=0, dtype=float)
    means = [middle + slope * centred[side].mean() for side in sides]
    return means if table.min(initial=0) < 0 else [np.maximum(mean, 0) for mean in means]


def _shared(graphs: GraphSet, may_scale: bool) -> Shared:
    directed, relative = points_one_way(graphs), needs_scaling(graphs, may_scale)
    graphs = scaled(graphs if directed else graphs.undirected, "relative" if relative else "none")
    ids = node_ids(graphs)
    codes, names = pd.factorize(ids, sort=ids.dtype != object, use_na_sentinel=False)
    rows = entry_rows(graphs)
    once = listed_once(graphs)
    ends = codes[rows[once]], codes[graphs.indices[once]]
    first, second = ends if directed else (np.minimum(*ends), np.maximum(*ends))
    columns, pairs = pd.factorize(first * len(names) + second, sort=True)
    values = amounts(graphs)[once]
    table = values.astype(np.float32), columns, starts(graphs.n_edges)
    weights = sparse.csr_array(table, (len(graphs), len(pairs)))
    weights.sum_duplicates()
    nodes = np.unique(codes, return_index=True)[1]
    return Shared(
        names,
        take(graphs.node_groups, nodes),
        np.column_stack(np.divmod(pairs, len(names))),
        weights,
        _unit(values),
        directed,
        relative,
        take(graphs.node_places, nodes),
    )


def _unit(weights: np.ndarray) -> float | None:
    if not len(weights) or weights.min() < 0:
        return None
    centred = weights - weights.mean()
    if np.mean(centred**3) <= 2 * np.mean(centred**2) ** 1.5:
        return None
    return 1.0 if are_whole(weights) else float(np.percentile(weights, 5))
