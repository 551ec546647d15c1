"""This browser's shelf of kept work, which a secret in a cookie ties to it."""

import streamlit as st

from mfd_core.session import kept

COOKIE = "mfd_explorer"


def secret() -> str:
    if "browser" not in st.session_state:
        sent = st.context.cookies.get(COOKIE)
        st.session_state["browser"] = sent if kept.is_id(sent) else kept.new_id()
    return st.session_state["browser"]


def own() -> kept.Shelf:
    if "shelf" not in st.session_state:
        st.session_state["shelf"] = kept.Shelf(secret())
    return st.session_state["shelf"]


def statement() -> str:
    """What becomes of an upload, for every place that takes one."""
    if not kept.most_bytes():
        return _nothing_kept("the app was started with --no-keep")
    if not kept.can_write():
        return _nothing_kept(f"{kept.root()} cannot be written to (MFD_KEEP_DIR moves it)")
    return (
        f"Uploads and your work on them are kept in {kept.root()}, which only the user who runs "
        f"the app can read. Past {kept.most_bytes() / 2**20:,g} MiB, the oldest go. Only this "
        "browser can reopen or forget them, under Recent on Open and browse. Start the app with "
        "--no-keep to keep nothing."
    )


def _nothing_kept(reason: str) -> str:
    return (
        f"Nothing is kept on disk, because {reason}. Uploads last until this tab is reloaded or "
        "closed; save a workspace to keep them."
    )
