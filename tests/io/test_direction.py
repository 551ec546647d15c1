"""What a file says about direction is kept, and one note says what was decided."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import mfd_core as mfd

ONE_WAY, MIXED = {"a>b": 1, "c>b": 1}, {"a>b": 1, "b>c": 1, "c>b": 1}
NODES = '<node id="a"/><node id="b"/><node id="c"/>'
LINKS = '{"source": "a", "target": "b"}, {"source": "c", "target": "b"%s}'
PAJEK = "*Vertices 3\n1 a\n2 b\n3 c\n"


def xml(outer, second="", ends=("source", "target")):
    edge = '<edge {}="%s" {}="b" %s/>'.format(*ends)
    return outer % (NODES + edge % ("a", "") + edge % ("c", second))


GRAPHML = '<graphml><graph edgedefault="directed">%s</graph></graphml>'
GEXF = '<gexf><graph defaultedgetype="directed">%s</graph></gexf>'
GXL = '<gxl><graph edgemode="defaultdirected">%s</graph></gxl>'
XGMML = '<graph directed="1" xmlns:cy="http://www.cytoscape.org">%s</graph>'
DECLARED = [
    (xml(GRAPHML), ONE_WAY),
    (xml(GRAPHML, 'directed="false"'), MIXED),
    (xml(GEXF), ONE_WAY),
    (xml(GEXF, 'type="mutual"'), MIXED),
    (xml(GXL, ends=("from", "to")), ONE_WAY),
    (xml(GXL, 'isdirected="false"', ("from", "to")), MIXED),
    (xml(XGMML), ONE_WAY),
    (xml(XGMML, 'cy:directed="0"'), MIXED),
    ("\n".join(nx.generate_gml(nx.DiGraph(["ab", "cb"]))), ONE_WAY),
    ("digraph { a -> b; b -> c [dir=back] }", ONE_WAY),
    ("digraph { a -> b; b -> c [dir=none] }", MIXED),
    (PAJEK + "*Arcs\n1 2\n3 2", ONE_WAY),
    (PAJEK + "*Arcs\n1 2\n*Edges\n3 2", MIXED),
    (PAJEK + "*Matrix\n0 1 0\n0 0 0\n0 1 0", ONE_WAY),
    ('{"directed": true, "links": [' + LINKS % "" + "]}", ONE_WAY),
    ('{"options": {"type": "mixed"}, "edges": [' + LINKS % ', "undirected": true' + "]}", MIXED),
    ("% asym unweighted\na b\nc b", ONE_WAY),
    ("# Directed graph: x.txt\n# FromNodeId ToNodeId\na b\nc b", ONE_WAY),
    ("a -> b\nc -> b", ONE_WAY),
    ("a->b\nc->b", ONE_WAY),
    ("Source,Target,Type\na,b,Directed\nc,b,Undirected", MIXED),
    ("Source,Target,Type\na,b,directed.\nc,b,", ONE_WAY),
    (",a,b,c\na,0,1,0\nb,0,0,0\nc,0,1,0", ONE_WAY),
    ("from,to\na,b\nb,c\nc,b", None),  # One pair may be a slip.
    ("source,target\na,b\nc,b", None),
    ("source,target\na,b\nb,a\nc,b\nb,c", None),
    ("% sym\na b 1\nb a 5\nc b 2", None),
    ("# Undirected graph\na b 1\nb a 5\nc b 2", None),
    (",a,b,c\na,0,1,2\nb,0,0,3\nc,0,0,0", None),
    (",a,b,c\na,0,.5,.2\nb,.5001,0,.3\nc,.2,.3,0", None),
    (xml(GRAPHML.replace("directed", "undirected")), None),
    (PAJEK + "*Arcs\n*Edges\n1 2\n3 2", None),
]


def decisions(graphs):
    return [note for note in graphs.notes if note.startswith(("Directed: ", "Undirected: "))]


@pytest.mark.parametrize(("content", "expected"), DECLARED)
def test_what_a_file_declares(read, arcs, content, expected):
    graphs = read(content)
    assert arcs(graphs) == expected
    assert len(decisions(graphs)) in ([1] if expected else [0, 1])
    assert read(content, directed=True).directed
    plain = read(content, directed=False)
    assert not plain.directed and plain.n_edges == graphs.undirected.n_edges


@pytest.mark.parametrize(
    "table",
    [
        "sender,receiver\na,b\nc,b",
        "Loser,Winner\nb,a\nb,c",
        "predator,prey\nb,a\nb,c",
        "cited_id,citing_id\nb,a\nb,c",
        "pre_root_id,post_root_id\na,b\nc,b",
        "city,judge,winner,loser\nx,p,a,b\ny,q,c,b",
    ],
)
def test_columns_that_name_a_direction(read, arcs, table):
    assert arcs(read(table)) == ONE_WAY
    thrice = pd.concat([pd.read_csv(io.StringIO(table))] * 3, ignore_index=True)
    assert arcs(mfd.as_graphs(thrice)) == {"a>b": 3, "c>b": 3}


def test_the_user_may_turn_the_arrows_round(read, arcs):
    graphs = read("winner,loser\nb,a\nb,c", source_column="loser", target_column="winner")
    assert arcs(graphs) == ONE_WAY


def test_sif_goes_by_its_relations(read, arcs):
    assert arcs(read("a pd b\nb pp c", "g.sif")) == MIXED
    assert arcs(read("a activates b\nc inhibits b", "g.sif")) == {"a>b": 1, "c>b": -1}
    assert not read("a pp b\nb pp c", "g.sif").directed


def test_matrices_in_any_container(read):
    matrix = np.array([[0, 100, 0, 0], [1, 0, 5, 0], [0, -5, 0, 0], [2, 0, 0, 0]])
    np.save(npy := io.BytesIO(), matrix)
    savemat(mat := io.BytesIO(), {"A": matrix})
    market = "%%MatrixMarket matrix coordinate real general\n4 4 5\n"
    market += "1 2 100\n2 1 1\n2 3 5\n3 2 -5\n4 1 2"
    for content in npy.getvalue(), mat.getvalue(), market, str(matrix.tolist()):
        assert (read(content).adjacency(0).toarray() == matrix).all()
        assert not read(content, directed=False).directed


def test_a_symmetric_triangle_goes_both_ways_if_asked(read, arcs):
    market = "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1"
    assert arcs(read(market, directed=True)) == {"0>1": 1, "1>0": 1}


def test_neighbours_that_are_listed_once_are_undirected(read):
    assert not read("3 1 2\n1 2 4\n2\n4", "g.adjlist").directed


@pytest.mark.parametrize(
    ("edges", "count"),
    [("1,2\n2,1\n2,3\n3,2", None), ("1,2\n2,3\n3,1", None), ("1,2\n2,1\n2,3\n3,2\n3,4\n4,1", 6)],
)
def test_a_tu_dataset_goes_by_its_pairs(edges, count):
    files = {"T_A.txt": edges, "T_graph_indicator.txt": "1\n1\n1\n1"}
    graphs = mfd.read_graphs([mfd.Upload(name, text.encode()) for name, text in files.items()])
    assert (graphs.n_edges[0] if graphs.directed else None) == count and not graphs.weighted


def folder(*contents, **options):
    files = [mfd.Upload(f"f/{'pqrs'[i]}.txt", text.encode()) for i, text in enumerate(contents)]
    return mfd.read_graphs(files, **options)


MUTUAL = "1 2\n2 1\n2 3\n3 2\n3 4\n4 5"


def test_a_folder_gets_one_decision(arcs):
    graphs = folder(MUTUAL, "1 2\n3 2\n3 4", "1 2\n2 1\n2 3\n3 4")
    assert graphs.n_edges.tolist() == [6, 3, 4]
    assert arcs(graphs[1]) == {"1>2": 1, "3>2": 1, "3>4": 1}
    assert decisions(graphs) == decisions(folder(MUTUAL))
    assert len(decisions(folder("1 2\n3 2\n3 4", "1 2\n2 1\n2 3\n3 2"))) == 1
    assert len(decisions(folder(MUTUAL, "1 2\n3 2\n3 4", directed=False))) == 1


def test_a_few_slips_do_not_give_a_folder_direction():
    path = "\n".join(f"{i} {i + 1}" for i in range(150))
    graphs = folder(path, path, MUTUAL)
    assert not graphs.directed and not graphs.weighted and len(decisions(graphs)) == 1


def test_a_file_that_is_declared_undirected_goes_both_ways_among_arcs():
    assert folder(MUTUAL, "% sym\n1 2\n3 2\n3 4").n_edges.tolist() == [6, 6]


def test_a_table_of_nodes_leaves_the_arcs_alone(arcs):
    files = {"edges.csv": b"sender,receiver\na,b\nc,b", "nodes.csv": b"Id,type\na,x\nb,x\nc,y\nd,y"}
    graphs = mfd.read_graphs([mfd.Upload(*file) for file in files.items()])
    assert arcs(graphs) == ONE_WAY and graphs.n_nodes[0] == 4 and len(decisions(graphs)) == 1


def test_windows_keep_arcs_and_edges_that_go_both_ways(read, arcs):
    log = "Source,Target,Type,time\na,b,Directed,1\nc,b,Undirected,1\nb,a,Directed,2"
    graphs = read(log, window=1)
    assert [arcs(graph) for graph in graphs] == [MIXED, {"b>a": 1}] and decisions(graphs)
    network = nx.DiGraph([("a", "b", {"time": 1}), ("c", "b", {"time": 1})])
    assert arcs(mfd.as_graphs(network, window=1)) == ONE_WAY
