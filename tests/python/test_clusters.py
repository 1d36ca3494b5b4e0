import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import ostend

SWEEP = {"tasks": "robot:4,6", "search": ["astar", "vlns"], "seeds": 2, "evaluations": 5000}
KEY = ["task", "search", "seed"]


def runs(frame):
    return sorted(frame[[*KEY, "program", "evaluations"]].itertuples(index=False, name=None))


def test_compare_returns_a_frame_and_sweeps_lists(tmp_path):
    frame = ostend.compare(**SWEEP, vlns_depth=[1, 3], folder=tmp_path)
    assert set(frame["search"]) == {"astar", "vlns"}
    assert set(frame[frame["search"] == "vlns"]["settings.vlns.depth"].astype(int)) == {1, 3}
    assert (tmp_path / "report.html").exists()


def test_an_executor_gives_the_same_runs():
    with ThreadPoolExecutor(2) as pool:
        assert runs(ostend.compare(**SWEEP, executor=pool, shards=5)) == runs(
            ostend.compare(**SWEEP)
        )


@pytest.mark.filterwarnings("ignore")
def test_a_killed_dask_worker_loses_and_doubles_no_run(tmp_path):
    # The thesis's cost on large grids keeps every run busy to its limit.
    sweep = SWEEP | {"tasks": "robot:60", "cost": "exact", "seeds": 3, "evaluations": 100_000}
    results = tmp_path / "results.jsonl"
    rows_at_the_kill = []

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))

        def kill_part_way():
            while not (results.exists() and results.read_text().count("\n") >= 3):
                time.sleep(0.002)
            os.kill(victim, signal.SIGKILL)
            rows_at_the_kill.append(results.read_text().count("\n"))

        threading.Thread(target=kill_part_way, daemon=True).start()
        frame = ostend.compare(**sweep, folder=tmp_path, executor=client.get_executor(), shards=4)

    assert rows_at_the_kill[0] < len(frame) == results.read_text().count("\n")
    assert runs(frame) == runs(ostend.compare(**sweep))
