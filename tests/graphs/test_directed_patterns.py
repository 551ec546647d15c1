"""Patterns, searches, sketches and drawings with arrows and signs."""

import base64
import itertools

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.datasets import sketch
from mfd_core.graphs.patterns.census import census
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.words import in_words
from mfd_core.plots import style, thumbnails
from mfd_core.runtime.work import QUIET


def typed(*texts):
    return mfd.as_graphs([Pattern.of_text(text).as_graph() for text in texts])


def random_graphs(directed, signed, labelled):
    random = np.random.default_rng(0)
    weights = (random.random((12, 6, 6)) < 0.35) * random.choice(
        [-1 if signed else 1, 1], (12, 6, 6)
    )
    graphs = mfd.as_graphs(weights if directed else np.triu(weights, 1))
    labels = random.choice(["a", "b c->"], 72, p=[0.9, 0.1]) if labelled else None
    return mfd.as_graphs([graphs] * 3).replace(
        node_labels=labels if labels is None else np.tile(labels, 3)
    )


def test_arrows_and_signs_are_searched_as_typed():
    graphs = typed("1->2->3->1", "1->2->3<-1", "1->2->3", "1<->2<->3<->1", "1~>2->3")
    for text, holders in {
        "1->2->3->1": [0, 3],
        "cycle 1→2→3→1": [0],
        "1-2-3-1": [0, 1, 3],
        "1<-2->3": [1, 3],
        "1<->2": [3],
        "1~>2+>3": [4],
        "1+>2~>3": [],
    }.items():
        assert mfd.find(graphs, text).tolist() == holders, text
    assert mfd.find(graphs, nx.cycle_graph(3, nx.DiGraph)).tolist() == [0, 3]
    with pytest.raises(mfd.InputError, match="both positive and negative"):
        mfd.find(graphs, "1+>2, 1~>2")


@pytest.mark.parametrize("kind", [(1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)])
def test_a_patterns_name_text_and_graph_find_exactly_its_holders(kind):
    graphs = random_graphs(*kind)
    counted = census(graphs, QUIET)
    for row in range(0, len(counted.keys), 5):
        pattern, holders = counted.pattern(graphs, row), counted.counts[[row]].indices.tolist()
        assert counted.rows_of(pattern).tolist() == [row]
        for form in pattern.to_text(), pattern.to_networkx(), in_words(pattern):
            assert mfd.find(graphs, form).tolist() == sorted(holders), form


def test_the_census_tells_directed_shapes_apart_as_networkx_does():
    graph = nx.gnp_random_graph(8, 0.3, 1, directed=True)
    kinds = []
    for nodes in itertools.combinations(graph, 4):
        part = graph.subgraph(nodes)
        if nx.is_weakly_connected(part) and not any(nx.is_isomorphic(part, x) for x in kinds):
            kinds.append(part)
    keys = census(mfd.as_graphs([graph] * 3), QUIET).keys
    assert np.count_nonzero(keys & np.uint64(7) == 4) == len(kinds) > 10


def test_a_pecking_order_lacks_cycles_and_its_classes_need_direction():
    graphs = mfd.builtin_graphs("who-beats-whom")
    assert mfd.clustering_scores(graphs.labels, mfd.cluster(graphs, 3).labels).ari > 0.85
    assert mfd.clustering_scores(graphs.labels, mfd.cluster(graphs.undirected, 3).labels).ari < 0.1
    why = mfd.explain(graphs, {"class": "Pecking order"}, {"class": "Chance"})
    assert why.summary.startswith("Hierarchical") and "→" in why.patterns["name"][0]


@pytest.mark.parametrize(
    ("text", "edges", "directed", "negative"),
    [
        ("1-2-3-4-1", 4, False, 0),
        ("1->2->3->1", 3, True, 0),
        ("a<->b~>c", 3, True, 1),
        ("a -> b 2.5\nb -> a -1\nc", 2, True, 1),
        ("1 2 -1\n2 3 1", 2, False, 1),
    ],
)
def test_typed_drawings_keep_arrows_and_signs(text, edges, directed, negative):
    drawn = sketch.of_graph(sketch.typed_graph(text))
    assert (len(drawn.edges), drawn.directed) == (edges, directed)
    assert sum(weight < 0 for *_, weight in drawn.edges) == negative
    assert sketch.unpack(sketch.pack([drawn])) == [drawn]
    graphs = sketch.to_graphs([drawn, sketch.of_graph(sketch.typed_graph(sketch.edge_list(drawn)))])
    assert mfd.pairwise_distances(graphs, method="edges")[0, 1] == 0
    assert mfd.find(graphs, drawn.as_pattern()).tolist() == [0, 1]


def test_drawings_have_a_head_for_each_arc_and_red_negative_edges():
    graphs = typed("1<->2~>3")
    svg = base64.b64decode(thumbnails.thumbnail(graphs, 0).partition(",")[2]).decode()
    assert svg.count("Z") == 3 and style.HOSTILE in svg
    heads = [t.marker for t in mfd.plots.drawing(graphs).data if t.marker.symbol == "arrow"]
    assert {x.color: np.count_nonzero(x.size) for x in heads} == {style.GREY: 2, style.HOSTILE: 1}
