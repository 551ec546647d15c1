"""Cross-validation and new predictions, as HTML."""

from collections.abc import Iterator

import pandas as pd

from mfd_core.analysis.prediction import tables
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.method.distances.size import BASELINE
from mfd_core.plots import matrices
from mfd_core.plots.predictions import fold_scores, predicted_amounts, shortlist_drawings
from mfd_core.session import carried, methods, steps
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import markup
from mfd_core.session.report.markup import lead, tag

#: So many new graphs are listed.
LISTED = 50


def validation(section: Section, shown: list[Asked]) -> Iterator[str]:
    """The first run of a method is the main one. Others are on a given split or ordinary folds."""
    main: dict[str, CrossValidation] = {}
    on_split, ordinary = main.copy(), main.copy()
    for each in (x for x in shown if x.question.name == "cross_validate"):
        title, is_split = methods.title_of(each.answer.method), len(each.answer.scores) == 1
        (main if title not in main else on_split if is_split else ordinary)[title] = each.answer
    best, size = tables.best_of(main), main.get(methods.title_of(BASELINE))
    tied, result = tables.ties_in_words(main, best), main[best]
    opening = f"{best} does best{tied}, with" if len(main) > 1 else f"{best} gets"
    doubt = "" if result.beats_guessing else " That is not clearly better than guessing."
    yield lead(tables.best_in_words(opening, result, size) + doubt)
    if best in ordinary:
        yield tag("p", tables.together_in_words(result, ordinary[best]))
    elif result.together:
        yield tag("p", result.together)
    if best in on_split:
        yield lead(tables.split_in_words(result, on_split[best]))
    every = on_split if on_split.keys() == main.keys() else None
    yield markup.table(tables.score_table(main, every).drop(columns="seconds"))
    yield markup.figure(fold_scores(main))
    title = section.view["detail"] if section.view.get("detail") in main else best
    is_split = section.view.get("tested") == "the given split" and title in on_split
    result = (on_split if is_split else main)[title]
    yield tag("h4", f"Where {title} errs, on {'the given split' if is_split else 'the folds'}")
    detail = predicted_amounts(result) if result.task == "regression" else None
    detail = detail or matrices.confusion(result.targets, result.predictions, "predicted")
    wrong = tables.prediction_table(section.transcript.study.graphs, result, result.mistakes)
    wrong = wrong.drop(columns=["fold", "group"], errors="ignore")
    wrong = wrong.assign(name=wrong["name"].map(markup.name_of)) if "name" in wrong else wrong
    both = f"{markup.figure(detail)}<div>{markup.table(wrong, 8)}</div>"
    yield f'<div class="abreast two">{both}</div>'
    for each in (x for x in shown if x.question.name == "by_group"):
        yield tag("h4", f"{methods.title_of(each.question.subject.method)} in each group")
        yield markup.table(each.answer)


def shortlist(section: Section, shown: list[Asked]) -> Iterator[str]:
    study, asked = section.transcript.study, {x.question.name: x for x in shown}
    if "table" not in asked:
        yield tag("p", asked["fit_predictor"].answer, "verbatim")
        return
    model, table = asked["table"].question.subject, asked["table"].answer
    listed = model.shortlist(table)
    are_texts = bool(carried.texts_in(study._source))
    yield lead(tables.shortlist_in_words(listed, "text" if are_texts else "graph"))
    if "score" in asked:
        form = "RMSE {:.4g}" if model.task == "regression" else "{:.1%} right"
        yield tag(
            "p", f"Against the targets that came with them: {form.format(asked['score'].answer)}."
        )
    new = steps.apply_to_new(study.opened, study.steps, asked["table"].question.values[0])
    if are_texts:
        yield markup.table(tables.label_table(new, listed, study.graphs), LISTED)
        return
    rows = listed.index[:LISTED].to_numpy()
    drawn = shortlist_drawings(new, rows, study.graphs, table["nearest position"].to_numpy()[rows])
    listed = listed.assign(**{x: listed[x].map(markup.name_of) for x in ("name", "nearest")})
    for place, (name, urls) in zip(
        (0, list(listed).index("nearest") + 1), drawn.items(), strict=True
    ):
        listed.insert(place, name, pd.Series(list(map(markup.image, urls)), rows, object))
    yield markup.table(listed, LISTED)
