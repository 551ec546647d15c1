"""What sets a group apart: in brief beside the map, and in full."""

import streamlit as st

from mfd_core import GraphSet
from mfd_core.plots import evidence, places, thumbnails
from mfd_core.session.answers import Explanation, Found, Trait
from pages.components.state import dataset, jobs
from pages.components.text import count, plain
from pages.components.views import selecting
from pages.components.widgets import controls, shell, show

#: The graphs that are drawn for each pattern in the full answer.
EXAMPLES = 4


def pattern_card(graphs: GraphSet, why: Explanation, found: Found, key: str) -> None:
    """A button with the pattern's drawing, which selects the graphs that have it."""

    def select() -> None:
        dataset.select(found.members if found.per_node else [])
        if not found.per_node:
            dataset.narrow(["pattern", found.pattern.to_text()])
        st.session_state["go to"] = shell.HOME

    picture = thumbnails.of_pattern(found.pattern, graphs)
    label = f"![]({picture}) **{plain(why.heading(found))}**  \n{plain(why.evidence(found))}"
    help = f"Select the {count(len(found.members))} with it."
    st.button(label, f"pattern {key}", help, on_click=select, width="stretch")


def _examples(
    graphs: GraphSet, why: Explanation, found: Found, key: str, across: int, cell: int
) -> None:
    some, colours = why.examples(found, across), show.class_colours(graphs)
    selecting.gallery(graphs, some, key, colours, columns=across, cell=cell, pattern=found.pattern)


def brief(graphs: GraphSet, why: Explanation) -> None:
    """For a narrow column, and the result of `Explanation.brief`."""
    if not why.sentences():
        st.info(plain(why.nothing))
    for trait in why.leading:
        st.markdown(plain(trait.sentence))
    for k, found in enumerate(why.found):
        pattern_card(graphs, why, found, f"brief {k}")
        if k == 0:
            _examples(graphs, why, found, "matches", 2, 150)
    for k, trait in enumerate(why.in_columns):
        _trait(graphs, trait, f"column-{k + 1}")
    if why.places and (said := why.places.sentences("here")):
        st.markdown(plain(said[0]))
        if len(why.places.passed()):
            show.chart(jobs.run(places.differing_edges, why.places, "these", 260), "differences")
    for trait in why.other_statistics:
        st.markdown(plain(trait.sentence))
    if why.notes:
        st.caption(plain(" ".join(why.notes)))


def in_full(graphs: GraphSet, why: Explanation, sides: tuple[str, str]) -> None:
    """`sides` name the group and what it is compared with."""
    if not why.sentences():
        st.info(plain(f"{why.nothing} A difference can be spread too thinly for any part to show."))
    _traits(graphs, "Direction and sign", why.leading)
    if why.places and (why.places.sentences("") or why.contrast.adjust):
        _places(why, sides)
    if why.found:
        _patterns(graphs, why)
    _traits(graphs, "Your columns", why.in_columns)
    _traits(graphs, "Statistics", why.other_statistics)
    if why.notes:
        st.caption(plain(" ".join(why.notes)))


def _traits(graphs: GraphSet, title: str, traits: list[Trait]) -> None:
    if traits:
        st.subheader(title, anchor=False)
    columns = [column for _ in traits[::4] for column in st.columns(4)]
    for k, (column, trait) in enumerate(zip(columns, traits, strict=False)):
        with column:
            _trait(graphs, trait, f"{title.split()[-1].lower()}-{k + 1}")


def _trait(graphs: GraphSet, trait: Trait, key: str) -> None:
    st.markdown(plain(trait.sentence))
    show.chart(evidence.drawn(graphs, trait.evidence, 120), key)


def _patterns(graphs: GraphSet, why: Explanation) -> None:
    help = "Graphs are compared at equal size and density, and p is corrected for the number tried."
    st.subheader(plain(f"Substructures{why.contrast.adjusted}"), anchor=False, help=help)
    for k, found in enumerate(why.found):
        card, examples = st.columns([1, 2], vertical_alignment="center")
        with card:
            pattern_card(graphs, why, found, str(k))
            st.caption(plain(why.test_of(found)))
        with examples:
            _examples(graphs, why, found, f"matches-{k + 1}", EXAMPLES, 160)
    show.download_table(
        lambda: why.patterns.drop(columns=["pattern", "members"]), "patterns", "Patterns"
    )


def _places(why: Explanation, sides: tuple[str, str]) -> None:
    where = why.places
    assert where is not None
    st.subheader("Where they differ", anchor=False)
    said = where.sentences(why.contrast.sides[0] if why.contrast.named else f"in {sides[0]}")
    st.markdown(plain(" ".join(said or [where.nothing])))
    if not said:
        return
    help = "Add up the weights between each two groups of nodes."
    grouped = where.shared.groups is not None
    by_group = grouped and controls.switch("summed", "Sum by node group", True, help=help)
    show.figure(jobs.run(places.mean_matrices, where, sides, by_group), "mean-matrices")
    ring, tables = st.columns([5, 4])
    with ring:
        show.figure(jobs.run(places.differing_edges, where, sides[0]), "differing-edges")
    with tables:
        every = {"Edges": why.edges, "Nodes": why.nodes, "Networks": why.networks.reset_index()}
        name = controls.tabs("places", [name for name, table in every.items() if len(table)])
        table = every[name].dropna(axis=1, how="all")
        short = st.column_config.NumberColumn(format="%.3g")
        show.table(
            table, name.lower(), column_config=dict.fromkeys(table.select_dtypes(float), short)
        )
        tests = "q is the false discovery rate. p is corrected for all the tests, by shuffling."
        means = "{} and {} are mean weights.".format(*why.contrast.named or ("inside", "outside"))
        st.caption(f"The columns {means} {'' if why.contrast.untested else tests}")
