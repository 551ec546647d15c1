"""SIF, SMILES files, gSpan, GIN text, GXL, DOT, Pajek and Matrix Market."""

import pytest

from mfd_core import InputError, Upload, read_graphs
from mfd_core.io import limits


def test_sif_splits_at_blanks_and_keeps_the_relation(read, edges):
    graphs = read("1,2-diol cr R1 R2\nR1 rc b\nalone\n", "n.sif")
    assert set(edges(graphs)) == {"1,2-diol-R1", "1,2-diol-R2", "R1-b"}
    assert graphs.node_names.tolist() == ["1,2-diol", "R1", "R2", "b", "alone"]
    assert graphs.to_networkx(0).edges["R1", "b"]["label"] == "rc"


def test_sif_with_a_tab_keeps_blanks_in_names(read, edges):
    graphs = read("source\tinteraction\ttarget\nheat shock\tbinds to\tD 1\nkinase A\n", "n.sif")
    assert (edges(graphs), graphs.n_nodes.tolist()) == ({"D 1-heat shock": 1}, [3])


@pytest.mark.parametrize("content", ["a,b\nb,c\nc,d\n", "a b\nb c\nc d\n"])
def test_a_table_under_the_name_of_sif_is_refused_with_advice_that_works(read, content):
    with pytest.raises(InputError, match=r"end in \.csv"):
        read(content, "n.sif")
    assert read(content, "n.csv").n_edges.tolist() == [3]


@pytest.mark.parametrize(
    ("content", "names", "columns"),
    [
        (
            "CCO ethyl alcohol\nClCCCl 1,2-dichloroethane",
            ["ethyl alcohol", "1,2-dichloroethane"],
            {},
        ),
        ("CCO |&1:1| a b\n# remark\n\nClCCCl", ["a b", "ClCCCl"], {}),
        ("CCO compound 1\nClCCCl compound 2", ["compound 1", "compound 2"], {}),
        ("CCO 702\nClCCCl 11", ["702", "11"], {}),
        ("CCO 0.5\nClCCCl 1", ["CCO", "ClCCCl"], {"column 2": [0.5, 1]}),
        ("CCO a 0.5\nClCCCl b 1", ["a", "b"], {"column 3": [0.5, 1]}),
        ("CCO\ta b\t0.5\nClCCCl\tc\t1", ["a b", "c"], {"column 3": [0.5, 1]}),
        ("CCO,a b\nClCCCl,c", ["a b", "c"], {}),
        ("ethanol CCO\nedc ClCCCl", ["ethanol", "edc"], {}),
        ("SMILES Name logp\nCCO a b 0.5\nClCCCl c 1", ["a b", "c"], {"logp": [0.5, 1]}),
        ("id\tsmiles\na\tCCO\nb\tClCCCl", ["a", "b"], {}),
    ],
)
def test_smiles_files(read, content, names, columns):
    graphs = read(content, "m.smi")
    assert (graphs.names.tolist(), graphs.n_nodes.tolist()) == (names, [3, 4])
    found = {key: values.tolist() for key, values in graphs.columns.items()}
    assert found == {**columns, "smiles": ["CCO", "ClCCCl"]}


def test_smiles_files_drop_hydrogens_and_name_the_faulty_line(read):
    content = "[H]O[H] water\n\nC1CC broken\n"
    with pytest.raises(InputError, match=r"3 \('C1CC'"):
        read(content, "m.smi")
    assert read(content, "m.smi", skip_invalid=True).node_labels.tolist() == ["O"]


def test_gspan(read):
    graphs = read("t # 7 1\nv 1 C\nv 2 O\nv 3 N\ne 1 2 2\nt # 9 0\nv 1 C\nt # -1\n")
    assert (graphs.names.tolist(), graphs.labels.tolist()) == (["7", "9"], [1, 0])
    assert (graphs.node_labels.tolist(), graphs.edge_labels.tolist()) == (list("CONC"), [2, 2])
    mined = read("t # 0 * 45\nv 0 1\nv 1 1\ne 0 1 0\nx: 3 4\n")
    assert (mined.labels, mined.columns["support"].tolist()) == (None, [45])
    with pytest.raises(InputError, match=r"line 3.*'5'"):
        read("t # 0\nv 0 1\ne 0 5 1\n")


def test_gin_text(read):
    content = "2\n2 1\n4 1 1 0.5\n5 1 0 1.5\n1 -1\n4 0 2.5\n"
    graphs = read(content)
    assert (graphs.n_edges.tolist(), graphs.labels.tolist()) == ([1, 0], [1, -1])
    assert graphs.node_labels.tolist() == [4, 5, 4]
    assert graphs.node_attributes.ravel().tolist() == [0.5, 1.5, 2.5]
    with pytest.raises(InputError, match="promises 3 graphs"):
        read("3" + content[1:])


