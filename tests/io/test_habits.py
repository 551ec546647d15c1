"""Files as people lay them out by hand, or as a stray export leaves them."""

import json

import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core import Upload

MATRIX = b"0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n"
RECORDS = pd.DataFrame(
    {"edge_index": [[[0, 1], [1, 2]], [[0], [1]]], "num_nodes": [4, 2], "y": [[1], [0]]}
)


@pytest.mark.parametrize("units", ["(id),(id),(mm)", ",,mm", "id,id,[1/s]", "-,-,-"])
def test_a_row_of_units_is_no_edge(read, edges, units):
    graphs = read(f"source,target,weight\n{units}\na,b,1\nb,c,2\n")
    assert edges(graphs) == {"a-b": 1, "b-c": 2} and "skipped" in graphs.notes[0]


def test_nodes_that_look_like_units_stay_if_they_recur(read, edges):
    assert edges(read("source,target\nid,name\nname,c\nc,d\n")).keys() == {
        "id-name",
        "c-name",
        "c-d",
    }
    with pytest.raises(mfd.InputError, match="line 2, column 3"):
        read("source,target,weight\nx,y,heavy\na,b,1\nb,c,2\n")


def test_a_flag_for_each_subject_is_no_graph():
    files = [(f"all/s0{i}/conn.txt", MATRIX) for i in "123"]
    files += [(f"all/s0{i}/qc.txt", b"1\n") for i in "123"]
    graphs = mfd.read_graphs([Upload(*file) for file in files])
    assert graphs.names.tolist() == ["s01", "s02", "s03"] and "qc.txt" in graphs.notes[-1]


def test_a_graph_of_one_node_stays_with_a_note():
    graphs = mfd.read_graphs([Upload("g1.txt", MATRIX), Upload("g2.txt", b"0")])
    assert graphs.n_nodes.tolist() == [4, 1] and "a single number" in graphs.notes[0]


def test_a_full_stop_makes_no_class():
    classes = {"a": "control.", "b": "control", "c": "case"}
    graphs = mfd.read_graphs([Upload(f"{name}.txt", MATRIX) for name in "abc"], labels=classes)
    assert graphs.labels.tolist() == ["control", "control", "case"]


def test_fractions_that_vary_within_a_graph_are_its_weights(read, edges):
    head, rows = "subject,roi1,roi2,r\n", "s1,a,b,{}\ns1,b,c,{}\ns2,x,y,0.5\n"
    assert edges(read(head + rows.format(0.25, -0.75))) == {"a-b": 0.25, "b-c": -0.75, "x-y": 0.5}
    assert read(head + rows.format(0.25, 0.25)).columns["r"].tolist() == [0.25, 0.5]


@pytest.mark.parametrize(
    "content",
    [
        ",1990,1991,1992,1993\nrose,x,,X,\nlily,,✓,,x\niris,x,x,,\n",
        ",1990,1991,1992,1993\nrose,1,NA,1,NA\nlily,NA,1,NA,1\niris,1,1,NA,NA\n",
        "plant,1990,1991,1992,1993\nrose,1,0,1,0\nlily,0,1,0,1\niris,1,1,0,0\n",
    ],
    ids=["ticks", "missing", "codes"],
)
def test_two_mode_matrices(read, edges, content):
    pairs = "1990-rose 1992-rose 1991-lily 1993-lily 1990-iris 1991-iris"
    assert edges(read(content)) == dict.fromkeys(pairs.split(), 1)


def test_gspan_under_a_title(read):
    graphs = read("My graphs\n\nt # 0\nv 0 1\nv 1 2\ne 0 1 1\nt # 1\nv 0 1\n")
    assert graphs.n_nodes.tolist() == [2, 1] and "'My graphs'" in graphs.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        RECORDS.to_json(),
        json.dumps(RECORDS.to_dict("list")),
        RECORDS.to_csv(),
        RECORDS.to_csv(sep=";"),
    ],
)
def test_records_with_an_edge_index_as_pandas_writes_them(read, content):
    graphs = read(content)
    assert (graphs.n_nodes.tolist(), graphs.n_edges.tolist()) == ([4, 2], [2, 1])
    assert graphs.labels.tolist() == [1, 0]


