"""How long some work will take, from a timed sample of it."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.analysis.space import pairs_needed
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn.landmarks import USUAL, likely_count
from mfd_core.method import registry
from mfd_core.method.fitted import fit
from mfd_core.runtime import cache
from mfd_core.runtime.compiled import compilations
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import Work

#: Work that the formula puts below this many seconds, on fewer nodes than this, is not timed.
BRIEF, FEW_NODES = 2.0, 300_000
#: The sample takes about this many seconds by the formula, and has at most so many nodes.
BUDGET, MAX_NODES = 0.25, 20_000
#: For work of more than `LONG` seconds by the formula, it grows in step, up to so many times.
LONG, MAX_EFFORT = 30.0, 4


@dataclass(frozen=True)
class _Rates:
    """The seconds for a node and for a pair, and the landmarks that "auto" is likely to take."""

    a_node: float
    a_pair: float
    landmarks: int = USUAL

    def seconds(self, graphs: GraphSet, pairs: float) -> float:
        return self.a_node * graphs.offsets[-1] + self.a_pair * pairs


def seconds(
    graphs: GraphSet, method: str, settings: dict[str, Any], pairs: float, work: Work
) -> float:
    """To describe these graphs and compare so many pairs of them."""
    return _rates(graphs, method, settings, pairs, work).seconds(graphs, pairs)


def of_space(
    graphs: GraphSet, method: str, settings: dict[str, Any], landmarks: int | str | None, work: Work
) -> float:
    """The seconds that `space_of` takes."""
    rates = _rates(graphs, method, settings, pairs_needed(len(graphs), method, landmarks), work)
    return rates.seconds(graphs, pairs_needed(len(graphs), method, landmarks, rates.landmarks))


def _rates(
    graphs: GraphSet, method: str, settings: dict[str, Any], pairs: float, work: Work
) -> _Rates:
    a_pair = registry.seconds_for(method, graphs, 1, **settings)
    if (a_pair * pairs < BRIEF and graphs.offsets[-1] < FEW_NODES) or len(graphs) < 8 or a_pair > 1:
        return _Rates(0.0, a_pair)
    effort = np.clip(a_pair * pairs / LONG, 1, MAX_EFFORT)
    most = min(np.sqrt(2 * effort * BUDGET / a_pair), effort * MAX_NODES / graphs.n_nodes.mean())

    def measure() -> _Rates:
        # Results are cached, so a timing that compiling has spoilt is repeated on other graphs.
        for place in 0.5, 0.3, 0.7:
            before, timed = compilations(), _spanning(graphs, int(np.clip(most, 4, 2000)), place)
            rates = _timed(graphs, timed, method, settings, work)
            if compilations() == before:
                break
        return rates

    key = "rates", graphs.content_digest, method, tuple(settings.items())
    return cache.remember(key, measure)


def _spanning(graphs: GraphSet, count: int, place: float) -> GraphSet:
    """One graph from each of `count` ranges of size, at that `place` in it; the smallest first."""
    some = sample(len(graphs), 20 * count)
    some = some[np.argsort(graphs.n_nodes[some], kind="stable")]
    return graphs[some[np.unique(((np.arange(count) + place) * len(some) / count).astype(int))]]


def _timed(
    graphs: GraphSet, timed: GraphSet, method: str, settings: dict[str, Any], work: Work
) -> _Rates:
    embeds, quiet = registry.lookup(method).has_embedding, Work(n_jobs=work.n_jobs)

    def described(part: GraphSet) -> float:
        start, fitted = time.perf_counter(), fit(method, part, quiet, **settings)
        _ = fitted.embedding(part, quiet) if embeds else fitted.distances(part, part[0], quiet)
        return time.perf_counter() - start

    work.report("Timing a sample", 0, 2)
    described(timed[[0, len(timed) // 2]])  # This loads the compiled code.
    first = described(timed)
    if embeds:
        return _Rates(first / timed.offsets[-1], 0.0)
    work.report("Timing a sample", 1, 2)
    start = time.perf_counter()
    matrix = fit(method, timed, quiet, **settings).distances(timed, None, quiet)
    measured = (time.perf_counter() - start) / (len(timed) * (len(timed) - 1) / 2)
    usual = measured * _mean_cost(graphs, method, settings) / _mean_cost(timed, method, settings)
    a_node = max(first - measured * len(timed), 0) / timed.offsets[-1]
    return _Rates(a_node, usual, likely_count(matrix))


def _mean_cost(graphs: GraphSet, method: str, settings: dict[str, Any]) -> float:
    """By the formula. A pair of unlike sizes costs the geometric mean of two even pairs."""
    entry = registry.lookup(method)
    own = registry.own_settings(entry, registry.check_settings(entry, settings))
    sizes, counts = np.unique(graphs.n_nodes, return_counts=True)
    roots = np.sqrt([entry.cost(float(size), own) for size in sizes])
    return float(np.average(roots, weights=counts)) ** 2
