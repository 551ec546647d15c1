"""The ways to open data: uploads, built-in collections and the TUDataset site."""

from dataclasses import dataclass, field

import streamlit as st

from mfd_core import GraphSet, InputError, Upload, fetch_tu
from mfd_core.session import reading, source, workspace
from mfd_core.session.files import LABELS_TABLE, Options, Report, natural, read_report
from mfd_core.session.specs import BUILT_IN
from pages.components.state import dataset, history, jobs, shelf, view
from pages.components.text import advice, count, plain
from pages.components.views import problems, understood
from pages.components.widgets import controls, shell, uploads

FORMATS = (
    "Edge lists and matrices (CSV, text, Excel, Parquet, NumPy, MATLAB), GraphML, GEXF, GML, GXL, "
    "JSON, DOT, Pajek, SIF, graph6, gSpan, TU and OGB datasets, SMILES, SDF, zip or tar archives "
    "of them, or a saved workspace. "
    "Subfolders become classes. Earlier uploads stay under Recent."
)


@dataclass
class Batch:
    """Files that were dropped together, and what the user has said about them."""

    number: int = 0
    files: list[Upload] = field(default_factory=list)
    labels: Upload | None = None
    options: dict[str, Options] = field(default_factory=dict)
    directed: bool | None = None
    #: With no files, the graphs that were open when the table of labels came.
    base: GraphSet | None = None
    #: The last reading, and the graphs that were open after it.
    report: Report | None = None
    opened: GraphSet | None = None
    #: Whether those came from this batch, so that a new reading takes over the work on them.
    is_open: bool = False


def _batch() -> Batch:
    """The last upload, unless other data has been opened since."""
    batch = st.session_state.setdefault("upload", Batch())
    if batch.opened is not None and dataset.opened().graphs is not batch.opened:
        batch = st.session_state["upload"] = Batch()
    return batch


def upload_boxes(folder: bool) -> None:
    """The boxes empty themselves, so that the next upload does not join the last.

    Streamlit keeps the callbacks of all earlier boxes, so these must hold on to no graphs.
    """
    number = st.session_state.setdefault("uploads", 0) + 1
    files_key, labels_key = f"files {number} {folder}", f"labels {number}"

    def take_files() -> None:
        if files := uploads.taken(files_key):
            files.sort(key=lambda file: natural(file.name))  # Browsers send them in any order.
            st.session_state.update(upload=Batch(number, files), uploads=number)

    def take_labels() -> None:
        for file in uploads.taken(labels_key):
            _join(file)

    _batch()
    dataset.opened()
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


def read_upload() -> None:
    """Open what was uploaded, and say how that went. A failure leaves the data as it was."""
    batch, entry = _batch(), dataset.entry()
    left_out = entry.problems if entry and not batch.files else []
    if left_out:
        lines = [f"- {advice(problem)}" for problem in left_out[: problems.MAX_PROBLEMS]]
        lines += [f"- And {more:,} more."] if (more := len(left_out) - len(lines)) else []
        st.warning("\n".join(["Left out:", *lines]), icon=":material/warning:")
    if not batch.files and batch.base is None:
        return
    if saved := [file for file in batch.files if workspace.is_workspace(file)]:
        if len(batch.files) == 1:
            return _open_workspace(saved[0], batch)
        st.warning(f"{plain(saved[0].name)} is a workspace. To open it, upload it on its own.")
    files = [file for file in batch.files if file not in saved]
    options = Options(labels=batch.labels, directed=batch.directed)
    report = jobs.run(read_report, batch.base or files, options, dict(batch.options))
    if report is not batch.report and report.graphs not in (None, batch.base):
        before = dataset.opened().graphs if batch.is_open else None
        left_out = [*left_out, *report.problems, *report.skipped]
        history.open_own(report.graphs, before, _origin(batch, report.graphs), left_out)
        batch.is_open, batch.opened = True, None
        if batch.directed is not None:
            view.session().set_direction(batch.directed)
    batch.report, batch.opened = report, dataset.opened().graphs
    if report.graphs not in (None, batch.base):
        _opened(report.graphs, None if report.files[-1].problem else batch.labels)
    problems.tell(report, "The data that was open is still open.", batch.options)
    is_table = any(file.columns for file in report.files)
    if report.graphs is None and len(files) == 1 and is_table:
        _offer_to_join(files[0])
    understood.panel(report, batch.options, batch.number)


def direction(uploading: bool) -> None:
    """What was decided, and the switch. An upload that is still at hand is read again."""
    graphs, batch = dataset.opened().graphs, _batch()
    at_hand = uploading and batch.is_open and bool(batch.files)
    possible = at_hand or view.session().can_point()

    def switch() -> None:
        if at_hand:
            st.session_state["upload"].directed = st.session_state["directed"]
        else:
            view.session().set_direction(st.session_state["directed"])

    help = "Whether an edge points from its source to its target."
    if not possible:
        help += " These graphs hold no direction. To give a file one, upload it and switch then."
    st.session_state["directed"] = graphs.directed
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Directed", key="directed", on_change=switch, help=help, disabled=not possible)
        st.caption(plain(reading.direction_in_words(graphs)))


def _origin(batch: Batch, graphs: GraphSet) -> str:
    """What the title does not say of where the graphs came from."""
    names = [file.name[:40] for file in batch.files if not file.name.startswith(graphs.title)]
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    parts = [f"from {names[0]}{more}"] if names else []
    return ", ".join([*parts, f"joined to {batch.labels.name[:40]}"] if batch.labels else parts)


def _join(table: Upload) -> None:
    """Files that were just opened stay in the batch, so that their reading can still change."""
    batch, number = st.session_state["upload"], st.session_state["uploads"] + 1
    joined = batch.labels and batch.report and not batch.report.files[-1].problem
    if joined or not batch.is_open:
        batch = Batch(base=batch.opened or view.session().graphs, is_open=True)
    batch.labels, batch.number = table, number
    batch.options.pop(LABELS_TABLE, None)
    st.session_state.update(upload=batch, uploads=number)


def _offer_to_join(table: Upload) -> None:
    graphs = dataset.opened().graphs
    if not jobs.run(read_report, graphs, Options(labels=table)).problems:
        label = f"Join it to {plain(graphs.title[:40])}"
        controls.once(label, "join", on_click=_join, args=(table,), type="primary")


def _open_workspace(file: Upload, batch: Batch) -> None:
    batch.opened = dataset.opened().graphs
    try:
        saved = jobs.run(source.of_workspace, file, file.name)
    except InputError as error:
        st.error(f"{plain(error)} The data that was open is still open.", icon=":material/error:")
        return
    history.open_own(saved)
    del st.session_state["upload"]
    st.switch_page(shell.path("clusters"))


def _opened(graphs: GraphSet, joined: Upload | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        done = f"Joined {plain(joined.name[:60])} to" if joined else "Opened"
        message = f"{done} **{plain(graphs.title[:60])}**: {count(len(graphs))}."
        st.success(message, icon=":material/check_circle:")
        onward()


def onward() -> None:
    help = "Go on to the map of these graphs."
    label = "See the clusters" if len(dataset.opened().graphs) > 1 else "Cut it into many graphs"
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
            history.open_own(jobs.run(fetch_tu, name))
            st.session_state["downloaded"] = dataset.opened().graphs
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    if st.session_state.get("downloaded") is dataset.opened().graphs:
        _opened(dataset.opened().graphs)