def test_a_printed_array_is_refused(read):
    with pytest.raises(mfd.InputError, match=r"line 2, column 1.*Parquet"):
        read('edge_index,y\n"[[0 1 ... 7] [1 2 ... 8]]",1\n')


SUBJECTS = [Upload(f"sub-0{i}.txt", MATRIX) for i in "1234"]


@pytest.mark.parametrize("first", ['""', "No", "id", "education"])
@pytest.mark.parametrize("prefix", ["sub-0", ""])
def test_the_numbers_of_rows_never_stand_for_subjects(first, prefix):
    files = [Upload(f"{prefix}{i}.txt", MATRIX) for i in "1234"]
    rows = f"{first},subject,group\n1,1,a\n2,3,b\n3,4,c\n4,5,d\n"
    graphs = mfd.read_graphs(files, labels=Upload("t.csv", rows.encode()))
    assert graphs.labels.tolist() == ["a", "unlabelled", "b", "c"]


def test_the_subjects_of_another_study_do_not_join():
    table = Upload("t.csv", b"No,subject,group\n1,501,a\n2,502,b\n3,503,a\n4,504,b\n")
    with pytest.raises(mfd.InputError, match="no column holds the graphs' names"):
        mfd.read_graphs(SUBJECTS, labels=table)


def test_a_match_by_plain_numbers_names_its_column():
    files = [Upload(f"{i}.txt", MATRIX) for i in "123"]
    table = Upload("t.csv", b",mol_id,group\n1,900,a\n2,17,b\n3,55,a\n")
    graphs = mfd.read_graphs(files, labels=table)
    assert graphs.labels.tolist() == ["a", "b", "a"] and "in column 1" in graphs.notes[0]


def test_a_repeated_number_matters_only_if_a_graph_has_it():
    rows = b"subject,group\n1,a\n2,b\n3,a\n4,b\n"
    graphs = mfd.read_graphs(SUBJECTS, labels=Upload("t.csv", rows + b"7,a\n7,b\n"))
    assert graphs.labels.tolist() == ["a", "b", "a", "b"]
    with pytest.raises(mfd.InputError, match="'4' is listed twice"):
        mfd.read_graphs(SUBJECTS, labels=Upload("t.csv", rows + b"7,a\n4,a\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("func2anat.mat", b"1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n"),
        ("rigid.txt", b"0.99 0.02 0 4.5\n-0.02 0.99 0 -2\n0 0 1 7.1\n0 0 0 1\n"),
        ("bvecs", b"0 0.6 -0.8 0.1 0.3 0.2\n0 0.8 0.6 0.2 0.1 0.9\n0 0 0 0.97 0.95 0.4\n"),
    ],
)
def test_what_imaging_tools_leave_is_no_graph(name, content):
    files = [
        Upload(f"all/s{i}/{n}", x) for i in "12" for n, x in [("fc.txt", MATRIX), (name, content)]
    ]
    graphs = mfd.read_graphs(files)
    assert graphs.names.tolist() == ["s1", "s2"] and name in graphs.notes[-1]


def test_large_counts_on_edges_are_weights_and_small_ones_codes(read):
    record = '{{"edge_index": [[0, 1], [1, 2]], "edge_attr": [[{}], [2]]}}'
    assert sorted(read(record.format(3735.0), "g.jsonl").weights) == [2, 2, 3735, 3735]
    codes = read(record.format(3), "g.jsonl")
    assert not codes.weighted and "weight=0" in codes.notes[0]
    assert sorted(read(record.format(3), "g.jsonl", weight=0).weights) == [2, 2, 3, 3]


