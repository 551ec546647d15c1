"""Whatever is written reads back equal."""

import io
import json
import zipfile

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mfd_core as mfd
from mfd_core.graphs.graphset import PER_NODE
from mfd_core.io.write import to_bytes
from tests.strategies import collections

FORMATS = pytest.mark.parametrize("form", ["tu", "graphml"])
LOG = b"source,target,weight,time,kind\n" + b"".join(
    b"%s,%s,%d,2024-01-0%d,%s\n" % row
    for row in [
        (b"a", b"b", 1, 1, b"mail"),
        (b"b", b"a", 4, 1, b"call"),
        (b"b", b"c", 2, 2, b"mail"),
        (b"c", b"c", 2, 2, b"mail"),
        (b"a", b"b", 3, 3, b"call"),
        (b"c", b"d", 1, 3, b"mail"),
    ]
)


def read_back(graphs, form, **options):
    return mfd.read_graphs(mfd.Upload("out", to_bytes(graphs, form)), **options)


def assert_equal(back, graphs):
    assert back.structure_digest == graphs.structure_digest
    for field in "names", "labels", "edge_labels", *PER_NODE:
        values = getattr(graphs, field)
        if values is None or values.size:
            np.testing.assert_array_equal(getattr(back, field), values, field)
    np.testing.assert_equal(back.columns, graphs.columns)


@FORMATS
@settings(derandomize=True, deadline=None, max_examples=150)
@given(collections(described=True))
def test_any_collection(form, graphs):
    assert_equal(read_back(graphs, form), graphs)


@FORMATS
@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 4)] * 2, st.sampled_from([1, -1, 2.5]), st.booleans())))
def test_any_arcs(form, rows):
    network = nx.empty_graph(5, nx.DiGraph)
    network.add_edges_from((u, v, {"weight": w, "label": "xy"[k]}) for u, v, w, k in rows if u != v)
    graphs = mfd.as_graphs([network, network.reverse()])
    back = read_back(graphs, form)
    assert_equal(back, graphs)
    assert back.directed and back.to_networkx(0).adj == network.adj


def test_networkx_reads_the_arcs_in_graphml():
    log = mfd.read_graphs(mfd.Upload("log.csv", b"payer,payee,weight\na,b,100\nb,a,-1\nb,c,2"))
    network = nx.parse_graphml(to_bytes(log, "graphml"))
    assert nx.to_numpy_array(network).tolist() == [[0, 100, 0], [-1, 0, 2], [0, 0, 0]]


@FORMATS
@pytest.mark.slow
def test_the_mice_keep_their_node_groups(data_dir, form):
    mice = mfd.read_graphs(data_dir / "brains" / "mice.zip")[:2]
    assert len(set(mice.node_groups)) > 1
    assert_equal(read_back(mice, form), mice)


@FORMATS
@pytest.mark.parametrize("repeats", [None, "sum", "count"])
def test_an_uncut_log_keeps_its_times(form, repeats):
    log = mfd.read_graphs(mfd.Upload("log.csv", LOG), repeats=repeats)
    log = log.replace(node_columns={"age": np.array([30, 40, 50, 60])})
    back, days = read_back(log, form), mfd.split(log, "time", window="1D")
    assert back.digest == log.digest and len(days) == 3
    assert read_back(log, form, window="1D").digest == days.digest


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["ends", "weights", "times"]),
    st.sampled_from([[[0, 4]] * 6, [[-1, 0]] * 6, [[0, 1]], "x", ["when", None], [np.nan] * 6]),
)
def test_events_that_do_not_fit_are_refused(part, value):
    data = to_bytes(mfd.read_graphs(mfd.Upload("log.csv", LOG)), "tu", name="T")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    extras = json.loads(files["T/T_extras.json"])
    kept = json.loads(extras["mfd:uncut"])
    kept["events"][part] = value
    files["T/T_extras.json"] = json.dumps(extras | {"mfd:uncut": json.dumps(kept)}).encode()
    with pytest.raises(mfd.InputError, match="does not fit the graph"):
        mfd.read_graphs([mfd.Upload(name, content) for name, content in files.items()])
