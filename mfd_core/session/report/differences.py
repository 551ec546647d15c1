"""Results on what differs, as HTML: clusters, tests, explanations, timelines and triads."""

from collections.abc import Iterator

import numpy as np

from mfd_core.analysis.why.contrast import MADE_FROM_THEM
from mfd_core.analysis.why.explanation import Explanation
from mfd_core.graphs.columns import shown as in_short
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.text import some
from mfd_core.plots import evidence, matrices, networks, places, timelines
from mfd_core.plots import triads as triad_figures
from mfd_core.plots.style import colour
from mfd_core.plots.thumbnails import of_pattern, thumbnail
from mfd_core.session import methods, pins
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import markup
from mfd_core.session.report.markup import lead, small, tag


def scores(section: Section, shown: list[Asked]) -> Iterator[str]:
    table = (100 * shown[0].answer).round(1).rename(index=str.capitalize, columns=str.upper)
    yield markup.table(table)
    yield small(
        "Agreement with the known classes, where 100 is perfect: accuracy, normalised mutual "
        "information and adjusted Rand index. “Size and density” clusters on the counts of nodes "
        "and edges, “size only” on that of nodes, and “largest class” puts every graph there."
    )
    if (found := section.answer_to("cluster")) is not None:
        classes = section.transcript.study.graphs.labels
        yield markup.figure(matrices.confusion(classes, found.labels + 1))


def clusters(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs = section.transcript.study.graphs
    for profile in shown[0].answer:
        marked = profile.named_after.pattern if profile.named_after else None
        roles = ["typical"] * len(profile.typical) + ["odd"] * len(profile.odd)
        chosen = [*profile.typical, *profile.odd]
        urls = [thumbnail(graphs, i, colour(profile.label), marked) for i in chosen]
        names = [markup.name_of(graphs.names[i]) for i in chosen]
        parts = [
            tag("h4", f"{profile.title} ({len(profile.members):,})"),
            markup.bullets(profile.reasons),
            markup.pictures(urls, map("{} ({})".format, names, roles)),
        ]
        yield f'<div class="whole">{"".join(parts)}</div>'
    yield small(MADE_FROM_THEM)


def tests(section: Section, shown: list[Asked]) -> Iterator[str]:
    for verdict in (each.answer for each in shown):
        title = methods.title_of(verdict.method)
        if verdict.test == "paired-t":
            counts = f"t = {verdict.statistic:.2f}, on {len(verdict.draws):,} triples"
            yield small(f"The paper's t-test gives p = {verdict.p_value:.3g}: {counts}.")
        elif verdict.method != section.method:
            yield small(f"{title} alone give {verdict.share:.1%}, at p = {verdict.p_value:.3f}.")
        else:
            p = "" if verdict.contrast.untested else f" p = {verdict.p_value:.3f}."
            yield lead(verdict.headline + p)
            yield tag("p", f"Under {title}, {verdict.details}")


def explanations(section: Section, shown: list[Asked]) -> Iterator[str]:
    every = section.transcript.asked
    question = next(each.question for each in every if each.question.name == "explain")
    ours, theirs = pins.sides_of(question)
    why: Explanation = shown[0].answer
    graphs, lines = question.subject.graphs, why.in_words().splitlines()
    yield lead(lines[0].rstrip(".") + ".")
    if why.found:
        urls = [of_pattern(found.pattern, graphs) for found in why.found]
        yield markup.pictures(urls, map(why.heading, why.found))
    yield markup.bullets(lines[1:])
    if theirs and not why.contrast.named and why.sentences():
        yield small(f"“Here” is {ours}, and “elsewhere” is {theirs}.")
    if traits := [*why.leading, *why.in_columns, *why.other_statistics][:6]:
        figures = (markup.figure(evidence.drawn(graphs, x.evidence, 120)) for x in traits)
        yield f'<div class="abreast">{"".join(figures)}</div>'
    if why.places and len(why.places.passed()):
        yield from _places(why, (ours, theirs or "lower"))


def _places(why: Explanation, sides: tuple[str, str]) -> Iterator[str]:
    assert why.places is not None
    if not why.contrast.named:
        by_group = why.places.shared.groups is not None
        yield markup.figure(places.mean_matrices(why.places, sides, by_group))
        yield markup.figure(places.differing_edges(why.places, sides[0]))
    yield markup.table(
        why.edges.drop(
            columns=["adjusted for", "source group", "target group"], errors="ignore"
        ).dropna(axis=1, how="all"),
        10,
    )
    means = "{} and {} are mean weights.".format(*why.contrast.named or ("inside", "outside"))
    tested = "q is the false discovery rate, and p is corrected for all the tests."
    yield small(f"The columns {means} {'' if why.contrast.untested else tested}")


def timeline(section: Section, shown: list[Asked]) -> Iterator[str]:
    study, asked = section.transcript.study, {x.question.name: x for x in section.transcript.asked}
    graphs, found = study.graphs, asked["timeline"].answer
    labels = asked["cluster"].answer.labels if "cluster" in asked else np.zeros(len(graphs), int)
    yield lead(found.summary)
    line = methods.line(study)
    yield markup.figure(timelines.over_time(graphs, found, line, labels, section.selected))
    if len(found.table):
        yield markup.table(found.table.drop(columns="position"))
    if odd := list(graphs.names[found.odd]):
        yield small(f"Odd ones, far from the graphs around them or bursts: {some(odd, 12)}.")
    if "in_size" in asked:
        change = asked["in_size"].question.arguments[-1]
        yield tag("h4", f"Before and after {in_short(found.table['time'][change])}")
        yield lead(asked["in_size"].answer)
        if "explain" in asked and (where := asked["explain"].answer.places):
            before, after = found.sides(change)
            yield markup.figure(networks.before_and_after(graphs, before, after, where))


def turnover(section: Section, shown: list[Asked]) -> Iterator[str]:
    yield tag("p", shown[0].answer.summary)
    yield markup.table(shown[0].answer.table, 10)


def triads(section: Section, shown: list[Asked]) -> Iterator[str]:
    graphs: GraphSet = section.transcript.study.graphs
    contrasts = [
        x.question for x in section.transcript.asked if x.question.name in ("test", "explain")
    ]
    sides = pins.sides_of(contrasts[0]) if contrasts else ("one group", "the other")
    names = [sides[0], sides[1] or "its lower half"] if len(shown) > 1 else [""]
    named = {name: each.answer for name, each in zip(names, shown, strict=False)}
    for name, each in named.items():
        yield tag("p", f"{name}. " * bool(name) + each.in_words())
    if graphs.directed:
        yield markup.figure(triad_figures.profiles(graphs, named))
