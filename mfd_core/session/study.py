"""`Study`: a collection, its steps, a method and its settings, and all that they answer.

The pages, the notebook, the command line, the report and the functions of `api` ask it, so they
cannot disagree. The answers are worked out in `analysis`, and cached there.
"""

import copy
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mfd_core.analysis import (
    bounds,
    cliffs,
    cluster_count,
    clustering,
    comparison,
    levels,
    mapping,
    outliers,
    profiles,
    query,
    roles,
    summary,
    timeline,
    tree,
    two_graphs,
    verdict,
)
from mfd_core.analysis.associations import associations
from mfd_core.analysis.audit.checks import audit
from mfd_core.analysis.audit.finding import table_of
from mfd_core.analysis.clustering import Clustering
from mfd_core.analysis.lens import Lens
from mfd_core.analysis.prediction import predictor, validation
from mfd_core.analysis.prediction.folds import spelled_out
from mfd_core.analysis.prediction.predictor import Predictor
from mfd_core.analysis.prediction.problem import Problem, Search
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.analysis.shares import Shares, shares_of
from mfd_core.analysis.together.design import Design
from mfd_core.analysis.triads import Triads, triads
from mfd_core.analysis.why.contrast import MADE_FROM_THEM, Contrast
from mfd_core.analysis.why.explanation import Explanation, explanation
from mfd_core.analysis.why.places import have_places
from mfd_core.errors import InputError, warn
from mfd_core.graphs.columns import per_graph
from mfd_core.graphs.convert import checked, one_graph, positions_in
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.patterns.search import containing, wanted_in
from mfd_core.graphs.statistics import graph_table
from mfd_core.learn.neighbours import nearest
from mfd_core.method.distances.given import GIVEN
from mfd_core.method.distances.mfd.alignment import RHO, Alignment
from mfd_core.parameters import Parameter
from mfd_core.runtime import writing
from mfd_core.runtime.digest import key_of
from mfd_core.runtime.display import Result, Values
from mfd_core.runtime.work import Callback
from mfd_core.session import choices, code, workspace
from mfd_core.session import steps as stepping
from mfd_core.session.docstrings import documented
from mfd_core.session.selection import as_mask
from mfd_core.session.source import Source, check_replaceable, given_to, of_workspace_at

COUNT = Parameter("count", "Neighbours", "How many to give.", 6, "int", low=1)


