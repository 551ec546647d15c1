"""The forms that make graphs: a mix of random families, or noisy copies of one graph."""

import itertools
from typing import Any

import streamlit as st

from mfd_core import Family, InputError, Study
from mfd_core.session import recipes
from mfd_core.session.recipes import ATTRIBUTES, COUNT, FAMILIES, MATCH, NODES, NOISE, RANDOM_STATE
from pages.components.state import dataset, history, jobs, view
from pages.components.text import count, plain
from pages.components.widgets import controls, shell, show

ONWARD: dict[str, Any] = {"type": "primary", "icon": ":material/arrow_forward:"}
_serial = itertools.count()


def families(actions: Any) -> None:
    """`actions` is the container for the main button."""
    usual = recipes.Draft(dataset.source_name()).text()
    # The form starts again, under new keys, when the view holds another recipe than it left there.
    left, serial, draft = st.session_state.get("draft", ("", 0, None))
    if left != view.get("recipe", usual):
        serial, draft = next(_serial), recipes.Draft(view.get("recipe", usual))
        st.session_state["draft"] = view.get("recipe", usual), serial, draft
    canvases = []
    with st.sidebar:
        draft.options = _options(draft.options, f"draft {serial}")
    for place, number in enumerate(list(draft.families)):
        form, canvas = st.container(border=True).columns([5, 3], vertical_alignment="center")
        with form:
            draft.families[number] = _family(draft, number, f"family {serial} {number}", place)
        canvases.append(canvas)
    chosen, text = list(draft.families.values()), draft.text()
    st.session_state["draft"] = text, serial, draft
    view.everything().put_or_drop("recipe", "" if text == usual else text)
    full = len(draft.families) >= recipes.MAX_FAMILIES
    help = "Each family is one class."
    st.button("Add a family", on_click=draft.add, icon=":material/add:", disabled=full, help=help)

    try:
        recipes.from_recipe(text)
    except InputError as error:
        actions.error(plain(error), icon=":material/error:")
        return
    label = f"Use these {count(sum(family.count for family in chosen))}"
    help = "They become the dataset. The page's address then makes them again."
    with actions:
        if controls.once(label, "families", help=help, **ONWARD):
            history.open_named(text)
            st.switch_page(shell.path("clusters"))
    figures = jobs.run(recipes.previews, chosen, draft.options)
    for place, (canvas, figure) in enumerate(zip(canvases, figures, strict=True)):
        with canvas:
            show.chart(figure, f"family-{place + 1}")


def _options(now: dict[str, Any], key: str) -> dict[str, Any]:
    kinds, seed = ATTRIBUTES.values, RANDOM_STATE
    return {
        "match": st.toggle(MATCH.label, now["match"], key=f"{key} match", help=MATCH.help),
        "attributes": st.selectbox(
            ATTRIBUTES.label, kinds, kinds.index(now["attributes"]), key=key, help=ATTRIBUTES.help
        ),
        "random_state": st.number_input(
            seed.label,
            0,
            int(seed.high),
            now["random_state"] or 0,
            key=f"{key} seed",
            help=seed.help,
        ),
    }


def _family(draft: recipes.Draft, number: int, key: str, place: int) -> Family:
    family, kinds = draft.families[number], list(FAMILIES)
    matched = bool(draft.options["match"] and place)

    def whole(label: str, value: int, high: float, help: str, off: bool = False) -> int:
        look: dict[str, Any] = {"help": help, "width": 92, "disabled": off}
        return st.number_input(label, 1, int(high), value, key=f"{key} {label}", **look)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            f"Family {place + 1}",
            kinds,
            kinds.index(family.kind),
            lambda name: FAMILIES[name].title,
            key=key,
            help="The model that the graphs are drawn from.",
        )
        graphs = whole("Graphs", family.count, COUNT.high, COUNT.help)
        low = whole("Nodes", family.nodes[0], NODES.high, "The fewest nodes of a graph.", matched)
        high = whole("up to", family.nodes[1], NODES.high, "The most nodes of a graph.", matched)
    known = family.parameters if kind == family.kind else {}
    parameters = {}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(FAMILIES[kind].summary)
        with st.popover("Parameters", key=f"{key} parameters", help="Its settings and its name."):
            for spec in FAMILIES[kind].parameters:
                cast = int if spec.kind == "int" else float
                ends, value = (cast(spec.low), cast(spec.high)), known.get(spec.name, spec.default)
                parameters[spec.name] = st.slider(
                    spec.label, *ends, cast(value), key=f"{key} {kind} {spec.name}", help=spec.help
                )
            help = "The class of these graphs; by default, the family's name."
            label = st.text_input("Class", family.label or "", 80, key=f"{key} class", help=help)
        st.button(
            "Remove",
            key=f"{key} remove",
            on_click=draft.remove,
            args=(number,),
            disabled=len(draft.families) == 1,
            type="tertiary",
            help="Take this family out of the mix.",
        )
    return Family(kind, graphs, (min(low, high), max(low, high)), parameters, label or None)


def noisy_copies(data: Study, actions: Any) -> None:
    graphs = data.graphs
    with st.container(horizontal=True):
        i = controls.graph("a", "Graph to copy", graphs)
        box: dict[str, Any] = {"style": "box", "width": 150}
        copies = controls.number("copies", "Copies", 1, 1000, 30, help=COUNT.help, **box)
        seed = controls.number("noise_seed", "Seed", 0, 2**32 - 1, 0, help=RANDOM_STATE.help, **box)
    arguments = {"count": copies, "random_state": seed}
    for column, spec in zip(st.columns(len(NOISE), gap="medium"), NOISE, strict=True):
        with column:
            default = 0.1 if spec.name == "rewire" else 0.0
            name = f"noise_{spec.name}"
            arguments[spec.name] = controls.number(
                name, spec.label, 0.0, 1.0, default, help=spec.help
            )
    step = ["noisy", i, arguments]
    show.chart(jobs.run(recipes.noisy_preview, graphs, step), "copies")
    label = "Use this copy" if copies == 1 else f"Use these {copies:,} copies"
    with actions:
        if controls.once(
            label, "copies", help="They become the dataset. The sidebar undoes it.", **ONWARD
        ):
            history.change(step, data.steps)
            st.switch_page(shell.path("clusters"))
