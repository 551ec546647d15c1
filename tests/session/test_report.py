"""The report, from the library and from the command line."""

import base64
import json
import re

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.command.main import main
from mfd_core.plots.explorer import layers
from mfd_core.session import workspace
from mfd_core.session.report import results
from tests import reports
from tests.driver import Page

FAMILIES = mfd.builtin_graphs("families")


def written(study, path, *pins, **more):
    study.report(path / "r.html", *pins, **more)
    return (path / "r.html").read_bytes()


def log(days, change, seed):
    """Twenty people, who meet in pairs of neighbours until the change, and then around a hub."""
    random, lines = np.random.default_rng(seed), ["when,from,to"]
    for day in range(days):
        for a in random.integers(1, 20, 60):
            b = (a + random.integers(1, 3)) % 20 if day < change else random.integers(0, 2)
            lines.append(f"{np.datetime64('2024-01-01') + day},p{a},p{b}")
    return "\n".join(lines)


def test_without_pins_it_is_what_the_data_calls_for(tmp_path, monkeypatch):
    study = mfd.Study(FAMILIES)
    text = reports.words(report := written(study, tmp_path))
    verdict = study.test("class").details
    assert all(x in text for x in ("1. The map", "2. The audit", verdict, "class: Tree, against"))
    assert "timeline" not in text and "999 shuffles" in text and "Fan, 2025. Graph" in text
    monkeypatch.chdir(tmp_path)
    study.save(re.search(r"the workspace (.*?\.mfdw)", text)[1])
    assert verdict in reports.printed(report)


def test_it_finds_nothing_where_there_is_nothing(tmp_path):
    graphs = mfd.synthesize([mfd.Family("erdos-renyi", 60, (20, 20))], random_state=1)
    text = reports.words(written(mfd.Study(graphs.replace(labels=["a", "b"] * 30)), tmp_path))
    assert "No difference was found" in text and "Nothing that was tried" in text


def test_methods_say_only_what_was_done(tmp_path):
    study = mfd.Study(FAMILIES, "wl", steps=[["sample", 80]], rounds=2, random_state=7)
    pin = {"ask": "test", "group": {"class": "Tree"}, "n_permutations": 99, "note": "Mine."}
    text = reports.words(written(study, tmp_path, [pin]))
    assert all(x in text for x in ("Mine.", "sample of 80", "rounds=2", "99 shuffles", "or 7"))
    assert not any(x in text for x in ("t-SNE", "Wernicke", "Fan,", "RDKit", "cluster"))


def test_it_holds_no_column_that_it_does_not_show(tmp_path):
    secret = np.array([f"secret-{i % 3}" for i in range(120)], object)
    report = written(mfd.Study(FAMILIES.replace(columns={"x": secret})), tmp_path, [{"ask": "map"}])
    fed = json.loads(re.search(rb'"exploring"></div><script[^>]*>(.*?)</script>', report)[1])
    packed = [base64.b64decode(layer) for layer in fed["layers"].values()]
    assert not any(b"secret" in each for each in (report, *packed))
    assert [x["name"] for x in layers.unpack(packed[0])["columns"]] == ["nodes", "edges"]


def test_the_command_repeats_a_timeline_on_next_weeks_log(tmp_path, capsys):
    (old := tmp_path / "old.csv").write_text(log(40, 15, 0))
    (new := tmp_path / "new.csv").write_text(log(50, 31, 1))
    page = Page().open("data").upload(old)
    page.open("timeline", **page.view | {"steps": '[["split",{"by":"time","window":"1D"}]]'})
    (saved := tmp_path / "w.mfdw").write_bytes(page.pin("Weekly.").go("export").download("Work"))
    out = tmp_path / "r.html"
    for given, day in ([saved], "01-16"), ([saved, "--data", new], "02-01"):
        assert main(["report", *map(str, given), "-o", str(out)]) == 0
        text = reports.words(out.read_bytes())
        assert f"Before and after 2024-{day}" in text and "Weekly." in text
        assert f"comes at 2024-{day}" in reports.printed(out.read_bytes())
    (short := tmp_path / "short.csv").write_text(log(7, 4, 2))
    assert main(["report", str(saved), "--data", str(short), "-o", str(out)]) == 0
    assert "No change can be tested for" in reports.words(out.read_bytes())
    assert main(["report", str(new), "-o", str(out)]) == 0
    assert "The timeline" in reports.words(out.read_bytes())
    assert main(["report", str(new), "-o", str(old)]) == 2 and old.read_text().startswith("when")
    assert "a report is an .html file" in capsys.readouterr().err


def test_a_result_that_cannot_be_drawn_is_named_to_the_caller(tmp_path, monkeypatch, capsys):
    def refuse(section, shown):
        raise mfd.InputError("it is too large to draw.")

    monkeypatch.setitem(results._FORMS, "inspect", refuse)
    mfd.Study(FAMILIES).save(saved := tmp_path / "w.mfdw")
    assert main(["report", str(saved), "-o", str(tmp_path / "r.html")]) == 1
    assert "The audit: Left out: it is too large to draw." in capsys.readouterr().err
    assert "it is too large to draw." in reports.words((tmp_path / "r.html").read_bytes())


@pytest.mark.parametrize(
    "question",
    [
        {"ask": "save", "arguments": ["stolen.mfdw"]},
        {"ask": "cluster", "keywords": {"x=print(1),y": 1}},
        {"ask": "test", "arguments": [{"is": "answer", "of": []}]},
    ],
)
def test_a_damaged_pin_is_named_and_does_nothing(question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = {"of": {"is": "study", "of": 0}, "arguments": [], "keywords": {}, "shown": True}
    pin = {"title": "T", "names": "", "view": {}, "questions": [asked | question]}
    pin["studies"] = [{"method": None, "unit": None, "settings": {}}]
    saved = workspace.Workspace(FAMILIES, {"pins": json.dumps([pin])})
    (tmp_path / "w.mfdw").write_bytes(workspace.to_bytes(saved))
    (remark,) = mfd.Study.open("w.mfdw").report("r.html")
    assert "T: Left out: this pin is damaged" in remark and not (tmp_path / "stolen.mfdw").exists()
    assert main(["report", "w.mfdw", "-o", "r.html"]) == 1
