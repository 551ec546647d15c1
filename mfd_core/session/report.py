"""A clustering as one HTML file that needs nothing else, not even a network."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from mfd_core.analysis.audit.finding import clean_in_words
from mfd_core.analysis.clustering import Clustering, algorithm_named
from mfd_core.analysis.groups import named_groups, opponents
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.overview import overview
from mfd_core.analysis.profiles import Profile
from mfd_core.analysis.why.contrast import MADE_FROM_THEM
from mfd_core.analysis.why.explanation import Explanation
from mfd_core.errors import InputError, collecting_caveats
from mfd_core.graphs.columns import has_classes, label_word, outcomes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.text import some
from mfd_core.method import registry
from mfd_core.plots import charts, evidence, matrices, ordering, places, points
from mfd_core.plots.style import Colouring, colour
from mfd_core.plots.thumbnails import of_pattern, thumbnail
from mfd_core.runtime.sampling import sample
from mfd_core.session import choices, filters, methods
from mfd_core.session.questions import Transcript
from mfd_core.session.selection import unpack
from mfd_core.session.study import Study, varied

#: The browser itself refuses any request that the page might make.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: break-word; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #8884; }
table { border-collapse: collapse; margin: 1rem 0; }
th, td { padding: 0.3rem 1.4rem 0.3rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid #8883; }
figure { display: inline-block; width: 7.5rem; margin: 0 0.5rem 0 0; font-size: 0.8rem;
  text-align: center; vertical-align: top; }
figure img { width: 6rem; }
pre { background: #8881; padding: 1rem; white-space: pre-wrap; }
section { break-inside: avoid; }
"""
_DRAW = """
const font = {color: getComputedStyle(document.body).color, family: "system-ui, sans-serif"};
const axis = {gridcolor: "#8883"}, clear = "rgba(0,0,0,0)";
const look = {font, paper_bgcolor: clear, plot_bgcolor: clear, xaxis: axis, yaxis: axis};
const config = {responsive: true, displaylogo: false, showSendToCloud: false,
  modeBarButtonsToRemove: ["sendChartToCloud"]};
for (const source of document.querySelectorAll("script[type='application/json']")) {
  const {data, layout} = JSON.parse(source.textContent);
  Plotly.newPlot(source.previousElementSibling, data,
    {...layout, dragmode: "zoom", template: {layout: look}}, config);
}
"""


def html_report(
    study: Study,
    clusters: Clustering,
    mapped: Study | None,
    map_choice: tuple[str, int],
    opening: Sequence[str] | None,
    view: Mapping[str, str],
) -> str:
    """`mapped` is the study whose map is shown, and `opening` is as for `Transcript.script`.

    The groups that it compares are those that the `view` asks for.
    """
    asked = Transcript()
    clusters = asked.answer(study.cluster, clusters.n_clusters, clusters.algorithm)
    graphs = study.graphs
    with collecting_caveats() as caveats:
        methods.made_ready(study)
        body = [
            _tag("h1", graphs.title),
            _tag("p", "Which of these graphs are alike, and why. Made with MFD Explorer."),
            *_data(graphs),
            *_settings(study, clusters),
            *(_tag("p", f"Warning: {caveat}") for caveat in caveats),
            *_scores(asked, clusters),
            *_pictures(asked, clusters.labels, mapped, map_choice),
            _tag("h2", "How these slices differ" if clusters.sliced else "Why these clusters"),
            _tag("p", clusters.in_words()),
            *(_cluster(graphs, profile) for profile in asked.answer(study.describe, clusters)),
            _tag("p", MADE_FROM_THEM),
            *_groups(asked, view),
            *_associations(asked),
            *_heatmap(study, clusters.labels),
            *_findings(asked),
            _tag("h2", "The code"),
            _tag("pre", asked.script(opening)),
        ]
    head = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", f"{graphs.title} · MFD Explorer"),
        f"<style>{_STYLE}</style><body>",
    ]
    scripts = [f"<script>{get_plotlyjs()}</script>", f"<script>{_DRAW}</script></body></html>"]
    return "\n".join([*head, *body, *scripts])


def _data(graphs: GraphSet) -> Iterator[str]:
    facts = overview(graphs)
    classes = None if graphs.labels is None else Colouring.of(graphs.labels, label_word(graphs))
    yield _tag("h2", "The data")
    yield _table(facts, [facts.values()])
    yield _figure(charts.histogram(graphs.n_nodes, "nodes", classes))
    if graphs.notes:
        yield _tag("h3", "Notes: what was assumed or changed")
        yield _bullets(graphs.notes)


def _settings(study: Study, clusters: Clustering) -> Iterator[str]:
    method, settings = registry.lookup(study.method), study.settings
    rows: list[tuple[str, Any]] = [
        ("Clustering", algorithm_named(clusters.algorithm, study.method).title),
        ("Clusters", clusters.labels.max() + 1),
    ]
    for spec in registry.parameters_of(method):
        rows.append((spec.label, spec.none if settings[spec.name] is None else settings[spec.name]))
    yield _tag("h2", "Settings")
    yield _tag("p", f"{method.title}: {method.summary} {methods.made_ready(study)}")
    yield _tag("p", methods.together(study))
    yield _table(("Setting", "Value"), rows)


def _scores(asked: Transcript, clusters: Clustering) -> Iterator[str]:
    if not has_classes(asked.study.graphs.labels):
        return
    rows = [
        [name.capitalize(), *(f"{100 * value:.1f}" for value in values)]
        for name, *values in asked.answer(asked.study.scores, clusters).itertuples()
    ]
    yield _tag("h2", "Scores")
    yield _tag(
        "p",
        "Agreement with the known classes, where 100 is perfect: accuracy, normalised mutual "
        "information and adjusted Rand index. “Size and density” clusters on the counts of nodes "
        "and edges, “size only” on that of nodes, and “largest class” puts every graph there.",
    )
    yield _table(("Against classes", "ACC", "NMI", "ARI"), rows)


