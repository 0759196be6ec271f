"""The keywords that every command takes."""

from __future__ import annotations

import dataclasses
import numbers
import os
from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._errors import InputError

Observer = Callable[[int, int | None, str], object]
"""Gets the units done, the units in all if that is known, and what a unit is."""

Setting = bool | float | str | os.PathLike[str] | Observer | None


@dataclasses.dataclass(frozen=True)
class Resources:
    """What a job may use. None of it changes an answer."""

    threads: int | None = None
    memory: int | None = None
    timeout: float | None = None
    engine: str = "auto"
    checkpoint: str | None = None


@dataclasses.dataclass(frozen=True)
class Settings:
    misere: bool = False
    turn: int = 0
    progress: bool | Observer | None = None
    resources: Resources = Resources()

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        if not changes:
            return self
        own: dict[str, Any] = {}
        resources: dict[str, Any] = {}
        for name, value in changes.items():
            if name in _RESOURCES:
                resources[name] = None if value is None else _RESOURCES[name](value)
            else:
                own[name] = value
        if resources.get("engine", "") is None:
            resources["engine"] = "auto"
        changed = dataclasses.replace(self.resources, **resources)
        return dataclasses.replace(self, resources=changed, **own)


def _threads(count: object) -> int:
    if isinstance(count, numbers.Integral) and 1 <= int(count) < 2**32:
        return int(count)
    raise InputError(f"threads is a count from 1 up, not {count!r}")


def _memory(size: object) -> int:
    if bytes_ := _core.parse_size(str(size)):
        return bytes_
    raise InputError(f"memory is a number of bytes or a size such as '512MiB', not {size!r}")


def _timeout(seconds: object) -> float:
    if isinstance(seconds, numbers.Real) and float(seconds) > 0:
        return float(seconds)
    raise InputError(f"timeout is a number of seconds above 0, not {seconds!r}")


def _engine(name: object) -> object:
    if name in _core.engines():
        return name
    *others, last = map(repr, _core.engines())
    raise InputError(f"engine is {', '.join(others)} or {last}, not {name!r}")


def absolute_path(path: object) -> str:
    """A job may run later, in another folder."""
    if isinstance(path, str | os.PathLike):
        return os.path.abspath(path)
    raise InputError(f"expected the path of a file, not {path!r}")


_RESOURCES: dict[str, Callable[[object], object]] = {
    "threads": _threads,
    "memory": _memory,
    "timeout": _timeout,
    "engine": _engine,
    "checkpoint": absolute_path,
}

NAMES = ("misere", "turn", "progress", *_RESOURCES)
