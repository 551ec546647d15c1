"""`Study`: a collection, its steps, a method and its settings, and all that they answer.

The pages, the notebook, the command line, the report and the functions of `api` ask it, so they
cannot disagree. It holds the choices and gives the caveats; the answers are worked out in
`analysis`, and cached there on what the method reads.
"""

import copy
import functools
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mfd_core.analysis import (
    cliffs,
    cluster_count,
    clustering,
    comparison,
    defaults,
    forecast,
    mapping,
    ordering,
    outliers,
    profiles,
    query,
    roles,
    summary,
    two_graphs,
)
from mfd_core.analysis.associations import associations
from mfd_core.analysis.audit import finding
from mfd_core.analysis.audit.checks import audit
from mfd_core.analysis.clustering import N_CLUSTERS, Clustering
from mfd_core.analysis.prediction import validation
from mfd_core.analysis.prediction.problem import Problem, Search
from mfd_core.analysis.prediction.results import CrossValidation, Predictor
from mfd_core.analysis.shares import Shares, shares_of
from mfd_core.analysis.space import (
    FULL_MATRIX_GRAPHS,
    Space,
    check_landmarks,
    rough_seconds,
    space_of,
)
from mfd_core.analysis.timeline import QUESTIONS, SHAPE, WHO, Timeline, timeline_of
from mfd_core.analysis.why.contrast import Contrast
from mfd_core.analysis.why.explanation import Explanation, explanation
from mfd_core.analysis.why.places import have_places
from mfd_core.errors import InputError, warn
from mfd_core.graphs.columns import per_graph
from mfd_core.graphs.convert import checked, one_graph, positions_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.patterns.search import containing, wanted_in
from mfd_core.graphs.statistics import graph_table
from mfd_core.learn.neighbours import nearest
from mfd_core.method import registry
from mfd_core.method.distances.mfd.models import suggest_beta
from mfd_core.method.fitted import Fitted, check_matrix_size, fit
from mfd_core.method.model import PLACES
from mfd_core.parameters import RANDOM_STATE, Parameter
from mfd_core.runtime import writing
from mfd_core.runtime.digest import key_of
from mfd_core.runtime.display import Result
from mfd_core.runtime.work import Callback, Work
from mfd_core.session import choices, code, workspace
from mfd_core.session import steps as stepping
from mfd_core.session.selection import as_mask
from mfd_core.session.source import Source, check_replaceable, of_workspace_at

COUNT = Parameter("count", "Neighbours", "How many to give.", 6, "int", low=1)


