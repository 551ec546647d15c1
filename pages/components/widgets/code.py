"""“Show the code”: the current view as a script."""

import streamlit as st

from mfd_core import Study
from mfd_core.session import code, methods, workspace
from mfd_core.session.files import safe_name
from pages.components.state import asking, dataset, shelf, view
from pages.components.text import plain
from pages.components.widgets import pinning, show


def offer() -> None:
    """It repeats the questions that the page has asked so far, which can also be pinned."""
    pinning.offer()
    box = st.expander("Show the code", icon=":material/code:", key="code", on_change="rerun")
    if not box.open:
        return
    study, opening = asking.transcript().study, None
    with box:
        entry = dataset.entry()
        is_held = _is_own(study) and not (entry and shelf.own().on_disk(entry))
        if is_held and (files := view.session().files()) and not files.is_workspace:
            st.caption("Your files are not kept on disk. Put them beside the script.")
            if len(files.sources) == 1:  # A folder has become an archive.
                name, data = files.sources[0].name, files.sources[0].data
                show.download(plain(name), lambda: data, name, "application/octet-stream")
        elif is_held:
            name = workspace_name(study)
            opening = code.workspace_lines(name)
            st.caption("These graphs are not kept on disk. Put this file beside the script.")
            saved = workspace.Workspace(study.opened, {})
            show.download(name, lambda: workspace.to_bytes(saved), name, "application/octet-stream")
        st.code(asking.transcript().script(opening))


def workspace_name(study: Study) -> str:
    return safe_name(study.opened.title) + workspace.EXTENSION


def _is_own(study: Study) -> bool:
    return dataset.source_name() == "own" and methods.source_of(study).code == dataset.opened().code
