"""Explanations find what is there, and nothing where nothing is."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.analysis.why.explanation import NOTHING
from mfd_core.method import registry
from tests.shapes import random_graphs, renumbered


def trees(count, seed, attached=lambda i: None, sizes=(10, 30)):
    random, graphs = np.random.default_rng(seed), []
    for i in range(count):
        graph = nx.random_labeled_tree(int(random.integers(*sizes)), seed=1000 * seed + i)
        if (motif := attached(i)) is not None:
            n, graph = len(graph), nx.disjoint_union(graph, motif)
            graph.add_edge(int(random.integers(n)), n + int(random.integers(len(motif))))
        graphs.append(graph)
    return graphs


def first(why):
    return why.patterns.iloc[0]


def test_the_house_is_told_from_the_cycle():
    graphs = trees(120, 0, lambda i: nx.house_graph() if i < 60 else nx.cycle_graph(5))
    top = first(mfd.explain(graphs, np.arange(120) < 60))
    assert nx.is_isomorphic(top.pattern, nx.house_graph())
    assert (top.inside, top.outside, top.members.tolist()) == (60, 0, list(range(60)))


@pytest.mark.parametrize(
    ("planted", "decoy"),
    [
        (nx.house_graph(), nx.cycle_graph(5)),
        (nx.cycle_graph(5), nx.house_graph()),
        (nx.complete_bipartite_graph(2, 3), nx.bull_graph()),
    ],
)
def test_a_planted_pattern_comes_before_its_decoy(planted, decoy):
    graphs = trees(200, 1, lambda i: planted if i < 60 else decoy)
    top = first(mfd.explain(graphs, np.arange(200) < 100))
    assert nx.is_isomorphic(top.pattern, planted) and top.effect > 0
    assert mfd.find(graphs, top.pattern).tolist() == top.members.tolist() == list(range(60))


def test_renumbering_changes_no_finding():
    graphs = trees(150, 2, lambda i: nx.bull_graph() if i % 3 == 0 else nx.path_graph(5))
    matrices, group = list(map(nx.to_numpy_array, graphs)), np.arange(150) % 3 == 0
    before, after = (
        mfd.explain(each, group) for each in (matrices, list(map(renumbered, matrices)))
    )
    assert len(before.patterns) and before.summary == after.summary
    pd.testing.assert_frame_equal(
        *(why.patterns.drop(columns="pattern") for why in (before, after))
    )


@pytest.mark.parametrize("by_size", [False, True])
def test_patterns_are_rare_under_the_null(dataset, by_size):
    for graphs in dataset("MUTAG"), mfd.as_graphs(trees(300, 3, sizes=(6, 50))):
        reported = 0
        for seed in range(30):
            score = np.random.default_rng(seed).normal(0, graphs.n_nodes.std() / 2, len(graphs))
            score += by_size * graphs.n_nodes
            reported += len(mfd.explain(graphs, score > np.median(score)).patterns) > 0
        assert reported <= 3


def test_nothing_is_said_of_a_random_group():
    why = mfd.explain(trees(100, 4), np.arange(100) % 2 == 0)
    assert why.summary == NOTHING and why.patterns.empty and why.edges.empty and why.columns.empty


def connectomes(seed):
    """The site strengthens one node's edges, and most of the group was scanned at one site."""
    random = np.random.default_rng(seed)
    group = np.arange(60) < 30
    site = random.random(60) < np.where(group, 0.85, 0.15)
    upper = 10 + np.random.default_rng(0).random((16, 16)) * 5 + random.normal(size=(60, 16, 16))
    upper[site, 0] += 4
    upper = np.triu(upper, 1)
    columns = {"site": np.where(site, "north", "south"), "age": random.normal(40, 9, 60)}
    return mfd.as_graphs(upper + upper.swapaxes(1, 2)).replace(columns=columns), group


def test_edges_are_rare_under_the_null_once_the_confounder_is_adjusted_for():
    runs = [connectomes(seed) for seed in range(30)]
    assert sum((mfd.explain(*run).edges["p"] <= 0.05).any() for run in runs) > 25
    assert sum((mfd.explain(*run, adjust=["site"]).edges["p"] <= 0.05).any() for run in runs) <= 3


def test_a_site_that_leads_is_ranked_first_and_warned_of():
    study = mfd.Study(connectomes(0)[0])
    table = study.associations()
    assert table.index.tolist() == ["site", "age"] and table.loc["site", "p"] < 0.01
    assert (
        table.loc["age", "p"] > 0.05
        and table.loc["site", "share"] > 5 * table.loc["site", "chance"]
    )
    assert study.inspect().iloc[0][["finding", "figure"]].tolist() == [
        "A site or batch leads",
        "site",
    ]


