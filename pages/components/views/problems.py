"""Files that were not read: why, and for an unclear one the best guess and the other readings."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from mfd_core import GraphSet
from mfd_core.plots import drawings
from mfd_core.session import corrections, originals
from mfd_core.session.files import Report
from pages.components.state import jobs, view
from pages.components.text import advice, count, plain
from pages.components.widgets import controls, show

MAX_PROBLEMS, MAX_OFFERS = 5, 4


def tell(report: Report, asked: str, change: Callable[[str], None], otherwise: str) -> None:
    """`otherwise` is said if nothing was read. `change` gets the reading that the user picks."""
    offered = any(file.offers for file in report.files)
    asking = {f"{file.name}: {file.cause}" for file in report.files if file.cause and offered}
    lines = _listed([x for x in originals.problems_in(report) if x not in asking])
    if lines and report.graphs:
        st.warning("\n".join(["Left out:", *lines]), icon=":material/warning:")
    elif lines and originals.can_be_settled(report):
        heading = f"This gives no graphs yet. Say below what it holds. {otherwise}"
        st.info("\n".join([heading, *lines]), icon=":material/help:")
    elif lines:
        heading = f"Nothing could be read. {otherwise}"
        st.error("\n".join([heading, *lines]), icon=":material/error:")
    skipped = [words for words in report.skipped if not words.endswith("(as asked)")]
    if skipped and report.graphs:
        st.warning("\n".join(["Not used:", *_listed(skipped)]), icon=":material/warning:")
    if offered:
        _ask(report, asked, change, "" if report.graphs or lines else otherwise)


def _listed(messages: list[str]) -> list[str]:
    lines = [f"- {advice(message)}" for message in messages[:MAX_PROBLEMS]]
    more = len(messages) - MAX_PROBLEMS
    return [*lines, f"- And {more:,} more."] if more > 0 else lines


def _ask(report: Report, asked: str, change: Callable[[str], None], otherwise: str) -> None:
    """About the first unclear file. The answer holds for those like it."""
    file = next(file for file in report.files if file.offers)
    more = sum(bool(other.cause) for other in report.files) - 1
    others = f" {count(more, 'other file')} {'are' if more > 1 else 'is'} unclear too." * bool(more)
    st.info(
        f"**{plain(file.name)}**: {advice(file.cause)}{others}  \n"
        f"Accept the best guess, or change it below. {otherwise}",
        icon=":material/help:",
    )
    offers = file.offers[:MAX_OFFERS]
    columns = st.container(key="offers").columns(max(2, len(offers)), gap="xsmall")
    for i, (column, offer) in enumerate(zip(columns, offers, strict=False)):
        with column, st.container(border=True, gap="xsmall", height="stretch"):
            controls.once(
                f"{'Or' if i else 'Accept'}: {plain(offer.choice.words)}",
                f"offer {i}",
                on_click=_accept,
                args=(
                    change,
                    file.name,
                    corrections.accepting(report, asked, offer),
                ),
                type="secondary" if i else "primary",
                width="stretch",
            )
            st.caption(sizes(offer.graphs, offer.nodes, offer.edges, offer.first.directed))
            first_few(offer.first, 3 if len(offers) < 3 else 2, f"reading-{i + 1}")


def _accept(change: Callable[[str], None], name: str, asked: str) -> None:
    view.put("file", name)
    change(asked)


def sizes(graphs: int, nodes: int, edges: int, directed: bool) -> str:
    return f"{count(graphs)}, {count(nodes, 'node')}, {count(edges, 'arc' if directed else 'edge')}"


def first_few(graphs: GraphSet, most: int, key: str, upright: bool = False) -> None:
    chosen = np.arange(min(most, len(graphs)))
    columns = 1 if upright else len(chosen)
    show.chart(jobs.run(drawings.gallery, graphs, chosen, columns=columns), key)
