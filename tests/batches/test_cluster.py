import sys
from types import SimpleNamespace

import pytest

from fewest import InputError, batch


@pytest.fixture
def cluster(start, tmp_path):
    """A scheduler on loopback, and two workers in a folder where the batch's relative paths lead nowhere."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with distributed.LocalCluster(n_workers=0, **settings) as running, distributed.Client(running) as client:
        address = running.scheduler_address
        flags = "--nthreads 1 --no-nanny --local-directory . --host 127.0.0.1"
        flags += " --no-dashboard --dashboard-address 127.0.0.1:0"
        workers = [start("distributed.cli.dask_worker", address, *flags.split(), folder=folder) for _ in range(2)]
        client.wait_for_workers(2)
        yield SimpleNamespace(address=address, workers=workers, folder=folder, scheduler=running.scheduler)


def test_the_public_boards_match_on_a_cluster_that_loses_a_worker(cluster, boards, records, start, until):
    run, sizes = start("fewest", *boards.words, "--scheduler", cluster.address), []

    def a_third_done():
        sizes.append(sum(task.state == "processing" for task in list(cluster.scheduler.tasks.values())))
        return len(records()) >= len(boards.expected) // 3

    until(a_third_done)
    cluster.workers[0].kill()
    assert run.wait() == 0
    assert [(record["level"], record["verdict"], record["cost"]) for record in records()] == boards.expected
    assert max(sizes) <= 5  # two for each thread, and one for what they share


def test_a_cluster_is_sent_the_model_and_its_files_and_outlives_the_batch(
    cluster, counting, records, start, until, hung_worker, is_gone, tmp_path
):
    (tmp_path / "extra").write_text("2")
    words = counting(2, "die", "what", "hang")
    run = start("fewest", *words, "--extra", "extra", "--pace", "run", "--scheduler", cluster.address, "--jobs", 1)
    worker = hung_worker(cluster.folder)
    run.kill()
    until(lambda: is_gone(worker))
    counted, dead, bad = records()
    assert (counted["cost"], dead["verdict"], bad["reason"]) == (2, "undecided", "levels.txt has what")
    assert [process.poll() for process in cluster.workers] == [None, None]


def test_without_dask_the_error_says_how_to_install_it(counting, tmp_path, monkeypatch):
    counting(1)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[dask\]'"):
        batch(tmp_path / "model.py", tmp_path / "levels.txt", out=tmp_path / "out.jsonl", scheduler="unused")
