"""The entry of the shelf that follows a view, and stays behind when something else is opened."""

import contextlib
import dataclasses
import os
import threading
from collections.abc import Mapping, Sequence

from mfd_core.errors import InputError
from mfd_core.graphs.columns import has_classes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import embeddings
from mfd_core.runtime.display import count
from mfd_core.session import kept, pins, steps
from mfd_core.session.history import History
from mfd_core.session.view import PINS, WORK, View, work_in


class Keeper:
    """`paths` are the launched files that this browser may see."""

    def __init__(self, shelf: kept.Shelf, history: History, paths: Sequence[str]) -> None:
        self.shelf, self.history, self.view, self.paths = shelf, history, history.view, list(paths)
        #: The entry that the sidebar offers to go back to.
        self.previous = ""
        #: The entry that was last read or written, and the work that was then in the view.
        self._seen: tuple[str, list[str]] = "", []
        #: What tells the launched graphs from others, under each reading that is known.
        self.launched: set[str] = set()
        self._recording = threading.Lock()

    def source_name(self) -> str:
        return self.view["data"] or ("launch" if self.paths else "families")

    def entry(self) -> kept.Entry | None:
        entry = self.shelf.get(self.view["kept"])
        fits = entry and entry.view.get("data") == self.source_name() and self.can_open(entry)
        return entry if fits else None

    def can_open(self, entry: kept.Entry) -> bool:
        """Work on launched files needs them, under the same paths or as the same graphs."""
        return entry.paths in ([], self.paths) or entry.view.get("launched") in self.launched

    def entries(self) -> list[kept.Entry]:
        return list(filter(self.can_open, self.shelf.entries()))

    def way_back(self) -> kept.Entry | None:
        return None if self.previous == self.view["kept"] else self.shelf.get(self.previous)

    def start(self, longest: int) -> None:
        """Begin from an address, which holds no value that is longer than `longest`."""
        if entry := self.entry():
            long = {k: text for k, text in entry.view.items() if len(text) > longest or k == PINS}
            self.view.replace(long | self.view)
            self.follow(entry)
        elif not self.view:
            self.previous = next((entry.id for entry in self.entries() if not entry.page), "")

    def go_back(self, entries: Mapping[str, str]) -> None:
        """Take the view of an earlier address. That holds no pins, and takes none away."""
        view, before = self.view, self.view.only("data", "launched", "kept", PINS)
        view.replace(entries)
        is_same = all(view[name] == before.get(name, "") for name in ("data", "launched"))
        if is_same and PINS in before and view["kept"] in ("", before.get("kept")):
            view.update(before)
        elif entry := self.entry():
            view.put_or_drop(PINS, entry.view.get(PINS, ""))

    def follow(self, entry: kept.Entry) -> None:
        if entry.version == kept.VERSION:  # An earlier one's time of use is still needed.
            self.shelf.update(entry)
        self.history.earlier, self._seen = entry.earlier, (entry.id, work_in(self.view))

    def leave(self, graphs: GraphSet | None, wanted: bool) -> None:
        left = self.record(graphs, wanted)
        self.previous, self._seen, self.history.earlier = left.id if left else "", ("", []), []

    def record(self, graphs: GraphSet | None, wanted: bool = False) -> kept.Entry | None:
        """Bring the entry up to date. One is made if there is work, or if it is `wanted`."""
        with self._recording:  # A page's run may overlap the one that it replaces.
            return self._record(graphs, wanted)

    def _record(self, graphs: GraphSet | None, wanted: bool) -> kept.Entry | None:
        entry, name, (seen, seen_work) = self.entry(), self.source_name(), self._seen
        if entry is None:
            if name == "own" or graphs is None:
                return None
            self.view.drop("kept")
            if not wanted and not any(map(self.view.get, WORK)):
                return None
            if (entry := self.like(name)) is None:
                paths = self.paths if name == "launch" else []
                about = kept.new_id(), graphs.title, detail_of(graphs), {**self.view, "data": name}
                self.shelf.add(entry := kept.Entry(*about, paths=paths))
        elif entry.id == seen and work_in(entry.view) not in (seen_work, work_in(self.view)):
            # Another tab has gone further, so this one goes on in a copy. If none can be made, its
            # address stays on the entry, where a reload finds the graphs.
            self.previous = entry.id
            if (entry := self.like(name, entry.digest) or self.shelf.copy(entry)) is None:
                return None
        if entry.id != seen:
            self.history.earlier = self.history.earlier or entry.earlier
        self.view["kept"] = entry.id
        now = dataclasses.replace(
            entry, view=self.view | {"data": name}, earlier=self.history.earlier
        )
        if now != entry:
            self.shelf.update(now)
            if now.id in self.shelf.failures and self.shelf.on_disk(now):
                return now  # What is on disk is still what was last seen, and no other tab's work.
        self._seen = now.id, work_in(now.view)
        return now

    def like(self, name: str, digest: str = "") -> kept.Entry | None:
        """The entry that holds this same work, as after following a link or uploading twice."""
        wanted = name, digest, work_in(self.view)
        current = (entry for entry in self.entries() if entry.version == kept.VERSION)
        same = (e for e in current if (e.view.get("data"), e.digest, work_in(e.view)) == wanted)
        return next(same, None)

    def facts(self, entry: kept.Entry) -> list[str]:
        """What tells an entry from others of the same title."""
        view, facts = View(entry.view), [entry.detail]
        with contextlib.suppress(InputError, LookupError):  # An address may have held anything.
            facts.append("; ".join(map(steps.describe, view.steps()))[:60])
        if view["selected"]:
            facts.append(f"{len(view.selected(10**8)):,} selected")
        if pinned := pins.parse(view[PINS]):
            facts.append(count(len(pinned), "pin"))
        if view["drawings"]:
            facts.append("drawings")
        if not self.can_open(entry):
            facts.append(f"opens when the app is started on {os.path.basename(entry.paths[0])}")
        if entry.files:
            on_disk = self.shelf.on_disk(entry)
            facts.append(kept.in_words(self.shelf.size(entry)) if on_disk else "not kept")
        return list(filter(None, facts))


def copies(entry: kept.Entry, entries: Sequence[kept.Entry]) -> list[str]:
    """The ids of the other entries that hold the same graphs."""
    return [e.id for e in entries if e.digest == entry.digest != "" and e.id != entry.id]


def detail_of(graphs: GraphSet, origin: str = "") -> str:
    parts = count(len(graphs)), count(int(graphs.n_edges.sum()), "edge")
    more = "with classes" * has_classes(graphs.labels), embeddings.in_words(graphs), origin
    return ", ".join(filter(None, (*parts, *more)))
