"""A view at every stop of the sliders for d and β, so that a browser can follow them by itself.

A frame is the view's own question, asked of the study at those stops. None is interpolated.
"""

import base64
import itertools
import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from plotly.io.json import to_json_plotly

from mfd_core.analysis.defaults import parameters_for
from mfd_core.errors import InputError, collecting_caveats
from mfd_core.parameters import BETA, RANK
from mfd_core.plots.convergence import convergence_panels, runs_to_show
from mfd_core.plots.matrices import toy_traces
from mfd_core.runtime import cache
from mfd_core.runtime.digest import digest_of, key_of
from mfd_core.runtime.work import Work
from mfd_core.session import methods
from mfd_core.session.study import Study
from mfd_core.spectral.sums import is_quick_at_any_rank

#: The most bytes of one view's frames, and the seconds after which no further one is begun.
MAX_BYTES, MAX_SECONDS = 3_000_000, 15.0
#: Tables and curves of larger graphs, and the line of more graphs, follow on release.
MAX_NODES, MAX_GRAPHS = 150, 25_000
#: For each slider, the value at each of its stops, by the words that it shows there.
Stops = dict[str, dict[str, Any]]


def sliders_of(study: Study) -> Stops:
    specs = parameters_for(study.method, study.graphs, study._lens.scale)
    return {
        spec.name: {spec.in_words(x): x for x in spec.stops(study.settings[spec.name])}
        for spec in specs
        if spec.name in (RANK.name, BETA.name)
    }


def position_of(study: Study) -> dict[str, str]:
    """What the study's sliders show."""
    specs = [spec for spec in (RANK, BETA) if spec.name in study.settings]
    return {spec.name: spec.in_words(study.settings[spec.name]) for spec in specs}


@dataclass(frozen=True)
class Sweep:
    """One view under the sliders that it depends on."""

    study: Study
    stops: Stops
    #: Gives a frame, in terms of JSON, for a study. It is None if that would take too long.
    picture: Callable[[Study], Any] | None
    #: The size of the largest graph in the view. Higher ranks add nothing.
    nodes: int

    @property
    def key(self) -> str:
        """The same wherever the sliders stand."""
        study = self.study
        fixed = {name: x for name, x in study.settings.items() if name not in self.stops}
        view = self.picture, self.stops, study.graphs.digest, study.method, fixed
        return digest_of(repr(key_of(view)))

    @property
    def count(self) -> int:
        return math.prod(map(len, self.stops.values()))

    def tag(self, sliders: Study) -> dict[str, Any]:
        """Goes with the view as the server drew it, when the sliders were those of `sliders`.

        Its `own` values are others only where methods differ in a default that no one has moved.
        """
        own = [[name, position_of(self.study)[name]] for name in self.stops]
        return {"key": self.key, "own": own, "at": position_of(sliders)}


def _sweep(study: Study, sliders: Study, picture: Any, nodes: int, names: Sequence[str]) -> Sweep:
    stops = {name: x for name, x in sliders_of(sliders).items() if name in names}
    return Sweep(study, stops, picture, int(nodes))


def of_table(study: Study, sliders: Study, chosen: np.ndarray) -> Sweep:
    nodes = study.graphs.n_nodes[chosen].max()
    picture = partial(_table, chosen) if nodes <= MAX_NODES else None
    return _sweep(study, sliders, picture, nodes, list(study.settings))


def _table(chosen: np.ndarray, study: Study) -> dict[str, Any]:
    distances = study.distances(chosen).to_numpy()
    return {study.method: {"data": toy_traces(study.graphs.names[chosen], distances)}}


def of_line(study: Study) -> Sweep:
    graphs = study.graphs
    picture = _line if len(graphs) <= MAX_GRAPHS and is_quick_at_any_rank(graphs) else None
    return _sweep(study, study, picture, graphs.n_nodes.max(), [RANK.name])


def _line(study: Study) -> str:
    return base64.b64encode(methods.line(study).astype("<f4").tobytes()).decode()


def of_convergence(
    study: Study, pair: tuple[int, int], rhos: Sequence[float], start: int | None
) -> Sweep:
    nodes = study.graphs.n_nodes[list(pair)].max()
    picture = partial(_convergence, pair, rhos, start) if nodes <= MAX_NODES else None
    return _sweep(study, study, picture, nodes, list(study.settings))


def _convergence(
    pair: tuple[int, int], rhos: Sequence[float], start: int | None, study: Study
) -> dict[str, Any]:
    others = {rho: study.align(*pair, rho) for rho in rhos}
    panels = convergence_panels(runs_to_show(study.align(*pair), others, start))
    return {name: figure.to_plotly_json() for name, figure in panels.items()}


def compute(sweeps: Sequence[Sweep], work: Work) -> str:
    """JSON: for each sweep's key its `pictures`, and the `index` of the picture at each stop.

    Stops that one slider reaches come first, and are reported as a partial result.
    """
    reels = [_Reel(sweep) for sweep in sweeps if sweep.picture]
    wanted = [(*stop, reel) for reel in reels for stop in _stops_of(reel.sweep)]
    wanted.sort(key=lambda stop: stop[:2])
    end, near = time.monotonic() + MAX_SECONDS, None
    for done, (moved, _, words, reel) in enumerate(wanted):
        if moved > 1:
            near = near or _as_json(reels)
        work.report("Preparing the sliders", done, len(wanted), near)
        if time.monotonic() < end:
            reel.add(words)
    return _as_json(reels)


def _stops_of(sweep: Sweep) -> list[tuple[int, int, tuple[str, ...]]]:
    """Each with the number of sliders and of steps that lead there."""
    here = position_of(sweep.study)
    lists = {name: list(stops) for name, stops in sweep.stops.items()}
    origin = [x.index(here[name]) if here[name] in x else 0 for name, x in lists.items()]
    stops = []
    for words in itertools.product(*lists.values()) if lists else ():
        steps = [
            abs(x.index(w) - at) for x, w, at in zip(lists.values(), words, origin, strict=True)
        ]
        stops.append((sum(map(bool, steps)), sum(steps), words))
    return stops


class _Reel:
    """One sweep's frames so far. Stops with the same picture share it."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.key, self.size = sweep, sweep.key, 0
        self.pictures: dict[str, int] = {}
        self.index: dict[str, int] = {}

    def add(self, words: tuple[str, ...]) -> None:
        if self.size > MAX_BYTES:
            return
        stops = self.sweep.stops
        values = {name: stops[name][word] for name, word in zip(stops, words, strict=True)}
        if values.get(RANK.name):
            values[RANK.name] = min(values[RANK.name], self.sweep.nodes)
        picture = cache.remember(("frame", self.key, *values.values()), partial(self._at, values))
        self.size += len(picture) * (picture not in self.pictures)
        if picture and self.size <= MAX_BYTES:
            self.index["|".join(words)] = self.pictures.setdefault(picture, len(self.pictures))

    def _at(self, values: dict[str, Any]) -> str:
        """It is empty if the method refuses these values. The page says why, on release."""
        study, picture = self.sweep.study, self.sweep.picture
        assert picture
        try:
            with collecting_caveats():
                there = Study(study, study.method, n_jobs=1, **study._lens.asked | values)
                return to_json_plotly(picture(there))
        except InputError:
            return ""


def _as_json(reels: Sequence[_Reel]) -> str:
    return json.dumps({x.key: {"pictures": [*x.pictures], "index": x.index} for x in reels})
