"""A section's results as HTML. One that has no form of its own shows its facts or its table."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from mfd_core.analysis.bounds import Bounds
from mfd_core.analysis.overview import overview
from mfd_core.analysis.query import Answer, lacking
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.display import Result
from mfd_core.session import pins, steps
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import checks, differences, exploring, markup, pairs, predictions

#: By the first call that `pins.RESULTS` lists for the result.
_FORMS = {
    "mmfd_embedding": exploring.the_map,
    "scores": differences.scores,
    "describe": differences.clusters,
    "test": differences.tests,
    "explain": differences.explanations,
    "timeline": differences.timeline,
    "turnover": differences.turnover,
    "triads": differences.triads,
    "inspect": checks.audit,
    "associations": checks.associations,
    "cliffs": checks.cliffs,
    "outlier_scores": checks.oddest,
    "neighbours": pairs.neighbours,
    "table": pairs.statistics,
    "distances": pairs.distances,
    "shares": pairs.shares,
    "align": pairs.alignment,
    "match_nodes": pairs.matches,
    "cross_validate": predictions.validation,
    "fit_predictor": predictions.shortlist,
    "prepare": checks.preparing,
}


def of_section(section: Section) -> list[str]:
    grouped: dict[str, list[Asked]] = defaultdict(list)
    for asked in (each for each in section.transcript.asked if each.shown):
        grouped[pins.result_of(asked, section.transcript)].append(asked)
    parts: list[str] = []
    with section.remarking():
        section.remarks += _left_out_node_data(section)
    for result, shown in grouped.items():
        with section.remarking():
            own = list(_FORMS.get(pins.RESULTS[result][0], _plain)(section, shown))
            parts += [markup.tag("h3", result)] * bool(parts and own) + own
    return parts


def _left_out_node_data(section: Section) -> Iterator[str]:
    """What the pages say where new graphs lack node data that the collection has."""
    for new in section.transcript.newcomers:
        study = section.transcript.study
        missing = lacking(steps.apply_to_new(study.opened, study.steps, new.graphs), study.graphs)
        unread = [words for name, words in missing.items() if study.settings.get(name) is False]
        if unread:
            yield (
                f"The new graphs lack the collection's node {' and '.join(unread)}, so they were "
                "compared without. Clusters and scores may differ from those elsewhere."
            )


def _plain(section: Section, shown: list[Asked]) -> Iterator[str]:
    for asked in shown:
        yield from _of_answer(asked.answer)


def _of_answer(answer: Any) -> Iterator[str]:
    match answer:
        case str():
            yield markup.lead(answer)
        case pd.DataFrame():
            yield markup.table(answer, 40)
        case Answer():
            yield markup.table(answer.table().drop(columns=["map x", "map y"]).iloc[:, :7], 40)
        case Bounds():
            yield from (markup.table(bound.table, 40) for bound in (answer.noise, answer.rank))
            yield markup.bullets([*answer.noise.failures, *answer.rank.failures])
        case GraphSet():
            yield markup.rows(facts := overview(answer), [facts.values()])
            yield markup.bullets(answer.notes)
        case Result():
            yield answer._repr_html_()
        case float():
            yield markup.tag("p", f"Suggested β: {answer:g}")
        case _:
            yield markup.tag("p", answer, "verbatim")
