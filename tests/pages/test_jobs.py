"""A background job stops when no page waits for it, and only then."""

import time
from types import SimpleNamespace

import pytest
from streamlit.runtime.scriptrunner import StopException

from mfd_core.errors import Cancelled
from pages.components.state import jobs


def slow(work):
    for step in range(4):
        time.sleep(0.1)
        work.report("Working", step, 4)
    return "finished"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(jobs, "ABANDONED", 0.05)


def test_an_abandoned_job_stops():
    job = jobs._Job("key", slow)
    assert job.done.wait(60) and isinstance(job.error, Cancelled)


def test_an_awaited_job_goes_on_however_long_its_page_is_held_up():
    job = jobs._Job("key", lambda work: time.sleep(0.3) or slow(work))
    with job.awaited():
        assert job.done.wait(60) and job.result == "finished"


def test_a_page_takes_over_the_job_that_was_started_ahead(monkeypatch):
    monkeypatch.setattr(jobs.st, "session_state", state := {})
    jobs.begin_run()
    jobs.ahead(slow)
    (started,) = state["jobs"].values()
    jobs.ahead(slow)
    assert started.done.wait(60)
    assert jobs.run(slow) == "finished" and list(state["jobs"].values()) == [started]


class State(dict):
    """Like Streamlit's, it ends an outdated run that reads it."""

    outdated = False

    def get(self, name):
        if self.outdated:
            raise StopException
        return super().get(name)


def test_an_outdated_run_does_not_start_its_stopped_job_again(monkeypatch):
    started = []

    def wait_while_a_newer_run_stops_the_first_job(slot, job, place, draw):
        state.outdated, job.stopped = True, not started
        started.append(job)
        assert job.done.wait(60)

    monkeypatch.setattr(jobs.st, "session_state", state := State())
    monkeypatch.setattr(jobs, "_wait", wait_while_a_newer_run_stops_the_first_job)
    jobs.begin_run()
    with pytest.raises(StopException):
        jobs.run(slow)
    assert len(started) == 1


def test_even_an_awaited_job_stops_with_the_server(monkeypatch):
    server = SimpleNamespace(state=jobs.runtime.RuntimeState.STOPPING)
    monkeypatch.setattr(jobs.runtime, "exists", lambda: True)
    monkeypatch.setattr(jobs.runtime, "get_instance", lambda: server)
    job = jobs._Job("key", slow)
    with job.awaited():
        assert job.done.wait(60) and isinstance(job.error, Cancelled)
