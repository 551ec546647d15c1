"""Work in the background: it shows its progress and partial results, and stops when unwanted."""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import streamlit as st

from mfd_core.errors import Cancelled
from mfd_core.runtime.compiled import COMPILING, compiling
from mfd_core.runtime.work import Progress, Work
from pages.components import view

T = TypeVar("T")
#: Seconds before progress is shown, between redraws, and before a job that no page waits for stops.
PATIENCE, REDRAW, ABANDONED = 0.35, 0.6, 2.0


class _Job:
    def __init__(self, key: Hashable, function: Callable[[Work], Any]) -> None:
        self.key = key
        #: The page runs that wait for it, and when the last one left.
        self.waiting: set[int] = set()
        self.left = time.monotonic()
        self.progress = Progress("Working", 0, 1)
        self.result: Any = None
        self.error: BaseException | None = None
        self.stopped = self.cancelled = False
        self.done = threading.Event()
        threading.Thread(target=self._run, args=(function,), daemon=True).start()

    def _run(self, function: Callable[[Work], Any]) -> None:
        try:
            self.result = function(Work(self._note))
        except BaseException as error:
            self.error = error
        self.done.set()

    def _note(self, progress: Progress) -> bool:
        self.progress = progress
        if not self.waiting and time.monotonic() - self.left > ABANDONED:
            self.stopped = True
        return self.stopped

    @contextlib.contextmanager
    def awaited(self) -> Iterator[None]:
        self.waiting.add(threading.get_ident())
        try:
            yield
        finally:
            self.left = time.monotonic()
            self.waiting.discard(threading.get_ident())

    def cancel(self) -> None:
        self.stopped = self.cancelled = True


def run(
    slot: str,
    key: Hashable,
    function: Callable[[Work], T],
    draw: Callable[[Any], None] | None = None,
    *,
    later: bool = False,
) -> T:
    """The result of `function(work)`, which runs on another thread and must not call Streamlit.

    A session keeps one job a `slot`; a new `key` stops the old one. `draw(partial)` shows the
    result so far. If the user cancels, the page ends here. A new job that can come `later` waits a
    moment, so that the browser first draws what it has, and a dragged slider does not start it.
    """
    jobs: dict[str, _Job] = st.session_state.setdefault("jobs", {})
    place = st.empty()

    def forget() -> None:
        jobs.pop(slot, None)

    while True:
        job = jobs.get(slot)
        if job is None or job.key != key or (job.stopped and not job.cancelled):
            if job:
                job.stopped = True
            if job and later:
                time.sleep(PATIENCE)
                jobs = st.session_state["jobs"]  # Streamlit ends an outdated run here.
            job = jobs[slot] = _Job(key, function)
        with job.awaited():
            _wait(slot, job, place, draw)
        if job.cancelled:
            with place.container():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.info("Cancelled.", width=200)
                    st.button("Start again", key=f"again {slot}", on_click=forget)
                if draw and job.progress.partial is not None:
                    draw(job.progress.partial)
            st.stop()
        if not isinstance(job.error, Cancelled):
            break
    place.empty()
    if job.error:
        del jobs[slot]
        raise job.error
    return job.result


def _wait(slot: str, job: _Job, place: Any, draw: Callable[[Any], None] | None) -> None:
    if job.cancelled or job.done.wait(PATIENCE):
        return
    view.publish()
    with place.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0)
            st.button(
                "Cancel", key=f"cancel {slot} {id(job)}", on_click=job.cancel, type="tertiary"
            )
        canvas = st.empty()
    drawn, due = None, 0.0
    while not job.done.is_set():
        progress = job.progress
        bar.progress(progress.fraction, COMPILING if compiling() else f"{progress.stage}…")
        partial = progress.partial
        if draw and partial is not None and partial is not drawn and time.monotonic() > due:
            with canvas.container():
                draw(partial)
            drawn, due = partial, time.monotonic() + REDRAW
        job.done.wait(0.15)
