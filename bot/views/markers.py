"""The first line of all that the bot posts. Old posts keep theirs, so the form never changes."""

import re

_MARKER = re.compile(r"<!-- onrecord:v1 ([\w:.-]+) -->")


def marked(kind: str, body: str) -> str:
    return f"<!-- onrecord:v1 {kind} -->\n{body}"


def marker_of(body: str) -> str | None:
    match = _MARKER.match(body)
    return match[1] if match else None
