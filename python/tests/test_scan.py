import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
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


@pytest.fixture
def client(tmp_path):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster) as client:
        yield client


def test_a_dask_cluster_that_loses_a_worker_agrees_with_a_serial_run(tmp_path, client):
    jobs, file = periods(10_000), tmp_path / "scan.jsonl"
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


def jobs_with_each_type_of_input():
    def table(declaration, value):
        game = caniwin.Game(f"param p: {declaration}; state n = 0; move n = 1 if false")
        return job(game.table, value)

    nim = caniwin.game("nim")
    return [
        *(table("int", value) for value in [-3, range(5, 6), range(9, 0, -4), range(4, 4), "1..2"]),
        *(table("text", value) for value in ["", "@é"]),
        *(table("list", value) for value in [[], [1, 234]]),
        *(table("board", value) for value in [["é.", [0, 1]], "@."]),
        *(table("graph", value) for value in [[], [7, (2, 1)]]),
        table("bool", False),
        table("set", {300, 2}),
        table("grid", [[1, 2], []]),
        job((caniwin.game("kayles").at(3) + nim).solve, heaps=[1, 2], all=True),
        job(nim.judge, "2 0 1", input="t: n", output=["Yes", "No"]),
        job(nim.check, range(9), claim="n > 1", seed=0, program_timeout=1),
        job(caniwin.game("nim-heaps").gen, caniwin.Bounds(2, range(3)), input="n / a[n]"),
    ]


def test_a_file_of_version_1_knows_jobs_with_each_type_of_input(tmp_path):
    file = shutil.copy(Path(__file__).with_name("scan-v1-inputs.jsonl"), tmp_path)
    jobs = jobs_with_each_type_of_input()
    assert [f"<Job: {command}>" for command in commands_in(Path(file))] == list(map(repr, jobs))
    assert not any(isinstance(it, caniwin.Error) for it in scan(jobs, Inline(allowed=0), file=file))


@pytest.mark.parametrize("line_says_so", [True, False])
def test_rows_that_were_cut_short_are_tried_again_with_more(tmp_path, line_says_so):
    endless = caniwin.Game("state n in 0..; move n += 1 if n > 1; move n = 0 if n == 1")
    family = caniwin.Game("param k in 1..; " + caniwin.game("grundy").rules)

    def run(timeout):
        executor = Inline()
        jobs = [
            job(endless.table, range(3), keep_going=True, timeout=timeout),
            job(family.period, range(1, 3), timeout=timeout),
            job(caniwin.game("nim").table, range(3), timeout=100 * timeout),
        ]
        scan(jobs, executor, file=tmp_path / "scan")
        return executor.ran

    assert run(0.1) == 3
    if not line_says_so:
        text = (tmp_path / "scan").read_text()
        (tmp_path / "scan").write_text(re.sub(r', "cut_short": \w+', "", text))
    assert (run(0.1), run(0.2)) == (0, 2)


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


def interrupt_after_one_job(executor):
    """Both workers get an endless job, so they only come free if those stop."""

    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    endless = [job(caniwin.game("octal:0.6").period, limit=10**12 + n) for n in range(5)]
    with pytest.raises(KeyboardInterrupt):
        scan([*periods()[:1], *endless], executor, progress=interrupt)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_ctrl_c_stops_the_jobs_on_a_pool_of_processes(tmp_path, monkeypatch, start):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ProcessPoolExecutor(2, mp_context=get_context(start)) as pool:
        interrupt_after_one_job(pool)
        assert scan(periods(), pool) == scan(periods())
    assert not list(tmp_path.glob("caniwin*"))


def test_ctrl_c_stops_the_jobs_on_dask(client):
    def is_running(dask_worker):
        return bool(dask_worker.active_threads)

    def interrupt_once_both_run():
        while not all(client.run(is_running).values()):
            pass
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    endless = [job(caniwin.game("octal:0.6").period, limit=10**12 + n) for n in range(5)]
    threading.Thread(target=interrupt_once_both_run, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        scan(endless, client)
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result() == 1


def test_a_client_of_dask_is_an_executor(client):
    assert scan(mixed_jobs()[:4], client) == scan(mixed_jobs()[:4])


class Cancelling(Inline):
    """Cancels its first task, and like a pool that shuts down, tells no waiter."""

    has_cancelled = False

    def submit(self, function, /, *arguments):
        if self.has_cancelled:
            return super().submit(function, *arguments)
        future = Future()
        self.has_cancelled = future.cancel()
        return future


def test_a_cancelled_job_leaves_the_others_to_finish(tmp_path):
    cancelled, *others = scan(periods(), Cancelling(), file=tmp_path / "scan")
    assert isinstance(cancelled, caniwin.SystemFailure)
    assert "cancelled `period octal:0.00`" in str(cancelled)
    assert others == scan(periods()[1:])

    executor = Inline()
    assert scan(periods(), executor, file=tmp_path / "scan") == scan(periods())
    assert executor.ran == 1


def test_a_file_is_for_one_scan_at_a_time(tmp_path):
    file, alias = tmp_path / "scan", tmp_path / "alias"
    alias.symlink_to(file)

    def start_another(done, total, unit):
        assert len(commands_in(file)) == done
        with pytest.raises(caniwin.InputError, match="another scan has"):
            scan(periods(), file=alias)

    results = scan(periods(), file=file, progress=start_another)
    assert scan(periods(), Inline(allowed=0), file=alias) == results


HALTING_SCAN = """
import concurrent.futures, multiprocessing, signal, sys, caniwin

def halt(*_):
    print(*(worker.pid for worker in multiprocessing.active_children()), flush=True)
    signal.pause()

pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
caniwin.scan([caniwin.game("kayles").period], pool, file=sys.argv[1], progress=halt)
"""


def test_a_killed_scan_frees_its_file_though_its_workers_live(tmp_path):
    jobs, file = [caniwin.game("kayles").period], tmp_path / "scan"
    command = [sys.executable, "-c", HALTING_SCAN, file]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other:
        worker = int(other.stdout.readline())
        try:
            with pytest.raises(caniwin.InputError, match="another scan has"):
                scan(jobs, file=file)
            other.kill()
            other.wait()
            assert scan(jobs, Inline(allowed=0), file=file)[0].period == 12
        finally:
            other.kill()
            os.kill(worker, signal.SIGKILL)
