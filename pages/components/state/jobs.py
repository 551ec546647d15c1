"""Work in the background: it shows its progress and partial results, and stops when unwanted."""

import contextlib
import functools
import inspect
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime

from mfd_core import Cancelled
from mfd_core.session.background import (
    Progress,
    Work,
    collecting_caveats,
    compiling,
    compiling_in_words,
    key_of,
)
from mfd_core.session.questions import Transcript
from pages.components.state import view
from pages.components.text import plain

T = TypeVar("T")
#: Seconds before progress is shown, between redraws, and before a job that no page waits for stops.
PATIENCE, REDRAW, ABANDONED = 0.35, 1.5, 2.0
#: Seconds between moves of a progress bar. Each costs the browser time that the job could use.
BAR = 0.6
#: The further seconds for which a job that was started `ahead` goes on with no page waiting.
AHEAD = 4.0


class _Job:
    def __init__(self, key: Hashable, function: Callable[[Work], Any]) -> None:
        self.key = key
        #: The page runs that wait for it, and when the last one left.
        self.waiting: set[int] = set()
        self.left = time.monotonic()
        self.progress = Progress("Working", 0, 1)
        self.result: Any = None
        self.caveats: list[str] = []
        self.error: BaseException | None = None
        self.stopped = self.cancelled = False
        self.done = threading.Event()
        threading.Thread(target=self._run, args=(function,), daemon=True).start()

    def _run(self, function: Callable[[Work], Any]) -> None:
        try:
            with collecting_caveats() as self.caveats:
                self.result = function(Work(self._note))
        except BaseException as error:
            self.error = error
        self.done.set()

    def _note(self, progress: Progress) -> bool:
        self.progress = progress
        abandoned = not self.waiting and time.monotonic() - self.left > ABANDONED
        if abandoned or _server_is_stopping():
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


def _cancel(reference: weakref.ref[_Job]) -> None:
    if job := reference():
        job.stopped = job.cancelled = True


def _server_is_stopping() -> bool:
    """Python does not exit until the threads that a job has started are idle."""
    stopping = runtime.RuntimeState.STOPPING, runtime.RuntimeState.STOPPED
    return runtime.exists() and runtime.get_instance().state in stopping


def begin_run() -> None:
    st.session_state["job calls"] = Counter()
    st.session_state["caveats shown"] = set()
    st.session_state["put off"] = []
    st.session_state["transcript"] = Transcript()


def put_off(draw: Callable[[], Any]) -> None:
    """Draw at `catch_up`, so that a quick result reaches the browser before its controls do."""
    st.session_state["put off"].append(draw)


def catch_up() -> None:
    """It is called when a job turns out to be slow, and wherever a page ends."""
    waiting = st.session_state["put off"]
    while waiting:
        waiting.pop(0)()


def run(
    function: Callable[..., T],
    *arguments: Any,
    draw: Callable[[Any], None] | None = None,
    **keywords: Any,
) -> T:
    """`function(*arguments, **keywords)`, on another thread: it must not call Streamlit.

    It runs again only if its arguments have changed in content, so it must depend on nothing else.
    It is given `progress` or `work` if it takes either, and its caveats are shown. `draw(partial)`
    shows the result so far. If the user cancels, the page ends here.
    """
    # A function that is defined inside another could depend on more than its arguments.
    assert "<" not in function.__qualname__, function
    call = functools.partial(function, *arguments, **keywords)
    key, calls = key_of(call), st.session_state["job calls"]
    # A session keeps one job for each call of a function on a page. Its successor stops it.
    calls[function.__qualname__] += 1
    slot = f"{function.__qualname__} {calls[function.__qualname__]}"
    jobs: dict[str, _Job] = st.session_state.setdefault("jobs", {})
    place = st.empty()

    def forget() -> None:
        for name in [name for name, job in jobs.items() if job.key == key]:
            del jobs[name]

    while True:
        _end_if_outdated()  # Or it and its successor would stop each other's jobs for ever.
        last = jobs.get(slot)
        usable = (job for job in jobs.values() if job.cancelled or not job.stopped)
        job = next((job for job in usable if job.key == key), None)
        if last and last is not job and list(jobs.values()).count(last) == 1:
            last.stopped = not last.done.is_set()
        if job is None:
            job = _Job(key, functools.partial(_with_work, call))
        jobs[slot] = job
        with job.awaited():
            _wait(slot, job, place, draw)
        if job.cancelled:
            with place.container():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.info("Cancelled.", width=200)
                    st.button("Start again", key=f"again {slot}", on_click=forget)
                if draw and job.progress.partial is not None:
                    draw(job.progress.partial)
            catch_up()
            st.stop()
        if not isinstance(job.error, Cancelled):
            break
        if _server_is_stopping():
            st.stop()
    if job.error:
        forget()
        raise job.error
    _show_caveats(job.caveats, place)
    return job.result


