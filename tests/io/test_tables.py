"""Readings are checked before they are believed, and the advice that comes with them works."""

import ast
import io
import random
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.datasets.sketch import typed_graph
from mfd_core.io.options import Options
from mfd_core.io.read import read_report
from mfd_core.io.tables import delimited
from tests.io.test_cases import FOLDER

DOUBTFUL = {
    "which weight": ("from,to,cost,fare\na,b,1,7\nb,c,2,8\n", "could be weights"),
    "matrix or edges": ("1,2,5\n2,3,7\n4,5,2\n", "two ways"),
    "graphs or weights": ("1 2 3\n1 2 4\n1 3 4\n2 3 4\n2 4 5\n", "two ways"),
    "loops": ("source,target\na,a\na,a\nb,b\nb,b\nc,c\na,b\n", "join a node to itself"),
    "values": ("0.5 1.25\n0.75 2.5\n0.1 3.3\n", "fractions"),
    "dates": ("2020-01-01,a\n2020-01-02,b\n2020-01-03,a\n", "times"),
    "volumes": ("region,volume\na,10\nb,20\nc,30\nd,45\n", "name"),
    "wide": ("1 0 0 1\n0 1 0 1\n1 1 0 0\n0 0 1 1\n1 0 1 0\n0 1 1 0\n1 1 1 0\n", "two-mode"),
    "prose": ("one two three\nfour five six\nseven eight nine\n", "prose"),
    "thousands": ('a,b,"1,200"\nb,c,"3,400"\nc,d,"5,600"\nd,a,"7,800"\n', "decimal"),
}


def advice_in(message):
    """The arguments of each "Set a=1, b=2 for ...; or c=3 for ..." in a message."""
    pair = r'\w+=(?:"[^"]*"|\w+)'
    found = re.findall(rf"(?:Set|; or) ({pair}(?:, {pair})*)", message)
    calls = [ast.parse(f"f({text})").body[0].value for text in found]
    return [{k.arg: ast.literal_eval(k.value) for k in call.keywords} for call in calls]


@pytest.mark.parametrize(("content", "cause"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_table_is_refused_with_advice_that_works(read, content, cause):
    with pytest.raises(mfd.InputError, match=rf"g\.txt: .*{cause}") as refused:
        read(content)
    ways = advice_in(str(refused.value))
    assert len(ways) >= (2 if cause in ("two ways", "decimal") else 1)
    assert len({read(content, **way).digest for way in ways}) == len(ways)


@pytest.mark.parametrize(
    "content",
    [
        "a b\nc d\nd e\ne c\n",
        "1 2 1\n2 3 1\n1 2 2\n3 4 3\n1 2 3\n4 1 5\n",
        "1 2 1\n2 3 1\n1 3 2\n3 4 3\n5 2 3\n4 1 5\n",
    ],
)
def test_the_advice_in_a_note_changes_the_reading(read, content):
    graphs = read(content)
    (way,) = advice_in(" ".join(graphs.notes))
    assert read(content, **way).digest != graphs.digest


@pytest.mark.parametrize("name", ["pollinators.csv", "two_mode_square.csv", "matrix_total_row.csv"])
def test_a_word_in_a_matrix_is_named_and_causes_no_other_reading(read, name):
    rows = [line.split(",") for line in (FOLDER / name).read_text().splitlines()]
    rows[1][2] = "#DIV/0!"
    with pytest.raises(mfd.InputError, match="line 2, column 3: '#DIV/0!'"):
        read("\n".join(map(",".join, rows)))


def test_a_two_mode_matrix_without_its_row_names_is_not_taken_for_edges(read):
    rows = [line.split(",")[1:] for line in (FOLDER / "pollinators.csv").read_text().splitlines()]
    with pytest.raises(mfd.InputError, match="two-mode"):
        read("\n".join(map(",".join, rows)))


def test_a_column_of_smiles_is_never_left_unused(read):
    content = "Source ID,Target Name,structure\n1,kinase,CCO\n1,kinase,c1ccccc1O\n7,lyase,CC(=O)O\n"
    assert read(content).n_nodes.tolist() == [3, 7, 4]


def test_an_edge_table_keeps_its_other_columns(read):
    rows = "1,2,5,1300000000,x\n2,3,1,1300000009,y\n3,4,1,1300000011,x\n1,4,2,1300000015,y\n"
    graphs = read("Source,Target,Rating,Time,kind\n" + rows)
    assert graphs.events.weights.tolist() == [5, 1, 1, 2] and graphs.events.time == "Time"
    assert graphs.events.columns["kind"].cells().to_pylist() == list("xyxy")
    assert "'Rating' as weight" in graphs.notes[0]


@pytest.mark.parametrize(("repeats", "weight"), [(None, 6), ("mean", 3), ("sum", 6), ("count", 2)])
def test_repeats(read, edges, repeats, weight):
    assert edges(read("u,v,weight\na,b,2\na,b,4\nb,c,1\n", repeats=repeats))["a-b"] == weight


TRIANGLE = {"1-2": 1, "2-3": 1, "1-3": 1}


@pytest.mark.parametrize("typed", ["1 2, 2 3, 3 1", "1-2, 2-3, 3-1.", "(1,2),(2,3),(3,1)"])
def test_typed_edges(read, edges, typed):
    assert edges(read(typed)) == TRIANGLE
    assert edges(typed_graph(typed)) == TRIANGLE


@pytest.mark.parametrize("mark", "#%")
def test_names_of_graphs_may_start_like_comments(read, mark):
    graphs = read(f"graph,source,target\n{mark}1,a,b\n{mark}1,b,c\n{mark}2,a,b\n")
    assert graphs.names.tolist() == [f"{mark}1", f"{mark}2"]


def test_an_old_encoding_gets_a_note(read):
    graphs = read("Москва,Тверь\nТверь,Псков\n".encode("cp1251"))
    assert any("UTF-8" in note for note in graphs.notes)


def test_a_hidden_sheet_is_reported():
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("old"):
        for row in ("source", "target"), ("a", "b"), ("b", "c"):
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    report = read_report(mfd.Upload("g.xlsx", saved.getvalue()))
    assert len(report.graphs) == 1 and report.skipped == ("g.xlsx [old] (it is a hidden sheet)",)


def test_a_plain_parquet_table(read, edges):
    frame = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 1]})
    assert edges(read(frame.to_parquet(), "g.parquet")) == TRIANGLE


