"""What a notebook shows. All text is escaped here."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

_MOST_CELLS = 2500
_CELL = "width:1.8em;height:1.8em;padding:0;text-align:center;border:1px solid #8888"
# Translucent, so that they suit light and dark themes.
_SHADES = {"#": "#888a", "X": "#0072b255", "O": "#e69f0055"}


def text(content: str) -> str:
    return f'<pre style="white-space:pre-wrap">{escape(content)}</pre>'


def image(content: bytes, media_type: str, description: str) -> str:
    source = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return f'<img alt="{escape(description)}" src="{source}">'


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        # MathJax would read what stands between two dollars, except in code.
        return "".join(f"<{tag}><code>{escape(cell)}</code></{tag}>" for cell in cells)

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return f"<table><thead><tr>{line('th', header)}</tr></thead><tbody>{body}</tbody></table>"


def boards(parts: Iterable[Mapping[str, Any]]) -> str:
    """The boards among the fields of a position's parts, side by side. Empty if there is none."""
    drawn = "".join(_board(field) for part in parts for field in part.values() if _is_board(field))
    return drawn and f'<div style="display:flex;flex-wrap:wrap;gap:1em">{drawn}</div>'


def _is_board(field: object) -> bool:
    """In the JSON, nothing else is a list of strings."""
    if not (isinstance(field, list) and field and isinstance(field[0], str)):
        return False
    return len(field) * len(field[0]) <= _MOST_CELLS


def _board(rows: Sequence[str]) -> str:
    def cell(character: str) -> str:
        shade = _SHADES.get(character, "none")
        shown = "" if character == "." else escape(character)
        return f'<td style="{_CELL};background:{shade}">{shown}</td>'

    body = "".join(f'<tr style="background:none">{"".join(map(cell, row))}</tr>' for row in rows)
    return f'<table style="border-collapse:collapse;margin:0;font-family:monospace">{body}</table>'
