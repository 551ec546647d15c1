"""One network into many graphs: by time, by layer and by neighbourhood."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.graphs import neighbourhoods

PAIRS = ["a,b", "b,a", "b,c", "c,d"]


def read(text, name="log.csv", **options):
    return mfd.read_graphs(mfd.Upload(name, text.encode()), **options)


def log(times, header="source,target,time\n"):
    return header + "".join(f"{pair},{time}\n" for pair, time in zip(PAIRS, times, strict=True))


def sizes(graphs):
    return len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()


@pytest.mark.parametrize("header", ["source,target,time\n", ""])
@pytest.mark.parametrize(
    "times",
    [
        [1584057600, 1584143999, 1584144000, 1584316800],
        [1584057600000, 1584143999999, 1584144000000, 1584316800000],
        ["2020-03-13", "2020-03-13", "2020-03-14", "2020-03-16"],
        [
            "2020-03-13T00:00:00Z",
            "2020-03-13T23:59:59Z",
            "2020-03-14T00:00:00Z",
            "2020-03-16T01:00:00Z",
        ],
        [
            "2020-03-13 00:10+09:00",
            "2020-03-13 23:59+09:00",
            "2020-03-14 00:00+09:00",
            "2020-03-16 01:00+09:00",
        ],
        ["13/03/2020 08:00", "13/03/2020 23:00", "14/03/2020 00:00", "16/03/2020 01:00"],
        ["3/13/20 8:00 AM", "3/13/20 11:00 PM", "3/14/20 12:00 AM", "3/16/20 1:00 AM"],
        ["13 Mar 2020", "13 Mar 2020", "14 Mar 2020", "16 Mar 2020"],
        [20200313, 20200313, 20200314, 20200316],
        [43903.1, 43903.9, 43904, 43906.5],
    ],
)
def test_times_as_people_write_them(times, header):
    graphs = read(log(times, header), window="1D")
    assert graphs.columns["time"].tolist() == ["2020-03-13", "2020-03-14", "2020-03-16"]
    assert (
        graphs.columns["weekday"].tolist() == ["Fri", "Sat", "Mon"] and "hour" not in graphs.columns
    )
    assert sizes(graphs) == (3, 6, 3) and graphs.weights.tolist() == [2, 2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("times", "window", "starts"),
    [
        ([1999, 1991, 2000, 2024], 10, [1990, 2000, 2020]),
        ([1999, 1999, 2000, 2024], "1Y", [1999, 2000, 2024]),
        ([3, 2, 7, 0], 2, [0, 2, 6]),
        (
            ["2020-03-15", "2020-03-09", "2020-03-16", "2020-04-01"],
            "1W",
            ["2020-03-09", "2020-03-16", "2020-03-30"],
        ),
        (
            ["2020-01-31", "2020-01-01", "2020-02-01", "2021-02-28"],
            "1M",
            ["2020-01-01", "2020-02-01", "2021-02-01"],
        ),
    ],
)
def test_windows_are_aligned(times, window, starts):
    for header in "source,target,step\n", "":
        assert read(log(times, header), window=window).columns["time"].tolist() == starts


def test_a_date_that_could_be_either_is_asked_about():
    text = log(["03/04/2020", "03/04/2020", "04/04/2020", "05/04/2020"])
    with pytest.raises(mfd.InputError, match=r"log\.csv.*day-first or month-first.*dayfirst=True"):
        read(text, window="1D")
    assert read(text, window="1D", dayfirst=True).names[0] == "2020-04-03"
    assert read(text, window="1D", dayfirst=False).names[0] == "2020-03-04"


def test_what_is_not_a_time_or_a_window_is_named():
    with pytest.raises(mfd.InputError, match="'soon' is not a time: see row 3"):
        read(log(["2020-03-13", "2020-03-14", "soon", "2020-03-16"]), window="1D")
    with pytest.raises(mfd.InputError, match="window must be"):
        read(log([1, 2, 3, 4]), window="a while")
    with pytest.raises(mfd.InputError, match="no times"):
        read("a b\nb c\n", window=1)


def test_windows_overlap_and_layers_cut_alike():
    graphs = read(log([0, 1, 2, 3]), window=2, step=1)
    assert graphs.columns["events"].tolist() == [2, 2, 2] and graphs.columns["until"].tolist() == [
        2,
        3,
        4,
    ]
    text = log(["work", "home", "work", "home"], "source,target,layer\n")
    for layers in read(text, time="layer"), mfd.split(read(text, layer=False), "layer"):
        assert layers.names.tolist() == ["home", "work"] and layers.n_nodes.tolist() == [4, 3]


def test_a_data_frame_a_multigraph_and_a_gexf():
    times = pd.to_datetime(
        ["2020-03-13 10:00", "2020-03-13 10:30", "2020-03-13 23:30"]
    ).tz_localize("Asia/Tokyo")
    frame = pd.DataFrame({"source": [1, 2, 2], "target": [2, 1, 3], "when": times})
    graph = nx.from_pandas_edgelist(frame, edge_attr=True, create_using=nx.MultiGraph)
    for given in frame, graph:
        assert mfd.as_graphs(given, window="1h").columns["hour"].tolist() == [10, 23]
    gexf = """<gexf><graph mode="dynamic"><nodes><node id="a"/><node id="b"/>
        <node id="c" start="2002" end="2002"/></nodes><edges><edge source="b" target="c"/>
        <edge source="a" target="b">
        <spells><spell start="2000" end="2002"/><spell start="2005"/></spells></edge>
        </edges></graph></gexf>"""
    graphs = read(gexf, "a.gexf", window=1)
    assert dict(zip(graphs.columns["time"], graphs.n_edges, strict=True)) == {
        2000: 1,
        2001: 1,
        2002: 2,
        2005: 1,
    }


def test_the_real_logs(data_dir):
    folder = data_dir / "networks"
    days = mfd.read_graphs(folder / "CollegeMsg.txt", window="1D")
    assert sizes(days.undirected) == (193, 22_583, 25_739) and days.arcs.sum() == 59_835
    hospital = mfd.read_graphs(folder / "detailed_list_of_contacts_Hospital.dat")
    assert (
        sizes(mfd.split(hospital, "time"))
        == sizes(mfd.split(hospital, "time", window=3600))
        == (86, 1622, 4302)
    )
    files = [folder / "europe-airports.edgelist", folder / "labels-europe-airports.txt"]
    for network in mfd.read_graphs(files), mfd.read_graphs(files[0], labels=files[1]):
        egos = mfd.split(network)
        assert sizes(egos) == (399, 12_385, 150_013) and len(set(egos.labels)) == 4
        assert set(egos.node_labels) == {"centre", "other"}


@pytest.mark.parametrize("radius", [1, 2])
def test_ego_networks_are_those_of_networkx(radius):
    graph = nx.karate_club_graph()
    egos = mfd.split(graph, radius=radius)
    assert egos.columns["club"][33] == "Officer"
    for i in graph:
        ours = egos.to_networkx(i)
        assert nx.utils.edges_equal(
            ours.edges(data="weight"), nx.ego_graph(graph, i, radius).edges(data="weight")
        )
        assert [u for u, label in ours.nodes(data="label") if label == "centre"] == [i]


def test_communities_and_components():
    caves = nx.connected_caveman_graph(4, 6)
    assert mfd.split(caves, "communities").n_nodes.tolist() == [6] * 4
    assert mfd.split(nx.disjoint_union(nx.path_graph(3), caves), "components").n_nodes.tolist() == [
        24,
        3,
    ]
    with pytest.raises(mfd.InputError, match="Only one network"):
        mfd.split([caves, caves])


def test_a_cut_that_is_too_large_offers_a_sample(monkeypatch):
    monkeypatch.setattr(neighbourhoods, "MAX_SIZE", 5000)
    with pytest.raises(mfd.InputError, match=r"too many\. Set sample=10 "):
        mfd.split(nx.complete_graph(30))
    assert len(mfd.split(nx.complete_graph(30), sample=10)) == 10


def test_a_workspace_keeps_the_events_to_cut_anew(tmp_path):
    mfd.Study(read(log([0, 1, 2, 3])), steps=[["split", {"by": "time", "window": 2}]]).save(
        tmp_path / "w.mfdw"
    )
    study = mfd.Study.open(tmp_path / "w.mfdw")
    assert len(study.graphs) == 2 and len(mfd.split(study.opened, "time", window=1)) == 4
    assert mfd.prepare(study.opened, binarize=True, largest_component=True).events is None


def test_unsorted_events_give_what_pandas_does():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        random.integers(30, size=(500_000, 3)), columns=["source", "target", "time"]
    )
    graphs, frame = mfd.as_graphs(frame, window=1), frame.query("source != target")
    assert graphs.weights.sum() == 2 * len(frame)
    own = frame.query("time == 29 and source + target == 7 and source * target == 12")
    assert graphs.to_networkx(29).edges[3, 4]["weight"] == len(own)


def test_a_data_frame_is_split_and_a_timedelta_is_a_window():
    log = pd.DataFrame({"source": list("abca"), "target": list("bcdc")})
    assert mfd.split(log).n_nodes.tolist() == [3, 3, 4, 2]
    log["time"] = pd.to_datetime(["2020-01-01", "2020-01-01", "2020-01-02", "2020-01-03"])
    for day in pd.Timedelta("1D"), np.timedelta64(24, "h"):
        assert mfd.split(log, "time", window=day).n_edges.tolist() == [2, 1, 1]
