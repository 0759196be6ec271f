import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import caniwin


def interrupt(*_):
    signal.raise_signal(signal.SIGINT)


ENDLESS = {
    "heaps": lambda **settings: caniwin.game("octal:0.6").period(**settings),
    "search": lambda **settings: caniwin.game("cram").solve("9x9", grundy=True, **settings),
    "pool": lambda **settings: caniwin.game("pick").table(31, range(300, 490), **settings),
    "rows": lambda **settings: caniwin.game("octal:0.007").table(range(10**9), **settings),
    "family": lambda **settings: caniwin.game("octal:0.00?").period(limit=10**9, **settings),
    "program": lambda **settings: caniwin.game("divisor").check(
        program="sleep 900", program_timeout=900, **settings
    ),
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_call_that_has_released_the_gil(name, threads):
    # The timer's thread needs the GIL to send the signal.
    threading.Timer(0.3, interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name](threads=threads)


def test_an_interrupted_game_goes_on_from_where_it_was():
    game, first_reports = caniwin.game("octal:0.6"), []

    def stop_after(heaps):
        seen = []

        def observe(done, total, unit):
            if unit != "seconds":
                seen.append(done)
            if done > heaps:
                interrupt()

        with pytest.raises(KeyboardInterrupt):
            game.period(progress=observe)
        first_reports.append(seen[0])
        return seen[-1]

    reached = stop_after(50_000)
    stop_after(reached)
    assert first_reports[0] < reached <= first_reports[1]


def test_progress_is_shown_when_asked_and_then_wiped(capsys):
    with pytest.raises(caniwin.TimeBudgetError) as raised:
        caniwin.game("octal:0.6").period(timeout=1.5, progress=True)
    shown = capsys.readouterr().err
    assert "heaps" in shown
    assert shown.endswith(" \r")
    assert raised.value.partial.computed > 0
    assert raised.value.partial.standing is None


def test_threads_share_a_game():
    game = caniwin.game("kayles")
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda n: game.solve(n, grundy=True).grundy, range(300)))
    assert values == [row.grundy for row in game.table(range(300), grundy=True)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_warm_game_works_after_a_fork():
    game = caniwin.game("pick").using(threads=2)
    game.solve(22, 150)
    child = multiprocessing.get_context("fork").Process(target=game.solve, args=(23, 170))
    child.start()
    child.join(60)
    assert child.exitcode == 0
