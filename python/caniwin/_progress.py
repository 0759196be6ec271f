"""Shows how far a long call has come, in a notebook or on a terminal."""

from __future__ import annotations

import sys
import time
from html import escape
from typing import Any

from ._settings import Observer

_QUIET_SECONDS = 0.4
_SECONDS_BETWEEN_UPDATES = 0.2


class ProgressDisplay:
    """Follows the `progress` setting. It appears after a moment, and leaves nothing when closed."""

    def __init__(self, setting: bool | Observer | None) -> None:
        self._setting = setting
        self._due = time.monotonic() + _QUIET_SECONDS
        self._notebook_display: Any = None
        self._width = 0

    def __call__(self, done: int, total: int | None, unit: str) -> None:
        if callable(self._setting):
            self._setting(done, total, unit)
        elif self._setting is not False and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            self._show(done, total, unit)

    def _show(self, done: int, total: int | None, unit: str) -> None:
        text = f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}"
        if _is_in_notebook():
            self._show_in_notebook(text, done, total)
        elif sys.stderr and (self._setting or sys.stderr.isatty()):
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._notebook_display:
            self._notebook_display.update({"text/plain": ""}, raw=True)
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)

    def _show_in_notebook(self, text: str, done: int, total: int | None) -> None:
        extent = f'value="{done}" max="{total}"' if total else ""
        shown = {"text/plain": text, "text/html": f"<progress {extent}></progress> {escape(text)}"}
        if self._notebook_display:
            self._notebook_display.update(shown, raw=True)
        else:
            display = sys.modules["IPython.display"].display
            self._notebook_display = display(shown, raw=True, display_id=True)


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
