"""Writes a command on a sum of parts as a request."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import InputError
from ._job import write_request
from ._part import Part
from ._settings import Settings
from ._words import Word, read_list

# A step is a filter on all the integers between a range's ends, so a sparse one can't be long.
_SPARSE_STEP = 100
_LONGEST_SPARSE_RANGE = 10**9


def build_request(
    command: str, parts: Sequence[Part], settings: Settings, options: Mapping[str, Any]
) -> str:
    """Options that are None or False are left out, so equal commands have equal requests."""
    options = {**options, "misere": settings.misere, "turn": settings.turn or None}
    request = {"command": command, **_subject(parts)}
    request |= {key: it for key, it in options.items() if it is not None and it is not False}

    if conditions := _step_conditions(parts, command):
        # The user's own condition comes last, as it may end in a comment.
        own = request.get("where", "true")
        request["where"] = f"false if not ({' and '.join(conditions)}) else {own}"

    names_files = any(it.names_file for part in parts for it in part.given.values())
    for key in ("heaps", "cases"):
        content = request.get(key)
        if isinstance(content, os.PathLike):
            request[key], names_files = os.path.abspath(content), True
        elif key == "heaps" and content is not None:
            request[key] = read_list(content)
        elif content is not None:
            request[key], request["files"]["the cases"] = "the cases", content
    return write_request(request, names_files)


def _subject(parts: Sequence[Part]) -> dict[str, Any]:
    """The keys of a request that say what it is about."""
    if len(parts) == 1 and parts[0].word is None:
        return {"rules": parts[0].rules, "words": parts[0].input_words(), "files": {}}
    words: list[Word] = []
    files: dict[str, str] = {}
    # Equal rules share a name, so that the solver knows them for one game.
    names: dict[str, str] = {}
    for place, part in enumerate(parts, 1):
        name = part.word if part.word and part.word not in files else f"part{place}.game"
        if not part.is_built_in:
            name = names.setdefault(part.rules, name)
            files[name] = part.rules
        words += [name, *part.input_words(), "+"]
    return {"words": words[:-1], "files": files}


def _step_conditions(parts: Sequence[Part], command: str) -> list[str]:
    """Conditions for `where` that leave only the members of ranges with a step."""
    conditions = []
    for name, written in (given for part in parts for given in part.given.items()):
        members = written.members
        if members is None:
            continue
        if command != "table" or len(parts) > 1:
            fault = "has a step" if members else "is empty"
            raise InputError(
                f"input {name}: {members} {fault}, which only a table of one game takes"
            )
        if (
            members
            and members.step > _SPARSE_STEP
            and members[-1] - members[0] > _LONGEST_SPARSE_RANGE
        ):
            raise InputError(
                f"input {name}: {members} is too sparse for a table; solve each member"
            )
        residue = members.start % members.step
        conditions.append(f"{name} % {members.step} == {residue}" if members else "false")
    return conditions
