"""Workspaces and links replay seeded steps, which must give the same graphs in every release."""

import pytest

import mfd_core as mfd
from mfd_core.datasets.synthesis import to_recipe
from mfd_core.session import selection, source, steps
from mfd_core.session.questions import Transcript

TOYS = mfd.builtin_graphs("toy-cycles")


def test_a_sample_is_always_the_same():
    assert list(steps.apply(TOYS, ["sample", 3]).names) == ["G4", "G5", "G7"]


def test_noisy_copies_are_always_the_same():
    copy = steps.apply(TOYS, ["noisy", 6, {"count": 2, "rewire": 0.5}]).to_networkx(1)
    assert list(copy.edges) == [(0, 6), (1, 2), (1, 4), (1, 7), (2, 4), (2, 7), (3, 7), (4, 5)]


@pytest.mark.parametrize("chosen", [[3, 1], list(range(0, 900, 7))])
def test_sets_of_graphs_survive_as_text(chosen):
    assert selection.unpack(selection.pack(chosen), 900).tolist() == chosen
    assert not len(selection.unpack("zzz!", 900)) and not len(selection.unpack("-1.900", 900))


def test_the_script_rebuilds_synthesized_and_changed_data():
    families = [mfd.Family("tree", 9, (5, 9)), mfd.Family("cycle", 5, (4, 8))]
    done = [["sample", 8], ["keep", "5.1.2"], ["noisy", 1, {"count": 6, "add": 0.5}]]
    done += [["keep", "0.5"], ["prepare", {"normalize": "max"}]]
    graphs = mfd.synthesize(families, random_state=3)
    for step in done:
        graphs = steps.apply(graphs, step)
    variables = {}
    study = mfd.Study(source.named(to_recipe(families, random_state=3)), steps=done)
    (asked := Transcript()).about(study)
    exec(asked.script(), variables)
    assert variables["study"].graphs.digest == graphs.digest


@pytest.mark.parametrize(
    "faulty", [[["prepare", {"shell": 1}]], [["keep", "99"]], ["sample", 3], "sample", [[object()]]]
)
def test_a_faulty_step_is_refused(faulty):
    with pytest.raises(mfd.InputError):
        mfd.Study(TOYS, steps=faulty)


def test_graphs_are_traced_back_through_the_steps():
    done = [["sample", 5], ["prepare", {"binarize": True}], ["keep", "3.0"]]
    made, positions = steps.trace(TOYS, done)
    assert not made and TOYS.names[positions].tolist() == steps.apply_all(TOYS, done).names.tolist()
    made, positions = steps.trace(TOYS, [["noisy", 0, {"count": 4}], ["keep", "2"]])
    assert made and positions.tolist() == [2]


def test_a_named_selection_is_not_explained_by_its_own_name():
    graphs = mfd.builtin_graphs("families")
    trees = graphs.labels == "Tree"
    study = mfd.Study(graphs, steps=[["name", "mine", selection.pack(trees.nonzero()[0])]])
    assert list(study.explain(trees).columns["column"]) == ["class"]
    trees[0] = False
    assert set(study.explain(trees).columns["column"]) == {"class", "mine"}