def _pictures(
    asked: Transcript, labels: np.ndarray, mapped: Study | None, map_choice: tuple[str, int]
) -> Iterator[str]:
    study = asked.study
    names, colours = study.graphs.names, Colouring.of_clusters(labels)
    yield _tag("h2", "The line and the map")
    yield _tag(
        "p", "Every point is a graph. The line runs from large and sparse to small and dense."
    )
    line = Lens(study.graphs, "mmfd", methods.line_settings(study), None).space().coordinates()
    yield _figure(
        points.line(line[:, 0], colours, names, title=points.line_title(study.graphs), height=170)
    )
    if mapped is None:
        return
    title = methods.title_of(mapped.method)
    found = asked.answer(mapped.map, *map_choice)
    share = np.nanmean(asked.answer(mapped.trust, found))
    yield _figure(points.scatter_map(found, colours, names, height=480))
    yield _tag(
        "p",
        f"{found.kind} map of {title}. {share:.0%} of each graph's neighbours "
        "on the map are its true neighbours.",
    )


def _cluster(graphs: GraphSet, profile: Profile) -> str:
    marked = profile.named_after.pattern if profile.named_after else None
    pictures = [
        f'<figure><img alt="" src="{thumbnail(graphs, i, colour(profile.label), marked)}">'
        f"{_tag('figcaption', f'{graphs.names[i]} ({role})')}</figure>"
        for role, chosen in (("typical", profile.typical), ("odd", profile.odd))
        for i in chosen
    ]
    parts = [
        _tag("h3", f"{profile.title} ({len(profile.members):,})"),
        _bullets(profile.reasons),
        _tag("p", profile.distances_in_words()),
    ]
    found = _evidence(graphs, profile.why, profile.title) if profile.why else ()
    return f"<section>{''.join([*parts, *pictures, *found])}</section>"


def _evidence(graphs: GraphSet, why: Explanation, title: str) -> Iterator[str]:
    for found in why.found[:4]:
        caption = _tag("figcaption", f"{why.heading(found)}: {why.evidence(found)}")
        yield f'<figure><img alt="" src="{of_pattern(found.pattern, graphs)}">{caption}</figure>'
    for trait in why.in_columns[:2]:
        yield _figure(evidence.drawn(graphs, trait.evidence))
    if why.places and len(why.places.passed()):
        yield _figure(places.differing_edges(why.places, title))
    if why.notes:
        yield _tag("p", " ".join(why.notes))


def _groups(asked: Transcript, view: Mapping[str, str]) -> Iterator[str]:
    study, graphs = asked.study, asked.study.graphs
    groups = named_groups(graphs, unpack(view.get("selected", ""), len(graphs)), study.unit)
    if not groups:
        return
    first = view["first"] if view.get("first") in groups else next(iter(groups))
    others = opponents(groups, first)
    second = view["second"] if view.get("second") in others else next(iter(others))
    adjust = [name for name in choices.listed(view, "adjust") or () if name in outcomes(graphs)]
    sides = groups[first].against(others[second])
    how = filters.asked_with(graphs, view, groups[first], others[second], adjust)
    try:
        verdict, why = (asked.answer(call, *sides, **how) for call in (study.test, study.explain))
    except InputError:
        return
    yield _tag("h2", f"How groups differ: {first}, against {second}{why.contrast.adjusted}")
    yield _tag("p", verdict.in_words())
    yield _bullets(why.in_words().splitlines())
    yield from _evidence(graphs, why, first)
    if why.places and len(why.places.passed()):
        by_group = why.places.shared.groups is not None
        yield _figure(places.mean_matrices(why.places, (first, second), by_group))


def _associations(asked: Transcript) -> Iterator[str]:
    if len(table := asked.answer(asked.study.associations)):
        yield _tag("h2", "Which columns go with the distances")
        yield _figure(evidence.column_shares(table.head(12)))


def _heatmap(study: Study, labels: np.ndarray) -> Iterator[str]:
    some = sample(len(labels), ordering.MAX_ORDERED)
    matrix = ordering.ordered_matrix(varied(study).distances(some).to_numpy(), some, labels, True)
    names, groups = study.graphs.names, Colouring.of_clusters(labels)
    figure = matrices.heatmap(matrix, names, groups, methods.title_of(study.method))
    yield _tag("h2", "Distances, by cluster")
    yield _figure(figure)


def _findings(asked: Transcript) -> Iterator[str]:
    study = asked.study
    yield _tag("h2", "Findings")
    findings = asked.answer(study.inspect).findings
    for found in findings:
        if not found.severity:
            continue
        named = f" Graphs: {some(list(study.graphs.names[found.graphs]), 3)}."
        yield _tag("h3", f"{found.title}: {found.figure} ({found.severity.name.lower()})")
        yield _tag("p", found.text + (named if len(found.graphs) else ""))
        if found.evidence:
            yield _figure(evidence.drawn(study.graphs, found.evidence))
    yield _tag("p", clean_in_words(findings))


def _tag(name: str, text: Any) -> str:
    return f"<{name}>{html.escape(str(text))}</{name}>"


def _bullets(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(heads: Iterable[str], rows: Sequence[Iterable[Any]]) -> str:
    lines = ["".join(_tag("th", head) for head in heads)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _figure(figure: go.Figure) -> str:
    parts = figure.to_dict()
    parts["layout"].pop("template", None)
    source = to_json_plotly(parts).replace("<", "\\u003c")
    return f'<div class="figure"></div><script type="application/json">{source}</script>'
