"""Getting the new graphs, and making them comparable with the collection."""

import functools

import streamlit as st

from mfd_core import recipe, sketch
from mfd_core.analysis import query
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import Upload
from mfd_core.io.read import read_report
from mfd_core.plots import drawings, points
from mfd_core.plots.style import Colouring
from pages.components import (
    controls,
    dataset,
    editor,
    jobs,
    map_view,
    opening,
    shell,
    show,
    understood,
    view,
)
from pages.components.method import Clustered, Setup
from pages.components.text import count, plain

#: A binary tree.
EXAMPLE = ", ".join(f"{node // 2}-{node}" for node in range(2, 24))
#: New graphs that are marked on the map.
MAX_MARKED = 12


def new_graphs() -> tuple[GraphSet, int]:
    """The new graphs, and which to show. The page ends here if there are none."""
    ways = "Type", "Upload", "Drawing"
    help = "Type its edges, upload files in any format, or take one from the Draw page."
    way = controls.choose("query", "The new graph", ways, ways[0], help=help, style="buttons")
    if way == "Drawing":
        sketches = editor.drawings()
        i = editor.pick(sketches)
        st.page_link(shell.path("draw"), label="Edit the drawings", icon=":material/draw:")
        return sketch.to_graphs(sketches), i
    if way == "Type":
        st.session_state["new edges"] = text = view.get("edges", EXAMPLE)
        st.text_area(
            "Its edges",
            key="new edges",
            on_change=lambda: view.put("edges", st.session_state["new edges"]),
            help=editor.EDGES_HELP,
        )
        return jobs.run("typed", text, lambda work: sketch.typed_graph(text)), 0
    files = st.file_uploader("Files", accept_multiple_files=True, help="In any format that opens.")
    if not files:
        shell.stop()
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    key = tuple(file.file_id for file in files)
    options = st.session_state.setdefault("query options", {}).setdefault(key, {})
    given = dict(options)
    report = jobs.run(
        "new graphs", (key, tuple(given.items())), lambda work: read_report(uploads, None, given)
    )
    opening.problems(report, "You can also type the edges.")
    if options or report.problems:
        understood.panel(report, options, hash(key))
    if report.graphs is None:
        shell.stop()
    several = len(report.graphs) > 1
    return report.graphs, controls.graph("new", "Graph to show", report.graphs) if several else 0


def prepared(new: GraphSet) -> GraphSet:
    """The new graphs, after the steps that prepared the collection."""
    steps = [step for step in dataset.steps() if step[0] == "prepare"]
    if not steps:
        return new
    try:
        key = new.digest, str(steps)
        new = jobs.run("prepare new", key, lambda work: functools.reduce(recipe.apply, steps, new))
        st.caption(f"Prepared like the collection: {'; '.join(map(recipe.describe, steps))}.")
    except InputError as error:
        st.warning(f"It is compared without the collection's preparation: {plain(error)}")
    return new


def require_node_data(setup: Setup, new: GraphSet) -> None:
    """End the page with a way on, if the method needs node data that the new graphs lack."""
    missing = query.lacking(new, setup.graphs)
    changes: dict[str, object] = {name: False for name in missing if setup.settings.get(name)}
    if missing and setup.settings.get("attributes"):
        changes["attributes"] = None
    if not changes:
        return
    st.warning(
        f"The collection's nodes carry {' and '.join(missing.values())}, which {setup.title} uses "
        "and the new graph lacks. Upload it with the same node data (GraphML, TU and molecule "
        "files can hold that), or leave that data out.",
        icon=":material/warning:",
    )
    st.button(
        "Compare without that data",
        on_click=view.everything().update,
        args=({name: str(value) for name, value in changes.items()},),
        type="primary",
        help="This holds on every page, until you change it back under More settings.",
    )
    shell.stop()


def result(state: Clustered, new: GraphSet, i: int, layout: tuple[str, int]) -> query.Answer:
    """New graph `i`'s cluster in words, and its place on the map."""
    graphs, labels = state.setup.graphs, state.result.labels
    colours = Colouring.of_clusters(labels)
    places = map_view.compute_map(state.space, *layout, colours).places
    found = jobs.run(
        "query",
        (state.setup.key, state.algorithm, state.n_clusters, layout, new.digest),
        lambda work: query.answer(state.space, labels, places, new, work),
    )
    near, cluster = found.neighbours[i], found.clusters[i]
    st.markdown(
        f"**{plain(new.names[i])}** belongs in **cluster {cluster + 1}**, like "
        f"{(labels[near] == cluster).sum()} of its {count(len(near), 'nearest neighbour')}. The "
        f"nearest is **{plain(graphs.names[near[0]])}**, at {found.distances[i, 0]:.3g}."
    )
    if found.remote[i]:
        st.warning("It is unusually far from all of these graphs, so it may belong nowhere here.")
    marked = slice(None) if len(new) <= MAX_MARKED else slice(i, i + 1)
    newcomers = found.places[marked], new.names[marked]
    figure = points.scatter_map(places, colours, graphs.names, newcomers=newcomers, height=330)
    show.chart(figure.update_layout(dragmode="zoom"), "map")
    return found


def portrait(new: GraphSet, i: int) -> None:
    figure = jobs.run("portrait", (new.digest, i), lambda work: drawings.drawing(new, i, 170))
    show.chart(figure, "new-graph")


def neighbours(state: Clustered, found: query.Answer, i: int) -> None:
    graphs, near, labels = state.setup.graphs, found.neighbours[i], state.result.labels
    captions = [f"at {gap:.3g}" for gap in found.distances[i]]
    figure = jobs.run(
        "new neighbours",
        (graphs.digest, tuple(near), tuple(labels[near]), tuple(captions)),
        lambda work: drawings.gallery(graphs, near, captions, labels),
    )
    st.caption(f"Its nearest neighbours under {state.setup.title}")
    show.chart(figure, "neighbours")
