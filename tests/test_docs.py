"""The manual's examples run, and its links lead somewhere."""

import doctest
import inspect
import re
from pathlib import Path

import networkx as nx
import pytest

import mfd_core as mfd
from mfd_core.method import registry

ROOT = Path(__file__).resolve().parents[1]


def run_example(name):
    variables = {"__name__": __name__}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S):
        exec(block, variables)
    return variables


def test_the_first_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_example("docs/report.md")["remarks"] == [] and (tmp_path / "own.html").exists()
    assert run_example("docs/prediction.md")["own"].method == "given"
    assert run_example("docs/api.md")["distances"].shape == (120, 120)
    assert len(run_example("docs/explaining.md")["holders"]) > 20
    assert len(run_example("docs/one-network.md")["timeline"].changes) == 1
    assert run_example("docs/evidence.md")["verdict"].p_value == 0.001
    assert len(run_example("README.md")["clusters"].labels) == 120


def test_the_worked_distance_works_everywhere(monkeypatch):
    (method,) = run_example("docs/architecture.md")["METHODS"]
    monkeypatch.setitem(registry.METHODS, method.name, method)
    graphs = [nx.cycle_graph(5), nx.cycle_graph(9), nx.complete_graph(4)]
    assert mfd.pairwise_distances(graphs, method="degree", power=2)[0].tolist() == [0, 0, 5]
    assert mfd.cluster(graphs, 2, "degree-km").labels.tolist() == [0, 0, 1]


def test_links_resolve_and_every_public_name_is_documented():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert set(mfd.__all__) <= documented(manual)


def documented(manual):
    """The names in the prose, or at the head of a table's row."""
    heads = re.sub(r"(?m)^(\|[^|]*)\|.*", r"\1", manual)
    return set(re.findall(r"`(\w+)[`(]", heads))


def test_a_mention_in_another_row_documents_nothing():
    assert documented("| `embed(graphs)` | As `cluster` |") == {"embed"}


def test_a_longer_name_does_not_document_a_shorter_one():
    assert documented("`clustering_scores(true, found)` and `Study`") == {
        "clustering_scores",
        "Study",
    }


def test_a_study_has_its_documented_members_only():
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    listed = manual[manual.index("## A study") : manual.index("## In a notebook")]
    heads = re.sub(r"(?m)^(\|[^|]*)\|.*", r"\1", listed)
    study = mfd.Study(mfd.builtin_graphs("toy-stars"))
    study.cluster()
    public = {name for name in dir(study) if not name.startswith("_")}
    assert public <= set(re.findall(r"`(?:Study)?\.(\w+)[`(]", heads)) and "cluster" in public


PUBLIC = {name: getattr(mfd, name) for name in mfd.__all__ if name != "plots"}
PUBLIC |= {f"plots.{name}": getattr(mfd.plots, name) for name in mfd.plots.__all__}
PUBLIC |= {
    f"Study.{name}": member
    for name, member in inspect.getmembers(mfd.Study, callable)
    if not name.startswith("_")
}
del PUBLIC["InputError"], PUBLIC["Cancelled"]  # These are caught, and not called.


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_docstring_names_its_arguments_and_its_example_runs(name, tmp_path, monkeypatch):
    text = inspect.getdoc(PUBLIC[name])
    described = text[text.index("Parameters:") : text.index("Returns:")]
    for argument in inspect.signature(PUBLIC[name]).parameters.keys() - {"self"}:
        assert re.search(rf"\b{argument}\b[\w, ]*:", described), argument
    monkeypatch.chdir(tmp_path)
    graphs = mfd.builtin_graphs("families")
    known = {"mfd": mfd, "graphs": graphs, "study": mfd.Study(graphs)}
    example = doctest.DocTestParser().get_doctest(text, known, name, None, 0)
    assert example.examples and not doctest.DocTestRunner().run(example).failed


@pytest.mark.slow
def test_the_released_manuals_examples_run(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "MUTAG.zip", "ENZYMES.zip":
        (tmp_path / name).symlink_to(data_dir / "tu" / name)
    ran = run_example("tests/fixtures/manual-0.1.md")
    assert ran["result"].mean > 0.7 and len(ran["timeline"].changes) == 1
