"""Write and find the tags in generated text. Users' files hold them, so they never change."""

import re
from collections.abc import Iterable

GENERATED = "onrecord:generated"
_GENERATED_AT_TOP = re.compile(rf"\s*(?:<!doctype html>\s*)?<!-- {GENERATED}\b", re.IGNORECASE)
_PRIVATE = re.compile(r"onrecord:private-items\[([\w.#:\s-]*+)\]", re.ASCII)


def is_generated(text: str) -> bool:
    """Tell whether a text opens with the HTML comment that tags a generated file."""
    return _GENERATED_AT_TOP.match(text.removeprefix("\ufeff")) is not None


def private_tag(record_ids: Iterable[str], handoffs: Iterable[int] = ()) -> str:
    """Name the private items that a view quotes, in a form that any file format can hold."""
    items = [*record_ids, *(f"#{number}" for number in handoffs)]
    return f"onrecord:private-items[{' '.join(items)}]" if items else ""


def tagged_id(record_id: str, owner: str) -> str:
    """Write an id for a tag. One from another memory starts with its name, as in `team:D-1`."""
    return f"{re.sub(r'[^A-Za-z0-9_.]+', '-', owner)}:{record_id}" if owner else record_id


def tagged_private(text: str) -> list[str]:
    """List what the private tags in a text name: record ids, and `#7` for a handoff."""
    return [item for mark in _PRIVATE.findall(text) for item in mark.split()]
