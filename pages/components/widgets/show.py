"""Putting figures and tables on a page, each with its download."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mfd_core import GraphSet
from mfd_core.plots.style import Colouring
from mfd_core.session.background import collecting_caveats
from mfd_core.session.facts import label_word
from mfd_core.session.files import table_csv
from pages.components.state import view
from pages.components.widgets.chart import mount

#: Rows of a table that go to the browser; the download has them all.
MAX_ROWS = 5000
_passing = itertools.count()


def chart(
    figure: go.Figure,
    key: str,
    on_pick: Callable[[np.ndarray], None] | None = None,
    follows: dict[str, Any] | None = None,
) -> None:
    """`key` also names the downloaded picture. `on_pick` gets a row for each picked point."""
    mount(figure, key, key, on_pick, follows=follows)


def figure(drawn: go.Figure, key: str) -> None:
    """A chart that people will want in a paper, with its download in sight."""
    mount(drawn, key, key, None, saving=True)


def passing_chart(figure: go.Figure, name: str = "passing") -> None:
    """A job's result so far. The chart whose key is `name` takes it over."""
    mount(figure, f"passing-{next(_passing)}", name, None)


def pair_chart(
    figure: go.Figure,
    key: str,
    among: np.ndarray | None = None,
    follows: dict[str, Any] | None = None,
) -> None:
    """A matrix of distances, in which a click opens that pair of graphs, or of those `among`."""
    chart(
        figure,
        key,
        lambda pairs: open_pair(*(pairs if among is None else among[pairs])[0, :2]),
        follows,
    )


def open_pair(first: int, second: int, column: str = "") -> None:
    """For a callback, which cannot switch pages itself. The `column` gives the captions."""
    view.drop("about")
    if column:
        view.put("about", column)
    view.put("a", first)
    view.put("b", second)
    st.session_state["go to"] = "pair"


def table(frame: pd.DataFrame, name: str, **options: Any) -> None:
    """A table, and a button that downloads it as `name`.csv."""
    shown = frame.head(MAX_ROWS).rename(columns=str)
    mixed = [column for column, kind in shown.dtypes.items() if pd.api.types.is_object_dtype(kind)]
    st.dataframe(shown.astype(dict.fromkeys(mixed, "string")), hide_index=True, **options)
    if len(frame) > MAX_ROWS:
        st.caption(f"The first {MAX_ROWS:,} of {len(frame):,} rows; the download has them all.")
    download_table(lambda: frame, name)


def download_table(
    make: Callable[[], pd.DataFrame], name: str, label: str = "CSV", index: bool = False
) -> None:
    download(label, lambda: table_csv(make(), index=index), f"{name}.csv", "text/csv")


def download(label: str, make: Callable[[], Any], file_name: str, mime: str, **more: Any) -> None:
    """`make` runs on the click, on another thread: it must not call Streamlit."""

    def quietly() -> Any:
        with collecting_caveats():  # The page has shown them.
            return make()

    look: Any = {"key": f"download {file_name}", "icon": ":material/download:"} | more
    st.download_button(label, quietly, file_name, mime, on_click="ignore", **look)


def class_colours(graphs: GraphSet) -> Colouring:
    """Classes in the colours that they have in the dataset as it was opened."""
    if graphs.labels is None:
        return Colouring("class", np.zeros(len(graphs), int), ("",), first=0)
    return Colouring.of(graphs.labels, label_word(graphs), st.session_state.get("class universe"))
