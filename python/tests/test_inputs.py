import itertools
import pickle

import networkx
import numpy
import pytest

import caniwin


def echo(declaration, value):
    """What the solver has read, as a table shows it."""
    game = caniwin.Game(f"param {declaration}; state n in 0..; move n -= 1")
    return game.table(value, 0).rows[0]["p"]


@pytest.mark.parametrize(
    ("declaration", "value", "read"),
    [
        ("p", -(2**63), -(2**63)),
        ("p", numpy.int32(7), 7),
        ("p", "10^18", 10**18),
        ("p: bool", numpy.True_, True),
        ("p: list", [1, 234, -5], [1, 234, -5]),
        ("p: list", [], []),
        ("p: list", range(9, 0, -4), [9, 5, 1]),
        ("p: list", numpy.array([100, 200]), [100, 200]),
        ("p: set", {300, 2}, [2, 300]),
        ("p: grid", numpy.eye(2, dtype=int), [[1, 0], [0, 1]]),
        ("p: grid", [[1, 234], []], [[1, 234], []]),
        *(("p: text", text, text) for text in ["", "+", "@file", "@@", "n=1", " é\n", "1..3"]),
        ("p: board", ["@.", '"|'], ["@.", '"|']),
        ("p: board", [[0, 1], [1, 0]], ["01", "10"]),
        ("p: board", "X.\n.O", ["X.", ".O"]),
        ("p: graph", [(1, 234), (5, 1), 7], [[1, 5], [1, 234], 7]),
        ("p: graph", [], []),
        ("p: graph", networkx.empty_graph([3]), [3]),
        ("p: graph", networkx.path_graph(3).edges, [[0, 1], [1, 2]]),
        ("p: graph", networkx.Graph([(0, 1, {"weight": 2})]), [[0, 1]]),
        ("p: digraph", networkx.DiGraph([(1, 0)]), [[1, 0]]),
        ("p: digraph", networkx.path_graph(2), [[0, 1], [1, 0]]),
    ],
)
def test_a_python_value_reaches_the_solver_as_it_is(declaration, value, read):
    assert echo(declaration, value) == read


def test_a_path_is_read_as_a_file(tmp_path):
    (tmp_path / "list.txt").write_text("4 5 6")
    assert echo("p: list", tmp_path / "list.txt") == [4, 5, 6]


@pytest.mark.parametrize(
    ("declaration", "value", "cause"),
    [
        ("p", 1.5, "expected an integer"),
        ("p", [1, 2], "expected an integer"),
        pytest.param("p", 10**5000, "64-bit", id="huge"),
        ("p: bool", 2, "True or False"),
        ("p: list", {1: 2}, "collection of integers"),
        ("p: list", itertools.count(), "10 million"),
        ("p: text", 5, "a string"),
        ("p: graph", [(1, 2, 3)], "two vertices"),
        ("p: graph", networkx.grid_2d_graph(2, 2), "convert_node_labels_to_integers"),
    ],
)
def test_a_wrong_value_is_refused_by_name(declaration, value, cause):
    with pytest.raises(caniwin.InputError, match=f"input p: .*{cause}"):
        echo(declaration, value)


@pytest.mark.parametrize(
    "members", [range(3), range(-4, 9, 3), range(9, -2, -2), range(5, 6, 7), range(4, 4)]
)
def test_a_range_keeps_its_meaning(members):
    game = caniwin.Game("state n in -9..; move n -= 1")
    assert [row.n for row in game.table(members)] == sorted(members)
    assert game.table(members, summary=True, where="n < 0 or n >= 0 # all").positions == len(
        members
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g: g.solve(1, 2), "too many inputs"),
        (lambda g: g.solve(m=1), "no input or field `m`"),
        (lambda g: g.solve(), "n is missing"),
        (lambda g: g.plot(range(1, 9, 2)), "has a step"),
        (lambda g: g.table(range(1, 10**18, 10**17)), "too sparse"),
        (lambda g: g.table(range(1, 9), only="wins"), "option only"),
        (lambda g: g.period(limit=-1), "option limit"),
        (lambda g: g.solve(1, timeout=0), "timeout"),
        (lambda g: g.solve(1, memory="lots"), "memory"),
        (lambda g: g.solve(1, threads=0), "threads"),
        (lambda g: g.solve(1, engine="fast"), "engine"),
        (lambda g: g.using(time=1), "no setting"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(caniwin.InputError, match=cause):
        call(caniwin.game("divisor"))


def test_an_input_may_share_the_name_of_an_option_or_a_setting():
    game = caniwin.Game("param memory; state sum in 0..; move sum -= memory")
    with pytest.raises(caniwin.InputError, match="both an option and an input"):
        game.table(memory=2, sum=range(4))
    assert game.table(range(4), memory=2, summary=True, sum="sum").sums["win"] == 5


def test_an_error_marks_the_rules_and_pickles():
    with pytest.raises(caniwin.RulesError) as raised:
        caniwin.Game("state n in 0..\nmove n -= y")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.span.line, error.span.column) == ("rules", 2, 11)
    assert "move n -= y" in str(error)
    assert "^" in str(error)


def test_a_doubt_is_a_warning_at_the_callers_line():
    with pytest.warns(caniwin.InputWarning, match="xor") as caught:
        caniwin.Game("state n in 0..; move n -= x^2 for x in 0..1").solve(3)
    assert caught[0].filename == __file__
