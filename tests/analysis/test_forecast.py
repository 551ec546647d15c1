"""What a forecast reckons with. How near it comes in seconds is measured in the benchmarks."""

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.analysis import forecast
from mfd_core.learn import landmarks
from mfd_core.learn.euclidean import euclidean
from mfd_core.runtime.work import QUIET
from tests.shapes import random_graphs


@pytest.mark.parametrize(("axes", "expected"), [(3, landmarks.FEWEST), (200, landmarks.MOST)])
def test_a_sample_foretells_the_number_of_landmarks(axes, expected):
    matrix = euclidean(np.random.default_rng(0).normal(size=(400, axes)))
    found = landmarks.choose(
        400, lambda some: matrix[:, some], lambda some: matrix[np.ix_(some, some)], None, 0
    )
    assert landmarks.likely_count(matrix[:40, :40]) == len(found.chosen) == expected


def test_samples_of_copies_or_of_few_graphs_give_a_count_too():
    assert landmarks.likely_count(np.zeros((40, 40))) == landmarks.FEWEST
    assert landmarks.likely_count(1 - np.eye(4)) == landmarks.USUAL


def test_a_timing_during_which_code_was_compiled_is_repeated_on_other_graphs(monkeypatch):
    graphs, samples = mfd.as_graphs(random_graphs(400, 6, 30)), []

    def timed(graphs, some, *others):
        samples.append(some.content_digest)
        return forecast._Rates(0.0, 9.0 if len(samples) == 1 else 1.0)

    monkeypatch.setattr(forecast, "_timed", timed)
    monkeypatch.setattr(forecast, "compilations", lambda: min(len(samples), 1))
    assert forecast.seconds(graphs, "gw", {}, 10_000, QUIET) == 10_000
    assert len(samples) == len(set(samples)) == 2