def gxl(symbol):
    node = (
        '<node id="_{}"><attr name="symbol"><string>{}  </string></attr>'
        '<attr name="x"><float>1.5</float></attr><attr name="y"><Integer>2</Integer></attr></node>'
    )
    return (
        '<?xml version="1.0"?><!DOCTYPE gxl SYSTEM "gxl-1.0.dtd"><gxl><graph id="m">'
        f"{node.format(1, 'C')}{node.format(2, symbol)}"
        '<edge from="_1" to="_2"><attr name="valence"><int>2</int></attr></edge></graph></gxl>'
    ).encode()


def test_gxl_files_take_their_classes_and_splits_from_cxl():
    listing = '<GraphCollection><set><print file="{}.gxl" class="{}"/></set></GraphCollection>'
    files = {
        "1.gxl": gxl("O"),
        "2.gxl": gxl("N"),
        "train.cxl": listing.format(2, "a").encode(),
        "test.cxl": listing.format(1, "i").encode(),
    }
    graphs = read_graphs([Upload(f"data/{name}", data) for name, data in files.items()])
    assert (graphs.names.tolist(), graphs.labels.tolist()) == (["1", "2"], ["i", "a"])
    assert graphs.columns["split"].tolist() == ["test", "train"]
    assert (graphs.node_labels.tolist(), set(graphs.edge_labels)) == (list("COCN"), {2})
    assert graphs.node_attributes.tolist() == [[1.5, 2]] * 4


def test_dot(read, edges):
    content = """/* A remark */ strict digraph "G x"
    {
        rankdir=LR; node [shape=box, label="\\N"];
        a:p:n -> {b; "c:d"} [weight="2.5"];  // to both
        subgraph cluster_0 { edge [weight=3]; x -> y -> "say \\"z\\""; }
        b -> x; alone; "node"
    }"""
    graphs = read(content)
    assert edges(graphs) == {"a-b": 2.5, "a-c:d": 2.5, "x-y": 3, 'say "z"-y': 3, "b-x": 1}
    assert (graphs.n_nodes.tolist(), graphs.names.tolist()) == ([8], ["g"])
    assert read("graph a{1--2}graph b{1}").names.tolist() == ["a", "b"]


def test_faulty_dot_is_refused_without_printing(read, capsys):
    with pytest.raises(InputError, match="line 2"):
        read("graph { a -- b }\ngraph { a -- }")
    with pytest.raises(InputError, match="subgraphs nest"):
        read("graph {" + "{" * 40 + "a" + "}" * 41)
    assert not capsys.readouterr().out


def test_pajek_names_the_relations_that_it_merges(read):
    graphs = read('*Vertices 3\n*Edges :1 "likes"\n1 2\n*Edges :2 "helps"\n2 3\n')
    assert graphs.notes == ("Several relations (likes, helps) were merged into one graph.",)


@pytest.mark.parametrize(
    "content",
    [
        "%MatrixMarket matrix coordinate integer symmetric\n% x\n3 3 2\n2 1 +2.5\n\n% y\n3 2 1",
        "\n%%matrixmarket MATRIX coordinate real general\n 3 3 2\n1\t2\t25e-1 \n2 3 1\n\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n0 2.5 0\n0 1\n0",
        "%%MatrixMarket matrix array real skew-symmetric\n3 3\n2.5\n0\n1",
    ],
)
def test_matrix_market(read, edges, content):
    assert edges(read(content)) == {"0-1": 2.5, "1-2": 1}


@pytest.mark.parametrize("entry", ["1 2 1,5", "1 2 nan", "1 4 1", "1 2", "1 2.5 1"])
def test_matrix_market_names_the_faulty_line(read, entry):
    with pytest.raises(InputError, match=r"[Ll]ine 4"):
        read(f"%%MatrixMarket matrix coordinate real general\n%\n3 3 1\n{entry}\n")


@pytest.mark.parametrize(
    ("name", "content", "weight"),
    [
        ("g.sif", "a pp b\na gl b", 2),
        ("g", "t # 0\nv 0 1\nv 1 1\ne 0 1 1\ne 0 1 1", 1),
        ("g", "1\n2 0\n0 2 1 1\n0 2 0 0", 1),
        ("g", "graph { a -- b; a -- b }", 2),
        ("g", "strict graph { a -- b; a -- b }", 1),
        ("g", "*Vertices 2\n*Edges\n1 2\n1 2", 2),
        ("g", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 1", 1),
        ("g", '{"links": [[0, 1], [0, 1]]}', 2),
        ("g", '{"g": [[5, 6], [5, 6]]}', 2),
        ("g", '{"edge_index": [[0, 0, 1, 1], [1, 1, 0, 0]]}', 1),
    ],
)
def test_repeats(read, name, content, weight):
    assert read(content, name).weights.tolist() == [weight, weight]
    assert read(content, name, repeats="mean").weights.tolist() == [1, 1]
    assert read(content, name, repeats="count").weights.tolist() == [2, 2]


def test_an_assumed_encoding_is_noted(read):
    graphs = read("*Vertices 2\n1 Москва\n2 Тверь\n*Edges\n1 2".encode("cp1251"))
    assert "Windows-1252" in graphs.notes[-1]


def test_xml_past_the_limit_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 50)
    with pytest.raises(InputError, match="too many XML elements: 12"):
        read("<graphml></faulty>" + "<a/>" * 11)
