"""The file of a scan: a header, then one line of JSON for each job that has finished."""

from __future__ import annotations

import base64
import dataclasses
import hashlib
import json
import os
import zlib
from typing import TYPE_CHECKING, Any, BinaryIO

from ._errors import InputError, SystemFailure
from ._job import Job, write_file
from ._record import read_json

if TYPE_CHECKING:
    from ._core import Reply

_VERSION = 1
_HEADER = b'{"caniwin_scan": %d}\n' % _VERSION


def key_of(job: Job[Any]) -> str:
    """The same for the same question, whatever the budget and the order of keywords."""
    question = json.dumps([read_json(job._request), job._resources.engine], sort_keys=True)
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
            "columns": [
                {
                    "name": column["name"],
                    "entries": _pack(column["entries"]),
                    "width": column["width"],
                    "labels": column["labels"],
                    "missing": _pack(column["missing"]),
                }
                for column in reply["columns"]
            ],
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
            "columns": [
                {
                    "name": column["name"],
                    "entries": _unpack(column["entries"]),
                    "width": column["width"],
                    "labels": column["labels"],
                    "missing": _unpack(column["missing"]),
                }
                for column in stored["columns"]
            ],
        }
        return Finished(stored["job"], stored["command"], stored["budget"], reply)


class Journal:
    """An open file. Only a last line that was cut off is ever removed from it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.finished: dict[str, Finished] = {}
        """The latest line of each job."""
        try:
            if not os.path.exists(path) or os.path.getsize(path) == 0:
                write_file(path, _HEADER)
            with open(path, "rb+") as file:
                self._read(file)
        except OSError as error:
            raise SystemFailure(f"cannot open {path}: {error.strerror}") from None

    def append(self, line: bytes) -> None:
        try:
            with open(self._path, "ab") as file:
                file.write(line)
        except OSError as error:
            raise SystemFailure(f"cannot write {self._path}: {error.strerror}") from None

    def _read(self, file: BinaryIO) -> None:
        self._check_header(file.readline(100))
        for number, line in enumerate(iter(file.readline, b""), 2):
            try:
                if line.strip():
                    finished = Finished.decode(line)
                    self.finished[finished.key] = finished
            except (ValueError, KeyError, TypeError, zlib.error):
                if line.endswith(b"\n"):
                    advice = "remove that line to have its job run again"
                    raise InputError(f"{self._path}, line {number} is damaged: {advice}") from None
                file.truncate(file.tell() - len(line))
                break
        # An editor may have taken the last line end away.
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            file.write(b"\n")

    def _check_header(self, line: bytes) -> None:
        try:
            version = json.loads(line)["caniwin_scan"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._path} is not the file of a scan") from None
        if version != _VERSION:
            raise InputError(f"{self._path} has version {version}, which needs a later caniwin")


def _pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 1)).decode()


def _unpack(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))
