"""Figures say what they mean: in their numbers, axes, names and colours."""

import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import leaves_list

import mfd_core as mfd
from mfd_core.plots.matrices import ROW, heatmap
from mfd_core.plots.ordering import ordered_matrix
from mfd_core.plots.style import Colouring, percent_range, text
from mfd_core.runtime.work import QUIET
from mfd_core.session.lessons import hierarchy, line, size


def test_a_number_is_never_cut_in_the_middle():
    assert text("-1,237,688", 8) == "-1.24M" and text("0.123456789", 8) == "0.123"
    assert text("-1,237,688", 12) == "-1,237,688"
    assert text("below 12,345 in all the trees", 14) == "below …trees"
    assert text("202401011230459", 10) == "2024…30459"


def test_one_node_is_no_plural():
    figure = mfd.plots.gallery(mfd.as_graphs([nx.empty_graph(1), nx.path_graph(2)]))
    assert figure.data[0].text[0].endswith("1 node")
    assert figure.data[1].hovertext[1].endswith("2 nodes, 1 edge")


@pytest.mark.parametrize("values", [[100, 100], [98, 100, 103], [0, 0], [-4, 60], [np.nan]])
def test_a_percent_axis_has_no_tick_above_100(values):
    low, high = percent_range(values)
    assert high - 100 < (high - low) / 20 and low < high


def test_perfect_scores_end_the_axis_at_100():
    graphs = mfd.as_graphs([nx.path_graph(3), nx.path_graph(30)] * 9)
    result = mfd.cross_validate(graphs, ["a", "b"] * 9, "size", folds=3, groups=False)
    assert 100 < mfd.plots.fold_scores({"size": result}).layout.xaxis.range[1] < 100.5


def test_near_twins_keep_their_own_names_where_they_are_matched():
    names = [f"{'C' * 30}{atom}{'C' * 30}" for atom in "NO"]
    pair = mfd.as_graphs([nx.path_graph(5), nx.star_graph(5)]).replace(names=names)
    matched = mfd.match_nodes(pair)
    for figure in (
        mfd.plots.hierarchy(matched.hierarchy, names),
        mfd.plots.vertex_histograms(matched.hierarchy, names),
    ):
        assert len({trace.name for trace in figure.data if trace.name}) == 3
    first, second = mfd.plots.matched_nodes(pair, matched).layout.annotations[:2]
    assert first.text != second.text


def test_a_cloud_of_nodes_is_bounded_however_large_the_graphs():
    graphs = mfd.as_graphs([nx.path_graph(3000), nx.cycle_graph(9)])
    cloud = mfd.node_cloud(graphs, include=(0, 1), max_points=100)
    assert 100 <= len(cloud.points) <= 209 and (cloud.graph == 1).sum() == 9


def test_the_dendrogram_is_the_studys_tree_with_every_name():
    study = mfd.Study(mfd.builtin_graphs("no-clusters"))
    every, groups = np.arange(150), Colouring.of_clusters(study.cluster(2).labels)
    matrix = ordered_matrix(study.distances().to_numpy(), every, groups.codes, False)
    order = leaves_list(study.tree().linkage)
    assert matrix.graphs.tolist() == order.tolist()
    layout = heatmap(matrix, study.graphs.names, groups).layout
    assert list(layout.yaxis2.ticktext) == study.graphs.names[order].tolist()
    assert layout.height > 150 * ROW


def test_the_lessons_tree_shows_the_gains_of_its_formula():
    scene = hierarchy.scene(3, QUIET)
    shared = next(trace for trace in scene.figures[0][0].data if trace.name == "both graphs")
    for shown, hover in zip(shared.text, shared.hovertext, strict=True):
        assert float(shown) == pytest.approx(float(hover.split("gain ")[1][:5]), abs=0.006)


def test_a_lesson_colours_its_groups_in_one_way():
    (bars,), (curves,) = size.scene(size.WAYS[0], QUIET).figures
    colours = [{trace.name: trace.marker.color for trace in each.data} for each in (bars, curves)]
    assert colours[0] == colours[1]


def test_a_lesson_draws_its_complete_graph_as_a_graph():
    pictures = line.scene(30, QUIET).figures[0][0].layout.images
    assert all(picture.source.startswith("data:image/svg") for picture in pictures)
