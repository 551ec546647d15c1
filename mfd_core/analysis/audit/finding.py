"""A finding, how much it matters, and the evidence that can be drawn for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import pandas as pd

EXAMPLES = 4


class Severity(IntEnum):
    CLEAN = 0
    NOTE = 1
    WARNING = 2
    SERIOUS = 3


@dataclass(frozen=True)
class Examples:
    """A few graphs to draw, each with a caption."""

    graphs: np.ndarray
    captions: list[str] | None = None


@dataclass(frozen=True)
class Bars:
    """A bar for each row of the table, stacked from its columns."""

    table: pd.DataFrame
    title: str


@dataclass(frozen=True)
class Spread:
    """The distribution of one number in each of some groups."""

    groups: dict[str, np.ndarray]
    title: str


@dataclass(frozen=True)
class Cloud:
    x: np.ndarray
    y: np.ndarray
    x_title: str
    y_title: str


Evidence = Examples | Bars | Spread | Cloud


@dataclass(frozen=True)
class Finding:
    title: str
    severity: Severity
    #: The figure that sums it up, and a sentence or two on what it means.
    figure: str
    text: str
    graphs: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    evidence: Evidence | None = None


def counted(
    title: str,
    severity: Severity,
    chosen: np.ndarray,
    text: str,
    captions: list[str] | None = None,
) -> Finding:
    """A finding of some graphs, which is clean if there are none."""
    if not len(chosen):
        return Finding(title, Severity.CLEAN, "0", text)
    examples = Examples(chosen[:EXAMPLES], captions)
    return Finding(title, severity, f"{len(chosen):,}", text, chosen, examples)


class _Table(pd.DataFrame):
    """To fit a terminal, pandas would leave out the middle columns, which hold the results."""

    #: The rows with their evidence, for drawing.
    findings: Sequence[Finding] = ()
    _metadata = ["findings"]  # noqa: RUF012

    def __repr__(self) -> str:
        long = [name for name in ("meaning", "positions") if name in self]
        shown = self.drop(columns=long).to_string()
        return f"{shown}\nAlso: {', '.join(long)}" if long else shown


def table_of(found: Sequence[Finding]) -> pd.DataFrame:
    rows = [(f.title, f.severity.name.lower(), f.figure, f.text, f.graphs.tolist()) for f in found]
    table = _Table(rows, columns=["finding", "severity", "figure", "meaning", "positions"])
    table.findings = found
    return table


def with_names(table: pd.DataFrame, names: np.ndarray) -> pd.DataFrame:
    """A table of findings for a spreadsheet: the graphs' names in place of their positions."""
    listed = ["; ".join(map(str, names[positions])) for positions in table["positions"]]
    return table.drop(columns="positions").assign(graphs=listed)


def clean_in_words(found: Sequence[Finding]) -> str:
    titles = [
        f.title[0].lower() + f.title[1:] + ("" if f.figure in ("", "0") else f" ({f.figure})")
        for f in found
        if f.severity is Severity.CLEAN
    ]
    return f"Checked, and nothing found: {'; '.join(titles)}." if titles else ""
