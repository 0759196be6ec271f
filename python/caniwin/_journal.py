"""The file of a scan: a header, then one line of JSON for each job that has finished."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import hashlib
import io
import json
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._core import LockedFile
from ._errors import InputError, SystemFailure
from ._job import Job
from ._record import read_json
from ._words import spell

if TYPE_CHECKING:
    from ._core import Reply

_VERSION = 1
_HEADER = b'{"caniwin_scan": %d}\n' % _VERSION
_LONGEST_HEADER = 100

_open_files: set[LockedFile] = set()


def _disown_files() -> None:
    """A pool's forked workers outlive a scan that is killed, and must not keep its lock."""
    while _open_files:
        _open_files.pop().disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_files)


def key_of(job: Job[Any]) -> str:
    """The same for the same question, whatever the budget and the order of keywords."""
    # Version 1 hashes the request in words and files alone.
    request = json.loads(job._request)
    request["words"] = [spell(word) for word in request["words"]]
    if isinstance(request.get("heaps"), list):
        request["files"]["the heaps"] = json.dumps(request["heaps"])
        request["heaps"] = "the heaps"
    question = json.dumps([request, job._resources.engine], sort_keys=True)
    return hashlib.sha256(question.encode()).hexdigest()[:32]


def budget_of(job: Job[Any]) -> dict[str, Any]:
    return {"timeout": job._resources.timeout, "memory": job._resources.memory}


@dataclasses.dataclass(frozen=True)
class Finished:
    """One line."""

    key: str
    label: str
    """For people."""
    budget: dict[str, Any]
    reply: Reply

    def encode(self) -> bytes:
        reply = self.reply
        line = {
            "job": self.key,
            "command": self.label,
            "budget": self.budget,
            "response": reply["json"],
            "text": reply["text"],
            "file": None if reply["file"] is None else _pack(reply["file"]),
            "columns": [_converted(column, _pack) for column in reply["columns"]],
            "cut_short": reply["cut_short"],
        }
        return json.dumps(line).encode() + b"\n"

    @staticmethod
    def decode(line: bytes) -> Finished:
        stored = json.loads(line)
        read_json(stored["response"])
        reply: Reply = {
            "json": stored["response"],
            "text": stored["text"],
            "file": None if stored["file"] is None else _unpack(stored["file"]),
            "columns": [_converted(column, _unpack) for column in stored["columns"]],
            "cut_short": stored["cut_short"] if "cut_short" in stored else _seems_cut_short(stored),
        }
        return Finished(stored["job"], stored["command"], stored["budget"], reply)


class Journal:
    """An open file, which no other scan can open.

    Only a last line that was cut off is ever removed from it.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self.finished: dict[str, Finished] = {}
        """The latest line of each job."""
        try:
            self._file = LockedFile(path)
        except BlockingIOError:
            advice = "wait for that to end, or name another file"
            raise InputError(f"another scan has {path} open: {advice}") from None
        except OSError as error:
            raise SystemFailure(f"cannot open {path}: {error}") from None
        _open_files.add(self._file)
        try:
            self._read()
        except BaseException:
            self.close()
            raise

    def append(self, line: bytes) -> None:
        with self._naming_the_file("write"):
            self._file.append(line)

    def close(self) -> None:
        _open_files.discard(self._file)
        self._file.close()

    @contextlib.contextmanager
    def _naming_the_file(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SystemFailure(f"cannot {action} {self._path}: {error}") from None

    def _read(self) -> None:
        with self._naming_the_file("read"):
            # The wrong file may be huge, so its start is looked at first.
            start = self._file.read(_LONGEST_HEADER)
            if not start:
                self.append(_HEADER)
                return
            self._check_header(start.partition(b"\n")[0])
            content = self._file.read(sys.maxsize)
        lines = io.BytesIO(content)
        lines.readline()
        for number, line in enumerate(lines, 2):
            try:
                if line.strip():
                    finished = Finished.decode(line)
                    self.finished[finished.key] = finished
            except (ValueError, KeyError, TypeError, AttributeError, zlib.error):
                if line.endswith(b"\n"):
                    advice = "remove that line to have its job run again"
                    raise InputError(f"{self._path}, line {number} is damaged: {advice}") from None
                with self._naming_the_file("write"):
                    self._file.truncate(len(content) - len(line))
                return
        # An editor may have taken the last line end away.
        if not content.endswith(b"\n"):
            self.append(b"\n")

    def _check_header(self, line: bytes) -> None:
        try:
            version = json.loads(line)["caniwin_scan"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._path} is not the file of a scan") from None
        if version != _VERSION:
            raise InputError(f"{self._path} has version {version}, which needs a later caniwin")


def _seems_cut_short(stored: Mapping[str, Any]) -> bool:
    """For a line that doesn't say."""
    response = read_json(stored["response"])
    is_over_budget = response.get("error", {}).get("kind") in ("time", "memory")
    has_open_period = any(row["period"] is None for row in response.get("rows", ()))
    outcomes = (column for column in stored["columns"] if column["name"] == "outcome")
    has_unknown_row = any("unknown" in read_json(column["labels"]) for column in outcomes)
    return is_over_budget or has_open_period or has_unknown_row


def _converted(column: Mapping[str, Any], convert_bytes: Callable[[Any], object]) -> Any:
    return {
        "name": column["name"],
        "entries": convert_bytes(column["entries"]),
        "width": column["width"],
        "labels": column["labels"],
        "missing": convert_bytes(column["missing"]),
    }


def _pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 1)).decode()


def _unpack(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))
