import contextlib
import io
import random
import subprocess
import sys
import zipfile

import networkx as nx
import numpy as np
import pytest

from mfd_core import (
    InputError,
    Upload,
    as_graphs,
    builtin_graphs,
    read_graphs,
    write_graphs,
)
from mfd_core.io.formats import number_files
from mfd_core.io.write import to_bytes

PARTS = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n6, 7\n7, 6\n",
    "graph_indicator": "1\n1\n1\n1\n2\n3\n3\n3\n",
    "graph_labels": "-1\n1\n1\n",
    "graph_attributes": "0.5\n1.5\n2.5\n",
    "node_labels": "0\n1\n2\n3\n4\n5\n6\n7\n",
    "node_attributes": "0.1, 1\n" * 8,
    "edge_labels": "4\n4\n5\n5\n6\n6\n",
    "edge_attributes": "2\n2\n3\n3\n4\n4\n",
}


def loose(encode=str.encode, **changes):
    parts = {**PARTS, **changes}
    return [Upload(f"T_{part}.txt", encode(content)) for part, content in parts.items() if content]


def test_every_table_is_read_and_isolated_nodes_keep_their_place():
    graphs = read_graphs(loose())
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([4, 1, 3], [2, 0, 1])
    assert (graphs.title, graphs.labels.tolist()) == ("T", [-1, 1, 1])
    assert graphs.labels.dtype.kind == graphs.node_labels.dtype.kind == "i"
    assert graphs.columns["attribute 1"].tolist() == [0.5, 1.5, 2.5]
    assert graphs.edge_labels.tolist() == [4, 4, 5, 5, 6, 6]
    assert graphs.node_attributes.tolist() == [[0.1, 1]] * 8
    assert read_graphs(loose(), weight=0).weights.tolist() == [2, 2, 3, 3, 4, 4]


def test_an_empty_edge_file_is_pointed_out():
    assert not any("no edges" in note for note in read_graphs(loose()).notes)
    graphs = read_graphs(loose(A="\n", edge_labels="", edge_attributes=""))
    assert "T_A.txt lists no edges." in graphs.notes


@pytest.mark.parametrize(
    "encode",
    [
        lambda s: s.encode("utf-16"),
        lambda s: s.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda s: s.replace("\n", "\r").encode(),
        lambda s: s.replace(", ", "\t").encode(),
        lambda s: (s.replace(", ", ";").replace(".", ",") if ", " in s else s).encode(),
    ],
)
def test_saved_differently(encode):
    assert read_graphs(loose(encode)).digest == read_graphs(loose()).digest


def test_blocks_join_up(monkeypatch):
    expected = read_graphs(loose()).digest
    monkeypatch.setattr(number_files, "_BLOCK", 11)
    assert read_graphs(loose()).digest == expected
    with pytest.raises(InputError, match=r"T_A\.txt, line 5: 'x'"):
        read_graphs(loose(A=PARTS["A"].replace("6, 7", "6, x")))


def test_nodes_need_not_be_grouped_by_graph():
    files = loose(graph_indicator="3\n3\n3\n1\n2\n1\n1\n2\n")
    graphs = read_graphs(files)
    assert graphs.node_labels.tolist() == [3, 5, 6, 4, 7, 0, 1, 2]
    assert graphs.n_edges.tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": PARTS["A"].replace("6, 7", "6, 9")}, "line 5.*outside 1 to 8"),
        ({"A": PARTS["A"].replace("6, 7", "6, 4294967303")}, "line 5"),
        ({"A": PARTS["A"].replace("6, 7", "6, 1")}, "joins graph 'G3' to graph 'G1'"),
        ({"graph_indicator": ""}, "lacks T_graph_indicator"),
        ({"graph_labels": "1\n2\n"}, "2 rows for 3 graphs"),
        ({"node_attributes": "1\nnan\n" * 4}, "line 2"),
    ],
)
def test_faults(changes, message):
    with pytest.raises(InputError, match=message):
        read_graphs(loose(**changes))


