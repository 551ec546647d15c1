"""A question is a call of the library with plain arguments. A page asks some, and draws the answers
as they come; its script is those same calls, written out."""

import inspect
import types
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mfd_core.analysis import defaults
from mfd_core.runtime.work import Callback
from mfd_core.session import code
from mfd_core.session.source import Source
from mfd_core.session.study import Study

#: For each call, a name for its answer `{0}`, and the lines that print it as the pages show it.
#: `{1}` is the call's subject, or its first argument. Answers that are only drawn print nothing.
PRINTS: dict[str, tuple[str, ...]] = {
    "cluster": ("clusters", "print({0}.in_words())"),
    "cluster_counts": ("counts", "print({0}.table().to_string(), {0}, sep='\\n')"),
    "scores": ("scores", "print((100 * {0}).round(1))"),
    "describe": ("profiles", "print(*{0}, sep='\\n')"),
    "tree": ("tree", "print({0})"),
    "levels": ("levels", "print(*{0}, sep='\\n')"),
    "roles": ("roles", "print({0})"),
    "map": ("places",),
    "mmfd_embedding": ("line",),
    "trust": ("trust", "print(f'True neighbours on the map: {{np.nanmean({0}):.0%}}')"),
    "neighbours": ("nearest", "print({0}.iloc[:, 1:].to_string(float_format='{{:.3g}}'.format))"),
    "explain": (
        "why",
        "print({0}.in_words())",
        "if len({0}.edges):\n    print({0}.edges.head(10).to_string())",
    ),
    "brief": ("best", "print({0}.in_words())"),
    "test": ("verdict", "print({0})"),
    "triads": ("triads", "print({0}.in_words())"),
    "timeline": ("timeline", "print({0})"),
    "contrast": ("sides",),
    "in_size": ("sizes", "print({0})"),
    "turnover": ("turnover", "print({0}.summary)", "print({0}.table.head(10).to_string())"),
    "inspect": (
        "findings",
        "for row in {0}.itertuples():",
        "    more = f' ({{len(row.positions):,}} graphs). {{row.meaning}}'",
        "    print(f'{{row.finding}}: {{row.figure}}' + more * (row.severity != 'clean'))",
    ),
    "associations": ("associations", "print({0}.round(3).to_string())"),
    "cliffs": ("cliffs", "print(len({0}), 'near pairs')", "print({0}.iloc[:6, 2:].to_string())"),
    "outlier_scores": (
        "oddness",
        "for i in (-{0}).argsort(kind='stable')[:6]:",
        "    print(f'{{{1}.graphs.names[i]}}: outlier score {{{0}[i]:.3g}}')",
    ),
    "table": ("table", "print({0}.T.map(lambda x: f'{{x:.4g}}' if type(x) is float else x))"),
    "distances": (
        "distances",
        "print({1}.method)",
        "print({0}.to_string(float_format='{{:.4f}}'.format, max_rows=12, max_cols=12))",
    ),
    "agreement": ("agreement", "print({0}.round(3).to_string())"),
    "pair": ("pair", "print('{{}}: {{:.4f}}; {{:.0f}}% of pairs are farther apart'.format(*{0}))"),
    "shares": ("shares", "print({0})"),
    "align": ("fit", "print({0})"),
    "ends": ("ends", "print({0}.round(4).to_string())"),
    "match_nodes": ("matching", "print({0})"),
    "matches": ("matches", "print({0}.round(4).to_string(index=False))"),
    "node_cloud": ("cloud",),
    "bounds": ("bounds", "print({0}, {0}.noise.table, {0}.rank.table, sep='\\n')"),
    "sweep": ("sweep", "print({0}.to_string())"),
    "place": ("answer", "print({0}.table().to_string(max_rows=60))"),
    "in_words": ("words", "print({0})"),
    "cross_validate": ("result", "print({0})"),
    "fit_predictor": ("model",),
    "Predictor.table": (
        "predicted",
        "print({1}.shortlist({0}).to_string(float_format='{{:.3g}}'.format, max_rows=60))",
    ),
    "by_group": ("by_group", "print({0}.to_string(float_format='{{:.3g}}'.format, max_rows=60))"),
    "score": (
        "score",
        "print(f'RMSE {{{0}:.4g}}' if {1}.task == 'regression' else f'{{{0}:.1%}} right')",
    ),
    "prepare": (
        "prepared",
        "print(*{0}.notes[len({1}.notes):])",
        "for each in {1}, {0}:",
        "    table = mfd.Study(each).table()",
        "    print(f'{{table.nodes.sum()}} nodes, {{table.edges.sum()}} edges,',",
        "          f'{{(table.components > 1).sum()}} disconnected graphs,',",
        "          f'{{(table.edges == 0).sum()}} without edges')",
        "    if (each.weights != 1).any():",
        "        print(f'weights {{each.weights.min():.3g}} to {{each.weights.max():.3g}}')",
    ),
    "attribute_graphs": ("seen",),
    "suggest_beta": ("beta", "print(f'Suggested beta: {{{0}:g}}')"),
}


@dataclass(frozen=True)
class Question:
    """`call` is a public function, or a member of a `Study` or of an earlier answer. An argument is
    plain, or a study, its graphs, an earlier answer, or the `Source` of new graphs."""

    call: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.call.__name__

    @property
    def kind(self) -> str:
        """Its key in `PRINTS`: the name, with its class where two classes have it."""
        return self.call.__qualname__ if self.call.__qualname__ in PRINTS else self.name

    @property
    def subject(self) -> Any:
        """The study or the answer that is asked. It is None for a function."""
        return self.call.__self__ if isinstance(self.call, types.MethodType) else None

    @property
    def values(self) -> list[Any]:
        """The arguments as the call takes them."""
        return [each.graphs if isinstance(each, Source) else each for each in self.arguments]


