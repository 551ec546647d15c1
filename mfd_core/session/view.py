"""The view: every choice that the user has made, as text by name.

It follows the user across pages, is mirrored in the URL, and is what a workspace saves. It comes
from outside, so whoever reads a value checks it and falls back on a default.

"data" names the source: a built-in collection, a recipe for synthesis, "launch" for the files that
the server was started on, or "own" for graphs on the shelf. "kept" names the entry of the shelf
that follows the view. "launched" tells which graphs "launch" stood for, since the next server may
be started on others. "reading" overrules what the reader would decide, such as the direction
or the roles of columns.
"selected" always holds the selection: with "filters", what passes them all.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mfd_core.datasets import sketch
from mfd_core.session import filters, selection, steps

#: The id of an upload that is not open yet, and a reading that has given no graphs yet.
WAITING, DRAFT = "waiting", "draft"
#: The pins of the report, which stay out of the URL; and in a workspace, how its files were read.
PINS, READ_AS = "pins", "read_as"
NAMING_SOURCE = ("data", "kept", "launched", "reading", "file", WAITING, DRAFT)
#: Choices that mean something only for the graphs on which they were made.
TIED_TO_GRAPHS = ("selected", "filters", "a", "b", "k", "page", "change")
#: The same for a source. A method's own settings are matched by the part after the dot.
TIED_TO_SOURCE = (
    *(*NAMING_SOURCE, *TIED_TO_GRAPHS, "steps", "method", "algorithm", "landmarks", "beta"),
    *("attributes", "use_labels", "use_attributes", PINS, READ_AS),
    *("colour", "x", "y", "by", "first", "second", "adjust", "query_bare", "unit", "about"),
)
#: The prefixes of the Prepare page's choices, and of the ids of files that a page has taken.
PENDING, UPLOADED = "prepare_", "upload_"
#: A view with any of these holds work that is worth a place on the shelf.
WORK = ("steps", "selected", "drawings", PINS)


class View(dict[str, str]):
    """A name that is absent reads as empty text."""

    def __missing__(self, name: str) -> str:
        return ""

    def put(self, name: str, value: object) -> None:
        self[name] = str(value)

    def drop(self, *names: str) -> None:
        for name in names:
            self.pop(name, None)

    def put_or_drop(self, name: str, text: str) -> None:
        self.update({name: text}) if text else self.drop(name)

    def replace(self, entries: Mapping[str, str]) -> None:
        entries = dict(entries)
        self.clear()
        self.update(entries)

    def only(self, *names: str) -> dict[str, str]:
        return {name: self[name] for name in names if name in self}

    def pending(self) -> list[str]:
        return [name for name in self if name.startswith(PENDING)]

    def untie(self) -> None:
        """Drop all that belongs to the source."""
        self.drop(*(x for x in list(self) if x.rpartition(".")[2] in TIED_TO_SOURCE))
        self.drop(*self.pending())

    def steps(self) -> list[steps.Step]:
        return steps.parse(self["steps"])

    def put_steps(self, done: Sequence[list[Any]]) -> None:
        self.put_or_drop("steps", steps.to_text(done))

    def take_workspace(self, saved: Mapping[str, str]) -> int:
        """Its drawings join those that are here. Returns how many of them found no place."""
        mine = self.only("drawings", "drawing")
        self.replace(without_shelf(saved) | mine)
        if not (mine.get("drawings") and saved.get("drawings")):
            return 0
        both = sketch.unpack(mine["drawings"])
        both += [one for one in sketch.unpack(saved["drawings"]) if one not in both]
        self["drawings"] = sketch.pack(both[: sketch.MAX_SKETCHES])
        return len(both[sketch.MAX_SKETCHES :])

    def selected(self, count: int) -> np.ndarray:
        """The positions of the selected graphs among so many; empty if nothing is selected."""
        return selection.unpack(self["selected"], count)

    def select(self, chosen: Any) -> None:
        """Start a selection afresh."""
        self.drop("filters", "page", "scope")
        self.put_or_drop("selected", selection.pack(chosen))

    def filters_in_force(self) -> list[filters.Filter]:
        picked = [["picked", self["selected"]]] if self["selected"] else []
        return filters.parse(self["filters"]) or picked

    def narrow(self, new: filters.Filter) -> None:
        """Add a filter, in place of any on the same subject."""
        self._put_filters([*self._others(new), new])

    def widen(self, old: filters.Filter) -> None:
        self._put_filters(self._others(old))

    def take_gesture(self, specs: Any, colour: Any, count: int) -> None:
        """All the filters and the colour, as the exploring component has them now."""
        if (every := filters.of_explorer(specs, count)) != self.filters_in_force():
            self._put_filters(every)
        self.put_or_drop("colour", "" if colour == "cluster" else str(colour or "")[:200])

    def _others(self, one: filters.Filter) -> list[filters.Filter]:
        return [x for x in self.filters_in_force() if filters.subject(x) != filters.subject(one)]

    def _put_filters(self, every: list[filters.Filter]) -> None:
        self.select([])
        if [kind for kind, *_ in every] == ["picked"]:
            self["selected"] = every[0][1]
        elif every:
            self["filters"] = filters.to_text(every)


def without_shelf(entries: Mapping[str, str]) -> dict[str, str]:
    """A view as a workspace has it, without what points into this browser's shelf."""
    kept = {k: x for k, x in entries.items() if not (k in NAMING_SOURCE or k.startswith(UPLOADED))}
    return kept | ({READ_AS: entries["reading"]} if entries.get("reading") else {})


def work_in(entries: Mapping[str, str]) -> list[str]:
    return [entries.get(name, "") for name in (*WORK, "launched", "reading")]
