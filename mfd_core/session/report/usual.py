"""The sections of a report without pins: what the data calls for; and those that a program asks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mfd_core.analysis.groups import named_groups, opponents
from mfd_core.analysis.prediction.folds import time_columns
from mfd_core.analysis.why.places import have_places
from mfd_core.errors import InputError
from mfd_core.graphs.columns import everything, has_classes, outcomes
from mfd_core.runtime.work import Callback
from mfd_core.session import choices, filters, methods, pins
from mfd_core.session.questions import PRINTS, Transcript
from mfd_core.session.replay import Section
from mfd_core.session.selection import unpack
from mfd_core.session.source import Source
from mfd_core.session.study import Study

#: So many of a column's classes are each set against the rest.
MAX_CLASSES = 4


def sections(study: Study, view: Mapping[str, str], progress: Callback | None) -> list[Section]:
    """The map, the audit, and what sets the periods or the classes apart."""
    graphs = study.graphs
    selected, made = unpack(view.get("selected", ""), len(graphs)), []

    def begin() -> Section:
        made.append(Section(Transcript(progress), view=view, selected=selected))
        made[-1].transcript.about(study)
        return made[-1]

    with (section := begin()).remarking():
        clusters = _map(section.transcript, study, view)
        if has_classes(graphs.labels):
            section.transcript.answer(study.scores, clusters)
        section.transcript.answer(study.describe, clusters)
    with (section := begin()).remarking():
        section.transcript.answer(study.inspect)
        section.transcript.answer(study.associations)
    if times := time_columns(graphs):
        with (section := begin()).remarking():
            _timeline(
                section.transcript, study, view["by"] if view.get("by") in times else times[0]
            )
    for sides, how, tested in _contrasts(study, view, selected, bool(times)):
        with (section := begin()).remarking():
            for call in tested:
                section.transcript.answer(getattr(study, call), *sides, **how)
    if len(graphs) == 1:
        made[0].remarks.append("This is only one graph. To compare its parts, cut it into many.")
    return [_titled(section) for section in made]


def asked_for(study: Study, pin: Mapping[str, Any], progress: Callback | None) -> Section:
    """A pin as `Study.report` takes it."""
    given = dict(pin)
    name, title, note = (str(given.pop(key, "")) for key in ("ask", "title", "note"))
    if name not in PRINTS or not hasattr(study, name):
        known = ", ".join(each for each in PRINTS if hasattr(study, each))
        raise InputError(f'A pin needs "ask", with one of: {known}.')
    section = Section(asked := Transcript(progress), title, note)
    if name == "map":
        _map(asked, study, {}, **given)
    elif name == "timeline":
        _timeline(asked, study, **given)
    elif name == "fit_predictor" and "new" in given:
        new = Study(given.pop("new")).opened
        model = asked.answer(study.fit_predictor, **given)
        asked.answer(model.table, Source(new, ("new = ...  # the new graphs",)))
    else:
        if name in ("describe", "scores", "roles", "sweep"):
            given["clusters"] = asked.answer(study.cluster, shown=False)
        asked.answer(getattr(study, name), **given)
    return _titled(section)


def _titled(section: Section) -> Section:
    has_results = bool(pins.results_in(section.transcript))
    section.title = section.title or (pins.title_for(section.transcript) if has_results else "")
    return section


def _map(asked: Transcript, study: Study, view: Mapping[str, str], **how: Any) -> Any:
    """Returns the clusters."""
    saved = study._saved.of_view(view, study.method) if view else study._saved
    count = min(saved.n_clusters or study.cluster_counts().best, len(study.graphs))
    clusters = asked.answer(study.cluster, count, saved.algorithm, shown=False)
    asked.answer(clusters.in_words)
    mapped = methods.for_map(study, view)
    how = {"kind": saved.kind, "perplexity": saved.perplexity, **how}
    places = asked.answer(mapped.map, **how)
    asked.answer(mapped.trust, places)
    return clusters


def _timeline(asked: Transcript, study: Study, by: str = "time", ask: str | None = None) -> None:
    graphs = study.graphs
    timeline = asked.answer(study.timeline, by, ask or ("both" if have_places(graphs) else None))
    if not len(timeline.changes):
        return
    change = timeline.strongest
    asked.answer(timeline.in_size, graphs, change)
    if have_places(graphs):
        asked.answer(timeline.turnover, graphs, change)
    sides = asked.answer(timeline.contrast, graphs, change, shown=False)
    asked.answer(study.explain, *sides, picked=True, sides=("after", "before"))


def _contrasts(
    study: Study, view: Mapping[str, str], selected: np.ndarray, is_timed: bool
) -> Iterator[tuple[tuple[Any, ...], dict[str, Any], tuple[str, ...]]]:
    """The arguments and the names of the calls: for the view's groups, or else for the outcome."""
    graphs, both = study.graphs, ("test", "explain")
    groups = named_groups(graphs, selected, study.unit)
    adjust = [name for name in choices.listed(view, "adjust") or () if name in outcomes(graphs)]
    if view.get("first") in groups or "the selection" in groups:
        first = view["first"] if view.get("first") in groups else "the selection"
        others = opponents(groups, first)
        other = others.get(view.get("second", ""))
        how = filters.asked_with(graphs, view, groups[first], other, adjust)
        yield groups[first].against(other), how, both
        return
    names = [name for name in outcomes(graphs) if name != study.unit]
    if not names or (is_timed and graphs.labels is None):
        return
    own = [group for group in groups.values() if group.column == names[0]]
    how = {"adjust": adjust} if adjust else {}
    if len(own) > 2 and has_classes(everything(graphs)[names[0]]):
        yield (names[0],), how, ("test",)
        largest = sorted(own, key=lambda group: -len(group.members))[:MAX_CLASSES]
        yield from ((group.against(None), how, ("explain",)) for group in largest)
    elif own:
        yield own[0].against(None), how, both
