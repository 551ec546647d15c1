"""A pin is the questions behind a result, as plain data, with a title and a note.

docs/workspace.md defines their form, and `replay` asks them again.
"""

import dataclasses
import inspect
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method.registry import GIVEN
from mfd_core.runtime.digest import digest_of
from mfd_core.session import carried, filters, selection, steps
from mfd_core.session.questions import Asked, Question, Transcript
from mfd_core.session.source import Source
from mfd_core.session.study import Study

MAP, TIMELINE, TEST, APART = "The map", "The timeline", "The test", "What sets them apart"
#: The results that can be pinned, each with the calls that give it. Any other call on an answer
#: belongs to that answer's result.
RESULTS = {
    MAP: ("mmfd_embedding", "map", "trust", "cluster"),
    "Scores against the classes": ("scores",),
    "Why these clusters": ("describe",),
    "Choosing K": ("cluster_counts",),
    "The tree": ("tree", "levels"),
    "Roles": ("roles",),
    "Nearest neighbours": ("neighbours",),
    TEST: ("test",),
    APART: ("explain",),
    "Triads": ("triads",),
    TIMELINE: ("timeline",),
    "Who came and left": ("turnover",),
    "The audit": ("inspect",),
    "Columns and distances": ("associations",),
    "Cliffs": ("cliffs",),
    "The oddest graphs": ("outlier_scores",),
    "Statistics": ("table",),
    "Distances": ("distances", "pair"),
    "Agreement": ("agreement",),
    "Why they are apart": ("shares",),
    "Alignment": ("align",),
    "Matched nodes": ("match_nodes", "node_cloud"),
    "Bounds": ("bounds",),
    "Other settings": ("sweep", "attribute_graphs", "suggest_beta"),
    "Where they belong": ("place",),
    "Cross-validation": ("cross_validate",),
    "Predictions": ("fit_predictor",),
    "Preparing": ("prepare",),
}
_RESULT_OF = {kind: result for result, kinds in RESULTS.items() for kind in kinds}
_OF_PAIRS = ("pair", "match_nodes")
#: The entries of the view that a pin keeps.
KEPT = ("steps", "selected", "filters", "colour", "x", "y", "tab", "detail", "tested")
#: The arguments that are graphs' positions.
POSITIONS = ("first", "second", "which", "include")
MAX_PINS = 50


@dataclass(frozen=True)
class Pin:
    title: str
    note: str
    #: JSON of all the rest. It comes from outside, and is looked into only when it is asked again.
    body: str


def parse(text: str) -> list[Pin]:
    """What is not a pin is left out."""
    try:
        listed = [dict(each) for each in json.loads(text or "[]") if isinstance(each, dict)]
    except (ValueError, TypeError, RecursionError):
        return []
    return [
        Pin(str(each.pop("title", "")), str(each.pop("note", "")), json.dumps(each))
        for each in listed[:MAX_PINS]
    ]


def to_text(pins: Sequence[Pin]) -> str:
    listed = [{"title": pin.title, "note": pin.note} | json.loads(pin.body) for pin in pins]
    return json.dumps(listed, separators=(",", ":")) if listed else ""


def added(pins: Sequence[Pin], new: Pin) -> list[Pin]:
    """The same result is not pinned twice. It takes the new title, and any new note is added."""
    body, earlier = json.loads(new.body), [x for pin in pins for x in _carried_by(pin).values()]
    body |= {key: carried.apart(packed, earlier) for key, packed in _carried_by(new).items()}
    new = dataclasses.replace(new, body=json.dumps(body))
    if all(pin.body != new.body for pin in pins):
        if len(pins) >= MAX_PINS:
            raise InputError(f"A report has at most {MAX_PINS} pins. Remove some first.")
        return [*pins, new]
    old = next(pin for pin in pins if pin.body == new.body)
    note = old.note if new.note in old.note else f"{old.note}\n\n{new.note}".strip()
    return [dataclasses.replace(new, note=note) if pin is old else pin for pin in pins]


