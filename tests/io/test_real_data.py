"""Public data as its makers ship it gives the counts that they publish."""

from collections import Counter

import pytest

import mfd_core as mfd

COUNTS = {
    "networks/CollegeMsg.txt": (1, 1899, 20_296),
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
    assert mice.node_names[[0, 166]].tolist() == [f"Cingulate_Cortex_Area_24a {x}" for x in "LR"]


def test_airports_take_their_classes_from_the_table_beside_them(data_dir):
    graph = mfd.read_graphs(sorted((data_dir / "networks").glob("*europe-airports*")))
    assert len(graph) == 1 and len(set(graph.node_labels)) == 4


@pytest.mark.parametrize(
    ("name", "count", "nodes", "arcs", "mutual"),
    [
        ("friendship", 18, 764, 5258, 1521),
        ("league_results", 112, 1450, 11_010, 2298),
        ("passing", 128, 1408, 10_834, 4651),
        ("food_webs", 20, 1146, 12_632 - 27, 388),  # So many rows weigh 0.
        ("law_firm", 3, 3 * 71, 2219, 560),
    ],
)
def test_directed_archives(data_dir, name, count, nodes, arcs, mutual):
    graphs = mfd.read_graphs(data_dir / "directed" / f"{name}.zip")
    assert (len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()) == (count, nodes, arcs)
    assert graphs.directed and arcs - graphs.undirected.n_edges.sum() == mutual


def test_an_age_is_not_the_class_of_repeated_scans(data_dir):
    assert mfd.read_graphs(data_dir / "brains" / "retest.zip").label_name == "sex"


def test_alliances_have_their_enemies(data_dir):
    graphs = mfd.read_graphs(data_dir / "networks" / "alliances.zip")
    assert not graphs.directed and (len(graphs), graphs.n_edges.sum()) == (51, 41_295)
    assert graphs.n_nodes.sum() == 5908
    assert Counter(graphs.weights) == {-1: 2 * 5071, 1: 2 * (41_295 - 5071)}


def test_messages_and_contacts_add_up(data_dir):
    messages = mfd.read_graphs(data_dir / "networks" / "CollegeMsg.txt")
    assert messages.arcs.sum() == 59_835 and messages.undirected.n_edges[0] == 13_838
    contacts = mfd.read_graphs(data_dir / "networks" / "detailed_list_of_contacts_Hospital.dat")
    assert not contacts.directed
    assert (contacts.weights.sum() / 2, contacts.weights.max()) == (32_424, 1059)


@pytest.mark.slow
def test_no_tu_dataset_is_directed_or_weighted(data_dir):
    sets = [mfd.read_graphs(path) for path in (data_dir / "tu").glob("*.zip")]
    assert sets and not [graphs.title for graphs in sets if graphs.directed or graphs.weighted]
