"""Folders and workbooks as studies leave them: graphs, and much else beside them."""

import io

import numpy as np
import openpyxl
import pytest
import scipy.io

import mfd_core as mfd

MATRIX = "0,1,2,0,1\n1,0,3,1,1\n2,3,0,1,1\n0,1,1,0,1\n1,1,1,1,0\n"
EDGES = "1 2\n2 3\n3 1\n3 4\n"
SCANS = {f"sub-0{i}_conn.csv": MATRIX for i in (1, 2, 3)}
SERIES = "".join(f"0.{i},-1.{i},2.{i},0.5,1.{i}\n" for i in range(1, 12))


def study(files):
    return mfd.read_graphs([mfd.Upload(f"study/{n}", text.encode()) for n, text in files.items()])


def workbook(**sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.split("\n"):
            sheet.append(line.split(","))
    book.save(saved)
    return mfd.read_graphs(mfd.Upload("book.xlsx", saved.getvalue()))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sub-01_timeseries.csv", SERIES),
        ("rp_rest.txt", SERIES),
        ("sub-01_dwi.bvec", "0.1 0.2 0.3 0.4 0.5 0.6 0.7\n" * 3),
        ("coords.csv", "1.5,2.5,3.5\n-4.5,5.5,6.5\n7.5,8.5,9.5\n1.1,2.2,3.3\n4.4,5.5,6.6\n"),
        ("sub-01_sizes.txt", "1 100\n2 107\n3 100\n4 90\n5 107\n"),
        ("config.ini", "[run]\nseed = 1\nsteps = 20\n"),
        ("subject_list.csv", "sub-01\nsub-02\nsub-03\n"),
        ("atlas-AAL_dseg.tsv", "index\tlabel\n" + "".join(f"{i}\tr{i}\n" for i in range(1, 7))),
    ],
)
def test_a_side_file_is_skipped_by_name(name, content):
    graphs = study(SCANS | {name: content})
    assert graphs.n_nodes.tolist() == [5, 5, 5] and graphs.labels is None
    assert name in graphs.notes[-1]


@pytest.mark.parametrize("name", ["sub-04_conn.csv", "control.csv"])
def test_a_matrix_that_was_cut_short_is_no_side_file(name):
    with pytest.raises(mfd.InputError, match=name):
        study(SCANS | {name: MATRIX[:30]})


@pytest.mark.parametrize("name", ["metabolic.txt", "class_a.txt", "community.txt", "key.txt"])
def test_a_graph_with_a_suggestive_name_stays_a_graph(name):
    assert len(study({"other.txt": EDGES, name: "1 2\n2 3\n3 1\n4 1\n"})) == 2


@pytest.mark.parametrize(
    "table",
    [
        "subject,dx\nsub-01,a\nsub-02,b\nsub-03,a\n",
        "code,dx,age\n1,a,30\n2,b,31\n3,a,32\n",
        '"","ID","group"\n"1",2,"b"\n"2",3,"a"\n"3",1,"a"\n',
        "No,Subject,group\n1,S02,b\n2,S03,a\n3,S01,a\n",
        ",SUB_ID,group,age\n0,1,a,22.1\n1,2,b,23.5\n2,3,a,20.2\n",
    ],
)
def test_a_table_of_subjects_joins_by_its_ids_under_any_name(table):
    assert study(SCANS | {"clinical.csv": table}).labels.tolist() == ["a", "b", "a"]


@pytest.mark.parametrize("pattern", ["sub-0{}_ses-{}_run-1.csv", "P{}/visit{}/conn.csv"])
@pytest.mark.parametrize("row", ["sub-0{},ses-{},{}", "{},{},{}"])
def test_a_row_for_each_session(pattern, row):
    visits = [(1, 1, "a"), (1, 2, "b"), (2, 1, "c"), (2, 2, "d")]
    table = "\n".join(["participant_id,session,group", *(row.format(*v) for v in visits[::-1])])
    graphs = study({pattern.format(*v): MATRIX for v in visits} | {"visits.csv": table})
    assert graphs.labels.tolist() == list("abcd")


