"""A collection under one method, with every default settled. All answers start from one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from mfd_core.analysis import defaults, forecast, mapping
from mfd_core.analysis.space import Space, check_landmarks, rough_seconds, space_of
from mfd_core.errors import warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import IN_WORDS, SCALE
from mfd_core.method import registry
from mfd_core.method.fitted import Fitted, check_matrix_size, fit
from mfd_core.method.model import PLACES, Method
from mfd_core.parameters import RANDOM_STATE
from mfd_core.runtime import cache
from mfd_core.runtime.work import Callback, Work

#: A table of up to this many graphs has a cell for each pair, which landmarks never stand in for.
EXACT_GRAPHS = 120


class Lens:
    """A `method` of None is chosen from the data, as is any setting that is not `asked` for."""

    def __init__(
        self, graphs: GraphSet, method: str | None, asked: Mapping[str, Any], n_jobs: int | None
    ) -> None:
        self.graphs, self.n_jobs = graphs, Work(n_jobs=n_jobs).n_jobs
        self.asked_method = method
        self.method = self._usual[0] if method is None else method
        self.asked = dict(asked)
        given = {name: value for name, value in asked.items() if name != "landmarks"}
        if self.left_open and (scale := defaults.usual_scale(self.method, graphs)) != SCALE.default:
            given.setdefault(SCALE.name, scale)
        given = defaults.settings_for(self.method, graphs, given)
        self.settings = registry.check_settings(self.entry, given)
        #: The settings that were asked for, or that the data moved from their defaults.
        self.given = {name: self.settings.get(name, value) for name, value in given.items()}
        self.seed = RANDOM_STATE.check(given.get("random_state")) or 0
        if "landmarks" in asked:
            self.landmarks = check_landmarks(asked["landmarks"])
        else:
            self.landmarks = defaults.landmarks_for(self.method, graphs, self.settings)
        self._fitted: Fitted | None = None
        self._space: Space | None = None

    @property
    def left_open(self) -> bool:
        return self.asked_method is None

    @property
    def entry(self) -> Method:
        return registry.lookup(self.method)

    @cached_property
    def _usual(self) -> tuple[str, str]:
        return defaults.method_for(self.graphs)

    @property
    def reason(self) -> str:
        why = self._usual[1] if self.method == self._usual[0] else "Chosen by you."
        return f"{why} {self.scale_in_words}".strip()

    @property
    def scale(self) -> str:
        return (
            self.settings.get(SCALE.name, SCALE.default) if self.graphs.weighted else SCALE.default
        )

    @property
    def scale_in_words(self) -> str:
        return IN_WORDS.get(self.scale, "")

    @property
    def blind_to(self) -> str:
        scaled = " Nor does it see a graph's total weight." * (self.scale != SCALE.default)
        return self.entry.blind_to(self.settings) + scaled

    @property
    def matches_nodes(self) -> bool:
        return self.entry.sees is PLACES

    @property
    def is_quick(self) -> bool:
        """Whether the distances take next to no time, by a formula that never varies."""
        seconds = rough_seconds(self.graphs, self.method, self.landmarks, self.settings)
        return seconds <= defaults.QUICK / 2

    def work(self, progress: Callback | None) -> Work:
        return Work(progress, self.n_jobs)

    def fitted(self, progress: Callback | None = None) -> Fitted:
        if self._fitted is None:
            self._fitted = fit(self.method, self.graphs, self.work(progress), **self.settings)
        return self._fitted

    def space(self, progress: Callback | None = None) -> Space:
        """Every answer about the whole collection starts here, and so gets its caveats."""
        work = self.work(progress)
        if self._space is None:
            space = space_of(self.fitted(progress), self.landmarks, work)
            self._space, self._caveats = space, space.caveats(work)
        warn(self._caveats)
        return self._space

    def distances(self, chosen: np.ndarray | None, progress: Callback | None) -> np.ndarray:
        """Between the graphs `chosen`, or all. Only landmarks that were asked for infer them."""
        count = len(self.graphs if chosen is None else chosen)
        check_matrix_size(count, count)
        if self._infers and (chosen is None or count > EXACT_GRAPHS):
            rows = np.arange(count) if chosen is None else chosen
            return self.space(progress).between(rows, rows)
        return self.exact(self.graphs if chosen is None else self.graphs[chosen], None, progress)

    def distances_from(self, new: GraphSet, progress: Callback | None) -> np.ndarray:
        """As `distances`, from new graphs to all of these."""
        check_matrix_size(len(new), len(self.graphs))
        return self.reach(new, progress) if self._infers else self.exact(new, self.graphs, progress)

    @property
    def _infers(self) -> bool:
        return self.asked.get("landmarks") is not None and not self.entry.has_embedding

    def exact(
        self, left: GraphSet, right: GraphSet | None, progress: Callback | None
    ) -> np.ndarray:
        fitted, work = self.fitted(progress), self.work(progress)
        distances = cache.own(fitted.distances(left, right, work))
        warn(fitted.caveats(left, right, work))
        return distances

    def kernel(
        self, left: GraphSet, right: GraphSet | None, progress: Callback | None
    ) -> np.ndarray:
        fitted, work = self.fitted(progress), self.work(progress)
        values = cache.own(fitted.kernel(left, right, work))
        warn(fitted.caveats(left, right, work))
        return values

    def reach(self, new: GraphSet, progress: Callback | None) -> np.ndarray:
        """Distances from new graphs to all of these, in the space that clusters and maps use."""
        space = self.space(progress)
        warn(space.fitted.unseen_labels(new))
        return space.reach(new, self.work(progress))

    def map(self, kind: str, perplexity: int, progress: Callback | None) -> mapping.Map:
        """t-SNE moves on from the map of the default settings, if that takes next to no time."""
        space, usual = self.space(progress), Lens(self.graphs, self.method, {}, self.n_jobs)
        work, start = self.work(progress), None
        if kind == "t-SNE" and usual.is_quick:
            start = space_of(usual.fitted(progress), usual.landmarks, work)
        return mapping.map_of(space, kind, perplexity, work, start)

    def seconds(self, progress: Callback | None = None) -> float:
        """What `space` is forecast to take."""
        work = self.work(progress)
        return forecast.of_space(self.graphs, self.method, self.settings, self.landmarks, work)
