"""The drawings, which live in the view, and the two ways to edit one: by mouse and by typing."""

from dataclasses import asdict
from pathlib import Path

import streamlit as st

from mfd_core import InputError
from mfd_core.session.files import Sketch, sketch
from pages.components.state import view
from pages.components.text import plain
from pages.components.widgets import controls

EDGES_HELP = (
    "One edge a line: two node names, then a weight if you like. A lone name is a node. Chains "
    "work too: 1-2-3-1 is a triangle, 1->2 an arc, and 1~2 a negative edge."
)
HINT = (
    "Click the sheet to add a node. Click two nodes to join them. Click an edge to delete it, or "
    "a node and then its ×. Drag a node to move it. Shift-click an edge to make it negative."
)
_SHEET = '<svg role="application" aria-label="Graph editor. The edge list below does the same."/>'
_ASSETS = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ("css", "js")
}


def drawings() -> list[Sketch]:
    return sketch.unpack(view.get("drawings"))


def _store(sketches: list[Sketch], shown: int) -> None:
    """Keep a change that was not made on the sheet, which must then start afresh."""
    view.put("drawings", sketch.pack(sketches))
    view.put("drawing", shown)
    st.session_state["sheets"] = st.session_state.get("sheets", 0) + 1


def pick(sketches: list[Sketch], label_visibility: str = "visible") -> int:
    look = {"style": "buttons", "label_visibility": label_visibility}
    numbers, help = range(len(sketches)), "One of the graphs of the Draw page."
    return controls.choose("drawing", "Drawing", numbers, 0, help=help, show=sketch.name_of, **look)


def toolbar(sketches: list[Sketch]) -> int:
    """The number of the drawing to edit."""
    i, count = pick(sketches, "collapsed"), len(sketches)
    full = count >= sketch.MAX_SKETCHES
    dot = Sketch((("1", sketch.WIDTH // 2, sketch.HEIGHT // 2),), ())
    for label, icon, help, result, shown, off in (
        ("New", "add", "Start another graph from one node.", [*sketches, dot], count, full),
        ("Copy", "content_copy", "Add a copy to change.", [*sketches, sketches[i]], count, full),
        ("Remove", "delete", "Delete this graph.", sketches[:i] + sketches[i + 1 :], 0, count == 1),
    ):
        icon = f":material/{icon}:"
        look = {"icon": icon, "help": help, "disabled": off}
        controls.once(label, label, on_click=_store, args=(result, shown), **look)
    _arrows(sketches, i)
    return i


def _arrows(sketches: list[Sketch], i: int) -> None:
    def switched() -> None:
        now = drawings()
        now[i] = sketch.checked(now[i].nodes, now[i].edges, st.session_state["arrows"])
        _store(now, i)

    st.session_state["arrows"] = sketches[i].directed
    help = "Each edge points from the node that you click first to the second."
    st.toggle("Arrows", key="arrows", on_change=switched, help=help)


def sheet(sketches: list[Sketch], i: int) -> None:
    key = f"sheet-{i}-{st.session_state.get('sheets', 0)}"

    def edited() -> None:
        drawn, now = st.session_state[key].get("sketch") or {}, drawings()
        try:
            now[i : i + 1] = [
                sketch.checked(drawn.get("nodes"), drawn.get("edges"), sketches[i].directed)
            ]
        except InputError:
            return _store(now, i)
        view.put("drawings", sketch.pack(now))

    data = {"sketch": asdict(sketches[i]), "most": sketch.MAX_NODES}
    data |= {"width": sketch.WIDTH, "height": sketch.HEIGHT}
    mount = st.components.v2.component(
        "graph_editor", html=_SHEET, css=_ASSETS["css"], js=_ASSETS["js"]
    )
    mount(key=key, data=data, on_sketch_change=edited)
    full = f" This one has the most nodes allowed, {sketch.MAX_NODES}."
    st.caption(HINT + full * (len(sketches[i].nodes) == sketch.MAX_NODES))


def edge_list(sketches: list[Sketch], i: int) -> None:
    """Text that cannot be read stays in the box, above the reason."""

    def typed() -> None:
        now = drawings()
        try:
            now[i : i + 1] = [sketch.of_graph(sketch.typed_graph(st.session_state["edge list"]))]
        except InputError as error:
            st.session_state["typing problem"] = str(error)
        else:
            _store(now, i)

    problem = st.session_state.pop("typing problem", None)
    if problem is None:
        st.session_state["edge list"] = sketch.edge_list(sketches[i])
    st.text_area("Or type its edges", key="edge list", on_change=typed, help=EDGES_HELP, height=130)
    if problem:
        st.error(plain(problem), icon=":material/error:")
