"""Listed edges, gathered by the pair of nodes that they join."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import take

#: Edges handled at a time, so that the temporaries stay in the processor's cache.
BLOCK = 1 << 16


@dataclass(frozen=True)
class Pairs:
    """A pair's listings stand in one run: first those from its lower node, then those back.

    Arrays of shape (2, pairs) hold those two ways.
    """

    #: `low << 31 | high`, rising.
    keys: np.ndarray
    #: Where each pair's run starts.
    heads: np.ndarray
    #: For each listing: whether it runs back, its weight, and its label.
    backwards: np.ndarray
    weights: np.ndarray | None
    labels: np.ndarray | None
    #: For each listing that has a label, its place in the list.
    places: np.ndarray | None

    @property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        return self.keys >> 31, self.keys & (2**31 - 1)

    @property
    def are_single(self) -> bool:
        """Whether every pair is listed just once."""
        return len(self.keys) == len(self.backwards)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each way is listed."""
        back = np.add.reduceat(self.backwards, self.heads, dtype=np.int32)
        listings = np.diff(self.heads, append=len(self.backwards)).astype(np.int32)
        return np.stack([listings - back, back])

    @cached_property
    def totals(self) -> np.ndarray:
        """The sum of each way's weights."""
        if self.weights is None:
            return self.counts
        ways = self.weights * ~self.backwards, self.weights * self.backwards
        return np.stack([np.add.reduceat(way, self.heads) for way in ways])

    def mean(self, seen: Counter[str]) -> np.ndarray:
        """Over both ways. Equal weights keep their value exactly."""
        assert self.weights is not None
        weights, heads, counts = self.weights, self.heads, self.counts.sum(axis=0)
        least, most = np.minimum.reduceat(weights, heads), np.maximum.reduceat(weights, heads)
        mean = np.where(
            least == most, most, np.add.reduceat(weights / counts.repeat(counts), heads)
        )
        seen["unequal"] += int(np.count_nonzero(most / 2 - least / 2 > 1e-6 * np.abs(mean)))
        return mean

    def first_labels(self, each_way: bool) -> np.ndarray | None:
        """The label that was listed first. A way that is not listed has the other's."""
        if self.labels is None or self.places is None:
            return None
        runs = np.r_[True, self.backwards[1:] != self.backwards[:-1]] & each_way
        runs[self.heads] = True
        run = np.cumsum(runs) - 1
        earliest = np.minimum.reduceat(self.places, np.flatnonzero(runs))
        labels = self.labels[self.places == earliest[run]]
        return labels[np.stack([run[self.heads], run[np.r_[self.heads[1:], 0] - 1]])]


def gathered(
    sources: np.ndarray, targets: np.ndarray, weights: Any, labels: Any, seen: Counter[str]
) -> Pairs | None:
    """Less the loops and the weights of zero, which are counted in `seen`."""
    keep = sources != targets
    seen["loops"] += len(keep) - int(np.count_nonzero(keep))
    if weights is not None:
        seen["zeros"] += int(np.count_nonzero(keep & (weights == 0)))
        keep &= weights != 0
    if not keep.all():
        sources, targets = sources[keep], targets[keep]
        weights, labels = take(weights, keep), take(labels, keep)
    if not len(sources):
        return None
    keys = np.minimum(sources, targets).astype(np.int64) << 32
    keys |= np.maximum(sources, targets).astype(np.int64) << 1
    keys |= sources > targets
    order = None
    if weights is None and labels is None:
        keys.sort()
    else:
        order = _order(keys)
        keys, weights, labels = keys[order], take(weights, order), take(labels, order)
    backwards = (keys & 1).astype(bool)
    keys >>= 1
    heads = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    return Pairs(keys[heads], heads, backwards, weights, labels, None if labels is None else order)


def _order(keys: np.ndarray) -> np.ndarray:
    """A merge sort suits blocks, which are often nearly in order.

    A long list is first dealt into ranges of keys, which are sorted within the processor's cache.
    """
    if len(keys) <= 4 * BLOCK:
        return np.argsort(keys, kind="stable")
    least = keys.min()
    ranges = ((keys - least) // ((keys.max() - least) // 256 + 1)).astype(np.uint8)
    order = np.argsort(ranges, kind="stable")
    for places in np.split(order, np.cumsum(np.bincount(ranges))[:-1]):
        places[:] = places[np.argsort(keys[places])]
    return order
