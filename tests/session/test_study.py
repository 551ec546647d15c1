"""`Study` gives the released functions' answers, under defaults and steps of its own."""

import subprocess
import sys
import warnings
from pathlib import Path

import joblib
import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.runtime import cache
from mfd_core.session.study import workspace_of
from tests.shapes import random_graphs

FAMILIES, COLOURED = mfd.builtin_graphs("families"), mfd.builtin_graphs("coloured")
TOYS = mfd.builtin_graphs("toy-cycles")
HEAVY = mfd.as_graphs([1000 * g for g in random_graphs(24, 6, 12)]).replace(labels=[0, 1] * 12)


def test_the_method_comes_from_the_data_and_not_from_the_classes():
    for graphs, method in (FAMILIES, "probe-mmfd"), (COLOURED, "probe-mmfd"):
        study, blind = mfd.Study(graphs), mfd.Study(graphs.replace(labels=None, title="x"))
        assert study.method == blind.method == method and "because" in study.reason
        assert study.cluster().labels.tolist() == blind.cluster().labels.tolist()
    assert mfd.Study(FAMILIES).cluster().labels.max() == 3
    assert mfd.Study(FAMILIES, "wl", rounds=2).settings["rounds"] == 2


def test_a_named_method_has_the_same_settings_everywhere():
    assert mfd.Study(HEAVY, "mfd").settings["beta"] == mfd.suggest_beta(HEAVY) < 0.001
    assert mfd.Study(HEAVY, "mfd", beta=0.1).settings["beta"] == 0.1
    assert mfd.Study(TOYS, "mfd").settings["solver"] == "algorithm-2"
    for graphs in HEAVY, TOYS:
        table = mfd.Study(graphs, "mfd").distances().to_numpy()
        assert (table == mfd.pairwise_distances(graphs, method="mfd")).all()
        kernel = mfd.GraphKernel("mfd").fit_transform(graphs)
        assert (kernel == mfd.kernel_matrix(graphs, method="mfd")).all()
        assert kernel == pytest.approx(np.exp(-((table / (5 * table.mean())) ** 2)))
        two = graphs[[0, 1]]
        assert mfd.align(*two).distance == mfd.pairwise_distances(two, method="mfd")[0, 1]


def test_its_answers_are_the_functions():
    study = mfd.Study(FAMILIES, "mfd", rank=5)
    for algorithm, in_paper in ("spectral", "mfd"), ("k-distributions", "mfd-kd"):
        expected = mfd.cluster(FAMILIES, 3, "mfd", algorithm, rank=5).labels
        assert (study.cluster(3, algorithm).labels == expected).all()
        assert study.cluster(3, in_paper).algorithm == algorithm
    assert (mfd.Study(FAMILIES, "mfd-kd", rank=5).cluster(3).labels == expected).all()
    assert (study.map("MDS") == mfd.graph_map(FAMILIES, "mfd", kind="MDS", rank=5)).all()
    row = mfd.pairwise_distances(FAMILIES, method="mfd", rank=5)[7]
    near = study.neighbours(7, 4)
    assert list(near) == ["position", "name", "distance"]
    assert near["position"].tolist() == np.argsort(row)[1:5].tolist()
    assert near["name"].tolist() == FAMILIES.names[near["position"]].tolist()
    assert study.neighbours(FAMILIES.to_networkx(7))["position"][0] == 7
    findings = mfd.Study(FAMILIES[[0, 1, 2, 0]]).inspect().set_index("finding")
    assert findings["positions"]["Duplicates"] == [0, 3]


def test_one_graph_has_no_neighbours():
    study = mfd.Study(TOYS[0])
    assert study.neighbours(0).empty and study.cluster().labels.tolist() == [0]
    assert study.map().shape == (1, 2)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: mfd.Study(TOYS, "nothing"),
        lambda: mfd.Study(TOYS, rnak=3),
        lambda: mfd.Study([]),
        lambda: mfd.Study(TOYS).neighbours(7),
        lambda: mfd.Study(TOYS).neighbours(TOYS),
        lambda: mfd.Study(TOYS).neighbours(0, 0),
        lambda: mfd.Study(TOYS).cluster(2, "wl"),
        lambda: mfd.Study(TOYS).agreement(mfd.Study(FAMILIES, "wl")),
        lambda: mfd.Study.open("no such file.mfdw"),
        lambda: mfd.Study.open(__file__),
        lambda: mfd.Study(TOYS).save("no such folder/x.mfdw"),
    ],
)
def test_mistakes_get_a_message(mistake):
    with pytest.raises(mfd.InputError):
        mistake()


