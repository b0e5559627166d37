"""Tell whether an earlier text is contained in a later one, from its hashes alone."""

import hashlib
import re
from collections import deque
from collections.abc import Iterable

from bot.contract.records import Record
from bot.contract.text import unwrap
from bot.contract.values import READERS

_WORD_START = re.compile(r"(?<![A-Za-z0-9])\S")
# `superseded_by` only repeats the status.
_FIELDS = [name for name in READERS if name not in ("visibility", "superseded_by")]


def hash_parts(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{len(part)}:{_hash(part)}" for part in parts if part))


def is_contained_in(part_hashes: Iterable[str], parts: list[str]) -> bool:
    whole = set(hash_parts(parts))
    missing = [entry for entry in part_hashes if entry not in whole]
    if not missing:
        return True
    text = unwrap(" ".join(parts))
    starts = deque(match.start() for match in _WORD_START.finditer(text))
    for entry in missing:
        length, _, wanted = entry.partition(":")
        hashes = (_hash(text[start : start + int(length)]) for start in starts)
        found = next((count for count, hashed in enumerate(hashes) if hashed == wanted), None)
        if found is None:
            return False
        # Parts seldom change their order, so the search goes on from here.
        starts.rotate(-found)
    return True


def record_parts(record: Record) -> list[str]:
    parts = [f"{record.text_of('recorded_at')} {record.kind}"]
    for name in _FIELDS:
        # The next look replaces these, and they say nothing that could be private.
        if name in ("fingerprint", "verified_by") and name not in record.invalid:
            continue
        if value := getattr(record, name) or name in record.invalid:
            # A list may gain members anywhere.
            text = record.text_of(name)
            parts += text.split(", ") if isinstance(value, tuple) else [text]
    others = (*record.unknown_fields, *record.repeated_fields)
    parts += (unwrap(other.text) for other in others if other.name != "visibility")
    if "visibility" in record.invalid and " " in (remark := record.text_of("visibility")):
        parts.append(remark)
    return [*parts, *map(unwrap, record.statement.split("\n\n"))]


def _hash(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=8).hexdigest()
