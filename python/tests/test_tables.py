import tracemalloc

import numpy
import pandas
import pytest

import caniwin

CYCLE = "state n in 0..3; move n = 0 if n == 1; move n = 5 - n if n > 1"


def test_columns_have_the_rows_values_and_machine_types():
    table = caniwin.game("divisor").table(range(1, 200), grundy=True, column={"odd": "n % 2 == 1"})
    frame, arrays = table.to_pandas(), table.to_numpy()
    assert list(map(str, frame.dtypes)) == ["int64", "category", "int64", "bool"]
    assert frame.to_dict("records") == table.rows
    for name in table.columns:
        assert arrays[name].tolist() == [row[name] for row in table]
    assert (table[-1].n, table["n"][-1]) == (199, 199)
    frame.loc[0, "n"] = arrays["n"][0] = -1
    assert table.to_numpy()["n"][0] == 1


def test_a_gap_is_a_missing_value():
    table = caniwin.Game(CYCLE).table(range(4), remoteness=True)
    assert [row.remoteness for row in table] == [0, 1, None, None]
    assert table.to_numpy()["remoteness"].tolist() == [0, 1, None, None]
    assert table.to_pandas()["remoteness"].equals(pandas.Series([0, 1, None, None], dtype="Int64"))


def test_lists_and_values_are_columns_too():
    table = caniwin.game("nim").table(range(3), value=True, column={"take": "winning(x)"})
    assert table.to_pandas()["take"].tolist() == [[], [1], [2]]
    assert table.to_numpy()["value"].tolist() == ["0", "*", "*2"]


def test_an_empty_table_keeps_its_columns():
    frame = caniwin.game("divisor").table(range(1, 9), only="draw").to_pandas()
    assert (list(frame.columns), len(frame)) == (["n", "outcome"], 0)


def test_no_object_is_made_for_each_row():
    rows = 10**6
    tracemalloc.start()
    frame = caniwin.game("divisor").table(range(1, rows + 1), grundy=True).to_pandas()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2.5 * 8 * frame.size
    assert numpy.array_equal(frame.outcome == "win", frame.n % 2 == 0)


def test_a_table_keeps_to_its_memory_and_says_what_it_had():
    with pytest.raises(caniwin.MemoryBudgetError) as raised:
        caniwin.game("divisor").table(range(1, 10**12), memory="20M")
    assert raised.value.partial.rows[1] == {"n": 2, "outcome": "win"}


def test_keep_going_leaves_rows_unknown():
    game = caniwin.Game("state n in 0..; move n += 1 if n > 1; move n = 0 if n == 1")
    table = game.table(range(3), keep_going=True, timeout=0.5, remoteness=True)
    assert table.to_pandas().outcome.tolist() == ["loss", "win", "unknown"]
    assert table.rows[2].remoteness is None


@pytest.mark.parametrize("edge", [2**7, 2**15, 2**31])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_column_widens_without_changing_its_rows(edge, sign):
    wanted = [-1, 1, sign * (edge - 1), sign * edge, sign * (edge + 1), -(2**63) + 1]
    table = caniwin.game("nim").table(range(6), column={"v": f"{wanted}[n]"})
    assert [row.v for row in table] == table.to_pandas().v.tolist() == wanted
