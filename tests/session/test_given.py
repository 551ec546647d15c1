"""The user's own embedding or distances, and a column of a model's predictions."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

import mfd_core as mfd
from tests.driver import Page

FAMILIES = mfd.builtin_graphs("families")
#: Two clouds, which have nothing to do with the graphs' shapes.
SIDE = np.arange(120) % 2
POINTS = np.random.default_rng(0).normal(size=(120, 5)) + 8 * SIDE[:, None]
MATRIX = cdist(POINTS, POINTS)
ORDER = np.random.default_rng(1).permutation(120)


def csv(frame, **how):
    return mfd.Upload("own.csv", frame.to_csv(**how).encode())


def npy(values):
    np.save(file := io.BytesIO(), values)
    return mfd.Upload("own.npy", file.getvalue())


def npz(*values):
    np.savez_compressed(file := io.BytesIO(), *values)
    return mfd.Upload("own.npz", file.getvalue())


NAMED = pd.DataFrame(POINTS, FAMILIES.names).iloc[ORDER]
SQUARE = pd.DataFrame(MATRIX, FAMILIES.names, FAMILIES.names)


@pytest.mark.parametrize(
    "given",
    [
        {"points": POINTS},
        {"points": npy(POINTS)},
        {"points": npz(POINTS)},
        {"points": NAMED},
        {"points": csv(NAMED)},
        {"points": csv(NAMED.add_prefix("e").assign(label=SIDE), sep=";", decimal=",")},
        *({"points": csv(pd.DataFrame(POINTS), index=a, header=b)} for a in (0, 1) for b in (0, 1)),
        {"points": csv(pd.DataFrame(POINTS).iloc[ORDER])},
        {"points": csv(NAMED.add_prefix("e").assign(y_true=SIDE, loss=POINTS[:, 0] ** 2))},
        {"points": csv(pd.DataFrame(POINTS).assign(graph_idx=range(120)).iloc[ORDER], index=False)},
        {
            "points": csv(
                pd.DataFrame(POINTS), sep=" ", index=False, header=False, float_format="%.18e"
            )
        },
        {"distances": MATRIX},
        {"distances": pdist(POINTS)},
        {"distances": csv(SQUARE.iloc[ORDER, ::-1])},
        {"distances": csv(pd.DataFrame(MATRIX))},
    ],
)
def test_every_form_gives_the_same_distances(given):
    assert np.allclose(mfd.Study(FAMILIES, "given", **given).distances(), MATRIX)


@pytest.mark.parametrize("given", [{"points": POINTS}, {"distances": MATRIX}])
def test_it_lies_under_every_answer_and_in_the_workspace(given, tmp_path):
    study = mfd.Study(FAMILIES.replace(columns={"side": SIDE}), "given", **given)
    assert mfd.clustering_scores(SIDE, study.cluster(2).labels).acc == 1
    assert study.test({"side": 1}).p_value == 0.001 and study.test("class").p_value > 0.05
    assert study.cross_validate("side", folds=3).auc == 1 and len(study.inspect())
    assert abs(study.agreement(mfd.Study(study, "mmfd")).iloc[0, 1]) < 0.1
    steps = [["keep", "7.3.50.4"], ["prepare", {"largest_component": True}]]
    mfd.Study(study, "given", steps=steps).save(tmp_path / "w.mfdw")
    again = mfd.Study.open(tmp_path / "w.mfdw")
    assert again.method == "given"
    assert np.allclose(again.distances(), MATRIX[np.ix_(*[[7, 3, 50, 4]] * 2)])
    with pytest.raises(mfd.InputError, match="no place"):
        study.neighbours(FAMILIES[0])


def test_windows_can_have_their_own_points():
    study = mfd.Study(FAMILIES[0], steps=[["split", {"by": "ego"}]])
    points = np.arange(len(study.graphs))
    assert mfd.Study(study, "given", points=points).distances().iloc[0, 5] == 5


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"points": POINTS[1:]}, r"shape \(119, 5\), for 120 graphs"),
        ({"points": csv(NAMED.drop("Tree 1"))}, "own.csv: .* no row of its own for .*Tree 1"),
        ({"points": np.where(POINTS[2, 1] == POINTS, np.nan, POINTS)}, "Row 3, column 2"),
        ({"distances": np.exp(-MATRIX)}, "similarities"),
        ({"distances": np.triu(MATRIX)}, "mirror image"),
        ({"points": POINTS, "distances": MATRIX}, "either"),
    ],
)
def test_what_does_not_fit_is_named(given, cause):
    with pytest.raises(mfd.InputError, match=cause):
        mfd.Study(FAMILIES, "given", **given)


def test_an_upload_reaches_every_page():
    page = Page().open("data", data="families", open="Your own model", selected="1.2.3.4.5")
    assert "119" in page.upload(("short.npy", npy(POINTS[1:]).data)).app.error[0].value
    page.upload(("own.csv", csv(NAMED).data))
    page = Page(page.cookies).open("clusters", **page.view)
    assert "Isolate 5 graphs" in page.text
    assert mfd.clustering_scores(SIDE, page.code()["clusters"].labels).acc == 1
    for path in "distances", "compare", "pair", "groups", "inspection", "export":
        assert not page.go(path).app.error and page.view["method"] == "given"
    assert "given" in page.go("predict").click("Run").script()


def test_pins_under_one_model_stay_behind_when_another_comes():
    page = Page().open("groups", data="families").pin("shape")
    page.go("data").set("Open", "Your own model").upload(("a.npy", npy(POINTS).data))
    page.go("groups").pin("first model").go("data").set("Open", "Your own model")
    assert "1 pin would not hold" in page.upload(("b.npy", npy(POINTS[ORDER]).data)).text
    notes = lambda: [x.value for x in page.go("export").controls if x.label == "Note"]  # noqa: E731
    assert notes() == ["shape"] and page.click("Back to") and notes() == ["shape", "first model"]


def test_a_column_of_predictions_gives_its_errors():
    guessed = np.where(FAMILIES.labels == "Tree", "Geometric", FAMILIES.labels)
    edges = FAMILIES.n_edges + 0.5
    columns = {"predicted": guessed, "size": edges, "y_pred": edges + np.arange(120) / 10}
    study = mfd.Study(FAMILIES.replace(columns=columns | {"predator": guessed}))
    errors = study.graphs.columns
    assert ((errors["error of predicted"] == "wrong") == (FAMILIES.labels == "Tree")).all()
    assert np.flatnonzero(errors["error of y_pred"] == "far too high").tolist() == [
        *range(108, 120)
    ]
    assert "error of predator" not in errors
    assert study.test({"error of predicted": "wrong"}).p_value == 0.001