@pytest.mark.parametrize("background", ["", "0\tBackground\n"])
def test_the_numbers_of_an_atlas_are_not_those_of_subjects(background):
    atlas = f"index\tlabel\n{background}" + "".join(f"{i}\tr{i}\n" for i in range(1, 6))
    later = mfd.read_graphs(study(SCANS), labels=mfd.Upload("dseg.tsv", atlas.encode()))
    for graphs in later, study(SCANS | {"dseg.tsv": atlas}):
        assert graphs.labels is None
        assert graphs[2].node_names.tolist() == ["r1", "r2", "r3", "r4", "r5"]


@pytest.mark.parametrize("labels", [("0", "1"), ("MED", "NUR")])
def test_ids_and_labels_without_a_header_label_the_nodes(labels):
    table = "1 {0}\n2 {0}\n3 {1}\n4 {1}\n".format(*labels)
    graphs = study({"net.txt": EDGES, "net-labels.txt": table})
    assert list(map(str, graphs.node_labels)) == np.repeat(labels, 2).tolist()


def test_a_legend_sheet_beside_edges_is_skipped():
    graphs = workbook(Ties="From,To\na,b\nb,c", Legend="Column,Meaning\nFrom,sender\nTo,reader")
    assert graphs.n_nodes.tolist() == [3] and "Legend" in graphs.notes[-1]


def test_a_sheet_of_nodes_keeps_those_without_edges():
    graphs = workbook(Nodes="Id,Label\n1,Ann\n2,Bo\n3,Cy\n4,Di", Edges="Source,Target\n1,2\n2,3")
    assert graphs.node_names.tolist() == ["Ann", "Bo", "Cy", "Di"]


def test_a_note_names_the_column_of_classes():
    graphs = study(SCANS | {"participants.csv": "id,sex,group\n1,F,a\n2,M,b\n3,M,a\n"})
    assert "The column 'group' was taken for the class label." in graphs.notes


def test_advice_for_one_file_of_many_is_for_that_file():
    files = [mfd.Upload("a.txt", EDGES.encode()), mfd.Upload("b.txt", b"1,2,5\n2,3,7\n4,5,2\n")]
    with pytest.raises(mfd.InputError, match=r"""files=\{'b.txt': dict\(kind="matrix"\)\}"""):
        mfd.read_graphs(files)
    assert mfd.read_graphs(files, files={"b.txt": {"kind": "matrix"}}).n_nodes.tolist() == [4, 3]
    assert len(mfd.read_graphs(files, files={"b*": {"kind": "unused"}})) == 1
    with pytest.raises(mfd.InputError, match=r"no file 'c\.txt'"):
        mfd.read_graphs(files[:1], files={"c.txt": {"kind": "unused"}})


def test_an_array_of_time_series_is_skipped(tmp_path):
    np.savetxt(tmp_path / "sub-01_fc.txt", 1 - np.eye(5))
    np.save(tmp_path / "sub-01_timeseries.npy", np.arange(240.0).reshape(40, 6))
    assert mfd.read_graphs(tmp_path).n_edges.tolist() == [10]


def test_a_table_joins_files_with_several_variables(tmp_path):
    for name in "sub-01", "sub-02":
        scipy.io.savemat(tmp_path / f"{name}.mat", {"sc": 1 - np.eye(4), "fc": 1 - np.eye(4)})
    (tmp_path / "participants.tsv").write_text("participant_id\tgroup\nsub-01\ta\nsub-02\tn/a\n")
    assert mfd.read_graphs(tmp_path).labels.tolist() == ["a", "a", "unlabelled", "unlabelled"]


def test_ids_that_lost_their_marks():
    scans = {f"sub-ADNI{id}_fc.csv": MATRIX for id in ("002S0295", "011S0021", "011S0295")}
    table = "PTID,age,group\n011_S_0295,70,c\n002_S_0295,71,a\n011_S_0021,72,b\n"
    assert study(scans | {"cohort.csv": table}).labels.tolist() == list("abc")


def test_three_columns_about_three_graphs_are_no_matrix():
    edges = "graph_id,src,dst\n0,0,1\n0,1,2\n1,0,1\n2,0,1\n"
    table = "graph_id,label,num_nodes\n0,0,3\n1,1,2\n2,0,2\n"
    assert study({"edges.csv": edges, "properties.csv": table}).labels.tolist() == [0, 1, 0]
