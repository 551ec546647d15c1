import io

import pandas as pd
import pytest

from mfd_core import InputError, Upload
from mfd_core.io.export import table_csv
from mfd_core.io.options import Options
from mfd_core.io.read import read_report
from mfd_core.io.tables.load import read_table

WEIGHTED = {"a-b": 0.5, "b-c": 2.0, "c-d": 1.25, "a-d": 3.0}
PLAIN = dict.fromkeys(WEIGHTED, 1.0)
NUMBERED = {"1-2": 1.0, "2-3": 1.0, "3-4": 1.0, "1-4": 1.0}
CSV = "source,target,weight\na,b,0.5\nb,c,2\nc,d,1.25\nd,a,3\n"
BODY = CSV.partition("\n")[2]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        BODY,
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("\n", ",,\n,,,,\n\n"),
        CSV.replace(",", ";").replace(".", ","),
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", " ").replace(".", ","),
        CSV.replace(",", "\t"),
        CSV.replace(",", " , "),
        f"```csv\n{CSV}```\n",
        "sep=|\n" + CSV.replace(",", "|"),
        "My network, 2024\n\n" + CSV,
        "My network\n" + BODY,
        "Edges of my small network\n" + BODY.replace(",", " "),
        CSV + "Total,,6.75\n",
        "# source target weight\n" + BODY.replace(",", " "),
        "WEIGHT,To,From\n0.5,a,b\n2,b,c\n1.25,c,d\n3,d,a",
        "gene1,gene2,r\n" + BODY,
        "left,right,r\n" + BODY,
        ",source,target,weight\n0,a,b,0.5\n1,b,c,2\n2,c,d,1.25\n3,d,a,3\n",
        '"V1" "V2" "V3"\n"1" "a" "b" 0.5\n"2" "b" "c" 2\n"3" "c" "d" 1.25\n"4" "d" "a" 3\n',
        "a b {'weight': 0.5}\nb c {'weight': 2, 'x': 'y'}\nc d {'weight': np.float64(1.25)}\n"
        "d a {'weight': 3}\n",
        "a b 0.5 # first\nb\tc\t2\n% remark\nc   d 1.25\nd a 3\n",
        "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,0.5\nb,c,Undirected,1,,2\n"
        "c,d,Undirected,2,,1.25\nd,a,Undirected,3,,3\n",
        "shared name,weight\na (pp) b,0.5\nb (pp) c,2\nc (pp) d,1.25\nd (pp) a,3\n",
        "source,target,weight\na,b,0.5\nb,c,2\nsource,target,weight\nc,d,1.25\nd,a,3\n",
        ",a,b,c,d\na,1,.5,0,3\nb,.5,1,2,0\nc,0,2,1,1.25\nd,3,0,1.25,1\n",
        ",d,b,c,a\na,3,.5,0,0\nb,0,0,2,.5\nc,1.25,2,0,0\nd,0,0,1.25,3\n",
        "a,b,c,d\n0,.5,0,3\n0,0,2,0\n0,0,0,1.25\n0,0,0,0\n",
        "a,Inf,.5,0,3\nb,.5,Inf,2,0\nc,0,2,Inf,1.25\nd,3,0,1.25,Inf\n",
        '"a" "b" "c" "d"\n"a" 0 .5 0 3\n"b" .5 0 2 0\n"c" 0 2 0 1.25\n"d" 3 0 1.25 0\n',
        "Subject 1\nroi;a;b;c;d\na;;0,5;;3\nb;0,5;;2;\nc;;2;;1,25\nd;3;;1,25;\n",
    ],
)
def test_weighted_tables_as_people_save_them(read, edges, content):
    graphs = read(content)
    assert edges(graphs) == WEIGHTED
    assert graphs.n_nodes.tolist() == [4]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b\nb c\nc d\nd a", PLAIN),
        ("a-b\nb-c\nc-d\nd-a", PLAIN),
        ("a -> b\nb -> c\nc -> d\nd -> a", PLAIN),
        ("a b {}\nb c {}\nc d {}\nd a {}", PLAIN),
        ("protein_a,protein_b\na,b\nb,c\nc,d\nd,a", PLAIN),
        ("person,friend\na,b\nb,c\nc,d\nd,a", PLAIN),
        ("subject,predicate,object\na,x,b\nb,x,c\nc,y,d\nd,x,a", PLAIN),
        ("name,knows\na,b\nb,c\nc,d\nd,a", PLAIN),
        ("0,1\na,b\nb,c\nc,d\nd,a", PLAIN),
        ("a: b d\nb: c\nc: d", PLAIN),
        ("(1, 2)\n(2, 3)\n(3, 4)\n(4, 1)", NUMBERED),
        ("x,y\n1,2\n2,3\n3,4\n4,1", NUMBERED),
        ('"V1" "V2"\n"1" 1 2\n"2" 2 3\n"3" 3 1', {"1-2": 1, "2-3": 1, "1-3": 1}),
        ("a pp b\nb pp c\nc pd d\nd pp a", PLAIN),
        ("a b d\nb c\nc d\nd", PLAIN),
        (",0,1\n0,a,b\n1,b,c\n2,c,d\n3,d,a", PLAIN),
        ("u,v\n1,2\n2,3\n3,4\n4,1", NUMBERED),
        ("1.000e+00 2.000e+00\n2.0 3.0\n3.0 4.0\n4.0 1", NUMBERED),
        ("1 2 1082040961\n2 3 1082040962\n3 4 1082040963\n4 1 1082040964", NUMBERED),
        ("% sym unweighted\n% 4 4 4\n1 2 1 5\n2 3 1 6\n3 4 1 7\n4 1 1 8", NUMBERED),
        ("4 4 4\n1 2\n2 3\n3 4\n4 1", NUMBERED),
        ("0 1", {"0-1": 1}),
        ("a b 2", {"a-b": 2}),
        ("0 1\n1 2", {"0-1": 1, "1-2": 1}),
        ("1 2\n2 1", {"1-2": 1}),
        ("0 1\n1 2\n2 0", {"0-1": 1, "1-2": 1, "0-2": 1}),
        ("0 1 0.5\n1 2 3", {"0-1": 0.5, "1-2": 3}),
        ("a b\nb c 2\nc a", {"a-b": 1, "b-c": 2, "a-c": 1}),
        ("0 1 1\n1 0 0\n1 0 0", {"0-1": 1, "0-2": 1}),
        ("0\n2 0\n0 3 0\n0 0 4 0", {"0-1": 2, "1-2": 3, "2-3": 4}),
        ("0,1,2\n0,1,1\n1,0,0\n1,0,0", {"0-1": 1, "0-2": 1}),
        (",0,1\n0,False,True\n1,True,False", {"0-1": 1}),
        ("NA,007\n007,7\n7,null", {"007-NA": 1, "007-7": 1, "7-null": 1}),
        ("0 1000000000000\n0 5\n5 6", {"0-1000000000000": 1, "0-5": 1, "5-6": 1}),
        ("#py,#js\n#js,#go\n", {"#js-#py": 1, "#go-#js": 1}),
        ('"Doe, J",New York\nNew York,x', {"Doe, J-New York": 1, "New York-x": 1}),
        ("% bip unweighted\n1 1\n1 2", {"left 1-right 1": 1, "left 1-right 2": 1}),
        ("e\u0301,b\n\u00e9,c", {"b-é": 1, "c-é": 1}),
        ("é;b\nb;c".encode("cp1252"), {"b-é": 1, "b-c": 1}),
    ],
)
def test_small_and_odd_tables(read, edges, content, expected):
    assert edges(read(content)) == expected