def test_dot_as_igraph_writes_it(read):
    content = 'graph {\n0 [\nname=Ann\n];\n1 [name="name=B"];\n1 -- 0 [src=x];\n}'
    graphs = read(content, "g.dot")
    assert graphs.node_names.tolist() == ["Ann", "name=B"] and graphs.n_edges.tolist() == [1]


def test_a_first_column_of_places_is_offered_as_the_graphs(read):
    pairs = [("rose", "bee", 7), ("rose", "fly", 2), ("sage", "bee", 4)]
    rows = [f"{site},{a},{b},{n}" for site in ("north", "south") for a, b, n in pairs]
    content = "\n".join(["site,plant,pollinator,visits", *rows])
    with pytest.raises(mfd.InputError, match="graph=0, source_column=1, target_column=2, weight=3"):
        read(content)
    graphs = read(content, kind="edges", graph=0, source_column=1, target_column=2, weight=3)
    assert graphs.names.tolist() == ["north", "south"] and graphs.weights.sum() == 4 * 13


def test_named_rows_that_are_square_by_chance_are_offered_as_two_mode(read):
    content = "plant,bee,fly,ant\ndaisy,3,0,1\nclover,5,2,0\nsage,0,7,0\nrose,1,0,4\n"
    with pytest.raises(mfd.InputError, match='kind="two-mode"'):
        read(content)
    assert read(content, kind="two-mode").n_edges.tolist() == [7]


@pytest.mark.parametrize("before", [["age", "group"], ["group", "age"], ["age"], []])
def test_columns_at_either_side_of_a_triangle(read, before):
    about = pd.DataFrame({"subject": [101, 102], "age": [30, 41], "group": ["a", "b"]})
    values = pd.DataFrame([range(1, 121), range(2, 122)]).add_prefix("edge_") / 8
    first = ["subject", *before]
    table = pd.concat([about[first], values, about.drop(columns=first)], axis=1)
    graphs = read(table.to_csv(index=False))
    assert graphs.n_nodes.tolist() == [16, 16] and graphs.weights.sum() == 2 * values.sum().sum()
    assert graphs.labels.tolist() == ["a", "b"] and graphs.columns["age"].tolist() == [30, 41]


@pytest.mark.parametrize("above", ["", "sep=,\n", "Graphs of May\n\n"])
def test_a_table_with_edge_index_under_any_header(read, above):
    table = RECORDS.set_axis(["Edge Index", "NUM_NODES", "Y"], axis=1)
    graphs = read(above + table.to_csv(index=False))
    assert graphs.n_nodes.tolist() == [4, 2] and graphs.labels.tolist() == [1, 0]


def test_a_parcel_that_pandas_leaves_empty_is_named(read):
    graphs = read(",a,b,c,d\na,1,.2,,.3\nb,.2,1,,.4\nc,,,,\nd,.3,.4,,1\n")
    assert graphs.n_nodes.tolist() == [4] and "without edges: node c" in graphs.notes[0]


def test_a_mistyped_class_is_pointed_out(read):
    graphs = read("graph,label,source,target\ng,sik,a,b\ng,sick,b,c\nh,well,a,b\n")
    assert graphs.labels is None and "line 3, column 2" in " ".join(graphs.notes)


def test_a_molecule_without_a_name_goes_by_its_id(read):
    pytest.importorskip("rdkit")
    content = "Molecule ChEMBL ID;Molecule Name;Smiles\nCHEMBL545;ETHANOL;CCO\nCHEMBL9;;CCN\n"
    assert read(content).names.tolist() == ["ETHANOL", "CHEMBL9"]


def test_a_crosstab_matches_its_names_in_any_case(read):
    graphs = read("from,BIRCH,CEDAR,ELM\nAlder,3,1,2\nBirch,0,4,0\nCedar,0,0,1\n")
    assert graphs.node_names.tolist() == ["Alder", "Birch", "Cedar", "ELM"]


def test_a_line_break_in_the_first_cell(read, edges):
    assert edges(read('"a\nb"\tc\t2\nc\td\t3\n')) == {"a\nb-c": 2, "c-d": 3}
