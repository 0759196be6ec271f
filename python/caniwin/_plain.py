"""The containers that an input may be, as plain lists.

Only known types are opened, since iterating over any other may give something else than its
content: the labels of a DataFrame, the keys of a dictionary, the codes in bytes.
"""

from __future__ import annotations

import array
import collections
import itertools
import re
import sys
from collections.abc import Iterator, Sequence, Set, ValuesView
from typing import Any

from ._errors import InputError, InputTypeError

NETWORKX_VIEWS = "networkx.classes.reportviews"
_MOST_ITEMS = 10**7
# Large inputs are made of these, so they are told first.
_PLAIN = (int, str, list, tuple)
_COLLECTIONS = (Sequence, Set, ValuesView, Iterator, array.array)
_STRINGS = (str, collections.UserString, bytes, bytearray, memoryview)
# What pandas.read_csv makes of a first row that is no header, and of a saved index.
_ACCIDENTAL_LABEL = re.compile(r"[-\s\d.,;]*\d[\s,;]*|Unnamed: \d+")


def expected(what: str, value: object) -> InputTypeError:
    shown = " ".join(repr(value)[:200].split())[:60]
    return InputTypeError(f"expected {what}, not {shown} (of type {type(value).__name__})")


def is_from(module: str, classes: str, value: object) -> bool:
    """Whether it is of one of the classes. A library that isn't imported has made no value."""
    library = sys.modules.get(module)
    return library is not None and any(
        isinstance(value, getattr(library, name)) for name in classes.split()
    )


def is_array(value: object) -> bool:
    """Whether it is one of NumPy's or pandas' containers, which have a `shape`."""
    return (
        is_from("numpy", "ndarray", value)
        or is_from("pandas", "DataFrame Series Index", value)
        or is_from("pandas.api.extensions", "ExtensionArray", value)
    )


def is_collection(value: object) -> bool:
    if isinstance(value, _COLLECTIONS):
        return not isinstance(value, _STRINGS)
    if type(value) in _PLAIN:
        return False
    return is_array(value) or is_from(NETWORKX_VIEWS, "OutEdgeDataView", value)


def is_unordered(value: object) -> bool:
    """The views of a dictionary or a graph are sets too, but have an order."""
    return isinstance(value, set | frozenset)


def scalar(value: Any) -> Any:
    """One of NumPy's single values as Python's, with None for a masked one. Others stay."""
    if type(value) in _PLAIN:
        return value
    if is_from("numpy", "generic ndarray", value) and value.ndim == 0:
        return _content_of_array(value)
    return value


def items(value: Any, what: str) -> list[Any]:
    """The items of a collection, or the rows of a table. `what` is for the error."""
    value = scalar(value)
    if type(value) in (list, tuple):
        found = list(value)
    elif is_array(value):
        found = _content_of_array(value)
    elif is_collection(value):
        # An iterator may never end.
        found = list(itertools.islice(value, _MOST_ITEMS + 1))
    else:
        raise expected(what, value)
    if len(found) > _MOST_ITEMS:
        raise InputError("an input has at most 10 million items")
    if not found and isinstance(value, Iterator):
        raise InputError("this iterator is empty, and may be used up: make a list of it first")
    return found


def _content_of_array(value: Any) -> Any:
    if is_from("pandas", "DataFrame", value):
        return _rows_of_frame(value)
    if is_from("pandas", "Series", value):
        _refuse_accidental(value.name)
    # `tolist` would make integers of some times.
    if value.dtype.kind in "mM":
        raise expected("integers rather than times", value)
    return value.tolist()


def _rows_of_frame(frame: Any) -> list[Any]:
    for label in frame.columns:
        _refuse_accidental(label)
    if len(frame) == 0 and len(frame.columns) > 0:
        raise InputError(
            "this DataFrame has labels but no rows: read a file of one line with header=None, "
            "or pass [] if it is meant to be empty"
        )
    return list(frame.itertuples(index=False, name=None))


def _refuse_accidental(label: object) -> None:
    if isinstance(label, str) and _ACCIDENTAL_LABEL.fullmatch(label):
        raise InputError(
            f"the column {label!r} may come from a file's first row or its index: read it with "
            "header=None or index_col=0, or pass .to_numpy() if the cells are as meant"
        )
