"""Node labels and attributes as numbers, on scales that are fitted once and then frozen."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.parameters import Parameter
from mfd_core.runtime.cache import remember

USE_LABELS = Parameter(
    "use_labels", "Node labels", "Whether node labels count, where nodes have them.", True, "bool"
)
USE_ATTRIBUTES = Parameter(
    "use_attributes",
    "Node attributes",
    "Whether numeric node attributes count, where nodes have them.",
    True,
    "bool",
)


def scramble(keys: np.ndarray) -> np.ndarray:
    """A one-to-one map of uint64 that spreads every bit over the word (SplitMix64's)."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def refined(graphs: GraphSet, own: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """A hash of each node's `own` key and of the multiset of its edges' keys."""
    totals = np.r_[np.uint64(0), np.cumsum(scramble(entries))]
    return scramble(scramble(~own) + np.diff(totals[graphs.indptr]))


def row_keys(table: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row of a table of numbers."""
    keys = np.zeros(len(table), np.uint64)
    salts = scramble(np.arange(table.shape[1], dtype=np.uint64))
    step = max(1, 2**16 // max(1, table.shape[1]))
    for start in range(0, len(table), step):
        bits = (table[start : start + step] + 0.0).view(np.uint64)
        keys[start : start + step] = scramble(bits + salts).sum(axis=1)
    return keys


def value_keys(values: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each value's text, so that 6, 6.0 and "6" are one label in every file."""
    if values.dtype == object:
        places: dict[Any, int] = {}
        which = np.array(
            [places.setdefault(label_text(value), len(places)) for value in values], int
        )
        texts = list(places)
    else:
        distinct, which = np.unique(values, return_inverse=True)
        texts = [label_text(value) for value in distinct.tolist()]
    digests = (hashlib.blake2b(ascii(text).encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")[which]


def label_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def label_keys(graphs: GraphSet) -> np.ndarray:
    """The hash of each node's label, for a method that was fitted on labelled nodes."""
    labels = graphs.node_labels
    if labels is None:
        raise InputError(
            "The method was fitted on graphs with node labels, and these graphs have none. "
            "Give them labels, or set use_labels=False."
        )
    return remember(("label keys", graphs.content_digest), lambda: value_keys(labels))


def unseen_labels(new: GraphSet, known: GraphSet) -> tuple[str, ...]:
    """A caveat if nodes of `new` have labels that no node of `known` has."""
    if new.node_labels is None or known.node_labels is None:
        return ()
    unseen = new.node_labels[~np.isin(label_keys(new), label_keys(known))]
    if not len(unseen):
        return ()
    examples = ", ".join(
        repr(label_text(label)) for label in list(dict.fromkeys(unseen.tolist()))[:5]
    )
    return (
        f"There are new nodes with labels that the collection lacks, such as {examples}: "
        f"{len(unseen):,} of {len(new.node_labels):,}. The method knows nothing about them.",
    )


def attributes_of(graphs: GraphSet, width: int) -> np.ndarray:
    """The nodes' attributes, for a method that was fitted on `width` of them."""
    table = graphs.node_attributes
    found = 0 if table is None else table.shape[1]
    if table is None or found != width:
        raise InputError(
            f"The method was fitted on graphs with {width} node attributes, and these graphs "
            f"have {found}. Give them the same attributes, or set use_attributes=False."
        )
    if np.isinf(table).any():
        raise InputError("A node attribute is infinite.")
    return table


@dataclass(frozen=True)
class LabelCode:
    """One-hot labels, centred and scaled to a total variance of 1.

    With more labels than `width`, the commonest fill half the columns, and each of the others is
    a fixed pseudo-random unit vector in the other half. An unseen label is none of those seen.
    """

    vocabulary: np.ndarray
    #: One row a label of the sorted vocabulary, and a last row for any other label.
    codes: np.ndarray

    @classmethod
    def fit(cls, graphs: GraphSet, width: int) -> "LabelCode":
        vocabulary, counts = np.unique(label_keys(graphs), return_counts=True)
        order = np.argsort(-counts, kind="stable")
        own = len(order) if len(order) <= width else width // 2
        codes = np.zeros((len(order) + 1, min(len(order), width)))
        codes[order[:own], np.arange(own)] = 1
        if own < len(order):
            columns = scramble(np.arange(width - own, dtype=np.uint64))
            noise = scramble(vocabulary[order[own:], None] ^ columns) / 2.0**64 - 0.5
            codes[order[own:], own:] = noise / np.linalg.norm(noise, axis=1, keepdims=True)
        shares = counts / counts.sum()
        codes -= shares @ codes[:-1]
        spread = np.sqrt(shares @ (codes[:-1] ** 2).sum(axis=1))
        return cls(vocabulary, codes / (spread or 1))

    def encode(self, graphs: GraphSet) -> np.ndarray:
        keys = label_keys(graphs)
        places = np.searchsorted(self.vocabulary, keys).clip(max=len(self.vocabulary) - 1)
        return self.codes[np.where(self.vocabulary[places] == keys, places, -1)]


@dataclass(frozen=True)
class Scaling:
    """Standardised columns with a total variance of 1. A missing value counts as the mean.

    Constant columns count for nothing. Past `width` columns, the principal axes are kept.
    Whitening gives those axes equal variance, so that correlated columns count once; axes with
    under 1% of the mean variance are not blown up that far.
    """

    mean: np.ndarray
    scale: np.ndarray
    axes: np.ndarray | None

    @classmethod
    def fit(cls, table: np.ndarray, width: int, whiten: bool = False) -> "Scaling":
        missing = np.isnan(table)
        known = np.maximum(len(table) - np.count_nonzero(missing, axis=0), 1)
        mean = np.where(missing, 0, table).sum(axis=0) / known
        centred = np.where(missing, 0, table - mean)
        spread = np.sqrt((centred**2).mean(axis=0))
        varies = spread > 1e-9 * np.abs(mean)
        scale = varies / np.where(varies, spread * np.sqrt(varies.sum()), 1)
        if table.shape[1] <= width and not whiten:
            return cls(mean, scale, None)
        centred *= scale
        axes = principal_axes(centred, width)
        if whiten and varies.any():
            variances = ((centred @ axes) ** 2).mean(axis=0)
            axes = axes / np.sqrt(np.maximum(variances, 0.01 * variances.mean()))
        kept = np.sqrt(((centred @ axes) ** 2).sum() / len(table))
        return cls(mean, scale, axes / (kept or 1))

    def encode(self, table: np.ndarray) -> np.ndarray:
        scaled = np.where(np.isnan(table), 0, (table - self.mean) * self.scale)
        return scaled if self.axes is None else scaled @ self.axes


def principal_axes(centred: np.ndarray, count: int) -> np.ndarray:
    """The `count` directions of most variance, as columns whose largest entry is positive."""
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])


@dataclass(frozen=True)
class NodeCode:
    """Labels and attributes side by side, each with half of a total variance of 1."""

    labels: LabelCode | None
    attributes: Scaling | None

    @classmethod
    def fit(
        cls,
        graphs: GraphSet,
        use_labels: bool,
        use_attributes: bool,
        width: int,
        whiten: bool = False,
    ) -> "NodeCode | None":
        """None if the nodes carry nothing that is to be used."""
        labels = attributes = None
        if use_labels and graphs.node_labels is not None:
            labels = LabelCode.fit(graphs, width)
        if use_attributes and graphs.node_attributes is not None and graphs.node_attributes.size:
            table = attributes_of(graphs, graphs.node_attributes.shape[1])
            attributes = Scaling.fit(table, width, whiten)
        return cls(labels, attributes) if labels or attributes else None

    def encode(self, graphs: GraphSet) -> np.ndarray:
        blocks = []
        if self.labels:
            blocks.append(self.labels.encode(graphs))
        if self.attributes:
            blocks.append(self.attributes.encode(attributes_of(graphs, len(self.attributes.mean))))
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks) / np.sqrt(len(blocks))

    def keys(self, graphs: GraphSet) -> np.ndarray:
        """A hash of what each node carries, of the parts that are in use."""
        keys = np.zeros(graphs.offsets[-1], np.uint64)
        if self.labels:
            keys ^= label_keys(graphs)
        if self.attributes:
            keys ^= row_keys(attributes_of(graphs, len(self.attributes.mean)))
        return keys


def diffuse(graphs: GraphSet, table: np.ndarray, steps: int) -> np.ndarray:
    """`steps` times, average each row with the mean of its neighbours' rows, by |weight|."""
    adjacency = abs(graphs.undirected.adjacency())
    strength = adjacency.sum(axis=1)
    alone = strength == 0
    walk = sparse.diags_array(0.5 / np.where(alone, 1, strength)) @ adjacency
    walk = walk + sparse.diags_array(np.where(alone, 1, 0.5))
    for _ in range(steps):
        table = walk @ table
    return table
