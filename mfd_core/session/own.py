"""A tab's own graphs on the shelf: a workspace of them as they were read, and their files."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.runtime.digest import digest_of
from mfd_core.session import code, kept, originals, reading, source, workspace
from mfd_core.session.keeper import Keeper, detail_of
from mfd_core.session.originals import Originals
from mfd_core.session.source import Source


@dataclass(frozen=True)
class Read:
    """Graphs; and if they have files, those, the reading and the names of any left out."""

    source: Source
    files: Originals | None = None
    asked: str = ""
    left_out: list[str] = field(default_factory=list)


class Own:
    def __init__(self, keeper: Keeper) -> None:
        self.keeper, self.shelf, self.view = keeper, keeper.shelf, keeper.view
        #: What is open, under its entry's id and digest.
        self._open: tuple[tuple[str, str], Read] | None = None
        self._files: tuple[str, Originals] | None = None
        self._renewed: tuple[str, str] | None = None

    def close(self) -> None:
        self._open = self._files = None

    def files(self) -> Originals | None:
        if not (entry := self.keeper.entry()) or not entry.sources:
            return None
        if not self._files or self._files[0] != entry.digest:
            files = tuple(self.shelf.files(entry, slice(1, None)))
            self._files = entry.digest, Originals(files[: entry.sources], files[entry.sources :])
        return self._files[1]

    def source(self, run: Callable[..., Any], asked: str) -> Source:
        if (entry := self.keeper.entry()) is None:
            if self._open and self._open[0][0] == self.view["kept"]:
                return source.as_asked(self._open[1].source, asked)
            raise InputError(
                "These uploaded graphs are not kept for this browser. They are not part of a link, "
                "and may have been forgotten. Open them again under Data."
            )
        read, paths = self._read(run, entry, asked), self.shelf.paths(entry)
        if not entry.sources:
            lines = code.workspace_lines(paths[0])
            return source.as_asked(dataclasses.replace(read.source, code=lines), asked)
        files = list(zip(entry.files, paths, strict=True))[1:]
        tables = len(files) - entry.sources
        lines = originals.lines("graphs", files, read.asked, read.left_out, tables)
        return dataclasses.replace(read.source, code=lines)

    def _read(self, run: Callable[..., Any], entry: kept.Entry, asked: str) -> Read:
        asked, key = reading.tidy(asked) if entry.sources else "", (entry.id, entry.digest)
        if self._open and (self._open[0], self._open[1].asked) == (key, asked):
            return self._open[1]
        if asked == entry.reading:
            bare = dataclasses.replace(entry, view={}, earlier=[], used=0, version=kept.VERSION)
            read = Read(run(_load, self.shelf, bare), None, asked, entry.left_out)
        elif (report := run(source.report_of, self.files(), asked)).graphs:
            read = Read(Source(report.graphs), None, asked, originals.left_out(report))
        else:
            self.view.put_or_drop("reading", entry.reading)
            return self._read(run, entry, entry.reading)
        self._open = key, read
        return read

    def add(self, read: Read, earlier: list[dict[str, str]], old: kept.Entry | None) -> None:
        """Keep graphs and point the view at them: in place of `old`, or else in an entry of their
        own, unless one holds the very same."""
        view, new, files = self.view, read.source, read.files
        digest = files.fingerprint if files else digest_of(new.graphs.fingerprint)
        view.drop("launched")
        view.put_or_drop("reading", read.asked)
        entry = None if old else self.keeper.like("own", digest)
        view.update(data="own", kept=same.id if (same := old or entry) else kept.new_id())
        if entry is None:
            sources, tables = (files.sources, files.tables) if files else ((), ())
            entry = kept.Entry(view["kept"], "", "", dict(view), earlier, digest=digest)
            entry = dataclasses.replace(entry, sources=len(sources))
            self.shelf.add(_about(entry, read, files), [_saved(new), *sources, *tables])
        self._open, self._files = ((entry.id, digest), read), (digest, files) if files else None

    def keep_reading(self) -> None:
        """After another reading, its graphs are kept, so that no later reader can change them."""
        if not self._open or not (entry := self.keeper.entry()):
            return
        key, read = self._open
        is_behind = key == (entry.id, entry.digest) and read.asked != entry.reading
        if is_behind and self._renewed != (entry.id, read.asked):
            self._renewed = entry.id, read.asked
            self.shelf.renew(_about(entry, read, self.files()), _saved(read.source).data)


def _saved(opened: Source) -> Upload:
    return originals.as_workspace(workspace.Workspace(opened.graphs, dict(opened.view), opened.map))


def _about(entry: kept.Entry, read: Read, files: Originals | None) -> kept.Entry:
    graphs = read.source.graphs
    detail = detail_of(graphs, _origin(files, graphs) if files else "")
    return dataclasses.replace(
        entry, title=graphs.title, detail=detail, reading=read.asked, left_out=read.left_out
    )


def _origin(files: Originals, graphs: GraphSet) -> str:
    """What the title does not say of where the graphs came from."""
    sources = () if files.is_workspace else files.sources
    names = [file.name[:40] for file in sources if not file.name.startswith(graphs.title)]
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    parts = [f"from {names[0]}{more}"] if names else []
    return ", ".join([*parts, *(f"joined to {table.name[:40]}" for table in files.tables[-1:])])


def _load(shelf: kept.Shelf, entry: kept.Entry) -> Source:
    return source.of_workspace(shelf.files(entry, slice(1))[0], shelf.paths(entry)[0])
