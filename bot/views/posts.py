"""Mark a post as the bot's, and fit its text to the forge's limit."""

import re
from collections.abc import Callable, Iterator

from bot.views.templates import render

# This hidden first line identifies a post as the bot's. It never changes.
_MARKER = re.compile(r"<!-- onrecord:v1 ([\w:.-]+) -->")
CONTINUED = "<!-- onrecord:continued -->"


def with_marker(kind: str, body: str) -> str:
    return f"<!-- onrecord:v1 {kind} -->\n{body}"


def marker_of(body: str) -> str | None:
    match = _MARKER.match(body)
    return match[1] if match else None


def paginate(text: str, most_bytes: int) -> list[str]:
    """Split Markdown into pages. Every page but the last holds `CONTINUED`."""
    pages: list[str] = []
    page: list[str] = []
    size = 0
    for piece, header in _pieces(text):
        length = len(piece.encode()) + 1
        if size + length > most_bytes:
            pages.append("\n".join([*page, "", render("continued.md"), CONTINUED]))
            page, size = [header], len(header.encode())
        page.append(piece)
        size += length
    return [*pages, "\n".join(page).strip()]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Yield the pieces that must stay together, each with the table header that it needs."""
    heading = ""
    for block in text.split("\n\n"):
        if block.startswith("#"):
            heading = f"{block}\n\n"
            continue
        lines = [block] if block.startswith("```") else block.split("\n")
        head = 3 if block.startswith("|") else 1
        yield heading + "\n".join(lines[:head]), ""
        yield from ((line, "\n".join(lines[: head - 1])) for line in lines[head:])
        yield "", ""
        heading = ""


def fitted(write: Callable[[int], str], most: int, most_bytes: int) -> str:
    """Call `write` with `most` items to a list, halving that number until the text fits."""
    while len((text := write(most)).encode()) > most_bytes and most:
        most //= 2
    return text