@pytest.mark.parametrize(
    ("method", "settings"),
    [("mfd", {}), ("mfd", {"attributes": "append"}), ("probe-mmfd", {}), ("e-oa", {}), ("wl", {})],
)
def test_new_columns_names_and_classes_recompute_nothing(method, settings):
    def stages(graphs):
        seen, study = [], mfd.Study(graphs, method, **settings)
        study.cluster(2, progress=seen.append), study.map(progress=seen.append)
        return seen

    cache.clear()
    graphs = COLOURED[::6]
    assert stages(graphs)
    other = graphs.replace(columns={"age": np.arange(20)}, labels=[0, 1] * 10, names=range(20))
    assert not stages(other)


def test_answers_about_classes_follow_the_classes():
    def imbalance(labels):
        found = mfd.Study(FAMILIES.replace(labels=labels)).inspect()
        return found.set_index("finding")["figure"]["Class imbalance"]

    assert (imbalance([0, 1] * 60), imbalance([0, 1, 1] * 40)) == ("1.0 : 1", "2.0 : 1")


def test_new_molecules_get_the_collections_steps(data_dir):
    graphs = mfd.read_graphs(data_dir / "molecules" / "esol.csv")[:250]
    target = next(name for name in graphs.columns if name.startswith("measured"))
    study = mfd.Study(graphs, steps=[["prepare", {"hydrogens": "add"}], ["sample", 249]])
    predicted = study.fit_predictor(target).predict(graphs[:10])
    by_hand = mfd.fit_predictor(study.graphs, target, study.method).predict(
        mfd.prepare(graphs[:10], hydrogens="add")
    )
    assert predicted == pytest.approx(by_hand)
    assert np.std(predicted - graphs.columns[target][:10]) < 0.7
    assert study.neighbours(graphs[3])["distance"][0] < 1e-6
    with pytest.warns(UserWarning, match="skip one of the collection's steps"):
        mfd.Study(study, "mmfd").neighbours(nx.path_graph(3))


@pytest.mark.parametrize("method", ["probe-mmfd", "wl", "e-oa"])
def test_unseen_node_labels_are_a_caveat(method):
    graphs = COLOURED[::6]
    stranger = graphs[0].replace(node_labels=["Xe"] * graphs.n_nodes[0])
    for ask in (
        mfd.Study(graphs, method).neighbours,
        mfd.fit_predictor(graphs, method=method).predict,
        mfd.GraphKernel(method).fit(graphs).transform,
        lambda new: mfd.pairwise_distances(new, graphs, method),
    ):
        with pytest.warns(UserWarning, match="labels that the collection lacks, such as 'Xe'"):
            ask(stranger)
        with warnings.catch_warnings(action="error"):
            ask(graphs[1])
    with warnings.catch_warnings(action="error"):
        mfd.Study(graphs, method, use_labels=False).neighbours(stranger)


SATURABLE = {
    "pairwise_distances": lambda **s: mfd.pairwise_distances(HEAVY, **s),
    "kernel_matrix": lambda **s: mfd.kernel_matrix(HEAVY, **s),
    "cluster": lambda **s: mfd.cluster(HEAVY, 2, **s),
    "mfd-kd": lambda method, **s: mfd.cluster(HEAVY, 2, "mfd-kd", **s),
    "embed": lambda **s: mfd.embed(HEAVY, **s),
    "graph_map": lambda **s: mfd.graph_map(HEAVY, kind="MDS", **s),
    "outlier_scores": lambda **s: mfd.outlier_scores(HEAVY, **s),
    "two_sample_test": lambda **s: mfd.two_sample_test(HEAVY[:9], HEAVY[9:], **s),
    "align": lambda method, **s: mfd.align(HEAVY[0], HEAVY[1], **s),
    "cross_validate": lambda **s: mfd.cross_validate(HEAVY, folds=2, **s),
    "fit_predictor": lambda **s: mfd.fit_predictor(HEAVY, **s),
    "GraphKernel": lambda **s: mfd.GraphKernel(**s).fit_transform(HEAVY),
    "inspect": lambda **s: mfd.Study(HEAVY, **s).inspect(),
    "neighbours": lambda **s: mfd.Study(HEAVY, **s).neighbours(0),
}


@pytest.mark.parametrize("name", SATURABLE)
def test_every_answer_warns_of_a_saturated_kernel(name):
    with pytest.warns(UserWarning, match="saturated") as caught:
        SATURABLE[name](method="mfd", beta=0.1)
    assert name == "GraphKernel" or caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        SATURABLE[name](method="mfd", beta=mfd.suggest_beta(HEAVY))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (None, {"data_weight": 2, "random_state": 4}),
        ("mfd-kd", {"rank": None, "max_iter": 3, "landmarks": 30}),
        ("mmfd", {"attributes": "append", "neighbors": 2}),
    ],
)
def test_a_saved_study_opens_the_same(tmp_path, method, settings):
    done = [["sample", np.int64(70)], ["prepare", {"normalize": "degree"}]]
    study = mfd.Study(COLOURED, method, steps=done, **settings)
    study.save(tmp_path / "s.mfdw")
    back = mfd.Study.open(tmp_path / "s.mfdw")
    assert (back.opened.digest, back.graphs.digest) == (COLOURED.digest, study.graphs.digest)
    assert repr(back).replace(back.reason, "") == repr(study).replace(study.reason, "")
    assert back.cluster(3).algorithm == study.cluster(3).algorithm
    mfd.Study(back, back.method).save(tmp_path / "s.mfdw")
    assert mfd.Study.open(tmp_path / "s.mfdw").settings == mfd.Study(back, back.method).settings


