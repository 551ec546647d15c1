"""Uploaded graphs that are not the dataset: to place in it, or to label."""

from dataclasses import replace

import streamlit as st

from mfd_core.session.code import reading_lines
from mfd_core.session.files import Options, read_report
from mfd_core.session.source import Source
from pages.components.state import jobs
from pages.components.text import plain
from pages.components.views import problems, understood
from pages.components.widgets import uploads


def uploaded(name: str, label: str, page: str, otherwise: str) -> Source | None:
    """What could be read, with code that sets `new`. `otherwise` is said if nothing could."""
    help = "In any format that opens. Give them as they are: they get the collection's steps."
    files = uploads.box(name, label, page, help=help, several=True)
    if files is None:
        return None
    options = st.session_state.setdefault("reading options", {}).setdefault(files.id, {})
    report = jobs.run(read_report, files.uploads, None, dict(options))
    if faulty := [file.name for file in report.files if "skip_invalid" in (file.problem or "")]:
        options |= {
            name: replace(options.get(name, Options()), skip_invalid=True) for name in faulty
        }
        report = jobs.run(read_report, files.uploads, None, dict(options))
    for note in report.graphs.notes if report.graphs else ():
        if note.startswith("Invalid molecules"):
            st.warning(plain(note), icon=":material/warning:")
    problems.tell(report, otherwise, options)
    if options or report.problems:
        understood.panel(report, options, files.id)
    if report.graphs is None:
        return None
    return Source(report.graphs, reading_lines("new", files.paths, options, bool(report.problems)))
