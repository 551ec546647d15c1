"""A quick part of the harness. The table in docs/results.md has all of it."""

import pytest

from benchmarks.harness.table import counts

SEEDS = 3


@pytest.fixture(scope="module")
def runs():
    return counts(range(SEEDS))


@pytest.mark.slow
def test_data_with_nothing_in_it_seldom_raises_a_finding(runs):
    nothing = runs[~runs["planted"]]
    assert nothing["raised"].sum() <= 0.1 * SEEDS * len(nothing)
    assert nothing[nothing["raised"] == SEEDS].empty


@pytest.mark.slow
def test_planted_effects_are_found(runs):
    planted = runs[runs["planted"]]
    assert planted["raised"].sum() >= 0.8 * SEEDS * len(planted)
