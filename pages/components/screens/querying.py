"""Getting the new graphs, making them comparable with the collection, and showing their place."""

from typing import Any

import streamlit as st

from mfd_core import GraphSet, InputError, Study
from mfd_core.plots import drawings, points
from mfd_core.plots.style import Colouring
from mfd_core.session import facts, steps
from mfd_core.session.answers import Answer
from mfd_core.session.files import sketch
from mfd_core.session.source import Source, drawn
from pages.components.state import asking, jobs, view
from pages.components.text import plain
from pages.components.views import editor, map_view, new_graphs
from pages.components.widgets import controls, method, shell, show
from pages.components.widgets.method import Clustered

#: A binary tree.
EXAMPLE = ", ".join(f"{node // 2}-{node}" for node in range(2, 24))
#: New graphs that are marked on the map.
MAX_MARKED = 12


def ask(wide: Any) -> tuple[Source | None, int]:
    """The new graphs, if there are any, and which to show. `wide` has room for tables."""
    ways = "Type", "Upload", "Drawing"
    help = "Type its edges, upload files in any format, or take one from the Draw page."
    way = controls.choose("query", "The new graph", ways, ways[0], help=help, style="buttons")
    if way == "Drawing":
        sketches = editor.drawings()
        i = editor.pick(sketches)
        st.page_link(shell.path("draw"), label="Edit the drawings", icon=":material/draw:")
        return drawn("new", sketch.to_graphs(sketches)), i
    if way == "Type":
        return _typed(), 0
    new = new_graphs.uploaded("query", "Files", "query", "You can also type the edges.", wide)
    several = new is not None and len(new.graphs) > 1
    return new, controls.graph("new", "Graph to show", new.graphs) if new and several else 0


def _typed() -> Source | None:
    st.session_state["new edges"] = text = view.get("edges", EXAMPLE)
    st.text_area(
        "Its edges",
        key="new edges",
        on_change=lambda: view.put("edges", st.session_state["new edges"]),
        help=editor.EDGES_HELP,
    )
    try:
        return drawn("new", jobs.run(sketch.typed_graph, text))
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        return None


def portrait(data: Study, new: GraphSet, i: int) -> None:
    new = jobs.run(steps.apply_to_new, data.opened, data.steps, new)
    if done := [steps.describe(step) for step in data.steps if step[0] == "prepare"]:
        st.caption(f"Prepared like the collection: {'; '.join(done)}.")
    show.chart(jobs.run(drawings.newcomer, new, i, data.graphs, 170), "new-graph")


def without_lacking(data: Study, new: GraphSet) -> dict[str, Any] | None:
    """Changes to the settings that leave out node data which the new graphs lack, on this page.

    None means that the user has not agreed to them yet.
    """
    study = method.as_left(data, method.name_in_view(data))
    changes = facts.without_lacking(new, study.graphs, study.settings)
    title = method.title_of(study.method)
    missing = " and ".join(facts.lacking(new, study.graphs).values())
    if changes and view.get("query_bare"):
        st.caption(
            f"The new graph lacks the collection's node {missing}, so this page compares without "
            "them. Its clusters and map may differ from those of the other pages."
        )
    elif changes:
        st.warning(
            f"The collection's nodes carry {missing}, which {title} uses and the new graph "
            "lacks. Upload it with the same node data (GraphML, TU and molecule files can hold "
            "that), or leave that data out.",
            icon=":material/warning:",
        )
        look: dict[str, Any] = {"type": "primary", "help": "This holds on this page alone."}
        st.button("Compare without that data", on_click=view.put, args=("query_bare", True), **look)
        return None
    return changes


def result(state: Clustered, source: Source, i: int, map_choice: tuple[str, int]) -> Answer:
    """New graph `i`'s cluster in words, and its place on the map."""
    new, colours = source.graphs, Colouring.of_clusters(state.labels)
    places = map_view.compute_map(state.study, *map_choice, colours)
    found = asking.ask(state.study.place, source, state.clusters, places)
    st.markdown(f"**{plain(asking.read(found.in_words, i))}**")
    if found.remote[i]:
        st.warning("It is unusually far from all of these graphs, so it may belong nowhere here.")
    marked = slice(None) if len(new) <= MAX_MARKED else slice(i, i + 1)
    newcomers = found.places[marked], new.names[marked]
    figure = points.scatter_map(
        places, colours, state.graphs.names, newcomers=newcomers, height=330
    )
    show.chart(figure.update_layout(dragmode="zoom"), "map")
    return found


def neighbours(state: Clustered, found: Answer, i: int) -> None:
    captions = [f"at {gap:.3g}" for gap in found.distances[i]]
    figure = jobs.run(drawings.gallery, state.graphs, found.neighbours[i], captions, state.labels)
    st.caption(f"Its nearest neighbours under {method.title_of(state.study.method)}")
    show.chart(figure, "neighbours")
