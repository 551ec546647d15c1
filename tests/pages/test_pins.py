"""Any page's results can be pinned, and the report then says and repeats what the page did."""

import networkx as nx
import pytest

import mfd_core as mfd
from tests import reports
from tests.driver import Page

EGOS = '[["keep","40"],["split",{"by":"ego"}]]'
PAGES = [
    ("clusters", {}),
    ("clusters", {"selected": "1.5.9.40.41", "x": "edges", "tab": "Choosing K"}),
    ("clusters", {"selected": "3", "tab": "Heatmap"}),
    ("groups", {"filters": '[["range","nodes",0,45]]'}),
    ("groups", {"data": "who-beats-whom"}),
    ("timeline", {"data": "office"}),
    ("timeline", {"data": "office", "along": "Matrix and path"}),
    ("inspection", {}),
    *((name, {"data": "toy-cycles"}) for name in ("distances", "compare", "pair", "convergence")),
    ("matching", {"data": "toy-cycles"}),
    ("sensitivity", {}),
    ("sensitivity", {"data": "toy-cycles", "vary": "Bounds for two graphs"}),
    ("query", {}),
    ("prepare", {}),
    (
        "clusters",
        {"data": "office", "steps": EGOS, "tab": "Roles"},
    ),
    ("timeline", {"data": "office", "along": "Play"}),
    ("draw", {}),
    ("draw", {"selected": "100", "steps": '[["sample",50]]'}),
    ("prepare", {"prepare_largest_component": True}),
]


def report_of(page):
    return page.go("export").download("Report")


@pytest.mark.parametrize(("path", "view"), PAGES)
def test_a_pin_prints_what_its_page_does(path, view):
    page = Page().open(path, **{"data": "families"} | view)
    said = page.code()["printed"].splitlines()
    report = report_of(page.pin("So it is."))
    assert "So it is." in (text := reports.words(report)) and "Left out" not in text
    assert "could not be" not in text and "pins" not in page.view
    assert set(said) <= set(reports.printed(report).splitlines())


def test_pins_are_reworded_reordered_removed_and_outlive_a_reload():
    page = Page().open("groups", data="families").pin("first", ["The test"])
    page.pin("again", ["The test"]).go("inspection").pin("second", ["The audit"])
    page = Page(page.cookies).open("export", **page.view)
    notes = lambda: [x.value for x in page.controls if x.label == "Note"]  # noqa: E731
    assert notes() == ["first\n\nagain", "second"]
    page.click("Up", 1).set("Note", "<b>third</b>", 1)
    assert notes() == ["second", "<b>third</b>"]
    text = reports.words(page.download("Report"))
    assert text.index("second") < text.index("<b>third</b>") and "Substructures" not in text
    page.click("Remove")
    assert notes() == ["<b>third</b>"] and page.click("Bring back") and len(notes()) == 2


def test_each_pin_keeps_its_own_steps_and_method():
    page = Page().open("groups", data="families", method="mmfd").pin(results=["The test"])
    shown = [page.code()["verdict"].details]
    page.go("clusters").gesture(picked=range(10, 80)).click("Isolate").go("groups")
    shown.append(
        page.choose("Method", "Size only").pin(results=["The test"]).code()["verdict"].details
    )
    report = report_of(page)
    assert all(x in reports.words(report) and x in reports.printed(report) for x in shown)


def test_a_prediction_is_pinned_with_its_new_graphs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_edgelist(nx.complete_graph(9), "clique.txt", data=False)
    nx.write_edgelist(mfd.builtin_graphs("families").to_networkx(0), "known.txt", data=False)
    page = Page().open("predict", data="families", folds=3).click("Run")
    page.upload(tmp_path / "clique.txt", tmp_path / "known.txt")
    table = page.table("CSV", -1).set_index("name")
    assert table["familiar"].to_dict() == {"known": True, "clique": False}
    assert table.loc["clique", ["prediction", "probability"]].isna().all()
    report = report_of(page.pin())
    assert "1 graph is unlike all" in reports.words(report) and "Platt" in reports.words(report)
    assert f"{table.loc['known', 'probability']:.3g}" in reports.printed(report)


def test_a_workspace_repeats_its_pins_on_new_graphs(tmp_path):
    page = Page().open("groups", data="families", filters='[["name","Tree"]]').pin()
    page.go("pair").pin(results=["Distances"])
    (tmp_path / "w.mfdw").write_bytes(page.go("export").download("Workspace"))
    study, path = mfd.Study.open(tmp_path / "w.mfdw"), tmp_path / "r.html"
    remarks = study.report(path, data=study.graphs[::-2])
    expected = mfd.Study(study.graphs[::-2]).test({"class": "Tree"}).details
    assert "15 graphs against 45" in expected and expected in reports.words(path.read_bytes())
    assert any("none here has the name" in remark for remark in remarks)


def test_names_that_only_count_are_not_matched_to_other_graphs(tmp_path):
    old, new = (
        mfd.as_graphs([make(n) for n in range(4, 24)]) for make in (nx.cycle_graph, nx.path_graph)
    )
    study, pins = mfd.Study(old, steps=[["keep", "1.2.3.4"]]), [{"ask": "distances"}]
    assert "4 of 4" in study.report(tmp_path / "r.html", pins, data=old[:15])[0]
    with pytest.raises(mfd.InputError, match="none here has the name"):
        study.report(tmp_path / "r.html", pins, data=new)


