"""`Session`: what one browser tab is working on. It knows nothing of Streamlit."""

import contextlib
import dataclasses
import functools
import json
import operator
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mfd_core.datasets.built_in import BUILT_IN
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.io.report import Report
from mfd_core.method import registry
from mfd_core.runtime import cache, writing
from mfd_core.runtime.display import count
from mfd_core.session import (
    earlier_work,
    environment,
    filters,
    kept,
    originals,
    pins,
    reading,
    selection,
    source,
    upgrades,
)
from mfd_core.session.history import History
from mfd_core.session.keeper import Keeper, detail_of
from mfd_core.session.originals import Originals, Unread
from mfd_core.session.own import Own, Read
from mfd_core.session.source import Source
from mfd_core.session.study import Study
from mfd_core.session.view import DRAFT, PINS, TIED_TO_GRAPHS, WAITING, View, without_shelf

PRIVATE = (
    "The files that this app was started on are shown only to a browser that came through the link "
    "that it printed. Open that link to see them. The link changes at every start."
)


class Session:
    """A source, the view with its steps and selection, their history, and where they are kept.

    browser: the secret that tells this browser's kept work from that of others.
    admitted: whether it came through the printed link, and so may see the launched files.
    """

    def __init__(self, view: Mapping[str, str], browser: str, admitted: bool = False) -> None:
        self.view = View(view)
        self.history = History(self.view)
        self.sees_all = admitted and environment.personal
        self.shelf = kept.Shelf(browser, self.sees_all)
        self.keeper = Keeper(
            self.shelf, self.history, environment.launch_paths() if admitted else []
        )
        self._shut_out = bool(environment.launch_paths()) and not admitted
        #: What went wrong with the data. It stays on the pages until it is dismissed.
        self.notices = [PRIVATE] if self._shut_out else []
        #: Why filters were taken off. A page shows each once.
        self.refused: list[str] = []
        #: How slow calls are made. The pages put in a way that shows progress.
        self.run: Callable[..., Any] = operator.call
        #: The graphs that were last opened, before any step.
        self.graphs: GraphSet | None = None
        self.own = Own(self.keeper)
        #: Whether the launched files that were left out have been named.
        self.problems_shown = False
        self._told: str | None = None

    def notify(self, message: str) -> None:
        self.notices[:] = dict.fromkeys([*self.notices, message])

    def opened(self) -> Source:
        """The source that the view names, or else a built-in collection and a notice.

        Launched files that need the user's word raise `Unread`.
        """
        view, name = self.view, self.keeper.source_name()
        if name == "launch" and not view["launched"] and not view["reading"]:
            view.put_or_drop("reading", reading.tidy(environment.launch_reading()))
        try:
            if name == "launch" and view["launched"] and not view["reading"]:
                self._find_earlier_work()
            opened = self._read(name, view["reading"])
        except Unread:
            self.graphs = None
            if not view["launched"]:
                raise
            return self._without_work()
        except InputError as error:
            view.untie()
            view["data"] = "families"
            if not (self._shut_out and name == "launch"):
                self.notify(f"{error} A built-in collection is shown instead.")
            return self.opened()
        launched = opened.graphs.content_digest[:8] if name == "launch" else ""
        if view.get("launched", launched) != launched:
            return self._without_work()
        if (entry := self.keeper.entry()) and entry.version == 1:
            self._upgrade(opened.graphs, entry)
        if launched:
            view["launched"] = launched
            self._know_launched(launched, opened.graphs.title)
        if opened.view and not view["data"]:  # The server was started on a workspace.
            view.replace({**without_shelf(opened.view), **view, "data": name})
        if opened.problems and not self.problems_shown:
            self.problems_shown = True
            self.notify("\n".join(opened.problems))
        self.graphs = opened.graphs
        return opened

    def has_graphs(self) -> bool:
        """It has none while the launched files wait for the user's word."""
        with contextlib.suppress(Unread):
            self.opened()
        return self.graphs is not None

    def is_asking(self) -> bool:
        """Whether any of the files that are open is unclear."""
        report = (
            self.run(source.report_of, files, self.view["reading"])
            if (files := self.files())
            else None
        )
        return bool(report and any(file.offers for file in report.files))

    def _without_work(self) -> Source:
        if (self.view["steps"] or self.view["selected"]) and not self._shut_out:
            self.notify(
                "This address holds steps or a selection for other graphs than the app was "
                "started on, so they were left out. Start the app on those files to find them "
                "under Recent."
            )
        self.view.untie()
        return self.opened()

    def _find_earlier_work(self) -> None:
        """If the view is version 1's and its files now read otherwise, ask for its graphs."""
        view, paths, then = self.view, tuple(self.keeper.paths), self.view["launched"]
        if not self.files() or self.run(earlier_work.outcome, paths, "")[0] == then:
            return
        entry = self.keeper.entry()
        if today := self.run(earlier_work.today, paths, then, entry):
            view["reading"], view["launched"] = today
            if entry and entry.version == 1:
                now = entry.view | view.only("reading", "launched")
                entry = dataclasses.replace(entry, view=now, former=[then, *today])
            self._upgrade(self._read("launch", view["reading"]).graphs, entry)

    def _know_launched(self, digest: str, title: str) -> None:
        """Version 1's work on files of this title may be on these very files, since moved."""
        keeper = self.keeper
        if (
            not keeper.launched
            and self.files()
            and any(
                entry.version == 1 and entry.title == title and not keeper.can_open(entry)
                for entry in self.shelf.entries()
            )
        ):
            then = self.run(earlier_work.outcome, tuple(keeper.paths), earlier_work.READINGS[0])
            keeper.launched.add(then[0])
        keeper.launched.add(digest)

    def _upgrade(self, graphs: GraphSet, entry: kept.Entry | None) -> None:
        """Put a view that version 1 of the kept work holds, and its entry, in today's terms."""
        self.view.replace(upgrades.view_of_version_1(self.view, graphs))
        if entry and entry.version == 1:
            self.keeper.follow(upgrades.entry_of_version_1(entry, graphs))

    def files(self) -> Originals | None:
        """Those that the open graphs were read from, if they are at hand."""
        name, launched = self.keeper.source_name(), Originals(tuple(self.keeper.paths))
        if name == "launch" and launched.sources and not launched.is_workspace:
            return launched
        return self.own.files() if name == "own" else None

    def can_point(self) -> bool:
        """Whether the source still knows from which end each edge was listed."""
        if (files := self.files()) is None:
            return self._read(self.keeper.source_name(), "").graphs.directed
        return not files.is_workspace or self.run(source.report_of, files, "").graphs.directed

    def set_direction(self, directed: bool) -> None:
        """The steps and the selection stay."""
        asked = reading.parse(self.view["reading"]) | {"directed": directed}
        self.view["reading"] = reading.tidy(reading.to_text(asked))
        self.view.drop("launched", WAITING, DRAFT)

    def read_again(self, asked: str, graphs: GraphSet) -> None:
        """Take another reading, which gives `graphs`. Work that does not fit them stays behind."""
        view, keeper = self.view, self.keeper
        view.drop(DRAFT)
        if self.graphs and not np.array_equal(graphs.names, self.graphs.names):
            fitting = [step for step in view.steps() if step[0] == "prepare"]
            if (view["selected"] or fitting != view.steps()) and (
                now := keeper.record(self.graphs)
            ):
                keeper.previous = copy.id if (copy := self.shelf.copy(now)) else ""
            self.history.earlier = []
            view.drop(*TIED_TO_GRAPHS)
            view.put_steps(fitting)
        if (entry := keeper.entry()) and entry.paths:
            self.shelf.update(dataclasses.replace(entry, detail=detail_of(graphs)))
        view.drop("launched")
        view.put_or_drop("reading", asked)
        self.notices.clear()

    def _read(self, name: str, asked: str) -> Source:
        if name == "own":
            return self.own.source(self.run, asked)
        if name != "launch":
            return source.as_asked(self.run(source.named, name), asked)
        if not self.keeper.paths:
            raise InputError("The app was not started on any files.")
        return self.run(source.launched, self.keeper.paths, asked)

    def study(self) -> Study:
        """The graphs after the steps, under the default method. It also records the view."""
        view, opened, done = self.view, self.opened(), []
        try:
            done = view.steps()
            study: Study = self.run(Study, opened, steps=done)
        except InputError as error:
            if not view["steps"]:
                raise
            self.notify(f"{error} The data is shown as it was before that.")
            view.put_steps(done[:-1])
            return self.study()
        self._apply_filters(study.graphs)
        if not len(view.selected(len(study.graphs))):  # An address may name graphs there are not.
            view.drop("selected")
        before = view["kept"]
        self.record()
        if view["data"] == "own" and view["kept"] != before:  # The work moved to a copy.
            return self.study()
        self._tell_notebook()
        return study

    def record(self) -> None:
        corrected = self.view["reading"] not in ("", reading.tidy(environment.launch_reading()))
        self.keeper.record(self.graphs, corrected and self.keeper.source_name() == "launch")
        self.own.keep_reading()

    def failure(self) -> str:
        """Why the work in this view is not kept, if it should be."""
        if self.view["data"] == "own" and self.keeper.entry() is None:
            return "It was forgotten elsewhere."
        return self.shelf.failures.get(self.view["kept"], "")

    def _apply_filters(self, graphs: GraphSet) -> None:
        # One call, however many filters there are: each call takes a place on the page, and a view
        # whose place moves is drawn twice, the outdated one last.
        passed, refused = self.run(filters.tried, graphs, filters.parse(self.view["filters"]))
        for one, cause in refused:
            self.refused.append(cause)
            self.view.widen(one)
        if not passed:
            return
        left = functools.reduce(np.intersect1d, passed)
        if not len(left) and self.view.filters_in_force()[-1][0] == "picked":
            self.view.select(passed[-1])  # A lasso that leaves nothing starts afresh.
        else:
            self.view.put_or_drop("selected", selection.pack(left))

    def _tell_notebook(self) -> None:
        if (path := os.environ.get(environment.SELECTION_FILE)) and self.keeper.paths:
            names = ("steps", "selected") if self.keeper.source_name() == "launch" else ()
            said = json.dumps({name: self.view[name] for name in names})
            # A tab that has only just opened takes no other tab's selection away.
            if said != self._told and (self._told or self.view["selected"]):
                writing.write(path, said.encode())
            self._told = said

    def _leave(self) -> None:
        """Leave the work on the shelf, from where the sidebar and the recent list reopen it."""
        self.view.drop(WAITING, DRAFT)
        self.keeper.leave(self.graphs, self.keeper.source_name() not in BUILT_IN)
        self.graphs = None
        self.notices.clear()
        cache.shrink()

    def open_named(self, name: str) -> None:
        """Switch to a built-in collection, a recipe or "launch"."""
        self._leave()
        self.view.untie()
        if name.startswith("["):  # The form of the Synthesize page follows the recipe in use.
            self.view.drop("recipe")
        self.view.put_or_drop("data", "" if name == "launch" else name)

    def open_own(self, opening: GraphSet | Source) -> None:
        """Switch to graphs that the shelf must keep. A workspace's source brings its own view."""
        self._leave()
        if not isinstance(opening, Source):
            self.view.untie()
        elif left := self.view.take_workspace(opening.view):
            self.notify(
                f"The Draw page is full, so {left} of the workspace's drawings are not on it."
            )
        self.own.add(Read(opening if isinstance(opening, Source) else Source(opening)), [], None)

    def open_with_model(self, file: Upload) -> str:
        """Go on with the user's own points or distances. The work comes along, to a new entry.

        Returns how the file was read.
        """
        done = self.view.steps()
        new, left = source.given_to(self.opened(), done, file, None)
        view = without_shelf(self.view) | {
            "method": registry.GIVEN.name,
            "left": registry.GIVEN.name,
        }
        stale, pinned = (
            ("k", "algorithm", "open", *["steps"] * (left != done)),
            pins.parse(view.get(PINS, "")),
        )
        fitting = [pin for pin in pinned if left == done and not pins.is_under_given(pin)]
        view = {k: x for k, x in view.items() if k not in stale} | {PINS: pins.to_text(fitting)}
        self.open_own(Source(new.graphs, view={k: x for k, x in view.items() if x}))
        if behind := len(pinned) - len(fitting):
            self.notify(
                f"{count(behind, 'pin')} would not hold under this model, and stayed with your "
                "earlier work. The sidebar leads back to it."
            )
        return new.graphs.notes[-1]

    def open_files(self, files: Originals, asked: str, report: Report) -> None:
        """Switch to the graphs of uploads. With a table that was joined to those that are open,
        they take over the work and the entry."""
        assert report.graphs
        read = Read(Source(report.graphs), files, asked, originals.left_out(report))
        earlier, previous, keeper = self.history.earlier, self.keeper.previous, self.keeper
        self._leave()
        if not files.tables:
            self.view.untie()
            return self.own.add(read, [], None)
        old = self.shelf.get(keeper.previous) if self.view["data"] == "own" else None
        self.own.add(read, earlier, old)
        self.view["file"] = report.files[-1].name
        self.history.earlier, keeper.previous = earlier, previous if old else keeper.previous

    def reopen(self, id: str) -> None:
        """Go back to an entry of the shelf, with its whole view."""
        if id != self.view["kept"] and (entry := self.shelf.get(id)):
            self._leave()
            self.view.replace(self.view.only("drawings", "drawing") | entry.view | {"kept": id})
            self.keeper.follow(entry)

    def forget(self, *ids: str) -> None:
        """Delete entries. If one is open, the default data takes its place."""
        for id in ids:
            try:
                self.shelf.forget(id)
            except InputError as error:
                self.notify(f"That was not forgotten: {error}")
                continue
            if id == self.view["kept"]:
                if self.view["data"] != "own":  # Otherwise they get an entry of their own.
                    self.view.drop("drawings")
                self.view.untie()
                self.own.close()
                self.graphs, self.history.earlier = None, []
        self.shelf.retry()
