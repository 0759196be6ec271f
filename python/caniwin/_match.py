"""A game against the perfect player."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from . import _html
from ._errors import InputError
from ._record import Record, Result
from ._results import Hint, Nested, Offer, Prospect

Side = Literal["first", "second"]
MoveIds = list[dict[str, Any]]
Step = Callable[[MoveIds, object], Result]
"""Answers a `play` request with these `moves` and this `ask`."""


class Match(Record):
    """A game in progress, in which it is your turn unless it is over. `Game.play` starts one."""

    position: str
    parts: list[dict[str, Any]]
    turn: Side
    moves: list[Offer]
    """Your moves, up to a thousand."""
    more_moves: bool
    reply: Offer | None
    """The move that the opponent has just made."""
    shortest_line: bool
    """False if that may not be the fastest win or the slowest loss."""
    forfeit: str | None
    """Why a strategy had no reply, which loses it the game."""
    shared_total: bool | None
    result: Prospect | None
    """Once the game is over, its result for the side whose `turn` it is."""
    _nested: ClassVar[Nested] = {"moves": Offer, "reply": Offer, "result": Prospect}

    def __init__(self, step: Step, side: Side) -> None:
        self._step = step
        self._side = side
        self._earlier: list[tuple[MoveIds, dict[str, Any], str]] = []
        self._reach([])

    @property
    def is_over(self) -> bool:
        """Whether there is a `result` or a `forfeit`."""
        return self.result is not None or self.forfeit is not None

    def move(self, move: Offer | str | int) -> Match:
        """Makes your move, and then the opponent's.

        It is one of `moves`, a hint, or as typed on the command line: `3`, `"x = 3"`, a name.
        """
        if self.is_over:
            raise InputError("the game is over")
        before = (self._played, self._data, self._text)
        self._reach([*self._played, self._identify(move)])
        self._earlier.append(before)
        return self

    def hint(self) -> Hint:
        """Your best move, and what it leads to."""
        if self.is_over:
            raise InputError("the game is over")
        return Hint(self._step(self._played, "hint")["hint"])

    def undo(self) -> Match:
        """Takes back your last move, and the reply to it."""
        if not self._earlier:
            raise InputError("there is nothing to undo")
        self._played, self._data, self._text = self._earlier.pop()
        return self

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return _html.boards(self.parts) + _html.text(self._text)

    def _identify(self, move: Offer | str | int) -> dict[str, Any]:
        if isinstance(move, Offer):
            return move.id
        meant = [Offer(it) for it in self._step(self._played, {"typed": str(move)})["moves"]]
        if len(meant) > 1:
            some = "; ".join(offer.text for offer in meant[:5])
            raise InputError(f"`{move}` could be any of {len(meant)} moves, such as {some}")
        return meant[0].id

    def _reach(self, played: MoveIds) -> None:
        """Goes on from these moves to the user's next turn. After an error, nothing has changed."""
        shown = self._step(played, "position")
        said, answer = [], {}
        while shown["turn"] != self._side and shown["result"] is None:
            opponent = self._step(played, "reply")
            said.append(str(opponent))
            answer = {key: opponent[key] for key in ("reply", "forfeit", "shortest_line")}
            if not opponent["reply"]:
                break
            played = [*played, opponent["reply"]["id"]]
            shown = self._step(played, "position")
        if answer.get("forfeit") is None:
            said.append(str(shown))
        listed = self._step(played, "moves") if shown["more_moves"] else shown
        self._played, self._data, self._text = played, listed._data | answer, "\n".join(said)
