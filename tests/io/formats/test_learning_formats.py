"""OGB folders, records with an edge_index, graph2vec and other JSON, and the TU export's target."""

import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from mfd_core import InputError, Upload, as_graphs, read_graphs
from mfd_core.io.write import to_bytes

CARBON, OXYGEN = "5,0,4,5,3,0,2,0,0\n", "7,0,1,5,0,0,1,0,0\n"
OGB = {
    "raw/edge.csv": "0,1\n1,2\n0,1\n",
    "raw/num-node-list.csv": "3\n2\n1\n",
    "raw/num-edge-list.csv": "2\n1\n0\n",
    "raw/node-feat.csv": CARBON * 2 + OXYGEN + CARBON * 3,
    "raw/edge-feat.csv": "0,0,0\n1,0,0\n2,0,0\n",
    "raw/graph-label.csv": "1\n0\n1\n",
    "split/scaffold/train.csv": "2\n",
    "split/scaffold/valid.csv": "0\n",
    "split/scaffold/test.csv": "1\n",
    "mapping/mol.csv": "active,smiles,mol_id\n1,CC=O,a\n0,C#C,b\n1,C,\n",
    "mapping/other.csv": "1,2\n3,4\n",
    "RELEASE_v1.txt": "# Release note\n",
}
RECORDS = [
    {"edge_index": [[0, 1], [1, 0]], "edge_attr": [[0, 1]] * 2, "y": [1], "num_nodes": 3},
    {"edge_index": [[], []], "edge_attr": [], "y": [0], "num_nodes": 1},
]


def ogb(changes=None, packed=False):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in (OGB | (changes or {})).items():
            data = gzip.compress(content.encode()) if packed else content
            archive.writestr(f"set/{name}{'.gz' if packed else ''}", data)
    return stream.getvalue()


@pytest.mark.parametrize("packed", [False, True])
def test_ogb(read, packed):
    graphs = read(ogb(packed=packed), "download.zip")
    assert (graphs.title, graphs.names.tolist()) == ("set", ["a", "b", "G3"])
    assert graphs.labels.tolist() == [1, 0, 1]
    assert graphs.columns["split"].tolist() == ["valid", "test", "train"]
    assert graphs.node_labels.tolist() == list("CCOCCC")
    assert graphs.edge_labels.tolist() == [1, 1, 2, 2, 3, 3]
    assert graphs.notes[0] == "Files not used: mapping/other.csv, release_v1.txt."
    assert len(graphs.notes) == 3 and graphs.notes[2].startswith("Undirected: ")


def test_ogb_with_several_targets_and_gaps(read):
    mapping = "p,q,smiles,mol_id\n1,,CC=O,a\n,,C#C,b\n0,1,C,c\n"
    data = ogb({"raw/graph-label.csv": "1,\n,\n0,1\n", "mapping/mol.csv": mapping})
    graphs = read(data, "d.zip")
    assert graphs.labels is None
    np.testing.assert_equal(graphs.columns["q"], [np.nan, np.nan, 1])
    np.testing.assert_equal(read(data, "d.zip", label="p").labels, [1, np.nan, 0])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"raw/edge.csv": "0,1\n1,2\n0,2\n"}, r"'b'.*outside 0 to 1"),
        ({"raw/edge.csv": "0,1\n"}, "1 rows for 3 edges"),
        ({"split/scaffold/test.csv": "3\n"}, r"test\.csv names a graph outside"),
    ],
)
def test_faulty_ogb(read, changes, message):
    with pytest.raises(InputError, match=message):
        read(ogb(changes), "d.zip")


def test_real_ogb_folder_agrees_with_its_smiles(data_dir):
    graphs = read_graphs(data_dir / "ogb" / "ogbg_molbbbp")
    assert (len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()) == (2039, 49_068, 52_921)
    assert pd.Series(graphs.columns["split"]).value_counts().tolist() == [1631, 204, 204]
    same = read_graphs(Upload("m.smi", "\n".join(graphs.columns["smiles"][:30]).encode()))
    assert same.content_digest == graphs[:30].content_digest


def test_json_lines_and_parquet_agree(read):
    graphs = read("\n".join(map(json.dumps, RECORDS)), "train.jsonl")
    assert (graphs.n_nodes.tolist(), graphs.labels.tolist()) == ([3, 1], [1, 0])
    assert (graphs.edge_labels.tolist(), set(graphs.columns["split"])) == ([1, 1], {"train"})
    assert read(pd.DataFrame(RECORDS).to_parquet(), "train.parquet").digest == graphs.digest


def test_json_lines_under_a_comment(read):
    assert len(read("\n".join(["// exported", *map(json.dumps, RECORDS)]))) == 2


