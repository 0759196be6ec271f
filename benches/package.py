"""The speed of the Python package, beside its own command. `scripts/python bench` runs this."""

import functools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import caniwin

TAKE = "state n in 0..; move n -= x for x in [2, 3, 5]"
DIGITS = "state n in 0..; move n -= x for x in [1, n % 10 + 1, n // 10 % 10 + 1]"


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    """After one call that isn't counted."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def to_pandas(rules: str) -> object:
    """From the text of the rules, so that nothing is solved already."""
    return caniwin.Game(rules).table(range(1, 10**7 + 1), grundy=True).to_pandas()


def main() -> None:
    """Prints two tables in Markdown."""
    print("| A warm `solve` | Time |\n|---|--:|")
    for name, inputs in [("divisor", [10]), ("pick", [10, 12]), ("domineering", ["3x3"])]:
        seconds = median_seconds(functools.partial(caniwin.game(name).solve, *inputs), 5000)
        print(f"| `{name} {' '.join(map(str, inputs))}` | {seconds * 1e6:.0f} µs |")

    print(
        "\n| Ten million rows with Grundy values | To pandas | `table --summary` |\n|---|--:|--:|"
    )
    for name, rules in [
        ("divisor", caniwin.game("divisor").rules),
        ("take", TAKE),
        ("digits", DIGITS),
    ]:
        command = [sys.executable, "-m", "caniwin", "table", "-e", rules, "1..10^7"]
        command += ["--grundy", "--summary"]
        run = functools.partial(subprocess.run, command, check=True, capture_output=True)
        own, summary = (
            median_seconds(functools.partial(to_pandas, rules), 3),
            median_seconds(run, 3),
        )
        print(f"| {name} | {own:.2f} s | {summary:.2f} s |")


if __name__ == "__main__":
    main()
