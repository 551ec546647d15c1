"""The shelf: private, bounded, and there for the next process."""

import dataclasses
import errno
import json
import os
from pathlib import Path
from unittest import mock

import pytest

from mfd_core import Upload
from mfd_core.session import kept


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def put(shelf, name="a.csv", size=10):
    entry = kept.Entry(kept.new_id(), name, "", {"k": "3"})
    shelf.add(entry, [Upload(name, b"x" * size)] if size else [])
    return shelf.get(entry.id)


def test_an_entry_is_found_again_by_its_browser_alone(folder):
    entry = put(kept.Shelf("secret"))
    later, other = kept.Shelf("secret"), kept.Shelf("another")
    assert later.entries() == [entry] and later.files(entry) == [Upload("a.csv", b"x" * 10)]
    assert other.entries() == [] and other.get(entry.id) is None
    other.forget(entry.id)
    later.update(dataclasses.replace(entry, view={"k": "4"}))
    assert kept.Shelf("secret").get(entry.id).view == {"k": "4"}
    assert all(path.stat().st_mode & 0o077 == 0 for path in folder.rglob("*"))
    later.forget(entry.id)
    assert not [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["../../up.csv", "..", "C:\\x.csv", "é" * 300 + ".csv", ""])
def test_a_files_name_never_leaves_its_folder(folder, name):
    shelf = kept.Shelf("secret")
    entry = put(shelf, name)
    assert shelf.on_disk(entry) and shelf.files(entry)[0].name == name
    assert Path(shelf.paths(entry)[0]).resolve().parents[1].name == entry.id
    assert shelf.get("..") is None


def test_nothing_is_deleted_to_make_room(monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "1")
    shelf, other = kept.Shelf("secret"), kept.Shelf("another")
    theirs, first = put(other, size=400_000), put(shelf, size=400_000)
    second, huge = put(shelf, size=400_000), put(shelf, size=2_000_000)
    assert "Kept work is full" in shelf.failures[second.id] and shelf.files(second)
    assert "more than the 1.0 MiB" in shelf.failures[huge.id] and shelf.files(huge)
    assert other.entries() == [theirs] and kept.Shelf("secret").entries() == [first]
    shelf.forget(first.id)
    shelf.retry()
    assert kept.Shelf("secret").entries() == [second] and [*shelf.failures] == [huge.id]


def test_any_number_of_views_stay():
    shelf = kept.Shelf("secret")
    views = {put(shelf, size=0).id for _ in range(25)}
    assert {entry.id for entry in kept.Shelf("secret").entries()} == views


def test_a_copy_takes_no_room_and_outlives_its_original(monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "1")
    shelf = kept.Shelf("secret")
    first = put(shelf, size=600_000)
    twin = shelf.copy(first)
    assert shelf.on_disk(put(shelf, size=300_000)) and not shelf.failures
    shelf.forget(first.id)
    assert kept.Shelf("secret").files(twin) == [Upload("a.csv", b"x" * 600_000)]


def test_a_file_system_without_links_gets_a_real_copy(monkeypatch):
    monkeypatch.setattr(os, "link", mock.Mock(side_effect=OSError(errno.EPERM, "No links")))
    shelf = kept.Shelf("secret")
    assert shelf.files(shelf.copy(put(shelf))) == [Upload("a.csv", b"x" * 10)]


def test_what_a_killed_server_left_goes_once_no_one_can_be_writing_it(folder):
    shelf = kept.Shelf("secret")
    entry = put(shelf)
    home = Path(shelf.paths(entry)[0]).parents[1]
    whole = set(folder.rglob("*"))
    (unfinished := home.with_name(kept.new_id()) / "0").mkdir(parents=True)
    drafts = [place / ".0123456789abcdef.part" for place in (home, unfinished)]
    for draft in drafts:
        draft.write_bytes(b"half")
    kept.Shelf("another")
    assert all(draft.exists() for draft in drafts)
    for path in folder.rglob("*"):
        os.utime(path, (1, 1))
    kept.Shelf("another")
    assert set(folder.rglob("*")) == whole


def test_without_a_folder_entries_last_for_the_session(folder, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "0")
    shelf = kept.Shelf("secret")
    assert shelf.files(put(shelf)) and not folder.exists() and not shelf.failures
    monkeypatch.delenv("MFD_KEEP_MB")
    folder.touch()
    entry = put(shelf)
    assert shelf.files(entry) and entry.id in shelf.failures


def test_version_1_of_an_entry_opens_and_a_damaged_one_is_passed_over(folder):
    home = folder / "kept" / "2bb80d537b1da3e38bd30361aa855686" / ("ab" * 16)
    (home / "0").mkdir(parents=True)
    (home / "0" / "x.csv").write_text("1,2")
    stored = {"version": 1, "id": "ab" * 16, "title": "x", "detail": "1 file", "view": {"k": "2"}}
    stored |= {"earlier": [], "files": ["x.csv"], "page": "query", "paths": [], "used": 1.5}
    (home / "entry.json").write_text(json.dumps(stored))
    shelf = kept.Shelf("secret")
    (entry,) = shelf.entries()
    assert entry.view == {"k": "2"} and shelf.files(entry) == [Upload("x.csv", b"1,2")]
    (home / "entry.json").write_text("{")
    assert shelf.entries() == []
