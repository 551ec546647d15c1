import contextlib
import io
import json
import pickle
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from mfd_core import InputError, Upload, as_graphs, read_graphs

GRAPHS = [nx.gnp_random_graph(n, 0.6, seed=n) for n in (6, 8, 11)]


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def dense(graph):
    return nx.to_numpy_array(graph)


def sparse_of(graph):
    return sparse.csr_array(dense(graph))


WRITERS = {
    "edgelist": lambda g: saved(lambda f: nx.write_edgelist(g, f)),
    "adjlist": lambda g: saved(lambda f: nx.write_adjlist(g, f)),
    "edge-csv": lambda g: nx.to_pandas_edgelist(g).to_csv().encode(),
    "matrix-csv": lambda g: nx.to_pandas_adjacency(g).to_csv().encode(),
    "matrix-header": lambda g: nx.to_pandas_adjacency(g).to_csv(index=False).encode(),
    "xlsx": lambda g: saved(nx.to_pandas_adjacency(g).to_excel),
    "savetxt": lambda g: saved(lambda f: np.savetxt(f, dense(g))),
    "npy": lambda g: saved(lambda f: np.save(f, dense(g).astype(bool))),
    "edge-npy": lambda g: saved(lambda f: np.save(f, np.array(g.edges).T)),
    "npz": lambda g: saved(lambda f: np.savez_compressed(f, dense(g))),
    "sparse-npz": lambda g: saved(lambda f: sparse.save_npz(f, sparse_of(g))),
    "mtx": lambda g: saved(lambda f: scipy.io.mmwrite(f, sparse_of(g))),
    "dense-mtx": lambda g: saved(lambda f: scipy.io.mmwrite(f, dense(g))),
    "mat": lambda g: saved(lambda f: scipy.io.savemat(f, {"A": sparse_of(g)}, do_compression=True)),
    "plain-mat": lambda g: saved(lambda f: scipy.io.savemat(f, {"s": {"A": dense(g), "n": 3}})),
    "graphml": lambda g: saved(lambda f: nx.write_graphml(g, f)),
    "gexf": lambda g: saved(lambda f: nx.write_gexf(g, f)),
    "gml": lambda g: saved(lambda f: nx.write_gml(g, f)),
    "pajek": lambda g: saved(lambda f: nx.write_pajek(g, f)),
    "links": lambda g: json.dumps(nx.node_link_data(g, edges="links")).encode(),
    "edges": lambda g: json.dumps(nx.node_link_data(g, edges="edges")).encode(),
    "adjacency": lambda g: json.dumps(nx.adjacency_data(g)).encode(),
    "cyjs": lambda g: json.dumps(nx.cytoscape_data(g)).encode(),
    "graph6": nx.to_graph6_bytes,
    "sparse6": lambda g: nx.to_sparse6_bytes(g, header=False),
}


@pytest.mark.parametrize("form", WRITERS)
def test_one_collection_in_every_format_without_an_extension(form):
    graphs = read_graphs([Upload(f"g{i}", WRITERS[form](g)) for i, g in enumerate(GRAPHS)])
    assert graphs.structure_digest == as_graphs(GRAPHS).structure_digest
    assert graphs.names.tolist() == ["g0", "g1", "g2"]


@pytest.mark.parametrize("form", [f for f in WRITERS if f != "xlsx"])
def test_damaged_files_load_or_raise_input_error(form):
    rng = random.Random(form)
    original = WRITERS[form](GRAPHS[0])
    pieces = [b"", b"-1", b"1e999", b"nan", b"9" * 25, b'"', b"[", b"]", b"\n", b",", b"\xff", b" "]
    pieces += [b"null", b"{}", b"[]", b"*", b"#", b"0"]
    for _ in range(40):
        data = bytearray(original)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 3, 20, 10**6])] = rng.choice(pieces)
        with contextlib.suppress(InputError):
            graphs = read_graphs(Upload("g", bytes(data)))
            assert np.isfinite(graphs.adjacency().data).all()
            matrix = graphs.undirected.adjacency()
            assert np.isfinite(matrix.data).all() and not (matrix != matrix.T).nnz


