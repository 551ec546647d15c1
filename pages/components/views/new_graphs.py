"""Uploaded graphs that are not the dataset: to place in it, or to label."""

from functools import partial
from typing import Any

import streamlit as st

from mfd_core.session import originals, reading
from mfd_core.session.source import Source
from pages.components.state import jobs
from pages.components.text import plain
from pages.components.views import problems, understood
from pages.components.widgets import uploads


def uploaded(name: str, label: str, page: str, otherwise: str, wide: Any = None) -> Source | None:
    """What could be read, with code that sets `new`. `otherwise` is said if nothing could.

    What was understood stands below the box, or in the `wide` container if the box's is narrow.
    """
    help = "In any format that opens. Give them as they are: they get the collection's steps."
    box = uploads.box(name, label, page, help=help, several=True)
    if box is None:
        return None
    files, asked = originals.Originals(tuple(box.uploads)), uploads.reading_of(box.id)
    report = jobs.run(originals.read, files, asked)
    if any("skip_invalid" in problem for problem in report.problems):
        asked = reading.to_text(reading.parse(asked) | {"skip_invalid": True})
        report = jobs.run(originals.read, files, asked)
    for note in report.graphs.notes if report.graphs else ():
        if note.startswith("Invalid molecules"):
            st.warning(plain(note), icon=":material/warning:")
    change = partial(uploads.keep_reading, box.id)
    with wide or st.container():
        problems.tell(report, asked, change, otherwise)
        if asked or report.problems or any(file.columns for file in report.files):
            understood.panel(report, asked, change, folded=True)
    if report.graphs is None:
        return None
    named = [(file.name, path) for file, path in zip(box.uploads, box.paths, strict=True)]
    faulty = originals.left_out(report)
    origin = {"files": [[name for name, _ in named], asked, faulty]}
    return Source(report.graphs, originals.lines("new", named, asked, faulty), origin=origin)
