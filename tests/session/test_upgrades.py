"""Work that release 0.1 stored means what it meant, though its file is now read with direction.

That release made the fixtures and gave the digests. Never regenerate them.
"""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

import mfd_core as mfd
from mfd_core.graphs.scaling import SCALE
from mfd_core.session import earlier_work, kept
from mfd_core.session.state import Session

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version-1-launched"
#: As opened, after keeping the strongest half, and after the logarithm, to nine decimals.
OPENED, THINNED, LOGGED = "b832b7cd70e05c3a", "6e7c632d68e820fe", "4c10b50fe615104b"


def rounded(graphs):
    """The last bit of a logarithm differs between processors."""
    return graphs.replace(weights=graphs.weights.round(9))


def tab(view=()):
    session = Session(dict(view), "c0" * 16, admitted=True)
    session.keeper.start(6000)
    return session


@pytest.fixture(params=["in place", "moved"])
def launched(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "data"))
    path = "payments.csv" if request.param == "in place" else str(Path("payments.csv").absolute())
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([path]))


def test_kept_work_on_a_launched_file(launched):
    session = tab()
    assert session.study().graphs.directed and len(session.graphs) == 12
    (entry,) = session.keeper.entries()
    session.reopen(entry.id)
    for each in (lambda: session), (lambda: tab(session.view)), (lambda: tab(entry.view)):
        now = each()
        study = now.study()
        assert study.opened.content_digest.startswith(OPENED) and not now.notices
        assert rounded(study.graphs).content_digest.startswith(LOGGED)
        assert (now.view["selected"], now.view[SCALE.name]) == ("1.4", "none")
        assert now.view["kept"] == entry.id and now.shelf.get(entry.id).version == 2
    now.history.undo(study.steps)
    assert now.study().graphs.content_digest.startswith(THINNED)
    now.history.undo(now.view.steps())
    assert now.view["prepare_keep_highest"] == "0.5" and not now.view["steps"]


def test_new_work_is_not_taken_for_old(launched):
    session = tab({"steps": '[["prepare",{"keep_strongest":0.5}]]'})
    session.study()
    assert tab(session.view).study().steps == [["prepare", {"keep_strongest": 0.5}]]


def test_a_workspace_of_signed_graphs():
    study = mfd.Study.open(FIXTURES / "payments.mfdw")
    assert rounded(study.graphs).content_digest.startswith(LOGGED) and not study.graphs.directed


@pytest.mark.parametrize("since", ["nothing", "the file changed", "it gives more graphs"])
def test_work_on_launched_files_that_now_read_better(tmp_path, monkeypatch, since):
    (files := tmp_path / "ties").mkdir()
    rows = "".join(f"g{i},a,b\ng{i},b,n{i}\n" for i in range(4))
    (files / "edges.csv").write_text(f"graph,source,target\n{rows}")
    then = mfd.read_graphs(files).content_digest[:8]
    nodes = "".join(f"g{i},{node}\n" for i in range(4) for node in ("a", "b", f"n{i}", "lone"))
    (files / "nodes.csv").write_text(f"graph,node\n{nodes}")
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(files)]))
    id = kept.new_id()
    work = {"data": "launch", "kept": id, "launched": then, "selected": "1.2"}
    detail = "3 graphs" if since == "it gives more graphs" else "4 graphs"
    tab().shelf.add(kept.Entry(id, "ties", detail, work, paths=[str(files)], version=1))
    if since == "the file changed":
        os.utime(files / "edges.csv", (time.time() + 1,) * 2)
    for _ in range(2):  # The old address still works once the entry is up to date.
        session = tab(work)
        assert session.study().graphs.n_nodes.tolist() == [4] * 4
        fits = since == "nothing"
        assert (session.view["selected"], bool(session.notices)) == ("1.2" * fits, not fits)
        assert [entry.version for entry in session.shelf.entries()] == [2 if fits else 1]


def test_work_on_molecules_that_were_listed_twice_still_finds_them_all(tmp_path):
    pytest.importorskip("rdkit", reason='needs the molecules extra: pip install ".[molecules]"')
    for name in "ab":
        rows = "".join(f"c{k},{'C' * k}O,{k}.5\n" for k in range(1, 7))
        (tmp_path / f"{name}.csv").write_text(f"id,smiles,{name}x\n{rows}")
    paths, launched = (str(tmp_path),), "4dd98570"
    entry = kept.Entry("", "", "12 graphs", {"launched": launched}, version=1)
    asked, now = earlier_work.today(paths, launched, entry)
    assert now == launched and earlier_work.outcome(paths, asked) == (launched, 12)
    assert len(mfd.read_graphs(tmp_path)) == 6
