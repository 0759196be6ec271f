"""What a contest problem is: rules, and a maker of inputs with their known answers."""

from collections.abc import Callable, Iterable
from random import Random

Case = tuple[str, object]
# Gives a number up to its first argument in a small run, and else about its second.
Upto = Callable[[int, int], int]
Maker = Callable[[Random, Upto], Case]
PROBLEMS: dict[str, tuple[str, Maker]] = {}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def problem(rules: str) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        PROBLEMS[make.__name__] = (rules, make)
        return make

    return register


def row(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) + "\n"


def tree(rng: Random, n: int) -> tuple[list[int], str]:
    """Each vertex's parent, from vertex 1 as the root, and the edges as text. Deep or bushy."""
    reach = rng.choice([2, n])
    parent = [0, 0] + [rng.randint(max(1, v - reach), v - 1) for v in range(2, n + 1)]
    return parent, "".join(row([parent[v], v]) for v in range(2, n + 1))


