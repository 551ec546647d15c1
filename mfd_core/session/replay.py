"""Asking a pin's questions again: of the graphs that it was made on, or of new ones."""

import contextlib
import functools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import mfd_core
from mfd_core.errors import InputError, collecting_caveats
from mfd_core.graphs.convert import positions_in
from mfd_core.graphs.graphset import GraphSet, graph_of_entry
from mfd_core.runtime.work import Callback
from mfd_core.session import carried, filters, pins, selection, steps
from mfd_core.session.questions import PRINTS, Transcript
from mfd_core.session.source import Source
from mfd_core.session.study import Study
from mfd_core.session.view import View

LEFT_OUT = "Left out: "
#: What a pin that was damaged, or written by hand, can raise.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, AssertionError, ArithmeticError)


@dataclass
class Section:
    """One part of a report: questions with their answers."""

    transcript: Transcript
    title: str = ""
    note: str = ""
    #: The colour and the axes of its map, and the graphs that are selected there.
    view: Mapping[str, str] = field(default_factory=dict)
    selected: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    #: Caveats, and what could not be asked.
    remarks: list[str] = field(default_factory=list)
    #: Whether its questions were read from a file or an address, and so may be anything.
    is_pinned: bool = False

    #: That of its page, if the section has others beside it, such as a baseline.
    own_method: str = ""

    @property
    def carries(self) -> Source | None:
        """The drawings or texts that it is about, if it is not about the open graphs."""
        sources = (study._source for study in self.transcript.studies)
        return next((each for each in sources if each.origin is not None), None)

    def answer_to(self, name: str) -> Any:
        """That of its first call of this name, or None."""
        return next((x.answer for x in self.transcript.asked if x.question.name == name), None)

    @property
    def method(self) -> str:
        return self.own_method or self.transcript.study.method

    @contextlib.contextmanager
    def remarking(self) -> Iterator[None]:
        """What fails in here is left out, and named."""
        with collecting_caveats() as caveats:
            try:
                yield
            except _Skipped:
                pass
            except InputError as error:
                caveats.append(f"{LEFT_OUT}{error}")
            except _DAMAGE:
                if not self.is_pinned:
                    raise
                caveats.append(f"{LEFT_OUT}this pin is damaged, or from a newer MFD Explorer.")
        self.remarks[:] = dict.fromkeys([*self.remarks, *caveats])


class _Skipped(Exception):
    """A question rests on one that has no answer."""


def section_of(
    body: str, source: Source, earlier: GraphSet | None = None, progress: Callback | None = None
) -> Section:
    """`earlier` are the graphs that the pin was made on, if those of the `source` are others."""
    section = Section(Transcript(progress), is_pinned=True)
    with section.remarking():
        if "own" in (pin := json.loads(body)):
            source, earlier = carried.unpack(pin["own"], "graphs"), None
        replay = _Replay(pin, source, earlier or source.graphs, section)
        for place, written in enumerate(replay.pin["questions"]):
            with section.remarking():
                replay.ask(place, written)
    return section


def moved_steps(
    done: list[steps.Step], old: GraphSet | None, new: GraphSet, remarks: list[str]
) -> list[steps.Step]:
    """The same steps for the `new` graphs, where they name some of the `old` by position."""
    moved: list[steps.Step] = []
    for i, step in enumerate(done):
        at = {"keep": 1, "name": 2, "noisy": 1}.get(step[0])
        if (every := steps.filters_of(step)) and old is not new:
            graphs = steps.apply_all(new, moved)
            now = functools.reduce(np.intersect1d, [filters.passing(graphs, x) for x in every])
            if not len(now):
                raise InputError(f"no graph is left once they are {steps.in_full(step)}.")
            step = ["keep", selection.pack(now), step[2]]
        elif at is not None and old is not new:
            before = old and steps.apply_all(old, done[:i])
            was = [step[at]] if step[0] == "noisy" else _unpacked(step[at], before)
            now = _by_name(was, before, steps.apply_all(new, moved), remarks)
            step = [
                *step[:at],
                int(now[0]) if step[0] == "noisy" else selection.pack(now),
                *step[at + 1 :],
            ]
        moved.append(step)
    return moved


def _unpacked(packed: str, graphs: GraphSet | None) -> np.ndarray:
    return selection.unpack(packed, len(graphs) if graphs else 0)


def _by_name(chosen: Any, old: GraphSet | None, new: GraphSet, remarks: list[str]) -> np.ndarray:
    """The positions in `new` of the graphs that are named like those `chosen` in `old`."""
    if old is None:
        raise InputError("it names single graphs, and the files have since been read otherwise.")
    counts = _only_count(old.names)
    chosen, ours, theirs = positions_in(old, chosen), _keys(old, counts), _keys(new, counts)
    if ours.equals(theirs):
        return chosen
    places = pd.Series(np.arange(len(new)), theirs)[~theirs.duplicated(keep=False)]
    if not len(found := places.reindex(ours[chosen]).dropna()):
        raise InputError("it is about single graphs, and none here has the name of one of those.")
    remarks.append(f"Graphs were matched by name: {len(found):,} of {len(chosen):,} are here.")
    return found.to_numpy(int)


