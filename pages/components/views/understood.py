"""What was understood of files: the role of each file and column, which the user can change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mfd_core.session import corrections
from mfd_core.session.corrections import Form
from mfd_core.session.files import KINDS, ROLES_IN, SERIES_KINDS, SIDE_KINDS, FileReport, Report
from mfd_core.session.originals import JOINED
from pages.components.state import view
from pages.components.text import ROLE_TITLES, advice, count, plain
from pages.components.views import problems

MAX_GROUPS, ROWS, PLAIN_COLUMNS = 8, 5, 8
WITH_NAMED_VALUES = ("GraphML", "GEXF", "GML", "XGMML", "JSON", "GXL", "DOT")
ARRAYS = ("NumPy", "MATLAB", "JSON")
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|", "colon": ":"}
AS_FOUND, NO_ROLE = "as found", "–"
ROLES_HELP = {
    "edges": "Each row is an edge from Source to Target. Graph or Layer says to which graph it "
    "belongs, Class gives that graph's class, and Time lets you cut the network into windows.",
    "molecules": "Each row is a molecule. The column Graph holds its name, and Class its class or"
    " value.",
    "time-series": "Each row is a time, and each column without a role a region. Graph names the "
    "subject, Layer the session. With one value a row, Node is the region and Weight its value.",
    "nodes": "Node holds the ids that the edges use. Methods compare a Node label; a Node name and "
    "a Node group are only shown. X, Y and Z place the nodes in drawings.",
    "graphs": "Graph holds the graphs' names. Columns without a role stay with the graphs.",
}


def panel(report: Report, asked: str, change: Callable[[str], None], folded: bool = False) -> None:
    """`asked` is the reading that gave the report, and `change` gets the next. If it is `folded`,
    it opens only where something was changed or is wrong."""
    if not report.files:
        return
    groups = corrections.alike(report)
    chosen = min(
        report.files, key=lambda x: (x.name != view.get("file"), not x.problem, not x.n_graphs)
    )
    is_plain = len(groups) == 1 and not (chosen.columns or chosen.kind or asked)
    unfolded = bool(asked or report.problems) if folded else not is_plain
    with st.expander("What was understood", expanded=unfolded, icon=":material/table_view:"):
        files, preview = st.columns([4, 1])
        with files, st.container(key="understood", gap="xsmall"):
            for i, group in enumerate(_some(groups, chosen)):
                is_chosen = any(file is chosen for file in group)
                file = chosen if is_chosen else group[0]
                together = not is_chosen or st.session_state.get("files together", True)
                form = Form.of(report, asked, file, group if together else [file])
                with st.container(gap="xsmall"):
                    _heading(_Controls(form, change), i, group, is_chosen, len(groups) > 1)
                    if file.remark:
                        st.caption(_remark(file, report.graphs is not None))
                    if is_chosen:
                        _details(_Controls(form, change), group)
            if len(groups) > MAX_GROUPS:
                _file_choice(f"All {count(len(report.files), 'file')}", report.files, chosen)
        if graphs := report.graphs:
            with preview:
                totals = len(graphs), graphs.n_nodes.sum(), graphs.n_edges.sum()
                st.caption(problems.sizes(*totals, graphs.directed))
                problems.first_few(graphs, 2, "preview", upright=True)


def _some(groups: list[list[FileReport]], chosen: FileReport) -> list[list[FileReport]]:
    """In their order. If there are too many: the chosen one, and then those without graphs."""
    ranks = [(all(x is not chosen for x in group), bool(group[0].n_graphs)) for group in groups]
    shown = sorted(range(len(groups)), key=ranks.__getitem__)[:MAX_GROUPS]
    return [groups[i] for i in sorted(shown)]


@dataclass(frozen=True)
class _Controls:
    """Widgets that show a form, and pass on the reading that a change leads to."""

    form: Form
    change: Callable[[str], None]

    def _changed(self, key: str, reading_for: Callable[[Any], str]) -> dict[str, Any]:
        return {"key": key, "on_change": lambda: self.send(reading_for(st.session_state[key]))}

    def send(self, asked: str) -> None:
        view.put("file", self.form.file.name)
        self.change(asked)

    def choice(
        self,
        label: str,
        choices: Mapping[str, Any],
        value: Any,
        reading_for: Callable[[Any], str],
        help: str,
        key: str = "",
        **look: Any,
    ) -> None:
        key = f"reading {key or label}"
        st.session_state[key] = next((title for title, x in choices.items() if x == value), None)
        changed = self._changed(key, lambda title: reading_for(choices.get(title)))
        look.setdefault("width", 135)
        st.selectbox(label, choices, help=help, **changed, **look)

    def argument(self, name: str, label: str, choices: Mapping[str, Any], help: str) -> None:
        """The first choice is what holds if the argument is not given."""
        value = self.form.given.get(name, next(iter(choices.values())))
        self.choice(label, choices, value, partial(self._setting, name), help, width=150)

    def typed(self, name: str, label: str, help: str) -> None:
        st.session_state[key := f"reading {label}"] = str(self.form.given.get(name) or "")
        changed = self._changed(key, lambda text: self._setting(name, text.strip() or None))
        help += " The notes list those that were not used."
        st.text_input(label, placeholder=AS_FOUND, help=help, width=150, **changed)

    def switch(self, name: str, label: str, help: str) -> None:
        st.session_state[key := f"reading {label}"] = bool(self.form.given.get(name))
        st.toggle(label, help=help, **self._changed(key, partial(self._setting, name)))

    def columns(self, name: str, label: str, help: str) -> None:
        options = self.form.file.columns
        given = [each for each in self.form.given.get(name, ()) if each in options]
        st.session_state[key := f"reading {label}"] = given
        changed = self._changed(key, lambda chosen: self._setting(name, chosen or None))
        st.multiselect(label, options, placeholder=AS_FOUND, help=help, width=220, **changed)

    def skip(self) -> None:
        st.session_state[key := "reading skip"] = min(self.form.given.get("skip", 0), 10**6)
        changed = self._changed(key, partial(self.form.with_layout, "skip"))
        help = "How many lines stand above the table. Titles and comments are mostly found anyway."
        st.number_input("Rows to skip", 0, 10**6, help=help, width=120, **changed)

    def _setting(self, name: str, value: Any) -> str:
        return self.form.setting(**{name: value})


def _heading(
    controls: _Controls, i: int, group: list[FileReport], is_chosen: bool, several: bool
) -> None:
    """A file's name, its role and what came of it."""
    form, file = controls.form, controls.form.file
    name = file.name.rsplit("/", 1)[-1]
    short = plain(name if len(name) <= 34 else f"{name[:20]}…{name[-12:]}")
    words = f"**{short}**" + f" and {len(group) - 1:,} more" * (len(form.names) > 1)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width="stretch"):
            if several:
                icon = f":material/{'expand_more' if is_chosen else 'chevron_right'}:"
                look: dict[str, Any] = {"type": "tertiary", "icon": icon}
                st.button(words, f"file {i}", on_click=view.put, args=("file", file.name), **look)
            else:
                st.markdown(words)
        st.caption(_outcome(group if len(form.names) > 1 else [file]), width="content")
        kinds = _kinds(form)
        controls.choice(
            f"Role of {plain(name)}",
            kinds,
            form.kind if form.kind in kinds.values() else None,
            form.with_kind,
            "What the file holds.",
            f"kind {i}",
            width=245,
            label_visibility="collapsed",
        )


