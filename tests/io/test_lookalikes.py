"""Ordinary files that look like something else."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core import Upload
from mfd_core.io.read import read_report

RANDOM = np.random.default_rng(0)
SERIES = RANDOM.normal(size=(6, 8, 30))
MATRIX = np.corrcoef(SERIES[0]).round(3)
ATTENDED = np.array([[1, 1, 1, 1, 1], *([1, i % 2, i % 3 == 0, 0, i > 5] for i in range(8))], int)


def as_text(matrix, **options):
    return pd.DataFrame(matrix).to_csv(**{"index": False, "header": False, **options})


def as_npy(rows):
    np.save(file := io.BytesIO(), rows)
    return file.getvalue()


def offers(content, name="g.txt"):
    return [o.choice.options for o in read_report(Upload(name, content.encode())).files[0].offers]


@pytest.mark.parametrize("gone", [[0], [3], [7], [0, 1], [0, 7], [2, 5]])
@pytest.mark.parametrize("spelling", ["nan", "", "NA"])
@pytest.mark.parametrize("diagonal", [False, True])
def test_a_missing_parcel_keeps_its_place(read, gone, spelling, diagonal):
    matrix = MATRIX.copy()
    matrix[gone] = matrix[:, gone] = np.nan
    expected = np.nan_to_num(matrix) * (1 - np.eye(8))
    if diagonal:
        np.fill_diagonal(matrix, 1)
    for header in False, list("abcdefgh"):
        graphs = read(as_text(matrix, na_rep=spelling, header=header))
        assert np.allclose(graphs.adjacency(0).toarray(), expected)
        assert any("Missing throughout" in note for note in graphs.notes)


def test_a_spreadsheets_margin_is_no_parcel(read):
    assert read(",,,,\n,0,1,1,0\n,1,0,1,0\n,1,1,0,1\n,0,0,1,0\n").n_nodes.tolist() == [4]


@pytest.mark.parametrize("rows", [range(101, 110), range(1, 10), list("abcdefghi")])
@pytest.mark.parametrize("columns", [range(2019, 2024), range(1, 6), list("VWXYZ")])
def test_a_crosstab_may_have_numbers_for_names(read, rows, columns):
    table = pd.DataFrame(ATTENDED, pd.Index(rows, name="member"), columns)
    graphs = read(table.to_csv(), kind="two-mode")
    assert graphs.node_names.tolist() == [str(name) for name in (*rows, *columns)]
    assert np.array_equal(graphs.adjacency(0).toarray()[:9, 9:], ATTENDED)


def test_columns_of_zeros_and_ones_are_not_offered_as_ends(read):
    table = pd.DataFrame(ATTENDED, pd.Index(range(101, 110), name="person"), list("VWXYZ"))
    assert offers(table.to_csv())[0] == {"kind": "two-mode"}
    assert read(table.to_csv(index=False), kind="two-mode").n_nodes.tolist() == [14]


SHORT_LOG = [(140, 1157, 1232), (160, 1157, 1191), (500, 1157, 1159), (520, 1105, 1144)]


def test_a_short_log_may_be_read_in_two_ways(read):
    content = as_text(SHORT_LOG, sep="\t")
    assert [each.get("time") for each in offers(content)] == [0, None]
    assert read(content, window=300).n_edges.tolist() == [2, 2]
    assert read("10 1 7\n20 2 4.5\n30 1 6\n40 3 9\n").weighted


@pytest.mark.parametrize("start", [0, 1385982020])
def test_a_short_log_with_classes_is_read(read, start):
    rows = [(start + t, a, b, f"{a % 2}BIO", f"{b % 2}BIO") for t, a, b in SHORT_LOG]
    graphs = read(as_text(rows, sep=" "))
    assert graphs.node_labels.tolist() == [f"{name % 2}BIO" for name in graphs.node_names]
    assert graphs.n_edges.tolist() == [4] and graphs.events.time == "column 1"


def test_the_subjects_of_mail_are_no_graphs(read):
    rows = "a,b,2020-01-01,{}\nb,c,2020-01-02,{}\nc,a,2020-01-03,{}\n"
    mail = "From,To,Date,Subject\n" + rows.format("Lunch", "Re: Lunch", "Plans for 2020")
    assert len(read(mail)) == 1 and "Set graph=3" in " ".join(read(mail).notes)
    assert len(read(mail, graph=3)) == 3
    study = read("From,To,Date,Subject\n" + rows.format("s1", "s1", "s2"))
    assert len(study) == 2 and "not used: Date" not in " ".join(study.notes)


@pytest.mark.parametrize("rows", [8, 9, 10, 11])
def test_an_edge_table_may_be_square_by_chance(read, rows):
    scores = "neighborhood fusion cooccurence coexpression experimental database textmining"
    lines = [f"P{i // 3} P{i + 4} " + "0 40 " * 3 + f"0 {400 + i}" for i in range(rows)]
    graphs = read("\n".join([f"protein1 protein2 {scores} combined_score", *lines]))
    assert graphs.n_edges.tolist() == [rows] and graphs.weights.min() == 400


def flattened(measure):
    """As Nilearn does by default."""
    matrices = np.array([measure(series) for series in SERIES])
    scaled = matrices / np.where(np.eye(8), np.sqrt(2), 1)
    return as_npy(scaled[:, *np.tril_indices(8)]), matrices[0] * (1 - np.eye(8))


@pytest.mark.parametrize("measure", [np.corrcoef, np.cov])
def test_a_triangles_diagonal_is_noticed(read, measure):
    data, first = flattened(measure)
    graphs = read(data, "t.npy", kind="lower-triangles")
    assert np.allclose(graphs.adjacency(0).toarray(), first)
    with pytest.raises(mfd.InputError, match='Set kind="lower-with-diagonal"'):
        read(data, "t.npy", kind="upper-triangles")


def test_a_diagonal_that_does_not_show_can_be_stated(read):
    data, first = flattened(lambda series: np.cov(series) - np.eye(8))
    unaware = read(data, "t.npy", kind="lower-triangles")
    assert unaware.n_nodes[0] == 9 and 'kind="lower-with-diagonal"' in unaware.notes[0]
    graphs = read(data, "t.npy", kind="lower-with-diagonal")
    assert np.allclose(graphs.adjacency(0).toarray(), first)


SCANS = [Upload(f"study/sub-{i:02}.csv", as_text(MATRIX).encode()) for i in range(1, 6)]
PEOPLE = pd.DataFrame({"ID": range(1, 9), "Name": list("ABCDEFGH"), "Group": ["x", "y"] * 4})


@pytest.mark.parametrize(("name", "label"), [("participants.csv", None), ("t.csv", "Group")])
@pytest.mark.parametrize("later", [False, True])
def test_there_may_be_as_many_subjects_as_nodes(name, label, later):
    table = Upload(f"study/{name}", PEOPLE.to_csv(index=False).encode())
    sources, labels = (SCANS, table) if later else ([*SCANS, table], None)
    graphs = mfd.read_graphs(sources, labels=labels, label=label)
    assert graphs.labels.tolist() == list("xyxyx") and graphs.node_names is None


@pytest.mark.parametrize(
    "content",
    [
        "index,name\n0,Background\n" + "".join(f"{i},{n}\n" for i, n in enumerate("ABCDEFGH", 1)),
        "\n".join("ABCDEFGH"),
    ],
)
def test_an_atlas_names_nodes_whatever_it_is_called(content):
    graphs = mfd.read_graphs(SCANS, labels=Upload("aal.txt", content.encode()))
    assert graphs.node_names[:8].tolist() == list("ABCDEFGH") and graphs.labels is None


@pytest.mark.parametrize("column", [{"session": [1, 2, 1, 2, 1]}, {"age": [31, 45, 27, 60, 52]}])
def test_neither_a_session_nor_an_age_is_guessed_to_be_the_class(column):
    table = pd.DataFrame({"subject": [f"sub-{i:02}" for i in range(1, 6)], **column})
    graphs = mfd.read_graphs(SCANS, labels=table)
    assert graphs.labels is None and list(graphs.columns) == list(column)


def test_a_table_of_nodes_says_how_to_use_its_classes():
    table = Upload("target.csv", b"id,target\n0,1\n1,0\n2,1\n3,0\n")
    files = [Upload("edges.csv", b"id_1,id_2\n0,1\n1,2\n2,3\n0,2\n"), table]
    assert 'node_label="target"' in " ".join(mfd.read_graphs(files).notes)
    assert mfd.read_graphs(files, node_label="target").node_labels.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("title", "name", "content"),
    [
        ("LEDA", "g.txt", "LEDA.GRAPH\nvoid\nvoid\n-2\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n"),
        ("LGL", "g.lgl", "# a\nb\nc 2\n# b\nc\n"),
        ("DIMACS", "g.col", "c two edges\np edge 3 2\ne 1 2\ne 2 3\n"),
    ],
)
def test_formats_that_are_not_read_do_not_pass_for_tables(read, title, name, content):
    with pytest.raises(mfd.InputError, match=f"{title} cannot be read"):
        read(content, name)


def test_two_pairs_are_read_as_their_neighbours_are(read, edges):
    lists = [[0, 1], [1, 2], [2, 3]], [[0, 1], [2, 3]]
    graphs = read("\n".join(json.dumps({"edge_index": pairs}) for pairs in lists), "g.jsonl")
    assert edges(graphs[1]).keys() == {"0-1", "2-3"}


def test_gspan_may_give_a_class_and_a_name(read):
    graphs = read("".join(f"t # {i} {2 * i - 1} mol{i}\nv 0 C\nv 1 O\ne 0 1 1\n" for i in (0, 1)))
    assert (graphs.names.tolist(), graphs.labels.tolist()) == (["mol0", "mol1"], [-1, 1])


def test_wells_are_not_numbers(read, edges):
    assert edges(read("source,target\n1E1,2E1\n2E1,3E2\n")).keys() == {"1E1-2E1", "2E1-3E2"}
    assert edges(read("source,target\n1e+05,2\n2,3\n")).keys() == {"100000-2", "2-3"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (",A,B,C\nA,0,.5,0\nB,.5,0,2\nC,0,2,0\nD,1,0,3\n", "a row and a column for 'D'"),
        (",A,B,C,Note\nA,0,5,1,ok\nB,5,0,2,ok\nC,1,2,0,ok\n", "a row and a column for 'Note'"),
        ("A,B,C,D,\n0,5,1,2,A\n5,0,2,3,B\n1,2,0,4,C\n2,3,4,0,D\n", "they come last"),
    ],
)
def test_a_damaged_matrix_is_no_edge_list(read, content, cause):
    with pytest.raises(mfd.InputError, match=cause):
        read(content)


def test_a_row_of_totals_is_no_subject(read):
    graphs = read("id,ab,ac,bc\ns1,1,2,3\ns2,2,2,1\nTotal,3,4,4\n", kind="upper-triangles")
    assert graphs.names.tolist() == ["s1", "s2"]
    assert "The last row holds totals, and was skipped." in graphs.notes