def test_a_lone_id_is_an_isolated_node(read):
    for content in "a b\nb c\nz", "z\na b\nb c", "source,target\na,b\nb,c\nz,":
        graphs = read(content)
        assert (graphs.n_nodes[0], graphs.n_edges[0]) == (4, 2)
    assert read("a\nb\nc", kind="edges").n_nodes.tolist() == [3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV.replace("1.25", "NaN"), r"g\.txt: line 4, column 3.*'NaN'"),
        (CSV.replace("1.25", "heavy"), "line 4, column 3.*'heavy'"),
        (CSV.replace("1.25", ""), "line 4, column 3"),
        (CSV.replace("1.25", "1,25"), "line 4 has more values"),
        (CSV.replace("c,d", "c,"), "line 4: an edge needs two nodes"),
        (CSV.replace("c,d", '"c,d'), "line 4: a quote"),
        ("0 1 0 0\n1 0 inf 0\n0 1 0 1\n0 0 1 0", "line 2, column 3: 'inf'"),
        ("0 1 0 0\n1 0 1\n0 1 0 1\n0 0 1 0", "line 2 has 3 values"),
        ("0 1 0 0 1 1\n1 0 1 1 0 0\n0 1 0 1 0 0", "not a square matrix"),
        ("a\tb\t1,250\nb\tc\t2,500", "decimal"),
        ("source,target\n", "no rows"),
        ("1 2\n2 3\nERROR: disk full\n3 4\n4 5\n", "line 3: 'ERROR: disk full' is unlike"),
        ("a b\nb c\nERROR: disk full\nc d\nd e\n", "line 3: 'ERROR: disk full' is unlike"),
        ("1 2\n2 3\nError: timeout\n3 4\n4 5\n", "line 3: 'Error: timeout' is unlike"),
        ("Hello, this is not a graph.\nIt is just prose, really.", "prose"),
        ("subject,site,age\ns1,x,30\ns2,y,41", "names and labels"),
        ("", "nothing in it"),
        ("Id,Label\n1,x\n2,y\n3,z", "names and labels"),
    ],
)
def test_faults_are_named_with_their_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_three_by_three_is_settled_by_kind(read, edges):
    content = "1,2,5\n2,3,6\n3,1,7\n"
    with pytest.raises(InputError, match="kind="):
        read(content)
    assert edges(read(content, kind="edges")) == {"1-2": 5, "2-3": 6, "1-3": 7}
    matrix = read(content, kind="matrix").adjacency(0).toarray()
    assert matrix.tolist() == [[0, 2, 5], [2, 0, 6], [3, 1, 0]]
    (file,) = read_report(Upload("g.csv", content.encode())).files
    assert file.problem and file.rows[2] == ("3", "1", "7") and len(file.columns) == 3


