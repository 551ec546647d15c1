"""Public data as its makers ship it gives the counts that they publish."""

from collections import Counter

import pytest

import mfd_core as mfd

COUNTS = {
    "networks/CollegeMsg.txt": (1, 1899, 13_838),
    "networks/detailed_list_of_contacts_Hospital.dat": (1, 75, 1139),
    "networks/europe-airports.edgelist": (1, 399, 5993),
    "two-mode/M_PL_001.csv": (1, 185, 361),
    "two-mode/M_PL_003.csv": (1, 61, 81),
    "two-mode/M_PL_004.csv": (1, 114, 167),
    "two-mode/M_PL_006.csv": (1, 78, 146),
    "two-mode/M_SD_001.csv": (1, 28, 50),
    "two-mode/M_SD_002.csv": (1, 40, 119),
    "molecules/CHEMBL4792_Ki.csv": (1471, 45_664, 51_267),
}


@pytest.mark.parametrize("path", COUNTS)
def test_counts(data_dir, path):
    graphs = mfd.read_graphs(data_dir / path)
    assert (len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()) == COUNTS[path]
    if path.startswith("two-mode"):
        assert set(graphs.node_labels) == {"row", "column"}


def test_mice(data_dir):
    mice = mfd.read_graphs(data_dir / "brains" / "mice.zip")
    assert mice.n_nodes.tolist() == [332] * 32 and mice.n_edges.sum() == 1_135_905
    assert Counter(mice.labels) == dict.fromkeys(["B6", "BTBR", "CAST", "DBA2"], 8)
    assert Counter(mice.columns["sex"]) == {"male": 16, "female": 16}
    assert mice.columns["genotype"].tolist() == mice.labels.tolist()
    assert Counter(mice[0].node_groups)["isocortex L"] == 41
    assert "atlas.csv" in " ".join(mice.notes)


def test_airports_take_their_classes_from_the_table_beside_them(data_dir):
    graph = mfd.read_graphs(sorted((data_dir / "networks").glob("*europe-airports*")))
    assert len(graph) == 1 and len(set(graph.node_labels)) == 4
