"""What the reader understood of each uploaded file, and the controls that correct it."""

import dataclasses
from collections.abc import Hashable
from typing import Any

import pandas as pd
import streamlit as st

from mfd_core.session.files import FileReport, Options, Report
from pages.components.text import count, plain
from pages.components.widgets import show

KINDS = {
    "edges": "edge list",
    "matrix": "matrix",
    "adjacency-list": "adjacency list",
    "molecules": "molecules (SMILES)",
    "two-mode": "two-mode matrix",
    "upper-triangles": "an upper triangle a row",
    "lower-triangles": "a lower triangle a row",
    "upper-with-diagonal": "an upper triangle with its diagonal",
    "lower-with-diagonal": "a lower triangle with its diagonal",
}
ROLES = {
    "source": ("Source column", "One end of each edge."),
    "target": ("Target column", "The other end of each edge."),
    "weight": ("Weight column", "How strong each edge is."),
    "sign": ("Sign column", "Whether each edge is positive or negative."),
    "layer": ("Layer column", "Each layer becomes a graph, on the same named nodes."),
    "graph": ("Graph column", "The name of the graph that a row belongs to."),
    "label": ("Class column", "The class of each graph."),
    "time": ("Time column", "When each edge happened, to cut the network by."),
    "smiles": ("SMILES column", "The molecule of each row."),
}
EDGE_ROLES = ("source", "target", "weight", "sign", "graph", "layer", "label", "time")
WITH_NAMED_VALUES = ("GraphML", "GEXF", "GML", "XGMML", "JSON", "GXL", "DOT")


def panel(report: Report, options: dict[str, Options], batch: Hashable) -> None:
    """Changes go into `options`, by file name. It starts open if a table needs the user's word."""
    if not report.files:
        return
    files = sorted(report.files, key=lambda file: (not file.problem, file.format == "skipped"))
    unsettled = bool(options or (files[0].problem and files[0].columns and not files[0].offers))
    with st.expander("What was understood, and how to change it", expanded=unsettled):
        file = files[0]
        if len(files) > 1:
            named = {file.name: file for file in files}
            help = "The file to preview. Those with a problem come first."
            file = named[st.selectbox("File", named, key=f"file {batch}", help=help)]
        alike = [f.name for f in files if file.columns and f.columns == file.columns]
        label = f"Change all {count(len(alike), 'table')} with these columns"
        help = "Turn this off to change the chosen file alone."
        together = len(alike) > 1 and st.toggle(label, True, key=f"alike {batch}", help=help)
        _Form(file, options, alike if together else [file.name], batch).draw()
        if file.columns:
            _preview(file)
        if len(files) == 1 and not file.columns and not file.problem:
            st.caption(plain(f"{file.name} was read as {file.format}: {count(file.n_graphs)}."))
        elif len(files) > 1 or not file.columns:
            rows = [(f.name, f.format, f.n_graphs, f.problem or "") for f in files]
            table = pd.DataFrame(rows, columns=["file", "read as", "graphs", "problem"])
            show.table(table, "files", height=min(213, 38 + 35 * len(rows)))


def _heads(file: FileReport) -> list[str]:
    """The columns' names, numbered if they would not tell the columns apart."""
    if len(set(file.columns) - {"", "none"}) == len(file.columns):
        return list(file.columns)
    return [f"{i + 1}: {name}" for i, name in enumerate(file.columns)]


def _preview(file: FileReport) -> None:
    roles = {column: f" → {role}" for role, column in file.roles.items()}
    heads = [
        head + roles.get(name, "") for head, name in zip(_heads(file), file.columns, strict=True)
    ]
    show.table(
        pd.DataFrame([row[: len(heads)] for row in file.rows[:5]], columns=heads), "first-rows"
    )


@dataclasses.dataclass(frozen=True)
class _Form:
    file: FileReport
    options: dict[str, Options]
    #: The files to which a change applies.
    targets: list[str]
    batch: Hashable

    @property
    def current(self) -> Options:
        return self.options.get(self.file.name, Options())

    def draw(self) -> None:
        file = self.file
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if file.format == "labels":
                self.column("label")
            elif file.columns and file.format != "table of nodes":
                self.table()
            elif file.format in (*WITH_NAMED_VALUES, "table of nodes"):
                if file.format in WITH_NAMED_VALUES:
                    self.name("weight", "Weight", "The edges' value to use as their weight.")
                self.name("node_label", "Node label", "The nodes' value to use as their label.")
            elif file.format == "TU dataset":
                choices = {str(i + 1): i for i in range(4)}
                help = "Which of the dataset's edge attributes to use as the weight."
                self.choice("weight", "Weight from edge attribute", choices, "none", help)
            if file.kind == "molecules" or file.format == "SD file":
                help = "What to do with a molecule that cannot be parsed."
                choices = {"leave out": True}
                self.choice("skip_invalid", "Faulty molecules", choices, "refuse", help)

    def table(self) -> None:
        file, kinds = self.file, {title: kind for kind, title in KINDS.items()}
        help = "What the table holds. Messages call this kind=."
        self.choice("kind", "Kind of table", kinds, KINDS.get(file.kind or "", "unclear"), help)
        rows, help = {"names": True, "data": False}, "Whether it names the columns (header=)."
        self.choice("header", "First row", rows, "names" if file.header else "data", help)
        marks, help = {"point": ".", "comma": ","}, "Whether a half is 0.5 or 0,5 (decimal=)."
        self.choice("decimal", "Decimal mark", marks, "as found", help)
        roles = {"edges": EDGE_ROLES, "molecules": ("smiles", "graph", "label")}
        for role in roles.get(file.kind or "", ()):
            self.column(role)
        if file.kind == "edges":
            ways = {"sum of weights": "sum", "mean weight": "mean", "how often listed": "count"}
            help = "What a pair of nodes weighs if it is listed several times (repeats=)."
            self.choice("repeats", "Repeated pairs", ways, "sum of weights", help)

    def column(self, role: str) -> None:
        choices: dict[str, Any] = {head: i for i, head in enumerate(_heads(self.file))}
        if role not in ("source", "target", "smiles"):
            choices["none"] = False
        label, help = ROLES[role]
        found = self.file.roles.get(role, "as found" if self.file.format == "labels" else "none")
        self.choice(role, label, choices, found, help)

    def choice(
        self, field: str, label: str, choices: dict[str, Any], found: str, help: str
    ) -> None:
        """An empty box leaves `field` to the reader, and shows what that `found`."""
        key, value = self._key(field), getattr(self.current, field)
        # By type too, since False, for no column, equals 0, for the first.
        same = (text for text, x in choices.items() if x == value and type(x) is type(value))
        st.session_state[key] = next(same, None)
        default = getattr(Options(), field)
        st.selectbox(
            label,
            choices,
            None,
            key=key,
            on_change=lambda: self._set(field, choices.get(st.session_state[key], default)),
            placeholder=found,
            help=help,
            width=190,
        )

    def name(self, field: str, label: str, help: str) -> None:
        key = self._key(field)
        st.session_state[key] = getattr(self.current, field) or ""
        st.text_input(
            label,
            key=key,
            on_change=lambda: self._set(field, st.session_state[key].strip() or None),
            placeholder="as found",
            help=f"{help} The notes list those that were not used.",
            width=190,
        )

    def _key(self, field: str) -> str:
        return f"reading {self.batch} {self.file.name} {field}"

    def _set(self, field: str, value: Any) -> None:
        for name in self.targets:
            before = self.options.get(name, Options())
            self.options[name] = dataclasses.replace(before, **{field: value})
