import numpy as np
import pytest
from scipy import stats

import mfd_core as mfd
from mfd_core.learn import two_sample
from mfd_core.learn.shuffling import Scheme

SCHEME = Scheme(np.arange(60), False, np.empty((60, 0)))
GROUP = SCHEME.directions(1.0 * (np.arange(60) < 40)[:, None])


def outcome(distances, test, seed):
    if test == "paired-t":
        return two_sample.triples(distances, 40, seed)
    products = two_sample.products_of(distances, SCHEME)
    return two_sample.permutation(products, GROUP, SCHEME, 199, seed)


def test_the_statistic_is_the_energy_distance():
    graphs = mfd.builtin_graphs("families")[40:75]
    distances, ours = mfd.pairwise_distances(graphs, method="mmfd"), np.arange(35) < 20
    means = [
        distances[np.ix_(a, b)].mean() for a, b in ((ours, ~ours), (ours, ours), (~ours, ~ours))
    ]
    verdict = mfd.Study(graphs, "mmfd").test(ours)
    assert verdict.statistic == pytest.approx(2 * means[0] - means[1] - means[2])
    line = mfd.mmfd_embedding(graphs)
    assert verdict.share == pytest.approx(np.corrcoef(line, ours)[0, 1] ** 2)


@pytest.mark.parametrize("test", ["permutation", "paired-t"])
def test_p_values_are_uniform_under_the_null(test):
    graphs = mfd.synthesize([mfd.Family("geometric", 400 * 60, (9, 14))])
    p_values = [
        outcome(abs(values - values[:, None]), test, seed).p_value
        for seed, values in enumerate(mfd.mmfd_embedding(graphs).reshape(400, 60))
    ]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) < 0.08


@pytest.mark.parametrize("test", ["permutation", "paired-t"])
def test_different_families_differ_and_identical_graphs_do_not(test):
    graphs = mfd.builtin_graphs("families")
    assert mfd.two_sample_test(graphs[:30], graphs[-30:], test=test).p_value <= 0.001
    assert mfd.two_sample_test(graphs[[0] * 8], graphs[[0] * 5], test=test, unit=False).p_value == 1
