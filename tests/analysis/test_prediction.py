"""Cross-validation and trained models: what they learn, and what they must not see."""

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.analysis.prediction import predictor, problem
from mfd_core.errors import Caveat
from mfd_core.method.kernels.weisfeiler_lehman import Subtrees


def families(count=12, seed=0):
    """Trees and clustered graphs of the same sizes."""
    sizes = range(12, 12 + count)
    graphs = [nx.barabasi_albert_graph(n, 1, seed=n + seed) for n in sizes]
    graphs += [nx.watts_strogatz_graph(n, 4, 0.1, seed=n + seed) for n in sizes]
    return mfd.as_graphs(graphs).replace(labels=np.repeat(["tree", "ring"], count))


@pytest.mark.parametrize("method", ["probe-mmfd", "wl-oa", "e-oa-sp"])
def test_classes_are_learned_and_new_graphs_labelled(method):
    graphs, new = families(), families(4, seed=99)
    result = mfd.cross_validate(graphs, method=method, folds=4)
    assert (result.task, result.metric, len(result.scores)) == ("classification", "accuracy", 4)
    assert result.mean >= 0.9 and list(result.targets) == list(graphs.labels)
    assert list(mfd.fit_predictor(graphs, method=method).predict(new)) == list(new.labels)


def test_random_targets_score_at_chance_and_the_result_adds_up():
    targets = np.random.default_rng(0).permutation(np.arange(80) % 2)
    result = mfd.cross_validate(families(40), targets, "wl", folds=4, search=True)
    assert result.mean < 0.68
    classes, counts = result.confusion()
    assert list(classes) == [0, 1] and list(counts.sum(axis=1)) == [40, 40]
    assert counts.trace() == 80 - len(result.mistakes) == round(80 * result.mean)
    right = result.targets == result.predictions
    assert list(result.scores) == [right[result.fold == k].mean() for k in range(4)]


def test_amounts_are_regressed_in_their_own_unit():
    graphs = families()
    amounts = 1000.5 + 100.0 * graphs.n_edges
    graphs = graphs.replace(columns={"amount": amounts})
    result = mfd.cross_validate(graphs, "amount", folds=4)
    assert result.metric == "RMSE" and 1 < result.mean < 0.3 * amounts.std()
    forced = mfd.cross_validate(graphs, np.arange(24) // 12, folds=3, task="regression")
    assert forced.task == "regression"


def test_a_fold_is_what_a_model_that_never_saw_it_predicts():
    graphs, test = families(), [0, 5, 13, 20]
    train = np.setdiff1d(np.arange(24), test)
    amounts = np.sqrt(graphs.n_edges)
    for method in ("probe-mmfd", "e-oa"):
        result = mfd.cross_validate(graphs, amounts, method, folds=[test], search=True)
        model = mfd.fit_predictor(graphs[train], amounts[train], method, search=True)
        assert result.predictions == pytest.approx(model.predict(graphs[test]), abs=1e-6)
        assert list(result.tested) == test and result.chosen[0] == pytest.approx(model.chosen)


def test_methods_are_fitted_on_training_graphs_only(monkeypatch):
    graphs, seen, fit = families(), [], problem.fit

    def spy(name, train, *arguments, **settings):
        seen.append(set(train.names))
        return fit(name, train, *arguments, **settings)

    monkeypatch.setattr(problem, "fit", spy)
    result = mfd.cross_validate(graphs, method="e-oa", folds=3)
    assert seen == [set(graphs.names[result.fold != k]) for k in range(3)]


def test_a_method_that_learns_nothing_is_computed_once(monkeypatch):
    calls, compare = [], Subtrees.compare
    monkeypatch.setattr(Subtrees, "compare", lambda *args: calls.append(1) or compare(*args))
    mfd.cross_validate(families(seed=7), method="wl", folds=4)
    assert len(calls) == 1


def test_inner_folds_choose_the_setting_that_works():
    result = mfd.cross_validate(families(), method="wl", folds=3, search={"rounds": [0, 1]}, C=5)
    assert result.chosen == ({"rounds": 1, "C": 5},) * 3


@pytest.mark.parametrize("folds", [3, 50])
def test_groups_stay_whole(folds):
    groups = np.arange(24) % 6
    result = mfd.cross_validate(families(), method="wl", groups=groups, folds=folds)
    assert len(result.scores) == min(folds, 6)
    assert all(len(set(result.fold[groups == group])) == 1 for group in range(6))


@pytest.mark.filterwarnings("error")
def test_tiny_classes_missing_targets_and_identical_graphs():
    result = mfd.cross_validate(families(3), ["a", "a", None, "a", "a", "b"], "size")
    assert list(result.tested) == [0, 1, 3, 4, 5] and 5 in result.mistakes
    same = mfd.fit_predictor([nx.cycle_graph(5)] * 5, [2, 1, 2, 1, 2])
    assert list(same.predict([nx.path_graph(3)])) == [2]


def test_cancelling_keeps_the_finished_folds():
    with pytest.raises(mfd.Cancelled) as caught:
        mfd.cross_validate(families(), folds=4, progress=lambda p: p.stage.startswith("Fold 3"))
    assert len(caught.value.partial.scores) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"targets": [1, 2]}, "for 24 graphs"),
        ({"targets": "absent"}, "no column 'absent'"),
        ({"targets": [1] * 24}, "nothing to predict"),
        ({"task": "regression"}, "needs numbers"),
        ({"folds": 1}, "folds must be"),
        ({"folds": [[0], [0, 1]]}, "distinct positions"),
        ({"groups": [0] * 24}, "two groups"),
        ({"search": {"diffusion": 2}}, "list of values"),
        ({"search": {"diffusion": [-1]}}, "not -1"),
        ({"method": "tf-idf"}, "needs words"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(mfd.InputError, match=message):
        mfd.cross_validate(families(), **arguments)


def test_unseen_labels_are_named_in_whichever_part_of_the_new_graphs_they_are(monkeypatch):
    graphs, new = families(), families(2, seed=99)
    graphs = graphs.replace(node_labels=np.full(graphs.offsets[-1], "C"))
    new = new.replace(node_labels=np.array(["C"] * (new.offsets[-1] - 1) + ["Xe"]))
    model = mfd.fit_predictor(graphs, method="wl-oa")
    monkeypatch.setattr(predictor, "PAIRS", len(graphs))
    with pytest.warns(Caveat, match=f"'Xe': 1 of {new.offsets[-1]}"):
        model.table(new)