def test_a_parquet_table_that_numbers_its_edges_is_a_table(read, edges):
    table = pd.DataFrame({"edge_index": [0, 1], "source": ["a", "b"], "target": ["b", "c"]})
    assert set(edges(read(table.to_parquet(), "g.parquet"))) == {"a-b", "b-c"}


@pytest.mark.parametrize(
    ("features", "labels", "attributes"),
    [
        ([[0, 1], [1, 0]], [1, 0], None),
        ([[0.5, 0, 1], [1.5, 1, 0]], [1, 0], [[0.5], [1.5]]),
        ([[7], [3]], [7, 3], None),
        ([[7, 2], [3, 4]], [7, 3], None),
        ([[0.5, 2], [3, 4]], None, [[0.5, 2], [3, 4]]),
        ([[1, 1], [0, 1]], None, [[1, 1], [0, 1]]),
    ],
)
def test_what_node_features_mean(read, features, labels, attributes):
    graphs = read(json.dumps({"edge_index": [[0], [1]], "node_feat": features}))
    np.testing.assert_equal((graphs.node_labels, graphs.node_attributes), (labels, attributes))


def test_graph2vec(read, edges):
    graphs = read('{"edges": [[1, 0]], "features": {"2": "N", "0": "C", "1": "O"}, "target": 4}')
    assert (graphs.node_labels.tolist(), graphs.labels.tolist()) == (["C", "O", "N"], [4])
    assert edges(graphs) == {"0-1": 1}


def test_karate_club_with_its_table_of_targets():
    edges = b'{"0": [[0, 1], [1, 2]], "1": [[0, 1]], "2": [[0, 1], [0, 2], [0, 3]]}'
    files = [Upload("git_edges.json", edges), Upload("git_target.csv", b"id,target\n0,1\n1,0\n2,1")]
    graphs = read_graphs(files[0], labels=files[1], label="target")
    assert (graphs.n_edges.tolist(), graphs.labels.tolist()) == ([2, 1, 3], [1, 0, 1])


@pytest.mark.parametrize(
    "content",
    [
        '[{"group": "edges", "data": {"source": "a", "target": "b"}},'
        '{"group": "nodes", "data": {"id": "a"}}, {"group": "nodes", "data": {"id": "b"}}]',
        '{"nodes": [{"key": "a", "attributes": {"id": "b"}}, {"key": "b", "attributes": '
        '{"id": "c"}}], "edges": [{"source": "a", "target": "b"}]}',
        '{"graph": {"label": "T", "nodes": {"a": {}, "b": {}}, '
        '"hyperedges": [{"nodes": ["a", "b"]}]}}',
        '{"links": [{"source": "a", "target": "b", "weight": null}]}',
        '[{"pre": "a", "post": "b", "syn": [1, 1]}]',
    ],
)
def test_dialects_of_json(read, edges, content):
    graphs = read(content)
    assert (edges(graphs), graphs.n_nodes.tolist()) == ({"a-b": 1}, [2])
    assert graphs.labels is None and graphs.node_labels is None


def test_a_null_among_weights_is_refused(read):
    content = '{"links": [["a", "b", 0.2], {"source": "b", "target": "c", "weight": null}]}'
    with pytest.raises(InputError, match="link 2: the weight"):
        read(content)
    assert not read(content, weight=False).weighted


@pytest.mark.parametrize(
    ("labels", "part", "content"),
    [
        ([1, -1], "graph_labels", "1\n-1\n"),
        ([1.0, 0.0], "graph_labels", "1\n0\n"),
        (["sick", "healthy"], "graph_labels", "1\n0\n"),
        ([0.25, -3.0], "graph_attributes", "0.25\n-3.0\n"),
        (None, "graph_attributes", "30\n40\n"),
    ],
)
def test_tu_export_has_one_target(read, labels, part, content):
    graphs = as_graphs([np.ones((2, 2))] * 2).replace(labels=labels, columns={"age": [30, 40]})
    data = to_bytes(graphs, "tu", name="T")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        targets = [n for n in archive.namelist() if "graph_labels" in n or "graph_attributes" in n]
        assert targets == [f"T/T_{part}.txt"]
        assert archive.read(targets[0]).decode() == content
    assert read(data, "T.zip").digest == graphs.digest


def test_tu_nodes_that_are_numbered_in_each_graph_are_refused():
    parts = {"T_A.txt": b"1,2\n2,3\n1,2\n", "T_graph_indicator.txt": b"1\n1\n1\n2\n2\n"}
    with pytest.raises(InputError, match="start again in each graph"):
        read_graphs([Upload(name, data) for name, data in parts.items()])
