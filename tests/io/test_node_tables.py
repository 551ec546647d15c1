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


@pytest.mark.parametrize("names", [("edges", "nodes", "graphs"), ("ties", "people", "teams")])
def test_three_tables_are_one_collection(names):
    tables = (
        "graph,source,target\nx,a,b\nx,b,c\ny,a,c\n",
        "graph,node,type\nx,a,p\nx,b,p\nx,c,q\nx,d,q\ny,a,p\ny,c,q\nz,e,p\n",
        "graph,label,age\nx,won,3\ny,lost,4\nz,lost,9\n",
    )
    graphs = mfd.read_graphs(
        [Upload(f"s/{n}.csv", t.encode()) for n, t in zip(names, tables, strict=True)]
    )
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([4, 2, 1], [2, 1, 0])
    assert (
        graphs.labels.tolist() == ["won", "lost", "lost"]
        and "".join(graphs.node_labels) == "ppqqpqp"
    )


def test_roles_can_be_set_where_no_name_helps():
    ties = Upload("a.txt", b"made today\nq:w:e:r\nx:1:7:2\nx:2:8:3\ny:1:9:3\n")
    people = Upload("b.txt", b"p,q,r\nred,x,1\nred,x,2\nblue,x,3\nblue,x,4\nred,y,1\nblue,y,3\n")
    files = {
        "a.txt": {
            "delimiter": ":",
            "skip": 1,
            "header": True,
            "graph": "q",
            "source_column": 1,
            "target_column": 3,
            "weight": 2,
        },
        "b.txt": {"kind": "nodes", "graph": "q", "node": "r", "node_label": "p"},
    }
    graphs = mfd.read_graphs([ties, people], files=files)
    assert graphs.n_nodes.tolist() == [4, 2] and graphs.weights.sum() == 2 * 24
    assert graphs.node_labels.tolist() == ["red", "red", "blue", "blue", "red", "blue"]


def test_a_log_keeps_its_times_beside_a_table_of_nodes():
    log = Upload("edges.csv", b"source,target,time\n2,1,1\n0,1,1\n2,1,2\n")
    days = mfd.split(mfd.read_graphs([log, Upload("nodes.csv", NODES)]), "time", window=1)
    assert [set(day.node_names) for day in days] == [{"Ann", "Bo", "Cy"}, {"Bo", "Cy"}]