@pytest.mark.parametrize(
    ("name", "count", "nodes", "edges"),
    [
        ("yed_4_nodes.graphml", 1, 4, 3),
        ("football.gml", 1, 115, 613),
        ("lesmis_gephi_1.3.gexf", 1, 77, 254),
        ("miserables.json", 1, 77, 254),
        ("graph8c.g6", 11_117, 88_936, 160_220),
        ("as20000102.txt", 1, 6_474, 12_572),
        ("hcp_strucMatrix_ctx.csv", 1, 68, 697),
        ("cdk2.sdf", 47, 1_152, 1_273),
    ],
)
def test_files_that_real_tools_wrote(data_dir, name, count, nodes, edges):
    graphs = read_graphs(Upload("nameless", (data_dir / "formats" / name).read_bytes()))
    assert (len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()) == (count, nodes, edges)


def test_esol_loads_whole(data_dir):
    graphs = read_graphs(data_dir / "molecules" / "esol.csv")
    assert len(graphs) == 1128
    assert graphs.columns["measured log solubility in mols per litre"][0] == -0.77


def test_smiles(read):
    table = "Name,SMILES,class,logp\nethanol,CCO,1,-0.3\nbenzene,c1ccccc1,0,2.1\n"
    graphs = read(table)
    assert (graphs.names.tolist(), graphs.labels.tolist()) == (["ethanol", "benzene"], [1, 0])
    assert graphs.node_labels[:3].tolist() == ["C", "C", "O"]
    assert set(graphs[1].edge_labels) == {1.5} and not graphs.weighted
    assert list(graphs.columns) == ["logp", "smiles"]
    assert (
        read("CCO ethanol\nc1ccccc1 benzene\n").digest
        == read("CCO ethanol\nc1ccccc1 benzene\n", "x.smi").digest
    )
    with pytest.raises(InputError, match=r"line 4 .*C1CC"):
        read(table + "broken,C1CC,0,0\n")
    assert len(read(table + "broken,C1CC,0,0\n", skip_invalid=True)) == 2


def test_sparse6_and_graph6_agree_with_networkx(read):
    graphs = [
        nx.gnp_random_graph(n, p, seed=n) for n in (1, 2, 4, 8, 16, 70) for p in (0.1, 0.5, 1)
    ]
    graphs.append(nx.disjoint_union(nx.complete_graph(3), nx.empty_graph(1)))
    for write in nx.to_sparse6_bytes, nx.to_graph6_bytes:
        result = read(b"".join(write(graph, header=False) for graph in graphs))
        assert result.structure_digest == as_graphs(graphs).structure_digest
        assert not result.notes


def test_digraph6(read, edges):
    assert set(edges(read("&DI?AO?"))) == {"0-2", "0-4", "1-3", "3-4"}


