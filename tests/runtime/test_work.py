import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cachetools import LRUCache

import mfd_core as mfd
from mfd_core.runtime import cache
from mfd_core.runtime.work import Work, checkpoint
from tests.shapes import random_graphs


def stages(call):
    seen = set()
    call(lambda progress: seen.add(progress.stage))
    return seen


def test_cancelling_keeps_what_was_finished():
    graphs = random_graphs(120, seed=11)

    def halfway(progress):
        return progress.stage == "Comparing pairs" and progress.done == 2

    with pytest.raises(mfd.Cancelled) as stopped:
        mfd.pairwise_distances(graphs, method="mfd", progress=halfway)
    known = ~np.isnan(stopped.value.partial)
    assert 0 < known.mean() < 1
    assert (
        stopped.value.partial[known] == mfd.pairwise_distances(graphs, method="mfd")[known]
    ).all()


def test_a_change_recomputes_only_what_depends_on_it():
    graphs = mfd.as_graphs(random_graphs(20, seed=12))

    def work_for(method, k=2, **settings):
        return stages(
            lambda progress: mfd.cluster(graphs, k, method, progress=progress, **settings)
        )

    assert "Finding factors" in work_for("mfd")
    assert work_for("mfd", beta=1) == {"Weighing clouds", "Comparing pairs", "Clustering"}
    assert "Finding factors" not in work_for("mfd", rank=5)
    assert work_for("mfd", 3) == {"Clustering"}
    assert work_for("mfd") == set()
    assert "Finding spectra" in work_for("mmfd-km", rank=3)
    assert work_for("mmfd-km", rank=4) == {"Clustering"}


def test_the_cache_drops_the_least_recently_used(monkeypatch):
    monkeypatch.setattr(cache, "_entries", LRUCache(20_000, cache._entries.getsizeof))
    made = []
    for key in "abacab":
        cache.remember(key, lambda key=key: made.append(key) or np.zeros(1000))
    assert made == list("abcb")


def test_threads_and_simultaneous_callers_get_the_same_values():
    collections = [random_graphs(40, seed=seed) for seed in range(4)]
    alone = [mfd.pairwise_distances(graphs, method="mfd", n_jobs=1) for graphs in collections]
    cache.clear()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda g: mfd.pairwise_distances(g, method="mfd"), collections))
    assert np.array_equal(alone, together)


@pytest.mark.parametrize("blocks", [1, 4])
def test_cancelling_stops_a_block_that_would_never_end(blocks):
    def endless(block):
        while True:
            checkpoint()

    reports = []
    with pytest.raises(mfd.Cancelled):
        Work(lambda event: reports.append(event) or len(reports) > 1, 2).map(
            "", endless, range(blocks)
        )


@pytest.mark.parametrize(
    ("question", "function"),
    [
        (lambda study, ask: study.cluster(3, progress=ask), "_start"),
        (lambda study, ask: study.map(progress=ask), "affinities"),
        (lambda study, ask: study.map(progress=ask), "layouts"),
        (lambda study, ask: study.explain(np.arange(120) < 40, progress=ask), "_common"),
    ],
)
def test_long_steps_between_reports_can_be_cancelled(monkeypatch, question, function):
    def inside(progress):
        return any(frame.name == function for frame in traceback.extract_stack())

    monkeypatch.setattr("mfd_core.runtime.work.BEAT", 0)
    cache.clear()
    with pytest.raises(mfd.Cancelled):
        question(mfd.Study(random_graphs(120, seed=11), "probe-mmfd", n_jobs=1), inside)


@pytest.mark.parametrize(
    ("method", "stage"),
    [
        ("mmfd", "Measuring graphs"),
        ("probe-mmfd", "Probing graphs"),
        ("mfd", "Finding factors"),
        ("mfd", "Comparing pairs"),
    ],
)
def test_no_thread_works_on_while_the_cancellation_is_held(method, stage):
    def after_one(progress):
        return progress.stage == stage and 1 <= progress.done < progress.total

    graphs, before = mfd.synthesize(mfd.Family("tree", 400, (50, 60))), set(threading.enumerate())
    cache.clear()
    with pytest.raises(mfd.Cancelled) as held:
        mfd.pairwise_distances(graphs, method=method, progress=after_one, n_jobs=2)
    assert held.traceback and set(threading.enumerate()) <= before
