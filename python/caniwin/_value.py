"""Partisan values. The solver does their arithmetic, as sums of `value:` games."""

from __future__ import annotations

import math
import numbers
from fractions import Fraction
from typing import Any, Literal

from . import _html
from ._errors import InputError
from ._job import Job, write_request
from ._record import Record, Result


class Thermograph(Record):
    """The corners of each wall as `[tax, stop]`. A notebook draws it."""

    left: list[list[str]]
    right: list[list[str]]

    def __init__(self, data: dict[str, Any], text: str) -> None:
        super().__init__(data)
        self._value = text

    def _repr_svg_(self) -> str:
        return (_evaluate(self._value, output="thermograph.svg")._file or b"").decode()


class Value(Result):
    """A canonical form. It adds, subtracts and compares with values and dyadic numbers.

    The order is partial: where neither `a <= b` nor `a >= b`, whoever starts wins `a - b`.
    """

    value: str
    class_: Literal["L", "R", "N", "P"]
    mean: str
    temperature: str
    left_stop: str
    right_stop: str
    atomic_weight: str | None
    output: str | None

    @property
    def thermograph(self) -> Thermograph:
        """Both stops, for each tax on moving."""
        return Thermograph(self["thermograph"], self.value)

    def __add__(self, other: Operand) -> Value:
        return _combine(self, "+", other)

    def __radd__(self, other: Operand) -> Value:
        return _combine(other, "+", self)

    def __sub__(self, other: Operand) -> Value:
        return _combine(self, "-", other)

    def __rsub__(self, other: Operand) -> Value:
        return _combine(other, "-", self)

    def __neg__(self) -> Value:
        return _combine(0, "-", self)

    def __gt__(self, other: Operand) -> bool:
        return (self - other).class_ == "L"

    def __ge__(self, other: Operand) -> bool:
        return (self - other).class_ in ("L", "P")

    def __lt__(self, other: Operand) -> bool:
        return (self - other).class_ == "R"

    def __le__(self, other: Operand) -> bool:
        return (self - other).class_ in ("R", "P")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value):
            return self.value == other.value
        return isinstance(other, numbers.Real) and self._key() == other

    def __hash__(self) -> int:
        return hash(self._key())

    def __bool__(self) -> bool:
        return self.class_ != "P"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"caniwin.value({self.value!r})"

    def _repr_html_(self) -> str:
        picture = self.thermograph._repr_svg_().encode()
        return _html.text(self._text) + _html.image(picture, "image/svg+xml", "thermograph")

    def _key(self) -> Fraction | str:
        """Equal values have the same canonical form, and a number equals Python's own."""
        try:
            return Fraction(self.value)
        except ValueError:
            return self.value


Operand = Value | float | Fraction


def value(form: str | Operand) -> Value:
    """Reads a value such as `"{2|-1/2}"` or `"^*"`, or makes one of a number."""
    text = form if isinstance(form, str) else _written(form)
    if text is None:
        raise InputError(f"a value is a string or a number, not {form!r}")
    return _evaluate(text)


def _written(operand: object) -> str | None:
    if isinstance(operand, Value):
        return operand.value
    if isinstance(operand, numbers.Rational):
        return str(Fraction(int(operand.numerator), int(operand.denominator)))
    if isinstance(operand, float) and math.isfinite(operand):
        return str(Fraction(operand))
    return None


def _combine(first: object, sign: str, second: object) -> Value:
    left, right = _written(first), _written(second)
    if left is None or right is None:
        return NotImplemented  # type: ignore[no-any-return]
    return _evaluate(f"({left}) {sign} ({right})")


def _evaluate(text: str, **options: str) -> Value:
    request = {"command": "value", "words": [f"value:{text}"], **options}
    return Job(write_request(request), Value).run()
