"""“Show the code” runs as it stands, and prints the numbers that are on the screen."""

import json
import re

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.io.write import to_bytes
from tests.shapes import random_graphs

NUMBER = re.compile(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?")
WEIGHTED = mfd.as_graphs(random_graphs(30, 6, 11, weighted=True)).replace(
    labels=["a", "b"] * 15,
    names=[f'it\'s "{letter}"' for letter in "abcdefghijklmnopqrstuvwxyzABCD"],
)
#: Applied twice or not at all, these steps would give other numbers.
STEPS = [
    ["keep", ".".join(map(str, range(1, 29)))],
    ["prepare", {"normalize": "degree", "log": True}],
]
STEPS.append(["sample", 24])


def numbers(text):
    return {float(found.replace(",", "")) for found in NUMBER.findall(text)}


def after(page, *starts):
    """The numbers in the screen's lines that start so."""
    lines = [line for line in page.text.split("\n") if line.startswith(starts)]
    assert len(lines) >= len(starts), page.text
    return numbers(" ".join(lines))


def rounded(values, form):
    return {float(format(value, form)) for value in np.ravel(values)}


def clusters(page):
    trust = re.search(r"(\d+)% of each graph's neighbours", page.text)[1]
    lines = "| Clusters", "| Size ", "Mean distance", "Select its", "- "
    return after(page, *lines) | {float(trust)}


def distances(page):
    corners = [page.table(nth=side).iloc[:6, 1:7] for side in (0, 1)]
    return rounded(corners, ".4f")


def inspection(page):
    figures = numbers(" ".join(line for line in page.text.split("\n") if "-badge[" in line))
    return figures | after(page, "Select") | rounded(page.table(nth=-1)["outlier score"][:6], ".3g")


def prepare(page):
    suggested = re.search(r"It is (\S+), which suits|suggest (\S+)\.", page.text)
    return numbers(page.table().to_string(index=False) + " " + (suggested[1] or suggested[2]))


def pair(page):
    table = page.table(nth=1).dropna()
    said = (
        re.search(r"MFD of (\S+)\.", page.text)[1],
        re.search(r"Similarity (\S+),", page.text)[1],
    )
    return rounded(table["distance"], ".4f") | set(table.iloc[:, 2]) | numbers(" ".join(said))


def convergence(page):
    ends = " ".join(option.split("→")[1] for option in page.control("Start shown").options)
    return numbers(ends) | after(page, "MFD, as in")


def matching(page):
    total = float(re.search(r"adds up to (\S+),", page.text)[1])
    similarity = float(re.search(r"Similarity (\S+),", page.text)[1])
    return {total, similarity} | rounded(page.table()["score"], ".4f")


def query(page):
    return after(page, "Your graph belongs")


def predict(page):
    page.click("Run")
    best = re.search(r"does best.*", page.text)[0]
    return numbers(best) | set(page.table().iloc[:, 1:3].to_numpy().ravel())


def groups(page):
    size = re.search(r"alone gives? \S+, at p = (\d\.\d+)", page.text)[1]
    return after(page, "Permutation test", "The paper's t-test", "t = ") | {float(size)}


def compare(page):
    agreement, first = page.table(nth=-1).iloc[:, 1:], page.table().iloc[:, 1:]
    return set(agreement.to_numpy().ravel()) | rounded(first, ".4f")


def sensitivity(page):
    return set(page.table().iloc[:, 1:].to_numpy().ravel())


def on_screen(page):
    """The numbers in the page's words, tables, controls, captions and CSV downloads."""
    words = [page.text, *(str(getattr(each, "options", "")) for each in page.controls)]
    words += [frame.value.to_csv() for frame in page.app.dataframe]
    words += [str(trace.get("text", "")) for traces in page.charts.values() for trace in traces]
    words += [str(figure["layout"].get("annotations")) for figure in page.figures.values()]
    words += [make().decode() for label, make in page.downloads if label == "CSV"]
    return np.array(sorted(numbers(re.sub(r",(?!\d{3}\b(?!\.\d*,))", " ", " ".join(words)))))


def hidden(page, printed):
    """The fractions that a script prints after its study's settings, and the screen lacks."""
    shown, answers = on_screen(page), printed.split("\n", 2)[2]
    answers = re.sub(r"(?m)^  (steps|method|settings) .*", "", answers)
    lacking = []
    for text in re.findall(r"(?<![\w.])-?\d+\.\d+(?:e[+-]?\d+)?", answers):
        digits, _, power = text.split(".")[1].partition("e")
        if abs(shown - float(text)).min() > 0.51 * 10.0 ** (int(power or 0) - len(digits)):
            lacking.append(text)
    return lacking


SCREENS = [
    (clusters, {"k": 3, "method": "mfd", "rank": 5, "map": "MDS"}),
    (distances, {"k": 2, "rank": 4, "mfd.max_iter": 2}),
    (inspection, {"method": "wl"}),
    (prepare, {"prepare_keep_strongest": 0.3}),
    (pair, {"a": 2, "b": 5, "rank": 3}),
    (convergence, {"a": 2, "beta": 0.5}),
    (matching, {"e-oa.depth": 3}),
    (query, {"k": 3, "map": "MDS", "edges": "a b 3\nb c 1\nc a 2\nc d 5"}),
    (predict, {"folds": 2, "predictors": '["mmfd"]', "rank": 2}),
    (groups, {"rank": 2}),
    (compare, {"most": 7, "methods": '["mmfd", "mfd", "wl"]', "rank": 2}),
    (sensitivity, {"k": 2}),
]


@pytest.fixture(params=["built-in", "launched", "uploaded"])
def view(request, page, tmp_path, monkeypatch):
    """The address of some data with steps. Scripts run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    steps = {"steps": json.dumps(STEPS)}
    if request.param == "built-in":
        return {"data": "families", "steps": json.dumps([["sample", 30], *STEPS])}
    if request.param == "uploaded":
        return page.open("data").upload(("mine.zip", to_bytes(WEIGHTED, "tu"))).view | steps
    (tmp_path / "in").mkdir()
    mfd.write_graphs(WEIGHTED, tmp_path / "in" / "mine.zip")
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / "in" / "mine.zip")]))
    return steps


@pytest.mark.parametrize(("screen", "choices"), SCREENS, ids=[s.__name__ for s, _ in SCREENS])
def test_the_script_prints_the_screen(page, view, screen, choices):
    shown = screen(page.open(screen.__name__, **view, **choices))
    ran = page.code()
    assert len(ran["study"].graphs) == 24 and len(shown) > 1
    assert (ran["graphs"].title == "mine") == (view.get("data") != "families")
    assert shown <= numbers(ran["printed"]), ran["printed"]
    assert not hidden(page, ran["printed"]), ran["printed"]


@pytest.mark.parametrize(
    ("path", "choices"),
    [
        ("draw", {}),
        ("sensitivity", {"data": "toy-cycles", "vary": "Bounds for two graphs", "a": 4, "b": 5}),
        ("clusters", {"selected": ".".join(map(str, range(60, 90))), "tab": "Choosing K"}),
        ("clusters", {"selected": "7", "tab": "Heatmap", "map": "MDS"}),
    ],
)
def test_other_screens_have_scripts_that_print_no_more(page, path, choices):
    page.open(path, **choices)
    printed = page.code()["printed"]
    assert len(numbers(printed)) > 8 and not hidden(page, printed), printed
    assert hidden(page, f"{printed}\n123.456")


def test_a_groups_own_column_is_no_finding_on_the_screen_or_in_the_script(page, data_dir):
    page.open("data").upload(data_dir / "molecules" / "CHEMBL4792_Ki.csv").go("groups")
    for first, most in ("cliff_mol: 1", 1), ("exp_mean [nM]: lower half", 0):
        page.set("One group", first)
        ran = page.code()
        columns = ran["why"].columns["column"].tolist()
        assert all(line in page.text for line in ran["why"].columns["finding"])
        assert "794 of 794" not in ran["printed"] and first.split(":")[0] not in columns
        potencies = {"value", "y", "exp_mean [nM]", "y [pEC50/pKi]"} & {*columns}
        assert len(potencies) <= most


def test_the_timeline_script_prints_the_screen(page):
    page.open("timeline", data="office")
    shown = after(page, "One change", "230 of")
    assert shown <= numbers(page.code()["printed"])


def test_no_page_with_a_script_is_left_out():
    from tests.driver import ROOT

    offering = {path.stem for path in ROOT.glob("pages/*.py") if "code.offer(" in path.read_text()}
    tested = {screen.__name__ for screen, _ in SCREENS} | {"timeline", "draw", "data"}
    assert offering | {"sensitivity"} == tested


def test_without_keeping_the_script_comes_with_its_data(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "0")
    monkeypatch.chdir(tmp_path)
    page.open("data").upload(("mine.zip", to_bytes(WEIGHTED, "tu"))).go("prepare")
    page.set("Logarithm", True).click("Apply").go("inspection").script()
    (tmp_path / "mine.zip").write_bytes(page.download("mine"))
    assert page.code()["study"].graphs.weights == pytest.approx(
        mfd.prepare(WEIGHTED, log=True).weights
    )


def test_a_launch_with_a_faulty_file_has_a_script_that_runs(page, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("1 2\n2 3\n")
    (tmp_path / "bad.graphml").write_text("<graphml><graph><node")
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path)]))
    assert "bad.graphml" in page.open("inspection").text
    assert page.code()["graphs"].names.tolist() == ["a"]


def test_new_graphs_are_in_the_script_as_they_were_read(page):
    page.open("query", data="toy-cycles", query="Upload").upload(("t.csv", "1,2,5\n2,3,7\n4,5,2\n"))
    shown = re.search("t belongs.*", page.click("Or: edges").text)[0]
    assert shown in page.code()["printed"]
    shown = re.search("A belongs.*", page.set("The new graph", "Drawing").text)[0]
    assert shown in page.code()["printed"]


def test_labelled_graphs_are_in_the_script(page):
    new = mfd.as_graphs([nx.complete_graph(30), nx.path_graph(30)]).replace(labels=["Tree"] * 2)
    page.open("predict", folds=2, predictors='["mmfd"]').click("Run")
    page.upload(("new.zip", to_bytes(new, "tu")))
    ran = page.code()
    assert sorted(ran["predicted"]["distance"]) == pytest.approx(
        sorted(page.table(nth=-1)["distance"])
    )
    assert "50.0% right" in page.text and "50.0% right" in ran["printed"]
