"""A method and its settings as entries of a view: text by name, as in a URL or a workspace.

A view comes from outside, so an entry that is not valid counts as absent.
"""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mfd_core.analysis import clustering, defaults, mapping
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, check_landmarks
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import SCALE
from mfd_core.method import registry
from mfd_core.method.distances.probe import DIRECTION_WEIGHT
from mfd_core.parameters import RANDOM_STATE, Parameter
from mfd_core.session import steps
from mfd_core.session.source import Source

View = Mapping[str, str]
#: Under "unit", this says that all the graphs are independent.
NO_UNIT = "(none)"
_WORDS = {"None": None, "True": True, "False": False}


def key_for(method: str, setting: str) -> str:
    """All methods share d, β, the seed, the scale of weights and the attribute graph."""
    return setting if setting in registry.SHARED else f"{method}.{setting}"


def value_in(view: View, key: str, spec: Parameter) -> Any:
    text = view.get(key, "")
    try:
        if text in _WORDS or spec.kind == "choice":
            return spec.check(_WORDS.get(text, text))
        return spec.check(float(text))
    except ValueError:
        return spec.default


def listed(view: View, key: str) -> list[str] | None:
    try:
        return [str(item) for item in json.loads(view.get(key, ""))]
    except (ValueError, TypeError, RecursionError):
        return None


def method_in(view: View, graphs: GraphSet) -> str | None:
    return view["method"] if view.get("method") in registry.offered(graphs) else None


def unit_in(view: View, graphs: GraphSet) -> str | bool | None:
    """As `Study` takes it."""
    text = view.get("unit")
    return False if text == NO_UNIT else text if text in graphs.columns else None


def map_in(view: View) -> tuple[str, int]:
    return value_in(view, "map", mapping.KIND), value_in(view, "perplexity", mapping.PERPLEXITY)


def applies(spec: Parameter, graphs: GraphSet, settings: Mapping[str, Any]) -> bool:
    """Whether a setting can have any effect on these graphs, given the other settings."""
    if spec is attribute_graph.ATTRIBUTES:
        return defaults.carries_data(graphs)
    if spec.name == SCALE.name:
        return graphs.weighted
    if spec is DIRECTION_WEIGHT:
        return graphs.directed or graphs.signed
    return spec not in attribute_graph.PARAMETERS or bool(settings.get("attributes"))


def settings_in(view: View, method: str, graphs: GraphSet) -> dict[str, Any]:
    """The method's settings that the view moves from their defaults.

    A setting under its bare name holds for every method that has no entry of its own.
    """
    settings: dict[str, Any] = {}
    for spec in defaults.parameters_for(method, graphs, view.get(SCALE.name)):
        key = key_for(method, spec.name)
        value = value_in(view, key if key in view else spec.name, spec)
        unasked = SCALE.default if spec.name == SCALE.name else spec.default
        if value != unasked and applies(spec, graphs, settings):
            settings[spec.name] = value
    if seed := value_in(view, f"{method}.{RANDOM_STATE.name}", RANDOM_STATE):
        settings.setdefault(RANDOM_STATE.name, seed)
    text = view.get("landmarks", "")
    if defaults.may_use_landmarks(method, graphs):
        with contextlib.suppress(ValueError):
            count = int(text) if text.isdecimal() else _WORDS.get(text, text)
            settings["landmarks"] = check_landmarks(count)
    return settings


def algorithm_in(view: View, method: str) -> str:
    ways = clustering.algorithms_for(method)
    return ways.get(view.get("algorithm", ""), clustering.ALGORITHMS[0]).name


def entries_for(lens: Lens, algorithm: str, done: Sequence[steps.Step]) -> dict[str, str]:
    """Left to their defaults, method and landmarks could differ in another release or machine."""
    method, own = lens.method, lens.settings.keys()
    view = {key_for(method, name): value for name, value in lens.given.items() if name in own}
    if RANDOM_STATE.name in lens.given.keys() - own:  # The method has no seed, but k-means has.
        view[f"{method}.{RANDOM_STATE.name}"] = lens.given[RANDOM_STATE.name]
    if lens.graphs.weighted and lens.entry.reads_weights:
        view[SCALE.name] = lens.scale
    if not lens.entry.has_embedding:
        view["landmarks"] = lens.landmarks
    view["algorithm"] = method + clustering.algorithm_named(algorithm, method).suffix
    if done:
        view["steps"] = steps.to_text(done)
    return {"method": method} | {key: str(value) for key, value in view.items()}


def without_settings(view: View, method: str) -> dict[str, str]:
    """The view, less every entry that could set one of this method's settings."""
    names = [spec.name for spec in registry.parameters_of(registry.lookup(method))]
    keys = {"landmarks", *names, *(f"{method}.{name}" for name in (*names, RANDOM_STATE.name))}
    return {key: value for key, value in view.items() if key not in keys}


@dataclass(frozen=True)
class Saved:
    """What a study's workspace says about clusters and the map, or else the defaults."""

    algorithm: str
    n_clusters: int | None
    kind: str
    perplexity: int
    map: mapping.SavedMap | None
    #: All of its entries, which are only written back.
    view: View

    @classmethod
    def of(cls, source: Source, done: list[steps.Step], method: str, algorithm: str | None) -> Self:
        """What a workspace says of its graphs holds for as long as the steps are its own."""
        holds = done == steps.parse(source.view.get("steps", ""))
        view, drawn = (source.view, source.map) if holds else ({}, None)
        saved = cls.of_view(view, method)
        return replace(saved, algorithm=algorithm or saved.algorithm, map=drawn)

    @classmethod
    def of_view(cls, view: View, method: str) -> Self:
        count = value_in(view, "k", replace(clustering.N_CLUSTERS, default=None))
        return cls(algorithm_in(view, method), count, *map_in(view), None, view)

    def map_for(self, lens: Lens, kind: str, perplexity: int) -> mapping.Map | None:
        """The saved map, under the choices that made it."""
        if self.map is None:
            return None
        origin, exact = self.map.origin, len(lens.graphs) <= FULL_MATRIX_GRAPHS
        if isinstance(lens.landmarks, int) and lens.landmarks != origin.landmarks:
            return None
        if lens.landmarks is None and origin.landmarks and exact:
            return None
        asked = mapping.Origin(lens.method, lens.settings, None, kind, perplexity)
        return self.map.map if origin.agrees(asked) else None
