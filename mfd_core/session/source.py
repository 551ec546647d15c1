"""Graphs as they were opened, with the code that opens them again."""

import contextlib
import dataclasses
import functools
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mfd_core.analysis.mapping import SavedMap
from mfd_core.datasets.built_in import BUILT_IN, builtin_graphs
from mfd_core.datasets.synthesis import from_recipe, synthesize
from mfd_core.errors import InputError
from mfd_core.graphs.convert import to_graphset
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.io.options import Options
from mfd_core.io.read import read_report
from mfd_core.method import registry
from mfd_core.runtime import cache
from mfd_core.session import code, reading, workspace
from mfd_core.session.upgrades import READING_OF_VERSION_1

_reading = threading.Lock()


@dataclass(frozen=True)
class Source:
    graphs: GraphSet
    #: Lines that set `graphs`. There are none for graphs that a program holds.
    code: tuple[str, ...] = ()
    #: For a workspace: the choices that it was saved with, and its map.
    view: Mapping[str, str] = field(default_factory=dict)
    map: SavedMap | None = None
    #: A message for each file that could not be read.
    problems: tuple[str, ...] = ()


def named(name: str) -> Source:
    """A built-in collection, or a recipe for synthesis."""
    return cache.remember(("source", name), lambda: _made(name))


def launched(paths: Sequence[str], asked: str = "") -> Source:
    """The files that the server was started on. They are read once for each reading."""
    with _reading:
        return _launched(tuple(paths), reading.to_text(reading.parse(asked)))


@functools.cache
def digest_in_version_1(*paths: str) -> str:
    """What version 1 of the kept work knows launched files by."""
    options = Options(**READING_OF_VERSION_1, listed_hydrogens=True)
    graphs = read_report(list(paths), options).graphs
    return "" if graphs is None else graphs.content_digest[:8]


def as_asked(opened: Source, asked: str) -> Source:
    """Graphs without their files, under a reading. Only their direction can still change."""
    directed = reading.parse(asked).get("directed")
    if directed is None:
        return opened
    lines = (*opened.code, f"graphs = mfd.as_graphs(graphs, directed={directed})")
    if directed == opened.graphs.directed:
        return dataclasses.replace(opened, code=lines)
    key = "direction", opened.graphs.fingerprint
    graphs = cache.remember(key, lambda: to_graphset(opened.graphs, directed=directed))
    return dataclasses.replace(opened, graphs=graphs, code=lines, map=None)


def are_files(paths: Sequence[str]) -> bool:
    """Whether launched paths hold graphs to read, and not a workspace."""
    return len(paths) != 1 or not paths[0].lower().endswith(workspace.EXTENSION)


def of_workspace(file: Upload, path: str) -> Source:
    """`path` is where a script will find the file."""
    if not workspace.is_workspace(file):
        raise InputError(f"{file.name} is not a workspace. Open graphs with read_graphs.")
    try:
        saved = workspace.load(file.data)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    view = _completed(saved.view)
    return Source(saved.graphs, code.workspace_lines(path), view, saved.map)


def _completed(view: Mapping[str, str]) -> dict[str, str]:
    """A workspace that names no clustering was made by the first of its method's, which for a
    method without an embedding was spectral clustering."""
    method = registry.METHODS.get(view.get("method", ""))
    if method is None or method.has_embedding or "algorithm" in view:
        return dict(view)
    return {**view, "algorithm": method.name}


def of_workspace_at(path: str | os.PathLike[str]) -> Source:
    path = Path(path).expanduser().absolute()
    try:
        return of_workspace(Upload(path.name, path.read_bytes()), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}).") from None


def check_replaceable(path: str | os.PathLike[str]) -> None:
    path = Path(path).expanduser()
    with contextlib.suppress(OSError), path.open("rb") as file:
        start = file.read(100)
        if start and not workspace.is_workspace(Upload(path.name, start)):
            raise InputError(f"{path} exists and is not a workspace. Choose another name.")


def _made(name: str) -> Source:
    if name in BUILT_IN:
        return Source(builtin_graphs(name), (f"graphs = mfd.builtin_graphs({name!r})",))
    given: dict[str, Any] = from_recipe(name)
    graphs = synthesize(**given)
    families = [f"    mfd.{family!r}," for family in given.pop("families")]
    making = f"graphs = mfd.synthesize(families{code.keywords(given)})"
    return Source(graphs, ("families = [", *families, "]", making))


@functools.cache
def _launched(paths: Sequence[str], asked: str) -> Source:
    if not are_files(paths):
        return as_asked(of_workspace_at(paths[0]), asked)
    arguments = reading.parse(asked)
    report = read_report(list(paths), Options(**arguments))
    if report.graphs is None:
        raise InputError("\n".join(report.problems[:5]))
    lines = code.reading_lines("graphs", paths, {}, bool(report.problems), **arguments)
    return Source(report.graphs, lines, problems=report.problems)
