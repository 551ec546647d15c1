"""What the released manual shows, as literals. CHANGELOG.md explains each change to them."""

import importlib
import inspect
import operator
import re

import pytest

import mfd_core as mfd
from mfd_core.command.main import main
from tests.driver import Page

SIGNATURES = """
Study(graphs, method=None, *, steps=(), n_jobs=None, **settings)
align(g1, g2, rank=30, beta=None, rho=1e-4, max_iter=20, tol=1e-6, n_starts=8)
builtin_graphs(name=...)
cluster(graphs, n_clusters=None, method=None, algorithm=None)
clustering_scores(true, found)
embed(graphs, method='mmfd')
explain(graphs, group, against=None, adjust=())
explore(graphs_or_study, browser=True)
find(graphs, pattern)
graph_map(graphs, method=None, *, kind=..., perplexity=...)
kernel_matrix(graphs, other=None, method='e-oa')
mmfd_embedding(graphs, rank=None)
outlier_scores(graphs, method=None)
pairwise_distances(graphs, other=None, method='mmfd')
split(network, by='ego', *, radius=1, sample=None)
suggest_beta(graphs, rank=30)
two_sample_test(first, second, method=None, *, test='permutation')
"""
SETTINGS = {
    "mmfd": {"rank": None, "tol": 0.0001},
    "probe-mmfd": {
        "data_weight": 0.5,
        "structure_weight": 0.25,
        "ignore_size": False,
        "diffusion": 0,
        "use_labels": True,
        "use_attributes": True,
        "exact": False,
    },
    "mfd": {
        "rank": 30,
        "beta": 0.1,
        "max_iter": 20,
        "max_nodes": None,
        "solver": "compiled",
        "random_state": 0,
    },
    "mfd-emd": {"rank": 30, "max_iter": 20, "n_starts": 4, "random_state": 0},
    "mmd": {"rank": 30},
    "e-oa": {
        "dimensions": 4,
        "branching": 4,
        "depth": 8,
        "embedding": "auto",
        "use_labels": True,
        "use_attributes": True,
        "data_weight": 5.0,
        "diffusion": 3,
        "normalize": True,
        "random_state": 0,
    },
    "e-oa-sp": {
        "dimensions": 4,
        "branching": 4,
        "depth": 8,
        "embedding": "auto",
        "use_labels": True,
        "use_attributes": True,
        "data_weight": 5.0,
        "diffusion": 3,
        "normalize": True,
        "random_state": 0,
    },
    "pyramid-match": {
        "dimensions": 6,
        "depth": 4,
        "embedding": "auto",
        "use_labels": True,
        "joint_grid": False,
        "normalize": True,
    },
    "wl": {"rounds": 3, "use_labels": True, "normalize": True},
    "wl-oa": {"rounds": 3, "use_labels": True, "normalize": True},
    "shortest-path": {"use_labels": True, "normalize": True},
    "graphlet": {"graphlet_size": 4, "normalize": True},
    "gw": {"structure": "hops", "epsilon": 0.0},
    "ged": {"time_limit": 1.0},
    "edges": {},
    "size": {},
}
SHARED = {
    "rank": 30,
    "beta": 0.1,
    "random_state": 0,
    "attributes": None,
    "bandwidth": 1.0,
    "neighbors": None,
    "tie_weight": 0.5,
}
CLUSTERINGS = ["mmfd-km", "probe-mmfd-km", "size-km", "mfd-kd"]
BUILT_IN = "families toy-cycles toy-stars toy-attributes equal-density latent no-clusters coloured"
BATCH_FLAGS = """-o --output --method --rank --beta --random-state --attributes --bandwidth
    --neighbors --tie-weight --landmarks --n-jobs --set --read --scheduler --quiet"""
FLAGS = {
    "": "--port --host --no-browser",
    "cluster": f"-k --clusters --algorithm {BATCH_FLAGS}",
    "distances": BATCH_FLAGS,
    "embed": BATCH_FLAGS,
}
PAGES = """clusters distances inspection data prepare synthesize draw export pair convergence
    matching query predict groups compare sensitivity lessons"""
