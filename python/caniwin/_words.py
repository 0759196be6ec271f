"""Python's values, written as the words of the command line."""

from __future__ import annotations

import dataclasses
import json
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any, Protocol, SupportsIndex, runtime_checkable

from ._errors import InputError

_MOST_ITEMS = 10**7


@dataclasses.dataclass(frozen=True)
class Bounds:
    """The length and items of a list or text that is free in `pattern`, `check` or `gen`."""

    length: int | range | None = None
    items: int | range | None = None


@runtime_checkable
class Network(Protocol):
    """A graph of networkx."""

    @property
    def nodes(self) -> Any: ...
    @property
    def edges(self) -> Any: ...
    def is_directed(self) -> bool: ...


Input = SupportsIndex | str | Iterable[Any] | os.PathLike[str] | Network | Bounds


@dataclasses.dataclass(frozen=True)
class Declaration:
    """A parameter or a field of the rules."""

    name: str
    kind: str
    positional: bool


@dataclasses.dataclass(frozen=True)
class Written:
    """One input."""

    words: tuple[str, ...]
    names_file: bool = False
    members: range | None = None
    """A rising range that is empty or has a step, so that the word covers more than it."""


def write(declaration: Declaration, value: Any) -> Written:
    name, kind = declaration.name, declaration.kind
    try:
        if isinstance(value, Bounds):
            bounds = {f"len({name})": value.length, f"{name}[]": value.items}
            given = ((left, bound) for left, bound in bounds.items() if bound is not None)
            return Written(tuple(f"{left}={_bound(bound)}" for left, bound in given))
        if isinstance(value, range) and kind == "int":
            return _write_range(name, value if value.step > 0 else value[::-1])
        word = _word(kind, value)
    except InputError as error:
        raise InputError(f"input {name}: {error}") from None
    return Written((f"{name}={word}",), word.startswith("@") and not word.startswith("@@"))


def _word(kind: str, value: Any) -> str:
    if kind == "int" and isinstance(value, int):
        return _integer(value)
    if isinstance(value, str):
        is_literal = kind in ("text", "board") and value.startswith("@")
        return f"@{value}" if is_literal else value
    if isinstance(value, os.PathLike):
        return f"@{os.path.abspath(value)}"
    if hasattr(value, "tolist"):
        value = value.tolist()
    return _WRITERS[kind](value)


def _write_range(name: str, rising: range) -> Written:
    if not rising:
        # A table of one row, which is then left out.
        return Written((f"{name}={_integer(rising.start)}",), members=rising)
    has_gaps = rising.step > 1 and rising[0] != rising[-1]
    word = f"{name}={_integer(rising[0])}..{_integer(rising[-1])}"
    return Written((word,), members=rising if has_gaps else None)


def _expected(what: str, value: object) -> InputError:
    return InputError(f"expected {what}, not {repr(value)[:60]}")


def _integer(value: Any) -> str:
    try:
        integer = operator.index(value)
    except TypeError:
        raise _expected("an integer", value) from None
    if not -(2**63) <= integer < 2**63:
        raise InputError(f"integers are signed 64-bit, but this has {integer.bit_length()} bits")
    return f"{integer:d}"


def _one_integer(value: Any) -> str:
    if isinstance(value, Iterable):
        raise _expected("an integer or a range (a sum of heaps goes in `heaps`)", value)
    return _integer(value)


def _bound(bound: int | range) -> str:
    if not isinstance(bound, range):
        return _integer(bound)
    if not bound or bound.step != 1:
        raise _expected("a range of consecutive integers", bound)
    return f"{_integer(bound[0])}..{_integer(bound[-1])}"


def _boolean(value: Any) -> str:
    if value not in (False, True):
        raise _expected("True or False", value)
    return "true" if value else "false"


def _text(value: Any) -> str:
    raise _expected("a string", value)


def _items(value: Any, what: str) -> list[Any]:
    # The edges of networkx are both a mapping and a set.
    is_dictionary = isinstance(value, Mapping) and not isinstance(value, Set)
    if is_dictionary or isinstance(value, str) or not isinstance(value, Iterable):
        raise _expected(what, value)
    # An iterator may never end.
    items = [item for item, _ in zip(value, range(_MOST_ITEMS + 1), strict=False)]
    if len(items) > _MOST_ITEMS:
        raise InputError("an input has at most 10 million items")
    return items


def write_list(value: Any) -> str:
    items = [_integer(item) for item in _items(value, "a collection of integers")]
    if isinstance(value, set | frozenset):
        items.sort(key=int)
    # With no space, `1,234` could be one number.
    return f"[{', '.join(items)}]"


def _grid(value: Any) -> str:
    return f"[{', '.join(map(write_list, _items(value, 'a list of lists')))}]"


def _board(value: Any) -> str:
    def cells(row: Any) -> str | list[str]:
        return row if isinstance(row, str) else [str(cell) for cell in _items(row, "a row")]

    return json.dumps([cells(row) for row in _items(value, "a string or a list of rows")])


def _vertex(value: Any) -> str:
    if not hasattr(value, "__index__") or value < 0:
        advice = "as networkx.convert_node_labels_to_integers makes them"
        raise _expected(f"vertices that are integers from 0 up, {advice}", value)
    return _integer(value)


def _edge_or_vertex(value: Any) -> str:
    if not isinstance(value, Iterable):
        return _vertex(value)
    ends = _items(value, "an edge")
    if len(ends) != 2:
        raise _expected("an edge of two vertices", value)
    return "-".join(map(_vertex, ends))


def _graph(value: Any) -> str:
    if isinstance(value, Network):
        value = [*map(int, map(_vertex, value.nodes)), *value.edges()]
    return "".join(f"{_edge_or_vertex(item)};" for item in _items(value, "a list of edges")) or "[]"


def _digraph(value: Any) -> str:
    is_undirected = isinstance(value, Network) and not value.is_directed()
    return _graph(value.to_directed() if is_undirected else value)


_WRITERS: dict[str, Callable[[Any], str]] = {
    "int": _one_integer,
    "bool": _boolean,
    "text": _text,
    "list": write_list,
    "set": write_list,
    "grid": _grid,
    "board": _board,
    "graph": _graph,
    "tree": _graph,
    "digraph": _digraph,
}
