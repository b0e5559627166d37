"""Read an entry's heading into a date, an id of its own and a title."""

import re
from dataclasses import dataclass

from bot.freeform.dates import find_dates

# A dash is a separator only with a space after it, so `--verbose` keeps its dashes.
_LEADING_SEPARATOR = re.compile(r"^(?:[\s:：·•|,–—]|-+(?=\s|$))+")
_BEFORE_LAST_DATE = re.compile(r"(?:[\[(（]|\s[-|]\s|[·–—]\s?)$")
_BOLD = re.compile(r"(`[^`]*`)|\*\*(?=\S)([^*]+)\*\*")
# The separator tells `D1: Title` from `S3 buckets`.
_ID_FIRST = re.compile(
    r"\[?(?P<id>(?i:adr|decision)[ _-]?#?\d{1,6}"
    r"|(?:[A-Z]{1,10}-){0,2}(?:[A-Z]{1,4}|[A-Z][a-z]DR)-?\d{1,6})"
    r"(?:\](?!\()|[:.)：](?!\d)|\s+[-–—·|]+\s|$|\s+(?=\(\d{4}))"
    r"|(?P<spaced>(?:[A-Z]{1,4}|[A-Z][a-z]DR)-\d{3,6}|(?:D-|ADR[ -]?)\d{1,6})\s"
)
# A team that numbers its own RFCs is still below 100, or pads the number.
_STANDARD = re.compile(
    r"\[?(?:RFC-?[1-9]\d\d|(?:ISO|IEC|IEEE|ECMA|FIPS|NIST|PEP|JEP|JSR|EIP|ERC|BIP|CVE|CWE|UTF|SHA"
    r"|AES|RSA|TLS|SOC|HTTP|ES)-?\d)"
)


@dataclass(frozen=True)
class Title:
    text: str
    date: str = ""
    id: str = ""
    starts_with_date: bool = False
    # The id and its separator, as they stood before the text.
    lead: str = ""


def read_title(heading: str) -> Title:
    text = " ".join(_BOLD.sub(lambda match: match[1] or match[2], heading).split())
    text, day = _split_first_date(text)
    starts_with_date, own_id, lead = bool(day), "", ""
    if not _STANDARD.match(text) and (named := _ID_FIRST.match(text)):
        rest, own_id = _after(text, named.end()), as_id(named["id"] or named["spaced"])
        text, lead = rest, text.removesuffix(rest)
    if not day:
        text, day = _split_first_date(text)
    if not day:
        text, day = _split_last_date(text)
    return Title(text, day, own_id, starts_with_date, lead)


def as_id(name: str) -> str:
    if spelled_out := re.fullmatch(r"(adr|decision)[ _-]?#?(\d{1,6})", name, re.IGNORECASE):
        return f"{'ADR' if spelled_out[1].lower() == 'adr' else 'D'}-{int(spelled_out[2])}"
    return name


def _after(text: str, place: int) -> str:
    return _LEADING_SEPARATOR.sub("", text[place:])


def _split_first_date(text: str) -> tuple[str, str]:
    for match in find_dates(text[:60])[:1]:
        opening = text[: match.start()]
        if not any(map(str.isalnum, opening)):
            is_closed = opening.endswith(("[", "(")) and text.startswith(("]", ")"), match.end())
            return _after(text, match.end() + is_closed), match[0]
    return text, ""


def _split_last_date(text: str) -> tuple[str, str]:
    for match in find_dates(text)[-1:]:
        separator = _BEFORE_LAST_DATE.search(text[: match.start()])
        if separator and text[match.end() :] in ("", "]", ")", "）"):
            return text[: separator.start()].rstrip(" :,"), match[0]
    return text, ""
