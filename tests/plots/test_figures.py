import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest

import mfd_core as mfd
from mfd_core.graphs.layout import MAX_NODES, layout
from mfd_core.graphs.patterns.search import wanted_in
from mfd_core.plots import networks, node_colours, points, style
from mfd_core.plots.charts import histogram
from mfd_core.plots.drawings import drawing, portrait
from mfd_core.plots.explorer import layers
from mfd_core.plots.latex import latex_table
from mfd_core.plots.matching import matched_in
from mfd_core.plots.matrices import extremes, heatmap
from mfd_core.plots.ordering import OrderedMatrix
from mfd_core.plots.places import mean_matrices
from mfd_core.plots.shares import node_shares
from mfd_core.plots.style import Colouring, telling
from tests.shapes import random_graphs, renumbered

TOYS = mfd.builtin_graphs("toy-stars").replace(names=["<b>x</b>", "a_b", "[c]", "d"])
DISTANCES = mfd.pairwise_distances(TOYS)


@pytest.mark.parametrize(
    "make",
    [
        lambda: mfd.plots.toy_table(TOYS, DISTANCES),
        lambda: mfd.plots.gallery(TOYS),
        lambda: mfd.plots.line(DISTANCES[0], TOYS.names, TOYS.names),
        lambda: mfd.plots.scatter_map(DISTANCES[:, :2], None, TOYS.names),
        lambda: mfd.plots.confusion(TOYS.names, [0, 0, 1, 1]),
        lambda: mfd.plots.moving_clouds(mfd.align(TOYS[0], TOYS[2]), TOYS.names),
        lambda: mfd.plots.drawing(TOYS.replace(node_labels=["<b>x</b>"] * TOYS.offsets[-1])),
    ],
)
def test_figures_are_valid_and_keep_names_as_text(make):
    shown = str(go.Figure(make().to_dict()).to_dict())
    assert "&lt;b&gt;x" in shown and "<b>x" not in shown


def test_nearest_and_farthest_are_those_of_the_paper():
    near, far = extremes(mfd.pairwise_distances(mfd.builtin_graphs("toy-cycles")))
    assert near.argmax(axis=1).tolist() == [1, 2, 3, 5, 6, 6, 5]
    assert far.argmax(axis=1).tolist() == [4, 4, 0, 0, 0, 0, 0]


def test_latex_escapes_names():
    table = latex_table(TOYS.names, DISTANCES)
    assert r"a\_b & 0.0205 & -- & \textbf{0.0159} & \underline{0.0548}" in table


def test_a_class_keeps_its_colour_in_a_subset():
    assert Colouring.of(np.array([7, 7]), universe=np.array([1, 4, 7])).codes.tolist() == [2, 2]


def test_many_points_are_a_small_picture_of_their_density():
    places = np.random.default_rng(5).normal(size=(150_000, 2))
    figure = mfd.plots.scatter_map(places, places[:, 0] > 0, selected=np.arange(70_000))
    across = np.concatenate([trace.x for trace in figure.data])
    assert len(across) == points.HOVERED + 4 and len(figure.layout.images) == 1
    assert np.ptp(across) == pytest.approx(np.ptp(places[:, 0]))  # The four outermost are kept.
    assert "all 150,000" in figure.layout.annotations[0].text and len(figure.to_json()) < 500_000


def test_a_scale_does_not_shrink_to_the_selection_and_classes_are_not_clusters():
    marker = (
        mfd.plots.line(np.arange(40.0), np.arange(40.0), selected=np.array([3, 4])).data[1].marker
    )
    assert (marker.cmin, marker.cmax) == (0, 39)
    assert not {*style.PALETTE} & {*style.CLASS_PALETTE, *node_colours.PALETTE}
    assert not {*style.CLASS_PALETTE} & {*node_colours.PALETTE}


def test_coincident_points_show_their_count():
    figure = mfd.plots.scatter_map(
        np.array([[0.0, 0], [0, 0], [0, 0], [1, 1]]), None, np.array([*"abcd"])
    )
    assert len(figure.data[0].x) == 2 and figure.layout.annotations[0].text == "×3"


def test_layouts_ignore_numbering_and_simplify_large_graphs():
    matrix = random_graphs(1, 12, 12)[0]
    first, second = (layout(mfd.as_graphs([a])) for a in (matrix, renumbered(matrix)))
    assert np.sort(first.places, axis=0) == pytest.approx(np.sort(second.places, axis=0))
    assert matrix[tuple(first.edges.T)].all() and 2 * len(first.edges) == matrix.sum()
    large = layout(mfd.as_graphs([nx.barabasi_albert_graph(3000, 1, seed=0)]))
    assert large.simplified and len(large.nodes) == MAX_NODES == len(large.edges) + 1


def test_shortened_names_stay_apart():
    names = [f"sub-547{i}_ses-1_dti" for i in (76, 77, 90)]
    assert telling(names, 10) == ["…-54776_s…", "…-54777_s…", "…-54790_s…"]
    assert telling(names, 30) == names
    mixed = [*names[:2], "São Paulo's buses"]
    assert telling(mixed, 10) == ["…54776_se…", "…54777_se…", "São …buses"]
    twins = [f"CC1(C)OCC(NC(=O)Nc2ccc(Br)cc2{end})C(c2ccccc2)O1" for end in ("Cl", "F", "")]
    for longest in 10, 14, 20:
        shown = telling(twins, longest)
        assert len(set(shown)) == 3 and {len(name) for name in shown} == {longest}


