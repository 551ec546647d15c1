import networkx as nx
import numpy as np
import pytest

from mfd_core import Family, InputError, builtin_graphs, noisy_copies, synthesize
from mfd_core.datasets.built_in import BUILT_IN
from mfd_core.datasets.families import FAMILIES
from mfd_core.datasets.synthesis import from_recipe, to_recipe


def embedding(graphs):
    result = []
    for i, n in enumerate(graphs.n_nodes):
        values, vectors = np.linalg.eigh(graphs.adjacency(i).toarray() + np.eye(n))
        result.append(np.sqrt(np.abs(values) @ vectors.sum(axis=0) ** 2) / n)
    return np.array(result)


@pytest.mark.parametrize("kind", FAMILIES)
def test_every_kind_is_seeded_and_simple_at_any_size_and_setting(kind):
    parameters = FAMILIES[kind].parameters
    ends = [{p.name: getattr(p, end) for p in parameters} for end in ("low", "default", "high")]
    families = [Family(kind, 1, n, settings) for n in (1, 2, 3, 4, 7, 25) for settings in ends]
    graphs = synthesize(families, random_state=3)
    assert graphs.n_nodes.tolist() == [f.nodes[0] for f in families] and not graphs.notes
    assert graphs.digest == synthesize(families, random_state=3).digest


def test_kinds_have_their_structure():
    def made(kind, **parameters):
        return synthesize(Family(kind, 1, 16, parameters)).to_networkx(0)

    assert nx.is_tree(made("tree"))
    assert nx.is_isomorphic(made("grid"), nx.grid_2d_graph(4, 4))
    assert nx.is_isomorphic(made("cycle"), nx.cycle_graph(16))
    assert nx.is_isomorphic(made("erdos-renyi", p=1), made("complete"))
    assert nx.number_connected_components(made("blocks", blocks=4, inside=1, between=0)) == 4
    for degree in 3, 12:
        assert {d for _, d in made("regular", degree=degree).degree} == {degree}


@pytest.mark.parametrize("directed", [False, True])
def test_match_equalises_nodes_and_edges(directed):
    kinds = [kind for kind, entry in FAMILIES.items() if entry.directed == directed]
    graphs = synthesize([Family(kind, 4) for kind in kinds], match=True, attributes="noise")
    for counts in graphs.n_nodes, graphs.n_edges:
        assert (counts.reshape(-1, 4) == counts[:4]).all()
    assert graphs.node_attributes.shape == (graphs.n_nodes.sum(), 2)


def test_noisy_copies():
    graph = nx.karate_club_graph()
    moved = noisy_copies(graph, 20, rewire=0.25)
    assert set(moved.n_edges) == {78} and len({g.structure_digest for g in moved}) == 20
    assert moved[0].weights.sum() == 2 * graph.size("weight")
    assert noisy_copies(graph, 20, drop=0.5).n_edges.mean() == pytest.approx(39, abs=3)
    assert set(noisy_copies(graph, 2, add=1).n_edges) == {156}
    assert set(noisy_copies(nx.complete_graph(4), 2, add=1, rewire=1).n_edges) == {6}


def test_recipes_come_back_checked():
    families = [Family("blocks", 3, (5, 9), {"inside": 0.5}, "mine"), Family("tree")]
    settings = {"match": True, "attributes": "informative", "random_state": 4}
    assert from_recipe(to_recipe(families, **settings)) == {"families": families, **settings}
    for rows in (
        '["tree",100000,[5000,5000]]',
        '["x"]',
        '["tree",1,[9,2]]',
        '["tree",1,5,{"p":1}]',
        "3",
    ):
        with pytest.raises(InputError):
            from_recipe(f'[[{rows}],false,"none",0]')


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("toy-cycles", [0.0914, 0.1589, 0.2097, 0.2528, 0.2505, 0.2505]),
        ("toy-stars", [0.0205, 0.0364, 0.0753]),
        ("toy-attributes", [0.0026]),
    ],
)
def test_toy_graphs_give_the_papers_distances(name, row):
    values = embedding(builtin_graphs(name))
    assert np.abs(values[1:] - values[0]).round(4).tolist() == row


def test_built_in_collections():
    assert all(builtin_graphs(name).title == entry.title for name, entry in BUILT_IN.items())
    values = embedding(builtin_graphs("families")).reshape(4, 30)
    assert (values.max(axis=1)[:-1] < values.min(axis=1)[1:]).all()
    equal = builtin_graphs("equal-density")
    assert len(equal) == 300 and (equal.n_edges == 2 * equal.n_nodes).all()
    assert builtin_graphs("no-clusters").labels is None
