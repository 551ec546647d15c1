"""The files that graphs were opened from: reading them as a view asks, and the code for that."""

import contextlib
import dataclasses
import io
import itertools
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload, natural
from mfd_core.io.join import subjects
from mfd_core.io.options import KINDS, Options
from mfd_core.io.read import LABELS_TABLE, read_report
from mfd_core.io.report import FileReport, Report
from mfd_core.io.tables.header import trimmed
from mfd_core.io.tables.load import load_any
from mfd_core.io.write import safe_name
from mfd_core.runtime.digest import digest_of
from mfd_core.session import code, reading, workspace

#: What follows the name of a table that was joined later, in a report and in a reading.
JOINED = " (joined)"
#: Among the names of files that were left out, an archive that could not even be listed.
UNLISTED = ""
UNUSED = {"kind": "unused"}


class Unread(InputError):
    """Launched files that give no graphs until the user says how they are to be read."""


@dataclass(frozen=True)
class Originals:
    #: Uploads or launched paths, or one workspace.
    sources: tuple[Any, ...]
    #: The tables that were joined to their graphs later, in order.
    tables: tuple[Upload, ...] = ()

    @classmethod
    def uploaded(cls, files: Sequence[Upload]) -> "Originals":
        """A folder's files come one by one. As one archive, a script can read them by one path."""
        files = sorted(files, key=lambda file: natural(file.name))
        roots = dict.fromkeys(file.name.split("/")[0] for file in files if "/" in file.name)
        loose = (file for file in files if "/" not in file.name)
        return cls((*(_packed(root, files) for root in roots), *loose))

    @classmethod
    def of_graphs(cls, graphs: GraphSet) -> "Originals":
        return cls((as_workspace(workspace.Workspace(graphs, {})),))

    @property
    def is_workspace(self) -> bool:
        first, *others = self.sources
        if isinstance(first, Upload):
            return not others and workspace.is_workspace(first)
        return not others and first.lower().endswith(workspace.EXTENSION)

    @cached_property
    def fingerprint(self) -> str:
        parts: list[Any] = [len(self.tables)]
        for file in (*self.sources, *self.tables):
            is_path = isinstance(file, str)
            parts += [file] if is_path else [file.name, np.frombuffer(file.data, np.uint8)]
        return digest_of(*parts)

    def joining(self, table: Upload) -> "Originals":
        """It takes the place of an earlier table of its name."""
        return Originals(self.sources, (*(x for x in self.tables if x.name != table.name), table))


def as_workspace(saved: workspace.Workspace) -> Upload:
    return Upload(safe_name(saved.graphs.title) + workspace.EXTENSION, workspace.to_bytes(saved))


def _packed(root: str, files: Sequence[Upload]) -> Upload:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for file in files:
            if file.name.startswith(f"{root}/"):
                archive.writestr(zipfile.ZipInfo(file.name.removeprefix(f"{root}/")), file.data)
    return Upload(f"{root}.zip", stream.getvalue())


def read(files: Originals, asked: str) -> Report:
    shared, own = reading.split(asked)
    per_file = {name: Options.of(shared | given) for name, given in own.items()}
    sources = workspace.load(files.sources[0].data).graphs if files.is_workspace else files.sources
    report = read_report(sources, Options.of(shared), per_file)
    for table in files.tables:
        report = _joined(report, table, own.get(table.name + JOINED, {}))
    return report


def _joined(report: Report, table: Upload, given: dict[str, Any]) -> Report:
    name = table.name + JOINED
    if report.graphs is None:
        return report
    if given.get("kind") == "unused":
        file = FileReport(name, KINDS["unused"], kind="unused", remark="as asked")
        return dataclasses.replace(report, files=(*report.files, file))
    joined = read_report(report.graphs, Options(labels=table), {LABELS_TABLE: Options.of(given)})
    problems = [problem.replace(LABELS_TABLE, name, 1) for problem in joined.problems]
    file = dataclasses.replace(joined.files[-1], name=name, problem=next(iter(problems), None))
    return Report(
        joined.graphs, (*report.problems, *problems), (*report.files, file), report.skipped
    )


