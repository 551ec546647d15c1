"""Files that one page takes, such as new graphs. The shelf keeps them, as it keeps datasets."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mfd_core import Upload
from mfd_core.session import kept
from mfd_core.session.view import UPLOADED
from pages.components.state import shelf, view
from pages.components.text import count, plain

#: The choices under which each page shows its boxes.
MODES = ("query", "learn", "vectors")


@dataclass(frozen=True)
class Files:
    id: str
    uploads: list[Upload]
    #: Where a script finds them.
    paths: list[str]


def taken(key: str) -> list[Upload]:
    """The files in a box, less any that an earlier server was still receiving when it stopped."""
    given = st.session_state[key]
    files = [
        f for f in (given if isinstance(given, list) else [given]) if isinstance(f, UploadedFile)
    ]
    run: Any = get_script_run_ctx()
    for file in files:  # Streamlit would hold them until the tab is closed.
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)
    return [Upload(file.name, file.getvalue()) for file in files]


def box(name: str, label: str, page: str, *, help: str, several: bool = False) -> Files | None:
    """A box that empties itself, above the names of the files that it took last."""
    entry_key, own = UPLOADED + name, shelf.own()
    key = f"box {name} {view.get(entry_key)} {st.session_state.get('boxes', 0)}"

    def take() -> None:
        if files := taken(key):
            view.put(entry_key, kept.new_id())
            shown = {k: view.get(k) for k in (entry_key, *MODES) if view.get(k)}
            detail = f"{count(len(files), 'file')} for “{label}”"
            own.add(kept.Entry(view.get(entry_key), files[0].name, detail, shown, page=page), files)
            st.session_state["boxes"] = st.session_state.get("boxes", 0) + 1

    help = f"{help}\n\n{plain(shelf.statement())}"
    st.file_uploader(label, accept_multiple_files=several, key=key, on_change=take, help=help)
    if (entry := own.get(view.get(entry_key))) is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        more = f" and {len(entry.files) - 1:,} more" if len(entry.files) > 1 else ""
        lost = f" Not kept: {own.failures[entry.id]}" if entry.id in own.failures else ""
        st.caption(plain(f"Using {entry.title}{more}.{lost}"))
        st.button(
            "Forget",
            f"forget {name}",
            on_click=view.session().forget,
            args=(entry.id,),
            type="tertiary",
        )
    held = st.session_state.get(f"files {name}")
    if held is None or held.id != entry.id:
        held = Files(entry.id, own.files(entry), own.paths(entry))
        st.session_state[f"files {name}"] = held
    return held


def reading_of(id: str) -> str:
    """How the files that a box took are to be read."""
    return entry.reading if (entry := shelf.own().get(id)) else ""


def keep_reading(id: str, asked: str) -> None:
    if entry := shelf.own().get(id):
        shelf.own().update(replace(entry, reading=asked))
