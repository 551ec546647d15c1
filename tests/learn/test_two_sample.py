import numpy as np
import pytest
from scipy import stats

import mfd_core as mfd
from mfd_core.learn.two_sample import outcome


@pytest.mark.parametrize("test", ["permutation", "paired-t"])
def test_p_values_are_uniform_under_the_null(test):
    graphs = mfd.synthesize([mfd.Family("geometric", 400 * 60, (9, 14))])
    p_values = [
        outcome(abs(values - values[:, None]), 40, test, 199, seed).p_value
        for seed, values in enumerate(mfd.mmfd_embedding(graphs).reshape(400, 60))
    ]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) < 0.08


@pytest.mark.parametrize("test", ["permutation", "paired-t"])
def test_different_families_differ_and_identical_graphs_do_not(test):
    graphs = mfd.builtin_graphs("families")
    assert mfd.two_sample_test(graphs[:30], graphs[-30:], test=test).p_value <= 0.001
    assert mfd.two_sample_test(graphs[[0] * 8], graphs[[0] * 5], test=test).p_value == 1
