"""Files that could not be read, with the ways in which they could."""

import dataclasses

import streamlit as st

from mfd_core.plots import drawings
from mfd_core.session.files import FileReport, Offer, Options, Report
from pages.components.state import jobs
from pages.components.text import advice, count, plain
from pages.components.widgets import controls, show

MAX_PROBLEMS = 5


def tell(report: Report, otherwise: str, options: dict[str, Options]) -> None:
    """Name the files that were not read. `otherwise` is said if none was.

    A reading that the user picks goes into `options`, by file name.
    """
    unsettled = [file for file in report.files if file.offers]
    # The buttons take the place of the message's advice.
    shorter = {file.problem: f"{file.name}: {file.cause}" for file in unsettled}
    lines = _listed([shorter.get(problem, problem) for problem in report.problems])
    if any(file.problem and file.columns and not file.offers for file in report.files):
        lines.append("\nThe controls below say how a table is to be read.")
    if report.graphs is None and len(unsettled) == len(report.problems):
        heading = f"Choose below how this is to be read. {otherwise}"
        st.info("\n".join([heading, *lines]), icon=":material/help:")
    elif report.graphs is None:
        st.error(
            "\n".join([f"Nothing could be read. {otherwise}", *lines]), icon=":material/error:"
        )
    elif lines:
        st.warning("\n".join(["Left out:", *lines]), icon=":material/warning:")
    if report.skipped:
        heading = "Skipped, as there seems to be no graph in them:"
        st.warning("\n".join([heading, *_listed(list(report.skipped))]), icon=":material/warning:")
    if unsettled:
        _offer(unsettled, options)


def _listed(messages: list[str]) -> list[str]:
    lines = [f"- {advice(message)}" for message in messages[:MAX_PROBLEMS]]
    more = len(messages) - MAX_PROBLEMS
    return [*lines, f"- And {more:,} more."] if more > 0 else lines


def _offer(unsettled: list[FileReport], options: dict[str, Options]) -> None:
    """The first file's readings. A choice holds for all files that have it too."""
    file = unsettled[0]

    def choose(offer: Offer) -> None:
        for other in unsettled:
            if offer.choice in [each.choice for each in other.offers]:
                before = options.get(other.name, Options())
                options[other.name] = dataclasses.replace(before, **offer.choice.options)

    others = f" and {count(len(unsettled) - 1, 'other file')}" if len(unsettled) > 1 else ""
    st.markdown(f"How is **{plain(file.name)}**{others} to be read?")
    columns = st.columns(max(3, len(file.offers)))
    for i, (column, offer) in enumerate(zip(columns, file.offers, strict=False)):
        with column, st.container(border=True):
            label = f"As {plain(offer.choice.words)}"
            controls.once(label, f"offer {i}", on_click=choose, args=(offer,), width="stretch")
            st.caption(
                f"{count(offer.graphs)}, {count(offer.nodes, 'node')}, {count(offer.edges, 'edge')}"
            )
            show.chart(jobs.run(drawings.portrait, offer.first, 0, 170), f"reading-{i + 1}")
