"""Changes, cycles and odd graphs in networks whose ties last."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import mfd_core as mfd
from mfd_core import GraphSet
from mfd_core.analysis.timeline import Timeline
from mfd_core.graphs.build import from_pairs

PEOPLE, TEAM = 40, 10
#: The chance of a tie within a team, and between teams.
WITHIN, BETWEEN = 0.4, 0.05
#: Where people come and go, the share who are present.
PRESENT = 0.8


def lasting(
    seed: int,
    kept: float,
    windows: int = 80,
    regroup_at: int | None = None,
    *,
    weighted: bool = False,
    turnover: bool = False,
    width: int = 1,
    burst_at: int | None = None,
) -> GraphSet:
    """People in teams. At each step a pair stays as it is with probability `kept`, or is redrawn.

    From step `regroup_at` on, the teams are others. A `weighted` tie has a fresh count at each
    step, and four times as much at `burst_at`. With `turnover`, people come and go, and their
    presence lasts as ties do. A window adds up `width` steps, so that wider ones overlap.
    """
    random = np.random.default_rng(seed)
    pairs = np.column_stack(np.triu_indices(PEOPLE, 1))
    teams = np.arange(PEOPLE) // TEAM
    ties, present = np.zeros(len(pairs), bool), np.ones(PEOPLE, bool)

    def carried(states: np.ndarray, chance: Any, step: int) -> np.ndarray:
        stays, fresh = random.random((2, len(states)))
        return np.where((stays < kept) & (step > 0), states, fresh < chance)

    steps = []
    for step in range(windows + width - 1):
        teams = random.permutation(teams) if step == regroup_at else teams
        ties = carried(ties, np.where(np.equal(*teams[pairs.T]), WITHIN, BETWEEN), step)
        present = carried(present, PRESENT, step) if turnover else present
        counts = (1 + random.poisson(2, len(pairs))) * (4 if step == burst_at else 1)
        steps.append(ties * present[pairs].all(axis=1) * counts)
    sums = [np.sum(steps[first : first + width], axis=0) for first in range(windows)]
    edges = [pairs[counts > 0] for counts in sums]
    nodes = [np.unique(ends) if turnover else np.arange(PEOPLE) for ends in edges]
    time = np.arange(windows)
    return from_pairs(
        list(map(len, nodes)),
        list(map(np.searchsorted, nodes, edges)),
        weights=np.concatenate([counts[counts > 0] for counts in sums]) if weighted else None,
        node_names=[f"P{node + 1}" for node in np.concatenate(nodes)],
        columns={"time": time} | ({"until": time + width} if width > 1 else {}),
    )


@functools.lru_cache(1000)
def _unchanging(seed: int, kept: float, **design: Any) -> Timeline:
    """Of 30 to 110 windows. Both questions are asked, so either can raise an alarm."""
    windows = (30, 50, 80, 110)[seed % 4]
    return mfd.Study(lasting(seed, kept, windows, **design)).timeline(ask="both")


def _alarm(raised: Callable[[Timeline], Any], kept: float, **design: Any) -> Callable[[int], bool]:
    return lambda seed: bool(raised(_unchanging(seed, kept, **design)))


def _regrouping_is_found(seed: int) -> bool:
    changes = mfd.Study(lasting(seed, 0.5, regroup_at=40)).timeline().changes
    return bool((abs(changes - 40) <= 3).any())


def _burst_is_found(seed: int) -> bool:
    return 40 in mfd.Study(lasting(seed, 0.5, 50, weighted=True, burst_at=40)).timeline().odd


#: Words for each design, its arguments, and the shares of ties kept at which it is run.
DESIGNS: list[tuple[str, dict[str, Any], tuple[float, ...]]] = [
    ("", {}, (0, 0.3, 0.6, 0.9)),
    (", sliding windows", {"width": 4}, (0, 0.6)),
    (", weighted", {"weighted": True}, (0.9,)),
    (", nodes come and go", {"turnover": True}, (0.6,)),
]
FINDINGS: dict[str, Callable[[Timeline], Any]] = {
    "change": lambda timeline: len(timeline.changes),
    "cycle or odd graph": lambda timeline: timeline.cycle or len(timeline.odd),
}
#: The design, the finding, whether it was planted, and whether a seed raises it.
CASES: list[tuple[str, str, bool, Callable[[int], bool]]] = [
    *(
        (f"ties kept at {kept}{words}", finding, False, _alarm(raised, kept, **design))
        for words, design, shares in DESIGNS
        for kept in shares
        for finding, raised in FINDINGS.items()
    ),
    ("ties kept at 0.5", "regrouping, within three windows", True, _regrouping_is_found),
    ("ties kept at 0.5, weighted", "burst", True, _burst_is_found),
]
