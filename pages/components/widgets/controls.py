"""Widgets whose values live in the view. A value that the user has not set follows its default."""

import json
import math
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mfd_core import GraphSet
from mfd_core.session import choices, selection
from mfd_core.session.background import digest_of
from mfd_core.session.specs import Parameter
from pages.components.state import view
from pages.components.text import plain

T = TypeVar("T")
#: With more graphs than this, one is picked by typing: a longer list stalls the browser.
MAX_LISTED = 1500


def _bound(
    name: str, value: Any, write: Callable[[Any], str] = str, titles: Any = None
) -> dict[str, Any]:
    """Widget arguments that show `value` and store any change under `name`.

    Callers also pass `value` as the widget's default: that is what a newly mounted one shows. A
    list goes on showing its value's old title, so other `titles` make it another widget.
    """
    key = f"control {name}" if titles is None else f"control {name} {digest_of(titles)}"
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: view.put(name, write(st.session_state[key]))}


def once(label: str, name: str, **more: Any) -> bool:
    """A button that changes the data. A double click presses it once, after any typing is in."""
    return st.button(label, key=f"once {name} {digest_of(view.get('steps'))}", **more)


def choose(
    name: str,
    label: str,
    options: Iterable[T],
    default: T,
    *,
    help: str,
    show: Callable[[T], str] = str,
    style: str = "list",
    **more: Any,
) -> T:
    """One of `options`, in a "list", on a "slider" or as "buttons" (whose text is Markdown)."""
    known = {str(option): option for option in options}
    current = view.get(name, str(default))
    current = current if current in known else str(default)
    current = current if current in known else next(iter(known))
    widget: Any = partial(st.selectbox, index=list(known).index(current))
    if style == "slider" and len(known) > 1:
        widget = partial(st.select_slider, value=current)
    if style == "buttons":
        widget = partial(st.segmented_control, default=current, required=True)
    shown = {text: show(option) for text, option in known.items()}
    widget(
        label,
        list(known),
        format_func=shown.__getitem__,
        help=help,
        **_bound(name, current, titles=shown if style == "list" else None),
        **more,
    )
    return known[current]


def tabs(name: str, titles: list[str]) -> str:
    """A row of views, of which only the chosen one is computed."""
    look: dict[str, Any] = {"style": "buttons", "label_visibility": "collapsed"}
    return choose(name, "View", titles, titles[0], help="What to show below.", **look)


def several(
    name: str,
    label: str,
    options: Iterable[T],
    default: Iterable[T],
    *,
    help: str,
    show: Callable[[T], str] = str,
    **more: Any,
) -> list[T]:
    known = {str(option): option for option in options}
    current = choices.listed(view.everything(), name)
    current = [str(item) for item in default] if current is None else current
    current = [item for item in dict.fromkeys(current) if item in known]
    current = current[: more.get("max_selections")]
    shown = {text: show(option) for text, option in known.items()}
    bound = _bound(name, current, json.dumps)
    st.multiselect(
        label, list(known), current, format_func=shown.__getitem__, help=help, **bound, **more
    )
    return [known[item] for item in current]


def number(
    name: str,
    label: str,
    low: Any,
    high: Any,
    default: Any,
    *,
    help: str,
    style: str = "slider",
    **more: Any,
) -> Any:
    """A number of `low`'s type, on a "slider" or in a "box"."""
    current = number_in_view(name, low, high, default)
    widget: Any = st.slider if style == "slider" and low < high else st.number_input
    widget(label, low, high, current, help=help, **_bound(name, current), **more)
    return current


def number_in_view(name: str, low: Any, high: Any, default: Any) -> Any:
    try:
        current = type(low)(view.get(name))
    except ValueError:
        current = default
    return min(
        max(default if isinstance(current, float) and math.isnan(current) else current, low), high
    )


def switch(name: str, label: str, default: bool = False, *, help: str) -> bool:
    current = {"True": True, "False": False}.get(view.get(name), default)
    st.toggle(label, current, help=help, **_bound(name, current))
    return current


def text(name: str, label: str, *, help: str) -> str:
    current = view.get(name)
    st.text_area(label, current, help=help, **_bound(name, current))
    return current


def parameter(spec: Parameter, name: str | None = None, value: Any = ...) -> Any:
    """The control for a declared parameter, which shows `value` or else the view's."""
    name = name or spec.name
    current = choices.value_in(view.everything(), name, spec) if value is ... else value
    if spec.kind == "bool":
        return switch(name, spec.label, current, help=spec.help)
    if spec.kind != "choice" and not spec.values:
        kind = int if spec.kind == "int" else float
        low, high = kind(max(spec.low, -1e9)), kind(min(spec.high, 1e9))
        return number(name, spec.label, low, high, current, help=spec.help, style="box")
    style, stops = "list" if spec.kind == "choice" else "slider", spec.stops(current)
    return choose(name, spec.label, stops, current, help=spec.help, show=spec.in_words, style=style)


def graph(name: str, label: str, graphs: GraphSet, default: int = 0) -> int:
    """The number of one graph of the collection."""
    last, help = len(graphs) - 1, "Type to search by name."
    if len(graphs) > MAX_LISTED:
        return _typed_graph(name, label, graphs, default)
    names = _distinct(graphs.names.tolist())
    return choose(
        name, label, range(last + 1), min(default, last), help=help, show=names.__getitem__
    )


def _typed_graph(name: str, label: str, graphs: GraphSet, default: int) -> int:
    key, given = f"control {name} typed", view.get(name)
    current = min(int(given), len(graphs) - 1) if given.isdecimal() else default

    def typed() -> None:
        wanted = st.session_state[key].strip()
        is_place = re.fullmatch(r"#[0-9]{1,9}", wanted)
        if is_place and 0 < int(wanted[1:]) <= len(graphs):
            view.put(name, int(wanted[1:]) - 1)
        elif len(found := selection.by_name(graphs.names, wanted)):
            view.put(name, found[0])
        elif is_place:
            st.toast(f"The places go from #1 to #{len(graphs)}.")
        elif wanted:
            st.toast(f"No graph's name contains “{plain(wanted)}”.")

    st.session_state[key] = str(graphs.names[current])
    help = "Type a graph's name, a part of it, or its place in the collection, as in #12."
    st.text_input(label, key=key, on_change=typed, help=help)
    return current


def _distinct(names: list[Any]) -> list[str]:
    if len(set(names)) == len(names):
        return [str(name) for name in names]
    return [f"{name} (#{i + 1})" for i, name in enumerate(names)]


def pair(graphs: GraphSet, default: tuple[int, int] | None = None) -> tuple[int, int]:
    """The two graphs that the two-graph pages share, picked side by side."""
    (left, right), (a, b) = st.columns(2), default or (0, len(graphs) - 1)
    with left:
        first = graph("a", "First graph", graphs, a)
    with right:
        return first, graph("b", "Second graph", graphs, b)