def test_damaged_tables_load_or_raise_input_error():
    rng = random.Random(0)
    for part in list(PARTS) * 10:
        content, at = PARTS[part], rng.randrange(len(PARTS[part]))
        piece = rng.choice(["", "-", "0", "\n", ",", "nan", "9" * 12, "9" * 30, '"', "\0", ".5"])
        with contextlib.suppress(InputError):
            graphs = read_graphs(loose(**{part: content[:at] + piece + content[at + 1 :]}))
            assert len(graphs.node_labels) == graphs.n_nodes.sum()


@pytest.mark.parametrize(
    ("name", "count", "classes", "attributes"),
    [
        ("AIDS", 2000, 2, 4),
        ("PROTEINS", 1113, 2, 1),
        ("PROTEINS_full", 1113, 2, 29),
        ("ENZYMES", 600, 6, 18),
        ("DBLP_v1", 19456, 2, 0),
        ("MUTAG", 188, 2, 0),
        ("PTC_MR", 344, 2, 0),
        ("NCI1", 4110, 2, 0),
        ("IMDB-BINARY", 1000, 2, 0),
        ("IMDB-MULTI", 1500, 3, 0),
        ("MSRC_9", 221, 8, 0),
    ],
)
def test_real_datasets(dataset, name, count, classes, attributes):
    graphs = dataset(name)
    width = 0 if graphs.node_attributes is None else graphs.node_attributes.shape[1]
    assert (graphs.title, len(graphs)) == (name, count)
    assert (len(set(graphs.labels)), width) == (classes, attributes)


def rich():
    rng = np.random.default_rng(0)
    graph = nx.Graph()
    graph.add_edge("007", "<a & b>", weight=0.1 + 0.2, label="x")
    graph.add_edge("007", " é\n", weight=-1e-300, label="1")
    graph.add_node("alone")
    return as_graphs([graph, nx.empty_graph(["v"]), graph]).replace(
        names=["<b>x</b>", "=1+1", "007"],
        labels=["1", "NA", "1"],
        columns={"name": ["a", "", "c"], "y": [0.1, np.nan, 3], "n": [1, 2, 3]},
        node_labels=list("CNOHCCNOH"),
        node_attributes=rng.normal(size=(9, 11)),
        title="A/b",
    )


@pytest.mark.parametrize("form", ["tu", "graphml"])
@pytest.mark.parametrize(
    "make",
    [rich, lambda: rich()[1], lambda: builtin_graphs("toy-stars"), lambda: read_graphs(loose())],
)
def test_written_graphs_read_back_equal(form, make):
    graphs = make()
    back = read_graphs(Upload("out", to_bytes(graphs, form)))
    assert (back.structure_digest, back.title) == (graphs.structure_digest, graphs.title)
    for field in "names", "labels", "node_names", "node_labels", "node_attributes", "edge_labels":
        values = getattr(graphs, field)
        if values is None or values.size:
            np.testing.assert_array_equal(getattr(back, field), values, field)
    np.testing.assert_equal(back.columns, graphs.columns)


def test_other_tools_can_read_what_is_written(tmp_path):
    write_graphs(rich(), tmp_path / "out.graphml")
    first = nx.read_graphml(tmp_path / "out.graphml")
    assert (len(first), first.size("weight")) == (4, 0.1 + 0.2)
    write_graphs(rich(), tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        tables = {
            name: np.loadtxt(io.BytesIO(archive.read(name)), delimiter=",")
            for name in archive.namelist()
            if name.endswith(".txt")
        }
    assert tables["out/out_A.txt"][:2].tolist() == [[1, 2], [1, 3]]
    assert tables["out/out_graph_labels.txt"].tolist() == [0, 1, 0]


def test_reading_tu_imports_neither_networkx_nor_sklearn(tmp_path):
    write_graphs(rich(), tmp_path / "t.zip")
    code = (
        "import sys, mfd_core; mfd_core.read_graphs(sys.argv[1]); mfd_core.builtin_graphs();"
        "assert not {'networkx', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "t.zip"], check=True)
