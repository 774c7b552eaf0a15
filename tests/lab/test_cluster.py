import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import distributed
import psutil
import pytest
from lab.skirmish import SKIRMISH, read_rows
from PIL import Image

import warherd as wh
from warherd._rules.catalogue import REVISIONS

STATUS_PAGES = "127.0.0.1:0"  # left to itself, Dask serves them on every interface, even with no dashboard


@contextmanager
def loopback_cluster(workers):
    with distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        scheduler_port=0,
        scheduler_kwargs={"dashboard": False, "dashboard_address": STATUS_PAGES},
    ) as cluster:
        cluster.new_spec["options"]["dashboard_address"] = STATUS_PAGES
        cluster.scale(workers)
        cluster.sync(cluster._correct_state)
        assert len(cluster.workers) == workers
        assert listening_on(os.getpid()) == {"127.0.0.1"}
        yield cluster


def listening_on(process):
    return {each.laddr.ip for each in psutil.Process(process).net_connections() if each.status == psutil.CONN_LISTEN}


@contextmanager
def worker_process(address, folder):
    folder.mkdir()
    options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard", "--name", folder.name]
    options += ["--dashboard-address", STATUS_PAGES]
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options, "--local-directory", str(folder)]
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_worker_killed_in_mid_sweep_costs_no_row(skirmish, tmp_path):
    Path(skirmish).write_text('kinds_file = "units.csv"\nfield.heightmap = "hills.png"\n' + SKIRMISH)
    Path("units.csv").write_text("name,armor\nfoe,5\n")
    Image.linear_gradient("L").save("hills.png")
    scenario = wh.Scenario.load(skirmish)
    for name in (skirmish, "units.csv", "hills.png"):
        Path(name).unlink()
    options = {"seeds": 400, "vary": {"herds.left.count": [7, 9]}, "device": "cpu"}
    local = wh.sweep(scenario, **options, output="local.csv")
    with (
        loopback_cluster(0) as cluster,
        worker_process(cluster.scheduler_address, tmp_path / "doomed") as doomed,
        worker_process(cluster.scheduler_address, tmp_path / "spared"),
    ):
        cluster.wait_for_workers(2, timeout=120)
        (victim,) = (worker for worker in cluster.scheduler.workers.values() if worker.name == "doomed")
        assert listening_on(doomed.pid) == {"127.0.0.1"}
        killed_at = []

        def kill_once_busy(done, _):
            if not killed_at and victim.processing:
                doomed.kill()
                killed_at.append(done)

        spread = wh.sweep(
            scenario, **options, output="spread.csv", scheduler=cluster.scheduler_address, progress=kill_once_busy
        )
        assert [worker.name for worker in cluster.scheduler.workers.values()] == ["spared"]
    assert 0 < killed_at[0] < 800
    assert spread.rows == local.rows
    assert sorted(Path("spread.csv").read_text().splitlines()) == sorted(Path("local.csv").read_text().splitlines())


def test_ones_own_client_is_used_and_left_open(skirmish, monkeypatch):
    with loopback_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        assert wh.sweep(skirmish, seeds=5, client=client).rows == wh.sweep(skirmish, seeds=5).rows
        assert cluster.workers[0].state.executed_count == 1
        with pytest.raises(wh.InputError, match="no adapter matches"):
            wh.sweep(skirmish, seeds=1, client=client, device="gpu:abacus")

        submit = client.submit
        newer = REVISIONS | {"base": 0}
        monkeypatch.setattr(client, "submit", lambda task, *given, **more: submit(task, *given[:-1], newer, **more))
        with pytest.raises(wh.Error, match="different rules"):
            wh.sweep(skirmish, seeds=1, client=client)


def test_a_scheduler_lost_in_mid_sweep_is_an_error_and_the_rows_stay(skirmish):
    with loopback_cluster(1) as cluster:

        def stop(done, _):
            if done == 1:
                cluster.close()

        with pytest.raises(wh.Error, match="scheduler"):
            wh.sweep(skirmish, seeds=1000, output="s.csv", scheduler=cluster.scheduler_address, progress=stop)
    assert 0 < len(read_rows("s.csv")) < 1000


def test_a_scheduler_that_does_not_answer_is_an_error_within_15_seconds(skirmish):
    failures = {}

    def attempt(name, port):
        try:
            wh.sweep(skirmish, seeds=1, scheduler=f"tcp://127.0.0.1:{port}")
        except wh.Error as error:
            failures[name] = str(error)

    with socket.create_server(("127.0.0.1", 0)) as silent, socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        ports = {"silent": silent.getsockname()[1], "refusing": refusing.getsockname()[1]}
        threads = [threading.Thread(target=attempt, args=pair, daemon=True) for pair in ports.items()]
        deadline = time.monotonic() + 15
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(deadline - time.monotonic())
        for name, port in ports.items():
            assert f"no Dask scheduler answers at tcp://127.0.0.1:{port}" in failures[name]


def test_an_empty_address_starts_no_cluster(cli, skirmish):
    outcome = cli("sweep", skirmish, "--scheduler", "")
    assert (outcome.status, "not a scheduler's address" in outcome.err) == (2, True)


def test_only_a_cluster_needs_dask(cli, skirmish, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert cli("sweep", skirmish, "--seeds", 1).status == 0
    outcome = cli("sweep", skirmish, "--scheduler", "unused")
    assert (outcome.status, "warherd[cluster]" in outcome.err) == (1, True)


def test_commanders_go_to_the_workers_and_their_errors_come_back(skirmish):
    lock = threading.Lock()
    holding = {"red": lambda view: [{"herd": "left", "order": "hold" if view.alive[0] > 5 else "attack"}]}
    with loopback_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        rows = wh.sweep(skirmish, seeds=3, commander=holding, client=client).rows
        assert rows == wh.sweep(skirmish, seeds=3, commander=holding).rows != wh.sweep(skirmish, seeds=3).rows
        with pytest.raises(IndexError, match=r"from the commander of 'red' \(seed 1, at 0 s\)"):
            wh.sweep(skirmish, seeds=1, commander={"red": lambda view: view[9]}, client=client)
        with pytest.raises(FileNotFoundError, match="from the commander of 'red'"):
            wh.sweep(skirmish, seeds=1, commander={"red": lambda _: Path("weights").read_bytes()}, client=client)
        with pytest.raises(wh.InputError, match="that of 'red' cannot be sent to a cluster"):
            wh.sweep(skirmish, seeds=1, commander={"red": lambda _: lock.release()}, client=client)