def _remark(file: FileReport, has_graphs: bool) -> str:
    if file.kind != "unused":
        return advice(file.remark)
    if file.columns and not has_graphs and file.remark != "as asked":
        return "It is tried as a table of nodes or graphs once there are graphs."
    return advice(f"Not used: {file.remark}.")


def _outcome(group: list[FileReport]) -> str:
    graphs, faulty = sum(x.n_graphs for x in group), sum(bool(x.problem) for x in group)
    state = ("best guess" if group[0].cause and group[0].kind else "not read") if faulty else ""
    state = f"{faulty:,} not read" if faulty and graphs else state
    return f"{count(graphs) if graphs else ''} {state and f':orange-badge[{state}]'}".strip()


def _kinds(form: Form) -> dict[str, str | None]:
    """The roles that a file can have, by their titles."""
    file, kinds = form.file, ["unused"]
    if file.name.endswith(JOINED):
        kinds = list(SIDE_KINDS)
    elif file.columns:
        kinds = list(dict.fromkeys(["edges", "nodes", "graphs", *KINDS]))
    elif file.cause or file.format.startswith(ARRAYS) or form.kind not in (None, "unused"):
        kinds = [kind for kind in KINDS if kind not in ("nodes", "graphs", "molecules")]
    titles: dict[str, str | None] = {KINDS[kind]: kind for kind in kinds}
    if form.kind in kinds:
        return titles if file.columns else {AS_FOUND: None} | titles
    is_known = file.format not in ("table", "unknown", *titles)
    return {file.format if is_known else "not clear": None} | titles


def _details(controls: _Controls, group: list[FileReport]) -> None:
    form, file = controls.form, controls.form.file
    if len(group) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            _file_choice("File to show", group, file, label_visibility="collapsed")
            help = "Turn this off to change the file that is shown, and no other."
            st.toggle(f"Change all {len(group):,} together", True, "files together", help)
    if form.kind in SERIES_KINDS:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            _series(controls)
    if file.columns:
        _table(controls)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if file.columns:
            _layout(controls)
        _meaning(controls)
        if form.given:
            help = "Take back all that you have set for this file."
            look: dict[str, Any] = {"type": "tertiary", "icon": ":material/undo:", "help": help}
            st.button("Reset", on_click=controls.send, args=(form.as_found(),), **look)


