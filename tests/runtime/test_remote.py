"""The same calls on a two-worker Dask cluster."""

import os
import signal

import joblib
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.command.main import main
from mfd_core.method.distances import pairs
from mfd_core.runtime import cache
from tests.shapes import random_graphs

distributed = pytest.importorskip(
    "distributed", reason='needs the dask extra: pip install ".[dask]"'
)


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    cluster = distributed.LocalCluster(dashboard_address=None, silence_logs=50, **options)
    with cluster, distributed.Client(cluster) as client:
        # Every two seconds this would drop any copy that no task needs at that instant.
        client.amm.stop()
        yield client


@pytest.fixture(scope="module")
def problem():
    graphs = mfd.as_graphs(random_graphs(260, 20, 40))
    return graphs, mfd.pairwise_distances(graphs, method="mfd", beta=0.5)


def on_cluster(graphs, progress=None):
    cache.clear()
    with joblib.parallel_config(backend="dask"):
        return mfd.pairwise_distances(graphs, method="mfd", beta=0.5, progress=progress)


def test_same_results_and_each_worker_gets_the_factors_once(client, problem, monkeypatch):
    # With only a few blocks, chance decides how many each worker takes.
    monkeypatch.setattr(pairs, "BLOCK_SECONDS", 0.005)
    on_cluster(problem[0][:130])  # both workers load the compiled code

    def history(dask_worker):
        received = [key for entry in dask_worker.transfer_incoming_log for key in entry["keys"]]
        return received, dask_worker.state.executed_count

    before = client.run(history)
    assert on_cluster(problem[0]) == pytest.approx(problem[1], abs=1e-6)
    parcels = []
    for worker, (received, executed) in client.run(history).items():
        assert executed - before[worker][1] > 3
        assert len(received) == len(set(received))
        parcels += [key for key in received if "deliver" in key]
    assert parcels


@pytest.mark.parametrize("victim", [0, 1])
def test_a_killed_worker_loses_nothing(client, problem, victim):
    client.wait_for_workers(2)
    pid, killed = sorted(client.run(os.getpid).values())[0 if victim else -1], []

    def kill(progress):
        if progress.stage == "Comparing pairs" and progress.done == 1:
            os.kill(pid, signal.SIGKILL)
            killed.append(progress.total)

    assert on_cluster(problem[0], kill) == pytest.approx(problem[1], abs=1e-6)
    assert killed[0] > 4


def test_the_scheduler_flag(client, problem, tmp_path):
    client.wait_for_workers(2)
    mfd.write_graphs(problem[0][:100], tmp_path / "graphs.zip")
    cache.clear()
    options = ["--method", "mfd", "--beta", "0.5", "--scheduler", client.scheduler.address]
    with distributed.get_task_stream(client) as stream:
        assert (
            main(
                ["distances", str(tmp_path / "graphs.zip"), *options, "-o", str(tmp_path / "d.npy")]
            )
            == 0
        )
    assert stream.data
    assert np.load(tmp_path / "d.npy") == pytest.approx(problem[1][:100, :100], abs=1e-6)
