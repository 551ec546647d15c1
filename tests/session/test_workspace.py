import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core import Upload
from mfd_core.analysis import mapping
from mfd_core.io import limits
from mfd_core.session import workspace

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.mfdw"
VERSION_1 = FIXTURE.read_bytes()


def altered(manifest=(), **arrays):
    """The fixture with some keys of its manifest, and some arrays, replaced or (None) removed."""
    with zipfile.ZipFile(io.BytesIO(VERSION_1)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["workspace.json"] = json.dumps(json.loads(members["workspace.json"]) | dict(manifest))
    for name, values in arrays.items():
        members.pop(f"{name}.npy")
        if values is not None:
            np.save(stream := io.BytesIO(), values)
            members[f"{name}.npy"] = values if isinstance(values, bytes) else stream.getvalue()
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def test_version_1_opens_with_all_that_was_saved():
    saved = workspace.load(VERSION_1)
    graphs = saved.graphs
    assert graphs.title == "Four small graphs"
    assert graphs.notes == ("Made up.", "Edges with a negative weight, kept as they are: 1.")
    assert graphs.names.tolist() == ["triangle", "path", "dot", "<b>é</b>"]
    assert graphs.labels.tolist() == [1, 2, 2, 1]
    assert graphs.n_nodes.tolist() == [3, 4, 1, 2]
    assert graphs.adjacency(0).toarray().tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
    assert graphs.weights[6:].tolist() == [0.5, 0.5, -1, -1, 4, 4, 7, 7]
    assert "".join(graphs.edge_labels) == "acabcbddeeffgg"
    assert "".join(graphs.node_names) == "ABCDEFGHIJ"
    assert graphs.node_labels.tolist() == [6, 6, 8, 6, 7, 7, 6, 1, 1, 1]
    np.testing.assert_equal(graphs.node_attributes, np.arange(20.0).reshape(10, 2))
    np.testing.assert_equal(graphs.columns["age"], [30, np.nan, 41.5, 7])
    assert graphs.columns["site"].tolist() == ["x", "y", "x", "=1+1"]
    assert (saved.view["selected"], saved.view["k"]) == ("2.0", "2")
    assert saved.shown.names.tolist() == ["triangle", "path", "<b>é</b>"]
    assert saved.shown.weights.min() == 0.5
    assert saved.map.map.places.tolist() == [[0, 1], [2, 3], [-4, 5]]
    assert saved.map.map.mapped.tolist() == [0, 2]
    assert saved.map.origin == mapping.Origin("mmfd", {"rank": None, "tol": 1e-4}, None, "MDS", 15)


def test_the_saved_map_is_given_only_for_its_own_graphs_and_settings():
    study = mfd.Study.open(FIXTURE)

    def is_saved(graphs, method="mmfd", kind="MDS", **settings):
        return mfd.Study(graphs, method, **settings).map(kind).tolist() == [[0, 1], [2, 3], [-4, 5]]

    assert is_saved(study) and study.map().tolist() == [[0, 1], [2, 3], [-4, 5]]
    assert not is_saved(study, rank=1)
    assert not is_saved(study, method="size")
    assert not is_saved(study, kind="t-SNE")
    assert not is_saved(study, steps=[["prepare", {"absolute": True}]])
    assert not is_saved(study.graphs)


@pytest.mark.parametrize("name", ["families", "no-clusters", "coloured", "edgeless"])
def test_graphs_come_back_equal(name):
    graphs = mfd.as_graphs([np.zeros((1, 1))]) if name == "edgeless" else mfd.builtin_graphs(name)
    back = workspace.load(workspace.to_bytes(workspace.Workspace(graphs, {"k": "3"})))
    assert (back.graphs.digest, back.view, back.map) == (graphs.digest, {"k": "3"}, None)


def test_a_file_that_would_pack_suspiciously_well_still_opens(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_FROM", 1000)
    monkeypatch.setattr(limits, "MAX_RATIO", 2)
    graphs = mfd.synthesize(mfd.Family("complete", 5, (40, 40)))
    back = workspace.load(workspace.to_bytes(workspace.Workspace(graphs, {})))
    assert back.graphs.digest == graphs.digest


def indices(**changes):
    values = [1, 2, 0, 2, 0, 1, 4, 3, 5, 4, 6, 5, 9, 8]
    return np.array([changes.get(f"at{i}", value) for i, value in enumerate(values)])


def test_the_unaltered_copy_opens():
    assert len(workspace.load(altered(indices=indices())).graphs) == 4


FAULTS = {
    "newer MFD Explorer": {"manifest": {"version": workspace.VERSION + 1}},
    "no version": {"manifest": {"version": "1"}},
    "other kind of file": {"manifest": {"format": "x"}},
    "view is not text": {"manifest": {"view": {"k": 2}}},
    "does not fit": {"manifest": {"view": {"steps": '[["keep","9"]]'}}},
    "corrupt": {"manifest": {"map": {"method": "mmfd"}}},
    "indices.npy is missing": {"indices": None},
    "not there": {"indices": indices(at0=2**32 + 1)},
    "a node that is not": {"indices": indices(at0=-1)},
    "joins two graphs": {"indices": indices(at1=5)},
    "loop": {"indices": indices(at0=0)},
    "out of order": {"indices": indices(at0=2, at1=1)},
    "one way": {"indices": indices(at6=6)},
    "indices holds the wrong type": {"indices": indices().astype(float)},
    "labels holds the wrong type": {"labels": np.array([{}, {}, {}, {}], object)},
    "offsets do not": {"offsets": np.array([0, 7, 3, 8, 10])},
    "has no nodes": {"offsets": np.array([0, 3, 3, 8, 10])},
    "indptr does not": {"indptr": np.array([0, 2, 4, 6, 7, 9, 11, 99, 12, 13, 14])},
    "weight is not valid": {"weights": np.full(14, np.nan)},
    "one weight for each": {"weights": np.ones(13)},
    "3 values for 4 graphs": {"labels": np.arange(3)},
    "wrong shape": {"node_attributes": np.zeros((10, 0))},
    "one place for each": {"map_places": np.zeros((4, 2))},
    "not a number": {"map_places": np.full((3, 2), np.nan)},
}


@pytest.mark.parametrize("message", FAULTS)
def test_each_fault_is_named(message):
    with pytest.raises(mfd.InputError, match=message):
        workspace.load(altered(**FAULTS[message]))


def test_a_header_cannot_ask_for_memory():
    header = {"descr": "<i8", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    with pytest.raises(mfd.InputError, match="wrong shape"):
        workspace.load(altered(indices=stream.getvalue()))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_GRAPHS", "MAX_NODES", "MAX_EDGES"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(mfd.InputError, match="too large"):
        workspace.load(VERSION_1)


def test_random_damage_is_refused_or_harmless():
    random, digest = np.random.default_rng(0), workspace.load(VERSION_1).graphs.structure_digest
    refused = 0
    for _ in range(600):
        data = bytearray(VERSION_1)
        data[random.integers(len(data))] ^= 1 << random.integers(8)
        try:
            assert workspace.load(bytes(data)).graphs.structure_digest == digest
        except mfd.InputError:
            refused += 1
    assert refused > 300


def test_a_renamed_and_cut_off_workspace_is_still_known():
    assert workspace.is_workspace(Upload("download.zip", VERSION_1[:200]))
    assert not workspace.is_workspace(Upload("edges.csv", b"1,2"))
    with pytest.raises(mfd.InputError, match="damaged"):
        workspace.load(VERSION_1[:200])
