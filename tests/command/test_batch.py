import io
import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from cachetools import LRUCache

import mfd_core as mfd
from mfd_core import api
from mfd_core.command import batch
from mfd_core.command.main import main
from mfd_core.command.terminal import Bar
from mfd_core.io import export
from mfd_core.runtime import cache
from mfd_core.runtime.work import Progress


@pytest.fixture
def toy(tmp_path):
    graphs = mfd.builtin_graphs("toy-stars").replace(
        names=["=1+1", "b", "c", "d"], labels=[0, 0, 1, 1]
    )
    mfd.write_graphs(graphs, tmp_path / "toy.zip")
    return graphs, str(tmp_path / "toy.zip")


def test_cluster_writes_csv_and_reports_scores(toy, capsys):
    assert main(["cluster", toy[1], "-k", "2", "--rank", "1"]) == 0
    output = capsys.readouterr()
    table = pd.read_csv(io.StringIO(output.out))
    assert table["cluster"].tolist() == mfd.cluster(toy[0], 2, rank=1).labels.tolist()
    assert not table["name"][0].startswith("=")
    assert "ACC 100.00%" in output.err and "size and density" in output.err
    assert "Method: probe-mmfd" in output.err and "%|" not in output.err  # A pipe gets no bar.


def test_distances_and_embed_write_npy_and_csv(toy, tmp_path):
    options = ["--method", "mfd", "--beta", "0.5", "--rank", "full", "--set", "max_iter=3"]
    assert main(["distances", toy[1], *options, "-o", str(tmp_path / "d.npy")]) == 0
    expected = mfd.pairwise_distances(toy[0], method="mfd", beta=0.5, rank=None, max_iter=3)
    assert (np.load(tmp_path / "d.npy") == expected).all()
    assert main(["embed", toy[1], "-o", str(tmp_path / "e.csv")]) == 0
    assert list(pd.read_csv(tmp_path / "e.csv")["x1"]) == pytest.approx(mfd.mmfd_embedding(toy[0]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rank", "many"], "not 'many'"),
        (["--rank", str(10**30)], "rank is too large"),
        (["--method", "nothing"], "no method 'nothing'"),
        (["-o", "out.txt"], ".csv or .npy"),
        (["--read", "colour=1"], "--read has no 'colour'"),
        (["missing.csv"], "missing.csv"),
    ],
)
def test_mistakes_get_a_message(toy, capsys, options, message):
    assert main(["embed", toy[1], *options]) == 2
    assert message in capsys.readouterr().err


def test_the_app_is_not_started_on_a_missing_path(capsys):
    assert main(["missing.zip"]) == 2
    assert "missing.zip: there is no such file" in capsys.readouterr().err


def test_an_output_that_is_also_an_input_is_refused(tmp_path, capsys):
    folder, text = tmp_path / "in", "graph,source,target\na,1,2\nb,1,2\nb,2,3\n"
    folder.mkdir()
    edges, labels = folder / "edges.csv", tmp_path / "labels.csv"
    edges.write_text(text)
    labels.write_text("name,class\na,x\nb,y\n")
    (tmp_path / "link.csv").symlink_to(edges)
    for given, output in (
        ([edges], edges),
        ([edges], tmp_path / "link.csv"),
        ([folder], edges),
        ([edges, "--read", f"labels={labels}"], labels),
    ):
        assert main(["cluster", *map(str, given), "-k", "2", "-o", str(output)]) == 2
        assert "is also an input" in capsys.readouterr().err
    assert edges.read_text() == text and labels.read_text().startswith("name,class")


def test_an_unwritable_output_is_noticed_before_the_work(toy, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(batch, "read_graphs", lambda *_: pytest.fail("The work began."))
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "dangling.csv").symlink_to(tmp_path / "absent" / "x.csv")
    for name in "folder.csv", "dangling.csv":
        assert main(["embed", toy[1], "-o", str(tmp_path / name)]) == 2
        assert f"{name} cannot be written" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".csv", ".npy"])
@pytest.mark.parametrize("command", [["cluster", "-k", "2"], ["distances"], ["embed"]])
def test_an_output_left_among_the_inputs_is_not_read_as_a_graph(tmp_path, command, suffix):
    for size in range(3, 8):
        (tmp_path / f"g{size}.txt").write_text("".join(f"{i} {i + 1}\n" for i in range(size + 2)))
    output, results = tmp_path / f"out{suffix}", []
    for _ in range(2):
        assert main([*command, str(tmp_path), "-o", str(output), "--quiet"]) == 0
        results.append(output.read_bytes())
    assert results[0] == results[1] and len(mfd.read_graphs(tmp_path)) == 5


def test_a_large_matrix_is_held_once_and_written_in_pieces(tmp_path, monkeypatch):
    graphs = mfd.builtin_graphs("families")[np.arange(1500) % 120]
    expected = mfd.pairwise_distances(graphs[:40])
    cache.clear()
    monkeypatch.setattr(cache, "_entries", LRUCache(2**22, getsizeof=lambda entry: entry[1]))
    tracemalloc.start()
    size = mfd.pairwise_distances(graphs).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * size
    monkeypatch.setattr(export, "PIECE_CELLS", 130)
    mfd.write_graphs(graphs[:40], tmp_path / "g.zip")
    assert main(["distances", str(tmp_path / "g.zip"), "-o", str(tmp_path / "d.csv")]) == 0
    np.testing.assert_allclose(pd.read_csv(tmp_path / "d.csv", index_col=0), expected, atol=1e-9)


def test_running_out_of_memory_is_a_message(tmp_path, monkeypatch, capsys):
    (tmp_path / "g.txt").write_text("1 2\n")
    monkeypatch.setattr(api, "pairwise_distances", lambda *_, **__: np.empty((2**30, 2**20)))
    assert main(["distances", str(tmp_path / "g.txt")]) == 2
    assert "not enough memory" in capsys.readouterr().err


def test_the_bar_moves_in_a_slow_stage_that_follows_a_quick_one(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    bar = Bar(quiet=False)
    for stage, done in ("Quick", 0), ("Quick", 100), ("Slow", 0), ("Slow", 1):
        time.sleep(2 * bar.bar.mininterval)
        bar.show(Progress(stage, done, 100))
    bar.bar.close()
    assert "Slow:   1%" in capsys.readouterr().err


def test_csv_on_standard_output_is_the_same_on_windows(tmp_path, monkeypatch):
    mfd.write_graphs(
        mfd.builtin_graphs("toy-stars")[:2].replace(names=["β", "é"]), tmp_path / "g.zip"
    )
    sent = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(sent, "cp1252", newline="\r\n"))
    assert main(["distances", str(tmp_path / "g.zip")]) == 0
    assert sent.getvalue().startswith("graph,β,é\r\nβ,0".encode())


def test_flags_overrule_the_reader(tmp_path, capsys):
    (path := tmp_path / "mail.csv").write_text(
        "graph,sender,receiver\nx,a,b\nx,a,c\nx,a,c\ny,b,a\ny,c,a\n"
    )

    def distance(*flags):
        output = str(tmp_path / "d.npy")
        assert main(["distances", str(path), "--method", "probe-mmfd", "-o", output, *flags]) == 0
        return np.load(output)[0, 1]

    assert distance("--repeats", "mean") > 1e-3 and "Directed: " in capsys.readouterr().err
    assert distance("--undirected") > 1e-3 and "Undirected: " in capsys.readouterr().err
    assert distance("--undirected", "--repeats", "mean") == pytest.approx(0, abs=1e-6)
    with pytest.raises(SystemExit):
        distance("--directed", "--undirected")
