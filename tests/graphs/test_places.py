"""The nodes' own places and the labels' name, from graphs in memory to drawings and files."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.graphs.columns import label_word, per_graph
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.layout import layout
from mfd_core.graphs.statistics import graph_table
from mfd_core.plots.networks import Stage
from mfd_core.plots.thumbnails import placed
from mfd_core.session import upgrades, workspace

CORNERS = np.array([[-1, -0.5], [1, -0.5], [1, 0.5], [-1, 0.5]])
LOG = pd.DataFrame({"source": [*"abc"], "target": [*"bca"], "time": 1e9 + np.array([0, 9e4, 9e5])})


@pytest.fixture
def graphs():
    graph = nx.path_graph(4)
    nx.set_node_attributes(graph, {i: (*(10 * xy + 3), i) for i, xy in enumerate(CORNERS)}, "pos")
    return mfd.as_graphs([graph] * 12).replace(labels=np.arange(12) / 7, label_name="logp")


def test_places_are_drawn_from_above_and_to_scale(graphs):
    assert not np.allclose(layout(graphs[0].replace(node_places=None)).places, CORNERS)
    for drawn in layout(graphs[0]), placed(graphs, 3), Stage(graphs, np.arange(2)):
        np.testing.assert_allclose(drawn.places, CORNERS)


def test_a_node_without_a_place_stands_below_the_others(graphs):
    places = layout(graphs[0].replace(node_places=[*CORNERS[:3], [np.nan] * 2])).places
    assert places[3, 1] < places[:3, 1].min() and abs(places).max() == 1


@pytest.mark.parametrize("name", ["g.zip", "g.graphml"])
def test_places_and_the_name_are_written_and_read(graphs, tmp_path, name):
    graphs = concatenate([graphs, graphs[0].replace(node_places=None)])
    assert np.isnan(graphs.node_places[-4:]).all()
    mfd.write_graphs(graphs, tmp_path / name)
    saved = workspace.load(workspace.to_bytes(workspace.Workspace(graphs, {}))).graphs
    for back in mfd.read_graphs(tmp_path / name), saved:
        np.testing.assert_array_equal(back.node_places, graphs.node_places)
        assert back.label_name == "logp"


def test_they_outlast_changes_and_no_method_reads_them(graphs):
    changed = mfd.prepare(graphs[:2], binarize=True, largest_component=True, keep_strongest=0.5)
    assert changed.label_name == "logp" and changed.node_places.shape == (8, 3)
    np.testing.assert_array_equal(mfd.split(graphs[0])[0].node_places, graphs.node_places[:2])
    for other in graphs.replace(node_places=None), graphs.replace(label_name=None):
        assert other.digest != graphs.digest and other.content_digest == graphs.content_digest


def test_an_amount_goes_by_its_name(graphs):
    assert list(graph_table(graphs))[:2] == ["name", "logp"]
    assert per_graph(graphs, "group", "logp") is graphs.labels
    assert label_word(graphs.replace(labels=np.arange(12) % 2, label_name="sex")) == "class"
    assert graph_table(graphs.replace(label_name="density"))["density (data)"][7] == 1


@pytest.mark.parametrize("library", [nx.Graph, igraph.Graph.from_networkx])
def test_values_in_memory_are_chosen_kept_or_named(library):
    graph = nx.Graph([(0, 1, {"km": 5, "toll": 2})], site="north")
    graph.add_nodes_from([(0, {"kind": "town", "size": 3}), (1, {"kind": "port", "size": 4})])
    graphs = mfd.as_graphs(library(graph), node_label="kind", weight="km")
    assert (graphs.node_labels.tolist(), graphs.weights.tolist()) == (["town", "port"], [5, 5])
    assert (graphs.columns["site"][0], graphs.node_columns["size"].tolist()) == ("north", [3, 4])
    assert "size" in graphs.notes[0] and "toll" in graphs.notes[1]
    with pytest.raises(mfd.InputError, match=r"'miles' is not among.*'km'"):
        mfd.as_graphs(library(graph), weight="miles")


def test_columns_of_a_frame_are_chosen():
    frame = pd.DataFrame({"p": [*"ab"], "q": [*"bc"], "n": [2, 3], "s": [1, -1], "g": [*"xy"]})
    roles = {"source_column": "p", "target_column": "q", "weight": "n", "sign": "s", "graph": "g"}
    graphs = mfd.as_graphs(frame, **roles)
    assert (graphs.names.tolist(), graphs.weights.tolist()) == (["x", "y"], [2, 2, -3, -3])
    with pytest.raises(mfd.InputError, match="no such values"):
        mfd.as_graphs(np.ones((2, 2)), weight="n")


def test_a_short_window_on_dates_needs_its_unit():
    with pytest.raises(mfd.InputError, match='window="7D" for 7 days'):
        mfd.read_graphs(mfd.Upload("log.csv", LOG.to_csv(index=False).encode()), window=7)
    assert [len(mfd.as_graphs(LOG, window=x)) for x in ("7s", 86_400)] == [3, 3]
    network = mfd.as_graphs(LOG, time="time")
    with pytest.raises(mfd.InputError, match="7D for 7 days"):
        mfd.split(network, "time", window="7")
    old = {"steps": '[["split", {"by": "time", "window": "7"}]]'}
    assert '"7s"' in upgrades.view_of_version_1(old, network)["steps"]
