import pytest

import mfd_core as mfd
from mfd_core import Upload

EDGES = b"Source,Target,Type,Id,Label,timeset,Weight\n0,1,Undirected,0,,,2\n1,2,Undirected,1,,,3\n"
NODES = b"Id,Label,timeset,group\n2,Cy,,b\n0,Ann,,a\n1,Bo,,a\n3,Di,,b\n"


@pytest.mark.parametrize("names", [("nodes.csv", "edges.csv"), ("x [Nodes].csv", "x [Edges].csv")])
def test_gephi_tables_make_one_graph(names):
    graphs = mfd.read_graphs([Upload(names[0], NODES), Upload(names[1], EDGES)])
    graph = graphs.to_networkx(0)
    assert len(graphs) == 1
    assert dict(graph.nodes(data="label")) == {"Ann": "a", "Bo": "a", "Cy": "b", "Di": "b"}
    assert graph.size() == 2 and graph["Bo"]["Cy"]["weight"] == 3


def test_each_folder_has_its_own_nodes():
    files = {"a/nodes": NODES, "a/edges": EDGES, "b/nodes": b"Id,Label\n0,Ann\n", "b/edges": EDGES}
    graphs = mfd.read_graphs([Upload(f"all/{name}.csv", data) for name, data in files.items()])
    assert (graphs.title, graphs.n_nodes.tolist()) == ("all", [4, 3])
    assert "1 of its 1 rows matched 1 of 3 nodes" in " ".join(graphs.notes)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [(b"Id,x\n7,a\n", "fits neither"), (b"Id,x\n1,a\n1,b\n", "two nodes"), (b"", "nothing in it")],
)
def test_a_faulty_table_of_nodes_is_named_and_the_edges_load(nodes, cause):
    graphs = mfd.read_graphs([Upload("nodes.csv", nodes), Upload("edges.csv", EDGES)])
    assert "nodes.csv" in graphs.notes[-1] and cause in graphs.notes[-1]
    assert graphs.n_edges.tolist() == [2]


GRAPHS = "graph_id,src_id,dst_id\n" + "".join(f"{g},{a},{a + 1}\n" for g in "012" for a in range(3))
ATOMS = [(g, a, "CNO"[(g + a) % 3]) for g in range(3) for a in range(4)]


@pytest.mark.parametrize("column", ["label", "element"])
@pytest.mark.parametrize("later", [False, True])
def test_a_table_of_nodes_may_name_each_nodes_graph(column, later):
    rows = "".join(f"{g},{a},{element}\n" for g, a, element in reversed(ATOMS))
    table = Upload("nodes.csv", f"graph_id,node_id,{column}\n{rows}".encode())
    edges = Upload("edges.csv", GRAPHS.encode())
    graphs = mfd.read_graphs(edges, labels=table) if later else mfd.read_graphs([edges, table])
    assert graphs.n_edges.tolist() == [3, 3, 3] and graphs.labels is None
    assert graphs.node_labels.tolist() == [element for *_, element in ATOMS]
