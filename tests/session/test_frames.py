"""Frames for the sliders, and the first look on a start with nothing compiled."""

import base64
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from plotly.io.json import to_json_plotly

import mfd_core as mfd
from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.plots.matrices import toy_traces
from mfd_core.runtime.work import QUIET
from mfd_core.session import frames

UNCOMPILED = """
import json, numpy as np, mfd_core as mfd
from mfd_core.datasets.built_in import builtin_graphs
from mfd_core.runtime import cache, compiled
from mfd_core.session import first_look

looks = []
for name, method, settings in json.loads(input()):
    study = mfd.Study(builtin_graphs(name), method, **settings)
    table = first_look.table(study, np.arange(4))
    looks.append([first_look.line(study).tolist(), [list(x.text) for x in table.data[1:]]])
print(json.dumps([looks, compiled.compilations(), [key[0] for key in cache._entries]]))
"""


def frames_of(sweep):
    reel = json.loads(frames.compute([sweep], QUIET))[sweep.key]
    return {stop: json.loads(reel["pictures"][i]) for stop, i in reel["index"].items()}


def test_every_frame_of_the_line_is_the_librarys():
    graphs = builtin_graphs("families")
    lines = frames_of(frames.of_line(mfd.Study(graphs, "mfd", rank=11)))
    assert {"1", "11", "64", "full rank"} <= lines.keys()
    for words, line in lines.items():
        expected = mfd.mmfd_embedding(graphs, None if words == "full rank" else int(words))
        assert base64.b64decode(line) == expected.astype("<f4").tobytes(), words


@pytest.mark.parametrize("solver", ["compiled", "algorithm-2"])
def test_every_frame_of_a_table_is_the_librarys(solver):
    graphs, chosen = builtin_graphs("toy-cycles"), np.array([0, 2, 5])
    study = mfd.Study(graphs, "mfd", solver=solver)
    sweep = frames.of_table(study, study, chosen)
    tables = frames_of(sweep)
    assert len(tables) == sweep.count > 200
    for words, table in tables.items():
        rank, beta = words.split("|")
        rank = None if rank == "full rank" else int(rank)
        distances = mfd.Study(graphs, "mfd", solver=solver, rank=rank, beta=float(beta)).distances
        expected = toy_traces(graphs.names[chosen], distances(chosen).to_numpy())
        assert table["mfd"]["data"] == json.loads(to_json_plotly(expected)), words


def test_frames_are_known_by_all_but_the_sliders():
    def key(**settings):
        study = mfd.Study(builtin_graphs("toy-cycles"), "mfd", **settings)
        return frames.of_table(study, study, np.arange(7)).key

    assert key() == key(rank=3, beta=1) != key(max_iter=1)


def test_frames_are_bounded_and_the_nearest_come_first(monkeypatch):
    study = mfd.Study(builtin_graphs("families"), "mmfd", rank=5)
    monkeypatch.setattr(frames, "MAX_BYTES", 2300)
    assert {"4", "5"} <= frames_of(frames.of_line(study)).keys() <= {"4", "5", "6"}
    monkeypatch.setattr(frames, "MAX_GRAPHS", 100)
    assert frames.compute([frames.of_line(study)], QUIET) == "{}"


def test_the_first_look_compiles_nothing_keeps_nothing_and_agrees(tmp_path):
    cases = [
        (name, method, settings)
        for name in ("toy-cycles", "toy-stars")
        for method, settings in [
            ("mmfd", {}),
            ("mmfd", {"rank": 2}),
            ("mfd", {"rank": 3, "beta": 1}),
        ]
    ]
    run = subprocess.run(
        [sys.executable, "-c", UNCOMPILED],
        input=json.dumps(cases),
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert not run.returncode, run.stderr
    looks, compilations, kept = json.loads(run.stdout)
    assert compilations == 0 and not {"g", "partial sums", "canonical"} & set(kept)
    for (name, method, settings), (line, table) in zip(cases, looks, strict=True):
        graphs = builtin_graphs(name)
        np.testing.assert_allclose(line, mfd.mmfd_embedding(graphs, settings.get("rank")), 1e-10)
        distances = mfd.Study(graphs, method, **settings).distances(np.arange(4)).to_numpy()
        assert table == [x["text"] for x in toy_traces(graphs.names[:4], distances)[1:]]