@pytest.mark.parametrize(
    "content",
    [
        '*Network n\n*Vertices 4\n1 "a" 0.1 0.2\n2 b\n3 "c"\n4 d\n*Arcs\n1 2 2 c Red\n*Edges\n2 3',
        '% remark\n*vertices 4\n1 a\n2 b\n3 c\n*Arcslist\n2 3\n*Arcs :1 "x"\n1 2 2',
        "*Vertices 4\n1 a\n2 b\n3 c\n*Matrix\n0 2 0 0\n2 0 1 0\n0 1 0 0\n0 0 0 0",
        "*Vertices 4 1\n1 b\n2 a\n3 c\n*Matrix\n2 1 0",
        'graph [ node [ id 5 label "a" graphics [ x 1 ] ] edge [ source 5 target 6 value 2.0 ]\n'
        '# remark\nnode [ id 6 label "b" ] node [ id 7 label "&#99;" ] node [ id 8 ]\n'
        "edge [ source 6 target 7 ] edge [ source 7 target 6 ] ]",
        '\n<?xml version="1.0" encoding="UTF-16"?><graphml><key id="w" for="edge" '
        'attr.name="Weight" attr.type="int"><default>2</default></key><graph><node id="a"/>'
        '<node id="group"><graph><node id="b"/><node id="c"/></graph></node><node id="d"/>'
        '<edge source="a" target="b" directed="true"/><hyperedge><data key="w">1</data>'
        '<endpoint node="b"/><endpoint node="c"/></hyperedge></graph></graphml>',
        '<gexf><graph><attributes class="edge"><attribute id="0" title="weight" type="float"/>'
        '</attributes><nodes><node id="1" label="a"><nodes><node id="2" label="b"/></nodes></node>'
        '<node id="3" label="c"/><node id="4" label="d"/></nodes><edges><edge source="1" '
        'target="2"><attvalues><attvalue for="0" value="2"/></attvalues></edge>'
        '<edge source="2" target="3" type="mutual"/></edges></graph></gexf>',
        '<graph label="n"><node id="1" label="a"/><node id="2" label="b"/><node id="3" label="c"/>'
        '<node id="4"/><edge source="1" target="2"><att name="weight" value="2" type="real"/>'
        '</edge><edge source="2" target="3"/></graph>',
        '{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d"}],'
        '"links": [{"source": 0, "target": 1, "value": 2}, {"source": 1, "target": 2}]}',
        '{"graph": {"nodes": {"a": {}, "b": {}, "c": {}, "d": {}}, "edges": '
        '[{"source": "a", "target": "b", "metadata": {"weight": 2}}, {"from": "b", "to": "c"}]}}',
        '{"nodes": ["a", "b", "c", "d"], "edges": [["a", "b", 2], ["b", "c"]]}',
    ],
)
def test_what_the_specifications_allow(read, edges, content):
    graphs = read(content)
    assert edges(graphs) == {"a-b": 2, "b-c": 1}
    assert graphs.n_nodes.tolist() == [4]


def test_stacks_along_either_axis_with_labels(read):
    stack = np.array([dense(nx.gnp_random_graph(5, 0.5, seed=i)) for i in range(5)])
    expected = as_graphs(stack).structure_digest
    for array in stack, stack.transpose(1, 2, 0):
        variables = {"A": array, "labels": np.arange(5) % 2, "note": np.arange(2)}
        for data in (
            saved(lambda f, v=variables: np.savez(f, **v)),
            saved(lambda f, v=variables: scipy.io.savemat(f, v)),
        ):
            graphs = read(data)
            assert graphs.structure_digest == expected
            assert graphs.labels.tolist() == [0, 1, 0, 1, 0]
    cells = np.empty(3, object)
    cells[:] = [dense(graph) for graph in GRAPHS]
    variables = {"c": cells, "names": np.array(["é", "bb", "c"], object), "group": ["x", "yy", "x"]}
    graphs = read(saved(lambda f: scipy.io.savemat(f, variables)))
    assert (graphs.n_nodes.tolist(), graphs.names.tolist()) == ([6, 8, 11], ["é", "bb", "c"])
    assert graphs.labels.tolist() == ["x", "yy", "x"]
    old = saved(lambda f: scipy.io.savemat(f, {"A": cells[0]}, format="4"))
    assert read(old, "old.mat").structure_digest == graphs[0].structure_digest


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps(pd.DataFrame()), "pickle"),
        (saved(lambda f: np.save(f, np.array([{}], object))), "pickled"),
        (saved(lambda f: np.save(f, np.array([[0, np.nan], [1, 0]]))), "nodes 0 and 1"),
        ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>', "entities"),
        ("<graphml>\n<graph>\n</graphml>", "line 3"),
        ('<graphml><graph><node id="a"/>\n<edge source="a" target="z"/></graph></graphml>', "2.*z"),
        ("graph [ node [ id 1 ] node [ id 2 ]\nedge [ source 1 target 2 weight NAN ] ]", "line 2"),
        ("graph [ " + "a [ " * 500, "nesting"),
        ("<graphml>" + "<a>" * 500, "nesting"),
        ("[" * 100_000, "nested"),
        ("*Vertices 3\n*Edges\n1 4", "line 3"),
        ("*Vertices 1000000000000", "too many nodes"),
        (":~~~~~~~~", "too many nodes"),
        (">>graph6<<DQc\nDQ", "line 2"),
        ("%%MatrixMarket matrix coordinate real general\n10000000000 10000000000 0", "too many"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1", "Truncated"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