def test_the_version_1_workspace_opens_and_saves_as_a_study(tmp_path):
    mfd.Study.open(Path(__file__).parents[1] / "fixtures" / "version-1.mfdw").save(tmp_path / "x")
    study = mfd.Study.open(tmp_path / "x")
    assert study.graphs.names.tolist() == ["triangle", "path", "<b>é</b>"]
    assert study.cluster().n_clusters == 2 and study.map().tolist() == [[0, 1], [2, 3], [-4, 5]]
    assert workspace_of(study).view["selected"] == "2.0"


def test_results_print_as_short_tables():
    graphs = FAMILIES.replace(title="<b>x</b>")
    study, fit = mfd.Study(graphs), mfd.align(graphs[0], graphs[40])
    clusters, matched = study.cluster(40), mfd.match_nodes(graphs[:5])
    results = [
        *(study, clusters, study.describe(clusters)[0], fit, fit.runs[0], fit.steps[0]),
        *(matched, matched.hierarchy, mfd.match_nodes(graphs, method="mfd-emd")),
        *(mfd.node_cloud(graphs[:5]), mfd.two_sample_test(graphs[:30], graphs[30:])),
        *(study.cross_validate(folds=2), study.fit_predictor(), mfd.methods()["e-oa"]),
        *(study.place(graphs, clusters, study.map("MDS")), study.describe(clusters)),
    ]
    for result in results:
        text, page = repr(result), result._repr_html_()
        assert text.count("\n") < 18 and len(text) < 1200 and "array([" not in text, text
        assert page.startswith("<table>") and "<b>" not in page
    assert f"{fit.distance:.4f}" in repr(fit)


def test_described_clusters_are_a_tuple_that_prints_one_row_each():
    study = mfd.Study(FAMILIES)
    few, many = (study.describe(study.cluster(k)) for k in (3, 14))
    assert isinstance(few, tuple) and few == tuple(few)
    rows = [row.split() for row in repr(few).splitlines()[1:]]
    assert rows == [f"{each.title} {len(each.members)} graphs".split() for each in few]
    assert repr(many).endswith(" 14 clusters in all")


def test_studies_and_predictors_can_be_stored_with_joblib(tmp_path):
    study = mfd.Study(COLOURED[::4], steps=[["prepare", {"normalize": "degree"}]])
    model = study.fit_predictor()
    joblib.dump((study, model), tmp_path / "own.joblib")
    study_back, model_back = joblib.load(tmp_path / "own.joblib")
    assert study_back.neighbours(0).equals(study.neighbours(0))
    assert (model_back.predict(COLOURED) == model.predict(COLOURED)).all()


def test_importing_the_package_loads_nothing_heavy():
    code = (
        "import sys, mfd_core; mfd_core.Study; print({'sklearn', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_saving_replaces_no_other_kind_of_file(tmp_path):
    (table := tmp_path / "ten.csv").write_text("a,b\nb,c\n")
    with pytest.raises(mfd.InputError, match="exists and is not a workspace"):
        mfd.Study(TOYS).save(table)
    with pytest.raises(mfd.InputError, match=r"ten\.csv is not a workspace"):
        mfd.Study.open(table)
    assert table.read_text() == "a,b\nb,c\n"
    for method in "wl", "mfd":
        mfd.Study(TOYS, method).save(tmp_path / "any name")
    assert mfd.Study.open(tmp_path / "any name").method == "mfd"


def test_neighbours_take_a_name():
    study = mfd.Study(FAMILIES, steps=[["prepare", {"binarize": True}], ["sample", 50]])
    assert study.neighbours(str(study.graphs.names[4])).equals(study.neighbours(4))
    with pytest.raises(mfd.InputError, match="0 graphs are named 'nobody'"):
        study.neighbours("nobody")
    assert "binarize=True; took a sample of 50" in repr(study)


def test_a_mistyped_step_is_answered_with_the_names_that_exist():
    with pytest.raises(mfd.InputError, match=r"no step 'largest'.*largest_component"):
        mfd.Study(TOYS, steps=[["prepare", {"largest": True}]])
