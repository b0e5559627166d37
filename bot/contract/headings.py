"""Parse a record's heading into its date, kind, id and status."""

import re
from dataclasses import dataclass

from bot.contract.dates import DATE
from bot.contract.ids import ID
from bot.contract.text import Unreadable, plain
from bot.contract.values import KINDS, STATUSES, Kind, Status, as_kind, as_status

_SEPARATOR = re.compile(r"[·•|]|(?<=\s)[-–—]{1,3}(?=\s)")
_LONGEST = 1_000


@dataclass(frozen=True, slots=True)
class RecordHeading:
    date_text: str
    kind: Kind
    id: str
    status: Status


def read_heading(text: str, level: int = 2) -> RecordHeading | None:
    """Parse a record's heading, or return None for any other heading.

    Raises `Unreadable` for a heading that was meant as a record's.
    """
    parts = [plain(" ".join(part.split())) for part in _SEPARATOR.split(text[:_LONGEST])]
    if len(parts) < 2:
        return None
    if len(parts) == 4 and DATE.fullmatch(parts[0]):
        kind, status = as_kind(parts[1]), as_status(parts[3])
        if kind and status and ID.fullmatch(parts[2]) and 2 <= level <= 4:
            return RecordHeading(parts[0], kind, parts[2], status)
    if any(map(DATE.search, parts)) and any(as_kind(part) or as_status(part) for part in parts):
        raise Unreadable(_what_is_wrong(parts))
    return None


def is_meant_as_record(text: str) -> bool:
    try:
        return read_heading(text) is not None
    except Unreadable:
        return True


def _what_is_wrong(parts: list[str]) -> str:
    if len(parts) != 4:
        return f"it has {len(parts)} parts, not four"
    if not DATE.fullmatch(parts[0]):
        return "its first part is not a date"
    if not as_kind(parts[1]):
        return f"its second part is not a kind ({', '.join(KINDS)})"
    if not ID.fullmatch(parts[2]):
        return "its third part is not an id (a letter, then letters, digits, `-`, `_` or `.`)"
    if not as_status(parts[3]):
        return f"its last part is not a status ({', '.join(STATUSES)})"
    return "it is not of level 2 to 4"
