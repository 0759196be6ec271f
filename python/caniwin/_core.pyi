from collections.abc import Callable
from typing import TypedDict

from ._settings import Observer, Resources

VERSION: str

class Failure(Exception): ...

class PackedColumn(TypedDict):
    name: str
    entries: bytes
    width: int
    labels: str
    missing: bytes

class Reply(TypedDict):
    json: str
    text: str
    file: bytes | None
    columns: list[PackedColumn]

class Session:
    def __init__(self, z3: str | None) -> None: ...
    def respond(
        self,
        request: str,
        resources: Resources,
        observer: Observer,
        function: Callable[[str], int] | None,
    ) -> Reply: ...
    def forget(self) -> None: ...

def run_command(arguments: list[str]) -> int: ...
def parse_size(text: str) -> int | None: ...
def with_files(request: str) -> str: ...
def write_file(path: str, bytes: bytes) -> None: ...