LESSONS = {
    "factors": "4", "rotation": "90", "line": "12", "table": "wl", "rank": "4", "beta": "1",
    "optima": "5", "attributes": "moved", "hierarchy": "4", "tsne": "5",
}  # fmt: skip
HEAVY = '[["prepare",{"normalize":"degree"}]]'
#: A page, the rest of its address, and view keys, each with a value that a control must then show.
LINKS = [
    ("clusters", "data=coloured&attributes=append", {
        "method": "mfd", "k": "5", "algorithm": "mfd-kd", "rank": "7", "beta": "0.5",
        "max_iter": "3", "max_nodes": "20", "random_state": "6", "bandwidth": "0.3",
        "neighbors": "2", "tie_weight": "0.25", "landmarks": "16", "colour": "density",
        "map": "MDS", "perplexity": "10", "tab": "Heatmap", "order": "dendrogram",
    }),
    ("clusters", "data=coloured&map=MDS&tab=Gallery", {
        "data_weight": "2.0", "structure_weight": "0.1", "diffusion": "4", "ignore_size": "True",
        "page": "5",
    }),
    ("distances", "data=toy-stars", {"left": "wl", "right": "gw", "epsilon": "0.1"}),
    ("data", "", {"open": "Built-in", "look": "Adjacency", "a": "17"}),
    ("prepare", f"steps={HEAVY}", {
        "prepare_cut": "True", "prepare_threshold": "0.12", "prepare_keep_strongest": "0.3",
        "prepare_normalize": "mean", "preview": "Weights",
    }),
    ("synthesize", "", {
        "make": "Noisy copies", "copies": "11", "noise_seed": "12", "noise_add": "0.2",
        "noise_drop": "0.3", "noise_rewire": "0.4",
    }),
    ("draw", "", {"drawing": "2"}),
    ("export", "data=toy-cycles&selected=1.2", {"export": "all"}),
    ("pair", "data=toy-cycles", {"a": "2", "b": "4", "distances": '["wl"]', "matcher": "e-oa-sp"}),
    ("convergence", "data=toy-stars", {"rho": '["0.1"]', "start": "5"}),
    ("matching", "data=toy-cycles", {"depth": "5", "dimensions": "2", "level": "3"}),
    ("query", "data=toy-cycles", {"edges": "x-y, y-z"}),
    ("query", "data=toy-cycles", {"query": "Drawing"}),
    ("predict", "", {"predictors": '["wl"]', "folds": "3", "tune": "True"}),
    ("predict", "data=no-clusters", {"task": "regression"}),
    ("predict", "", {"learn": "texts"}),
    ("groups", "selected=1.2.3.4.5", {"first": "class: Tree", "second": "all but the selection"}),
    ("compare", "", {"methods": '["size", "wl"]', "most": "7"}),
    ("sensitivity", "data=toy-cycles", {"vary": "Bounds for two graphs"}),
    *(("lessons", "", {"lesson": k, f"lesson_{k}": value}) for k, value in LESSONS.items()),
]  # fmt: skip


@pytest.mark.parametrize("line", re.split(r"\n(?=\S)", SIGNATURES.strip()), ids=lambda s: s[:12])
def test_a_call_means_what_it_meant(line):
    """A later release may add arguments with defaults, but not before the positional ones."""
    name, arguments = line.split("(", 1)
    then = inspect.signature(eval(f"lambda {' '.join(arguments[:-1].split())}: None")).parameters
    now = inspect.signature(operator.attrgetter(name)(mfd)).parameters
    assert name.split(".")[0] in mfd.__all__
    positional = [p.name for p in then.values() if p.kind == p.POSITIONAL_OR_KEYWORD]
    assert list(now)[: len(positional)] == positional
    for key, old in then.items():
        assert now[key].kind == old.kind
        assert old.default is ... or now[key].default == old.default
    added = [now[key] for key in now.keys() - then.keys()]
    assert all(each.default is not each.empty or each.kind == each.VAR_KEYWORD for each in added)


def test_documented_modules_and_errors():
    assert issubclass(mfd.InputError, ValueError)
    report = importlib.import_module("mfd_core.io.read").read_report(mfd.Upload("g", b"a b\nb c"))
    assert (len(report.graphs), report.problems, len(report.files)) == (1, (), 1)
    assert importlib.import_module("mfd_core.io.limits").MAX_GRAPHS >= 1_000_000


def test_methods_keep_their_settings_and_defaults():
    for name, settings in SETTINGS.items():
        now = {p.name: p.default for p in mfd.methods()[name].parameters}
        assert settings.items() <= now.items(), name
    toys = mfd.builtin_graphs("toy-stars")
    for name in [*CLUSTERINGS, "wl"]:
        assert mfd.cluster(toys, 2, name, **SHARED).labels.max() == 1
    assert all(len(mfd.builtin_graphs(name)) > 1 for name in BUILT_IN.split())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    assert set(FLAGS[command].split()) <= set(re.findall(r"-[\w-]+", capsys.readouterr().out))


def test_each_address_opens_a_page_of_its_own():
    titles = {Page().open(name, data="toy-stars").title for name in PAGES.split()}
    assert len(titles) == len(PAGES.split())


@pytest.mark.parametrize(("path", "rest", "keys"), LINKS, ids=[link[0] for link in LINKS])
def test_view_keys_set_their_controls(path, rest, keys):
    context = dict(part.split("=") for part in rest.split("&") if part)
    page = Page().open(path, **context, **keys)
    for key, value in keys.items():
        shown = [str(c.value).replace("'", '"') for c in page.controls if key in (c.key or "")]
        assert value in shown or (key, value) == ("colour", page.exploring[1]["colour"]), key
