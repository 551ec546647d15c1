"""The first screen says only what is true."""

import io

import networkx as nx
import numpy as np

import mfd_core as mfd


def blob():
    graphs = [nx.gnp_random_graph(20 + seed % 41, 0.15, seed) for seed in range(150)]
    return "blob.g6", b"".join(nx.to_graph6_bytes(graph, header=False) for graph in graphs)


def test_a_blob_is_called_slices(page):
    page.open("data").upload(blob()).go("clusters")
    assert "slices of a continuum" in page.text and "Probe MMFD cannot see" in page.text
    assert "Cluster 1 (a slice)" in page.text and "Cluster 1 ·" not in page.text


def test_mmfd_is_one_click_away_and_its_map_is_mfds(page):
    page.open().click("MMFD")
    assert page.view["method"] == "mmfd" and "t-SNE map of MFD, since MMFD" in page.text
    assert "Largest class" in page.text
    expected = mfd.Study(mfd.builtin_graphs("families"), "mfd").map()
    assert page.code()["places"].tolist() == expected.tolist()
    assert page.click("Probe MMFD").view["method"] == "probe-mmfd"


def test_a_workspace_keeps_the_map_that_was_shown(page, tmp_path):
    (path := tmp_path / "line.mfdw").write_bytes(
        page.open("export", method="mmfd").download("Work")
    )
    study = mfd.Study.open(path)
    assert study.method == "mmfd" and study._source.map.origin.method == "mfd"


def test_an_amount_is_never_shown_as_a_class(page):
    values = np.random.default_rng(0).random(30)
    rows = "".join(f"{'C' * (i + 1)}O,{value}\n" for i, value in enumerate(values))
    page.open("data").upload(("potency.csv", f"smiles,y\n{rows}"))
    assert "Values of y" in page.text and f"y {values[0]:.3g}" in page.text
    page.go("clusters").gesture([3])
    assert f"y {values[3]:.3g}" in page.text and "class 0." not in page.text
    assert b"class" not in io.BytesIO(page.download("Assignments")).readline()


def test_the_audit_leads_with_the_worst_and_folds_the_clean(page, data_dir, tmp_path):
    path = tmp_path / "bbbp.mfdw"
    mfd.Study(mfd.read_graphs(data_dir / "ogb" / "ogbg_molbbbp")).save(path)
    page.open("data").upload(path).go("inspection")
    cards = [line for line in page.text.splitlines() if "-badge[" in line]
    assert "Serious" in cards[0] and "Classes differ across the split" in cards[0]
    assert {f"finding-{k + 1}" for k in range(len(cards))} <= set(page.charts)
    assert page.text.count("Checked, and nothing found") == 1 and "cliffs" in page.charts


def test_predict_shows_the_given_split_beside_cross_validation(page, tmp_path):
    graphs = mfd.builtin_graphs("families")
    split = np.where(np.arange(len(graphs)) % 4, "train", "test")
    mfd.Study(graphs.replace(columns={"split": split})).save(path := tmp_path / "split.mfdw")
    page.open("data").upload(path).go("predict").set("Folds", "2").click("Run")
    table = page.table().set_index("method")
    given = mfd.cross_validate(
        graphs.replace(columns={"split": split}), method="size-density", folds="split"
    )
    assert table["on the given split"].iloc[-1] == round(100 * given.mean, 1)
    assert "On the given split it gets" in page.text
