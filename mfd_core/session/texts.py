"""A table of labelled text as a source of graphs, and new texts to go with it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.datasets.text_tables import text_column, texts_of
from mfd_core.datasets.vector_sets import documents
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.io.tables.load import read_table
from mfd_core.runtime.sampling import sample
from mfd_core.session.source import Source

#: The column of the documents that says which belong together.
GROUP = "group"


@dataclass(frozen=True)
class Newcomers:
    """Items to label, and any targets that they came with."""

    source: Source
    targets: np.ndarray | None = None


def read(file: Upload, header: bool | None) -> pd.DataFrame:
    table = read_table(file, header=header)
    if table.empty:
        raise InputError(f"{file.name} has no rows.")
    return table


@dataclass(frozen=True)
class Texts:
    """Up to `most` rows of a table, which a script finds at `path`."""

    whole: pd.DataFrame
    path: str
    header: bool | None
    most: int
    text: str
    target: str
    groups: str | None
    #: The arguments of `documents` that give word vectors, and the same as code.
    vectors: dict[str, Any]
    vectors_code: str

    @property
    def table(self) -> pd.DataFrame:
        return self.whole.iloc[sample(len(self.whole), self.most)]

    def source(self) -> Source:
        table = self.table
        graphs = self._documents(texts_of(table[self.text]), table[self.target].to_numpy())
        lines = [f"table = mfd.read_table({self.path!r}, header={self.header})"]
        if len(table) < len(self.whole):
            rows = f"np.random.default_rng(0).choice(len(table), {self.most}, replace=False)"
            lines += ["import numpy as np", f"table = table.iloc[np.sort({rows})]"]
        given = f"{_texts_code(self.text)}, table[{self.target!r}]{self.vectors_code}"
        lines.append(f"graphs = mfd.documents({given})")
        if self.groups:
            graphs = graphs.replace(
                columns={**graphs.columns, GROUP: table[self.groups].to_numpy()}
            )
            lines.append(f"graphs = graphs.replace(columns={{{GROUP!r}: table[{self.groups!r}]}})")
        return Source(graphs, tuple(lines))

    def typed(self, texts: list[str]) -> Newcomers:
        line = f"new = mfd.documents({texts!r}{self.vectors_code})"
        return Newcomers(Source(self._documents(texts), (line,)))

    def uploaded(self, file: Upload, path: str) -> Newcomers:
        """A table that is laid out like the first, with or without targets."""
        table = read(file, self.header)
        text = self.text if self.text in table and table.shape[1] > 1 else text_column(table)
        lines = (
            f"table = mfd.read_table({path!r}, header={self.header})",
            f"new = mfd.documents({_texts_code(text)}{self.vectors_code})",
        )
        source = Source(self._documents(texts_of(table[text])), lines)
        if self.target not in table or self.target == text:
            return Newcomers(source)
        return Newcomers(source, table[self.target].to_numpy())

    def _documents(self, texts: list[str], labels: Any = None) -> GraphSet:
        return documents(texts, labels, **self.vectors)


def _texts_code(column: str) -> str:
    return f"table[{column!r}].astype(object).fillna('').map(str)"
