"""The current dataset: a source, the changes stacked on it, and the selection within it.

The view's "data" names the source: a built-in collection, a recipe for synthesis, "launch" for the
files that the server was started on, or "own" for graphs that this session holds.
"""

import functools
import json
from typing import Any

import numpy as np
import streamlit as st

from mfd_core import recipe
from mfd_core.analysis import mapping
from mfd_core.errors import InputError
from mfd_core.graphs.collections import BUILT_IN, builtin_graphs
from mfd_core.graphs.generators import from_recipe, synthesize
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.prepare import STEPS
from mfd_core.launch import given_paths, read_paths
from mfd_core.runtime import cache
from mfd_core.workspace import Workspace
from pages.components import jobs, shell, view
from pages.components.text import count, plain

#: Choices that mean something only for the graphs on which they were made.
TIED_TO_GRAPHS = ("selected", "a", "b", "k", "page")
#: The Prepare page's choices that have not been applied yet.
PENDING = ("prepare_cut", *(f"prepare_{step.name}" for step in STEPS))
TIED_TO_SOURCE = (
    *("steps", "beta", "attributes", "use_labels", "use_attributes", "landmarks", "colour"),
    *TIED_TO_GRAPHS,
    *PENDING,
)


def source_name() -> str:
    return view.get("data") or ("launch" if given_paths() else "families")


def source() -> GraphSet:
    """The graphs as they were opened."""
    name = source_name()
    try:
        if name == "own" and "own graphs" in st.session_state:
            return st.session_state["own graphs"]
        if name == "own":
            raise InputError("Uploaded graphs are not part of a link. Open them again under Data.")
        graphs, problems = jobs.run("source", name, lambda work: _load(name))
    except InputError as error:
        st.warning(f"{plain(error)} A built-in collection is shown instead.")
        open_named("families")
        return source()
    if problems and not st.session_state.get("launch problems shown"):
        st.session_state["launch problems shown"] = True
        st.warning(plain("\n".join(problems)))
    return graphs


def _load(name: str) -> tuple[GraphSet, tuple[str, ...]]:
    if name == "launch":
        return read_paths()
    if name in BUILT_IN:
        return cache.remember(("source", name), lambda: builtin_graphs(name)), ()
    return cache.remember(("source", name), lambda: synthesize(**from_recipe(name))), ()


def steps() -> list[recipe.Step]:
    return recipe.parse_steps(view.get("steps"))


def current() -> GraphSet:
    """The graphs to work on. Call it once a page: it also heads the sidebar."""
    opened = source()
    try:
        graphs = _changed(opened, steps())
    except InputError as error:
        st.warning(f"{plain(error)} The data is shown as it was opened.")
        view.drop("steps")
        graphs = opened
    st.session_state["class universe"] = opened.labels
    with st.sidebar:
        title = opened.title if len(opened.title) <= 22 else f"{opened.title[:20]}…"
        st.page_link(shell.path("data"), label=f"**{plain(title)}** · {count(len(graphs))}")
        if done := steps():
            undo_label = f"Undo: {recipe.describe(done[-1])}"
            st.button(undo_label, on_click=undo, icon=":material/undo:", width="stretch")
    return graphs


def _changed(opened: GraphSet, changes: list[recipe.Step]) -> GraphSet:
    def compute(_: Any) -> GraphSet:
        graphs = opened
        for step in changes:
            key = "step", graphs.digest, graphs.title, graphs.notes, json.dumps(step)
            graphs = cache.remember(key, functools.partial(recipe.apply, graphs, step))
        return graphs

    saved: Workspace | None = st.session_state.get("workspace")
    if saved and saved.graphs is opened and saved.view.get("steps", "") == view.get("steps"):
        return saved.shown  # The object to which the saved map is tied.
    return jobs.run("steps", (opened, json.dumps(changes)), compute) if changes else opened


def open_named(name: str) -> None:
    """Switch to a built-in collection, a recipe or "launch"."""
    view.drop(*TIED_TO_SOURCE)
    view.put("data", name)
    st.session_state.pop("workspace", None)


def open_own(graphs: GraphSet) -> None:
    st.session_state["own graphs"] = graphs
    open_named("own")


def open_workspace(saved: Workspace) -> None:
    open_own(saved.graphs)
    view.drop(*view.everything())
    view.everything().update(saved.view, data="own")
    st.session_state["workspace"] = saved
    # Results kept for equal graphs would hide the saved map.
    st.session_state.pop("jobs", None)
    if saved.map:
        mapping.restore(saved.shown, saved.map)


def change(step: recipe.Step) -> None:
    if len(steps()) >= recipe.MAX_STEPS:
        st.toast(f"At most {recipe.MAX_STEPS} changes can be stacked. Undo some first.")
        return
    view.put("steps", json.dumps([*steps(), step], separators=(",", ":")))
    view.drop(*(("selected", *PENDING) if step[0] == "prepare" else TIED_TO_GRAPHS))


def undo() -> None:
    *earlier, last = steps() or [[""]]
    view.drop("steps", *TIED_TO_GRAPHS)
    if earlier:
        view.put("steps", json.dumps(earlier, separators=(",", ":")))
    if last[0] == "keep":
        view.put("selected", last[1])


def selection(graphs: GraphSet) -> np.ndarray:
    """The numbers of the selected graphs; empty if nothing is selected."""
    return recipe.unpack(view.get("selected"), len(graphs))


def select(chosen: Any) -> None:
    view.drop("selected", "page")
    if len(chosen):
        view.put("selected", recipe.pack(chosen))
