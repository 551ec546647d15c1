"""Files on their way to being the dataset, and corrections to the reading of those that are."""

from collections.abc import Sequence
from dataclasses import dataclass

from mfd_core.io.files import Upload
from mfd_core.io.report import Report
from mfd_core.session import kept, originals, reading, source
from mfd_core.session.originals import JOINED, Originals
from mfd_core.session.state import Session
from mfd_core.session.view import DRAFT, WAITING


@dataclass(frozen=True)
class Understood:
    files: Originals
    asked: str
    report: Report
    #: Whether these are the graphs that are open; and if not, whether the files are new.
    is_open: bool
    is_waiting: bool = False

    @property
    def needs_answer(self) -> bool:
        return self.report.graphs is None and bool(
            self.asked or originals.can_be_settled(self.report)
        )


class Intake:
    """A correction is a draft until it gives graphs, so one that fails loses nothing."""

    def __init__(self, session: Session) -> None:
        self.session, self.view = session, session.view
        self._new: tuple[str, Originals] | None = None

    def take(self, files: Sequence[Upload]) -> None:
        self._arrive(Originals.uploaded(files), "")

    def join(self, table: Upload) -> None:
        session = self.session
        files = session.own.files() if self.view["data"] == "own" else None
        shared, own = reading.split(self.view["reading"] if files else "")
        if files and files.tables and session.graphs:
            table = originals.named_apart(table, files.tables, session.graphs)
        own.pop(table.name + JOINED, None)
        if files := files or (session.graphs and Originals.of_graphs(session.graphs)) or None:
            self._arrive(files.joining(table), reading.to_text(shared | {"files": own}))

    def join_instead(self) -> None:
        """The file that waits is no graph, but a table about those that are open."""
        if files := self.waiting():
            self.discard()
            self.join(files.sources[0])

    def correct(self, asked: str) -> None:
        self.view[DRAFT] = asked or "{}"

    def discard(self) -> None:
        """Drop the files that wait, or the correction that failed."""
        if (entry := self.session.shelf.get(self.view[WAITING])) and entry.page:
            self.session.forget(entry.id)
        self.view.drop(WAITING, DRAFT)
        self._new = None

    def waiting(self) -> Originals | None:
        id, shelf = self.view[WAITING], self.session.shelf
        if not self._new or self._new[0] != id:
            entry = shelf.get(id)
            self._new = (id, Originals(tuple(shelf.files(entry)))) if entry and entry.page else None
        if id and not self._new:
            self.view.drop(WAITING, DRAFT)
        return self._new[1] if self._new else None

    def look(self) -> Understood | None:
        """Read the files that wait, or else those that are open. What gives graphs is opened."""
        session, view = self.session, self.view
        session.problems_shown = True
        session.has_graphs()
        waiting = self.waiting()
        if (files := waiting or session.files()) is None:
            return None
        asked = reading.tidy(view[DRAFT] or ("" if waiting else view["reading"]))
        report = session.run(source.report_of, files, asked)
        if waiting:
            return self._admit(Understood(files, asked, report, False, True))
        if report.graphs is None:  # Back cannot return to an address that holds nothing.
            view.setdefault("data", session.keeper.source_name())
        if view[DRAFT] and report.graphs:
            session.read_again(asked, report.graphs)
        return Understood(files, asked, report, report.graphs is not None)

    def _admit(self, new: Understood) -> Understood:
        files, report, id = new.files, new.report, self.view[WAITING]
        unjoined = files.tables and report.files[-1].problem and not report.files[-1].offers
        if report.graphs and not unjoined:
            self.discard()
            self.session.open_files(files, new.asked, report)
            return Understood(files, new.asked, report, True)
        if new.needs_answer and not files.tables and not self.session.shelf.get(id):
            view = {WAITING: id, DRAFT: "{}", "open": "Files"}
            about = id, files.sources[0].name, "waits to be told how it is read", view
            self.session.shelf.add(kept.Entry(*about, page="data"), files.sources)
        return new

    def _arrive(self, files: Originals, asked: str) -> None:
        self._new = kept.new_id(), files
        self.view[WAITING] = self._new[0]
        self.view.put_or_drop(DRAFT, asked)