def _carried_by(pin: Pin) -> dict[str, Any]:
    body = json.loads(pin.body)
    return {key: body[key] for key in ("own", "new") if isinstance(body.get(key), dict)}


def is_on_drawings(pin: Pin) -> bool:
    return _carried_by(pin).get("own", {}).keys() == {"graphs"}


def is_under_given(pin: Pin) -> bool:
    """Whether it rests on the user's own model."""
    studies = json.loads(pin.body).get("studies")
    listed = studies if isinstance(studies, list) else []
    return any(isinstance(each, dict) and each.get("method") == GIVEN.name for each in listed)


def result_of(asked: Asked, transcript: Transcript) -> str:
    question = asked.question
    if question.kind in _RESULT_OF:
        return _RESULT_OF[question.kind]
    return result_of(next(x for x in transcript.asked if x.answer is question.subject), transcript)


def results_in(transcript: Transcript) -> list[str]:
    """Those that a screen shows, in its order."""
    return list(dict.fromkeys(result_of(x, transcript) for x in transcript.asked if x.shown))


def can_be_asked_again(transcript: Transcript, opened: GraphSet | None) -> bool:
    """Whether it is about the `opened` graphs, or about data that a pin can carry."""
    return transcript.study.opened is opened or transcript.study._source.origin is not None


def argument(question: Question, name: str) -> Any:
    """By its name, however it was given; None if it was not."""
    bound = inspect.signature(question.call).bind(*question.arguments, **question.keywords)
    return bound.arguments.get(name)


def sides_of(question: Question) -> tuple[str, str]:
    """Words for the two groups of `test` or `explain`. An amount or a whole column has no other."""

    def words(group: Any) -> str:
        if isinstance(group, Mapping):
            return ", ".join(f"{name}: {_value(value)}" for name, value in group.items())
        return group if isinstance(group, str) else f"{np.count_nonzero(group):,} selected graphs"

    group, against = argument(question, "group"), argument(question, "against")
    rest = "" if isinstance(group, str) else "the rest"
    return question.keywords.get("sides") or (
        words(group),
        rest if against is None else words(against),
    )


def _value(value: Any) -> str:
    if isinstance(value, tuple):
        return "{:.4g} to {:.4g}".format(*value)
    return ", ".join(map(str, value[:5])) if isinstance(value, list) else str(value)


def title_for(transcript: Transcript) -> str:
    study = transcript.study
    parts = [steps.in_full(step) for step in study.steps if step[0] in ("keep", "sample")]
    return _subject(transcript) + f" ({'; '.join(parts)})" * bool(parts)


def _subject(transcript: Transcript) -> str:
    results, source = results_in(transcript), transcript.study._source
    if source.origin is not None:
        return f"{carried.title_of(source)}: {results[0].lower()}"
    if "Agreement" in results:
        return "Do methods agree?"
    if pairs := [x.question for x in transcript.asked if x.question.name in _OF_PAIRS]:
        two = [argument(pairs[0], "first") or 0, argument(pairs[0], "second") or 0]
        return " and ".join(f"{name!s:.40}" for name in transcript.study.graphs.names[two])
    if results[0] not in (TEST, APART):
        return results[0]
    question = next(x.question for x in transcript.asked if x.question.name in ("test", "explain"))
    (ours, theirs), adjust = sides_of(question), argument(question, "adjust")
    title = f"{ours}, against {theirs}" if theirs else f"What goes with {ours}"
    return title + (f", adjusted for {', '.join(adjust)}" if adjust else "")


def identity(graphs: GraphSet) -> dict[str, str]:
    """What tells whether positions still mean the same graphs, and whether those have changed."""
    return {"names": digest_of(graphs.names), "edges": graphs.structure_digest}


