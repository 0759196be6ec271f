"""One game, with the inputs that have been given to it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import InputError
from ._job import Job, write_request
from ._record import Result, read_json
from ._words import Declaration, Word, Written, write


@dataclasses.dataclass(frozen=True)
class Part:
    """One game of a sum, with the inputs given so far."""

    name: str
    word: str | None
    """What names the game in a request. None for rules that have no name."""
    is_built_in: bool
    """Whether the solver knows the rules by that word."""
    rules: str
    inputs: tuple[str, ...]
    declarations: Mapping[str, Declaration]
    given: Mapping[str, Written]

    @staticmethod
    def of_rules(rules: str) -> Part:
        return _describe(write_request({"command": "games", "rules": rules}), None)

    @staticmethod
    def named(word: str) -> Part:
        # All the games of `octal:0.??` have the same inputs.
        is_open_code = word.lower().startswith(("octal:", "hex:")) and "?" in word
        name = word.replace("?", "0") if is_open_code else word
        request = write_request({"command": "games", "name": name}, names_files=True)
        # The rules of `subtract:@FILE` stand for it, so that the file is read only once.
        part = _describe(request, None if ":@" in word else word)
        return dataclasses.replace(part, name=word) if is_open_code else part

    def is_waiting_for(self, name: str) -> bool:
        return name in self.inputs and name not in self.given

    def at(self, values: Sequence[Any], named: Mapping[str, Any]) -> Part:
        """None leaves an input free."""
        if not values and not named:
            return self
        for name in named:
            if name not in self.declarations:
                known = ", ".join(self.declarations)
                raise InputError(f"{self.name} has no input or field `{name}`; it has {known}")
        taken = self.given.keys() | named.keys()
        free = [it.name for it in self.declarations.values() if it.positional]
        free = [name for name in free if name not in taken]
        if len(values) > len(free):
            left = ", ".join(free) or "none"
            raise InputError(f"too many inputs for {self.name}: those left to give are {left}")
        given = dict(self.given)
        for name, value in (*zip(free, values, strict=False), *named.items()):
            if value is None:
                given.pop(name, None)
            else:
                given[name] = write(self.declarations[name], value)
        return dataclasses.replace(self, given=given)

    def input_words(self) -> list[Word]:
        """In declared order, however they were given."""
        given = (self.given[name] for name in self.declarations if name in self.given)
        return [word for written in given for word in written.words]


def _describe(request: str, word: str | None) -> Part:
    found = Job(request, Result).run()
    declarations = {
        it["name"]: Declaration(it["name"], it["kind"], it["positional"])
        for it in found["declarations"]
    }
    is_built_in = word is not None and not read_json(request)["files"]
    inputs = tuple(found["inputs"])
    return Part(found["name"], word, is_built_in, found["rules"], inputs, declarations, {})
