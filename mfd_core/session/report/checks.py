"""Results on whether the data is sound, as HTML: the audit, columns, cliffs and odd graphs."""

from collections.abc import Iterator

import numpy as np

from mfd_core.analysis.audit.finding import Severity, clean_in_words
from mfd_core.analysis.overview import totals
from mfd_core.io.text import some
from mfd_core.plots import evidence
from mfd_core.plots.thumbnails import thumbnail
from mfd_core.runtime.display import count
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import markup
from mfd_core.session.report.markup import lead, small, tag


def audit(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs, findings = section.transcript.study.graphs, shown[0].answer.findings
    grave = [f"{x.title} ({x.figure})" for x in findings if x.severity >= Severity.WARNING]
    yield lead(f"To heed: {'; '.join(grave)}." if grave else "Nothing calls for a warning.")
    for finding in (each for each in findings if each.severity):
        names = [markup.name_of(name) for name in graphs.names[finding.graphs]]
        parts = [
            tag("h4", f"{finding.title}: {finding.figure} ({finding.severity.name.lower()})"),
            tag("p", finding.text + (f" Graphs: {some(names, 3)}." if names else "")),
            markup.figure(evidence.drawn(graphs, finding.evidence)) if finding.evidence else "",
        ]
        yield f'<div class="whole">{"".join(parts)}</div>'
    yield small(clean_in_words(findings))


def associations(section: Section, shown: list[Asked]) -> Iterator[str]:
    if len(table := shown[0].answer):
        yield markup.figure(evidence.column_shares(table.head(markup.ROWS)))
        yield markup.table(table.round(3))


def cliffs(section: Section, shown: list[Asked]) -> Iterator[str]:
    table, column = shown[0].answer, next(iter(shown[0].question.arguments), "their value")
    yield lead(f"{count(len(table), 'near pair')} with a large difference in {column}.")
    if len(table):
        yield markup.figure(evidence.cliff_pairs(section.transcript.study.graphs, table.head(4)))
        names = {name: table[name].map(markup.name_of) for name in ("first name", "second name")}
        yield markup.table(table.assign(**names).drop(columns=["first", "second"]), 6)


def oddest(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs, scores = section.transcript.study.graphs, shown[0].answer
    chosen = np.argsort(-scores, kind="stable")[:6]
    captions = [f"{markup.name_of(graphs.names[i])}: {scores[i]:.3g}" for i in chosen]
    yield markup.pictures([thumbnail(graphs, i) for i in chosen], captions)
    yield small("The score is the mean distance to the ten nearest graphs.")


def preparing(section: Section, shown: list[Asked]) -> Iterator[str]:
    before, after = shown[0].question.values[0], shown[0].answer
    yield markup.table(totals(before=before, after=after))
    yield markup.bullets(after.notes[len(before.notes) :])
