"""Running blocks of work side by side, with progress and cancellation."""

import contextlib
import functools
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import joblib
import numpy as np

from mfd_core.errors import Cancelled, InputError


@dataclass(frozen=True)
class Progress:
    """What a `progress` callback receives. `partial` is the result so far, where there is one."""

    stage: str
    done: int
    total: int
    partial: Any = None

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 1.0


Callback = Callable[[Progress], Any]
Finished = Generator[tuple[int, Any], None, None]
#: The seconds between reports while no block ends.
BEAT = 0.2
_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@dataclass(frozen=True)
class Work:
    """How a call runs. A `progress` callback that returns True cancels it."""

    progress: Callback | None = None
    n_jobs: int | None = None
    #: The last report, which is repeated while a long block runs.
    _last: list[Progress] = field(default_factory=list, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        whole = isinstance(self.n_jobs, int | np.integer)
        if self.n_jobs is not None and (not whole or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a whole number other than 0, not {self.n_jobs!r}.")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function, not {self.progress!r}.")

    @property
    def threads(self) -> int:
        """All cores by default; negative numbers count back from that, as in joblib."""
        jobs = self.n_jobs or -1
        return int(jobs) if jobs > 0 else max(1, _cores() + 1 + int(jobs))

    def report(self, stage: str, done: int, total: int, partial: Any = None) -> None:
        if self.progress:
            self._last[:] = [Progress(stage, done, total, partial)]
            self._repeat()

    def _repeat(self) -> None:
        if self.progress and self._last and self.progress(self._last[0]) is True:
            raise Cancelled(self._last[0].partial)

    @contextlib.contextmanager
    def heeding(self, stage: str) -> Iterator[None]:
        """Begin a stage in which `checkpoint` repeats the last report, and so can cancel."""
        self.report(stage, 0, 1)
        token = _check.set(_check.get() or _now_and_then(self._repeat))
        try:
            yield
        finally:
            _check.reset(token)

    def each(self, function: Callable[..., Any], blocks: Sequence[Any], *shared: Any) -> Finished:
        """Yield `(i, function(*shared, blocks[i]))` as blocks finish.

        Inside a joblib context the blocks go to its backend, which may be other machines: so
        `function` lives at module level, changes no argument and returns its result. Otherwise
        they run on threads, without the 10 ms that joblib sleeps between looks at its results.
        The blocks go on until the generator is closed, and a stored exception keeps variables
        alive: so loop over it directly.
        """
        from mfd_core.runtime import remote

        if len(blocks) > 1 and remote.backend_chosen():
            return remote.each(function, blocks, shared, self.n_jobs)
        return self._on_threads(function, blocks, shared)

    def _on_threads(
        self, function: Callable[..., Any], blocks: Sequence[Any], shared: tuple[Any, ...]
    ) -> Finished:
        if len(blocks) < 2 or self.threads == 1:
            check = _check.get() or _now_and_then(self._repeat)
            yield from (
                (i, _run(check, function, *shared, block)) for i, block in enumerate(blocks)
            )
            return
        stopped, finished = threading.Event(), queue.SimpleQueue[Any]()

        def unless_stopped() -> None:
            if stopped.is_set():
                raise Cancelled

        with _one_blas_thread():
            pool, waiting = ThreadPoolExecutor(self.threads), {}
            try:
                for i, block in enumerate(blocks):
                    future = pool.submit(_run, unless_stopped, function, *shared, block)
                    waiting[future] = i
                    future.add_done_callback(finished.put)
                while waiting:
                    try:
                        future = finished.get(timeout=BEAT)
                    except queue.Empty:
                        self._repeat()
                    else:
                        yield waiting.pop(future), future.result()
            finally:
                stopped.set()
                pool.shutdown(wait=bool(waiting), cancel_futures=True)

    def map(
        self, stage: str, function: Callable[..., Any], blocks: Sequence[Any], *shared: Any
    ) -> list[Any]:
        """The results of `each` in the blocks' order, with progress reported under `stage`."""
        return self._collect(stage, len(blocks), self.each(function, blocks, *shared))

    def here(
        self, stage: str, function: Callable[..., Any], blocks: Sequence[Any], *shared: Any
    ) -> list[Any]:
        """As `map`, but always on this machine's threads: for quick work on large data."""
        return self._collect(stage, len(blocks), self._on_threads(function, blocks, shared))

    def _collect(self, stage: str, count: int, found: Finished) -> list[Any]:
        results: list[Any] = [None] * count
        self.report(stage, 0, count)
        with contextlib.closing(found):
            for done, (i, result) in enumerate(found, 1):
                results[i] = result
                self.report(stage, done, count)
        return results


#: Work that reports to no one.
QUIET = Work()


def checkpoint() -> None:
    """Within a block or `heeding`: raises `Cancelled` if the work has been stopped."""
    if check := _check.get():
        check()


def _run(check: Callable[[], None], function: Callable[..., Any], *arguments: Any) -> Any:
    token = _check.set(check)
    try:
        return function(*arguments)
    finally:
        _check.reset(token)


def _now_and_then(action: Callable[[], None]) -> Callable[[], None]:
    due = time.monotonic() + BEAT

    def maybe() -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + BEAT
            action()

    return maybe


def spans(costs: np.ndarray, budget: float) -> list[tuple[int, int]]:
    """Cut a row of items into `(start, stop)` runs that each cost about `budget`."""
    if not len(costs):
        return []
    before = np.cumsum(costs) - costs
    if before[-1] < budget:
        return [(0, len(costs))]
    cuts = [0, *(np.flatnonzero(np.diff(before // budget)) + 1).tolist(), len(costs)]
    return [(cuts[i], cuts[i + 1]) for i in range(len(cuts) - 1)]


@functools.cache
def _cores() -> int:
    return joblib.cpu_count()


@functools.cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy's BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_blas_lock = threading.Lock()
_blas_users = 0
_blas_limit: Any = None


@contextlib.contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Keep BLAS from starting threads under ours. The setting is global, so users are counted."""
    global _blas_users, _blas_limit
    with _blas_lock:
        if _blas_users == 0:
            _blas_limit = _blas().limit(limits=1)
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if _blas_users == 0:
                _blas_limit.restore_original_limits()
