"""Users' text on the screen, the editor, a folder, and the report."""

import re

import networkx as nx
import pytest

import mfd_core as mfd
from tests.driver import cells

ODD_NAMES = ["<b>x</b>", "**x**", "=1+1", "</script><i>x</i>"]


def fill(app, label, text):
    box = app.page.get_by_label(label, exact=True)
    box.fill(text)
    box.blur()
    return app.settle()


def test_names_are_shown_as_text(app, tmp_path):
    rows = [f"{name},{name},0,{j}" for i, name in enumerate(ODD_NAMES) for j in range(1, i + 3)]
    table = "\n".join(["graph,label,source,target", *rows]).encode()
    app.open("data").upload({"name": "**t**.csv", "mimeType": "text/csv", "buffer": table})
    assert "Opened **t**: 4 graphs" in app.text
    assert all(name in app.chart("gallery").text_content() for name in ODD_NAMES)
    assert "class <b>x</b>" in app.text
    (tmp_path / "report.html").write_bytes(app.go("Save and export", "Data").download("Report"))
    app.page.goto((tmp_path / "report.html").as_uri())
    assert all(name in app.text for name in ODD_NAMES)
    assert not app.page.locator("b, i:not(:empty)").count()


def test_roles_set_on_an_unknown_table_outlive_a_reload_and_reach_the_script(app, tmp_path):
    def box(column):
        return app.page.get_by_role("combobox", name=re.compile(f"Role of {column}$"))

    rows = [f"{k}.5;r{k};p{k % 4};{'uvw'[k // 4]};z{k % 3}" for k in range(12)]
    (path := tmp_path / "odd.csv").write_text("\n".join(["qa;qb;qc;qd;qe", *rows]))
    with pytest.raises(mfd.InputError):
        mfd.read_graphs(path)
    app.open("data").upload(path)
    assert "Opened" not in app.text and "=" not in app.text
    roles = {"qe": "Source", "qd": "Graph", "qa": "Weight"}
    for column, role in roles.items():
        box(column).click()
        box(column).fill(role)
        app.page.get_by_role("option", name=role, exact=True).click()
        app.settle()
    assert "3 graphs, 21 nodes, 12 edges" in app.text

    app.page.reload()
    app.page.get_by_text("3 graphs, 21 nodes, 12 edges").wait_for()
    assert {column: box(column).input_value() for column in roles} == roles
    assert [box(column).input_value() for column in ("qb", "qc")] == ["–", "Target"]
    graphs = app.settle().code()["graphs"]
    given = {"source_column": "qe", "target_column": "qc", "graph": "qd", "weight": "qa"}
    assert graphs.digest == mfd.read_graphs(path, **given).digest
    assert re.search(r"mfd\.read_graphs\(\s*'[^']*odd\.csv'", app.text)


def test_the_editor_by_mouse_and_by_typing(app):
    def edges():
        return app.settle().page.get_by_label("Or type its edges", exact=True).input_value()

    def cell(method):
        """The distance from A to C."""
        return float(cells(app.traces(method))[0, 2].split("<")[0])

    def click(selector):
        box = app.page.locator(selector).first.bounding_box()
        app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    app.open("draw")
    assert cell("mmfd") > 0.03
    fill(app, "Or type its edges", "1-2, 2-3, 3-4, 4-5, 5-6, 6-1")
    assert cell("mmfd") == 0 and cell("mfd") < 0.002
    app.page.get_by_role("application").click(position={"x": 30, "y": 30})
    click("[data-node='6']")
    click("[data-node='0']")
    assert "1 7" in edges().split("\n")
    tailed = nx.Graph([*nx.cycle_graph(6).edges, (0, 6)])
    expected = mfd.pairwise_distances([tailed, nx.cycle_graph(6)], rank=30)[0, 1]
    assert cell("mmfd") == pytest.approx(expected, abs=1e-4)
    click("[data-edge='0']")
    assert len(edges().split("\n")) == 6
    click("[data-node='6']")
    click(".remove")
    kept = edges()
    assert "7" not in kept and len(kept.split("\n")) == 5

    fill(app, "Or type its edges", "1 2 0.5\n2 3 heavy")
    assert "not a finite number" in app.text and app.page.locator(".node").count() == 6
    app.page.reload()
    app.page.locator(".node").first.wait_for()
    assert edges() == kept


def test_a_folder_becomes_a_report_that_opens_offline(app, visit, tmp_path, monkeypatch):
    folder = tmp_path / "study"
    for kind, make in ("rings", nx.cycle_graph), ("cliques", nx.complete_graph):
        (folder / kind).mkdir(parents=True)
        for size in range(8, 20):
            nx.write_edgelist(make(size), folder / kind / f"{kind}-{size}.txt", data=False)
    app.open("data", open="Folder").page.locator("input[type=file]").first.set_input_files(folder)
    app.page.get_by_text("Opened").wait_for()
    assert "Opened study: 24 graphs" in app.settle().text and re.search(r"Classes\s+2\s", app.text)
    app.go("Save and export", "Data")
    (tmp_path / "report.html").write_bytes(app.download("Report"))
    (tmp_path / "study.mfdw").write_bytes(app.download("Workspace"))

    reader, requests, errors = visit(app.url, offline=True), [], []
    reader.page.on("request", lambda request: requests.append(request.url))
    reader.page.on("pageerror", errors.append)
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.page.locator(".figure .main-svg").last.wait_for()
    assert reader.page.locator(".explorer canvas").count() == 2 and not errors
    assert not reader.page.locator(".figure:not(.js-plotly-plot)").count()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)
    assert all(
        x in reader.text for x in ("Size only", "Subfolder names", "Cluster 1", "duplicates")
    )
    monkeypatch.chdir(tmp_path)
    exec(reader.page.locator("pre").inner_text(), variables := {})
    assert variables["graphs"].names.tolist() == mfd.read_graphs(folder).names.tolist()
