"""The census and the search, against NetworkX and RDKit."""

import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networkx.algorithms import isomorphism

import mfd_core as mfd
from mfd_core.graphs.patterns import enumeration, search
from mfd_core.graphs.patterns.from_words import from_words
from mfd_core.graphs.patterns.keys import keyed
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.words import in_words

ALIKE = {
    "node_match": lambda found, asked: asked.get("label") in (None, found["label"]),
    "edge_match": lambda found, asked: asked.get("label") in (None, found["label"]),
}


def labelled(n, p, seed):
    graph, random = nx.gnp_random_graph(n, p, seed), np.random.default_rng(seed)
    nx.set_node_attributes(graph, {u: str(random.choice(["a", "b"])) for u in graph}, "label")
    nx.set_edge_attributes(graph, {e: int(random.integers(1, 3)) for e in graph.edges}, "label")
    return graph


def test_the_census_counts_what_listing_every_subset_does():
    graph = labelled(10, 0.35, 3)
    subsets = (s for size in range(1, 7) for s in itertools.combinations(graph, size))
    pieces = filter(nx.is_connected, map(graph.subgraph, subsets))
    kinds = []
    for piece in pieces:
        same = (kind for kind in kinds if nx.is_isomorphic(piece, kind[0], **ALIKE))
        if kind := next(same, None):
            kind.append(piece)
        else:
            kinds.append([piece])
    arrays, first = keyed(mfd.as_graphs([graph])), np.array([0])
    keys = enumeration.keys_of(arrays, 6, first, enumeration.totals(arrays, 6, 10**6, first))
    assert sorted(Counter(keys.tolist()).values()) == sorted(map(len, kinds))


@pytest.mark.parametrize("seed", range(8))
def test_find_agrees_with_networkx(seed):
    graphs = [labelled(9, 0.4, 100 + i) for i in range(40)]
    pattern = labelled(4, 0.6, seed) if seed % 2 else nx.gnm_random_graph(6, 9, seed)
    for induced in False, True:
        pattern.graph["induced"] = induced
        matchers = [isomorphism.GraphMatcher(graph, pattern, **ALIKE) for graph in graphs]
        holds = [
            m.subgraph_is_isomorphic() if induced else m.subgraph_is_monomorphic() for m in matchers
        ]
        assert mfd.find(graphs, pattern).tolist() == np.flatnonzero(holds).tolist()


def test_find_agrees_with_rdkit(data_dir):
    chem = pytest.importorskip("rdkit.Chem")
    graphs = mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    molecules = [chem.MolFromSmiles(smiles) for smiles in graphs.columns["smiles"]]
    for smarts, typed in ("C1CC1", "1:C-2:C-3:C-1"), ("[#7]~[#6]~[#8]", "1:N-2:C-3:O"):
        holds = np.flatnonzero([m.HasSubstructMatch(chem.MolFromSmarts(smarts)) for m in molecules])
        assert (
            mfd.find(graphs, smarts).tolist() == mfd.find(graphs, typed).tolist() == holds.tolist()
        )
    assert len(mfd.find(graphs, "C1CC1")) == 56
    with pytest.raises(mfd.InputError, match="not valid SMARTS"):
        mfd.find(graphs, "C1CC")


def test_a_search_that_would_run_away_stops_and_says_so(monkeypatch):
    monkeypatch.setattr(search, "STEPS_A_GRAPH", (1000, 100_000))
    graphs = [nx.complete_bipartite_graph(30, 30), nx.cycle_graph(15)]
    with pytest.warns(UserWarning, match="limit of 100,000 steps in 1 of the graphs"):
        assert mfd.find(graphs, nx.cycle_graph(15)).tolist() == [1]


def test_smarts_follows_prepare_and_takes_a_finding_by_its_name():
    pytest.importorskip("rdkit")
    graphs = mfd.read_graphs(mfd.Upload("m.smi", b"CC(=O)[O-].[Na+] a\nCC(=O)Nc1ccccc1 b\n"))
    assert mfd.find(graphs, "[Na+]").tolist() == [0]
    assert not len(mfd.find(mfd.prepare(graphs, largest_component=True), "[Na+]"))
    assert mfd.find(graphs, "C:C–N–C=O").tolist() == mfd.find(graphs, "C:C-N").tolist() == [1]