class Study(Result):
    """A collection of graphs under one method. It does not change; make another to vary it.

    graphs: a `GraphSet`, a list of graphs, or a `Study` whose graphs and steps are taken over.
    method: a name from `methods()`. None chooses from the data, never from the classes.
    steps: changes to make first, such as `[["prepare", {"threshold": 0.3}], ["sample", 500]]`.
        New graphs, whether queried or predicted, are prepared by the same steps.
    settings: the method's parameters, and `landmarks`. Those that are left out suit the data.

    `graphs` is the collection after the steps and `opened` the one before them. `settings` has a
    value for every parameter, and `reason` says why the method was chosen. Members that
    docs/api.md does not list serve the app, and may change.
    """

    def __init__(
        self,
        graphs: Any,
        method: str | None = None,
        *,
        steps: Sequence[Sequence[Any]] = (),
        n_jobs: int | None = None,
        **settings: Any,
    ) -> None:
        self._take(graphs, stepping.checked(steps), n_jobs)
        usual, reason = defaults.method_for(self.graphs)
        if isinstance(method, str) and method not in registry.METHODS:
            behind = clustering.methods_behind()
            if method in behind:
                method, self._view["algorithm"] = behind[method], method
        left_open, method = method is None, usual if method is None else method
        landmarks = settings.pop("landmarks", ...)
        self._use(method, defaults.settings_for(method, self.graphs, settings), None)
        if landmarks is ...:
            landmarks = defaults.landmarks_for(method, self.graphs, self._settings)
        self.landmarks = check_landmarks(landmarks)
        self._left_open = left_open
        self.reason = reason if method == usual else "Chosen by you."

    @classmethod
    def plain(
        cls,
        graphs: Any,
        method: str,
        settings: dict[str, Any],
        n_jobs: int | None = None,
        landmarks: int | str | None = None,
    ) -> Self:
        """A study in which no default depends on the data, as the functions of `api` promise."""
        study = cls.__new__(cls)
        study._take(graphs, [], n_jobs)
        study._use(method, settings, check_landmarks(landmarks))
        return study

    def _take(self, graphs: Any, steps: list[stepping.Step], n_jobs: int | None) -> None:
        self.source: Source
        self.steps: list[stepping.Step]
        if isinstance(graphs, Study):
            self.source, self.steps = graphs.source, stepping.checked([*graphs.steps, *steps])
            n_jobs, graphs = n_jobs or graphs.n_jobs, graphs.graphs
        else:
            self.source = graphs if isinstance(graphs, Source) else Source(checked(graphs))
            self.steps, graphs = steps, self.source.graphs
        self.graphs: GraphSet = stepping.apply_all(graphs, steps)
        self.n_jobs: int | None = Work(n_jobs=n_jobs).n_jobs
        # What a workspace says of its graphs holds for as long as the steps are its own.
        self._as_saved = self.steps == stepping.parse(self.source.view.get("steps", ""))
        self._view = dict(self.source.view) if self._as_saved else {}

    def _use(self, method: str, given: dict[str, Any], landmarks: int | str | None) -> None:
        self._settings: dict[str, Any] = registry.check_settings(registry.lookup(method), given)
        self.method, self.landmarks, self.reason = method, landmarks, "Chosen by you."
        #: The settings that were given, or that the data moved from their defaults.
        self.given: dict[str, Any] = {
            name: self._settings.get(name, value) for name, value in given.items()
        }
        self._seed = RANDOM_STATE.check(given.get("random_state")) or 0
        self._left_open = False
        self._fitted: Fitted | None = None
        self._space: Space | None = None

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._settings)

    @property
    def opened(self) -> GraphSet:
        return self.source.graphs

    def cluster(
        self,
        n_clusters: int | None = None,
        algorithm: str | None = None,
        *,
        progress: Callback | None = None,
    ) -> Clustering:
        """As `mfd.cluster`, whose names of methods `algorithm` takes.

        The defaults are the app's: a number of clusters that is suggested without the classes, and
        k-means. A workspace brings its own.
        """
        ways, work = clustering.algorithms_for(self.method), self._work(progress)
        if algorithm is None:
            algorithm = self.algorithm_in(self._view)
        way = clustering.look_up(algorithm, ways)
        if n_clusters is None:
            saved_count = choices.value_in(self._view, "k", replace(N_CLUSTERS, default=0))
            n_clusters = min(saved_count or self.suggestion(progress).best, len(self.graphs))
        n_clusters = N_CLUSTERS.check(n_clusters)
        if n_clusters > len(self.graphs):
            raise InputError(
                f"n_clusters is {n_clusters}, but there are only {len(self.graphs)} graphs."
            )
        on = self.space(progress) if way.on_space else self.fitted(progress)
        if isinstance(on, Fitted):
            warn(on.caveats(self.graphs, None, work))
        return copy.deepcopy(clustering.cluster(on, algorithm, n_clusters, self._seed, work))

    def scores(self, clusters: Clustering) -> pd.DataFrame:
        """ACC, NMI and ARI against the classes, as fractions, beside size alone and guessing."""
        return summary.scores_table(self.graphs, clusters)

    def describe(
        self, clusters: Clustering, *, progress: Callback | None = None
    ) -> tuple[profiles.Profile, ...]:
        """For each cluster its `name`, `members`, `typical` graphs and `reasons`."""
        space, work = self.space(progress), self._work(progress)
        found = profiles.profiles_of(space, clusters, work, self._matches_nodes)
        return profiles.Profiles(replace(each, members=each.members.copy()) for each in found)

    def explain(
        self,
        group: Any,
        against: Any = None,
        adjust: Sequence[str] = (),
        *,
        progress: Callback | None = None,
    ) -> Explanation:
        """As `mfd.explain`. Under `edges`, the nodes are taken to be shared."""
        contrast = Contrast.of(self.graphs, group, against, adjust)
        placed = self._matches_nodes or have_places(self.graphs)
        found = explanation(self.graphs, contrast, self._work(progress), placed=placed)
        members = as_mask(contrast.rows[contrast.inside], len(self.graphs))
        named = stepping.name_of(self.graphs, self.steps, members)
        return found if named is None else found.without(self.graphs, named)

    def find(self, pattern: Any, *, progress: Callback | None = None) -> np.ndarray:
        """As `mfd.find`."""
        wanted = wanted_in(self.graphs, pattern)
        return containing(self.graphs, wanted, self._work(progress))

    def associations(self, *, progress: Callback | None = None) -> pd.DataFrame:
        """One row a column, strongest first: the `share` of the distances' variance that it
        explains, the share that it would by `chance`, and `p`. Up to 1,500 graphs are used."""
        return associations(self.space(progress), self._work(progress)).copy()

    def shares(self, first: int, second: int, *, progress: Callback | None = None) -> Shares:
        """Each node's share in the `distance` between two graphs: the arrays `first`, `second`."""
        two = self.graphs[positions_in(self.graphs, [first, second])]
        return shares_of(self.fitted(progress), two, self._work(progress))

    def timeline(
        self, by: str = "time", ask: str | None = None, *, progress: Callback | None = None
    ) -> Timeline:
        """Change points, a cycle and odd graphs along a column of numbers or dates.

        ask: whether the "shape" changed, or "who" meets whom, or "both". A study whose method was
            chosen for it asks both, where nodes are shared; any other asks with its own method.
        """
        own = WHO if self._matches_nodes else SHAPE
        if ask is None:
            ask = "both" if self._left_open and have_places(self.graphs) else own
        if ask not in ("both", *QUESTIONS):
            raise InputError(f'ask must be "shape", "who" or "both", not {ask!r}.')
        asked = QUESTIONS if ask == "both" else [ask]
        spaces = {name: self.asking(name).space(progress) for name in asked}
        return timeline_of(spaces, by, self._work(progress))

    def roles(self, clusters: Clustering, *, progress: Callback | None = None) -> pd.DataFrame:
        """For ego networks, one row a `node`, with its `cluster`, from 1, and that one's name."""
        return roles.table_of(self.graphs, self.describe(clusters, progress=progress))

    def map(
        self,
        kind: str | None = None,
        perplexity: int | None = None,
        *,
        progress: Callback | None = None,
    ) -> np.ndarray:
        """(N, 2) places on a "t-SNE" or "MDS" map. Graphs at distance 0 share a place."""
        return self.map_of(kind, perplexity, progress).places.copy()

    def trust(self, places: np.ndarray, *, progress: Callback | None = None) -> np.ndarray:
        """(N,) shares of each graph's ten neighbours on a map that are its true ones, or NaN."""
        return mapping.trust(self.space(progress), places, self._work(progress)).copy()

    def neighbours(
        self, which: Any, count: int = 6, *, progress: Callback | None = None
    ) -> pd.DataFrame:
        """The nearest graphs, nearest first: `position`, `name` and `distance`.

        `which` is a position or a name, whose own graph is left out, or a new graph as it is before
        any step.
        """
        space, work, count = self.space(progress), self._work(progress), COUNT.check(count)
        if isinstance(which, str):
            named = np.flatnonzero(self.graphs.names.astype(str) == which)
            if len(named) != 1:
                raise InputError(f"{len(named):,} graphs are named {which!r}. Give a position.")
            which = named[0]
        if not isinstance(which, int | np.integer):
            new = self.prepared(one_graph(which, "which"))
            found, distances = nearest(self.reach(new, progress), count)
        else:
            rows = positions_in(self.graphs, [which])
            found, distances = space.nearest(rows, np.arange(len(space)), count, work)
        names = self.graphs.names[found[0]]
        return pd.DataFrame({"position": found[0], "name": names, "distance": distances[0]})

    def place(
        self,
        new: Any,
        clusters: Clustering,
        places: np.ndarray,
        *,
        progress: Callback | None = None,
    ) -> query.Answer:
        """Where new graphs belong among these clusters, and on this map: see its `table()`."""
        space, work, new = self.space(progress), self._work(progress), self.prepared(new)
        found = query.answer(space, clusters.labels, places, new, work)
        warn(space.fitted.unseen_labels(new))
        return found

    def inspect(self, *, progress: Callback | None = None) -> pd.DataFrame:
        """One row a check, worst first: its `severity` ("serious", "warning", "note" or "clean"),
        its `figure`, its `meaning`, and the `positions` of its graphs."""
        return finding.table_of(self.findings(progress))

    def outlier_scores(self, *, progress: Callback | None = None) -> np.ndarray:
        """(N,) mean distances to the ten nearest graphs: high is odd."""
        return outliers.scores(self.space(progress), self._work(progress))

    def cliffs(self, column: str = "class", *, progress: Callback | None = None) -> pd.DataFrame:
        """Near pairs whose values differ, steepest first: the positions `first` and `second`, their
        names and values, and their `distance`."""
        values = per_graph(self.graphs, "column", str(column))
        return cliffs.cliffs(self.space(progress), values, self._work(progress))

    def table(self) -> pd.DataFrame:
        """One row a graph: its name, class, statistics and columns."""
        return graph_table(self.graphs).copy()

    def distances(self, which: Any = None, *, progress: Callback | None = None) -> pd.DataFrame:
        """The distances between the graphs at the positions `which`, or all, under their names."""
        chosen = np.arange(len(self.graphs)) if which is None else positions_in(self.graphs, which)
        check_matrix_size(len(chosen), len(chosen))
        space = self.space(progress)
        if space.fitted.method.has_embedding:  # Its own distances may be finer than the embedding.
            some = self.graphs if which is None else self.graphs[chosen]
            values = space.fitted.distances(some, None, self._work(progress)).copy()
        else:
            values = space.between(chosen, chosen)
        return summary.matrix_table(self.graphs.names[chosen], values)

    def pair(self, first: int, second: int, *, progress: Callback | None = None) -> pd.Series:
        """The distance between two of the graphs, and the share of pairs that lie farther apart."""
        fitted, work = self.fitted(progress), self._work(progress)
        two = self.graphs[positions_in(self.graphs, [first, second])]
        row = two_graphs.distance_row(fitted, two, work)
        warn(fitted.caveats(two, None, work))
        return row

    def agreement(self, *others: "Study", progress: Callback | None = None) -> pd.DataFrame:
        """Spearman's ρ between the distances of this and other studies of the same graphs."""
        if any(len(other.graphs) != len(self.graphs) for other in others):
            raise InputError("The studies must be of the same graphs.")
        found = {s.title: s.distances(progress=progress).to_numpy() for s in (self, *others)}
        if len(found) <= len(others):
            raise InputError("The studies must be under different methods.")
        return comparison.rank_agreement(found)

    def sweep(
        self, changes: comparison.Changes, clusters: Clustering, *, progress: Callback | None = None
    ) -> pd.DataFrame:
        """Cluster again under each named change of settings, such as `{"d = 5": {"rank": 5}}`.

        A row has the scores in percent, if there are classes, and the agreement with `clusters`.
        """

        def again(change: dict[str, Any], relay: Callback) -> np.ndarray:
            other = self.varied(**change)
            return other.cluster(clusters.n_clusters, clusters.algorithm, progress=relay).labels

        return comparison.sweep(again, self.graphs.labels, changes, self._work(progress))

    def cross_validate(
        self,
        targets: Any = None,
        *,
        groups: Any = None,
        folds: int | str | Sequence[Sequence[int]] = 10,
        search: Search = None,
        task: str | None = None,
        C: float | None = None,
        progress: Callback | None = None,
    ) -> CrossValidation:
        """As `mfd.cross_validate`, under this method and its settings."""
        problem = self._problem(targets, groups, task, search, C)
        return validation.cross_validate(problem, folds, self._work(progress))

    def fit_predictor(
        self,
        targets: Any = None,
        *,
        groups: Any = None,
        search: Search = None,
        task: str | None = None,
        C: float | None = None,
        progress: Callback | None = None,
    ) -> Predictor:
        """As `mfd.fit_predictor`. Its `predict` takes new graphs as they are before any step."""
        problem = self._problem(targets, groups, task, search, C)
        prepare = functools.partial(stepping.apply_to_new, self.steps)
        return validation.fit_predictor(problem, prepare, self._work(progress))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the workspace file, which the app opens too. It replaces no other kind of file."""
        check_replaceable(path)
        writing.write(path, workspace.to_bytes(self.as_workspace()))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """The study in a workspace file."""
        source = of_workspace_at(path)
        return cls(source, steps=stepping.parse(source.view.get("steps", ""))).as_in(source.view)

    def _facts(self) -> dict[str, Any]:
        settings = self.settings | ({"landmarks": self.landmarks} if self.landmarks else {})
        return {
            "graphs": f"{len(self.graphs):,} of {self.graphs.title}",
            "steps": "; ".join(map(stepping.in_full, self.steps)) or None,
            "method": f"{self.method}. {self.reason}",
            "settings": code.keywords(settings).removeprefix(", ") or None,
        }

    # The rest serves the app and the other parts of the library.

    @property
    def title(self) -> str:
        return registry.lookup(self.method).title

    @property
    def blind_to(self) -> str:
        return registry.lookup(self.method).blind_to(self._settings)

    @property
    def one_dimensional(self) -> bool:
        return registry.lookup(self.method).one_dimensional

    @property
    def is_quick(self) -> bool:
        """Whether the distances take next to no time, by a formula that never varies."""
        seconds = rough_seconds(self.graphs, self.method, self.landmarks, self._settings)
        return seconds <= defaults.QUICK / 2

    @property
    def _matches_nodes(self) -> bool:
        return registry.lookup(self.method).sees is PLACES

    def asking(self, question: str) -> "Study":
        """The study that answers one of a timeline's questions."""
        if (question == WHO) == self._matches_nodes:
            return self
        return Study(self, "edges" if question == WHO else "probe-mmfd")

    def verdict(self, clusters: Clustering) -> str:
        """Whether there are clusters, and if not, what another method might still find."""
        negative = clusters.labels.max() > 0 and not clusters.separated
        return f"{clusters.in_words()} {self.blind_to}" if negative else clusters.in_words()

    def findings(self, progress: Callback | None = None) -> tuple[finding.Finding, ...]:
        return audit(self.space(progress), self._work(progress))

    def for_map(self, view: choices.View) -> Self:
        """The study whose map to show. t-SNE would bend one number into a snake, so that of a
        one-dimensional method is MFD's, as in Figure 5 of Fan 2025. A saved map stays."""
        if not self.one_dimensional or self._saved_map(*choices.map_in(view)):
            return self
        shared = {name: value for name, value in self.given.items() if name in registry.SHARED}
        return self.as_in(view, "mfd", **shared)

    @property
    def fingerprint(self) -> Any:
        chosen = self.method, self.given, self.landmarks, self._view, self._left_open
        return key_of((self.source, stepping.to_text(self.steps), chosen))

    def as_in(self, view: choices.View, method: str | None = None, **changes: Any) -> Self:
        """These graphs under a view's method and landmarks, or under another `method`, with the
        settings that the view has for it."""
        name = method or choices.method_in(view) or defaults.method_for(self.graphs)[0]
        landmarks = {} if method else choices.landmarks_in(view, name, self.graphs)
        settings = choices.settings_in(view, name, self.graphs) | landmarks
        return type(self)(self, name, **settings | changes)

    def varied(self, **changes: Any) -> Self:
        kept: dict[str, Any] = self.given | {"landmarks": self.landmarks}
        return type(self)(self, self.method, **kept | changes)

    def part(self, which: np.ndarray) -> Self:
        """Some of the graphs, under the settings that suit them all."""
        usual = type(self)(self.graphs[which], self.method)
        moved = {k: value for k, value in self._settings.items() if value != usual._settings[k]}
        return type(self)(usual.graphs, self.method, **self.given | moved)

    def as_workspace(
        self, view: choices.View | None = None, mapped: "Study | None" = None
    ) -> workspace.Workspace:
        """With the app's `view`, and the map that it asks of `mapped`; by default, with its own."""
        drawn = None
        if view is None:
            view = choices.without_settings(self._view, self.method)
            drawn = self.source.map if self._as_saved else None
        elif mapped is not None:
            asked = choices.map_in(view)
            origin = mapping.Origin.of(mapped.space(), *asked)
            drawn = mapping.SavedMap(mapped.map_of(*asked), origin)
        entries = {**view, **choices.entries_for(self.method, self.given, self.landmarks)}
        entries["algorithm"] = self.algorithm_in(view)
        if self.steps:
            entries["steps"] = stepping.to_text(self.steps)
        return workspace.Workspace(self.opened, entries, drawn)

    def code(self, graphs: str | None = None) -> str:
        """The call that makes this study: from `graphs` as opened, or from another variable."""
        given = dict(self.given)
        if defaults.may_use_landmarks(self.method, self.graphs):
            given["landmarks"] = self.landmarks
        if self.steps and graphs is None:
            given["steps"] = self.steps
        return f"mfd.Study({graphs or 'graphs'}, {self.method!r}{code.keywords(given)})"

    def forecast(
        self,
        pairs: float | None = None,
        like: GraphSet | None = None,
        progress: Callback | None = None,
    ) -> float:
        """The seconds that `space` takes, or so many pairs of graphs `like` these."""
        work = self._work(progress)
        if pairs is None:
            return forecast.of_space(self.graphs, self.method, self._settings, self.landmarks, work)
        return forecast.seconds(like or self.graphs, self.method, self._settings, pairs, work)

    def fitted(self, progress: Callback | None = None) -> Fitted:
        if self._fitted is None:
            self._fitted = fit(self.method, self.graphs, self._work(progress), **self._settings)
        return self._fitted

    def space(self, progress: Callback | None = None) -> Space:
        """Every answer about the whole collection starts here, and so gets its caveats."""
        work = self._work(progress)
        if self._space is None:
            space = space_of(self.fitted(progress), self.landmarks, work)
            self._space, self._caveats = space, space.caveats(work)
        warn(self._caveats)
        return self._space

    def prepared(self, new: Any) -> GraphSet:
        return stepping.apply_to_new(self.steps, checked(new))

    def reach(self, new: GraphSet, progress: Callback | None = None) -> np.ndarray:
        """Distances from prepared new graphs to all of these."""
        space, work = self.space(progress), self._work(progress)
        distances = space.reach(new, work)
        warn(space.fitted.unseen_labels(new))
        return distances

    def seen(self, which: Any = None, progress: Callback | None = None) -> GraphSet:
        """Some graphs as the method sees them: with their attribute graphs, if those are in use."""
        some = self.graphs if which is None else self.graphs[which]
        seen = self.fitted(progress).seen(some)
        if seen is some:
            return some
        return seen.replace(names=some.names, labels=some.labels, title=some.title)

    def suggested_beta(self, progress: Callback | None = None) -> float:
        """Under MFD: the β that suits the weights, with a caveat if the one in use is far off."""
        fitted, work = self.fitted(progress), self._work(progress)
        warn(fitted.caveats(self.graphs, None, work))
        return suggest_beta(fitted.seen(self.graphs), self._settings["rank"], work)

    def line(self, progress: Callback | None = None) -> np.ndarray:
        return summary.line_of(self.fitted(progress), self._work(progress))

    def suggestion(self, progress: Callback | None = None) -> cluster_count.Suggestion:
        return cluster_count.suggest_count(self.space(progress))

    def ordered(
        self, chosen: np.ndarray, groups: np.ndarray, by_groups: bool, like: "Study | None" = None
    ) -> ordering.OrderedMatrix:
        return ordering.ordered_matrix(
            self.space(), chosen, groups, by_groups, like.space() if like else None
        )

    def map_of(
        self, kind: str | None, perplexity: int | None, progress: Callback | None = None
    ) -> mapping.Map:
        """A workspace's own map under the choices that made it. Progress carries a partial map."""
        usual_kind, usual_perplexity = choices.map_in(self._view)
        kind = usual_kind if kind is None else kind
        perplexity = usual_perplexity if perplexity is None else perplexity
        space, saved = self.space(progress), self._saved_map(kind, perplexity)
        if saved:
            return saved
        usual = self._usual_space(progress) if kind == "t-SNE" else None
        return mapping.map_of(space, kind, perplexity, self._work(progress), usual)

    def _usual_space(self, progress: Callback | None) -> Space | None:
        """That of this method's default settings, if it takes next to no time."""
        usual = Study(self, self.method)
        if not usual.is_quick:
            return None
        return space_of(usual.fitted(progress), usual.landmarks, self._work(progress))

    def _saved_map(self, kind: str, perplexity: int) -> mapping.Map | None:
        saved = self.source.map
        if saved is None or not self._as_saved:
            return None
        if isinstance(self.landmarks, int) and self.landmarks != saved.origin.landmarks:
            return None
        if (
            self.landmarks is None
            and saved.origin.landmarks
            and len(self.graphs) <= FULL_MATRIX_GRAPHS
        ):
            return None
        asked = mapping.Origin(self.method, self._settings, None, kind, perplexity)
        return saved.map if saved.origin.agrees(asked) else None

    def algorithm_in(self, view: choices.View) -> str:
        ways = clustering.algorithms_for(self.method)
        return view["algorithm"] if view.get("algorithm") in ways else next(iter(ways))

    def _problem(
        self, targets: Any, groups: Any, task: str | None, search: Search, C: Any
    ) -> Problem:
        settings = {name: value for name, value in self.given.items() if name != "random_state"}
        settings |= {} if C is None else {"C": C}
        return Problem(
            self.graphs, self.method, settings, targets, groups, task, search, self._seed
        )

    def _work(self, progress: Callback | None) -> Work:
        return Work(progress, self.n_jobs)
