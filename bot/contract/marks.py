"""Hash a record without what may change in it and adds no private text, so that a release lasts."""

import re
from dataclasses import replace
from typing import Any

from bot.contract.pins import Pin, with_pins_moved
from bot.contract.records import Record
from bot.contract.text import content_hash, unwrap
from bot.contract.values import READERS

SHORTEST_HASH = 7
HASH_TAIL = re.compile(rf"(?<=[0-9a-fA-F]{{{SHORTEST_HASH}}})[0-9a-fA-F]+")
# These tags hold no words of their own.
MARKUP = re.compile(r"</?(?:br|hr|p|div|details|summary|b|i|em|strong|su[bp]) ?/?>", re.IGNORECASE)
# These say when and by whom a record was looked at, and add nothing to its claim.
_MARKS = ("verified", "verified_by", "fingerprint", "reinforced", "review_by")
_ANY_PATH = Pin("path", "PATH")


def unmarked(record: Record) -> Record:
    """Give the record as it was before it got any mark. One that cannot be read is text."""
    cleared: dict[str, Any] = dict.fromkeys(_MARKS)
    return replace(record, **cleared)


def is_released(record: Record, waived: frozenset[str]) -> bool:
    return bool(waived and waived & {record.hash, unmarked(record).hash, prose_hash(record)})


def prose_hash(record: Record) -> str:
    """Hash a record without its marks, its paths, the length of its hashes and its markup."""
    bare, sources = unmarked(record), record.sources
    said = {name: bare.text_of(name) for name in ("kind", "recorded_at", "statement", *READERS)}
    del said["superseded_by"]
    paths = (pin for pin in sources.pins if pin.kind == "path") if sources else ()
    said["sources"] = with_pins_moved(said["sources"], dict.fromkeys(paths, _ANY_PATH))
    said["sources"] = said["sources"].replace("`", "")
    if "scope" not in record.invalid:
        said["scope"] = ", ".join("path" if it.kind == "path" else str(it) for it in record.scope)
    others = ((line.name, line.text) for line in (*bare.unknown_fields, *bare.repeated_fields))
    lines = (f"{name}: {text}" for name, text in (*said.items(), *others) if text)
    prose = (unwrap(HASH_TAIL.sub("", MARKUP.sub(" ", line))) for line in lines)
    return content_hash("prose", record.key, *sorted(prose))
