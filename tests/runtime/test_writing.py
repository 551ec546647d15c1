"""A file is replaced whole, or not at all."""

import errno
import os

import pytest

import mfd_core as mfd
from mfd_core.command.main import main
from mfd_core.runtime import writing

TOYS = mfd.builtin_graphs("toy-stars")


def command(path):
    if main(["embed", str(path.parents[1] / "toys.zip"), "-o", str(path)]):
        raise mfd.InputError


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("x.zip", lambda path: mfd.write_graphs(TOYS, path)),
        ("x.mfdw", lambda path: mfd.Study(TOYS).save(path)),
        ("x.csv", command),
        ("x.npy", command),
    ],
)
def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch, name, write):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    mfd.write_graphs(TOYS, tmp_path / "toys.zip")
    (tmp_path / "out").mkdir()
    (path := tmp_path / "out" / name).write_bytes(b"old")
    with monkeypatch.context() as patch, pytest.raises(mfd.InputError):
        patch.setattr(os, "fsync", full)
        write(path)
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]
    write(path)
    assert path.read_bytes() != b"old" and list(path.parent.iterdir()) == [path]


def test_links_and_permissions_stay(tmp_path):
    (target := tmp_path / "real").write_bytes(b"old")
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to(target)
    writing.write(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new"
    assert target.stat().st_mode & 0o777 == 0o640