def is_about(table: Upload, graphs: GraphSet) -> bool:
    return not read_report(graphs, Options(labels=table)).problems


def named_apart(table: Upload, earlier: Sequence[Upload], graphs: GraphSet) -> Upload:
    """A table of an earlier one's name takes its place, unless it lacks some of that one's graphs,
    as that of another site does. It then gets a number."""
    if table.name not in (others := {each.name: each for each in earlier}):
        return table
    stem, extension = os.path.splitext(table.name)
    names = (table.name if k == 1 else f"{stem} ({k}){extension}" for k in itertools.count(1))
    own = _listed(table, graphs)
    free = (x for x in names if x not in others or not (_listed(others[x], graphs) & ~own).any())
    return Upload(next(free), table.data)


def _listed(table: Upload, graphs: GraphSet) -> np.ndarray:
    with contextlib.suppress(InputError):
        return subjects.match_of(graphs, trimmed(load_any(table)[0])).rows >= 0
    return np.zeros(len(graphs), bool)


def can_be_settled(report: Report) -> bool:
    """Whether something that the user says may make more of the files readable."""
    return any(
        file.columns or file.offers or "skip_invalid" in (file.problem or "")
        for file in report.files
    )


def problems_in(report: Report) -> list[str]:
    """Without the arguments that would settle a file, for which the app has controls."""
    shorter = {file.problem: f"{file.name}: {file.cause}" for file in report.files if file.cause}
    return [shorter.get(problem, problem) for problem in report.problems]


def left_out(report: Report) -> list[str]:
    names = [file.name for file in report.files if file.problem]
    return names + [UNLISTED] * (len(report.problems) > len(names))


def lines(
    variable: str,
    files: Sequence[tuple[str, str]],
    asked: str,
    faulty: Sequence[str],
    tables: int = 0,
) -> tuple[str, ...]:
    """Code that sets `variable` as `read` would. `files` are names and paths, of which the last are
    so many joined `tables`. `faulty` is what `left_out` gave."""
    shared, own = reading.split(asked)
    own |= dict.fromkeys(filter(None, faulty), UNUSED)
    sources, joined = files[: len(files) - tables], files[len(files) - tables :]
    arguments = {name: own.pop(name + JOINED, {}) for name, _ in joined}
    listed = ", ".join(_file(*source) for source in sources)
    listed = listed if len(sources) == 1 else f"[{listed}]"
    if len(sources) == 1 and sources[0][0].lower().endswith(workspace.EXTENSION):
        written = list(code.workspace_lines(sources[0][1]))
        written += [f"graphs = mfd.read_graphs(graphs{code.keywords(shared)})"] * bool(shared)
    elif UNLISTED in faulty:  # No argument of `read_graphs` reaches a damaged archive.
        per_file = {name: shared | given for name, given in own.items()}
        written = [
            "from mfd_core.io.options import Options",
            "from mfd_core.io.read import read_report",
            f"options = {{name: Options.of(given) for name, given in {per_file!r}.items()}}",
            f"{variable} = read_report({listed}, Options.of({shared!r}), options).graphs",
        ]
    else:
        written = _call(variable, listed, shared | ({"files": own} if own else {}))
    for name, path in joined:
        if (given := arguments[name]).get("kind") != "unused":
            start = f"{variable}, labels={_file(name, path)}"
            written += _call(variable, start, {"files": {LABELS_TABLE: given}} if given else {})
    return (*["from pathlib import Path"] * any("Path(" in line for line in written), *written)


def _file(name: str, path: str) -> str:
    """A graph may take its name from its file, which the shelf may have had to rename."""
    if os.path.basename(path) == name:
        return repr(path)
    return f"mfd.Upload({name!r}, Path({path!r}).read_bytes())"


def _call(variable: str, start: str, arguments: dict[str, Any]) -> list[str]:
    if not arguments:
        return [f"{variable} = mfd.read_graphs({start})"]
    given = (f"    {name}={code.literal(value)}," for name, value in arguments.items())
    return [f"{variable} = mfd.read_graphs(", f"    {start},", *given, ")"]
