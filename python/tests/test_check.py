import functools
import operator

import numpy
import pytest

import caniwin

divisor = caniwin.game("divisor")


def test_a_wrong_function_gets_its_least_counterexample():
    report = divisor.check(function=lambda n: n % 4 == 0)
    assert not report
    assert report.counterexample.inputs == {"n": 2}


def test_a_right_function_is_only_checked():
    report = divisor.check(function=lambda any_name: numpy.int64(any_name) % 2 == 0)
    assert report
    assert report.standing == "checked"


def test_a_function_may_give_the_grundy_value_of_a_list():
    def nim_sum(heaps):
        return functools.reduce(operator.xor, heaps, 0)

    game = caniwin.game("nim-heaps")
    assert game.check(function=nim_sum, grundy=True)
    assert not game.check(function=sum, grundy=True)


def test_a_function_gets_the_inputs_that_it_names():
    game = caniwin.Game("param k in 1..; state n in 0..; move n -= x for x in 1..k")
    assert game.check(function=lambda n, k: n % (k + 1) != 0)
    assert game.check(k=3, function=lambda n: n % 4 != 0)
    assert game.check(function=lambda k, heap=0: heap % (k + 1) != 0)
    for misfit in [lambda a, b, c: True, lambda n, most: True]:
        with pytest.raises(caniwin.InputError, match=r"the inputs are \(k, n\)"):
            game.check(function=misfit)


def test_a_functions_own_exception_gets_through():
    with pytest.raises(ZeroDivisionError):
        divisor.check(function=lambda n: 1 // (n - 1) > 0)


@pytest.mark.parametrize("returned", [None, "win", 2, 0.0, numpy.ones(2)])
def test_what_is_no_verdict_is_refused(returned):
    with pytest.raises(caniwin.InputError, match="True or False"):
        divisor.check(function=lambda n: returned)


def test_a_function_may_call_the_same_game():
    assert divisor.check(range(1, 50), function=lambda n: divisor.solve(n).outcome == "win")
