"""Define a record, and read one from its heading and the lines under it."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from bot.contract.dates import read_date
from bot.contract.fields import Body, FieldLine
from bot.contract.fingerprints import Fingerprint
from bot.contract.headings import RecordHeading
from bot.contract.ids import id_key
from bot.contract.text import Unreadable, content_hash, is_none, is_placeholder, plain, unwrap
from bot.contract.values import (
    FIELD_NAMES,
    LINKS,
    READERS,
    REQUIRED,
    Author,
    Kind,
    PartlyReadable,
    Scope,
    Sources,
    Status,
    as_kind,
    as_status,
    read_scope,
)

_KNOWN = frozenset(FIELD_NAMES)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?= |$)|[。！？]")


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """This is a parsed record. An absent, placeholder or unreadable field is None or empty."""

    id: str
    key: str
    kind: Kind
    # As the heading has it. `Memory.status` is the one that counts.
    written_status: Status
    statement: str
    path: str
    line: int
    last_line: int
    # The first line with each known key, whatever its value.
    field_lines: dict[str, FieldLine] = field(default_factory=dict)
    unknown_fields: tuple[FieldLine, ...] = ()
    repeated_fields: tuple[FieldLine, ...] = ()
    # What is wrong with a field's value, by the field's name.
    invalid: dict[str, str] = field(default_factory=dict)

    # The line on which the text under the fields starts, or 0.
    statement_line: int = 0
    # The heading's date as it was typed, for when it cannot be read.
    written_date: str = ""
    recorded_at: date | None = None
    author: Author | None = None
    sources: Sources | None = None
    scope: tuple[Scope, ...] = ()
    evidence_date: date | None = None
    visibility: Literal["private", "public"] | None = None
    rights_assumed: Literal["member", "public"] | None = None
    uncertainty: str | None = None
    runtime: str | None = None
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    reason: str | None = None
    disputes: tuple[str, ...] = ()
    descriptor: str | None = None
    verified: date | None = None
    verified_by: Author | None = None
    fingerprint: Fingerprint | None = None
    reinforced: tuple[date, ...] = ()
    review_by: date | None = None
    promoted_to: str | None = None
    source_file: str | None = None

    @property
    def is_public(self) -> bool:
        return self.visibility == "public"

    @property
    def last_checked(self) -> date | None:
        return self.verified or self.evidence_date

    @property
    def summary(self) -> str:
        """Give the descriptor, or else the statement's first sentence."""
        if self.descriptor:
            return self.descriptor
        paragraph = unwrap(self.statement.partition("\n\n")[0])
        end = _SENTENCE_END.search(paragraph)
        return paragraph[: end.end()] if end else paragraph

    @property
    def unimportable(self) -> list[str]:
        """List what an imported record lacks because no free-form file would have it."""
        names = ("uncertainty", "evidence_date") if self.source_file else ()
        return [name for name in names if name in self.absent]

    @property
    def absent(self) -> list[str]:
        """List the required fields that have no value, apart from those that are unreadable."""
        names = (*REQUIRED, "statement")
        return [name for name in names if not getattr(self, name) and name not in self.invalid]

    def line_of(self, name: str) -> int:
        if name in self.field_lines:
            return self.field_lines[name].line
        if name == "statement":
            return self.statement_line or self.line
        return next((each.line for each in self.unknown_fields if each.name == name), self.line)

    def text_of(self, name: str) -> str:
        """Give a field's value in its normal spelling, or as it was written if it is invalid."""
        value = getattr(self, name)
        if name in self.invalid and name in self.field_lines:
            return unwrap(self.field_lines[name].text)
        if isinstance(value, tuple):
            return ", ".join(map(id_key if name in LINKS else str, value))
        return unwrap(str(value or ""))

    @property
    def hash(self) -> str:
        """Hash all that the record says, apart from its layout, its status and its place.

        Waivers and acceptances on the forge name it, so a field added later must not change it.
        """
        names = ("kind", "recorded_at", "statement", *(n for n in READERS if n != "superseded_by"))
        texts = {name: self.text_of(name) for name in names}
        # The hashes that are stored were made with a scope cut at every comma.
        if "{" in texts["scope"]:
            parts = read_scope(self.field_lines["scope"].text, "[^,]+")
            texts["scope"] = ", ".join(map(str, parts))
        said = list(texts.items())
        others = (*self.unknown_fields, *self.repeated_fields)
        said += [(other.name, unwrap(other.text)) for other in others]
        return content_hash(self.key, *sorted(f"{name}: {text}" for name, text in said if text))


def read_record(heading: RecordHeading, body: Body, path: str, line: int, last_line: int) -> Record:
    key = id_key(heading.id)
    record = Record(heading.id, key, heading.kind, heading.status, body.text, path, line, last_line)
    record.written_date, record.statement_line = heading.date_text, body.line
    unknown, repeated = [], []
    for entry in body.fields:
        if entry.name not in _KNOWN:
            unknown.append(entry)
        elif entry.name in record.field_lines:
            repeated.append(entry)
        else:
            record.field_lines[entry.name] = entry
    record.unknown_fields, record.repeated_fields = tuple(unknown), tuple(repeated)
    try:
        record.recorded_at = read_date(heading.date_text)
    except Unreadable as error:
        record.invalid["recorded_at"] = str(error)
    for name, entry in record.field_lines.items():
        _read_field(record, name, entry.text)
    if is_placeholder(record.statement):
        record.statement = ""
    _compare_fields(record)
    return record


def _read_field(record: Record, name: str, text: str) -> None:
    if is_placeholder(text) or (name not in REQUIRED and is_none(text)):
        return
    try:
        if reader := READERS.get(name):
            setattr(record, name, reader(text))
        elif name == "statement":
            record.statement = f"{text}\n\n{record.statement}".strip()
        elif not _agrees_with_heading(record, name, text):
            raise Unreadable("differs from the heading. Remove the line, or make the two agree")
    except PartlyReadable as error:
        setattr(record, name, error.value)
        record.invalid[name] = str(error)
    except Unreadable as error:
        record.invalid.setdefault(name, str(error))


def _agrees_with_heading(record: Record, name: str, text: str) -> bool:
    pair: tuple[Any, Any]
    if name == "recorded_at":
        pair = read_date(text), record.recorded_at
    elif name == "kind":
        pair = as_kind(text), record.kind
    elif name == "status":
        pair = as_status(text), record.written_status
    else:
        pair = id_key(plain(text)[:100]), record.key
    return bool(pair[0] == pair[1])


def _compare_fields(record: Record) -> None:
    if record.recorded_at and record.evidence_date and record.evidence_date > record.recorded_at:
        record.invalid["evidence_date"] = "is later than the record's own date. Correct it"
    if record.fingerprint:
        pins = record.sources.pins if record.sources else ()
        try:
            record.fingerprint.by_pin([pin for pin in pins if pin.kind == "path"])
        except Unreadable as error:
            record.fingerprint, record.invalid["fingerprint"] = None, str(error)
    if record.disputes and record.kind != "open-question":
        record.invalid["disputes"] = "belongs on an `open-question`, and counts for nothing here"
    # Neither the first nor the last wins: a record that also says something else is private.
    for entry in record.repeated_fields:
        if entry.name == "visibility" and plain(entry.text).lower() != "public":
            record.visibility = "private"
