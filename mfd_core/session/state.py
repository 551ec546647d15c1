"""`Session`: what one browser tab is working on. It knows nothing of Streamlit."""

import dataclasses
import functools
import json
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mfd_core.datasets.built_in import BUILT_IN
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload
from mfd_core.io.write import safe_name
from mfd_core.runtime import cache, writing
from mfd_core.runtime.digest import digest_of
from mfd_core.session import (
    code,
    environment,
    filters,
    kept,
    reading,
    selection,
    source,
    upgrades,
    workspace,
)
from mfd_core.session.history import History
from mfd_core.session.keeper import Keeper, detail_of
from mfd_core.session.source import Source
from mfd_core.session.study import Study
from mfd_core.session.view import TIED_TO_GRAPHS, View, without_shelf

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
        self._own: tuple[tuple[str, str], Source] | None = None
        self._told: str | None = None
        self._problems_shown = False

    def notify(self, message: str) -> None:
        self.notices[:] = dict.fromkeys([*self.notices, message])

    def opened(self) -> Source:
        """The source that the view names, or else a built-in collection and a notice."""
        view, name = self.view, self.keeper.source_name()
        if name == "launch" and not view["launched"] and not view["reading"]:
            view.put_or_drop("reading", environment.launch_reading())
        try:
            opened = self._read(name)
        except InputError as error:
            view.untie()
            view["data"] = "families"
            if not (self._shut_out and name == "launch"):
                self.notify(f"{error} A built-in collection is shown instead.")
            return self.opened()
        launched = opened.graphs.content_digest[:8] if name == "launch" else ""
        differs = view.get("launched", launched) != launched
        if differs and launched and view["launched"] == self._launched_in_version_1():
            view["reading"] = reading.to_text(upgrades.READING_OF_VERSION_1)
            opened = self._read(name)
            launched = opened.graphs.content_digest[:8]
            self._upgrade(opened.graphs)
        elif differs:
            if (view["steps"] or view["selected"]) and not self._shut_out:
                self.notify(
                    "This address holds steps or a selection for other graphs than the app was "
                    "started on, so they were left out. Start the app on those files to find them "
                    "under Recent."
                )
            view.untie()
            return self.opened()
        if (entry := self.keeper.entry()) and entry.version == 1:
            self._upgrade(opened.graphs)
        if launched:
            view["launched"] = launched
            self._know_launched(launched, opened.graphs.title)
        if opened.view and not view["data"]:  # The server was started on a workspace.
            view.replace({**without_shelf(opened.view), **view, "data": name})
        if opened.problems and not self._problems_shown:
            self._problems_shown = True
            self.notify("\n".join(opened.problems))
        self.graphs = opened.graphs
        return opened

    def _launched_in_version_1(self) -> str:
        return str(self.run(source.digest_in_version_1, *self.keeper.paths))

    def _know_launched(self, digest: str, title: str) -> None:
        """Version 1's work on files of this title may be on these very files, since moved."""
        keeper = self.keeper
        if not keeper.launched and any(
            entry.version == 1 and entry.title == title and not keeper.can_open(entry)
            for entry in self.shelf.entries()
        ):
            keeper.launched.add(self._launched_in_version_1())
        keeper.launched.add(digest)

    def _upgrade(self, graphs: GraphSet) -> None:
        """Put a view that version 1 of the kept work holds, and its entry, in today's terms."""
        self.view.replace(upgrades.view_of_version_1(self.view, graphs))
        if (entry := self.keeper.entry()) and entry.version == 1:
            self.keeper.follow(upgrades.entry_of_version_1(entry, graphs))

    def can_point(self) -> bool:
        """Whether the source still knows from which end each edge was listed."""
        if (name := self.keeper.source_name()) != "launch":
            return self._stored(name).graphs.directed
        paths = self.keeper.paths
        return source.are_files(paths) or self.run(source.launched, paths).graphs.directed

    def set_direction(self, directed: bool) -> None:
        """The steps and the selection stay."""
        asked = reading.parse(self.view["reading"]) | {"directed": directed}
        self.view["reading"] = reading.to_text(asked)
        self.view.drop("launched")

    def _read(self, name: str) -> Source:
        if name != "launch":
            return source.as_asked(self._stored(name), self.view["reading"])
        if not self.keeper.paths:
            raise InputError("The app was not started on any files.")
        return self.run(source.launched, self.keeper.paths, self.view["reading"])

    def _stored(self, name: str) -> Source:
        if name != "own":
            return self.run(source.named, name)
        entry = self.keeper.entry()
        if entry is None and not (self._own and self._own[0][0] == self.view["kept"]):
            raise InputError(
                "These uploaded graphs are not kept for this browser. They are not part of a link, "
                "and may have been forgotten. Open them again under Data."
            )
        if entry and not (self._own and self._own[0] == (entry.id, entry.digest)):
            bare = dataclasses.replace(entry, view={}, earlier=[], used=0, version=kept.VERSION)
            self._own = (entry.id, entry.digest), self.run(_load, self.shelf, bare)
        assert self._own
        lines = code.workspace_lines(self.shelf.paths(entry)[0]) if entry else self._own[1].code
        return dataclasses.replace(self._own[1], code=lines)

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
        self.keeper.record(self.graphs)

    def failure(self) -> str:
        """Why the work in this view is not kept, if it should be."""
        if self.view["data"] == "own" and self.keeper.entry() is None:
            return "It was forgotten elsewhere."
        return self.shelf.failures.get(self.view["kept"], "")

    def _apply_filters(self, graphs: GraphSet) -> None:
        passed = []
        for one in filters.parse(self.view["filters"]):
            try:
                passed.append(self.run(filters.passing, graphs, one))
            except InputError as error:
                self.refused.append(str(error))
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

    def open_own(
        self,
        opening: GraphSet | Source,
        in_place_of: GraphSet | None = None,
        origin: str = "",
        problems: Sequence[str] = (),
    ) -> None:
        """Switch to graphs that the shelf must keep. A workspace's source brings its own view.

        Graphs that come `in_place_of` those that are open, being read anew or joined to a table,
        take over the work, and the entry too unless some of the work does not fit them.
        """
        new = opening if isinstance(opening, Source) else Source(opening)
        view, graphs, keeper = self.view, new.graphs, self.keeper
        saved = workspace.to_bytes(workspace.Workspace(graphs, dict(new.view), new.map))
        earlier, previous = self.history.earlier, keeper.previous
        self._leave()
        replacing = in_place_of is not None and view["data"] == "own"
        old = self.shelf.get(keeper.previous) if replacing else None
        if isinstance(opening, Source):
            earlier = []
            if left := view.take_workspace(new.view):
                self.notify(
                    f"The Draw page is full, so {left} of the workspace's drawings are not on it."
                )
        elif in_place_of is None:
            earlier = []
            view.untie()
        elif not np.array_equal(graphs.names, in_place_of.names):
            fitting = [step for step in view.steps() if step[0] == "prepare"]
            earlier, old = [], None if view["selected"] or fitting != view.steps() else old
            view.drop(*TIED_TO_GRAPHS)
            view.put_steps(fitting)
        view.drop("launched", "reading")
        digest = digest_of(graphs.fingerprint)
        entry = None if old else keeper.like("own", digest)
        view.update(data="own", kept=same.id if (same := old or entry) else kept.new_id())
        if entry is None:
            name = old.files[0] if old else safe_name(graphs.title) + workspace.EXTENSION
            about = view["kept"], graphs.title, detail_of(graphs, origin), dict(view), earlier
            entry = kept.Entry(*about, digest=digest, problems=list(problems))
            self.shelf.add(entry, [Upload(name, saved)])
        self.history.earlier, keeper.previous = earlier, previous if old else keeper.previous
        self._own = (entry.id, digest), new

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
                self._own, self.graphs, self.history.earlier = None, None, []
        self.shelf.retry()


def _load(shelf: kept.Shelf, entry: kept.Entry) -> Source:
    return source.of_workspace(shelf.files(entry)[0], shelf.paths(entry)[0])
