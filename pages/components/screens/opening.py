"""The ways to open data: uploads, built-in collections and the TUDataset site."""

import streamlit as st

from mfd_core import GraphSet, InputError, Upload, fetch_tu
from mfd_core.session import originals, reading, source, workspace
from mfd_core.session.intake import Intake, Understood
from mfd_core.session.specs import BUILT_IN
from pages.components.state import dataset, history, jobs, shelf, view
from pages.components.text import count, plain
from pages.components.views import problems, understood
from pages.components.widgets import controls, shell, uploads

STILL_OPEN = "The data that was open is still open."
FORMATS = (
    "Edge lists and matrices (CSV, text, Excel, Parquet, NumPy, MATLAB), GraphML, GEXF, GML, GXL, "
    "JSON, DOT, Pajek, SIF, graph6, gSpan, TU and OGB datasets, SMILES, SDF, zip or tar archives "
    "of them, or a saved workspace. "
    "Subfolders become classes. Earlier uploads stay under Recent."
)


def _intake() -> Intake:
    return st.session_state.setdefault("intake", Intake(view.session()))


def upload_boxes(folder: bool) -> None:
    """The boxes empty themselves, so that the next upload does not join the last.

    Streamlit keeps the callbacks of all earlier boxes, so these must hold on to no graphs.
    """
    number = st.session_state.setdefault("uploads", 0) + 1
    files_key, labels_key = f"files {number} {folder}", f"labels {number}"

    def take_files() -> None:
        files = uploads.taken(files_key)
        if len(files) > 1 and (saved := list(filter(workspace.is_workspace, files))):
            st.session_state["workspace among files"] = saved[0].name
            files = [file for file in files if file not in saved]
        if files:
            _intake().take(files)
        st.session_state["uploads"] = number

    def take_labels() -> None:
        for file in uploads.taken(labels_key):
            _intake().join(file)
            st.session_state["uploads"] = number

    left, right = st.columns(2)
    left.file_uploader(
        "A folder of graphs" if folder else "Drop graphs in any format, archives or a workspace",
        accept_multiple_files="directory" if folder else True,
        key=files_key,
        on_change=take_files,
        help=FORMATS,
    )
    help = (
        "A row for each graph, with its name or id, its class and any other columns; or a row for "
        "each node, with its name, label or group. It joins the graphs that are open."
    )
    right.file_uploader(
        "A table about the open graphs or their nodes",
        key=labels_key,
        on_change=take_labels,
        help=help,
    )
    st.caption(plain(shelf.statement()))


def read_files() -> bool:
    """Open what was uploaded, and show what was understood of it or of the files that are open.
    A failure leaves the data as it was. Returns whether new files wait for the user's word."""
    intake = _intake()
    if name := st.session_state.pop("workspace among files", None):
        st.warning(f"{plain(name)} is a workspace. To open it, upload it on its own.")
    if (new := intake.waiting()) and new.is_workspace and not new.tables:
        _open_workspace(new.sources[0])
        return False
    if (seen := intake.look()) is None:
        return False
    report, tables, above = seen.report, seen.files.tables, st.container()
    if seen.is_open and report.graphs:
        joined = tables and not report.files[-1].problem and report.files[-1].kind != "unused"
        with above:
            _opened(report.graphs, tables[-1] if joined else None)
    has_data = view.session().graphs is not None
    # Parts that come and go share one place, so the panel below keeps its state and the focus.
    with above:
        problems.tell(report, seen.asked, intake.correct, STILL_OPEN * has_data)
        if not seen.is_open and has_data:
            _ways_out(seen)
    if report.graphs or seen.needs_answer:
        understood.panel(report, seen.asked, intake.correct)
    return seen.is_waiting and seen.needs_answer


def _ways_out(seen: Understood) -> None:
    """From an upload or a correction that gives no graphs."""
    graphs, first = dataset.opened().graphs, seen.files.sources[0]
    is_one_table = seen.is_waiting and seen.needs_answer and len(seen.report.files) == 1
    with st.container(horizontal=True):
        if is_one_table and jobs.run(originals.is_about, first, graphs):
            label = f"Join it to {plain(graphs.title[:40])}"
            controls.once(label, "join", on_click=_intake().join_instead, type="primary")
        label = "Discard this upload" if seen.is_waiting else "Back to the last reading that worked"
        controls.once(label, "discard", on_click=_intake().discard, icon=":material/close:")


def direction() -> None:
    """What was decided, and the switch."""
    graphs, session = dataset.opened().graphs, view.session()
    possible, help = session.can_point(), "Whether an edge points from its source to its target."
    if not possible:
        help += " These graphs hold no direction, and their files are not at hand."
    st.session_state["directed"] = graphs.directed
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(
            "Directed",
            key="directed",
            on_change=lambda: session.set_direction(st.session_state["directed"]),
            help=help,
            disabled=not possible,
        )
        st.caption(plain(reading.direction_in_words(graphs)))


def _open_workspace(file: Upload) -> None:
    dataset.has_graphs()  # The work on those that are open is kept as they are left.
    try:
        saved = jobs.run(source.of_workspace, file, file.name)
    except InputError as error:
        st.error(f"{plain(error)} {STILL_OPEN}", icon=":material/error:")
        _intake().discard()
        return
    _intake().discard()
    history.open_own(saved)
    st.switch_page(shell.path("clusters"))


def _opened(graphs: GraphSet, joined: Upload | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        done = f"Joined {plain(joined.name[:60])} to" if joined else "Opened"
        message = f"{done} **{plain(graphs.title[:60])}**: {count(len(graphs))}."
        st.success(message, icon=":material/check_circle:")
        onward(graphs)


def onward(graphs: GraphSet) -> None:
    help = "Go on to the map of these graphs."
    label = "See the clusters" if len(graphs) > 1 else "Cut it into many graphs"
    if st.button(label, type="primary", icon=":material/arrow_forward:", help=help):
        st.switch_page(shell.path("clusters"))


def built_in() -> None:
    titles = {name: entry.title for name, entry in BUILT_IN.items()}
    if view.session().keeper.paths:
        titles = {"launch": "The files that the app was started on"} | titles
    name = dataset.source_name()
    st.session_state["collection"] = name if name in titles else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Collection",
            titles,
            None,
            titles.__getitem__,
            key="collection",
            on_change=lambda: history.open_named(st.session_state["collection"] or name),
            help="Collections that come with the app. The page's address reopens them.",
        )
        if dataset.has_graphs():
            onward(dataset.opened().graphs)
    if name in BUILT_IN:
        st.caption(plain(BUILT_IN[name].description))


def by_name() -> None:
    with st.form("tu", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        help = "As listed at graphlearning.io, in the same letter case."
        name = st.text_input("Dataset name", placeholder="MUTAG", help=help).strip()
        asked = st.form_submit_button("Download and open", icon=":material/cloud_download:")
    st.caption("This contacts the TUDataset site, once for each name. Nothing of yours is sent.")
    if asked:
        try:
            history.open_own(jobs.run(fetch_tu, name))
            st.session_state["downloaded"] = dataset.opened().graphs
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    if dataset.has_graphs() and st.session_state.get("downloaded") is dataset.opened().graphs:
        _opened(dataset.opened().graphs)
