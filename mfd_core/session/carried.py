"""Data that a pin carries, as it is not the open dataset: drawings, texts, and new graphs.

A pin holds no code. The lines that give the data again are written from its `origin`.
"""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mfd_core.datasets import word_vectors
from mfd_core.datasets.vector_sets import MAX_NUMBERS, vector_sets
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.files import stem
from mfd_core.runtime.display import count
from mfd_core.session import originals, source, texts, workspace
from mfd_core.session.source import Source

MAX_CHARACTERS = 25_000_000


def pack(data: Source) -> dict[str, Any]:
    """As JSON. Texts go without their vectors, or with those of a file, once for each word."""
    graphs, packed = data.graphs, dict(data.origin or {})
    if origin := texts_in(data):
        assert graphs.node_names is not None and graphs.node_attributes is not None
        if origin.vectors:
            firsts = np.flatnonzero(~pd.Index(graphs.node_names).duplicated())
            packed["vectors"] = _text_of(vector_sets([graphs.node_attributes[firsts]]))
        graphs = graphs.replace(node_attributes=None)
    packed["graphs"] = _text_of(graphs)
    if len(packed["graphs"]) + len(packed.get("vectors", "")) > MAX_CHARACTERS:
        raise InputError("This is too much data to keep with a pin. Use less, or take the table.")
    return packed


def unpack(packed: Mapping[str, Any], variable: str) -> Source:
    """Its code sets `variable`."""
    graphs = _graphs_of(packed["graphs"])
    if "texts" in packed:
        origin = texts.Origin(**packed["texts"])
        return origin.source(variable, _with_vectors(graphs, origin, packed))
    if "files" in packed:
        names, asked, faulty = packed["files"]
        lines = originals.lines(variable, [(name, name) for name in names], asked, faulty)
        return Source(graphs, lines, origin={"files": packed["files"]})
    return source.drawn(variable, graphs)


def texts_in(data: Source) -> texts.Origin | None:
    return texts.Origin(**data.origin["texts"]) if data.origin and "texts" in data.origin else None


def title_of(data: Source) -> str:
    origin = texts_in(data)
    return stem(origin.table) if origin and origin.table else data.graphs.title


def size_of(data: Source) -> str:
    """Such as "3 drawings", for a source that a pin carries."""
    if origin := texts_in(data):
        return f"{count(len(data.graphs), 'text')} from {origin.table}"
    return count(len(data.graphs), "drawing")


def files_of(data: Source) -> list[str]:
    """The names of those that its code reads."""
    if origin := texts_in(data):
        return [name for name in (origin.table, origin.vectors) if name]
    return list(data.origin["files"][0]) if data.origin and "files" in data.origin else []


def _with_vectors(graphs: GraphSet, origin: texts.Origin, packed: Mapping[str, Any]) -> GraphSet:
    which, words = pd.factorize(graphs.node_names)
    if origin.vectors:
        table = np.asarray(_graphs_of(packed["vectors"]).node_attributes)
    elif origin.model:
        table = word_vectors.from_model(word_vectors.downloaded_model(), words)
    else:
        table = word_vectors.random_vectors(words)
    limits.check(len(which) * table.shape[1], MAX_NUMBERS, "numbers in word vectors")
    return graphs.replace(node_attributes=table[which])


def _text_of(graphs: GraphSet) -> str:
    return base64.b64encode(workspace.to_bytes(workspace.Workspace(graphs, {}))).decode()


def _graphs_of(text: str) -> GraphSet:
    return workspace.load(base64.b64decode(text)).graphs
