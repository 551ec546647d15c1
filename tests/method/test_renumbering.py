"""Nothing depends on how a graph's nodes are numbered."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mfd_core as mfd
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import entry_rows, take
from mfd_core.graphs.patterns.census import census
from mfd_core.runtime.work import QUIET
from tests.strategies import collections

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
seeded = settings(derandomize=True, deadline=None, max_examples=40)
#: `edges` compares the same pairs of nodes in each graph, and so goes by their numbers.
METHODS = [name for name in mfd.methods() if name != "edges"]


@st.composite
def twice_numbered(draw):
    graphs = draw(collections())
    own = (
        range(start, stop) for start, stop in zip(graphs.offsets, graphs.offsets[1:], strict=False)
    )
    new = np.concatenate([draw(st.permutations(nodes)) for nodes in own])
    return graphs, from_edges(
        graphs.n_nodes,
        new[entry_rows(graphs)],
        new[graphs.indices],
        graphs.weights,
        edge_labels=graphs.edge_labels,
        node_labels=take(graphs.node_labels, np.argsort(new)),
    )


@pytest.mark.parametrize("method", METHODS)
@seeded
@given(twice_numbered())
def test_distances(method, both):
    settings = {"time_limit": 0} if method == "ged" else {}
    before, after = (mfd.pairwise_distances(x, method=method, **settings) for x in both)
    assert after == pytest.approx(before, abs=1e-6)


@seeded
@given(twice_numbered())
def test_substructures(both):
    before, after = (census(graphs, QUIET) for graphs in both)
    assert np.array_equal(before.keys, after.keys) and not (before.counts != after.counts).nnz


@seeded
@given(twice_numbered())
def test_preparing(both):
    before, after = (mfd.prepare(x, keep_strongest=0.5, largest_component=True) for x in both)
    assert np.array_equal(before.n_nodes, after.n_nodes)
    assert mfd.kernel_matrix(after, method="wl") == pytest.approx(
        mfd.kernel_matrix(before, method="wl")
    )