@dataclass
class Asked:
    question: Question
    answer: Any
    shown: bool


class Transcript:
    """The questions that one screen has asked, in order."""

    def __init__(self, progress: Callback | None = None) -> None:
        self._asked: dict[Hashable, Asked] = {}
        self._progress = progress
        self._studies: list[Study] = []

    def about(self, study: Study) -> None:
        """Make a study known whose graphs may be arguments."""
        self._studies.append(study)

    def add(self, question: Question, answer: Any, shown: bool) -> None:
        """An answer that is not `shown` only feeds others or a figure, and is not printed."""
        assert question.kind in PRINTS, question.kind
        key = question.name, id(answer)  # A question that is asked again gets the same answer.
        self._asked.setdefault(key, Asked(question, answer, shown)).shown |= shown

    def answer(
        self, call: Callable[..., Any], *arguments: Any, shown: bool = True, **keywords: Any
    ) -> Any:
        """Ask here and now."""
        question = Question(call, arguments, keywords)
        takes_progress = "progress" in inspect.signature(call).parameters
        more = {"progress": self._progress} if takes_progress else {}
        self.add(question, answer := call(*question.values, **keywords | more), shown)
        return answer

    @property
    def study(self) -> Study:
        """The first that was asked anything, or else the first that was made known."""
        return self.studies[0]

    @property
    def studies(self) -> list[Study]:
        subjects = (each.question.subject for each in self.asked)
        return [each for each in (*subjects, *self._studies) if isinstance(each, Study)]

    @property
    def asked(self) -> list[Asked]:
        return list(self._asked.values())

    @property
    def newcomers(self) -> list[Source]:
        """The new graphs that it placed or predicted."""
        given = (value for each in self.asked for value in each.question.arguments)
        return [value for value in given if isinstance(value, Source)]

    def script(self, opening: Sequence[str] | None = None) -> str:
        """`opening` sets `graphs`, in place of the lines that the study's source has for that."""
        opening = self.study._source.code if opening is None else opening
        return code.script(lines_of([("", self)], opening))


def lines_of(parts: Sequence[tuple[str, Transcript]], opening: Sequence[str]) -> list[str]:
    """The code of several transcripts on the same source, each under its heading."""
    writer = _Writer(parts[0][1].study, opening)
    for heading, transcript in parts:
        writer.lines += ["", f"print({f'== {heading}'!r})"] if heading else []
        writer.graphs_of = {id(study.graphs): study for study in reversed(transcript.studies)}
        for asked in transcript.asked:
            writer.write(asked)
    numpy = ["import numpy as np"] * any("np." in line for line in writer.lines)
    return [*numpy, *writer.lines]


class _Writer:
    """Gives each study and answer a variable, so that later lines can refer to them."""

    def __init__(self, first: Study, opening: Sequence[str]) -> None:
        self.lines, self.graphs_of = list(opening), dict[int, Study]()
        self._studies, self._names = dict[Study, str](), dict[int, str]()
        self._taken = {"graphs", "new"}
        self._study(first)
        self.lines.append("print(study)")

    def write(self, asked: Asked) -> None:
        question = asked.question
        self.lines.append("")
        subject = "mfd" if question.subject is None else self._code(question.subject)
        given = [self._code(value) for value in question.arguments]
        named = [f"{name}={self._code(value)}" for name, value in question.keywords.items()]
        stem, *prints = PRINTS[question.kind]
        name = self._names[id(asked.answer)] = self._fresh(stem)
        self.lines.append(f"{name} = {subject}.{question.name}({', '.join(given + named)})")
        if isinstance(asked.answer, list):
            self._names |= {id(item): f"{name}[{i}]" for i, item in enumerate(asked.answer)}
        about = given[0] if subject == "mfd" else subject
        self.lines += [line.format(name, about) for line in prints if asked.shown]

    def _code(self, value: Any) -> str:
        if isinstance(value, Study):
            return self._study(value)
        if id(value) in self.graphs_of:
            return f"{self._study(self.graphs_of[id(value)])}.graphs"
        for study in self.graphs_of.values():
            if value is study.graphs.undirected:
                return f"{self._study(study)}.graphs.undirected"
        if id(value) in self._names and not isinstance(value, str | float | None):
            return self._names[id(value)]
        if isinstance(value, Source):
            self.lines += value.code
            self._names[id(value)] = "new"
            return "new"
        if isinstance(value, np.ndarray) and value.dtype == bool:
            return f"np.isin(range({len(value)}), {np.flatnonzero(value).tolist()})"
        return code.literal(value)

    def _study(self, study: Study) -> str:
        if study not in self._studies:
            given = dict(study._lens.given)
            if "landmarks" in study._lens.asked and defaults.may_use_landmarks(
                study.method, study.graphs
            ):
                given["landmarks"] = study.landmarks
            unit, first = study._design.asked, next(iter(self._studies), None)
            if first and (first.steps, first._design.asked) == (study.steps, unit):
                made_from, stem = "study", f"under {study.method}"
            else:
                made_from, stem = "graphs", "study"
                given |= {"steps": study.steps} if study.steps else {}
                given |= {} if unit is None else {"unit": unit}
            name = self._studies[study] = self._fresh(stem.replace("-", " ").replace(" ", "_"))
            method = "" if study._lens.left_open else f", {study.method!r}"
            self.lines.append(f"{name} = mfd.Study({made_from}{method}{code.keywords(given)})")
        return self._studies[study]

    def _fresh(self, stem: str) -> str:
        names = (f"{stem}_{k}" if k > 1 else stem for k in range(1, len(self._taken) + 2))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name
