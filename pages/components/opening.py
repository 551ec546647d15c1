"""The ways to open data: uploads, built-in collections and the TUDataset site."""

from dataclasses import dataclass, field

import streamlit as st

from mfd_core import workspace
from mfd_core.errors import InputError
from mfd_core.graphs.collections import BUILT_IN
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import Options, Upload
from mfd_core.io.download import fetch_tu
from mfd_core.io.files import natural
from mfd_core.io.read import Report, read_report
from mfd_core.launch import given_paths
from pages.components import dataset, jobs, shell, understood
from pages.components.text import count, plain

FORMATS = (
    "Edge lists and matrices (CSV, text, Excel, NumPy, MATLAB), GraphML, GEXF, GML, JSON, Pajek, "
    "graph6, TU datasets, SMILES, SDF, zip or tar archives of them, or a saved workspace. "
    "Subfolders become classes. Each upload replaces the last."
)
MAX_PROBLEMS = 5


@dataclass
class Batch:
    """Files that were dropped together, and what the user has said about them."""

    number: int = 0
    files: list[Upload] = field(default_factory=list)
    labels: Upload | None = None
    options: dict[str, Options] = field(default_factory=dict)
    #: The last reading, and the graphs that were open after it.
    report: Report | None = None
    opened: GraphSet | None = None


def _batch() -> Batch:
    """The last upload, unless other data has been opened since."""
    batch = st.session_state.setdefault("upload", Batch())
    if batch.opened is not None and dataset.source() is not batch.opened:
        batch = st.session_state["upload"] = Batch()
    return batch


def upload_boxes(folder: bool) -> None:
    """The boxes empty themselves, so that the next upload does not join the last."""
    number = st.session_state.setdefault("uploads", 0) + 1
    files_key, labels_key = f"files {number} {folder}", f"labels {number}"

    def take_files() -> None:
        if files := [Upload(file.name, file.getvalue()) for file in st.session_state[files_key]]:
            files.sort(key=lambda file: natural(file.name))  # Browsers send them in any order.
            last = st.session_state["upload"]
            waiting = None if last.report and last.report.graphs else last.labels
            st.session_state.update(upload=Batch(number, files, waiting), uploads=number)

    def take_labels() -> None:
        if file := st.session_state[labels_key]:
            batch = st.session_state["upload"]
            batch.labels, batch.number = Upload(file.name, file.getvalue()), number
            st.session_state["uploads"] = number

    _batch()
    left, right = st.columns(2)
    left.file_uploader(
        "A folder of graphs" if folder else "Drop graphs in any format, archives or a workspace",
        accept_multiple_files="directory" if folder else True,
        key=files_key,
        on_change=take_files,
        help=FORMATS,
    )
    help = "A table with a row for each uploaded graph: its name, its class and any other columns."
    right.file_uploader(
        "A table of labels (optional)", key=labels_key, on_change=take_labels, help=help
    )


def read_upload() -> None:
    """Open what was uploaded, and say how that went. A failure leaves the data as it was."""
    batch = _batch()
    if not batch.files:
        if batch.labels:
            st.info(f"{plain(batch.labels.name)} will label the graphs that you upload next.")
        return
    if saved := [file for file in batch.files if workspace.is_workspace(file)]:
        if len(batch.files) == 1:
            return _open_workspace(saved[0], batch)
        st.warning(f"{plain(saved[0].name)} is a workspace. To open it, upload it on its own.")
    files = [file for file in batch.files if file not in saved]
    shared, options = Options(labels=batch.labels), dict(batch.options)
    key = batch.number, tuple(options.items())
    report = jobs.run("upload", key, lambda work: read_report(files, shared, options))
    if report is not batch.report and report.graphs is not None:
        dataset.open_own(report.graphs)
    batch.report, batch.opened = report, dataset.source()
    if report.graphs is not None:
        _opened(report.graphs)
    problems(report, "The data that was open is still open.")
    understood.panel(report, batch.options, batch.number)


def problems(report: Report, otherwise: str) -> None:
    """Name the files that could not be read. `otherwise` is said if none could."""
    lines = [f"- {plain(problem)}" for problem in report.problems[:MAX_PROBLEMS]]
    if (more := len(report.problems) - MAX_PROBLEMS) > 0:
        lines.append(f"- And {more:,} more.")
    if lines and any(file.problem and file.columns for file in report.files):
        lines.append("\nThe controls below say how a table is to be read.")
    if report.graphs is None:
        st.error(
            "\n".join([f"Nothing could be read. {otherwise}", *lines]), icon=":material/error:"
        )
    elif lines:
        st.warning("\n".join(["Left out:", *lines]), icon=":material/warning:")


def _open_workspace(file: Upload, batch: Batch) -> None:
    batch.opened = dataset.source()
    try:
        saved = jobs.run("upload", batch.number, lambda work: workspace.load(file.data))
    except InputError as error:
        message = f"{plain(file.name)}: {plain(error)} The data that was open is still open."
        st.error(message, icon=":material/error:")
        return
    del st.session_state["upload"]
    dataset.open_workspace(saved)
    st.switch_page(shell.path("clusters"))


def _opened(graphs: GraphSet) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        message = f"Opened **{plain(graphs.title[:60])}**: {count(len(graphs))}."
        st.success(message, icon=":material/check_circle:")
        onward()


def onward() -> None:
    help = "Go on to the map of these graphs."
    if st.button("See the clusters", type="primary", icon=":material/arrow_forward:", help=help):
        st.switch_page(shell.path("clusters"))


def built_in() -> None:
    titles = {name: entry.title for name, entry in BUILT_IN.items()}
    if given_paths():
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
            on_change=lambda: dataset.open_named(st.session_state["collection"] or name),
            help="Collections that come with the app. The page's address reopens them.",
        )
        onward()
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
            dataset.open_own(jobs.run("download", name, lambda work: fetch_tu(name)))
            st.session_state["downloaded"] = dataset.source()
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    if st.session_state.get("downloaded") is dataset.source():
        _opened(dataset.source())
