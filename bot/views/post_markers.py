"""Write and read the hidden first line that identifies a post as the bot's. It never changes."""

import re

_MARKER = re.compile(r"<!-- onrecord:v1 ([\w:.-]+) -->")


def with_marker(kind: str, body: str) -> str:
    return f"<!-- onrecord:v1 {kind} -->\n{body}"


def marker_of(body: str) -> str | None:
    match = _MARKER.match(body)
    return match[1] if match else None