def test_a_workspace_is_named_as_one(tmp_path):
    mfd.Study(mfd.builtin_graphs("toy-cycles")).save(tmp_path / "w.mfdw")
    with pytest.raises(mfd.InputError, match=r"w\.mfdw is a workspace"):
        mfd.read_graphs(tmp_path / "w.mfdw")


@pytest.mark.parametrize("mark", [",", ", ", "\t", " ", "  ", ";"])
@pytest.mark.parametrize(
    "odd", ["", "\n", "x", "# note", '"p q"{0}r{0}2', "é{0}b{0}", 'a{0}"b""c"{0}1']
)
def test_an_odd_line_leaves_the_others_as_they_are(mark, odd):
    rows = [[f"n{i}", f"n{i * 7 % 50}", str(i)] for i in range(300)]
    lines = [mark.join(row) for row in rows]
    content = "\n".join(["# a comment", "", *lines[:200], odd.format(mark), *lines[200:], "", ""])
    grid = delimited.from_text(content)
    plain = grid.lines != 203
    assert grid.cells(plain).tolist() == rows and grid.comments == ("# a comment",)
    assert grid.lines[plain][[0, -1]].tolist() == [3, 303 + odd.count("\n")]
    expected = {
        "x": ["x", "", ""],
        '"': ["p q", "r", "2"],
        "é": ["é", "b", ""],
        "a": ["a", 'b"c', "1"],
    }
    assert grid.cells(~plain).tolist() == ([expected[odd[0]]] if odd[:1] in expected else [])


SAMPLES = sorted(p for p in FOLDER.iterdir() if p.suffix in (".csv", ".tsv", ".txt", ".dat"))
PIECES = [*b',;\t "\n#-.0e', b"nan", b"1e999", b"\xff", b"total", b"\n\n", b"{", b"->", b"9" * 30]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_damaged_table_gives_graphs_or_a_message(path):
    rng = random.Random(0)
    for _ in range(40):
        data = bytearray(path.read_bytes())
        for _ in range(rng.randint(1, 4)):
            at, piece = rng.randrange(len(data) + 1), rng.choice(PIECES)
            new = bytes([piece]) if isinstance(piece, int) else piece
            data[at : at + rng.choice([0, 0, 1, 5, 40])] = rng.choice([new, b""])
        kind = rng.choice([None] * 7 + ["edges", "matrix", "two-mode", "upper-triangles"])
        report = read_report(mfd.Upload(path.name, bytes(data)), Options(kind=kind))
        assert report.problems or np.isfinite(report.graphs.weights).all()


def test_brackets_around_nothing(read):
    assert read_report(mfd.Upload("g.txt", b"[|]")).files[0].name == "g.txt"