def test_a_long_table_gives_many_graphs(read):
    rows = "g2,1,2,ill,30\ng1,1,2,well,41\ng2,2,3,ill,30\ng3,7,,well,50\n"
    graphs = read("Graph ID,src,dst,Class,age\n" + rows)
    assert graphs.names.tolist() == ["g2", "g1", "g3"]
    assert graphs.labels.tolist() == ["ill", "well", "well"]
    assert graphs.columns["age"].tolist() == [30, 41, 50]
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([3, 2, 1], [2, 1, 0])
    assert read("patient,src,dst,Class,age\n" + rows).digest == graphs.digest
    chosen = read(rows, graph=0, source_column=1, target_column=2, label=3, weight=False)
    assert chosen.structure_digest == graphs.structure_digest
    assert chosen.labels.tolist() == graphs.labels.tolist()


def test_a_leading_graph_column_without_a_header_is_not_guessed(read):
    content = "1 2 3\n1 2 4\n1 3 4\n2 3 4\n2 4 5\n"
    with pytest.raises(InputError, match="graph=0"):
        read(content)
    assert read(content, graph=0).n_edges.tolist() == [3, 2]
    assert len(read(content, weight=2)) == 1


def test_the_report_shows_roles_that_options_change(edges):
    upload = Upload("g.csv", b"from,to,weight,cost\na,b,1,7\nb,c,2,8\n")
    (file,) = read_report(upload).files
    assert file.roles == {"source": "from", "target": "to", "weight": "weight"}
    assert (file.format, file.n_graphs, file.header) == ("edge list", 1, True)
    report = read_report(upload, per_file={"g.csv": Options(weight="COST")})
    assert edges(report.graphs) == {"a-b": 7, "b-c": 8}
    assert "from, to, weight, cost" in read_report(upload, Options(weight="x")).problems[0]


def test_each_sheet_of_a_workbook_is_a_table(read, edges):
    stream = io.BytesIO()
    frame = pd.read_csv(io.StringIO(CSV))
    with pd.ExcelWriter(stream) as writer:
        frame.to_excel(writer, sheet_name="one", startrow=2, startcol=1)
        frame[:2].to_excel(writer, sheet_name="two", index=False)
        pd.DataFrame(["Made on Monday"]).to_excel(writer, sheet_name="about", index=False)
    graphs = read(stream.getvalue(), "book.xlsx")
    assert graphs.names.tolist() == ["one", "two"]
    assert edges(graphs[0]) == WEIGHTED


def test_read_table_keeps_text_and_finds_numbers():
    frame = read_table(Upload("t.csv", "Title\n\nid;x;n\n007;0,5;1\nNA;2;3\n".encode("utf-16")))
    assert frame.to_dict("list") == {"id": ["007", "NA"], "x": [0.5, 2.0], "n": [1, 3]}
    frame = read_table(Upload("t", b'A\t"Open, what is # 1 ?\nB\tWhy ?\nA\tHow , so ?\n'))
    assert frame.shape == (3, 2) and frame.iloc[0, 1] == '"Open, what is # 1 ?'


def test_exported_text_is_never_a_formula():
    frame = pd.DataFrame({"=name": ["=1+1", "<b>x</b>", "@a"], "x": [-1.5, 2, 3]})
    lines = table_csv(frame).decode("utf-8-sig").splitlines()
    assert lines == ["'=name,x", "'=1+1,-1.5", "<b>x</b>,2.0", "'@a,3.0"]
    assert b"'=1+1,-1.5" in table_csv(frame.set_index("=name"), index=True)
