"""What an entry's heading says: a date, an id of its own, and a title."""

import re
from dataclasses import dataclass

from bot.contract.dates import DATE

_EDGE = " \t:·•|,–—-"
_DATE_FIRST = re.compile(rf"[\[(]?(?P<date>{DATE.pattern})(?:T[\d:-]+Z?)?[\])]?", DATE.flags)
_DATE_LAST = re.compile(rf"(?:[\[(]|\s[-|]\s|[·–—]\s?)(?P<date>{DATE.pattern})[\])]?$", DATE.flags)
# The separator tells `D1: Title` from `S3 buckets`.
_ID_FIRST = re.compile(
    r"\[?(?P<id>[A-Z]{1,4}-?\d{1,6}|(?i:adr|decision)[ -]?#?\d{1,6})"
    r"(?:\]|[:.)：](?!\d)|\s+[-–—·|]+\s|$)|(?P<spaced>[A-Z]{1,4}-\d{3,6}|D-\d+)\s"
)


@dataclass(frozen=True)
class Title:
    text: str
    date: str = ""
    id: str = ""
    starts_with_date: bool = False


def read_title(heading: str) -> Title:
    text, day, own_id = " ".join(heading.replace("**", "").split()), "", ""
    if first := _DATE_FIRST.match(text):
        text, day = text[first.end() :].lstrip(_EDGE), first["date"]
    if named := _ID_FIRST.match(text):
        text, own_id = text[named.end() :].lstrip(_EDGE), as_id(named["id"] or named["spaced"])
    if not day and (other := _DATE_FIRST.match(text) or _DATE_LAST.search(text)):
        text, day = (text[: other.start()] + text[other.end() :]).strip(_EDGE), other["date"]
    return Title(text, day, own_id, starts_with_date=first is not None)


def as_id(name: str) -> str:
    if spelled_out := re.fullmatch(r"(adr|decision)[ -]?#?(\d{1,6})", name, re.IGNORECASE):
        return f"{'ADR' if spelled_out[1].lower() == 'adr' else 'D'}-{int(spelled_out[2])}"
    return name