def body_of(transcript: Transcript, results: Collection[str], view: Mapping[str, str]) -> str:
    """The questions of these `results`, and all that they rest on."""
    study = transcript.study
    shown = [x for x in transcript.asked if x.shown and result_of(x, transcript) in results]
    if not shown:
        raise InputError("Choose at least one result to pin.")
    own = {} if study._source.origin is None else {"own": carried.pack(study._source)}
    if own:  # The steps and the selection are about the open graphs.
        view = {name: view.get(name, "") for name in ("detail", "tested")}
    writer = _Writer(transcript, selection.unpack(view.get("selected", ""), len(study.graphs)))
    if {MAP, TIMELINE} & {*results}:  # They are coloured by cluster.
        for asked in transcript.asked:
            if asked.question.name == "cluster":
                writer.place_of(asked)
    for asked in shown:
        writer.questions[writer.place_of(asked)]["shown"] = True
    kept = {name: view[name] for name in KEPT if view.get(name)}
    if every := filters.parse(kept.get("filters", "")):
        kept["filters"] = filters.to_text(filters.lasting(study.graphs, every))
    body: dict[str, Any] = identity(study.opened) | {
        "view": kept | {"steps": steps.to_text(study.steps)}
    }
    body |= {"studies": writer.described(), "questions": writer.questions}
    return json.dumps(body | writer.new | own)


class _Writer:
    def __init__(self, transcript: Transcript, selected: np.ndarray) -> None:
        self.transcript, self.selected = transcript, np.sort(selected)
        self.questions: list[dict[str, Any]] = []
        self.new: dict[str, Any] = {}
        self._studies, self._places = [transcript.study], dict[int, int]()

    def described(self) -> list[dict[str, Any]]:
        return [
            {"method": study._lens.asked_method}
            | {"unit": study._design.asked, "settings": self._plain(study._lens.asked)["of"]}
            for study in self._studies
        ]

    def place_of(self, asked: Asked) -> int:
        """What it rests on is written first."""
        if id(asked) not in self._places:
            question = asked.question
            takes = inspect.signature(question.call).parameters.values()
            names = [each.name for each in takes if each.kind is each.POSITIONAL_OR_KEYWORD]
            given = zip([*names, *[""] * len(question.arguments)], question.arguments, strict=False)
            written = {"ask": question.name, "of": self._plain(question.subject)}
            written["arguments"] = [self._named(name, value) for name, value in given]
            written["keywords"] = {k: self._named(k, x) for k, x in question.keywords.items()}
            self._places[id(asked)] = len(self.questions)
            self.questions.append(written)
        return self._places[id(asked)]

    def _named(self, name: str, value: Any) -> Any:
        """Numbers that would mean something else on other graphs say what they are."""
        if name in POSITIONS and value is not None:
            return {"is": "positions", "of": np.asarray(value).tolist()}
        return self._plain(value)

    def _plain(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, str | int | float | None):
            return value
        if (known := self._reference(value)) is not None:
            return known
        if isinstance(value, np.ndarray) and value.dtype == bool:
            inside, outside = np.flatnonzero(value), np.flatnonzero(~value)
            for name, members in ("selection", inside), ("unselected", outside):
                if np.array_equal(members, self.selected):
                    return {"is": name}
            return {"is": "mask", "of": selection.pack(inside)}
        if isinstance(value, Mapping):
            return {"is": "dict", "of": {str(k): self._plain(x) for k, x in value.items()}}
        items = [self._plain(item) for item in value]
        return {"is": "tuple", "of": items} if isinstance(value, tuple) else items

    def _reference(self, value: Any) -> dict[str, Any] | None:
        if isinstance(value, Study):
            self._studies += [] if value in self._studies else [value]
            return {"is": "study", "of": self._studies.index(value)}
        if isinstance(value, Source):
            self.new = {"new": carried.pack(value)}
            return {"is": "new"}
        if value is self._studies[0].graphs:  # A step that changes nothing answers with these too.
            return {"is": "graphs"}
        for asked in self.transcript.asked:
            if asked.answer is value:
                return {"is": "answer", "of": self.place_of(asked)}
            for i, item in enumerate(asked.answer if isinstance(asked.answer, list) else ()):
                if item is value:
                    return {"is": "answer", "of": self.place_of(asked), "item": i}
        if isinstance(value, GraphSet):
            return {"is": "undirected"}
        return None
