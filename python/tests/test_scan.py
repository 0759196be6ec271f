import functools
import json
import os
import shutil
import signal
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import caniwin
from caniwin import job, scan


def periods(limit=2000):
    codes = (f"octal:0.{code:02o}" for code in range(64))
    return [job(caniwin.game(code).period, limit=limit) for code in codes]


def commands_in(file):
    return [json.loads(line)["command"] for line in file.read_text().splitlines()[1:]]


class Inline(Executor):
    """Runs jobs at once and counts them. Those after `allowed` fail as a lost worker's would."""

    def __init__(self, allowed=None):
        self.allowed, self.ran = allowed, 0

    def submit(self, function, /, *arguments):
        future = Future()
        if self.ran == self.allowed:
            future.set_exception(ConnectionError("the worker is gone"))
        else:
            self.ran += 1
            future.set_result(function(*arguments))
        return future


def test_a_dask_cluster_that_loses_a_worker_agrees_with_a_serial_run(tmp_path):
    jobs, file = periods(10_000), tmp_path / "scan.jsonl"
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        killed_after = []

        def kill_once(done, total, unit):
            if done >= 5 and not killed_after:
                os.kill(victim, signal.SIGKILL)
                killed_after.append(done)

        results = scan(jobs, executor=client.get_executor(), file=file, progress=kill_once)
        assert victim not in client.run(os.getpid, on_error="ignore").values()
    assert killed_after == [5]
    assert results == scan(jobs)
    assert len(commands_in(file)) == len(set(commands_in(file))) == len(jobs)


def test_an_interrupted_scan_resumes_with_nothing_lost_or_repeated(tmp_path):
    jobs, file = periods(), tmp_path / "scan.jsonl"

    def interrupt(done, total, unit):
        if done == 20:
            signal.raise_signal(signal.SIGINT)

    with ThreadPoolExecutor(2) as pool, pytest.raises(KeyboardInterrupt):
        scan(jobs, pool, file=file, progress=interrupt)
    assert len(commands_in(file)) == 20
    # As a kill in the middle of a write leaves it.
    file.write_bytes(file.read_bytes()[:-30])

    executor = Inline()
    assert scan(reversed(jobs), executor, file=file) == scan(jobs)[::-1]
    assert executor.ran == len(jobs) - 19
    assert len(commands_in(file)) == len(set(commands_in(file))) == len(jobs)


def test_what_an_executor_loses_is_raised_and_left_for_the_rerun(tmp_path):
    with pytest.raises(ConnectionError):
        scan(periods(), Inline(allowed=10), file=tmp_path / "scan")
    assert len(commands_in(tmp_path / "scan")) == 10


def test_a_job_over_budget_is_recorded_and_tried_again_only_with_more(tmp_path):
    def run(memory):
        executor = Inline()
        jobs = [job(caniwin.game("pick").solve, 28, 275, memory=memory)]
        return scan(jobs, executor, file=tmp_path / "scan")[0], executor.ran

    for memory, runs in [("200K", 1), ("200K", 0), ("100K", 0)]:
        result, ran = run(memory)
        assert (type(result), ran) == (caniwin.MemoryBudgetError, runs)
    assert run("1G")[0].outcome == run("100K")[0].outcome == "win"


def mixed_jobs():
    own = caniwin.Game("state n in 0..; move n -= x for x in [2, 3, 5]")
    return [
        functools.partial(own.table, range(500), grundy=True),
        caniwin.game("kayles").period,
        job(caniwin.game("domineering").value, "2x3"),
        job(own.plot, range(9)),
        job(own.solve, -1),
    ]


def test_every_kind_of_result_crosses_processes():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        results = scan(mixed_jobs(), pool)
    assert results[:4] == scan(mixed_jobs())[:4]
    assert isinstance(results[4], caniwin.InputError)


def test_a_file_of_version_1_still_opens(tmp_path):
    file = shutil.copy(Path(__file__).with_name("scan-v1.jsonl"), tmp_path)
    table, period, value, picture, error = scan(mixed_jobs(), Inline(allowed=0), file=file)
    assert (len(table), table.rows[-1]) == (500, {"n": 499, "outcome": "win", "grundy": 1})
    assert (period.period, str(value), error.kind) == (12, "{2|-1/2}", "input")
    assert picture.data.startswith(b"<svg")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("my notes", "not the file of a scan"),
        ('{"caniwin_scan": 2}\n', "later caniwin"),
        ('{"caniwin_scan": 1}\n{"job": 1}\n', "line 2 is damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_left_alone(tmp_path, content, cause):
    (tmp_path / "scan").write_text(content)
    with pytest.raises(caniwin.InputError, match=cause):
        scan(periods(), file=tmp_path / "scan")
    assert (tmp_path / "scan").read_text() == content


def test_changed_rules_or_files_are_another_job(tmp_path):
    def outcome(rules, heaps):
        (tmp_path / "my.game").write_text(rules)
        (tmp_path / "heaps").write_text(heaps)
        planned = job(caniwin.game(tmp_path / "my.game").solve, heaps=tmp_path / "heaps")
        return scan([planned], file=tmp_path / "scan")[0].outcome

    assert outcome("state n in 0..; move n -= 1", "1") == "win"
    assert outcome("state n in 0..; move n -= 2", "1") == "loss"
    assert outcome("state n in 0..; move n -= 2", "2") == "win"


def test_what_cannot_be_a_job_is_refused():
    game = caniwin.game("divisor")
    checks = [functools.partial(game.check, **it) for it in [{"function": bool}, {"program": "a"}]]
    for wrong in [print, game.forget, game.play, *checks]:
        with pytest.raises(caniwin.InputError, match="job"):
            scan([wrong])


def test_ctrl_c_stops_the_jobs_on_this_processs_threads():
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt), ThreadPoolExecutor(2) as pool:
        scan([caniwin.game("octal:0.6").period], pool)


def test_each_engine_gives_its_own_result():
    kayles = caniwin.game("kayles")
    fast, plain = scan(job(kayles.solve, 9, engine=engine) for engine in ["auto", "reference"])
    assert fast.engine != plain.engine
