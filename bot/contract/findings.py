"""Define a finding, which is what a rule reports, and the automatic fixes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bot.contract.documents import GonePath
from bot.contract.evidence import Moves
from bot.contract.file_tags import private_tag
from bot.contract.records import Record
from bot.contract.text import code

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")


@dataclass(frozen=True, slots=True)
class MarkSuperseded:
    record: Record
    successors: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ShortenHash:
    long: str
    short: str


@dataclass(frozen=True, slots=True)
class FollowMoves:
    record: Record
    moves: Moves


@dataclass(frozen=True, slots=True)
class CorrectPaths:
    gone: tuple[GonePath, ...]


# Only what takes no judgement. A value that an author must know is never suggested.
Fix = MarkSuperseded | ShortenHash | FollowMoves | CorrectPaths


@dataclass(slots=True, eq=False)
class Finding:
    # Markdown, in which what a user wrote stands in a code span, or is plain words in quotes.
    message: str
    path: str | None = None
    line: int | None = None
    record: str | None = None
    field: str | None = None
    # With the rule and the field, what makes this the same finding after the text has moved.
    about: str = ""
    # What makes it the same finding after the text was edited, where editing is free.
    loosely_about: str | None = None
    # The records whose text an admin vouches for by accepting it.
    records: tuple[Record, ...] = ()
    fix: Fix | None = None
    # The lines to write, for someone who has no terminal. A comment lists them under the message.
    steps: tuple[str, ...] = ()
    # The record whose descriptor the message quotes. If it is private, the text needs its tag.
    quotes: Record | None = None
    # The highest level that it can have, whatever its rule's.
    at_most: Level = "error"
    # The checker fills these in.
    rule: str = ""
    level: Level = "warning"

    def as_json(self) -> dict[str, object]:
        names = ("rule", "level", "path", "line", "record", "field", "message")
        return {name: getattr(self, name) for name in names}


def finding_on(record: Record, says: str, field: str | None = None, detail: str = "") -> Finding:
    """Make a finding whose message starts with the record's id."""
    return Finding(
        f"{code(record.id)} {says}",
        record.path,
        record.line_of(field or ""),
        record.id,
        field,
        about=f"{record.key} {detail}",
        records=(record,),
    )


def correcting(gone: Iterable[GonePath]) -> CorrectPaths | None:
    fixable = tuple(each for each in gone if each.corrections)
    return CorrectPaths(fixable) if fixable else None


def ids(records: list[Record]) -> list[str]:
    return [code(record.id) for record in records]


def tag_for_quotes(findings: Iterable[Finding]) -> str:
    """Write the tag for the private records that these findings quote, if there are any."""
    quoting = (f for f in findings if f.quotes and not f.quotes.is_public)
    return private_tag(dict.fromkeys(f.record or "" for f in quoting))
