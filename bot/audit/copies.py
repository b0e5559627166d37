"""Find private text that is not under a record's heading: handoffs, and records as JSON rows."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from bot.audit.detections import Detection, id_unless_secret
from bot.audit.prefilter import may_hold_handoff, may_hold_private
from bot.audit.text_hashes import hash_parts
from bot.contract.handoff import NEXT_STEPS, STATE, read_handoff
from bot.contract.ids import ID
from bot.contract.text import content_hash, unwrap

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_FLAT_OBJECT = re.compile(rf'\{{\s*+(?=")(?:[^{{}}"]++|{_STRING})*+\}}')


def copies_in(text: str, tagged: Collection[str]) -> Iterator[Detection]:
    """Search a text and the JSON strings in it. A row that a tag names is reported by the tag."""
    if may_hold_handoff(text.encode(errors="replace")) and "\n" in text.strip():
        handoff = read_handoff(text)
        # A blank form says `private` too.
        is_filled = handoff.text(STATE) or handoff.text(NEXT_STEPS)
        if handoff.has_the_form and handoff.says_private and is_filled:
            yield Detection("handoff", handoff.hash[:8], handoff.hash)
    for row in _decoded(_FLAT_OBJECT.findall(text) if "recorded_at" in text else ()):
        name, statement = str(row.get("id")), str(row.get("statement") or "")
        is_record = ID.fullmatch(name) and statement and "recorded_at" in row
        if is_record and row.get("visibility") == "private" and name not in tagged:
            parts = hash_parts(map(unwrap, statement.split("\n\n")))
            hashed = content_hash("row", name, *parts)
            yield Detection("record", id_unless_secret(name), hashed, part_hashes=parts)
    for inner in _decoded([each for each in re.findall(_STRING, text) if "\\" in each]):
        yield from copies_in(inner, tagged)


def _decoded(literals: Collection[str]) -> Iterator[Any]:
    for literal in literals:
        if may_hold_private(literal.encode(errors="replace")):
            with suppress(ValueError, RecursionError):
                yield json.loads(literal)
