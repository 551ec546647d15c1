import gzip
import io
import tarfile
import zipfile

import pandas as pd
import pytest

from mfd_core import InputError, Upload, read_graphs
from mfd_core.io import limits
from mfd_core.io.read import read_report

PATH, RING = b"a b\nb c\n", b"a b\nb c\nc d\nd a\n"
TREE = {
    "set/paths/g1.txt": PATH,
    "set/paths/g10.txt": PATH,
    "set/paths/g2.txt.gz": gzip.compress(PATH),
    "set/rings/g1.txt": RING,
    "set/README": b"These are my graphs.",
    "set/rings/g1.txt~": RING,
    "set/.DS_Store": b"\0\0\0\1Bud1",
    "set/results.bin": b"\0\1\2",
    "__MACOSX/set/._g1.txt": b"\0\5\x16\7",
}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        link = tarfile.TarInfo("set/link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "paths/g1.txt"
        archive.addfile(link)
    return stream.getvalue()


def test_folders_and_archives_give_classes(tmp_path):
    for name, data in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    nested = zipped({"inner.tgz": tarred(TREE)})
    for source in tmp_path, *(Upload("x", d) for d in (zipped(TREE), tarred(TREE), nested)):
        graphs = read_graphs(source)
        assert graphs.names.tolist() == ["paths/g1", "g2", "g10", "rings/g1"]
        assert graphs.labels.tolist() == ["paths", "paths", "paths", "rings"]
        assert graphs.n_edges.tolist() == [2, 2, 2, 4]
        assert "README" in graphs.notes[-1]


def test_one_bad_file_is_named_and_the_rest_load():
    files = [Upload("a.txt", PATH), Upload("b.csv", b"a,b,inf"), Upload("c.zip", zipped(TREE)[:99])]
    report = read_report(files)
    assert report.graphs.names.tolist() == ["a"]
    assert sorted(problem[:5] for problem in report.problems) == ["b.csv", "c.zip"]
    with pytest.raises(InputError, match=r"b\.csv: line 1"):
        read_graphs(files)


def test_labels_join_by_name():
    files = [Upload("s1.txt", PATH), Upload("s2.txt", RING), Upload("s3.txt", RING)]
    table = b"age,file,diagnosis\n30,S2.txt,ill\n41,s1.txt,well\n"
    frame = pd.read_csv(io.BytesIO(table))
    for graphs in (
        read_graphs(files, labels=Upload("t.csv", table)),
        read_graphs(files, labels=frame.set_index("file")),
        read_graphs(files, labels={"s2": "ill", "s1": "well"}),
        read_graphs([*files, Upload("people.csv", table)]),
        read_graphs([*files, Upload("labels.csv", b"s2,ill\ns1,well\n")]),
        read_graphs([*files, Upload("x.csv", b"graph,label\ns2,ill\ns1,well\n")]),
    ):
        assert graphs.labels.tolist() == ["well", "ill", "unlabelled"]
        assert "s3" in graphs.notes[-1]
    assert read_graphs(files[:2], labels=frame, label="age").labels.tolist() == [41, 30]
    with pytest.raises(InputError, match="no column holds"):
        read_graphs(files, labels={"x": 1})
    with pytest.raises(InputError, match="listed twice"):
        read_graphs(files, labels=Upload("t.csv", table + b"3,s1.txt,ill\n"))


def test_uploads_never_touch_a_path(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    (tmp_path / "real.txt").write_bytes(RING)
    assert read_graphs(Upload(str(tmp_path / "real.txt"), PATH)).n_edges.tolist() == [2]
    assert len(read_graphs(Upload("x.zip", zipped({"../out.txt": PATH})))) == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["real.txt", "work"]


def test_open_files_and_missing_paths(tmp_path):
    (tmp_path / "g.txt").write_bytes(RING)
    with (tmp_path / "g.txt").open("rb") as file:
        assert read_graphs(file).names.tolist() == ["g"]
    with pytest.raises(InputError, match="no such file"):
        read_graphs(tmp_path / "absent")


def test_bombs_and_deep_nesting_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_FROM", 2**20)
    for data in gzip.compress(bytes(2**22)), zipped({"g.txt": bytes(2**22)}):
        with pytest.raises(InputError, match="200 times"):
            read_graphs(Upload("bomb", data))
    data = PATH
    for _ in range(limits.MAX_NESTING + 1):
        assert len(read_graphs(Upload("deep", data))) == 1
        data = zipped({"inner": data})
    with pytest.raises(InputError, match="inside one another"):
        read_graphs(Upload("deep", data))


@pytest.mark.parametrize(
    ("limit", "value", "what"),
    [
        ("BYTES", 20, "bytes"),
        ("GRAPHS", 3, "graphs"),
        ("NODES", 12, "nodes"),
        ("FILES", 3, "files"),
    ],
)
def test_limits_hold_for_all_files_together(monkeypatch, limit, value, what):
    monkeypatch.setattr(limits, f"MAX_{limit}", value)
    with pytest.raises(InputError, match=f"too many {what}"):
        read_graphs([Upload(f"g{i}", RING) for i in range(4)])
