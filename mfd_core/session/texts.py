"""A table of labelled text as a source of graphs, and new texts to go with it."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.datasets.text_tables import text_column, texts_of
from mfd_core.datasets.vector_sets import documents
from mfd_core.datasets.word_vectors import MODEL
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.io.tables.load import read_table
from mfd_core.runtime.sampling import sample
from mfd_core.session import code
from mfd_core.session.source import Source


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
class Origin:
    """Where texts came from, in plain values. Their script is written from these."""

    #: The table's path; None if they were typed.
    table: str | None = None
    header: bool | None = None
    #: How many of its rows were drawn at random; None for all.
    sampled: int | None = None
    #: Its columns.
    text: str | None = None
    target: str | None = None
    groups: str | None = None
    #: The path of a file of word vectors, or whether the public model gave them.
    vectors: str | None = None
    model: bool = False

    @property
    def grouping(self) -> str | None:
        """The documents' column that holds the `groups`. They have a column "text" already."""
        return "group" if self.groups == "text" else self.groups

    def source(self, variable: str, graphs: GraphSet) -> Source:
        """Its code sets `variable`. What a pin keeps names the files without their folders."""
        files = {"table": self.table, "vectors": self.vectors}
        kept = asdict(self) | {k: os.path.basename(path) for k, path in files.items() if path}
        return Source(graphs, tuple(self._lines(variable, graphs)), origin={"texts": kept})

    def _lines(self, variable: str, graphs: GraphSet) -> Iterator[str]:
        given = {"vectors": self.vectors} if self.vectors else {}
        vectors = code.keywords({"model": MODEL} if self.model else given)
        if self.table is None:
            yield f"{variable} = mfd.documents({code.literal(graphs.columns['text'])}{vectors})"
            return
        yield f"table = mfd.read_table({self.table!r}, header={self.header!r})"
        if self.sampled:
            rows = f"np.random.default_rng(0).choice(len(table), {self.sampled!r}, replace=False)"
            yield from ("import numpy as np", f"table = table.iloc[np.sort({rows})]")
        texts = f"table[{self.text!r}].astype(object).fillna('').map(str)"
        targets = f", table[{self.target!r}]" if self.target else ""
        yield f"{variable} = mfd.documents({texts}{targets}{vectors})"
        if self.groups:
            columns = f"{{**{variable}.columns, {self.grouping!r}: table[{self.groups!r}]}}"
            yield f"{variable} = {variable}.replace(columns={columns})"


@dataclass(frozen=True)
class Texts:
    """The rows of a table that its `origin` names, with any file of word vectors."""

    whole: pd.DataFrame
    origin: Origin
    vectors: Upload | None

    @property
    def table(self) -> pd.DataFrame:
        return self.whole.iloc[sample(len(self.whole), self.origin.sampled or len(self.whole))]

    def source(self) -> Source:
        table, origin = self.table, self.origin
        graphs = self._documents(texts_of(table[origin.text]), table[origin.target].to_numpy())
        if origin.groups:
            groups = table[origin.groups].to_numpy()
            graphs = graphs.replace(columns={**graphs.columns, str(origin.grouping): groups})
        return origin.source("graphs", graphs)

    def typed(self, texts: list[str]) -> Newcomers:
        return Newcomers(self._new(texts))

    def uploaded(self, file: Upload, path: str) -> Newcomers:
        """A table that is laid out like the first, with or without targets."""
        first = self.origin
        table = read(file, first.header)
        text = first.text if first.text in table and table.shape[1] > 1 else text_column(table)
        source = self._new(texts_of(table[text]), table=path, header=first.header, text=text)
        if first.target not in table or first.target == text:
            return Newcomers(source)
        return Newcomers(source, table[first.target].to_numpy())

    def _new(self, texts: list[str], **read: Any) -> Source:
        origin = Origin(vectors=self.origin.vectors, model=self.origin.model, **read)
        return origin.source("new", self._documents(texts))

    def _documents(self, texts: list[str], labels: Any = None) -> GraphSet:
        model = MODEL if self.origin.model else None
        return documents(texts, labels, vectors=self.vectors, model=model)
