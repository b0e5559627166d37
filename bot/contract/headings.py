"""Parse a record's heading into its date, kind, id and status."""

import re
from dataclasses import dataclass

from bot.contract.dates import DATE
from bot.contract.ids import ID
from bot.contract.text import Unreadable, plain
from bot.contract.values import KINDS, STATUSES, Kind, Status, as_kind, as_status

_SEPARATOR = re.compile(r"[·•|]|(?<=\s)[-–—]{1,3}(?=\s)")
_LONGEST = 1_000
_AN_ID = "a letter, then letters, digits, `-`, `_` or `.`"
FORM = "A record starts with `## YYYY-MM-DD · kind · id · status`, where ` - ` can stand for `·`."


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
    parts = _parts(text)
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


def wrong_parts(text: str) -> str:
    """Say what is wrong with a heading that has four parts, but is not read as a record's."""
    return _what_is_wrong(parts) if len(parts := _parts(text)) == 4 else ""


def _parts(text: str) -> list[str]:
    return [plain(" ".join(part.split())) for part in _SEPARATOR.split(text[:_LONGEST])]


def _what_is_wrong(parts: list[str]) -> str:
    if len(parts) != 4:
        return f"it has {len(parts)} parts, not four"
    checks = {
        "its first part is not a date": DATE.fullmatch(parts[0]),
        f"its second part is not a kind ({', '.join(KINDS)})": as_kind(parts[1]),
        f"its third part is not an id ({_AN_ID})": ID.fullmatch(parts[2]),
        f"its last part is not a status ({', '.join(STATUSES)})": as_status(parts[3]),
    }
    wrong = [problem for problem, is_right in checks.items() if not is_right]
    return ", and ".join(wrong) or "it is not of level 2 to 4"