def test_an_isolating_filter_is_applied_anew_and_stays_open_at_the_top(tmp_path):
    graphs = mfd.builtin_graphs("families")
    wanted = f'[["range","edges",100,{graphs.n_edges.max()}]]'
    page = Page().open(data="families", filters=wanted).click("Isolate").pin(results=["The map"])
    (tmp_path / "w.mfdw").write_bytes(page.go("export").download("Workspace"))
    new = mfd.as_graphs([nx.complete_graph(n) for n in range(10, 60)])
    assert new.n_edges.max() > graphs.n_edges.max()
    assert not mfd.Study.open(tmp_path / "w.mfdw").report(tmp_path / "r.html", data=new)
    said = f"{(new.n_edges >= 100).sum()} graphs (isolated by edges: from 100)"
    assert said in reports.words((tmp_path / "r.html").read_bytes())


def test_a_pin_keeps_the_drawings_that_it_was_made_on(tmp_path):
    page = Page().open("inspection", data="families").pin(results=["The audit"]).go("draw")
    before = page.code()["distances"].iloc[0, 2]
    page.pin("As drawn.").set("Or type its edges", "1-2-3-4-5-6-1").pin("Now a ring.")
    assert page.code()["distances"].iloc[0, 2] == 0 < before
    page.go("groups").pin(results=["The test"])
    (tmp_path / "w.mfdw").write_bytes(page.go("export").download("Workspace"))
    others = mfd.builtin_graphs("families")[::2]
    assert not mfd.Study.open(tmp_path / "w.mfdw").report(tmp_path / "r.html", data=others)
    text = reports.words((tmp_path / "r.html").read_bytes())
    assert text.count("3 drawings, under MMFD") == 2 and "60 graphs" in text
    said = reports.printed(report_of(page))
    first, second = (said.split(f"== {k}. Drawings")[1].split("==")[0] for k in (2, 3))
    assert f"{before:.4f}" in first and f"{before:.4f}" not in second and "== 4." in said


QUESTIONS = "".join(
    f"PLACE\tWhere is <b>town</b> {i} ?\tq{i % 5}\nPERSON\tWho was king {i} ?\tq{i % 5}\n"
    for i in range(15)
)


@pytest.mark.parametrize("vectors", ["random", "file"])
def test_a_prediction_from_texts_is_pinned_with_them(vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "asked.tsv").write_text(f"kind\tquestion\tquiz\n{QUESTIONS}")
    (tmp_path / "words.txt").write_text("where 1 0 0\ntown 1 .1 0\nwho 0 1 0\nking .1 1 0\n")
    page = Page().open("predict", learn="texts", folds=3, vectors=vectors, together="quiz")
    page.upload(tmp_path / "asked.tsv")
    if vectors == "file":
        page.upload(tmp_path / "words.txt", box=1)
    page.click("Run").set("New texts, one a line", "Where is <b>town</b> 3 ?")
    said = page.code()["printed"].splitlines()
    page.pin().click("Forget")
    report = report_of(Page(page.cookies).open("export", **page.view))
    text = reports.words(report)
    assert "30 texts from asked.tsv" in text and "Predicted 1 text." in text
    assert "Where is <b>town</b> 3 ?" in text and "Left out" not in text
    assert "families" not in text and "kept" not in reports.script(report)
    assert set(said) <= set(reports.printed(report).splitlines())


def test_two_tables_of_one_name_are_two_files_in_the_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "upload-2").mkdir()
    page, said = Page().open("predict", learn="texts", folds=3), []
    for folder, count in (".", 30), ("upload-2", 24):
        (path := tmp_path / folder / "asked.tsv").write_text(
            "\n".join(QUESTIONS.split("\n")[:count])
        )
        said += page.upload(path).click("Run").code()["printed"].splitlines()
        page.pin().pin("again")
    report = report_of(page)
    assert "asked.tsv, upload-2/asked.tsv." in reports.words(report)
    assert set(said) <= set(reports.printed(report).splitlines())
    assert len([x for x in page.controls if x.label == "Note"]) == 2


def test_pins_on_drawings_follow_them_when_they_become_the_dataset():
    page = Page().open("inspection", data="families").pin("old").go("draw").pin("drawn")
    page.click("Use as the dataset").go("export")
    assert [x.value for x in page.controls if x.label == "Note"] == ["drawn"]


def test_a_timelines_matrix_and_path_are_reported_as_such():
    page = Page().open("timeline", data="office", along="Matrix and path").pin()
    report = report_of(page)
    assert b", in order" in report and b"The path across the map" in report


def test_a_report_says_that_node_labels_were_left_out():
    pytest.importorskip("rdkit", reason='needs the molecules extra: pip install ".[molecules]"')
    rows = "".join(f"{'C' * k}{'NO'[k % 2]}\n" for k in range(1, 30))
    page = Page().open("data").upload(("m.csv", f"smiles\n{rows}")).go("query")
    report = report_of(page.click("Compare without").pin())
    assert "lack the collection's node labels" in reports.words(report)


def test_the_centres_are_reported_if_they_were_shown():
    view = {"data": "families", "method": "mfd", "algorithm": "mfd-kd", "k": 2}
    page = Page().open("clusters", tab="Centres", steps='[["sample",20]]', **view)
    assert "nearest to each centre" in page.text
    assert "Nearest to centre 2" in reports.words(report_of(page.pin()))
