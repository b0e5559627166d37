"""Marks on what onrecord itself writes. They are stored in users' files: never change them."""

import re
from collections.abc import Iterable

GENERATED = "onrecord:generated"
_GENERATED_AT_TOP = re.compile(rf"\s*(?:<!doctype html>\s*)?<!-- {GENERATED}\b", re.IGNORECASE)
_PRIVATE = re.compile(r"onrecord:private-items\[([\w.#\s-]*+)\]", re.ASCII)


def is_generated(text: str) -> bool:
    """Whether it opens with an HTML comment that starts with the mark."""
    return _GENERATED_AT_TOP.match(text.removeprefix("\ufeff")) is not None


def private_mark(record_ids: Iterable[str], handoffs: Iterable[int] = ()) -> str:
    """Names the private items that a view quotes, in a form that any file format can hold."""
    items = [*record_ids, *(f"#{number}" for number in handoffs)]
    return f"onrecord:private-items[{' '.join(items)}]" if items else ""


def marked_private(text: str) -> list[str]:
    """Record ids, and `#7` for a handoff."""
    return [item for mark in _PRIVATE.findall(text) for item in mark.split()]