def _only_count(names: np.ndarray) -> bool:
    """Such names, as G1, G2 and so on, say nothing unless the graphs' edges agree too."""
    parts = pd.Series(names.astype(str)).str.extract(r"^(\D*)(\d+)$")
    return bool(
        parts[0].notna().all()
        and parts[0].nunique() == 1
        and parts[1].astype(float).is_monotonic_increasing
    )


def _keys(graphs: GraphSet, with_edges: bool) -> pd.Index:
    names = pd.Index(graphs.names.astype(str))
    if not with_edges:
        return names
    ends = graphs.indices - graphs.offsets[graph_of_entry(graphs)]
    sums = np.bincount(graph_of_entry(graphs), (ends + 1.0) ** 2, len(graphs))
    return names + " " + graphs.n_nodes.astype(str) + " " + sums.astype(str)


class _Replay:
    def __init__(
        self, pin: dict[str, Any], source: Source, earlier: GraphSet, section: Section
    ) -> None:
        self.pin, self.section, self.answers = pin, section, dict[int, Any]()
        section.view = {str(name): str(text) for name, text in pin["view"].items()}
        self.is_same = pins.identity(source.graphs).items() <= pin.items()
        old = earlier if pins.identity(earlier)["names"] == pin["names"] else None
        done = steps.parse(section.view.get("steps", ""))
        self._old = lambda: old and steps.apply_all(old, done)
        data = Study(source, steps=moved_steps(done, old, source.graphs, section.remarks))
        self.graphs, self.studies = data.graphs, []
        for each in pin["studies"]:
            settings = {name: self._value(x) for name, x in each["settings"].items()}
            if {"points", "distances", "steps"} & settings.keys():  # A pin may name no file.
                raise ValueError(settings)
            self.studies.append(Study(data, each["method"], unit=each["unit"], **settings))
            section.transcript.about(self.studies[-1])
        section.own_method = self.studies[0].method
        with contextlib.suppress(InputError):  # A question that needs it will say why not.
            section.selected = self._selected

    def ask(self, place: int, written: dict[str, Any]) -> None:
        subject = mfd_core if written["of"] is None else self._value(written["of"])
        keywords = {name: self._value(x) for name, x in written["keywords"].items()}
        is_ours = subject is mfd_core or type(subject).__module__.startswith("mfd_core.")
        is_plain = all(map(str.isidentifier, keywords)) and not {"points", "distances"} & {
            *keywords
        }
        if written["ask"] not in PRINTS or not is_ours or not is_plain:
            raise ValueError(written)
        arguments = [self._value(each) for each in written["arguments"]]
        call, shown = getattr(subject, written["ask"]), bool(written.get("shown"))
        if written["ask"] in ("in_size", "turnover", "contrast") and not self.is_same:
            if not len(subject.changes):
                raise _Skipped
            arguments[-1] = subject.strongest
        answer = self.section.transcript.answer(call, *arguments, shown=shown, **keywords)
        self.answers[place] = answer

    @functools.cached_property
    def _selected(self) -> np.ndarray:
        """Filters are applied anew."""
        passed = []
        for one in View(self.section.view).filters_in_force():
            is_picked = one[0] == "picked"
            passed.append(self._mask(one[1]) if is_picked else filters.passing(self.graphs, one))
        return functools.reduce(np.intersect1d, passed) if passed else np.empty(0, int)

    def _mask(self, packed: str) -> np.ndarray:
        return self._positions(_unpacked(packed, self._old()))

    def _positions(self, chosen: Any) -> np.ndarray:
        return _by_name(chosen, self._old(), self.graphs, self.section.remarks)

    def _value(self, written: Any) -> Any:
        if isinstance(written, list):
            return [self._value(item) for item in written]
        if not isinstance(written, dict):
            return written
        of, count = written.get("of"), len(self.graphs)
        match written["is"], of:
            case "study", int():
                return self.studies[of]
            case "graphs", None:
                return self.graphs
            case "undirected", None:
                return self.graphs.undirected
            case "answer", int() if of not in self.answers:
                raise _Skipped
            case "answer", int():
                return self.answers[of][written["item"]] if "item" in written else self.answers[of]
            case "positions", int():
                return int(self._positions([of])[0])
            case "positions", list():
                return self._positions(of)
            case "selection", None:
                return selection.as_mask(self._selected, count)
            case "unselected", None:
                return ~selection.as_mask(self._selected, count)
            case "mask", str():
                return selection.as_mask(self._mask(of), count)
            case "tuple", list():
                return tuple(self._value(of))
            case "dict", dict():
                return {name: self._value(each) for name, each in of.items()}
            case "new", None:
                return self._new
        raise ValueError(written)

    @functools.cached_property
    def _new(self) -> Source:
        return carried.unpack(self.pin["new"], "new")
