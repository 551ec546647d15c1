"""The length of a log's windows, and whether they overlap."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mfd_core import GraphSet, InputError
from mfd_core.session.facts import cuts, windows
from pages.components.state import jobs
from pages.components.text import plain

NONE = "no overlap"


def control(
    network: GraphSet, given: dict[str, Any], change: Callable[[dict[str, Any]], None]
) -> None:
    """`given` are arguments of `split`. `change` gets new ones, once they are seen to work."""
    clock = jobs.run(windows.clock_in, network, given.get("time"), given.get("dayfirst"))
    choices, usual = jobs.run(windows.window_choices, clock)
    width, step = str(given.get("window") or usual), str(given.get("step") or NONE)

    def changed(name: str) -> None:
        new: dict[str, Any] = {k: x for k, x in given.items() if k != "step"} | {"window": width}
        new |= {} if (value := st.session_state[f"cut {name}"]) == NONE else {name: value}
        try:
            cuts.split(network, **new)
        except InputError as error:
            st.toast(plain(error), icon=":material/error:")
        else:
            change(new)

    shorter = choices[: choices.index(width)] if width in choices else choices
    with st.container(horizontal=True):
        for name, label, value, options, help in (
            (
                "window",
                "Window",
                width,
                choices,
                "The time that one graph covers. You can type one.",
            ),
            (
                "step",
                "A new one every",
                step,
                [NONE, *shorter],
                "Less than a window, to overlap them.",
            ),
        ):
            st.session_state[f"cut {name}"] = value
            look: dict[str, Any] = {"key": f"cut {name}", "help": help, "accept_new_options": True}
            st.selectbox(
                label,
                options if value in options else [value, *options],
                on_change=changed,
                args=(name,),
                **look,
            )