@documented
class Study(Result):
    """A collection of graphs under one method. It does not change; make another to vary it.

    Parameters:
        graphs: a `GraphSet`, a list of graphs, or a `Study` whose graphs, steps and unit go on.
        steps: changes to make first, such as `[["prepare", {"threshold": 0.3}], ["sample", 500]]`.
            New graphs, whether queried or predicted, are prepared by the same steps.
        points, distances: for the method "given", your own embedding with a row for each graph, or
            your own square matrix. Each is an array, a DataFrame, or a file of either.
    Returns: a study whose `graphs` are those after the steps, and `opened` those before them.
        `settings` has a value for every parameter, and `reason` says why the method was chosen.
    Example:
        >>> study = mfd.Study(graphs, "mfd", beta=0.5)
    """

    def __init__(
        self,
        graphs: Any,
        method: str | None = None,
        *,
        steps: Sequence[Sequence[Any]] = (),
        unit: str | bool | None = None,
        points: Any = None,
        distances: Any = None,
        n_jobs: int | None = None,
        **settings: Any,
    ) -> None:
        added = stepping.checked(steps)
        self._source: Source
        self.steps: list[stepping.Step]
        if isinstance(graphs, Study):
            self._source, self.steps = graphs._source, stepping.checked([*graphs.steps, *added])
            unit = graphs._design.asked if unit is None else unit
            n_jobs, graphs = n_jobs or graphs._lens.n_jobs, graphs.graphs
        else:
            self._source = graphs if isinstance(graphs, Source) else Source(checked(graphs))
            self.steps, graphs = added, self._source.graphs
        self.graphs: GraphSet = stepping.apply_all(graphs, added)
        if points is not None or distances is not None:
            method = method or GIVEN.name
            if clustering.parts_of(method)[0] != GIVEN.name or not (
                points is None or distances is None
            ):
                raise InputError('Give either points or distances, and only to the method "given".')
            own = distances if points is None else points
            self._source, self.steps = given_to(self._source, self.steps, own, points is None)
            self.graphs = stepping.apply_all(self.opened, self.steps)
        method, algorithm = clustering.parts_of(method)
        self._lens: Lens = Lens(self.graphs, method, settings, n_jobs)
        self._design: Design = Design(self.graphs, unit, n_jobs)
        self._saved = choices.Saved.of(self._source, self.steps, self._lens.method, algorithm)

    @property
    def opened(self) -> GraphSet:
        return self._source.graphs

    @property
    def method(self) -> str:
        return self._lens.method

    @property
    def reason(self) -> str:
        return self._lens.reason

    @property
    def unit(self) -> str | None:
        return self._design.unit

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._lens.settings)

    @property
    def landmarks(self) -> int | str | None:
        return self._lens.landmarks

    @documented
    def cluster(
        self,
        n_clusters: int | None = None,
        algorithm: str | None = None,
        *,
        progress: Callback | None = None,
    ) -> Clustering:
        """As `mfd.cluster`. A workspace brings its own number of clusters and algorithm.

        Returns: `labels` from 0, the `method` and `algorithm`, and whether gaps `separated` them.
        Example:
            >>> labels = study.cluster(4).labels
        """
        way = clustering.algorithm_named(algorithm or self._saved.algorithm, self.method)
        if n_clusters is None:
            wanted = self._saved.n_clusters or self.cluster_counts(progress=progress).best
            n_clusters = min(wanted, len(self.graphs))
        return copy.deepcopy(clustering.under(self._lens, way, n_clusters, progress))

    @documented
    def cluster_counts(self, *, progress: Callback | None = None) -> cluster_count.Suggestion:
        """How many clusters the distances support.

        Returns: the `silhouette` and `stability` for each of `counts`, and the `best`.
        Example:
            >>> k = study.cluster_counts().best
        """
        return cluster_count.suggest_count(self._lens.space(progress))

    @documented
    def scores(self, clusters: Clustering) -> pd.DataFrame:
        """How well clusters agree with the classes.

        Returns: ACC, NMI and ARI as fractions, beside those of size, density and guessing.
        Example:
            >>> table = study.scores(study.cluster(4))
        """
        return summary.scores_table(self.graphs, clusters)

    @documented
    def describe(
        self, clusters: Clustering, *, progress: Callback | None = None
    ) -> tuple[profiles.Profile, ...]:
        """What each cluster is like.

        Returns: for each cluster its `name`, `members`, `typical` graphs and `reasons`.
        Example:
            >>> names = [each.name for each in study.describe(study.cluster(4))]
        """
        space, work = self._lens.space(progress), self._lens.work(progress)
        described = profiles.profiles_of(space, clusters, work, self._lens.matches_nodes)
        return profiles.Profiles(replace(each, members=each.members.copy()) for each in described)

    @documented
    def tree(self, *, progress: Callback | None = None) -> tree.Tree:
        """A tree of clusters, by Ward's linkage.

        Up to 3,000 graphs, its leaves are the graphs. Beyond, they are 2,000 cells of near graphs.

        Returns: `cut(count)` for labels from 0, `linkage` in SciPy's form, each graph's leaf in
            `leaves`, and `newick()`.
        Example:
            >>> labels = study.tree().cut(4)
        """
        shared = tree.tree_of(self._lens.space(progress), self._lens.work(progress))
        return replace(shared, linkage=shared.linkage.copy(), leaves=shared.leaves.copy())

    @documented
    def levels(self, *, progress: Callback | None = None) -> tuple[levels.Level, ...]:
        """Two to five nested cuts of the tree, from a handful of groups to about a hundred.

        There are fewer if hardly any graphs differ.

        Returns: for each level its `labels` from 0, and its `groups`. A group has a `size`, a
            `typical` graph's position, `words` on what sets it apart from its siblings, `is_kind`
            if a gap runs around it, and for molecules the SMILES of their shared `core`.
        Example:
            >>> words = [group.words for group in study.levels()[0].groups]
        """
        shared = levels.levels_of(self._lens.space(progress), self._lens.work(progress))
        return tuple(replace(level, labels=level.labels.copy()) for level in shared)

    @documented
    def explain(
        self,
        group: Any,
        against: Any = None,
        adjust: Sequence[str] = (),
        *,
        picked: bool = False,
        sides: tuple[str, str] | None = None,
        progress: Callback | None = None,
    ) -> Explanation:
        """As `mfd.explain`. Under `edges`, the nodes are taken to be shared.

        Parameters:
            sides: words for the group and the others, in place of "here" and "elsewhere".
        Returns: a `summary`, and the tables `patterns`, `edges`, `nodes` and `columns`.
        Example:
            >>> why = study.explain({"class": "Tree"})
        """
        contrast = replace(Contrast.of(self.graphs, group, against, adjust), named=sides)
        contrast = self._contrast(contrast, picked, progress)
        placed = self._lens.matches_nodes or have_places(self.graphs)
        return explanation(
            self.graphs, contrast, self._lens.work(progress), placed, self._lens.scale != "none"
        )

    @documented
    def test(
        self,
        group: Any,
        against: Any = None,
        adjust: Sequence[str] = (),
        *,
        picked: bool = False,
        test: str = "permutation",
        n_permutations: int = 999,
        progress: Callback | None = None,
    ) -> verdict.Verdict:
        """Whether groups differ at all. The group may also be a column of several classes.

        Returns: `p_value`, NaN if no test is valid; the `share` of the distances' variance that
            goes with the group; whether it was `paired`; the `method`; and all that `in_words()`.
        Example:
            >>> p = study.test({"class": "Tree"}).p_value
        """
        contrast = Contrast.of(self.graphs, group, against, adjust, takes_classes=against is None)
        contrast = self._contrast(contrast, picked, progress)
        return verdict.verdict(self._lens, contrast, test, n_permutations, progress)

    @documented
    def find(self, pattern: Any, *, progress: Callback | None = None) -> np.ndarray:
        """As `mfd.find`.

        Returns: the positions of the graphs that contain the pattern.
        Example:
            >>> with_triangles = study.find("1-2-3-1")
        """
        return containing(self.graphs, wanted_in(self.graphs, pattern), self._lens.work(progress))

    @documented
    def triads(self, which: Any = None, *, progress: Callback | None = None) -> Triads:
        """Reciprocity, cycles, balance, and the triads against twins with the same degrees.

        Returns: a `table` with one row a triad, and what stands out `in_words()`.
        Example:
            >>> table = mfd.Study(mfd.builtin_graphs("who-beats-whom")).triads().table
        """
        graphs = self.graphs if which is None else self._some(which)
        return copy.deepcopy(triads(graphs, self._lens.work(progress)))

    @documented
    def associations(self, *, progress: Callback | None = None) -> pd.DataFrame:
        """Which columns go with the distances. Up to 1,500 graphs are used.

        Returns: one row a column, strongest first: the `share` of the distances' variance that it
            explains, the share that it would by `chance`, and `p`.
        Example:
            >>> table = study.associations()
        """
        space, work = self._lens.space(progress), self._lens.work(progress)
        return associations(space, self._design, work).copy()

    @documented
    def timeline(
        self, by: str = "time", ask: str | None = None, *, progress: Callback | None = None
    ) -> timeline.Timeline:
        """Change points, a cycle and odd graphs along an order.

        Parameters:
            by: a column of numbers or dates.
            ask: whether the "shape" changed, or "who" meets whom, or "both". A study whose method
                was chosen for it asks both, where nodes are shared; any other asks with its own.
        Returns: the `changes`, their `table`, the `odd` graphs, any `cycle`, and a `summary`.
        Example:
            >>> changes = mfd.Study(mfd.builtin_graphs("office")).timeline().changes
        """
        return timeline.under(self._lens, by, ask, progress)

    @documented
    def roles(self, clusters: Clustering, *, progress: Callback | None = None) -> pd.DataFrame:
        """For ego networks, the role of each one's centre.

        Returns: one row a `node`, with its `cluster`, from 1, and that one's name.
        Example:
            >>> egos = mfd.Study(mfd.split(graphs[0]))
            >>> table = egos.roles(egos.cluster(2))
        """
        return roles.table_of(self.graphs, self.describe(clusters, progress=progress))

    @documented
    def map(
        self,
        kind: str | None = None,
        perplexity: int | None = None,
        *,
        progress: Callback | None = None,
    ) -> mapping.Places:
        """As `mfd.graph_map`. A workspace brings its own map. Progress carries the map so far.

        Returns: (N, 2) places, with the `method` and `kind` that were used.
        Example:
            >>> x, y = study.map("MDS").T
        """
        kind = self._saved.kind if kind is None else kind
        perplexity = self._saved.perplexity if perplexity is None else perplexity
        lens = self._lens
        drawn = self._saved.map_for(lens, kind, perplexity) or lens.map(kind, perplexity, progress)
        return mapping.Places.of(drawn.places, self.method, kind=drawn.kind, mapped=drawn.mapped)

    @documented
    def trust(self, places: np.ndarray, *, progress: Callback | None = None) -> np.ndarray:
        """How far a map can be believed.

        Parameters:
            places: a result of `map`.
        Returns: (N,) shares of each graph's ten neighbours there that are its true ones, or NaN.
        Example:
            >>> shares = study.trust(study.map("MDS"))
        """
        space, work = self._lens.space(progress), self._lens.work(progress)
        return mapping.trust(space, np.asarray(places), work).copy()

    @documented
    def neighbours(
        self, which: Any, count: int = 6, *, progress: Callback | None = None
    ) -> pd.DataFrame:
        """The graphs that are nearest to one.

        Parameters:
            which: a position or a name, whose own graph is left out, or a new graph.
            count: how many to give.
        Returns: their `position`, `name` and `distance`, nearest first.
        Example:
            >>> table = study.neighbours(0)
        """
        space, count = self._lens.space(progress), COUNT.check(count)
        if isinstance(which, str):
            named = np.flatnonzero(self.graphs.names.astype(str) == which)
            if len(named) != 1:
                raise InputError(f"{len(named):,} graphs are named {which!r}. Give a position.")
            which = named[0]
        if isinstance(which, int | np.integer):
            rows, work = positions_in(self.graphs, [which]), self._lens.work(progress)
            near, distances = space.nearest(rows, np.arange(len(space)), count, work)
        else:
            new = stepping.apply_to_new(self.opened, self.steps, one_graph(which, "which"))
            near, distances = nearest(self._lens.reach(new, progress), count)
        names = self.graphs.names[near[0]]
        return pd.DataFrame({"position": near[0], "name": names, "distance": distances[0]})

    @documented
    def place(
        self,
        new: Any,
        clusters: Clustering,
        places: np.ndarray,
        *,
        progress: Callback | None = None,
    ) -> query.Answer:
        """Where new graphs belong among these clusters, and on this map.

        Parameters:
            new: graphs as they are before any step.
            places: a result of `map`.
        Returns: an answer with a `table()`, and `in_words(i)` for each new graph.
        Example:
            >>> table = study.place(graphs[:2], study.cluster(4), study.map("MDS")).table()
        """
        space, new = (
            self._lens.space(progress),
            stepping.apply_to_new(self.opened, self.steps, checked(new)),
        )
        warn(space.fitted.unseen_labels(new))
        return query.answer(space, clusters.labels, places, new, self._lens.work(progress))

    @documented
    def inspect(self, *, progress: Callback | None = None) -> pd.DataFrame:
        """What to know about the collection before trusting a result.

        Returns: one row a check, worst first: its `severity` ("serious", "warning", "note" or
            "clean"), its `figure`, its `meaning`, and the `positions` of its graphs.
        Example:
            >>> serious = study.inspect().query("severity == 'serious'")
        """
        return table_of(audit(self._lens.space(progress), self._design, self._lens.work(progress)))

    @documented
    def outlier_scores(self, *, progress: Callback | None = None) -> Values:
        """Each graph's mean distance to its ten nearest.

        Returns: (N,) scores, with the `method`. High is odd.
        Example:
            >>> oddest = study.outlier_scores().argmax()
        """
        scores = outliers.scores(self._lens.space(progress), self._lens.work(progress))
        return Values.of(scores, self.method)

    @documented
    def cliffs(self, column: str = "class", *, progress: Callback | None = None) -> pd.DataFrame:
        """Near pairs whose values differ.

        Parameters:
            column: a column of classes or amounts. "class" names the labels.
        Returns: steepest first, the positions `first` and `second`, names, values and `distance`.
        Example:
            >>> table = study.cliffs()
        """
        values = per_graph(self.graphs, "column", str(column))
        return cliffs.cliffs(self._lens.space(progress), values, self._lens.work(progress))

    @documented
    def table(self, which: Any = None) -> pd.DataFrame:
        """The graphs as a table.

        Returns: one row a graph: its name, class, statistics and columns.
        Example:
            >>> sizes = study.table()["nodes"]
        """
        return graph_table(self.graphs if which is None else self._some(which)).copy()

    @documented
    def distances(self, which: Any = None, *, progress: Callback | None = None) -> pd.DataFrame:
        """Distances under the method as it is fitted on the whole collection.

        They are exact, unless `landmarks` was given. Up to 120 graphs in `which` always are.

        Returns: a square table under the graphs' names.
        Example:
            >>> table = study.distances([0, 1, 2])
        """
        chosen = None if which is None else positions_in(self.graphs, which)
        names = self.graphs.names if chosen is None else self.graphs.names[chosen]
        return summary.matrix_table(names, self._lens.distances(chosen, progress))

    @documented
    def pair(self, first: int, second: int, *, progress: Callback | None = None) -> pd.Series:
        """The distance between two of the graphs.

        Returns: the method, the distance, and the percentage of pairs that lie farther apart.
        Example:
            >>> distance = study.pair(0, 40)["distance"]
        """
        return two_graphs.distance_row(self._lens, self._some([first, second]), progress)

    @documented
    def shares(self, first: int, second: int, *, progress: Callback | None = None) -> Shares:
        """Each node's share in the distance between two of the graphs.

        Returns: the arrays `first` and `second`, which add up to `distance`.
        Example:
            >>> node = study.shares(0, 40).first.argmax()
        """
        fitted, work = self._lens.fitted(progress), self._lens.work(progress)
        return shares_of(fitted, self._some([first, second]), work)

    @documented
    def align(
        self, first: int, second: int, rho: float = RHO.default, *, progress: Callback | None = None
    ) -> Alignment:
        """Under "mfd": the run that gives two graphs their distance, and other starts.

        Parameters:
            rho: ρ, the damping of Algorithm 2. The compiled solver has none.
        Returns: as `mfd.align`, with that run as `runs[best]`.
        Example:
            >>> history = mfd.Study(graphs, "mfd").align(0, 40).history
        """
        return two_graphs.aligned(self._lens, self._some([first, second]), progress, rho)

    @documented
    def bounds(self, first: int, second: int, *, progress: Callback | None = None) -> bounds.Bounds:
        """How far noise or a low rank moves MMFD between two graphs: Theorems 2.5 and 2.6.

        Returns: `noise` and `rank`, each with a `table` and any `failures` of its conditions.
        Example:
            >>> table = study.bounds(0, 40).rank.table
        """
        two, work = self._some([first, second]).undirected, self._lens.work(progress)
        return bounds.Bounds(bounds.under_noise(two, work), bounds.over_rank(two, work))

    @documented
    def agreement(
        self, *others: "Study", which: Any = None, progress: Callback | None = None
    ) -> pd.DataFrame:
        """Whether methods put the pairs of graphs in the same order.

        Parameters:
            others: studies of the same graphs under other methods.
        Returns: Spearman's ρ between each two methods' distances.
        Example:
            >>> table = study.agreement(mfd.Study(study, "size"))
        """
        if any(len(other.graphs) != len(self.graphs) for other in others):
            raise InputError("The studies must be of the same graphs.")
        titled = {each._lens.entry.title: each for each in (self, *others)}
        if len(titled) <= len(others):
            raise InputError("The studies must be under different methods.")
        tables = {title: each.distances(which, progress=progress) for title, each in titled.items()}
        return comparison.rank_agreement(tables)

    @documented
    def sweep(
        self, changes: comparison.Changes, clusters: Clustering, *, progress: Callback | None = None
    ) -> pd.DataFrame:
        """Cluster again under other settings.

        Parameters:
            changes: changes of the settings by name, such as `{"d = 5": {"rank": 5}}`.
        Returns: for each, any scores in percent, and the agreement with `clusters`.
        Example:
            >>> table = study.sweep({"d = 5": {"rank": 5}}, study.cluster(4))
        """

        def again(change: dict[str, Any], relay: Callback) -> np.ndarray:
            other = varied(self, **change)
            return other.cluster(clusters.n_clusters, clusters.algorithm, progress=relay).labels

        return comparison.sweep(again, self.graphs.labels, changes, self._lens.work(progress))

    @documented
    def cross_validate(
        self,
        targets: Any = None,
        *,
        groups: Any = None,
        folds: int | str | Sequence[Sequence[int]] = 10,
        time: str | None = None,
        search: Search = None,
        task: str | None = None,
        C: float | None = None,
        progress: Callback | None = None,
    ) -> CrossValidation:
        """As `mfd.cross_validate`, under this method and its settings.

        Returns: the `mean` and `spread` of the folds' `scores`, the `predictions` and the `method`.
        Example:
            >>> accuracy = study.cross_validate(folds=3).mean
        """
        folds, groups, time = spelled_out(self.graphs, folds, groups, time)
        problem = Problem(self._lens, self._design, targets, groups, task, search, C)
        return validation.cross_validate(
            problem, problem.outer(folds, time), self._lens.work(progress)
        )

    @documented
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
        """As `mfd.fit_predictor`, under this method and its settings.

        Returns: a model whose `predict` and `table` take new graphs as they are before any step.
        Example:
            >>> classes = study.fit_predictor().predict(graphs[:2])
        """
        problem = Problem(self._lens, self._design, targets, groups, task, search, C)
        prepare = functools.partial(stepping.apply_to_new, self.opened, self.steps)
        return predictor.fit_predictor(problem, prepare, self._lens.work(progress))

    @documented
    def report(
        self,
        path: str | os.PathLike[str],
        pins: Sequence[Mapping[str, Any]] | None = None,
        *,
        data: Any = None,
        progress: Callback | None = None,
    ) -> list[str]:
        """Write one HTML file that opens offline, and ends with its Methods and its script.

        Parameters:
            path: the file to write.
            pins: the results, in order. Each has the name of a member under "ask", that member's
                arguments, and perhaps a "title" and a "note". By default they are those of the
                study's workspace, or else what the data calls for.
            data: other graphs, or their files, on which to repeat all that.
        Returns: the report's caveats, and whatever had to be left out of it.
        Example:
            >>> pin = {"ask": "test", "group": {"class": "Tree"}, "note": "As expected."}
            >>> remarks = study.report("trees.html", [pin])
        """
        from mfd_core.session.report.writing import write

        return write(self, path, pins, data, progress)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the workspace, which the app opens too.

        Parameters:
            path: the file to write. It replaces no other kind of file.
        Returns: nothing.
        Example:
            >>> study.save("families.mfdw")
        """
        check_replaceable(path)
        writing.write(path, workspace.to_bytes(workspace_of(self)))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a workspace.

        Parameters:
            path: a file from `save`, or from the app.
        Returns: the study in it, with its steps, method, settings, clusters and map.
        Example:
            >>> study.save("families.mfdw")
            >>> again = mfd.Study.open("families.mfdw")
        """
        source = of_workspace_at(path)
        data = cls(source, steps=stepping.parse(source.view.get("steps", "")))
        method = choices.method_in(source.view, data.graphs) or data.method
        unit = choices.unit_in(source.view, data.graphs)
        return cls(data, method, unit=unit, **choices.settings_in(source.view, method, data.graphs))

    def _contrast(self, contrast: Contrast, picked: bool, progress: Callback | None) -> Contrast:
        """A selection that was given a name was picked too, whether it comes as a mask or by
        name."""
        members = as_mask(contrast.rows[contrast.inside], len(self.graphs))
        named = [x for x in stepping.named_in(self.steps) if x in self.graphs.columns]
        same = [
            name for name in named if np.array_equal(self.graphs.columns[name] == "yes", members)
        ]
        contrast = replace(contrast, made_from=(*contrast.made_from, *same))
        if picked or {*named} & {*contrast.made_from}:
            contrast = replace(contrast, untested=MADE_FROM_THEM)
        return self._design.applied_to(contrast, self._lens.work(progress))

    def _some(self, which: Any) -> GraphSet:
        return self.graphs[positions_in(self.graphs, which)]

    def _facts(self) -> dict[str, Any]:
        settings = self.settings | ({"landmarks": self.landmarks} if self.landmarks else {})
        return {
            "graphs": f"{len(self.graphs):,} of {self.graphs.title}",
            "steps": "; ".join(map(stepping.in_full, self.steps)) or None,
            "method": f"{self.method}. {self.reason}",
            "together": self._design.in_words() or None,
            "settings": code.keywords(settings).removeprefix(", ") or None,
        }

    @functools.cached_property
    def _key(self) -> Any:
        chosen = self.method, self._lens.left_open, self._lens.asked, self._saved.algorithm
        return key_of((self._source, stepping.to_text(self.steps), chosen, self._design.asked))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Study) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


def varied(study: Study, **changes: Any) -> Study:
    """The same graphs and method, with some settings changed."""
    kept: dict[str, Any] = study._lens.given | {"landmarks": study.landmarks}
    return Study(study, study.method, **kept | changes)


def workspace_of(study: Study) -> workspace.Workspace:
    """With whatever else the workspace held that the study was opened from."""
    view = choices.without_settings(study._saved.view, study.method)
    view |= choices.entries_for(study._lens, study._saved.algorithm, study.steps)
    view.pop("unit", None)
    if (unit := study._design.asked) is not None:
        view["unit"] = unit or choices.NO_UNIT
    return workspace.Workspace(study.opened, view, study._saved.map)
