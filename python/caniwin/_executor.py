"""Calls on an executor that stop when nobody waits for them, even once they are running."""

from __future__ import annotations

import os
import queue
import sys
import tempfile
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, runtime_checkable

from ._errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")
Heartbeat = Callable[..., None]
"""Raises once the call is no longer wanted."""


@runtime_checkable
class Cluster(Protocol):
    """A `Client` of Dask, whose own `submit` gives another kind of future."""

    def get_executor(self) -> Any: ...


def as_executor(given: Executor | Cluster) -> Executor:
    executor: Executor = given.get_executor() if isinstance(given, Cluster) else given
    if not hasattr(executor, "submit"):
        raise InputError(f"{given!r} is no executor; the name of a file goes in `file`")
    return executor


def as_they_end(
    executor: Executor, work: Callable[[T, Heartbeat], R], tasks: Sequence[T]
) -> Generator[tuple[T, Future[R]], None, None]:
    """Each task with its future, once that is done or cancelled. Closing this stops the rest."""
    # `as_completed` would wait for ever on a future that a pool cancels as it shuts down.
    ended: queue.SimpleQueue[Future[R]] = queue.SimpleQueue()
    waiting: dict[Future[R], tuple[T, Path]] = {}
    try:
        for task in tasks:
            stop_file = Path(tempfile.gettempdir(), f"caniwin-stop-{os.urandom(16).hex()}")
            future = executor.submit(_run, work, task, str(stop_file))
            waiting[future] = (task, stop_file)
            future.add_done_callback(ended.put)
        while waiting:
            future = ended.get()
            task, _ = waiting.pop(future)
            yield task, future
    finally:
        # All are cancelled first, so that no stopped call makes room for another.
        running = [future for future in waiting if not future.cancel()]
        for future in running:
            _, stop_file = waiting[future]
            _ask_to_stop(future, stop_file)


def _ask_to_stop(future: Future[Any], stop_file: Path) -> None:
    """A pool can't cancel what it has begun, but each of its workers can see a file."""
    stop_file.touch()
    future.add_done_callback(lambda _: stop_file.unlink(missing_ok=True))


def _run(work: Callable[[T, Heartbeat], R], task: T, stop_file: str) -> R:
    dask_task = _current_dask_task()

    def heartbeat(*_: object) -> None:
        is_cancelled = dask_task is not None and dask_task.state == "cancelled"
        if is_cancelled or os.path.exists(stop_file):
            raise InterruptedError("the scan has ended")

    heartbeat()
    return work(task, heartbeat)


def _current_dask_task() -> Any:
    """Dask tells a worker that a task is cancelled, but leaves it to the task to stop."""
    distributed = sys.modules.get("distributed")
    if distributed is None:
        return None
    try:
        worker = distributed.get_worker()
    except ValueError:
        return None
    return worker.state.tasks.get(worker.get_current_task())
