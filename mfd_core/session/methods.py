"""What a screen needs to know of a study beyond its answers: how to vary it, and what it costs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.analysis import forecast, mapping, timeline
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.prediction import validation
from mfd_core.errors import warn
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method import registry
from mfd_core.runtime.work import Callback
from mfd_core.session import choices, workspace
from mfd_core.session.source import Source
from mfd_core.session.study import Study


def title_of(method: str) -> str:
    return registry.lookup(method).title


def blind_to(study: Study) -> str:
    return study._lens.blind_to


def given(study: Study) -> dict[str, Any]:
    """The settings that were asked for, or that the data moved from their defaults."""
    return dict(study._lens.given)


def source_of(study: Study) -> Source:
    return study._source


def in_view(data: Study, view: choices.View, method: str | None = None) -> Study:
    """These graphs under the view's method, or under another, with the view's settings for it."""
    name = method or choices.method_in(view, data.graphs) or data.method
    unit = choices.unit_in(view, data.graphs)
    return Study(data, name, unit=unit, **choices.settings_in(view, name, data.graphs))


def together(study: Study) -> str:
    """One line on which graphs belong together, if any do."""
    return study._design.in_words()


def units_of(study: Study) -> np.ndarray | None:
    return study._design.units


def line_settings(study: Study) -> dict[str, Any]:
    """The arguments of `mmfd_embedding` that MMFD shares with the study's method."""
    usual = Study(study, "mmfd").settings
    shared = {name: x for name, x in study.settings.items() if name in registry.SHARED}
    return {name: x for name, x in shared.items() if usual.get(name, x) != x}


def line(study: Study) -> np.ndarray:
    """What `mmfd_embedding` gives for the `line_settings`."""
    lens = Lens(study.graphs.undirected, "mmfd", line_settings(study), study._lens.n_jobs)
    return lens.space().coordinates()[:, 0]


def attribute_settings(study: Study) -> dict[str, Any] | None:
    """The arguments of `attribute_graphs`, if the study's method sees those."""
    names = [spec.name for spec in attribute_graph.PARAMETERS[1:]]
    return {x: study.settings[x] for x in names} if study.settings.get("attributes") else None


def for_map(study: Study, view: choices.View) -> Study:
    """The study whose map to show. t-SNE would bend one number into a snake, so that of a
    one-dimensional method is MFD's, as in Figure 5 of Fan 2025. A saved map stays."""
    lens = study._lens
    if not lens.entry.one_dimensional or study._saved.map_for(lens, *choices.map_in(view)):
        return study
    shared = {name: value for name, value in lens.given.items() if name in registry.SHARED}
    return Study(study, "mfd", **choices.settings_in(view, "mfd", study.graphs) | shared)


def for_question(study: Study, ask: str | None) -> Study:
    """The study that answers what a timeline was asked."""
    method = timeline.method_for(ask, study._lens) if ask in timeline.QUESTIONS else study.method
    return study if method == study.method else Study(study, method)


def is_quick(study: Study) -> bool:
    return study._lens.is_quick and study.graphs.offsets[-1] < forecast.FEW_NODES


def seconds(study: Study, progress: Callback | None = None) -> float:
    """The forecast for the distances that clusters and maps start from."""
    return study._lens.seconds(progress)


def seconds_among(study: Study, some: GraphSet, progress: Callback | None = None) -> float:
    """The forecast for the exact distances among some of the graphs."""
    pairs, work = len(some) * (len(some) - 1) / 2, study._lens.work(progress)
    return forecast.seconds(some, study.method, study.settings, max(pairs, 1), work)


def seconds_to_predict(studies: Sequence[Study], folds: int, search: bool) -> float:
    return sum(validation.forecast(s.graphs, s.method, folds, search, **given(s)) for s in studies)


def made_ready(study: Study, progress: Callback | None = None) -> str:
    """Work out the distances. Returns how far to trust them, if they came from landmarks."""
    return study._lens.space(progress).inference()


def check(study: Study, progress: Callback | None = None) -> None:
    """Give the method's caveats about these graphs, without working out any distance."""
    warn(study._lens.fitted(progress).caveats(study.graphs, None, study._lens.work(progress)))


def are_twins(study: Study, chosen: np.ndarray) -> bool:
    """Whether these graphs all lie at distance 0."""
    return bool(study._lens.space().between(chosen[:1], chosen[:2000]).max() <= 1e-12)


def workspace_bytes(study: Study, view: choices.View, mapped: Study | None) -> bytes:
    """The file that holds a whole view, and the map that it asks of `mapped`."""
    drawn = None
    if mapped is not None:
        places, origin = (
            mapped.map(*choices.map_in(view)),
            (mapped._lens.space(), *choices.map_in(view)),
        )
        laid_out = mapping.Map(np.asarray(places), places.kind, places.mapped)
        drawn = mapping.SavedMap(laid_out, mapping.Origin.of(*origin))
    algorithm = choices.algorithm_in(view, study.method)
    entries = {**view, **choices.entries_for(study._lens, algorithm, study.steps)}
    return workspace.to_bytes(workspace.Workspace(study.opened, entries, drawn))