def test_the_cyclopropanes(data_dir):
    study = mfd.Study(mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv"), "probe-mmfd")
    clusters = study.cluster(2)
    small = np.bincount(clusters.labels).argmin()
    why = study.explain(clusters.labels == small)
    assert "ring of 3 C: it is in 56 of 56 here, 0 of 1,415 elsewhere" in why.summary
    assert study.describe(clusters)[small].name == "ring of 3 C"


def test_solubility(data_dir):
    graphs = mfd.read_graphs(data_dir / "molecules" / "esol.csv")
    (column,) = (name for name in graphs.columns if name.startswith("measured"))
    table = mfd.explain(graphs, column).patterns
    elements = [sorted(dict(pattern.nodes(data="label")).values()) for pattern in table.pattern]
    higher, lower = (
        [x for x, e in zip(elements, table.effect, strict=True) if e * sign > 0] for sign in (1, -1)
    )
    assert higher[0] == ["O"]
    assert any("Cl" in x for x in lower[:3]) and any(set(x) == {"C"} for x in lower[:3])


def test_low_solubility_on_the_bare_skeleton(data_dir):
    """Bond types divide the chlorinated chains into kinds; without them those chains lead."""
    graphs = mfd.read_graphs(data_dir / "molecules" / "esol.csv").replace(edge_labels=None)
    (column,) = (name for name in graphs.columns if name.startswith("measured"))
    lower = mfd.explain(graphs, column).patterns.query("effect < 0")
    assert list(lower["name"][:2]) == ["chain Cl–C–C–C–C–Cl", "branch C–C(C)–C(C)–C"]
    assert sorted(dict(lower.pattern.iloc[1].degree).values()) == [1, 1, 1, 1, 3, 3]


def test_the_mice(data_dir):
    graphs = mfd.read_graphs(data_dir / "brains" / "mice.zip")
    why = mfd.explain(graphs, graphs.columns["genotype"] == "BTBR")
    weaker = why.edges.query("p <= 0.05 and effect < 0")
    left = weaker[["source", "target"]].isin(graphs.node_names[:166].tolist())
    assert len(weaker) > 1500 and (left.source != left.target).mean() > 0.7
    assert "8 of 8 are BTBR" in why.summary and why.nodes["p"].min() < 0.01
    assert mfd.explain(graphs, "sex").edges["p"].min() > 0.05


@pytest.mark.parametrize("method", [k for k, entry in registry.METHODS.items() if entry.has_shares])
@pytest.mark.parametrize("weighted", [False, True])
def test_shares_add_up_to_the_distance(method, weighted):
    graphs = mfd.as_graphs(random_graphs(5, 12, 12, weighted=weighted))
    study = mfd.Study(graphs.replace(node_labels=np.arange(60) % 3), method)
    shares = study.shares(1, 3)
    assert (len(shares.first), len(shares.second)) == (12, 12) and np.ptp(shares.first) > 0
    total = shares.first.sum() + shares.second.sum()
    assert total == pytest.approx(study.pair(1, 3)["distance"], rel=2e-3)


def test_a_small_noisy_group_has_no_edges_of_its_own():
    reported, group = 0, np.arange(40) < 8
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=(40, 30, 30))
        upper = np.triu(10 + noise * np.where(group, 1.6, 1)[:, None, None], 1)
        reported += (mfd.explain(upper + upper.swapaxes(1, 2), group).edges["p"] <= 0.05).any()
    assert reported <= 2


def test_the_summary_says_when_nothing_could_be_tested():
    graphs = [*trees(50, 0, lambda i: nx.cycle_graph(4), (16, 17)), *trees(50, 1, sizes=(21, 22))]
    assert "hardly overlap in size" in mfd.explain(graphs, np.arange(100) < 50).summary
    graphs, _ = connectomes(0)
    assert "nothing is left to test" in mfd.explain(graphs, "site", adjust=["site"]).summary


def test_ages_are_amounts_and_class_codes_are_not():
    ages = np.r_[20:28, 20:27, 30:38, 30:37]
    graphs = mfd.as_graphs(trees(30, 0)).replace(columns={"age": ages}, labels=np.arange(30) % 3)
    assert "High age" in mfd.explain(graphs, ages >= 30).summary
    with pytest.raises(mfd.InputError, match="more than two classes"):
        mfd.explain(graphs, "class")


def test_the_counts_under_a_lack_say_that_they_are_of_graphs_with_the_pattern():
    trees = [nx.random_labeled_tree(12, seed=seed) for seed in range(60)]
    for tree in trees[30:]:
        hub = max(tree, key=tree.degree)
        tree.add_edge(*list(tree[hub])[:2])
    why = mfd.explain(trees, np.arange(60) < 30)
    assert why.heading(why.found[0]) == "Lacks triangle"
    assert why.evidence(why.found[0]) == "it is in 0 of 30 here, 30 of 30 elsewhere"


def test_sides_of_different_density_are_told_apart_only_beyond_their_twins():
    sparse = [nx.gnm_random_graph(30, 45, seed) for seed in range(30)]
    denser = [nx.gnm_random_graph(30, 90, seed) for seed in range(30)]
    lattices = [nx.watts_strogatz_graph(30, 6, 0.05, seed) for seed in range(30)]
    assert mfd.explain(denser + sparse, np.arange(60) < 30).patterns.empty
    why = mfd.explain(lattices + sparse, np.arange(60) < 30)
    assert len(why.patterns) and "random twins" in why.summary


def test_notes_and_sentences_claim_no_more_than_was_done():
    rng, later = np.random.default_rng(0), np.arange(20) >= 10
    ties = [nx.DiGraph() for _ in later]
    for graph, more in zip(ties, later, strict=True):
        weights = 1 + rng.random(3) + [5 * more, 0, 0]
        graph.add_weighted_edges_from(zip("abc", "bca", weights, strict=True))
    ties[0].add_edge("a", "once", weight=1)
    graphs = mfd.as_graphs(ties).replace(columns={"first year": 1990 + later.astype(int)})
    study = mfd.Study(graphs, "edges", unit=False)
    tested, picked = (study.explain(later, picked=x).in_words() for x in (False, True))
    assert "pairs of nodes differ" in tested and "pairs of nodes differ" not in picked
    assert "stand out, without a test" in picked and "1 of 4 nodes" in picked
    assert "1,991" not in tested and "adjusted" not in tested