SHAPES = [g for g in nx.graph_atlas_g()[1:209] if nx.is_connected(g)]
ALPHABETS = [
    ([None], [None]),
    (["C", "N", "Cl"], [1.0, 1.5, 2.0, 3.0]),
    (["C"], [1.0]),
    (["C", "O"], [2.0]),
    ([0, 1, -1], [0, 1]),
    ([0], [3]),
    ([None], ["x", "y z"]),
    (["A1", "a–b", "", '"', "(", "•", "é\n", "¹", " [edges 1]", 0.12345], [None]),
]


def assert_reads_back(pattern):
    name = in_words(pattern)
    back = from_words(name, bonded=True)

    def same(a, b):
        return search.key_of_label(a.get("label")) == search.key_of_label(b.get("label"))

    assert back.induced, name
    assert nx.is_isomorphic(back.to_networkx(), pattern.to_networkx(), same, same), name


def test_every_shape_has_a_name_of_its_own():
    assert len(SHAPES) == 1 + 1 + 2 + 6 + 21 + 112
    for shape in SHAPES:
        assert_reads_back(Pattern.of_networkx(nx.Graph(shape, induced=True)))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(SHAPES), st.sampled_from(ALPHABETS), st.randoms(use_true_random=False))
def test_a_name_says_every_label(shape, alphabet, random):
    labels = tuple(random.choice(alphabet[0]) for _ in shape)
    edges = tuple((u, v, random.choice(alphabet[1])) for u, v in shape.edges)
    assert_reads_back(Pattern(labels, edges, induced=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", ["molecules/CHEMBL4792_Ki.csv", "molecules/esol.csv", "tu/MUTAG.zip", None]
)
def test_a_findings_name_finds_its_members(request, file):
    graphs = mfd.builtin_graphs("families")
    if file:
        graphs = mfd.read_graphs(request.getfixturevalue("data_dir") / file)
    labels = mfd.Study(graphs, "probe-mmfd").cluster(8).labels
    tables = [mfd.explain(graphs, labels == k).patterns for k in range(8)]
    assert len({name for table in tables for name in table.name}) > 5
    for table in tables:
        for name, expected in zip(table.name, table.members, strict=True):
            assert mfd.find(graphs, name).tolist() == expected.tolist(), name


def test_a_name_is_induced_and_has_its_edge_labels(data_dir, dataset):
    ligands = mfd.read_graphs(data_dir / "molecules" / "CHEMBL4792_Ki.csv")
    assert len(mfd.find(ligands, "C–N(C)–C(C)–C")) == 567
    mutag = dataset("MUTAG")
    assert len(mfd.find(mutag, "chain 0–0–0–0–0")) > len(
        mfd.find(mutag, "chain 0–0–0–0–0 [edges 1]")
    )


def test_smarts_keeps_its_meaning_beside_the_names():
    pytest.importorskip("rdkit")
    graphs = mfd.read_graphs(mfd.Upload("m.smi", b"O=c1cccc[nH]1 a\nCC(=O)N b\n"))
    assert mfd.find(graphs, "C=O").tolist() == mfd.find(graphs, "N").tolist() == [1]
    assert mfd.find(graphs, "C=O group").tolist() == mfd.find(graphs, "“N” node").tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1-2-(", r"'\(' is not a node"),
        ("1-2-", "a dash lacks its node"),
        ("1-2:", "':' is not a node"),
        ("1:a-2-1:b", "two labels"),
        ("1>2", "'>' is not a node"),
        ("1=2", "take only -"),
        ("1, 2", "holds no edge"),
        ("any old words", "'old' is not a node"),
        ("chain a–(b", "unexpected '\\(' at 3"),
        ("chain a(b", "a bracket open"),
        ("ring a¹–b–a", "a ring open"),
        ("chain a–b–", "an edge open"),
        ("chain a–b–a [edges 1 2 1]", "3 edge labels for 2 edges"),
        ("many copies of clique of 7", "not counted"),
    ],
)
def test_malformed_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(mfd.InputError, match=cause):
        mfd.find([labelled(6, 0.5, seed) for seed in range(3)], text)


def test_many_copies_are_more_for_each_node_than_the_median():
    graphs = [nx.windmill_graph(count, 3) for count in range(2, 9)]
    assert mfd.find(graphs, "triangle").tolist() == list(range(7))
    assert mfd.find(graphs, "many copies of triangle").tolist() == [4, 5, 6]
