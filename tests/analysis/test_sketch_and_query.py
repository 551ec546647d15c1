import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.analysis import query
from mfd_core.analysis.overview import useful_steps
from mfd_core.datasets import sketch
from mfd_core.runtime.work import Work


def edges_of(graphs):
    graph = graphs.to_networkx(0)
    edges = {(*sorted(map(str, ends)), weight) for *ends, weight in graph.edges(data="weight")}
    return sorted(map(str, graph)), edges


@pytest.mark.parametrize(
    ("text", "nodes", "edges"),
    [
        ("1", 1, 0),
        ("1\n2\n3", 3, 0),
        ("1 2", 2, 1),
        ("1 2\n2 3\n3 1\n4", 4, 3),
        ("a-b, b-c; c -> a", 3, 5),
        ("1 2 0.5\n2 3 2\n3 1 -1\n9", 4, 3),
        ("1 2 1\n2 3 2\n3 1 3", 3, 3),
        ("New York,Paris\nParis,Rome\nLe Havre,", 4, 2),
    ],
)
def test_typed_graphs_survive_the_sheet_the_url_and_the_text_box(text, nodes, edges):
    typed = sketch.typed_graph(text)
    assert (typed.n_nodes[0], typed.n_edges[0]) == (nodes, edges)
    (drawn,) = sketch.unpack(sketch.pack([sketch.of_graph(typed)]))
    assert edges_of(sketch.to_graphs([drawn])) == edges_of(typed)
    assert edges_of(sketch.typed_graph(sketch.edge_list(drawn))) == edges_of(typed)


@pytest.mark.parametrize(
    "text", ["", "{}", "7", "[[[],[]]]", '[[[["a",1,1]],[[0,1,1]]]]', '[[[["a",NaN,1]],[]]]']
)
def test_a_faulty_address_gives_the_first_drawings(text):
    assert [len(drawn.edges) for drawn in sketch.unpack(text)] == [6, 7, 6]


def test_too_large_a_graph_is_not_drawn():
    with pytest.raises(mfd.InputError, match="at most 40 nodes"):
        sketch.of_graph(sketch.typed_graph("\n".join(f"0 {i}" for i in range(1, 50))))


@pytest.mark.parametrize("method", ["mmfd", "wl"])
def test_a_member_finds_itself_and_a_stranger_is_remote(method):
    graphs = mfd.builtin_graphs("families")[::3]
    space = mfd.Study(graphs, method)._lens.space()
    clusters, places = np.arange(40) % 3, np.random.default_rng(0).random((40, 2))
    found = query.answer(space, clusters, places, graphs[[17, 34]], Work())
    assert found.neighbours[:, 0].tolist() == [17, 34]
    assert found.clusters.tolist() == [2, 1] and not found.remote.any()
    np.testing.assert_allclose(found.places, places[[17, 34]], atol=1e-6)
    if method == "mmfd":
        heavy = mfd.as_graphs([100 * np.ones((9, 9))])
        assert query.answer(space, clusters, places, heavy, Work()).remote.all()


def test_only_steps_that_can_change_something_are_offered():
    def offered(graphs):
        return {step.name for step in useful_steps(graphs)}

    assert offered(sketch.typed_graph("1 2")) == {"normalize"}
    assert offered(sketch.typed_graph("1 2\n3")) == {"normalize", "largest_component"}
    weighted, signed = (offered(sketch.typed_graph(f"a b {w}")) for w in (2, -2))
    assert {"threshold", "log"} <= weighted and signed - weighted == {"absolute", "keep_highest"}
