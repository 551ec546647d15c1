"""Data that a pin carries, as it is not the open dataset: drawings, texts, and new graphs.

A pin holds no code. The lines that give the data again are written from its `origin`.
"""

import base64
import contextlib
import dataclasses
import itertools
import posixpath
from collections.abc import Mapping, Sequence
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


def apart(packed: Mapping[str, Any], earlier: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Where earlier pins read other data from files of the same names, as after a corrected upload,
    the script looks for these in a folder of their own."""
    names = set(_names_in(packed))
    rivals = [each for each in earlier if names & set(_names_in(each))]
    if same := [each for each in rivals if each.get("graphs") == packed["graphs"]]:
        return {**packed, "folder": same[0]["folder"]} if "folder" in same[0] else dict(packed)
    taken = {str(each.get("folder")) for each in rivals}
    folder = next(name for k in itertools.count(2) if (name := f"upload-{k}") not in taken)
    return {**packed, "folder": folder} if rivals else dict(packed)


def _names_in(packed: Mapping[str, Any]) -> list[str]:
    """Those of the files that its code reads. A damaged pin has none."""
    with contextlib.suppress(LookupError, TypeError):
        names = [packed["texts"]["table"]] if "texts" in packed else packed["files"][0]
        return [str(name) for name in names if name]
    return []


def unpack(packed: Mapping[str, Any], variable: str) -> Source:
    """Its code sets `variable`."""
    graphs = _graphs_of(packed["graphs"])
    folder = f"{packed['folder']}/" if "folder" in packed else ""
    kept = {key: packed[key] for key in ("texts", "files", "folder") if key in packed}
    if "texts" in packed:
        origin = texts.Origin(**packed["texts"])
        origin = dataclasses.replace(origin, table=origin.table and folder + origin.table)
        graphs = _with_vectors(graphs, origin, packed)
        return Source(graphs, origin.source(variable, graphs).code, origin=kept)
    if "files" in packed:
        names, asked, faulty = packed["files"]
        lines = originals.lines(variable, [(name, folder + name) for name in names], asked, faulty)
        return Source(graphs, lines, origin=kept)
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
    """The paths of those that its code reads."""
    origin, about = data.origin or {}, texts_in(data)
    paths = [posixpath.join(origin.get("folder", ""), name) for name in _names_in(origin)]
    return [*paths, about.vectors] if about and about.vectors else paths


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