def _file_choice(label: str, files: Sequence[FileReport], chosen: FileReport, **look: Any) -> None:
    st.session_state[key := f"reading {label}"] = chosen.name
    st.selectbox(
        label,
        [file.name for file in files],
        key=key,
        on_change=lambda: view.put("file", st.session_state[key]),
        help="Type to search by name.",
        **look,
    )


def _table(controls: _Controls) -> None:
    """The first rows, with a role above each column if the table's kind has roles."""
    form, file = controls.form, controls.form.file
    possible = ROLES_IN.get(form.table_kind, ())
    choices = {NO_ROLE: None} | {ROLE_TITLES[role]: role for role in possible}
    roles = {name: role for role, name in form.roles.items()}
    columns = file.columns if possible else file.columns[:PLAIN_COLUMNS]
    with st.container(horizontal=True, gap="xxsmall", key="first-rows"):
        for i, name in enumerate(columns):
            with st.container(width=132 if possible else 84, gap="xxsmall"):
                if possible:
                    controls.choice(
                        f"Role of {plain(name)}",
                        choices,
                        roles.get(name),
                        partial(form.with_role, name),
                        "What the column holds.",
                        f"role {i}",
                        width="stretch",
                        label_visibility="collapsed",
                    )
                cells = [name, *(row[i] if i < len(row) else "" for row in file.rows[:ROWS])]
                st.text("\n".join(" ".join(x[:60].split()) or "·" for x in cells), width="stretch")
    size = " of ".join(map(count, file.shape, ("row", "column")))
    st.caption(f"{size}. {ROLES_HELP.get(form.table_kind, '')}")


def _layout(controls: _Controls) -> None:
    form = controls.form
    rows, header = {"names": True, "data": False}, form.given.get("header", form.file.header)
    help = "Whether the first row names the columns."
    controls.choice("First row", rows, header, partial(form.with_layout, "header"), help, width=105)
    delimiter, help = form.given.get("delimiter"), "What splits a line of a text file into cells."
    reading_for = partial(form.with_layout, "delimiter")
    controls.choice(
        "Delimiter", {AS_FOUND: None} | DELIMITERS, delimiter, reading_for, help, width=120
    )
    controls.skip()
    marks = {AS_FOUND: None, "point": ".", "comma": ","}
    controls.argument("decimal", "Decimal mark", marks, "Whether a half is 0.5 or 0,5.")


def _series(controls: _Controls) -> None:
    lines = dict(zip(("a column", "a row"), SERIES_KINDS, strict=True))
    help = "Which way round the table is. Time runs the other way."
    controls.choice("Each region is", lines, controls.form.kind, controls.form.with_kind, help)
    if "graph" in controls.form.given and not controls.form.file.columns:
        axes, help = {"first": 0, "second": 1, "third": 2}, "The axis that counts the subjects."
        controls.argument("graph", "Subjects' axis", axes, help)
    help = "A partial correlation is what is left once all other regions are accounted for."
    controls.argument("correlation", "Correlation", {"Pearson": None, "partial": "partial"}, help)
    controls.switch("fisher_z", "Fisher's z", "Weigh each edge by the artanh of its correlation.")
    if controls.form.kind in ROLES_IN and controls.form.file.header:
        help = "Columns to leave out. Known confounds, such as motion, are left out anyway."
        controls.columns("not_regions", "Not regions", help)


def _meaning(controls: _Controls) -> None:
    """The choices that only some kinds of file have."""
    form, file = controls.form, controls.form.file
    if form.kind == "edges":
        ways = {"sum of weights": None, "mean weight": "mean", "how often listed": "count"}
        help = "What a pair of nodes weighs if it is listed several times."
        controls.argument("repeats", "Repeated pairs", ways, help)
    if "offset" in form.given:
        shifts = {"as they are": 0, "plus 1": 1, "minus 1": -1}
        help = "How the table's numbers become those of the graphs."
        controls.argument("offset", "Its numbers", shifts, help)
    if file.format in WITH_NAMED_VALUES:
        controls.typed("weight", "Weight", "The edges' value to use as their weight.")
        controls.typed("node_label", "Node label", "The nodes' value to use as their label.")
    if file.format == "TU dataset":
        columns = {"none": None} | {f"column {i + 1}": i for i in range(4)}
        help = "Which of the dataset's edge attributes to use as the weight."
        controls.argument("weight", "Weight", columns, help)
    faulty = "skip_invalid" in (file.problem or "") or "skip_invalid" in form.given
    if form.kind == "molecules" or faulty:
        help = "Leave out the molecules that cannot be parsed, with a note."
        controls.switch("skip_invalid", "Skip faulty molecules", help)