def pause_if_changed(name: str, *inputs: Any) -> None:
    """Let the browser first draw what it has, and keep a dragged slider from starting the rest."""
    key = key_of(inputs)
    last, st.session_state[f"paused {name}"] = st.session_state.get(f"paused {name}", key), key
    if last != key:
        time.sleep(PATIENCE)
    catch_up()


def ahead(function: Callable[..., Any], *arguments: Any) -> None:
    """Start what the next page will probably `run`, which then takes the job over."""
    call, jobs = functools.partial(function, *arguments), st.session_state.setdefault("jobs", {})
    key, slot = key_of(call), f"{function.__qualname__} 1"
    if last := jobs.get(slot):
        if last.key == key:
            return
        last.stopped = not last.done.is_set()
    jobs[slot] = _Job(key, functools.partial(_with_work, call))
    jobs[slot].left += AHEAD


def meanwhile(function: Callable[..., T], *arguments: Any) -> tuple[T | None, bool]:
    """As `run`, without waiting: the result so far, and whether it is final. Ask again for more."""
    call, jobs = functools.partial(function, *arguments), st.session_state.setdefault("jobs", {})
    key, slot = key_of(call), f"{function.__qualname__} meanwhile"
    job = jobs.get(slot)
    if job is None or job.key != key or job.stopped:
        if job:
            job.stopped = True
        job = jobs[slot] = _Job(key, functools.partial(_with_work, call))
    job.left = time.monotonic()
    if not job.done.is_set() or isinstance(job.error, Cancelled):
        return job.progress.partial, False
    if job.error:
        raise job.error
    return job.result, True


def _end_if_outdated() -> None:
    """Streamlit ends a run that has a successor when it next touches the session's state."""
    st.session_state.get("jobs")


def _with_work(call: functools.partial[T], work: Work) -> T:
    takes = inspect.signature(call.func).parameters
    if "work" in takes:
        return call(work=work)
    return call(progress=work.progress) if "progress" in takes else call()


def _show_caveats(caveats: list[str], place: Any) -> None:
    """Each is shown once on a page, beside the first result to which it applies."""
    shown = st.session_state["caveats shown"]
    if new := [caveat for caveat in caveats if caveat not in shown]:
        shown.update(new)
        with place.container():
            for caveat in new:
                st.warning(plain(caveat), icon=":material/warning:")


def _wait(slot: str, job: _Job, place: Any, draw: Callable[[Any], None] | None) -> None:
    if job.cancelled or job.done.wait(PATIENCE):
        return
    catch_up()
    view.publish()
    with place.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0)
            # Streamlit keeps every button's callback, which must not keep the result alive.
            cancel = functools.partial(_cancel, weakref.ref(job))
            st.button("Cancel", key=f"cancel {slot} {id(job)}", on_click=cancel, type="tertiary")
        canvas = st.empty()
    drawn, due, bar_due = None, 0.0, 0.0
    while not job.done.is_set():
        _end_if_outdated()
        progress = job.progress
        if time.monotonic() > bar_due:
            stage = compiling_in_words() if compiling() else f"{progress.stage}…"
            bar.progress(progress.fraction, stage)
            bar_due = time.monotonic() + BAR
        partial = progress.partial
        if draw and partial is not None and partial is not drawn and time.monotonic() > due:
            with canvas.container():
                draw(partial)
            drawn, due = partial, time.monotonic() + REDRAW
        job.done.wait(0.05)
    place.empty()
