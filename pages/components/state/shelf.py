"""The shelf of kept work, and what the pages say about it."""

from mfd_core.session import kept
from pages.components.state.view import session


def own() -> kept.Shelf:
    return session().shelf


def statement() -> str:
    """What becomes of an upload, for every place that takes one."""
    if not kept.most_bytes():
        return _nothing_kept("the app was started with --no-keep")
    if not kept.can_write():
        return _nothing_kept(f"{kept.root()} cannot be written to (MFD_KEEP_DIR moves it)")
    return (
        f"Uploads and your work on them are kept in {kept.root()}, up to "
        f"{kept.in_words(kept.most_bytes())}, until you forget them under Recent on Open and "
        "browse. Only this browser and the user who runs the app can open them. Start the app with "
        "--no-keep to keep nothing."
    )


def _nothing_kept(reason: str) -> str:
    return (
        f"Nothing is kept on disk, because {reason}. Uploads last until this tab is reloaded or "
        "closed; save a workspace to keep them."
    )
