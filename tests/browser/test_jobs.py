"""Real jobs, from arrival, on the files as they lie. Each takes at most ten clicks."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.browser.conftest import lasso

COUNT_CLICKS = "window.clicks = 0; addEventListener('click', (e) => (clicks += e.isTrusted), true)"


@pytest.fixture
def newcomer(app):
    app.open().page.evaluate(COUNT_CLICKS)
    yield app
    assert 0 < app.page.evaluate("clicks") <= 9, "Choosing the file is one more."


def in_sight(app, key):
    box = app.chart(key).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= app.page.viewport_size["height"]


def test_from_the_toy_table_to_one_pair_converging(newcomer):
    app = newcomer
    assert {"MFD Explorer", "Rank d", "Sharpness β"} <= set(app.text.split("\n"))
    assert in_sight(app, "line") and in_sight(app, "map")
    app.click("toy table").slide("Rank d", "ArrowLeft", 6).slide("Sharpness β")
    written = (zip(t["y"], t["x"], t["text"], strict=True) for t in app.traces("mfd")[1:4])
    number = {(row, column): text[:6] for trace in written for row, column, text in trace}[1, 4]
    app.click_at("mfd", 4, 1).go("Convergence")
    assert re.search(rf"MFD, as in the table\s+{number}", app.text)
    assert all(in_sight(app, key) for key in ("clouds", "distance", "objective", "change"))
    assert f"{app.traces('distance')[0]['y'][-1]:.4f}" == number


def test_from_a_table_of_molecules_to_what_goes_with_potency(newcomer, data_dir):
    app = newcomer.click("Open your graphs").upload(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    app.go("How do groups differ?", "What differs?").click("Higher with")
    assert "contains" in app.text and "have in common" in app.text
    pictures = app.chart("matches").evaluate(
        "plot => plot.layout.images.map(x => atob(x.source.split(',')[1]))"
    )
    assert pictures and all("#FFB84" in picture for picture in pictures)


def test_a_chemist_lassos_a_cluster(newcomer, data_dir):
    app = newcomer.click("Open your graphs").upload(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    app.click("See the clusters").pick("Method", "Probe MMFD").slide("Clusters K", "Home").slide(
        "Clusters K"
    )
    labels = np.array(app.page.evaluate("[...mfdExploring.view.layer('clusters').codes]"))
    small = app.places("map")[labels == np.bincount(labels).argmin()]
    (left, low), (right, high) = small.min(axis=0) - 1, small.max(axis=0) + 1
    lasso(app, "map", left, right, low, high)
    assert re.search(r"Has ring of 3 C\s+56 of 56 here, 0 of 1,415 elsewhere", app.text)
    assert (
        app.page.locator(".st-key-answer [class*=st-key-pattern]").first.bounding_box()["y"] < 400
    )


def test_from_the_mice_to_a_figure_of_where_one_strain_differs(newcomer, data_dir):
    app = newcomer.click("Open your graphs").upload(data_dir / "brains" / "mice.zip")
    app.go("How do groups differ?", "What differs?").pick("One group", "BTBR")
    assert re.search(r"[\d,]{5} are weaker in genotype: BTBR", app.text)
    with app.page.expect_download() as started:
        app.chart("differing-edges").get_by_text("Download SVG").click()
    figure = Path(started.value.path()).read_text("utf-8")
    assert (
        figure.startswith("<svg") and "weaker in genotype: BTBR" in figure and "isocortex" in figure
    )


def test_from_a_log_to_the_day_on_which_it_fell_quiet(newcomer, data_dir):
    app = newcomer.click("Open your graphs").upload(data_dir / "networks" / "CollegeMsg.txt")
    app.click("Cut it into many graphs").click("Cut into 193 graphs")
    assert re.search("strongest comes at 2004-06-1[56]", app.text)
    before, after = map(
        int, re.search(r"has (\d+) nodes .* change; (\d+) nodes", app.text).groups()
    )
    assert after < before / 5 and app.chart("change").count() and "Where they differ" in app.text


def test_from_a_benchmark_to_the_warning_about_its_split(newcomer, data_dir, tmp_path):
    folder = shutil.copytree(data_dir / "ogb" / "ogbg_molbbbp", tmp_path / "ogbg_molbbbp")
    app = newcomer.click("Open your graphs").click("Folder")
    app.page.locator("input[type=file]").first.set_input_files(folder)
    app.page.get_by_text("2,039 graphs").first.wait_for()
    app.settle().go("Inspect", "Is it sound?")
    assert re.search(r"(Serious|Warning).*(split|test)", app.text, re.I) and "84%" in app.text


def test_back_undoes_the_last_thing_and_hovering_draws(app):
    app.open().slide("Clusters K")
    app.page.mouse.move(*app.spot("map", *app.places("map")[0]), steps=3)
    app.page.locator("img.peek").wait_for()
    lasso(app, "line", 0.68, 0.76)
    assert "Undo: isolated" in app.click("Isolate").go("Convergence").text
    for expected in "Undo: isolated", "selected:", "Clusters K\n5", "Clusters K\n4":
        app.page.go_back()
        app.page.wait_for_timeout(300)
        assert expected in re.sub(r"\n+", "\n", app.settle().text) and "/clusters" in app.page.url
        assert ("k=4" in app.page.url) == expected.endswith("4")
    assert "selected" not in app.page.url and "steps" not in app.page.url
