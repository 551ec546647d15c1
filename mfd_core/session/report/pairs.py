"""Results on what is alike, as HTML: distances, neighbours, and two graphs side by side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mfd_core.analysis.defaults import FEW
from mfd_core.analysis.timeline import Timeline
from mfd_core.plots import matching, matrices, ordering, timelines
from mfd_core.plots.convergence import convergence_panels, moving_clouds, runs_to_show
from mfd_core.plots.shares import node_shares
from mfd_core.plots.style import Colouring
from mfd_core.plots.thumbnails import thumbnail
from mfd_core.runtime.display import count
from mfd_core.session import methods
from mfd_core.session.pins import argument
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import markup
from mfd_core.session.report.markup import lead, small


def _two(asked: Asked) -> tuple[int, int]:
    return argument(asked.question, "first") or 0, argument(asked.question, "second")


def distances(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs = section.transcript.study.graphs
    if pairs := [each for each in shown if each.question.name == "pair"]:
        two = _two(pairs[0])
        names = [markup.name_of(graphs.names[i]) for i in two]
        title, distance, _ = pairs[0].answer
        yield lead(f"{' and '.join(names)} lie {distance:.4f} apart under {title}.")
        yield markup.pictures([thumbnail(graphs, i) for i in two], names)
        yield markup.table(pd.DataFrame([each.answer for each in pairs]))
    tables = [each for each in shown if each.question.name == "distances"]
    if (timeline := section.answer_to("timeline")) is not None:
        yield from (_in_order(timeline, each) for each in tables)
        return
    if tables and (size := len(tables[0].answer)):
        titles = " and ".join(methods.title_of(each.question.subject.method) for each in tables)
        yield lead(f"How far apart every two of {count(size)} lie, under {titles}.")
        yield small("In each row, ▼ marks the nearest graph and ▲ the farthest." * (size <= FEW))
    for each in tables:
        which, values = argument(each.question, "which"), each.answer.to_numpy()
        which = np.arange(len(graphs)) if which is None else np.asarray(which)
        title = methods.title_of(each.question.subject.method)
        if len(which) <= FEW:
            yield markup.figure(matrices.toy_table(graphs[which], values, title))
        elif len(which) <= ordering.MAX_ORDERED:
            groups = Colouring("", np.zeros(len(graphs), int), ("",))
            groups = groups if graphs.labels is None else Colouring.of(graphs.labels, "class")
            ordered = ordering.ordered_matrix(values, which, groups.codes, False)
            yield markup.figure(matrices.heatmap(ordered, graphs.names, groups, title))
        else:
            yield markup.figure(matrices.plain_heatmap(values, title))


def _in_order(timeline: Timeline, asked: Asked) -> str:
    """On new files the timeline has other rows than the pin names, so they are taken from it."""
    study = asked.question.subject
    values = study.distances(timeline.order[timelines.rows_of(timeline)]).to_numpy()
    figure = timelines.matrix(timeline, values, f"{methods.title_of(study.method)}, in order")
    return markup.figure(figure) + small("Dark is alike. A cycle shows as stripes.")


def neighbours(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs, table = section.transcript.study.graphs, shown[0].answer
    own = argument(shown[0].question, "which")
    own = [own] if isinstance(own, int | np.integer) else []
    captions = [markup.name_of(graphs.names[i]) for i in (*own, *table["position"])]
    gaps = [""] * len(own) + [f", at {gap:.3g}" for gap in table["distance"]]
    urls = [thumbnail(graphs, i) for i in (*own, *table["position"])]
    yield markup.pictures(urls, map(str.__add__, captions, gaps))


def statistics(section: Section, shown: list[Asked]) -> Iterator[str]:
    table = shown[0].answer.set_index("name")
    yield markup.table(table.astype(object).T if len(table) <= 2 else table, 40)


def shares(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs, two = section.transcript.study.graphs, _two(shown[0])
    yield markup.figure(node_shares(graphs, two, found := shown[0].answer))
    yield small(f"The nodes' shares add up to the distance, {found.distance:.4f}.")
    yield markup.bullets(found.leading(graphs[list(two)]))


def alignment(section: Section, shown: list[Asked]) -> Iterator[str]:
    fit, names = shown[0].answer, section.transcript.study.graphs.names[list(_two(shown[0]))]
    both = " and ".join(map(markup.name_of, names))
    yield lead(f"MFD between {both} comes to {fit.distance:.4f}.")
    yield markup.figure(moving_clouds(fit, names))
    panels = convergence_panels(runs_to_show(fit, {}, None)).values()
    yield f'<div class="abreast">{"".join(map(markup.figure, panels))}</div>'
    yield from (markup.table(x.answer.to_frame("MFD")) for x in shown if x.question.name == "ends")


def matches(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs = section.transcript.study.graphs
    for each in shown:
        if each.question.name == "match_nodes":
            yield markup.figure(matching.matched_in(graphs, _two(each), each.answer))
            yield each.answer._repr_html_()
        elif each.question.name == "matches":
            yield markup.table(each.answer, 40)