def test_a_heatmap_numbers_a_graph_alike_on_its_axis_and_in_its_hover():
    names = np.array([("a" * 30).join(f"{i:06b}") for i in range(64)])
    matrix = OrderedMatrix(np.zeros((64, 64)), np.arange(64), np.zeros(64, int), 64, None)
    axes = heatmap(matrix, names, Colouring("", matrix.groups, ("",))).layout
    hovered, printed = (
        [int(name.split(":")[0]) for name in side.ticktext] for side in (axes.yaxis, axes.yaxis2)
    )
    assert printed == [hovered[row] for row in axes.yaxis2.tickvals] == list(range(1, 65, 2))


def test_counts_get_no_ticks_between_whole_numbers():
    equal, spread = (histogram(x, "nodes").layout for x in (np.full(3, 5), np.arange(900)))
    assert equal.xaxis.dtick == equal.yaxis.dtick == 1
    assert spread.xaxis.dtick is spread.yaxis.dtick is None
    assert histogram(np.array([0.1, 0.2]), "weight").layout.xaxis.dtick is None


def test_a_molecule_lies_within_its_axes():
    pytest.importorskip("rdkit", reason='needs the molecules extra: pip install ".[molecules]"')
    shown = drawing(mfd.read_graphs(mfd.Upload("m.csv", b"smiles\nCCO\nCCN"))).layout
    assert shown.images[0].sizex <= np.ptp(shown.xaxis.range)
    assert shown.images[0].sizey <= np.ptp(shown.yaxis.range)


def test_a_small_graph_with_most_pairs_linked_is_a_matrix():
    shapes = nx.complete_graph(6), nx.gnp_random_graph(15, 0.8, seed=0), nx.cycle_graph(15)
    pictures = mfd.plots.gallery(mfd.as_graphs(list(shapes))).layout.images
    assert ["image/png" in picture.source for picture in pictures] == [False, True, False]


def test_a_drawing_of_a_match_says_when_it_is_an_excerpt():
    graphs = mfd.as_graphs([nx.path_graph(20), nx.path_graph(80), nx.cycle_graph(300)])
    captions = mfd.plots.gallery(graphs, marked=wanted_in(graphs, "1-2-3")).data[0].text
    assert ["part of" in caption for caption in captions] == [False, True, True]
    captions = mfd.plots.gallery(graphs).data[0].text
    assert ["part of" in caption for caption in captions] == [False, False, True]


def test_a_matching_has_a_key_in_the_colours_of_the_collection():
    graphs = mfd.as_graphs([nx.path_graph(n) for n in (3, 3, 9)])
    graphs = graphs.replace(node_labels=list("aab" * 2 + "b" * 9))
    figure = matched_in(graphs, (0, 1), mfd.match_nodes(graphs, 0, 1))
    tints = node_colours.label_colours(graphs)
    assert list(figure.data[-1].marker.color) == [tints[label] for label in "aab"]
    assert f'{tints["a"]}">●</span> a' in figure.layout.annotations[-1].text


def test_histograms_name_their_classes_and_keep_the_week_in_order():
    graphs = mfd.builtin_graphs("office")
    fed = layers.unpack(layers.of_graphs(graphs, Colouring.of(np.zeros(len(graphs)), "class")))
    week = next(column for column in fed["columns"] if "Mon" in column["labels"])
    assert week["labels"] == ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    assert np.bincount(week["bins"]).tolist() == week["counts"]


def test_shares_leave_out_the_edges_of_a_dense_graph():
    graphs = mfd.as_graphs([nx.path_graph(30), nx.complete_graph(30)])
    drawn = node_shares(graphs, (0, 1), mfd.Study(graphs, "mmfd").shares(0, 1))
    assert [trace.mode for trace in drawn.data] == ["lines", "markers", "markers"]
    assert ["too many edges" in note.text for note in drawn.layout.annotations] == [False, True]


def test_a_small_graph_is_drawn_however_dense_and_a_matrix_says_which_way():
    graphs = mfd.as_graphs([nx.gnp_random_graph(n, 0.8, 0, directed=True) for n in (11, 30)])
    assert any(trace.marker.symbol == "arrow" for trace in portrait(graphs, 0, 200).data)
    matrix = portrait(graphs, 1, 200).layout
    assert (matrix.yaxis.title.text, matrix.xaxis.title.text) == ("from node", "to node")


def test_shared_places_do_not_crowd_a_graph_into_a_corner():
    whole = nx.relabel_nodes(nx.grid_2d_graph(12, 12), "{0[0]} {0[1]}".format)
    corner = whole.subgraph(f"{x} {y}" for x in range(4) for y in range(4))
    graphs = mfd.as_graphs([whole] * 5 + [corner])
    assert np.ptp(drawing(graphs, 5).data[-1].x) > 1


def test_a_timelines_networks_have_arrowheads_and_negative_edges():
    ties = nx.DiGraph([("b", "a", {"weight": 1}), ("b", "c", {"weight": -1})])
    graphs, order = mfd.as_graphs([ties] * 4), np.arange(4)
    film = networks.film(graphs, order)
    assert len(film.frames[1].data) == len(film.data)
    for figure in film, networks.before_and_after(graphs, order[:2], order[2:], None):
        friendly, hostile, dots = figure.data[:3]
        x = dict(zip(dots.hovertext, dots.x, strict=True))
        for trace, target in (friendly, "a"), (hostile, "c"):
            assert trace.marker.symbol == "arrow"
            assert [trace.x[0], trace.x[2]] == pytest.approx([x["b"], x[target]], abs=1e-6)
        assert hostile.line.color == style.HOSTILE != friendly.line.color


def test_signed_mean_matrices_centre_on_zero():
    ties = [nx.Graph([("a", "b", {"weight": 3}), ("b", "c", {"weight": -w})]) for w in (1, 2)]
    why = mfd.Study(ties * 6, "edges", unit=False).explain(np.arange(12) % 2 == 0)
    first = mean_matrices(why.places, ("one", "other"), False).data[0]
    assert first.zmin == -first.zmax
