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
from mfd_core.io.embeddings import with_given
from mfd_core.io.files import Upload
from mfd_core.io.options import Options, options_for
from mfd_core.io.read import read_graphs, read_report
from mfd_core.io.report import Report
from mfd_core.method import registry
from mfd_core.runtime import cache
from mfd_core.session import code, originals, reading, steps, workspace
from mfd_core.session.originals import Originals, Unread
from mfd_core.session.view import READ_AS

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
    #: For graphs other than the open dataset, how they came to be, as JSON: see `carried`.
    origin: Mapping[str, Any] | None = None


def drawn(variable: str, graphs: GraphSet) -> Source:
    """A few small graphs, whose code sets `variable` node by node."""
    return Source(graphs, tuple(code.drawing_lines(variable, graphs)), origin={})


def named(name: str) -> Source:
    """A built-in collection, or a recipe for synthesis."""
    return cache.remember(("source", name), lambda: _made(name))


def launched(paths: Sequence[str], asked: str = "") -> Source:
    """The files that the server was started on."""
    files = Originals(tuple(paths))
    if files.is_workspace:
        with _reading:
            return as_asked(_launched_workspace(paths[0]), asked)
    report = report_of(files, asked)
    problems = originals.problems_in(report)
    if report.graphs is None:
        error = Unread if originals.can_be_settled(report) else InputError
        raise error("\n".join(problems[:5]))
    named = [(os.path.basename(path), path) for path in paths]
    lines = originals.lines("graphs", named, asked, originals.left_out(report))
    return Source(report.graphs, lines, problems=tuple(problems))


def of_files(
    paths: Sequence[str], arguments: Mapping[str, Any], like: Source | None = None
) -> Source:
    """As `read_graphs` with these arguments, on top of how the files of a workspace were read.
    What that says of files that are not among these is passed over."""
    shared, own = reading.split(like.view.get(READ_AS, "") if like else "")
    given = shared | dict(arguments)
    if own:
        names = [file.name for file in read_report(list(paths), Options.of(given)).files]
        there = [key for key in own if any(options_for(x, {key: Options()}) for x in names)]
        given |= {"files": {key: own[key] for key in there}} if there else {}
    whole = [os.path.abspath(os.path.expanduser(path)) for path in paths]
    listed = whole[0] if len(whole) == 1 else whole
    graphs = read_graphs(listed, **given)
    if like and "directed" not in given and graphs.directed != like.graphs.directed:
        given["directed"] = like.graphs.directed  # A short log may not show its direction.
        graphs = read_graphs(listed, **given)
    return Source(graphs, (f"graphs = mfd.read_graphs({listed!r}{code.keywords(given)})",))


def report_of(files: Originals, asked: str) -> Report:
    """Launched files are read once for all tabs."""
    if isinstance(files.sources[0], Upload):
        return originals.read(files, asked)
    with _reading:
        return _launched_report(files, reading.tidy(asked))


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


def given_to(
    opened: Source, done: list[steps.Step], values: Any, is_matrix: bool | None
) -> tuple[Source, list[steps.Step]]:
    """A source with the user's own points or distances, and the steps that it still takes.

    They are for the graphs that were opened, or failing that, for those after the steps. The source
    then starts from what the steps gave.
    """
    if not any(map(steps.changes_positions, done)):
        return Source(with_given(opened.graphs, values, is_matrix), view=opened.view), done
    with contextlib.suppress(InputError):
        whole = with_given(opened.graphs, values, is_matrix)
        if steps.apply_all(whole, done).given:
            return Source(whole, view=opened.view), done
    return Source(with_given(steps.apply_all(opened.graphs, done), values, is_matrix)), []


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


_launched_workspace = functools.cache(of_workspace_at)
_launched_report = functools.lru_cache(maxsize=4)(originals.read)
