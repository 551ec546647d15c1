"""Pieces of HTML. Everything that passes through here is escaped."""

import html
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

#: A table shows so many rows and columns. The script gives the rest.
ROWS, COLUMNS = 12, 12
FIGURE = '<div class="figure"></div>'


class Lead(str):
    """A paragraph that says a result in brief. The report's summary repeats it."""


class Markup(str):
    """A table's cell that is HTML already."""


def tag(name: str, text: Any, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{html.escape(str(text))}</{name}>"


def lead(text: str) -> Lead:
    return Lead(tag("p", text))


def small(text: str) -> str:
    return tag("p", text, "small") if text else ""


def bullets(items: Iterable[str]) -> str:
    return f"<ul>{''.join(tag('li', item) for item in items)}</ul>"


def image(url: str) -> Markup:
    return Markup(f'<img alt="" src="{html.escape(url)}">')


def pictures(urls: Iterable[str], captions: Iterable[str]) -> str:
    both = zip(urls, captions, strict=True)
    each = (f"<figure>{image(url)}{tag('figcaption', caption)}</figure>" for url, caption in both)
    return f'<div class="pictures">{"".join(each)}</div>'


def name_of(name: Any) -> str:
    """Short enough for a caption, as a SMILES seldom is."""
    return text if len(text := str(name)) <= 28 else f"{text[:16]}…{text[-10:]}"


def rows(heads: Iterable[Any], lines: Sequence[Iterable[Any]]) -> str:
    head = "".join(tag("th", each) for each in heads)
    body = "".join(f"<tr>{''.join(map(_cell, line))}</tr>" for line in lines)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def table(frame: pd.DataFrame, most: int = ROWS) -> str:
    if not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    shown = frame.iloc[:most, :COLUMNS].astype(object)
    more = f"The first {most:,} of {len(frame):,} rows." if len(frame) > most else ""
    return rows(shown.columns, shown.to_numpy().tolist()) + small(more)


def _cell(value: Any) -> str:
    if isinstance(value, Markup):
        return f"<td>{value}</td>"
    if isinstance(value, bool | np.bool_):
        return tag("td", "yes" if value else "no")
    if pd.isna(value) is True:
        return tag("td", "–")
    if isinstance(value, float | np.floating):
        value = float(value)
        return tag("td", f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}", "number")
    return tag("td", value, "long" if len(str(value)) > 16 else "")


def figure(drawn: go.Figure) -> str:
    parts = drawn.to_dict()
    parts["layout"].pop("template", None)
    return FIGURE + _data(to_json_plotly(parts))


def with_data(kind: str, values: Any) -> str:
    return f'<div class="{kind}"></div>{_data(json.dumps(values))}'


def _data(source: str) -> str:
    safe = source.replace("<", "\\u003c")
    return f'<script type="application/json">{safe}</script>'
